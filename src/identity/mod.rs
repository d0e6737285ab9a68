//! Remembers an element, and finds it again on a page that has changed: as it was ([`recognise`]), or changed itself
//! ([`heal`]). What it finds is a proposal, which the gate still has to pass.

mod context;
mod fingerprint;
pub mod heal;
mod inventory;
mod recognise;
mod similarity;
mod traits;

pub use context::{anchor::Anchor, dialog::Dialog, row::RowKey};
pub use fingerprint::{Fingerprint, Follows, Hop, Position, Twins};
pub use inventory::Inventory;
pub use recognise::Sighting;
pub use traits::{Scene, Traits};
