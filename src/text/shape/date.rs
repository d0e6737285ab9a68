//! Reads dates that leave no doubt about their order: `2027-04-14`, "14 April", "the 14th of April", "Apr 14, 2027".

use std::ops::Range;

use crate::text::{
    lexicon::LEXICON,
    words::{self, Style},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Date {
    pub year: Option<i16>,
    pub month: i8,
    /// Not checked against the month, so that 31 September is a date that no calendar shows.
    pub day: i8,
}

/// As `2027-04-14`, or `04-14` without a year.
impl std::fmt::Display for Date {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.year.iter().try_for_each(|year| write!(out, "{year}-"))?;
        write!(out, "{:02}-{:02}", self.month, self.day)
    }
}

impl Date {
    /// Equal as far as both go.
    pub fn agrees_with(self, other: Self) -> bool {
        (self.month, self.day) == (other.month, other.day)
            && self.year.zip(other.year).is_none_or(|(one, other)| one == other)
    }

    pub fn in_text(text: &str) -> Option<Self> {
        Self::among(&folded(text)).map(|(date, _)| date)
    }

    /// The first date among folded words, and which of them it takes.
    pub fn among(words: &[impl AsRef<str>]) -> Option<(Self, Range<usize>)> {
        let word = |at: usize| words.get(at).map_or("", AsRef::as_ref);
        (0..words.len()).find_map(|at| {
            let iso = || {
                // A time may follow without a space, as in `2027-04-14T09:00`.
                let month =
                    word(at + 1).parse().ok().filter(|month| (1..=12).contains(month) && word(at + 1).len() == 2)?;
                let day = day(word(at + 2).split('t').next().filter(|day| day.len() == 2)?)?;
                Some((Self { year: Some(year(word(at))?), month, day }, at..at + 3))
            };
            let spelled = |day, month, end| {
                let year = year(word(end));
                (Self { year, month, day }, at..end + usize::from(year.is_some()))
            };
            let day_first = || {
                let month_at = at + 1 + usize::from(matches!(word(at + 1), "of" | "de"));
                Some(spelled(day(word(at))?, LEXICON.month(word(month_at))?, month_at + 1))
            };
            let month_first = || Some(spelled(day(word(at + 1))?, LEXICON.month(word(at))?, at + 2));
            iso().or_else(day_first).or_else(month_first)
        })
    }
}

/// The month that a calendar's caption names, such as "March 2027", and its year if it has one.
pub fn month_in(text: &str) -> Option<(i8, Option<i16>)> {
    let words = folded(text);
    let month = words.iter().find_map(|word| LEXICON.month(word))?;
    Some((month, words.iter().find_map(|word| year(word))))
}

fn folded(text: &str) -> Vec<String> {
    let mut folded = Vec::new();
    words::split(text, Style::Prose, |word, _| folded.push(word.to_owned()));
    folded
}

pub fn day(word: &str) -> Option<i8> {
    let digits = ["st", "nd", "rd", "th"].iter().find_map(|ending| word.strip_suffix(ending)).unwrap_or(word);
    digits.parse().ok().filter(|day| (1..=31).contains(day) && digits.len() <= 2)
}

fn year(word: &str) -> Option<i16> {
    word.parse().ok().filter(|year| (1900..=2200).contains(year))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_is_read_in_any_order_that_leaves_no_doubt() {
        let date = Date { year: Some(2027), month: 4, day: 14 };
        for text in ["2027-04-14", "2027-04-14T09:00", "14 April 2027", "Wednesday, April 14th, 2027", "14. Apr 2027"] {
            assert_eq!(Date::in_text(text), Some(date), "{text}");
        }
        assert_eq!(Date::in_text("the 14th of April"), Some(Date { year: None, ..date }));
        assert_eq!([Date::in_text("04/05/2027"), Date::in_text("April 2027")], [None, None]);
    }
}
