//! What becomes of a decision: a response, which is remembered, or for a `within`, a scope.

use super::{
    case::{Case, Search, Subject},
    decision::{Decision, Finding},
    learn::counts,
    request::{memo::Memo, scope::Scope},
    response::respond,
};
use crate::{
    cache::Stamp,
    proto::{ResolveResponse, Source},
    rank::parts,
};

/// The scope that a `within` gives, or the response that says why it gives none. `stamp` is that of its record, if the
/// decision holds for as long as that stamp does.
pub fn scope(search: &Search, decision: &Decision, stamp: Option<Stamp>) -> Result<Scope, Box<ResolveResponse>> {
    let Finding::Elements(verified) = &decision.finding else {
        let response = respond(search, decision);
        let reason = format!("within {:?}: {}", search.topic.description, response.reason);
        return Err(Box::new(ResolveResponse { reason, entry_id: String::new(), ..response }));
    };
    let (id, is_described) = (verified.ids()[0], decision.source != Source::Selector && !decision.is_pinned);
    Ok(Scope {
        node: if is_described { parts::container(search.page(), id).max(search.scope.node) } else { id },
        name: search.scope.name_inside(&search.topic.description),
        is_sought: false,
        ground: stamp.map(|stamp| (search.topic.key(), stamp)),
        entry: decision.entry,
        is_fleeting: !is_lasting(search, decision, stamp),
    })
}

/// Whether the same request on the same page gets the same answer for as long as the record stays as it is.
fn is_lasting(case: &Case, decision: &Decision, stamp: Option<Stamp>) -> bool {
    let is_own = decision.entry.is_some_and(|entry| entry.key == case.topic.key());
    let rests_on_record =
        decision.source == Source::Selector || (is_own && matches!(decision.finding, Finding::Elements(_)));
    let is_replay = case.visit.grant.fixtures.is_some() && case.visit.held.partial.is_none();
    is_replay || (stamp.is_some() && rests_on_record && !case.scope.is_fleeting)
}

/// What the next identical request is to be told.
pub fn memo(case: &Case, mut decision: Decision, stamp: Option<Stamp>, response: &ResolveResponse) -> Option<Memo> {
    // An answer that missed its second opinion is to get it the next time.
    if !is_lasting(case, &decision, stamp) || !decision.warnings.is_empty() {
        return None;
    }
    let mut response = ResolveResponse { attempts: Vec::new(), usage: None, ..response.clone() };
    // A selector that matches nothing is healed anew each time. Any other answer is now a stored one.
    if matches!(case.subject, Subject::Prose(_)) || decision.is_pinned {
        (response.source, response.heal) = (Source::Cache.into(), None);
    }
    (decision.source, decision.usage) = (response.source(), None);
    Some(Memo {
        response,
        grounds: case.scope.ground.into_iter().chain(stamp.map(|stamp| (case.topic.key(), stamp))).collect(),
        counts: counts(&decision),
        entries: case.scope.entry.into_iter().chain(decision.entry).collect(),
    })
}
