//! Remembers resolutions: their keys, their records, the stores that hold them, and their import and export.

mod admin;
mod entry;
mod eviction;
mod exchange;
mod format;
mod key;
mod range;
pub mod store;
mod tally;
mod template;

use std::{sync::Arc, time::Duration};

pub(crate) use entry::{Entry, Kind, Record, now, rfc3339};
pub(crate) use exchange::fixtures::Fixtures;
pub(crate) use key::{EntryId, Key, Topic, namespace_or_default, normal_form};
use store::{Cell, Durability, Store};
pub(crate) use tally::Counts;
pub(crate) use template::Template;

use crate::error::{Error, Result};

/// Of the keys and records in a store.
const FORMAT: &[u8] = b"1";
/// How many other routes of a site are searched for an element that is unchanged.
const OTHER_ROUTES: usize = 16;

pub(crate) struct Cache {
    store: Arc<dyn Store>,
    max_age: Duration,
    tally: tally::Tally,
    bound: eviction::Bound,
}

/// Differs whenever a record has been edited, though not when only its counters have. `None`: there is no record.
pub(crate) type Stamp = Option<[u8; 8]>;

/// Which clears had happened when a request began. What it learns is dropped if another has happened since.
#[derive(Debug, Default)]
pub(crate) struct Epoch(Vec<Cell>);

impl Cache {
    pub fn open(store: Arc<dyn Store>, max_entries: u64, max_age: Duration) -> Result<Self> {
        match store.get(key::FORMAT)? {
            Some(format) if format == FORMAT => {}
            Some(_) => {
                return Err(Error::store(
                    "the store has another release's format; export it with that release, and import it into an \
                     empty store",
                ));
            }
            None => drop(store.commit(&[], &[(key::FORMAT.into(), Some(FORMAT.into()))], Durability::Eventual)?),
        }
        Ok(Self { store, max_age, tally: Default::default(), bound: eviction::Bound::new(max_entries) })
    }

    pub fn store(&self) -> &dyn Store {
        &*self.store
    }

    pub fn stamp(&self, key: &Key) -> Result<Stamp> {
        Ok(self.store.get(key.as_bytes())?.as_deref().and_then(entry::stamp))
    }

    pub fn epoch(&self, namespace: &str) -> Result<Epoch> {
        let read = |key: Vec<u8>| self.store.get(&key).map(|value| (key, value));
        Ok(Epoch(vec![read(key::epoch(""))?, read(key::epoch(namespace))?]))
    }

    /// The topic's record, without the entries that have outlived their age. A test server's port is not in imported
    /// fixtures, so their record stands in for a missing one, and is then the one to write to.
    pub fn read(&self, topic: &Topic) -> Result<(Record, Stamp)> {
        let read = |topic: &Topic| -> Result<(Record, Stamp)> {
            let held = self.store.get(topic.key().as_bytes())?;
            Ok((self.living(Record::of(topic, held.as_deref())?), held.as_deref().and_then(entry::stamp)))
        };
        let own = read(topic)?;
        let portless = own.1.is_none().then(|| topic.clone().without_loopback_port());
        let imported = portless.filter(|portless| portless != topic).map(|portless| read(&portless)).transpose()?;
        Ok(imported.filter(|(_, stamp)| stamp.is_some()).unwrap_or(own))
    }

    /// Records of the same description on other routes of the site.
    pub fn read_elsewhere(&self, topic: &Topic) -> Result<Vec<Record>> {
        let key = topic.key();
        let found = self.store.scan(key.on_any_route(), None, OTHER_ROUTES)?;
        let others = found.iter().filter(|(other, _)| other != key.as_bytes());
        let records = others.filter_map(|(_, bytes)| Record::decode(bytes).ok());
        let portless = topic.clone().without_loopback_port();
        Ok(records
            .filter(|record| record.topic.reaches(topic) || record.topic.reaches(&portless))
            .map(|record| self.living(record))
            .collect())
    }

    fn living(&self, mut record: Record) -> Record {
        let oldest = self.oldest_use();
        record.entries.retain(|entry| entry.kind.is_permanent() || entry.stats.used >= oldest);
        record
    }

    fn oldest_use(&self) -> u64 {
        now().saturating_sub(self.max_age.as_millis() as u64)
    }

    /// Edits a record atomically. Gives what `edit` gave and the stamps before and after, or `None` if a clear has
    /// overtaken the epoch.
    pub fn edit<T>(
        &self,
        topic: &Topic,
        epoch: &Epoch,
        durability: Durability,
        mut edit: impl FnMut(&mut Record) -> Result<T>,
    ) -> Result<Option<(T, [Stamp; 2])>> {
        let key = topic.key().as_bytes().to_vec();
        loop {
            let held = self.store.get(&key)?;
            let mut record = Record::of(topic, held.as_deref())?;
            let value = edit(&mut record)?;
            let bytes = record.encode(None);
            let stamps = [&held, &bytes].map(|bytes| bytes.as_deref().and_then(entry::stamp));
            let mut writes = vec![(key.clone(), bytes)];
            writes.extend(held.is_none().then(|| key::registration(&topic.namespace)));
            if self.store.commit(&[&[(key.clone(), held)], &epoch.0[..]].concat(), &writes, durability)? {
                self.bound.note_growth(1);
                return Ok(Some((value, stamps)));
            }
            if !epoch.0.is_empty() && self.epoch(&topic.namespace)?.0 != epoch.0 {
                return Ok(None);
            }
        }
    }

    /// An edit that no clear overtakes, and that is on disk when this returns.
    pub fn edit_durably<T>(&self, topic: &Topic, edit: impl FnMut(&mut Record) -> Result<T>) -> Result<T> {
        let edited = self.edit(topic, &Epoch::default(), Durability::Synced, edit)?;
        Ok(edited.expect("an empty epoch always holds").0)
    }
}
