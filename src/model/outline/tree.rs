//! Picks the elements that a person would name, and groups them by the page's widgets. Wrappers that add nothing are
//! left out, so that a control and its wrapper are one item.

use rustc_hash::FxHashSet;

use super::{label::Labeller, order};
use crate::page::{Flags, InputType, NodeId, Page, ROOT, Role, Row, Tag, Widget, widgets::Layout};

/// A control with more texts than this, and more bytes of them, is a card whose texts are listed one by one.
const CARD_TEXTS: usize = 2;
const CARD_BYTES: usize = 40;
const LONGEST_SECRET: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    Control,
    Text,
    Heading,
    Picture,
    /// A sentence with elements in it.
    Run,
    Cell,
    TableRow,
    /// A table's row of headers.
    Columns,
    /// A row of any other list.
    Item,
    /// A list or a section, which says little once it holds only one thing.
    Plain,
    /// A region or another widget with a name of its own.
    Part,
    /// A dialog, a menu or a message, which is what a test has just brought up.
    Popup,
}

impl Sort {
    pub fn is_row(self) -> bool {
        matches!(self, Self::TableRow | Self::Item)
    }

    /// What it holds is written on its own line.
    pub fn is_inline(self) -> bool {
        !matches!(self, Self::Plain | Self::Part | Self::Popup)
    }
}

pub struct Item {
    /// `None` for what gets no number: the rest of a sentence, or a cell that holds one thing.
    pub node: Option<NodeId>,
    pub head: String,
    pub sort: Sort,
    pub children: Vec<Item>,
    /// The bytes of its head, and of all that it holds.
    pub size: usize,
}

impl Item {
    fn new(node: Option<NodeId>, head: String, sort: Sort, children: Vec<Self>) -> Self {
        let size = head.len() + 4 + children.iter().map(|child| child.size).sum::<usize>();
        Self { node, head, sort, children, size }
    }

    /// It holds no rows, popups or sections of its own, which need their lines.
    pub fn is_flat(&self) -> bool {
        self.children.iter().all(|child| {
            let needs_line = match child.sort {
                Sort::TableRow | Sort::Columns | Sort::Popup => true,
                Sort::Item | Sort::Plain | Sort::Part => child.children.iter().any(|inner| !inner.children.is_empty()),
                _ => false,
            };
            (child.children.is_empty() || !needs_line) && child.is_flat()
        })
    }

    /// The first text in quotes that it or its contents have. A button's says least of a row.
    pub fn gist(&self) -> &str {
        let inner = |skips_buttons: bool| {
            let telling = self.children.iter().filter(|child| !(skips_buttons && child.is_button()));
            telling.map(Self::gist).find(|gist| !gist.is_empty())
        };
        self.head.split('"').nth(1).or_else(|| inner(true)).or_else(|| inner(false)).unwrap_or_default()
    }

    fn is_button(&self) -> bool {
        match &self.children[..] {
            [only] => only.is_button(),
            _ => {
                self.sort == Sort::Picture
                    || (self.sort == Sort::Control && self.head.contains(" icon "))
                    || ["button", "checkbox"].iter().any(|kind| self.head.starts_with(kind))
            }
        }
    }
}

pub fn read(labeller: Labeller, scope: NodeId) -> Vec<Item> {
    let page = labeller.page;
    let sections = page.titles().iter().filter_map(|&title| page.section(title)).collect();
    let marks = page.chart_marks().iter().map(|&(mark, _)| mark).collect();
    Reader { page, labeller, scope, sections, marks }.contents(scope)
}

struct Reader<'a> {
    page: &'a Page,
    labeller: Labeller<'a>,
    scope: NodeId,
    sections: FxHashSet<NodeId>,
    marks: FxHashSet<NodeId>,
}

impl Reader<'_> {
    fn contents(&self, id: NodeId) -> Vec<Item> {
        let page = self.page;
        let (mut items, mut texts) = (Vec::new(), 0);
        let owner = page.lineage(id).find(|&outer| page.is_element(outer) && page.tag(outer) != Tag::Slot);
        for child in order::children(page, id) {
            if page.tag(child) != Tag::Text {
                self.visit(child, &mut items);
            } else if let Some(head) = self.labeller.piece(child, texts == 0) {
                items.push(Item::new(owner.filter(|_| texts == 0), head, Sort::Text, Vec::new()));
                texts += 1;
            }
        }
        if texts > 0 && items.len() > 1 { vec![Item::new(None, String::new(), Sort::Run, items)] } else { items }
    }

    fn visit(&self, id: NodeId, out: &mut Vec<Item>) {
        let page = self.page;
        // A virtual list keeps copies of its options, without boxes, for screen readers.
        if page.is(id, Flags::TYPED) || (page.role(id) == Role::Option && !page.is_visible(id)) {
            return;
        }
        if page.is(id, Flags::UNDISPLAYED | Flags::OFFSCREEN) && !page.is_visible(id) {
            // A file input is usually hidden behind a styled button, and takes an upload all the same.
            let inputs = page.within(page.parent(id).unwrap_or(ROOT), page.with_tag(Tag::Input));
            let inputs = inputs[inputs.partition_point(|&input| input < id)..].iter();
            let inputs = inputs.take_while(|&&input| page.contains(id, input));
            let files = inputs.filter(|&&input| page.input_type(input) == InputType::File);
            return out.extend(files.map(|&file| self.control(file)));
        }
        if !page.is_element(id) {
            return out.extend(self.contents(id));
        }
        let is_pieced = |row: &&Row| {
            self.parts(row).nth(1).is_some()
                && self.parts(row).all(|part| page.is_element(part) && page.contains(self.scope, part))
        };
        match page.as_row(id).filter(is_pieced) {
            Some(row) if Some(id) == self.parts(row).find(|&part| !page.is(part, Flags::UNDISPLAYED)) => {
                out.extend(self.pieced_row(row));
            }
            Some(_) => {}
            None => out.extend(self.element(id)),
        }
    }

    /// A row's own elements, without the cells that reach down into it.
    fn parts<'r>(&self, row: &'r Row) -> impl Iterator<Item = NodeId> + use<'r, '_> {
        let page = self.page;
        row.parts.iter().copied().filter(move |&part| page.as_row(part) == Some(row))
    }

    /// A row of a flat grid, or of a table with pinned columns.
    fn pieced_row(&self, row: &Row) -> Option<Item> {
        let page = self.page;
        let mut parts: Vec<NodeId> = self.parts(row).filter(|&part| !page.is(part, Flags::UNDISPLAYED)).collect();
        if row.layout == Layout::Table && parts.iter().all(|&part| page.rect(part).is_some()) {
            parts.sort_by_key(|&part| page.rect(part).map(|area| area.x as i32));
        }
        let items = |part| if row.layout == Layout::Table { self.contents(part) } else { self.element(part) };
        let children: Vec<Item> = parts.into_iter().flat_map(items).collect();
        let (kind, sort) =
            if row.layout == Layout::Table { self.row_kind(row.element()) } else { ("item", Sort::Item) };
        let head = self.labeller.group(row.element(), kind, false);
        (!children.is_empty()).then(|| Item::new(Some(row.element()), head, sort, children))
    }

    fn element(&self, id: NodeId) -> Vec<Item> {
        let leaf = self.page.is_visible(id).then(|| self.leaf(id)).flatten();
        let items = leaf.map_or_else(|| self.group(id, self.contents(id)), |leaf| vec![leaf]);
        if !self.page.is_cell(id) || !self.page.is_visible(id) {
            return items;
        }
        let (node, head) = match items.len() {
            0 => (Some(id), "empty"),
            1 => (None, ""),
            _ if items.iter().any(|item| item.node == Some(id)) => (None, ""),
            _ => (Some(id), "cell"),
        };
        vec![Item::new(node, head.into(), Sort::Cell, items)]
    }

    fn control(&self, id: NodeId) -> Item {
        Item::new(Some(id), self.labeller.control(id), Sort::Control, Vec::new())
    }

    /// The element as one item, if nothing inside it needs a number.
    fn leaf(&self, id: NodeId) -> Option<Item> {
        let (page, labeller) = (self.page, &self.labeller);
        let leaf = |head, sort| Some(Item::new(Some(id), head, sort, Vec::new()));
        let holds = |test: fn(&Page, NodeId) -> bool| {
            page.descendants(id).any(|inner| page.is_element(inner) && page.is_visible(inner) && test(page, inner))
        };
        if matches!(page.tag(id), Tag::Input | Tag::Select | Tag::Textarea) || page.is(id, Flags::EDITOR) {
            return Some(self.control(id));
        }
        if self.marks.contains(&id) {
            return leaf(labeller.mark(id), Sort::Control);
        }
        if page.role(id) == Role::Row {
            return None;
        }
        if page.is_control(id) {
            let is_card =
                page.words_in(id).nth(CARD_TEXTS).is_some() && page.text(id, 2 * CARD_BYTES).len() > CARD_BYTES;
            let is_wrapper = holds(Page::is_widget) || (!page.is_widget(id) && holds(Page::is_control));
            return (!is_card && !is_wrapper).then(|| self.control(id));
        }
        let has_words = page.words_in(id).next().is_some();
        if page.is_heading(id) && has_words && !holds(Page::is_control) && page.words_in(id).nth(1).is_none() {
            return leaf(labeller.heading(id), Sort::Heading);
        }
        if !has_words && let Some(head) = labeller.picture(id) {
            let has_marks = || page.descendants(id).any(|inner| self.marks.contains(&inner));
            return leaf(head, Sort::Picture).filter(|_| !holds(Page::is_control) && !has_marks());
        }
        // A card number in four boxes is a secret only as a whole.
        let is_one_secret = || {
            let text = page.text(id, LONGEST_SECRET);
            !(text.contains(char::is_alphabetic) && text.contains(' ')) && page.without_secrets(&text) != text
        };
        (page.is_pieced_value(id) || (page.is_pieced(id) && is_one_secret()))
            .then(|| leaf(labeller.text(id), Sort::Text))?
    }

    /// What the element holds, under a line of its own if that says something.
    fn group(&self, id: NodeId, mut children: Vec<Item>) -> Vec<Item> {
        let page = self.page;
        if page.tag(id) == Tag::Label && self.labeller.repeats_its_field(id) {
            return children.into_iter().flat_map(without_text).collect();
        }
        let Some((kind, sort)) = self.kind(id).filter(|_| !children.is_empty()) else { return children };
        if let [only] = &mut children[..] {
            match (sort, only.sort) {
                (Sort::TableRow | Sort::Columns, _) if only.size < super::LONGEST_LINE => {}
                (Sort::Control, Sort::Control) if only.children.is_empty() => {
                    let is_outer_meant = page.is_widget(id) && only.node.is_some_and(|inner| !page.is_widget(inner));
                    return if is_outer_meant { vec![self.control(id)] } else { children };
                }
                (Sort::Item | Sort::Plain | Sort::TableRow, _) => return children,
                (Sort::Part | Sort::Popup, Sort::Text) if only.node.is_some() => {
                    if !only.head.starts_with(kind) {
                        only.head = format!("{kind} {}", only.head);
                    }
                    return children;
                }
                (_, inner) if only.head.starts_with(kind) && inner == sort => return children,
                (_, Sort::Plain | Sort::Item | Sort::Run) if !only.head.contains('"') => {
                    children = std::mem::take(&mut only.children);
                }
                _ => {}
            }
        }
        if let [Item { sort: Sort::Run, children: pieces, .. }] = &mut children[..] {
            children = std::mem::take(pieces);
        }
        // The group's own number stands for its text too.
        children.iter_mut().filter(|child| child.node == Some(id)).for_each(|child| child.node = None);
        let head = self.labeller.group(id, kind, matches!(sort, Sort::Part | Sort::Popup));
        vec![Item::new(Some(id), head, sort, children)]
    }

    fn row_kind(&self, row: NodeId) -> (&'static str, Sort) {
        let page = self.page;
        let is_header = |cell| page.role(cell) == Role::Columnheader || page.header_around(cell).is_some();
        let cells = page.descendants(row).filter(|&cell| page.is_cell(cell) && page.words_in(cell).next().is_some());
        if cells.map(|cell| if is_header(cell) { 1 } else { -1 }).sum::<i32>() > 0 {
            ("columns", Sort::Columns)
        } else {
            ("row", Sort::TableRow)
        }
    }

    /// The kinds of widget that a class names, and that this element is not.
    fn misnamed(&self, id: NodeId) -> Widget {
        let page = self.page;
        let holds_days = || page.days().iter().any(|&(day, _)| page.contains(id, day));
        let checks = [
            (Widget::HEADER | Widget::FOOTER, page.widgets_around(id).contains(Widget::TABLE) && page.is_live()),
            (Widget::BADGE, page.words_in(id).nth(CARD_TEXTS).is_some()),
            (
                Widget::DIALOG,
                page.is_live()
                    && page.role(id) == Role::Generic
                    && !page.lineage(id).any(|outer| page.is(outer, Flags::FLOATING)),
            ),
            (Widget::TABS, page.role(id) == Role::Tabpanel),
            (Widget::CALENDAR, page.widget(id).contains(Widget::CALENDAR) && !holds_days()),
        ];
        checks.into_iter().filter(|(_, is_not)| *is_not).map(|(widget, _)| widget).collect()
    }

    /// What to call an element that holds others, if it is anything.
    fn kind(&self, id: NodeId) -> Option<(&'static str, Sort)> {
        const POPUPS: [(Widget, &str); 7] = [
            (Widget::DIALOG, "dialog"),
            (Widget::MENU, "menu"),
            (Widget::TOOLTIP, "tooltip"),
            (Widget::ERROR, "error"),
            (Widget::SUCCESS, "success"),
            (Widget::WARNING, "warning"),
            (Widget::MESSAGE, "message"),
        ];
        const PARTS: [(Widget, &str); 17] = [
            (Widget::CALENDAR, "calendar"),
            (Widget::BREADCRUMB, "breadcrumb"),
            (Widget::PAGINATION, "pagination"),
            (Widget::TABS, "tabs"),
            (Widget::TOOLBAR, "toolbar"),
            (Widget::TREE, "tree"),
            (Widget::TABLE, "table"),
            (Widget::FORM, "form"),
            (Widget::SIDEBAR, "sidebar"),
            (Widget::HEADER, "header"),
            (Widget::FOOTER, "footer"),
            (Widget::NAVIGATION, "navigation"),
            (Widget::MAIN, "main"),
            (Widget::CARD, "card"),
            (Widget::BADGE, "badge"),
            (Widget::PROGRESS, "progress"),
            (Widget::SPINNER, "spinner"),
        ];
        let (page, role) = (self.page, self.page.role(id));
        let row = page.as_row(id).filter(|row| self.parts(row).nth(1).is_none());
        if role == Role::Row || row.is_some_and(|row| row.layout == Layout::Table) {
            return Some(self.row_kind(id));
        }
        if page.is_control(id) && page.is_visible(id) && role != Role::Listbox {
            return Some((self.labeller.role(id), Sort::Control));
        }
        if page.is_heading(id) {
            return Some((self.labeller.role(id), Sort::Heading));
        }
        // A library repeats a widget's name in the classes of its wrappers, so only the outermost counts.
        let is_declared = !matches!(role, Role::Generic | Role::Unmapped | Role::List | Role::Listitem | Role::None);
        let around =
            page.parent(id).filter(|_| !is_declared).map_or(Widget::empty(), |outer| page.widgets_around(outer));
        let own = page.widget(id) - (around - Widget::ERROR - Widget::BADGE) - self.misnamed(id);
        let named =
            |table: &[(Widget, &'static str)]| table.iter().find(|(widget, _)| own.contains(*widget)).map(|one| one.1);
        let is_item = row.is_some_and(|row| row.count() > 1 || row.is_declared(page));
        let by_role = match role {
            _ if matches!(page.tag(id), Tag::Iframe | Tag::Frame) => Some(("frame", Sort::Part)),
            _ if page.tag(id) == Tag::Svg => Some(("drawing", Sort::Part)),
            Role::Radiogroup | Role::Tabpanel | Role::Figure => Some((role.as_str(), Sort::Part)),
            Role::Group | Role::List => Some((role.as_str(), Sort::Plain)),
            _ if is_item => Some(("item", Sort::Item)),
            _ => (role == Role::Region || self.sections.contains(&id)).then_some(("section", Sort::Plain)),
        };
        let part = named(&PARTS).map(|kind| (kind, if is_item && kind == "card" { Sort::Item } else { Sort::Part }));
        named(&POPUPS).map(|kind| (kind, Sort::Popup)).or(part).or(by_role)
    }
}

/// What a label holds besides its words.
fn without_text(item: Item) -> Vec<Item> {
    match item.sort {
        Sort::Text => Vec::new(),
        Sort::Run => item.children.into_iter().flat_map(without_text).collect(),
        _ => vec![item],
    }
}
