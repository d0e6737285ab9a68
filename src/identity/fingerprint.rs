//! What is remembered of an element, and of those that it could be mistaken for.

use std::{borrow::Cow, cmp::Reverse};

use super::{
    Scene,
    context::{
        anchor::{self, Anchor},
        dialog::Dialog,
        row::{Fit, RowKey},
    },
    inventory::Named,
    similarity::{bare, differ_in_number, share, words},
    traits::{COMPANION, Traits, signature},
};
use crate::{
    page::{
        Attr, NodeId, Role, role_or_tag,
        widgets::{Layout, same_effect},
    },
    text::{clip, shape::volatile::Nature},
};

/// How many neighbours are remembered for being near, and how many for having a like name.
const NEAR: usize = 8;
const ALIKE: usize = 16;
/// And how many for being what healing would take.
const MISTAKABLE: usize = 64;
/// With more twins than this, the facts of its setting are not trusted to tell the element from them.
const MOST_TWINS: usize = 200;
/// A table row with more nodes than this lays out a page, and a link with more words names something itself.
const RECORD_NODES: usize = 100;
const VERB_WORDS: usize = 3;
const MOST_ANCHORS: usize = 8;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Fingerprint {
    /// As it was written when the fingerprint was taken.
    pub selector: String,
    pub path: Vec<Hop>,
    pub traits: Traits,
    pub row: Option<RowKey>,
    /// The header of its column, where its row has others like it.
    pub column: Option<String>,
    pub anchors: Vec<Anchor>,
    pub setting: Vec<String>,
    /// For a button in a dialog.
    pub dialog: Option<Dialog>,
    /// Something with another name had its destination, which therefore does not say what it does.
    pub shares_destination: bool,
    /// Something else that does another thing had its name.
    pub namesakes: bool,
    pub twins: Option<Twins>,
    pub position: Option<Position>,
    /// Signatures of other elements, which it can never have become.
    pub neighbours: Vec<u32>,
    /// For a pin, the words of its description that the element or its context had.
    pub grounds: Vec<String>,
    /// A variable says which record it belongs to, so a record's number in its destination may be any. It is not stored.
    pub is_for_any_record: bool,
}

/// What a description follows when the page changes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Follows {
    #[default]
    Content,
    Position,
    Label,
}

impl Follows {
    /// A person's verdict is on an element, not on the place where it stood.
    pub fn for_verdict(self) -> Self {
        if self == Self::Position { Self::Content } else { self }
    }
}

/// A frame or a shadow host on the way to an element.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Hop {
    pub selector: String,
    pub is_frame: bool,
}

/// The elements that had its traits and its row, and did something else.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Twins {
    /// Its place among all that had its traits, and their number.
    pub index: usize,
    pub count: usize,
    /// The handles and facts that it had and no twin did.
    pub telling: Vec<String>,
}

/// Its place among the visible elements that are nested as it is.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Position {
    pub nesting: u32,
    pub index: usize,
    pub count: usize,
}

impl Twins {
    /// Whether an element has one of the pictures or links that only the stored one's row had, if there were any.
    pub(in crate::identity) fn admits(&self, scene: Scene, id: NodeId) -> bool {
        let mut wanted = self.telling.iter().filter(|fact| fact.starts_with(COMPANION)).peekable();
        wanted.peek().is_none() || {
            let companions = scene.companions(id);
            wanted.any(|fact| companions.contains(fact))
        }
    }
}

impl Fingerprint {
    /// Only its traits: enough to check an element, not to find it.
    pub fn sketch(scene: Scene, id: NodeId) -> Self {
        Self { traits: scene.traits(id), ..Self::default() }
    }

    /// `named` holds the text nodes that the description refers to.
    pub fn take(scene: Scene, id: NodeId, follows: Follows, named: &[NodeId]) -> Self {
        let page = scene.page;
        let own = Named::of(page, id);
        let traits = scene.traits_of(&own);
        let fellows = scene.fellows(&traits);
        let is_other = |other: &Named| is_apart(scene, id, other.id);
        let is_namesake = |other: &Named| {
            other.name.eq_ignore_ascii_case(&own.name) && (is_other(other) || in_fellow_rows(scene, id, other.id))
        };
        let others = || fellows.iter().filter(|other| is_namesake(other)).map(|other| other.id);
        let namesakes = others().next().is_some();
        let mut print = Self { traits, setting: scene.setting(id), namesakes, ..Self::default() };
        if !print.traits.passive && print.traits.field_type.is_empty() && print.traits.destination.is_empty() {
            print.dialog = Dialog::around(scene, id);
        }
        let is_named = page.row(id).is_some_and(|row| named.iter().any(|&words| row.holds(page, words)));
        if is_named || print.needs_row(scene, id, others()) {
            let destination = &print.traits.destination;
            let shares_destination = !destination.is_empty()
                && others().take(MOST_TWINS).any(|other| scene.traits(other).destination == *destination);
            print.row = RowKey::of(scene, id, &own.name, named).map(|row| RowKey { shares_destination, ..row });
        }
        print.shares_destination = print.has_common_destination(scene, id);
        let is_cell_value = follows == Follows::Label && print.row.is_some();
        print.column = scene.column(id).filter(|_| is_cell_value || print.needs_column(scene, id, &fellows));
        print.anchors = print.anchors_of(scene, id, named);
        if namesakes {
            print.twins = print.twins_of(scene, id, &print.lookalikes(scene, &fellows, Follows::Content));
        }
        if follows != Follows::Content {
            let nesting = nesting(scene, id);
            let peers = print.peers(scene, nesting, follows);
            print.position =
                peers.iter().position(|&peer| peer == id).map(|index| Position { nesting, index, count: peers.len() });
        }
        let pool = scene.listed(!print.traits.passive);
        let here = pool.partition_point(|other| other.id < id);
        let near = &pool[here.saturating_sub(NEAR / 2)..pool.len().min(here + NEAR / 2 + 1)];
        let mut alike: Vec<&Named> =
            pool.iter().filter(|other| other.words.iter().any(|word| own.words.contains(word))).collect();
        alike.sort_by_cached_key(|other| {
            (Reverse((100.0 * share(&own.words, &other.words)) as u8), other.id.abs_diff(id))
        });
        let others = near.iter().chain(alike.into_iter().take(ALIKE + 1)).filter(|other| is_other(other));
        print.add_neighbours(scene, &own, others);
        print
    }

    /// It is only read, and says an amount or a count, which changes while it stays the same thing.
    pub fn is_quantity(&self) -> bool {
        self.traits.passive && Nature::of(&self.traits.name) == Nature::Quantity
    }

    /// Its own words, and those of its context.
    pub fn texts(&self) -> Vec<String> {
        let in_row = self.row.iter().filter(|row| row.strict).flat_map(|row| &row.texts);
        let around = self.anchors.iter().map(|anchor| &anchor.text).chain(&self.grounds);
        let heading =
            self.setting.iter().filter_map(|fact| fact.strip_prefix("under:")).filter(|_| self.grounds.is_empty());
        [&self.traits.name]
            .into_iter()
            .chain(in_row)
            .chain(around)
            .map(String::as_str)
            .chain(heading)
            .map(str::to_owned)
            .collect()
    }

    /// Also notes every element of the page that healing might take for this one, were it gone. That costs a search.
    pub fn with_lookalikes(mut self, scene: Scene, id: NodeId) -> Self {
        let mistakable = self.likeliest(scene, usize::MAX).into_iter().filter(|&other| is_apart(scene, id, other));
        let others: Vec<Named> = mistakable.take(MISTAKABLE).map(|other| Named::of(scene.page, other)).collect();
        self.add_neighbours(scene, &Named::of(scene.page, id), others.iter());
        self
    }

    fn add_neighbours<'a>(&mut self, scene: Scene, own: &Named, others: impl Iterator<Item = &'a Named>) {
        // Twins are told apart in other ways.
        let unchanged: Vec<u32> = self.signatures_of(scene, own).collect();
        let signatures = others.flat_map(|other| self.signatures_of(scene, other));
        let signatures: Vec<u32> = signatures.filter(|signature| !unchanged.contains(signature)).collect();
        self.neighbours.extend(signatures);
        self.neighbours.sort_unstable();
        self.neighbours.dedup();
    }

    /// Whether the element gets its meaning from its row: a link with a name of its own does not.
    fn needs_row(&self, scene: Scene, id: NodeId, mut namesakes: impl Iterator<Item = NodeId>) -> bool {
        let repeats = |other| {
            let (own, others) = (bare(&self.traits.destination), scene.traits(other).destination);
            nesting(scene, other) == nesting(scene, id)
                || differ_in_number(own, bare(&others))
                || (own.starts_with('#') && own == bare(&others))
        };
        let in_table = || scene.page.row(id).is_some_and(|row| row.layout != Layout::Siblings);
        let has_number = |text: &str| text.contains(|c: char| c.is_ascii_digit());
        let has_own_handle = self.traits.handles.iter().any(|handle| !has_number(handle));
        match self.traits.destination.as_str() {
            "" if self.namesakes => true,
            _ if namesakes.any(repeats) => true,
            _ if self.traits.passive => in_table() && scene.page.column_header(id).is_some() && self.is_quantity(),
            "" if !has_own_handle => true,
            // A name or a test id, unlike an id, is the same in every row.
            "" if self.traits.field_type.is_empty() || self.traits.is_choice() => {
                let in_list = || scene.page.row(id).is_some_and(|row| scene.page.role(row.element()) == Role::Listitem);
                in_table() || (in_list() && !self.traits.handles.iter().any(|handle| handle.starts_with("id=")))
            }
            "" => false,
            // "Delete" in the last row of a table has no namesakes left, and its number may be an index.
            destination => {
                let is_record =
                    || scene.page.row(id).is_some_and(|row| scene.page.subtree(row.element()).len() <= RECORD_NODES);
                has_number(destination) && words(&self.traits.name).len() <= VERB_WORDS && in_table() && is_record()
            }
        }
    }

    /// Links that differ only in a secret parameter, or only to a script, have one destination.
    fn has_common_destination(&self, scene: Scene, id: NodeId) -> bool {
        let (page, destination) = (scene.page, &self.traits.destination);
        let pieces = destination.split(' ').next().unwrap_or_default().split(['/', '?', '#', '&', ';', '=']);
        let pieces: Vec<&str> = pieces.filter(|piece| !piece.is_empty() && !piece.contains(':')).collect();
        let may_share = |other: &&Named| {
            page.attr(other.id, Attr::Href).is_some_and(|href| pieces.iter().rev().all(|piece| href.contains(piece)))
                && !other.name.eq_ignore_ascii_case(&self.traits.name)
        };
        let is_in_one_list = |other: &Named| {
            let list = page.meeting_point(id, other.id);
            let row = |node| page.as_row(page.branch(list, node)?);
            [&other.name, &self.traits.name].iter().all(|name| !name.is_empty())
                && row(id).zip(row(other.id)).is_some_and(|(own, theirs)| own.is_beside(theirs))
                && nesting(scene, id) == nesting(scene, other.id)
        };
        let shares = |other: &Named| {
            scene.destination(other.id) == *destination && (is_apart(scene, id, other.id) || is_in_one_list(other))
        };
        let links = scene.listed(true);
        let (before, after) = links.split_at(links.partition_point(|other| other.id < id));
        let before = before.iter().rev().filter(may_share).take(MOST_TWINS);
        !destination.is_empty() && before.chain(after.iter().filter(may_share).take(MOST_TWINS)).any(shares)
    }

    /// Whether another cell of its row holds a namesake, or a field of its kind, which may have no name but the row's.
    fn needs_column(&self, scene: Scene, id: NodeId, fellows: &[Cow<Named>]) -> bool {
        let page = scene.page;
        let Some(row) = page.ancestors(id).find(|&outer| page.role(outer) == Role::Row) else { return false };
        let is_like = |other: &Named| match page.is_field(id) {
            true => page.field_type(other.id) == self.traits.field_type,
            false => other.name.eq_ignore_ascii_case(&self.traits.name),
        };
        let mut in_row = fellows.iter().filter(|other| page.contains(row, other.id));
        in_row.any(|other| page.meeting_point(id, other.id) == row && is_like(other))
    }

    fn anchors_of(&self, scene: Scene, id: NodeId, named: &[NodeId]) -> Vec<Anchor> {
        let (page, traits) = (scene.page, &self.traits);
        let (row, header) = (self.row.as_ref().and(page.row(id)), self.column.as_ref().and(page.column_header(id)));
        let is_noted = |words| {
            row.is_some_and(|row| row.holds(page, words)) || header.is_some_and(|header| page.contains(header, words))
        };
        let mut texts: Vec<NodeId> = named.iter().copied().filter(|&words| !is_noted(words)).collect();
        let is_plain = !traits.passive && traits.destination.is_empty();
        let answers = anchor::is_answer(&traits.name) || (self.namesakes && traits.field_type == "radio");
        if is_plain && answers && self.dialog.is_none() && self.row.as_ref().is_none_or(|row| row.strict) {
            texts.extend(anchor::question(page, id));
        }
        // A namesake's text says nothing.
        texts.retain(|&words| !traits.name.contains(page.raw_text(words).trim()));
        texts.sort_unstable();
        texts.dedup();
        texts.into_iter().filter_map(|words| Anchor::of(page, id, words)).take(MOST_ANCHORS).collect()
    }

    fn twins_of(&self, scene: Scene, id: NodeId, lookalikes: &[(NodeId, Fit)]) -> Option<Twins> {
        let alike = || lookalikes.iter().filter(|(_, fit)| *fit == Fit::Whole).map(|&(other, _)| other);
        let twins: Vec<NodeId> = alike()
            .filter(|&other| other != id && (!same_effect(scene.page, id, other) || in_fellow_rows(scene, id, other)))
            .collect();
        let is_only_by_row = self.traits.destination.is_empty() || self.row.is_some();
        let facts = |id| [scene.facts(id), if is_only_by_row { scene.companions(id) } else { Vec::new() }].concat();
        let mut telling = facts(id);
        for &twin in twins.iter().take(MOST_TWINS) {
            let shared = facts(twin);
            telling.retain(|fact| !shared.contains(fact));
        }
        if twins.len() > MOST_TWINS {
            telling.retain(|fact| fact.starts_with(COMPANION));
        }
        let index = alike().position(|other| other == id)?;
        (!twins.is_empty()).then(|| Twins { index, count: alike().count(), telling })
    }

    /// Whether this was another element when the fingerprint was taken.
    pub fn had_neighbour(&self, scene: Scene, id: NodeId) -> bool {
        self.is_neighbour(scene, &Named::of(scene.page, id))
    }

    pub(in crate::identity) fn is_neighbour(&self, scene: Scene, other: &Named) -> bool {
        self.signatures_of(scene, other).any(|signature| self.neighbours.contains(&signature))
    }

    /// A field is also known by its `name`, since it may inherit the label of one that has gone.
    fn signatures_of(&self, scene: Scene, other: &Named) -> impl Iterator<Item = u32> {
        let field_name = scene.page.attr(other.id, Attr::Name).filter(|_| scene.page.is_field(other.id));
        std::iter::once(self.signature_of(scene, other)).chain(field_name.map(|name| signature(["name", name])))
    }

    /// A neighbour is known by its name, or by its destination where the name does not set it apart.
    fn signature_of(&self, scene: Scene, other: &Named) -> u32 {
        if !other.name.is_empty() && !other.name.eq_ignore_ascii_case(&self.traits.name) {
            return signature([&*other.name]);
        }
        let traits = scene.traits_of(other);
        signature([&*traits.name, &traits.role, &traits.field_type, &traits.label, &traits.destination, &traits.icon])
    }

    /// In order, the visible elements with this nesting. Where a name repeats down a list, it is part of the position.
    pub(in crate::identity) fn peers(&self, scene: Scene, wanted: u32, follows: Follows) -> Vec<NodeId> {
        let fellows = scene.fellows(&self.traits);
        let named = fellows.iter().filter(|other| {
            !self.namesakes || follows == Follows::Label || other.name.eq_ignore_ascii_case(&self.traits.name)
        });
        named.map(|other| other.id).filter(|&id| scene.page.is_visible(id) && nesting(scene, id) == wanted).collect()
    }

    /// Equal for two fingerprints of what a description would take for one element.
    pub fn identity(&self, follows: Follows) -> String {
        let Traits { tag, name, label, destination, icon, .. } = &self.traits;
        match (follows, self.position) {
            (Follows::Position, Some(Position { nesting, index, count })) => format!("{nesting} {index} {count}"),
            (Follows::Label, _) if !label.is_empty() && self.row.is_none() => format!("{tag} {label}"),
            _ => {
                let anchors: Vec<&String> = self.anchors.iter().map(|anchor| &anchor.text).collect();
                let dialog = self.dialog.as_ref().map(|dialog| &dialog.title);
                let place = (self.row.as_ref().map(|row| &row.texts), &self.column, anchors, dialog);
                format!("{:?}", (tag, name, destination, icon, place, self.twins.as_ref().map(|twins| twins.index)))
            }
        }
    }

    /// The element in a few words.
    pub fn summary(&self) -> String {
        let Traits { tag, role, name, destination, .. } = &self.traits;
        let mut summary = role_or_tag(role, tag).to_owned();
        if !name.is_empty() {
            summary += &format!(" \"{}\"", clip(name, 60));
        }
        if !destination.is_empty() {
            summary += &format!(" to {}", clip(destination, 60));
        }
        if let Some(text) = self.row.as_ref().and_then(|row| row.texts.first()) {
            summary += &format!(" in \"{}\"", clip(text, 40));
        }
        summary
    }
}

/// Whether two elements do different things.
fn is_apart(scene: Scene, one: NodeId, other: NodeId) -> bool {
    let page = scene.page;
    let do_the_same = || same_effect(page, one, other) && scene.method(one) == scene.method(other);
    !(page.contains(other, one) || page.contains(one, other) || do_the_same())
}

/// Whether each is in its own row of one list. A script may read the row, whatever the address says.
fn in_fellow_rows(scene: Scene, one: NodeId, other: NodeId) -> bool {
    let page = scene.page;
    page.row(one).zip(page.row(other)).is_some_and(|(own, others)| own.is_beside(others))
        && nesting(scene, one) == nesting(scene, other)
}

fn nesting(scene: Scene, id: NodeId) -> u32 {
    signature(scene.page.lineage(id).take_while(|&node| node != scene.scope).map(|node| scene.page.tag_name(node)))
}
