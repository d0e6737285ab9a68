//! Where rules, not the score, say how sure the best element is. A word that is left unexplained keeps it from being
//! an answer, though a model may still choose it. A description that spells it out makes it one.

use super::{
    context::Tie,
    effect::same_effect,
    evidence::{Evidence, Support},
    grammar::Verb,
    kind::{Kind, Want},
    lexicon::concept,
    mention::Mention,
    phrase::{Phrase, Token},
    search::Search,
    term::{SLIGHT, Term, quality},
};
use crate::page::{Flags, Role};

/// A plainly described element is still this many times likelier than any rival.
const LEAD: f32 = 3.0;
/// The least fit, of a kind, a place or an anchor, that leaves no question.
const CLEAR: f32 = 0.7;
const DERIVATIONS: [&str; 14] =
    ["ion", "ions", "ment", "ments", "er", "ers", "or", "al", "ing", "nce", "ive", "ble", "ity", "ly"];

impl Search<'_> {
    /// The description is its whole label, with nothing but the right kind, row and position added.
    pub fn is_plain(&self, one: &Evidence, others: &[Evidence]) -> bool {
        // The "April" of "April 15", where March has a 15 too.
        let tells_it_apart = |at: usize| {
            let is_twin = |other: &&Evidence| self.profile(other.id).caption == self.profile(one.id).caption;
            let lacks_one = |twin: &Evidence| {
                twin.veto.is_some() || self.required().any(|(at, _)| twin.supports[at].total() == 0.0)
            };
            let near = one.supports[at].near.as_ref().filter(|near| near.bears() && near.quality >= quality::INFLECTED);
            let mut twins = others.iter().filter(is_twin).filter(|twin| twin.id != one.id).peekable();
            near.is_some_and(|near| {
                matches!(near.tie, Tie::Heading | Tie::Opener | Tie::Purpose | Tie::Wrapper)
                    || one.mention == Mention::Whole
                    || near.strength() >= CLEAR
            }) && !self.is_next_door(one, at)
                && twins.peek().is_some()
                && twins.all(lacks_one)
        };
        let is_said = |(at, term): (usize, &Term)| match term.segment {
            _ if term.weight <= SLIGHT && one.supports[at].own == 0.0 => true,
            0 => one.supports[at].shown() >= quality::SYNONYM || tells_it_apart(at),
            _ => {
                let is_opener = one.supports[at].near.as_ref().is_some_and(|near| near.tie == Tie::Opener);
                one.supports[at].around() >= CLEAR && (one.anchor_precision == 1.0 || is_opener) || tells_it_apart(at)
            }
        };
        let is_rival = |other: &Evidence| {
            let has_the_words = !one.wording.is_quoted
                || other.wording.recall >= one.wording.recall
                || !one.kind.is_pressed()
                || other.kind == one.kind;
            has_the_words
                && other.veto.is_none()
                && other.score + LEAD.ln() > one.score
                && !same_effect(self.page, one.id, other.id)
        };
        let is_all_state = self.query.state.is_some() && self.required().next().is_none();
        (one.wording.precision == 1.0 && one.wording.recall > 0.0 || is_all_state)
            && one.mention >= Mention::Plain
            && self.required().all(is_said)
            && one.kind_fit.map_or(!one.kind.is_read() || self.query.verb == Some(Verb::Click), |fit| fit >= CLEAR)
            && one.place_fit.is_none_or(|fit| fit > CLEAR)
            && one.is_on_side != Some(false)
            && self
                .query
                .ordinal
                .is_none_or(|nth| one.count.by_words == Some(!self.query.segments[nth.segment].is_excluded))
            && !self.page.is(one.id, Flags::ARIA_HIDDEN)
            && !others.iter().any(is_rival)
    }

    /// Every word is in it or close by, and one of the head's is its own.
    pub fn is_accounted_for(&self, one: &Evidence) -> bool {
        let head = self.required().filter(|(_, term)| term.segment == 0);
        self.query.ordinal.is_none()
            && self.required().all(|(at, _)| one.supports[at].total() >= quality::EMBEDDED)
            && head.into_iter().any(|(at, _)| one.supports[at].own >= quality::EMBEDDED)
            && one.kind_fit.is_none_or(|fit| fit >= CLEAR)
            && one.place_fit.is_none_or(|fit| fit > CLEAR)
    }

    /// Whether a term may well mean another element than this one.
    pub fn is_doubtful(&self, one: &Evidence, others: &[Evidence]) -> bool {
        let caption = &self.profile(one.id).caption;
        // Among the Download links of a list, any word may be the one that says which.
        let is_one_of_many = || {
            let is_twin = |other: &Evidence| other.id != one.id && self.profile(other.id).caption == *caption;
            self.page.item(one.id).is_some() && others.iter().any(is_twin)
        };
        // "Room code" for "Door code".
        let says_another_thing = one.wording.leftover > 0 && one.wording.recall > 0.0;
        let is_unsaid = |token: &Token| token.offset > 0 && !token.is_stop && !self.query.stems.contains(&token.stem);
        let shares_start =
            |phrase: &Phrase| phrase.0.first().is_some_and(|first| self.query.stems.contains(&first.stem));
        let label = self.profile(one.id).phrases.first().map(|(_, phrase)| phrase);
        let says_another_concept = one.wording.leftover_concepts > 0
            || label.is_some_and(|label| shares_start(label) && label.0.iter().any(is_unsaid));
        let unaccounted = self.required().find(|&(at, term)| {
            let support = &one.supports[at];
            // Close is not Reject, and English is not French.
            let has_stand_in = support.around() < quality::NEAR
                && support.own > 0.0
                && support.by_origin.iter().chain([&support.implied]).all(|&quality| quality <= quality::NEAR);
            if has_stand_in
                && one.kind.is_pressed()
                && (term.is_deciding
                    || says_another_thing && one.wording.recall > quality::NEAR
                    || !term.opposites.is_empty() && term.segment == 0)
            {
                return true;
            }
            // "Forgot your password?" for "Forgot your username?", however near the username field is.
            let swaps_a_word = one.kind.is_pressed() && term.segment == 0 && says_another_concept;
            if swaps_a_word && self.is_swapped(term, support, caption) && !is_one_of_many() {
                return true;
            }
            let is_missing =
                support.own < quality::NEAR / 2.0 && !support.near.as_ref().is_some_and(|near| near.bears());
            is_missing && term.weight > 0.3 && (term.concepts.is_empty() && says_another_thing || is_one_of_many())
        });
        // "Green pears" for "red pears", or its row's Delete for "delete red pears".
        let is_unmet = |(term, support): (&Term, &Support)| term.is_modifier && support.own == 0.0;
        // Neither a class such as `validate-password` nor the next field's label makes it the one that confirms.
        let is_only_styled = |(at, term): (usize, &Term)| {
            let support = &one.supports[at];
            term.segment == 0
                && term.concepts.contains(&concept!("confirm"))
                && one.kind.is_field()
                && support.own < quality::EMBEDDED
                && support.implied == 0.0
                && !caption.is_empty()
        };
        // "Share screen" for "Stop sharing screen", or "Month" for "Next month".
        let is_other_act = |(at, term): (usize, &Term)| {
            let support = &one.supports[at];
            term.segment == 0
                && term.weight > SLIGHT
                && support.own == 0.0
                && one.wording.recall > 0.0
                && (self.is_next_door(one, at) || at == 0 && !term.opposites.is_empty() && support.around() == 0.0)
        };
        let names_more =
            says_another_thing && !one.wording.starts_alike || is_one_of_many() && one.anchor_precision < 1.0;
        unaccounted.is_some()
            || one.mention == Mention::Doubtful
            || self.is_other_name(one)
            || self.lacks_part_of_key(one)
            || one.kind == Kind::Text
                && self.page.descendants(one.id).any(|inner| self.page.role(inner) == Role::Button)
            || self.required().next().is_some()
                && self.required().all(|(at, _)| one.supports[at].total() == 0.0)
                && !caption.is_empty()
            || self.required().any(is_only_styled)
            || one.kind.is_pressed() && self.required().any(is_other_act)
            || one.kind == Kind::Button
                && self.query.want() == Some(Want::Section)
                && !self.names_its_kind(one)
                && !self.profile(one.id).looks.opens
            || names_more && self.query.terms.iter().zip(&one.supports).any(is_unmet) && !self.is_around(one)
    }

    /// `web-eu` for `web-us`.
    fn lacks_part_of_key(&self, one: &Evidence) -> bool {
        self.query.keys.iter().any(|key| {
            let parts = || self.required().filter(|(_, term)| key.includes(term));
            parts().any(|(at, _)| one.supports[at].total() == 0.0)
                && parts().any(|(at, _)| one.supports[at].around() >= CLEAR)
        })
    }

    /// Whether it has the term only from the label of another button.
    fn is_next_door(&self, one: &Evidence, at: usize) -> bool {
        let near =
            one.supports[at].near.as_ref().filter(|near| near.tie == Tie::Beside && !self.query.terms[at].is_deciding);
        near.is_some_and(|near| self.page.lineage(near.node).take(3).any(|outer| self.page.role(outer) == Role::Button))
    }

    /// "Nigeria" for "Niger": its whole label only starts as the word does, and not as a word that is made from it.
    fn is_other_name(&self, one: &Evidence) -> bool {
        let label = self.profile(one.id).caption.to_ascii_lowercase();
        self.required().any(|(at, term)| {
            let shared = label.bytes().zip(term.text.bytes()).take_while(|(one, other)| one == other).count();
            let is_derived = |word: &str| DERIVATIONS.iter().any(|ending| word[shared..].ends_with(ending));
            let ends_otherwise = shared + 1 == label.len().max(term.text.len()) && !self.profile(one.id).has_sense();
            let shown = one.supports[at].shown();
            (shown == quality::DERIVED || shown == quality::MISSPELLED && ends_otherwise)
                && label.bytes().all(|byte| byte.is_ascii_alphabetic())
                && !(term.text.is_ascii() && (is_derived(&label) || is_derived(&term.text)))
        })
    }

    /// Whether the element's row says the description's modifiers.
    fn is_around(&self, one: &Evidence) -> bool {
        let row = self.page.item(one.id).map(|item| super::stems(&self.page.text(item, 400))).unwrap_or_default();
        self.query.terms.iter().filter(|term| term.is_modifier).all(|term| row.contains(&term.forms[0][0].stem))
    }

    /// The label lacks the term, or has only the first word of it.
    fn is_swapped(&self, term: &Term, support: &Support, caption: &str) -> bool {
        let has = |token: &Token| super::stems(caption).contains(&token.stem);
        match &term.forms[0][..] {
            [_] => !term.concepts.is_empty() && support.own == 0.0 && support.near.is_some(),
            [first, .., last] => has(first) && !has(last) && !last.senses.is_empty() && !last.is_stop,
            [] => false,
        }
    }
}
