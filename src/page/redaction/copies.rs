//! Hides the copies that a page makes of typed values: in wording near the field, and in addresses anywhere.
//!
//! One page cannot show whether "Last name" was there before "name" was typed. So a plain word or two counts as a copy
//! only where the wording quotes it, and any other value wherever it stands.

use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;

use crate::page::{Attr, Flags, InputType, NodeId, Page, Span, Tag, url};
use crate::text::{list, squeeze};

/// How many wrappers of a field may copy its value.
const WRAPPERS: usize = 4;
/// How many nodes on either side of it may.
const NEIGHBOURS: NodeId = 24;
/// Longer wording is set apart unread, since any number of fields may share one wrapper.
const LONGEST_WORDING: usize = 1_000;
/// A value of this many bytes is no part of a longer word or number by chance.
const DISTINCTIVE: usize = 8;
const QUOTING_MARKS: [char; 15] = [':', ',', '=', '"', '\'', '“', '‘', '„', '«', '(', '[', '-', '–', '—', '|'];

pub(in crate::page) struct Value {
    field: NodeId,
    text: String,
    /// One or two words, such as any label may hold.
    is_plain: bool,
    /// The field's own markup says it, as in `<input name=search value=Search>`.
    is_pages_own: bool,
}

impl Value {
    pub fn new(page: &Page, field: NodeId, text: &str) -> Self {
        let is_words = text.chars().all(|c| c.is_alphabetic() || c == ' ') && text.split(' ').count() <= 2;
        let lower = text.to_lowercase();
        let says_it = |kind| page.attr(field, kind).is_some_and(|mark| mark.to_lowercase().contains(&lower));
        let is_pages_own = is_words && [Attr::Name, Attr::Type, Attr::Placeholder].into_iter().any(says_it);
        let is_plain = is_pages_own || (is_words && page.input_type(field) != InputType::Password);
        Self { field, text: text.into(), is_plain, is_pages_own }
    }

    /// The wording without this value, if it copies it.
    fn cut_from(&self, wording: &str, site: Site) -> Option<String> {
        let is_copy = |&at: &usize| self.is_copy(&wording[..at], &wording[at + self.text.len()..], site);
        let (mut rest, mut from) = (String::new(), 0);
        for at in wording.match_indices(&self.text).map(|(at, _)| at).filter(is_copy) {
            rest += &wording[from..at];
            from = at + self.text.len();
        }
        (from > 0).then(|| squeeze(&(rest + &wording[from..])).trim_end_matches([':', ',', ' ']).into())
    }

    fn is_copy(&self, before: &str, after: &str, site: Site) -> bool {
        static QUOTING_WORDS: LazyLock<Vec<&str>> =
            LazyLock::new(|| list(include_str!("../../text/lists/quoting-words.txt")));
        let is_in_word = before.ends_with(char::is_alphanumeric) || after.starts_with(char::is_alphanumeric);
        if !self.is_plain {
            return !is_in_word || self.text.len() >= DISTINCTIVE;
        }
        let is_in_compound = before.strip_suffix('-').is_some_and(|rest| rest.ends_with(char::is_alphanumeric));
        if is_in_word || is_in_compound {
            return false;
        }
        let (before, last_word) = (before.trim_end(), before.split_whitespace().next_back().unwrap_or_default());
        let is_quoted =
            before.ends_with(QUOTING_MARKS) || QUOTING_WORDS.iter().any(|word| word.eq_ignore_ascii_case(last_word));
        match site {
            Site::Own if before.is_empty() => after.trim().is_empty(),
            Site::Own | Site::OtherField => is_quoted,
            // What a control does comes first, and what it does it to comes after.
            Site::Neighbour => !before.is_empty(),
        }
    }
}

/// Where wording stands, as seen from a field.
#[derive(Clone, Copy)]
enum Site {
    /// On the field or a wrapper.
    Own,
    OtherField,
    Neighbour,
}

/// The attributes that can leave the daemon, by what a copy does to them.
#[derive(PartialEq)]
enum Carrier {
    Wording,
    Handle,
    Address,
}

fn carrier(kind: Attr) -> Option<Carrier> {
    use Attr::*;
    match kind {
        AriaLabel | Title | Alt | Placeholder | AriaPlaceholder | Label | AriaValuetext | Tooltip | Generated => {
            Some(Carrier::Wording)
        }
        Href | Action | Src => Some(Carrier::Address),
        Id | Name | For | AriaControls | Value => Some(Carrier::Handle),
        _ => Attr::TEST_IDS.contains(&kind).then_some(Carrier::Handle),
    }
}

/// Stand-ins for the hidden parts of addresses. They are numbered, so that different links stay different.
#[derive(Default)]
struct Marks(FxHashMap<String, usize>);

impl Marks {
    fn of(&mut self, hidden: &str) -> String {
        let next = self.0.len() + 1;
        format!("{}{}", url::TOKEN, self.0.entry(hidden.into()).or_insert(next))
    }
}

impl Page {
    pub(in crate::page) fn hide_copies(&mut self, values: &[Value], editors: &[NodeId]) {
        let mut marks = Marks::default();
        for id in editors.iter().flat_map(|&editor| self.descendants(editor)).collect::<Vec<_>>() {
            if self.is(id, Flags::TYPED) {
                self.hide_attributes(id, &mut marks);
            }
        }
        let values: Vec<&Value> = values.iter().filter(|value| !value.is_pages_own).collect();
        // The longest first, since one line may hold another.
        for alike in values.chunk_by(|one, other| one.field == other.field) {
            let mut alike = alike.to_vec();
            alike.sort_by_key(|value| std::cmp::Reverse(value.text.len()));
            alike.into_iter().for_each(|value| self.hide_nearby(value));
        }
        if !values.is_empty() {
            self.hide_in_addresses(&values, &mut marks);
        }
    }

    /// Inside an editor, even an id or a link is made from typed text.
    fn hide_attributes(&mut self, id: NodeId, marks: &mut Marks) {
        for index in self.attribute_indexes(id) {
            let attribute = self.attributes[index];
            match carrier(attribute.kind) {
                Some(Carrier::Address) => self.mask(index, &marks.of(self.string(attribute.value))),
                Some(_) => self.attributes[index].kind = Attr::Typed,
                None => {}
            }
        }
    }

    fn hide_nearby(&mut self, value: &Value) {
        let own: Vec<NodeId> = self.lineage(value.field).take(1 + WRAPPERS).collect();
        let (outer, end) = (self.subtree(own[own.len() - 1]), self.subtree(value.field).end);
        let before = value.field.saturating_sub(NEIGHBOURS).max(outer.start)..value.field;
        let neighbours = before.chain(value.field + 1..(end + NEIGHBOURS).min(outer.end));
        for id in neighbours.filter(|id| !own.contains(id)).chain(own.iter().copied()) {
            if self.is(id, Flags::TYPED) {
                continue;
            }
            let site = match own.contains(&id) {
                true => Site::Own,
                false if self.is_field(id) => Site::OtherField,
                false => Site::Neighbour,
            };
            self.attribute_indexes(id).for_each(|index| self.hide_in_attribute(index, id, value, site));
            if self.tag(id) == Tag::Text && self.echoes(id, value) {
                self.nodes[id as usize].flags |= Flags::TYPED;
            }
        }
    }

    /// Visible text is otherwise the page's own: it may be the row or the result that the value names.
    fn echoes(&self, text: NodeId, value: &Value) -> bool {
        let words = self.raw_text(text);
        let is_password = self.input_type(value.field) == InputType::Password;
        words.len() <= LONGEST_WORDING
            && match is_password {
                true => value.cut_from(words, Site::Neighbour).is_some(),
                false => self.is(text, Flags::ARIA_HIDDEN) && words.trim() == value.text,
            }
    }

    fn hide_in_attribute(&mut self, index: usize, id: NodeId, value: &Value, site: Site) {
        let (kind, text) = (self.attributes[index].kind, self.string(self.attributes[index].value));
        let is_wording =
            carrier(kind) == Some(Carrier::Wording) || (kind == Attr::Value && self.input_type(id).is_button());
        // These are what the field is found by, and a page does not rewrite them as one types.
        let is_fixed = matches!(kind, Attr::Id | Attr::Name | Attr::For | Attr::Placeholder);
        let rest = match carrier(kind) {
            None | Some(Carrier::Address) => None,
            _ if is_fixed || (value.is_plain && !is_wording && text != value.text) => None,
            _ if text.len() > LONGEST_WORDING => Some(String::new()),
            _ => value.cut_from(text, site),
        };
        match rest {
            Some(rest) if is_wording && rest.contains(char::is_alphanumeric) => {
                self.mask(index, &rest);
                // A guard quotes `aria-label` to the live page, where the rest alone would not match.
                if kind == Attr::AriaLabel {
                    self.attributes[index].kind = Attr::Title;
                }
            }
            Some(_) => self.attributes[index].kind = Attr::Typed,
            None => {}
        }
    }

    fn hide_in_addresses(&mut self, values: &[&Value], marks: &mut Marks) {
        let mut typed = Sought { values: FxHashMap::default(), shortest: usize::MAX };
        for value in values {
            typed.shortest = typed.shortest.min(value.text.len());
            *typed.values.entry(value.text.to_lowercase()).or_insert(true) &= value.is_plain;
        }
        for index in 0..self.attributes.len() {
            let attribute = self.attributes[index];
            if matches!(attribute.kind, Attr::Href | Attr::Action | Attr::Src)
                && !attribute.is_masked
                && let Some(masked) = typed.mask(self.string(attribute.value), marks)
            {
                self.mask(index, &masked);
            }
        }
    }

    /// Gives an attribute another value for all but a user's own selector.
    fn mask(&mut self, index: usize, shown: &str) {
        let start = self.strings.len() as u32;
        self.strings.push_str(shown);
        let attribute = &mut self.attributes[index];
        self.unmasked.entry(index).or_insert(attribute.value);
        (attribute.value, attribute.is_masked) = (Span { start, end: self.strings.len() as u32 }, true);
    }
}

/// The typed values of a page, as addresses are searched for them.
struct Sought {
    /// In lower case, with whether each is plain.
    values: FxHashMap<String, bool>,
    shortest: usize,
}

impl Sought {
    /// The address with marks for its typed parts, if it has any.
    fn mask(&self, address: &str, marks: &mut Marks) -> Option<String> {
        if address.len() < self.shortest || address.starts_with("data:") {
            return None;
        }
        let whole = ["mailto:", "tel:"].iter().find_map(|scheme| address.strip_prefix(scheme)).unwrap_or(address);
        if self.is(whole, false) {
            return Some(marks.of(address));
        }
        let (mut masked, mut copied, mut start, mut is_searched) = (String::new(), 0, 0, false);
        let ends = address.bytes().enumerate().filter(|(_, byte)| matches!(byte, b'/' | b'?' | b'#' | b'&' | b';'));
        for end in ends.map(|(at, _)| at).chain([address.len()]) {
            let piece = &address[start..end];
            // A plain word in a path is the site's own, unless the path is a search.
            let (part, takes_plain) = piece.split_once('=').map_or((piece, is_searched), |(_, value)| (value, true));
            if self.is_in(part, takes_plain) {
                masked += &address[copied..end - part.len()];
                masked += &marks.of(part);
                copied = end;
            }
            is_searched |= piece == "search";
            start = end + 1;
        }
        (copied > 0).then(|| masked + &address[copied..])
    }

    /// Whether a part of an address is a typed value, or holds one among other terms or in an address of its own.
    fn is_in(&self, part: &str, takes_plain: bool) -> bool {
        if part.len() < self.shortest || !part.bytes().any(|byte| matches!(byte, b'%' | b'+')) {
            return self.is(part, takes_plain);
        }
        let decode = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let is = |text: &str| self.is(text, takes_plain) || self.is(&text.replace('+', " "), takes_plain);
        let decoded = decode(&part.replace('+', " "));
        is(&decoded)
            || is(&decode(part))
            || decoded.split(['/', '?', '#', '&', '=']).any(|inner| is(&decode(inner)))
            || decoded.split([' ', '"', ',']).any(|term| self.is(term, takes_plain))
    }

    fn is(&self, text: &str, takes_plain: bool) -> bool {
        text.len() >= self.shortest
            && self.values.get(&text.to_lowercase()).is_some_and(|&is_plain| takes_plain || !is_plain)
    }
}
