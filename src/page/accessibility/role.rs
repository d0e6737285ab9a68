//! Roles, by WAI-ARIA and the HTML Accessibility API Mappings.

use crate::page::{Attr, Flags, InputType, NodeId, Page, Role, Tag};

/// What to call an element: its role, unless that says nothing.
pub fn role_or_tag<'a>(role: &'a str, tag: &'a str) -> &'a str {
    if matches!(role, "" | "generic") { tag } else { role }
}

impl Role {
    /// A user operates it.
    #[rustfmt::skip]
    pub fn is_widget(self) -> bool {
        use Role::*;
        matches!(self, Button | Checkbox | Combobox | Link | Listbox | Menuitem | Menuitemcheckbox | Menuitemradio
            | Option | Radio | Searchbox | Slider | Spinbutton | Switch | Tab | Textbox | Treeitem)
    }

    pub fn is_checkable(self) -> bool {
        matches!(self, Self::Checkbox | Self::Radio | Self::Switch | Self::Menuitemcheckbox | Self::Menuitemradio)
    }

    #[rustfmt::skip]
    pub(in crate::page) fn is_named_by_content(self) -> bool {
        use Role::*;
        self.is_checkable() || matches!(self, Button | Cell | Columnheader | Gridcell | Heading | Link | Menuitem
            | Option | Row | Rowheader | Tab | Tooltip | Treeitem)
    }
}

impl Page {
    /// A user operates it: it has such a role or tag, or shows signs of taking clicks.
    pub fn is_control(&self, id: NodeId) -> bool {
        self.is_widget(id) || self.is_clickable(id)
    }

    pub fn is_widget(&self, id: NodeId) -> bool {
        self.role(id).is_widget() || self.is_field(id) || matches!(self.tag(id), Tag::Summary | Tag::Button)
    }

    /// It holds a value of a form.
    pub fn is_field(&self, id: NodeId) -> bool {
        match self.tag(id) {
            Tag::Input => !self.input_type(id).is_button() && self.input_type(id) != InputType::Hidden,
            Tag::Select | Tag::Textarea => true,
            _ => {
                let role = self.role(id);
                self.is(id, Flags::EDITOR)
                    || matches!(
                        role,
                        Role::Textbox | Role::Searchbox | Role::Combobox | Role::Slider | Role::Spinbutton
                    )
                    || matches!(role, Role::Checkbox | Role::Radio | Role::Switch)
            }
        }
    }

    fn is_clickable(&self, id: NodeId) -> bool {
        match self.tag(id) {
            Tag::Text | Tag::Label | Tag::Body | Tag::Html | Tag::Form => false,
            // Component libraries give a bare `a` its handler by script. One with only a name is an anchor.
            Tag::A if self.raw_attrs(id).len() == 0 => self.subtree(id).len() > 1,
            Tag::A => self.attrs(id).any(|(kind, _)| !matches!(kind, Attr::Name | Attr::Id)),
            _ => self.is(id, Flags::POINTER) || self.has_attr(id, Attr::Onclick),
        }
    }

    /// Ancestors' roles are known by the time this is called.
    pub(in crate::page) fn compute_role(&self, id: NodeId) -> Role {
        let tokens = self.attr(id, Attr::Role).unwrap_or_default().split_ascii_whitespace();
        let declared = tokens
            .filter_map(|token| match token.to_ascii_lowercase().as_str() {
                "img" => Some(Role::Image),
                "presentation" => Some(Role::None),
                "directory" => Some(Role::List),
                other => Role::parse(other),
            })
            .find(|role| !matches!(role, Role::Region | Role::Form) || self.has_author_name(id));
        match declared {
            Some(Role::None) if self.resists_presentation(id) => self.implicit_role(id),
            Some(role) => role,
            None => self.implicit_role(id),
        }
    }

    fn has_aria_name(&self, id: NodeId) -> bool {
        self.filled_attr(id, Attr::AriaLabel).is_some() || self.referenced(id, Attr::AriaLabelledby).next().is_some()
    }

    fn has_author_name(&self, id: NodeId) -> bool {
        self.has_aria_name(id) || self.filled_attr(id, Attr::Title).is_some()
    }

    /// A focusable element, or one with a global ARIA attribute, keeps its own role.
    fn resists_presentation(&self, id: NodeId) -> bool {
        self.has_attr(id, Attr::Tabindex) || self.has_aria_name(id) || self.implicit_role(id).is_widget()
    }

    fn implicit_role(&self, id: NodeId) -> Role {
        let inside = |tags: &[Tag]| self.ancestors(id).any(|node| tags.contains(&self.tag(node)));
        let scoped = || inside(&[Tag::Article, Tag::Aside, Tag::Main, Tag::Nav, Tag::Section]);
        match self.tag(id) {
            Tag::Div | Tag::Span => Role::Generic,
            Tag::A | Tag::Area if self.raw_attrs(id).any(|(name, _)| name == "href" || name == "xlink:href") => {
                Role::Link
            }
            Tag::Article => Role::Article,
            Tag::Aside if self.has_author_name(id) || !inside(&[Tag::Article, Tag::Aside, Tag::Nav, Tag::Section]) => {
                Role::Complementary
            }
            Tag::Blockquote => Role::Blockquote,
            Tag::Button => Role::Button,
            Tag::Caption => Role::Caption,
            Tag::Code => Role::Code,
            Tag::Datalist => Role::Listbox,
            Tag::Dd => Role::Definition,
            Tag::Del | Tag::S => Role::Deletion,
            Tag::Address | Tag::Details | Tag::Fieldset | Tag::Hgroup | Tag::Optgroup => Role::Group,
            Tag::Dfn | Tag::Dt => Role::Term,
            Tag::Dialog => Role::Dialog,
            Tag::Em => Role::Emphasis,
            Tag::Figure => Role::Figure,
            Tag::Footer if !scoped() => Role::Contentinfo,
            Tag::Header if !scoped() => Role::Banner,
            Tag::Form => Role::Form,
            Tag::H1 | Tag::H2 | Tag::H3 | Tag::H4 | Tag::H5 | Tag::H6 => Role::Heading,
            Tag::Hr => Role::Separator,
            Tag::Img if self.attr(id, Attr::Alt) == Some("") && !self.has_aria_name(id) => Role::None,
            Tag::Img => Role::Image,
            Tag::Input => self.input_role(id),
            Tag::Ins => Role::Insertion,
            Tag::Li => Role::Listitem,
            Tag::Main => Role::Main,
            Tag::Mark => Role::Mark,
            Tag::Math => Role::Math,
            Tag::Menu | Tag::Ol | Tag::Ul => Role::List,
            Tag::Meter => Role::Meter,
            Tag::Nav => Role::Navigation,
            Tag::Option => Role::Option,
            Tag::Output => Role::Status,
            Tag::P => Role::Paragraph,
            Tag::Progress => Role::Progressbar,
            Tag::Search => Role::Search,
            Tag::Section if self.has_author_name(id) => Role::Region,
            Tag::Select => {
                let size = self.attr(id, Attr::Size).and_then(|size| size.trim().parse().ok()).unwrap_or(0u32);
                if size > 1 || self.has_attr(id, Attr::Multiple) { Role::Listbox } else { Role::Combobox }
            }
            Tag::Strong => Role::Strong,
            Tag::Sub => Role::Subscript,
            Tag::Sup => Role::Superscript,
            Tag::Table => Role::Table,
            Tag::Tbody | Tag::Tfoot | Tag::Thead => Role::Rowgroup,
            Tag::Td => Role::Cell,
            Tag::Textarea => Role::Textbox,
            Tag::Th => self.header_role(id),
            Tag::Time => Role::Time,
            Tag::Tr => Role::Row,
            _ => Role::Generic,
        }
    }

    fn input_role(&self, id: NodeId) -> Role {
        use InputType::*;
        match self.input_type(id) {
            Button | Submit | Reset | Image => Role::Button,
            Checkbox => Role::Checkbox,
            Radio => Role::Radio,
            Range => Role::Slider,
            Number => Role::Spinbutton,
            Email | Search | Tel | Text | Url if self.has_attr(id, Attr::List) => Role::Combobox,
            Search => Role::Searchbox,
            Email | Password | Tel | Text | Url => Role::Textbox,
            _ => Role::Unmapped,
        }
    }

    fn header_role(&self, id: NodeId) -> Role {
        let scope = |value| self.attr_is(id, Attr::Scope, value);
        let beside_data = || self.siblings_after(id).take(4).any(|cell| self.tag(cell) == Tag::Td);
        let in_head = || self.ancestors(id).take(2).any(|node| self.tag(node) == Tag::Thead);
        if scope("row") || scope("rowgroup") || (!scope("col") && beside_data() && !in_head()) {
            Role::Rowheader
        } else {
            Role::Columnheader
        }
    }
}
