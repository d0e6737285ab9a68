//! Gathers the elements that a stored one may have become, each with its clues.
//!
//! It leaves out an element that means the opposite or does more, one that was a known neighbour or twin, and one in
//! another row or with another number.

use std::sync::LazyLock;

use super::{Candidate, Clue, Weights};
use crate::{
    identity::{
        Fingerprint, Scene,
        context::row::Fit,
        inventory::{Named, Rarities},
        similarity::{Words, bare, differ_in_number, leads_away, numbers, path, same_place, share, word_list, words},
        traits::{COMPANION, Traits, is_adjacency},
    },
    page::Attr,
    text::{opposite::are_opposed, shape::volatile::CURRENCIES, words::stems},
};

/// An element less like the stored one than this, in its name and in its address, gets no closer traits.
const WORTH_COMPARING: f32 = 0.25;
/// A name that has lost this many words, and gained as many, is a sentence that was written anew.
const REWRITTEN_WORDS: usize = 4;

static WIDENING: LazyLock<Vec<u64>> = LazyLock::new(|| word_list(include_str!("../../text/lists/widening-words.txt")));
static ENDING: LazyLock<Vec<u64>> = LazyLock::new(|| word_list(include_str!("../../text/lists/ending-words.txt")));

impl Fingerprint {
    pub fn candidates(&self, scene: Scene) -> Vec<Candidate> {
        let search = Search::new(self, scene);
        search
            .resemblers(|named, traits, candidate| search.may_be(named, traits).then(|| search.in_place(candidate))?)
    }

    /// Whatever resembles it in its own traits, even if it cannot be what it has become.
    pub(in crate::identity) fn resemblers(&self, scene: Scene) -> Vec<Candidate> {
        Search::new(self, scene).resemblers(|_, _, candidate| Some(candidate))
    }
}

struct Search<'a> {
    print: &'a Fingerprint,
    scene: Scene<'a>,
    rarities: &'a Rarities,
    name: Words,
    destination: Words,
    path: Words,
    handles: Words,
}

impl<'a> Search<'a> {
    fn new(print: &'a Fingerprint, scene: Scene<'a>) -> Self {
        let destination = bare(&print.traits.destination);
        Self {
            print,
            scene,
            rarities: scene.inventory.rarities(scene.page),
            name: words(&print.traits.name),
            destination: words(destination),
            path: words(path(destination)),
            handles: handle_words(&print.traits),
        }
    }

    /// What `keep` makes of each element that has enough of the stored one's own traits.
    fn resemblers(&self, keep: impl Fn(&Named, &Traits, Candidate) -> Option<Candidate>) -> Vec<Candidate> {
        let (scene, old) = (self.scene, &self.print.traits);
        let contents = if old.passive { scene.listed(false) } else { &[] };
        let mut tagged = if old.passive { scene.fellows(old) } else { Vec::new() };
        tagged.retain(|named| {
            !scene.page.is_control(named.id) && contents.binary_search_by_key(&named.id, |other| other.id).is_err()
        });
        let pool = scene.listed(true).iter().chain(contents).chain(tagged.iter().map(|named| &**named));
        let resembler = |named: &Named| {
            let traits = scene.traits_of(named);
            let candidate =
                Some(self.compare(named, &traits)).filter(|candidate| Weights::BUILT_IN.is_mistakable(candidate));
            keep(named, &traits, candidate?)
        };
        pool.filter(|named| self.is_worth_comparing(named)).filter_map(resembler).collect()
    }

    /// A quick test that spares most of a page the rest.
    fn is_worth_comparing(&self, named: &Named) -> bool {
        let (page, old) = (self.scene.page, &self.print.traits);
        let href = page.attr(named.id, Attr::Href).filter(|_| !old.destination.is_empty());
        let is_handle = |kind| matches!(kind, Attr::Id | Attr::Name) || Attr::TEST_IDS.contains(&kind);
        let mut handles = page.attrs(named.id).filter(|&(kind, _)| !self.handles.is_empty() && is_handle(kind));
        named.name == old.name
            || (!old.label.is_empty() && page.tag_name(named.id) == old.tag)
            || self.rarities.names.likeness(&self.name, &named.words) >= WORTH_COMPARING
            || href.is_some_and(|href| {
                self.rarities.addresses.likeness(&self.destination, &words(bare(href))) >= WORTH_COMPARING
            })
            || handles.any(|(_, value)| share(&self.handles, &words(value)) >= WORTH_COMPARING)
    }

    fn sameness(&self, named: &Named, new: &Traits) -> Sameness {
        let old = &self.print.traits;
        let is_reworded = || !self.name.is_empty() && self.name == named.words && stems(&old.name) == stems(&new.name);
        Sameness {
            name: is_same(&old.name, &new.name) || is_reworded(),
            destination: both_lead(old, new)
                && !self.print.shares_destination
                && same_place(&old.destination, &new.destination),
            handle: old.shared_handles(new).next().is_some() && !old.has_other_handle(new),
            label: is_same(&old.label, &new.label),
        }
    }

    /// With the clues of its own traits.
    fn compare(&self, named: &Named, new: &Traits) -> Candidate {
        let (print, old, same) = (self.print, &self.print.traits, self.sameness(named, new));
        let (Rarities { names, addresses }, destination) = (self.rarities, bare(&new.destination));
        let like_destination = addresses.likeness(&self.destination, &words(destination)).max(flag(same.destination));
        let like_path = addresses.likeness(&self.path, &words(path(destination))).max(flag(same.destination));
        let lacks = |one: &Words, other: &Words| other.iter().any(|word| !one.contains(word));
        let is_exchanged = lacks(&self.name, &named.words) && lacks(&named.words, &self.name);
        let destination = (leads_away(&new.destination) && print.row.is_none() && !print.shares_destination)
            .then(|| destination.to_owned());
        Candidate { id: named.id, destination, clues: Default::default() }.with([
            (Clue::SameName, flag(same.name && !print.namesakes)),
            (Clue::CommonName, flag(same.name && print.namesakes)),
            (Clue::LikeName, flag(!same.name) * names.likeness(&self.name, &named.words)),
            (Clue::ExchangedWords, flag(is_exchanged && like_path < 1.0 && !same.handle && !old.passive)),
            (Clue::SameDestination, flag(same.destination || same_field_name(old, new))),
            (Clue::LikePath, like_path),
            (Clue::LikeDestination, like_destination),
            (Clue::OtherDestination, flag(both_lead(old, new)) * (1.0 - like_path.max(like_destination))),
            (Clue::SameHandle, flag(same.handle)),
            (Clue::LikeHandle, flag(!same.handle) * share(&self.handles, &handle_words(new))),
            (Clue::OtherHandle, flag(old.has_other_handle(new))),
            (Clue::SameLabel, flag(same.label)),
            (Clue::SameIcon, flag(is_same(&old.icon, &new.icon))),
            (Clue::OtherKind, flag(!old.is_kind_of(new))),
        ])
    }

    fn may_be(&self, named: &Named, new: &Traits) -> bool {
        let (print, scene, old, same) = (self.print, self.scene, &self.print.traits, self.sameness(named, new));
        // Its destination says what it does, whoever had that name before.
        let is_proven =
            same.destination && leads_away(&new.destination) && print.row.is_none() && print.twins.is_none();
        let is_other_record = differ_in_number(bare(&old.destination), bare(&new.destination))
            && (print.namesakes || scene.page.row(named.id).is_some());
        can_become(old, new)
            && !is_other_record
            && (is_proven || !print.is_neighbour(scene, named))
            && print.row_fit(scene, named.id, new) == Fit::Whole
            && (same.name || may_be_renamed(print, new, same.destination, same.handle || same.label))
    }

    /// Adds the clues of where it stands. `None` if nothing tells it from the twins that the element had.
    fn in_place(&self, candidate: Candidate) -> Option<Candidate> {
        let (print, facts) = (self.print, self.scene.facts(candidate.id));
        if let Some(twins) = &print.twins {
            let tells = |fact: &&String| fact.starts_with(COMPANION) || (!is_adjacency(fact) && facts.contains(fact));
            twins.telling.iter().find(tells).filter(|_| twins.admits(self.scene, candidate.id))?;
        }
        let is_hidden = !self.scene.page.is_visible(candidate.id);
        Some(candidate.with([
            (Clue::SameRow, flag(print.row.is_some())),
            (Clue::Setting, still_so(print.setting.iter().filter(|fact| !is_adjacency(fact)), &facts)),
            (Clue::Adjacency, still_so(print.setting.iter().filter(|fact| is_adjacency(fact)), &facts)),
            (Clue::Hidden, flag(is_hidden)),
        ]))
    }
}

/// Which of the stored element's traits another has too.
struct Sameness {
    name: bool,
    destination: bool,
    handle: bool,
    label: bool,
}

fn is_same(old: &str, new: &str) -> bool {
    !old.is_empty() && old == new
}

fn both_lead(old: &Traits, new: &Traits) -> bool {
    !old.destination.is_empty() && !new.destination.is_empty()
}

fn flag(holds: bool) -> f32 {
    u8::from(holds).into()
}

fn handle_words(traits: &Traits) -> Words {
    let values: Vec<&str> = traits.handles.iter().filter_map(|handle| Some(handle.split_once('=')?.1)).collect();
    words(&values.join(" "))
}

/// How far the stored facts are found among these, from 0 to 1. A class that gained a prefix is still much the same.
fn still_so<'a>(stored: impl Iterator<Item = &'a String>, facts: &[String]) -> f32 {
    let likeness = |stored: &String| {
        let Some((kind, value)) = stored.split_once(':') else { return 0.0 };
        let value = words(value);
        let others = facts.iter().filter_map(|fact| fact.strip_prefix(kind)?.strip_prefix(':'));
        let likeness = others.map(|other| share(&value, &words(other))).fold(0.0, f32::max);
        if facts.contains(stored) { 1.0 } else { likeness * likeness }
    };
    let (sum, count) = stored.fold((0.0, 0.0), |(sum, count), fact| (sum + likeness(fact), count + 1.0));
    // Where nothing was noted, nothing speaks for it or against it.
    if count > 0.0 { sum / count } else { 0.5 }
}

/// Whether a change of name leaves the meaning alone, given what else has stayed.
fn may_be_renamed(print: &Fingerprint, new: &Traits, same_destination: bool, same_mark: bool) -> bool {
    let old = &print.traits;
    if old.passive && old.destination.is_empty() {
        return same_mark || numbers(&old.name) == numbers(&new.name);
    }
    // A link's blurb that was written anew may hold a "not" by chance.
    let own_words = |one: &Traits, other: &Traits| {
        let others = words(&other.name);
        words(&one.name).iter().filter(|word| !others.contains(word)).count()
    };
    let is_rewritten = both_lead(old, new) && own_words(old, new).min(own_words(new, old)) >= REWRITTEN_WORDS;
    if !is_rewritten && are_opposed(&old.name, &new.name) {
        return false;
    }
    let [old_name, new_name] = [&old.name, &new.name].map(|name| without_quantities(name, same_mark));
    let (before, after) = (stems(&old_name), stems(&new_name));
    let mut changed = before.iter().chain(&after).filter(|word| before.contains(word) != after.contains(word));
    let is_renumbered = numbers(&old_name) != numbers(&new_name);
    let (shared, shorter) = (before.iter().filter(|word| after.contains(word)).count(), before.len().min(after.len()));

    match () {
        () if same_destination => true,
        () if is_renumbered || changed.any(|word| WIDENING.contains(word)) => false,
        () if !old.destination.is_empty() && !print.shares_destination => {
            !(has_own_theme(old, new) && has_own_theme(new, old))
        }
        () if same_field_name(old, new) => true,
        () if shorter == 1
            && before != after
            && [&before, &after].iter().any(|name| matches!(name[..], [verb] if ENDING.contains(&verb))) =>
        {
            false
        }
        // Without a name, only a handle says what it is; and another icon says that it is something else.
        () if shorter == 0 => same_mark && (old.icon.is_empty() || new.icon.is_empty() || old.icon == new.icon),
        // "Delete draft" is not "Delete account": words may be added or dropped, but not exchanged.
        () => shared == shorter,
    }
}

/// Whether a link's name and address agree on a word that the other link has in neither, as "Export account" at
/// `/account/export` does beside "Close account" at `/account/close`.
fn has_own_theme(link: &Traits, other: &Traits) -> bool {
    let (address, elsewhere) = (words(&link.destination), [words(&other.name), words(&other.destination)].concat());
    words(&link.name).iter().any(|word| address.contains(word) && !elsewhere.contains(word))
}

/// Radios and checkboxes share their name with the other choices, so they need their value too.
fn same_field_name(old: &Traits, new: &Traits) -> bool {
    let shares = |kind| old.shared_handles(new).any(|own| own.starts_with(kind));
    !old.field_type.is_empty() && shares("name=") && (!old.is_choice() || shares("value="))
}

/// A field stays a field of its sort, and what is operated does not become a field.
fn can_become(old: &Traits, new: &Traits) -> bool {
    let sort = |traits: &Traits| match traits.field_type.as_str() {
        "" => 0,
        "checkbox" | "switch" => 1,
        "radio" => 2,
        "password" => 3,
        "file" => 4,
        _ => 5,
    };
    sort(old) == sort(new)
}

/// "Cart (2)" counts something, where "Page 2" names something. So does "Pay $8" on the same button, but "Give $5" may
/// be one choice among several.
fn without_quantities(name: &str, is_same_element: bool) -> String {
    let is_count = |at: usize, part: &str| at % 2 == 1 && !part.contains(char::is_alphabetic);
    let parts = name.split(['(', ')']).enumerate().filter(|&(at, part)| !is_count(at, part));
    let is_amount = |word: &str| {
        word.contains(CURRENCIES) || (word.contains(['.', ',']) && word.replace(['.', ','], "").parse::<u64>().is_ok())
    };
    let words = parts.flat_map(|(_, part)| part.split_whitespace());
    words.filter(|word| !(is_same_element && is_amount(word))).collect::<Vec<_>>().join(" ")
}
