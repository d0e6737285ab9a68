//! Exports and Lamia's files. An import is all or nothing, exports again, and is safe to resolve with.

#![no_main]

use selectord::proto::{ExportFormat, ExportRequest, ImportRequest, ListRequest, ResolveRequest, page::Source};
use selectord_fuzz::{HTML, Session, about};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let import = |session: &Session, contents: &str| {
        session.call(ImportRequest { contents: contents.into(), ..Default::default() }).is_some()
    };
    let session = Session::default();
    let was_imported = import(&session, text);
    let export = session.call(ExportRequest::default()).unwrap().contents;
    if !was_imported {
        return assert_eq!(export, "");
    }
    assert!(import(&Session::default(), &export), "{export}");
    session.call(ExportRequest { filter: None, format: ExportFormat::Playwright.into() }).unwrap();
    for entry in session.call(ListRequest::default()).unwrap().entries.into_iter().take(3) {
        session.resolve(ResolveRequest {
            url: entry.origin + &entry.route,
            variables: entry.variables,
            action: entry.action,
            all: entry.all,
            ..about(Source::Html(HTML.into()), &entry.description)
        });
    }
});
