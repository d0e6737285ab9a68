//! The part of a page in which a description is sought.

use super::Visit;
use crate::{
    cache::{EntryId, Key, Stamp},
    error::{Error, Result},
    page::NodeId,
    selector::Writer,
    text::template::Values,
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
        let selector = selector.as_ref().map_or("*", |selector| selector.as_str());
        let name = format!("{ELEMENT}{}", Values::new(&visit.request.variables).blank(selector, "*"));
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
