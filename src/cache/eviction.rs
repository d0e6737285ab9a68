//! Keeps the cache within its age and size. Pins and bans are exempt, and do not count.

use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::{Duration, Instant},
};

use parking_lot::Mutex;

use super::{Cache, Entry, key, range::Range};
use crate::error::Result;

/// The store is counted this often, and sooner when this daemon's own writes may have filled it.
const CENSUS_INTERVAL: Duration = Duration::from_secs(60 * 60);
/// Eviction frees one part in this many, so that it does not run again at once.
const HEADROOM: u64 = 10;

pub(super) struct Bound {
    most: u64,
    /// The last count, plus one for each write since.
    estimate: AtomicU64,
    last_census: Mutex<Option<Instant>>,
}

impl Bound {
    pub fn new(most: u64) -> Self {
        Self { most, estimate: AtomicU64::new(0), last_census: Mutex::new(None) }
    }

    pub fn note_growth(&self, entries: u64) {
        self.estimate.fetch_add(entries, Relaxed);
    }
}

impl Cache {
    /// Removes entries that are too old, and then the least recently used, if it is time to look.
    pub fn evict(&self) -> Result<()> {
        let bound = &self.bound;
        let mut last_census = bound.last_census.lock();
        let estimate = bound.estimate.load(Relaxed);
        if estimate <= bound.most && last_census.is_some_and(|last| last.elapsed() < CENSUS_INTERVAL) {
            // Housekeeping also tells whether the store is up.
            return self.store.get(key::FORMAT).map(drop);
        }
        let everything = Range::new(self, Default::default())?;
        let mut uses = Vec::new();
        everything.each(|_, entry| uses.extend((!entry.kind.is_permanent()).then_some(entry.stats.used)))?;
        uses.sort_unstable();
        let kept = if uses.len() as u64 > bound.most { bound.most - bound.most / HEADROOM } else { bound.most };
        let oldest = self.oldest_use();
        let excess = uses.len().saturating_sub(kept as usize).max(uses.partition_point(|&used| used < oldest));
        if let Some(&newest_evicted) = uses[..excess].last() {
            // An import gives many entries one time, and only some of them have to go.
            let mut ties = excess - uses.partition_point(|&used| used < newest_evicted);
            let is_evicted = |entry: &Entry| {
                let is_tie = !entry.kind.is_permanent() && entry.stats.used == newest_evicted && ties > 0;
                ties -= usize::from(is_tie);
                is_tie || (!entry.kind.is_permanent() && entry.stats.used < newest_evicted)
            };
            everything.remove(is_evicted)?;
        }
        bound.estimate.fetch_sub(estimate, Relaxed);
        bound.note_growth((uses.len() - excess) as u64);
        *last_census = Some(Instant::now());
        Ok(())
    }
}
