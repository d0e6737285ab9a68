//! The names of a page's elements, worked out once for every fingerprint that is taken or sought on it.

use std::sync::OnceLock;

use super::wording::{Rarity, Words, bare, words};
use crate::page::{Attr, Flags, NodeId, Page, ROOT, Tag, clip};

/// A fingerprint holds no more of a text than this many characters.
pub(super) const LONGEST_TEXT: usize = 120;

#[derive(Default)]
pub struct Survey {
    controls: OnceLock<Vec<Named>>,
    contents: OnceLock<Vec<Named>>,
    rarities: OnceLock<Rarities>,
}

/// Of the words of a page's controls.
#[derive(Default)]
pub(super) struct Rarities {
    pub names: Rarity,
    pub addresses: Rarity,
}

#[derive(Clone)]
pub(super) struct Named {
    pub id: NodeId,
    pub name: String,
    pub words: Words,
}

impl Survey {
    pub(super) fn rarities(&self, page: &Page) -> &Rarities {
        self.rarities.get_or_init(|| {
            let mut rarities = Rarities::default();
            for control in self.named(page, true) {
                rarities.names.add(&control.words);
                page.attr(control.id, Attr::Href)
                    .into_iter()
                    .for_each(|href| rarities.addresses.add(&words(bare(href))));
            }
            rarities
        })
    }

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
        Self { id, words: words(&name), name }
    }
}
