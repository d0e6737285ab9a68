//! A description's words as they were written: quoted, capitalised, glued together or split apart.

use super::grammar::{GRAMMAR, Verb};
use crate::{
    page::index::{Index, LONGEST_WHOLE},
    text::{
        lexicon::{LEXICON, Senses},
        phrase::Token,
        shape::date::Date,
        words::{self, Style},
    },
};

/// Words past these are not read.
const MOST_WORDS: usize = 48;

/// A word as it was written.
#[derive(Clone, Default)]
pub struct Spelled {
    pub text: String,
    pub is_quoted: bool,
    pub is_capital: bool,
    pub is_acronym: bool,
    /// It is capitalised, as the word before it is, and no capitalised word follows.
    pub ends_name: bool,
    pub is_possessive: bool,
    pub after_comma: bool,
    pub after_hyphen: bool,
    /// On its own, it is one of the page's texts.
    pub is_whole: bool,
    /// The page has it in one text with the next word.
    pub has_next: bool,
    /// Part of a run that is one of the page's texts, and not its first word.
    pub is_bound: bool,
    pub starts_run: bool,
    /// The date that starts here, and how many words it takes.
    pub date: Option<(Date, usize)>,
}

/// The description's words, with what their spelling and punctuation tell.
pub fn spell(description: &str, index: &Index) -> Vec<Spelled> {
    let text = description.trim();
    let text = text
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'))
        .filter(|inner| {
            !inner.contains('"') && inner.split(' ').count() > 4 && !index.has_whole(words::sequence(inner))
        })
        .unwrap_or(text);
    let quotes = quoted_ranges(text);
    let is_shouted = !text.contains(char::is_lowercase);
    let mut words: Vec<Spelled> = Vec::new();
    let mut previous = 0;
    words::split(text, Style::Prose, |word, start| {
        let spelled = text[start..].split(char::is_whitespace).next().unwrap_or_default();
        let is_possessive = word.ends_with('s')
            && ["'s", "’s"].iter().any(|mark| spelled.get(word.len() - 1..).is_some_and(|rest| rest.starts_with(mark)));
        let whole = Spelled {
            text: word.to_owned(),
            is_acronym: !spelled.contains(char::is_lowercase),
            is_quoted: quotes.iter().any(|range| range.contains(&start)),
            is_capital: !words.is_empty() && !is_shouted && spelled.starts_with(char::is_uppercase),
            is_possessive: is_possessive && !["it", "let", "what", "that", "who"].contains(&&word[..word.len() - 1]),
            after_comma: text[previous..start].contains([',', ';', '(']) && !words.is_empty(),
            after_hyphen: text[..start].ends_with('-'),
            ..Spelled::default()
        };
        previous = start;
        // "signup" for a page that writes "sign up".
        let is_known = |part: &str| part.len() >= 3 && index.knows(words::stem(part));
        // "TP763" for "TP 763".
        let is_digit = |at: usize| word.as_bytes()[at].is_ascii_digit();
        let has_both = |cut: usize| {
            let hits = |part| index.word_hits(words::stem(part)).take(MOST_WORDS).map(|hit| hit.node);
            hits(&word[..cut]).any(|node| hits(&word[cut..]).any(|other| other == node))
        };
        let is_split = |&cut: &usize| {
            word.is_ascii() && is_digit(cut - 1) != is_digit(cut) && has_both(cut)
                || word.is_char_boundary(cut)
                    && is_known(&word[..cut])
                    && is_known(&word[cut..])
                    && index.has_whole(words::extend(words::hash(&word[..cut]), words::hash(&word[cut..])))
        };
        match (2..word.len()).filter(|_| !index.knows(words::stem(word))).find(is_split) {
            Some(cut) => words
                .extend([&word[..cut], &word[cut..]].map(|part| Spelled { text: part.to_owned(), ..whole.clone() })),
            None => words.push(whole),
        }
    });
    words.truncate(MOST_WORDS);
    if let Some((date, taken)) = Date::among(&words.iter().map(|word| &word.text).collect::<Vec<_>>()) {
        words[taken.start].date = Some((date, taken.len()));
    }
    // "check out" for a page that writes "Checkout".
    let mut at = 1;
    while at < words.len() {
        let glued = format!("{}{}", words[at - 1].text, words[at].text);
        let is_apart = index.has_whole(words::extend(words::hash(&words[at - 1].text), words::hash(&words[at].text)));
        if glued.is_ascii()
            && words[at - 1].date.is_none()
            && !glued.contains(|c: char| c.is_ascii_digit())
            && index.has_whole(words::hash(&glued))
            && !is_apart
        {
            words.remove(at);
            words[at - 1].text = glued;
        }
        at += 1;
    }
    for at in 0..words.len() {
        let hits = |word: &Spelled| index.word_hits(words::stem(&word.text)).take(MOST_WORDS).map(|hit| hit.node);
        let is_numeral = words[at].text.starts_with(|first: char| first.is_ascii_digit());
        let shares_text = |next| hits(&words[at]).any(|node| hits(next).any(|other| other == node));
        words[at].has_next = is_numeral && words.get(at + 1).is_some_and(shares_text);
        let is_capital = |at: usize| words.get(at).is_some_and(|word| word.is_capital);
        words[at].ends_name = is_capital(at) && is_capital(at - 1) && !is_capital(at + 1);
        words[at].is_whole = index.has_whole(words::hash(&words[at].text));
    }
    words
}

/// Rewrites "add the mug to the cart" as "add to the cart for the mug", unless the page has those very words.
pub fn join_split_verb(words: &mut Vec<Spelled>, index: &Index) {
    let tokens: Vec<Token> = words.iter().map(|word| Token::new(&word.text)).collect();
    let verb = usize::from(tokens.first().is_some_and(|first| GRAMMAR.uses(first.surface).verb == Some(Verb::Click)));
    let end = tokens.len() - usize::from(tokens.last().is_some_and(|last| GRAMMAR.uses(last.surface).want.is_some()));
    let completes = |&cut: &usize| {
        let (object, rest) = (&tokens[verb + 1..cut], &tokens[cut..end]);
        let mut joined = [&tokens[verb..=verb], rest].concat();
        LEXICON.tag(&mut joined, Style::Prose);
        usize::from(joined[0].span) == joined.len()
            && (rest[0].is_stop && !rest[0].is_article || object[0].is_article)
            && object.iter().any(|token| !token.is_stop)
            && !words[cut].is_quoted
    };
    let sequence = tokens.iter().take(end).skip(verb).fold(0, |run, token| words::extend(run, token.surface));
    if let Some(cut) = (verb + 2..end).find(completes).filter(|_| !index.has_whole(sequence)) {
        let object: Vec<Spelled> = words.drain(verb + 1..cut).collect();
        words.push(Spelled { text: "for".into(), ..Spelled::default() });
        words.extend(object);
    }
}

/// Rewrites "like Ada's reply" as "like for Ada's reply", where the page has a Like.
pub fn part_verb_from_owner(words: &mut Vec<Spelled>) {
    let [verb, rest @ ..] = &words[..] else { return };
    let is_owned = rest.iter().take_while(|word| word.is_capital).any(|word| word.is_possessive);
    if is_owned
        && verb.is_whole
        && !senses(&verb.text).is_empty()
        && GRAMMAR.uses(words::hash(&verb.text)).verb.is_none()
    {
        words.insert(1, Spelled { text: "for".into(), ..Spelled::default() });
    }
}

fn senses(word: &str) -> Senses {
    let mut token = [Token::new(word)];
    LEXICON.tag(&mut token, Style::Prose);
    token[0].senses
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
pub fn bind_runs(words: &mut [Spelled], tokens: &[Token], index: &Index) {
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
