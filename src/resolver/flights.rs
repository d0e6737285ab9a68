//! Merges identical misses, so that one of them asks the models. Within a daemon the others wait for its result; across
//! daemons they wait for its lease in the store. Each then verifies the answer on its own page.

use std::{collections::hash_map::Entry as Slot, sync::Arc, time::Duration};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use tokio::sync::watch;

use super::case::Case;
use crate::{
    blocking,
    cache::{Cache, Entry},
    error::Result,
};

const LEASE_POLL: Duration = Duration::from_millis(40);

/// How a flight ended: with its entry, if the store did not take that.
pub type Landing = Result<Option<Entry>>;

type Board = Arc<Mutex<FxHashMap<FlightKey, watch::Receiver<Option<Landing>>>>>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct FlightKey(blake3::Hash);

impl FlightKey {
    /// Pages with one layout share an answer more often than not. Those that could not are merged by their content.
    pub fn new(case: &Case, by_content: bool) -> Self {
        let page = if by_content { case.content() } else { case.layout() };
        // A request that began after a clear takes nothing from one that began before it.
        let epoch = case.visit.store.as_ref().map(|(_, epoch)| epoch);
        let question = (&case.topic, &case.variables, &case.scope.name, case.action, case.all, page, epoch);
        Self(blake3::hash(format!("{question:?}").as_bytes()))
    }

    fn lease(&self) -> &[u8] {
        self.0.as_bytes()
    }
}

#[derive(Default)]
pub struct Flights(Board);

pub enum Seat {
    Lead(Lead),
    Follow(Follower),
}

impl Flights {
    pub fn join(&self, key: FlightKey) -> Seat {
        match self.0.lock().entry(key) {
            Slot::Occupied(flight) => Seat::Follow(Follower(flight.get().clone())),
            Slot::Vacant(slot) => {
                let (landing, receiver) = watch::channel(None);
                slot.insert(receiver);
                Seat::Lead(Lead { board: self.0.clone(), key, landing, leased: None })
            }
        }
    }
}

pub struct Follower(watch::Receiver<Option<Landing>>);

impl Follower {
    /// If the leader is cancelled, its followers get no entry and start again.
    pub async fn wait(mut self) -> Landing {
        self.0.wait_for(Option::is_some).await.ok().and_then(|landing| landing.clone()).unwrap_or(Ok(None))
    }
}

pub struct Lead {
    board: Board,
    key: FlightKey,
    landing: watch::Sender<Option<Landing>>,
    leased: Option<Arc<Cache>>,
}

impl Lead {
    /// Whether no other daemon is asking. If the store cannot say, this one asks. It blocks.
    pub fn lease(&mut self, cache: &Arc<Cache>, ttl: Duration) -> bool {
        if !cache.store().is_shared() {
            return true;
        }
        let leased = cache.store().try_lease(self.key.lease(), ttl);
        self.leased = (leased == Ok(true)).then(|| cache.clone());
        leased.unwrap_or(true)
    }

    /// Ends once the other daemon has let go of its lease.
    pub async fn outwait(self, cache: Arc<Cache>) -> Landing {
        loop {
            tokio::time::sleep(LEASE_POLL).await;
            let (cache, key) = (cache.clone(), self.key);
            let is_free = move || match cache.store().try_lease(key.lease(), LEASE_POLL) {
                Ok(true) => {
                    cache.store().release_lease(key.lease());
                    Ok(true)
                }
                other => Ok(other.is_err()),
            };
            if blocking::run(is_free).await? {
                return Ok(None);
            }
        }
    }

    pub fn land(self, landing: Landing) {
        self.landing.send_replace(Some(landing));
    }
}

impl Drop for Lead {
    fn drop(&mut self) {
        self.board.lock().remove(&self.key);
        // Without a runtime, the lease runs out by itself.
        if let Some((cache, runtime)) = self.leased.take().zip(tokio::runtime::Handle::try_current().ok()) {
            let key = self.key;
            runtime.spawn_blocking(move || cache.store().release_lease(key.lease()));
        }
    }
}
