//! Proposes an element for a description, with a calibrated confidence, or passes.
//!
//! [`retrieve`] gives a few dozen candidates. The gate drops those that a fact speaks against, and the rest get
//! [`features`], which a small learned [`scorer`] turns into probabilities. Judgement lives in the weights: a miss
//! becomes a feature or a training case, never a rule here.

mod binding;
mod exact;
mod explain;
mod features;
mod list;
pub mod parts;
mod retrieve;
pub mod scorer;
mod value;
mod verdict;

pub use binding::{Binding, binding};
use scorer::Scorer;
pub use verdict::rank;

use crate::{
    evidence::{Ask, Evidence, Matcher},
    page::NodeId,
    text::lexicon::LEXICON,
    verify::{self, Objection},
};
pub use features::{FEATURES, Features};

/// The least fit of a kind or a place that leaves no question.
const CLEAR_FIT: f32 = 0.7;

#[derive(Debug, Clone, PartialEq)]
pub struct Ranking {
    pub verdict: Verdict,
    /// The estimated probability that the best candidate is the one described.
    pub confidence: f32,
    /// The description is the best candidate's very label, with nothing added but its kind and its context.
    pub is_exact: bool,
    /// The verdict rests on the words of a label and its context, and is not in doubt, so no model need be asked.
    pub is_settled: bool,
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
    /// A fact that rules it out.
    pub objection: Option<Objection>,
    /// What hints against it, if no fact does.
    pub doubt: Option<Objection>,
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
        let doubt = verify::doubt(matcher, &evidence);
        let objection = doubt.as_ref().and_then(|_| verify::objection(matcher, &evidence));
        let doubt = doubt.filter(|_| objection.is_none());
        Candidate { objection, doubt, evidence, features: Features::default(), probability: 0.0 }
    };
    let mut candidates: Vec<Candidate> = ids.into_iter().map(candidate).collect();
    features::fill(matcher, &mut candidates);
    candidates
}

/// The eligible ones first, best first. They share their probability with "none of them", whose score is 0. Any other
/// gets what it would have, were it eligible.
fn scored(matcher: &Matcher, scorer: &Scorer, others: &[NodeId]) -> Vec<Candidate> {
    let mut candidates = candidates(matcher, others);
    let reading = scorer.read(matcher.ask.description);
    candidates.iter_mut().for_each(|one| one.probability = scorer.score(&reading, &one.features).exp());
    let total = 1.0 + candidates.iter().filter(|one| one.is_eligible()).map(|one| one.probability).sum::<f32>();
    for one in &mut candidates {
        one.probability /= if one.is_eligible() { total } else { total + one.probability };
    }
    candidates.sort_by(|one, other| {
        other.is_eligible().cmp(&one.is_eligible()).then(other.probability.total_cmp(&one.probability))
    });
    candidates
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
