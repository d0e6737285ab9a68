//! Tells selectors from prose, evaluates CSS and XPath as a browser would, and writes selectors that last.

mod budget;
mod css;
mod element;
mod guard;
mod syntax;
mod variables;
mod writer;
mod xpath;

pub use css::Css;
pub use guard::Guards;
pub use syntax::Reading;
pub use variables::{Variables, fill_prose, names_in};
pub use writer::{LONGEST, UniqueSelector, Writer};
pub use xpath::XPath;

use crate::{
    error::{Error, ErrorKind, Result},
    page::{Attr, NodeId, Page, ROOT, Tag},
};

/// A selector that a user or a model wrote.
pub enum Selector {
    Css(Css),
    XPath(XPath),
}

impl Selector {
    /// The elements inside `scope` that it matches, in order. When the scope's own root has none, each shadow root
    /// and frame inside it is searched on its own.
    pub fn select(&self, page: &Page, scope: NodeId) -> Result<Vec<NodeId>> {
        let budget = budget::Budget::for_page(page);
        let select = |scope| match self {
            Self::Css(css) => Ok(css.select(page, scope, &budget)),
            Self::XPath(xpath) => xpath.select(page, scope, &budget),
        };
        let mut found = select(scope)?;
        if found.is_empty() && page.is_live() {
            for root in page.descendants(scope).filter(|&id| matches!(page.tag(id), Tag::Document | Tag::ShadowRoot)) {
                found.extend(select(root)?);
            }
            found.sort_unstable();
        }
        budget.check()?;
        Ok(found)
    }
}

/// What the browser found for a selector in the top document, if it evaluated this one itself. It does so when it has
/// kept typed values back, since the daemon's copy of the page then says less than the live one.
pub fn matched_in_browser(page: &Page, description: &str, scope: NodeId) -> Option<Vec<NodeId>> {
    let description = description.trim();
    let is_relative =
        description.trim_start_matches("xpath=").trim_start_matches('(').starts_with('.') && description.contains('/');
    let is_marked = |id: &NodeId| {
        page.root(*id) == ROOT
            && page.attr(*id, Attr::Match).is_some_and(|text| text.strip_prefix('+').unwrap_or(text) == description)
    };
    let mut marked: Vec<NodeId> = page.with_attribute(Attr::Match).into_iter().filter(is_marked).collect();
    if marked.is_empty() || page.root(scope) != ROOT || (is_relative && scope != ROOT) {
        return None;
    }
    marked.retain(|&id| page.descendants(scope).contains(&id) && page.attr(id, Attr::Match) != Some(description));
    marked.sort_unstable();
    Some(marked)
}

fn broken(language: &str, text: &str, byte: usize, cause: &str) -> Error {
    let column = text[..text.floor_char_boundary(byte)].chars().count() + 1;
    let message = format!("invalid {language} at character {column} of {:?}: {cause}", crate::text::clip(text, 200));
    Error::new(ErrorKind::InvalidSelector, message)
}
