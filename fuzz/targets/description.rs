//! Prose, CSS and XPath. The input's lines are a description and the value of `%item%`.

#![no_main]

use std::sync::LazyLock;

use selectord::{internals::Catalog, proto::Action};
use selectord_fuzz::{PAGE, describe};

static CATALOG: LazyLock<Catalog> = LazyLock::new(|| Catalog::new(&PAGE));

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (description, item) = text.split_once('\n').unwrap_or((text, ""));
    let action = Action::try_from((text.len() % 10) as i32).unwrap_or_default();
    describe(&PAGE, &CATALOG, description, &[("item".into(), item.into())].into(), action);
});
