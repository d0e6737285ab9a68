//! The names of a page's elements, worked out once for every fingerprint that is taken or sought on it.

use std::sync::{Mutex, OnceLock, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use super::similarity::{Rarity, Words, bare, words};
use crate::page::{Attr, Flags, NodeId, Page, ROOT, Role, Tag, Widget};

/// A fingerprint holds no more of a text than this many characters.
pub(in crate::identity) const LONGEST_TEXT: usize = 120;
/// A row's name is among this many of its first texts.
const NAMING_TEXTS: usize = 3;

#[derive(Default)]
pub struct Inventory {
    controls: OnceLock<Vec<Named>>,
    contents: OnceLock<Vec<Named>>,
    rarities: OnceLock<Rarities>,
    titles: Mutex<FxHashMap<NodeId, String>>,
    data: OnceLock<FxHashSet<String>>,
}

/// Of the words of a page's controls.
#[derive(Default)]
pub(in crate::identity) struct Rarities {
    pub names: Rarity,
    pub addresses: Rarity,
}

#[derive(Clone)]
pub(in crate::identity) struct Named {
    pub id: NodeId,
    pub name: String,
    pub words: Words,
}

impl Inventory {
    pub(in crate::identity) fn rarities(&self, page: &Page) -> &Rarities {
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

    /// A dialog's title, which is read once however many buttons ask for it.
    pub(in crate::identity) fn title(&self, dialog: NodeId, read: impl FnOnce() -> String) -> String {
        self.titles.lock().unwrap_or_else(PoisonError::into_inner).entry(dialog).or_insert_with(read).clone()
    }

    /// Whether this is a text of a row or list item that has a button, outside any dialog. A menu's items have none.
    pub(in crate::identity) fn is_data(&self, page: &Page, text: &str) -> bool {
        let gather = || {
            let in_dialog = |id| page.widgets_around(id).contains(Widget::DIALOG);
            let buttons = self.named(page, true).iter().map(|control| control.id);
            let buttons = buttons.filter(|&id| page.role(id) == Role::Button && !in_dialog(id));
            let names = buttons.filter_map(|id| Some(page.row(id)?.words(page, id).take(NAMING_TEXTS)));
            names.flatten().map(|words| page.excerpt(page.raw_text(words), LONGEST_TEXT)).collect()
        };
        self.data.get_or_init(gather).contains(text)
    }

    /// In order, the controls; or else the elements that hold words or a picture of their own.
    pub(in crate::identity) fn named(&self, page: &Page, controls: bool) -> &[Named] {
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
        let name = page.excerpt(&page.caption(id), LONGEST_TEXT);
        Self { id, words: words(&name), name }
    }
}
