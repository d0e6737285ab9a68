//! The way of one description: each stage in turn proposes an element or passes, and whatever it proposes has been
//! through the gate.

use super::{
    case::{Search, Subject},
    decision::{Decision, Finding},
    stages::{cache, pin, ranker, refusal, selector, stored::Traces},
};
use crate::{cache::Kind, proto::Source};

#[allow(clippy::large_enum_variant, reason = "one exists at a time, and is taken apart at once")]
pub enum Step {
    Settled(Decision),
    /// Only a model can say.
    Ask(Traces),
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
        return Step::Settled(selector::settle(search, ids, &traces));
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
    if let Finding::Elements(verified) = &ranked {
        let entry = super::learn::entry(search, Kind::Local, verified.ids());
        return Step::Settled(Decision::new(ranked, Source::Local).teaching(entry));
    }
    let is_final = ranker::is_final(search, &ranked);
    let refused = match refusal::recall(search).filter(|_| !is_final) {
        Some(remembered) => remembered,
        None if is_final || grant.models.is_empty() => refusal::remember(search, Decision::new(ranked, Source::Local)),
        None => return Step::Ask(traces),
    };
    Step::Settled(traces.explain(search, refused))
}
