//! The text that a reader sees, never including what was typed.

use super::{Flags, NodeId, Page, Tag};

/// Joins pieces of text with white space collapsed, up to a size.
pub(super) struct Collector {
    text: String,
    most: usize,
    gap: Option<char>,
}

impl Collector {
    pub fn new(most: usize) -> Self {
        Self { text: String::new(), most, gap: None }
    }

    pub fn len(&self) -> usize {
        self.text.len()
    }

    pub fn is_full(&self) -> bool {
        self.text.len() >= self.most
    }

    pub fn space(&mut self) {
        self.gap.get_or_insert(' ');
    }

    pub fn space_if(&mut self, wanted: bool) {
        if wanted {
            self.space();
        }
    }

    pub fn push(&mut self, piece: &str) {
        self.space_if(piece.starts_with(|first: char| first.is_ascii_whitespace()));
        for (index, word) in piece.split_ascii_whitespace().enumerate() {
            if self.is_full() {
                return;
            }
            self.space_if(index > 0);
            if let Some(gap) = self.gap.take().filter(|_| !self.text.is_empty()) {
                self.text.push(gap);
            }
            self.text.push_str(&word[..word.ceil_char_boundary(self.most.saturating_sub(self.text.len()))]);
        }
        self.space_if(piece.ends_with(|last: char| last.is_ascii_whitespace()));
    }

    pub fn finish(self) -> String {
        self.text
    }
}

/// One line: white space collapsed and trimmed, and control characters left out.
pub fn squeeze(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for word in text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty()) {
        if !line.is_empty() {
            line.push(' ');
        }
        line.push_str(word);
    }
    line
}

/// One line of at most `most` characters, ending in an ellipsis if it was cut.
pub fn clip(text: &str, most: usize) -> String {
    // Only as much is read as can be kept.
    let is_shown = |&(_, c): &(usize, char)| !c.is_whitespace() && !c.is_control();
    let unneeded = if text.len() > most { text.char_indices().filter(is_shown).nth(most + 1) } else { None };
    let mut line = squeeze(&text[..unneeded.map_or(text.len(), |(at, _)| at)]);
    if line.chars().nth(most).is_some() {
        line = line.chars().take(most - 1).chain(['…']).collect();
    }
    line
}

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
                out.gap = Some(if matches!(tag, Tag::Td | Tag::Th | Tag::Img | Tag::Svg | Tag::Input) {
                    out.gap.unwrap_or(' ')
                } else {
                    between_blocks
                });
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
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clip_counts_characters_after_squeezing() {
        assert_eq!([clip(" é \n b     ", 3), clip("abcd", 3), clip("a   b c d e f", 4)], ["é b", "ab…", "a b…"]);
    }
}
