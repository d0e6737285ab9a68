//! The calls other than Resolve.

pub mod actions;
mod admin;
pub mod check;
pub mod login;
mod pin;
mod read;
