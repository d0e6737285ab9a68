//! Finds titles, and how far each reaches. A title is a heading, or what a card, a dialog or a panel has in its place.

use std::ops::Range;

use super::Widget;
use crate::page::{Attr, Flags, NodeId, Page, ROOT, Role, Tag};

/// The most nodes and bytes of a title that is no heading.
const LARGEST_TITLE: usize = 14;
const LONGEST_TITLE: usize = 80;
/// How many nodes after a title are looked through for what it heads.
const REACH: usize = 40;
/// How many titles back the one over an element is looked for.
const MOST_PASSED: usize = 400;

#[derive(Debug, Default)]
pub struct Titles {
    pub titles: Vec<NodeId>,
    /// For each title, the nodes that fall under it, with the bar that it stands in.
    reaches: Vec<Range<NodeId>>,
}

impl Titles {
    pub fn new(page: &Page) -> Self {
        let (mut titles, mut rest) = (Vec::new(), page.descendants(ROOT));
        while let Some(title) = rest.find(|&id| is_title(page, id)) {
            rest.start = page.subtree(title).end;
            titles.push(title);
        }
        let reaches = (0..titles.len()).map(|at| reach(page, titles[at], &titles[at + 1..])).collect();
        Self { titles, reaches }
    }

    pub fn around(&self, page: &Page, id: NodeId) -> Option<(NodeId, Range<NodeId>)> {
        let at = self.titles.partition_point(|&title| title <= id).checked_sub(1)?;
        page.contains(self.titles[at], id).then(|| (self.titles[at], self.reaches[at].clone()))
    }

    pub fn over(&self, page: &Page, id: NodeId) -> Option<NodeId> {
        let before = (0..self.titles.partition_point(|&title| title < id)).rev().take(MOST_PASSED);
        before
            .filter(|&at| self.reaches[at].contains(&id))
            .map(|at| self.titles[at])
            .find(|&title| !page.contains(title, id))
    }
}

fn is_title(page: &Page, id: NodeId) -> bool {
    let is_small =
        || page.subtree(id).len() <= LARGEST_TITLE && page.text(id, LONGEST_TITLE + 1).len() <= LONGEST_TITLE;
    let is_styled = || {
        page.widget(id).intersects(Widget::TITLE | Widget::PART_HEADER)
            && is_small()
            && !page
                .descendants(id)
                .any(|node| page.is_heading(node) || page.widget(node).contains(Widget::TITLE) || page.is_widget(node))
            && !page.lineage(id).take(REACH / 8).any(|outer| page.is_cell(outer) || page.is_widget(outer))
            && page.header_around(id).is_none()
    };
    // An accordion's toggle heads the panel that it has opened.
    let is_open_toggle = || {
        page.role(id) == Role::Button
            && page.attr_is(id, Attr::AriaExpanded, "true")
            && !page.has_attr(id, Attr::AriaHaspopup)
    };
    page.is_element(id)
        && !page.is(id, Flags::UNRENDERED | Flags::TYPED)
        && (page.is_heading(id) || is_styled() || is_open_toggle())
        && page.words_in(id).next().is_some()
}

/// The nearest ancestor of a title that holds more than the title's own bar.
fn holder(page: &Page, title: NodeId) -> Option<NodeId> {
    let end = page.subtree(title).end;
    page.ancestors(title).find(|&outer| {
        let is_bar = page.widget(outer).intersects(Widget::PART_HEADER | Widget::TITLE);
        let is_bounded = !is_bar
            && (page.as_row(outer).is_some_and(|row| row.is_declared(page))
                || page.widget(outer).intersects(Widget::CARD | Widget::DIALOG)
                || matches!(page.tag(outer), Tag::Section | Tag::Fieldset));
        let rest = || (end..page.subtree(outer).end).filter(|&node| !page.is(node, Flags::UNRENDERED));
        // A bar may have a subtitle and icons, and a browser shows what stands on the title's own line.
        let is_on_its_line = |node| {
            let boxes = page.lineage(node).take(2).find_map(|node| page.rect(node)).zip(page.rect(title));
            boxes.is_some_and(|(other, own)| other.y < own.y + own.height)
        };
        let is_content = |node| {
            page.is_widget(node)
                && (page.is_field(node) || page.tag(node) == Tag::Input || page.words_in(node).next().is_some())
        };
        let below = || rest().filter(|&node| !is_on_its_line(node));
        match is_bounded {
            true => rest().any(|node| page.is_words(node) || page.is_control(node)),
            false => {
                !is_bar
                    && (below().filter(|&node| page.is_words(node)).nth(2).is_some()
                        || below().take(REACH).any(is_content))
            }
        }
    })
}

/// From a title to the end of its holder, or to the next title of its rank.
fn reach(page: &Page, title: NodeId, later: &[NodeId]) -> Range<NodeId> {
    let own_end = page.subtree(title).end;
    let Some(holder) = holder(page, title) else { return title..own_end };
    let rank = |id| if (Tag::H1..=Tag::H6).contains(&page.tag(id)) { page.tag(id) } else { Tag::H4 };
    let ends_it = |&&other: &&NodeId| {
        let is_nested = || {
            let mut outers = page.ancestors(other).take_while(|&outer| !page.contains(outer, title));
            page.tag(other) != page.tag(title)
                && outers.any(|outer| page.as_row(outer).is_some() || page.widget(outer).contains(Widget::CARD))
        };
        rank(other) <= rank(title)
            && (own_end..other).take(REACH).any(|node| page.is_words(node) || page.is_widget(node))
            && !is_nested()
    };
    let end = page.subtree(holder).end;
    let end = later.iter().take(MOST_PASSED).take_while(|&&other| other < end).find(ends_it).copied().unwrap_or(end);
    // A card's checkbox or picture may come before its title.
    let leads = (holder..title).take(REACH + 1).filter(|&node| page.is_words(node)).count() <= 1
        && (title - holder) as usize <= REACH;
    let is_first = !(holder..title).take(REACH).any(|node| page.is_heading(node) && !page.contains(node, title));
    (if leads && is_first { holder } else { title })..end
}

pub fn element(page: &Page, title: NodeId) -> Option<NodeId> {
    let holder = holder(page, title).filter(|&holder| holder != ROOT && page.tag(holder) != Tag::Html)?;
    let (_, reach) = page.title_around(title)?;
    let has_earlier_peer =
        page.within(holder, page.titles()).iter().any(|&other| other < title && page.tag(other) == page.tag(title));
    (reach.end == page.subtree(holder).end && !has_earlier_peer).then_some(holder)
}
