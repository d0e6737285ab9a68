//! Counts things the way a reader does: equal labels, the items of a list, or look-alikes across several lists.

use std::{cell::RefCell, hash::Hasher, ops::Range};

use rustc_hash::FxHashMap;

use super::{context::Near, kind::Want, query::Ordinal, search::Search};
use crate::page::{Attr, NodeId, Page, Role, Tag, stable::Fnv};

/// The visible elements of each tag that has been asked about, by likeness.
#[derive(Default)]
pub struct Counter(RefCell<FxHashMap<Tag, FxHashMap<u64, Vec<NodeId>>>>);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Likeness {
    /// They say the same.
    Words,
    /// They are built and nested the same way.
    Markup,
}

/// Whether an element has the description's position, by each way of counting. `None`: it is the only one.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Count {
    pub by_words: Option<bool>,
    pub by_markup: Option<bool>,
    /// In the list that the description most likely means.
    pub in_list: Option<bool>,
    pub in_outer_list: bool,
    /// The list item that has the position, and the length of its list.
    pub item: Option<(NodeId, u32)>,
}

impl Count {
    pub fn holds(&self) -> bool {
        [self.by_words, self.by_markup, self.in_list].contains(&Some(true)) || self.in_outer_list
    }
}

fn key(page: &Page, id: NodeId, likeness: Likeness) -> u64 {
    let mut hash = Fnv::default();
    hash.add(likeness as u64);
    match likeness {
        Likeness::Words => {
            for node in page.subtree(id).take(24) {
                hash.write(page.raw_text(node).trim_ascii().as_bytes());
            }
            if page.words_in(id).next().is_none() {
                hash.write(page.caption(id).as_bytes());
                hash.write(page.attr(id, Attr::Class).unwrap_or_default().as_bytes());
            }
        }
        Likeness::Markup => {
            for (level, node) in page.lineage(id).take(4).enumerate() {
                hash.add(page.tag(node) as u64);
                let class = page
                    .classes(node)
                    .next()
                    .filter(|_| page.tag(node) != Tag::Li && (level > 0 || page.tag(node) != Tag::A));
                hash.write(class.unwrap_or_default().trim_end_matches(|last: char| last.is_ascii_digit()).as_bytes());
                if matches!(page.tag(node), Tag::Td) {
                    hash.add(page.position(node).into());
                }
            }
        }
    }
    hash.write(page.input_type(id).as_str().as_bytes());
    hash.finish()
}

pub fn is_at(position: i32, index: usize, count: usize) -> bool {
    index as i64 == i64::from(position) + if position > 0 { -1 } else { count as i64 }
}

impl Search<'_> {
    /// Calls `read` with the element's look-alikes in the range, itself included.
    pub fn with_alike<T>(
        &self,
        id: NodeId,
        likeness: Likeness,
        range: &Range<NodeId>,
        read: impl FnOnce(&[NodeId]) -> T,
    ) -> T {
        let page = self.page;
        let mut tags = self.counter.0.borrow_mut();
        let groups = tags.entry(page.tag(id)).or_insert_with(|| {
            let mut groups: FxHashMap<u64, Vec<NodeId>> = FxHashMap::default();
            let tagged = page.within(self.ask.scope, page.with_tag(page.tag(id)));
            for &other in tagged.iter().filter(|&&other| page.is_visible(other) && self.is_in_state(other)) {
                for likeness in [Likeness::Words, Likeness::Markup] {
                    groups.entry(key(page, other, likeness)).or_default().push(other);
                }
            }
            groups
        });
        let all = groups.get(&key(page, id, likeness)).map_or(&[][..], |found| found);
        read(&all[all.partition_point(|&other| other < range.start)..all.partition_point(|&other| other < range.end)])
    }

    /// The part of the page in which to count: the narrowest that an anchor or a named region bears on.
    pub fn counted_range<'n>(&self, id: NodeId, nears: impl Iterator<Item = (usize, &'n Near)>) -> Range<NodeId> {
        let counted = self.query.ordinal.map_or(0, |ordinal| ordinal.segment);
        let anchors = nears.filter(|(at, near)| self.query.terms[*at].segment > counted && near.strength() > 0.0);
        let ranges = anchors.map(
            |(_, near)| if near.node < id { near.node.max(near.range.start) } else { near.range.start }..near.range.end,
        );
        let is_named = |&outer: &NodeId| {
            let names = |&place| matches!(place, super::grammar::Place::In(region) if self.page.own_region(outer).contains(region));
            self.query.places.iter().any(names)
        };
        let region = self.page.ancestors(id).filter(is_named).last().map(|outer| self.page.subtree(outer));
        ranges.chain(region).min_by_key(|range| range.len()).unwrap_or(self.page.subtree(self.ask.scope))
    }

    pub fn count(&self, id: NodeId, Ordinal { position, segment }: Ordinal, range: &Range<NodeId>) -> Count {
        let page = self.page;
        let among = |likeness| {
            self.with_alike(id, likeness, range, |alike| {
                alike
                    .binary_search(&id)
                    .ok()
                    .filter(|_| alike.len() > 1)
                    .map(|index| is_at(position, index, alike.len()))
            })
        };
        if self.query.state.is_some() {
            // Its list also has those in the other state.
            let holds = Some(among(Likeness::Markup).unwrap_or(matches!(position, 1 | -1)));
            return Count { by_words: holds, by_markup: holds, in_list: holds, ..Count::default() };
        }
        let is_cell = |node| matches!(page.role(node), Role::Cell | Role::Gridcell | Role::Rowheader);
        let wants_row = self.query.segments[segment].want == Some(Want::Row);
        let row = page.lineage(id).find(|&node| page.role(node) == Role::Row).filter(|_| wants_row);
        // "The link in the third result" counts what holds the link, not the links in it.
        let first = row.or_else(|| (segment > 0).then(|| page.item(id)).flatten()).unwrap_or(id);
        let items =
            page.lineage(first).take(if row.is_some() { 1 } else { 10 }).take_while(|&node| node != self.ask.scope);
        let mut lists =
            items.filter(|&node| !is_cell(node)).filter_map(|node| Some((node, page.place(node)?))).take(3).map(
                |(node, place)| {
                    is_at(position, place.index as usize, place.count as usize).then_some((node, place.count))
                },
            );
        let (nearest, outer) = (lists.next(), lists.flatten().next());
        let is_lone =
            nearest.is_none() && matches!(position, 1 | -1) && !row.is_some_and(|row| page.is_header_row(row));
        Count {
            by_words: among(Likeness::Words),
            by_markup: among(Likeness::Markup),
            in_list: nearest.map(|item| item.is_some()).or(row.map(|_| is_lone)),
            in_outer_list: outer.is_some(),
            item: nearest.flatten().or(outer),
        }
    }
}
