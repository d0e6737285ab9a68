//! Says whose a text is where no one element holds a row: in a flat or a nested list, under a row span, or in the
//! next row.

use super::{grammar::Relation, kind::Want, search::Search};
use crate::page::{Attr, NodeId, Role, Tag};

/// How many siblings apart two rows of a flat list may be.
const LONGEST_ROW: usize = 5;

impl Search<'_> {
    /// For an anchor such as "the row after Ada", how many rows further the element is.
    pub fn rows_on(&self, segment: usize) -> Option<i64> {
        let counts_rows = |before: usize| {
            matches!(self.query.segments[before].want, Some(Want::Row | Want::Card))
                && self.query.required(before).next().is_none()
        };
        segment.checked_sub(1).filter(|&before| counts_rows(before))?;
        match self.query.segments[segment].relation? {
            Relation::Under => Some(1),
            Relation::Above => Some(-1),
            _ => None,
        }
    }

    /// Whether the text is in the element's row, if the two are in siblings that do not say so themselves.
    /// `own` and `other` are those siblings.
    pub fn shares_row(&self, id: NodeId, own: NodeId, word: NodeId, other: NodeId) -> Option<bool> {
        let page = self.page;
        let row = page.ancestors(id).take(6).find(|&outer| page.role(outer) == Role::Row);
        if row.is_some_and(|row| page.ancestors(word).take(4).any(|cell| page.spans(cell, row))) {
            return Some(true);
        }
        if page.is_widget(id) && self.is_in_other_level(id, word) {
            return Some(false);
        }
        let has_control = |node| page.subtree(node).take(40).any(|inner| page.is_widget(inner));
        let is_bare =
            |node| page.words_in(node).take(8).all(|words| page.ancestors(words).take(4).any(|up| page.is_widget(up)));
        if !page.is_widget(id)
            || page.is_cell(own)
            || page.subtree(own).len() > 40
            || !is_bare(own)
            || has_control(other)
        {
            return None;
        }
        let is_fellow = |&sibling: &NodeId| {
            page.tag(sibling) == page.tag(own)
                && page.counterpart(id, own, sibling).is_some_and(|twin| self.is_twin(id, twin))
        };
        let has_content = |&node: &NodeId| page.words_in(node).next().is_some() || has_control(node);
        let before = page.siblings_before(own).filter(has_content).take(LONGEST_ROW).find(is_fellow);
        let after = page.siblings_after(own).filter(has_content).take(LONGEST_ROW).find(is_fellow);
        let list = page.parent(own).filter(|_| before.or(after).is_some())?;
        let last = page.branch(list, page.subtree(list).end - 1)?;
        let last = std::iter::once(last).chain(page.siblings_before(last)).find(has_content)?;
        let first = page.children(list).find(has_content)?;
        // A list that ends with a control names each row before it, and one that starts with it, after.
        match (is_fellow(&first), is_fellow(&last) || page.tag(other) == Tag::Dt) {
            _ if page.is_heading(other) => None,
            (false, true) => Some(word < id && before.is_none_or(|before| word > before)),
            (true, false) => Some(word > id && after.is_none_or(|after| word < after)),
            _ => None,
        }
    }

    /// Whether the text is in a reply to the element's comment, or the other way round, and each has such an element.
    fn is_in_other_level(&self, id: NodeId, word: NodeId) -> bool {
        let page = self.page;
        let is_item = |&outer: &NodeId| matches!(page.role(outer), Role::Listitem | Role::Article | Role::Treeitem);
        let item = |node| page.ancestors(node).take(5).find(is_item);
        item(id).zip(item(word)).is_some_and(|(own, other)| {
            own != other
                && (page.contains(own, other) || page.contains(other, own))
                && self
                    .query
                    .terms
                    .iter()
                    .filter(|term| term.is_deciding && term.segment > 0)
                    .all(|term| term.segment == 1)
                && (page.contains(own, other) && page.role(other) == Role::Article
                    || page.counterpart(id, own, other).is_some_and(|twin| self.is_twin(id, twin)))
        })
    }

    /// Whether the text names an item of a tree that is neither the element's nor a folder that holds it.
    pub fn is_in_other_branch(&self, segment: usize, id: NodeId, word: NodeId) -> bool {
        let page = self.page;
        let item = |node| page.lineage(node).take(5).find(|&outer| page.role(outer) == Role::Treeitem);
        matches!(self.query.segments[segment].relation, Some(Relation::Inside | Relation::Under))
            && item(id).and(item(word)).is_some_and(|named| !page.contains(named, id))
    }

    fn is_twin(&self, id: NodeId, other: NodeId) -> bool {
        let page = self.page;
        let says = |node| {
            let said = [Attr::AriaLabel, Attr::Title, Attr::Value].into_iter().find_map(|kind| page.attr(node, kind));
            said.or_else(|| page.words_in(node).next().map(|words| page.raw_text(words).trim()))
        };
        page.is_control(other)
            && says(other) == says(id)
            && (says(id).is_some() || page.attr(other, Attr::Class) == page.attr(id, Attr::Class))
    }
}
