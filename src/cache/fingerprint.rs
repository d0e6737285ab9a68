//! What is remembered of an element, and of those that it could be mistaken for.

use std::{borrow::Cow, cmp::Reverse};

use serde::{Deserialize, Serialize};

use super::{
    Follows, Scene,
    cue::{self, Cue},
    dialog::Dialog,
    entry::is_default,
    heal::Weights,
    look::{COMPANION, Look, signature},
    row::{Fit, Row},
    survey::Named,
    wording::{bare, differ_in_number, numbers, share, words},
};
use crate::{
    page::{Attr, NodeId, Role, clip, role_or_tag},
    proto::Step,
    rank::same_effect,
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
const MOST_CUES: usize = 8;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Fingerprint {
    /// As it was written when the fingerprint was taken.
    pub selector: String,
    #[serde(skip_serializing_if = "is_default")]
    pub path: Vec<Step>,
    #[serde(flatten)]
    pub look: Look,
    #[serde(skip_serializing_if = "is_default")]
    pub row: Option<Row>,
    /// The header of its column, where its row has others like it.
    #[serde(skip_serializing_if = "is_default")]
    pub column: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub cues: Vec<Cue>,
    #[serde(skip_serializing_if = "is_default")]
    pub setting: Vec<String>,
    /// For a button in a dialog.
    #[serde(skip_serializing_if = "is_default")]
    pub dialog: Option<Dialog>,
    /// Something with another name had its destination, which therefore does not say what it does.
    #[serde(skip_serializing_if = "is_default")]
    pub shares_destination: bool,
    /// Something else that does another thing had its name.
    #[serde(skip_serializing_if = "is_default")]
    pub namesakes: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub twins: Option<Twins>,
    #[serde(skip_serializing_if = "is_default")]
    pub position: Option<Position>,
    /// Signatures of other elements, which it can never have become.
    #[serde(skip_serializing_if = "is_default")]
    pub neighbours: Vec<u32>,
}

/// The elements that had its look and its row, and did something else.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Twins {
    /// Its place among all that had its look, and their number.
    pub index: usize,
    pub count: usize,
    /// The handles and facts that it had and no twin did.
    pub telling: Vec<String>,
}

/// Its place among the visible elements that are nested as it is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Position {
    pub nesting: u32,
    pub index: usize,
    pub count: usize,
}

impl Twins {
    /// Whether an element has one of the pictures or links that only the stored one's row had, if there were any.
    pub(super) fn admits(&self, scene: Scene, id: NodeId) -> bool {
        let mut wanted = self.telling.iter().filter(|fact| fact.starts_with(COMPANION)).peekable();
        wanted.peek().is_none() || {
            let companions = scene.companions(id);
            wanted.any(|fact| companions.contains(fact))
        }
    }
}

impl Fingerprint {
    /// Only its look: enough to check an element, not to find it.
    pub fn sketch(scene: Scene, id: NodeId) -> Self {
        Self { look: scene.look(id), ..Self::default() }
    }

    /// `named` holds the text nodes that the description refers to.
    pub fn take(scene: Scene, id: NodeId, follows: Follows, named: &[NodeId]) -> Self {
        let page = scene.page;
        let own = Named::of(page, id);
        let look = scene.look_of(&own);
        let fellows = scene.fellows(&look);
        let is_other = |other: &Named| is_apart(scene, id, other.id);
        let is_namesake = |other: &Named| {
            other.name.eq_ignore_ascii_case(&own.name) && (is_other(other) || in_fellow_rows(scene, id, other.id))
        };
        let others = || fellows.iter().filter(|other| is_namesake(other)).map(|other| other.id);
        let namesakes = others().next().is_some();
        let mut print = Self { look, setting: scene.setting(id), namesakes, ..Self::default() };
        if !print.look.passive && print.look.field_type.is_empty() && print.look.destination.is_empty() {
            print.dialog = Dialog::around(scene, id);
        }
        let is_named = page.item(id).is_some_and(|item| named.iter().any(|&words| page.contains(item, words)));
        if is_named || print.needs_row(scene, id, others()) {
            let destination = &print.look.destination;
            let shares_destination = !destination.is_empty()
                && others().take(MOST_TWINS).any(|other| scene.look(other).destination == *destination);
            print.row = Row::of(scene, id, &own.name, named).map(|row| Row { shares_destination, ..row });
        }
        print.shares_destination = print.has_common_destination(scene, id);
        print.column = scene.column(id).filter(|_| print.needs_column(scene, id, &fellows));
        print.cues = print.cues_of(scene, id, named, others());
        if namesakes {
            print.twins = print.twins_of(scene, id, &print.lookalikes(scene, &fellows, Follows::Content));
        }
        if follows == Follows::Position {
            let nesting = nesting(scene, id);
            let peers = print.peers(scene, nesting);
            print.position =
                peers.iter().position(|&peer| peer == id).map(|index| Position { nesting, index, count: peers.len() });
        }
        let pool = scene.surveyed(!print.look.passive);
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

    /// Also notes every element of the page that healing might take for this one, were it gone. That costs a search.
    pub fn wary(mut self, scene: Scene, id: NodeId) -> Self {
        let mut resemblers = self.resemblers(scene);
        resemblers
            .sort_by(|one, other| Weights::BUILT_IN.own_score(other).total_cmp(&Weights::BUILT_IN.own_score(one)));
        let mistakable = resemblers.iter().map(|other| other.id).filter(|&other| is_apart(scene, id, other));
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
            let (own, others) = (bare(&self.look.destination), scene.look(other).destination);
            nesting(scene, other) == nesting(scene, id)
                || differ_in_number(own, bare(&others))
                || (own.starts_with('#') && own == bare(&others))
        };
        let in_table = || scene.page.item(id).is_some_and(|item| scene.page.role(item) == Role::Row);
        let has_number = |text: &str| text.contains(|c: char| c.is_ascii_digit());
        let has_own_handle = self.look.handles.iter().any(|handle| !has_number(handle));
        match self.look.destination.as_str() {
            "" if self.namesakes => true,
            _ if namesakes.any(repeats) => true,
            _ if self.look.passive => false,
            "" if !has_own_handle => true,
            // A name or a test id, unlike an id, is the same in every row.
            "" if self.look.field_type.is_empty() || self.look.is_choice() => {
                let in_list = || scene.page.item(id).is_some_and(|item| scene.page.role(item) == Role::Listitem);
                in_table() || (in_list() && !self.look.handles.iter().any(|handle| handle.starts_with("id=")))
            }
            "" => false,
            // "Delete" in the last row of a table has no namesakes left, and its number may be an index.
            destination => {
                let is_record =
                    || scene.page.item(id).is_some_and(|item| scene.page.subtree(item).len() <= RECORD_NODES);
                has_number(destination) && words(&self.look.name).len() <= VERB_WORDS && in_table() && is_record()
            }
        }
    }

    /// Links that differ only in a secret parameter, or only to a script, have one destination.
    fn has_common_destination(&self, scene: Scene, id: NodeId) -> bool {
        let (page, destination) = (scene.page, &self.look.destination);
        let pieces = destination.split(' ').next().unwrap_or_default().split(['/', '?', '#', '&', ';', '=']);
        let pieces: Vec<&str> = pieces.filter(|piece| !piece.is_empty() && !piece.contains(':')).collect();
        let may_share = |other: &&Named| {
            page.attr(other.id, Attr::Href).is_some_and(|href| pieces.iter().rev().all(|piece| href.contains(piece)))
                && !other.name.eq_ignore_ascii_case(&self.look.name)
        };
        let is_in_one_list = |other: &Named| {
            let list = page.meeting_point(id, other.id);
            let place = |node| page.place(page.branch(list, node)?).map(|place| place.list);
            [&other.name, &self.look.name].iter().all(|name| !name.is_empty())
                && place(id).is_some_and(|own| Some(own) == place(other.id))
                && nesting(scene, id) == nesting(scene, other.id)
        };
        let shares = |other: &Named| {
            scene.destination(other.id) == *destination && (is_apart(scene, id, other.id) || is_in_one_list(other))
        };
        let links = scene.surveyed(true);
        let (before, after) = links.split_at(links.partition_point(|other| other.id < id));
        let before = before.iter().rev().filter(may_share).take(MOST_TWINS);
        !destination.is_empty() && before.chain(after.iter().filter(may_share).take(MOST_TWINS)).any(shares)
    }

    /// Whether another cell of its row holds a namesake, or a field of its kind, which may have no name but the row's.
    fn needs_column(&self, scene: Scene, id: NodeId, fellows: &[Cow<Named>]) -> bool {
        let page = scene.page;
        let Some(row) = page.ancestors(id).find(|&outer| page.role(outer) == Role::Row) else { return false };
        let is_like = |other: &Named| match page.is_field(id) {
            true => page.field_type(other.id) == self.look.field_type,
            false => other.name.eq_ignore_ascii_case(&self.look.name),
        };
        let mut in_row = fellows.iter().filter(|other| page.contains(row, other.id));
        in_row.any(|other| page.meeting_point(id, other.id) == row && is_like(other))
    }

    fn cues_of(&self, scene: Scene, id: NodeId, named: &[NodeId], namesakes: impl Iterator<Item = NodeId>) -> Vec<Cue> {
        let (page, look) = (scene.page, &self.look);
        let holders = [self.row.as_ref().and(page.item(id)), self.column.as_ref().and(page.column_header(id))];
        let is_noted = |words| holders.iter().flatten().any(|&holder| page.contains(holder, words));
        let mut texts: Vec<NodeId> = named.iter().copied().filter(|&words| !is_noted(words)).collect();
        let is_plain = !look.passive && look.destination.is_empty();
        let answers = cue::is_answer(&look.name) || (self.namesakes && look.field_type == "radio");
        if is_plain && answers && self.dialog.is_none() && self.row.as_ref().is_none_or(|row| row.strict) {
            texts.extend(cue::question(page, id));
        }
        if is_plain && look.field_type.is_empty() && look.handles.is_empty() {
            texts.extend(cue::term(page, id));
        }
        let is_table_row = || page.item(id).is_some_and(|item| page.role(item) == Role::Row);
        let may_be_part = self.row.as_ref().is_none_or(|row| is_plain && (row.strict || is_table_row()));
        let has_own_id = look.handles.iter().any(|handle| handle.starts_with("id=") && numbers(handle).is_empty());
        if !look.passive && named.is_empty() && self.namesakes && may_be_part && !has_own_id {
            let own = nesting(scene, id);
            let repeats = |&other: &NodeId| {
                let theirs = scene.destination(other);
                nesting(scene, other) == own
                    && (theirs == look.destination || differ_in_number(&theirs, &look.destination))
            };
            texts.extend(cue::flat_row(page, id, &namesakes.filter(repeats).collect::<Vec<_>>()).into_iter().flatten());
        }
        // A namesake's text says nothing.
        texts.retain(|&words| !look.name.contains(page.raw_text(words).trim()));
        texts.sort_unstable();
        texts.dedup();
        texts.into_iter().filter_map(|words| Cue::of(page, id, words)).take(MOST_CUES).collect()
    }

    fn twins_of(&self, scene: Scene, id: NodeId, lookalikes: &[(NodeId, Fit)]) -> Option<Twins> {
        let alike = || lookalikes.iter().filter(|(_, fit)| *fit == Fit::Whole).map(|&(other, _)| other);
        let twins: Vec<NodeId> = alike()
            .filter(|&other| other != id && (!same_effect(scene.page, id, other) || in_fellow_rows(scene, id, other)))
            .collect();
        let is_only_by_row = self.look.destination.is_empty() || self.row.is_some();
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

    pub(super) fn is_neighbour(&self, scene: Scene, other: &Named) -> bool {
        self.signatures_of(scene, other).any(|signature| self.neighbours.contains(&signature))
    }

    /// A field is also known by its `name`, since it may inherit the label of one that has gone.
    fn signatures_of(&self, scene: Scene, other: &Named) -> impl Iterator<Item = u32> {
        let field_name = scene.page.attr(other.id, Attr::Name).filter(|_| scene.page.is_field(other.id));
        std::iter::once(self.signature_of(scene, other)).chain(field_name.map(|name| signature(["name", name])))
    }

    /// A neighbour is known by its name, or by its destination where the name does not set it apart.
    fn signature_of(&self, scene: Scene, other: &Named) -> u32 {
        if !other.name.is_empty() && !other.name.eq_ignore_ascii_case(&self.look.name) {
            return signature([&*other.name]);
        }
        let look = scene.look_of(other);
        signature([&*look.name, &look.role, &look.field_type, &look.label, &look.destination, &look.icon])
    }

    /// In order, the visible elements with this nesting. Where a name repeats down a list, it is part of the position.
    pub(super) fn peers(&self, scene: Scene, wanted: u32) -> Vec<NodeId> {
        let fellows = scene.fellows(&self.look);
        let named = fellows.iter().filter(|other| !self.namesakes || other.name.eq_ignore_ascii_case(&self.look.name));
        named.map(|other| other.id).filter(|&id| scene.page.is_visible(id) && nesting(scene, id) == wanted).collect()
    }

    /// Equal for two fingerprints of what a description would take for one element.
    pub(super) fn identity(&self, follows: Follows) -> String {
        let Look { tag, name, label, destination, icon, .. } = &self.look;
        match (follows, self.position) {
            (Follows::Position, Some(Position { nesting, index, count })) => format!("{nesting} {index} {count}"),
            (Follows::Label, _) if !label.is_empty() => format!("{tag} {label}"),
            _ => {
                let cues: Vec<&String> = self.cues.iter().map(|cue| &cue.text).collect();
                let dialog = self.dialog.as_ref().map(|dialog| &dialog.title);
                let place = (self.row.as_ref().map(|row| &row.texts), &self.column, cues, dialog);
                format!("{:?}", (tag, name, destination, icon, place, self.twins.as_ref().map(|twins| twins.index)))
            }
        }
    }

    /// The element in a few words.
    pub fn summary(&self) -> String {
        let Look { tag, role, name, destination, .. } = &self.look;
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
    let rows = page.item(one).zip(page.item(other));
    rows.is_some_and(|(own, others)| own != others && page.parent(own) == page.parent(others))
        && nesting(scene, one) == nesting(scene, other)
}

fn nesting(scene: Scene, id: NodeId) -> u32 {
    signature(scene.page.lineage(id).take_while(|&node| node != scene.scope).map(|node| scene.page.tag_name(node)))
}
