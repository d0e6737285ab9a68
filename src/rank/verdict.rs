//! Turns scored candidates into a verdict: an answer, an element that is out of reach, a proof of absence, or a doubt.

use super::{
    CLEAR_FIT, Candidate, Ranking, Verdict,
    exact::{is_exact, is_verbatim},
    list, parts, scored,
    scorer::Scorer,
    value,
};
use crate::{
    evidence::{Evidence, Matcher, Support, ordinal::Likeness},
    page::{NodeId, widgets::same_effect},
    proto::Action,
    query::{Want, term::quality},
    verify::{self, absence, twins},
};

/// The least probability that look-alikes have together, when they are listed as twins or given as all matches.
const GROUP_PROBABILITY: f32 = 0.5;
/// An element is not called absent while the candidates together are likelier than this.
const PRESENT_PROBABILITY: f32 = 0.3;
/// The least fit at which an element may be of the kind that is named.
const FAIR_FIT: f32 = 0.5;

pub fn rank(matcher: &Matcher, scorer: &Scorer) -> Ranking {
    if let Some(part) = matcher.query.want().filter(|want| want.is_container()).and_then(|_| named_part(matcher)) {
        return part;
    }
    let all = scored(matcher, scorer, &[]);
    let (eligible, rest) = all.split_at(all.partition_point(Candidate::is_eligible));
    let scored = Scored { matcher, threshold: scorer.threshold, all: &all, eligible, rest };
    let answer = scored.answer();
    let is_group = answer.as_ref().is_some_and(|answer| matches!(&answer.verdict, Verdict::Sure(ids) if ids.len() > 1));
    let items = (matcher.ask.all && !is_group).then(|| list::items(matcher)).flatten();
    let items = items
        .map(|ids| Ranking { candidates: ids.clone(), ..scored.ranking(Verdict::Sure(ids), scorer.threshold, false) });
    items.or(answer).or_else(|| scored.out_of_reach()).or_else(|| scored.region()).unwrap_or_else(|| scored.refusal())
}

struct Scored<'a> {
    matcher: &'a Matcher<'a>,
    threshold: f32,
    all: &'a [Candidate],
    /// Best first.
    eligible: &'a [Candidate],
    rest: &'a [Candidate],
}

impl Scored<'_> {
    fn ranking(&self, verdict: Verdict, confidence: f32, is_exact: bool) -> Ranking {
        let usable = self.all.iter().filter(|one| one.evidence.is_usable);
        Ranking {
            verdict,
            confidence,
            is_exact,
            is_settled: false,
            candidates: usable.map(|one| one.evidence.id).collect(),
        }
    }

    /// The probability of these elements, and of those that do the same.
    fn mass(&self, ids: &[NodeId]) -> f32 {
        let is_among = |one: &&Candidate| ids.iter().any(|&id| is_same_answer(self.matcher, id, one.evidence.id));
        self.eligible.iter().filter(is_among).map(|one| one.probability).sum::<f32>().min(1.0)
    }

    fn confidence(&self) -> f32 {
        self.eligible.first().map_or(0.0, |best| self.mass(&[best.evidence.id]))
    }

    fn may_be_present(&self) -> bool {
        self.eligible.iter().map(|one| one.probability).sum::<f32>() >= PRESENT_PROBABILITY
    }

    fn is_exact(&self, one: &Candidate) -> bool {
        one.objection.is_none() && one.doubt.is_none() && is_exact(self.matcher, &one.evidence)
    }

    /// The only element with the very label, if it cannot be used. While "Save" is hidden, it does not become "Save draft".
    fn blocked(&self) -> Option<&Candidate> {
        let has_label = |one: &Candidate| {
            one.evidence.wording.is_exact() && one.evidence.kind_fit.is_none_or(|fit| fit >= FAIR_FIT)
        };
        self.rest.iter().find(|one| self.is_exact(one)).filter(|_| !self.eligible.iter().any(has_label))
    }

    /// The best candidate, or the one with the very label that stands for it.
    fn best(&self) -> Option<&Candidate> {
        let first = self.eligible.first().filter(|_| self.blocked().is_none())?;
        let stands_for_it = |one: &&Candidate| {
            !one.evidence.kind.is_read() && same_effect(self.matcher.page, first.evidence.id, one.evidence.id)
        };
        Some(self.eligible.iter().filter(stands_for_it).find(|one| self.is_exact(one)).unwrap_or(first))
    }

    fn has_exact_rival(&self, one: &Evidence) -> bool {
        let page = self.matcher.page;
        self.eligible.iter().filter(|other| self.is_exact(other)).map(|other| &other.evidence).any(|other| {
            let is_the_same =
                same_effect(page, one.id, other.id) || (other.kind.is_read() && page.contains(other.id, one.id));
            !is_the_same && !twins::favours(self.matcher, one, other)
        })
    }

    fn answer(&self) -> Option<Ranking> {
        let (matcher, best, confidence) = (self.matcher, self.best()?, self.confidence());
        let (one, is_exact) = (&best.evidence, self.is_exact(best));
        let mut group = if matcher.ask.all { all_like(matcher, one, self.eligible) } else { twins::of(matcher, one) };
        // Where the scorer tells a page's own value from others like it, only twins beyond doubt stand in its way.
        if !matcher.ask.all && group.len() > 1 && confidence >= self.threshold && one.kind.is_read() {
            group = twins::beyond_doubt(matcher, one);
        }
        if !matcher.ask.all && group.len() == 1 {
            let is_sure = confidence >= self.threshold || (is_exact && !self.has_exact_rival(one));
            let is_settled = (confidence >= self.threshold && (is_exact || is_verbatim(matcher, one)))
                || (is_exact && matcher.page.is_disabled(one.id));
            let ranking = || self.ranking(Verdict::Sure(group), confidence.max(self.threshold), is_exact);
            return is_sure.then(|| Ranking { is_settled, ..ranking() });
        }
        let together = self.mass(&group[..group.len().min(self.eligible.len())]).max(confidence);
        let is_likely = together >= GROUP_PROBABILITY;
        let is_settled = is_exact || (!matcher.ask.all && is_verbatim(matcher, one));
        let ranking = || match matcher.ask.all {
            true => self.ranking(Verdict::Sure(group), together, is_exact),
            false => self.ranking(Verdict::Twins(group), confidence, is_exact),
        };
        (is_exact || is_likely).then(|| Ranking { is_settled, ..ranking() })
    }

    /// The element is there, but hidden or the wrong kind for the action.
    fn out_of_reach(&self) -> Option<Ranking> {
        let matcher = self.matcher;
        let shows = |one: &Candidate| matcher.page.is_visible(one.evidence.id);
        let is_wrong_kind =
            |one: &&Candidate| one.objection.is_none() && shows(one) && one.probability >= self.threshold;
        let blocked = self.blocked().or_else(|| self.rest.iter().find(is_wrong_kind))?;
        let is_meant = shows(blocked) || !self.may_be_present() || self.eligible[0].evidence.wording.starts_alike;
        let twins = match matcher.ask.action {
            Action::Inspect => twins::of(matcher, &blocked.evidence),
            _ => vec![blocked.evidence.id],
        };
        let verdict = if twins.len() > 1 { Verdict::Twins(twins) } else { Verdict::Sure(twins) };
        is_meant.then(|| self.ranking(verdict, blocked.probability, self.is_exact(blocked)))
    }

    /// "The footer", where no control is called that.
    fn region(&self) -> Option<Ranking> {
        let query = &self.matcher.query;
        let names_region = query.want().is_none() && query.wanted().all(|(_, term)| term.region().is_some());
        (names_region && !self.may_be_present()).then(|| named_part(self.matcher))?
    }

    fn refusal(&self) -> Ranking {
        let evidence: Vec<&Evidence> = self.all.iter().map(|one| &one.evidence).collect();
        let proof = (!self.may_be_present()).then(|| absence::proof(self.matcher, &evidence)).flatten();
        self.ranking(proof.map_or(Verdict::Unsure, Verdict::Absent), self.confidence(), false)
    }
}

/// They do the same, or show the same value.
fn is_same_answer(matcher: &Matcher, one: NodeId, other: NodeId) -> bool {
    same_effect(matcher.page, one, other) || value::is_repeated(matcher, one, other)
}

/// The one part of the page whose label is the description word for word.
fn named_part(matcher: &Matcher) -> Option<Ranking> {
    let parts = parts::named(matcher);
    // In "Freeze card", the card may be a word of a button's label.
    let is_label =
        |id| matcher.page.is_widget(id) && matcher.page.caption(id).eq_ignore_ascii_case(matcher.ask.description);
    let is_answer = parts.len() == 1
        && !matcher.page.descendants(parts[0]).any(is_label)
        && !matcher.ask.all
        && matcher.ask.action != Action::Click
        && verify::verify(matcher, &parts, verify::Claim::Read).is_ok();
    is_answer.then(|| Ranking {
        verdict: Verdict::Sure(parts.clone()),
        confidence: 1.0,
        is_exact: true,
        is_settled: true,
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
            && verify::doubt(matcher, &other).is_none()
    };
    ids.retain(|&id| id == best.id || (matcher.is_allowed(id) && matcher.is_usable(id) && fits(matcher.evidence(id))));
    ids
}
