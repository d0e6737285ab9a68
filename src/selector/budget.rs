//! Bounds the work of one evaluation. Once it is spent the tree looks empty, so the engine soon stops.

use std::cell::Cell;

use crate::{
    error::{Error, Result},
    page::Page,
};

const BASE_STEPS: usize = 3_000_000;
const STEPS_PER_NODE: usize = 40;

#[derive(Debug)]
pub struct Budget(Cell<usize>);

impl Budget {
    pub fn for_page(page: &Page) -> Self {
        Self(Cell::new(BASE_STEPS + STEPS_PER_NODE * page.node_count()))
    }

    /// Whether there was enough left.
    pub fn spend(&self, steps: usize) -> bool {
        self.0.set(self.0.get().saturating_sub(steps));
        self.0.get() > 0
    }

    pub fn check(&self) -> Result<()> {
        if self.spend(0) {
            Ok(())
        } else {
            Err(Error::limit("the selector takes too many steps on this page; simplify it"))
        }
    }
}
