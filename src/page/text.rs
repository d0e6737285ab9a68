//! The text that a reader sees, never including what was typed.

use super::{Attr, Flags, NodeId, Page, Role, Tag};
use crate::text::{
    line::Collector,
    shape::volatile::{CURRENCIES, Nature, is_listed},
};

/// A value that is drawn in pieces has at most this many nodes and bytes.
const PIECED_NODES: usize = 16;
const PIECED_BYTES: usize = 16;

impl Page {
    /// A text node with something to read.
    pub fn is_words(&self, id: NodeId) -> bool {
        self.tag(id) == Tag::Text && !self.is(id, Flags::TYPED) && !self.raw_text(id).trim_start().is_empty()
    }

    /// The text nodes that show in an element, or that would if the element itself did.
    pub fn words_in(&self, id: NodeId) -> impl DoubleEndedIterator<Item = NodeId> {
        let hidden = self.is(id, Flags::UNRENDERED);
        self.subtree(id).filter(move |&node| self.is_words(node) && (hidden || !self.is(node, Flags::UNRENDERED)))
    }

    /// Whether it is small, and its text is in several nodes with no control among them.
    pub fn is_pieced(&self, id: NodeId) -> bool {
        self.subtree(id).len() <= PIECED_NODES
            && self.words_in(id).nth(1).is_some()
            && !self
                .descendants(id)
                .any(|inner| self.is_element(inner) && self.is_visible(inner) && self.is_control(inner))
    }

    /// Whether it holds one value that is drawn in pieces, such as `$` `12` `.99`.
    pub fn is_pieced_value(&self, id: NodeId) -> bool {
        self.is_pieced(id) && {
            let text = self.text(id, 2 * PIECED_BYTES);
            text.len() <= PIECED_BYTES
                && !text.contains(|c: char| c.is_alphabetic() || (c == ' ' && !text.contains(CURRENCIES)))
        }
    }

    /// An element's text on one line, up to about `most` bytes. A drop-down's options are not part of it.
    pub fn text(&self, id: NodeId, most: usize) -> String {
        self.collect_text(id, most, ' ')
    }

    /// The same, with a line for each block.
    pub fn lines(&self, id: NodeId, most: usize) -> String {
        self.collect_text(id, most, '\n')
    }

    fn collect_text(&self, id: NodeId, most: usize, between_blocks: char) -> String {
        let mut out = Collector::new(most);
        let hidden = self.is(id, Flags::UNRENDERED);
        let is_block = |node| !self.tag(node).is_inline() || self.is(node, Flags::BLOCK);
        // Bounded by nodes too, so that asking for a few words of a huge, wordless subtree stays cheap.
        let (mut node, end) =
            (id, self.subtree(id).end.min(id.saturating_add(most.saturating_mul(8).min(1 << 30) as u32)));
        while node < end && !out.is_full() {
            let tag = self.tag(node);
            let unseen = self.is(node, Flags::TYPED) || (!hidden && self.is(node, Flags::UNDISPLAYED));
            if node != id && (unseen || tag == Tag::Select) {
                node = self.subtree(node).end;
                continue;
            }
            if is_block(node) || self.siblings_before(node).next().is_some_and(is_block) {
                match tag {
                    Tag::Td | Tag::Th | Tag::Img | Tag::Svg | Tag::Input => out.space(),
                    _ => out.break_with(between_blocks),
                }
            }
            if !unseen && (hidden || !self.is(node, Flags::UNRENDERED)) {
                out.push(self.raw_text(node));
            }
            node += 1;
        }
        out.finish()
    }

    pub fn title(&self) -> String {
        let title =
            self.with_tag(Tag::Title).iter().find(|&&id| !self.is(id, Flags::FOREIGN) && self.root(id) == super::ROOT);
        title.map(|&id| self.text(id, 500)).unwrap_or_default()
    }

    /// Of a text node, going by its column's header too.
    pub fn nature(&self, words: NodeId) -> Nature {
        let is_passing = |header| self.text(header, 60).split(' ').any(|word| is_listed("column", word));
        match Nature::of(self.raw_text(words)) {
            nature if nature.is_lasting() && self.column_header(words).is_some_and(is_passing) => Nature::Passing,
            nature => nature,
        }
    }

    /// Whether the markup says that the text node is a clock's or a progress bar's.
    pub(super) fn ticks(&self, words: NodeId) -> bool {
        self.ancestors(words).take(3).any(|outer| {
            let marks = self.classes(outer).chain(self.attr(outer, Attr::Id));
            matches!(self.role(outer), Role::Timer | Role::Progressbar)
                || marks.flat_map(|mark| mark.split(['-', '_'])).any(|part| is_listed("ticker", part))
        })
    }
}
