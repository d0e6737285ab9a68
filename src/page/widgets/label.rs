//! Finds the label of a field where the markup makes no connection. A field may be a custom select, an editor in a
//! frame, or one digit of a code.

use super::Widget;
use crate::page::{Attr, Flags, NodeId, Page, Role, Tag};

/// A label is no longer than this, in bytes.
pub const LONGEST: usize = 120;
/// How many nodes to look through on either side.
const REACH: u32 = 40;
/// How many wrappers a library may put around one field, and how many nodes they may hold with an editor's toolbar.
const MOST_WRAPPERS: usize = 10;
const LARGEST_WRAPPER: usize = 600;
/// A code has at least this many boxes.
const SHORTEST_CODE: usize = 3;

pub fn of_field(page: &Page, id: NodeId) -> Option<NodeId> {
    let id = first_code_box(page, id).unwrap_or(id);
    // An editor that is a frame's whole body is labelled where the frame is.
    let id = page.owner(id).filter(|_| page.tag(id) == Tag::Body).unwrap_or(id);
    let is_choice = page.role(id).is_checkable();
    if is_choice && page.role(id) != Role::Switch && page.words_in(id).next().is_some() {
        return None;
    }
    cell_above(page, id)
        .or_else(|| (!is_choice).then(|| of_wrapper(page, id)).flatten())
        .or_else(|| beside(page, id))
        .or_else(|| of_wrapper(page, id))
}

/// The wrappers that hold this field and no other, the innermost first.
fn wrappers(page: &Page, id: NodeId) -> impl Iterator<Item = NodeId> {
    let is_other = move |node: NodeId| {
        page.is_field(node)
            && page.is_visible(node)
            && !page.is(node, Flags::ARIA_HIDDEN)
            && !page.contains(node, id)
            && !page.contains(id, node)
            && !page.widgets_around(node).contains(Widget::TOOLBAR)
            && first_code_box(page, node) != Some(id)
    };
    let is_its_alone = move |&outer: &NodeId| {
        page.subtree(outer).len() <= LARGEST_WRAPPER
            && page.tag(outer) != Tag::Body
            && !page.subtree(outer).any(is_other)
    };
    page.lineage(id).take(MOST_WRAPPERS).take_while(is_its_alone)
}

/// The marked label that comes just before one of the field's wrappers, and that labels nothing else that shows.
fn of_wrapper(page: &Page, id: NodeId) -> Option<NodeId> {
    let is_free_label = |&node: &NodeId| {
        let is_marked = matches!(page.tag(node), Tag::Label | Tag::Legend)
            || page.classes(node).any(|class| class.ends_with("label") || class.ends_with("Label"));
        let is_taken = || {
            page.tag(node) == Tag::Label
                && page.labelled_control(node).is_some_and(|control| {
                    control != id && page.is_visible(control) && !page.is(control, Flags::ARIA_HIDDEN)
                })
        };
        is_marked && !page.is(node, Flags::UNRENDERED) && page.words_in(node).next().is_some() && !is_taken()
    };
    let is_trim = |&node: &NodeId| {
        !page.is_visible(node)
            || page.widget(node).contains(Widget::TOOLBAR)
            || !page.subtree(node).any(|inner| page.is_words(inner) || page.is_field(inner))
    };
    wrappers(page, id).find_map(|wrapper| {
        let before = page.siblings_before(wrapper).take(REACH as usize).find(|node| !is_trim(node))?;
        let is_small =
            page.subtree(before).len() < REACH as usize && !page.subtree(before).any(|node| page.is_field(node));
        page.subtree(before).find(is_free_label).filter(|_| is_small)
    })
}

pub fn shown_choice(page: &Page, id: NodeId) -> String {
    let label = page.labels(id).first().copied().or_else(|| of_field(page, id));
    let is_box = |&outer: &NodeId| {
        page.subtree(outer).len() <= REACH as usize && label.is_none_or(|label| !page.contains(outer, label))
    };
    let boxes = wrappers(page, id).take(4).take_while(is_box);
    boxes.map(|outer| page.text(outer, LONGEST)).find(|text| !text.is_empty()).unwrap_or_default()
}

pub fn first_code_box(page: &Page, id: NodeId) -> Option<NodeId> {
    let is_box = |&node: &NodeId| {
        page.input_type(node).is_fillable()
            && (page.attr_is(node, Attr::Maxlength, "1") || page.attr_is(node, Attr::Autocomplete, "one-time-code"))
    };
    let boxes =
        |outer| page.within(outer, page.with_tag(Tag::Input)).iter().copied().take(REACH as usize).filter(is_box);
    let mut groups = page.ancestors(id).take(if is_box(&id) { 4 } else { 0 });
    groups.find(|&outer| boxes(outer).count() >= SHORTEST_CODE).and_then(|group| boxes(group).next())
}

/// The cell that labels a field in a row of nothing but fields, under a row of nothing but words.
fn cell_above(page: &Page, field: NodeId) -> Option<NodeId> {
    let cell = page.ancestors(field).take(3).find(|&outer| page.is_cell(outer))?;
    let row = page.parent(cell).filter(|&row| page.subtree(row).len() < LARGEST_WRAPPER)?;
    let fields = |cell| page.subtree(cell).filter(|&node| page.is_field(node)).count();
    let is_bare = |cell| fields(cell) == 1 && page.text(cell, 8).is_empty();
    let count =
        Some(page.child_elements(row).count()).filter(|&count| count > 1 && page.child_elements(row).all(is_bare))?;
    let above = page.siblings_before(row).find(|&earlier| page.is_element(earlier))?;
    let are_labels = page.subtree(above).len() < LARGEST_WRAPPER
        && page.child_elements(above).count() == count
        && fields(above) == 0;
    let label = page.child_elements(above).nth(page.child_elements(row).position(|other| other == cell)?);
    label.filter(|&label| are_labels && page.words_in(label).next().is_some())
}

/// The node whose text stands beside a field: before it, or after a checkbox or radio.
fn beside(page: &Page, id: NodeId) -> Option<NodeId> {
    let after = || nearest_words(page, id, (page.subtree(id).end..page.node_count() as NodeId).take(REACH as usize));
    let before = || nearest_words(page, id, (id.saturating_sub(REACH)..id).rev());
    let closeness = |words: NodeId| page.meeting_point(id, words);
    let words = match (before(), after()) {
        (Some(before), Some(after)) if page.role(id).is_checkable() => {
            Some(if closeness(after) >= closeness(before) { after } else { before })
        }
        // A floating label follows its field inside one wrapper.
        (before, Some(after))
            if before.is_none_or(|words| closeness(after) > closeness(words))
                && (is_label_for_none(page, after) || is_floating(page, id, closeness(after), before)) =>
        {
            Some(after)
        }
        (None, after) if page.role(id).is_checkable() => after,
        (before, _) => before,
    }?;
    // A label's cell or block may go on with a type or a hint.
    let is_block = |outer| {
        let row = page.parent(outer).map_or(0..0, |row| page.subtree(row));
        let is_title = |node| (Tag::H1..=Tag::H2).contains(&page.tag(node));
        row.len() < REACH as usize
            && page.words_in(outer).count() == 2
            && !row.into_iter().any(|node| node != id && page.is_field(node) || is_title(node))
    };
    let cell = page.ancestors(words).take_while(|&outer| !page.contains(outer, id)).last().filter(|&outer| {
        (matches!(page.role(outer), Role::Cell | Role::Rowheader) || is_block(outer))
            && page.subtree(outer).len() < REACH as usize
            && !page.subtree(outer).any(|node| page.is_widget(node))
    });
    let is_word = |&node: &NodeId| page.raw_text(node).contains(char::is_alphanumeric);
    Some(widen(page, cell.and_then(|cell| page.words_in(cell).find(is_word)).unwrap_or(words), id))
}

/// Whether the field's wrapper is one of several that each end with their label.
fn is_floating(page: &Page, id: NodeId, wrapper: NodeId, before: Option<NodeId>) -> bool {
    let ends_with_label = |wrapper: NodeId| {
        let mut parts = page.subtree(wrapper).filter(|&node| page.is_field(node) || page.is_words(node));
        page.subtree(wrapper).len() < REACH as usize
            && parts.next().is_some_and(|first| page.is_field(first))
            && parts.next().is_some_and(|second| page.is_words(second))
            && !parts.any(|node| page.is_field(node))
    };
    let earlier = before.and_then(|words| page.branch(page.meeting_point(id, words), words));
    let own = page.lineage(wrapper).take(3).find(|&outer| page.as_row(outer).is_some());
    let next = own.and_then(|own| page.siblings_after(own).find(|&next| page.is_element(next)));
    ends_with_label(wrapper) && (before.is_none() || earlier.into_iter().chain(next).any(ends_with_label))
}

fn is_label_for_none(page: &Page, words: NodeId) -> bool {
    page.ancestors(words)
        .take(3)
        .any(|node| page.tag(node) == Tag::Label || page.classes(node).any(|class| class.contains("label")))
}

/// The first words along `nodes`, unless another field, or another field's label, comes first.
fn nearest_words(page: &Page, id: NodeId, nodes: impl Iterator<Item = NodeId>) -> Option<NodeId> {
    let hidden = page.is(id, Flags::UNRENDERED);
    let form = page.ancestors(id).find(|&node| page.tag(node) == Tag::Form);
    for node in nodes.filter(|&node| (hidden || !page.is(node, Flags::UNRENDERED)) && !page.contains(node, id)) {
        if page.is_field(node) || page.input_type(node).is_button() {
            return None;
        }
        if !page.is_words(node) || !page.raw_text(node).chars().any(char::is_alphanumeric) {
            continue;
        }
        let apart = |outer: &NodeId| !page.contains(*outer, id);
        let taken = page.ancestors(node).take_while(apart).any(|outer| match page.tag(outer) {
            Tag::Label => page.labelled_control(outer).is_some_and(|control| control != id),
            Tag::Select | Tag::Button => true,
            _ => page.is_field(outer),
        });
        let is_link = page.ancestors(node).take_while(apart).any(|outer| page.role(outer) == Role::Link);
        if is_link && !page.role(id).is_checkable() {
            continue;
        }
        return (!taken && form.is_none_or(|form| page.contains(form, node))).then_some(node);
    }
    None
}

/// From a text node up to the short phrase that it is part of.
fn widen(page: &Page, words: NodeId, field: NodeId) -> NodeId {
    let mut label = words;
    for outer in page.ancestors(words).take_while(|&outer| !page.contains(outer, field)) {
        let small = page.subtree(outer).len() <= 16 && !page.subtree(outer).any(|node| page.is_field(node));
        if !small || !page.tag(label).is_inline() {
            break;
        }
        label = outer;
    }
    label
}
