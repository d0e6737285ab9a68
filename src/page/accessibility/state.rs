//! Works out what is hidden, blocked, disabled or checked.
//!
//! A browser's facts beat the markup's. From markup alone this is slow to call something hidden: it reads inline
//! styles only, and only an open `<dialog aria-modal>` blocks the rest of the page.

use crate::page::{Attr, InputType, NodeId, Page, ROOT, Role, Tag};

bitflags::bitflags! {
    #[derive(Debug, Clone, Copy, PartialEq, Eq)]
    pub struct Flags: u32 {
        /// `display: none` on it or an ancestor, or the like. Nothing inside can undo it.
        const UNDISPLAYED = 1;
        /// Undisplayed, or `visibility: hidden`.
        const UNRENDERED = 1 << 1;
        /// Moved far off the screen.
        const OFFSCREEN = 1 << 2;
        /// Its own box has no area.
        const EMPTY_BOX = 1 << 3;
        const INERT = 1 << 4;
        /// Behind a modal or another overlay.
        const COVERED = 1 << 5;
        /// Matches `:disabled`.
        const DISABLED = 1 << 6;
        const ARIA_DISABLED = 1 << 7;
        const ARIA_HIDDEN = 1 << 8;
        const CHECKED = 1 << 9;
        const SELECTED = 1 << 10;
        const FOCUSED = 1 << 11;
        const POINTER = 1 << 12;
        /// Matches `:modal`.
        const MODAL = 1 << 13;
        /// It is, or is inside, something that says it is modal.
        const IN_MODAL = 1 << 14;
        const FOREIGN = 1 << 15;
        /// Inside a `textarea`, an editor or another text box, or an echo of one: the user's own content.
        const TYPED = 1 << 16;
        const HAS_BOX = 1 << 17;
        /// A document in quirks mode.
        const QUIRKS = 1 << 18;
        /// The element on which `contenteditable` starts.
        const EDITOR = 1 << 19;
        /// Inside a disabled fieldset, and not in its legend.
        const IN_DISABLED_FIELDSET = 1 << 20;
        /// Its inline style takes it out of the line.
        const BLOCK = 1 << 21;
        /// Its position is fixed or absolute, so that it may lie over the page.
        const FLOATING = 1 << 22;
        /// It moves without end, as a spinner does.
        const ANIMATED = 1 << 23;
    }
}

const INHERITED: Flags = Flags::UNDISPLAYED
    .union(Flags::OFFSCREEN)
    .union(Flags::INERT)
    .union(Flags::COVERED)
    .union(Flags::ARIA_DISABLED)
    .union(Flags::ARIA_HIDDEN)
    .union(Flags::IN_MODAL)
    .union(Flags::TYPED)
    .union(Flags::IN_DISABLED_FIELDSET);

/// An offset past this many pixels is a way of hiding, not a scrolled list.
pub(super) const FAR_OFFSCREEN: f32 = -4999.0;
/// The same for a field to type in, which is no carousel. Traps for robots are hidden so.
pub(super) const FIELD_OFFSCREEN: f32 = -499.0;

impl Page {
    /// Whether a user can see it, as far as the page tells.
    pub fn is_visible(&self, id: NodeId) -> bool {
        let shows = |id| !self.is(id, Flags::UNRENDERED | Flags::OFFSCREEN | Flags::EMPTY_BOX);
        let under_styled_label = || {
            self.input_type(id).is_choice()
                && !self.is(id, Flags::UNRENDERED)
                && self.labels(id).iter().any(|&label| shows(label))
        };
        shows(id) || under_styled_label()
    }

    pub fn is_disabled(&self, id: NodeId) -> bool {
        self.is(id, Flags::DISABLED | Flags::ARIA_DISABLED)
    }

    pub fn is_checked(&self, id: NodeId) -> bool {
        self.is(id, Flags::CHECKED | Flags::SELECTED) || self.attr_is(id, Attr::AriaChecked, "true")
    }

    /// Its markup says that it is the current one of its kind, as a menu's item for this page does.
    pub fn is_marked_current(&self, id: NodeId) -> bool {
        let says_so = |class: &str| matches!(class.rsplit(['-', '_']).next(), Some("active" | "current" | "selected"));
        self.attr(id, Attr::AriaCurrent).is_some_and(|current| current != "false") || self.classes(id).any(says_so)
    }

    pub(in crate::page) fn derive_state(&mut self) {
        let mut modal = None;
        for id in self.descendants(ROOT) {
            let flags = self.state(id);
            self.nodes[id as usize].flags = flags;
            if !self.is_element(id) {
                continue;
            }
            self.nodes[id as usize].role = self.compute_role(id);
            let declared = !self.live && self.tag(id) == Tag::Dialog && self.attr_is(id, Attr::AriaModal, "true");
            if (declared || flags.contains(Flags::MODAL))
                && !flags.contains(Flags::UNRENDERED)
                && self.document(id) == ROOT
            {
                modal = Some(id);
            }
        }
        // Of several modals the markup does not say which is on top; a browser has marked what is covered.
        if let Some(modal) = modal {
            for id in self.descendants(ROOT) {
                if !self.is(id, Flags::IN_MODAL) && !self.contains(id, modal) {
                    self.nodes[id as usize].flags |= Flags::COVERED;
                }
            }
        }
        if !self.live {
            self.settle_choices();
        }
    }

    fn state(&self, id: NodeId) -> Flags {
        let (node, parent) = (self.node(id), self.node(self.node(id).parent));
        let mut flags = node.flags | (parent.flags & INHERITED);
        // The top layer is out of its ancestors' reach.
        if node.flags.contains(Flags::MODAL) {
            flags.remove(Flags::INERT | Flags::COVERED | Flags::OFFSCREEN);
        }
        if parent.flags.contains(Flags::EDITOR) || parent.tag == Tag::Textarea {
            flags |= Flags::TYPED;
        }
        if parent.tag == Tag::Details && node.tag != Tag::Summary && !self.has_attr(node.parent, Attr::Open) {
            flags |= Flags::UNDISPLAYED;
        }
        if parent.tag == Tag::Fieldset && node.tag != Tag::Legend && self.has_attr(node.parent, Attr::Disabled) {
            flags |= Flags::IN_DISABLED_FIELDSET;
        }
        if !self.live || !node.tag.is_element() {
            flags |= parent.flags & Flags::UNRENDERED;
        }
        if node.tag == Tag::Document {
            flags.set(Flags::UNDISPLAYED, !self.is_visible(node.parent));
            flags.remove(Flags::TYPED | Flags::IN_DISABLED_FIELDSET);
        }
        if node.tag.is_element() {
            self.read_attributes(id, &mut flags);
        }
        if let Some(rect) = self.rect(id).filter(|_| !matches!(node.tag, Tag::Option | Tag::Optgroup)) {
            flags.set(Flags::EMPTY_BOX, rect.width <= 0.0 || rect.height <= 0.0);
            flags.set(
                Flags::OFFSCREEN,
                flags.contains(Flags::OFFSCREEN)
                    || rect.x + rect.width < FAR_OFFSCREEN
                    || self.is_typed_in(id)
                        && (rect.y + rect.height).min(rect.x + rect.width) < FIELD_OFFSCREEN
                        && self.attr_is(id, Attr::Tabindex, "-1"),
            );
        }
        if flags.contains(Flags::MODAL) {
            flags |= Flags::IN_MODAL;
        }
        if flags.contains(Flags::UNDISPLAYED) {
            flags |= Flags::UNRENDERED;
        }
        flags
    }

    fn is_typed_in(&self, id: NodeId) -> bool {
        self.input_type(id).is_fillable() || self.tag(id) == Tag::Textarea
    }

    #[rustfmt::skip]
    fn read_attributes(&self, id: NodeId, flags: &mut Flags) {
        use Tag::*;
        let (tag, markup) = (self.tag(id), !self.live);
        let can_disable = matches!(tag, Button | Input | Select | Textarea | Fieldset | Option | Optgroup);
        let mut hidden = matches!(tag, Head | Script | Style | Noscript | Template | Title | Meta | Link | Datalist | Desc)
            || self.input_type(id) == InputType::Hidden
            || (markup && tag == Dialog && !self.has_attr(id, Attr::Open));
        let mut style = "";
        for (kind, value) in self.attrs(id) {
            let on = || value.eq_ignore_ascii_case("true");
            match kind {
                Attr::Hidden | Attr::Popover => hidden |= markup,
                Attr::Style => style = value,
                Attr::Inert => *flags |= Flags::INERT,
                Attr::AriaHidden if on() => *flags |= Flags::ARIA_HIDDEN,
                Attr::AriaDisabled if on() => *flags |= Flags::ARIA_DISABLED,
                Attr::AriaModal if on() => *flags |= Flags::IN_MODAL,
                Attr::Disabled if markup && can_disable => *flags |= Flags::DISABLED,
                Attr::Checked if markup && self.input_type(id).is_choice() => *flags |= Flags::CHECKED,
                Attr::Selected if markup && tag == Option => *flags |= Flags::SELECTED,
                Attr::Contenteditable if !value.eq_ignore_ascii_case("false") && !flags.contains(Flags::TYPED) => {
                    *flags |= Flags::EDITOR;
                }
                _ => {}
            }
        }
        let parent = self.node(id).parent;
        let inherits_disabled = match tag {
            Option | Optgroup => self.tag(parent) == Optgroup && self.is(parent, Flags::DISABLED),
            _ => can_disable && flags.contains(Flags::IN_DISABLED_FIELDSET),
        };
        if markup && inherits_disabled {
            *flags |= Flags::DISABLED;
        }
        if markup {
            super::style::read(style, self.is_typed_in(id), flags);
        }
        if hidden {
            *flags |= Flags::UNDISPLAYED;
        }
    }

    /// A parser leaves one radio of a group checked, and one option of a drop-down selected.
    fn settle_choices(&mut self) {
        let mut groups = rustc_hash::FxHashSet::default();
        let mut changes = Vec::new();
        for id in self.descendants(ROOT).rev() {
            if self.input_type(id) == InputType::Radio && self.is(id, Flags::CHECKED) {
                let name = self.filled_attr(id, Attr::Name);
                if name.is_some() && !groups.insert((self.form(id), name)) {
                    changes.push((id, Flags::CHECKED));
                }
            } else if self.tag(id) == Tag::Select && !self.has_attr(id, Attr::Multiple) {
                let selected = || self.options(id).filter(|&option| self.is(option, Flags::SELECTED));
                let first = || self.options(id).find(|&option| !self.is(option, Flags::DISABLED));
                match selected().last() {
                    Some(last) => {
                        changes.extend(selected().filter(|&other| other != last).map(|other| (other, Flags::SELECTED)))
                    }
                    None if self.role(id) == Role::Combobox => {
                        changes.extend(first().map(|option| (option, Flags::SELECTED)))
                    }
                    None => {}
                }
            }
        }
        for (id, flag) in changes {
            self.nodes[id as usize].flags.toggle(flag);
        }
    }

    pub fn options(&self, select: NodeId) -> impl Iterator<Item = NodeId> {
        self.descendants(select).filter(|&id| self.tag(id) == Tag::Option)
    }

    /// The form that a control belongs to.
    pub fn form(&self, id: NodeId) -> Option<NodeId> {
        self.referenced(id, Attr::Form).next().or_else(|| self.ancestors(id).find(|&node| self.tag(node) == Tag::Form))
    }
}
