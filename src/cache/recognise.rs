//! Finds a stored element that has not itself changed, wherever it has moved.
//!
//! It refuses an element in another row, column or dialog, one without its cues, one that was the stored element's
//! twin, and any choice between new twins that nothing in the fingerprint decides.

use std::borrow::Cow;

use super::{
    Fingerprint, Follows, Scene,
    fingerprint::Twins,
    look::{COMPANION, Look, is_adjacency},
    row::Fit,
    survey::Named,
    wording::{differ_in_number, leads_away, same_place},
};
use crate::{
    page::{Attr, Flags, NodeId, ROOT},
    rank::same_effect,
    selector::Reading,
};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Sighting {
    One(NodeId),
    /// Several are as good as each other.
    Several(Vec<NodeId>),
    Nothing,
}

impl Fingerprint {
    pub fn recognise(&self, scene: Scene, follows: Follows) -> Sighting {
        if follows == Follows::Position {
            return self.at_position(scene);
        }
        let lookalikes = self.lookalikes(scene, &scene.fellows(&self.look), follows);
        let with = |wanted: Fit| lookalikes.iter().filter(move |(_, fit)| *fit == wanted).map(|&(id, _)| id);
        let mut found: Vec<NodeId> = with(Fit::Whole).collect();
        if found.is_empty() {
            found = with(Fit::Changed).collect();
        }
        if let Some(twins) = &self.twins {
            found = self.among_twins(scene, twins, found);
        }
        found.retain(|&id| !self.look.has_other_handle(&scene.look(id)));
        self.choose(scene, found)
    }

    /// The one element that the stored path and selector lead to, if it has the fingerprint's look.
    pub fn locate(&self, scene: Scene) -> Option<NodeId> {
        let page = scene.page;
        let only = |selector: &str, root| match Reading::selector(selector).ok()?.select(page, root).ok()?[..] {
            [id] => Some(id),
            _ => None,
        };
        let root = self.path.iter().try_fold(ROOT, |root, step| {
            page.children(only(&step.selector, root)?).find(|&child| page.root(child) == child)
        })?;
        only(&self.selector, root)
            .filter(|&id| page.contains(scene.scope, id) && self.fits(scene, id, Follows::Content))
    }

    /// Whether this element has the fingerprint's look and row. It says nothing of rivals.
    pub fn fits(&self, scene: Scene, id: NodeId, follows: Follows) -> bool {
        let look = scene.look(id);
        match follows {
            Follows::Position => self.look.is_kind_of(&look),
            _ => self.has_look(scene, id, &look, follows) && self.row_fit(scene, id, &look) >= Fit::Changed,
        }
    }

    /// Whether the element leads where the stored one did.
    pub fn leads_like(&self, scene: Scene, id: NodeId) -> bool {
        self.is_told_by_destination() && same_place(&self.look.destination, &scene.destination(id))
    }

    pub(super) fn is_told_by_destination(&self) -> bool {
        leads_away(&self.look.destination) && !self.shares_destination
    }

    /// Whether all that was noted of the element is still so, as it must be on another route.
    pub fn is_unchanged(&self, scene: Scene, id: NodeId) -> bool {
        let setting = scene.setting(id);
        self.look == scene.look(id) && self.setting.iter().all(|fact| is_adjacency(fact) || setting.contains(fact))
    }

    fn has_look(&self, scene: Scene, id: NodeId, look: &Look, follows: Follows) -> bool {
        match follows {
            Follows::Label if !self.look.label.is_empty() => {
                self.look.is_kind_of(look) && self.look.label == look.label
            }
            _ if self.is_recounted(scene, id, &look.name) => {
                self.look.is_like(&Look { name: self.look.name.clone(), ..look.clone() })
            }
            _ => self.look.is_like(look),
        }
    }

    /// Whether a link's name is the stored one but for the count in a badge.
    fn is_recounted(&self, scene: Scene, id: NodeId, name: &str) -> bool {
        let (page, old) = (scene.page, &self.look.name);
        let is_badge = |words| page.raw_text(words).trim().trim_matches(['(', ')', '+']).parse::<u32>().is_ok();
        let has_number = |words| page.raw_text(words).contains(|c: char| c.is_ascii_digit());
        old.contains(|c: char| c.is_ascii_digit())
            && old.contains(char::is_alphabetic)
            && self.is_told_by_destination()
            && self.row.is_none()
            && page.words_in(id).any(is_badge)
            && page.words_in(id).filter(|&words| has_number(words)).count() == 1
            && differ_in_number(old, name)
    }

    /// The elements with its look, each with how well its row fits.
    pub(super) fn lookalikes(&self, scene: Scene, fellows: &[Cow<Named>], follows: Follows) -> Vec<(NodeId, Fit)> {
        let by_label = follows == Follows::Label && !self.look.label.is_empty();
        let named = fellows.iter().filter(|other| {
            by_label
                || other.name.eq_ignore_ascii_case(&self.look.name)
                || self.is_recounted(scene, other.id, &other.name)
        });
        let looks = named
            .map(|other| (other.id, scene.look_of(other)))
            .filter(|(id, look)| self.has_look(scene, *id, look, follows));
        looks.map(|(id, look)| (id, self.row_fit(scene, id, &look))).collect()
    }

    /// How well its row fits, if its dialog, column and cues are the stored one's.
    pub(super) fn row_fit(&self, scene: Scene, id: NodeId, look: &Look) -> Fit {
        let fit = self.own_row_fit(scene, id, look);
        let is_in_place = fit != Fit::None
            && self.dialog.as_ref().is_none_or(|dialog| dialog.admits(scene, id))
            && self
                .column
                .as_ref()
                .is_none_or(|column| scene.column(id).is_some_and(|now| now.eq_ignore_ascii_case(column)))
            && self.cues.iter().all(|cue| cue.stands_by(scene.page, id, self.row.is_some()));
        if is_in_place { fit } else { Fit::None }
    }

    fn own_row_fit(&self, scene: Scene, id: NodeId, look: &Look) -> Fit {
        let Some(row) = &self.row else { return Fit::Whole };
        // A destination says which row it is, unless it may do so by a row's number, or another row had it too.
        let destination = &self.look.destination;
        let is_index = |part: &str| (1..=3).contains(&part.len());
        let identifies = self.is_told_by_destination()
            && same_place(destination, &look.destination)
            && !destination.split(|c: char| !c.is_ascii_digit()).any(is_index)
            && !row.strict
            && self.twins.is_none()
            && !row.shares_destination;
        if identifies { Fit::Whole } else { row.fit(scene.page, id) }
    }

    /// Those of `found` that are the element rather than one of the twins that it had.
    fn among_twins(&self, scene: Scene, twins: &Twins, mut found: Vec<NodeId>) -> Vec<NodeId> {
        if twins.telling.iter().any(|fact| fact.starts_with(COMPANION)) {
            found.retain(|&id| twins.admits(scene, id));
            return found;
        }
        let none_left = found.len() >= twins.count;
        let counts = |fact: &&String| none_left || !is_adjacency(fact);
        let held = |id| {
            let facts = scene.facts(id);
            twins.telling.iter().filter(counts).filter(|fact| facts.contains(fact)).count()
        };
        let held: Vec<usize> = found.iter().map(|&id| if twins.telling.is_empty() { 0 } else { held(id) }).collect();
        match held.iter().max() {
            Some(&most) if most > 0 => {
                found.into_iter().zip(held).filter(|&(_, held)| held == most).map(|(id, _)| id).collect()
            }
            // Nothing but order ever told them apart, so order decides while they all stand as they did.
            _ => {
                let stands = |id: &NodeId| {
                    let setting = scene.setting(*id);
                    self.setting.iter().all(|fact| !is_adjacency(fact) || setting.contains(fact))
                };
                found
                    .get(twins.index)
                    .copied()
                    .filter(|_| found.len() == twins.count)
                    .filter(stands)
                    .into_iter()
                    .collect()
            }
        }
    }

    /// Of several with its look and row: one that shows, and then the one in its setting.
    fn choose(&self, scene: Scene, mut found: Vec<NodeId>) -> Sighting {
        let page = scene.page;
        let shows = |&id: &NodeId| page.is_visible(id) && !page.is(id, Flags::COVERED);
        let Some(&first) = found.first() else { return Sighting::Nothing };
        let lead_to_one_place = self.row.is_none()
            && leads_away(&self.look.destination)
            && found.iter().all(|&other| {
                page.attr(other, Attr::Href) == page.attr(first, Attr::Href) && page.has_attr(other, Attr::Href)
            });
        let are_duplicates = lead_to_one_place || found.iter().all(|&other| same_effect(page, first, other));
        if are_duplicates && found.iter().any(shows) {
            found.retain(shows);
        }
        if let [only] = found[..] {
            return Sighting::One(only);
        }
        let stored = || self.look.handles.iter().chain(&self.setting);
        let held = |&id: &NodeId| {
            let facts = scene.facts(id);
            let counts = |fact: &&String| facts.contains(fact) && (are_duplicates || !is_adjacency(fact));
            (stored().filter(counts).count(), shows(&id))
        };
        let held: Vec<_> = found.iter().map(held).collect();
        let most = held.iter().max().copied();
        let best: Vec<NodeId> =
            found.iter().zip(&held).filter(|(_, held)| Some(**held) == most).map(|(&id, _)| id).collect();
        if are_duplicates || best.len() == 1 { Sighting::One(best[0]) } else { Sighting::Several(best) }
    }

    /// When the list has grown or shrunk, the fingerprint cannot say from which end the description counts.
    fn at_position(&self, scene: Scene) -> Sighting {
        let Some(position) = self.position else { return Sighting::Nothing };
        let peers = self.peers(scene, position.nesting);
        let from_end = peers.len().saturating_add(position.index).checked_sub(position.count);
        let mut found: Vec<NodeId> =
            [Some(position.index), from_end].into_iter().filter_map(|index| peers.get(index?).copied()).collect();
        found.dedup();
        found.retain(|&id| self.look.is_kind_of(&scene.look(id)));
        match found[..] {
            [] => Sighting::Nothing,
            [only] if peers.len() == position.count => Sighting::One(only),
            _ => Sighting::Several(found),
        }
    }
}
