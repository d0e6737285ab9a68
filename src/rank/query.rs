//! Reads a description into a head (what the element says), a kind, anchors, places, an ordinal and exclusions.
//!
//! The page takes part: words that together are one of its texts, such as "Terms of Service", stay together.

use super::{
    grammar::{GRAMMAR, Place, Relation, Uses, Verb},
    index::Index,
    kind::Want,
    lexicon::{LEXICON, concept},
    phrase::Token,
    term::Term,
    words::{self, Style, Word},
    written::{Written, bind_runs, written},
};
use crate::page::Region;

/// The weight of a word that describes what to type, when the field's label follows.
const VALUE_WEIGHT: f32 = 0.25;

#[derive(Debug, Clone, Copy, Default)]
pub struct Segment {
    /// `None` for the head.
    pub relation: Option<Relation>,
    /// Its kind word: the element's in the head, a container's in an anchor.
    pub want: Option<Want>,
    pub is_excluded: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Ordinal {
    /// From 1, or from -1 for the last.
    pub position: i32,
    /// The segment whose things are counted.
    pub segment: usize,
}

#[derive(Debug, Default)]
pub struct Query {
    pub terms: Vec<Term>,
    pub segments: Vec<Segment>,
    pub verb: Option<Verb>,
    pub places: Vec<Place>,
    pub ordinal: Option<Ordinal>,
    /// Every word's spelling, in order.
    pub spelling: Vec<Word>,
    /// Every word's stem.
    pub stems: Vec<Word>,
}

struct Reader {
    words: Vec<Written>,
    tokens: Vec<Token>,
    query: Query,
    segment: usize,
    joins_next: bool,
}

impl Query {
    pub fn read(description: &str, index: &Index) -> Self {
        let mut words = written(description, index);
        let mut tokens: Vec<Token> = words.iter().map(|word| Token::new(&word.text)).collect();
        LEXICON.tag(&mut tokens, Style::Prose);
        bind_runs(&mut words, &tokens, index);
        let query = Self {
            segments: vec![Segment::default()],
            spelling: tokens.iter().filter(|token| !token.is_symbol).map(|token| token.surface).collect(),
            stems: tokens.iter().map(|token| token.stem).collect(),
            ..Self::default()
        };
        let mut reader = Reader { words, tokens, query, segment: 0, joins_next: false };
        let mut at = 0;
        while at < reader.tokens.len() {
            at += reader.step(at);
        }
        let mut query = reader.query;
        query.settle(index);
        query
    }

    pub fn want(&self) -> Option<Want> {
        self.segments[0].want
    }

    pub fn required(&self, segment: usize) -> impl Iterator<Item = &Term> {
        self.terms.iter().filter(move |term| term.segment == segment && term.is_required())
    }

    fn settle(&mut self, index: &Index) {
        // A description of nothing but structure, such as "Open" or "Menu button", means its words.
        if self.required(0).next().is_none() && self.ordinal.is_none() {
            let has_anchor = self.terms.iter().any(Term::is_required) || !self.places.is_empty();
            let is_kind = |term: &Term| term.is_kind;
            let head = || (0..self.terms.len()).filter(|&at| self.terms[at].segment == 0);
            let is_label = |&at: &usize| {
                index.has_whole(self.terms[at].forms[0].iter().fold(0, |run, token| words::extend(run, token.surface)))
            };
            let plain = head().rfind(|&at| {
                !is_kind(&self.terms[at])
                    && (!has_anchor
                        || is_label(&at)
                        || (self.want().is_some() && head().count() > 1 && self.verb.is_none()))
            });
            if let Some(at) = plain.or(head().find(is_label).filter(|_| !has_anchor)) {
                self.terms[at].weight = 1.0;
                if is_kind(&self.terms[at]) {
                    self.segments[0].want = None;
                }
            }
        }
        let mut seen = Vec::new();
        for term in self.terms.iter_mut().rev().filter(|term| term.is_required()) {
            if seen.contains(&(term.segment, term.text.clone())) && !term.forms[0][0].is_number {
                term.weight = 0.0;
                continue;
            }
            seen.push((term.segment, term.text.clone()));
            term.locate(index);
            // A word that is everywhere says less.
            term.weight *= 1.0 / (1.0 + (term.hits.len() as f32 / 60.0).ln_1p() * 0.25);
        }
    }
}

impl Reader {
    /// Reads what starts at `at`, and says how many words that took.
    fn step(&mut self, at: usize) -> usize {
        let (word, token) = (self.words[at].clone(), self.tokens[at]);
        let form = usize::from(token.span - token.offset);
        if word.is_quoted {
            let form = (at..at + form).take_while(|&next| self.words[next].is_quoted).count();
            let is_filler = token.is_stop && form == 1 && self.words.iter().filter(|word| word.is_quoted).count() > 1;
            return self.term(at, form, if is_filler || token.is_symbol && self.tokens.len() > 2 { 0.0 } else { 1.0 });
        }
        let (length, uses) = GRAMMAR.longest(&self.tokens[at..]);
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
        if let Some(taken) = self.structure(at, length, form, uses) {
            return taken;
        }
        let is_light = token.is_stop
            || token.is_symbol && self.has_other_words()
            || (uses.filler && !is_label && !word.is_capital);
        // "user-selected", "newly-added": the participle's qualifier says as little as the participle.
        let qualifies = self.words.get(at + 1).is_some_and(|next| {
            next.text.ends_with("ed") && GRAMMAR.uses(self.tokens[at + 1].surface).filler && !next.is_bound
        });
        if uses.or && !word.is_bound {
            self.joins_next = true;
        }
        match form {
            1 if token.is_stop && self.is_lone_letter(at) => self.term(at, 1, 1.0),
            1 if is_light || qualifies => self.term(at, if uses.filler { length } else { 1 }, 0.0),
            _ => self.term(at, form, 1.0),
        }
    }

    /// Takes a word that gives structure, if this is one.
    fn structure(&mut self, at: usize, length: usize, form: usize, uses: Uses) -> Option<usize> {
        let word = self.words[at].clone();
        let (next, is_label) = (at + length, word.is_bound || word.starts_run);
        let ends_segment = self.ends_segment(next);
        let is_opening =
            self.segment == 0 && self.query.terms.iter().all(|term| term.segment != 0 || term.forms[0][0].is_stop);
        if let Some(verb) = uses.verb.filter(|_| is_opening && next < self.tokens.len() && self.query.verb.is_none()) {
            // "Type field" and "Select button" name a label.
            let only_kind_follows =
                GRAMMAR.longest(&self.tokens[next..]).1.want.is_some() && self.ends_segment(next + 1);
            if form <= length && !only_kind_follows && (!word.starts_run || verb == Verb::Click) {
                self.query.verb = Some(verb);
                return Some(self.term(at, length, 0.0));
            }
        }
        if let Some(taken) = self.ordinal(at, length, form, uses) {
            return Some(taken);
        }
        if form > length && !(uses.want.is_some() && ends_segment) {
            return None;
        }
        if uses.every && is_opening && !is_label && !ends_segment {
            return Some(self.term(at, length, 0.0));
        }
        if uses.except
            && !word.is_bound
            && at > 0
            && (word.after_comma
                || length > 1
                || !uses.negation
                || self.tokens.get(next).is_some_and(|token| token.is_article))
        {
            self.open(Segment { is_excluded: true, ..Segment::default() });
            return Some(length);
        }
        if let Some(relation) = uses.relation.filter(|_| {
            !word.is_bound
                && !word.after_hyphen
                && next < self.tokens.len()
                && !(word.starts_run && at == 0 || word.starts_run && length == 1 && word.is_capital)
        }) {
            self.relate(relation, next);
            return Some(length);
        }
        let in_anchor = self.segment != 0;
        if let Some(place) = uses.place.filter(|_| {
            !word.is_bound && !(word.starts_run && self.words.get(next).is_some_and(|next| next.is_bound && !in_anchor))
        }) {
            let is_modifier = !ends_segment
                && !self.only_kinds_from(next)
                && place != Place::In(Region::NAVIGATION)
                && matches!(place, Place::In(_));
            let counts = self.query.ordinal.is_some() && !ends_segment;
            if (in_anchor && !self.query.segments[self.segment].is_excluded) || is_modifier || counts {
                self.query.places.push(place);
                return Some(self.term(at, length, 0.0));
            }
        }
        let want = uses.want.filter(|_| !word.is_bound || ends_segment)?;
        // A container's or a text's name is a kind only at the end: "card number", "text size".
        let is_always_kind = matches!(
            want,
            Want::Button
                | Want::Link
                | Want::Field
                | Want::TextArea
                | Want::Dropdown
                | Want::Checkbox
                | Want::Radio
                | Want::Icon
        );
        let numbered = self.tokens.get(next).is_some_and(|token| token.is_number) && want.is_container();
        if !(ends_segment || numbered || self.only_kinds_from(next) || (is_always_kind && !word.starts_run))
            || (word.is_bound && word.is_capital)
        {
            return None;
        }
        let segment = &mut self.query.segments[self.segment];
        if segment.want.is_none_or(|earlier| is_always_kind && earlier != Want::Icon || earlier == Want::Item)
            && !(want == Want::Text && self.query.verb == Some(Verb::Fill))
        {
            segment.want = Some(want);
        }
        self.query.places.extend(want.region().filter(|_| in_anchor && !segment.is_excluded).map(Place::In));
        let number = self.query.terms.len();
        self.term(at, length, 0.0);
        self.query.terms[number].is_kind = true;
        Some(length)
    }

    fn ordinal(&mut self, at: usize, length: usize, form: usize, uses: Uses) -> Option<usize> {
        let word = &self.words[at];
        let digits = word.text.trim_end_matches(char::is_alphabetic);
        let suffixed = digits.parse().ok().filter(|_| matches!(&word.text[digits.len()..], "st" | "nd" | "rd" | "th"));
        let counted = at
            .checked_sub(1)
            .filter(|_| !word.is_bound)
            .and_then(|before| GRAMMAR.uses(self.tokens[before].surface).want);
        let numbered = word
            .text
            .parse()
            .ok()
            .filter(|&number| number < 1000 && matches!(counted, Some(Want::Row | Want::Item | Want::Card)));
        let position =
            uses.ordinal.or(suffixed).or(numbered).filter(|&position| position != 0 && self.query.ordinal.is_none())?;
        let next = at + length;
        let next_senses = self.tokens.get(next).map(|token| token.senses).unwrap_or_default();
        let names_page = matches!(position, 1 | -1) && next_senses.has(concept!("page")) && self.tokens[next].span == 1;
        let is_participle = self
            .words
            .get(next)
            .is_some_and(|next| position == -1 && next.text.ends_with("ed") && self.ends_segment(at + length + 1));
        let is_label = word.is_bound || word.starts_run || (word.is_capital && position == -1);
        if numbered.is_none()
            && (form > length
                || is_label
                || names_page
                || is_participle
                || (next == self.tokens.len() && self.segment == 0))
        {
            return None;
        }
        self.query.ordinal = Some(Ordinal { position, segment: self.segment });
        Some(length)
    }

    fn relate(&mut self, relation: Relation, next: usize) {
        let head = self.query.segments[0];
        let fills = matches!(self.query.verb, Some(Verb::Fill | Verb::Pick)) && self.segment == 0;
        let field_follows = (next..self.tokens.len())
            .take_while(|&at| at == next || !self.ends_segment(at))
            .any(|at| GRAMMAR.longest(&self.tokens[at..]).1.want.is_some_and(Want::is_field));
        let names_field = fills
            && relation == Relation::Inside
            && head.want.is_none()
            && (field_follows || self.query.terms.iter().any(|term| term.is_deciding));
        let names_label = self.segment == 0
            && fills
            && head.want.is_some_and(Want::is_field)
            && matches!(relation, Relation::With | Relation::Under);
        let says_purpose =
            self.segment == 0 && self.is_head_empty() && self.query.ordinal.is_none() && relation == Relation::With;
        if names_field || names_label {
            // What came before describes the value to enter, and a quoted value says nothing of the field.
            for term in self.query.terms.iter_mut().filter(|term| term.is_required()) {
                term.weight = if term.is_deciding && term.text.len() > 1 && term.forms[0][0].senses.is_empty() {
                    0.0
                } else {
                    VALUE_WEIGHT
                };
                term.is_deciding = false;
            }
        } else if !says_purpose {
            let is_excluded = self.query.segments[self.segment].is_excluded;
            self.open(Segment { relation: Some(relation), want: None, is_excluded });
        }
    }

    fn open(&mut self, segment: Segment) {
        self.query.segments.push(segment);
        self.segment = self.query.segments.len() - 1;
        self.joins_next = false;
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
        let is_name = words[0].is_capital && (term.concepts.is_empty() || self.segment != 0);
        term.is_deciding = weight > 0.0
            && (words[0].is_quoted
                || is_name
                || (tokens[0].is_negation && length == 1)
                || (tokens[0].is_number && length == 1));
        (term.segment, term.weight) = (self.segment, weight);
        self.query.terms.push(term);
        if is_possessive && self.segment == 0 && self.query.ordinal.is_none() {
            // "the clinic's phone number": what was read so far is an anchor.
            self.query.segments.push(Segment { relation: Some(Relation::About), ..Segment::default() });
            let anchor = self.query.segments.len() - 1;
            self.query.terms.iter_mut().filter(|term| term.segment == 0).for_each(|term| term.segment = anchor);
        }
        length
    }

    fn is_head_empty(&self) -> bool {
        self.query.required(0).next().is_none()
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
            || (!word.is_bound && (uses.relation.is_some() || uses.except || uses.stop || introduces))
    }

    /// Whether a kind word, and nothing else, comes next.
    fn only_kinds_from(&self, at: usize) -> bool {
        let (length, uses) = GRAMMAR.longest(self.tokens.get(at..).unwrap_or_default());
        uses.want.is_some() && self.ends_segment(at + length)
    }
}
