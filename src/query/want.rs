//! The kinds of element that a description can ask for.

use crate::page::Widget;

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
    List,
    /// A column, or its header.
    Column,
    /// A bar, a slice or a point of a chart.
    Mark,
}

impl Want {
    /// From the name of a class in the grammar.
    #[rustfmt::skip]
    pub fn named(class: &str) -> Option<Self> {
        use Want::*;
        let all = [Button, Link, Field, Box, TextArea, Dropdown, Checkbox, Radio, Toggle, Slider, Tab, Option, Icon,
            Image, Heading, Text, Value, Label, Item, Row, Card, Form, Table, Dialog, Section, List, Column, Mark];
        all.into_iter().find(|want| format!("{want:?}").eq_ignore_ascii_case(class))
    }

    pub fn is_container(self) -> bool {
        matches!(self, Self::Row | Self::Card | Self::Form | Self::Table | Self::Dialog | Self::Section | Self::List)
    }

    pub fn is_field(self) -> bool {
        matches!(self, Self::Field | Self::Box | Self::TextArea | Self::Dropdown)
    }

    /// The region that it names when it is an anchor, as in "in the dialog".
    pub fn region(self) -> Option<Widget> {
        match self {
            Self::Dialog => Some(Widget::DIALOG),
            Self::Form => Some(Widget::FORM),
            Self::Table => Some(Widget::TABLE),
            _ => None,
        }
    }

    /// The same, with the widgets that are only named so in an anchor, as in "in the dropdown".
    pub fn holder(self) -> Option<Widget> {
        if self == Self::Dropdown { Some(Widget::MENU) } else { self.region() }
    }
}
