//! Finds an element's twins: others that look the same, do something else, and fit the description as well.

use super::doubt;
use crate::{
    evidence::{
        Evidence, Matcher, Support,
        context::{Near, Tie},
        ordinal::Likeness,
        owners::owners,
        profile::Origin,
    },
    page::{Flags, NodeId, widgets::same_effect},
    query::{
        Relation, Term, Want,
        term::{SLIGHT, quality},
    },
};

/// Of a long list of look-alikes, this many are judged at its start, around the element, and around each term.
const MOST: usize = 20;
/// Two degrees of fit that differ by less than this are the same.
const MARGIN: f32 = 0.15;

/// Whether the description has a word that nothing in or around the element accounts for, such as "cheapest". A model
/// may know what that word tells apart.
pub fn may_tell_apart(matcher: &Matcher, one: &Evidence) -> bool {
    let is_unexplained = |(at, term): (usize, &Term)| {
        let support = &one.supports[at];
        term.weight > SLIGHT
            && support.own < quality::NEAR
            && support.bearing().is_none_or(|near| matches!(near.tie, Tie::Page | Tie::Peer))
    };
    matcher.query.wanted().any(is_unexplained)
        || matcher.query.places.iter().any(|&place| matcher.place_fit(place, one.id) < 1.0)
}

/// The element, and one of each other thing that the description fits as well, in the page's order.
pub fn of(matcher: &Matcher, one: &Evidence) -> Vec<NodeId> {
    let mut twins = vec![one.id];
    for id in look_alikes(matcher, one) {
        if matcher.is_usable(id) == one.is_usable && !twins.iter().any(|&twin| same_effect(matcher.page, twin, id)) {
            let other = matcher.evidence(id);
            if look_alike(matcher, one, &other) && !favours(matcher, one, &other) && doubt(matcher, &other).is_none() {
                twins.push(id);
            }
        }
    }
    twins.sort_unstable();
    twins
}

/// Of its twins, those that no reader could tell it from: they have its label, and every word of the description is in
/// that label or in a text that bears on both.
pub fn beyond_doubt(matcher: &Matcher, one: &Evidence) -> Vec<NodeId> {
    let (page, query) = (matcher.page, &matcher.query);
    let is_same = |other: Evidence| {
        let in_one_list = page.row(one.id).zip(page.row(other.id)).is_some_and(|(own, theirs)| own.is_beside(theirs));
        let is_in_label = |of: &Evidence, at: usize, least: f32| {
            let support = &of.supports[at];
            support.shown() >= least || (!of.kind.is_read() && support.by_origin[Origin::Icon as usize] >= least)
        };
        let is_shared = |(at, term): (usize, &Term)| {
            let nears = one.supports[at].bearing().zip(other.supports[at].bearing());
            let is_same_text = |(own, theirs): (&Near, &Near)| {
                own.tie == theirs.tie
                    && in_one_list
                    && (own.node == theirs.node || (term.is_literal && own.tie == Tie::Row))
            };
            (term.segment == 0 && [one, &other].iter().all(|of| is_in_label(of, at, quality::NEAR)))
                || (!query.is_spatial(term.segment) || query.segments[term.segment].relation == Some(Relation::Under))
                    && nears.is_some_and(is_same_text)
        };
        let (own, theirs) = (&matcher.profile(one.id).caption, &matcher.profile(other.id).caption);
        let has_its_label =
            own.eq_ignore_ascii_case(theirs) && (!own.is_empty() || in_one_list || query.wanted().next().is_none());
        // "Continue" is as much of "Continue with Google" as of "Continue with Apple".
        let is_part_of_both = query.head().next().is_some()
            && [one, &other].iter().all(|of| {
                !of.wording.is_exact()
                    && of.kind.is_pressed()
                    && query
                        .head()
                        .all(|(at, _)| of.supports[at].by_origin[Origin::Name as usize] >= quality::INFLECTED)
            });
        (has_its_label || is_part_of_both)
            && (in_one_list || (query.places.is_empty() && query.segments.len() == 1))
            && query.wanted().all(is_shared)
    };
    let has_more_to_say = query.ordinal.is_some() || query.segments.iter().any(|segment| segment.is_excluded);
    let mut twins = if has_more_to_say { vec![one.id] } else { of(matcher, one) };
    twins.retain(|&id| id == one.id || is_same(matcher.evidence(id)));
    twins
}

/// The elements that may look like this one, bounded on a long page to those that could fit.
fn look_alikes(matcher: &Matcher, one: &Evidence) -> Vec<NodeId> {
    let mut ids = Vec::new();
    let terms = || matcher.query.wanted().map(|(_, term)| term);
    let marks = terms().filter(|term| term.hits.len() <= MOST).flat_map(|term| &term.hits).map(|(hit, _)| hit.node);
    let marks: Vec<NodeId> = marks.collect();
    for likeness in [Likeness::Words, Likeness::Markup] {
        matcher.counter.with_alike(matcher, one.id, likeness, &matcher.page.subtree(matcher.ask.scope), |alike| {
            let around = |node: NodeId, reach: usize| {
                let at = alike.partition_point(|&other| other < node);
                &alike[at.saturating_sub(reach)..alike.len().min(at + reach)]
            };
            ids.extend([around(0, MOST), around(one.id, 2)].concat());
            ids.extend(marks.iter().flat_map(|&node| around(node, 1)));
        });
    }
    let in_row = matcher.page.row(one.id).into_iter().flat_map(|row| row.nodes(matcher.page));
    ids.extend(in_row.filter(|&id| one.kind.is_field() && matcher.page.tag(id) == matcher.page.tag(one.id)).take(MOST));
    if let Some((_, rarest)) = matcher.query.head().min_by_key(|(_, term)| term.hits.len()) {
        rarest.hits.iter().take(2 * MOST).for_each(|(hit, _)| owners(matcher, hit.node, &mut |id| ids.push(id)));
    }
    ids.sort_unstable();
    ids.dedup();
    ids.retain(|&id| matcher.is_allowed(id));
    ids
}

/// Whether the description calls both by the same words, or calls neither by any and they are built alike.
pub fn look_alike(matcher: &Matcher, one: &Evidence, other: &Evidence) -> bool {
    let (page, own, theirs) = (matcher.page, matcher.profile(one.id), matcher.profile(other.id));
    let is_same_build = || {
        let build = |id| (page.tag(id), page.classes(id).next(), page.input_type(id), page.icon_names(id));
        build(one.id) == build(other.id)
    };
    let is_same_caption =
        own.caption.eq_ignore_ascii_case(&theirs.caption) && (!own.caption.is_empty() || is_same_build());
    // "Continue" fits "Continue with Google" no better than "Continue with Apple".
    let shape = |one: &Evidence| (one.kind, one.wording.is_exact(), one.wording.starts_alike, one.wording.is_modified);
    let is_same_wording = one.wording.recall.min(other.wording.recall) >= quality::SYNONYM
        && shape(one) == shape(other)
        && (!one.kind.is_read() || (own.is_value && theirs.is_value));
    // "Checkbox in the Comments row" says nothing of what either is called.
    let is_unnamed = |one: &Evidence| {
        !matcher.query.want().is_some_and(Want::is_container)
            && matcher.query.wanted().all(|(at, _)| one.supports[at].own < quality::NEAR)
    };
    let is_same_sort = (one.kind.is_pressed() && other.kind.is_pressed()) || one.kind == other.kind;
    is_same_sort
        && (is_same_caption
            || is_same_wording
            || (is_unnamed(one) && is_unnamed(other) && !one.kind.is_read() && is_same_build()))
}

/// Whether anything in the description is a reason to take one over the other.
pub fn favours(matcher: &Matcher, one: &Evidence, other: &Evidence) -> bool {
    let page = matcher.page;
    let is_nearer = |own: &Near, theirs: &Near| {
        let is_firm = |near: &Near| !matches!(near.tie, Tie::Beside | Tie::Peer | Tie::Page);
        let is_inside = theirs.range.contains(&one.id) && !own.range.contains(&other.id);
        let is_shared = own.node == theirs.node && own.tie == theirs.tie;
        (is_firm(own) && !is_firm(theirs))
            || (is_inside && !(is_shared && own.tie == Tie::Row))
            || own.quality > theirs.quality + MARGIN / 2.0
            || (own.tie == Tie::Beside && theirs.tie == Tie::Peer)
            || (is_shared && !is_firm(own) && own.gap < theirs.gap)
    };
    let by_term = |(at, _): (usize, &Term)| {
        let (own, theirs): (&Support, &Support) = (&one.supports[at], &other.supports[at]);
        let by_context = own.bearing().is_some_and(|near| theirs.bearing().is_none_or(|other| is_nearer(near, other)));
        own.shown() > theirs.shown() + MARGIN / 2.0
            || (theirs.shown() < quality::MISSPELLED
                && ((own.own > theirs.own + MARGIN
                    && (own.shown() > 0.0 || theirs.bearing().is_none_or(|near| near.tie != Tie::Row)))
                    || (by_context && theirs.own < quality::GLUED)))
    };
    let ways = |one: &Evidence| {
        [one.count.by_words, one.count.in_list, one.count.by_markup, Some(one.count.in_other_list)]
            .map(|way| way == Some(true))
    };
    let is_blocked = |id| page.is(id, Flags::COVERED | Flags::INERT);
    let is_better =
        |own: Option<f32>, theirs: Option<f32>| own.zip(theirs).is_some_and(|(own, theirs)| own > theirs + MARGIN);
    matcher.query.wanted().any(by_term)
        || is_better(one.kind_fit, other.kind_fit)
        || is_better(one.place_fit, other.place_fit)
        || (one.anchor_precision == 1.0 && other.anchor_precision < 1.0)
        || (one.wording.is_exact() && one.wording.is_quoted && !other.wording.is_quoted)
        || (one.is_on_side == Some(true) && other.is_on_side == Some(false))
        || ways(one) > ways(other)
        || (!is_blocked(one.id) && is_blocked(other.id))
        || (page.is(one.id, Flags::IN_MODAL) && !page.is(other.id, Flags::IN_MODAL))
        || (!one.wording.is_modified && other.wording.is_modified)
        || (one.kind.is_field() && !page.is(one.id, Flags::ARIA_HIDDEN) && page.is(other.id, Flags::ARIA_HIDDEN))
}
