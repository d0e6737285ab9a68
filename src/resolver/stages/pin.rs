//! A person's choice comes first. It needs only its fingerprint, and what its description named when it was made.

use super::stored::{self, Traces};
use crate::{
    cache::{Entry, Record},
    identity::Sighting,
    page::NodeId,
    resolver::{
        case::{Case, Search},
        decision::{Decision, Finding},
    },
};

/// The latest pin whose element shows. An earlier one is for another layout.
pub fn recall(search: &Search, traces: &mut Traces) -> Option<Decision> {
    let mut pins = pins_in(search, &search.record);
    let own_layout = (pins.len() > 1).then(|| pins.iter().position(|pin| pin.layout == search.layout())).flatten();
    pins.truncate(own_layout.map_or(pins.len(), |at| at + 1));
    let mut hidden = None;
    for (at, &pin) in pins.iter().enumerate() {
        let recalled = |finding| Decision::recalled(finding, &search.record, pin);
        let decision = match stored::sight(search, pin) {
            Sighting::One(id) => match stored::verify(search, pin, pin.kind, id) {
                Ok(verified) => Some(recalled(Finding::Elements(verified))),
                Err(objection) => {
                    traces.note(pin, &format!("no longer fits: {objection}"));
                    traces.refused.push(id);
                    None
                }
            },
            Sighting::Several(ids) => Some(recalled(Finding::Twins(ids))),
            // On a layout that has a pin of its own, a later pin's element is absent, not changed.
            Sighting::Nothing if own_layout.is_some_and(|own| own != at) => None,
            Sighting::Nothing => {
                traces.note_lost(pin);
                traces.lost_pins.push(pin.clone());
                let verified =
                    stored::find_healed(search, pin).and_then(|id| stored::verify(search, pin, pin.kind, id).ok());
                verified.map(|verified| stored::healed(search, pin, verified))
            }
        };
        match decision {
            Some(decision) if shows_any(search, decision.finding.elements()) => return Some(decision),
            decision => hidden = hidden.or(decision),
        }
    }
    hidden
}

pub fn pins_in<'a>(case: &Case, record: &'a Record) -> Vec<&'a Entry> {
    if case.all { Vec::new() } else { record.pins(&case.scope.name) }
}

fn shows_any(case: &Case, ids: &[NodeId]) -> bool {
    ids.iter().any(|&id| case.page().is_visible(id))
}

/// The serials of the pins that a new one on this page does not correct, since their elements do not show here.
pub fn of_other_layouts(case: &Case) -> Vec<u32> {
    let shows = |pin: &Entry| match stored::sight(case, pin) {
        Sighting::One(id) => shows_any(case, &[id]),
        Sighting::Several(ids) => shows_any(case, &ids),
        Sighting::Nothing => false,
    };
    let others = pins_in(case, &case.record).into_iter().filter(|pin| pin.layout != case.layout() && !shows(pin));
    others.map(|pin| pin.stats.serial).collect()
}
