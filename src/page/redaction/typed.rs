//! Sets typed values apart, once, as the page is built. Everything else asks for attributes by kind, so a value
//! marked here cannot reach a name, a prompt, a selector or the cache.

use crate::page::{Attr, Flags, InputType, NodeId, Page, ROOT, Role, Tag, redaction::copies::Value};

/// A shorter value turns up elsewhere by chance.
const SHORTEST_COPY: usize = 3;
/// Of an editor's lines, this many are looked for elsewhere.
const MOST_LINES: usize = 16;
/// A custom element whose name ends so has a value that its author chose.
const CHOICE_ENDINGS: [&str; 7] = ["option", "radio", "checkbox", "switch", "button", "item", "tab"];

impl Page {
    pub(in crate::page) fn mark_typed_values(&mut self) {
        let fields: Vec<NodeId> = self.descendants(ROOT).filter(|&id| self.takes_typed_value(id)).collect();
        let (mut values, mut editors) = (Vec::new(), Vec::new());
        for id in fields {
            let is_editor = !self.is(id, Flags::TYPED) && self.seal(id);
            let value = self.filled_attr(id, Attr::Value).unwrap_or_default();
            let prompt = self.is_prompt(id, value);
            if !prompt && !self.is(id, Flags::TYPED) && self.is_typed_by_user(id) {
                let texts = self.descendants(id).filter(|&node| is_editor && self.is(node, Flags::TYPED));
                let lines = texts.flat_map(|node| self.raw_text(node).lines()).map(str::trim);
                let typed = [value].into_iter().chain(lines).filter(|line| line.len() >= SHORTEST_COPY);
                values.extend(typed.take(MOST_LINES).map(|text| Value::new(self, id, text)));
            }
            editors.extend(is_editor.then_some(id));
            for index in self.attribute_indexes(id) {
                let name = self.string(self.attributes[index].name);
                if name == "value" && prompt {
                    self.attributes[index].kind = Attr::Prompt;
                } else if name.contains("value") || name.contains("model") {
                    self.attributes[index].kind = Attr::Typed;
                }
            }
        }
        self.hide_copies(&values, &editors);
    }

    fn takes_typed_value(&self, id: NodeId) -> bool {
        match self.tag(id) {
            Tag::Input => !self.input_type(id).is_button() && !self.input_type(id).is_choice(),
            Tag::Custom => !matches!(self.role(id), Role::Slider | Role::Spinbutton),
            _ => self.holds_typed_text(id),
        }
    }

    fn holds_typed_text(&self, id: NodeId) -> bool {
        self.tag(id) == Tag::Textarea
            || self.is(id, Flags::EDITOR)
            || matches!(self.role(id), Role::Textbox | Role::Searchbox)
    }

    /// Flags what a text box holds as typed, and says whether it is one. A box that only wraps the real field keeps
    /// its elements.
    fn seal(&mut self, id: NodeId) -> bool {
        if !self.holds_typed_text(id) {
            return false;
        }
        let wraps = self.descendants(id).any(|node| self.is_fillable(node));
        for node in self.descendants(id) {
            if !wraps || (self.tag(node) == Tag::Text && self.parent(node) == Some(id)) {
                self.nodes[node as usize].flags |= Flags::TYPED;
            }
        }
        true
    }

    fn is_typed_by_user(&self, id: NodeId) -> bool {
        let is_choice = || CHOICE_ENDINGS.iter().any(|ending| self.tag_name(id).ends_with(ending));
        match self.tag(id) {
            Tag::Custom => self.holds_typed_text(id) || !(self.role(id).is_checkable() || is_choice()),
            _ => self.input_type(id) != InputType::Hidden,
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
