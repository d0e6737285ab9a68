//! Reads tables and ARIA grids: which rows are data, which pieces make one row, and which header a cell is under.
//!
//! Libraries split one table in two ways. A fixed header is a table of its own, just before the one with the rows.
//! Pinned columns give each row a piece in each pane.

use rustc_hash::{FxHashMap, FxHashSet};

use super::list::Parts;
use crate::page::{Attr, Flags, NodeId, Page, ROOT, Role, Tag};

pub const MOST_COLUMNS: usize = 200;
/// The most rows that one cell may span.
const MOST_SPANNED: usize = 64;
/// The most nodes of an unmarked header row.
const LARGEST_HEADER: usize = 200;
/// The most nodes between the two tables of a split one.
const WIDEST_SPLIT: NodeId = 30;
/// How many levels up a node's cell is looked for.
const DEEPEST: usize = 10;

#[derive(Debug, Default)]
pub struct Columns {
    /// By cell.
    headers: FxHashMap<NodeId, NodeId>,
    /// By header.
    cells: FxHashMap<NodeId, Vec<NodeId>>,
}

impl Columns {
    pub fn header(&self, page: &Page, id: NodeId) -> Option<NodeId> {
        let mut outwards =
            page.lineage(id).take(DEEPEST).take_while(|&outer| outer == id || page.role(outer) != Role::Row);
        outwards.find_map(|outer| self.headers.get(&outer).copied())
    }

    pub fn header_around(&self, page: &Page, id: NodeId) -> Option<NodeId> {
        let is_header = |outer: &NodeId| self.cells.contains_key(outer) || page.role(*outer) == Role::Columnheader;
        page.lineage(id).take(DEEPEST).find(is_header)
    }

    pub fn cells(&self, header: NodeId) -> &[NodeId] {
        self.cells.get(&header).map_or(&[], Vec::as_slice)
    }

    fn add(&mut self, header: NodeId, cell: NodeId) {
        self.headers.insert(cell, header);
        self.cells.entry(header).or_default().push(cell);
    }

    /// Takes plain texts as the headers of rows that no markup calls a table, if each row has a cell for each.
    /// Unless `is_whole`, the last columns may lack a header. Says whether it took them.
    pub fn add_unmarked(
        &mut self,
        page: &Page,
        headers: &[NodeId],
        rows: impl Iterator<Item = Vec<NodeId>> + Clone,
        is_whole: bool,
    ) -> bool {
        let fits = |row: Vec<NodeId>| row.len() == headers.len() || (!is_whole && row.len() == headers.len() + 1);
        let are_headers = headers.len() > 1
            && headers.iter().all(|&header| is_plain(page, header) && !page.is_heading(header))
            && rows.clone().all(fits);
        for row in rows.filter(|_| are_headers) {
            headers.iter().zip(row).for_each(|(&header, cell)| self.add(header, cell));
        }
        are_headers
    }
}

/// Words without numbers or fields, as a header has.
pub fn is_plain(page: &Page, id: NodeId) -> bool {
    page.subtree(id).len() < LARGEST_HEADER
        && page
            .subtree(id)
            .all(|node| !page.is_fillable(node) && !page.raw_text(node).contains(|c: char| c.is_ascii_digit()))
}

/// A row that no role calls a header, but whose plain words are set apart by bold type or by a class.
pub fn looks_like_header(page: &Page, row: NodeId) -> bool {
    let is_bold = |cell| page.subtree(cell).any(|node| matches!(page.tag(node), Tag::B | Tag::Strong));
    let says_so = |node| {
        let class = page.attr(node, Attr::Class).unwrap_or_default();
        ["head", "Head", "hdr", "bold"].iter().any(|word| class.contains(word))
    };
    let is_set_apart = |cell| is_bold(cell) || says_so(cell) || page.words_in(cell).next().is_none();
    is_plain(page, row)
        && page.words_in(row).nth(1).is_some()
        && (says_so(row) || page.child_elements(row).all(is_set_apart))
}

struct Table {
    node: NodeId,
    header_rows: Vec<NodeId>,
    rows: Vec<NodeId>,
}

/// Each table's holder and data rows. It fills in the columns.
pub fn read(page: &Page, columns: &mut Columns) -> Vec<(NodeId, Vec<Parts>)> {
    let mut tables = find(page);
    for at in 1..tables.len() {
        let (before, after) = tables.split_at_mut(at);
        let (head, body) = (&mut before[at - 1], &mut after[0]);
        let is_next = body.node.checked_sub(page.subtree(head.node).end).is_some_and(|gap| gap <= WIDEST_SPLIT);
        if is_next && head.rows.is_empty() && body.header_rows.is_empty() {
            body.header_rows = std::mem::take(&mut head.header_rows);
        }
    }
    let mut lists: Vec<(NodeId, Vec<Parts>)> = Vec::new();
    for table in tables {
        let spanning = assign_columns(page, &table, columns);
        // A footer sums the rows up, and is not counted with them.
        let in_foot = |&row: &NodeId| page.parent(row).is_some_and(|group| page.tag(group) == Tag::Tfoot);
        let (foot, body): (Vec<NodeId>, Vec<NodeId>) = table.rows.iter().copied().partition(in_foot);
        let mut rows = join_pieces(page, &body);
        for row in &mut rows {
            row.extend(spanning.get(&row[0]).into_iter().flatten().copied());
        }
        match lists.last_mut().filter(|(_, earlier)| are_side_by_side(page, earlier, &rows)) {
            Some((holder, earlier)) => {
                *holder = page.meeting_point(*holder, table.node);
                earlier.iter_mut().zip(rows).for_each(|(row, more)| row.extend(more));
            }
            None => lists.push((table.node, rows)),
        }
        lists.extend(foot.into_iter().map(|row| (table.node, vec![Parts::from([row])])));
    }
    lists
}

fn find(page: &Page) -> Vec<Table> {
    let (mut tables, mut numbers) = (Vec::<Table>::new(), FxHashMap::default());
    for row in page.descendants(ROOT).filter(|&id| page.role(id) == Role::Row) {
        let is_table = |&outer: &NodeId| {
            matches!(page.role(outer), Role::Table | Role::Grid | Role::Treegrid) || page.tag(outer) == Tag::Table
        };
        let node = page.ancestors(row).take(DEEPEST).find(is_table).or(page.parent(row)).unwrap_or(ROOT);
        let is_shown = page.is(row, Flags::UNRENDERED) == page.is(node, Flags::UNRENDERED);
        let says_something =
            |node| page.is_words(node) || page.is_control(node) || matches!(page.tag(node), Tag::Img | Tag::Svg);
        // Libraries measure their columns with a row that has no height.
        let is_gauge = page.is(row, Flags::EMPTY_BOX) && page.is(row, Flags::ARIA_HIDDEN);
        if !is_shown || is_gauge || !page.subtree(row).any(says_something) {
            continue;
        }
        let number = *numbers.entry(node).or_insert_with(|| {
            tables.push(Table { node, header_rows: Vec::new(), rows: Vec::new() });
            tables.len() - 1
        });
        let table = &mut tables[number];
        let is_first = table.header_rows.is_empty() && table.rows.is_empty();
        let is_unmarked = || is_first && cells(page, row).len() > 2 && looks_like_header(page, row);
        if is_header(page, row) || is_unmarked() { &mut table.header_rows } else { &mut table.rows }.push(row);
    }
    tables
}

fn is_header(page: &Page, row: NodeId) -> bool {
    let cells = cells(page, row);
    let is_marked = |&cell: &NodeId| page.role(cell) == Role::Columnheader;
    page.parent(row).is_some_and(|group| page.tag(group) == Tag::Thead)
        || (cells.iter().any(is_marked)
            && cells.iter().all(|cell| is_marked(cell) || page.words_in(*cell).next().is_none()))
}

/// They may be inside wrappers.
fn cells(page: &Page, row: NodeId) -> Vec<NodeId> {
    let (mut cells, mut rest) = (Vec::new(), page.descendants(row));
    while let Some(cell) = rest.find(|&node| page.is_cell(node)).filter(|_| cells.len() < MOST_COLUMNS) {
        rest.start = page.subtree(cell).end;
        cells.push(cell);
    }
    cells
}

fn number(page: &Page, id: NodeId, kind: Attr) -> Option<usize> {
    page.attr(id, kind)?.trim().parse().ok()
}

/// Calls `place` with each cell of the rows, its row's number and its columns.
fn lay_out(page: &Page, rows: &[NodeId], mut place: impl FnMut(NodeId, usize, std::ops::Range<usize>)) {
    // For each column, the number of the first row in which it is free.
    let mut free_from = [0; MOST_COLUMNS];
    for (at, &row) in rows.iter().enumerate() {
        let mut column = 0;
        for cell in cells(page, row) {
            column += free_from.iter().skip(column).take_while(|&&free| free > at).count();
            column = number(page, cell, Attr::AriaColindex)
                .map_or(column, |index| index.saturating_sub(1))
                .min(MOST_COLUMNS);
            let width = number(page, cell, Attr::Colspan).unwrap_or(1).clamp(1, MOST_COLUMNS);
            let span = column..(column + width).min(MOST_COLUMNS);
            free_from[span.clone()].fill(at + height(page, cell));
            column = span.end;
            place(cell, at, span);
        }
    }
}

fn height(page: &Page, cell: NodeId) -> usize {
    number(page, cell, Attr::Rowspan).unwrap_or(1).clamp(1, MOST_SPANNED)
}

/// Gives, by row, the cells that reach down into it.
fn assign_columns(page: &Page, table: &Table, columns: &mut Columns) -> FxHashMap<NodeId, Vec<NodeId>> {
    let mut headers: [Option<NodeId>; MOST_COLUMNS] = [None; MOST_COLUMNS];
    let mut are_numbered = true;
    lay_out(page, &table.header_rows, |cell, _, span| {
        are_numbered &= page.has_attr(cell, Attr::AriaColindex);
        // The lowest header with words wins over a group's title above it and a filter below it.
        let is_named =
            page.words_in(cell).next().is_some() && !page.subtree(cell).any(|node| page.tag(node) == Tag::Select);
        headers[span].iter_mut().filter(|header| is_named || header.is_none()).for_each(|header| *header = Some(cell));
    });
    let mut spanning: FxHashMap<NodeId, Vec<NodeId>> = FxHashMap::default();
    lay_out(page, &table.rows, |cell, at, span| {
        let counted = headers.get(span.start).copied().flatten();
        let is_above = |&header: &NodeId| {
            let boxes = page.rect(header).zip(page.rect(cell));
            boxes.is_none_or(|(header, cell)| (header.x..=header.x + header.width).contains(&cell.middle().0))
        };
        let is_certain =
            |header: &NodeId| is_above(header) || (are_numbered && page.has_attr(cell, Attr::AriaColindex));
        let header = counted
            .filter(is_certain)
            .or_else(|| headers.iter().flatten().copied().filter(|_| page.is_live()).find(is_above))
            .or(counted);
        header.into_iter().for_each(|header| columns.add(header, cell));
        for &row in table.rows[at..].iter().take(height(page, cell)).skip(1) {
            spanning.entry(row).or_default().push(cell);
        }
    });
    spanning
}

/// Rows in different panes are one row if they have one index, or else stand on one line.
fn join_pieces(page: &Page, pieces: &[NodeId]) -> Vec<Parts> {
    let (mut rows, mut numbers) = (Vec::<Parts>::new(), FxHashMap::default());
    let panes: FxHashSet<_> = pieces.iter().map(|&piece| page.parent(piece)).collect();
    for &piece in pieces {
        let line = || page.rect(piece).filter(|rect| rect.height > 0.0).map(|rect| rect.y as i64 - i64::from(i32::MAX));
        let key =
            number(page, piece, Attr::AriaRowindex).map(|index| index as i64).or_else(line).filter(|_| panes.len() > 1);
        let at = key.map_or(rows.len(), |key| *numbers.entry(key).or_insert(rows.len()));
        match rows.get_mut(at).filter(|row| page.parent(row[0]) != page.parent(piece)) {
            Some(row) => row.push(piece),
            None => rows.push(Parts::from([piece])),
        }
    }
    rows
}

/// Whether two tables are panes of one: each row of one continues a row of the other, with nothing between them.
fn are_side_by_side(page: &Page, one: &[Parts], other: &[Parts]) -> bool {
    let continues = |(left, right): (&Parts, &Parts)| {
        let boxes = page.rect(left[0]).zip(page.rect(right[0]));
        boxes.is_some_and(|(left, right)| {
            left.y == right.y && left.height == right.height && left.distance(right) <= 2.0
        })
    };
    one.len() > 1
        && one.len() == other.len()
        && !page.contains(one[0][0], other[0][0])
        && one.iter().zip(other).all(continues)
}
