//! What the targets share: a page, and the promise that every answer must keep.

use std::sync::LazyLock;

use selectord::{
    internals::{Ask, Catalog, Matcher, NodeId, Page, ROOT, Reading, Variables, Writer, rank, scorer::Scorer},
    proto::{Action, Syntax},
};

pub const HTML: &str = include_str!("page.html");

pub static PAGE: LazyLock<Page> = LazyLock::new(|| Page::from_html(HTML, &Default::default()).unwrap());

/// Reads a description, and holds each of its best elements to a selector that matches it alone.
pub fn describe(page: &Page, catalog: &Catalog, description: &str, variables: &Variables, action: Action) {
    let elements = match Reading::of(description, Syntax::Unspecified, variables, page) {
        Ok(Reading::Selector(selector)) => selector.select(page, ROOT).unwrap_or_default(),
        Ok(Reading::Prose(prose)) => {
            let ask = Ask { description: &prose, action, scope: ROOT, all: prose.len() % 7 == 0, banned: &[] };
            let ranking = rank(&Matcher::new(page, catalog, ask), Scorer::built_in());
            assert!((0.0..=1.0).contains(&ranking.confidence), "{ranking:?}");
            ranking.candidates
        }
        Err(_) => return,
    };
    elements.into_iter().take(3).for_each(|id| assert_unique(page, id));
}

fn assert_unique(page: &Page, id: NodeId) {
    assert!(page.is_element(id));
    if let Some(written) = Writer::new(page).write(id) {
        let matched = Reading::selector(written.as_str()).and_then(|selector| selector.select(page, page.root(id)));
        assert_eq!(matched, Ok(vec![id]), "{}", written.as_str());
    }
}
