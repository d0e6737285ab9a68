//! Sets typed values apart, once, as the page is built. Everything else asks for attributes by kind, so a value
//! marked here cannot reach a name, a prompt, a selector or the cache.

use super::{Attr, Flags, InputType, NodeId, Page, ROOT, Role, Tag};

/// How many wrappers of a field may mirror its value.
const MIRROR_REACH: usize = 4;
/// A shorter value turns up in other attributes by chance.
const SHORTEST_MIRROR: usize = 3;

impl Page {
    pub(super) fn mark_typed_values(&mut self) {
        let mut marks = Vec::new();
        for id in self.descendants(ROOT).filter(|&id| self.takes_typed_value(id)) {
            let value = self.attr(id, Attr::Value).or_else(|| self.children(id).next().map(|text| self.raw_text(text)));
            let value = value.unwrap_or_default().trim_ascii();
            let prompt = self.is_prompt(id, value);
            let indexes = |id: NodeId| self.node(id).attributes.start as usize..self.node(id).attributes.end as usize;
            for index in indexes(id) {
                let name = self.string(self.attributes[index].name);
                if name == "value" && prompt {
                    marks.push((index, Attr::Prompt));
                } else if name.contains("value") || name.contains("model") {
                    marks.push((index, Attr::Typed));
                }
            }
            let is_typed = self.tag(id) != Tag::Custom && self.input_type(id) != InputType::Hidden;
            if prompt || !is_typed || value.len() < SHORTEST_MIRROR {
                continue;
            }
            for index in self.lineage(id).take(1 + MIRROR_REACH).flat_map(indexes) {
                let attribute = self.attributes[index];
                let is_fixed =
                    matches!(attribute.kind, Attr::Id | Attr::Class | Attr::Name | Attr::Type | Attr::Placeholder);
                if !is_fixed && self.string(attribute.value).contains(value) {
                    marks.push((index, Attr::Typed));
                }
            }
        }
        for (index, kind) in marks {
            self.attributes[index].kind = kind;
        }
    }

    fn takes_typed_value(&self, id: NodeId) -> bool {
        match self.tag(id) {
            Tag::Input => !self.input_type(id).is_button() && !self.input_type(id).is_choice(),
            Tag::Textarea => true,
            Tag::Custom => !matches!(self.role(id), Role::Slider | Role::Spinbutton),
            _ => self.is(id, Flags::EDITOR) || matches!(self.role(id), Role::Textbox | Role::Searchbox),
        }
    }

    /// Older pages put the placeholder in `value`, and clear it in a handler that spells it out.
    fn is_prompt(&self, id: NodeId, value: &str) -> bool {
        let spelled_out = |kind| self.attr(id, kind).is_some_and(|handler| handler.contains(&format!("'{value}'")));
        self.input_type(id).is_fillable()
            && self.input_type(id) != InputType::Password
            && !value.is_empty()
            && [Attr::Onfocus, Attr::Onblur, Attr::Onclick].into_iter().any(spelled_out)
    }
}
