//! The one model of what a page is made of: lists and tables with their rows, sections, popups and messages, fields
//! and values with their labels, icons, calendars and charts.
//!
//! Each file works out one of these, once, when it is first needed. Everything else asks through the methods below,
//! so that the ranker, the gate, fingerprints and guards cannot disagree about what a row is.

mod calendar;
mod chart;
mod effect;
mod icon;
mod kind;
mod label;
mod list;
mod popup;
mod section;
mod table;
mod value;

use std::{ops::Range, sync::OnceLock};

pub use effect::{same_effect, submits};
pub use kind::Widget;
pub use list::{Layout, Row, naming_words};

use super::{Attr, Flags, InputType, NodeId, Page, Role, Tag};
use crate::text::{clip, shape::date::Date};

/// A caption is cut here, in bytes.
const LONGEST_CAPTION: usize = 200;

#[derive(Debug, Default)]
pub(super) struct Widgets {
    kinds: OnceLock<kind::Kinds>,
    lists: OnceLock<list::Lists>,
    titles: OnceLock<section::Titles>,
    openers: OnceLock<popup::Openers>,
    days: OnceLock<Vec<(NodeId, Date)>>,
    marks: OnceLock<Vec<(NodeId, NodeId)>>,
}

impl Page {
    fn kinds(&self) -> &kind::Kinds {
        self.widgets.kinds.get_or_init(|| kind::Kinds::new(self))
    }

    fn lists(&self) -> &list::Lists {
        self.widgets.lists.get_or_init(|| list::Lists::new(self))
    }

    fn sections(&self) -> &section::Titles {
        self.widgets.titles.get_or_init(|| section::Titles::new(self))
    }

    /// What this very element is.
    pub fn widget(&self, id: NodeId) -> Widget {
        self.kinds().own[id as usize]
    }

    /// What it is, and what it is inside.
    pub fn widgets_around(&self, id: NodeId) -> Widget {
        self.kinds().around[id as usize]
    }

    /// The visible widgets of these kinds in `scope`, in order. Of nested wrappers of one widget, it gives one.
    pub fn widgets_in(&self, scope: NodeId, kinds: Widget) -> Vec<NodeId> {
        kind::find(self, scope, kinds)
    }

    /// The outermost widget of these kinds that holds the node.
    pub fn enclosing(&self, id: NodeId, kinds: Widget) -> Option<NodeId> {
        self.lineage(id).take_while(|&outer| self.widgets_around(outer).intersects(kinds)).last()
    }

    /// The row that this very node is, or is one part of.
    pub fn as_row(&self, id: NodeId) -> Option<&Row> {
        self.lists().row(id)
    }

    /// The rows that hold a node, the innermost first.
    pub fn rows_around(&self, id: NodeId) -> impl Iterator<Item = &Row> {
        self.lineage(id).filter_map(|outer| self.as_row(outer))
    }

    /// The row, card or list item that gives an element its meaning: the nearest one that says more than the
    /// element itself, and that is declared to be one or whose fellows hold a like element.
    pub fn row(&self, id: NodeId) -> Option<&Row> {
        self.lists().row_of(self, id)
    }

    /// All the rows of a row's list, in the order of the screen.
    pub fn fellow_rows(&self, row: &Row) -> &[Row] {
        self.lists().fellows(row)
    }

    /// Every row of every list.
    pub fn rows(&self) -> &[Row] {
        &self.lists().rows
    }

    /// The header of the column that holds a node.
    pub fn column_header(&self, id: NodeId) -> Option<NodeId> {
        self.lists().columns.header(self, id)
    }

    /// The column header that a node is, or is in.
    pub fn header_around(&self, id: NodeId) -> Option<NodeId> {
        self.lists().columns.header_around(self, id)
    }

    /// The cells under a column's header.
    pub fn column(&self, header: NodeId) -> &[NodeId] {
        self.lists().columns.cells(header)
    }

    pub fn is_cell(&self, id: NodeId) -> bool {
        matches!(self.role(id), Role::Cell | Role::Gridcell | Role::Rowheader | Role::Columnheader)
    }

    pub fn is_heading(&self, id: NodeId) -> bool {
        self.role(id) == Role::Heading || matches!(self.tag(id), Tag::Legend | Tag::Caption | Tag::Summary)
    }

    /// In order: the visible headings, and what cards, dialogs and panels have in place of one.
    pub fn titles(&self) -> &[NodeId] {
        &self.sections().titles
    }

    /// The title that a node is or is in, and the nodes that fall under it.
    pub fn title_around(&self, id: NodeId) -> Option<(NodeId, Range<NodeId>)> {
        self.sections().around(self, id)
    }

    /// The nearest title that an element falls under.
    pub fn heading(&self, id: NodeId) -> Option<NodeId> {
        self.sections().over(self, id)
    }

    /// The part of the page that a title heads.
    pub fn section(&self, title: NodeId) -> Option<NodeId> {
        section::element(self, title)
    }

    /// The control that opens this very element, be it a panel, a menu or a select's list.
    pub fn controller(&self, id: NodeId) -> Option<NodeId> {
        self.widgets.openers.get_or_init(|| popup::Openers::new(self)).of(id)
    }

    /// What an element is called: its accessible name, or else the label beside it, its text or its tooltip.
    pub fn caption(&self, id: NodeId) -> String {
        let own = match self.name(id) {
            name if !name.trim().is_empty() => name,
            _ if self.is_field(id) => {
                let label = self.field_label(id).map(|label| self.text(label, label::LONGEST));
                label.or_else(|| self.attr(id, Attr::Prompt).map(str::to_owned)).unwrap_or_default()
            }
            _ => self.text(id, LONGEST_CAPTION),
        };
        if own.is_empty() && self.is_control(id) { self.tooltip(id).unwrap_or_default() } else { own }
    }

    /// The node whose text labels a field, or a custom control that stands for one, without any markup that says so.
    pub fn field_label(&self, id: NodeId) -> Option<NodeId> {
        label::of_field(self, id)
    }

    /// What a custom select shows as its choice, or as its prompt.
    pub fn shown_choice(&self, id: NodeId) -> String {
        label::shown_choice(self, id)
    }

    /// The first of the boxes into which a code is split, if this is one of them.
    pub fn code_box(&self, id: NodeId) -> Option<NodeId> {
        label::first_code_box(self, id)
    }

    /// The node whose text says what a value is: a term, the cell before it, or a lead-in such as "Total:".
    pub fn value_label(&self, id: NodeId) -> Option<NodeId> {
        value::label(self, id)
    }

    /// What shows when the pointer rests on it, other than its `title`.
    pub fn tooltip(&self, id: NodeId) -> Option<String> {
        icon::tooltip(self, id)
    }

    /// The names of its pictures, such as "trash"; empty if it has none that the markup names.
    pub fn icon_names(&self, id: NodeId) -> String {
        icon::names(self, id)
    }

    /// In order, the days of the page's calendars.
    pub fn days(&self) -> &[(NodeId, Date)] {
        self.widgets.days.get_or_init(|| calendar::days(self))
    }

    /// In order, the bars, slices and points of the page's charts, each with its label or else itself.
    pub fn chart_marks(&self) -> &[(NodeId, NodeId)] {
        self.widgets.marks.get_or_init(|| chart::marks(self))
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

    /// An element's row, card or section in a few words.
    pub fn context(&self, id: NodeId) -> String {
        let mut parts = Vec::new();
        if let Some(row) = self.row(id) {
            let words: Vec<&str> = row.words(self, id).take(3).map(|words| self.raw_text(words)).collect();
            parts.push(format!("in {:?}", clip(&words.join(" "), 48)));
        }
        if let Some(heading) = self.heading(id) {
            parts.push(format!("under {:?}", clip(&self.text(heading, 120), 36)));
        }
        let regions = self.widgets_around(id) & (Widget::REGIONS - Widget::MAIN - Widget::TABLE);
        parts.extend(regions.names().take(2));
        parts.join(", ")
    }
}
