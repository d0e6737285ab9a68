//! Which column a cell is in, and which header says so.

use super::{Attr, NodeId, Page, Role};

/// How many nodes are looked through for a table's headers.
const REACH: usize = 40;
const MOST_COLUMNS: usize = 200;
/// How many rows up a cell that reaches down is looked for.
const MOST_SPANNED: usize = 32;

impl Page {
    /// The header cell of the column that holds an element.
    pub fn column_header(&self, id: NodeId) -> Option<NodeId> {
        let cell = self.lineage(id).take(8).find(|&node| self.is_cell(node))?;
        let row = self.parent(cell)?;
        let table = self
            .ancestors(row)
            .take(4)
            .find(|&node| matches!(self.role(node), Role::Table | Role::Grid | Role::Treegrid))?;
        let first = |role| self.descendants(table).take(REACH).find(|&node| self.role(node) == role);
        let marked = first(Role::Columnheader).and_then(|header| self.parent(header));
        let headers = marked.or_else(|| first(Role::Row).filter(|&first| self.looks_like_headers(first, row)));
        let headers = headers.filter(|&headers| headers != row)?;
        let width = |row| self.cells(row).map(|cell| self.width(cell)).sum::<usize>();
        let (column, mut reached) = (self.column(cell, row, width(row) < width(headers)), 0);
        self.cells(headers).find(|&node| {
            reached += self.width(node);
            reached > column
        })
    }

    /// Whether a cell spans several rows, and this is one of them.
    pub fn spans(&self, cell: NodeId, row: NodeId) -> bool {
        let rows = std::iter::once(row).chain(self.siblings_before(row).filter(|&earlier| self.is_element(earlier)));
        self.is_cell(cell)
            && self.height(cell) > 1
            && rows.take(self.height(cell)).any(|own| self.parent(cell) == Some(own))
    }

    /// The cell that labels a field in a row of nothing but fields, under a row of nothing but words.
    pub(super) fn cell_above(&self, field: NodeId) -> Option<NodeId> {
        let cell = self.ancestors(field).take(3).find(|&outer| self.is_cell(outer))?;
        let row = self.parent(cell).filter(|&row| self.subtree(row).len() < 25 * REACH)?;
        let fields = |cell| self.subtree(cell).filter(|&node| self.is_field(node)).count();
        let is_bare = |cell| fields(cell) == 1 && self.text(cell, 8).is_empty();
        let count = Some(self.cells(row).count()).filter(|&count| count > 1 && self.cells(row).all(is_bare))?;
        let above = self.siblings_before(row).find(|&earlier| self.is_element(earlier))?;
        let are_labels =
            self.subtree(above).len() < 5 * REACH && self.cells(above).count() == count && fields(above) == 0;
        let label = self.cells(above).nth(self.cells(row).position(|other| other == cell)?);
        label.filter(|&label| are_labels && self.words_in(label).next().is_some())
    }

    pub fn is_cell(&self, id: NodeId) -> bool {
        matches!(self.role(id), Role::Cell | Role::Gridcell | Role::Rowheader | Role::Columnheader)
    }

    fn cells(&self, row: NodeId) -> impl Iterator<Item = NodeId> {
        self.children(row).filter(|&node| self.is_cell(node)).take(MOST_COLUMNS)
    }

    fn width(&self, cell: NodeId) -> usize {
        self.attr(cell, Attr::Colspan).and_then(|span| span.parse().ok()).unwrap_or(1).min(MOST_COLUMNS)
    }

    fn height(&self, cell: NodeId) -> usize {
        let span = self.raw_attrs(cell).find(|(name, _)| *name == "rowspan");
        span.and_then(|(_, span)| span.parse().ok()).unwrap_or(1).clamp(1, MOST_SPANNED)
    }

    /// From 0. In a short row, cells from above may take some columns.
    fn column(&self, cell: NodeId, row: NodeId, is_short: bool) -> usize {
        let above = self.siblings_before(row).filter(|&earlier| self.is_element(earlier));
        let rows: Vec<NodeId> = above.take(if is_short { MOST_SPANNED } else { 0 }).collect();
        // For each column, the number of the first row in which it is free.
        let mut free_from = [0; MOST_COLUMNS];
        for (number, &row) in rows.iter().rev().chain([&row]).enumerate() {
            let mut column = 0;
            for other in self.cells(row) {
                column += free_from.iter().skip(column).take_while(|&&free| free > number).count();
                if other == cell {
                    return column;
                }
                free_from
                    .iter_mut()
                    .skip(column)
                    .take(self.width(other))
                    .for_each(|free| *free = number + self.height(other));
                column += self.width(other);
            }
        }
        usize::MAX
    }

    /// A first row without `th`: three or more cells of plain words, set apart by bold type or by a class.
    fn looks_like_headers(&self, first: NodeId, row: NodeId) -> bool {
        let cells = || self.child_elements(first).take(REACH);
        let is_plain = |node| !self.is_field(node) && !self.raw_text(node).contains(|c: char| c.is_ascii_digit());
        let is_bold = |cell| self.subtree(cell).any(|node| matches!(self.tag_name(node), "b" | "strong"));
        let says_so = |node| self.classes(node).any(|class| class.contains("head") || class.contains("hdr"));
        self.subtree(first).len() < 5 * REACH
            && cells().count() >= 3
            && cells().count() == self.child_elements(row).take(REACH).count()
            && self.subtree(first).all(is_plain)
            && (says_so(first)
                || cells().all(|cell| is_bold(cell) || says_so(cell) || self.words_in(cell).next().is_none()))
    }

    /// A row of nothing but column headers, which is no item of its table.
    pub fn is_header_row(&self, id: NodeId) -> bool {
        self.role(id) == Role::Row && self.child_elements(id).all(|cell| self.role(cell) == Role::Columnheader)
    }
}
