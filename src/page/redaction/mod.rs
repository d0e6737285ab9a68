//! Keeps what a user typed, and what the page shows of secrets, out of everything that leaves it.

mod copies;
pub(super) mod secrets;
mod typed;
