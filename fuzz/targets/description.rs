//! Prose, CSS and XPath. The input's lines are a description and the value of `%item%`.

#![no_main]

use std::sync::LazyLock;

use selectord::{proto::Action, rank::Ranker};
use selectord_fuzz::{PAGE, describe};

static RANKER: LazyLock<Ranker> = LazyLock::new(|| Ranker::new(&PAGE));

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (description, item) = text.split_once('\n').unwrap_or((text, ""));
    let action = Action::try_from((text.len() % 10) as i32).unwrap_or_default();
    describe(&PAGE, &RANKER, description, &[("item".into(), item.into())].into(), action);
});
