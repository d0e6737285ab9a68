//! Counts in memory, and writes the counts later, so that a hit writes nothing.

use std::collections::BTreeMap;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Cache, EntryId, Record, entry, key, store::Durability};
use crate::error::Result;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Counts {
    pub hits: u64,
    pub misses: u64,
    pub heals: u64,
    pub model_calls: u64,
    pub model_tokens: u64,
    pub model_calls_saved: u64,
    pub tokens_saved: u64,
}

impl std::ops::AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.hits += other.hits;
        self.misses += other.misses;
        self.heals += other.heals;
        self.model_calls += other.model_calls;
        self.model_tokens += other.model_tokens;
        self.model_calls_saved += other.model_calls_saved;
        self.tokens_saved += other.tokens_saved;
    }
}

#[derive(Default)]
pub(super) struct Tally(Mutex<Unwritten>);

#[derive(Default)]
struct Unwritten {
    namespaces: BTreeMap<String, Counts>,
    /// Each entry's hits, and the time of the last.
    uses: FxHashMap<EntryId, (u64, u64)>,
}

impl Cache {
    pub fn count(&self, namespace: &str, counts: Counts, used: &[EntryId]) {
        let mut unwritten = self.tally.0.lock();
        match unwritten.namespaces.get_mut(namespace) {
            Some(sum) => *sum += counts,
            None => drop(unwritten.namespaces.insert(namespace.into(), counts)),
        }
        for &id in used {
            let uses = unwritten.uses.entry(id).or_default();
            *uses = (uses.0 + 1, entry::now());
        }
    }

    /// Writes what has been counted. Counts that cannot be written are dropped, so that they never pile up.
    pub fn flush(&self) -> Result<()> {
        let Unwritten { namespaces, uses } = std::mem::take(&mut *self.tally.0.lock());
        for (namespace, counts) in namespaces {
            self.rewrite(&key::counts(&namespace), |held| {
                let mut sum = decode(held);
                sum += counts;
                serde_json::to_vec(&sum).ok()
            })?;
            self.store.commit(&[], &[key::registration(&namespace)], Durability::Eventual)?;
        }
        for (id, (hits, time)) in uses {
            self.rewrite(id.key.as_bytes(), |held| {
                let mut record = Record::decode(held?).ok()?;
                let life = &mut record.entry_mut(id.serial)?.stats;
                (life.hits, life.used) = (life.hits + hits, life.used.max(time));
                record.encode(entry::stamp(held?))
            })?;
        }
        Ok(())
    }

    /// Replaces a value atomically, unless `change` gives none.
    fn rewrite(&self, key: &[u8], change: impl Fn(Option<&[u8]>) -> Option<Vec<u8>>) -> Result<()> {
        loop {
            let held = self.store.get(key)?;
            let Some(changed) = change(held.as_deref()) else { return Ok(()) };
            if self.store.commit(&[(key.into(), held)], &[(key.into(), Some(changed))], Durability::Eventual)? {
                return Ok(());
            }
        }
    }

    pub(super) fn counts(&self, namespace: &str) -> Result<Counts> {
        Ok(decode(self.store.get(&key::counts(namespace))?.as_deref()))
    }
}

fn decode(bytes: Option<&[u8]>) -> Counts {
    bytes.and_then(|bytes| serde_json::from_slice(bytes).ok()).unwrap_or_default()
}
