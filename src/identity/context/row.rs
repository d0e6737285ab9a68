//! Which row or card an element belongs to, by the texts that tell it from the others. Rows are re-sorted and
//! recycled, so neither position nor a numbered id says which one it is.

use crate::{
    identity::{Scene, inventory::LONGEST_TEXT},
    page::{
        NodeId, Page, Role,
        widgets::{Layout, naming_words},
    },
    text::{
        clip,
        shape::volatile::{Nature, without_age},
    },
};

/// How many of a row's texts are looked at, and how many of them are kept.
const READ: usize = 24;
const KEPT: usize = 4;
/// How many levels further up than it was a row is looked for.
const WRAPPERS: usize = 2;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct RowKey {
    /// What says which row it is. Every one must be there.
    pub texts: Vec<String>,
    /// What else was its alone, but may change: a status, an amount, an age.
    pub details: Vec<String>,
    /// Its tag, and how many levels above the element it is, for when it no longer looks like one of a list.
    pub tag: String,
    pub up: usize,
    /// The description names these texts, or nothing that lasts is the row's alone: they must be there to the letter.
    pub strict: bool,
    /// An element in another row had its destination too.
    pub shares_destination: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::identity) enum Fit {
    None,
    /// It is the row, with other details.
    Changed,
    Whole,
}

fn text(page: &Page, words: NodeId) -> String {
    page.excerpt(page.raw_text(words), LONGEST_TEXT)
}

impl RowKey {
    /// `named` holds the text nodes that the description refers to.
    pub(in crate::identity) fn of(scene: Scene, id: NodeId, name: &str, named: &[NodeId]) -> Option<Self> {
        let page = scene.page;
        let whole = page.row(id).filter(|row| row.element() > scene.scope)?;
        let (up, item) = page.lineage(id).enumerate().find(|(_, node)| whole.parts.contains(node))?;
        let texts = |nodes: &[NodeId], most| nodes.iter().take(most).map(|&words| text(page, words)).collect();
        let row = Self { tag: clip(page.tag_name(item), LONGEST_TEXT), up, strict: true, ..Self::default() };
        let named: Vec<NodeId> = whole.words(page, id).filter(|words| named.contains(words)).collect();
        if !named.is_empty() {
            return Some(Self { texts: texts(&named, KEPT), ..row });
        }
        // A row's number in its list stays behind when the row moves.
        let rank = (whole.index + 1).to_string();
        let says_more = |&words: &NodeId| {
            let text = page.raw_text(words).trim();
            text.trim_matches(['.', '#', ')']) != rank && !name.contains(text)
        };
        let own: Vec<NodeId> = whole.words(page, id).take(READ).filter(says_more).collect();
        let mut distinct: Vec<_> = own.iter().map(|&words| (words, without_age(page.raw_text(words)))).collect();
        for other in page.words_in(whole.list).filter(|&words| !whole.holds(page, words)) {
            let other = without_age(page.raw_text(other));
            distinct.retain(|(_, text)| *text != other);
        }
        let mut distinct: Vec<NodeId> = distinct.into_iter().map(|(words, _)| words).collect();
        let keys = keys(page, &own, &distinct);
        if !keys.iter().any(|words| distinct.contains(words)) {
            return (!own.is_empty()).then(|| Self { texts: texts(&own, 2 * KEPT), ..row });
        }
        distinct.retain(|&words| !keys.contains(&words) && !page.nature(words).is_lasting());
        Some(Self { texts: texts(&keys, READ), details: texts(&distinct, KEPT), strict: false, ..row })
    }

    pub(in crate::identity) fn fit(&self, page: &Page, id: NodeId) -> Fit {
        let mut best = page.row(id).map_or(Fit::None, |row| self.fit_of(page, row.words(page, id)));
        if page.row(id).is_some_and(|row| row.layout == Layout::Flat) {
            return best;
        }
        // New wrappers or words can make another ancestor look like the item. The search ends at the first that may be
        // a row, since the next holds other rows.
        for (level, outer) in page.lineage(id).enumerate().take(self.up.saturating_add(WRAPPERS + 1)).skip(1) {
            if best == Fit::Whole {
                break;
            }
            if naming_words(page, outer, id).next().is_none() {
                continue;
            }
            let is_like = page.tag_name(outer) == self.tag;
            let is_item = page.as_row(outer).is_some() || matches!(page.role(outer), Role::Listitem | Role::Article);
            if is_like {
                best = best.max(self.fit_of(page, naming_words(page, outer, id)));
            }
            if page.role(outer) == Role::Row || (is_like && (is_item || level >= self.up)) {
                break;
            }
        }
        best
    }

    fn fit_of(&self, page: &Page, texts: impl Iterator<Item = NodeId>) -> Fit {
        let found: Vec<String> = texts.take(4 * READ).map(|words| text(page, words)).collect();
        let is_there = |wanted: &String| found.iter().any(|text| text.eq_ignore_ascii_case(wanted));
        let has_aged = |wanted: &String| {
            let wanted = without_age(wanted);
            !self.strict && found.iter().any(|text| without_age(text).eq_ignore_ascii_case(&wanted))
        };
        match self.texts.iter().all(|wanted| is_there(wanted) || has_aged(wanted)) {
            true if self.details.iter().all(is_there) => Fit::Whole,
            true => Fit::Changed,
            false => Fit::None,
        }
    }
}

/// Of a row's texts: its identifiers, the words that no other row has, and whatever leads it, since a number or a
/// time in the first column is what the list is kept by.
fn keys(page: &Page, own: &[NodeId], distinct: &[NodeId]) -> Vec<NodeId> {
    let natures: Vec<(NodeId, Nature)> = own.iter().map(|&words| (words, page.nature(words))).collect();
    let with = |wanted| natures.iter().filter(move |(_, nature)| *nature == wanted).map(|&(words, _)| words);
    let lead = natures.iter().find(|(_, nature)| *nature != Nature::Passing).map(|&(words, _)| words);
    let (rare, shared): (Vec<_>, Vec<_>) = with(Nature::Identifier).partition(|words| distinct.contains(words));
    let names = with(Nature::Words).filter(|words| distinct.contains(words)).take(KEPT);
    let mut keys: Vec<NodeId> = rare.into_iter().chain(shared).take(KEPT).chain(names).chain(lead).collect();
    keys.sort_unstable();
    keys.dedup();
    keys
}
