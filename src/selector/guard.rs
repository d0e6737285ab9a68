//! Writes guards. Applications re-sort and recycle rows, so a selector that counts can come to name another row's
//! element between finding and acting. A guard is an XPath step that holds only while the row is still the same.

use rustc_hash::FxHashMap;

use super::xpath::literal;
use crate::{
    page::{Attr, NodeId, Page, Row, widgets::Layout},
    text::shape::volatile::Nature,
};

/// The most of an item's texts that are checked.
const MOST_TEXTS: usize = 4;
const LONGEST_TEXT: usize = 200;

pub struct Guards<'a> {
    page: &'a Page,
    /// For each list, how often each text occurs in it.
    counts: FxHashMap<NodeId, FxHashMap<&'a str, u32>>,
}

impl<'a> Guards<'a> {
    pub fn new(page: &'a Page) -> Self {
        Self { page, counts: FxHashMap::default() }
    }

    /// The guard for `id`, which is the matched element or a host or frame on the way to it. `named` holds the
    /// text nodes that the description refers to. Empty if nothing identifies it.
    pub fn write(&mut self, id: NodeId, named: &[NodeId]) -> String {
        let page = self.page;
        let usable = |&words: &NodeId| page.root(words) == page.root(id) && page.raw_text(words).len() <= LONGEST_TEXT;
        let named: Vec<NodeId> =
            named.iter().copied().filter(usable).filter(|&words| !page.contains(id, words)).collect();
        let mut tests = self.own_test(id);
        let row = page.row(id).filter(|row| page.root(row.element()) == page.root(id));
        let header = self.telling_header(id).filter(|words| named.is_empty() && usable(words));
        tests.extend(named.iter().chain(&header).map(|&words| self.text_test(id, row, words)));
        if let Some(row) = row {
            let texts: Vec<NodeId> = row.words(page, id).filter(usable).take(12).collect();
            let counts = self.counts_in(row.list);
            let is_distinct = |words: &&NodeId| counts.get(page.raw_text(**words).trim_ascii()) == Some(&1);
            let distinct =
                |nature| texts.iter().filter(is_distinct).filter(move |&&words| page.nature(words) == nature);
            // A status is only this row's for the time being, and a date may be the next row's too.
            let mut chosen: Vec<NodeId> =
                distinct(Nature::Words).take(1).chain(distinct(Nature::Identifier)).take(MOST_TEXTS).copied().collect();
            // A number alone may be the row's rank, which stays behind when the row moves.
            let is_wordy = |&words: &NodeId| page.raw_text(words).contains(char::is_alphabetic);
            if named.iter().filter(|&&words| row.holds(page, words)).any(|words| is_distinct(&words)) {
                chosen.clear();
            } else if !chosen.iter().any(is_wordy) {
                let others: Vec<NodeId> = texts.iter().copied().filter(|words| !chosen.contains(words)).collect();
                chosen.extend(others.into_iter().take(MOST_TEXTS - chosen.len()));
            }
            tests.extend(chosen.iter().map(|&words| self.text_test(id, Some(row), words)));
        }
        if tests.is_empty() { tests } else { format!("self::*{tests}") }
    }

    fn own_test(&self, id: NodeId) -> String {
        let page = self.page;
        let words = page
            .words_in(id)
            .next()
            .filter(|&words| page.is_control(id) && !page.is_field(id) && page.root(words) == page.root(id));
        match (words.filter(|&words| page.raw_text(words).len() <= LONGEST_TEXT), page.attr(id, Attr::AriaLabel)) {
            (_, Some(label)) if label.len() <= LONGEST_TEXT => format!("[@aria-label={}]", literal(label)),
            (Some(words), _) => self.test(id, id, words),
            _ => String::new(),
        }
    }

    /// The words of its column's header, where another cell of its row holds a twin.
    fn telling_header(&self, id: NodeId) -> Option<NodeId> {
        let page = self.page;
        let header = page.column_header(id)?;
        let is_twin = |other: NodeId| {
            page.tag(other) == page.tag(id)
                && page.column_header(other) != Some(header)
                && page.caption(other) == page.caption(id)
        };
        let row = page
            .rows_around(id)
            .find(|row| row.layout != Layout::Siblings || !row.holds(page, header) && !page.is_cell(row.element()))?;
        row.nodes(page).any(is_twin).then(|| page.words_in(header).next())?
    }

    /// That the text still stands to the element as it does now.
    fn text_test(&self, id: NodeId, row: Option<&Row>, words: NodeId) -> String {
        let page = self.page;
        let part = |node| row?.parts.iter().copied().find(|&part| page.contains(part, node));
        let exact = match part(id).zip(part(words)) {
            Some((own, other)) if own == other => Some(self.test(id, own, words)),
            Some((own, other)) if row.is_some_and(|row| row.layout == Layout::Table) && !page.is_cell(other) => {
                self.pane_test(id, [own, other], words)
            }
            _ => self.place_test(id, words),
        };
        exact.unwrap_or_else(|| self.test(id, page.meeting_point(id, words), words))
    }

    /// That the row's piece in another pane still has the text: the piece with the same index, or else the same position.
    fn pane_test(&self, id: NodeId, [own, other]: [NodeId; 2], words: NodeId) -> Option<String> {
        let (page, meeting) = (self.page, self.page.meeting_point(own, other));
        let (table, piece) = (format!("ancestor::*[{}]", self.levels(id, meeting)?), self.levels(id, own)? + 1);
        if page.has_attr(own, Attr::AriaRowindex) {
            return Some(format!(
                "[ancestor-or-self::*[{piece}]/@aria-rowindex={table}//*[{}]/@aria-rowindex]",
                self.holds(words)
            ));
        }
        let steps: Vec<NodeId> = page.lineage(other).take_while(|&step| step != meeting).collect();
        let down: String = steps.iter().rev().map(|&step| format!("/*[{}]", page.position(step))).collect();
        Some(format!("[{table}{down}[{}]]", self.holds(words)))
    }

    /// That the text still heads the element's column, or stands as many siblings away. Where the two meet only in
    /// the whole list, it is not enough that the list holds it.
    fn place_test(&self, id: NodeId, words: NodeId) -> Option<String> {
        let (page, meeting) = (self.page, self.page.meeting_point(id, words));
        if let Some(header) = page.column_header(id).filter(|&header| page.contains(header, words)) {
            let down = "/*".repeat(page.ancestors(header).position(|outer| outer == meeting)?);
            let (up, column) = (self.levels(id, meeting)?, page.position(header));
            return Some(format!("[ancestor::*[{up}]{down}/*[{column}][{}]]", self.holds(words)));
        }
        let (own, other) = (page.branch(meeting, id)?, page.branch(meeting, words)?);
        let up = self
            .levels(id, own)
            .filter(|_| page.is_element(other) && page.dom_parent(own) == page.dom_parent(other))?;
        let (side, away) =
            (if other < own { "preceding" } else { "following" }, page.position(own).abs_diff(page.position(other)));
        Some(format!("[ancestor-or-self::*[{}]/{side}-sibling::*[{away}][{}]]", up + 1, self.holds(words)))
    }

    /// That `outer`, counted upwards from the element, holds the text.
    fn test(&self, id: NodeId, outer: NodeId, words: NodeId) -> String {
        match self.levels(id, outer) {
            Some(0) => format!("[{}]", self.holds(words)),
            Some(up) => format!("[ancestor::*[{up}][{}]]", self.holds(words)),
            None => String::new(),
        }
    }

    /// How far up the DOM an element is.
    fn levels(&self, id: NodeId, outer: NodeId) -> Option<usize> {
        let mut lineage = std::iter::successors(Some(id), |&node| self.page.dom_parent(node));
        lineage.position(|node| node == outer).filter(|_| self.page.is_element(outer))
    }

    fn holds(&self, words: NodeId) -> String {
        let text: Vec<&str> =
            self.page.raw_text(words).split([' ', '\t', '\r', '\n']).filter(|word| !word.is_empty()).collect();
        format!(".//text()[normalize-space()={}]", literal(&text.join(" ")))
    }

    fn counts_in(&mut self, list: NodeId) -> &FxHashMap<&'a str, u32> {
        let page = self.page;
        self.counts.entry(list).or_insert_with(|| {
            let mut counts = FxHashMap::default();
            page.words_in(list).for_each(|words| *counts.entry(page.raw_text(words).trim_ascii()).or_default() += 1);
            counts
        })
    }
}
