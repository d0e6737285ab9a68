//! A page as a few indented lines, in the order of the screen, with a number for each element:
//!
//! ```text
//! 1 table
//!  2 columns: 3 "Name" | 4 "Status" | 5 empty
//!  6 row: 7 "Apples" | 8 badge "Paid" | 9 button icon "trash"
//! ```
//!
//! It is what a model is shown, and what `Read` gives. Whatever comes from the page stands in quotes on one line, so
//! it cannot pose as structure or as a question. [`tree`] picks and groups the elements, [`label`] puts each into words,
//! and [`fold`] fits the lines into a budget.

mod fold;
mod label;
mod order;
mod tree;

use std::ops::Range;

pub use fold::{Focus, View};
use label::Labeller;
pub use label::plain_line;
use rustc_hash::FxHashMap;
use tree::{Item, Sort};

use crate::{
    page::{NodeId, Page},
    text::template::Values,
};

/// In a line's text, stands for the number of its next element. Page text holds no control characters.
const NUMBER: char = '\0';
/// A row or a sentence of more bytes than this takes a line for each of its parts.
const LONGEST_LINE: usize = 900;
/// The rows of a shorter list are not counted out.
const SHORTEST_COUNTED: usize = 4;
/// How many nodes inside a wrapper are searched for the element that stands for it.
const WRAPPED: usize = 40;

pub struct Outline {
    lines: Vec<Line>,
    /// Each numbered element, with its line. Its number is one more than its index.
    elements: Vec<(NodeId, usize)>,
    indexes: FxHashMap<NodeId, usize>,
}

struct Line {
    text: String,
    /// Its first piece of page text, which stands for it while it is folded.
    gist: String,
    sort: Sort,
    /// From 1 for a row of a list, and 0 for any other line.
    nth: usize,
    depth: usize,
    parent: Option<usize>,
    /// One past its last descendant.
    end: usize,
    /// Indexes into the outline's elements.
    elements: Range<usize>,
    is_covered: bool,
}

impl Outline {
    /// Of what shows in `scope`, without secrets, and with `%name%` in place of each variable's value.
    pub fn new(page: &Page, scope: NodeId, values: &Values) -> Self {
        let mut outline = Self { lines: Vec::new(), elements: Vec::new(), indexes: FxHashMap::default() };
        outline.add_all(page, &tree::read(Labeller { page, values }, scope), None);
        for (index, &(id, _)) in outline.elements.iter().enumerate() {
            outline.indexes.entry(id).or_insert(index);
        }
        outline
    }

    /// One element in the words of a line, for one that the outline leaves out.
    pub fn label(page: &Page, id: NodeId, values: &Values) -> String {
        Labeller { page, values }.alone(id)
    }

    pub fn element_count(&self) -> usize {
        self.elements.len()
    }

    pub fn element(&self, index: usize) -> Option<NodeId> {
        self.elements.get(index).map(|&(id, _)| id)
    }

    pub fn has(&self, id: NodeId) -> bool {
        self.indexes.contains_key(&id)
    }

    /// The line that shows a node: its own, that of something in it, or that of what holds it.
    pub fn line_of(&self, page: &Page, id: NodeId) -> Option<usize> {
        let index = page.subtree(id).take(WRAPPED).chain(page.ancestors(id)).find_map(|node| self.indexes.get(&node));
        index.map(|&index| self.elements[index].1)
    }

    fn add_all(&mut self, page: &Page, items: &[Item], parent: Option<usize>) {
        let rows = items.iter().filter(|item| item.sort.is_row()).count();
        let mut count = 0;
        for item in items {
            let is_counted = item.sort.is_row() && rows >= SHORTEST_COUNTED;
            count += usize::from(is_counted);
            self.add(page, item, parent, if is_counted { count } else { 0 });
        }
    }

    fn add(&mut self, page: &Page, item: &Item, parent: Option<usize>, nth: usize) {
        let is_one_line =
            item.children.is_empty() || (item.sort.is_inline() && item.size <= LONGEST_LINE && item.is_flat());
        if !is_one_line && item.node.is_none() {
            return self.add_all(page, &item.children, parent);
        }
        let (at, first, mut text) = (self.lines.len(), self.elements.len(), String::new());
        self.write(item, nth, is_one_line, &mut text);
        self.lines.push(Line {
            text,
            gist: item.gist().into(),
            sort: item.sort,
            nth,
            depth: parent.map_or(0, |parent| self.lines[parent].depth + 1),
            parent,
            end: at + 1,
            elements: first..self.elements.len(),
            is_covered: item.node.is_some_and(|id| page.is(id, crate::page::Flags::COVERED)),
        });
        if !is_one_line {
            self.add_all(page, &item.children, Some(at));
            self.lines[at].end = self.lines.len();
        }
    }

    fn write(&mut self, item: &Item, nth: usize, with_children: bool, text: &mut String) {
        if let Some(id) = item.node {
            self.elements.push((id, self.lines.len()));
            text.extend([NUMBER, ' ']);
        }
        *text += &item.head;
        if nth > 0 {
            *text += &format!(" #{nth}");
        }
        for (at, child) in item.children.iter().enumerate().filter(|_| with_children) {
            *text += match (at, child.sort) {
                (0, _) if item.head.is_empty() => "",
                (0, _) => ": ",
                (_, Sort::Cell) => " | ",
                _ => " ",
            };
            // Brackets say where a group inside a line ends.
            let is_group = child.node.is_some() && !child.children.is_empty() && child.sort != Sort::Cell;
            text.extend(is_group.then_some('('));
            self.write(child, 0, true, text);
            text.extend(is_group.then_some(')'));
        }
    }
}
