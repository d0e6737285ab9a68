//! Puts an element's children into the order of the screen, which stylesheets and recycled rows make differ from the
//! markup's.

use crate::page::{Flags, NodeId, Page, Rect};

/// A child moves back past at most this many others, which bounds the work on a long list.
const FURTHEST_MOVE: usize = 32;
/// Boxes may overlap by this many pixels, and still follow one another.
const OVERLAP: f32 = 2.0;

pub fn children(page: &Page, id: NodeId) -> Vec<NodeId> {
    let shows = |&child: &NodeId| page.is_words(child) || page.subtree(child).len() > 1 || page.is_element(child);
    let mut children: Vec<NodeId> = page.children(id).filter(shows).collect();
    if !page.is_live() || children.len() < 2 || children.iter().any(|&child| !page.is_element(child)) {
        return children;
    }
    let list = page.as_row(children[0]).map(|row| row.list);
    if list.is_some() && children.iter().all(|&child| page.as_row(child).map(|row| row.list) == list) {
        children.sort_by_key(|&child| page.as_row(child).map(|row| row.index));
        return children;
    }
    let area = |node| page.rect(node).filter(|_| page.is_visible(node) && !page.is(node, Flags::FLOATING));
    for at in 1..children.len() {
        let Some(own) = area(children[at]) else { continue };
        let placed = (at.saturating_sub(FURTHEST_MOVE)..at).rev().filter_map(|to| Some((to, area(children[to])?)));
        if let Some((to, _)) = placed.take_while(|&(_, other)| comes_before(page, id, own, other)).last() {
            children[to..=at].rotate_right(1);
        }
    }
    children
}

/// It is straight above the other, or before it on one line.
fn comes_before(page: &Page, parent: NodeId, own: Rect, other: Rect) -> bool {
    let is_above = |one: Rect, other: Rect| one.y + one.height <= other.y + OVERLAP;
    let is_left = |one: Rect, other: Rect| one.x + one.width <= other.x + OVERLAP;
    let runs_rightwards = || {
        let mut attributes = page.lineage(parent).flat_map(|outer| page.raw_attrs(outer));
        attributes.find(|&(name, _)| name == "dir").is_none_or(|(_, way)| !way.eq_ignore_ascii_case("rtl"))
    };
    match (is_above(own, other) || is_above(other, own), is_left(own, other) || is_left(other, own)) {
        (true, false) => is_above(own, other),
        (false, true) => is_left(own, other) && runs_rightwards(),
        _ => false,
    }
}
