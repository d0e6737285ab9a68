//! What the targets share: a resolver, a page, and the promise that every answer must keep.

use std::sync::{Arc, LazyLock};

use selectord::{
    cache::store::MemoryStore,
    error::ErrorKind,
    proto::{Outcome, Page, ResolveRequest, Syntax, page::Source},
    resolver::Resolver,
    server::Rpc,
};
use tokio::runtime::{Builder, Runtime};

pub const HTML: &str = include_str!("page.html");

static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Builder::new_current_thread().enable_time().build().unwrap());

/// A resolver with an empty cache, so that a finding depends on its input alone.
pub struct Session(Resolver);

impl Default for Session {
    fn default() -> Self {
        Self(Resolver::new(Default::default(), Arc::new(MemoryStore::default()), Default::default()).unwrap())
    }
}

impl Session {
    /// Bad input may be refused, but never as a bug.
    pub fn call<R: Rpc>(&self, request: R) -> Option<R::Response> {
        RUNTIME.block_on(request.run(&self.0)).inspect_err(|error| assert_ne!(error.kind, ErrorKind::Internal)).ok()
    }

    /// Resolves, and holds each match's selector to matching that one element.
    pub fn resolve(&self, request: ResolveRequest) {
        let Some(response) = self.call(request.clone()) else { return };
        assert_eq!(response.outcome() == Outcome::Found, !response.matches.is_empty(), "{response:?}");
        assert!(request.all || response.matches.len() <= 1, "{response:?}");
        for found in response.matches.iter().filter(|found| found.path.is_empty()).take(2) {
            let again = self.call(ResolveRequest {
                description: found.selector.clone(),
                syntax: Syntax::Css.into(),
                action: request.action,
                page: request.page.clone(),
                ..Default::default()
            });
            let rows = again.map(|again| Vec::from_iter(again.matches.into_iter().map(|same| (same.row, same.tag))));
            assert_eq!(rows, Some(vec![(found.row, found.tag.clone())]), "{found:?}");
        }
    }
}

pub fn about(source: Source, description: &str) -> ResolveRequest {
    ResolveRequest {
        url: "https://grocer.example/basket".into(),
        description: description.into(),
        page: Some(Page { source: Some(source) }),
        max_candidates: 3,
        explain: true,
        ..Default::default()
    }
}
