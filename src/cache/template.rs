//! Keeps the values of variables out of entries. An entry is stored with `%name%` wherever its texts held a value, and
//! is filled with a request's own values when it is read. So `Delete for %name%` is one entry for every name.
//!
//! Where nothing in an entry says which value it was for, it is bound to a short hash of the values, and answers only
//! for those. A value that is only to be typed says nothing of the element, so it never stands for another value.

use super::{Entry, Kind, Record, key::VALUES_DIGITS};
use crate::{
    identity::Fingerprint,
    page::Page,
    proto::Heal,
    selector::Variables,
    text::{
        phrase::is_common_word,
        template::Values,
        words::{self, Word},
    },
};

#[derive(Debug, Clone, Default)]
pub struct Template {
    pub values: Values,
    /// The variables of the description that say which element is meant.
    deciding: Vec<String>,
    /// Of those, and of the ones in `within`. Empty if there are none.
    pub hash: String,
    typed: Vec<String>,
    /// Of every variable, for an element that happens to be known by a typed value.
    hash_with_typed: String,
    /// Of the description.
    stems: Vec<Word>,
}

/// A typed value of fewer bytes is on the page by chance.
const SHORTEST_TYPED: usize = 4;

impl Template {
    /// `typed` names the variables whose values are only to be typed. Prose takes a value in any case.
    pub fn new(description: &str, variables: &Variables, typed: &[&String], is_prose: bool) -> Self {
        // A password that is the word "password" is on the page as the label of its field.
        let is_chance =
            |value: &str| value.len() < SHORTEST_TYPED || is_common_word(value) || description.contains(value);
        let hidden = variables.iter().filter(|(name, value)| !(typed.contains(name) && is_chance(value)));
        let telling: Vec<_> = variables.iter().filter(|(name, _)| !typed.contains(name)).collect();
        let hash = |values: &[(&String, &String)]| {
            let text = format!("{description}{values:?}");
            let hash = blake3::hash(if is_prose { text.to_lowercase() } else { text }.as_bytes());
            if values.is_empty() { String::new() } else { hash.to_hex()[..VALUES_DIGITS].into() }
        };
        let deciding = telling.iter().map(|(name, _)| *name).filter(|name| Values::is_marked(name, description));
        Self {
            values: Values::new(hidden),
            deciding: deciding.cloned().collect(),
            hash: hash(&telling),
            typed: typed.iter().map(|&name| name.clone()).collect(),
            hash_with_typed: hash(&Vec::from_iter(variables)),
            stems: if telling.is_empty() { Vec::new() } else { words::stems(description).to_vec() },
        }
    }

    /// The entry as it is stored.
    pub fn seal(&self, mut entry: Entry) -> Entry {
        if self.values.is_empty() && self.hash.is_empty() {
            return entry;
        }
        entry.elements.iter_mut().chain(&mut entry.former).for_each(|print| self.seal_print(print));
        // The ranker's refusal quotes the description word by word, and is worked out again in replay.
        let is_rankers_refusal = entry.kind == Kind::Refusal && entry.model.is_empty();
        if is_rankers_refusal {
            entry.reason.clear();
        }
        entry.reason = self.values.hide(&entry.reason).into();
        if self.is_known_by_typed_value(&entry) {
            return Entry { values: self.hash_with_typed.clone(), ..entry };
        }
        // What else the row said, such as an address that echoes the name, is this record's alone.
        if !self.deciding.is_empty()
            && self.is_general(&entry)
            && let Fingerprint { row: Some(row), setting, .. } = &mut entry.elements[0]
            && row.texts.iter().any(|text| self.is_marked(text))
        {
            let is_described = |text: &str| words::stems(text).iter().any(|stem| self.stems.contains(stem));
            for text in row.texts.extract_if(.., |text| !self.is_marked(text) && !is_described(text)) {
                setting.retain(|fact| !fact.ends_with(&text));
            }
            row.details.clear();
        }
        let is_general = is_rankers_refusal || (entry.kind != Kind::Pin && self.is_general(&entry));
        Entry { values: if is_general { String::new() } else { self.hash.clone() }, ..entry }
    }

    pub fn seal_print(&self, print: &mut Fingerprint) {
        let values = &self.values;
        rewrite(print, &|text| values.hide(text).into(), &|address| values.hide_in_address(address).into());
    }

    pub fn seal_heal(&self, heal: &mut Heal) {
        for text in [&mut heal.before, &mut heal.after, &mut heal.selector_before, &mut heal.selector_after] {
            *text = self.values.hide(text).into();
        }
    }

    /// Leaves the entries that hold for these values, and fills them in. A pin for other values serves those that have
    /// none of their own.
    pub fn open(&self, record: &mut Record, page: &Page) {
        let is_own = |entry: &Entry| ["", &self.hash, &self.hash_with_typed].contains(&entry.values.as_str());
        let own_pins = record.entries.iter().filter(|entry| entry.kind == Kind::Pin && entry.values == self.hash);
        let pinned: Vec<String> = own_pins.map(|pin| pin.within.clone()).collect();
        record.entries.retain(|entry| match entry.kind {
            Kind::Pin if !is_own(entry) => {
                self.is_general(entry) && !self.is_known_by_typed_value(entry) && !pinned.contains(&entry.within)
            }
            _ => is_own(entry),
        });
        for entry in &mut record.entries {
            let is_for_any_record = !self.deciding.is_empty() && self.is_general(entry);
            for print in entry.elements.iter_mut().chain(&mut entry.former) {
                if is_for_any_record {
                    print.is_for_any_record = true;
                    print.traits.handles.retain(|handle| !handle.contains(|c: char| c.is_ascii_digit()));
                }
                // A page's secrets are compared in their masked form, be they a variable's value or from an older entry.
                let fill = |template: &str| self.values.fill(template);
                rewrite(print, &|text| page.without_secrets(&fill(text)).into(), &fill);
            }
            entry.reason = self.values.fill(&entry.reason);
        }
    }

    fn is_marked(&self, text: &str) -> bool {
        self.deciding.iter().any(|name| Values::is_marked(name, text))
    }

    fn is_known_by_typed_value(&self, entry: &Entry) -> bool {
        entry.elements.iter().any(|print| self.typed.iter().any(|name| is_known_by(print, name)))
    }

    /// Whether a sealed entry finds its element by every deciding variable, and so holds for any values.
    fn is_general(&self, entry: &Entry) -> bool {
        let finds_by = |print: &Fingerprint, name: &str| print.twins.is_none() && is_known_by(print, name);
        match &entry.elements[..] {
            [print] if !entry.all && entry.kind != Kind::Refusal => {
                self.deciding.iter().all(|name| finds_by(print, name))
            }
            _ => self.hash.is_empty(),
        }
    }
}

/// Whether a variable is in one of the texts that say which element a sealed fingerprint is.
fn is_known_by(print: &Fingerprint, name: &str) -> bool {
    let row = print.row.iter().flat_map(|row| &row.texts);
    let anchors = print.anchors.iter().map(|anchor| &anchor.text);
    let mut texts =
        [&print.traits.name, &print.traits.label].into_iter().chain(row).chain(anchors).chain(&print.column);
    texts.any(|text| Values::is_marked(name, text))
}

/// Rewrites every text of a fingerprint: those that people read, and the addresses and names of its markup.
fn rewrite(print: &mut Fingerprint, prose: &dyn Fn(&str) -> String, code: &dyn Fn(&str) -> String) {
    let Fingerprint { selector, path, traits, row, column, anchors, setting, dialog, twins, grounds, .. } = print;
    let texts = [&mut traits.name, &mut traits.label].into_iter().chain(column).chain(grounds);
    let texts = texts.chain(row.iter_mut().flat_map(|row| row.texts.iter_mut().chain(&mut row.details)));
    let texts = texts.chain(dialog.iter_mut().flat_map(|dialog| [&mut dialog.title, &mut dialog.pattern]));
    texts.chain(anchors.iter_mut().map(|anchor| &mut anchor.text)).for_each(|text| *text = prose(text));
    let codes = [selector, &mut traits.destination, &mut traits.icon].into_iter();
    codes.chain(path.iter_mut().map(|hop| &mut hop.selector)).for_each(|text| *text = code(text));
    for fact in
        setting.iter_mut().chain(&mut traits.handles).chain(twins.iter_mut().flat_map(|twins| &mut twins.telling))
    {
        // A fact is `kind:text`, and a handle `attribute=value`.
        let (kind, value) = fact.split_at(fact.find([':', '=']).map_or(0, |at| at + 1));
        let is_code = matches!(kind, "class:" | "in:") || kind.ends_with('=');
        *fact = format!("{kind}{}", if is_code { code(value) } else { prose(value) });
    }
}
