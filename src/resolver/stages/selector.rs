//! Descriptions that are CSS or XPath. They mean what they match; the cache only remembers the element, so that it can
//! be offered when the selector stops matching.

use super::stored::{self, Traces};
use crate::{
    cache::{Entry, Kind},
    identity::Sighting,
    page::NodeId,
    proto::Source,
    resolver::{
        case::Search,
        decision::{Decision, Finding},
        learn,
    },
    verify::{Claim, Objection},
};

pub const MATCHES_NOTHING: &str = "the selector matches nothing";

pub fn settle(search: &Search, matched: &[NodeId], traces: &Traces) -> Decision {
    let decision = |finding| Decision::new(finding, Source::Selector);
    let mut ids: Vec<NodeId> = matched.iter().copied().filter(|&id| !traces.rules_out(search, id)).collect();
    if let Some(partial) = &search.visit.held.partial {
        ids = partial
            .selectors
            .iter()
            .filter(|(_, selector)| **selector == search.topic.description)
            .map(|(&id, _)| id)
            .collect();
        if ids.is_empty() {
            return decision(Finding::Unsure("a selector cannot be evaluated on a partial page".into()));
        }
    }
    let stored = former_match(search);
    let verified = match search.verify(&ids, Claim::Read) {
        Ok(verified) => verified,
        Err(Objection::Twins(ids)) => return decision(Finding::Twins(ids)),
        Err(_) if matched.is_empty() => return offer_former_match(search, stored),
        Err(_) => return decision(Finding::Absent("the selector matches only what was reported wrong".into())),
    };
    let id = verified.ids()[0];
    match stored.filter(|entry| entry.elements[0].fits(search.scene(), id, entry.follows)) {
        _ if search.all => decision(Finding::Elements(verified)),
        Some(entry) => Decision {
            source: Source::Selector,
            ..Decision::recalled(Finding::Elements(verified), &search.record, entry)
        },
        None => decision(Finding::Elements(verified)).teaching(learn::entry(search, Kind::Selector, &[id])),
    }
}

pub fn former_match<'a>(search: &'a Search) -> Option<&'a Entry> {
    search.record.entries.iter().find(|entry| entry.kind == Kind::Selector && search.asks_like(entry))
}

fn offer_former_match(search: &Search, entry: Option<&Entry>) -> Decision {
    let absent = |reason: &str| Decision::new(Finding::Absent(reason.into()), Source::Selector);
    let found = entry.filter(|_| search.visit.grant.heals).and_then(|entry| {
        let id = match stored::sight(search, entry) {
            Sighting::One(id) => id,
            Sighting::Several(_) => return None,
            Sighting::Nothing => stored::find_healed(search, entry)?,
        };
        Some((id, stored::healed(search, entry, stored::verify(search, entry, entry.kind, id).ok()?)))
    });
    let Some((id, mut healed)) = found else { return absent(MATCHES_NOTHING) };
    if search.visit.request.heal {
        healed.heal.iter_mut().for_each(|heal| heal.selector_before.clone_from(&search.topic.description));
        return healed;
    }
    let reason = "the selector matches nothing; the element that it matched before is the first candidate, and a \
                  request that asks for healing gets it";
    Decision { offered: Some(id), heal: healed.heal, ..absent(reason) }
}

/// Whether a selector counts elements, so that it means whatever stands at that place.
pub fn counts(selector: &str) -> bool {
    let indexes = selector.split('[').skip(1).any(|rest| rest.trim_start().starts_with(|c: char| c.is_ascii_digit()));
    indexes || [":nth-", ":first-", ":last-", "last()", "position()"].iter().any(|mark| selector.contains(mark))
}
