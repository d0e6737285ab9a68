//! Bounds on input. Each refusal names the setting that lifts it.

use serde::Deserialize;

use crate::error::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// Bytes of HTML or of an encoded digest.
    pub page_bytes: usize,
    /// Elements nested in one another.
    pub depth: usize,
    /// Attributes on one element.
    pub attributes: usize,
    /// Elements and text nodes in one page.
    pub nodes: usize,
    /// Characters in a description, a scope or a variable.
    pub description: usize,
    /// Bytes of memory for the pages that digest ids stand for.
    pub page_memory: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            page_bytes: 32 << 20,
            depth: 512,
            attributes: 512,
            nodes: 1_000_000,
            description: 2_000,
            page_memory: 80 << 20,
        }
    }
}

impl Limits {
    pub fn check_page_bytes(&self, bytes: usize) -> Result<()> {
        check(bytes, self.page_bytes, |most| format!("page is larger than {most} bytes; raise limits.page_bytes"))
    }

    pub fn check_depth(&self, depth: usize) -> Result<()> {
        check(depth, self.depth, |most| format!("page is nested deeper than {most} elements; raise limits.depth"))
    }

    pub fn check_attributes(&self, count: usize) -> Result<()> {
        check(count, self.attributes, |most| {
            format!("an element has more than {most} attributes; raise limits.attributes")
        })
    }

    pub fn check_nodes(&self, count: usize) -> Result<()> {
        check(count, self.nodes, |most| format!("page has more than {most} nodes; raise limits.nodes"))
    }

    pub fn check_description(&self, what: &str, text: &str) -> Result<()> {
        check(text.chars().count(), self.description, |most| {
            format!("{what} is longer than {most} characters; raise limits.description")
        })
    }
}

fn check(value: usize, most: usize, message: impl FnOnce(usize) -> String) -> Result<()> {
    if value > most { Err(Error::limit(message(most))) } else { Ok(()) }
}
