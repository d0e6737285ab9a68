//! What can be said of an element: how it looks, what it is marked with, and what stands around it. Everything is
//! read through the page's attribute kinds and redaction, so that it holds no typed value or token.

use std::{borrow::Cow, hash::Hasher};

use super::inventory::{Inventory, LONGEST_TEXT, Named};
use crate::{
    page::{
        Attr, Flags, InputType, NodeId, Page, Role, Tag, Widget,
        url::{self, Address},
    },
    text::{
        clip,
        hash::{Fnv, fold},
        shape::generated,
    },
};

/// How many nodes of an element are searched for its icon, and of its surroundings for the words beside it.
const REACH: usize = 30;
const LONGEST_FACT: usize = 48;
const LONGEST_DESTINATION: usize = 300;
/// Starts a fact about a picture or a link in the same row.
pub(in crate::identity) const COMPANION: &str = "with:";

/// The part of a page in which a fingerprint is taken or sought.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub page: &'a Page,
    pub inventory: &'a Inventory,
    pub address: &'a Address,
    pub scope: NodeId,
}

/// An element's own traits.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Traits {
    pub tag: String,
    pub role: String,
    /// What kind of value a field takes.
    pub field_type: String,
    pub name: String,
    /// For a value such as a total, the words that say what it is.
    pub label: String,
    pub destination: String,
    /// All that tells one element without a name or destination from another.
    pub icon: String,
    /// Its written id, name and test id, and a choice's value, as `attribute=value`.
    pub handles: Vec<String>,
    /// It is there to be read, not operated.
    pub passive: bool,
}

impl Traits {
    pub(in crate::identity) fn is_kind_of(&self, other: &Self) -> bool {
        (&self.tag, &self.role, &self.field_type) == (&other.tag, &other.role, &other.field_type)
    }

    pub(in crate::identity) fn is_choice(&self) -> bool {
        matches!(self.field_type.as_str(), "checkbox" | "radio" | "switch")
    }

    /// Whether a user could not tell them apart.
    pub(in crate::identity) fn is_like(&self, other: &Self) -> bool {
        self.is_kind_of(other)
            && self.name.eq_ignore_ascii_case(&other.name)
            && (&self.label, &self.destination, &self.icon) == (&other.label, &other.destination, &other.icon)
    }

    pub(in crate::identity) fn shared_handles<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a String> {
        self.handles.iter().filter(|handle| other.handles.contains(handle))
    }

    /// Whether both have a handle of one kind, with different values. An id is too often renamed to count.
    pub(in crate::identity) fn has_other_handle(&self, other: &Self) -> bool {
        let kind = |handle: &'_ String| handle.split('=').next().map(str::to_owned);
        let mut own = self.handles.iter().filter(|own| !own.starts_with("id=") && !other.handles.contains(own));
        own.any(|own| other.handles.iter().any(|theirs| kind(own) == kind(theirs)))
    }
}

/// A short hash of texts, in any case.
pub(in crate::identity) fn signature<'a>(texts: impl IntoIterator<Item = &'a str>) -> u32 {
    let mut hash = Fnv::default();
    texts.into_iter().for_each(|text| hash.add(fold(text)));
    (hash.finish() >> 16) as u32
}

/// Whether a fact is about what stands next to the element, which its neighbour inherits when it goes.
pub(in crate::identity) fn is_adjacency(fact: &str) -> bool {
    fact.starts_with("before:") || fact.starts_with("after:")
}

impl<'a> Scene<'a> {
    pub(in crate::identity) fn traits(&self, id: NodeId) -> Traits {
        self.traits_of(&Named::of(self.page, id))
    }

    pub(in crate::identity) fn traits_of(&self, Named { id, name, .. }: &Named) -> Traits {
        let (page, id) = (self.page, *id);
        let passive = !page.is_control(id);
        let label = if passive { page.value_label(id) } else { None };
        let destination = self.destination(id);
        Traits {
            tag: clip(page.tag_name(id), LONGEST_TEXT),
            role: page.role(id).as_str().into(),
            field_type: if page.is_field(id) { page.field_type(id).into() } else { String::new() },
            name: name.clone(),
            label: label.map(|label| page.excerpt(&page.text(label, LONGEST_TEXT), LONGEST_FACT)).unwrap_or_default(),
            icon: if name.is_empty() && destination.is_empty() { self.icon(id) } else { String::new() },
            destination,
            handles: self.handles(id),
            passive,
        }
    }

    /// Where a click on it leads, also when it is a part of a link.
    pub(in crate::identity) fn destination(&self, id: NodeId) -> String {
        let control = self.page.lineage(id).take(5).find(|&node| self.page.is_widget(node));
        let href = control.and_then(|link| self.page.attr(link, Attr::Href));
        let destination =
            href.map(|href| clip(&self.address.destination(href), LONGEST_DESTINATION)).unwrap_or_default();
        match control.and_then(|link| self.method(link)).filter(|_| !destination.is_empty()) {
            Some(method) => format!("{destination} ({})", clip(method, LONGEST_FACT)),
            None => destination,
        }
    }

    /// Some frameworks give "Show" and "Delete" one address, and another HTTP method.
    pub(in crate::identity) fn method(&self, link: NodeId) -> Option<&'a str> {
        self.page
            .raw_attrs(link)
            .find(|(name, _)| name.starts_with("data-") && name.ends_with("-method"))
            .map(|(_, method)| method)
    }

    fn icon(&self, id: NodeId) -> String {
        let page = self.page;
        if page.is_field(id) || page.subtree(id).len() > REACH {
            return String::new();
        }
        let file = |href: &str| url::redact(href).rsplit('/').next().map(|file| clip(file, LONGEST_FACT));
        let pictured = page.subtree(id).flat_map(|node| page.raw_attrs(node)).find_map(|(name, value)| match name {
            "src" | "data-icon" | "xlink:href" => file(value),
            "d" => Some(format!("{:x}", signature([value]))),
            _ => None,
        });
        pictured.unwrap_or_else(|| {
            let classes = page.subtree(id).flat_map(|node| page.classes(node));
            classes.filter(|class| generated::is_lasting_class(class)).take(8).collect::<Vec<_>>().join(" ")
        })
    }

    fn handles(&self, id: NodeId) -> Vec<String> {
        let page = self.page;
        let is_handle = |&(kind, value): &(Attr, &str)| match kind {
            Attr::Value => {
                page.input_type(id).is_choice()
                    && url::redact(value) == value
                    && page.excerpt(value, LONGEST_FACT) == value
            }
            _ => {
                (matches!(kind, Attr::Id | Attr::Name) || Attr::TEST_IDS.contains(&kind))
                    && generated::is_written(value)
            }
        };
        let handles = page.attrs(id).filter(is_handle).map(|(kind, value)| format!("{}={value}", kind.as_str()));
        let mut handles: Vec<_> = handles.collect();
        handles.sort();
        handles
    }

    /// Facts about its place, as `kind:value`.
    pub(in crate::identity) fn setting(&self, id: NodeId) -> Vec<String> {
        let page = self.page;
        let mut facts = Vec::new();
        let mut add = |kind: &str, value: &str| facts.push(format!("{kind}:{}", page.excerpt(value, LONGEST_FACT)));
        let lasting = |node| page.classes(node).take(8).filter(|class| generated::is_lasting_class(class));
        lasting(id).take(3).for_each(|class| add("class", class));
        let written = |node| {
            let marks = [Attr::Id, Attr::DataTestid].into_iter().filter_map(move |kind| page.attr(node, kind));
            marks.filter(|mark| generated::is_written(mark)).chain(lasting(node)).next()
        };
        let outer = page.ancestors(id).take_while(|&node| page.tag(node) != Tag::Body);
        outer.filter_map(written).take(3).for_each(|mark| add("in", mark));
        (page.widgets_around(id) & Widget::REGIONS).names().for_each(|region| add("region", &region));
        page.heading(id).into_iter().for_each(|heading| add("under", &page.text(heading, LONGEST_TEXT)));
        let hidden = page.is(id, Flags::UNRENDERED);
        let shown = |&node: &NodeId| page.is_words(node) && (hidden || !page.is(node, Flags::UNRENDERED));
        let before = (0..id).rev().take(REACH).find(shown);
        let after = (page.subtree(id).end..page.node_count() as NodeId).take(REACH).find(shown);
        for (kind, words) in [("after", before), ("before", after)] {
            words.into_iter().for_each(|words| add(kind, page.raw_text(words)));
        }
        facts.dedup();
        facts
    }

    /// The pictures and links in its row or card, which tell it from the others where no text does.
    pub(in crate::identity) fn companions(&self, id: NodeId) -> Vec<String> {
        let page = self.page;
        let mark = |node| {
            let picture = page.filled_attr(node, Attr::Alt).map(|alt| page.excerpt(alt, LONGEST_FACT));
            picture.or_else(|| {
                Some(format!("{:x}", signature([&*self.address.destination(page.attr(node, Attr::Href)?)])))
            })
        };
        let items = page.ancestors(id).take(6).take_while(|&outer| page.subtree(outer).len() <= 10 * REACH);
        let marks_in = |item| {
            let others = page.subtree(item).filter(|&node| !page.contains(id, node) && !page.contains(node, id));
            Some(others.filter_map(mark).take(3).map(|mark| format!("{COMPANION}{mark}")).collect::<Vec<_>>())
                .filter(|marks| !marks.is_empty())
        };
        let is_item =
            |&outer: &NodeId| page.as_row(outer).is_some() || matches!(page.role(outer), Role::Row | Role::Listitem);
        items.filter(is_item).take(2).find_map(marks_in).unwrap_or_default()
    }

    /// The first words of its column's header.
    pub(in crate::identity) fn column(&self, id: NodeId) -> Option<String> {
        let words = self.page.words_in(self.page.column_header(id)?).next()?;
        Some(self.page.excerpt(self.page.raw_text(words), LONGEST_FACT))
    }

    /// Its handles and its setting.
    pub(in crate::identity) fn facts(&self, id: NodeId) -> Vec<String> {
        [self.handles(id), self.setting(id)].concat()
    }

    /// The elements in scope that could be one with this traits: its fellow controls, or those with its tag.
    pub(in crate::identity) fn fellows(&self, traits: &Traits) -> Vec<Cow<'a, Named>> {
        let (page, tag) = (self.page, Tag::of(&traits.tag));
        if !traits.passive && tag != Tag::Option {
            return self.listed(true).iter().map(Cow::Borrowed).collect();
        }
        let tagged = page.within(self.scope, page.with_tag(tag)).iter();
        tagged
            .filter(|&&id| page.input_type(id) != InputType::Hidden)
            .map(|&id| Cow::Owned(Named::of(page, id)))
            .collect()
    }

    pub(in crate::identity) fn listed(&self, controls: bool) -> &'a [Named] {
        let (all, range) = (self.inventory.named(self.page, controls), self.page.subtree(self.scope));
        &all[all.partition_point(|named| named.id < range.start)..all.partition_point(|named| named.id < range.end)]
    }

    /// Stands for an element among the ranker's candidates, from one visit of a page to the next.
    pub fn signature(&self, id: NodeId) -> u32 {
        let traits = self.traits(id);
        signature([&*traits.role, &traits.name, &traits.destination, &self.page.context(id)])
    }
}
