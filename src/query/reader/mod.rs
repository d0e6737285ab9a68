//! Goes through a description word by word, telling the words that give it structure from those that name things.

mod structure;

use super::{
    Query, Segment,
    grammar::{GRAMMAR, Relation},
    spelling::Spelled,
    term::{SLIGHT, Term},
};
use crate::query::Want;
use crate::text::{lexicon::concept, phrase::Token};

struct Reader {
    words: Vec<Spelled>,
    tokens: Vec<Token>,
    query: Query,
    segment: usize,
    joins_next: bool,
    /// The words to come say how the head's action is done.
    names_means: bool,
}

/// Adds what the words say to an empty query.
pub fn read(words: Vec<Spelled>, tokens: Vec<Token>, query: Query) -> Query {
    let mut reader = Reader { words, tokens, query, segment: 0, joins_next: false, names_means: false };
    let mut at = 0;
    while at < reader.tokens.len() {
        at += reader.step(at);
    }
    reader.query
}

impl Reader {
    /// Reads what starts at `at`, and says how many words that took.
    fn step(&mut self, at: usize) -> usize {
        let (word, token) = (self.words[at].clone(), self.tokens[at]);
        let form = usize::from(token.span - token.offset);
        if let Some(taken) = self.value_to_type(at) {
            return taken;
        }
        if let Some((date, length)) = word.date.filter(|&(_, length)| at + length <= self.words.len()) {
            self.joins_next = false;
            self.term(at, length, 1.0);
            self.query.terms.last_mut().into_iter().for_each(|term| (term.date, term.is_literal) = (Some(date), true));
            return length;
        }
        if word.is_quoted {
            let form = (at..at + form).take_while(|&next| self.words[next].is_quoted).count();
            let is_filler = token.is_stop
                && form == 1
                && !word.is_capital
                && self.words.iter().filter(|word| word.is_quoted).count() > 1;
            return self.term(at, form, if is_filler || token.is_symbol && self.tokens.len() > 2 { 0.0 } else { 1.0 });
        }
        let (length, uses) = match GRAMMAR.longest(&self.tokens[at..]) {
            // "Second Last name"
            (2, uses) if uses.ordinal.is_some() && self.tokens[at + 1].span > 1 => (1, GRAMMAR.uses(token.surface)),
            longest => longest,
        };
        let length = (at..at + length).take_while(|&next| !self.words[next].is_quoted).count();
        let is_label = word.is_bound || word.starts_run;
        if word.after_comma
            && !word.is_bound
            && self.query.segments[self.segment].relation.is_some()
            && self.is_head_empty()
        {
            // "In the footer, click Terms"
            self.segment = 0;
        }
        if matches!(word.text.as_str(), ">" | "→" | "›" | "»")
            && !word.is_bound
            && !self.is_head_empty()
            && self.tokens[at + 1..].iter().any(|next| !next.is_symbol)
            && !self.only_kinds_from(at + 1)
        {
            // "Settings > Privacy"
            self.make_head_an_anchor(Relation::Inside);
            return 1;
        }
        // The "Na" of "Li Na".
        if word.ends_name && token.is_stop && token.offset == 0 && self.segment != 0 {
            return self.term(at, form, 1.0);
        }
        if let Some(taken) = self.count_backwards(at) {
            return taken;
        }
        if let Some(state) = uses.state.filter(|&state| self.names_state(at, state)) {
            self.query.state = Some(state);
            return 1;
        }
        if let Some(taken) = self.structure(at, length, form, uses) {
            return taken;
        }
        let modifies = uses.modifier && !self.ends_segment(at + 1) && {
            let next = GRAMMAR.longest(&self.tokens[at + 1..]).1;
            next.want.is_none() && next.place.is_none() && !next.filler
        };
        let is_name = is_label || word.is_capital || modifies && self.segment != 0;
        let is_light = token.is_stop || token.is_symbol && self.has_other_words() || (uses.filler && !is_name);
        // "user-selected", "newly-added": the participle's qualifier says as little as the participle.
        let qualifies = self.words.get(at + 1).is_some_and(|next| {
            next.text.ends_with("ed") && GRAMMAR.uses(self.tokens[at + 1].surface).filler && !next.is_bound
        });
        if uses.or && !word.is_bound {
            self.joins_next = true;
        }
        match form {
            1 if is_light && modifies => {
                self.term(at, 1, 0.0);
                self.query.terms.last_mut().into_iter().for_each(|term| term.is_modifier = true);
                1
            }
            1 if token.is_stop && self.is_lone_letter(at) => self.term(at, 1, 1.0),
            1 if is_light || qualifies => self.term(at, if uses.filler { length } else { 1 }, 0.0),
            1 if uses.classifier && !is_name && self.follows_name(at) => self.term(at, 1, SLIGHT),
            _ => self.term(at, form, 1.0),
        }
    }

    /// Whether the word ends a segment that has named a particular thing.
    fn follows_name(&self, at: usize) -> bool {
        let mut earlier = self.query.required(self.segment);
        self.ends_segment(at + 1)
            && earlier.any(|term| term.is_literal || term.concepts.is_empty() && self.segment != 0)
    }

    fn open(&mut self, segment: Segment) {
        self.query.segments.push(segment);
        self.segment = self.query.segments.len() - 1;
        (self.joins_next, self.names_means) = (false, false);
    }

    fn make_head_an_anchor(&mut self, relation: Relation) {
        self.query.segments.push(Segment { relation: Some(relation), ..Segment::default() });
        let anchor = self.query.segments.len() - 1;
        self.query.terms.iter_mut().filter(|term| term.segment == 0).for_each(|term| term.segment = anchor);
    }

    fn term(&mut self, at: usize, length: usize, weight: f32) -> usize {
        let (words, tokens) = (&self.words[at..at + length], &self.tokens[at..at + length]);
        let is_possessive =
            words[length - 1].is_possessive && !self.words.get(at + length).is_some_and(|next| next.is_bound);
        if weight > 0.0
            && std::mem::take(&mut self.joins_next)
            && let Some(earlier) =
                self.query.terms.iter_mut().rfind(|term| term.is_required() && term.segment == self.segment)
        {
            earlier.add_form(tokens);
            return length;
        }
        let texts: Vec<&str> = words.iter().map(|word| word.text.as_str()).collect();
        let mut term = Term::new(texts.join(" "), tokens);
        if term.text == "x" && self.segment == 0 {
            term.concepts.push(concept!("close"));
        }
        term.is_literal = weight > 0.0 && (words[0].is_quoted || self.is_name(at, &term) || self.is_number(at, length));
        term.is_means = weight > 0.0 && std::mem::take(&mut self.names_means);
        (term.segment, term.weight, term.start) = (self.segment, weight, at);
        term.is_capital = words[0].is_capital;
        (term.is_quoted, term.is_possessive) = (words[0].is_quoted, words[length - 1].is_possessive);
        self.query.terms.push(term);
        if is_possessive && self.segment == 0 && self.query.ordinal.is_none() {
            // "the clinic's phone number": what was read so far is an anchor.
            self.make_head_an_anchor(Relation::About);
        }
        length
    }

    /// A capital marks a name, except where it only starts the label or where every word has one.
    fn is_name(&self, at: usize, term: &Term) -> bool {
        let word = &self.words[at];
        if at == 0 {
            let is_full_name = || {
                self.words.get(1).is_some_and(|next| {
                    next.is_capital
                        && !next.is_acronym
                        && self.tokens[1].senses.is_empty()
                        && GRAMMAR.uses(self.tokens[1].surface).want.is_none()
                })
            };
            let is_choice =
                || self.tokens.len() == 2 && GRAMMAR.uses(self.tokens[1].surface).want == Some(Want::Option);
            let owner = self.words.iter().enumerate().take_while(|(at, word)| *at == 0 || word.is_capital);
            return self.query.starts_with_capital
                && term.concepts.is_empty()
                && !word.is_whole
                && (owner.into_iter().any(|(_, word)| word.is_possessive) || is_full_name() || is_choice());
        }
        let is_title_case = self.words.last().zip(self.tokens.last()).is_some_and(|(last, token)| {
            last.is_capital && !last.is_bound && GRAMMAR.uses(token.surface).want.is_some()
        });
        let may_be_label = self.segment == 0 && (self.is_head_empty() || word.is_acronym) && !word.is_possessive;
        word.is_capital
            && !matches!(word.text.as_str(), "i" | "ive" | "im" | "ill")
            && (term.concepts.is_empty() || !(may_be_label || is_title_case))
    }

    /// The 6 of "6-digit code" describes a field, and is not on it.
    fn is_number(&self, at: usize, length: usize) -> bool {
        length == 1
            && self.tokens[at].is_number
            && !self.tokens.get(at + 1).is_some_and(|next| next.senses.has(concept!("digit")))
    }

    fn is_head_empty(&self) -> bool {
        self.query.required(0).next().is_none()
    }

    fn is_segment_empty(&self) -> bool {
        self.query.required(self.segment).next().is_none()
    }

    fn has_other_words(&self) -> bool {
        self.tokens.iter().any(|token| {
            !token.is_symbol
                && !token.is_stop
                && GRAMMAR.uses(token.surface).want.is_none()
                && GRAMMAR.uses(token.surface).verb.is_none()
        })
    }

    /// The "A" of "Plan A".
    fn is_lone_letter(&self, at: usize) -> bool {
        self.words[at].text.len() == 1
            && self.words[at].text != "i"
            && (self.words[at].is_capital || self.only_kinds_from(at + 1) && at == 0)
    }

    fn ends_segment(&self, at: usize) -> bool {
        let Some(word) = self.words.get(at) else { return true };
        let uses = GRAMMAR.longest(&self.tokens[at..]).1;
        let introduces = uses.filler && (word.text.ends_with("ing") || word.text.ends_with("ed"));
        word.after_comma
            || word.is_quoted
            || (!word.is_bound
                && (uses.relation.is_some() || uses.except || uses.stop || introduces || word.text == "where"))
    }

    /// Whether a kind word, and nothing else, comes next.
    fn only_kinds_from(&self, at: usize) -> bool {
        let (length, uses) = GRAMMAR.longest(self.tokens.get(at..).unwrap_or_default());
        uses.want.is_some() && self.ends_segment(at + length)
    }
}
