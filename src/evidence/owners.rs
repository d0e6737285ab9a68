//! Goes from a text or an attribute to the element that a reader would point at for it.

use smallvec::SmallVec;

use super::Matcher;
use crate::{
    page::{NodeId, Role, Tag},
    query::Want,
};

/// How many levels up a text's control is looked for.
const DEEPEST: usize = 10;
/// A clickable element with more texts is a card or a row, whose texts are read on their own.
const MOST_TEXTS: u32 = 7;
/// An element with more nodes does not lend its class to what is in it.
const LARGEST_LENDER: usize = 60;

/// A native select's options are chosen through the select.
fn is_operated(matcher: &Matcher, id: NodeId) -> bool {
    let page = matcher.page;
    page.is_widget(id)
        && !(page.tag(id) == Tag::Option && page.ancestors(id).take(2).any(|list| page.tag(list) == Tag::Select))
        && !(page.role(id) == Role::Listbox
            && page.tag(id) != Tag::Select
            && page.is_visible(id)
            && page.words_in(id).nth(1).is_some())
}

/// Calls `add` with each element that the node speaks for.
pub fn owners(matcher: &Matcher, node: NodeId, add: &mut impl FnMut(NodeId)) {
    let (page, texts) = (matcher.page, |id| matcher.index.words_in(matcher.page.subtree(id)));
    let outers = || page.lineage(node).take(DEEPEST);
    if let Some(widget) = outers().find(|&outer| is_operated(matcher, outer)) {
        add(widget);
        // A card that is one link still has a price and a title to read.
        if texts(widget) < 2 || page.is_field(widget) {
            return;
        }
    } else if let Some(label) = outers().take(5).find(|&outer| page.tag(outer) == Tag::Label) {
        let control = page.labelled_control(label);
        control.into_iter().for_each(&mut *add);
        let is_wanted = matches!(matcher.query.want(), Some(Want::Label | Want::Text));
        if is_wanted || control.is_none_or(|control| !page.is_visible(control)) {
            add(label);
        }
        return;
    } else if let Some(clickable) =
        outers().take_while(|&outer| texts(outer) <= MOST_TEXTS).find(|&outer| page.is_control(outer))
    {
        add(clickable);
        if texts(clickable) < 2 {
            return;
        }
    }
    if !page.is_element(node) {
        return add(block_of(matcher, node));
    }
    if texts(node) > MOST_TEXTS || page.subtree(node).len() > LARGEST_LENDER {
        return;
    }
    let inner: SmallVec<NodeId, 4> =
        page.descendants(node).filter(|&inner| is_operated(matcher, inner)).take(MOST_TEXTS as usize).collect();
    if inner.is_empty() {
        page.words_in(node).take(3).map(|words| block_of(matcher, words)).for_each(&mut *add);
        if texts(node) == 0 && !matches!(page.tag(node), Tag::Br | Tag::Hr | Tag::Use) {
            add(page
                .lineage(node)
                .take(3)
                .find(|&outer| page.tag(outer) == Tag::Svg && page.chart_marks().is_empty())
                .unwrap_or(node));
        }
    }
    inner.into_iter().for_each(add);
}

/// The element of a text: its own, or the title or the block of code that it is part of.
fn block_of(matcher: &Matcher, words: NodeId) -> NodeId {
    let page = matcher.page;
    let parent = page.parent(words).unwrap_or(words);
    let title = page.title_around(words).map(|(title, _)| title);
    let is_phrase = |&title: &NodeId| page.words_in(title).next() == Some(words) && !page.is_widget(title);
    title
        .filter(is_phrase)
        .or_else(|| page.lineage(parent).take(3).find(|&outer| page.tag(outer) == Tag::Pre))
        .unwrap_or(parent)
}
