//! The chain of models. A model only proposes: its inquiry verifies every candidate.
//!
//! `chain` asks each `link` in turn, and `dialogue` holds one link's calls about one description. A `prompt` shows the
//! page as an `outline`.

mod chain;
mod dialogue;
mod inquiry;
mod judgement;
mod link;
pub(crate) mod outline;
mod prompt;
pub(crate) mod reply;
mod settings;
mod tokens;

pub use chain::Chain;
pub(crate) use inquiry::{Answer, Brief, Finding, Inquiry, Proposal};
pub(crate) use settings::check_seconds;
pub use settings::{Bounds, Environment, LinkSettings, public_name};
