//! A piece of text as a sequence of tokens, each with the concepts that it is part of.

use super::{
    function_words::Function,
    lexicon::{Concept, LEXICON, Senses},
    words::{self, Style, Word},
};

const NEGATING_PREFIXES: [&str; 5] = ["un", "dis", "de", "non", "in"];

#[derive(Debug, Clone, Copy, Default)]
pub struct Token {
    pub surface: Word,
    pub stem: Word,
    /// The stem without a negating prefix, as "follow" is of "unfollow"; else 0.
    pub negated: Word,
    /// See [`Function::pole`].
    pub pole: Option<u8>,
    pub senses: Senses,
    /// The length of the lexicon's form that covers it, and its place in that form.
    pub span: u8,
    pub offset: u8,
    pub is_stop: bool,
    pub is_article: bool,
    pub is_negation: bool,
    pub is_symbol: bool,
    pub is_number: bool,
    /// Its senses come from the ends of a longer word.
    pub is_glued: bool,
}

impl Token {
    pub fn is_contrary_to(&self, other: &Self) -> bool {
        self.negated == other.stem
            || other.negated == self.stem
            || self.pole.is_some_and(|own| other.pole == Some(own ^ 1))
    }

    pub fn new(word: &str) -> Self {
        let surface = words::hash(word);
        let function = Function::of(surface);
        Self {
            surface,
            stem: words::stem(word),
            negated: NEGATING_PREFIXES
                .iter()
                .find_map(|prefix| word.strip_prefix(prefix))
                .filter(|rest| rest.len() >= 3)
                .map(words::stem)
                .filter(|&rest| LEXICON.is_undone(words::stem(word), rest, word.starts_with("un")))
                .unwrap_or(0),
            pole: function.pole,
            span: 1,
            is_stop: function.is_stop,
            is_article: function.is_article,
            is_negation: function.is_negation,
            is_symbol: !word.starts_with(char::is_alphanumeric),
            is_number: word.bytes().any(|byte| byte.is_ascii_digit()),
            ..Self::default()
        }
    }
}

/// A phrase's tokens are marked off in the bits of a `u64`.
pub const MOST_TOKENS: usize = 64;

#[derive(Debug, Clone, Default)]
pub struct Phrase(pub Vec<Token>);

impl Phrase {
    pub fn new(text: &str, style: Style) -> Self {
        let mut tokens = Vec::with_capacity((text.len() / 4 + 1).min(MOST_TOKENS));
        let mut long_words = Vec::new();
        words::split(text, style, |word, _| {
            if tokens.len() < MOST_TOKENS {
                if word.len() >= if style == Style::Code { 6 } else { 11 } {
                    long_words.push((tokens.len(), smallvec::SmallVec::<u8, 40>::from(word.as_bytes())));
                }
                tokens.push(Token::new(word));
            }
        });
        LEXICON.tag(&mut tokens, style);
        for (at, word) in long_words {
            if let (true, Ok(word)) = (tokens[at].senses.is_empty(), std::str::from_utf8(&word)) {
                (tokens[at].senses, tokens[at].is_glued) = (LEXICON.parts(word), true);
            }
        }
        // Beside words, a symbol is decoration.
        if tokens.iter().any(|token| !token.is_symbol) {
            tokens.iter_mut().filter(|token| token.is_symbol).for_each(|token| token.is_stop = true);
        }
        Self(tokens)
    }

    pub fn has(&self, concept: Concept) -> bool {
        self.0.iter().any(|token| token.senses.has(concept))
    }

    /// Whether it follows a word with the contrary of the particle that follows it in these stems.
    pub fn flips(&self, stems: &[Word]) -> bool {
        self.0.windows(2).filter(|pair| !stems.contains(&pair[1].stem)).any(|pair| {
            let is_contrary = |word| pair[1].pole.is_some_and(|own| Function::of(word).pole == Some(own ^ 1));
            stems.windows(2).any(|said| said[0] == pair[0].stem && is_contrary(said[1]))
        })
    }

    /// The tokens that carry meaning.
    pub fn content(&self) -> impl Iterator<Item = &Token> {
        self.0.iter().filter(|token| !token.is_stop || token.span > 1)
    }
}

/// Whether a text is one word that the lexicon knows, and so no name or password of anybody's own.
pub fn is_common_word(text: &str) -> bool {
    matches!(&Phrase::new(text, Style::Prose).0[..], [word] if !word.senses.is_empty())
}
