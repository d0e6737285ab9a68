//! Makes entries of what was found, and writes them.

use super::{
    case::{Case, Subject, uncached},
    decision::{Decision, Lesson},
    portray::Portrayer,
    recall::MOST_RIVALS,
};
use crate::{
    cache::{Counts, Entry, EntryId, Fingerprint, Follows, Kind, Record, Stamp, store::Durability},
    page::NodeId,
    proto::{Outcome, Source},
    rank::same_effect,
};

/// An answer with more matches than this is not stored.
const MOST_MATCHES: usize = 1_000;

impl Case {
    pub fn blank_entry(&self, kind: Kind) -> Entry {
        let (within, layout) = (self.scope.name.clone(), self.layout());
        Entry { kind, within, action: self.action, all: self.all, layout, ..Entry::default() }
    }

    /// `None` if the answer is not one to keep.
    pub fn entry_of(&self, kind: Kind, ids: &[NodeId]) -> Option<Entry> {
        if self.visit.held.partial.is_some() || self.visit.terms.fixtures.is_some() || ids.len() > MOST_MATCHES {
            return None;
        }
        let entry = self.blank_entry(kind);
        if self.all {
            return Some(Entry { elements: self.sketches(ids), content: self.content(), ..entry });
        }
        let id = *ids.first()?;
        let (follows, named) = match kind {
            Kind::Pin | Kind::Borrowed | Kind::Selector => (Follows::Content, Vec::new()),
            _ => self.binding(id),
        };
        let is_blocked = kind != Kind::Pin && self.page().obstacle(id, self.action, "").is_some();
        Some(Entry {
            outcome: if is_blocked { Outcome::NotActionable } else { Outcome::Unspecified },
            follows,
            elements: vec![self.fingerprint(kind, id, follows, &named)],
            passed_over: self.passed_over(id),
            spared: if kind == Kind::Pin { self.pins_of_other_layouts() } else { Vec::new() },
            ..entry
        })
    }

    /// The elements that the ranker prefers to this one.
    fn passed_over(&self, id: NodeId) -> Vec<u32> {
        if matches!(self.subject, Subject::Matches(_)) {
            return Vec::new();
        }
        let is_other = |other: &&NodeId| !same_effect(self.page(), id, **other);
        let preferred = self.ranking().candidates.iter().take_while(is_other).take(MOST_RIVALS);
        let preferred = preferred.filter(|_| self.contenders() != [id]);
        let others = self.contenders().iter().filter(is_other).chain(preferred);
        let mut signatures: Vec<u32> = others.map(|&other| self.scene().signature(other)).collect();
        signatures.sort_unstable();
        signatures.dedup();
        signatures
    }

    pub fn fingerprint(&self, kind: Kind, id: NodeId, follows: Follows, named: &[NodeId]) -> Fingerprint {
        let print = Fingerprint::take(self.scene(), id, follows, named);
        // The ranker vouches for the heals of its own answers, which are the ones that must be quick to store.
        let print = if kind == Kind::Local { print } else { print.wary(self.scene(), id) };
        Portrayer::new(&self.visit.held).address(id, print)
    }

    pub fn sketches(&self, ids: &[NodeId]) -> Vec<Fingerprint> {
        let mut portrayer = Portrayer::new(&self.visit.held);
        ids.iter().map(|&id| portrayer.address(id, Fingerprint::sketch(self.scene(), id))).collect()
    }

    /// Writes the decision's lesson, and counts it. Gives the record's stamp if nothing else has changed the record
    /// since the case was opened and the answer rests on no other, and the lesson if it could not be written.
    pub fn learn(&self, decision: &mut Decision) -> (Option<Stamp>, Option<Lesson>) {
        let lesson = decision.lesson.take();
        let Some(((cache, epoch), stamp)) = self.visit.store.as_ref().zip(self.stamp) else { return (None, lesson) };
        cache.count(&self.topic.namespace, counts(decision), decision.entry.as_slice());
        let Some(lesson) = lesson else { return ((!decision.is_borrowed).then_some(stamp), None) };
        match cache.edit(&self.topic, epoch, Durability::Eventual, |record| Ok(self.apply(lesson.clone(), record))) {
            Ok(Some((id, [before, after]))) => {
                decision.entry = id;
                return ((before == stamp && !decision.is_borrowed).then_some(after), None);
            }
            // A clear has overtaken the request.
            Ok(None) => decision.entry = None,
            Err(error) => decision.warnings.push(uncached(&error)),
        }
        (None, Some(lesson))
    }

    fn apply(&self, lesson: Lesson, record: &mut Record) -> Option<EntryId> {
        match lesson {
            Lesson::Heal { serial, print, heal } => {
                record.entry_mut(serial)?.heal(print, heal);
                Some(EntryId { key: self.topic.key(), serial })
            }
            Lesson::Add(entry) => {
                let is_overruled = |old: &Entry| match old.kind {
                    Kind::Refusal => {
                        entry.kind != Kind::Refusal && old.asks_like(&entry) && old.content == self.content()
                    }
                    Kind::Imported => entry.kind == Kind::Imported && old.elements.is_empty(),
                    _ => false,
                };
                record.entries.retain(|old| !is_overruled(old));
                Some(record.add(entry, "stored"))
            }
        }
    }
}

pub fn counts(decision: &Decision) -> Counts {
    let is_hit = matches!(decision.source, Source::Cache | Source::Healed);
    let saves_call = is_hit && !decision.model.is_empty();
    Counts {
        hits: is_hit.into(),
        misses: matches!(decision.source, Source::Local | Source::Model).into(),
        heals: (decision.source == Source::Healed).into(),
        model_calls: 0,
        model_tokens: decision.usage.map_or(0, |_| decision.tokens.into()),
        model_calls_saved: saves_call.into(),
        tokens_saved: if saves_call { decision.tokens.into() } else { 0 },
    }
}
