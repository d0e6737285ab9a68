//! The built-in ranker's turn.

use super::{refusal, stored::Traces};
use crate::{
    cache::Kind,
    page::{Flags, NodeId},
    proto::Source,
    rank::{Verdict, parts},
    resolver::{
        case::Search,
        decision::{Decision, Finding},
        learn,
    },
    verify::{Claim, Objection, absence},
};

/// For a `within` that is a part's very label.
pub fn named_part(search: &Search) -> Option<Decision> {
    let ids = search.scope.is_sought.then(|| parts::named(search.matcher()))?;
    match ids[..] {
        [] => None,
        [_] => Some(Decision::new(Finding::Elements(search.verify(&ids, Claim::Named).ok()?), Source::Selector)),
        _ => Some(Decision::new(Finding::Twins(ids), Source::Local)),
    }
}

/// What the ranker says, as far as it may answer.
pub fn propose(search: &Search, traces: &Traces) -> Finding {
    let grant = &search.visit.grant;
    if !grant.ranker && grant.fixtures.is_none() {
        return Finding::Unsure(
            "the cache has no answer, the ranker is out of the chain, and no model may be asked".into(),
        );
    }
    match &search.ranking().verdict {
        Verdict::Sure(ids) if ids.iter().any(|&id| traces.rules_out(search, id)) => {
            Finding::Unsure("the best element was there when another one was pinned".into())
        }
        Verdict::Sure(ids) => match search.verify(ids, Claim::Read) {
            Ok(verified) => Finding::Elements(verified),
            Err(Objection::Twins(ids)) => Finding::Twins(ids),
            Err(objection) => Finding::Unsure(format!("the best element was refused: {objection}")),
        },
        Verdict::Twins(ids) => Finding::Twins(ids.clone()),
        Verdict::Absent(proof) => Finding::Absent(proof.clone()),
        Verdict::Unsure => {
            Finding::Unsure("no element fits well enough; quote its label, pin it, or configure a model".into())
        }
    }
}

/// Makes the ranker's finding the answer, with the entry that remembers it.
pub fn decide(search: &Search, ranked: Finding, traces: &Traces) -> Decision {
    let decision = Decision::new(ranked, Source::Local);
    match &decision.finding {
        Finding::Elements(verified) => {
            let entry = learn::entry(search, Kind::Local, verified.ids());
            decision.teaching(entry)
        }
        _ => traces.explain(search, refusal::remember(search, decision)),
    }
}

/// Whether a finding of the ranker's rests on facts alone, so that no model is asked: the description is in the very
/// words of one element that shows, or of several that nothing in it tells apart, or it has a name that is nowhere.
pub fn is_final(search: &Search, finding: &Finding) -> bool {
    match finding {
        Finding::Elements(verified) => is_plain(search, verified.ids()),
        Finding::Twins(ids) => {
            search.ranking().is_settled && matches!(search.verify(&ids[..1], Claim::Read), Err(Objection::Twins(_)))
        }
        Finding::Absent(_) => absence::is_beyond_doubt(search.matcher()),
        _ => false,
    }
}

/// Whether the ranker has an answer that a model would be asked about.
pub fn wants_second_opinion(search: &Search) -> bool {
    !search.visit.grant.models.is_empty()
        && matches!(&search.ranking().verdict, Verdict::Sure(ids) if !is_plain(search, ids))
}

/// What is hidden or covered may have a counterpart that shows, under another name.
fn is_plain(search: &Search, ids: &[NodeId]) -> bool {
    let is_in_reach = |&id: &NodeId| search.is_at_hand(id) && !search.page().is(id, Flags::COVERED | Flags::INERT);
    search.ranking().is_settled && ids.iter().any(is_in_reach)
}
