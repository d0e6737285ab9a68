//! Finds a stored element that has not itself changed, wherever it has moved.
//!
//! It refuses an element in another row, column or dialog, one without its anchors, one that was the stored element's
//! twin, and any choice between new twins that nothing in the fingerprint decides.

use std::borrow::Cow;

use super::{
    Fingerprint, Follows, Scene,
    context::row::Fit,
    fingerprint::Twins,
    inventory::Named,
    similarity::{differ_in_number, leads_away, same_place},
    traits::{COMPANION, Traits, is_adjacency},
};
use crate::{
    page::{Attr, Flags, NodeId, ROOT, Tag, widgets::same_effect},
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
        let lookalikes = self.lookalikes(scene, &scene.fellows(&self.traits), follows);
        let with = |wanted: Fit| lookalikes.iter().filter(move |(_, fit)| *fit == wanted).map(|&(id, _)| id);
        let mut found: Vec<NodeId> = with(Fit::Whole).collect();
        if found.is_empty() {
            found = with(Fit::Changed).collect();
        }
        if let Some(twins) = self.twins.as_ref().filter(|_| follows == Follows::Content) {
            found = self.among_twins(scene, twins, found);
        }
        found.retain(|&id| !self.traits.has_other_handle(&scene.traits(id)));
        self.choose(scene, found)
    }

    /// The one element that the stored path and selector lead to, if it has the fingerprint's traits.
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

    /// Whether this element has the fingerprint's traits and row. It says nothing of rivals.
    pub fn fits(&self, scene: Scene, id: NodeId, follows: Follows) -> bool {
        let traits = scene.traits(id);
        match follows {
            Follows::Position => self.traits.is_kind_of(&traits),
            _ => self.has_traits(scene, id, &traits, follows) && self.row_fit(scene, id, &traits) >= Fit::Changed,
        }
    }

    /// Whether the stored element got its meaning from a row, and this one is not in that row.
    pub fn is_in_other_row(&self, scene: Scene, id: NodeId) -> bool {
        self.namesakes && self.own_row_fit(scene, id, &scene.traits(id)) == Fit::None
    }

    /// Whether the element leads where the stored one did.
    pub fn leads_like(&self, scene: Scene, id: NodeId) -> bool {
        self.is_told_by_destination() && same_place(&self.traits.destination, &scene.destination(id))
    }

    pub(in crate::identity) fn is_told_by_destination(&self) -> bool {
        leads_away(&self.traits.destination) && !self.shares_destination
    }

    /// Whether all that was noted of the element is still so, as it must be on another route.
    pub fn is_unchanged(&self, scene: Scene, id: NodeId) -> bool {
        let setting = scene.setting(id);
        self.traits == scene.traits(id) && self.setting.iter().all(|fact| is_adjacency(fact) || setting.contains(fact))
    }

    fn has_traits(&self, scene: Scene, id: NodeId, traits: &Traits, follows: Follows) -> bool {
        match follows {
            Follows::Label => self.traits.is_kind_of(traits) && self.is_same_value(scene, id, traits),
            _ if self.is_for_any_record && differ_in_number(&self.traits.destination, &traits.destination) => {
                self.traits.is_like(&Traits { destination: self.traits.destination.clone(), ..traits.clone() })
            }
            _ if self.is_recounted(scene, id, &traits.name) => {
                self.traits.is_like(&Traits { name: self.traits.name.clone(), ..traits.clone() })
            }
            _ => self.traits.is_like(traits),
        }
    }

    /// A value is known by its label, its cell, its markup or its place, and never by its text: the old price may
    /// still be on the page, struck out.
    fn is_same_value(&self, scene: Scene, id: NodeId, traits: &Traits) -> bool {
        let page = scene.page;
        if page.lineage(id).take(3).any(|node| matches!(page.tag(node), Tag::Del | Tag::S))
            && !matches!(self.traits.tag.as_str(), "del" | "s")
        {
            return false;
        }
        // A page's own title names the record, which differs from page to page of one route.
        let is_page_title = page.value_label(id).is_some_and(|label| page.tag(label) == Tag::H1);
        if !self.traits.label.is_empty() && !traits.label.is_empty() && !is_page_title {
            return self.traits.label == traits.label;
        }
        if (self.row.is_some() && self.column.is_some()) || self.traits.shared_handles(traits).next().is_some() {
            return true;
        }
        let now = scene.setting(id);
        let facts = |setting: &[String], kinds: &[&str]| -> Vec<String> {
            setting.iter().filter(|fact| kinds.iter().any(|kind| fact.starts_with(kind))).cloned().collect()
        };
        let is_marked_alike = facts(&self.setting, &["class:", "in:"]) == facts(&now, &["class:", "in:"])
            && self.traits.handles == traits.handles;
        let is_in_its_place = || {
            self.position.is_some_and(|position| {
                let peers = self.peers(scene, position.nesting, Follows::Label);
                peers.len() == position.count && peers.get(position.index) == Some(&id)
            })
        };
        let is_unchanged = || self.position.is_none() && self.traits.is_like(traits);
        is_marked_alike && (!facts(&now, &["class:"]).is_empty() || is_in_its_place() || is_unchanged())
    }

    /// Whether a link's name is the stored one but for the count in a badge.
    fn is_recounted(&self, scene: Scene, id: NodeId, name: &str) -> bool {
        let (page, old) = (scene.page, &self.traits.name);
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

    /// The elements with its traits, each with how well its row fits.
    pub(in crate::identity) fn lookalikes(
        &self,
        scene: Scene,
        fellows: &[Cow<Named>],
        follows: Follows,
    ) -> Vec<(NodeId, Fit)> {
        let by_label = follows == Follows::Label;
        let named = fellows.iter().filter(|other| {
            by_label
                || other.name.eq_ignore_ascii_case(&self.traits.name)
                || self.is_recounted(scene, other.id, &other.name)
        });
        let looks = named
            .map(|other| (other.id, scene.traits_of(other)))
            .filter(|(id, traits)| self.has_traits(scene, *id, traits, follows));
        looks.map(|(id, traits)| (id, self.row_fit(scene, id, &traits))).collect()
    }

    /// How well its row fits, if its dialog, column and anchors are the stored one's.
    pub(in crate::identity) fn row_fit(&self, scene: Scene, id: NodeId, traits: &Traits) -> Fit {
        let fit = self.own_row_fit(scene, id, traits);
        let is_in_place = fit != Fit::None
            && self.dialog.as_ref().is_none_or(|dialog| dialog.admits(scene, id))
            && self
                .column
                .as_ref()
                .is_none_or(|column| scene.column(id).is_some_and(|now| now.eq_ignore_ascii_case(column)))
            && self.anchors.iter().all(|anchor| anchor.stands_by(scene.page, id, self.row.is_some()));
        if is_in_place { fit } else { Fit::None }
    }

    fn own_row_fit(&self, scene: Scene, id: NodeId, traits: &Traits) -> Fit {
        let Some(row) = &self.row else { return Fit::Whole };
        // A destination says which row it is, unless it may do so by a row's number, or another row had it too.
        let destination = &self.traits.destination;
        let is_index = |part: &str| (1..=3).contains(&part.len());
        let identifies = self.is_told_by_destination()
            && same_place(destination, &traits.destination)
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

    /// Of several with its traits and row: one that shows, and then the one in its setting.
    fn choose(&self, scene: Scene, mut found: Vec<NodeId>) -> Sighting {
        let page = scene.page;
        let shows = |&id: &NodeId| page.is_visible(id) && !page.is(id, Flags::COVERED);
        let Some(&first) = found.first() else { return Sighting::Nothing };
        let lead_to_one_place = self.row.is_none()
            && leads_away(&self.traits.destination)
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
        let stored = || self.traits.handles.iter().chain(&self.setting);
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
        let peers = self.peers(scene, position.nesting, Follows::Position);
        let from_end = peers.len().saturating_add(position.index).checked_sub(position.count);
        let mut found: Vec<NodeId> =
            [Some(position.index), from_end].into_iter().filter_map(|index| peers.get(index?).copied()).collect();
        found.dedup();
        found.retain(|&id| self.traits.is_kind_of(&scene.traits(id)));
        match found[..] {
            [] => Sighting::Nothing,
            [only] if peers.len() == position.count => Sighting::One(only),
            _ => Sighting::Several(found),
        }
    }
}
