//! Exports and Lamia's files. An import is all or nothing, exports again, and is safe to check a page against.

#![no_main]

use std::{sync::Arc, time::Duration};

use selectord::{
    cache::{Cache, store::MemoryStore},
    internals::Checker,
    proto::{ExportFormat, ExportRequest},
};

fn empty_cache() -> Cache {
    Cache::open(Arc::new(MemoryStore::default()), u64::MAX, Duration::from_secs(3_600)).unwrap()
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let cache = empty_cache();
    let imported = cache.import(text, "");
    let export = cache.export(ExportRequest::default()).unwrap();
    if imported.is_err() {
        return assert_eq!(export, "");
    }
    empty_cache().import(&export, "").unwrap();
    cache.export(ExportRequest { filter: None, format: ExportFormat::Playwright.into() }).unwrap();
    // A check may end in an error, but never in a panic.
    let _ = Checker::new(text, Default::default()).unwrap().check(None, selectord_fuzz::HTML);
});
