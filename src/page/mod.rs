//! One immutable tree, built from HTML or from a browser's digest, and what can be read off it.
//!
//! Nodes are numbered in the order in which they are rendered: slotted children under their slot, and a frame's
//! document under its element. A subtree is therefore a range of numbers. Selectors follow the DOM instead,
//! through the `dom_*` links.

mod accessibility;
mod build;
mod hashes;
pub mod index;
mod lookup;
mod redaction;
mod text;
pub mod url;
mod vocabulary;
pub mod widgets;

use std::ops::Range;

pub use accessibility::{role::role_or_tag, state::Flags, usable::Obstacle};
pub use build::digest;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
pub use vocabulary::{Attr, InputType, Role, Tag};
pub use widgets::{Row, Widget};

pub type NodeId = u32;

/// The top document. As a link between nodes it means "none", since it is nobody's child or sibling.
pub const ROOT: NodeId = 0;

#[derive(Debug, Clone, Copy, Default)]
struct Span {
    start: u32,
    end: u32,
}

#[derive(Debug, Clone, Copy)]
struct Attribute {
    kind: Attr,
    /// Its value is what is left without a typed one.
    is_masked: bool,
    name: Span,
    value: Span,
}

#[derive(Debug, Clone)]
struct Node {
    tag: Tag,
    role: Role,
    input: InputType,
    flags: Flags,
    /// An element's local name, or a text node's text.
    name: Span,
    attributes: Span,
    parent: NodeId,
    previous: NodeId,
    /// One past its last descendant.
    end: NodeId,
    dom_parent: NodeId,
    dom_first: NodeId,
    dom_previous: NodeId,
    dom_next: NodeId,
    /// How many elements are among its DOM siblings up to and including it.
    position: u32,
    /// The document or shadow root that holds it.
    root: NodeId,
    /// Its row in the digest of its own document.
    row: u32,
}

/// A box in CSS pixels, from the top left of the top document.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Rect {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

impl Rect {
    pub fn middle(self) -> (f32, f32) {
        (self.x + self.width / 2.0, self.y + self.height / 2.0)
    }

    /// The gap between the two; 0 if they touch.
    pub fn distance(self, other: Self) -> f32 {
        let across = (self.x - other.x - other.width).max(other.x - self.x - self.width);
        let down = (self.y - other.y - other.height).max(other.y - self.y - self.height);
        across.max(0.0).hypot(down.max(0.0))
    }
}

type Nodes = SmallVec<NodeId, 2>;

#[derive(Debug, Default)]
pub struct Page {
    nodes: Vec<Node>,
    attributes: Vec<Attribute>,
    strings: String,
    /// One per node, or none at all when the page came from markup.
    boxes: Vec<Rect>,
    viewport: Rect,
    /// It came from a browser, whose facts beat the markup's.
    live: bool,
    has_shadow_roots: bool,
    /// Each labelled control's `label` elements.
    labels: FxHashMap<NodeId, Nodes>,
    /// The real value of each masked attribute, by its index.
    unmasked: FxHashMap<usize, Span>,
    lookup: lookup::Lookup,
    widgets: widgets::Widgets,
    hashes: hashes::Hashes,
    secrets: redaction::secrets::Secrets,
}

impl Page {
    fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id as usize]
    }

    fn string(&self, span: Span) -> &str {
        &self.strings[span.start as usize..span.end as usize]
    }

    fn attribute_indexes(&self, id: NodeId) -> Range<usize> {
        let span = self.node(id).attributes;
        span.start as usize..span.end as usize
    }

    fn attribute_list(&self, id: NodeId) -> &[Attribute] {
        &self.attributes[self.attribute_indexes(id)]
    }

    fn literal_value(&self, index: usize) -> &str {
        let attribute = &self.attributes[index];
        self.string(if attribute.is_masked { self.unmasked[&index] } else { attribute.value })
    }

    /// Something whose address is this node's alone.
    pub fn identity(&self, id: NodeId) -> &impl Sized {
        self.node(id)
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// Roughly, the bytes that it takes.
    pub fn weight(&self) -> usize {
        self.strings.capacity()
            + self.nodes.capacity() * size_of::<Node>()
            + self.attributes.capacity() * size_of::<Attribute>()
            + self.boxes.capacity() * size_of::<Rect>()
    }

    pub fn is_live(&self) -> bool {
        self.live
    }

    pub fn has_shadow_roots(&self) -> bool {
        self.has_shadow_roots
    }

    pub fn tag(&self, id: NodeId) -> Tag {
        self.node(id).tag
    }

    pub fn tag_name(&self, id: NodeId) -> &str {
        if self.is_element(id) { self.string(self.node(id).name) } else { "" }
    }

    pub fn is_element(&self, id: NodeId) -> bool {
        self.tag(id).is_element()
    }

    pub fn role(&self, id: NodeId) -> Role {
        self.node(id).role
    }

    pub fn input_type(&self, id: NodeId) -> InputType {
        self.node(id).input
    }

    /// Whether it has any of the flags.
    pub fn is(&self, id: NodeId, flags: Flags) -> bool {
        self.node(id).flags.intersects(flags)
    }

    /// Its row in the digest of its own document.
    pub fn digest_row(&self, id: NodeId) -> u32 {
        self.node(id).row
    }

    /// A text node's text as it stands, typed or not.
    pub fn raw_text(&self, id: NodeId) -> &str {
        if self.tag(id) == Tag::Text { self.string(self.node(id).name) } else { "" }
    }

    pub fn attr(&self, id: NodeId, kind: Attr) -> Option<&str> {
        self.attribute_list(id).iter().find(|attribute| attribute.kind == kind).map(|found| self.string(found.value))
    }

    /// The attribute's trimmed value, unless that is empty.
    pub fn filled_attr(&self, id: NodeId, kind: Attr) -> Option<&str> {
        self.attr(id, kind).map(str::trim_ascii).filter(|value| !value.is_empty())
    }

    pub fn has_attr(&self, id: NodeId, kind: Attr) -> bool {
        self.attribute_list(id).iter().any(|attribute| attribute.kind == kind)
    }

    pub fn attr_is(&self, id: NodeId, kind: Attr, value: &str) -> bool {
        self.attr(id, kind).is_some_and(|found| found.eq_ignore_ascii_case(value))
    }

    /// Every attribute's kind and value.
    pub fn attrs(&self, id: NodeId) -> impl Iterator<Item = (Attr, &str)> {
        self.attribute_list(id).iter().map(|attribute| (attribute.kind, self.string(attribute.value)))
    }

    /// Every attribute's name and value, typed ones too.
    pub fn raw_attrs(&self, id: NodeId) -> impl ExactSizeIterator<Item = (&str, &str)> {
        self.attribute_list(id).iter().map(|attribute| (self.string(attribute.name), self.string(attribute.value)))
    }

    /// The same with nothing masked, as a browser would match a selector against them.
    pub fn literal_attrs(&self, id: NodeId) -> impl ExactSizeIterator<Item = (&str, &str)> {
        let mut indexes = self.attribute_indexes(id);
        // A browser's notes come last, and are no attributes of the live page.
        indexes.end -= indexes
            .clone()
            .rev()
            .take_while(|&index| self.string(self.attributes[index].name).starts_with("::"))
            .count();
        indexes.map(|index| (self.string(self.attributes[index].name), self.literal_value(index)))
    }

    /// Whether the value that is given for this kind is not the one in the page, because that copies a typed value.
    pub fn is_masked(&self, id: NodeId, kind: Attr) -> bool {
        self.attribute_list(id).iter().any(|attribute| attribute.kind == kind && attribute.is_masked)
    }

    /// Whether it is a field whose value the description spells out. A browser says so, and keeps the value.
    pub fn is_echoed(&self, id: NodeId) -> bool {
        self.has_attr(id, Attr::Echo)
    }

    /// Whether the browser kept this attribute back, so that its value in the live page is not known.
    pub fn is_withheld(&self, id: NodeId, kind: Attr) -> bool {
        self.attr(id, Attr::Withheld).is_some_and(|names| names.split(' ').any(|name| name == kind.as_str()))
    }

    pub fn classes(&self, id: NodeId) -> impl Iterator<Item = &str> {
        self.attr(id, Attr::Class).unwrap_or_default().split_ascii_whitespace()
    }

    pub fn rect(&self, id: NodeId) -> Option<Rect> {
        self.is(id, Flags::HAS_BOX).then(|| self.boxes[id as usize])
    }

    pub fn viewport(&self) -> Rect {
        self.viewport
    }

    pub fn parent(&self, id: NodeId) -> Option<NodeId> {
        (id != ROOT).then(|| self.node(id).parent)
    }

    /// Nearest first, without the node itself.
    pub fn ancestors(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        self.lineage(id).skip(1)
    }

    /// The node, then its ancestors.
    pub fn lineage(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(id), |&node| self.parent(node))
    }

    /// The node and its descendants.
    pub fn subtree(&self, id: NodeId) -> Range<NodeId> {
        id..self.node(id).end
    }

    pub fn descendants(&self, id: NodeId) -> Range<NodeId> {
        id + 1..self.node(id).end
    }

    /// Whether `inner` is `outer` or inside it.
    pub fn contains(&self, outer: NodeId, inner: NodeId) -> bool {
        self.subtree(outer).contains(&inner)
    }

    /// The lowest node that contains both.
    pub fn meeting_point(&self, one: NodeId, other: NodeId) -> NodeId {
        self.lineage(one).find(|&node| self.contains(node, other)).unwrap_or(ROOT)
    }

    /// The child of `ancestor` that contains `id`.
    pub fn branch(&self, ancestor: NodeId, id: NodeId) -> Option<NodeId> {
        self.lineage(id).find(|&node| self.parent(node) == Some(ancestor))
    }

    pub fn children(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        let first = Some(id + 1).filter(|&child| child < self.node(id).end);
        std::iter::successors(first, |&child| self.next_sibling(child))
    }

    pub fn child_elements(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        self.children(id).filter(|&child| self.is_element(child))
    }

    fn next_sibling(&self, id: NodeId) -> Option<NodeId> {
        let node = self.node(id);
        (id != ROOT && node.end < self.node(node.parent).end).then_some(node.end)
    }

    /// Nearest first.
    pub fn siblings_after(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self.next_sibling(id), |&node| self.next_sibling(node))
    }

    /// Nearest first.
    pub fn siblings_before(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(link(self.node(id).previous), |&node| link(self.node(node).previous))
    }

    /// `None` for a document and for a shadow root.
    pub fn dom_parent(&self, id: NodeId) -> Option<NodeId> {
        (!matches!(self.tag(id), Tag::Document | Tag::ShadowRoot)).then(|| self.node(id).dom_parent)
    }

    pub fn dom_children(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(link(self.node(id).dom_first), |&node| link(self.node(node).dom_next))
    }

    pub fn dom_elements_before(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(link(self.node(id).dom_previous), |&node| link(self.node(node).dom_previous))
            .filter(|&node| self.is_element(node))
    }

    pub fn dom_elements_after(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(link(self.node(id).dom_next), |&node| link(self.node(node).dom_next))
            .filter(|&node| self.is_element(node))
    }

    /// The document or shadow root that holds it.
    pub fn root(&self, id: NodeId) -> NodeId {
        self.node(id).root
    }

    /// The shadow host or frame element of the root that holds it.
    pub fn owner(&self, id: NodeId) -> Option<NodeId> {
        self.parent(self.root(id))
    }

    /// The document that holds it, through any shadow roots.
    pub fn document(&self, id: NodeId) -> NodeId {
        let root = self.root(id);
        if self.tag(root) == Tag::Document { root } else { self.document(self.node(root).parent) }
    }

    /// The number that `:nth-child` gives it.
    pub fn position(&self, id: NodeId) -> u32 {
        self.node(id).position
    }

    /// The `label` elements of a control.
    pub fn labels(&self, id: NodeId) -> &[NodeId] {
        self.labels.get(&id).map_or(&[], |found| found)
    }
}

fn link(id: NodeId) -> Option<NodeId> {
    (id != ROOT).then_some(id)
}
