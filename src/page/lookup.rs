//! Finds elements by tag or by an attribute's value. Each table is built when it is first needed.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::{Attr, NodeId, Nodes, Page, ROOT, Tag, stable::fold};

#[derive(Debug)]
pub(super) struct Lookup {
    tags: OnceLock<Vec<Vec<NodeId>>>,
    values: Vec<OnceLock<FxHashMap<u64, Nodes>>>,
}

impl Default for Lookup {
    fn default() -> Self {
        Self { tags: OnceLock::new(), values: vec![OnceLock::new(); Attr::COUNT] }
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

    /// In order, every element whose attribute has this value in any case (or this class among others), and
    /// perhaps a few more.
    pub fn with_value(&self, kind: Attr, value: &str) -> &[NodeId] {
        let table = self.lookup.values[kind as usize].get_or_init(|| {
            let mut table: FxHashMap<u64, Nodes> = FxHashMap::default();
            for id in self.subtree(ROOT) {
                // A selector also sees a value that was set apart as typed.
                let named = |attribute: &&super::Attribute| match attribute.kind {
                    Attr::Typed | Attr::Prompt => self.string(attribute.name) == kind.as_str(),
                    other => other == kind,
                };
                let Some(attribute) = self.attribute_list(id).iter().find(named) else { continue };
                let mut add = |value| {
                    let list = table.entry(fold(value)).or_default();
                    if list.last() != Some(&id) {
                        list.push(id);
                    }
                };
                match kind {
                    Attr::Class => self.string(attribute.value).split_ascii_whitespace().for_each(add),
                    _ => add(self.string(attribute.value)),
                }
            }
            table
        });
        table.get(&fold(value)).map_or(&[], |found| found)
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
