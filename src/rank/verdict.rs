//! Decides between answering, listing twins and refusing.

use super::{
    Ranking, Verdict,
    context::Tie,
    effect::same_effect,
    evidence::{Evidence, Support},
    mention::Mention,
    ordinal::Likeness,
    profile::Origin,
    search::Search,
    term::quality,
};
use crate::page::{Attr, Flags, NodeId};

/// The probabilities at which each verdict is given.
mod threshold {
    pub const SURE: f32 = 0.85;
    /// When every word is accounted for, and the other candidates together stay below `RIVALLED`.
    pub const SURE_UNRIVALLED: f32 = 0.65;
    pub const RIVALLED: f32 = 0.08;
    /// For twins together.
    pub const TWINS: f32 = 0.5;
    /// For a hidden element, or one of the wrong kind.
    pub const UNUSABLE: f32 = 0.75;
    /// For all candidates together; below it, the element is absent.
    pub const PRESENT: f32 = 0.15;
}

/// How often a plainly described element is the right one.
const PLAIN: f32 = 0.9;

/// A difference in support that tells two elements apart.
const TELLING: f32 = 0.1;

impl Search<'_> {
    /// `scored` is in rank order.
    pub fn decide(&self, scored: &[Evidence]) -> Ranking {
        let (usable, unusable) = scored.split_at(scored.partition_point(|one| one.is_usable));
        let mass = |holds: &dyn Fn(&Evidence) -> bool| {
            usable.iter().filter(|one| one.veto.is_none() && holds(one)).fold(0.0, |sum, one| sum + one.probability)
        };
        let ranking = |verdict, confidence: f32| Ranking {
            verdict,
            confidence: confidence.min(1.0),
            candidates: usable.iter().map(|one| one.id).collect(),
        };
        let best = usable.iter().find(|one| one.veto.is_none());
        let confidence = best.map_or(0.0, |best| mass(&|one| same_effect(self.page, best.id, one.id)));
        // While "Save" is hidden, it does not become "Save draft".
        let has_shown_twin = |hidden: &Evidence| {
            best.is_some_and(|best| {
                best.wording.is_exact()
                    && self.profile(best.id).caption == self.profile(hidden.id).caption
                    && best.kind_fit.is_none_or(|fit| fit > 0.7)
            })
        };
        let hidden = unusable.iter().find(|one| one.veto.is_none()).filter(|hidden| !has_shown_twin(hidden));
        let is_outdone = |best: &Evidence| {
            hidden.is_some_and(|hidden| {
                hidden.wording.is_exact()
                    && (hidden.score > best.score
                        || hidden.wording.is_quoted && hidden.kind == best.kind && best.wording.starts_alike)
                    && best.wording.leftover > 0
                    && best.wording.recall > 0.0
                    && !best.wording.leftover_number
                    && !same_effect(self.page, hidden.id, best.id)
            })
        };
        if let Some(best) = best.filter(|best| !is_outdone(best)) {
            let twins = self.twins(best, usable);
            let together = mass(&|one| twins.iter().any(|&twin| same_effect(self.page, twin, one.id)));
            let is_unrivalled = mass(&|_| true) - confidence < threshold::RIVALLED && self.is_accounted_for(best);
            let needed = if is_unrivalled { threshold::SURE_UNRIVALLED } else { threshold::SURE };
            if self.ask.all {
                let all = self.all_like(best, usable);
                let together = mass(&|one| all.binary_search(&one.id).is_ok());
                if together >= threshold::TWINS || self.is_plain(best, &[]) {
                    return ranking(Verdict::Sure(all), together);
                }
            } else if twins.len() > 1 && (together >= threshold::TWINS || self.is_plain(best, &[])) {
                return ranking(Verdict::Twins(twins), confidence);
            } else if twins.len() == 1 && self.is_plain(best, usable) {
                return ranking(Verdict::Sure(vec![best.id]), confidence.max(PLAIN));
            } else if twins.len() == 1 && confidence >= needed && !self.is_doubtful(best, usable) {
                return ranking(Verdict::Sure(vec![best.id]), confidence);
            }
        }
        if let Some(hidden) = hidden.filter(|hidden| {
            hidden.probability >= threshold::UNUSABLE
                || self.is_plain(hidden, if best.is_some_and(is_outdone) { &[] } else { usable })
        }) {
            let twins = self.twins(hidden, unusable);
            let verdict = if twins.len() > 1 && self.ask.action == crate::proto::Action::Inspect {
                Verdict::Twins(twins)
            } else {
                Verdict::Sure(vec![hidden.id])
            };
            return ranking(verdict, hidden.probability);
        }
        let is_named = |one: &Evidence| {
            one.veto.is_none() && one.wording.is_exact() && self.required().all(|(_, term)| term.segment == 0)
        };
        let is_absent = mass(&|_| true) + hidden.map_or(0.0, |hidden| hidden.probability) < threshold::PRESENT
            && !usable.iter().any(is_named);
        ranking(if is_absent { Verdict::Absent(self.absence(usable)) } else { Verdict::Unsure }, confidence)
    }

    /// The element, and one of each other thing that the description fits as well, in the page's order.
    pub fn twins(&self, best: &Evidence, others: &[Evidence]) -> Vec<NodeId> {
        let mut twins = vec![best.id];
        for other in others.iter().filter(|other| other.veto.is_none() || other.veto == best.veto) {
            if self.look_alike(best, other)
                && !self.favours(best, other)
                && !twins.iter().any(|&twin| same_effect(self.page, twin, other.id))
            {
                twins.push(other.id);
            }
        }
        twins.sort_unstable();
        twins
    }

    pub fn look_alike(&self, one: &Evidence, other: &Evidence) -> bool {
        let (own, others) = (self.profile(one.id), self.profile(other.id));
        let is_same_sort = (one.kind.is_pressed() && other.kind.is_pressed()) || one.kind == other.kind;
        let is_same_caption = own.caption.eq_ignore_ascii_case(&others.caption)
            && (!own.caption.is_empty()
                || self.page.attr(one.id, Attr::Class) == self.page.attr(other.id, Attr::Class));
        // "Continue" fits "Continue with Google" no better than "Continue with Apple".
        let is_same_part = one.wording.recall >= quality::INFLECTED
            && !one.wording.is_exact()
            && !other.wording.is_exact()
            && one.kind == other.kind
            && one.wording.starts_alike == other.wording.starts_alike
            && one.wording.is_modified == other.wording.is_modified
            && one.wording.leftover.abs_diff(other.wording.leftover) <= 2;
        // "Checkbox in the Comments row" says nothing of what either is called.
        let is_unnamed = |one: &Evidence| self.required().all(|(at, _)| one.supports[at].shown() <= quality::NEAR);
        let is_same_name = one.wording.is_exact() && other.wording.is_exact() && !one.kind.is_read();
        let is_same_build = || {
            let build = |id| (self.page.tag(id), self.page.attr(id, Attr::Class), self.page.input_type(id));
            is_unnamed(one) && is_unnamed(other) && !one.kind.is_read() && build(one.id) == build(other.id)
        };
        is_same_sort && (is_same_caption || is_same_name || is_same_part || is_same_build())
    }

    /// Whether anything in the description is a reason to take one over the other.
    pub fn favours(&self, one: &Evidence, other: &Evidence) -> bool {
        let page = self.page;
        let is_nearer = |own: &Support, others: &Support| {
            let gap =
                |support: &Support| support.near.as_ref().filter(|near| near.tie == Tie::Beside).map(|near| near.gap);
            // Two cards that each say "Smith" are twins, though one card is shorter.
            let each_has_it = own.near.as_ref().zip(others.near.as_ref()).is_some_and(|(own, others)| {
                own.tie == others.tie
                    && own.node != others.node
                    && own.quality < others.quality + TELLING / 2.0
                    && !others.range.contains(&one.id)
                    && others.closeness > own.closeness - TELLING * 3.0
            });
            !each_has_it
                && (own.around() > others.around() + 0.01
                    || gap(own).zip(gap(others)).is_some_and(|(own, others)| own <= 1 && others > own))
        };
        let by_term = |(at, term): (usize, &super::term::Term)| {
            let (own, others) = (&one.supports[at], &other.supports[at]);
            let is_said = others.shown() >= quality::MISSPELLED || (term.segment == 0 && others.own >= quality::GLUED);
            let is_outer = term.segment > 0 || own.origin == Some(Origin::Wrapper);
            own.shown() > others.shown() + TELLING
                || (!is_said
                    && (own.own > others.own.max(if is_outer { others.around() } else { 0.0 }) + TELLING
                        || (is_nearer(own, others) && own.around() > others.own)))
        };
        let ways = |one: &Evidence| {
            [one.count.by_words, one.count.in_list, one.count.by_markup, Some(one.count.in_outer_list)]
                .map(|way| way == Some(true))
        };
        let is_blocked = |id| page.is(id, Flags::COVERED | Flags::INERT);
        let is_better =
            |own: Option<f32>, others: Option<f32>, by| own.zip(others).is_some_and(|(own, others)| own > others + by);
        self.required().any(by_term)
            || is_better(one.kind_fit, other.kind_fit, TELLING * 2.0)
            || is_better(one.place_fit, other.place_fit, TELLING * 1.5)
            || (one.anchor_precision == 1.0 && other.anchor_precision < 1.0)
            || (one.mention >= Mention::Plain && other.mention < Mention::Plain)
            || (one.wording.is_exact()
                && one.wording.is_quoted
                && one.wording.order > other.wording.order
                && other.wording.order < 1.0
                && !other.wording.is_quoted)
            || (one.is_on_side == Some(true) && other.is_on_side == Some(false))
            || ways(one) > ways(other)
            || (!is_blocked(one.id) && is_blocked(other.id))
            || (page.is(one.id, Flags::IN_MODAL) && !page.is(other.id, Flags::IN_MODAL))
            || (!one.wording.is_modified && other.wording.is_modified)
            || (one.kind.is_field() && !page.is(one.id, Flags::ARIA_HIDDEN) && page.is(other.id, Flags::ARIA_HIDDEN))
    }

    /// Every element that the description fits as it fits this one.
    fn all_like(&self, best: &Evidence, scored: &[Evidence]) -> Vec<NodeId> {
        let scope = self.page.subtree(self.ask.scope);
        let mut ids: Vec<NodeId> =
            scored.iter().filter(|other| self.look_alike(best, other)).map(|other| other.id).collect();
        for likeness in [Likeness::Words, Likeness::Markup] {
            self.with_alike(best.id, likeness, &scope, |alike| ids.extend(alike));
        }
        if self.query.required(0).next().is_none() {
            let same_tag = self.page.within(self.ask.scope, self.page.with_tag(self.page.tag(best.id)));
            ids.extend(same_tag.iter().filter(|&&id| super::kind::Kind::of(self.page, id) == best.kind));
        }
        ids.sort_unstable();
        ids.dedup();
        let fits = |other: Evidence| {
            let keeps_up = |(at, _)| {
                let (own, others): (&Support, &Support) = (&best.supports[at], &other.supports[at]);
                others.total() >= own.total().min(quality::GLUED) - TELLING * 1.5
            };
            other.veto.is_none()
                && self.required().all(keeps_up)
                && (other.wording.is_exact() || !best.wording.is_exact())
                && other.kind_fit >= best.kind_fit
                && other.place_fit.zip(best.place_fit).is_none_or(|(others, own)| others > own - TELLING * 1.5)
        };
        ids.retain(|&id| id == best.id || (self.is_allowed(id) && self.is_usable(id) && fits(self.evidence(id))));
        ids
    }
}
