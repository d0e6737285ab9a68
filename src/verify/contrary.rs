//! What a description plainly speaks against: the opposite act, half of an act, what it excludes, and an element in
//! another state, position or region.
//!
//! A model may see a synonym, a translation or a kind that the lexicon cannot, so a word that is merely missing is no
//! objection here.

use super::{Bar, Former, Objection};
use crate::{
    evidence::{
        Evidence, Matcher, Support,
        context::{Near, Tie},
        kind::{self, Kind, Looks},
        profile::Origin,
    },
    page::{ROOT, Widget},
    query::{Place, Term, Want, term::quality},
    text::{
        lexicon::{LEXICON, concept},
        phrase::{Phrase, Token},
        words::{self, Style},
    },
};

/// A longer label is a sentence, which may hold any word by chance.
const LONGEST_LABEL: usize = 8;

pub(super) fn objection(matcher: &Matcher, one: &Evidence, bar: Bar) -> Option<Objection> {
    let checks = [
        (is_half(matcher, one), Objection::Partial),
        (is_other_field(matcher, one), Objection::Kind),
        (is_other_site(matcher, one), Objection::OtherName),
        (is_anothers_label(matcher, one), Objection::OtherName),
        (!matcher.is_in_state(one.id), Objection::State),
        (is_excluded(matcher, one), Objection::Excluded),
        (is_miscounted(matcher, one, bar) || is_the_anchor(matcher, one), Objection::Position),
        (is_misplaced(matcher, one), Objection::Region),
    ];
    let opposite = opposite(matcher, one).filter(|term| bar == Bar::Hint || is_plain_opposite(matcher, one, term));
    let opposite = opposite.map(|term| Objection::Opposite(term.text.clone()));
    opposite.or_else(|| checks.into_iter().find_map(|(holds, objection)| holds.then_some(objection)))
}

/// The term that its label says the opposite of. Only the act itself counts: the first word of the head, or a word
/// that the label goes on from as the description does ("Move up" and "Move down").
fn opposite<'a>(matcher: &'a Matcher, one: &Evidence) -> Option<&'a Term> {
    let (query, profile) = (&matcher.query, matcher.profile(one.id));
    let first = query.head().next().map(|(_, term)| term);
    if one.kind.is_read() || one.kind == Kind::Container {
        return None;
    }
    let is_asked = |token: &Token| {
        query.terms.iter().any(|term| {
            term.forms.iter().flatten().any(|word| word.stem == token.stem) || token.senses.any_of(&term.concepts)
        })
    };
    let labels =
        || profile.phrases.iter().filter(|said| said.origin <= Origin::Label && said.phrase.0.len() <= LONGEST_LABEL);
    let is_opposed = |term: &Term| {
        labels().flat_map(|said| &said.phrase.0).any(|token| term.is_opposed_by(token) && !is_asked(token))
    };
    let shares_words = one.wording.recall > 0.0;
    let lacks = |at: usize| one.supports[at].shown() < quality::MISSPELLED && one.supports[at].implied < quality::GLUED;
    // A checkbox turns a thing both on and off.
    let is_act = |term: &Term| {
        one.kind != Kind::Checkbox && (shares_words || first.is_some_and(|first| first.start == term.start))
    };
    let by_word = query.head().find(|&(at, term)| is_act(term) && lacks(at) && is_opposed(term)).map(|(_, term)| term);
    // "Select all" starts with a verb that counts for nothing, except against "Deselect all".
    let verb = query.terms.first().filter(|verb| query.verb.is_some() && !verb.is_required() && one.kind.is_pressed());
    let by_verb = verb.filter(|verb| {
        one.wording.leftover == 1
            && !one.wording.starts_alike
            && labels().flat_map(|said| &said.phrase.0).any(|token| verb.forms[0][0].is_contrary_to(token))
    });
    // Where each character is a word, a negation takes several.
    let is_brief = one.wording.leftover <= if profile.caption.contains(' ') { 2 } else { 5 };
    let negates =
        |pair: &&[Term]| pair[0].forms[0][0].is_negation && pair[0].forms[0].len() == 1 && pair[1].segment == 0;
    let says_it_plain = |term: &Term| {
        labels().any(|said| {
            term.fit(&said.phrase).quality >= quality::INFLECTED && !said.phrase.0.iter().any(|token| token.is_negation)
        })
    };
    let by_negation = || {
        query
            .terms
            .windows(2)
            .filter(negates)
            .map(|pair| &pair[0])
            .zip(query.terms.windows(2).filter(negates))
            .find(|(_, pair)| one.kind.is_pressed() && says_it_plain(&pair[1]))
            .map(|(term, _)| term)
    };
    by_word.or(by_verb).or(first.filter(|_| one.wording.is_negated && is_brief)).or_else(by_negation)
}

/// The lexicon also opposes things that are merely different, and an icon is called by its picture, whatever it does.
/// Beyond doubt is the description's first word, or one that stands among the label's own words.
fn is_plain_opposite(matcher: &Matcher, one: &Evidence, term: &Term) -> bool {
    let query = &matcher.query;
    let label = words::stems(&matcher.profile(one.id).caption);
    let is_first = query.head().next().is_none_or(|(_, first)| first.start >= term.start);
    let shares_a_word = query.head().any(|(at, _)| one.supports[at].shown() >= quality::INFLECTED);
    // "Email address" does not deny "address".
    let has_the_word =
        one.kind.is_field() && !one.wording.is_negated && term.forms[0].iter().any(|token| label.contains(&token.stem));
    query.want() != Some(Want::Icon) && !has_the_word && (is_first || shares_a_word)
}

/// "Save" for "Save and send": its whole label is the words on one side of the "and", and nothing says the other side.
fn is_half(matcher: &Matcher, one: &Evidence) -> bool {
    let query = &matcher.query;
    let Some(and) = query.terms.iter().find(|term| term.segment == 0 && term.text == "and") else { return false };
    let side = |is_before: bool| {
        query.head().filter(move |(_, term)| (term.start < and.start) == is_before).map(|(at, _)| &one.supports[at])
    };
    let is_label = |is_before| {
        side(is_before).next().is_some() && side(is_before).all(|support| support.shown() >= quality::INFLECTED)
    };
    let is_unsaid =
        |is_before| side(is_before).next().is_some() && side(is_before).all(|support| support.shown() == 0.0);
    let is_named = query.starts_with_capital || query.want().is_some();
    is_named
        && one.kind.is_pressed()
        && one.wording.precision == 1.0
        && [true, false].into_iter().any(|is_before| is_label(is_before) && is_unsaid(!is_before))
}

/// Text is typed in it, and the description asks for a choice, or for a password that it says nothing of.
fn is_other_field(matcher: &Matcher, one: &Evidence) -> bool {
    let lacks_password =
        |(at, term): (usize, &Term)| term.concepts.contains(&concept!("password")) && one.supports[at].total() == 0.0;
    matches!(one.kind, Kind::Field | Kind::TextArea)
        && (matches!(matcher.query.want(), Some(Want::Checkbox | Want::Radio))
            || matcher.query.head().last().is_some_and(lacks_password))
}

/// The description names one well-known site, and the element only another.
fn is_other_site(matcher: &Matcher, one: &Evidence) -> bool {
    let is_lacked = |(at, term): (usize, &Term)| {
        one.supports[at].own == 0.0 && term.concepts.iter().any(|&concept| LEXICON.is_site(concept))
    };
    let mut senses =
        matcher.profile(one.id).phrases.iter().flat_map(|said| &said.phrase.0).flat_map(|token| token.senses.iter());
    matcher.query.head().next().is_some()
        && matcher.query.head().all(is_lacked)
        && senses.any(|concept| LEXICON.is_site(concept))
}

/// The head is the label of another row's control, and this one has a label of its own with none of those words.
fn is_anothers_label(matcher: &Matcher, one: &Evidence) -> bool {
    let (page, query) = (matcher.page, &matcher.query);
    let is_in_other_row =
        |node| page.row(one.id).is_some_and(|own| page.rows_around(node).any(|row| row.is_beside(own)));
    let is_label = |near: Near| {
        is_in_other_row(near.node)
            && near.quality >= quality::SYNONYM
            && page.ancestors(near.node).take(2).any(|outer| page.is_widget(outer))
    };
    let is_anothers = |(at, _): (usize, &Term)| {
        one.supports[at].shown() == 0.0
            && one.supports[at].implied == 0.0
            && matcher.occurrences(at, one.id).into_iter().any(is_label)
    };
    query.starts_with_capital
        && one.kind.is_pressed()
        && page.words_in(one.id).next().is_some()
        && query.head().next().is_some()
        && query.head().all(is_anothers)
}

fn is_excluded(matcher: &Matcher, one: &Evidence) -> bool {
    let query = &matcher.query;
    query.segments.iter().enumerate().filter(|(_, segment)| segment.is_excluded).any(|(number, segment)| {
        let is_around = |near: &Near| match near.tie {
            Tie::Beside => segment.relation.is_some() && near.gap == 0,
            tie => matches!(tie, Tie::Row | Tie::Column | Tie::Title | Tie::Opener | Tie::Wrapper | Tie::Purpose),
        };
        let has = |support: &Support| support.own > quality::EMBEDDED || support.near.as_ref().is_some_and(is_around);
        let mut supports = query
            .terms
            .iter()
            .zip(&one.supports)
            .filter(|(term, _)| term.segment == number && term.is_required())
            .peekable();
        let around = matcher.page.widgets_around(one.id);
        match (supports.peek(), segment.place, segment.want) {
            (Some(_), ..) => supports.all(|(_, support)| has(support)),
            (None, Some(Place::In(region)), _) => around.contains(region),
            (None, _, Some(Want::Value)) => matcher.profile(one.id).is_value,
            (None, _, Some(want)) => {
                kind::fit(want, one.kind, Looks::default()) == 1.0
                    || want.region().is_some_and(|region| around.contains(region))
            }
            _ => false,
        }
    })
}

/// No way of counting gives it the position, or the one way that the description spells out does not.
fn is_miscounted(matcher: &Matcher, one: &Evidence, bar: Bar) -> bool {
    let Some(ordinal) = matcher.query.ordinal else { return false };
    let count = &one.count;
    if matcher.query.segments[ordinal.segment].is_excluded {
        return count.by_words.or(count.in_list) == Some(true);
    }
    let counts_labels = ordinal.segment == 0
        && one.wording.is_exact()
        && !one.kind.is_read()
        && one.supports.iter().any(|support| support.by_origin[Origin::Name as usize] > 0.0);
    let is_at_an_end = matches!(ordinal.position, 1 | -1);
    match count.by_words {
        Some(holds) if counts_labels => !holds && count.in_list != Some(true),
        None if counts_labels => !is_at_an_end && count.by_markup != Some(true),
        // What else is counted, such as Mondays or somebody's comments, a model may know better.
        _ if bar == Bar::Fact && matcher.query.segments[ordinal.segment].want != Some(Want::Row) => false,
        _ => !count.holds() && count.by_words.or(count.in_list).is_some(),
    }
}

/// The tab after Overview is not Overview. A field, though, does stand under its own label.
fn is_the_anchor(matcher: &Matcher, one: &Evidence) -> bool {
    let query = &matcher.query;
    let is_its_name = |(at, term): (usize, &Term)| {
        query.is_spatial(term.segment) && one.supports[at].by_origin[Origin::Name as usize] >= quality::INFLECTED
    };
    let is_in_sequence = query.segments.get(1).is_some_and(|anchor| anchor.is_sequence);
    let mut named = query.wanted().filter(|(_, term)| term.segment <= 1).peekable();
    (one.kind.is_pressed() || (one.kind == Kind::Field && is_in_sequence))
        && one.wording.precision == 1.0
        && query.ordinal.is_none()
        && named.peek().is_some()
        && named.all(is_its_name)
}

/// The description names the footer or a dialog, and the element is plainly outside it.
fn is_misplaced(matcher: &Matcher, one: &Evidence) -> bool {
    let is_outside = |region: Widget| {
        let place = Place::In(region);
        matcher.query.places.contains(&place)
            && matcher.place_fit(place, one.id) == 0.0
            && !matcher.page.widgets_in(ROOT, region).is_empty()
    };
    let is_at_foot = matcher.page.widgets_around(one.id).contains(Widget::FOOTER);
    let is_high = |place: &Place| matches!(place, Place::Top | Place::In(Widget::HEADER));
    is_outside(Widget::FOOTER)
        || is_outside(Widget::DIALOG)
        || (is_at_foot
            && matcher.query.places.iter().any(is_high)
            && !matcher.query.places.contains(&Place::In(Widget::FOOTER)))
}

/// A label may be reworded, but "Card number" is not "Gift message" because the field has the same `name`.
pub fn relabelled(matcher: &Matcher, one: &Evidence, former: &Former) -> Option<Objection> {
    let (before, now) = (Phrase::new(&former.label, Style::Prose), &matcher.profile(one.id).caption);
    let has_new_word = || words::stems(now).iter().any(|stem| before.0.iter().all(|token| token.stem != *stem));
    let is_lost = |&(at, term): &(usize, &Term)| {
        term.fit(&before).quality >= quality::MISSPELLED && one.supports[at].shown() < quality::NEAR
    };
    let lost = matcher.query.head().find(is_lost).filter(|_| !one.kind.is_read() && has_new_word());
    lost.map(|(_, term)| Objection::Relabelled(term.text.clone()))
}
