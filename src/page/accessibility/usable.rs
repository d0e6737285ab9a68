//! Whether an element can take an action, and if not, why not.

use std::fmt;

use crate::page::{Attr, Flags, InputType, NodeId, Page, Tag};
use crate::proto::Action;
use crate::text::{clip, squeeze};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Obstacle {
    /// It can never take the action; this says what the action needs.
    WrongKind(&'static str),
    Hidden,
    Covered,
    Inert,
    Disabled,
    ReadOnly,
    NoSuchOption,
}

impl fmt::Display for Obstacle {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::WrongKind(needed) => return write!(out, "is not {needed}"),
            Self::Hidden => "is hidden",
            Self::Covered => "is covered by a modal or another overlay",
            Self::Inert => "is inert",
            Self::Disabled => "is disabled",
            Self::ReadOnly => "is read-only",
            Self::NoSuchOption => "has no such enabled option",
        })
    }
}

impl Page {
    /// What the action needs and this element is not.
    pub fn wrong_kind(&self, id: NodeId, action: Action) -> Option<&'static str> {
        let (fits, needed) = match action {
            Action::Fill => (self.is_fillable(id), "a text input, a textarea or an editor"),
            Action::Select => (self.tag(id) == Tag::Select, "a real select element"),
            Action::Check => {
                (self.role(id).is_checkable() || self.input_type(id).is_choice(), "a checkbox, a radio or a switch")
            }
            Action::Upload => (self.input_type(id) == InputType::File, "a file input"),
            _ => return None,
        };
        (!fits).then_some(needed)
    }

    pub fn is_fillable(&self, id: NodeId) -> bool {
        self.input_type(id).is_fillable() || self.tag(id) == Tag::Textarea || self.is(id, Flags::EDITOR)
    }

    /// `option` is the label or value that a select must offer; empty for any.
    pub fn obstacle(&self, id: NodeId, action: Action, option: &str) -> Option<Obstacle> {
        if let Some(needed) = self.wrong_kind(id, action) {
            return Some(Obstacle::WrongKind(needed));
        }
        let acts = !matches!(action, Action::Unspecified | Action::Read | Action::Inspect);
        let checks = [
            (!matches!(action, Action::Upload | Action::Inspect) && !self.is_visible(id), Obstacle::Hidden),
            (acts && self.is(id, Flags::INERT), Obstacle::Inert),
            (acts && action != Action::Upload && self.is(id, Flags::COVERED), Obstacle::Covered),
            (acts && action != Action::Hover && self.in_disabled_control(id), Obstacle::Disabled),
            (
                action == Action::Fill
                    && (self.has_attr(id, Attr::Readonly) || self.attr_is(id, Attr::AriaReadonly, "true")),
                Obstacle::ReadOnly,
            ),
            (action == Action::Select && !option.is_empty() && !self.offers(id, option), Obstacle::NoSuchOption),
        ];
        checks.into_iter().find_map(|(blocked, obstacle)| blocked.then_some(obstacle))
    }

    fn in_disabled_control(&self, id: NodeId) -> bool {
        self.is_disabled(id)
            || (self.tag(id) == Tag::Label
                && self.labelled_control(id).is_some_and(|control| self.is_disabled(control)))
            || self
                .ancestors(id)
                .any(|node| matches!(self.tag(node), Tag::Button | Tag::Select) && self.is_disabled(node))
    }

    fn offers(&self, select: NodeId, option: &str) -> bool {
        let label = squeeze(option);
        self.options(select)
            .filter(|&id| !self.is(id, Flags::DISABLED))
            .any(|id| self.attr(id, Attr::Value) == Some(option) || squeeze(&self.name(id)) == label)
    }

    /// The visible control that shows a hidden element.
    pub fn revealer(&self, id: NodeId) -> Option<NodeId> {
        self.lineage(id).find_map(|node| {
            let closed = self.tag(node) == Tag::Details && !self.has_attr(node, Attr::Open);
            let summary = self.children(node).take_while(|_| closed).find(|&child| self.tag(child) == Tag::Summary);
            let controller = self.controller(node).filter(|_| !self.is_visible(node));
            summary.or(controller).filter(|&control| self.is_visible(control))
        })
    }

    /// The visible parts of `scope` whose contents are not in the page.
    pub fn unseen(&self, scope: NodeId) -> Vec<String> {
        let kinds = [
            ("canvas", &[Tag::Canvas][..]),
            ("frame that was not captured", &[Tag::Iframe, Tag::Frame]),
            ("embedded object", &[Tag::Object, Tag::Embed]),
        ];
        let mut parts = Vec::new();
        for (what, tags) in kinds {
            let elements = tags.iter().flat_map(|&tag| self.with_tag(tag)).filter(|&&id| self.contains(scope, id));
            for &id in elements.filter(|&&id| self.is_visible(id) && self.content_document(id).is_none()).take(10) {
                let name = clip(&self.name(id), 60);
                parts.push(if name.is_empty() { format!("a {what}") } else { format!("a {what}: {name:?}") });
            }
        }
        let shadow = |host| format!("a declarative shadow root: <{}>", clip(self.tag_name(host), 60));
        parts.extend(self.declared_hosts(scope).take(10).map(shadow));
        parts
    }
}
