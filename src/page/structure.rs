//! Two hashes of a page: of its layout, and of what it says.

use std::{hash::Hasher, sync::OnceLock};

use smallvec::SmallVec;

use super::{Attr, Flags, InputType, Page, ROOT, Tag, stable::Fnv};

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

    /// Of the visible words and controls. Digits in running text, such as a clock's, do not count.
    pub fn content_hash(&self) -> u64 {
        *self.hashes.content.get_or_init(|| self.hash_content())
    }

    fn hash_structure(&self) -> u64 {
        let mut shapes = vec![0; self.node_count()];
        for id in self.subtree(ROOT).rev().filter(|&id| self.is_structural(id)) {
            let children = self.children(id).filter(|&child| self.is_structural(child));
            let mut distinct: SmallVec<[u64; 16]> = children.map(|child| shapes[child as usize]).collect();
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
        let mut control_end = 0;
        for id in self.subtree(ROOT).filter(|&id| !self.is(id, Flags::UNRENDERED | Flags::TYPED)) {
            if self.tag(id) == Tag::Text {
                let counts = |byte: &u8| !byte.is_ascii_whitespace() && (id < control_end || !byte.is_ascii_digit());
                self.raw_text(id).bytes().filter(counts).for_each(|byte| hash.write_u8(byte));
            } else if self.is_widget(id) || self.tag(id) == Tag::Img {
                control_end = control_end.max(self.subtree(id).end);
                hash.write(self.role(id).as_str().as_bytes());
                hash.write_u8(u8::from(self.is_disabled(id)) + 2 * u8::from(self.is(id, Flags::INERT)));
                let said =
                    |kind| matches!(kind, Attr::AriaLabel | Attr::Alt | Attr::Title | Attr::Placeholder | Attr::Value);
                // A sum, because a browser and the parser give attributes in different orders.
                let values =
                    self.attrs(id).filter(|&(kind, _)| said(kind)).map(|(_, value)| super::stable::fold(value));
                hash.add(values.fold(0, u64::wrapping_add));
            }
        }
        hash.finish()
    }
}
