//! Turns a description of an element, and a page, into a CSS selector that is proven to match that element alone.

mod blocking;
pub mod cache;
#[doc(hidden)]
pub mod cli;
mod config;
pub mod error;
mod evidence;
mod identity;
mod input;
pub mod limits;
pub mod model;
mod page;
pub mod proto;
mod query;
mod rank;
pub mod resolver;
mod selector;
mod server;
mod text;
mod verify;

/// For the project's own trainer, tests, benchmarks and fuzzers. Any release may change it.
#[doc(hidden)]
pub mod internals {
    pub use crate::{
        config::Right,
        evidence::{Ask, Catalog, Matcher, kind::Kind},
        identity::{Fingerprint, Follows, Inventory, Scene, Sighting, heal},
        input::read_page,
        model::{outline::Outline, reply::Reply},
        page::{
            Attr, Flags, NodeId, Page, ROOT, Role, Row, Tag, Widget,
            url::Address,
            widgets::{Layout, same_effect},
        },
        query::ordinal_word,
        rank::{FEATURES, Features, Ranking, Verdict, candidates, rank, reasons, scorer, suggestion},
        resolver::calls::check::{Checker, Status},
        selector::{Reading, Variables, Writer},
        server::{Rpc, Visitor, address, sent_error, visit_all},
        text::template::Values,
        verify::{Claim, Objection, verify},
    };
}
