//! Which row or card an element belongs to, by the texts that tell it from the others. Rows are re-sorted and
//! recycled, so neither position nor a numbered id says which one it is.

use serde::{Deserialize, Serialize};

use super::{Scene, entry::is_default, survey::LONGEST_TEXT};
use crate::page::{NodeId, Page, Role, clip};

/// How many of a row's texts are looked at, and how many of them are kept.
const READ: usize = 24;
const KEPT: usize = 4;
/// A whole number with this many digits is a record's number, where a shorter one may be a quantity.
const ID_DIGITS: usize = 3;
/// How many levels further up than it was a row is looked for.
const WRAPPERS: usize = 2;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Row {
    pub texts: Vec<String>,
    /// Its tag, and how many levels above the element it is, for when it no longer looks like one of a list.
    pub tag: String,
    pub up: usize,
    /// The description names these texts, or no one of them is the row's alone: every one must be there.
    #[serde(skip_serializing_if = "is_default")]
    pub strict: bool,
    /// An element in another row had its destination too.
    #[serde(skip_serializing_if = "is_default")]
    pub shares_destination: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    None,
    /// Some of its texts, but not those that say which row it is.
    Trace,
    /// Its leading text, with changes such as a price's.
    Changed,
    Whole,
}

fn text(page: &Page, words: NodeId) -> String {
    clip(page.raw_text(words), LONGEST_TEXT)
}

impl Row {
    /// `named` holds the text nodes that the description refers to.
    pub(super) fn of(scene: Scene, id: NodeId, name: &str, named: &[NodeId]) -> Option<Self> {
        let page = scene.page;
        let item = page.item(id).filter(|&item| item > scene.scope)?;
        let up = page.lineage(id).position(|node| node == item)?;
        let named: Vec<_> = named.iter().filter(|&&words| page.contains(item, words)).take(KEPT).collect();
        if !named.is_empty() {
            return Some(Self {
                texts: named.into_iter().map(|&words| text(page, words)).collect(),
                tag: clip(page.tag_name(item), LONGEST_TEXT),
                up,
                strict: true,
                shares_destination: false,
            });
        }
        // A row's number in its list stays behind when the row moves.
        let rank = page.place(item).map_or(1, |place| place.index + 1).to_string();
        let says_more = |&words: &NodeId| {
            let text = page.raw_text(words).trim();
            text.trim_matches(['.', '#', ')']) != rank && !name.contains(text)
        };
        let own: Vec<NodeId> = page.item_words(item, id).take(READ).filter(says_more).collect();
        let mut distinct = own.clone();
        for other in page.words_in(page.parent(item)?).filter(|&words| !page.contains(item, words)) {
            let other = page.raw_text(other).trim_ascii();
            distinct.retain(|&words| page.raw_text(words).trim_ascii() != other);
        }
        let strict = distinct.is_empty();
        let kept = if strict { &own[..own.len().min(2 * KEPT)] } else { &distinct[..distinct.len().min(KEPT)] };
        (!kept.is_empty()).then(|| Self {
            texts: kept.iter().map(|&words| text(page, words)).collect(),
            tag: clip(page.tag_name(item), LONGEST_TEXT),
            up,
            strict,
            shares_destination: false,
        })
    }

    pub(super) fn fit(&self, page: &Page, id: NodeId) -> Fit {
        let mut best = page.item(id).map_or(Fit::None, |item| self.fit_of(page, item, id));
        // New wrappers or words can make another ancestor look like the item. The search ends at the first that may be
        // a row, since the next holds other rows.
        for (level, outer) in page.lineage(id).enumerate().take(self.up.saturating_add(WRAPPERS + 1)).skip(1) {
            if best == Fit::Whole {
                break;
            }
            if page.item_words(outer, id).next().is_none() {
                continue;
            }
            let is_like = page.tag_name(outer) == self.tag;
            let is_item = page.place(outer).is_some() || matches!(page.role(outer), Role::Listitem | Role::Article);
            if is_like {
                best = best.max(self.fit_of(page, outer, id));
            }
            if page.role(outer) == Role::Row || (is_like && (is_item || level >= self.up)) {
                break;
            }
        }
        best
    }

    fn fit_of(&self, page: &Page, item: NodeId, id: NodeId) -> Fit {
        let mut missing: Vec<&String> = self.texts.iter().collect();
        for words in page.item_words(item, id).take(4 * READ) {
            let found = text(page, words);
            missing.retain(|wanted| !wanted.eq_ignore_ascii_case(&found));
        }
        // What is gone must be something that changes by itself: a short count, a price, a time.
        let is_volatile = |text: &&String| {
            let bare = text.trim_start_matches(|c: char| c == '#' || c.is_alphabetic() || c == '-' || c == ' ');
            text.contains(|c: char| c.is_ascii_digit())
                && !(bare.len() >= ID_DIGITS && bare.bytes().all(|byte| byte.is_ascii_digit()))
        };
        let leads = self.texts.first().is_some_and(|first| !missing.contains(&first));
        match missing.len() {
            0 => Fit::Whole,
            gone if gone == self.texts.len() => Fit::None,
            gone if leads && !self.strict && (missing.iter().all(is_volatile) || 2 * gone < self.texts.len()) => {
                Fit::Changed
            }
            _ => Fit::Trace,
        }
    }
}
