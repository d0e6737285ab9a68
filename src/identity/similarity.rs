//! Compares names, addresses and markup by their words. A word counts for more the rarer it is on the page, so that a
//! site's own name, or a parameter that every link carries, says next to nothing.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::text::{
    list,
    words::{self, Style},
};

/// Longer addresses are mostly tracking.
const MOST_WORDS: usize = 32;

/// Hashes of words, each once.
pub(in crate::identity) type Words = SmallVec<u64, 8>;

/// The stems of a name, an address or a class.
pub(in crate::identity) fn words(text: &str) -> Words {
    let mut stems = Words::new();
    words::split(text, Style::Prose, |word, _| {
        if stems.len() < MOST_WORDS && word.starts_with(char::is_alphanumeric) {
            let stem = words::stem(word);
            stems.extend((!stems.contains(&stem)).then_some(stem));
        }
    });
    stems
}

/// The stems of a data file's words.
pub(in crate::identity) fn word_list(file: &'static str) -> Vec<u64> {
    list(file).into_iter().flat_map(words::stems).collect()
}

/// How often each word occurs in some texts.
#[derive(Default)]
pub(in crate::identity) struct Rarity {
    counts: FxHashMap<u64, u32>,
    texts: u32,
}

impl Rarity {
    pub fn add(&mut self, words: &[u64]) {
        self.texts += 1;
        words.iter().for_each(|&word| *self.counts.entry(word).or_default() += 1);
    }

    fn weight<'a>(&self, words: impl Iterator<Item = &'a u64>) -> f32 {
        /// On a small page, no word can be shown to be common.
        const FEWEST_TEXTS: u32 = 20;
        let rarity = |word| ((self.texts + FEWEST_TEXTS) as f32 / *self.counts.get(word).unwrap_or(&1) as f32).ln();
        words.map(rarity).sum()
    }

    /// From 0, for no word in common, to 1.
    pub fn likeness(&self, one: &[u64], other: &[u64]) -> f32 {
        match self.weight(one.iter().filter(|word| other.contains(word))) {
            0.0 => 0.0,
            shared => 2.0 * shared / self.weight(one.iter().chain(other)),
        }
    }
}

/// The share of their words that two texts have in common.
pub(in crate::identity) fn share(one: &[u64], other: &[u64]) -> f32 {
    2.0 * one.iter().filter(|word| other.contains(word)).count() as f32 / (one.len() + other.len()).max(1) as f32
}

/// A destination without what does not say where it leads: its scheme, a closing slash, and the address of a proxy or
/// an archive that holds the real one in its path.
pub(in crate::identity) fn bare(destination: &str) -> &str {
    let start = path(destination).rfind("//").map_or(0, |at| at + 2);
    destination[start..].trim_start_matches("www.").trim_end_matches('/')
}

/// Whether a destination says what a link does: a fragment may be a script's hook, and a token hides the difference.
pub(in crate::identity) fn leads_away(destination: &str) -> bool {
    !destination.is_empty() && !destination.starts_with('#') && !destination.contains(":token")
}

/// The same destination, or the same path on another host of the same site.
pub(in crate::identity) fn same_place(one: &str, other: &str) -> bool {
    fn parts(destination: &str) -> Option<(&str, &str)> {
        let (host, rest) = bare(destination).split_once('/').filter(|_| path(destination).contains("//"))?;
        Some((psl::domain_str(host)?, rest))
    }
    bare(one) == bare(other) || parts(one).is_some_and(|own| Some(own) == parts(other))
}

pub(in crate::identity) fn path(destination: &str) -> &str {
    &destination[..destination.find('?').unwrap_or(destination.len())]
}

pub(in crate::identity) fn numbers(text: &str) -> Vec<&str> {
    text.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()).collect()
}

/// Whether two texts are the same but for their numbers.
pub(in crate::identity) fn differ_in_number(one: &str, other: &str) -> bool {
    let letters = |text: &str| text.replace(|c: char| c.is_ascii_digit(), "");
    one != other && letters(one) == letters(other)
}
