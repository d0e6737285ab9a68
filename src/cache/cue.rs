//! Texts outside an element's row that say which element it is: what the description named, the question that it
//! answers, and its name in a list that has no element for each row. Each must still stand by it.

use serde::{Deserialize, Serialize};

use super::{entry::is_default, survey::LONGEST_TEXT};
use crate::page::{Attr, Flags, NodeId, Page, Role, Tag, clip, volatile::without_age};

/// A text further away than this many nodes is no cue, and one is never sought further away than the second.
const FURTHEST: u32 = 300;
const FURTHEST_SOUGHT: u32 = 2_000;
/// How many nodes a question may stand before a choice, and before a button.
const CHOICE_REACH: u32 = 120;
const BUTTON_REACH: u32 = 30;
/// The most nodes between two rows of a flat list, and the most texts that are kept from either side.
const WIDEST_GAP: usize = 80;
const KEPT: usize = 4;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Cue {
    pub text: String,
    /// In nodes from the element; negative if it comes first.
    pub offset: i32,
    /// How many texts that are marked up as it is stood in between. One more means that it is another element's.
    #[serde(skip_serializing_if = "is_default")]
    pub between: usize,
}

impl Cue {
    pub(super) fn of(page: &Page, id: NodeId, words: NodeId) -> Option<Self> {
        let comes_first = words < id;
        let distance = if comes_first { id - words } else { (words + 1).checked_sub(page.subtree(id).end)? };
        let is_near = outwards(page, id, comes_first, distance.min(FURTHEST)).any(|other| other == words);
        is_near.then(|| Self {
            text: clip(page.raw_text(words), LONGEST_TEXT),
            offset: if comes_first { -(distance as i32) } else { distance as i32 },
            between: likes_between(page, id, words),
        })
    }

    /// A row may have moved far down its list, away from a heading.
    pub(super) fn stands_by(&self, page: &Page, id: NodeId, has_row: bool) -> bool {
        let reach = if has_row { FURTHEST_SOUGHT } else { 4 * self.offset.unsigned_abs().min(FURTHEST) + 40 };
        let wanted = without_age(&self.text);
        let reads =
            |&words: &NodeId| without_age(&clip(page.raw_text(words), LONGEST_TEXT)).eq_ignore_ascii_case(&wanted);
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
pub(super) fn is_answer(name: &str) -> bool {
    let name = name.trim_end_matches(['.', '!']).to_lowercase();
    name.parse::<u8>().is_ok() || include_str!("answer-words.txt").lines().any(|answer| answer == name)
}

/// The text that a choice or a button answers.
pub(super) fn question(page: &Page, id: NodeId) -> Option<NodeId> {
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

/// The term of the definition that holds the element.
pub(super) fn term(page: &Page, id: NodeId) -> Option<NodeId> {
    let definition = page.ancestors(id).take(3).find(|&outer| page.tag_name(outer) == "dd")?;
    let term = page.siblings_before(definition).take(2 * KEPT).find(|&other| page.tag(other) == Tag::Dt)?;
    page.words_in(term).next()
}

/// Where the rows of a list are runs of siblings, the lasting texts of the element's run. `fellows` are its
/// counterparts in the other rows, in order.
pub(super) fn flat_row(page: &Page, id: NodeId, fellows: &[NodeId]) -> Option<Vec<NodeId>> {
    let here = fellows.partition_point(|&other| other < id);
    let nearest = [here.checked_sub(1).map(|at| fellows[at]), fellows.get(here).copied()];
    let list = nearest.iter().flatten().map(|&other| page.meeting_point(id, other)).max()?;
    let part = |node| page.branch(list, node).map(|branch| page.subtree(branch));
    let texts = |nodes: std::ops::Range<NodeId>| {
        let in_button = |words| page.ancestors(words).take(3).any(|outer| page.role(outer) == Role::Button);
        nodes.filter(move |&node| is_text(page, id, node) && !in_button(node))
    };
    let own = part(id)?;
    let gaps =
        nearest.into_iter().flatten().filter_map(part).map(|other| own.end.min(other.end)..own.start.max(other.start));
    let per_row = gaps.map(|gap| if gap.len() <= WIDEST_GAP { texts(gap).count() } else { 0 }).min()?;
    // What stands before the first row and after the last shows on which side a row has its texts.
    let members = page.within(list, fellows);
    let (first, last) = (part(id.min(*members.first()?))?, part(id.max(*members.last()?))?);
    let leading = texts(list..first.start).take(per_row).count();
    let trailing = texts(last.end..page.subtree(list).end).take(per_row).count();
    let lasts = |&words: &NodeId| page.nature(words).is_lasting();
    let before = texts(list..own.start).rev().take(leading).filter(lasts).take(KEPT);
    let after = texts(own.end..page.subtree(list).end).take(trailing).filter(lasts).take(KEPT);
    Some(before.chain(after).collect())
}
