//! Finds a stored element that has itself changed, by weighing what is left of its fingerprint.
//!
//! Whatever the weights say, it refuses an element that means the opposite or does more, one that was a known
//! neighbour or twin, one in another row or with another number, and a winner that is not well ahead.

use std::sync::LazyLock;

use super::{
    Fingerprint, Scene,
    look::{Look, is_adjacency},
    row::Fit,
    survey::{Named, word_bits},
};
use crate::{
    page::{Attr, NodeId},
    rank::{are_opposed, same_effect, stems},
};

/// What each piece of evidence is worth.
mod weight {
    pub const SAME_NAME: f32 = 5.0;
    /// For a name that others had too.
    pub const COMMON_NAME: f32 = 2.0;
    /// Times the share of words that the names have in common.
    pub const LIKE_NAME: f32 = 4.0;
    pub const OTHER_NAME: f32 = -1.0;
    pub const SAME_DESTINATION: f32 = 5.0;
    /// Times the share of words that the destinations have in common.
    pub const LIKE_DESTINATION: f32 = 4.0;
    pub const OTHER_DESTINATION: f32 = -1.0;
    pub const SAME_HANDLE: f32 = 3.0;
    pub const OTHER_HANDLE: f32 = -1.5;
    pub const SAME_LABEL: f32 = 4.0;
    pub const SAME_ICON: f32 = 3.0;
    pub const SAME_ROW: f32 = 2.0;
    /// Times the share of its setting that is still so.
    pub const SETTING: f32 = 3.0;
    pub const OTHER_KIND: f32 = -0.5;
    pub const HIDDEN: f32 = -1.5;

    /// The least that a healed element scores.
    pub const ENOUGH: f32 = 4.0;
    /// How far it must be ahead of any that does something else.
    pub const LEAD: f32 = 1.0;
}

static WIDENING: LazyLock<Vec<u64>> = LazyLock::new(|| {
    let lines = include_str!("widening-words.txt").lines();
    lines.filter(|line| !line.starts_with('#')).flat_map(stems).collect()
});

impl Fingerprint {
    pub fn heal(&self, scene: Scene) -> Option<NodeId> {
        let page = scene.page;
        let search = Search::new(self, scene);
        let tagged = if self.look.passive { scene.fellows(&self.look) } else { Vec::new() };
        let contents = if self.look.passive { scene.surveyed(false) } else { &[] };
        let pool = scene.surveyed(true).iter().chain(contents).chain(tagged.iter().map(|named| &**named));
        let mut scored: Vec<(f32, NodeId)> = pool.filter_map(|named| Some((search.score(named)?, named.id))).collect();
        scored.sort_by(|one, other| other.0.total_cmp(&one.0));
        let &(score, best) = scored.first()?;
        let is_rival =
            |other| !page.contains(best, other) && !page.contains(other, best) && !same_effect(page, best, other);
        let mut close = scored.iter().take_while(|(other, _)| score - other < weight::LEAD);
        (score >= weight::ENOUGH && !close.any(|&(_, other)| is_rival(other))).then_some(best)
    }
}

struct Search<'a> {
    print: &'a Fingerprint,
    scene: Scene<'a>,
    bits: u128,
    name: Vec<u64>,
    destination: Vec<u64>,
    /// The longest word of the destination, which an href must hold to be worth a closer look.
    landmark: String,
}

impl<'a> Search<'a> {
    fn new(print: &'a Fingerprint, scene: Scene<'a>) -> Self {
        let Look { name, destination, .. } = &print.look;
        let words = path(destination).split(|c: char| !c.is_alphanumeric());
        let landmark = words.max_by_key(|word| word.len()).unwrap_or_default().to_owned();
        Self { print, scene, bits: word_bits(name), name: stems(name), destination: route_words(destination), landmark }
    }

    /// A quick test that spares most of a page the rest.
    fn may_be(&self, named: &Named) -> bool {
        let (page, old) = (self.scene.page, &self.print.look);
        let href = page.attr(named.id, Attr::Href).filter(|_| !old.destination.is_empty());
        named.words & self.bits != 0
            || named.name == old.name
            || !old.label.is_empty()
            || href.is_some_and(|href| href.contains(&self.landmark))
            || page
                .attrs(named.id)
                .any(|(_, value)| !value.is_empty() && old.handles.iter().any(|own| own.ends_with(value)))
    }

    /// `None` if it is ruled out.
    fn score(&self, named: &Named) -> Option<f32> {
        let (print, scene, old) = (self.print, self.scene, &self.print.look);
        if !self.may_be(named) || print.neighbours.contains(&print.signature_of(scene, named)) {
            return None;
        }
        let new = scene.look_of(named);
        if !can_become(old, &new) || print.row_fit(scene, named.id, &new) < Fit::Whole {
            return None;
        }
        let name = stems(&new.name);
        let same_name = !old.name.is_empty() && (name == self.name && !name.is_empty() || new.name == old.name);
        let same_destination = !old.destination.is_empty() && old.destination == new.destination;
        let same_label = !old.label.is_empty() && old.label == new.label;
        let same_handle = old.shared_handles(&new).next().is_some() && !old.has_other_handle(&new);
        let name_share = share(&self.name, &name);
        let destination_share = share(&self.destination, &route_words(&new.destination));
        if !same_name && !self.may_be_renamed(&new, &name, same_destination, same_handle || same_label) {
            return None;
        }
        let facts = scene.facts(named.id);
        if let Some(twins) = &print.twins {
            twins.telling.iter().find(|fact| !is_adjacency(fact) && facts.contains(fact))?;
        }
        // Of namesakes, a link that differs in a number is another record's.
        if print.namesakes && print.row.is_none() && numbers(&old.destination) != numbers(&new.destination) {
            return None;
        }
        let both = |trait_of: fn(&Look) -> &String| !trait_of(old).is_empty() && !trait_of(&new).is_empty();
        let held = print.setting.iter().filter(|fact| facts.contains(fact)).count();
        let evidence = [
            (same_name, if print.namesakes { weight::COMMON_NAME } else { weight::SAME_NAME }),
            (!same_name, weight::LIKE_NAME * name_share),
            (!same_name && name_share == 0.0 && both(|look| &look.name) && !old.passive, weight::OTHER_NAME),
            (same_destination, weight::SAME_DESTINATION),
            (!same_destination, weight::LIKE_DESTINATION * destination_share),
            (
                destination_share == 0.0 && !same_destination && both(|look| &look.destination),
                weight::OTHER_DESTINATION,
            ),
            (same_handle, weight::SAME_HANDLE),
            (old.has_other_handle(&new), weight::OTHER_HANDLE),
            (same_label, weight::SAME_LABEL),
            (both(|look| &look.icon) && old.icon == new.icon, weight::SAME_ICON),
            (print.row.is_some(), weight::SAME_ROW),
            (true, weight::SETTING * held as f32 / print.setting.len().max(1) as f32),
            (!old.is_kind_of(&new), weight::OTHER_KIND),
            (!scene.page.is_visible(named.id), weight::HIDDEN),
        ];
        Some(evidence.iter().filter(|(applies, _)| *applies).map(|(_, weight)| weight).sum())
    }

    /// Whether a change of name leaves the meaning alone, given what else has stayed.
    fn may_be_renamed(&self, new: &Look, name: &[u64], same_destination: bool, same_mark: bool) -> bool {
        let old = &self.print.look;
        if old.passive && old.destination.is_empty() {
            return same_mark || numbers(&old.name) == numbers(&new.name);
        }
        if are_opposed(&old.name, &new.name) {
            return false;
        }
        let mut changed = self.name.iter().chain(name).filter(|word| self.name.contains(word) != name.contains(word));
        let (before, after) = (numbers(&without_counter(&old.name)), numbers(&without_counter(&new.name)));
        let (shared, shorter) =
            (self.name.iter().filter(|word| name.contains(word)).count(), self.name.len().min(name.len()));
        let has_own_field_name =
            !old.field_type.is_empty() && old.shared_handles(new).any(|own| own.starts_with("name="));
        match () {
            () if same_destination => true,
            () if before != after || changed.any(|word| WIDENING.contains(word)) => false,
            () if !old.destination.is_empty() => true,
            () if has_own_field_name => true,
            // Without a name, only a handle says what it is; and another icon says that it is something else.
            () if shorter == 0 => same_mark && (old.icon.is_empty() || new.icon.is_empty() || old.icon == new.icon),
            // "Delete draft" is not "Delete account": words may be added or dropped, but not exchanged.
            () => shared == shorter,
        }
    }
}

/// A field stays a field of its sort, and what is operated does not become a field.
fn can_become(old: &Look, new: &Look) -> bool {
    let sort = |look: &Look| match look.field_type.as_str() {
        "" => 0,
        "checkbox" | "switch" => 1,
        "radio" => 2,
        "password" => 3,
        "file" => 4,
        _ => 5,
    };
    sort(old) == sort(new)
}

/// The share of their words that two lists have in common.
fn share(one: &[u64], other: &[u64]) -> f32 {
    let held = |words: &[u64], by: &[u64]| words.iter().filter(|word| by.contains(word)).count();
    (held(one, other) + held(other, one)) as f32 / (one.len() + other.len()).max(1) as f32
}

/// A destination without its scheme and host, unless the host is all that it has.
fn path(destination: &str) -> &str {
    let Some((_, rest)) = destination.split_once("//") else { return destination };
    rest.find('/').map(|at| &rest[at..]).filter(|path| path.len() > 1).unwrap_or(rest)
}

fn route_words(destination: &str) -> Vec<u64> {
    stems(&path(destination).replace(|c: char| !c.is_alphanumeric(), " "))
}

fn numbers(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()).map(str::to_owned).collect()
}

/// "Cart (2)" counts something, where "Page 2" names something.
fn without_counter(name: &str) -> String {
    name.split(['(', ')']).step_by(2).collect()
}
