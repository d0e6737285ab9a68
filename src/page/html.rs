//! Builds a page from markup. The parser is quadratic in depth and in attributes per tag, so it is watched while
//! it runs and stopped at the first limit.

use std::cell::{Cell, RefCell};

use ego_tree::{NodeId as Handle, iter::Edge};
use html5ever::{
    TokenizerResult, ns,
    tendril::StrTendril,
    tokenizer::{BufferQueue, TagKind, Token, TokenSink, TokenSinkResult, Tokenizer},
    tree_builder::{QuirksMode, TreeBuilder},
};
use scraper::{Html, HtmlTreeSink, Node};

use super::{Flags, Page, Tag, builder::Builder};
use crate::{
    error::{Error, Result},
    limits::Limits,
};

/// How much the parser gets between two checks.
const CHUNK: usize = 16 << 10;
/// Depth is measured at one start tag in this many.
const DEPTH_STRIDE: usize = 64;

impl Page {
    pub fn from_html(html: &str, limits: &Limits) -> Result<Self> {
        limits.check_page_bytes(html.len())?;
        let document = parse(html, limits)?;
        let mut builder = Builder::new(limits, document.tree.nodes().len());
        builder.page.strings.reserve(html.len().min(document.tree.nodes().len() * 48));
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

fn parse(html: &str, limits: &Limits) -> Result<Html> {
    let builder = TreeBuilder::new(HtmlTreeSink::new(Html::new_document()), Default::default());
    let watch = Watch { builder, limits, tokens: Cell::new(0), tags: Cell::new(0), refusal: RefCell::new(None) };
    let tokenizer = Tokenizer::new(watch, Default::default());
    let input = BufferQueue::default();
    let (mut start, mut last_busy_chunk) = (0, None);
    while start < html.len() {
        let end = html.ceil_char_boundary(start + CHUNK);
        let tokens = tokenizer.sink.tokens.get();
        input.push_back(StrTendril::from_slice(&html[start..end]));
        while !matches!(tokenizer.feed(&input), TokenizerResult::Done) {}
        if let Some(refusal) = tokenizer.sink.refusal.take() {
            return Err(refusal);
        }
        if tokenizer.sink.tokens.get() != tokens || start == 0 {
            last_busy_chunk = Some(start..end);
        } else if let Some(chunk) = last_busy_chunk.take() {
            limits.check_attributes(attributes_of_open_tag(&html.as_bytes()[chunk.start..], chunk.len()))?;
        }
        start = end;
    }
    tokenizer.end();
    Ok(tokenizer.sink.builder.sink.0.into_inner())
}

/// The tokenizer tells nothing until a tag ends. When a whole chunk passes in silence, this counts the attributes
/// of the tag that began within the first `before` bytes and runs past them.
fn attributes_of_open_tag(bytes: &[u8], before: usize) -> usize {
    let mut at = 0;
    while let Some(open) = bytes.get(at..before).and_then(|rest| memchr::memchr(b'<', rest)) {
        at += open + 1;
        if bytes[at..].starts_with(b"!--") {
            at += memchr::memmem::find(&bytes[at..], b"-->").unwrap_or(bytes.len());
        } else if bytes.get(at).is_some_and(|&byte| byte.is_ascii_alphabetic() || byte == b'/') {
            let (length, attributes) = measure_tag(&bytes[at..]);
            at += length;
            if at >= before {
                return attributes;
            }
        }
    }
    0
}

/// A tag's length in bytes and its number of attributes, from the first letter of its name.
fn measure_tag(bytes: &[u8]) -> (usize, usize) {
    let (mut at, mut attributes, mut in_word, mut value_due) = (1, 0, true, false);
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'>' => break,
            _ if byte.is_ascii_whitespace() => in_word = false,
            b'"' | b'\'' if value_due => {
                at += 1 + memchr::memchr(byte, &bytes[at + 1..]).unwrap_or(bytes.len());
                (in_word, value_due) = (false, false);
            }
            _ if value_due => {
                at += bytes[at + 1..].iter().take_while(|&&next| next != b'>' && !next.is_ascii_whitespace()).count();
                value_due = false;
            }
            b'=' => value_due = true,
            b'/' => in_word = false,
            _ => attributes += usize::from(!std::mem::replace(&mut in_word, true)),
        }
        at += 1;
    }
    (at, attributes)
}

/// Stands between the tokenizer and the tree builder, and passes nothing on once a limit is exceeded.
struct Watch<'a> {
    builder: TreeBuilder<Handle, HtmlTreeSink>,
    limits: &'a Limits,
    tokens: Cell<usize>,
    tags: Cell<usize>,
    refusal: RefCell<Option<Error>>,
}

impl Watch<'_> {
    fn check(&self, tag: &html5ever::tokenizer::Tag) -> Result<()> {
        self.limits.check_attributes(tag.attrs.len())?;
        let document = self.builder.sink.0.borrow();
        self.limits.check_nodes(document.tree.nodes().len())?;
        if tag.kind == TagKind::StartTag && self.tags.replace(self.tags.get() + 1).is_multiple_of(DEPTH_STRIDE) {
            // The newest node may be text, which is one deeper than its element.
            let depth = document.tree.nodes().next_back().map_or(0, |newest| newest.ancestors().count());
            self.limits.check_depth(depth.saturating_sub(1))?;
        }
        Ok(())
    }
}

impl TokenSink for Watch<'_> {
    type Handle = Handle;

    fn process_token(&self, token: Token, line: u64) -> TokenSinkResult<Handle> {
        if matches!(token, Token::ParseError(_)) || self.refusal.borrow().is_some() {
            return TokenSinkResult::Continue;
        }
        self.tokens.set(self.tokens.get() + 1);
        if let Token::TagToken(tag) = &token
            && let Err(refusal) = self.check(tag)
        {
            self.refusal.replace(Some(refusal));
            return TokenSinkResult::Continue;
        }
        self.builder.process_token(token, line)
    }

    fn end(&self) {
        self.builder.end();
    }

    fn adjusted_current_node_present_but_not_in_html_namespace(&self) -> bool {
        self.builder.adjusted_current_node_present_but_not_in_html_namespace()
    }
}
