//! Pins, reports and clears count at once, also against a remembered response and from another daemon.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering::Relaxed},
};

use selectord::{
    cache::store::{Cell, Durability, MemoryStore, Store},
    error::{Error, Result},
    proto::*,
    resolver::Settings,
};

use crate::site::*;

const RANKED: &str = "<button it>Save</button><button>Keep this version</button>";
const CORRECTED: &str = "<button>Save</button><button it>Keep this version</button>";

#[tokio::test]
async fn a_pin_holds_however_its_accents_are_encoded() {
    let (site, page) = (Site::new(), "<button>Café</button><button it>Help</button>");
    site.teach(page, "Café").await.unwrap();
    site.find(page, "Cafe\u{301}").await;
}

#[tokio::test]
async fn a_correction_on_one_daemon_holds_on_another_for_the_same_digest_id() {
    let store = Arc::new(MemoryStore::default());
    let [one, other] = [(); 2].map(|()| Site::with(Settings::default(), store.clone(), None));
    let id = one.find(RANKED, "Save button").await.digest_id;
    let again = async || {
        let page = Some(Page { source: Some(page::Source::DigestId(id.clone())) });
        let response = one.resolve(ResolveRequest { page, ..request("", "Save button") }).await.unwrap();
        (response.source(), response.matches.first().map(|found| found.name.clone()), response.entry_id)
    };
    assert_eq!(again().await.0, Source::Cache);
    other.teach(CORRECTED, "Save button").await.unwrap();
    assert_eq!(again().await.1.unwrap(), "Keep this version");
    other.clear(ClearRequest { pins: true, ..Default::default() }).await.unwrap();
    let (source, name, entry) = again().await;
    assert_eq!((source, name.as_deref()), (Source::Local, Some("Save")));
    other.reject(&entry).await;
    assert_ne!(again().await.1.as_deref(), Some("Save"));
}

#[tokio::test]
async fn what_a_pin_corrected_stays_wrong_when_the_pinned_element_is_gone() {
    let site = Site::new();
    site.teach(CORRECTED, "Save button").await.unwrap();
    let response = site.find("<button>Save</button>", "Save button").await;
    assert!(response.reason.starts_with("the pinned button \"Keep this version\" is not on this page"), "{response:?}");
}

#[tokio::test]
async fn a_ban_outlasts_a_clear_and_ends_when_it_is_lifted() {
    let site = Site::new();
    site.reject(&site.find("<a it href=/out>Leave</a>", "Leave link").await.entry_id).await;
    site.clear(ClearRequest { pins: true, ..Default::default() }).await.unwrap();
    let moved = "<p>News</p><nav><a href=/out>Leave</a></nav><footer><a href=/out>Leave</a></footer>";
    let response = site.expect(ResolveRequest { max_candidates: 5, ..request(moved, "Leave link") }).await;
    assert_eq!(response.candidates, []);
    site.find("<a it href=/out>Leave</a>", "the Leave link").await;
    assert!(site.teach("<a it href=/out>Leave</a>", "Leave link").await.unwrap_err().message.contains("lift"));

    let ban = site.entries().await.into_iter().find(|entry| entry.kind() == EntryKind::Ban).unwrap();
    site.lift(LiftRequest { id: ban.id, ..Default::default() }).await.unwrap();
    site.find("<a it href=/out>Leave</a>", "Leave link").await;
}

#[tokio::test]
async fn a_report_on_another_routes_pin_bans_here_and_leaves_the_pin() {
    let site = Site::new();
    let elsewhere = |markup| site.expect(ResolveRequest { url: format!("{URL}/two"), ..request(markup, "widget") });
    site.teach(RANKED, "widget").await.unwrap();
    elsewhere(RANKED).await;
    site.teach(CORRECTED, "widget").await.unwrap();
    let page = html(RANKED);
    let again =
        site.resolve(ResolveRequest { url: format!("{URL}/two"), page, ..request("", "widget") }).await.unwrap();
    assert_eq!(again.matches[0].name, "Keep this version");
    site.reject(&elsewhere(CORRECTED).await.entry_id).await;
    elsewhere("<button>Save</button><button>Keep this version</button>").await;
    site.find(CORRECTED, "widget").await;
}

#[tokio::test]
async fn a_ban_is_on_the_element_that_stood_in_the_place() {
    let (site, description) = (Site::new(), "first Delete button");
    site.find(&table(&["Kiwis", "Apples", "Pears"], "Kiwis"), description).await;
    for rows in [["Apples", "Pears", "Kiwis"], ["Pears", "Apples", "Kiwis"]] {
        site.reject(&site.find(&table(&rows, rows[0]), description).await.entry_id).await;
    }
    let bans = site.entries().await.into_iter().filter(|entry| entry.kind() == EntryKind::Ban);
    let bans: Vec<_> = bans.map(|ban| ban.element).collect();
    assert_eq!(bans, ["button \"Delete\" in \"Pears\"", "button \"Delete\" in \"Apples\""]);
}

#[tokio::test]
async fn each_layout_keeps_its_pin_and_the_latest_wins() {
    let (desktop, mobile) = ("<nav><a it href=/all>Browse</a></nav>", "<header><button it>Menu</button></header>");
    let (site, copy) = (Site::new(), Site::new());
    site.teach(desktop, "widget").await.unwrap();
    site.teach(mobile, "widget").await.unwrap();
    let contents = site.exported(ExportFormat::Unspecified).await;
    copy.import(ImportRequest { contents, ..Default::default() }).await.unwrap();
    for markup in [desktop, mobile, "<nav><a href=/all>Browse</a></nav><button it>Menu</button>"] {
        site.find(markup, "widget").await;
        copy.find(markup, "widget").await;
    }
    site.teach("<a href=/all>Browse</a><a it href=/shop>Shop</a>", "widget").await.unwrap();
    site.find("<nav><a href=/all>Browse</a></nav>", "widget").await;
    site.find(mobile, "widget").await;
}

#[tokio::test]
async fn a_pin_needs_exactly_one_element() {
    let error = Site::new().teach("<b it>1</b><b it>2</b>", "widget").await.unwrap_err();
    assert_eq!(error.message, "the selector matches 2 elements; a pin needs exactly one");
}

#[derive(Default)]
struct Flaky {
    store: MemoryStore,
    is_down: AtomicBool,
}

impl Flaky {
    fn reach(&self) -> Result<&MemoryStore> {
        if self.is_down.load(Relaxed) { Err(Error::store("the store is down")) } else { Ok(&self.store) }
    }
}

impl Store for Flaky {
    fn get(&self, key: &[u8]) -> Result<Option<Vec<u8>>> {
        self.reach()?.get(key)
    }

    fn scan(&self, prefix: &[u8], after: Option<&[u8]>, limit: usize) -> Result<Vec<(Vec<u8>, Vec<u8>)>> {
        self.reach()?.scan(prefix, after, limit)
    }

    fn commit(&self, expected: &[Cell], writes: &[Cell], durability: Durability) -> Result<bool> {
        self.reach()?.commit(expected, writes, durability)
    }
}

#[tokio::test]
async fn without_its_store_it_resolves_with_a_warning_and_refuses_pins() {
    let store = Arc::new(Flaky::default());
    let site = Site::with(Settings::default(), store.clone(), None);
    site.find(RANKED, "Save button").await;
    store.is_down.store(true, Relaxed);
    let response = site.find(RANKED, "Save button").await;
    assert_eq!((response.source(), response.warnings.len(), &*response.entry_id), (Source::Local, 1, ""));
    assert_eq!(site.teach(RANKED, "widget").await.unwrap_err().kind, ErrorKind::StoreFailed);
    store.is_down.store(false, Relaxed);
    assert_eq!(site.find(RANKED, "Save button").await.warnings, [""; 0]);
}
