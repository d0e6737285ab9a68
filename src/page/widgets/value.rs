//! Finds the label of a value that is only read: a term, the cell before it, a lead-in, or the caption under a figure.

use crate::page::{Flags, NodeId, Page, Role, Tag};

/// How many of an element's nodes are looked through for its text.
const REACH: u32 = 40;

pub fn label(page: &Page, id: NodeId) -> Option<NodeId> {
    // A listing is called by the heading just over it, whatever buttons come between.
    let before = |outer| page.siblings_before(outer).find(|&other| page.is_element(other));
    if page.tag(id) == Tag::Pre
        && let Some(heading) = page.lineage(id).take(3).filter_map(before).find(|&other| page.is_heading(other))
    {
        return Some(heading);
    }
    let first_words = page.subtree(id).take(REACH as usize).find(|&node| page.is_words(node))?;
    if let Some(label) = label_under(page, id, first_words) {
        return Some(label);
    }
    let words = (first_words.saturating_sub(12)..first_words).rev().find(|&node| page.is_words(node))?;
    let meeting = page.meeting_point(id, words);
    let (label, value) = (page.branch(meeting, words)?, page.branch(meeting, id)?);
    let text = page.raw_text(words).trim();
    // A menu item's shortcut is no value.
    if text.len() > 60
        || (page.role(meeting).is_widget() && page.role(meeting) != Role::Link && !text.ends_with(':'))
        || page.subtree(label).len() > 12
        || page.is(words, Flags::UNRENDERED) != page.is(id, Flags::UNRENDERED)
    {
        return None;
    }
    let parts = || page.children(meeting).filter(|&child| page.is_element(child) || page.is_words(child));
    let is_pair = || parts().take(3).count() == 2 && page.subtree(value).len() <= 12 && page.tag(label) != Tag::Li;
    let marked = page.lineage(words).take_while(|&node| node != meeting).any(|node| {
        matches!(page.tag(node), Tag::Dt | Tag::Th | Tag::Label)
            || page.classes(node).any(|class| class.contains("label"))
    });
    // In a row of two cells, the first names the second even if it is a link.
    let is_link = !page.is_cell(label)
        && page.lineage(words).take_while(|&node| node != meeting).any(|node| page.is_widget(node));
    let has_letters = text.chars().any(char::is_alphabetic);
    (text.ends_with([':', '：']) || (has_letters && !is_link && (marked || is_pair()))).then_some(label)
}

/// The caption of a tile that shows a figure first: "42", then "Open tickets".
fn label_under(page: &Page, id: NodeId, figure: NodeId) -> Option<NodeId> {
    let (tile, text) = (page.parent(id).filter(|&tile| page.subtree(tile).len() <= 12)?, page.raw_text(figure));
    let is_figure = text.contains(|c: char| c.is_ascii_digit()) && text.matches(char::is_alphabetic).count() <= 1;
    let mut texts = page.words_in(tile);
    let label = (is_figure && texts.next() == Some(figure)).then(|| texts.next())??;
    let is_caption = page.raw_text(label).len() <= 60 && page.raw_text(label).trim().starts_with(char::is_alphabetic);
    let is_tile = !matches!(page.role(tile), Role::Row | Role::Cell | Role::Definition) && !page.tag(tile).is_inline();
    let label = page.branch(tile, label).filter(|&label| page.is_element(label) && label != id);
    label.filter(|&label| is_tile && is_caption && texts.next().is_none() && !page.is_control(label))
}
