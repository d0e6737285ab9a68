//! Tells when one label says the plain opposite of another.

use super::{
    lexicon::{LEXICON, concept},
    phrase::{Phrase, Token},
    words::Style,
};

/// Whether one word means the opposite of the other, by the lexicon or by a prefix such as "un".
pub fn opposes(one: &Token, other: &Token) -> bool {
    let shares_sense = one.senses.iter().any(|concept| other.senses.has(concept));
    let is_listed = one.senses.iter().any(|concept| other.senses.any_of(LEXICON.opposites(concept)));
    !shares_sense && (!other.is_stop || other.span > 1) && (is_listed || one.is_contrary_to(other))
}

/// Whether one label says the opposite of the other, as "Sign out" does of "Sign in" and "Don't save" of "Save".
pub fn are_opposed(one: &str, other: &str) -> bool {
    let (one, other) = (Phrase::new(one, Style::Prose), Phrase::new(other, Style::Prose));
    let replaces_a_word = |said: &Phrase, other: &Phrase| {
        let is_kept = |word: &Token| {
            let says_it = |token: &Token| match word.span {
                1 => token.stem == word.stem && token.span == 1,
                _ => false,
            };
            other.0.iter().any(|token| says_it(token) || word.senses.iter().any(|sense| token.senses.has(sense)))
        };
        let new = || other.0.iter().filter(|token| !said.0.iter().any(|own| own.stem == token.stem));
        said.0.iter().any(|word| word.offset == 0 && !is_kept(word) && new().any(|token| opposes(word, token)))
    };
    let negates = |phrase: &Phrase| phrase.0.iter().any(|token| token.is_negation) || phrase.has(concept!("undone"));
    let shares_word = one.content().any(|token| other.content().any(|same| same.stem == token.stem));
    let stems: Vec<_> = one.0.iter().map(|token| token.stem).collect();
    other.flips(&stems)
        || replaces_a_word(&one, &other)
        || replaces_a_word(&other, &one)
        || (shares_word && negates(&one) != negates(&other))
}
