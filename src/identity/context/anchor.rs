//! Texts outside an element's row that say which element it is: what the description named, and the question that it
//! answers. Each must still stand by it.

use crate::{
    identity::inventory::LONGEST_TEXT,
    page::{Attr, Flags, NodeId, Page, Tag},
    text::shape::volatile::without_age,
};

/// A text further away than this many nodes is no anchor, and one is never sought further away than the second.
const FURTHEST: u32 = 300;
const FURTHEST_SOUGHT: u32 = 2_000;
/// How many nodes a question may stand before a choice, and before a button.
const CHOICE_REACH: u32 = 120;
const BUTTON_REACH: u32 = 30;
/// How many texts before an answer may be its question.
const KEPT: usize = 4;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Anchor {
    pub text: String,
    /// In nodes from the element; negative if it comes first.
    pub offset: i32,
    /// How many texts that are marked up as it is stood in between. One more means that it is another element's.
    pub between: usize,
}

impl Anchor {
    pub(in crate::identity) fn of(page: &Page, id: NodeId, words: NodeId) -> Option<Self> {
        let comes_first = words < id;
        let distance = if comes_first { id - words } else { (words + 1).checked_sub(page.subtree(id).end)? };
        let is_near = outwards(page, id, comes_first, distance.min(FURTHEST)).any(|other| other == words);
        is_near.then(|| Self {
            text: page.excerpt(page.raw_text(words), LONGEST_TEXT),
            offset: if comes_first { -(distance as i32) } else { distance as i32 },
            between: likes_between(page, id, words),
        })
    }

    /// A row may have moved far down its list, away from a heading.
    pub(in crate::identity) fn stands_by(&self, page: &Page, id: NodeId, has_row: bool) -> bool {
        let reach = if has_row { FURTHEST_SOUGHT } else { 4 * self.offset.unsigned_abs().min(FURTHEST) + 40 };
        let wanted = without_age(&self.text);
        let reads = |&words: &NodeId| {
            without_age(&page.excerpt(page.raw_text(words), LONGEST_TEXT)).eq_ignore_ascii_case(&wanted)
        };
        let found = outwards(page, id, self.offset < 0, reach).find(reads);
        found.is_some_and(|words| likes_between(page, id, words) <= self.between)
    }
}

fn shows_with(page: &Page, id: NodeId, node: NodeId) -> bool {
    page.is(id, Flags::UNRENDERED) || !page.is(node, Flags::UNRENDERED)
}

fn is_text(page: &Page, id: NodeId, node: NodeId) -> bool {
    page.is_words(node) && shows_with(page, id, node) && page.raw_text(node).contains(char::is_alphanumeric)
}

/// The texts on one side of an element, nearest first.
fn outwards(page: &Page, id: NodeId, backwards: bool, reach: u32) -> impl Iterator<Item = NodeId> {
    let end = page.subtree(id).end;
    let reach = reach.min(if backwards { id } else { page.node_count() as NodeId - end });
    let nodes = (0..reach).map(move |step| if backwards { id - 1 - step } else { end + step });
    nodes.filter(move |&node| is_text(page, id, node))
}

fn likes_between(page: &Page, id: NodeId, words: NodeId) -> usize {
    let markup = |words| {
        page.parent(words).map(|outer| (page.tag(outer), page.classes(outer).next(), page.ancestors(outer).count()))
    };
    let own = markup(words);
    let between = outwards(page, id, words < id, u32::MAX).take_while(|&other| other != words);
    between.filter(|&other| markup(other) == own).count()
}

/// Whether a name, such as "Yes" or "4", means nothing without a question.
pub(in crate::identity) fn is_answer(name: &str) -> bool {
    let name = name.trim_end_matches(['.', '!']).to_lowercase();
    name.parse::<u8>().is_ok() || include_str!("../../text/lists/answer-words.txt").lines().any(|answer| answer == name)
}

/// The text that a choice or a button answers.
pub(in crate::identity) fn question(page: &Page, id: NodeId) -> Option<NodeId> {
    let is_choice = page.role(id).is_checkable();
    let is_other_field = |node| {
        page.is_field(node)
            && shows_with(page, id, node)
            && (page.role(node), page.attr(node, Attr::Name)) != (page.role(id), page.attr(id, Attr::Name))
    };
    let is_a_name = |words| {
        let names =
            |outer| page.is_widget(outer) || (page.tag(outer) == Tag::Label && page.labelled_control(outer).is_some());
        is_answer(page.raw_text(words).trim()) || page.ancestors(words).take(3).any(names)
    };
    let before = (id.saturating_sub(if is_choice { CHOICE_REACH } else { BUTTON_REACH })..id).rev();
    let before = before.take_while(|&node| !is_other_field(node));
    let texts: Vec<NodeId> = before.filter(|&node| is_text(page, id, node) && !is_a_name(node)).take(KEPT).collect();
    let asks = |&&words: &&NodeId| page.raw_text(words).contains(['?', '？']);
    let is_legend = |&&words: &&NodeId| page.ancestors(words).take(3).any(|outer| page.tag(outer) == Tag::Legend);
    let stated = || texts.iter().find(is_legend).or(texts.first()).filter(|_| is_choice);
    texts.iter().find(asks).or_else(stated).copied()
}
