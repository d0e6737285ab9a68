//! What kind of thing an element is, and how well that agrees with the kind that a description asks for.

use crate::{
    page::{Flags, InputType, NodeId, Page, Role, Tag, Widget, widgets::Layout},
    query::Want,
};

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
    /// Of a chart.
    Mark,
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
            _ if page.is(id, Flags::FOREIGN) && page.chart_marks().binary_search_by_key(&id, |mark| mark.0).is_ok() => {
                Self::Mark
            }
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
            _ if page.is_heading(id) || page.titles().binary_search(&id).is_ok() => Self::Heading,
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
        matches!(self, Self::Link | Self::Button | Self::Clickable | Self::Tab | Self::Option | Self::Mark)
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
    pub in_menu: bool,
    /// It is a column's header, or holds that header's words.
    pub in_header: bool,
}

/// Whether the element is a part of the page of the kind that is wanted.
pub fn is_part(want: Want, page: &Page, id: NodeId) -> bool {
    let says_much = || page.words_in(id).nth(1).is_some();
    let row = page.as_row(id).filter(|row| row.element() == id);
    match want {
        Want::Row => row.is_some_and(|row| row.layout == Layout::Table || row.is_declared(page) || says_much()),
        Want::Item => row.is_some(),
        Want::Card => (page.widget(id).contains(Widget::CARD) || row.is_some()) && says_much(),
        Want::List => page.widget(id).contains(Widget::LIST),
        Want::Section => {
            let is_headed =
                || page.within(id, page.titles()).first().is_some_and(|&title| page.section(title) == Some(id));
            matches!(page.role(id), Role::Region | Role::Group | Role::Toolbar | Role::Tabpanel) || is_headed()
        }
        _ => want.region().is_some_and(|region| page.widget(id).contains(region)),
    }
}

/// 1 for the very kind, 0 for one that nobody would call so, and between for loose speech.
pub fn fit(want: Want, kind: Kind, looks: Looks) -> f32 {
    use Kind as K;
    match (want, kind) {
        (Want::Button, K::Button) | (Want::Link, K::Link) | (Want::Tab, K::Tab) | (Want::Option, K::Option) => 1.0,
        (Want::Field | Want::Box, K::Field | K::TextArea) | (Want::TextArea, K::TextArea) => 1.0,
        (Want::Dropdown, K::Dropdown) | (Want::Checkbox, K::Checkbox) | (Want::Radio, K::Radio) => 1.0,
        (Want::Toggle, K::Checkbox) | (Want::Slider, K::Slider) | (Want::Option, K::Radio) => 1.0,
        (Want::Image, K::Image) | (Want::Heading, K::Heading) | (Want::Label, K::Label) => 1.0,
        (Want::Text | Want::Value, K::Text) | (Want::Mark | Want::Box, K::Mark) => 1.0,
        (Want::Column, _) if looks.in_header => 1.0,
        (Want::Column, K::Heading | K::Text | K::Container) | (Want::Mark, K::Image | K::Clickable) => 0.5,
        (Want::Option, K::Text | K::Clickable | K::Link | K::Button) if looks.in_menu => 0.9,
        (Want::Icon, kind) if kind.is_pressed() && looks.icon => 1.0,
        (Want::Button, K::Link | K::Clickable | K::Option | K::Tab) if looks.button => 0.9,
        (Want::Tab, kind) if kind.is_pressed() && looks.in_tabs => 0.9,
        (Want::Dropdown | Want::Toggle, kind) if (kind.is_pressed() || kind == K::Field) && looks.opens => 0.8,
        (Want::Image, kind) if kind.is_pressed() && looks.has_image => 0.8,
        (Want::Heading, kind) if kind.is_pressed() && looks.in_heading => 0.7,
        (Want::Field, K::Dropdown | K::File | K::Slider) | (Want::Option, K::Checkbox) | (Want::Icon, K::Image) => 0.8,
        (Want::Button, K::Clickable | K::File) | (Want::Link, K::Option) | (Want::Toggle, K::Button) => 0.7,
        (Want::Box, K::Checkbox | K::Dropdown) | (Want::Text, K::Heading | K::Label) | (Want::Label, K::Text) => 0.7,
        (Want::Button | Want::Link | Want::Tab | Want::Option | Want::Icon | Want::Toggle, kind)
            if kind.is_pressed() =>
        {
            0.5
        }
        (Want::Dropdown, K::File) | (Want::Box, K::Slider) => 0.5,
        (Want::Item, _) | (Want::Heading, K::Text) | (Want::Value, K::Heading | K::Link | K::Field) => 0.5,
        (_, K::Container) if want.is_container() => 1.0,
        (Want::Dropdown | Want::Card | Want::Section | Want::Text | Want::Image | Want::Form, kind)
            if kind.is_pressed() =>
        {
            0.3
        }
        (Want::Field, K::Checkbox | K::Radio)
        | (Want::TextArea | Want::Dropdown, K::Field)
        | (Want::Button, K::Radio) => 0.3,
        (Want::Checkbox | Want::Toggle, K::Radio | K::Label | K::Clickable | K::Option)
        | (Want::Radio, K::Label | K::Checkbox) => 0.3,
        (
            Want::Button | Want::Link | Want::Tab | Want::Option | Want::Icon | Want::Toggle,
            K::Text | K::Image | K::Label | K::Heading,
        ) => 0.15,
        (_, K::Text | K::Heading) if want.is_container() || want == Want::Box => 0.15,
        _ => 0.0,
    }
}
