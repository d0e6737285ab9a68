//! The refusals that compare two candidates. Those that look at one alone are in `veto`.

use super::{
    context::Tie,
    evidence::Evidence,
    kind::Want,
    mention::Mention,
    profile::Origin,
    search::Search,
    term::{Term, quality},
    veto::Veto,
};
use crate::{page::Flags, proto::Action};

impl Search<'_> {
    /// Refuses an element for the sake of another: a twin that is closer to the anchor or on top of it, one with the
    /// very label, or the value that it labels.
    pub fn veto_the_outdone(&self, candidates: &mut [Evidence]) {
        for at in 0..candidates.len() {
            let one = &candidates[at];
            let others =
                candidates.iter().filter(|other| other.is_usable && other.veto.is_none() && other.id != one.id);
            let veto = one.veto.or_else(|| others.into_iter().find_map(|other| self.displaced_by(one, other)));
            candidates[at].veto = veto;
        }
        for (at, _) in self.required().filter(|(_, term)| term.segment > 0 && term.is_deciding) {
            let strengths: Vec<(f32, &str)> = candidates
                .iter()
                .map(|one| {
                    (
                        if one.is_usable && one.veto.is_none() { one.supports[at].total() } else { 0.0 },
                        self.profile(one.id).caption.as_str(),
                    )
                })
                .collect();
            for one in candidates.iter_mut().filter(|one| one.veto.is_none()) {
                let (own, caption) = (one.supports[at].total(), &self.profile(one.id).caption);
                if strengths.iter().any(|&(other, same)| other > own + 0.3 && same == caption) {
                    one.veto = Some(Veto::Elsewhere(at));
                }
            }
        }
    }

    fn displaced_by(&self, one: &Evidence, other: &Evidence) -> Option<Veto> {
        let is_blocked = |id| self.page.is(id, Flags::COVERED | Flags::INERT);
        let keeps_up = || self.required().all(|(at, _)| other.supports[at].total() >= one.supports[at].total() * 0.9);
        let (own, others) = (self.profile(one.id), self.profile(other.id));
        if is_blocked(one.id) && !is_blocked(other.id) && own.caption == others.caption && own.kind == others.kind {
            return (self.query.ordinal.is_none() && keeps_up()).then_some(Veto::Covered);
        }
        let is_its_part = one.kind.is_read() && other.kind.is_pressed() && self.page.contains(other.id, one.id);
        if is_its_part
            && other.wording.is_exact()
            && one.supports.iter().all(|support| support.by_origin[Origin::Name as usize] == 0.0)
            && other.kind_fit >= one.kind_fit
        {
            return Some(Veto::Outdone);
        }
        // The OK on a banner is not the Save that the banner covers.
        let is_stand_in = one.wording.recall <= quality::NEAR && one.wording.leftover > 0 && one.kind.is_pressed();
        let is_covered_one = is_blocked(other.id) && other.wording.is_exact() && other.wording.is_quoted;
        if is_stand_in && is_covered_one && own.kind == others.kind && self.query.segments.len() == 1 {
            return Some(Veto::Outdone);
        }
        let is_twin = own.caption == others.caption && own.kind == others.kind && !is_blocked(other.id);
        if is_twin && other.mention == Mention::Whole && self.query.ordinal.is_none() && !self.ask.all {
            let is_lacking = |(at, _): (usize, _)| other.supports[at].total() > 0.4 && one.supports[at].total() == 0.0;
            let is_worse = one.mention < Mention::Whole && (one.anchor_precision < 1.0 || one.mention < Mention::Plain);
            let is_as_good = keeps_up() && other.place_fit >= one.place_fit && other.is_on_side != Some(false);
            if is_as_good && (is_worse || self.required().any(is_lacking)) {
                return Some(Veto::Outdone);
            }
        }
        // Its word is in the twin's form or group, and it is not.
        let is_borrowed = |(at, _): (usize, _)| {
            let nears = one.supports[at].near.as_ref().zip(other.supports[at].near.as_ref());
            nears.is_some_and(|(own, others)| {
                own.tie == Tie::Beside
                    && matches!(others.tie, Tie::Purpose | Tie::Wrapper)
                    && others.quality == quality::SAME
                    && others.range.contains(&own.node)
                    && !others.range.contains(&one.id)
            })
        };
        if is_twin
            && self.query.ordinal.is_none()
            && self.required().any(is_borrowed)
            && keeps_up()
            && self.required().all(|(_, term)| !self.is_spatial(term.segment))
        {
            return Some(Veto::Outdone);
        }
        let goes_on = one.wording.recall >= quality::INFLECTED && one.wording.leftover > 0 && !one.kind.is_read();
        let is_whole = other.wording.is_exact() && other.wording.is_quoted && !is_blocked(other.id);
        // "Password" beside "Confirm password", or a field that has a synonym of the other's label, or none of it.
        let is_synonym =
            one.wording.is_exact() && one.wording.recall < quality::INFLECTED && other.wording.recall == 1.0;
        let is_unrelated = one.wording.recall == 0.0 && one.wording.leftover > 2;
        let stops_short = one.wording.precision == 1.0 && one.wording.recall < quality::GLUED
            || (is_synonym || is_unrelated) && one.kind.is_field();
        if stops_short
            && is_whole
            && own.kind == others.kind
            && self.query.segments.len() == 1
            && self.query.ordinal.is_none()
        {
            return (!self.ask.all && !self.page.is(one.id, Flags::IN_MODAL)).then_some(Veto::Outdone);
        }
        if goes_on && is_whole && own.kind == others.kind && !self.page.is(one.id, Flags::IN_MODAL) {
            let tie = |one: &Evidence, at: usize| one.supports[at].near.as_ref().map(|near| near.tie);
            let is_better_placed = |(at, term): (usize, &Term)| {
                term.segment > 0
                    && matches!(tie(one, at), Some(Tie::Heading | Tie::Purpose))
                    && tie(other, at) == Some(Tie::Beside)
            };
            let is_as_good = self.query.ordinal.is_none()
                && keeps_up()
                && !self.required().any(is_better_placed)
                && other.place_fit >= one.place_fit;
            return (is_as_good && !self.ask.all && !self.page.is(other.id, Flags::ARIA_HIDDEN))
                .then_some(Veto::Longer);
        }
        let wants_value =
            self.ask.action == Action::Read && !matches!(self.query.want(), Some(Want::Label | Want::Heading));
        let labels_it =
            || others.is_value && !own.is_value && other.id > one.id && self.index.words_in(one.id..other.id) <= 2;
        (wants_value && one.kind.is_read() && one.wording.is_exact() && other.wording.is_exact() && labels_it())
            .then_some(Veto::Label)
    }
}
