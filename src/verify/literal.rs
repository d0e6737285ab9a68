//! Names, numbers, identifiers, variables and quoted text must be in an element or its context as they are written.
//!
//! No synonym stands in for one, and neither does a near spelling: Robert is not Roberts, and `db-eu` is not
//! `db-eu-2`. Another row's name is not context, and for a control that every row has, nothing outside its row is,
//! except the titles over its list.

use std::borrow::Cow;

use super::{Bar, Former, Objection};
use crate::{
    evidence::{
        Evidence, Matcher,
        context::{Near, Tie},
        profile::Origin,
    },
    page::{
        NodeId, Tag,
        index::{self, Source},
    },
    query::{Relation, Term, Want, term::quality},
    text::{
        phrase::is_common_word,
        shape::volatile::CURRENCIES,
        words::{self, Style, Word},
    },
};

/// The most bytes of a sentence that are read around a word.
const LONGEST_TEXT: usize = 600;

pub(super) fn objection(matcher: &Matcher, one: &Evidence, bar: Bar) -> Option<Objection> {
    let query = &matcher.query;
    let missing = query.literals().into_iter().find_map(|run| {
        let objection = missing(matcher, one, &run.clone().collect::<Vec<_>>())?;
        (bar == Bar::Hint || is_beyond_doubt(matcher, one, run)).then_some(objection)
    });
    // "Pay with PayPal" is what the button itself must say.
    let is_lacked_means = |&(at, term): &(usize, &Term)| {
        term.is_means && one.supports[at].own < quality::NEAR && (bar == Bar::Hint || term.is_literal)
    };
    let lacks_means = || query.head().find(is_lacked_means);
    missing
        .or_else(|| lacks_means().map(|(_, term)| Objection::Lacks(term.text.clone())))
        .or_else(|| other_name(matcher, one, bar))
}

/// Whether a run that the element lacks can only be a name. A capital is also put on a label, an abbreviation, a
/// month or a language, which the page may say in other words, and a number may be a bound: "under $50".
fn is_beyond_doubt(matcher: &Matcher, one: &Evidence, run: std::ops::Range<usize>) -> bool {
    let (page, query) = (matcher.page, &matcher.query);
    let is_repeated = || {
        let mut counterparts = page
            .row(one.id)
            .into_iter()
            .flat_map(|row| row.neighbours(page).filter_map(move |other| row.counterpart(page, one.id, other)));
        counterparts.any(|other| page.caption(other) == page.caption(one.id))
    };
    // The "Globex" of "Open Globex" is not the "Initech" of "Open Initech".
    let has_own_name = || {
        let caption = &matcher.profile(one.id).caption;
        let is_name = |word: &&str| word.starts_with(char::is_uppercase) && !is_common_word(word);
        let is_new = |word: &&str| words::stems(word).iter().any(|stem| !query.stems.contains(stem));
        caption.split_whitespace().filter(is_name).any(|word| is_new(&word))
    };
    run.into_iter().any(|at| {
        let term = &query.terms[at];
        if term.forms[0][0].is_number && !term.is_quoted && term.date.is_none() {
            let is_bound = matches!(query.segments[term.segment].relation, Some(Relation::Above | Relation::Under));
            return !(is_bound && matcher.ask.description.contains(CURRENCIES));
        }
        let is_lacked = || term.is_quoted || missing(matcher, one, &[at]).is_some();
        let is_rivalled =
            || if term.segment > 0 { page.row(one.id).is_some() || !term.hits.is_empty() } else { has_own_name() };
        let is_other_name = || is_uncommon(matcher, term) && is_rivalled() && !term.may_be_mistyped(matcher.index);
        is_repeated() || (is_lacked() && (is_name(matcher, term) || is_other_name()))
    })
}

/// Whether a literal term can only be meant as it is written: it is quoted, a date, or says whose the element is.
/// After an article, as in "of the Stepper", it may as well say what the element is part of.
pub(super) fn is_name(matcher: &Matcher, term: &Term) -> bool {
    let query = &matcher.query;
    let has_article = query.terms.iter().any(|other| other.segment == term.segment && other.forms[0][0].is_article);
    let names_row = matches!(query.segments[term.segment].want, Some(Want::Row | Want::Card | Want::Item));
    let is_owner = term.segment > 0 && term.is_capital && (names_row || !has_article);
    term.is_quoted || term.date.is_some() || (is_owner && is_uncommon(matcher, term))
}

/// It is neither a word of the lexicon nor an abbreviation.
fn is_uncommon(matcher: &Matcher, term: &Term) -> bool {
    !term.is_common && !matcher.ask.description.contains(&term.text.to_uppercase())
}

/// For a stored element: what the description named when it was stored, and is now gone.
pub fn lost(matcher: &Matcher, one: &Evidence, former: &Former) -> Option<Objection> {
    let had: Vec<Word> = former.texts.iter().flat_map(|text| words::stems(text)).collect();
    let was_there = |at: usize| matcher.query.terms[at].forms[0].iter().all(|token| had.contains(&token.stem));
    let runs = matcher.query.literals().into_iter().map(|run| run.filter(|&at| was_there(at)).collect::<Vec<_>>());
    let label = words::stems(&former.label);
    let is_lost = |&(at, term): &(usize, &Term)| {
        let was_context = was_there(at) && !term.forms[0].iter().any(|token| label.contains(&token.stem));
        was_context && !former.label.is_empty() && one.supports[at].own == 0.0 && one.supports[at].bearing().is_none()
    };
    let held: Vec<Vec<usize>> = runs.filter(|run| !run.is_empty()).collect();
    (held.iter().find_map(|run| missing(matcher, one, run)))
        .or_else(|| matcher.query.wanted().find(is_lost).map(|(_, term)| Objection::Lacks(term.text.clone())))
        .or_else(|| other_name(matcher, one, Bar::Hint).filter(|_| !held.is_empty()))
}

pub fn grounds(matcher: &Matcher, one: &Evidence) -> Vec<String> {
    let is_grounded = |&(at, term): &(usize, &Term)| match term.is_literal {
        true => missing(matcher, one, &[at]).is_none(),
        false => one.supports[at].near.as_ref().is_some_and(|near| {
            matches!(near.tie, Tie::Row | Tie::Column | Tie::Title) && near.quality >= quality::INFLECTED
        }),
    };
    matcher.query.wanted().filter(is_grounded).map(|(_, term)| term.text.clone()).collect()
}

/// Whether a text with this tie may hold a literal of the segment.
fn is_context(matcher: &Matcher, segment: usize, near: &Near) -> bool {
    let names_part = matcher.query.segments[segment].names_part && segment > 0;
    // A name in the page's title says which page it is, and a row must say which row it is.
    let is_only_the_pages =
        near.tie == Tie::Page && !names_part && matcher.page.row(near.node).is_some_and(|row| row.count() > 1);
    (near.bears() && !is_only_the_pages) || (names_part && near.tie != Tie::Foreign)
}

/// What a node says: its text and the sentence around that, or its attributes.
fn texts_of<'a>(matcher: &Matcher<'a>, near: &Near, id: NodeId) -> Vec<Cow<'a, str>> {
    let page = matcher.page;
    if near.tie == Tie::Page {
        return vec![page.title().into()];
    }
    if page.tag(near.node) == Tag::Text {
        let sentence =
            page.ancestors(near.node).find(|&outer| !page.tag(outer).is_inline() || page.contains(outer, id));
        let sentence =
            sentence.filter(|&outer| !page.contains(outer, id)).map(|outer| page.text(outer, LONGEST_TEXT).into());
        return [page.raw_text(near.node).into()].into_iter().chain(sentence).collect();
    }
    let is_said = |kind| {
        index::source(page, near.node, kind).is_some_and(|source| source == Source::Said || near.tie == Tie::Wrapper)
    };
    page.attrs(near.node).filter(|&(kind, _)| is_said(kind)).map(|(_, value)| value.into()).collect()
}

/// A text's words, as they are spelled and by their stems.
struct Text(Vec<(Word, Word)>);

impl Text {
    fn new(text: &str, style: Style) -> Self {
        let mut found = Vec::new();
        words::split(text, style, |word, _| {
            found.extend(word.starts_with(char::is_alphanumeric).then(|| (words::hash(word), words::stem(word))))
        });
        Self(found)
    }

    /// Where it has the term's words in order. A common word may be inflected, unless it is quoted.
    fn find(&self, term: &Term) -> Option<std::ops::Range<usize>> {
        let owner = words::hash(term.text.strip_suffix('s').unwrap_or(&term.text));
        term.forms.iter().find_map(|form| {
            let form: Vec<_> = form.iter().filter(|token| !token.is_symbol).collect();
            let is_same = |(token, &(spelled, stem)): (&&crate::text::phrase::Token, &(Word, Word))| {
                spelled == token.surface
                    || (term.is_possessive && spelled == owner)
                    || (term.is_common && !term.is_quoted && stem == token.stem)
            };
            let in_order =
                |start: &usize| self.0[*start..].len() >= form.len() && form.iter().zip(&self.0[*start..]).all(is_same);
            let scattered =
                || form.iter().all(|token| self.0.iter().any(|word| is_same((token, word)))).then_some(0..self.0.len());
            let glued = || {
                self.0
                    .iter()
                    .position(|&(_, stem)| term.variants.iter().any(|variant| variant.0 == stem))
                    .map(|at| at..at + 1)
            };
            (0..self.0.len()).find(in_order).map(|start| start..start + form.len()).or_else(scattered).or_else(glued)
        })
    }

    /// From the first of the terms to the last, if it has them all.
    fn span(&self, terms: &[&Term]) -> Option<std::ops::Range<usize>> {
        let found: Vec<_> = terms.iter().map(|term| self.find(term)).collect::<Option<_>>()?;
        Some(found.iter().map(|range| range.start).min()?..found.iter().map(|range| range.end).max()?)
    }
}

/// Checks one run of terms, such as "Ada Lovelace".
fn missing(matcher: &Matcher, one: &Evidence, run: &[usize]) -> Option<Objection> {
    let terms: Vec<&Term> = run.iter().map(|&at| &matcher.query.terms[at]).collect();
    let (first, profile) = (terms[0], matcher.profile(one.id));
    let occurrences = || run.iter().flat_map(|&at| matcher.occurrences(at, one.id));
    let context = || occurrences().filter(|near| is_context(matcher, first.segment, near));
    let is_there = match first.date {
        // The next day of a calendar is not this day's context.
        Some(_) => {
            one.supports[run[0]].own > 0.0
                || (!profile.is_day
                    && context().any(|near| matcher.page.days().binary_search_by_key(&near.node, |day| day.0).is_err()))
        }
        None => {
            let is_short = terms.iter().all(|term| term.text.len() <= 2);
            let own = profile
                .phrases
                .iter()
                .filter(|said| !(is_short && matches!(said.origin, Origin::Class | Origin::Wrapper)));
            let own = own.flat_map(|said| {
                [Some(Style::Prose), (!said.origin.is_shown()).then_some(Style::Code)]
                    .into_iter()
                    .flatten()
                    .map(|style| Text::new(&said.text, style))
            });
            let mut texts: Vec<Text> = own.collect();
            // "Page 12" is not the link to page 2, whatever stands next to it.
            let has_other_number = first.segment == 0
                && first.forms[0][0].is_number
                && one.wording.leftover_number
                && one.kind.is_pressed();
            is_in(&texts, &terms) || {
                let firm = |near: &Near| {
                    (!has_other_number || near.tie == Tie::Row) && !(is_short && near.tie == Tie::Wrapper)
                };
                // "Everything in Solo, and more" only speaks of the row that is called Solo.
                let says = |near: &Near| Text::new(matcher.page.raw_text(near.node), Style::Prose);
                let is_title = |near: Near| {
                    near.tie == Tie::Foreign && {
                        let text = says(&near);
                        text.span(&terms) == Some(0..text.0.len())
                    }
                };
                let is_mention = |near: &Near| {
                    let text = says(near);
                    matcher.page.title_around(near.node).is_none()
                        && text.0.len() > terms.len() + 1
                        && text.span(&terms).is_some_and(|span| span.start > 1)
                };
                let is_titled = || {
                    matcher
                        .page
                        .row(one.id)
                        .zip(matcher.page.heading(one.id))
                        .is_some_and(|(row, title)| row.holds(matcher.page, title))
                };
                let is_bare_name = first.segment > 0
                    && matcher.query.required(first.segment).all(|term| term.is_literal && !term.is_quoted);
                let names_another = first.is_capital && (occurrences().any(is_title) || (is_bare_name && is_titled()));
                let around = context()
                    .filter(firm)
                    .filter(|near| !(names_another && is_mention(near)))
                    .flat_map(|near| texts_of(matcher, &near, one.id));
                texts.extend(around.map(|text| Text::new(&text, Style::Prose)));
                is_in(&texts, &terms)
            }
        }
    };
    let words = || terms.iter().map(|term| term.text.as_str()).collect::<Vec<_>>().join(" ");
    let is_anothers = || occurrences().any(|near| near.tie == Tie::Foreign);
    (!is_there).then(|| if is_anothers() { Objection::Elsewhere(words()) } else { Objection::Lacks(words()) })
}

/// One text has all the terms, or several have them in pieces: a first name and a last name in two cells. The Ann of
/// "Ann Lee" and the Park of "Kim Park" do not make Ann Park, so where two pieces meet, one is a whole text.
fn is_in(texts: &[Text], terms: &[&Term]) -> bool {
    let has = |terms: &[&Term]| texts.iter().any(|text| text.span(terms).is_some());
    let is_whole = |terms: &[&Term]| texts.iter().any(|text| text.span(terms) == Some(0..text.0.len()));
    let parts = |cut: usize| {
        let (left, right) = terms.split_at(cut);
        (is_whole(left) && is_in(texts, right)) || (has(left) && is_whole(right))
    };
    terms.iter().all(|term| has(&[term])) && (has(terms) || (1..terms.len().min(MOST_PIECES)).any(parts))
}

/// A run is only ever cut within this many terms of its start, which bounds the search.
const MOST_PIECES: usize = 4;

/// Ito is not Ito-Berg.
fn is_half_a_name(matcher: &Matcher, one: &Evidence, at: usize, term: &Term) -> bool {
    let is_name = term.is_literal
        && term.is_capital
        && !term.is_common
        && !matcher.query.identifiers.iter().any(|whole| whole.has(term.forms[0][0].surface));
    let text = one.supports[at]
        .bearing()
        .filter(|_| is_name && one.supports[at].own == 0.0)
        .map_or("", |near| matcher.page.raw_text(near.node));
    let chunks = || text.split(|letter: char| !letter.is_alphanumeric() && letter != '-');
    let is_it = |part: &str| part.eq_ignore_ascii_case(&term.text);
    let is_double = |chunk: &&str| chunk.split('-').all(|part| part.starts_with(char::is_uppercase));
    !chunks().any(is_it) && chunks().filter(is_double).any(|chunk| chunk.split('-').any(is_it))
}

/// The texts that give it the description's words have them in another identifier, or the other way round.
fn other_name(matcher: &Matcher, one: &Evidence, bar: Bar) -> Option<Objection> {
    let (page, query) = (matcher.page, &matcher.query);
    let to = ["to", "into", "→"].map(words::stem);
    let direction = query.stems.windows(3).find(|run| to.contains(&run[1]));
    if query.wanted().any(|(at, term)| is_half_a_name(matcher, one, at, term)) {
        return Some(Objection::OtherName);
    }
    if query.identifiers.is_empty() && direction.is_none() {
        return None;
    }
    let borrowed = query
        .wanted()
        .filter(|&(at, _)| one.supports[at].shown() < quality::SYNONYM)
        .filter_map(|(at, _)| one.supports[at].bearing());
    let mut texts: Vec<&str> = borrowed.map(|near| page.raw_text(near.node)).collect();
    texts.push(&matcher.profile(one.id).caption);
    let in_row = || page.row(one.id).into_iter().flat_map(|row| row.nodes(page)).map(|node| page.raw_text(node));
    let own =
        || matcher.profile(one.id).phrases.iter().filter(|said| said.origin.is_shown()).map(|said| said.text.as_str());
    let is_dated = query.terms.iter().any(|term| term.date.is_some());
    let is_mistaken = query.identifiers.iter().filter(|_| !is_dated).any(|identifier| {
        // `charge_card` may be short for `shop.charge_card`.
        let is_last_part = |text: &str| {
            text.split_whitespace()
                .filter_map(|word| word.rsplit(['.', '/', ':']).next())
                .any(|part| identifier.is_in(part))
        };
        let is_in = |text: &str| identifier.is_in(text) || (bar == Bar::Fact && is_last_part(text));
        let is_anywhere = texts.iter().copied().chain(own()).chain(in_row()).any(is_in);
        let has = |&(_, term): &(usize, &Term)| identifier.has(term.forms[0][0].surface);
        let is_borrowed = |(at, _): (usize, &Term)| one.supports[at].bearing().is_some_and(|near| near.tie == Tie::Row);
        let is_lacked = |(at, _): (usize, &Term)| one.supports[at].own == 0.0 && one.supports[at].bearing().is_none();
        // `web-eu` has only a part of `web-us`.
        let is_partial = query.wanted().filter(has).any(is_borrowed) && query.wanted().filter(has).any(is_lacked);
        !is_anywhere && (is_partial || texts.iter().any(|text| identifier.is_mistaken_in(text)))
    });
    let is_reversed = |text: &&str| {
        let stems = words::stems(text);
        let sides = stems.iter().position(|stem| to.contains(stem)).map(|at| stems.split_at(at));
        sides.zip(direction).is_some_and(|((before, after), run)| {
            let only = |stem, side: &[Word], other: &[Word]| side.contains(&stem) && !other.contains(&stem);
            only(run[2], before, after) && only(run[0], after, before)
        })
    };
    (is_mistaken || texts.iter().any(is_reversed)).then_some(Objection::OtherName)
}
