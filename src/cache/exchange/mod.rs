//! Entries as files: exports, imports and fixtures.

mod export;
pub mod fixtures;
mod import;
mod playwright;
