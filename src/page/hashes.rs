//! Two hashes of a page: of its layout, and of what it says.

use std::{hash::Hasher, sync::OnceLock};

use smallvec::SmallVec;

use super::{Attr, Flags, InputType, Page, ROOT, Tag};
use crate::text::{
    hash::{Fnv, fold},
    shape::volatile::without_clocks,
};

#[derive(Debug, Default)]
pub(super) struct Hashes {
    structure: OnceLock<u64>,
    content: OnceLock<u64>,
}

impl Page {
    /// Of the tags and how they nest. It ignores text, ids, classes, state, and the length of repeated lists.
    pub fn structure_hash(&self) -> u64 {
        *self.hashes.structure.get_or_init(|| self.hash_structure())
    }

    /// Of the visible words and controls, and the controls' state. Clocks and countdowns do not count.
    pub fn content_hash(&self) -> u64 {
        *self.hashes.content.get_or_init(|| self.hash_content())
    }

    fn hash_structure(&self) -> u64 {
        let mut shapes = vec![0; self.node_count()];
        for id in self.subtree(ROOT).rev().filter(|&id| self.is_structural(id)) {
            let children = self.children(id).filter(|&child| self.is_structural(child));
            let mut distinct: SmallVec<u64, 16> = children.map(|child| shapes[child as usize]).collect();
            distinct.sort_unstable();
            distinct.dedup();
            let mut hash = Fnv::default();
            hash.write(self.tag_name(id).as_bytes());
            hash.write(self.input_type(id).as_str().as_bytes());
            distinct.into_iter().for_each(|shape| hash.add(shape));
            shapes[id as usize] = hash.finish();
        }
        shapes[0]
    }

    fn is_structural(&self, id: super::NodeId) -> bool {
        !matches!(
            self.tag(id),
            Tag::Text | Tag::Head | Tag::Script | Tag::Style | Tag::Link | Tag::Meta | Tag::Noscript
        ) && !self.is(id, Flags::TYPED)
            && self.input_type(id) != InputType::Hidden
    }

    fn hash_content(&self) -> u64 {
        let mut hash = Fnv::default();
        // One text, because a countdown's number and its unit may be in two elements.
        let mut text = String::new();
        for id in self.subtree(ROOT).filter(|&id| !self.is(id, Flags::UNRENDERED | Flags::TYPED)) {
            if self.is_words(id) {
                let said = self.raw_text(id);
                let ticks = said.contains(|c: char| c.is_ascii_digit()) && self.ticks(id);
                for word in said.split_whitespace() {
                    text.extend(word.chars().filter(|c| !(ticks && c.is_ascii_digit())).chain([' ']));
                }
                if self.ends_block(id) {
                    text.push_str("\n ");
                }
            } else if self.is_widget(id) || self.tag(id) == Tag::Img {
                // Where it stands among the words.
                text.push_str("\0 ");
                hash.write(self.role(id).as_str().as_bytes());
                hash.write_u8(u8::from(self.is_disabled(id)) + 2 * u8::from(self.is(id, Flags::INERT)));
                hash.write_u8(self.state_bits(id));
                let said =
                    |kind| matches!(kind, Attr::AriaLabel | Attr::Alt | Attr::Title | Attr::Placeholder | Attr::Value);
                // A sum, because a browser and the parser give attributes in different orders.
                let values = self.attrs(id).filter(|&(kind, _)| said(kind)).map(|(_, value)| fold(value));
                hash.add(values.fold(0, u64::wrapping_add));
            }
        }
        without_clocks(&text).for_each(|run| hash.write(run.as_bytes()));
        hash.finish()
    }

    fn ends_block(&self, words: super::NodeId) -> bool {
        let end = words + 1;
        self.ancestors(words)
            .take_while(|&outer| self.subtree(outer).end == end)
            .any(|outer| !self.tag(outer).is_inline())
    }

    fn state_bits(&self, id: super::NodeId) -> u8 {
        // A browser selects a drop-down's first option where the markup selects none.
        let is_default = self.tag(id) == Tag::Option && self.position(id) == 1;
        let bit = |(name, value)| {
            let states = ["aria-pressed", "aria-expanded", "aria-selected", "aria-current", "aria-invalid"];
            states.iter().position(|state| *state == name).filter(|_| !matches!(value, "" | "false"))
        };
        self.raw_attrs(id).filter_map(bit).fold(u8::from(self.is_checked(id) && !is_default), |bits, at| bits | 2 << at)
    }
}
