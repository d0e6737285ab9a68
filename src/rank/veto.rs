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
use crate::page::{NodeId, Region};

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
}
