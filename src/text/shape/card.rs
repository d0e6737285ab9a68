//! Finds payment card numbers, by their length, their first digit and their check digit.

use std::ops::{Range, RangeInclusive};

const DIGITS: RangeInclusive<usize> = 13..=19;
/// A number is written whole, or in groups of at least this many digits.
const SHORTEST_GROUP: usize = 3;

/// Where the first card number is.
pub fn find(text: &str) -> Option<Range<usize>> {
    let is_digit = |c: char| c.is_ascii_digit();
    let starts = text.match_indices(['2', '3', '4', '5', '6']).map(|(at, _)| at);
    starts.filter(|&at| !text[..at].ends_with(|c: char| c.is_ascii_alphanumeric())).find_map(|start| {
        let (mut digits, mut rest, mut longest) = (String::new(), &text[start..], None);
        loop {
            let (group, after) = rest.split_at(rest.find(|c| !is_digit(c)).unwrap_or(rest.len()));
            if group.len() < SHORTEST_GROUP || digits.len() + group.len() > *DIGITS.end() {
                return longest;
            }
            digits += group;
            if DIGITS.contains(&digits.len()) && passes_luhn(&digits) {
                longest = Some(start..text.len() - after.len());
            }
            rest = after.strip_prefix([' ', '-', '\u{a0}']).unwrap_or_default();
        }
    })
}

fn passes_luhn(digits: &str) -> bool {
    let values = digits.bytes().rev().map(|digit| u32::from(digit - b'0'));
    let weighted = values.zip([1, 2].into_iter().cycle()).map(|(value, weight)| value * weight);
    weighted.map(|product| product / 10 + product % 10).sum::<u32>() % 10 == 0
}
