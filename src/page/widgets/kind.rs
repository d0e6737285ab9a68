//! Says what kind of widget each element is, by its role or else by the words of its id and classes.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::{
    page::{Attr, Flags, NodeId, Page, ROOT, Role, Tag},
    text::{
        classes,
        words::{self, Style, Word},
    },
};

bitflags::bitflags! {
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
    pub struct Widget: u32 {
        const HEADER = 1;
        const FOOTER = 1 << 1;
        const NAVIGATION = 1 << 2;
        const SIDEBAR = 1 << 3;
        /// Also a drawer or a confirm popup.
        const DIALOG = 1 << 4;
        const MAIN = 1 << 5;
        const BREADCRUMB = 1 << 6;
        const PAGINATION = 1 << 7;
        const FORM = 1 << 8;
        const TABLE = 1 << 9;
        /// A menu, or a select's list.
        const MENU = 1 << 10;
        /// A toast, an alert or a banner.
        const MESSAGE = 1 << 11;
        const ERROR = 1 << 12;
        const SUCCESS = 1 << 13;
        const WARNING = 1 << 14;
        const HINT = 1 << 15;
        const TOOLTIP = 1 << 16;
        const SPINNER = 1 << 17;
        const PROGRESS = 1 << 18;
        const CARD = 1 << 19;
        const TABS = 1 << 20;
        const TOOLBAR = 1 << 21;
        const TREE = 1 << 22;
        const CALENDAR = 1 << 23;
        const BADGE = 1 << 24;
        const TITLE = 1 << 25;
        const LIST = 1 << 26;
        /// The header of a card, a dialog or a table, as against the page's.
        const PART_HEADER = 1 << 27;
        const PART_FOOTER = 1 << 28;
    }
}

impl Widget {
    /// The large parts of a page. Fingerprints hold their names.
    pub const REGIONS: Self = Self::from_bits_retain((Self::TABLE.bits() << 1) - 1);
    /// A class says these of one text, whatever wraps it.
    const SMALL: Self = Self::ERROR
        .union(Self::SUCCESS)
        .union(Self::WARNING)
        .union(Self::HINT)
        .union(Self::BADGE)
        .union(Self::TITLE)
        .union(Self::MESSAGE)
        .union(Self::SPINNER)
        .union(Self::TOOLTIP);

    pub fn names(self) -> impl Iterator<Item = String> {
        self.iter_names().map(|(name, _)| name.to_ascii_lowercase())
    }
}

/// The most nodes of a small widget.
const LARGEST_SMALL: usize = 80;
/// A wrapper of more than this share of a page, such as `.with-sidebar`, is not the region that it mentions.
const LARGEST_SHARE: f32 = 0.7;
const SMALLEST_WRAPPER: usize = 60;

#[derive(Clone, Copy, Default)]
struct Meaning {
    widget: Widget,
    is_part: bool,
    refers: bool,
}

static MEANINGS: LazyLock<FxHashMap<Word, Meaning>> = LazyLock::new(|| {
    let mut meanings: FxHashMap<Word, Meaning> = FxHashMap::default();
    for (class, entries) in classes(include_str!("kinds.txt")) {
        for word in entries.split(", ").flat_map(|word| [word.to_owned(), format!("{word}s")]) {
            let meaning = meanings.entry(words::hash(&word)).or_default();
            meaning.widget |= Widget::from_name(&class.to_ascii_uppercase()).unwrap_or_default();
            meaning.is_part |= class == "part";
            meaning.refers |= class == "refers";
        }
    }
    meanings
});

#[derive(Debug)]
pub struct Kinds {
    pub own: Vec<Widget>,
    /// With those of its ancestors.
    pub around: Vec<Widget>,
}

impl Kinds {
    pub fn new(page: &Page) -> Self {
        let empty = vec![Widget::empty(); page.node_count()];
        let mut kinds = Self { own: empty.clone(), around: empty };
        let mut known: FxHashMap<&str, Widget> = FxHashMap::default();
        for id in page.descendants(ROOT) {
            let mut outer = kinds.around[page.parent(id).unwrap_or(ROOT) as usize];
            if page.is_element(id) && !matches!(page.tag(id), Tag::Html | Tag::Body) {
                let names =
                    page.attrs(id).filter(|(kind, _)| matches!(kind, Attr::Id | Attr::Class | Attr::DataTestid));
                let named = names.map(|(_, value)| *known.entry(value).or_insert_with(|| by_name(value))).collect();
                let own = scoped(by_role(page, id) | plausible(page, id, named), outer);
                // A dialog lies over the page, wherever its markup is.
                if matches!(page.role(id), Role::Dialog | Role::Alertdialog) {
                    outer &= Widget::DIALOG;
                }
                kinds.own[id as usize] = own;
            }
            kinds.around[id as usize] = outer | kinds.own[id as usize];
        }
        kinds
    }
}

fn by_role(page: &Page, id: NodeId) -> Widget {
    let says = |words: [&str; 2]| {
        let label = page.attr(id, Attr::AriaLabel).unwrap_or_default().to_ascii_lowercase();
        words.iter().any(|word| label.contains(word))
    };
    match page.role(id) {
        Role::Banner => Widget::HEADER,
        Role::Contentinfo => Widget::FOOTER,
        Role::Navigation if says(["breadcrumb", "you are here"]) => Widget::NAVIGATION | Widget::BREADCRUMB,
        Role::Navigation if says(["pagina", "pages"]) => Widget::NAVIGATION | Widget::PAGINATION,
        Role::Navigation | Role::Menubar => Widget::NAVIGATION,
        Role::Menu => Widget::NAVIGATION | Widget::MENU,
        Role::Listbox if page.tag(id) != Tag::Select => Widget::MENU,
        Role::Complementary => Widget::SIDEBAR,
        Role::Dialog | Role::Alertdialog => Widget::DIALOG,
        Role::Main => Widget::MAIN,
        Role::Form | Role::Search => Widget::FORM,
        Role::Table | Role::Grid | Role::Treegrid => Widget::TABLE,
        Role::Alert | Role::Status | Role::Log if page.tag(id) != Tag::Output => Widget::MESSAGE,
        Role::Tooltip => Widget::TOOLTIP,
        Role::Progressbar if page.has_attr(id, Attr::AriaValuenow) || page.has_attr(id, Attr::Value) => {
            Widget::PROGRESS
        }
        Role::Progressbar => Widget::PROGRESS | Widget::SPINNER,
        Role::Article => Widget::CARD,
        Role::Tablist => Widget::TABS,
        Role::Toolbar => Widget::TOOLBAR,
        Role::Tree => Widget::TREE,
        Role::List => Widget::LIST,
        _ if page.tag(id) == Tag::Footer => Widget::FOOTER,
        _ if page.tag(id) == Tag::Header => Widget::PART_HEADER,
        _ if page.attr_is(id, Attr::AriaModal, "true") => Widget::DIALOG,
        _ if page.attr_is(id, Attr::AriaBusy, "true") => Widget::SPINNER,
        _ => Widget::empty(),
    }
}

/// What the words of an id or of a list of classes say.
fn by_name(names: &str) -> Widget {
    let of_one = |name: &str| {
        let (mut widget, mut after_part, mut refers) = (Widget::empty(), false, false);
        words::split(name, Style::Code, |word, _| {
            let meaning = MEANINGS.get(&words::hash(word)).copied().unwrap_or_default();
            widget |= if after_part { as_part(meaning.widget) } else { meaning.widget };
            after_part |= meaning.is_part;
            refers |= meaning.refers;
        });
        // `text-danger` is how an error is coloured, and `nav-link` is in the navigation.
        if refers { widget & (Widget::ERROR | Widget::SUCCESS | Widget::NAVIGATION) } else { widget }
    };
    names.split_ascii_whitespace().map(of_one).collect()
}

/// Those of the kinds that an element of this size can be.
fn plausible(page: &Page, id: NodeId, mut named: Widget) -> Widget {
    let size = page.subtree(id).len();
    if size > LARGEST_SMALL {
        named -= Widget::SMALL;
    }
    if size < 3 || (size > SMALLEST_WRAPPER && size as f32 > LARGEST_SHARE * page.node_count() as f32) {
        named &= Widget::SMALL | Widget::PROGRESS;
    }
    if page.is_widget(id) && !matches!(page.role(id), Role::Listbox) {
        named &= Widget::BADGE | Widget::NAVIGATION | Widget::CARD | Widget::TABS | Widget::TITLE;
    }
    // Floating is what tells a popup from the control that opens it, which often has the same class.
    if page.is_live() && !page.lineage(id).take(4).any(|outer| page.is(outer, Flags::FLOATING)) {
        named -= Widget::MENU;
    }
    named
}

/// Inside a card or a dialog, a header or a footer is that part's own.
fn scoped(own: Widget, outer: Widget) -> Widget {
    if outer.intersects(Widget::CARD | Widget::DIALOG | Widget::MESSAGE) && !outer.contains(Widget::FOOTER) {
        as_part(own)
    } else {
        own
    }
}

fn as_part(mut widget: Widget) -> Widget {
    for (of_page, of_part) in [(Widget::HEADER, Widget::PART_HEADER), (Widget::FOOTER, Widget::PART_FOOTER)] {
        if widget.contains(of_page) {
            widget = (widget - of_page) | of_part;
        }
    }
    widget
}

pub fn find(page: &Page, scope: NodeId, kinds: Widget) -> Vec<NodeId> {
    let is_one = |&id: &NodeId| page.widget(id).intersects(kinds) && page.is_visible(id);
    let is_declared = |&id: &NodeId| by_role(page, id).intersects(kinds);
    let (mut found, mut at) = (Vec::new(), page.descendants(scope));
    while let Some(outer) = at.find(is_one) {
        at.start = page.subtree(outer).end;
        // A container of toasts has their class too, so the declared ones inside it are the widgets.
        let before = found.len();
        for inner in page.subtree(outer).filter(is_one).filter(is_declared) {
            if found[before..].last().is_none_or(|&last| !page.contains(last, inner)) {
                found.push(inner);
            }
        }
        if found.len() == before {
            found.push(outer);
        }
    }
    // A live region waits empty for its message.
    let shows_something = |&id: &NodeId| {
        page.widget(id).intersects(kinds & (Widget::SPINNER | Widget::PROGRESS))
            || page.subtree(id).any(|node| page.is_visible(node) && (page.is_words(node) || page.is_widget(node)))
    };
    found.retain(shows_something);
    found
}
