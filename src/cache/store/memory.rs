//! A store that lasts as long as its process: for embedding, replay and tests.

use std::{collections::BTreeMap, ops::Bound};

use parking_lot::RwLock;

use super::{Cell, Durability, Store, scan_start};
use crate::error::Result;

#[derive(Debug, Default)]
pub struct MemoryStore {
    cells: RwLock<BTreeMap<Vec<u8>, Vec<u8>>>,
}

impl Store for MemoryStore {
    fn get(&self, key: &[u8]) -> Result<Option<Vec<u8>>> {
        Ok(self.cells.read().get(key).cloned())
    }

    fn scan(&self, prefix: &[u8], after: Option<&[u8]>, limit: usize) -> Result<Vec<(Vec<u8>, Vec<u8>)>> {
        let cells = self.cells.read();
        let range = cells.range::<[u8], _>((scan_start(prefix, after), Bound::Unbounded));
        let matching = range.take_while(|(key, _)| key.starts_with(prefix));
        Ok(matching.take(limit).map(|(key, value)| (key.clone(), value.clone())).collect())
    }

    fn commit(&self, expected: &[Cell], writes: &[Cell], _: Durability) -> Result<bool> {
        let mut cells = self.cells.write();
        if expected.iter().any(|(key, value)| cells.get(key) != value.as_ref()) {
            return Ok(false);
        }
        for (key, value) in writes {
            match value {
                Some(value) => cells.insert(key.clone(), value.clone()),
                None => cells.remove(key),
            };
        }
        Ok(true)
    }
}
