//! Tells the texts that change by themselves from those that say what something is. In doubt a text is lasting, since
//! asking for too much of a row costs a refusal, and asking for too little gives another row.

use std::{borrow::Cow, sync::LazyLock};

use rustc_hash::FxHashSet;

use crate::text::{classes, hash::fold};

pub const CURRENCIES: [char; 7] = ['$', '€', '£', '¥', '₹', '₽', '₩'];
/// A whole number with this many digits is a record's number, where a shorter one may be a count.
const ID_DIGITS: usize = 3;

static LISTED: LazyLock<FxHashSet<(&str, u64)>> = LazyLock::new(|| {
    let lists = classes(include_str!("../lists/volatile-words.txt"));
    lists.flat_map(|(kind, phrases)| phrases.split(", ").map(move |phrase| (kind, fold(phrase)))).collect()
});

/// Whether `volatile-words.txt` lists the phrase under this kind.
pub fn is_listed(kind: &'static str, phrase: &str) -> bool {
    LISTED.contains(&(kind, fold(phrase.trim_matches(|c: char| !c.is_alphanumeric()))))
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Nature {
    /// A status or an age.
    Passing,
    /// An amount, a time or a bare count.
    Quantity,
    /// Any other text with a number in it, such as "Order 17" or a date.
    Identifier,
    Words,
}

impl Nature {
    pub fn of(text: &str) -> Self {
        match without_age(text) {
            text if text.is_empty() || is_listed("status", &text) => Self::Passing,
            text if !text.contains(is_digit) => Self::Words,
            text if is_quantity(&text) => Self::Quantity,
            _ => Self::Identifier,
        }
    }

    pub fn is_lasting(self) -> bool {
        matches!(self, Self::Identifier | Self::Words)
    }
}

fn is_digit(c: char) -> bool {
    c.is_ascii_digit()
}

/// Trimmed, and without the "3 min ago" of "Opened 3 min ago by Ann".
pub fn without_age(text: &str) -> Cow<'_, str> {
    let text = text.trim();
    let Some((before, after)) = text.split_once(" ago").filter(|(_, after)| !after.starts_with(char::is_alphabetic))
    else {
        return text.into();
    };
    let mut words: Vec<&str> = before.split_whitespace().collect();
    let is_number = |word: &&str| word.starts_with(is_digit) || is_listed("roughly", word);
    let is_unit = |word: &&str| ["clock", "calendar"].iter().any(|kind| is_listed(kind, word));
    // One number only: in "Build 17 3 min ago", the other is the build's.
    words.pop_if(|word| is_unit(word));
    words.pop_if(|word| is_number(word));
    while words.pop_if(|word| is_listed("roughly", word)).is_some() {}
    words.extend(after.split_whitespace());
    words.join(" ").into()
}

fn is_quantity(text: &str) -> bool {
    let text = text
        .split_once(": ")
        .filter(|(label, _)| !label.contains(is_digit))
        .map_or(text, |(_, value)| if value.contains(CURRENCIES) { value } else { text });
    let is_unit = |word: &str| ["unit", "clock", "calendar"].iter().any(|kind| is_listed(kind, word));
    let words: Vec<&str> = text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    if text.contains(CURRENCIES) || text.ends_with('%') {
        return words.iter().all(|word| is_unit(word));
    }
    let text = text.trim_matches(['(', ')', '+']);
    let (number, rest) = text.split_at(text.find(|c: char| !is_digit(c) && !".,:".contains(c)).unwrap_or(text.len()));
    let is_counted = || rest.strip_prefix(' ').is_some_and(|noun| noun.chars().all(char::is_lowercase));
    // An address, a version or a date has more points.
    match () {
        () if !number.starts_with(is_digit) || number.matches('.').count() > 1 => false,
        () if rest.is_empty() => number.len() < ID_DIGITS || !number.chars().all(is_digit),
        () => {
            is_counted()
                || (rest.trim_start().starts_with(char::is_alphabetic) && words.iter().all(|word| is_unit(word)))
        }
    }
}

/// The runs of letters and of digits in a text, without the readings of clocks and countdowns: "12:01", "30 seconds",
/// "2 days ago", and the number that ends "Retrying in 5".
pub fn without_clocks(text: &str) -> impl Iterator<Item = &str> {
    let class = |c: char| if is_digit(c) { 0 } else { 1 + u8::from(c.is_alphabetic()) };
    let mut runs = Vec::new();
    for mut rest in text.split(' ') {
        while let Some(first) = rest.chars().next() {
            let (run, after) = rest.split_at(rest.find(|c| class(c) != class(first)).unwrap_or(rest.len()));
            runs.push(run);
            rest = after;
        }
    }
    let mut ticks = vec![false; runs.len()];
    let run = |at: usize| runs.get(at).copied().unwrap_or_default();
    for at in (0..runs.len()).filter(|&at| run(at).starts_with(is_digit)) {
        let length = match run(at + 1) {
            ":" if run(at + 2).starts_with(is_digit) => 3,
            "." | "," if run(at + 2).starts_with(is_digit) && is_listed("clock", run(at + 3)) => 2,
            unit if is_listed("clock", unit) || run(at + 2) == "ago" => 2,
            next if run(at.wrapping_sub(1)) == "in" && run(at).len() < ID_DIGITS => {
                usize::from(!next.starts_with(char::is_alphanumeric))
            }
            _ => 0,
        };
        ticks[at..at + length].fill(true);
    }
    runs.into_iter().zip(ticks).filter(|(run, ticks)| !ticks && *run != "\n").map(|(run, _)| run)
}

#[cfg(test)]
mod tests {
    use super::{Nature::*, *};

    #[test]
    fn only_statuses_ages_amounts_times_and_counts_are_volatile() {
        for (nature, texts) in [
            (Passing, &["Pending", "In progress", "10 min ago", "about an hour ago", "2h ago"][..]),
            (Quantity, &["$8", "Price: $1,200.50", "12", "45%", "10:30 PM", "3 comments", "12 MB", "4.50"]),
            (Identifier, &["Order 17", "#17", "1042", "INV-0017", "2026-03-02", "10.0.0.1", "B12", "Gift card $50"]),
            (Words, &["Oranges", "Opened 3 days ago by Ann", "Chicago"]),
        ] {
            texts.iter().for_each(|text| assert_eq!(Nature::of(text), nature, "{text}"));
        }
    }
}
