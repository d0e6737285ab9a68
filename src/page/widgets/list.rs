//! Finds the page's lists and their rows.
//!
//! A row is one thing of a list: a table's row, a card, a menu's item. It is usually one element, but may be several:
//! a run of siblings in a flat grid, or one piece in each pane of a table with pinned columns.

use std::{hash::Hasher, ops::Range};

use smallvec::SmallVec;

use super::table::{self, Columns};
use crate::{
    page::{Flags, NodeId, Page, ROOT, Rect, Role, Tag},
    text::hash::Fnv,
};

/// A larger element lays out a page, and is no row of anything.
const LARGEST_ROW: usize = 2_000;
/// The most siblings in one row of a flat grid.
const WIDEST_FLAT_ROW: usize = 12;
/// How many levels up an element's row is looked for, and in how many rows on either side its counterpart is.
const DEEPEST: usize = 14;
const NEIGHBOURS: usize = 4;
/// Boxes whose edges are this close, in pixels, are aligned.
const ALIGNED: f32 = 4.0;

pub type Parts = SmallVec<NodeId, 2>;

/// How a list is marked up.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// By `tr` or `role=row`.
    Table,
    /// Each row is a run of siblings.
    Flat,
    /// Each row is one of several like siblings, or says that it is an item.
    Siblings,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Row {
    /// Its elements. Cells that reach down into it from a row above come last.
    pub parts: Parts,
    pub layout: Layout,
    /// The element that holds its whole list.
    pub list: NodeId,
    /// From 0, in the order of the screen.
    pub index: u32,
    /// Where its list's rows are among all rows.
    fellows: Range<u32>,
}

impl Row {
    /// The element that stands for it.
    pub fn element(&self) -> NodeId {
        self.parts[0]
    }

    /// How many rows its list has.
    pub fn count(&self) -> u32 {
        self.fellows.end - self.fellows.start
    }

    pub fn is_beside(&self, other: &Self) -> bool {
        self.fellows == other.fellows && self.index != other.index
    }

    pub fn holds(&self, page: &Page, node: NodeId) -> bool {
        self.parts.iter().any(|&part| page.contains(part, node))
    }

    pub fn nodes(&self, page: &Page) -> impl Iterator<Item = NodeId> {
        self.parts.iter().flat_map(|&part| page.subtree(part))
    }

    /// The text nodes that say which row it is: not those of `id`, and not a button's.
    pub fn words(&self, page: &Page, id: NodeId) -> impl Iterator<Item = NodeId> {
        self.parts.iter().flat_map(move |&part| naming_words(page, part, id))
    }

    /// The node of `other` that stands where `node` stands in this row, going by tags.
    pub fn counterpart(&self, page: &Page, node: NodeId, other: &Self) -> Option<NodeId> {
        let (&own, &theirs) = self.parts.iter().zip(&other.parts).find(|&(&part, _)| page.contains(part, node))?;
        let steps: Vec<NodeId> = page.lineage(node).take_while(|&step| step != own).collect();
        steps.into_iter().rev().try_fold(theirs, |inside, step| {
            let same =
                |&other: &NodeId| page.tag(other) == page.tag(step) && (page.is_element(other) || page.is_words(other));
            let index = page.siblings_before(step).take(64).filter(same).count();
            page.children(inside).take(128).filter(same).take(index + 1).last()
        })
    }

    /// The nearest of its fellows on either side.
    pub fn neighbours<'a>(&self, page: &'a Page) -> impl Iterator<Item = &'a Self> {
        let (rows, at) = (page.fellow_rows(self), self.index as usize);
        rows[at.saturating_sub(NEIGHBOURS)..at].iter().chain(rows[at + 1..].iter().take(NEIGHBOURS))
    }

    /// The markup itself says that it is a row.
    pub fn is_declared(&self, page: &Page) -> bool {
        self.layout != Layout::Siblings || is_item(page, self.element())
    }
}

/// The text nodes in `outer` that could name it.
pub fn naming_words(page: &Page, outer: NodeId, id: NodeId) -> impl Iterator<Item = NodeId> {
    page.words_in(outer).filter(move |&words| {
        let mut between = page.ancestors(words).take_while(|&node| node >= outer);
        let in_button =
            between.any(|node| matches!(page.role(node), Role::Button | Role::Option) && !page.contains(node, id));
        !page.contains(id, words) && page.raw_text(words).contains(char::is_alphanumeric) && !in_button
    })
}

fn is_item(page: &Page, id: NodeId) -> bool {
    matches!(page.role(id), Role::Listitem | Role::Article | Role::Treeitem)
}

#[derive(Debug, Default)]
pub struct Lists {
    /// List by list, each in the order of the screen.
    pub rows: Vec<Row>,
    /// For each node that is a part of a row, one more than that row's number.
    numbers: Vec<u32>,
    pub columns: Columns,
}

impl Lists {
    pub fn new(page: &Page) -> Self {
        let mut lists = Self { numbers: vec![0; page.node_count()], ..Self::default() };
        for (holder, rows) in table::read(page, &mut lists.columns) {
            match records(page, &rows) {
                Some(records) => lists.add(page, holder, Layout::Flat, records),
                None => lists.add(page, holder, Layout::Table, rows),
            }
        }
        for parent in page.subtree(ROOT).filter(|&id| page.subtree(id).len() > 1 && page.role(id) != Role::Row) {
            let is_member = |&child: &NodeId| {
                page.is(child, Flags::UNRENDERED) == page.is(parent, Flags::UNRENDERED)
                    && !matches!(page.role(child), Role::Row | Role::Rowgroup)
                    && page.subtree(child).any(|node| has_content(page, node))
            };
            let members: SmallVec<NodeId, 16> = page.children(parent).filter(is_member).collect();
            match members[..] {
                [] => {}
                [only] if !is_item(page, only) => {}
                _ => lists.add_children(page, parent, &members),
            }
        }
        lists
    }

    fn add_children(&mut self, page: &Page, parent: NodeId, members: &[NodeId]) {
        if let Some((before, rows)) = flat_rows(page, parent, members) {
            self.columns.add_unmarked(page, before, rows.iter().map(|row| row.to_vec()), false);
            return self.add(page, parent, Layout::Flat, rows);
        }
        let mut alike: Vec<(u64, NodeId)> =
            members.iter().filter(|&&id| page.is_element(id)).map(|&id| (likeness(page, id), id)).collect();
        alike.sort_unstable();
        for group in alike.chunk_by(|one, other| one.0 == other.0) {
            let mut items: Vec<NodeId> = group.iter().map(|&(_, id)| id).collect();
            if items.len() > 1 {
                self.take_header(page, &mut items);
            } else if !is_item(page, items[0]) {
                continue;
            }
            self.add(page, parent, Layout::Siblings, items.into_iter().map(|id| Parts::from([id])).collect());
        }
    }

    /// A grid of `div`s has its header as its first item, just before that, or just before its list.
    fn take_header(&mut self, page: &Page, items: &mut Vec<NodeId>) {
        let cells = |row: NodeId| page.child_elements(row).take(table::MOST_COLUMNS).collect::<Vec<_>>();
        let before = |id| page.siblings_before(id).find(|&other| page.is_element(other));
        let first = items[0];
        if page.child_elements(first).nth(1).is_none() {
            return;
        }
        for header in [Some(first), before(first).or_else(|| before(page.parent(first)?))].into_iter().flatten() {
            let rows = items.iter().filter(|&&item| item != header).map(|&item| cells(item));
            if table::looks_like_header(page, header) && self.columns.add_unmarked(page, &cells(header), rows, true) {
                return items.retain(|&item| item != header);
            }
        }
    }

    fn add(&mut self, page: &Page, list: NodeId, layout: Layout, mut rows: Vec<Parts>) {
        sort_by_screen(page, &mut rows);
        let fellows = self.rows.len() as u32..(self.rows.len() + rows.len()) as u32;
        for (index, parts) in (0..).zip(rows) {
            // A cell that reaches down is in several rows, and is reached through the first of them.
            for &part in parts.iter().filter(|&&part| layout != Layout::Table || !page.is_cell(part)) {
                self.numbers[part as usize] = fellows.start + index + 1;
            }
            self.rows.push(Row { parts, layout, list, index, fellows: fellows.clone() });
        }
    }

    pub fn row(&self, id: NodeId) -> Option<&Row> {
        self.rows.get(self.numbers[id as usize].checked_sub(1)? as usize)
    }

    pub fn fellows(&self, row: &Row) -> &[Row] {
        &self.rows[row.fellows.start as usize..row.fellows.end as usize]
    }

    pub fn row_of(&self, page: &Page, id: NodeId) -> Option<&Row> {
        page.lineage(id).take(DEEPEST).filter_map(|outer| self.row(outer)).find(|row| {
            let repeats = || row.neighbours(page).any(|other| row.counterpart(page, id, other).is_some());
            page.subtree(row.element()).len() < LARGEST_ROW
                && (row.words(page, id).next().is_some()
                    || row.nodes(page).any(|node| page.is_echoed(node) && node != id))
                && (row.is_declared(page) || repeats())
        })
    }
}

fn has_content(page: &Page, node: NodeId) -> bool {
    page.is_words(node) || page.is_control(node) || matches!(page.tag(node), Tag::Img | Tag::Svg)
}

/// Equal for siblings that are items of one list.
fn likeness(page: &Page, id: NodeId) -> u64 {
    let mut hash = Fnv::default();
    hash.add(page.tag(id) as u64);
    if is_item(page, id) || page.role(id) == Role::Paragraph || page.role(id).is_widget() {
        return hash.finish();
    }
    let class = page.classes(id).next().unwrap_or_default();
    hash.write(class.trim_end_matches(|last: char| last.is_ascii_digit()).as_bytes());
    if class.is_empty() {
        page.child_elements(id).take(2).for_each(|child| hash.add(page.tag(child) as u64));
    }
    hash.finish()
}

/// Rows that stand one under another are counted from the top, wherever a script has put their markup.
fn sort_by_screen(page: &Page, rows: &mut [Parts]) {
    let Some(first) = rows.first().and_then(|row| page.rect(row[0])) else { return };
    if rows.iter().all(|row| page.rect(row[0]).is_some_and(|rect| (rect.x - first.x).abs() < ALIGNED)) {
        let top = |row: &Parts| page.rect(row[0]).map_or(0.0, |rect| rect.y);
        rows.sort_by(|one, other| top(one).total_cmp(&top(other)));
    }
}

/// A table may give each record several rows, of different widths, with its controls in only some.
fn records(page: &Page, rows: &[Parts]) -> Option<Vec<Parts>> {
    let members: Vec<NodeId> = rows.iter().map(|row| (row.len() == 1).then(|| row[0])).collect::<Option<_>>()?;
    let cells = |at: usize| page.child_elements(members[at]).count();
    if members.len() < 4 || cells(0) == cells(1) {
        return None;
    }
    let (_, width) =
        by_markup(page, &members).filter(|&(start, width)| start == 0 && members.len().is_multiple_of(width))?;
    (width..members.len())
        .all(|at| cells(at) == cells(at - width))
        .then(|| members.chunks(width).map(Parts::from).collect())
}

/// The siblings before the first row, and the rows, if the siblings repeat in runs.
fn flat_rows<'a>(page: &Page, parent: NodeId, members: &'a [NodeId]) -> Option<(&'a [NodeId], Vec<Parts>)> {
    if page.tag(parent) == Tag::Dl && page.tag(members[0]) == Tag::Dt {
        let runs = members.chunk_by(|&one, &next| page.tag(next) != Tag::Dt || page.tag(one) == Tag::Dt);
        return Some((&[], runs.map(Parts::from).collect()));
    }
    if members.len() < 4 || members.iter().any(|&id| is_item(page, id)) {
        return None;
    }
    let (start, width) = by_markup(page, members).or_else(|| by_boxes(page, members))?;
    let rows = members[start..].chunks_exact(width).map(Parts::from).collect();
    Some((&members[start.saturating_sub(width)..start], rows))
}

/// Where the runs start and how long each is, when each has a text and a control in the same order.
fn by_markup(page: &Page, members: &[NodeId]) -> Option<(usize, usize)> {
    let has_control = |id: NodeId| page.subtree(id).any(|node| page.is_control(node));
    let shapes: Vec<(Tag, bool)> = members.iter().map(|&id| (page.tag(id), has_control(id))).collect();
    let is_text = |at: usize| {
        !shapes[at].1 && page.words_in(members[at]).any(|words| page.raw_text(words).contains(char::is_alphanumeric))
    };
    (2..=WIDEST_FLAT_ROW.min(members.len() / 2)).find_map(|width| {
        // A header or a title may come first, and something shorter than a row may come last.
        let repeats = |start: usize| {
            let end = start + (members.len() - start) / width * width;
            let run = start..start + width;
            end >= start + 2 * width
                && (start + width..end).all(|at| shapes[at] == shapes[at - width])
                && run.clone().any(is_text)
                && run.clone().any(|at| shapes[at].1)
                && !run.into_iter().any(|at| page.is_heading(members[at]))
        };
        let starts = || (0..=(width + 1).min(members.len())).filter(|&start| repeats(start));
        let whole = starts().find(|start| (members.len() - start).is_multiple_of(width));
        whole.or_else(|| starts().next()).map(|start| (start, width))
    })
}

/// The same for a grid of plain texts, which only its boxes divide into rows. Its first line is its header.
fn by_boxes(page: &Page, members: &[NodeId]) -> Option<(usize, usize)> {
    let is_cell = |id: NodeId| !page.is_control(id) && page.words_in(id).nth(1).is_none();
    let boxes: Vec<Rect> = members.iter().map(|&id| page.rect(id).filter(|_| is_cell(id))).collect::<Option<_>>()?;
    let width = 1 + boxes[1..].iter().position(|rect| (rect.x - boxes[0].x).abs() < ALIGNED)?;
    let is_aligned = (width..boxes.len()).all(|at| (boxes[at].x - boxes[at - width].x).abs() < ALIGNED);
    let is_named = page.text(members[width], 20).contains(char::is_alphabetic);
    let has_header = width > 2 && members[..width].iter().all(|&id| table::is_plain(page, id));
    let is_grid = width > 1 && is_aligned && is_named && boxes.len().is_multiple_of(width);
    is_grid.then_some((if has_header { width } else { 0 }, width))
}
