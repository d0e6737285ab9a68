//! Finds a term in an element's surroundings, and tells its own row or section from another's.

use std::{cmp::Ordering, ops::Range};

use smallvec::SmallVec;

use super::{
    grammar::Relation,
    index::{Hit, Source},
    search::Search,
    term::{Term, quality},
};
use crate::page::{Attr, Flags, NodeId, Role, Tag};

/// How a word comes to bear on an element.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tie {
    Beside,
    Heading,
    /// An ancestor's label, id or class.
    Wrapper,
    /// It is in or by the control that opened the element's menu or panel.
    Opener,
    /// It is what the element's form is for.
    Purpose,
    Title,
    /// It belongs to another row, card or section.
    Foreign,
}

#[derive(Debug, Clone)]
pub struct Near {
    pub node: NodeId,
    pub tie: Tie,
    pub quality: f32,
    /// From 1, when nothing else is in the part of the page that holds both, towards 0.
    pub closeness: f32,
    /// How many texts lie between the two.
    pub gap: u32,
    /// How many words its text has.
    pub length: u8,
    /// The part of the page that it bears on.
    pub range: Range<NodeId>,
}

impl Near {
    /// It is close enough to say which element is meant. A name in the body says nothing of a link in the footer.
    pub fn bears(&self) -> bool {
        match self.tie {
            Tie::Foreign => false,
            Tie::Beside => self.closeness >= TELLING_CLOSENESS || self.gap <= TELLING_GAP,
            _ => true,
        }
    }

    pub fn strength(&self) -> f32 {
        if self.tie == Tie::Foreign { 0.0 } else { self.quality * self.closeness }
    }
}

/// A heading's hit, and what falls under that heading.
pub struct Reach {
    hit: Hit,
    quality: f32,
    range: Range<NodeId>,
}

/// How many hits to look at on either side of an element.
const NEIGHBOURS: usize = 4;
const PURPOSE_CLOSENESS: f32 = 0.75;
const ROW_CLOSENESS: f32 = 0.85;
const TELLING_CLOSENESS: f32 = 0.42;
const TELLING_GAP: u32 = 12;
const LEAST_CLOSENESS: f32 = 0.05;
/// Ids and classes are believed less than text.
const CODE_TRUST: f32 = 0.75;

fn closeness(texts: u32) -> f32 {
    (1.0 - (texts.max(1) as f32).ln() / 1000f32.ln()).max(LEAST_CLOSENESS)
}

impl Search<'_> {
    pub fn headings_with(&self, term: &Term) -> Vec<Reach> {
        let reach = |&(hit, quality): &(Hit, f32)| {
            Some(Reach { hit, quality, range: self.under(self.heading_around(hit.node)?) })
        };
        term.hits.iter().filter(|(hit, _)| hit.source <= Source::Said).filter_map(reach).collect()
    }

    fn heading_around(&self, node: NodeId) -> Option<NodeId> {
        let headings = &self.index.headings;
        let last = headings[..headings.partition_point(|&heading| heading <= node)].last();
        last.copied().filter(|&heading| self.page.contains(heading, node))
    }

    /// From a heading to the end of its section, or to the next heading of its rank.
    fn under(&self, heading: NodeId) -> Range<NodeId> {
        let (page, end) = (self.page, self.page.subtree(heading).end);
        // A heading's bar may have a menu button, and still heads what follows it.
        let is_ornament = |node| {
            page.role(node) == Role::Button
                && page.words_in(node).next().is_none()
                && !page.is_field(node)
                && page.tag(node) != Tag::Input
        };
        let holds_more = |&outer: &NodeId| {
            let rest = end..page.subtree(outer).end;
            let is_bounded = page.place(outer).is_some() || matches!(page.tag(outer), Tag::Section | Tag::Fieldset);
            self.index.words_in(rest.clone()) > if is_bounded { 0 } else { 2 }
                || rest.take(40).any(|node| page.is_widget(node) && (is_bounded || !is_ornament(node)))
        };
        let end = page.ancestors(heading).find(holds_more).map_or(end, |outer| page.subtree(outer).end);
        let rank = |id| if (Tag::H1..=Tag::H6).contains(&page.tag(id)) { page.tag(id) } else { Tag::H4 };
        let later = &self.index.headings[self.index.headings.partition_point(|&other| other <= heading)..];
        let ends_it = |&&other: &&NodeId| {
            rank(other) <= rank(heading)
                && (page.subtree(heading).end..other).take(40).any(|node| page.is_words(node) || page.is_widget(node))
                && !page.lineage(other).take(4).any(|outer| {
                    !page.contains(outer, heading)
                        && page.place(outer).is_some()
                        && outer != other
                        && page.tag(other) != page.tag(heading)
                })
        };
        heading..later.iter().take(200).take_while(|&&other| other < end).find(ends_it).copied().unwrap_or(end)
    }

    /// The strongest bearing that the term has on the element from outside it.
    pub fn near(&self, at: usize, id: NodeId) -> Option<Near> {
        let (page, term) = (self.page, &self.query.terms[at]);
        let mut best = self.in_tree(at, id);
        let mut offer = |near: Near| {
            if best.as_ref().is_none_or(|best| near.strength() > best.strength()) {
                best = Some(near);
            }
        };
        if !term.hits.is_empty() {
            for panel in page.ancestors(id).filter(|&outer| page.subtree(outer).len() * 10 < page.node_count() * 9) {
                let Some(opener) =
                    page.controller(panel).or_else(|| page.referenced(panel, Attr::AriaLabelledby).next())
                else {
                    continue;
                };
                let range = page.subtree(panel);
                let inside = hits_in(term, page.subtree(opener)).iter().find(|(hit, _)| hit.source <= Source::Said);
                let own = inside.map(|&(hit, quality)| self.bearing(hit, quality, Tie::Opener, range.clone()));
                let around = || self.in_tree(at, opener).filter(|near| near.tie != Tie::Foreign);
                own.or_else(|| around().map(|near| Near { tie: Tie::Opener, range, ..near }))
                    .into_iter()
                    .for_each(&mut offer);
            }
        }
        let general = |tie, quality, closeness, range| Near {
            node: id,
            tie,
            quality,
            closeness,
            gap: u32::MAX,
            length: 1,
            range,
        };
        let is_member = !term.concepts.is_empty() && (page.is_field(id) || page.role(id) == Role::Button);
        if let Some(group) = is_member.then(|| self.index.group(page, id)).flatten()
            && group.purposes.iter().any(|purpose| term.concepts.contains(purpose))
        {
            offer(general(Tie::Purpose, quality::SAME, PURPOSE_CLOSENESS, page.subtree(group.node)));
        }
        best.or_else(|| {
            let quality = term.fit(&self.index.title).quality;
            (quality > 0.0).then(|| general(Tie::Title, quality, LEAST_CLOSENESS, page.subtree(self.ask.scope)))
        })
    }

    fn bearing(&self, hit: Hit, quality: f32, tie: Tie, range: Range<NodeId>) -> Near {
        let closeness = closeness(self.index.words_in(range.clone()));
        Near { node: hit.node, tie, quality, closeness, gap: u32::MAX, length: hit.length, range }
    }

    /// By where the two stand in the tree.
    fn in_tree(&self, at: usize, id: NodeId) -> Option<Near> {
        let mut nearby: SmallVec<[Near; 2 * NEIGHBOURS]> = self.nearby(at, id, NEIGHBOURS).collect();
        nearby.sort_by(|one, other| by_merit(other, one));
        let mut best = self.over(at, id).max_by(by_merit);
        // Telling whose a word is costs the most, so it stops at the first that is not another's.
        for near in nearby {
            let near = self.attribute(at, id, near);
            let is_own = near.tie == Tie::Beside;
            best = [Some(near), best].into_iter().flatten().max_by(by_merit);
            if is_own {
                break;
            }
        }
        best
    }

    /// The same for a first impression: it does not ask whether the word is another row's.
    pub fn roughly_near(&self, at: usize, id: NodeId) -> Option<Near> {
        self.nearby(at, id, NEIGHBOURS / 2).chain(self.over(at, id)).max_by(by_merit)
    }

    /// The closest hits on either side.
    fn nearby(&self, at: usize, id: NodeId, most: usize) -> impl Iterator<Item = Near> {
        let (page, term) = (self.page, &self.query.terms[at]);
        let (own, labels) = (page.subtree(id), if page.is_field(id) { page.labels(id) } else { &[] });
        let is_shown = move |&&(hit, _): &&(Hit, f32)| {
            hit.source <= Source::Said
                && (!page.is(hit.node, Flags::UNRENDERED) || page.is(id, Flags::UNRENDERED))
                && !page.contains(hit.node, id)
                && !labels.iter().any(|&label| page.contains(label, hit.node))
                && page.parent(hit.node).is_none_or(|parent| page.tag(parent) != Tag::Option)
        };
        let before = hits_in(term, 0..own.start).iter().rev().take(NEIGHBOURS * 4).filter(is_shown).take(most);
        let after = hits_in(term, own.end..NodeId::MAX).iter().take(NEIGHBOURS * 4).filter(is_shown).take(most);
        before.chain(after).map(move |&(hit, quality)| Near {
            gap: self.index.words_in(if hit.node < id { hit.node + 1..id } else { own.end..hit.node }),
            ..self.bearing(hit, quality, Tie::Beside, page.subtree(page.meeting_point(id, hit.node)))
        })
    }

    /// The hits in what wraps the element, and in the headings over it.
    fn over(&self, at: usize, id: NodeId) -> impl Iterator<Item = Near> {
        let (page, term, reaches) = (self.page, &self.query.terms[at], &self.reaches[at]);
        let earlier = reaches[..reaches.partition_point(|reach| reach.range.start <= id)].iter().rev().take(NEIGHBOURS);
        let heads_it = move |reach: &&Reach| reach.range.contains(&id) && !page.contains(id, reach.hit.node);
        let headings = earlier.filter(heads_it).map(move |reach| Near {
            gap: self.index.words_in(reach.hit.node + 1..id),
            ..self.bearing(reach.hit, reach.quality, Tie::Heading, reach.range.clone())
        });
        let first = term.hits.first().map_or(NodeId::MAX, |(hit, _)| hit.node);
        let outers = page.ancestors(id).take_while(move |&outer| outer >= first);
        let wrappers = outers.flat_map(|outer| hits_in(term, outer..outer + 1)).map(move |&(hit, quality)| {
            let trust = if hit.source == Source::Said { 1.0 } else { CODE_TRUST };
            self.bearing(hit, quality * trust, Tie::Wrapper, page.subtree(hit.node))
        });
        wrappers.chain(headings)
    }

    /// Whether the text is on the open toggle that starts an accordion's item. `bar` is that item's child.
    fn is_in_bar(&self, word: NodeId, bar: NodeId) -> bool {
        let page = self.page;
        let is_toggle = |outer| {
            page.attr_is(outer, Attr::AriaExpanded, "true")
                && page.role(outer) == Role::Button
                && !page.has_attr(outer, Attr::AriaHaspopup)
        };
        page.position(bar) == 1
            && page.subtree(bar).len() <= 60
            && page.lineage(word).take(7).take_while(|&outer| outer >= bar).any(is_toggle)
    }

    /// Whether the segment says on which side of its words the element is, and not whose it is.
    pub fn is_spatial(&self, segment: usize) -> bool {
        use Relation::*;
        matches!(self.query.segments[segment].relation, Some(Beside | LeftOf | RightOf | Above | Under))
    }

    /// Tells whether a word that stands nearby is another item's, another section's, or a column's.
    fn attribute(&self, at: usize, id: NodeId, near: Near) -> Near {
        let (page, term, meeting, word) = (self.page, &self.query.terms[at], near.range.start, near.node);
        let (Some(own), Some(other)) = (page.branch(meeting, id), page.branch(meeting, word)) else { return near };
        let list = |node| page.place(node).map(|place| place.list);
        let is_own = match (self.rows_on(term.segment), page.place(own).zip(page.place(other))) {
            (Some(rows), Some((from, to))) => {
                Some(from.list == to.list && i64::from(from.index) - i64::from(to.index) == rows && !page.is_cell(own))
            }
            (Some(_), None) => Some(false),
            (None, _) if self.is_in_other_branch(term.segment, id, word) => Some(false),
            (None, _) if self.is_spatial(term.segment) => None,
            (None, _) => self.shares_row(id, own, word, other),
        };
        match is_own {
            Some(true) => return Near { closeness: ROW_CLOSENESS, gap: 0, ..near },
            Some(false) => return Near { tie: Tie::Foreign, ..near },
            None => {}
        }
        if word < id && self.is_in_bar(word, other) {
            return Near { tie: Tie::Opener, closeness: near.closeness.max(PURPOSE_CLOSENESS), ..near };
        }
        let is_peer = list(own).is_some()
            && list(own) == list(other)
            && !matches!(page.role(own), Role::Cell | Role::Gridcell | Role::Rowheader);
        let has_own_words = || self.index.words_in(page.subtree(own)) > self.index.words_in(page.subtree(id));
        let is_rich =
            |node| page.subtree(node).take(400).any(|inner| page.is_control(inner)) || page.role(node) == Role::Row;
        let is_other_item = is_peer
            && has_own_words()
            && (is_rich(other)
                || page.counterpart(id, own, other).is_some_and(|_| self.index.words_in(page.subtree(other)) > 1));
        let heads_another = || {
            let reaches = &self.reaches[at];
            reaches.binary_search_by_key(&word, |reach| reach.hit.node).is_ok_and(|found| {
                let range = &reaches[found].range;
                !range.contains(&id)
                    && (id >= range.end
                        || !page.contains(meeting, range.end - 1)
                        || page.heading(id).is_some_and(|own| page.contains(meeting, own)))
            })
        };
        let is_among = |&header: &NodeId| page.parent(header).is_some_and(|headers| page.contains(headers, word));
        let in_row =
            || page.lineage(word).take(6).any(|outer| page.role(outer) == Role::Row && !page.contains(outer, id));
        if let Some(header) = in_row().then(|| page.column_header(id)).flatten().filter(is_among) {
            return match (page.contains(header, word), term.segment) {
                (true, _) => Near { tie: Tie::Heading, closeness: PURPOSE_CLOSENESS, ..near },
                (false, 0) => Near { tie: Tie::Foreign, ..near },
                // "whose role is Viewer"
                (false, _) => Near { tie: Tie::Heading, closeness: TELLING_CLOSENESS, ..near },
            };
        }
        if is_other_item || heads_another() { Near { tie: Tie::Foreign, ..near } } else { near }
    }
}

/// Of equals, a heading beats plain nearness.
fn by_merit(one: &Near, other: &Near) -> Ordering {
    let merit = |near: &Near| (near.strength(), near.quality, near.tie == Tie::Heading, -(near.gap.min(999) as f32));
    merit(one).partial_cmp(&merit(other)).unwrap_or(Ordering::Equal)
}

fn hits_in(term: &Term, range: Range<NodeId>) -> &[(Hit, f32)] {
    let rest = &term.hits[term.hits.partition_point(|(hit, _)| hit.node < range.start)..];
    &rest[..rest.partition_point(|(hit, _)| hit.node < range.end)]
}
