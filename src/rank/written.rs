//! A description's words as they were written: quoted, capitalised, glued together or split apart.

use super::{
    index::{Index, LONGEST_WHOLE},
    phrase::Token,
    words::{self, Style},
};

/// Words past these are not read.
const MOST_WORDS: usize = 48;

/// A word as it was written.
#[derive(Clone, Default)]
pub struct Written {
    pub text: String,
    pub is_quoted: bool,
    pub is_capital: bool,
    pub is_possessive: bool,
    pub after_comma: bool,
    pub after_hyphen: bool,
    /// Part of a run that is one of the page's texts, and not its first word.
    pub is_bound: bool,
    pub starts_run: bool,
}

/// The description's words, with what their spelling and punctuation tell.
pub fn written(description: &str, index: &Index) -> Vec<Written> {
    let text = description.trim();
    let text = text
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'))
        .filter(|inner| !inner.contains('"') && inner.split(' ').count() > 4)
        .unwrap_or(text);
    let quotes = quoted_ranges(text);
    let is_shouted = !text.contains(char::is_lowercase);
    let mut words: Vec<Written> = Vec::new();
    let mut previous = 0;
    words::split(text, Style::Prose, |word, start| {
        let spelled = text[start..].split(char::is_whitespace).next().unwrap_or_default();
        let is_possessive = word.ends_with('s')
            && ["'s", "’s"].iter().any(|mark| spelled.get(word.len() - 1..).is_some_and(|rest| rest.starts_with(mark)));
        let written = Written {
            text: word.to_owned(),
            is_quoted: quotes.iter().any(|range| range.contains(&start)),
            is_capital: !words.is_empty() && !is_shouted && spelled.starts_with(char::is_uppercase),
            is_possessive: is_possessive && !["it", "let", "what", "that", "who"].contains(&&word[..word.len() - 1]),
            after_comma: text[previous..start].contains([',', ';', '(']) && !words.is_empty(),
            after_hyphen: text[..start].ends_with('-'),
            ..Written::default()
        };
        previous = start;
        // "signup" for a page that writes "sign up".
        let is_known = |part: &str| part.len() >= 3 && index.knows(words::stem(part));
        let is_split = |&cut: &usize| {
            word.is_char_boundary(cut)
                && is_known(&word[..cut])
                && is_known(&word[cut..])
                && index.has_whole(words::extend(words::hash(&word[..cut]), words::hash(&word[cut..])))
        };
        match (3..word.len()).filter(|_| !index.knows(words::stem(word))).find(is_split) {
            Some(cut) => words
                .extend([&word[..cut], &word[cut..]].map(|part| Written { text: part.to_owned(), ..written.clone() })),
            None => words.push(written),
        }
    });
    words.truncate(MOST_WORDS);
    // "check out" for a page that writes "Checkout".
    let mut at = 1;
    while at < words.len() {
        let glued = format!("{}{}", words[at - 1].text, words[at].text);
        let is_apart = index.has_whole(words::extend(words::hash(&words[at - 1].text), words::hash(&words[at].text)));
        if glued.is_ascii()
            && !glued.contains(|c: char| c.is_ascii_digit())
            && index.has_whole(words::hash(&glued))
            && !is_apart
        {
            words.remove(at);
            words[at - 1].text = glued;
        }
        at += 1;
    }
    words
}

fn quoted_ranges(text: &str) -> Vec<std::ops::Range<usize>> {
    let (mut ranges, mut open) = (Vec::new(), None::<(usize, &[char])>);
    for (at, c) in text.char_indices() {
        let at_word_start = !text[..at].ends_with(char::is_alphanumeric);
        let at_word_end = !text[at + c.len_utf8()..].starts_with(char::is_alphanumeric);
        match (open, c) {
            (Some((start, closers)), _) if closers.contains(&c) && (at_word_end || !matches!(c, '\'' | '’')) => {
                ranges.push(start..at);
                open = None;
            }
            (None, '"' | '“' | '„') => open = Some((at, &['"', '”', '“'])),
            (None, '\'' | '‘' | '`') if at_word_start => open = Some((at, &['\'', '’', '`'])),
            (None, '「') => open = Some((at, &['」'])),
            _ => {}
        }
    }
    ranges
}

/// Marks, from the left, each longest run of words that is a whole text of the page.
pub fn bind_runs(words: &mut [Written], tokens: &[Token], index: &Index) {
    let mut start = 0;
    while start < words.len() {
        let mut sequence = 0;
        let lengths =
            tokens[start..].iter().take(LONGEST_WHOLE).enumerate().filter(|(_, token)| !token.is_symbol).filter_map(
                |(at, token)| {
                    sequence = words::extend(sequence, token.surface);
                    (at > 0 && index.has_whole(sequence)).then_some(at + 1)
                },
            );
        let length = lengths.last().filter(|_| !tokens[start].is_symbol).unwrap_or(1);
        words[start].starts_run = length > 1;
        words[start + 1..start + length].iter_mut().for_each(|word| word.is_bound = true);
        start += length;
    }
}
