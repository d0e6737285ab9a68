//! Reads a description, scores a page's elements against it, and says how sure it is.
//!
//! The description becomes a [`query`]. The [`index`] says where its words stand, which gives a few dozen
//! candidates. Each gets [`evidence`], which a small learned [`scorer`] turns into a probability. Rules have the
//! last word: whatever its score, an element is refused for an opposite, an unsupported number or name, or another
//! row's anchor ([`veto`]), and twins that the description does not tell apart are never guessed at ([`verdict`]).

mod certainty;
mod context;
mod effect;
mod evidence;
mod explain;
mod features;
mod gather;
mod grammar;
mod index;
mod judge;
mod key;
mod kind;
mod lexicon;
mod mention;
mod ordinal;
mod phrase;
mod place;
mod profile;
mod purpose;
mod query;
mod reader;
mod rivals;
mod rows;
pub mod scorer;
mod search;
mod term;
mod values;
mod verdict;
mod veto;
mod words;
mod written;

pub use effect::same_effect;
pub use features::{FEATURES, Features};

use self::{index::Index, lexicon::concept, phrase::Phrase, scorer::Scorer, search::Search, term::Term, words::Style};
use crate::{
    page::{NodeId, Page},
    proto::Action,
};

#[derive(Debug, Clone, Copy)]
pub struct Ask<'a> {
    /// Prose, with its variables filled in.
    pub description: &'a str,
    pub action: Action,
    pub scope: NodeId,
    pub all: bool,
    pub banned: &'a [NodeId],
}

#[derive(Debug, Clone, PartialEq)]
pub struct Ranking {
    pub verdict: Verdict,
    /// The estimated probability that the best candidate is the one described.
    pub confidence: f32,
    /// Best first.
    pub candidates: Vec<NodeId>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Verdict {
    /// One element, unless all were asked for. It may be hidden, disabled or the wrong kind for the action.
    Sure(Vec<NodeId>),
    /// Nothing in the description tells these apart.
    Twins(Vec<NodeId>),
    /// With the reason.
    Absent(String),
    Unsure,
}

/// What the ranker's rules say of an element that somebody else chose.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Judgement {
    Fits,
    Twins(Vec<NodeId>),
    Contradicts(String),
}

/// What a description follows when the page changes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Binding {
    /// The element's own words, and these text nodes around it.
    Content(Vec<NodeId>),
    Position,
    /// The label beside it, while its own text changes.
    Label,
}

/// The index of one page. Every method must be given that page.
pub struct Ranker {
    index: Index,
}

impl Ranker {
    pub fn new(page: &Page) -> Self {
        Self { index: Index::new(page) }
    }

    fn search<'a>(&'a self, page: &'a Page, ask: Ask<'a>) -> Search<'a> {
        Search::new(page, &self.index, ask)
    }

    pub fn rank(&self, page: &Page, ask: Ask) -> Ranking {
        self.rank_with(page, ask, Scorer::built_in())
    }

    /// For trying weights other than the built-in ones.
    pub fn rank_with(&self, page: &Page, ask: Ask, scorer: &Scorer) -> Ranking {
        let search = self.search(page, ask);
        search.decide(&search.scored(scorer, &[]))
    }

    /// What a scorer is given for each usable candidate.
    pub fn features(&self, page: &Page, ask: Ask) -> Vec<(NodeId, Features)> {
        let candidates = self.search(page, ask).weighed(&[]).into_iter();
        candidates.filter(|one| one.is_usable).map(|one| (one.id, one.features)).collect()
    }

    /// The ranked candidates, then the page's other controls and headings.
    pub fn shortlist(&self, page: &Page, ask: Ask, most: usize) -> Vec<NodeId> {
        let search = self.search(page, ask);
        let mut list = search.decide(&search.scored(Scorer::built_in(), &[])).candidates;
        list.truncate(most);
        search.pad(&mut list, most);
        list
    }

    pub fn judge(&self, page: &Page, ask: Ask, pick: NodeId) -> Judgement {
        self.search(page, ask).judge(pick)
    }

    pub fn binding(&self, page: &Page, ask: Ask, id: NodeId) -> Binding {
        self.search(page, ask).binding(id)
    }

    /// For each element, what spoke for and against it.
    pub fn reasons(&self, page: &Page, ask: Ask, ids: &[NodeId]) -> Vec<Vec<String>> {
        let search = self.search(page, ask);
        let scored = search.scored(Scorer::built_in(), ids);
        ids.iter().filter_map(|&id| scored.iter().find(|one| one.id == id)).map(|one| search.reasons(one)).collect()
    }

    /// A description that resolves to this element alone.
    pub fn suggestion(&self, page: &Page, ask: Ask, id: NodeId) -> Option<String> {
        let resolves = |description: &String| {
            self.rank(page, Ask { description, all: false, ..ask }).verdict == Verdict::Sure(vec![id])
        };
        self.search(page, ask).descriptions_of(id).into_iter().find(resolves)
    }
}

/// Reads the word lists and the weights now, which otherwise delays the first ranking.
pub fn prepare() {
    std::sync::LazyLock::force(&lexicon::LEXICON);
    Scorer::built_in();
}

/// Whether one label says the opposite of the other, as "Sign out" does of "Sign in" and "Don't save" of "Save".
pub fn are_opposed(one: &str, other: &str) -> bool {
    let (one, other) = (Phrase::new(one, Style::Prose), Phrase::new(other, Style::Prose));
    let lacks_and_opposes = |said: &Phrase, other: &Phrase| {
        let is_new = |token: &&phrase::Token| !said.0.iter().any(|own| own.stem == token.stem);
        let forms = said.0.iter().enumerate().filter(|(_, token)| token.offset == 0);
        let mut terms = forms.map(|(at, token)| Term::new(String::new(), &said.0[at..at + usize::from(token.span)]));
        terms.any(|term| {
            term.fit(other).quality < term::quality::SYNONYM
                && other.0.iter().filter(is_new).any(|token| term.is_opposed_by(token))
        })
    };
    let negates = |phrase: &Phrase| phrase.0.iter().any(|token| token.is_negation) || phrase.has(concept!("undone"));
    let shares_word = one.content().any(|token| other.content().any(|same| same.stem == token.stem));
    let stems: Vec<_> = one.0.iter().map(|token| token.stem).collect();
    other.flips(&stems)
        || lacks_and_opposes(&one, &other)
        || lacks_and_opposes(&other, &one)
        || (shares_word && negates(&one) != negates(&other))
}

/// The hashes of a text's words, without case, accents or English inflection.
pub fn stems(text: &str) -> Vec<u64> {
    let mut stems = Vec::new();
    words::split(text, Style::Prose, |word, _| stems.push(words::stem(word)));
    stems
}
