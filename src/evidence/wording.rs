//! Compares a description with an element's whole label: what the label has of it, and what else the label says.

use smallvec::SmallVec;

use super::profile::{Origin, Profile};
use crate::{
    query::{
        Query,
        term::{Fit, quality},
    },
    text::{
        lexicon::concept,
        phrase::{Phrase, Token},
        shape::date::Date,
        words,
    },
};

/// How much of an element's best label the description accounts for.
#[derive(Debug, Clone, Copy, Default)]
pub struct Wording {
    /// The share of its words.
    pub precision: f32,
    /// The share of the head's weight that this one label has.
    pub recall: f32,
    pub leftover: u32,
    pub leftover_concepts: u32,
    pub leftover_number: bool,
    /// A leftover word makes it another thing, as "confirm" does of "password".
    pub is_modified: bool,
    pub is_negated: bool,
    /// Its first word is one of the description's.
    pub starts_alike: bool,
    /// The share of its pairs of words that follow each other in the description too.
    pub order: f32,
    /// The description holds it whole, spelled the same.
    pub is_quoted: bool,
}

impl Wording {
    pub fn is_exact(&self) -> bool {
        self.precision == 1.0 && self.recall > 0.8
    }
}

pub fn wording(query: &Query, profile: &Profile) -> Wording {
    let shown = profile
        .phrases
        .iter()
        .filter(|said| said.origin.is_shown() || (said.origin == Origin::Icon && profile.looks.icon));
    let merit = |wording: &Wording| wording.recall * 2.0 + wording.precision + f32::from(wording.is_quoted) * 0.1;
    let best = shown
        .map(|said| compare(query, &said.phrase, profile.date))
        .reduce(|best, other| if merit(&other) > merit(&best) { other } else { best });
    let mut wording = best.unwrap_or_default();
    let is_asked = |concept| query.terms.iter().any(|term| term.concepts.contains(&concept));
    let confirm = concept!("confirm");
    let confirms = profile.implied.iter().any(|&(concept, _)| concept == confirm)
        || (profile.kind.is_field()
            && profile.phrases.iter().any(|said| said.origin == Origin::Code && said.phrase.has(confirm)));
    wording.is_modified |= confirms && !is_asked(confirm);
    wording
}

fn compare(query: &Query, phrase: &Phrase, date: Option<Date>) -> Wording {
    let (mut taken, mut sum, mut weights) = (0u64, 0.0, 0.0);
    for term in query.terms.iter().filter(|term| !query.segments[term.segment].is_excluded) {
        let fit = match term.date.zip(date) {
            Some((wanted, own)) if wanted.agrees_with(own) => Fit { quality: quality::SAME, tokens: u64::MAX },
            _ => term.fit(phrase),
        };
        taken |= fit.tokens;
        if term.segment == 0 {
            sum += term.weight * fit.quality;
            weights += term.weight;
        }
    }
    let tokens = &phrase.0;
    let has_content = phrase.content().next().is_some();
    let is_remark = |token: &Token| {
        tokens.len() > token.span.into() && token.senses.any_of(&[concept!("required"), concept!("optional")])
    };
    // "Save as" is not "Save".
    let dangles = |token: &Token| {
        tokens.last().is_some_and(|last| std::ptr::eq(last, token)) && token.surface == words::hash("as")
    };
    let is_content =
        |token: &Token| (!token.is_stop || token.span > 1 || !has_content || dangles(token)) && !is_remark(token);
    let is_taken = |at: usize| taken >> at & 1 == 1;
    let left =
        || tokens.iter().enumerate().filter(|&(at, token)| is_content(token) && !is_taken(at)).map(|(_, token)| token);
    let (content, leftover) = (tokens.iter().filter(|token| is_content(token)).count(), left().count());
    let modifiers = [
        concept!("confirm"),
        concept!("forgot"),
        concept!("new"),
        concept!("current"),
        concept!("all"),
        concept!("advanced"),
        concept!("address-2"),
    ];
    let spoken: SmallVec<&Token, 16> = tokens.iter().filter(|token| !token.is_symbol).collect();
    let follows = |pair: &&[&Token]| query.stems.windows(2).any(|said| said == [pair[0].stem, pair[1].stem]);
    let negates = |(at, token): (usize, &Token)| {
        token.is_negation
            && !is_taken(at)
            && (at + 1..tokens.len().min(at + 4)).any(|next| is_taken(next) && !tokens[next].is_stop)
    };
    Wording {
        precision: (content - leftover) as f32 / content.max(1) as f32,
        recall: if weights > 0.0 { sum / weights } else { 0.0 },
        leftover: leftover as u32,
        leftover_concepts: left().filter(|token| token.offset == 0 && !token.senses.is_empty()).count() as u32,
        leftover_number: left().any(|token| token.is_number),
        is_modified: left().any(|token| token.senses.any_of(&modifiers)),
        is_negated: tokens.iter().enumerate().any(negates)
            || taken != 0 && left().any(|token| token.senses.has(concept!("undone")))
            || phrase.flips(&query.stems),
        starts_alike: tokens.iter().position(is_content).is_some_and(is_taken),
        order: spoken.windows(2).filter(follows).count() as f32 / spoken.len().saturating_sub(1).max(1) as f32,
        is_quoted: !spoken.is_empty()
            && query
                .spelling
                .windows(spoken.len())
                .any(|run| run.iter().zip(&spoken).all(|(word, token)| *word == token.surface)),
    }
}
