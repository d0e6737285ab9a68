//! Descriptions that are CSS or XPath. They mean what they match; the cache only remembers the element, so that it can
//! be offered when the selector stops matching.

use super::{
    case::Case,
    decision::{Decision, Finding},
    recall::Traces,
};
use crate::{
    cache::{Entry, Kind, Sighting},
    page::NodeId,
    proto::Source,
};

impl Case {
    pub fn settle_selector(&self, matched: &[NodeId], traces: &Traces) -> Decision {
        let decision = |finding| Decision::new(finding, Source::Selector);
        if let Some(partial) = &self.visit.held.partial {
            let given = partial.selectors.iter().filter(|(_, selector)| **selector == self.topic.description);
            return decision(match given.map(|(&id, _)| id).collect::<Vec<_>>() {
                ids if ids.is_empty() => Finding::Unsure("a selector cannot be evaluated on a partial page".into()),
                ids => self.one_or_all(ids),
            });
        }
        let is_allowed = |&id: &NodeId| self.banned.binary_search(&id).is_err() && !traces.rules_out(self, id);
        let ids: Vec<NodeId> = matched.iter().copied().filter(is_allowed).collect();
        let stored = self.record.entries.iter().find(|entry| entry.kind == Kind::Selector && self.asks_like(entry));
        match (matched, &ids[..]) {
            ([], _) => self.offer_former_match(stored),
            (_, []) => decision(Finding::Absent("the selector matches only what was reported wrong".into())),
            (_, &[id]) if !self.all => {
                match stored.filter(|entry| entry.elements[0].fits(self.scene(), id, entry.follows)) {
                    Some(entry) => Decision {
                        source: Source::Selector,
                        ..Decision::recalled(Finding::Elements(ids), &self.record, entry)
                    },
                    None => decision(Finding::Elements(vec![id])).teaching(self.entry_of(Kind::Selector, &ids)),
                }
            }
            _ => decision(self.one_or_all(ids)),
        }
    }

    fn one_or_all(&self, mut ids: Vec<NodeId>) -> Finding {
        ids.sort_unstable();
        if self.all || ids.len() == 1 { Finding::Elements(ids) } else { Finding::Twins(ids) }
    }

    fn offer_former_match(&self, stored: Option<&Entry>) -> Decision {
        let absent = |reason: &str| Decision::new(Finding::Absent(reason.into()), Source::Selector);
        let found = stored.filter(|_| self.visit.terms.heals).and_then(|entry| match self.sight(entry) {
            Sighting::One(id) => Some((entry, id)),
            Sighting::Several(_) => None,
            Sighting::Nothing => Some((entry, self.find_healed(entry)?)),
        });
        let Some((entry, id)) = found else { return absent("the selector matches nothing") };
        let mut healed = self.healed(entry, id);
        if self.visit.request.heal {
            healed.heal.iter_mut().for_each(|heal| heal.selector_before.clone_from(&self.topic.description));
            return healed;
        }
        let reason = "the selector matches nothing; the element that it matched before is the first candidate, and a \
                      request that asks for healing gets it";
        Decision { offered: Some(id), heal: healed.heal, ..absent(reason) }
    }

    /// Whether the selector counts elements, so that it means whatever stands at that place.
    pub fn selector_counts(&self) -> bool {
        let text = &self.topic.description;
        let indexes = text.split('[').skip(1).any(|rest| rest.trim_start().starts_with(|c: char| c.is_ascii_digit()));
        indexes || [":nth-", ":first-", ":last-", "last()", "position()"].iter().any(|mark| text.contains(mark))
    }
}
