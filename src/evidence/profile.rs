//! Everything that an element says about itself. Computed only for elements that a description could mean.

use super::{
    Catalog,
    kind::{Kind, Looks},
    purpose, values,
};
use crate::{
    page::{
        Attr, Flags, NodeId, Page, Role, Tag, Widget,
        index::{self, Index, Source},
    },
    text::{
        lexicon::{Concept, concept},
        phrase::Phrase,
        shape::date::Date,
        words::Style,
    },
};

/// Where a phrase comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// Its accessible name or its text.
    Name,
    /// The text beside it, or its column's header.
    Label,
    /// A placeholder, a title, or text that its name overrides.
    Hint,
    /// The name of its picture.
    Icon,
    /// What a select shows as its choice.
    Choice,
    /// Its id, name or test id.
    Code,
    /// Its classes, and its icon's.
    Class,
    /// The id and classes of what wraps it alone.
    Wrapper,
    Link,
    /// A drop-down's options.
    Options,
}

impl Origin {
    pub const COUNT: usize = Self::Options as usize + 1;

    /// How far a match there is to be believed.
    pub fn trust(self) -> f32 {
        [1.0, 0.95, 0.92, 0.85, 0.8, 0.75, 0.62, 0.55, 0.58, 0.5][self as usize]
    }

    /// People read it.
    pub fn is_shown(self) -> bool {
        self <= Self::Hint
    }

    pub fn describe(self) -> &'static str {
        [
            "its name",
            "the label beside it",
            "its hint",
            "its icon",
            "its choice",
            "its id or name",
            "its class",
            "its wrapper",
            "its URL",
            "its options",
        ][self as usize]
    }
}

pub struct Said {
    pub origin: Origin,
    pub text: String,
    pub phrase: Phrase,
}

pub struct Profile {
    pub kind: Kind,
    pub looks: Looks,
    /// What it is called; equal captions make twins.
    pub caption: String,
    pub phrases: Vec<Said>,
    /// The day that it is in a calendar, or the date in its label.
    pub date: Option<Date>,
    pub is_day: bool,
    /// What it evidently is, whatever it says, and how evidently.
    pub implied: Vec<(Concept, f32)>,
    /// It is a value with a label before it.
    pub is_value: bool,
    /// It is the label of a value or a field.
    pub is_label: bool,
}

/// How many descendants may lend their alt, title or class.
const MOST_INNER: usize = 24;

impl Profile {
    pub fn new(page: &Page, catalog: &Catalog, id: NodeId) -> Self {
        let kind = Kind::of(page, id);
        let mut profile = Self {
            kind,
            looks: Looks::default(),
            caption: String::new(),
            phrases: Vec::with_capacity(6),
            implied: Vec::new(),
            date: None,
            is_day: false,
            is_value: false,
            is_label: false,
        };
        profile.read_words(page, id);
        profile.read_attributes(page, id);
        profile.read_looks(page, &catalog.index, id);
        profile.read_widget(page, id);
        profile.implied = match kind {
            kind if kind.is_read() => values::implied(page, id, &profile.caption),
            _ => purpose::implied(page, catalog, id, &profile),
        };
        let own = if page.is(id, Flags::ANIMATED) { Widget::SPINNER } else { Widget::empty() } | page.widget(id);
        let names = values::widget_names().into_iter().filter(|(widget, _)| own.contains(*widget));
        profile.implied.extend(names.map(|(_, name)| (name, 0.9)));
        profile
    }

    pub fn has(&self, concept: Concept) -> bool {
        self.phrases.iter().any(|said| said.origin != Origin::Options && said.phrase.has(concept))
    }

    fn add(&mut self, origin: Origin, text: &str) {
        if text.trim().is_empty() || (origin == Origin::Hint && text.trim() == self.caption) {
            return;
        }
        let style = if origin.is_shown() || matches!(origin, Origin::Options | Origin::Choice) {
            Style::Prose
        } else {
            Style::Code
        };
        self.phrases.push(Said { origin, text: text.to_owned(), phrase: Phrase::new(text, style) });
    }

    /// A card that is one link is called by its title, and a menu's item by what comes before its shortcut.
    fn add_title(&mut self, page: &Page, id: NodeId) {
        if page.words_in(id).nth(1).is_some() {
            let title = page.descendants(id).take(40).find(|&node| page.is_heading(node)).or(page.words_in(id).next());
            self.add(Origin::Hint, &title.map(|title| page.text(title, 160)).unwrap_or_default());
        }
    }

    fn read_words(&mut self, page: &Page, id: NodeId) {
        let name = page.name(id);
        let is_named = !name.trim().is_empty();
        if self.kind.is_field() {
            self.add(Origin::Name, &name);
            let has_label = !page.labels(id).is_empty() || page.has_attr(id, Attr::AriaLabelledby);
            // In a table, the cell before a field says which row it is, and the header what it is.
            let is_grid = |header| page.parent(header).is_some_and(|row| page.child_elements(row).nth(2).is_some());
            let header = page.column_header(id).filter(|&header| is_grid(header));
            let is_in_cell = |&label: &NodeId| page.column_header(label) == header;
            let beside = page
                .field_label(id)
                .filter(|label| header.is_none() || is_in_cell(label))
                .or(header)
                .filter(|_| !has_label || !is_named)
                .map(|label| page.text(label, 160))
                .unwrap_or_default();
            // Next to a placeholder, the text before a field is as often a heading.
            self.add(if is_named { Origin::Hint } else { Origin::Label }, &beside);
            self.caption = if is_named { name } else { beside };
            for &label in page.labels(id).iter().take(2) {
                self.add(Origin::Hint, &page.text(label, 160));
            }
            if page.tag(id) == Tag::Select {
                let options: Vec<String> = page.options(id).take(30).map(|option| page.text(option, 40)).collect();
                let prompt = page.options(id).next().filter(|&first| {
                    page.attr(first, Attr::Value).is_some_and(|value| value.len() < 3 && value != "1" && value != "01")
                });
                self.add(Origin::Hint, &prompt.map(|first| page.text(first, 60)).unwrap_or_default());
                self.add(Origin::Options, &options.join(", "));
                let chosen = page.options(id).find(|&option| page.is_checked(option));
                self.add(Origin::Choice, &chosen.map(|option| page.text(option, 60)).unwrap_or_default());
            } else if page.role(id).is_checkable() {
                self.add(Origin::Hint, &page.text(id, 160));
                self.add_title(page, id);
            } else if !page.is_fillable(id) || page.role(id) == Role::Combobox {
                self.add(Origin::Choice, &page.shown_choice(id));
            }
        } else if self.kind == Kind::Container {
            let heading = page.within(id, page.titles()).first().copied();
            self.caption = if is_named && page.role(id) != Role::Row {
                name
            } else {
                page.text(heading.or(page.words_in(id).next()).unwrap_or(id), 120)
            };
            self.add(Origin::Name, &self.caption.clone());
            self.add(Origin::Options, &page.text(id, 300));
        } else {
            let (name, text) = own_words(page, id, name);
            self.caption = if is_named && !self.kind.is_read() { name.clone() } else { text.clone() };
            if self.caption.is_empty() {
                self.caption = if is_named { name.clone() } else { page.caption(id) };
            }
            self.add(Origin::Name, without_shortcut(&self.caption.clone()));
            self.add(Origin::Hint, if self.caption == text { &name } else { &text });
            // "No, keep it" answers a question, and says what it does after the comma.
            let is_answer = |start: &str| ["yes", "no"].iter().any(|word| start.eq_ignore_ascii_case(word));
            if let Some((_, act)) =
                text.split_once(", ").filter(|(start, _)| is_answer(start) && self.kind.is_pressed())
            {
                self.add(Origin::Hint, act);
            }
            if self.kind.is_pressed() {
                self.add_title(page, id);
            }
        }
        if self.kind.is_read() || self.kind == Kind::Link {
            let label = page
                .value_label(id)
                .filter(|_| self.kind != Kind::Heading || self.caption.contains(|c: char| c.is_ascii_digit()));
            let label = label.filter(|&label| self.kind != Kind::Link || page.text(label, 80).ends_with(':'));
            let label = if page.tag(id) == Tag::Pre { label.or(page.heading(id)) } else { label };
            self.is_value = label.is_some();
            self.add(Origin::Label, &label.map(|label| page.text(label, 80)).unwrap_or_default());
            let next = (page.subtree(id).end..page.node_count() as NodeId).take(12).find(|&node| page.is_words(node));
            self.is_label = page.header_around(id).is_some()
                || next
                    .and_then(|next| page.value_label(next))
                    .is_some_and(|label| page.contains(label, id) || page.contains(id, label));
        }
        if let Some(header) =
            page.column_header(id).filter(|_| self.kind.is_read() || matches!(self.kind, Kind::Link | Kind::Clickable))
        {
            self.is_value |= self.kind.is_read();
            self.add(Origin::Label, &page.text(header, 80));
        }
    }

    fn read_attributes(&mut self, page: &Page, id: NodeId) {
        let is_plain = |&node: &NodeId| page.is_element(node) && !page.is(node, Flags::TYPED) && !page.is_widget(node);
        let inner =
            page.descendants(id).take(if self.kind.is_pressed() || self.kind == Kind::Image { MOST_INNER } else { 0 });
        for node in std::iter::once(id).chain(inner.filter(is_plain)) {
            for (kind, value) in page.attrs(node) {
                match index::source(page, node, kind) {
                    Some(Source::Said) => self.add(Origin::Hint, value),
                    Some(Source::Code) if kind == Attr::Class || node != id => self.add(Origin::Class, value),
                    Some(Source::Code) => self.add(Origin::Code, value),
                    Some(Source::Link) if kind == Attr::Href && node == id => {
                        self.add(Origin::Link, index::telling_part(kind, value))
                    }
                    Some(Source::Link) => self.add(Origin::Class, index::telling_part(kind, value)),
                    _ => {}
                }
            }
        }
        let kind = self.kind;
        let wraps_it_alone = |&outer: &NodeId| {
            let others = page.subtree(outer).filter(|&node| !page.contains(id, node));
            page.subtree(outer).len() <= page.subtree(id).len() + 30
                && !others.into_iter().any(|node| {
                    if kind.is_field() {
                        page.is_field(node)
                    } else {
                        page.is_widget(node) || (kind.is_read() && page.is_words(node))
                    }
                })
        };
        for outer in page.ancestors(id).take(6).take_while(wraps_it_alone) {
            let is_host = page.owner(id) == Some(outer);
            for (kind, value) in page.attrs(outer) {
                match index::source(page, outer, kind) {
                    Some(Source::Said) => self.add(Origin::Hint, value),
                    Some(Source::Code) => {
                        self.add(if is_host && kind != Attr::Class { Origin::Code } else { Origin::Wrapper }, value)
                    }
                    _ => {}
                }
            }
        }
    }

    /// What the widget that it is part of calls it.
    fn read_widget(&mut self, page: &Page, id: NodeId) {
        if self.kind.is_pressed() || self.kind == Kind::Image {
            self.add(Origin::Icon, &page.icon_names(id));
            self.add(Origin::Hint, &page.tooltip(id).unwrap_or_default());
        }
        // A label after a button is the next field's.
        let is_select = matches!(self.kind, Kind::Button | Kind::Clickable) && self.looks.opens;
        let mark = page
            .chart_marks()
            .iter()
            .filter(|_| self.kind == Kind::Mark)
            .find(|(mark, label)| *mark == id && *label != id);
        if let Some(label) =
            mark.map(|mark| mark.1).or_else(|| page.field_label(id).filter(|&label| is_select && label < id))
        {
            self.add(Origin::Label, &page.text(label, 160));
        }
        if self.caption.contains(|c: char| c.is_ascii_digit()) {
            let day = page.days().binary_search_by_key(&id, |day| day.0).ok().map(|at| page.days()[at].1);
            (self.is_day, self.date) = (day.is_some(), day.or_else(|| Date::in_text(&self.caption)));
        }
    }

    fn read_looks(&mut self, page: &Page, index: &Index, id: NodeId) {
        let classes = |node| page.attr(node, Attr::Class).unwrap_or_default();
        let says = |node, words: &[&str]| words.iter().any(|word| classes(node).contains(word));
        let inner = || page.subtree(id).take(MOST_INNER);
        let has_image = inner().any(|node| matches!(page.tag(node), Tag::Img | Tag::Svg));
        let is_wordless = index.words_in(page.subtree(id)) == 0 && !page.input_type(id).is_button();
        let last =
            || page.subtree(id).rev().find(|&node| page.is_words(node) || matches!(page.tag(node), Tag::Svg | Tag::I));
        let ends_with_picture = last().is_some_and(|last| page.is_element(last));
        let is_submenu =
            |next| page.widget(next).intersects(Widget::LIST | Widget::MENU) && page.is(next, Flags::UNRENDERED);
        let floats = || {
            page.lineage(id).take(4).any(|outer| page.is(outer, Flags::FLOATING))
                && page.rows_around(id).next().is_some()
        };
        self.looks = Looks {
            in_menu: page.widgets_around(id).contains(Widget::MENU) || floats(),
            in_header: page.header_around(id).is_some_and(|header| header == id || !is_wordless),
            button: page.lineage(id).take(2).any(|node| says(node, &["btn", "utton", "cta"])),
            opens: page.has_attr(id, Attr::AriaExpanded)
                || page.has_attr(id, Attr::AriaHaspopup)
                || matches!((page.tag(id), page.role(id)), (Tag::Summary, _) | (_, Role::Combobox))
                || page
                    .lineage(id)
                    .take(2)
                    .any(|node| says(node, &["dropdown", "toggle", "select", "Select", "accordion"]))
                || (self.kind == Kind::Clickable
                    && !is_wordless
                    && (ends_with_picture || page.has_attr(id, Attr::Tabindex)))
                || page.siblings_after(id).take(2).any(is_submenu),
            icon: is_wordless
                || self.caption.chars().count() <= 2
                || inner().any(|node| says(node, &["icon"]))
                || (has_image && self.has(concept!("social"))),
            has_image,
            in_heading: page.title_around(id).is_some() || inner().any(|node| page.role(node) == Role::Heading),
            in_tabs: page.lineage(id).take(4).any(|node| page.widget(node).contains(Widget::TABS)),
        };
    }
}

/// An element's name and text. A folder in a tree is not called by the files in it.
fn own_words(page: &Page, id: NodeId, name: String) -> (String, String) {
    let is_folder = page.role(id) == Role::Treeitem && !page.has_attr(id, Attr::AriaLabel);
    let Some(group) = is_folder.then(|| page.children(id).find(|&child| page.role(child) == Role::Group)).flatten()
    else {
        return (name, page.text(id, 400));
    };
    let own: Vec<&str> =
        page.words_in(id).take_while(|&words| words < group).map(|words| page.raw_text(words).trim()).collect();
    (own.join(" "), own.join(" "))
}

/// "Save" of "Save Ctrl+S".
fn without_shortcut(label: &str) -> &str {
    let keys =
        ["Ctrl+", "Cmd+", "Alt+", "Shift+", "⌘", "⌥", "⇧"].iter().filter(|_| label.contains(['+', '⌘', '⌥', '⇧']));
    &label[..keys.filter_map(|key| label.find(key)).min().filter(|&at| at > 0).unwrap_or(label.len())]
}
