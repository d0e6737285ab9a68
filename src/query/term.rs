//! One unit of meaning in a description, and where the page has it.

use smallvec::SmallVec;

use super::{
    Want,
    grammar::{GRAMMAR, Place},
};
use crate::{
    page::{
        Attr, Page, ROOT, Widget,
        index::{Hit, Index, Source},
    },
    text::{
        lexicon::{Concept, LEXICON},
        opposite::opposes,
        phrase::{Phrase, Token},
        shape::date::Date,
        words::{self, Word},
    },
};

/// How good a match is, by how it was made.
pub mod quality {
    pub const SAME: f32 = 1.0;
    pub const INFLECTED: f32 = 0.92;
    pub const SYNONYM: f32 = 0.86;
    pub const MISSPELLED: f32 = 0.8;
    pub const GLUED: f32 = 0.7;
    pub const DERIVED: f32 = 0.65;
    /// The word is there, as part of a phrase that means something else: "name" in "first name".
    pub const EMBEDDED: f32 = 0.55;
    pub const NEAR: f32 = 0.45;
    /// Scaled by the share of a phrase's words that are there.
    pub const PARTIAL: f32 = 0.6;
}

/// The weight of a word that an element may lack: the value to type in it, or what its row is one of.
pub const SLIGHT: f32 = 0.25;

#[derive(Debug, Clone, Default)]
pub struct Term {
    pub text: String,
    /// One, or several that the description joins with "or".
    pub forms: SmallVec<SmallVec<Token, 2>, 1>,
    pub concepts: SmallVec<Concept, 4>,
    pub near: SmallVec<Concept, 4>,
    pub opposites: SmallVec<Concept, 4>,
    /// Other spellings that the page uses.
    pub variants: Vec<(Word, f32)>,
    /// Which part of the description it is in; 0 is the head.
    pub segment: usize,
    /// 0 for a word that only helps when the element has it.
    pub weight: f32,
    /// Which of the description's words it starts at.
    pub start: usize,
    /// A name, a number or quoted text. It is only ever matched as it is written, never by a synonym or a near spelling.
    pub is_literal: bool,
    /// The lexicon knows it, so that it is no proper name even where it has a capital.
    pub is_common: bool,
    pub date: Option<Date>,
    pub is_quoted: bool,
    pub is_capital: bool,
    pub is_possessive: bool,
    /// It says how an action is done, as in "pay with PayPal", so the element itself must say it.
    pub is_means: bool,
    /// It has no weight, but stands before a name, which it may be part of.
    pub is_modifier: bool,
    /// It names a kind of element.
    pub is_kind: bool,
    /// In order of node.
    pub hits: Vec<(Hit, f32)>,
}

/// How a term matches a phrase.
#[derive(Debug, Clone, Copy, Default)]
pub struct Fit {
    pub quality: f32,
    /// The tokens that it accounts for.
    pub tokens: u64,
}

impl Term {
    pub fn new(text: String, tokens: &[Token]) -> Self {
        let mut term = Self { text, ..Self::default() };
        term.add_form(tokens);
        term
    }

    pub fn add_form(&mut self, tokens: &[Token]) {
        self.forms.push(
            tokens
                .iter()
                .enumerate()
                .filter(|(at, token)| *at == 0 || !token.is_article)
                .map(|(_, &token)| token)
                .collect(),
        );
        // Part of a lexicon's form does not mean what the whole does.
        let whole = tokens.first().filter(|first| usize::from(first.span) == tokens.len());
        for concept in whole.iter().flat_map(|first| first.senses.iter()) {
            self.concepts.push(concept);
            self.near.extend(LEXICON.near(concept));
            self.opposites.extend(LEXICON.opposites(concept));
        }
        let concepts = &self.concepts;
        self.opposites.retain(|opposite| !concepts.contains(opposite));
    }

    /// The part of a page that its words name, such as the footer.
    pub fn region(&self) -> Option<Widget> {
        let (length, uses) = GRAMMAR.longest(&self.forms[0]);
        let place = uses.place.or(uses.want.and_then(Want::region).map(Place::In));
        match place.filter(|_| length == self.forms[0].len() && !self.is_quoted)? {
            Place::In(region) => Some(region),
            _ => None,
        }
    }

    pub fn is_required(&self) -> bool {
        self.weight > 0.0
    }

    /// Finds the page's spellings of it, and where they stand.
    pub fn locate(&mut self, page: &Page, index: &Index) {
        self.is_common = !self.concepts.is_empty();
        if let Some(date) = self.date {
            return self.hits = dated(page, date);
        }
        if self.is_literal {
            self.concepts.clear();
            self.near.clear();
        }
        if let [form] = &self.forms[..]
            && let [token] = form[..]
        {
            if !token.is_number && !self.is_literal {
                self.find_variants(index, token);
            }
        } else if self.forms.len() == 1 {
            self.variants.push((words::stem(&self.text.replace(' ', "")), quality::SYNONYM));
        }
        if let Some(owner) = self.text.strip_suffix('s').filter(|_| self.is_possessive) {
            self.variants.push((words::stem(owner), quality::SAME));
        }
        let mut hits: Vec<(Hit, f32)> = Vec::new();
        for form in &self.forms {
            let is_all_stops = form.iter().all(|token| token.is_stop);
            let mut words = form.iter().filter(|token| !token.is_stop || is_all_stops);
            let Some(first) = words.next() else { continue };
            let mut found: Vec<Hit> = index.word_hits(first.stem).collect();
            for token in words {
                let others: Vec<u32> = index.word_hits(token.stem).map(|hit| hit.node).collect();
                found.retain(|hit| others.binary_search_by(|other| hit.node.cmp(other)).is_ok());
            }
            // "Sign" alone does not show that "sign in" is there; the concept does.
            let is_whole = self.is_literal || form.len() == 1 || form.iter().all(|token| !token.is_stop);
            hits.extend(found.into_iter().map(|hit| (hit, if is_whole { quality::SAME } else { quality::NEAR })));
        }
        let by_concept = self.concepts.iter().map(|&concept| (concept, quality::SYNONYM));
        for (concept, quality) in by_concept.chain(self.near.iter().map(|&concept| (concept, quality::NEAR))) {
            hits.extend(index.concept_hits(concept).map(|hit| (hit, quality)));
        }
        for &(word, quality) in &self.variants {
            hits.extend(index.word_hits(word).map(|hit| (hit, quality)));
        }
        hits.sort_unstable_by(|one, other| {
            (one.0.node, one.0.source).cmp(&(other.0.node, other.0.source)).then(other.1.total_cmp(&one.1))
        });
        hits.dedup_by_key(|(hit, _)| (hit.node, hit.source));
        self.hits = hits;
    }

    /// Whether the page has a word that is one slip away from it, so that it may only be mistyped.
    pub fn may_be_mistyped(&self, index: &Index) -> bool {
        let is_plain = self.text.len() >= 4 && self.text.bytes().all(|byte| byte.is_ascii_alphabetic());
        is_plain
            && !self.is_common
            && index.vocabulary.split_ascii_whitespace().any(|other| other != self.text && is_slip(&self.text, other))
    }

    fn find_variants(&mut self, index: &Index, token: Token) {
        let word = self.text.as_str();
        if word.chars().count() < 4 {
            return;
        }
        let is_shown = index.word_hits(token.stem).any(|hit| hit.source <= Source::Said);
        let may_be_misspelled = !is_shown && self.concepts.is_empty();
        let vocabulary = index.vocabulary.as_str();
        // Every variant holds the word's first or last letters, and searching for those beats reading every word.
        let part = if may_be_misspelled && word.len() < 7 { 1 } else { 3 };
        let ends = [&word[..word.ceil_char_boundary(part)], &word[word.floor_char_boundary(word.len() - 3)..]];
        for end in &ends[..1 + usize::from(may_be_misspelled)] {
            for at in memchr::memmem::find_iter(vocabulary.as_bytes(), end.as_bytes()) {
                let start = vocabulary[..at].rfind(' ').map_or(0, |space| space + 1);
                if end.len() < 3 && start != at {
                    continue;
                }
                let other = vocabulary[start..].split(' ').next().unwrap_or_default();
                let shared = word.bytes().zip(other.bytes()).take_while(|(one, other)| one == other).count();
                let shorter = word.len().min(other.len());
                let quality = if may_be_misspelled
                    && (is_slip(word, other) || is_slip(word, other.trim_end_matches('s')) && other.len() > 5)
                {
                    quality::MISSPELLED
                } else if shared >= 5
                    && shared + 1 + usize::from(shared >= 6) >= shorter
                    && word.len().abs_diff(other.len()) <= 5
                    && !other.contains(|c: char| c.is_ascii_digit())
                {
                    quality::DERIVED
                } else if other.len() >= word.len() + 3 && (other.starts_with(word) || other.ends_with(word)) {
                    quality::NEAR
                } else {
                    continue;
                };
                let stem = words::stem(other);
                if stem != token.stem && !Token::new(other).is_contrary_to(&token) && self.variants.len() < 24 {
                    self.variants.push((stem, quality));
                }
            }
        }
    }

    pub fn fit(&self, phrase: &Phrase) -> Fit {
        let tokens = &phrase.0;
        let mut fit = Fit::default();
        let mut note = |quality: f32, range: std::ops::Range<usize>| {
            fit.quality = fit.quality.max(quality);
            if quality >= quality::EMBEDDED {
                range.for_each(|at| fit.tokens |= 1 << at);
            }
        };
        let mut loose_words = 0u64;
        for (at, token) in tokens.iter().enumerate() {
            let shares_sense = token.senses.any_of(&self.concepts);
            for form in &self.forms {
                if let Some((end, is_same)) = run(form, &tokens[at..]) {
                    let is_embedded = usize::from(token.span) > end && !shares_sense && !self.is_literal;
                    note(
                        if is_embedded {
                            quality::EMBEDDED
                        } else if is_same {
                            quality::SAME
                        } else {
                            quality::INFLECTED
                        },
                        at..at + end,
                    );
                } else if let Some(place) = form.iter().position(|word| word.stem == token.stem && !word.is_stop) {
                    loose_words |= u64::from(!token.senses.any_of(&self.opposites)) << place.min(63);
                }
            }
            if shares_sense {
                note(
                    if token.is_glued {
                        quality::GLUED
                    } else if token.is_stop && token.span == 1 {
                        quality::NEAR
                    } else {
                        quality::SYNONYM
                    },
                    at..at + 1,
                );
            } else if token.senses.any_of(&self.near) {
                note(quality::NEAR, at..at);
            } else if let Some(&(_, quality)) = self.variants.iter().find(|(word, _)| *word == token.stem) {
                note(if token.senses.any_of(&self.opposites) { 0.0 } else { quality }, at..at + 1);
            }
        }
        if let [form] = &self.forms[..]
            && loose_words != 0
        {
            let share = loose_words.count_ones() as f32 / form.len() as f32;
            note(if share == 1.0 { quality::GLUED } else { quality::PARTIAL * share }, 0..0);
        }
        fit
    }

    /// Whether the token means the opposite of it.
    pub fn is_opposed_by(&self, token: &Token) -> bool {
        let is_whole = |form: &&SmallVec<Token, 2>| usize::from(form[0].span) >= form.len() && form[0].offset == 0;
        self.forms.iter().filter(is_whole).any(|form| opposes(&form[0], token))
    }
}

/// The days, texts and labels that give this date.
fn dated(page: &Page, date: Date) -> Vec<(Hit, f32)> {
    let says_it = |text: &str| {
        text.contains(|c: char| c.is_ascii_digit()) && Date::in_text(text).is_some_and(|own| own.agrees_with(date))
    };
    let days = page.days().iter().filter(|(_, own)| own.agrees_with(date)).map(|&(id, _)| (id, Source::Said));
    let texts = page.words_in(ROOT).filter(|&id| says_it(page.raw_text(id))).map(|id| (id, Source::Text));
    let labels = page.descendants(ROOT).filter(|&id| page.attr(id, Attr::AriaLabel).is_some_and(says_it));
    let all = days.chain(texts).chain(labels.map(|id| (id, Source::Said)));
    let mut hits: Vec<_> = all.map(|(node, source)| (Hit { node, source, length: 1 }, quality::SAME)).collect();
    hits.sort_by_key(|(hit, _)| hit.node);
    hits
}

/// If the tokens start with the form's words: how many they take, and whether they are spelled the same.
fn run(form: &[Token], tokens: &[Token]) -> Option<(usize, bool)> {
    let (mut at, mut is_same) = (0, true);
    for word in form {
        while at > 0 && tokens.get(at)?.is_article {
            at += 1;
        }
        let token = tokens.get(at).filter(|token| token.stem == word.stem)?;
        is_same &= token.surface == word.surface;
        at += 1;
    }
    Some((at, is_same))
}

/// One slip of the fingers apart, or two in a long word.
fn is_slip(word: &str, other: &str) -> bool {
    let allowed = if word.len() >= 10 { 2 } else { 1 };
    word.len().abs_diff(other.len()) <= allowed
        && word.as_bytes()[0] == other.as_bytes()[0]
        // A short word with one letter replaced is more often another word.
        && (word.len() >= 5 || other.len() == 5 || other.len() == 4 && word.chars().all(|c| other.contains(c)))
        && !other.contains(|c: char| c.is_ascii_digit())
        && strsim::osa_distance(word, other) <= allowed
}
