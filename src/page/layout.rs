//! The parts that a reader sees in a page, with or without landmarks: repeated items, headings and regions.

use std::hash::Hasher;

use rustc_hash::FxHashMap;

use super::{Attr, Flags, NodeId, Page, ROOT, Role, Tag, clip, stable};

bitflags::bitflags! {
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
    pub struct Region: u16 {
        const HEADER = 1;
        const FOOTER = 1 << 1;
        const NAVIGATION = 1 << 2;
        const SIDEBAR = 1 << 3;
        const DIALOG = 1 << 4;
        const MAIN = 1 << 5;
        const BREADCRUMB = 1 << 6;
        const PAGINATION = 1 << 7;
        const FORM = 1 << 8;
        const TABLE = 1 << 9;
    }
}

/// Words in an id or a class that mark a region.
const REGION_WORDS: [(&str, Region); 22] = [
    ("header", Region::HEADER),
    ("masthead", Region::HEADER),
    ("topbar", Region::HEADER),
    ("navbar", Region::NAVIGATION),
    ("footer", Region::FOOTER),
    ("foot", Region::FOOTER),
    ("nav", Region::NAVIGATION),
    ("navigation", Region::NAVIGATION),
    ("menu", Region::NAVIGATION),
    ("sidebar", Region::SIDEBAR),
    ("sidenav", Region::SIDEBAR),
    ("side", Region::SIDEBAR),
    ("aside", Region::SIDEBAR),
    ("modal", Region::DIALOG),
    ("dialog", Region::DIALOG),
    ("popup", Region::DIALOG),
    ("breadcrumb", Region::BREADCRUMB),
    ("crumb", Region::BREADCRUMB),
    ("pagination", Region::PAGINATION),
    ("pager", Region::PAGINATION),
    ("paging", Region::PAGINATION),
    ("paginator", Region::PAGINATION),
];

/// For each element, its place among the visible siblings that are like it.
#[derive(Debug)]
pub(super) struct Items(Vec<Place>);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Place {
    /// The first of the like siblings, which stands for the list.
    pub list: NodeId,
    /// From 0.
    pub index: u32,
    pub count: u32,
}

impl Page {
    /// The regions that this element itself starts.
    pub fn own_region(&self, id: NodeId) -> Region {
        let mut region = match self.role(id) {
            Role::Banner => Region::HEADER,
            Role::Contentinfo => Region::FOOTER,
            Role::Navigation | Role::Menubar | Role::Menu => Region::NAVIGATION,
            Role::Complementary => Region::SIDEBAR,
            Role::Dialog | Role::Alertdialog => Region::DIALOG,
            Role::Main => Region::MAIN,
            Role::Form | Role::Search => Region::FORM,
            Role::Table | Role::Grid => Region::TABLE,
            _ => Region::empty(),
        };
        match self.tag(id) {
            Tag::Footer => region |= Region::FOOTER,
            Tag::Html | Tag::Body | Tag::Text => return region,
            _ => {}
        }
        // A wrapper of most of the page, such as `.has-sidebar`, is not the region that it mentions.
        let size = self.subtree(id).len();
        if size < 3 || (size > 60 && size * 10 > self.node_count() * 7) {
            return region;
        }
        let names = self.attrs(id).filter(|(kind, _)| matches!(kind, Attr::Id | Attr::Class | Attr::AriaLabel));
        for word in names.flat_map(|(_, value)| value.as_bytes().split(|byte| !byte.is_ascii_alphabetic())) {
            let word = word.strip_suffix(b"s").unwrap_or(word);
            for (marker, marked) in REGION_WORDS.iter().filter(|(marker, _)| marker.len() <= word.len()) {
                let (start, end) = (&word[..marker.len()], &word[word.len() - marker.len()..]);
                let is_affix = marker.len() > 4 || word.len() == marker.len() || *marked == Region::NAVIGATION;
                if is_affix
                    && (start.eq_ignore_ascii_case(marker.as_bytes()) || end.eq_ignore_ascii_case(marker.as_bytes()))
                {
                    region |= *marked;
                }
            }
        }
        region
    }

    pub fn region(&self, id: NodeId) -> Region {
        self.lineage(id).map(|node| self.own_region(node)).collect()
    }

    /// Its place in a list of like siblings, if it has any.
    pub fn place(&self, id: NodeId) -> Option<Place> {
        let place = self.items.get_or_init(|| self.find_items()).0[id as usize];
        (place.count > 1).then_some(place)
    }

    fn find_items(&self) -> Items {
        let mut places = vec![Place::default(); self.node_count()];
        let mut lists: FxHashMap<u64, Place> = FxHashMap::default();
        let mut members = Vec::new();
        for parent in self.subtree(ROOT).filter(|&id| self.subtree(id).len() > 2) {
            let shown = |&child: &NodeId| self.is(child, Flags::UNRENDERED) == self.is(parent, Flags::UNRENDERED);
            if self.child_elements(parent).nth(1).is_none() {
                continue;
            }
            // Clearing costs the map's capacity, which one long list would make everybody pay.
            lists.clear();
            lists.shrink_to(32);
            members.clear();
            for child in self.child_elements(parent).filter(shown) {
                let Some(likeness) = self.likeness(child) else { continue };
                let list = lists.entry(likeness).or_insert(Place { list: child, index: 0, count: 0 });
                places[child as usize] = Place { index: list.count, ..*list };
                list.count += 1;
                members.push((child, likeness));
            }
            for (child, likeness) in &members {
                places[*child as usize].count = lists[likeness].count;
            }
        }
        Items(places)
    }

    /// Equal for siblings that are items of one list; `None` for a separator or a header row.
    fn likeness(&self, id: NodeId) -> Option<u64> {
        let mut hash = stable::Fnv::default();
        hash.add(self.tag(id) as u64);
        let has_content =
            |node| self.is_words(node) || self.is_widget(node) || matches!(self.tag(node), Tag::Img | Tag::Svg);
        if !self.subtree(id).any(has_content) {
            return None;
        }
        match self.role(id) {
            Role::Row if self.is_header_row(id) => return None,
            Role::Row | Role::Listitem | Role::Article | Role::Cell | Role::Paragraph => {}
            role if role.is_widget() => {}
            _ => {
                let class = self.classes(id).next().unwrap_or_default();
                hash.write(class.trim_end_matches(|last: char| last.is_ascii_digit()).as_bytes());
                if class.is_empty() {
                    self.child_elements(id).take(2).for_each(|child| hash.add(self.tag(child) as u64));
                }
            }
        }
        Some(hash.finish())
    }

    /// The node in `item` that stands where `node` stands in its own item, going by tags.
    pub fn counterpart(&self, node: NodeId, own_item: NodeId, item: NodeId) -> Option<NodeId> {
        let steps: Vec<NodeId> = self.lineage(node).take_while(|&step| step != own_item).collect();
        steps.into_iter().rev().try_fold(item, |inside, step| {
            let same =
                |&other: &NodeId| self.tag(other) == self.tag(step) && (self.is_element(other) || self.is_words(other));
            let index = self.siblings_before(step).take(64).filter(same).count();
            self.children(inside).take(128).filter(same).take(index + 1).last()
        })
    }

    /// The row, card or list item that gives an element its meaning: the nearest one that says more than the
    /// element itself, and whose like siblings hold a like element.
    pub fn item(&self, id: NodeId) -> Option<NodeId> {
        self.ancestors(id).take(12).find(|&outer| {
            let declared = matches!(self.role(outer), Role::Row | Role::Listitem | Role::Article);
            let repeats = || {
                let list = self.place(outer).map(|place| place.list);
                let siblings = self.siblings_before(outer).take(4).chain(self.siblings_after(outer).take(4));
                let mut alike =
                    siblings.filter(|&other| list.is_some() && self.place(other).map(|place| place.list) == list);
                !matches!(self.role(outer), Role::Cell | Role::Gridcell)
                    && alike.any(|other| self.counterpart(id, outer, other).is_some())
            };
            self.subtree(outer).len() < 2000 && (declared || repeats()) && self.item_words(outer, id).next().is_some()
        })
    }

    /// The text nodes of an item that say which item it is: not the element's own, and not a button's.
    pub fn item_words(&self, item: NodeId, id: NodeId) -> impl Iterator<Item = NodeId> {
        self.words_in(item).filter(move |&words| {
            let in_button = || {
                let mut between = self.ancestors(words).take_while(|&node| node != item);
                between.any(|node| matches!(self.role(node), Role::Button | Role::Option))
            };
            !self.contains(id, words) && self.raw_text(words).chars().any(char::is_alphanumeric) && !in_button()
        })
    }

    pub fn is_heading(&self, id: NodeId) -> bool {
        self.role(id) == Role::Heading || matches!(self.tag(id), Tag::Legend | Tag::Caption | Tag::Summary)
    }

    /// The heading that an element falls under.
    pub fn heading(&self, id: NodeId) -> Option<NodeId> {
        self.lineage(id).find_map(|node| {
            let own_list = self.place(node).map(|place| place.list);
            let mut before = self.siblings_before(node).take(60).filter(|&other| self.is_element(other));
            before.find_map(|other| {
                // A heading deep in a sibling, or in another item of the same list, is that sibling's own.
                let is_peer = own_list.is_some() && self.place(other).map(|place| place.list) == own_list;
                let is_wrapper = self.subtree(other).len() <= 14 && !is_peer;
                let mut inside = self.subtree(other).take(if is_wrapper { 14 } else { 1 });
                let shows = |inner| self.is(id, Flags::UNRENDERED) || !self.is(inner, Flags::UNRENDERED);
                inside.find(|&inner| self.is_heading(inner) && shows(inner) && self.words_in(inner).next().is_some())
            })
        })
    }

    /// An element's row, card or section in a few words.
    pub fn context(&self, id: NodeId) -> String {
        let mut parts = Vec::new();
        if let Some(item) = self.item(id) {
            let words: Vec<&str> = self.item_words(item, id).take(3).map(|words| self.raw_text(words)).collect();
            parts.push(format!("in {:?}", clip(&words.join(" "), 48)));
        }
        if let Some(heading) = self.heading(id) {
            parts.push(format!("under {:?}", clip(&self.text(heading, 120), 36)));
        }
        let region = self.region(id) - Region::MAIN - Region::TABLE;
        parts.extend(region.iter_names().take(2).map(|(name, _)| name.to_ascii_lowercase()));
        parts.join(", ")
    }
}
