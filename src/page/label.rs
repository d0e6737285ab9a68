//! The text that labels an element by standing next to it, where the markup makes no connection.

use super::{Attr, Flags, InputType, NodeId, Page, Role, Tag};

/// A label is no longer than this, in bytes.
const LONGEST: usize = 120;
/// How many nodes to look through on either side.
const REACH: u32 = 40;

impl Page {
    /// What an element is called: its accessible name, or else the label beside it, or else its text.
    pub fn caption(&self, id: NodeId) -> String {
        let name = self.name(id);
        if !name.trim().is_empty() {
            name
        } else if self.is_field(id) {
            let prompt = || self.attr(id, Attr::Prompt).map(str::to_owned);
            self.field_label(id).map(|label| self.text(label, LONGEST)).or_else(prompt).unwrap_or_default()
        } else {
            self.text(id, 200)
        }
    }

    /// The node whose text stands beside a field: before it, or after a checkbox or radio.
    pub fn field_label(&self, id: NodeId) -> Option<NodeId> {
        if let Some(cell) = self.cell_above(id) {
            return Some(cell);
        }
        let after = || self.nearest_words(id, (self.subtree(id).end..self.node_count() as NodeId).take(REACH as usize));
        let before = || self.nearest_words(id, (id.saturating_sub(REACH)..id).rev());
        let closeness = |words: NodeId| self.meeting_point(id, words);
        let words = match (before(), after()) {
            (Some(before), Some(after)) if self.role(id).is_checkable() => {
                Some(if closeness(after) >= closeness(before) { after } else { before })
            }
            // A floating label follows its field inside one wrapper.
            (before, Some(after))
                if before.is_none_or(|words| closeness(after) > closeness(words))
                    && (self.is_label_for_none(after) || self.is_floating(id, closeness(after), before)) =>
            {
                Some(after)
            }
            (None, after) if self.role(id).is_checkable() => after,
            (before, _) => before,
        }?;
        // A label's cell or block may go on with a type or a hint.
        let is_block = |outer| {
            let row = self.parent(outer).map_or(0..0, |row| self.subtree(row));
            let is_title = |node| (Tag::H1..=Tag::H2).contains(&self.tag(node));
            row.len() < REACH as usize
                && self.words_in(outer).count() == 2
                && !row.into_iter().any(|node| node != id && self.is_field(node) || is_title(node))
        };
        let cell = self.ancestors(words).take_while(|&outer| !self.contains(outer, id)).last().filter(|&outer| {
            (matches!(self.role(outer), Role::Cell | Role::Rowheader) || is_block(outer))
                && self.subtree(outer).len() < REACH as usize
                && !self.subtree(outer).any(|node| self.is_widget(node))
        });
        let is_word = |&node: &NodeId| self.raw_text(node).contains(char::is_alphanumeric);
        Some(self.widen(cell.and_then(|cell| self.words_in(cell).find(is_word)).unwrap_or(words), id))
    }

    /// Whether the field's wrapper is one of several that each end with their label.
    fn is_floating(&self, id: NodeId, wrapper: NodeId, before: Option<NodeId>) -> bool {
        let ends_with_label = |wrapper: NodeId| {
            let mut parts = self.subtree(wrapper).filter(|&node| self.is_field(node) || self.is_words(node));
            self.subtree(wrapper).len() < REACH as usize
                && parts.next().is_some_and(|first| self.is_field(first))
                && parts.next().is_some_and(|second| self.is_words(second))
                && !parts.any(|node| self.is_field(node))
        };
        let earlier = before.and_then(|words| self.branch(self.meeting_point(id, words), words));
        let own = self.lineage(wrapper).take(3).find(|&outer| self.place(outer).is_some());
        let next = own.and_then(|own| self.siblings_after(own).find(|&next| self.is_element(next)));
        ends_with_label(wrapper) && (before.is_none() || earlier.into_iter().chain(next).any(ends_with_label))
    }

    fn is_label_for_none(&self, words: NodeId) -> bool {
        self.ancestors(words)
            .take(3)
            .any(|node| self.tag(node) == Tag::Label || self.classes(node).any(|class| class.contains("label")))
    }

    /// The first words along `nodes`, unless another field, or another field's label, comes first.
    fn nearest_words(&self, id: NodeId, nodes: impl Iterator<Item = NodeId>) -> Option<NodeId> {
        let hidden = self.is(id, Flags::UNRENDERED);
        let form = self.ancestors(id).find(|&node| self.tag(node) == Tag::Form);
        for node in nodes.filter(|&node| (hidden || !self.is(node, Flags::UNRENDERED)) && !self.contains(node, id)) {
            if self.is_field(node) || self.input_type(node).is_button() {
                return None;
            }
            if !self.is_words(node) || !self.raw_text(node).chars().any(char::is_alphanumeric) {
                continue;
            }
            let apart = |outer: &NodeId| !self.contains(*outer, id);
            let taken = self.ancestors(node).take_while(apart).any(|outer| match self.tag(outer) {
                Tag::Label => self.labelled_control(outer).is_some_and(|control| control != id),
                Tag::Select | Tag::Button => true,
                _ => false,
            });
            let is_link = self.ancestors(node).take_while(apart).any(|outer| self.role(outer) == Role::Link);
            if is_link && !self.role(id).is_checkable() {
                continue;
            }
            return (!taken && form.is_none_or(|form| self.contains(form, node))).then_some(node);
        }
        None
    }

    /// From a text node up to the short phrase that it is part of.
    fn widen(&self, words: NodeId, field: NodeId) -> NodeId {
        let mut label = words;
        for outer in self.ancestors(words).take_while(|&outer| !self.contains(outer, field)) {
            let small = self.subtree(outer).len() <= 16 && !self.subtree(outer).any(|node| self.is_field(node));
            if !small || !self.tag(label).is_inline() {
                break;
            }
            label = outer;
        }
        label
    }

    /// The node whose text says what a value is: a term, the cell before it, or a lead-in such as "Total:".
    pub fn value_label(&self, id: NodeId) -> Option<NodeId> {
        let first_words = self.subtree(id).take(REACH as usize).find(|&node| self.is_words(node))?;
        if let Some(label) = self.label_under(id, first_words) {
            return Some(label);
        }
        let words = (first_words.saturating_sub(12)..first_words).rev().find(|&node| self.is_words(node))?;
        let meeting = self.meeting_point(id, words);
        let (label, value) = (self.branch(meeting, words)?, self.branch(meeting, id)?);
        let text = self.raw_text(words).trim();
        if text.len() > 60
            || self.subtree(label).len() > 12
            || self.is(words, Flags::UNRENDERED) != self.is(id, Flags::UNRENDERED)
        {
            return None;
        }
        let parts = || self.children(meeting).filter(|&child| self.is_element(child) || self.is_words(child));
        let is_pair = || parts().take(3).count() == 2 && self.subtree(value).len() <= 12 && self.tag(label) != Tag::Li;
        let marked = self.lineage(words).take_while(|&node| node != meeting).any(|node| {
            matches!(self.tag(node), Tag::Dt | Tag::Th | Tag::Label)
                || self.classes(node).any(|class| class.contains("label"))
        });
        let is_link = self.lineage(words).take_while(|&node| node != meeting).any(|node| self.is_widget(node));
        let has_letters = text.chars().any(char::is_alphabetic);
        (text.ends_with([':', '：']) || (has_letters && !is_link && (marked || is_pair()))).then_some(label)
    }

    /// The caption of a tile that shows a figure first: "42", then "Open tickets".
    fn label_under(&self, id: NodeId, figure: NodeId) -> Option<NodeId> {
        let (tile, text) = (self.parent(id).filter(|&tile| self.subtree(tile).len() <= 12)?, self.raw_text(figure));
        let is_figure = text.contains(|c: char| c.is_ascii_digit()) && text.matches(char::is_alphabetic).count() <= 1;
        let mut texts = self.words_in(tile);
        let label = (is_figure && texts.next() == Some(figure)).then(|| texts.next())??;
        let is_caption =
            self.raw_text(label).len() <= 60 && self.raw_text(label).trim().starts_with(char::is_alphabetic);
        let is_tile =
            !matches!(self.role(tile), Role::Row | Role::Cell | Role::Definition) && !self.tag(tile).is_inline();
        let label = self.branch(tile, label).filter(|&label| self.is_element(label) && label != id);
        label.filter(|&label| is_tile && is_caption && texts.next().is_none() && !self.is_control(label))
    }

    /// What kind of value a field takes, as clients name it; empty for other elements.
    pub fn field_type(&self, id: NodeId) -> &str {
        match self.tag(id) {
            Tag::Select | Tag::Textarea => self.tag(id).as_str(),
            _ if self.is(id, Flags::EDITOR) => "contenteditable",
            _ if self.input_type(id) == InputType::NotInput && self.role(id).is_checkable() => self.role(id).as_str(),
            _ => self.input_type(id).as_str(),
        }
    }
}
