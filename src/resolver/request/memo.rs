//! Remembers the response to one request on one page. The page cannot change, so the response holds for as long as
//! the records behind it do; their stamps are read on every hit, so that a correction from any daemon counts at once.

use std::{sync::Arc, time::Duration};

use moka::policy::EvictionPolicy;
use prost::Message;

use crate::{
    cache::{Cache, Counts, EntryId, Key, Stamp},
    proto::{ResolveRequest, ResolveResponse},
};

const MEMORY: u64 = 16 << 20;
const LIFETIME: Duration = Duration::from_secs(10 * 60);
/// A response takes about this much memory beyond its encoding, and again for each element in it.
const OVERHEAD: usize = 512;

pub struct Memo {
    pub response: ResolveResponse,
    /// The records that it rests on, as they were.
    pub grounds: Vec<(Key, Stamp)>,
    /// What each hit adds.
    pub counts: Counts,
    /// The entries that each hit uses: its scope's, then its own.
    pub entries: Vec<EntryId>,
}

impl Memo {
    /// The response, counted as a hit, if it still holds.
    pub fn reuse(&self, cache: &Cache, namespace: &str) -> Option<ResolveResponse> {
        let holds = self.grounds.iter().all(|(key, stamp)| cache.stamp(key).is_ok_and(|now| now == *stamp));
        if holds && !self.grounds.is_empty() {
            cache.count(namespace, self.counts, &self.entries);
        }
        holds.then(|| self.response.clone())
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct MemoKey(blake3::Hash);

impl MemoKey {
    /// The request no longer holds its page.
    pub fn new(digest_id: &str, request: &ResolveRequest) -> Self {
        Self(blake3::Hasher::new().update(digest_id.as_bytes()).update(&request.encode_to_vec()).finalize())
    }
}

pub struct Memos(moka::sync::Cache<MemoKey, Arc<Memo>>);

impl Memos {
    pub fn new(max_age: Duration) -> Self {
        let weigh = |_: &MemoKey, memo: &Arc<Memo>| {
            let elements = memo.response.matches.len() + memo.response.candidates.len();
            u32::try_from(memo.response.encoded_len() + OVERHEAD * (1 + elements)).unwrap_or(u32::MAX)
        };
        let memos = moka::sync::Cache::builder().eviction_policy(EvictionPolicy::lru()).weigher(weigh);
        Self(memos.max_capacity(MEMORY).time_to_live(LIFETIME.min(max_age)).build())
    }

    pub fn get(&self, key: &MemoKey) -> Option<Arc<Memo>> {
        self.0.get(key)
    }

    pub fn keep(&self, key: MemoKey, memo: Memo) {
        self.0.insert(key, Arc::new(memo));
    }
}
