//! The one helper. A page marks the element that is expected with the attribute `it`, which the product ignores.

use std::{ops::Deref, sync::Arc};

use scraper::{Html, Selector};
use selectord::{
    cache::store::{MemoryStore, Store},
    error::Result,
    model::{Chain, LinkSettings},
    proto::{self, *},
    resolver::{Resolver, Settings},
};

use crate::model::Model;

pub const URL: &str = "https://shop.example/app";

/// A resolver with a cache of its own.
#[derive(Clone)]
pub struct Site(Resolver);

impl Deref for Site {
    type Target = Resolver;

    fn deref(&self) -> &Resolver {
        &self.0
    }
}

pub fn html(markup: &str) -> Option<Page> {
    Some(Page { source: Some(page::Source::Html(markup.into())) })
}

pub fn request(markup: &str, description: &str) -> ResolveRequest {
    ResolveRequest { url: URL.into(), description: description.into(), page: html(markup), ..Default::default() }
}

/// A table with a Delete button in each row. The button in the row of `expected` is marked.
pub fn table(rows: &[&str], expected: &str) -> String {
    let mark = |row| if row == expected { " it" } else { "" };
    let rows: String =
        rows.iter().map(|&row| format!("<tr><td>{row}<td><button{}>Delete</button>", mark(row))).collect();
    format!("<table>{rows}</table>")
}

impl Site {
    pub fn new() -> Self {
        Self::with(Settings::default(), Arc::new(MemoryStore::default()), None)
    }

    /// The ranker is out of the chain, so that every answer is the model's or the cache's.
    pub fn with_model(model: &Model) -> Self {
        Self::with(Settings { ranker: false, ..Settings::default() }, Arc::new(MemoryStore::default()), Some(model))
    }

    /// The ranker, and then the model.
    pub fn with_chain(model: &Model) -> Self {
        Self::with(Settings::default(), Arc::new(MemoryStore::default()), Some(model))
    }

    pub fn with(settings: Settings, store: Arc<dyn Store>, model: Option<&Model>) -> Self {
        let links: Vec<_> = model.iter().map(|model| LinkSettings::new(&model.spec)).collect();
        Self(Resolver::new(settings, store, Chain::new(&links, Default::default(), &|_| None).unwrap()).unwrap())
    }

    /// Resolves, and checks that the matches are the marked elements, or that nothing is found if none is marked.
    pub async fn expect(&self, request: ResolveRequest) -> ResolveResponse {
        let Some(page::Source::Html(markup)) = request.page.clone().and_then(|page| page.source) else {
            panic!("the request has no HTML");
        };
        let context = format!("{:?} in {markup}", request.description);
        let response = self.resolve(request).await.expect(&context);
        let document = Html::parse_document(&markup);
        let select =
            |css: &str| document.select(&Selector::parse(css).unwrap()).map(|found| found.id()).collect::<Vec<_>>();
        let found: Vec<_> = response.matches.iter().map(|found| select(&found.selector)).collect();
        let marked: Vec<_> = select("[it]").into_iter().map(|id| vec![id]).collect();
        assert_eq!(found, marked, "{context}: {response:#?}");
        assert_eq!(response.outcome() == Outcome::Found, !marked.is_empty(), "{context}: {response:#?}");
        response
    }

    pub async fn find(&self, markup: &str, description: &str) -> ResolveResponse {
        self.expect(request(markup, description)).await
    }

    pub async fn source(&self, markup: &str, description: &str) -> Source {
        self.find(markup, description).await.source()
    }

    /// Pins the marked element, and gives the entry's id.
    pub async fn teach(&self, markup: &str, description: &str) -> Result<String> {
        let (url, description, selector) = (URL.into(), description.into(), "[it]".into());
        Ok(self
            .pin(PinRequest { url, description, page: html(markup), selector, ..Default::default() })
            .await?
            .entry_id)
    }

    pub async fn reject(&self, entry_id: &str) {
        let report = ReportRequest { entry_id: entry_id.into(), verdict: Verdict::Wrong.into(), ..Default::default() };
        self.report(report).await.unwrap();
    }

    pub async fn entries(&self) -> Vec<proto::Entry> {
        self.list(ListRequest::default()).await.unwrap().entries
    }

    pub async fn exported(&self, format: ExportFormat) -> String {
        self.export(ExportRequest { filter: None, format: format.into() }).await.unwrap().contents
    }
}
