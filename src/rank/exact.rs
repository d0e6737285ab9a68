//! Tells when a description is an element's very label, which needs no score to be an answer.

use super::CLEAR_FIT;
use crate::{
    evidence::{Evidence, Matcher, context::Tie},
    page::Flags,
    query::{
        Term, Verb,
        term::{SLIGHT, quality},
    },
};

/// Whether the description is the element's whole label as it is spelled, with nothing added but its kind, its place,
/// and the whole name of its row or section.
pub fn is_exact(matcher: &Matcher, one: &Evidence) -> bool {
    let is_said = |(at, term): (usize, &Term)| {
        let support = &one.supports[at];
        let is_context = support.near.as_ref().is_some_and(|near| {
            matches!(near.tie, Tie::Row | Tie::Title | Tie::Column | Tie::Opener) && near.quality == quality::SAME
        });
        // A slip counts only against words that everybody knows: Marie is not a mistyped Maria.
        let is_slip = || {
            support.shown() == quality::MISSPELLED
                && matcher.profile(one.id).phrases[0].phrase.content().all(|token| !token.senses.is_empty())
        };
        term.weight <= SLIGHT
            || (term.segment == 0 && (support.shown() >= quality::INFLECTED || is_slip()))
            || (is_context && one.anchor_precision == 1.0 && (term.segment > 0 || one.kind.is_field()))
    };
    // Without a kind word, a label means its control or its value, and plain text only when it is to be clicked.
    let is_meant_bare = matcher.page.is_control(one.id)
        || (!matcher.page.is_heading(one.id)
            && (matcher.profile(one.id).is_value || matcher.query.verb == Some(Verb::Click)));
    let wording = &one.wording;
    // "Cart (3)" is the cart.
    let has_only_a_count = wording.leftover == 1
        && wording.leftover_number
        && wording.starts_alike
        && !one.kind.is_read()
        && !one.kind.is_field();
    (wording.precision == 1.0 || has_only_a_count)
        && wording.recall > 0.0
        && matcher.query.wanted().all(is_said)
        && one.kind_fit.map_or(is_meant_bare, |fit| fit >= CLEAR_FIT)
        && one.place_fit.is_none_or(|fit| fit > CLEAR_FIT)
        && one.is_on_side != Some(false)
        && matcher.query.ordinal.is_none_or(|nth| {
            one.count.by_words.or(one.count.in_list) == Some(!matcher.query.segments[nth.segment].is_excluded)
        })
        && !matcher.page.is(one.id, Flags::ARIA_HIDDEN)
}

/// Whether every word of the description stands, as it is spelled, in the element's label or in the name of its row,
/// column or section. The label may say more, as "Email address" does for "email field".
pub fn is_verbatim(matcher: &Matcher, one: &Evidence) -> bool {
    let is_written = |(at, term): (usize, &Term)| {
        let support = &one.supports[at];
        let is_context = support.near.as_ref().is_some_and(|near| {
            matches!(near.tie, Tie::Row | Tie::Title | Tie::Column | Tie::Opener) && near.quality >= quality::INFLECTED
        });
        term.weight <= SLIGHT || support.shown() >= quality::INFLECTED || is_context
    };
    matcher.query.wanted().all(is_written)
}
