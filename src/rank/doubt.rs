//! What keeps the best element from being a sure answer, though nothing rules it out. A model may still choose it.

use super::{evidence::Evidence, search::Search, term::quality};

impl Search<'_> {
    /// The number of a term that may well mean another element than this one.
    pub fn doubt(&self, one: &Evidence, others: &[Evidence]) -> Option<usize> {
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
            let is_missing = support.own < quality::NEAR / 2.0 && !support.near.as_ref().is_some_and(|near| near.bears());
            is_missing && term.weight > 0.3 && (term.concepts.is_empty() && says_another_thing || is_one_of_many())
        });
        unaccounted.map(|(at, _)| at)
    }
}
