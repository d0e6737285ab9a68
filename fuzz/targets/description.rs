//! Prose, CSS and XPath. The input's lines are a description, a scope and the value of `%item%`.

#![no_main]

use selectord::proto::{ResolveRequest, page::Source};
use selectord_fuzz::{HTML, Session, about};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut lines = text.splitn(3, '\n');
    let [description, within, item] = [(); 3].map(|()| lines.next().unwrap_or_default());
    Session::default().resolve(ResolveRequest {
        within: within.into(),
        variables: [("item".into(), item.into())].into(),
        action: (text.len() % 10) as i32,
        all: text.len() % 7 == 0,
        ..about(Source::Html(HTML.into()), description)
    });
});
