//! Asks whether the texts that have a description's words really say what it says.
//!
//! Words match one by one, which alone would take `api-2` for `api-2-old`, "Oslo to Rome" for "Rome to Oslo", and the
//! plan that includes "everything in Basic" for Basic.

use smallvec::SmallVec;

use super::{
    context::{Near, Tie},
    evidence::Evidence,
    key::Key,
    phrase::{Phrase, Token},
    search::Search,
    term::{SLIGHT, Term, quality},
    words::{self, Style, Word},
};
use crate::page::{NodeId, Role, Tag};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mention {
    /// They name something else with the same words.
    Other,
    /// A name is spelled differently, is part of a longer one, is only spoken of, or is in another column.
    Doubtful,
    #[default]
    Plain,
    /// One text near it is the anchor, and nothing more.
    Whole,
}

/// How many of a row's texts are searched for a better spelling.
const MOST_TEXTS: usize = 32;
/// A longer word after a number is not its unit.
const LONGEST_UNIT: usize = 3;
/// After these, a name in a sentence still says whose the item is.
const ATTRIBUTIONS: [&str; 6] = ["by", "from", "to", "at", "for", "with"];

/// A required term that the element gets from a text nearby.
type Borrowed<'a> = (&'a Term, &'a Near);

impl Search<'_> {
    pub fn mention(&self, one: &Evidence) -> Mention {
        let (columns, borrowed): (SmallVec<[Borrowed; 4]>, SmallVec<[Borrowed; 4]>) = self
            .required()
            .filter(|&(at, _)| one.supports[at].shown() < quality::SYNONYM)
            .filter_map(|(at, term)| Some((term, one.supports[at].near.as_ref()?)))
            .filter(|(_, near)| matches!(near.tie, Tie::Beside | Tie::Heading) && near.quality > quality::NEAR)
            .filter(|(_, near)| self.page.tag(near.node) == Tag::Text)
            .filter(|(term, near)| term.weight > SLIGHT || near.gap == 0)
            .partition(|(term, near)| term.segment > 0 && self.header_of(near.node).is_some());
        let caption = self.profile(one.id).caption.as_str();
        let texts = || borrowed.iter().map(|(_, near)| self.page.raw_text(near.node)).chain([caption]);
        let in_row = || {
            let row = self.page.item(one.id).into_iter().flat_map(|item| self.page.words_in(item).take(MOST_TEXTS));
            row.map(|words| self.page.raw_text(words)).chain(texts())
        };
        let is_other =
            |key: &Key| texts().any(|text| key.is_mistaken_in(text)) && !in_row().any(|text| key.is_in(text));
        if self.query.keys.iter().any(is_other)
            || self.is_reversed(texts())
            || self.has_other_unit(one)
            || borrowed.iter().any(|one| self.has_other_rank(one))
        {
            return Mention::Other;
        }
        let is_astray = |&(term, near): &Borrowed| {
            let is_name = term.is_deciding && term.concepts.is_empty() && term.forms.len() == 1;
            let stands_in = |text| self.stands_alone(term, text);
            is_name && !stands_in(self.page.raw_text(near.node)) && !in_row().any(stands_in)
                || term.is_deciding && (self.is_spoken_of(term, near, one.id) || self.is_elsewhere(near, &columns))
        };
        // The 2 of "report (2).pdf" is not that of "2 MB".
        let is_scattered = |key: &Key| {
            let parts = self.required().filter(|(_, term)| key.includes(term));
            let has_own_part =
                key.is_code() && parts.into_iter().any(|(at, _)| one.supports[at].shown() >= quality::SYNONYM);
            let others = borrowed.iter().filter(|(term, _)| key.includes(term)).map(|(_, near)| near.node);
            let mut nodes = has_own_part.then_some(one.id).into_iter().chain(others);
            nodes.next().is_some_and(|first| nodes.any(|other| other != first)) && !in_row().any(|text| key.is_in(text))
        };
        if self.is_reordered(one)
            || borrowed.iter().any(|one| self.has_other_qualifier(one) || is_astray(one))
            || self.query.keys.iter().any(is_scattered)
            || self.is_reworded(one, &borrowed)
        {
            return Mention::Doubtful;
        }
        match borrowed.first() {
            Some((_, first)) if borrowed.iter().all(|(_, near)| near.node == first.node) => {
                let said = borrowed.iter().flat_map(|(term, _)| &term.forms[0]).filter(|token| !token.is_stop);
                let is_whole = said.count() >= first.length.into() && first.bears();
                if is_whole { Mention::Whole } else { Mention::Plain }
            }
            _ => Mention::Plain,
        }
    }

    /// Whether a text has what the description puts before "to" only after it, and the other way round.
    fn is_reversed<'t>(&self, mut texts: impl Iterator<Item = &'t str>) -> bool {
        let to = ["to", "into", "→"].map(words::stem);
        let Some(&[from, _, towards]) = self.query.stems.windows(3).find(|run| to.contains(&run[1])) else {
            return false;
        };
        texts.any(|text| {
            let stems = super::stems(text);
            stems.iter().position(|stem| to.contains(stem)).is_some_and(|at| {
                let only = |stem, side: &[Word], other: &[Word]| side.contains(&stem) && !other.contains(&stem);
                only(towards, &stems[..at], &stems[at..]) && only(from, &stems[at..], &stems[..at])
            })
        })
    }

    /// Whether a text goes on otherwise than the anchor does: "own a house" for "own a car".
    fn is_reworded(&self, one: &Evidence, borrowed: &[Borrowed]) -> bool {
        let mut terms = self.required().zip(self.required().skip(1));
        terms.any(|((_, earlier), (at, term))| {
            let text = borrowed.iter().find(|(found, _)| std::ptr::eq(*found, earlier));
            let is_missing = term.segment > 0 && term.segment == earlier.segment && one.supports[at].total() == 0.0;
            text.filter(|_| is_missing).is_some_and(|(_, near)| {
                let phrase = Phrase::new(self.page.raw_text(near.node), Style::Prose);
                let last = earlier.forms[0].last().map(|token| token.stem);
                let next =
                    phrase.0.iter().skip_while(|token| Some(token.stem) != last).skip(1).find(|token| !token.is_stop);
                next.is_some_and(|next| !self.query.stems.contains(&next.stem))
            })
        })
    }

    /// "Lee Daniels" for "Daniel Lee".
    fn is_reordered(&self, one: &Evidence) -> bool {
        let shown = |at: usize| one.supports[at].shown();
        one.wording.order == 0.0
            && self.required().count() > 1
            && self.required().any(|(_, term)| term.is_deciding)
            && self.required().all(|(at, term)| term.concepts.is_empty() && shown(at) >= quality::INFLECTED)
            && self.required().any(|(at, term)| shown(at) == quality::INFLECTED && !term.is_possessive)
    }

    /// "Desktop app" for "mobile app", though the lexicon takes both for an app.
    fn has_other_qualifier(&self, (term, near): &Borrowed) -> bool {
        let [qualifier, noun] = term.forms[0][..] else { return false };
        let words = Phrase::new(self.page.raw_text(near.node), Style::Prose);
        near.quality < quality::INFLECTED
            && matches!(words.0[..], [other, same] if same.stem == noun.stem && other.stem != qualifier.stem && other.span == 1 && !other.is_stop)
    }

    /// "Guest 2" for the first guest.
    fn has_other_rank(&self, (term, near): &Borrowed) -> bool {
        let position = self.query.ordinal.filter(|ordinal| ordinal.segment == term.segment && ordinal.position > 0);
        let numbered = self.page.raw_text(near.node).trim().split_once(' ').filter(|_| near.tie == Tie::Heading);
        let number = numbered.and_then(|(_, number)| number.parse::<u8>().ok()).filter(|&number| number < 20);
        position.zip(number).is_some_and(|(ordinal, number)| ordinal.position != i32::from(number))
    }

    /// "64 GB" for "64 TB".
    fn has_other_unit(&self, one: &Evidence) -> bool {
        let Some((_, Phrase(label))) = self.profile(one.id).phrases.first() else { return false };
        let is_word = |token: &Token| !token.is_number && !token.is_symbol && !self.query.stems.contains(&token.stem);
        self.query.terms.windows(2).zip(&one.supports[1.min(one.supports.len())..]).any(|(pair, unit)| {
            let (number, is_unit) = (pair[0].forms[0][0], pair[1].is_required() && pair[1].text.len() <= LONGEST_UNIT);
            number.is_number
                && is_unit
                && pair[0].segment == pair[1].segment
                && unit.shown() == 0.0
                && label.windows(2).any(|said| said[0].surface == number.surface && is_word(&said[1]))
        })
    }

    /// Whether the text has the name as it is spelled, and not only as a part of one with a hyphen.
    fn stands_alone(&self, term: &Term, text: &str) -> bool {
        let spellings = [words::hash(&term.text), words::hash(term.text.strip_suffix('s').unwrap_or(&term.text))];
        let spellings = &spellings[..1 + usize::from(term.is_possessive)];
        let is_glue = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_');
        term.forms[0].len() > 1
            || !term.text.is_ascii()
            || term.forms[0][0].is_number
            || text.split(|c| !is_glue(c)).any(|compound| {
                let (mut has_it, mut has_more) = (false, false);
                words::split(compound, Style::Prose, |word, _| {
                    let is_it = spellings.contains(&words::hash(word));
                    has_it |= is_it;
                    has_more |= !is_it && !self.query.spelling.contains(&words::hash(word));
                });
                has_it && !has_more
            })
            // Apostrophes and full stops split a compound here, and not in the description.
            || self.query.keys.iter().any(|key| key.has(spellings[0]) && key.is_in(text))
    }

    /// Whether the name is in the middle of a sentence, in a part of the page that has a title of its own.
    fn is_spoken_of(&self, term: &Term, near: &Near, id: NodeId) -> bool {
        let (page, mut before, mut prose) = (self.page, None, 0);
        let (text, mut previous) = (page.raw_text(near.node), None);
        words::split(text, Style::Prose, |word, start| {
            if words::stem(word) == term.forms[0][0].stem {
                before.get_or_insert(previous);
            } else if !self.query.stems.contains(&words::stem(word)) {
                prose += u32::from(text[start..].starts_with(char::is_lowercase));
                previous = Some(words::hash(word));
            }
        });
        let is_attributed = |before| ATTRIBUTIONS.map(words::hash).contains(&before);
        let is_title =
            || page.ancestors(near.node).take(4).any(|outer| page.is_heading(outer) || page.is_widget(outer));
        let leads = || page.item(id).is_some_and(|item| page.item_words(item, id).next() == Some(near.node));
        !term.forms[0][0].is_number
            && !term.is_quoted
            && prose > 0
            && before.flatten().is_some_and(|before| !is_attributed(before))
            && near.tie == Tie::Beside
            && !is_title()
            && !leads()
    }

    /// Whether the description names a column, as in "whose manager is Ada", and the text is in another.
    fn is_elsewhere(&self, near: &Near, columns: &[Borrowed]) -> bool {
        let named = || columns.iter().filter(|(_, header)| header.length == 1).map(|(_, header)| header.node);
        named().next().is_some()
            && self.page.column_header(near.node).is_some_and(|own| !named().any(|node| self.page.contains(own, node)))
    }

    fn header_of(&self, words: NodeId) -> Option<NodeId> {
        self.page.ancestors(words).take(4).find(|&outer| self.page.role(outer) == Role::Columnheader)
    }
}
