//! Turns a description of an element, and a page, into a CSS selector that is proven to match that element alone.

pub mod blocking;
pub mod cache;
pub mod cli;
pub mod config;
pub mod error;
pub mod input;
pub mod limits;
pub mod model;
pub mod page;
pub mod proto;
pub mod rank;
pub mod resolver;
pub mod selector;
pub mod server;
