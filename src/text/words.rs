//! Splits text into comparable words: without case, accents or English inflection. Scripts that have no spaces
//! are split into characters, so that a sequence of words can match anywhere in them.

use std::{hash::Hasher, sync::LazyLock};

use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::char::{decompose_compatible, is_combining_mark};

use super::hash::Fnv;

/// A hash of a word, or of a sequence of words.
pub type Word = u64;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Prose,
    /// Ids, classes and URLs, where `firstName2` is three words.
    Code,
}

/// Longer runs are hashes and encodings, not words.
const LONGEST: usize = 40;
const LONGEST_UNSTEMMED: usize = 3;

/// Calls `emit` with each folded word and the byte at which it starts. In prose, a run of symbols is a word too.
pub fn split(text: &str, style: Style, mut emit: impl FnMut(&str, usize)) {
    let (bytes, mut at, mut start) = (text.as_bytes(), 0, 0);
    let mut word = smallvec::SmallVec::<u8, 64>::new();
    let mut flush = |word: &mut smallvec::SmallVec<u8, 64>, start: usize| {
        if let (1..=LONGEST, Ok(text)) = (word.len(), std::str::from_utf8(word)) {
            emit(text, start);
        }
        word.clear();
    };
    while at < bytes.len() {
        let byte = bytes[at];
        if word.is_empty() {
            start = at;
        }
        if byte.is_ascii_alphanumeric() {
            if style == Style::Code && !word.is_empty() && starts_code_word(bytes, at) {
                flush(&mut word, start);
                start = at;
            }
            word.push(byte.to_ascii_lowercase());
            at += 1;
            continue;
        }
        if byte == b' ' || (style == Style::Code && byte.is_ascii()) {
            flush(&mut word, start);
            at += 1;
            continue;
        }
        let c = text[at..].chars().next().unwrap_or(' ');
        let next = bytes.get(at + c.len_utf8()).copied().unwrap_or(b' ');
        let between_digits = word.last().is_some_and(u8::is_ascii_digit) && next.is_ascii_digit();
        match c {
            '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{fe0f}' => {}
            '\'' | '’' if !word.is_empty() && next.is_ascii_alphabetic() && !is_elision(&word) => {}
            ',' if between_digits => {}
            '.' if between_digits => word.push(b'.'),
            '+' | '#'
                if (1..=2).contains(&word.len()) && word[0].is_ascii_alphabetic() && !next.is_ascii_alphanumeric() =>
            {
                word.push(byte)
            }
            _ if stands_alone(c) => {
                flush(&mut word, start);
                word.extend_from_slice_copy(c.encode_utf8(&mut [0; 4]).as_bytes());
                flush(&mut word, at);
            }
            _ if !c.is_ascii() && (c.is_alphanumeric() || is_combining_mark(c)) => {
                fold(c, |folded| word.extend_from_slice_copy(folded.encode_utf8(&mut [0; 4]).as_bytes()));
            }
            _ if style == Style::Prose && (is_symbol(c) || text.trim().len() == c.len_utf8()) && !c.is_whitespace() => {
                flush(&mut word, start);
                let run = text[at..].len() - text[at..].trim_start_matches(c).len();
                word.extend_from_slice_copy(&bytes[at..at + run]);
                flush(&mut word, at);
                at += run - c.len_utf8();
            }
            _ => flush(&mut word, start),
        }
        at += c.len_utf8();
    }
    flush(&mut word, start);
}

fn starts_code_word(bytes: &[u8], at: usize) -> bool {
    let (before, here) = (bytes[at - 1], bytes[at]);
    let ends_acronym = || before.is_ascii_uppercase() && bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase);
    before.is_ascii_digit() != here.is_ascii_digit()
        || (here.is_ascii_uppercase() && (before.is_ascii_lowercase() || ends_acronym()))
}

/// `l'adresse` is two words, and `can't` is one.
fn is_elision(word: &[u8]) -> bool {
    matches!(word, b"l" | b"d" | b"s" | b"m" | b"j" | b"qu" | b"dell" | b"all")
}

fn stands_alone(c: char) -> bool {
    matches!(c, '\u{e01}'..='\u{eff}' | '\u{3041}'..='\u{30fa}' | '\u{30fc}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

fn is_symbol(c: char) -> bool {
    matches!(c, '<' | '>' | '+' | '«' | '»' | '‹' | '›' | '×' | '©' | '\u{2190}'..='\u{2bff}' | '\u{1f300}'..='\u{1faff}')
}

fn fold(c: char, mut emit: impl FnMut(char)) {
    decompose_compatible(c, |part| {
        for lower in part.to_lowercase().filter(|&lower| !is_combining_mark(lower)) {
            match lower {
                'ß' => "ss".chars().for_each(&mut emit),
                'æ' => "ae".chars().for_each(&mut emit),
                'œ' => "oe".chars().for_each(&mut emit),
                'ø' => emit('o'),
                'ı' => emit('i'),
                'ł' => emit('l'),
                'đ' => emit('d'),
                'ς' => emit('σ'),
                other => emit(other),
            }
        }
    });
}

pub fn hash(word: &str) -> Word {
    let mut hash = Fnv::default();
    hash.write(word.as_bytes());
    hash.finish()
}

/// The hash of a sequence with one more word. An empty sequence is 0.
pub fn extend(sequence: Word, word: Word) -> Word {
    sequence.rotate_left(23).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ word
}

/// The hash of a text's words as they are spelled, in order.
pub fn sequence(text: &str) -> Word {
    let mut sequence = 0;
    split(text, Style::Prose, |word, _| sequence = extend(sequence, hash(word)));
    sequence
}

/// The hash of a folded word without its English endings.
pub fn stem(word: &str) -> Word {
    static ENGLISH: LazyLock<Stemmer> = LazyLock::new(|| Stemmer::create(Algorithm::English));
    static KEPT: LazyLock<Vec<&str>> = LazyLock::new(|| super::list(include_str!("lists/unstemmed.txt")));
    if word.len() <= LONGEST_UNSTEMMED || !word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return hash(word);
    }
    let singular = word.strip_suffix('s').unwrap_or(word);
    if KEPT.contains(&singular) { hash(singular) } else { hash(&ENGLISH.stem(word)) }
}

/// The stems of a text's words.
pub fn stems(text: &str) -> Vec<Word> {
    let mut stems = Vec::new();
    split(text, Style::Prose, |word, _| stems.push(stem(word)));
    stems
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &str, style: Style) -> String {
        let mut words = Vec::new();
        split(text, style, |word, _| words.push(word.to_owned()));
        words.join(" ")
    }

    #[test]
    fn prose_is_folded() {
        assert_eq!(
            words("CAFÉ\u{a0}Straße, Check\u{200b}out: can't 1,200.50 C++ »", Style::Prose),
            "cafe strasse checkout cant 1200.50 c++ »"
        );
        assert_eq!(words("登录Go", Style::Prose), "登 录 go");
    }

    #[test]
    fn code_splits_at_humps_and_digits() {
        assert_eq!(words("user[firstName2]-URLField", Style::Code), "user first name 2 url field");
    }

    #[test]
    fn inflections_share_a_stem() {
        for (one, other) in [
            ("saved", "save"),
            ("categories", "category"),
            ("shipping", "ship"),
            ("boxes", "box"),
            ("updating", "updates"),
        ] {
            assert_eq!(stem(one), stem(other), "{one}");
        }
        assert_ne!(stem("notes"), stem("not"));
        assert_ne!(stem("news"), stem("new"));
    }
}
