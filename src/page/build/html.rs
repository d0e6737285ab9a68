//! Builds a page from markup.

use ego_tree::iter::Edge;
use html5ever::{ns, tree_builder::QuirksMode};
use scraper::{Html, Node};

use crate::page::{Attr, Flags, NodeId, Page, ROOT, Tag, build::builder::Builder, build::parser};
use crate::{error::Result, limits::Limits};

impl Page {
    pub fn from_html(html: &str, limits: &Limits) -> Result<Self> {
        limits.check_page_bytes(html.len())?;
        Self::from_document(&parser::parse(html, limits)?, html.len(), limits)
    }

    fn from_document(document: &Html, bytes: usize, limits: &Limits) -> Result<Self> {
        let mut builder = Builder::new(limits, document.tree.nodes().len());
        builder.page.strings.reserve(bytes.min(document.tree.nodes().len() * 48));
        let mut skipped = None;
        for edge in document.tree.root().traverse() {
            match edge {
                Edge::Close(node) if skipped == Some(node.id()) => skipped = None,
                _ if skipped.is_some() => {}
                Edge::Open(node) if add(&mut builder, node.value(), document.quirks_mode)? => {}
                Edge::Open(node) => skipped = Some(node.id()),
                Edge::Close(_) => builder.close(),
            }
        }
        Ok(builder.finish())
    }

    /// The `<base href>` of the document that holds it.
    pub fn base(&self, id: NodeId) -> Option<&str> {
        let document = self.document(id);
        let is_base = |&&node: &&NodeId| self.tag_name(node) == "base" && self.root(node) == document;
        self.within(document, self.with_tag(Tag::Other))
            .iter()
            .filter(is_base)
            .find_map(|&base| self.attr(base, Attr::Href))
    }

    /// The visible elements in `scope` whose markup declares a shadow root, which only a browser attaches.
    pub(in crate::page) fn declared_hosts(&self, scope: NodeId) -> impl Iterator<Item = NodeId> {
        let declares = |&&id: &&NodeId| !self.live && self.raw_attrs(id).any(|(name, _)| name == "shadowrootmode");
        let templates = self.within(scope, self.with_tag(Tag::Template)).iter().filter(declares);
        templates.map(|&id| self.parent(id).unwrap_or(ROOT)).filter(|&host| self.is_visible(host))
    }
}

/// Opens the node, unless it is one that a page leaves out.
fn add(builder: &mut Builder, node: &Node, quirks: QuirksMode) -> Result<bool> {
    let parent = builder.current().map(|parent| builder.page.tag(parent));
    match node {
        Node::Document => {
            let flags = if quirks == QuirksMode::Quirks { Flags::QUIRKS } else { Flags::empty() };
            builder.open_plain(Tag::Document, "", flags)?;
        }
        Node::Text(text) if !parent.is_some_and(Tag::holds_no_content) => {
            builder.open_plain(Tag::Text, text, Flags::empty())?;
        }
        Node::Element(element) => {
            let flags = if element.name.ns == ns!(html) { Flags::empty() } else { Flags::FOREIGN };
            builder.open_plain(Tag::of(element.name()), element.name(), flags)?;
            for (name, value) in &element.attrs {
                match name.prefix.as_deref().filter(|prefix| !prefix.is_empty()) {
                    Some(prefix) => builder.named_attribute(&format!("{prefix}:{}", name.local), value)?,
                    None => builder.named_attribute(&name.local, value)?,
                }
            }
        }
        _ => return Ok(false),
    }
    Ok(true)
}

#[cfg(test)]
mod tests {
    use super::*;

    const PIECES: &str = "<p>|</p>|<b x=1 X=2>|</b>|<table>|<tr>|<td>|</table>|<svg viewbox='0'>|</svg>|<![CDATA[<i>]]>|\
        <script>|</script>|<style>|</style x>|<!--|-->|<textarea>|</textarea>|<title>|</title>|<pre>|\n|\r\n|\0|é|名|\
        &amp|&notit;|&#x1F600;|<a href=\"?a&copy=1\" é名='|'>|<|>|</|<input/>|<select>|<option>|<template>|<?x y?>|\
        <!doctype html>|<!DOCTYPE html PUBLIC \"-//W3C//DTD HTML 3.2//EN\">|<xmp>|<noscript>|<body id=b>|<é>|<aé>| ";

    fn assert_parsed_as_by_scraper(html: &str) {
        let limits = Limits::default();
        let theirs = Page::from_document(&Html::parse_document(html), 0, &limits).unwrap();
        let ours = Page::from_html(html, &limits).unwrap();
        assert!(format!("{ours:?}") == format!("{theirs:?}"), "{html:.300?}");
    }

    #[test]
    fn only_the_first_byte_order_mark_is_one() {
        assert_parsed_as_by_scraper("\u{feff}<title>a</title>");
        assert_parsed_as_by_scraper("\u{feff}\u{feff}<title>a</title>");
    }

    #[test]
    fn any_soup_of_tags_gives_the_tree_that_scraper_gives() {
        let (pieces, mut random): (Vec<&str>, _) = (PIECES.split('|').collect(), fastrand::Rng::with_seed(1));
        for _ in 0..3000 {
            let html: String = (0..random.usize(1..14)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            assert_parsed_as_by_scraper(&html);
        }
    }
}
