//! Finds elements by tag or by an attribute's value. Each table is built when it is first needed.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::{Attr, NodeId, Nodes, Page, ROOT, Tag};
use crate::text::hash::fold;

/// A list of this many elements is quicker to go through than a second table is to build.
const FEW: usize = 200;

type Table = FxHashMap<u64, Nodes>;

#[derive(Debug)]
pub(super) struct Lookup {
    tags: OnceLock<Vec<Vec<NodeId>>>,
    unlisted_tags: OnceLock<Table>,
    values: Vec<OnceLock<Table>>,
    values_by_tag: Vec<OnceLock<Table>>,
}

impl Default for Lookup {
    fn default() -> Self {
        let tables = || vec![OnceLock::new(); Attr::COUNT];
        Self { tags: OnceLock::new(), unlisted_tags: OnceLock::new(), values: tables(), values_by_tag: tables() }
    }
}

impl Page {
    /// The elements with this tag, in order.
    pub fn with_tag(&self, tag: Tag) -> &[NodeId] {
        let lists = self.lookup.tags.get_or_init(|| {
            let mut lists = vec![Vec::new(); Tag::COUNT];
            for id in self.subtree(ROOT).filter(|&id| self.is_element(id)) {
                lists[self.tag(id) as usize].push(id);
            }
            lists
        });
        &lists[tag as usize]
    }

    /// In order, every element with the same tag name as this one, and perhaps a few more.
    pub fn namesakes(&self, id: NodeId) -> &[NodeId] {
        if !matches!(self.tag(id), Tag::Custom | Tag::Other) {
            return self.with_tag(self.tag(id));
        }
        let table = self.lookup.unlisted_tags.get_or_init(|| {
            let mut table = Table::default();
            for id in self.subtree(ROOT).filter(|&id| matches!(self.tag(id), Tag::Custom | Tag::Other)) {
                table.entry(fold(self.tag_name(id))).or_default().push(id);
            }
            table
        });
        &table[&fold(self.tag_name(id))]
    }

    /// In order, every element whose attribute has this value in any case (or this class among others), and
    /// perhaps a few more.
    pub fn with_value(&self, kind: Attr, value: &str) -> &[NodeId] {
        let table = self.lookup.values[kind as usize].get_or_init(|| self.tabulate(kind, |_| 0));
        table.get(&fold(value)).map_or(&[], |found| found)
    }

    /// In no order, every element that has the attribute.
    pub fn with_attribute(&self, kind: Attr) -> Vec<NodeId> {
        self.lookup.values[kind as usize]
            .get_or_init(|| self.tabulate(kind, |_| 0))
            .values()
            .flatten()
            .copied()
            .collect()
    }

    /// The same as [`Page::with_value`], among the namesakes of `id`.
    pub fn namesakes_with_value(&self, id: NodeId, kind: Attr, value: &str) -> &[NodeId] {
        let all = self.with_value(kind, value);
        if all.len() <= FEW {
            return all;
        }
        let salt = |id| fold(self.tag_name(id)).rotate_left(1);
        let table = self.lookup.values_by_tag[kind as usize].get_or_init(|| self.tabulate(kind, salt));
        table.get(&(fold(value) ^ salt(id))).map_or(&[], |found| found)
    }

    fn tabulate(&self, kind: Attr, salt: impl Fn(NodeId) -> u64) -> Table {
        let mut table = Table::default();
        // A selector also sees a value that was set apart as typed.
        let named = |&index: &usize| match &self.attributes[index] {
            apart if apart.is_masked || matches!(apart.kind, Attr::Typed | Attr::Prompt) => {
                self.string(apart.name) == kind.as_str()
            }
            other => other.kind == kind,
        };
        for id in self.subtree(ROOT) {
            let Some(index) = self.attribute_indexes(id).find(named) else { continue };
            let mut add = |value| {
                let list = table.entry(fold(value) ^ salt(id)).or_default();
                if list.last() != Some(&id) {
                    list.push(id);
                }
            };
            match kind {
                Attr::Class => self.literal_value(index).split_ascii_whitespace().for_each(add),
                _ => add(self.literal_value(index)),
            }
        }
        table
    }

    /// `getElementById` in the root that holds `from`.
    pub fn by_id(&self, from: NodeId, id: &str) -> Option<NodeId> {
        let root = self.root(from);
        let alike = self.within(root, self.with_value(Attr::Id, id));
        alike.iter().copied().find(|&node| self.root(node) == root && self.attr(node, Attr::Id) == Some(id))
    }

    /// The elements that an attribute such as `aria-labelledby` refers to.
    pub fn referenced(&self, id: NodeId, kind: Attr) -> impl Iterator<Item = NodeId> {
        self.attr(id, kind).unwrap_or_default().split_ascii_whitespace().filter_map(move |name| self.by_id(id, name))
    }

    /// The part of an ordered list that lies inside `outer`.
    pub fn within<'a>(&self, outer: NodeId, list: &'a [NodeId]) -> &'a [NodeId] {
        let range = self.descendants(outer);
        &list[list.partition_point(|&id| id < range.start)..list.partition_point(|&id| id < range.end)]
    }
}
