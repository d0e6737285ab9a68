//! What keeps the best element from being a sure answer, though nothing rules it out. A model may still choose it.

use super::{
    evidence::{Evidence, Support},
    phrase::Token,
    search::Search,
    term::{Term, quality},
};

impl Search<'_> {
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
        let unaccounted = self.required().find(|&(at, term)| {
            let support = &one.supports[at];
            // Close is not Reject, and English is not French.
            let has_stand_in = support.around() < quality::NEAR
                && support.own > 0.0
                && support.by_origin.iter().chain([&support.implied]).all(|&quality| quality <= quality::NEAR);
            if has_stand_in
                && one.kind.is_pressed()
                && (term.is_deciding || !term.opposites.is_empty() && term.segment == 0)
            {
                return true;
            }
            // "Forgot your password?" for "Forgot your username?", however near the username field is.
            let swaps_a_word = one.kind.is_pressed() && term.segment == 0 && one.wording.leftover_concepts > 0;
            if swaps_a_word && self.is_swapped(term, support, caption) && !is_one_of_many() {
                return true;
            }
            let is_missing =
                support.own < quality::NEAR / 2.0 && !support.near.as_ref().is_some_and(|near| near.bears());
            is_missing && term.weight > 0.3 && (term.concepts.is_empty() && says_another_thing || is_one_of_many())
        });
        unaccounted.is_some()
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
