//! Counts things the way a reader does, down the screen: equal labels, the rows of one list, or look-alikes.

use std::{cell::RefCell, hash::Hasher, ops::Range};

use rustc_hash::FxHashMap;

use super::{Matcher, context::Near};
use crate::{
    page::{Attr, Flags, NodeId, Page, Row, Tag, widgets::Layout},
    query::{Ordinal, Place, Want},
    text::hash::Fnv,
};

/// How many of the rows around an element may be the one that is counted.
const MOST_LISTS: usize = 4;

/// The visible elements of each tag that has been asked about, by likeness and in the page's order.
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
    pub in_other_list: bool,
    /// The element that stands for the row that has the position.
    pub row: Option<NodeId>,
}

impl Count {
    pub fn holds(&self) -> bool {
        [self.by_words, self.by_markup, self.in_list].contains(&Some(true)) || self.in_other_list
    }
}

fn key(page: &Page, id: NodeId, likeness: Likeness) -> u64 {
    let mut hash = Fnv::default();
    hash.add(likeness as u64);
    let first_class =
        |node| page.classes(node).next().unwrap_or_default().trim_end_matches(|last: char| last.is_ascii_digit());
    match likeness {
        Likeness::Words => {
            page.subtree(id).take(24).for_each(|node| hash.write(page.raw_text(node).trim_ascii().as_bytes()));
            if page.words_in(id).next().is_none() {
                hash.write(page.caption(id).as_bytes());
                hash.write(page.icon_names(id).as_bytes());
                hash.write(first_class(id).as_bytes());
                // Two icons that have no names differ in their drawings.
                let drawing =
                    page.subtree(id).take(24).flat_map(|node| page.raw_attrs(node)).find(|(name, _)| *name == "d");
                hash.write(drawing.map_or("", |(_, path)| path).as_bytes());
            }
        }
        Likeness::Markup => {
            for (level, node) in page.lineage(id).take(4).enumerate() {
                hash.add(page.tag(node) as u64);
                if page.tag(node) != Tag::Li && (level > 0 || page.tag(node) != Tag::A) {
                    hash.write(first_class(node).as_bytes());
                }
            }
            hash.add(page.column_header(id).map_or(0, u64::from));
        }
    }
    hash.write(page.attr(id, Attr::Role).unwrap_or(page.input_type(id).as_str()).as_bytes());
    hash.finish()
}

pub fn is_at(position: i32, index: usize, count: usize) -> bool {
    index as i64 == i64::from(position) + if position > 0 { -1 } else { count as i64 }
}

impl Counter {
    /// Calls `read` with the element's visible look-alikes in the range, itself included.
    pub fn with_alike<T>(
        &self,
        matcher: &Matcher,
        id: NodeId,
        likeness: Likeness,
        range: &Range<NodeId>,
        read: impl FnOnce(&[NodeId]) -> T,
    ) -> T {
        let page = matcher.page;
        let mut tags = self.0.borrow_mut();
        let groups = tags.entry(page.tag(id)).or_insert_with(|| {
            let mut groups: FxHashMap<u64, Vec<NodeId>> = FxHashMap::default();
            let tagged = page.within(matcher.ask.scope, page.with_tag(page.tag(id)));
            for &other in tagged.iter().filter(|&&other| page.is_visible(other) && matcher.is_in_state(other)) {
                for likeness in [Likeness::Words, Likeness::Markup] {
                    groups.entry(key(page, other, likeness)).or_default().push(other);
                }
            }
            groups
        });
        let all = groups.get(&key(page, id, likeness)).map_or(&[][..], |found| found);
        read(&all[all.partition_point(|&other| other < range.start)..all.partition_point(|&other| other < range.end)])
    }

    /// `anchors` are the texts around the element that the description names, by term.
    pub fn count<'n>(&self, matcher: &Matcher, id: NodeId, anchors: impl Iterator<Item = (usize, &'n Near)>) -> Count {
        let (page, query) = (matcher.page, &matcher.query);
        let Some(Ordinal { position, segment }) = query.ordinal else { return Count::default() };
        let range = counted_range(matcher, id, anchors);
        let among = |likeness| {
            self.with_alike(matcher, id, likeness, &range, |alike| {
                place_on_screen(page, id, alike)
                    .filter(|(_, count)| *count > 1)
                    .map(|(index, count)| is_at(position, index, count))
            })
        };
        if query.state.is_some() {
            // Its list also has those in the other state.
            let holds = Some(among(Likeness::Markup).unwrap_or(matches!(position, 1 | -1)));
            return Count { by_words: holds, by_markup: holds, in_list: holds, ..Count::default() };
        }
        let rows = || page.rows_around(id).take_while(|row| row.element() > matcher.ask.scope).take(MOST_LISTS);
        let names_row = query.segments[segment].want == Some(Want::Row);
        let table_row = page.rows_around(id).find(|row| row.layout == Layout::Table).filter(|_| names_row);
        // "The link in the third result" counts what holds the link, not the links in it.
        let meant =
            table_row.or_else(|| page.row(id).filter(|_| segment > 0)).or_else(|| rows().find(|row| row.count() > 1));
        let has_position = |row: &&Row| is_at(position, row.index as usize, row.count() as usize);
        let other =
            rows().filter(|row| table_row.is_none() && Some(*row) != meant && row.count() > 1).find(has_position);
        let is_header = names_row && page.header_around(id).is_some();
        Count {
            by_words: among(Likeness::Words).filter(|_| table_row.is_none() && !is_header),
            by_markup: among(Likeness::Markup).filter(|_| table_row.is_none() && !is_header),
            in_list: if is_header { Some(false) } else { meant.map(|row| has_position(&row)) },
            in_other_list: other.is_some() && !is_header,
            row: meant.filter(has_position).or(other).map(Row::element),
        }
    }
}

/// Its place among its look-alikes, and their number. What a dialog covers is not counted with what is in it, and rows
/// are counted as they are drawn.
fn place_on_screen(page: &Page, id: NodeId, alike: &[NodeId]) -> Option<(usize, usize)> {
    alike.binary_search(&id).ok()?;
    let own = page.row(id);
    let comes_first = |other: NodeId| {
        let theirs =
            own.filter(|_| page.is_live()).and_then(|own| page.rows_around(other).find(|row| row.is_beside(own)));
        own.zip(theirs).map_or(other < id, |(own, theirs)| theirs.index < own.index)
    };
    let counted =
        || alike.iter().copied().filter(|&other| page.is(other, Flags::COVERED) == page.is(id, Flags::COVERED));
    Some((counted().filter(|&other| comes_first(other)).count(), counted().count()))
}

/// The part of the page in which to count: the narrowest that an anchor or a named region bears on.
fn counted_range<'n>(matcher: &Matcher, id: NodeId, anchors: impl Iterator<Item = (usize, &'n Near)>) -> Range<NodeId> {
    let (page, query) = (matcher.page, &matcher.query);
    let counted = query.ordinal.map_or(0, |ordinal| ordinal.segment);
    let anchors = anchors.filter(|(at, near)| query.terms[*at].segment > counted && near.bears());
    let start = |near: &Near| if near.node < id { near.node.max(near.range.start) } else { near.range.start };
    let regions = query.places.iter().filter_map(|place| match place {
        Place::In(region) => Some(page.subtree(page.enclosing(id, *region)?)),
        _ => None,
    });
    let ranges =
        anchors.map(|(_, near)| start(near)..near.range.end).filter(|range| range.contains(&id)).chain(regions);
    ranges.min_by_key(|range| range.len()).unwrap_or(page.subtree(matcher.ask.scope))
}
