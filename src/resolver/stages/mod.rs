//! The stages that may propose an element, in the order in which [`pipeline`](super::pipeline) asks them.

pub mod cache;
pub mod comparison;
pub mod models;
pub mod pin;
pub mod ranker;
pub mod refusal;
pub mod selector;
pub mod stored;
