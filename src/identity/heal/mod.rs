//! Finds a stored element that has itself changed, by weighing what is left of its fingerprint.
//!
//! Whatever the weights say, the `candidates` exclude what it cannot have become. Of the rest, it refuses a winner that
//! has only its surroundings to show, and one that is not well ahead of another that does something else.

mod candidates;

use super::{Fingerprint, Scene};
use crate::page::{NodeId, widgets::same_effect};

/// A way in which an element can resemble the stored one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Clue {
    SameName,
    /// Others had that name too.
    CommonName,
    LikeName,
    /// Each name has words that the other lacks, and neither its path nor a handle vouches for it.
    ExchangedWords,
    /// For a field, the name under which its value is sent.
    SameDestination,
    LikePath,
    LikeDestination,
    /// Both lead somewhere; this is how far they differ.
    OtherDestination,
    SameHandle,
    LikeHandle,
    OtherHandle,
    SameLabel,
    SameIcon,
    OtherKind,
    Setting,
    SameRow,
    Adjacency,
    Hidden,
}

impl Clue {
    pub const COUNT: usize = Self::Hidden as usize + 1;

    /// It is about the element itself, not about where it stands.
    fn is_own(self) -> bool {
        (self as usize) < Self::Setting as usize
    }
}

/// An element that the stored one may have become.
#[derive(Debug, Clone)]
pub struct Candidate {
    pub id: NodeId,
    /// Where it leads, if that says what it does.
    pub(in crate::identity) destination: Option<String>,
    /// Each from 0 to 1.
    pub clues: [f32; Clue::COUNT],
}

impl Candidate {
    pub(in crate::identity) fn with(mut self, clues: impl IntoIterator<Item = (Clue, f32)>) -> Self {
        clues.into_iter().for_each(|(clue, strength)| self.clues[clue as usize] = strength);
        self
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Weights {
    pub clues: [(Clue, f32); Clue::COUNT],
    /// The least that a healed element scores by its own clues.
    pub own: f32,
    /// The least that it scores in all.
    pub enough: f32,
    /// How far it must be ahead of any that does something else.
    pub lead: f32,
}

impl Weights {
    pub const BUILT_IN: Self = Self {
        clues: [
            (Clue::SameName, 4.0),
            (Clue::CommonName, 3.0),
            (Clue::LikeName, 4.0),
            (Clue::ExchangedWords, -0.75),
            (Clue::SameDestination, 1.5),
            (Clue::LikePath, 2.5),
            (Clue::LikeDestination, 2.0),
            (Clue::OtherDestination, -1.0),
            (Clue::SameHandle, 3.0),
            (Clue::LikeHandle, 2.0),
            (Clue::OtherHandle, -1.5),
            (Clue::SameLabel, 4.0),
            (Clue::SameIcon, 3.0),
            (Clue::SameRow, 2.0),
            (Clue::OtherKind, -0.25),
            (Clue::Setting, 4.0),
            (Clue::Adjacency, 2.5),
            (Clue::Hidden, -1.5),
        ],
        own: 2.0,
        enough: 6.5,
        lead: 1.0,
    };

    fn score(&self, candidate: &Candidate, counts: impl Fn(Clue) -> bool) -> f32 {
        let counted = self.clues.iter().filter(|&&(clue, _)| counts(clue));
        counted.map(|&(clue, weight)| weight * candidate.clues[clue as usize]).sum()
    }

    pub(in crate::identity) fn own_score(&self, candidate: &Candidate) -> f32 {
        self.score(candidate, Clue::is_own)
    }

    /// It would do by its own clues, or nearly.
    pub(in crate::identity) fn is_mistakable(&self, candidate: &Candidate) -> bool {
        self.own_score(candidate) >= self.own - self.lead
    }

    pub fn choose(&self, scene: Scene, candidates: &[Candidate]) -> Option<NodeId> {
        let page = scene.page;
        let plausible = candidates.iter().filter(|candidate| self.own_score(candidate) >= self.own);
        let mut scored: Vec<(f32, &Candidate)> =
            plausible.map(|candidate| (self.score(candidate, |_| true), candidate)).collect();
        scored.sort_by(|one, other| other.0.total_cmp(&one.0));
        let &(score, best) = scored.first()?;
        let is_rival = |other: &Candidate| {
            !page.contains(best.id, other.id)
                && !page.contains(other.id, best.id)
                && !same_effect(page, best.id, other.id)
                && (best.destination.is_none() || best.destination != other.destination)
        };
        let mut close = scored.iter().take_while(|(other, _)| score - other < self.lead);
        (score >= self.enough && !close.any(|(_, other)| is_rival(other))).then_some(best.id)
    }
}

impl Fingerprint {
    pub fn heal(&self, scene: Scene) -> Option<NodeId> {
        Weights::BUILT_IN.choose(scene, &self.candidates(scene))
    }

    /// The same for a value, whose old text says nothing of what it has become.
    pub fn heal_value(&self, scene: Scene) -> Option<NodeId> {
        let mut candidates = self.candidates(scene);
        candidates.retain(|candidate| {
            [Clue::SameLabel, Clue::SameHandle].iter().any(|&clue| candidate.clues[clue as usize] > 0.0)
        });
        Weights::BUILT_IN.choose(scene, &candidates)
    }

    /// The elements that are most like it, the likeliest first.
    pub fn likeliest(&self, scene: Scene, most: usize) -> Vec<NodeId> {
        let mut resemblers = self.resemblers(scene);
        resemblers
            .sort_by(|one, other| Weights::BUILT_IN.own_score(other).total_cmp(&Weights::BUILT_IN.own_score(one)));
        resemblers.iter().map(|one| one.id).take(most).collect()
    }

    /// Nothing that shows is even like it.
    pub fn is_gone(&self, scene: Scene) -> bool {
        !self.candidates(scene).iter().any(|candidate| scene.page.is_visible(candidate.id))
    }
}
