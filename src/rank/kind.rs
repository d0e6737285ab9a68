//! What kind of thing an element is, what kind a description asks for, and how well the two agree.

use crate::page::{Flags, InputType, NodeId, Page, Region, Role, Tag};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Link,
    Button,
    /// Takes clicks, without a role that says so.
    Clickable,
    Tab,
    /// An option, a menu item or a tree item.
    Option,
    Field,
    TextArea,
    Dropdown,
    Checkbox,
    Radio,
    Slider,
    File,
    Image,
    Heading,
    Label,
    Text,
    /// A form, row, card, dialog or section as a whole.
    Container,
}

impl Kind {
    pub fn of(page: &Page, id: NodeId) -> Self {
        match (page.role(id), page.tag(id)) {
            _ if page.input_type(id) == InputType::File => Self::File,
            (role, _) if role == Role::Radio || role == Role::Menuitemradio => Self::Radio,
            (role, _) if role.is_checkable() || page.input_type(id).is_choice() => Self::Checkbox,
            (Role::Slider, _) => Self::Slider,
            (_, Tag::Textarea) => Self::TextArea,
            _ if page.is(id, Flags::EDITOR) => Self::TextArea,
            _ if page.is_fillable(id) => Self::Field,
            (Role::Combobox | Role::Listbox, _) | (_, Tag::Select) => Self::Dropdown,
            (Role::Textbox | Role::Searchbox | Role::Spinbutton, _) => Self::Field,
            (Role::Tab, _) => Self::Tab,
            (Role::Option | Role::Menuitem | Role::Treeitem, _) => Self::Option,
            (Role::Link, _) => Self::Link,
            (Role::Button, _) | (_, Tag::Summary | Tag::Button) => Self::Button,
            _ if page.is_control(id) => {
                if page.tag(id) == Tag::A {
                    Self::Link
                } else {
                    Self::Clickable
                }
            }
            (Role::Image, _) | (_, Tag::Img | Tag::Svg) => Self::Image,
            (Role::Heading, _) | (_, Tag::Legend | Tag::Caption) => Self::Heading,
            (_, Tag::Label) => Self::Label,
            (_, Tag::Pre) => Self::Text,
            (Role::Row | Role::Form | Role::Table | Role::Dialog | Role::List | Role::Navigation | Role::Group, _)
                if page.tag(id) != Tag::Address =>
            {
                Self::Container
            }
            _ if page.children(id).take(40).any(|child| page.is_words(child)) => Self::Text,
            _ if page.subtree(id).len() <= 4 && page.words_in(id).next().is_none() => Self::Image,
            _ if page.subtree(id).len() <= 12 && !page.subtree(id).any(|node| page.is_widget(node)) => Self::Text,
            _ => Self::Container,
        }
    }

    pub fn is_field(self) -> bool {
        matches!(
            self,
            Self::Field | Self::TextArea | Self::Dropdown | Self::Checkbox | Self::Radio | Self::Slider | Self::File
        )
    }

    /// It is there to be clicked.
    pub fn is_pressed(self) -> bool {
        matches!(self, Self::Link | Self::Button | Self::Clickable | Self::Tab | Self::Option)
    }

    pub fn is_read(self) -> bool {
        matches!(self, Self::Heading | Self::Label | Self::Text)
    }
}

/// What an element looks like besides its kind.
#[derive(Debug, Clone, Copy, Default)]
pub struct Looks {
    /// Its class says "button".
    pub button: bool,
    /// It opens a list or a panel.
    pub opens: bool,
    /// It shows an image and no words.
    pub icon: bool,
    pub has_image: bool,
    pub in_heading: bool,
    pub in_tabs: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Want {
    Button,
    Link,
    Field,
    Box,
    TextArea,
    Dropdown,
    Checkbox,
    Radio,
    Toggle,
    Slider,
    Tab,
    Option,
    Icon,
    Image,
    Heading,
    Text,
    Value,
    Label,
    Item,
    Row,
    Card,
    Form,
    Table,
    Dialog,
    Section,
}

impl Want {
    /// From the name of a class in the grammar.
    #[rustfmt::skip]
    pub fn named(class: &str) -> Option<Self> {
        use Want::*;
        let all = [Button, Link, Field, Box, TextArea, Dropdown, Checkbox, Radio, Toggle, Slider, Tab, Option, Icon,
            Image, Heading, Text, Value, Label, Item, Row, Card, Form, Table, Dialog, Section];
        all.into_iter().find(|want| format!("{want:?}").eq_ignore_ascii_case(class))
    }

    pub fn is_container(self) -> bool {
        matches!(self, Self::Row | Self::Card | Self::Form | Self::Table | Self::Dialog | Self::Section)
    }

    pub fn is_field(self) -> bool {
        matches!(self, Self::Field | Self::Box | Self::TextArea | Self::Dropdown)
    }

    /// The region that it names when it is an anchor, as in "in the dialog".
    pub fn region(self) -> Option<Region> {
        match self {
            Self::Dialog => Some(Region::DIALOG),
            Self::Form => Some(Region::FORM),
            Self::Table => Some(Region::TABLE),
            _ => None,
        }
    }

    /// Whether the element is a container of this kind.
    pub fn names_container(self, page: &Page, id: NodeId) -> bool {
        match self {
            Self::Row => {
                page.role(id) == Role::Row
                    || (page.place(id).is_some() && page.role(id) != Role::Cell && page.words_in(id).nth(1).is_some())
            }
            Self::Card => {
                page.role(id) == Role::Article || (page.place(id).is_some() && page.words_in(id).nth(1).is_some())
            }
            Self::Form => page.own_region(id).contains(Region::FORM),
            Self::Table => page.own_region(id).contains(Region::TABLE),
            Self::Dialog => page.own_region(id).contains(Region::DIALOG),
            Self::Section => {
                let is_headed = page.descendants(id).take(8).any(|node| page.is_heading(node))
                    && page.words_in(id).nth(1).is_some();
                is_headed
                    || matches!(page.role(id), Role::Region | Role::Group | Role::List | Role::Toolbar | Role::Tabpanel)
            }
            _ => false,
        }
    }

    /// 1 for the very kind, 0 for one that nobody would call so, and between for loose speech.
    pub fn fit(self, kind: Kind, looks: Looks) -> f32 {
        use Kind as K;
        match (self, kind) {
            (Self::Button, K::Button) | (Self::Link, K::Link) | (Self::Tab, K::Tab) | (Self::Option, K::Option) => 1.0,
            (Self::Field | Self::Box, K::Field | K::TextArea) | (Self::TextArea, K::TextArea) => 1.0,
            (Self::Dropdown, K::Dropdown) | (Self::Checkbox, K::Checkbox) | (Self::Radio, K::Radio) => 1.0,
            (Self::Toggle, K::Checkbox) | (Self::Slider, K::Slider) | (Self::Option, K::Radio) => 1.0,
            (Self::Image, K::Image) | (Self::Heading, K::Heading) | (Self::Label, K::Label) => 1.0,
            (Self::Text | Self::Value, K::Text) => 1.0,
            (Self::Icon, kind) if kind.is_pressed() && looks.icon => 1.0,
            (Self::Button, K::Link | K::Clickable | K::Option | K::Tab) if looks.button => 0.9,
            (Self::Tab, kind) if kind.is_pressed() && looks.in_tabs => 0.9,
            (Self::Dropdown | Self::Toggle, kind) if (kind.is_pressed() || kind == K::Field) && looks.opens => 0.8,
            (Self::Image, kind) if kind.is_pressed() && looks.has_image => 0.8,
            (Self::Heading, kind) if kind.is_pressed() && looks.in_heading => 0.7,
            (Self::Field, K::Dropdown | K::File | K::Slider) | (Self::Option, K::Checkbox) | (Self::Icon, K::Image) => {
                0.8
            }
            (Self::Button, K::Clickable | K::File) | (Self::Link, K::Option) | (Self::Toggle, K::Button) => 0.7,
            (Self::Box, K::Checkbox | K::Dropdown) | (Self::Text, K::Heading | K::Label) | (Self::Label, K::Text) => {
                0.7
            }
            (Self::Button | Self::Link | Self::Tab | Self::Option | Self::Icon | Self::Toggle, kind)
                if kind.is_pressed() =>
            {
                0.5
            }
            (Self::Dropdown, K::File) | (Self::Box, K::Slider) => 0.5,
            (Self::Item, _) | (Self::Heading, K::Text) | (Self::Value, K::Heading | K::Link | K::Field) => 0.5,
            (want, K::Container) if want.is_container() => 1.0,
            (Self::Dropdown | Self::Card | Self::Section | Self::Text | Self::Image | Self::Form, kind)
                if kind.is_pressed() =>
            {
                0.3
            }
            (Self::Field, K::Checkbox | K::Radio)
            | (Self::TextArea | Self::Dropdown, K::Field)
            | (Self::Button, K::Radio) => 0.3,
            (Self::Checkbox | Self::Toggle, K::Radio | K::Label | K::Clickable | K::Option)
            | (Self::Radio, K::Label | K::Checkbox) => 0.3,
            (
                Self::Button | Self::Link | Self::Tab | Self::Option | Self::Icon | Self::Toggle,
                K::Text | K::Image | K::Label | K::Heading,
            ) => 0.15,
            (want, K::Text | K::Heading) if want.is_container() || want == Self::Box => 0.15,
            _ => 0.0,
        }
    }
}
