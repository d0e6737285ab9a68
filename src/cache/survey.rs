//! The names of a page's elements, worked out once for every fingerprint that is taken or sought on it.

use std::sync::OnceLock;

use crate::page::{Flags, NodeId, Page, ROOT, Tag, clip, stable};

/// A fingerprint holds no more of a text than this many characters.
pub(super) const LONGEST_TEXT: usize = 120;

#[derive(Default)]
pub struct Survey {
    controls: OnceLock<Vec<Named>>,
    contents: OnceLock<Vec<Named>>,
}

#[derive(Clone)]
pub(super) struct Named {
    pub id: NodeId,
    pub name: String,
    /// One bit for each word, to tell cheaply which names have nothing in common.
    pub words: u128,
}

impl Survey {
    /// In order, the controls; or else the elements that hold words or a picture of their own.
    pub(super) fn named(&self, page: &Page, controls: bool) -> &[Named] {
        let list = if controls { &self.controls } else { &self.contents };
        list.get_or_init(|| {
            let shows_something =
                |id| matches!(page.tag(id), Tag::Img | Tag::Svg) || page.children(id).any(|child| page.is_words(child));
            let belongs = |&id: &NodeId| {
                page.is_element(id)
                    && page.tag(id) != Tag::Option
                    && !page.is(id, Flags::TYPED)
                    && page.is_control(id) == controls
                    && (controls || shows_something(id))
            };
            page.descendants(ROOT).filter(belongs).map(|id| Named::of(page, id)).collect()
        })
    }
}

impl Named {
    pub fn of(page: &Page, id: NodeId) -> Self {
        let name = clip(&page.caption(id), LONGEST_TEXT);
        Self { id, words: word_bits(&name), name }
    }
}

pub(super) fn word_bits(name: &str) -> u128 {
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.fold(0, |bits, word| bits | 1 << ((stable::fold(word) >> 20) % 128))
}
