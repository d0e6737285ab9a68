//! Where records live: an ordered map of bytes with atomic commits. It knows nothing of what they mean.

mod memory;
mod redis;
mod sled;

use std::{ops::Bound, time::Duration};

pub use self::{
    memory::MemoryStore,
    redis::RedisStore,
    sled::{SledStore, create_private_dir},
};
use crate::error::Result;

/// A key with its value; `None` stands for no value.
pub type Cell = (Vec<u8>, Option<Vec<u8>>);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Durability {
    /// May be lost in a crash.
    Eventual,
    /// On disk before the commit returns.
    Synced,
}

/// Every method may block.
pub trait Store: Send + Sync {
    fn get(&self, key: &[u8]) -> Result<Option<Vec<u8>>>;

    /// Up to `limit` pairs whose keys start with `prefix` and sort after `after`, in key order.
    fn scan(&self, prefix: &[u8], after: Option<&[u8]>, limit: usize) -> Result<Vec<(Vec<u8>, Vec<u8>)>>;

    /// Makes all the writes if every expected cell holds, and none otherwise. Returns whether it wrote.
    fn commit(&self, expected: &[Cell], writes: &[Cell], durability: Durability) -> Result<bool>;

    /// Whether other daemons use it too. A shared store is across a network, so its reads stay off the async runtime.
    fn is_shared(&self) -> bool {
        false
    }

    /// A risk in how the store is set up that is not ground for refusing it.
    fn caution(&self) -> Option<&'static str> {
        None
    }

    /// Claims `key` among the daemons that share the store, until it is released or `ttl` has passed.
    fn try_lease(&self, _key: &[u8], _ttl: Duration) -> Result<bool> {
        Ok(true)
    }

    fn release_lease(&self, _key: &[u8]) {}
}

/// The first key that a scan may return.
fn scan_start<'a>(prefix: &'a [u8], after: Option<&'a [u8]>) -> Bound<&'a [u8]> {
    match after {
        Some(after) if after >= prefix => Bound::Excluded(after),
        _ => Bound::Included(prefix),
    }
}
