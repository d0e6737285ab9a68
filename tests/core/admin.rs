//! Listing, counting, clearing, eviction, export and import.

use std::{sync::Arc, time::Duration};

use selectord::{cache::store::MemoryStore, proto::*, resolver::Settings};

use crate::{
    model::{Model, Turn::Pick},
    site::*,
};

const PAGE: &str = "<button it id=save>Save</button><button id=drop>Delete</button>";

async fn fill(site: &Site, hosts: impl IntoIterator<Item = usize>) {
    for host in hosts {
        site.expect(ResolveRequest { url: format!("https://h{host}.example/"), ..request(PAGE, "Save button") }).await;
    }
}

async fn import(site: &Site, contents: &str) -> selectord::error::Result<u64> {
    Ok(site.import(ImportRequest { contents: contents.into(), namespace: String::new() }).await?.imported)
}

#[tokio::test]
async fn stats_count_hits_and_what_they_save() {
    let model = Model::start([Pick("Save")]).await;
    let site = Site::with_model(&model);
    for _ in 0..4 {
        site.find(PAGE, "widget").await;
    }
    let stats = site.stats(StatsRequest::default()).await.unwrap();
    assert_eq!((stats.hits, stats.misses, stats.hit_rate), (3, 1, 0.75));
    assert_eq!((stats.model_calls, stats.model_tokens, stats.model_calls_saved, stats.tokens_saved), (2, 214, 3, 642));
    assert_eq!(site.entries().await[0].hits, 3);
}

#[tokio::test]
async fn an_entry_stays_small_whatever_the_request_holds() {
    let (site, long) = (Site::new(), "a".repeat(100_000));
    let markup = format!("<{long} it id=x onclick=go() aria-label={long}>");
    site.expect(ResolveRequest { url: format!("https://{long}.example/{long}"), ..request(&markup, "#x") }).await;
    assert!((1..4_000).contains(&site.exported(ExportFormat::Unspecified).await.len()));
}

#[tokio::test]
async fn a_list_comes_in_pages() {
    let site = Site::new();
    fill(&site, 0..5).await;
    let (mut listed, mut page_token) = (Vec::new(), String::new());
    for size in [2, 2, 1] {
        let page = site.list(ListRequest { filter: None, page_size: 2, page_token }).await.unwrap();
        assert_eq!(page.entries.len(), size);
        listed.extend(page.entries);
        page_token = page.next_page_token;
    }
    assert_eq!((listed, &*page_token), (site.entries().await, ""));
}

#[tokio::test]
async fn clear_and_prune_take_what_they_are_told_to() {
    let site = Site::new();
    fill(&site, 0..3).await;
    site.teach(PAGE, "widget").await.unwrap();
    let filter = Some(Filter { origin: "h1.example".into(), ..Default::default() });
    let clear = async |filter, pins, dry_run| {
        let response = site.clear(ClearRequest { filter, pins, dry_run }).await.unwrap();
        (response.removed, response.pins_kept, site.entries().await.len())
    };
    assert_eq!(clear(None, false, true).await, (3, 1, 4));
    assert_eq!(clear(filter, false, false).await, (1, 0, 3));
    let prune =
        async |unused_seconds| site.prune(PruneRequest { unused_seconds, ..Default::default() }).await.unwrap().removed;
    assert_eq!([prune(3_600).await, prune(0).await], [0, 2]);
    assert_eq!(clear(None, true, false).await, (1, 0, 0));
}

#[tokio::test]
async fn a_blank_filter_is_refused() {
    let site = Site::new();
    site.teach(PAGE, "widget").await.unwrap();
    let filter = Some(Filter { origin: " ".into(), ..Default::default() });
    let error = site.clear(ClearRequest { filter, pins: true, dry_run: false }).await.unwrap_err();
    assert!(error.message.contains("origin is blank"), "{error}");
    assert_eq!(site.entries().await.len(), 1);
}

#[tokio::test]
async fn the_least_recently_used_go_first_and_pins_never() {
    let site = Site::with(Settings { max_entries: 2, ..Default::default() }, Arc::new(MemoryStore::default()), None);
    site.teach(PAGE, "widget").await.unwrap();
    for host in [0, 1, 2, 0] {
        fill(&site, [host]).await;
        tokio::time::sleep(Duration::from_millis(3)).await;
    }
    site.maintain().unwrap();
    let mut origins: Vec<_> = site.entries().await.into_iter().map(|entry| entry.origin).collect();
    origins.sort();
    assert_eq!(origins, ["https://h0.example", "https://h2.example", "https://shop.example"]);
}

#[tokio::test]
async fn an_entry_ages_and_a_pin_does_not() {
    let settings = Settings { max_age: Duration::from_millis(1), ..Default::default() };
    let site = Site::with(settings, Arc::new(MemoryStore::default()), None);
    site.teach(PAGE, "widget").await.unwrap();
    site.find(PAGE, "Save button").await;
    tokio::time::sleep(Duration::from_millis(10)).await;
    assert_eq!(
        [site.source(PAGE, "Save button").await, site.source(PAGE, "widget").await],
        [Source::Local, Source::Cache]
    );
}

#[tokio::test]
async fn an_export_does_not_depend_on_order_or_use_and_survives_an_import() {
    let (one, other, copy) = (Site::new(), Site::new(), Site::new());
    fill(&one, [0, 1, 2]).await;
    fill(&other, [2, 1, 0, 1, 1]).await;
    let export = one.exported(ExportFormat::Unspecified).await;
    assert_eq!(export, other.exported(ExportFormat::Unspecified).await);
    assert_eq!(import(&copy, &format!("\u{feff}{}", export.replace('\n', "\r\n"))).await, Ok(3));
    assert_eq!(export, copy.exported(ExportFormat::Unspecified).await);
    assert!(one.exported(ExportFormat::Playwright).await.contains("page.locator(\"#save\");"));
}

#[tokio::test]
async fn one_bad_line_refuses_the_whole_import() {
    let (one, other) = (Site::new(), Site::new());
    fill(&one, [0]).await;
    let line = one.exported(ExportFormat::Unspecified).await;
    for bad in ["{", &line.replace("\"version\":1", "\"version\":2"), &line.replace("elements", "other")] {
        let error = import(&other, &format!("{line}{bad}")).await.unwrap_err();
        assert!(error.message.starts_with("line 2: "), "{error}");
    }
    assert_eq!(other.entries().await, []);
}

#[tokio::test]
async fn lamias_selectors_are_checked_on_first_use_and_then_followed_by_fingerprint() {
    let site = Site::new();
    let lamia = r##"{"widget|shop.example": "#save", "gadget|https://shop.example/app?x=1": "//button[1]",
        "Save button|shop.example": "#drop", "thing|shop.example": "button"}"##;
    assert_eq!(import(&site, lamia).await, Ok(4));
    for description in ["widget", "gadget"] {
        assert_eq!(site.source(PAGE, description).await, Source::Cache);
        site.find("<button id=save>Erase</button>", description).await;
    }
    assert_eq!(site.source(PAGE, "Save button").await, Source::Local);
    site.find(&PAGE.replace(" it", ""), "thing").await;
}
