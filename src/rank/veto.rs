//! The rules that refuse an element whatever its score.
//!
//! One unsupported deciding word outweighs any amount of agreement: "Delete for Oranges" is not the Delete of the
//! only row that is left, and "Sign in" is not "Sign out".

use super::{
    context::{Near, Tie},
    evidence::{Evidence, Support},
    grammar::Place,
    kind::{Kind, Looks, Want},
    mention::Mention,
    phrase::{Phrase, Token},
    profile::Origin,
    search::Search,
    term::{Term, quality},
    words::Style,
};
use crate::{
    page::{Flags, NodeId, Region},
    proto::Action,
};

/// The terms are given by number.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Veto {
    Opposite(usize),
    Negated,
    Excluded,
    /// A number, a name or quoted text is neither in it nor around it.
    Unsupported(usize),
    /// The term belongs to another row, card or section.
    Elsewhere(usize),
    /// It has the words, in another identifier, order or unit.
    OtherName,
    /// Its twin has what the description says to tell them apart.
    Outdone,
    State,
    Position,
    Region,
    Kind,
    /// Its twin is on top of it.
    Covered,
    /// Its label goes on where another's ends with the description.
    Longer,
    /// It is to be read, and only labels the value.
    Label,
}

impl Search<'_> {
    pub fn veto(&self, one: &Evidence) -> Option<Veto> {
        let opposite = self.required().find(|&(at, term)| {
            term.segment == 0 && (self.opposes(one, at, term) || self.heading_opposes(one, at, term))
        });
        // "Select all" starts with a verb that counts for nothing, except against "Deselect all".
        let verb = self.query.terms.first().filter(|verb| self.query.verb.is_some() && !verb.is_required());
        let undoes = |verb: &&Term| {
            one.kind.is_pressed()
                && one.wording.leftover == 1
                && !one.wording.starts_alike
                && self.opposes(one, 0, verb)
        };
        let opposite = opposite.or(verb.filter(undoes).map(|verb| (0, verb)));
        let lacking = || self.required().find_map(|(at, term)| self.lacks(one, at, term));
        let is_strict = |place: &&Place| matches!(place, Place::In(Region::HEADER | Region::FOOTER | Region::DIALOG));
        let is_misplaced = || {
            let is_at_foot =
                || self.index.region(self.page, one.id).contains(Region::FOOTER) && self.depth_in_page(one.id) > 0.5;
            self.query.places.iter().filter(is_strict).any(|&place| self.place_fit(place, one.id) == 0.0)
                || (self.query.places.contains(&Place::Top)
                    && !self.query.places.contains(&Place::In(Region::FOOTER))
                    && is_at_foot())
        };
        // Where each character is a word, a negation takes several.
        let is_brief = || one.wording.leftover <= if self.profile(one.id).caption.contains(' ') { 2 } else { 5 };
        let checks = [
            (one.wording.is_negated && is_brief() && !one.kind.is_read(), Veto::Negated),
            (one.mention == Mention::Other, Veto::OtherName),
            (!self.is_in_state(one.id), Veto::State),
            (self.is_excluded(one), Veto::Excluded),
            (self.is_miscounted(one) || self.is_the_anchor(one), Veto::Position),
            (is_misplaced(), Veto::Region),
            (
                one.kind_fit == Some(0.0)
                    && !(one.wording.is_exact() && one.wording.is_quoted && self.names_its_kind(one)),
                Veto::Kind,
            ),
        ];
        opposite
            .map(|(at, _)| Veto::Opposite(at))
            .or_else(lacking)
            .or(checks.into_iter().find_map(|(holds, veto)| holds.then_some(veto)))
    }

    /// The kind word is part of its label, as in "Credit card".
    pub fn names_its_kind(&self, one: &Evidence) -> bool {
        self.query
            .terms
            .iter()
            .zip(&one.supports)
            .any(|(term, support)| term.is_kind && term.segment == 0 && support.shown() >= quality::INFLECTED)
    }

    fn opposes(&self, one: &Evidence, at: usize, term: &Term) -> bool {
        let is_asked = |token: &Token| {
            self.query.terms.iter().any(|other| {
                other.forms.iter().flatten().any(|word| word.stem == token.stem) || token.senses.any_of(&other.concepts)
            })
        };
        let mut labels = self
            .profile(one.id)
            .phrases
            .iter()
            .filter(|(origin, phrase)| *origin <= Origin::Label && phrase.0.len() <= 8);
        // A password input is one, whatever stands before it.
        !(one.kind.is_field() && one.supports[at].implied >= quality::GLUED)
            && one.supports[at].by_origin[..=Origin::Label as usize]
                .iter()
                .all(|&quality| quality < quality::MISSPELLED)
            && labels.any(|(_, phrase)| phrase.0.iter().any(|token| term.is_opposed_by(token) && !is_asked(token)))
    }

    /// The Street under "Home address" is not the work street.
    fn heading_opposes(&self, one: &Evidence, at: usize, term: &Term) -> bool {
        let has_opposite = !term.opposites.is_empty() || term.forms[0][0].pole.is_some();
        let is_lacking = one.kind.is_field() && one.wording.precision == 1.0 && one.supports[at].total() == 0.0;
        let heading = (has_opposite && is_lacking).then(|| self.page.heading(one.id)).flatten();
        heading.is_some_and(|heading| {
            let words = Phrase::new(&self.page.text(heading, 80), Style::Prose);
            words.0.len() <= 3 && words.0.iter().any(|token| term.is_opposed_by(token))
        })
    }

    fn lacks(&self, one: &Evidence, at: usize, term: &Term) -> Option<Veto> {
        let support = &one.supports[at];
        let is_counted = self.query.ordinal.is_some_and(|ordinal| ordinal.segment == term.segment);
        let is_supported = |support: &Support| {
            support.own >= quality::NEAR
                || support.near.as_ref().is_some_and(|near| near.tie != Tie::Foreign && near.quality >= quality::NEAR)
        };
        let is_adjacent = self.is_spatial(term.segment)
            && self.rows_on(term.segment).is_none()
            && support.near.as_ref().is_some_and(|near| near.gap <= 1);
        // A near miss of a name is another name.
        let is_exactly_there = support.own.max(support.shown()) >= quality::EMBEDDED * Origin::Link.trust()
            || support.near.as_ref().is_some_and(|near| {
                let is_markup = near.tie == Tie::Wrapper && near.quality < quality::MISSPELLED && term.text.len() <= 2;
                near.bears() && near.quality > quality::NEAR && !is_markup
            });
        // Without capitals, a name is an anchor's word that the lexicon does not know.
        let may_be_name = || {
            let is_all_missing = self
                .required()
                .filter(|(_, other)| other.segment == term.segment)
                .all(|(at, _)| !is_supported(&one.supports[at]));
            term.segment > 0
                && !is_counted
                && !is_supported(support)
                && (support.is_foreign() || term.concepts.is_empty())
                && (is_all_missing || support.is_foreign())
                && self.page.item(one.id).is_some()
        };
        let is_own_number = term.segment == 0
            && term.forms[0][0].is_number
            && support.own == 0.0
            && one.wording.leftover_number
            && (one.wording.recall > 0.0 || !one.kind.is_read());
        let lacks_means = term.is_means && support.own < quality::NEAR;
        let fails = is_own_number || lacks_means || (term.is_deciding && !is_exactly_there) || may_be_name();
        (fails && !is_adjacent).then(|| if support.is_foreign() { Veto::Elsewhere(at) } else { Veto::Unsupported(at) })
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
        // "Password" beside "Confirm password", or a field that has only a synonym of the other's label.
        let is_synonym =
            one.wording.is_exact() && one.wording.recall < quality::INFLECTED && other.wording.recall == 1.0;
        let is_synonym = is_synonym || one.wording.recall == 0.0 && one.wording.leftover > 2;
        let stops_short =
            one.wording.precision == 1.0 && one.wording.recall < quality::GLUED || is_synonym && one.kind.is_field();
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

    fn is_excluded(&self, one: &Evidence) -> bool {
        self.query.segments.iter().enumerate().filter(|(_, segment)| segment.is_excluded).any(|(number, segment)| {
            let mut terms = self
                .query
                .terms
                .iter()
                .zip(&one.supports)
                .filter(|(term, _)| term.segment == number && term.is_required())
                .peekable();
            let is_around = |near: &Near| match near.tie {
                // In "Closed orders, not Open orders", the link next door is what is excluded.
                Tie::Beside if segment.relation.is_none() && self.is_in_peer(near.node, one) => false,
                Tie::Beside => near.strength() > 0.7 && (near.gap <= 1 || segment.relation.is_some()),
                _ => near.strength() > 0.4,
            };
            let has_all = |(_, support): (&Term, &Support)| {
                support.own > quality::EMBEDDED || support.near.as_ref().is_some_and(is_around)
            };
            match terms.peek() {
                Some(_) => terms.all(has_all),
                None if let Some(place) = segment.place => self.place_fit(place, one.id) > 0.7,
                None if segment.want == Some(Want::Value) => self.profile(one.id).is_value,
                None => segment.want.is_some_and(|want| {
                    want.fit(one.kind, Looks::default()) == 1.0
                        || want.region().is_some_and(|region| self.index.region(self.page, one.id).contains(region))
                }),
            }
        })
    }

    /// Whether a text is in a control that has one of the head's words too.
    fn is_in_peer(&self, text: NodeId, one: &Evidence) -> bool {
        let control = self.page.lineage(text).take(5).find(|&outer| self.page.is_control(outer));
        let has_head =
            |control| self.query.required(0).any(|term| self.own_support(term, self.profile(control)).own > 0.0);
        control.is_some_and(|control| control != one.id && has_head(control))
    }

    /// The tab after Overview is not Overview. A field, though, does stand under its own label.
    fn is_the_anchor(&self, one: &Evidence) -> bool {
        let is_its_name = |(at, term): (usize, &Term)| {
            self.is_spatial(term.segment) && one.supports[at].by_origin[Origin::Name as usize] >= quality::INFLECTED
        };
        let is_in_sequence = self.query.segments.get(1).is_some_and(|anchor| anchor.is_sequence);
        let mut named = self.required().filter(|(_, term)| term.segment <= 1).peekable();
        (one.kind.is_pressed() || one.kind == Kind::Field && is_in_sequence)
            && one.wording.precision == 1.0
            && self.query.ordinal.is_none()
            && named.peek().is_some()
            && named.all(is_its_name)
    }

    fn is_miscounted(&self, one: &Evidence) -> bool {
        let Some(ordinal) = self.query.ordinal else { return false };
        let count = &one.count;
        if self.query.segments[ordinal.segment].is_excluded {
            return count.by_words.or(count.in_list) != Some(false);
        }
        let is_alone = count.by_words.is_none() && matches!(ordinal.position, 1 | -1);
        let is_elsewhere = !(count.holds() || is_alone && count.in_list.is_none());
        match ordinal.segment {
            0 if one.wording.is_exact() => !count.by_words.unwrap_or(is_alone),
            0 => is_elsewhere,
            _ if self.query.segments[ordinal.segment].want == Some(Want::Row) && count.in_list.is_some() => {
                count.in_list == Some(false)
            }
            _ => is_elsewhere,
        }
    }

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
}
