//! What is stored: for each topic, one record of entries. An export holds the same entries without their counters and times.

use std::{cmp::Reverse, time::SystemTime};

use super::{EntryId, Stamp, Topic, format, key};
use crate::{
    error::{Error, Result},
    identity::{Fingerprint, Follows},
    proto::{self, Action, EntryKind, Heal, Outcome},
};

/// How many layouts, and how many refusals, one question keeps.
const LAYOUTS: usize = 8;
/// Whatever the scopes and actions, a record keeps no more entries than this, pins and bans apart.
const MOST_ENTRIES: usize = 64;
/// Earlier fingerprints of a healed element, the first one included.
const FORMER: usize = 3;
const HISTORY: usize = 20;

/// Milliseconds since 1970.
pub fn now() -> u64 {
    SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).map_or(0, |since| since.as_millis() as u64)
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Local,
    Model,
    Pin,
    Selector,
    Imported,
    Refusal,
    Ban,
    /// What another route's pin answered here. It is there to be reported on, and never answers.
    Borrowed,
}

impl Kind {
    /// A person's decision, which neither age nor eviction removes.
    pub fn is_permanent(self) -> bool {
        matches!(self, Self::Pin | Self::Ban)
    }
}

impl From<Kind> for EntryKind {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Local | Kind::Borrowed => Self::Local,
            Kind::Model => Self::Model,
            Kind::Pin => Self::Pin,
            Kind::Selector => Self::Selector,
            Kind::Imported => Self::Imported,
            Kind::Refusal => Self::Refusal,
            Kind::Ban => Self::Ban,
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Entry {
    pub kind: Kind,
    pub within: String,
    pub action: Action,
    pub all: bool,
    /// Unset for FOUND. NOT_ACTIONABLE on an answer says how its element was when it was stored.
    pub outcome: Outcome,
    pub reason: String,
    /// Another tool's selector, not checked yet.
    pub selector: String,
    pub follows: Follows,
    /// One; or every match; or the options of an ambiguity.
    pub elements: Vec<Fingerprint>,
    /// What the element was before it was healed, oldest first.
    pub former: Vec<Fingerprint>,
    /// Signatures of the elements that the ranker preferred, and that were passed over.
    pub passed_over: Vec<u32>,
    /// The page's structure hash.
    pub layout: String,
    /// A hash of what else it rests on: the whole page, or the elements that it was compared with.
    pub content: String,
    /// A hash of the variables' values, if it holds only for those.
    pub values: String,
    pub model: String,
    /// Of a question's pins, a later one has a higher number. An export has no times to say so.
    pub generation: u32,
    /// For a pin that is yet to be added, the serials of the pins that it leaves to their own layouts.
    pub spared: Vec<u32>,
    pub stats: Stats,
}

/// What changes with use.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Stats {
    pub serial: u32,
    pub created: u64,
    pub used: u64,
    pub hits: u64,
    pub heals: u32,
    /// What the model's answer cost.
    pub tokens: u32,
    pub(super) history: Vec<(u64, String, Option<Heal>)>,
}

impl Entry {
    /// Whether both answer the same scope, action and number.
    pub fn asks_like(&self, other: &Self) -> bool {
        (&self.within, self.action, self.all) == (&other.within, other.action, other.all)
    }

    pub(super) fn shares_an_element_with(&self, other: &Self) -> bool {
        let identities: Vec<_> = other.elements.iter().map(|element| element.identity(other.follows)).collect();
        self.elements.iter().any(|element| identities.contains(&element.identity(other.follows)))
    }

    pub fn answered_by(mut self, model: &str, tokens: u32) -> Self {
        (self.model, self.stats.tokens) = (model.into(), tokens);
        self
    }

    pub fn note(&mut self, what: &str, heal: Option<Heal>) {
        if self.stats.history.len() >= HISTORY {
            self.stats.history.remove(1);
        }
        self.stats.history.push((now(), what.into(), heal));
    }

    /// Takes the element's new fingerprint, and keeps the old one for a layout that may come back.
    pub fn heal(&mut self, healed: Fingerprint, heal: Heal) {
        self.former.append(&mut std::mem::replace(&mut self.elements, vec![healed]));
        if self.former.len() > FORMER {
            self.former.remove(1);
        }
        self.stats.heals += 1;
        self.stats.used = now();
        self.note("healed", Some(heal));
    }

    /// Equal for two entries of which a record keeps only the newer.
    fn identity(&self) -> String {
        let elements = match self.kind {
            Kind::Pin | Kind::Selector | Kind::Refusal => &[][..],
            _ => &self.elements,
        };
        let elements: Vec<_> = elements.iter().map(|element| element.identity(self.follows)).collect();
        let page = if self.kind == Kind::Pin { &self.layout } else { &self.content };
        format!("{:?}{}", (self.kind, &self.within, self.action as i32, self.all, page, elements), self.values)
    }
}

#[derive(Debug, Clone, Default)]
pub struct Record {
    pub topic: Topic,
    /// Newest first.
    pub entries: Vec<Entry>,
}

pub(super) fn stamp(bytes: &[u8]) -> Stamp {
    bytes.first_chunk().copied()
}

impl Record {
    pub fn empty(topic: &Topic) -> Self {
        Self { topic: topic.clone(), entries: Vec::new() }
    }

    pub(super) fn of(topic: &Topic, bytes: Option<&[u8]>) -> Result<Self> {
        match bytes.map(Self::decode).transpose()? {
            Some(record) if record.topic != *topic => {
                Err(Error::store("another description has the same key in the store; reword this one"))
            }
            record => Ok(record.unwrap_or_else(|| Self::empty(topic))),
        }
    }

    pub(super) fn decode(bytes: &[u8]) -> Result<Self> {
        format::read_record(bytes.get(size_of::<u64>()..).unwrap_or_default())
            .map_err(|_| Error::store("a record in the store is damaged; `selectord cache clear --pins` removes it"))
    }

    /// With a new stamp, unless one is given. An empty record is not stored.
    pub(super) fn encode(&self, stamp: Stamp) -> Option<Vec<u8>> {
        let mut bytes = stamp.unwrap_or_else(|| uuid::Uuid::new_v4().as_u64_pair().1.to_le_bytes()).to_vec();
        format::write_record(self, &mut bytes);
        (!self.entries.is_empty()).then_some(bytes)
    }

    pub fn id(&self, entry: &Entry) -> EntryId {
        EntryId { key: self.topic.key(), serial: entry.stats.serial }
    }

    pub fn entry_mut(&mut self, serial: u32) -> Option<&mut Entry> {
        self.entries.iter_mut().find(|entry| entry.stats.serial == serial)
    }

    /// Adds the entry in place of one that says the same, and gives its id. `what` goes into its history.
    pub fn add(&mut self, mut entry: Entry, what: &str) -> EntryId {
        let identity = entry.identity();
        self.entries.retain(|other| other.kind != entry.kind || other.identity() != identity);
        // The element is part of the id, so that a report on a replaced pin cannot hit its successor.
        let element = entry.elements.first().map(|element| element.identity(entry.follows));
        let mut serial = key::serial(&format!("{identity}{element:?}"));
        while self.entry_mut(serial).is_some() {
            serial = key::serial(&serial.to_string());
        }
        entry.stats = Stats { serial, used: now(), ..entry.stats };
        if entry.stats.history.is_empty() {
            entry.stats.created = entry.stats.used;
        }
        entry.note(what, None);
        let is_peer =
            |other: &Entry| other.kind == entry.kind && other.asks_like(&entry) && other.values == entry.values;
        self.make_room(LAYOUTS, is_peer);
        self.make_room(MOST_ENTRIES, |_| true);
        let id = self.id(&entry);
        self.entries.insert(0, entry);
        id
    }

    fn make_room(&mut self, most: usize, counts: impl Fn(&Entry) -> bool) {
        let evictable = || self.entries.iter().enumerate().filter(|(_, old)| !old.kind.is_permanent() && counts(old));
        let stalest = evictable().rev().min_by_key(|(_, old)| old.stats.used).map(|(index, _)| index);
        if let Some(index) = stalest.filter(|_| evictable().count() >= most) {
            self.entries.remove(index);
        }
    }

    /// The pins for a scope, the latest first.
    pub fn pins(&self, within: &str) -> Vec<&Entry> {
        let mut pins: Vec<_> =
            self.entries.iter().filter(|pin| pin.kind == Kind::Pin && pin.within == within).collect();
        pins.sort_by_key(|pin| Reverse(pin.generation));
        pins
    }

    /// Adds a pin, and drops the answers and pins that it corrects.
    pub fn pin(&mut self, mut entry: Entry) -> EntryId {
        let mut spared = std::mem::take(&mut entry.spared);
        spared.truncate(LAYOUTS - 1);
        self.entries.retain(|old| {
            let is_for_other_values = old.values != entry.values && (old.kind == Kind::Pin || !old.values.is_empty());
            let is_for_other_question = old.all || old.within != entry.within || is_for_other_values;
            old.kind == Kind::Ban || is_for_other_question || spared.contains(&old.stats.serial)
        });
        let generation = self.pins(&entry.within).first().map_or(0, |latest| latest.generation.saturating_add(1));
        self.add(
            Entry { kind: Kind::Pin, action: Action::Unspecified, outcome: Outcome::Unspecified, generation, ..entry },
            "pinned",
        )
    }

    /// The entry as the protocol shows it, without its history.
    pub(super) fn show(&self, entry: &Entry) -> proto::Entry {
        let Topic { namespace, origin, route, description, variables } = self.topic.clone();
        let element = entry.elements.first().filter(|_| entry.kind != Kind::Refusal);
        proto::Entry {
            id: self.id(entry).to_string(),
            kind: EntryKind::from(entry.kind).into(),
            namespace,
            origin,
            route,
            description,
            variables,
            within: entry.within.clone(),
            action: entry.action.into(),
            all: entry.all,
            outcome: if entry.outcome == Outcome::Unspecified { Outcome::Found } else { entry.outcome }.into(),
            selector: element.map_or(&entry.selector, |element| &element.selector).clone(),
            element: element.map(Fingerprint::summary).unwrap_or_default(),
            binding: element.map(|_| format!("{:?}", entry.follows).to_lowercase()).unwrap_or_default(),
            model: entry.model.clone(),
            hits: entry.stats.hits,
            created: rfc3339(entry.stats.created),
            last_used: rfc3339(entry.stats.used),
            tokens: entry.stats.tokens,
            heals: entry.stats.heals,
            history: Vec::new(),
        }
    }

    pub(super) fn show_with_history(&self, entry: &Entry) -> proto::Entry {
        let event = |(time, what, heal)| proto::Event { time: rfc3339(time), what, heal };
        proto::Entry { history: entry.stats.history.iter().cloned().map(event).collect(), ..self.show(entry) }
    }
}

/// In UTC, to the second.
pub fn rfc3339(milliseconds: u64) -> String {
    jiff::Timestamp::from_second((milliseconds / 1_000) as i64).unwrap_or_default().to_string()
}
