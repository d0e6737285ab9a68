//! A description's identifiers, addresses, dates and amounts, which must be found as they are written.

use smallvec::SmallVec;

use super::volatile::CURRENCIES;
use crate::text::words::{self, Style, Word};

/// An identifier that does not hold these ends at them, as a file's name does in its path.
const SEPARATORS: [char; 6] = ['/', '\\', ':', '=', '(', '|'];

/// Words that punctuation joins, such as `eu-west-2` and `ada@example.com`, or a number with its sign and currency.
#[derive(Debug)]
pub struct Identifier {
    text: String,
    words: SmallVec<Word, 4>,
    is_negative: bool,
    currency: Option<char>,
}

impl Identifier {
    pub fn all_in(description: &str) -> Vec<Self> {
        let currency = description.chars().find(|c| CURRENCIES.contains(c));
        let identifiers =
            description.split_whitespace().map(Self::new).filter(|identifier| match identifier.words.len() {
                0 => false,
                1 => identifier.is_number() || identifier.text.contains(['\'', '’']),
                _ => identifier.text.contains(|c: char| c.is_ascii_punctuation() || c == '°'),
            });
        identifiers
            .map(|identifier| Self { currency: currency.filter(|_| identifier.is_number()), ..identifier })
            .collect()
    }

    fn new(chunk: &str) -> Self {
        let start = chunk.find(char::is_alphanumeric).unwrap_or(chunk.len());
        let text = chunk[start..].trim_end_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
        let text = ["'s", "’s"].iter().find_map(|mark| text.strip_suffix(mark)).unwrap_or(&text);
        let text = text.trim_start_matches("www.").trim_end_matches(['"', '”']).to_owned();
        let mut words = SmallVec::new();
        words::split(&text, Style::Prose, |word, _| words.push(words::hash(word)));
        Self { text, words, is_negative: chunk[..start].contains(['-', '−']), currency: None }
    }

    fn is_number(&self) -> bool {
        self.words.len() == 1 && self.is_numeric()
    }

    /// It starts with a digit, so a dash before it is a sign.
    fn is_numeric(&self) -> bool {
        self.text.starts_with(|first: char| first.is_ascii_digit())
    }

    pub fn has(&self, word: Word) -> bool {
        self.words.contains(&word)
    }

    /// For each identifier in the text that has all of this one's words, whether it is this one.
    fn verdicts(&self, text: &str) -> impl Iterator<Item = bool> {
        let ends = |c: char| c.is_whitespace() || SEPARATORS.contains(&c) && !self.text.contains(c);
        let is_other_currency = self.currency.is_some_and(|own| text.contains(CURRENCIES) && !text.contains(own));
        let others = text.split(ends).map(Self::new).filter(|other| self.words.iter().all(|&word| other.has(word)));
        others.map(move |other| !is_other_currency && self.is_same(&other))
    }

    /// `other` has all of this one's words.
    fn is_same(&self, other: &Self) -> bool {
        let has_same_sign = other.is_negative == self.is_negative;
        if self.is_number() {
            return has_same_sign || !other.is_number();
        }
        if self.is_numeric() && !has_same_sign {
            return false;
        }
        if self.text.contains('@') {
            return other.text == self.text;
        }
        // A German compound goes on with a hyphen, and is still what its start says.
        other.words == self.words || self.is_spelling() && other.words.starts_with(&self.words)
    }

    /// "E-mail", as against `api-prod`.
    fn is_spelling(&self) -> bool {
        self.text.find('-') == Some(1) && self.text.chars().all(|c| c.is_alphabetic() || c == '-')
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.verdicts(text).any(|is_same| is_same)
    }

    /// Whether the text has another identifier with the same words.
    pub fn is_mistaken_in(&self, text: &str) -> bool {
        self.verdicts(text).any(|is_same| !is_same)
    }
}
