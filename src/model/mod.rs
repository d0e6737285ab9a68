//! The chain of models. A model only proposes: its inquiry verifies every candidate.

mod budget;
mod chain;
mod dialogue;
mod inquiry;
mod link;
mod prompt;
mod provider;
pub(crate) mod reply;
mod settings;
mod transport;

pub use chain::Chain;
pub use inquiry::{Answer, ElementId, Finding, Inquiry, Proposal};
pub use reply::Reply;
pub use settings::{Bounds, Environment, LinkSettings, check_seconds, public_name};
