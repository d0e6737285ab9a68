//! The part of a page in which a description is sought.

use super::case::Visit;
use crate::{
    cache::{EntryId, Key, Stamp},
    error::{Error, Result},
    page::{NodeId, Page, ROOT},
    selector::Writer,
};

/// In a scope's name, comes before the selector of an element that the client gave by its address.
const ELEMENT: &str = "element: ";
/// In a scope's name, comes between that element and `within`.
const THEN: &str = "\n";

#[derive(Clone, Default)]
pub struct Scope {
    pub node: NodeId,
    /// As entries hold it.
    pub name: String,
    /// The description is itself a `within`, whose element will be the scope of another.
    pub is_sought: bool,
    /// The record that it was found by, as it was then, and the entry.
    pub ground: Option<(Key, Stamp)>,
    pub entry: Option<EntryId>,
    /// It may be another element the next time, on the same page and with the same record.
    pub is_fleeting: bool,
}

impl Scope {
    /// The whole page, or the element that the request gives by its address.
    pub fn outermost(visit: &Visit) -> Result<Self> {
        let page = &visit.held.page;
        let Some(address) = &visit.request.within_node else { return Ok(Self::default()) };
        let node = page.at_address(address)?;
        let selector = Writer::new(page).write(node);
        let name = format!("{ELEMENT}{}", selector.as_ref().map_or("*", |selector| selector.as_str()));
        Ok(Self { node, name, ..Self::default() })
    }

    pub fn name_inside(&self, within: &str) -> String {
        if self.name.is_empty() { within.trim().into() } else { format!("{}{THEN}{}", self.name, within.trim()) }
    }

    /// The selector of the addressed element and the `within` that a name holds; either may be empty.
    pub fn parts(name: &str) -> (&str, &str) {
        match name.strip_prefix(ELEMENT) {
            Some(rest) => rest.split_once(THEN).unwrap_or((rest, "")),
            None => ("", name),
        }
    }
}

pub fn refuse_on_partial(visit: &Visit) -> Result<()> {
    match visit.held.partial {
        Some(_) => Err(Error::invalid("a partial page has no tree to look within; send its HTML or its digest")),
        None => Ok(()),
    }
}

/// Prose names a section by its heading and a row by its text, and means what they head or stand in.
pub fn container(page: &Page, id: NodeId) -> NodeId {
    if let Some(heading) = page.lineage(id).take(3).find(|&node| page.is_heading(node)) {
        let says_more = |&outer: &NodeId| {
            page.descendants(outer)
                .any(|node| !page.contains(heading, node) && (page.is_words(node) || page.is_control(node)))
        };
        let is_its_alone = |&outer: &NodeId| page.within(outer, page.with_tag(page.tag(heading))).len() <= 1;
        let holds_control = |&outer: &NodeId| page.descendants(outer).any(|node| page.is_control(node));
        let sections =
            || page.ancestors(heading).take_while(|&outer| outer != ROOT).take_while(is_its_alone).filter(says_more);
        return sections().take(2).find(holds_control).or_else(|| sections().next()).unwrap_or(id);
    }
    let is_text = !page.descendants(id).any(|node| page.is_control(node)) && page.words_in(id).nth(1).is_none();
    page.item(id).filter(|_| is_text).unwrap_or(id)
}
