//! Features of how an element and its context account for the description's terms.

use super::{F, Features, scaled};
use crate::{
    evidence::{
        Evidence, Matcher, Support,
        context::{Near, Tie},
        profile::Origin,
        purpose,
    },
    page::index::Source,
    query::{Term, term::quality},
    text::words,
};

const MOST_PIECES: usize = 8;

type Terms<'a> = smallvec::SmallVec<(&'a Term, &'a Support), 8>;

fn mean(terms: &Terms, value: impl Fn(&Support) -> f32) -> f32 {
    let weights: f32 = terms.iter().map(|(term, _)| term.weight).sum();
    terms.iter().map(|(term, support)| term.weight * value(support)).sum::<f32>() / weights.max(f32::EPSILON)
}

fn least(terms: &Terms, value: impl Fn(&Support) -> f32) -> f32 {
    terms
        .iter()
        .filter(|(term, _)| term.weight > 0.3)
        .map(|(_, support)| value(support))
        .reduce(f32::min)
        .unwrap_or(0.0)
}

fn is_missing(support: &Support) -> bool {
    support.total() < 0.2
}

fn is_only(support: &Support, tie: Tie) -> bool {
    support.own < quality::NEAR && support.near.as_ref().is_some_and(|near| near.tie == tie)
}

pub fn fill(matcher: &Matcher, one: &Evidence, out: &mut Features) {
    let all: Terms = matcher.query.wanted().map(|(at, term)| (term, &one.supports[at])).collect();
    let (head, anchors): (Terms, Terms) = all.iter().copied().partition(|(term, _)| term.segment == 0);
    of_terms(matcher, one, &all, &head, out);
    of_wording(matcher, one, &head, out);
    of_anchors(matcher, one, &anchors, out);
    of_borrowed_texts(matcher, one, &all, out);
}

fn of_terms(matcher: &Matcher, one: &Evidence, all: &Terms, head: &Terms, out: &mut Features) {
    let from = |origin: Origin| mean(head, |support| support.by_origin[origin as usize]);
    out.set(F::OneTerm, all.len() == 1);
    out.set(F::ManyTerms, scaled(all.len(), 8.0));
    out.set(F::NoHead, head.is_empty());
    out.set(F::Own, mean(head, |support| support.own));
    out.set(F::Shown, mean(head, Support::shown));
    out.set(F::Literal, mean(head, |support| (support.shown() >= quality::INFLECTED).into()));
    out.set(F::InName, from(Origin::Name));
    out.set(F::InLabel, from(Origin::Label));
    out.set(F::InHint, from(Origin::Hint));
    out.set(F::InIcon, from(Origin::Icon));
    out.set(F::InChoice, from(Origin::Choice));
    out.set(F::InCode, from(Origin::Code));
    out.set(F::InClass, from(Origin::Class));
    out.set(F::InWrapper, from(Origin::Wrapper));
    out.set(F::InLink, from(Origin::Link));
    out.set(F::InOptions, from(Origin::Options));
    out.set(F::Implied, mean(head, |support| support.implied));
    out.set(
        F::Sources,
        mean(head, |support| {
            scaled(support.by_origin.iter().chain([&support.implied]).filter(|&&fit| fit > 0.6).count(), 4.0)
        }),
    );
    out.set(F::LeastOwn, least(head, |support| support.own));
    out.set(F::LastOwn, head.last().map_or(0.0, |(_, support)| support.own));
    out.set(F::FirstOwn, head.first().map_or(0.0, |(_, support)| support.own));
    out.set(F::HeadAround, mean(head, |support| (support.around() - support.own).max(0.0)));
    out.set(
        F::HeadBeside,
        mean(head, |support| {
            support.near.as_ref().filter(|near| near.gap <= 1 && support.own < 0.5).map_or(0.0, Near::strength)
        }),
    );
    out.set(
        F::Weak,
        mean(head, |support| (support.own > 0.0 && support.shown().max(support.own) <= quality::PARTIAL).into()),
    );
    let optional = matcher
        .query
        .terms
        .iter()
        .zip(&one.supports)
        .filter(|(term, _)| !term.is_required() && !term.is_kind && !term.forms[0][0].is_stop);
    out.set(F::Optional, optional.map(|(_, support)| support.own.max(support.shown())).fold(0.0, f32::max));
    let kinds = matcher.query.terms.iter().zip(&one.supports).filter(|(term, _)| term.is_kind);
    out.set(F::KindWord, kinds.map(|(_, support)| support.own).fold(0.0, f32::max));

    let missing = || all.iter().filter(|(term, support)| term.weight > 0.3 && is_missing(support));
    out.set(F::Total, mean(all, Support::total));
    out.set(F::Least, least(all, Support::total));
    out.set(F::Missing, mean(all, |support| is_missing(support).into()));
    out.set(F::MissingAny, missing().next().is_some());
    out.set(F::MissingConcept, missing().any(|(term, _)| !term.concepts.is_empty()));
    out.set(F::MissingEverywhere, missing().any(|(term, _)| term.hits.is_empty()));
    out.set(F::MissingLast, head.last().is_some_and(|(_, support)| is_missing(support)));
    out.set(F::Foreign, mean(all, |support| is_only(support, Tie::Foreign).into()));
    out.set(F::Far, mean(all, |support| is_only(support, Tie::Far).into()));
    let is_shown = |term: &Term| {
        term.hits.iter().any(|(hit, quality)| {
            hit.source == Source::Text && *quality == quality::SAME && matcher.page.is_visible(hit.node)
        })
    };
    out.set(F::MissingShownElsewhere, missing().any(|(term, _)| is_shown(term)));
    let mut supports = matcher.query.terms.iter().zip(&one.supports);
    out.set(F::MissingModifier, supports.any(|(term, support)| term.is_modifier && support.own == 0.0));
    let borrowed = |ties: &[Tie]| {
        mean(head, |support| {
            support
                .near
                .as_ref()
                .filter(|near| ties.contains(&near.tie) && support.own < quality::GLUED)
                .map_or(0.0, |near| near.quality)
        })
    };
    out.set(F::HeadInRow, borrowed(&[Tie::Row]));
    out.set(F::HeadInColumn, borrowed(&[Tie::Column]));
    out.set(F::HeadInTitle, borrowed(&[Tie::Title, Tie::Opener]));
    out.set(F::HeadInWrapper, borrowed(&[Tie::Wrapper, Tie::Purpose]));
    out.set(F::HeadLoose, borrowed(&[Tie::Peer, Tie::Page, Tie::Far]));
    out.set(F::Embedded, head.iter().any(|(_, support)| support.shown() == quality::EMBEDDED));
    out.set(F::StandIn, head.iter().any(|(_, support)| support.own > 0.0 && support.own <= quality::NEAR));
    out.set(F::FirstShown, head.first().map_or(0.0, |(_, support)| support.shown()));
    out.set(F::LastShown, head.last().map_or(0.0, |(_, support)| support.shown()));
    out.set(F::MissingName, missing().any(|(term, _)| term.concepts.is_empty()));
    let is_outside = |support: &Support| support.own < quality::NEAR;
    let says_more = one.wording.leftover > 0;
    out.set(
        F::Substituted,
        says_more && one.wording.recall > 0.0 && head.iter().any(|(_, support)| is_outside(support)),
    );
    out.set(F::Contradicted, one.wording.recall < quality::NEAR / 2.0 && one.wording.leftover_concepts > 0);
    out.set(F::Borrowed, mean(head, |support| (is_outside(support) && !is_missing(support)).into()));
    out.set(F::AllOwn, mean(all, |support| support.own));
    out.set(F::AllShown, least(all, Support::shown));
}

fn of_wording(matcher: &Matcher, one: &Evidence, head: &Terms, out: &mut Features) {
    let (wording, profile) = (&one.wording, matcher.profile(one.id));
    let lacks_a_word = head
        .iter()
        .any(|(_, support)| support.own < quality::NEAR && support.bearing().is_none_or(|near| near.tie != Tie::Row));
    out.set(F::Precision, wording.precision);
    out.set(F::Recall, wording.recall);
    out.set(F::Exact, wording.is_exact());
    out.set(F::Quoted, wording.is_quoted);
    out.set(F::QuotedLong, wording.is_quoted && wording.order > 0.0);
    out.set(F::Order, wording.order);
    out.set(F::Leftover, scaled(wording.leftover, 12.0));
    out.set(F::LeftoverConcepts, scaled(wording.leftover_concepts, 4.0));
    out.set(F::LeftoverNumber, wording.leftover_number);
    out.set(F::Modified, wording.is_modified);
    out.set(F::Negated, wording.is_negated);
    out.set(F::StartsAlike, wording.starts_alike);
    out.set(F::Unlabelled, profile.caption.is_empty());
    out.set(F::Length, scaled(profile.caption.len(), 400.0));
    out.set(F::Unrelated, wording.precision == 0.0 && wording.leftover_concepts > 0);
    out.set(F::LongerLabel, wording.recall >= quality::INFLECTED && wording.leftover > 0);
    out.set(F::ShorterLabel, wording.precision == 1.0 && lacks_a_word);
    out.set(F::Swapped, wording.recall > 0.0 && wording.leftover > 0 && lacks_a_word);
    out.set(F::IsDay, profile.is_day);
    // A card or a bar is called by any one of its texts.
    let is_whole = |words| {
        let has =
            |(term, _): &(&Term, _)| term.hits.iter().any(|(hit, fit)| hit.node == words && *fit == quality::SAME);
        let stems = words::stems(matcher.page.raw_text(words));
        head.iter().all(has) && stems.iter().all(|stem| matcher.query.stems.contains(stem))
    };
    let says_more = wording.recall >= quality::INFLECTED && wording.leftover > 0;
    out.set(F::WholePiece, says_more && matcher.page.words_in(one.id).take(MOST_PIECES).any(is_whole));
}

fn of_anchors(matcher: &Matcher, one: &Evidence, anchors: &Terms, out: &mut Features) {
    let near = |value: &dyn Fn(&Near) -> f32| {
        mean(anchors, |support| support.near.as_ref().filter(|near| near.strength() > 0.0).map_or(0.0, value))
    };
    let tied = |tie: Tie| near(&|near| if near.tie == tie { near.quality } else { 0.0 });
    let is_spatial = anchors.iter().any(|(term, _)| matcher.query.is_spatial(term.segment));
    out.set(F::HasAnchor, !anchors.is_empty());
    out.set(F::HasSpatial, is_spatial);
    out.set(F::AnchorOwn, mean(anchors, |support| support.own));
    out.set(F::AnchorAround, mean(anchors, Support::around));
    out.set(F::AnchorLeast, least(anchors, Support::total));
    out.set(F::AnchorMissing, mean(anchors, |support| is_missing(support).into()));
    out.set(
        F::AnchorIsLabel,
        mean(anchors, |support| support.by_origin[Origin::Name as usize]) * one.wording.precision,
    );
    out.set(F::Adjacent, f32::from(is_spatial) * near(&|near| (near.gap <= 1).into()));
    out.set(F::Gap, near(&|near| 1.0 - scaled(near.gap, 40.0)));
    out.set(F::ByRow, tied(Tie::Row));
    out.set(F::ByColumn, tied(Tie::Column));
    out.set(F::ByTitle, tied(Tie::Title));
    out.set(F::ByOpener, tied(Tie::Opener));
    out.set(F::ByWrapper, tied(Tie::Wrapper));
    out.set(F::ByPurpose, tied(Tie::Purpose));
    out.set(F::ByNearness, tied(Tie::Beside));
    out.set(F::ByPeer, tied(Tie::Peer) + tied(Tie::Far));
    out.set(F::ByPage, tied(Tie::Page));
    out.set(F::AnchorBefore, near(&|near| (near.node < one.id).into()));
    out.set(F::RightSide, one.is_on_side == Some(true));
    out.set(F::WrongSide, one.is_on_side == Some(false));
    out.set(F::InPlace, one.place_fit.unwrap_or(0.0));
    out.set(F::OutOfPlace, one.place_fit.map_or(0.0, |fit| 1.0 - fit));
    let purposes = matcher.catalog.groups(matcher.page).of(one.id).map_or(&[][..], |group| &group.purposes);
    let names_another = |(_, term): (usize, &Term)| {
        term.concepts.iter().any(|&concept| purpose::is_purpose(concept) && !purposes.contains(&concept))
    };
    out.set(F::OtherPurpose, !purposes.is_empty() && matcher.query.wanted().any(names_another));
}

/// Of the texts around it that give it words: whether they are a name or a sentence, and where they stand on screen.
fn of_borrowed_texts(matcher: &Matcher, one: &Evidence, all: &Terms, out: &mut Features) {
    let page = matcher.page;
    let texts = || {
        all.iter()
            .filter(|(_, support)| support.shown() < quality::SYNONYM)
            .filter_map(|(_, support)| support.bearing())
            .filter(|near| page.is_words(near.node))
    };
    out.set(F::AnchorPrecision, one.anchor_precision);
    out.set(F::AnchorExact, one.anchor_precision == 1.0);
    let Some(first) = texts().min_by_key(|near| near.gap) else { return };
    out.set(F::AnchorScattered, texts().any(|near| near.node != first.node));
    out.set(F::AnchorInProse, scaled(first.length, 20.0) * (1.0 - one.anchor_precision));
    out.set(
        F::AnchorLeadsRow,
        page.row(one.id)
            .is_some_and(|row| row.words(page, one.id).take(2).any(|words| texts().any(|near| near.node == words))),
    );
    if let Some((own, other)) = page.rect(one.id).zip(page.lineage(first.node).take(3).find_map(|node| page.rect(node)))
    {
        out.set(F::Distance, 1.0 - scaled(own.distance(other) as u32 / 8, 100.0));
        out.set(F::SameLine, (own.middle().1 - other.middle().1).abs() < own.height.max(other.height) / 2.0);
    }
}
