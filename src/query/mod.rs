//! The only reader of descriptions and of `within`. It reads one into a head (what the element says), a kind, anchors, places, an ordinal and exclusions.
//!
//! The page takes part: words that together are one of its texts, such as "Terms of Service", stay together.

mod grammar;
mod reader;
mod spelling;
pub mod term;
mod want;

use std::{ops::Range, sync::LazyLock};

pub use grammar::{Place, Relation, State, Verb, ordinal_word};
use spelling::{bind_runs, join_split_verb, part_verb_from_owner, spell};
pub use term::Term;
pub use want::Want;

use crate::{
    limits::Limits,
    page::{Page, index::Index},
    text::{
        lexicon::LEXICON,
        phrase::Token,
        shape::identifier::Identifier,
        words::{self, Style, Word},
    },
};

#[derive(Debug, Clone, Copy, Default)]
pub struct Segment {
    /// `None` for the head.
    pub relation: Option<Relation>,
    /// Its kind word: the element's in the head, a container's in an anchor.
    pub want: Option<Want>,
    pub is_excluded: bool,
    /// It follows "after" or "before".
    pub is_sequence: bool,
    /// It names a part of the page or another control, as "in the Users table" does, and not whose the element is.
    pub names_part: bool,
    /// The part of the page that is excluded.
    pub place: Option<Place>,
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
    pub state: Option<State>,
    pub identifiers: Vec<Identifier>,
    pub starts_with_capital: bool,
    /// Every word's spelling, in order.
    pub spelling: Vec<Word>,
    /// Every word's stem.
    pub stems: Vec<Word>,
}

impl Query {
    pub fn read(description: &str, page: &Page, index: &Index) -> Self {
        let mut words = spell(description, index);
        join_split_verb(&mut words, index);
        part_verb_from_owner(&mut words);
        let mut tokens: Vec<Token> = words.iter().map(|word| Token::new(&word.text)).collect();
        LEXICON.tag(&mut tokens, Style::Prose);
        bind_runs(&mut words, &tokens, index);
        let query = Self {
            segments: vec![Segment::default()],
            identifiers: Identifier::all_in(description),
            starts_with_capital: description.trim_start().starts_with(char::is_uppercase),
            spelling: tokens.iter().filter(|token| !token.is_symbol).map(|token| token.surface).collect(),
            stems: tokens.iter().map(|token| token.stem).collect(),
            ..Self::default()
        };
        let mut query = reader::read(words, tokens, query);
        query.settle(page, index);
        query
    }

    /// Whether a description gives this quoted word as what to type, as `enter "milk" in the search field` does.
    pub fn is_typed(description: &str, word: &str) -> bool {
        static BLANK: LazyLock<(Page, Index)> = LazyLock::new(|| {
            let page = Page::from_html("", &Limits::default()).expect("an empty page is within every limit");
            let index = Index::new(&page);
            (page, index)
        });
        let query = Self::read(description, &BLANK.0, &BLANK.1);
        let mut uses = query.terms.iter().filter(|term| term.text == word).peekable();
        uses.peek().is_some() && uses.all(|term| !term.is_literal)
    }

    pub fn want(&self) -> Option<Want> {
        self.segments[0].want
    }

    pub fn required(&self, segment: usize) -> impl Iterator<Item = &Term> {
        self.terms.iter().filter(move |term| term.segment == segment && term.is_required())
    }

    /// The terms that an element must account for, with their numbers.
    pub fn wanted(&self) -> impl Iterator<Item = (usize, &Term)> + Clone {
        let is_wanted = |term: &Term| term.is_required() && !self.segments[term.segment].is_excluded;
        self.terms.iter().enumerate().filter(move |(_, term)| is_wanted(term))
    }

    /// Those that say what the element itself is called.
    pub fn head(&self) -> impl Iterator<Item = (usize, &Term)> + Clone {
        self.wanted().filter(|(_, term)| term.segment == 0)
    }

    /// The runs of terms that make one name or quotation, such as "Ada Lovelace".
    pub fn literals(&self) -> Vec<Range<usize>> {
        let mut runs: Vec<Range<usize>> = Vec::new();
        for (at, term) in self.wanted().filter(|(_, term)| term.is_literal) {
            let goes_on = |run: &&mut Range<usize>| {
                let last = &self.terms[run.end - 1];
                run.end == at
                    && (last.segment, last.is_quoted) == (term.segment, term.is_quoted)
                    && !last.is_possessive
                    && last.date.or(term.date).is_none()
                    && last.forms.len().max(term.forms.len()) == 1
            };
            match runs.last_mut().filter(goes_on) {
                Some(run) => run.end += 1,
                None => runs.push(at..at + 1),
            }
        }
        runs
    }

    /// Whether the segment says on which side of its words the element is, and not whose it is.
    pub fn is_spatial(&self, segment: usize) -> bool {
        use Relation::*;
        matches!(self.segments[segment].relation, Some(Beside | LeftOf | RightOf | Above | Under))
    }

    /// For an anchor such as "the row after Ada", how many rows further the element is.
    pub fn rows_on(&self, segment: usize) -> Option<i64> {
        let counts_rows = |before: usize| {
            matches!(self.segments[before].want, Some(Want::Row | Want::Card)) && self.required(before).next().is_none()
        };
        segment.checked_sub(1).filter(|&before| counts_rows(before))?;
        match self.segments[segment].relation? {
            Relation::Under => Some(1),
            Relation::Above => Some(-1),
            _ => None,
        }
    }

    fn settle(&mut self, page: &Page, index: &Index) {
        // A description of nothing but structure, such as "Open" or "Menu button", means its words.
        if self.required(0).next().is_none() && self.ordinal.is_none() && self.state.is_none() {
            let has_anchor = self.terms.iter().any(Term::is_required) || !self.places.is_empty();
            let is_kind = |term: &Term| term.is_kind;
            let head = || (0..self.terms.len()).filter(|&at| self.terms[at].segment == 0);
            let is_label = |&at: &usize| {
                index.has_whole(self.terms[at].forms[0].iter().fold(0, |run, token| words::extend(run, token.surface)))
            };
            let plain = head().rfind(|&at| {
                !(is_kind(&self.terms[at]) || has_anchor && self.terms[at].forms[0][0].is_article)
                    && (!has_anchor
                        || is_label(&at)
                        || (self.want().is_some() && head().count() > 1 && self.verb.is_none()))
            });
            // In "Click Block", the verb is the last resort.
            let is_verb = |&at: &usize| at == 0 && self.verb.is_some();
            let label = head().rfind(is_label).filter(|_| !has_anchor);
            // "Picture button", "Headline field"
            let kinds: Vec<usize> = head().filter(|&at| is_kind(&self.terms[at])).collect();
            if let (&[first, _, ..], false) = (&kinds[..], has_anchor || self.want() == Some(Want::Link)) {
                (self.terms[first].weight, self.terms[first].is_kind) = (1.0, false);
            } else if let Some(at) = plain.filter(|at| !is_verb(at)).or(label).or(plain) {
                self.terms[at].weight = 1.0;
                if is_kind(&self.terms[at]) {
                    self.segments[0].want = None;
                }
            }
        }
        let mut seen = Vec::new();
        for term in self.terms.iter_mut().rev().filter(|term| term.is_required()) {
            if seen.contains(&(term.segment, term.text.clone())) && !term.is_literal {
                term.weight = 0.0;
                continue;
            }
            seen.push((term.segment, term.text.clone()));
            term.locate(page, index);
            // A word that is everywhere says less.
            term.weight *= 1.0 / (1.0 + (term.hits.len() as f32 / 60.0).ln_1p() * 0.25);
        }
    }
}
