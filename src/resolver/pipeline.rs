//! The way of one description: each stage in turn proposes an element or passes, and whatever it proposes has been
//! through the gate.

use super::{
    case::{Search, Subject},
    decision::{Decision, Finding},
    stages::{cache, pin, ranker, refusal, selector, stored::Traces},
};

#[allow(clippy::large_enum_variant, reason = "one exists at a time, and is taken apart at once")]
pub enum Step {
    Settled(Decision),
    /// The models' turn, with what was found without them.
    Ask(Finding, Traces),
    /// The fixtures have no answer that holds; this says what has changed.
    Unrecorded(String),
}

pub fn decide(search: &Search) -> Step {
    let grant = &search.visit.grant;
    let mut traces = Traces::default();
    if let Some(pinned) = pin::recall(search, &mut traces) {
        return Step::Settled(pinned);
    }
    if let Subject::Matches(ids) = &search.subject {
        let matched = selector::settle(search, ids, &traces);
        let may_heal = ids.is_empty() && search.visit.request.heal && !grant.models.is_empty() && !search.all;
        let lost = selector::former_match(search).filter(|_| may_heal && matched.finding.elements().is_empty());
        traces.lost = lost.cloned();
        return if lost.is_some() { ask(search, matched.finding, traces) } else { Step::Settled(matched) };
    }
    if let Some(part) = ranker::named_part(search) {
        return Step::Settled(part);
    }
    if let Some(hit) = cache::recall(search, &mut traces) {
        return Step::Settled(hit);
    }
    if grant.fixtures.is_some() {
        let recorded = traces.out_of_reach.take().or_else(|| refusal::recall(search));
        return recorded.map_or_else(|| Step::Unrecorded(traces.change(search).into()), Step::Settled);
    }
    let ranked = ranker::propose(search, &traces);
    if ranker::is_final(search, &ranked) {
        return Step::Settled(ranker::decide(search, ranked, &traces));
    }
    ask(search, ranked, traces)
}

/// Unless a model has already found nothing on this very page, or none may be asked.
fn ask(search: &Search, found: Finding, traces: Traces) -> Step {
    match refusal::recall(search) {
        Some(remembered) => Step::Settled(traces.explain(search, remembered)),
        None if search.visit.grant.models.is_empty() => Step::Settled(ranker::decide(search, found, &traces)),
        None => Step::Ask(found, traces),
    }
}
