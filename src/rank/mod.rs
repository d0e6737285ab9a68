//! Proposes an element for a description, with a calibrated confidence, or passes.
//!
//! [`retrieve`] gives a few dozen candidates. The gate drops those that a fact speaks against, and the rest get
//! [`features`], which a small learned [`scorer`] turns into probabilities. Judgement lives in the weights: a miss
//! becomes a feature or a training case, never a rule here.

mod binding;
mod exact;
mod explain;
mod features;
pub mod parts;
mod retrieve;
pub mod scorer;

pub use binding::{Binding, binding};
use exact::is_exact;
pub use features::{FEATURES, Features};
use scorer::Scorer;

use crate::{
    evidence::{Ask, Evidence, Matcher, Support, ordinal::Likeness},
    page::{NodeId, widgets::same_effect},
    proto::Action,
    query::{
        Want,
        term::{SLIGHT, quality},
    },
    text::lexicon::LEXICON,
    verify::{self, Objection, absence, twins},
};

/// The least probability that look-alikes have together, when they are listed as twins or given as all matches.
const GROUP_PROBABILITY: f32 = 0.5;
/// An element is not called absent while the candidates together are likelier than this.
const PRESENT_PROBABILITY: f32 = 0.3;
/// The least fit of a kind or a place that leaves no question.
const CLEAR_FIT: f32 = 0.7;

#[derive(Debug, Clone, PartialEq)]
pub struct Ranking {
    pub verdict: Verdict,
    /// The estimated probability that the best candidate is the one described.
    pub confidence: f32,
    /// The description is the best candidate's very label, with nothing added but its kind and its context.
    pub is_exact: bool,
    /// Best first, and then those that the gate refuses.
    pub candidates: Vec<NodeId>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Verdict {
    /// One element, unless all were asked for. It may be hidden, disabled or the wrong kind for the action.
    Sure(Vec<NodeId>),
    /// Nothing that the ranker understands tells these apart.
    Twins(Vec<NodeId>),
    /// With the proof.
    Absent(String),
    Unsure,
}

pub struct Candidate {
    pub evidence: Evidence,
    pub objection: Option<Objection>,
    pub features: Features,
    pub probability: f32,
}

impl Candidate {
    /// It takes part in the scoring.
    pub fn is_eligible(&self) -> bool {
        self.evidence.is_usable && self.objection.is_none()
    }
}

/// Reads the word lists and the weights now, which otherwise delays the first ranking.
pub fn prepare() {
    std::sync::LazyLock::force(&LEXICON);
    Scorer::built_in();
}

/// The retrieved elements and `others`, each with its features, in the page's order.
pub fn candidates(matcher: &Matcher, others: &[NodeId]) -> Vec<Candidate> {
    let mut ids = retrieve::candidates(matcher);
    ids.extend(others);
    ids.sort_unstable();
    ids.dedup();
    let candidate = |id| {
        let evidence = matcher.evidence(id);
        Candidate {
            objection: verify::objection(matcher, &evidence),
            evidence,
            features: Features::default(),
            probability: 0.0,
        }
    };
    let mut candidates: Vec<Candidate> = ids.into_iter().map(candidate).collect();
    features::fill(matcher, &mut candidates);
    candidates
}

/// The eligible ones first, best first. They share their probability with "none of them", whose score is 0. Any other
/// gets what it would have, were it eligible.
fn scored(matcher: &Matcher, scorer: &Scorer, others: &[NodeId]) -> Vec<Candidate> {
    let mut candidates = candidates(matcher, others);
    candidates.iter_mut().for_each(|one| one.probability = scorer.score(&one.features).exp());
    let total = 1.0 + candidates.iter().filter(|one| one.is_eligible()).map(|one| one.probability).sum::<f32>();
    for one in &mut candidates {
        one.probability /= if one.is_eligible() { total } else { total + one.probability };
    }
    candidates.sort_by(|one, other| {
        other.is_eligible().cmp(&one.is_eligible()).then(other.probability.total_cmp(&one.probability))
    });
    candidates
}

pub fn rank(matcher: &Matcher, scorer: &Scorer) -> Ranking {
    if let Some(part) = matcher.query.want().filter(|want| want.is_container()).and_then(|_| named_part(matcher)) {
        return part;
    }
    let scored = scored(matcher, scorer, &[]);
    let (eligible, rest) = scored.split_at(scored.partition_point(Candidate::is_eligible));
    let mass = |ids: &[NodeId]| {
        let is_among = |one: &&Candidate| ids.iter().any(|&id| same_effect(matcher.page, id, one.evidence.id));
        eligible.iter().filter(is_among).map(|one| one.probability).sum::<f32>().min(1.0)
    };
    let ranking = |verdict, confidence, is_exact| {
        let usable = scored.iter().filter(|one| one.evidence.is_usable);
        Ranking { verdict, confidence, is_exact, candidates: usable.map(|one| one.evidence.id).collect() }
    };
    let exact = |one: &&Candidate| one.objection.is_none() && is_exact(matcher, &one.evidence);
    // While "Save" is hidden, it does not become "Save draft".
    let blocked = rest.iter().find(exact).filter(|_| {
        !eligible
            .iter()
            .any(|one| one.evidence.wording.is_exact() && one.evidence.kind_fit.is_none_or(|fit| fit >= 0.5))
    });
    let confidence = eligible.first().map_or(0.0, |best| mass(&[best.evidence.id]));
    if let Some(best) = eligible
        .first()
        .filter(|best| blocked.is_none() || (best.evidence.wording.leftover_number && confidence >= scorer.threshold))
    {
        let is_its_value = |id| {
            matcher.ask.action == Action::Read
                && matcher.profile(id).is_value
                && (!matcher.profile(best.evidence.id).is_value || matcher.page.contains(id, best.evidence.id))
        };
        let stands_for_best = |one: &&Candidate| {
            same_effect(matcher.page, best.evidence.id, one.evidence.id) || is_its_value(one.evidence.id)
        };
        let best = eligible.iter().filter(stands_for_best).find(exact).unwrap_or(best);
        let (one, is_exact) = (&best.evidence, exact(&best));
        let group = if matcher.ask.all { all_like(matcher, one, eligible) } else { twins::of(matcher, one) };
        let has_exact_rival = || {
            eligible.iter().filter(exact).any(|other| {
                !same_effect(matcher.page, one.id, other.evidence.id) && !twins::favours(matcher, one, &other.evidence)
            })
        };
        if matcher.ask.all || group.len() > 1 {
            let together = mass(&group[..group.len().min(eligible.len())]).max(confidence);
            if is_exact || (together >= GROUP_PROBABILITY && (matcher.ask.all || !lacks_a_word(matcher, one))) {
                let verdict = if matcher.ask.all { Verdict::Sure(group) } else { Verdict::Twins(group) };
                return ranking(verdict, if matcher.ask.all { together } else { confidence }, is_exact);
            }
        } else if confidence >= scorer.threshold || (is_exact && !has_exact_rival()) {
            return ranking(Verdict::Sure(group), confidence.max(scorer.threshold), is_exact);
        }
    }
    let present = eligible.iter().map(|one| one.probability).sum::<f32>();
    let is_wrong_kind = |one: &&Candidate| {
        one.objection.is_none() && matcher.page.is_visible(one.evidence.id) && one.probability >= scorer.threshold
    };
    if let Some(blocked) = blocked.or_else(|| rest.iter().find(is_wrong_kind)) {
        let shows = matcher.page.is_visible(blocked.evidence.id);
        let twins = if matcher.ask.action == Action::Inspect {
            twins::of(matcher, &blocked.evidence)
        } else {
            vec![blocked.evidence.id]
        };
        if shows || present < PRESENT_PROBABILITY || eligible[0].evidence.wording.starts_alike {
            let verdict = if twins.len() > 1 { Verdict::Twins(twins) } else { Verdict::Sure(twins) };
            return ranking(verdict, blocked.probability, exact(&blocked));
        }
    }
    let names_region =
        matcher.query.want().is_none() && matcher.query.wanted().all(|(_, term)| term.region().is_some());
    if let Some(part) = (names_region && present < PRESENT_PROBABILITY).then(|| named_part(matcher)).flatten() {
        return part;
    }
    let evidence: Vec<&Evidence> = scored.iter().map(|one| &one.evidence).collect();
    let proof = (present < PRESENT_PROBABILITY).then(|| absence::proof(matcher, &evidence)).flatten();
    ranking(proof.map_or(Verdict::Unsure, Verdict::Absent), confidence, false)
}

/// A word of the description is nowhere on the page, so that the element may not be there at all.
fn lacks_a_word(matcher: &Matcher, one: &Evidence) -> bool {
    matcher.query.wanted().any(|(at, term)| {
        term.segment > 0 && term.weight > SLIGHT && term.hits.is_empty() && one.supports[at].total() == 0.0
    })
}

/// The one part of the page whose label is the description word for word.
fn named_part(matcher: &Matcher) -> Option<Ranking> {
    let parts = parts::named(matcher);
    let is_answer = parts.len() == 1
        && !matcher.ask.all
        && matcher.ask.action != Action::Click
        && verify::verify(matcher, &parts, verify::Claim::Read).is_ok();
    is_answer.then(|| Ranking {
        verdict: Verdict::Sure(parts.clone()),
        confidence: 1.0,
        is_exact: true,
        candidates: parts,
    })
}

/// Every element that the description fits as it fits this one.
fn all_like(matcher: &Matcher, best: &Evidence, eligible: &[Candidate]) -> Vec<NodeId> {
    let (page, scope) = (matcher.page, matcher.ask.scope);
    let alike = eligible.iter().map(|other| &other.evidence).filter(|other| twins::look_alike(matcher, best, other));
    let mut ids: Vec<NodeId> = alike.map(|other| other.id).chain([best.id]).collect();
    for likeness in [Likeness::Words, Likeness::Markup] {
        matcher.counter.with_alike(matcher, best.id, likeness, &page.subtree(scope), |alike| ids.extend(alike));
    }
    if let Some(row) = page.as_row(best.id).filter(|_| matcher.query.want().is_some_and(Want::is_container)) {
        ids.extend(page.fellow_rows(row).iter().map(|row| row.element()));
    } else if matcher.query.head().next().is_none() {
        ids.extend(
            page.within(scope, page.with_tag(page.tag(best.id)))
                .iter()
                .filter(|&&id| matcher.profile(id).kind == best.kind),
        );
    }
    ids.sort_unstable();
    ids.dedup();
    let fits = |other: Evidence| {
        let keeps_up = |(at, _)| {
            let (own, theirs): (&Support, &Support) = (&best.supports[at], &other.supports[at]);
            theirs.own >= own.own.min(quality::GLUED)
                && (own.own >= quality::NEAR || own.bearing().is_none() || theirs.bearing().is_some())
        };
        matcher.query.wanted().all(keeps_up)
            && (other.wording.is_exact() || !best.wording.is_exact())
            && other.kind_fit >= best.kind_fit
            && other.place_fit >= best.place_fit.map(|fit| fit.min(CLEAR_FIT))
            && verify::objection(matcher, &other).is_none()
    };
    ids.retain(|&id| id == best.id || (matcher.is_allowed(id) && matcher.is_usable(id) && fits(matcher.evidence(id))));
    ids
}

/// The ranked candidates, then the page's other controls and titles.
pub fn shortlist(matcher: &Matcher, ranking: &Ranking, most: usize) -> Vec<NodeId> {
    let mut list: Vec<NodeId> = ranking.candidates.iter().copied().take(most).collect();
    retrieve::pad(matcher, &mut list, most);
    list
}

/// For each element, what spoke for and against it.
pub fn reasons(matcher: &Matcher, scorer: &Scorer, ids: &[NodeId]) -> Vec<Vec<String>> {
    let scored = scored(matcher, scorer, ids);
    let find = |&id: &NodeId| scored.iter().find(|one| one.evidence.id == id);
    ids.iter().filter_map(find).map(|one| explain::reasons(matcher, one)).collect()
}

/// A description that resolves to this element alone.
pub fn suggestion(matcher: &Matcher, id: NodeId) -> Option<String> {
    let resolves = |description: &String| {
        let matcher = Matcher::new(matcher.page, matcher.catalog, Ask { description, all: false, ..matcher.ask });
        rank(&matcher, Scorer::built_in()).verdict == Verdict::Sure(vec![id])
    };
    explain::descriptions_of(matcher, id).into_iter().find(resolves)
}
