//! Tests stored entries against the page at hand. A hit is a hypothesis.
//!
//! A pin needs only its fingerprint. Any other entry is also refused when its element now contradicts the
//! description, has a twin, or has a rival that was not there to be passed over when it was stored.

use super::{
    case::Case,
    decision::{Decision, Finding, Lesson},
};
use crate::{
    cache::{Entry, Fingerprint, Follows, Kind, Record, Sighting},
    page::NodeId,
    proto::{Action, Heal, Source},
    rank::{Judgement, Verdict, same_effect},
    selector::Reading,
};

/// A guess of the ranker's counts as a rival from this probability on.
const RIVAL: f32 = 0.3;
/// How many of the elements that the ranker preferred are looked at.
pub const MOST_RIVALS: usize = 8;
/// How many of a question's entries healing is tried for.
const MOST_HEALS: usize = 3;

/// What the entries that gave no answer still have to say.
#[derive(Default)]
pub struct Traces {
    /// The latest first.
    lost_pins: Vec<Entry>,
    /// A stored element that is there, but hidden or of the wrong kind. Another layout may show its counterpart.
    pub out_of_reach: Option<Decision>,
    /// Why the likeliest entry does not hold.
    pub change: Option<String>,
}

impl Traces {
    /// Whether the element was there when a person pinned another, so that it is not the one described.
    pub fn rules_out(&self, case: &Case, id: NodeId) -> bool {
        self.lost_pins.iter().any(|pin| {
            pin.passed_over.contains(&case.scene().signature(id)) || pin.elements[0].had_neighbour(case.scene(), id)
        })
    }

    /// Improves on a refusal with what is known of the stored element.
    pub fn explain(&self, mut refusal: Decision) -> Decision {
        let (Finding::Absent(reason) | Finding::Unsure(reason)) = &mut refusal.finding else { return refusal };
        if let Some(stored) = &self.out_of_reach {
            return Decision { finding: stored.finding.clone(), entry: stored.entry, ..refusal };
        }
        if let Some(pin) = self.lost_pins.first() {
            *reason = format!("the pinned {} is not on this page, and {reason}", pin.elements[0].summary());
        }
        refusal
    }

    fn note(&mut self, entry: &Entry, what: &str) {
        self.change.get_or_insert_with(|| format!("the recorded {} {what}", entry.elements[0].summary()));
    }
}

impl Case {
    /// The latest pin whose element shows. An earlier one is for another layout.
    pub fn recall_pin(&self, traces: &mut Traces) -> Option<Decision> {
        let mut pins = self.pins_in(&self.record);
        let own_layout = (pins.len() > 1).then(|| pins.iter().position(|pin| pin.layout == self.layout())).flatten();
        pins.truncate(own_layout.map_or(pins.len(), |at| at + 1));
        let mut hidden = None;
        for (at, &pin) in pins.iter().enumerate() {
            let recalled = |finding| Some(Decision::recalled(finding, &self.record, pin));
            let decision = match self.sight(pin) {
                Sighting::One(id) => recalled(Finding::Elements(vec![id])),
                Sighting::Several(ids) => recalled(Finding::Twins(ids)),
                // On a layout that has a pin of its own, a later pin's element is absent, not changed.
                Sighting::Nothing if own_layout.is_some_and(|own| own != at) => None,
                Sighting::Nothing => {
                    traces.note(pin, "is gone or has changed");
                    traces.lost_pins.push(pin.clone());
                    self.find_healed(pin).map(|id| self.healed(pin, id))
                }
            };
            match decision {
                Some(decision) if self.shows_any(decision.finding.elements()) => return Some(decision),
                decision => hidden = hidden.or(decision),
            }
        }
        hidden
    }

    fn pins_in<'a>(&self, record: &'a Record) -> Vec<&'a Entry> {
        if self.all { Vec::new() } else { record.pins(&self.scope.name) }
    }

    fn shows_any(&self, ids: &[NodeId]) -> bool {
        ids.iter().any(|&id| self.page().is_visible(id))
    }

    /// The serials of the pins that a new one on this page does not correct, since their elements do not show here.
    pub fn pins_of_other_layouts(&self) -> Vec<u32> {
        let shows = |pin: &Entry| match self.sight(pin) {
            Sighting::One(id) => self.shows_any(&[id]),
            Sighting::Several(ids) => self.shows_any(&ids),
            Sighting::Nothing => false,
        };
        let others = self.pins_in(&self.record).into_iter().filter(|pin| pin.layout != self.layout() && !shows(pin));
        others.map(|pin| pin.life.serial).collect()
    }

    fn is_answer_for(&self, entry: &Entry) -> bool {
        matches!(entry.kind, Kind::Local | Kind::Model | Kind::Imported)
            && !entry.elements.is_empty()
            && self.asks_like(entry)
    }

    /// From the entries of this route, then from those of others, then by healing.
    pub fn recall(&self, traces: &mut Traces) -> Option<Decision> {
        let mut own: Vec<&Entry> = self.record.entries.iter().filter(|entry| self.is_answer_for(entry)).collect();
        if own.len() > 1 {
            let layout = self.layout();
            own.sort_by_key(|entry| entry.layout != layout);
        }
        let hit = |ids: Vec<NodeId>, entry| {
            let moved_on = self.moved_on(entry, ids[0]);
            Decision::recalled(Finding::Elements(ids), &self.record, entry).teaching(moved_on)
        };
        let confirmed = own.iter().find_map(|entry| Some((self.confirmed_by_ranker(entry)?, entry)));
        if let Some((ids, entry)) = confirmed.filter(|(ids, _)| !traces.rules_out(self, ids[0])) {
            return Some(hit(ids, entry));
        }
        let mut lost = Vec::new();
        for entry in own {
            if self.all {
                // Nothing but an unchanged page shows that no further match has appeared.
                match self.locate_all(entry).filter(|_| entry.content == self.content()) {
                    Some(ids) => return Some(hit(ids, entry)),
                    None => traces.note(entry, "and its fellow matches are not as they were"),
                }
                continue;
            }
            match self.sight(entry) {
                Sighting::One(id) => match self.objection(entry, id, traces) {
                    Some(objection) => traces.note(entry, &objection),
                    None if self.is_at_hand(id) => return Some(hit(vec![id], entry)),
                    None => drop(traces.out_of_reach.get_or_insert_with(|| hit(vec![id], entry))),
                },
                Sighting::Several(_) => traces.note(entry, "can no longer be told from others like it"),
                Sighting::Nothing => {
                    traces.note(entry, "is gone or has changed");
                    lost.push(entry);
                }
            }
        }
        if self.all {
            return None;
        }
        // To a question about its state, a hidden element is an answer.
        if self.action == Action::Inspect && traces.out_of_reach.is_some() {
            return traces.out_of_reach.take();
        }
        let elsewhere = self.elsewhere();
        let heal = |entry: &&Entry| {
            let id = self.find_healed(entry).filter(|&id| self.is_at_hand(id))?;
            let is_ranked =
                || self.ranking().candidates.first().is_some_and(|&best| same_effect(self.page(), best, id));
            let is_vouched = entry.kind != Kind::Local || entry.elements[0].leads_like(self.scene(), id) || is_ranked();
            (is_vouched && self.objection(entry, id, traces).is_none()).then(|| self.healed(entry, id))
        };
        (elsewhere.iter().find_map(|record| self.recall_from_route(record, traces)))
            .or_else(|| lost.iter().take(MOST_HEALS).find_map(heal))
            .or_else(|| self.try_imported(&elsewhere, traces))
    }

    /// An entry that follows a position, with the element that stands there now, so that a report is on that one.
    fn moved_on(&self, entry: &Entry, id: NodeId) -> Option<Entry> {
        let is_stored = self.stamp.is_some() && entry.follows == Follows::Position;
        let old = entry.elements.first().filter(|old| is_stored && !old.fits(self.scene(), id, Follows::Content))?;
        let print = self.fingerprint(Kind::Local, id, entry.follows, &[]);
        Some(Entry { elements: vec![Fingerprint { position: old.position, ..print }], ..entry.clone() })
    }

    /// The ranker's answer, if it is the stored one. That is the whole verification of most hits.
    fn confirmed_by_ranker(&self, entry: &Entry) -> Option<Vec<NodeId>> {
        let Verdict::Sure(ids) = &self.ranking().verdict else { return None };
        let fits = |(print, &id): (&Fingerprint, &NodeId)| print.fits(self.scene(), id, entry.follows);
        let agrees = entry.passed_over.is_empty() && ids.len() == entry.elements.len();
        (agrees && entry.elements.iter().zip(ids).all(fits)).then(|| ids.clone())
    }

    /// Where the entry's element is, as it is stored or as it was before it was healed.
    pub fn sight(&self, entry: &Entry) -> Sighting {
        let prints = entry.elements.iter().take(1).chain(entry.former.iter().rev());
        let mut sightings = prints.map(|print| match print.recognise(self.scene(), entry.follows) {
            Sighting::One(id) if self.banned.contains(&id) => Sighting::Nothing,
            sighting => sighting,
        });
        sightings.find(|sighting| *sighting != Sighting::Nothing).unwrap_or(Sighting::Nothing)
    }

    /// The elements that the ranker would take, or cannot choose between.
    pub fn contenders(&self) -> &[NodeId] {
        let ranking = self.ranking();
        let ids = match &ranking.verdict {
            Verdict::Sure(ids) | Verdict::Twins(ids) => &ids[..],
            Verdict::Unsure if ranking.confidence >= RIVAL => ranking.candidates.get(..1).unwrap_or_default(),
            _ => &[],
        };
        &ids[..ids.len().min(MOST_RIVALS)]
    }

    /// Why the element cannot be taken for the entry's answer, as the rest of a sentence about it.
    fn objection(&self, entry: &Entry, id: NodeId, traces: &Traces) -> Option<String> {
        let is_new_rival = |&&other: &&NodeId| {
            !same_effect(self.page(), id, other) && !entry.passed_over.contains(&self.scene().signature(other))
        };
        if traces.rules_out(self, id) {
            return Some("was passed over for a pin".into());
        }
        if let Some(&rival) = self.contenders().iter().find(is_new_rival) {
            return Some(format!("has a new rival, {}", Fingerprint::sketch(self.scene(), rival).summary()));
        }
        match self.judge(id) {
            Judgement::Fits => None,
            Judgement::Twins(_) => Some("has a twin".into()),
            Judgement::Contradicts(reason) => Some(format!("no longer fits: {reason}")),
        }
    }

    /// An application may change its URL in the middle of a form. Such an entry counts only if nothing about its
    /// element has changed.
    fn recall_from_route(&self, record: &Record, traces: &Traces) -> Option<Decision> {
        let pins = self.pins_in(record).into_iter().filter(|_| traces.lost_pins.is_empty());
        pins.chain(record.entries.iter().filter(|entry| self.is_answer_for(entry))).find_map(|entry| {
            let is_pin = entry.kind == Kind::Pin;
            // The ranker's own answers are cheaper to give again than to check.
            let is_own = entry.kind == Kind::Local && self.visit.terms.ranker && !self.contenders().is_empty();
            let print = entry.elements.first().filter(|_| !is_own)?;
            let Sighting::One(id) = print.recognise(self.scene(), entry.follows) else { return None };
            let holds = print.is_unchanged(self.scene(), id)
                && self.is_at_hand(id)
                && !self.banned.contains(&id)
                && (is_pin || self.objection(entry, id, traces).is_none());
            let recalled = holds.then(|| Decision::recalled(Finding::Elements(vec![id]), record, entry))?;
            if is_pin {
                return Some(self.borrow(recalled, id));
            }
            let copy = self.entry_of(entry.kind, &[id]).map(|copy| copy.answered_by(&entry.model, entry.life.tokens));
            Some(recalled.teaching(copy))
        })
    }

    /// Gives another route's pin an entry on this one, so that a report bans the element here and leaves the pin be.
    /// A copy that answered would outlive the pin's correction.
    fn borrow(&self, pinned: Decision, id: NodeId) -> Decision {
        let is_known = |entry: &&Entry| {
            entry.kind == Kind::Borrowed && self.asks_like(entry) && self.sight(entry) == Sighting::One(id)
        };
        let known = self.record.entries.iter().find(is_known).filter(|_| self.stamp.is_some());
        let decision = Decision { is_borrowed: true, entry: known.map(|entry| self.record.id(entry)), ..pinned };
        decision.teaching(known.is_none().then(|| self.entry_of(Kind::Borrowed, &[id])).flatten())
    }

    /// Checks another tool's selector on its first use. From then on, the element's fingerprint counts instead.
    fn try_imported(&self, elsewhere: &[Record], traces: &Traces) -> Option<Decision> {
        let imported = |entry: &&Entry| entry.kind == Kind::Imported;
        let checked = self.record.entries.iter().filter(imported).filter(|entry| !entry.elements.is_empty());
        let checked: Vec<&Entry> = checked.collect();
        let entries =
            std::iter::once(&self.record).chain(elsewhere.iter().filter(|record| record.topic.route.is_empty()));
        let mut unchecked = entries.flat_map(|record| &record.entries).filter(imported);
        unchecked.find_map(|entry| {
            let selector = Reading::selector(&entry.selector).ok().filter(|_| entry.elements.is_empty())?;
            let [id] = selector.select(self.page(), self.scope.node).ok()?[..] else { return None };
            let is_same = |known: &&Entry| self.sight(known) == Sighting::One(id);
            let is_outranked =
                matches!(self.ranking().verdict, Verdict::Sure(ref ids) if !same_effect(self.page(), id, ids[0]));
            let holds = (checked.is_empty() || checked.iter().any(is_same))
                && self.is_at_hand(id)
                && !self.banned.contains(&id)
                && !traces.rules_out(self, id)
                && !is_outranked
                && self.judge(id) == Judgement::Fits;
            holds.then(|| {
                Decision::new(Finding::Elements(vec![id]), Source::Cache).teaching(self.entry_of(Kind::Imported, &[id]))
            })
        })
    }

    pub fn find_healed(&self, entry: &Entry) -> Option<NodeId> {
        if !self.visit.terms.heals || entry.follows == Follows::Position {
            return None;
        }
        let (scene, original) = (self.scene(), entry.former.first());
        let id = entry.elements[0].heal(scene).or_else(|| original?.heal(scene))?;
        // Step by step, heals must not arrive at what the element was known not to be.
        let was_other = original.is_some_and(|original| original.had_neighbour(scene, id));
        (!was_other && !self.banned.contains(&id)).then_some(id)
    }

    pub fn healed(&self, entry: &Entry, id: NodeId) -> Decision {
        let is_described = !matches!(entry.kind, Kind::Pin | Kind::Selector);
        let named = if is_described { self.binding(id).1 } else { Vec::new() };
        let (old, print) = (&entry.elements[0], self.fingerprint(entry.kind, id, entry.follows, &named));
        let heal = Heal {
            before: old.summary(),
            after: print.summary(),
            selector_before: old.selector.clone(),
            selector_after: print.selector.clone(),
        };
        let is_news = (&old.look, &old.selector) != (&print.look, &print.selector);
        Decision {
            source: Source::Healed,
            lesson: is_news.then(|| Lesson::Heal { serial: entry.life.serial, print, heal: heal.clone() }),
            heal: Some(heal),
            ..Decision::recalled(Finding::Elements(vec![id]), &self.record, entry)
        }
    }

    /// Each of the entry's elements by its stored selector, if all are there and look as they did.
    pub fn locate_all(&self, entry: &Entry) -> Option<Vec<NodeId>> {
        let locate = |print: &Fingerprint| print.locate(self.scene()).filter(|id| !self.banned.contains(id));
        entry.elements.iter().map(locate).collect()
    }
}
