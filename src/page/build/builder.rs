//! Assembles a page from nodes given in rendering order, whatever their source.

use crate::page::{Attr, Attribute, Flags, InputType, Node, NodeId, Page, ROOT, Role, Span, Tag};
use crate::{error::Result, limits::Limits};

pub(super) struct Builder<'a> {
    pub page: Page,
    limits: &'a Limits,
    /// The nodes that are still open, each with its latest child.
    open: Vec<(NodeId, NodeId)>,
    /// Each node's latest child in the DOM.
    dom_last: Vec<NodeId>,
}

impl<'a> Builder<'a> {
    pub fn new(limits: &'a Limits, nodes: usize) -> Self {
        let page = Page { nodes: Vec::with_capacity(nodes), attributes: Vec::with_capacity(nodes), ..Page::default() };
        Self { page, limits, open: Vec::new(), dom_last: Vec::with_capacity(nodes) }
    }

    pub fn store(&mut self, text: &str) -> Span {
        let start = self.page.strings.len() as u32;
        self.page.strings.push_str(text);
        Span { start, end: self.page.strings.len() as u32 }
    }

    /// The node that is open now.
    pub fn current(&self) -> Option<NodeId> {
        self.open.last().map(|&(node, _)| node)
    }

    /// Starts a child of the open node.
    pub fn open(&mut self, tag: Tag, name: Span, flags: Flags) -> Result<NodeId> {
        let id = self.page.nodes.len() as NodeId;
        self.limits.check_nodes(id as usize)?;
        if tag != Tag::Text {
            self.limits.check_depth(self.open.len())?;
        }
        let (parent, previous) = match self.open.last_mut() {
            Some((parent, latest)) => (*parent, std::mem::replace(latest, id)),
            None => (ROOT, ROOT),
        };
        let attributes = self.page.attributes.len() as u32;
        self.page.nodes.push(Node {
            tag,
            role: Role::Unmapped,
            input: InputType::NotInput,
            flags,
            name,
            attributes: Span { start: attributes, end: attributes },
            parent,
            previous,
            end: id + 1,
            dom_parent: ROOT,
            dom_first: ROOT,
            dom_previous: ROOT,
            dom_next: ROOT,
            position: 0,
            root: id,
            row: 0,
        });
        self.dom_last.push(ROOT);
        self.open.push((id, ROOT));
        Ok(id)
    }

    /// Starts a child that has the same parent in the DOM as in the rendering.
    pub fn open_plain(&mut self, tag: Tag, name: &str, flags: Flags) -> Result<NodeId> {
        let parent = self.current();
        let name = self.store(name);
        let id = self.open(tag, name, flags)?;
        if let Some(parent) = parent {
            self.link(parent, id);
        }
        Ok(id)
    }

    /// Adds an attribute to the node that was opened last.
    pub fn attribute(&mut self, kind: Attr, name: Span, value: Span) -> Result<()> {
        self.page.attributes.push(Attribute { kind, is_masked: false, name, value });
        let Some(node) = self.page.nodes.last_mut() else { return Ok(()) };
        node.attributes.end += 1;
        self.limits.check_attributes((node.attributes.end - node.attributes.start) as usize)
    }

    pub fn named_attribute(&mut self, name: &str, value: &str) -> Result<()> {
        let spans = (self.store(name), self.store(value));
        self.attribute(Attr::of(name), spans.0, spans.1)
    }

    pub fn close(&mut self) {
        if let Some((id, _)) = self.open.pop() {
            self.page.nodes[id as usize].end = self.page.nodes.len() as NodeId;
        }
    }

    /// Makes `child` the next child of `parent` in the DOM. A parent is linked before its children are.
    pub fn link(&mut self, parent: NodeId, child: NodeId) {
        let previous = std::mem::replace(&mut self.dom_last[parent as usize], child);
        let nodes = &mut self.page.nodes;
        let root = nodes[parent as usize].root;
        let elements_before = nodes[previous as usize].position;
        let node = &mut nodes[child as usize];
        node.position = elements_before + u32::from(node.tag.is_element());
        (node.dom_parent, node.dom_previous, node.root) = (parent, previous, root);
        match previous {
            ROOT => nodes[parent as usize].dom_first = child,
            _ => nodes[previous as usize].dom_next = child,
        }
    }

    pub fn finish(mut self) -> Page {
        while !self.open.is_empty() {
            self.close();
        }
        let mut page = self.page;
        let mut labels = Vec::new();
        for id in page.subtree(ROOT) {
            match page.tag(id) {
                Tag::Input => page.nodes[id as usize].input = declared_type(&page, id),
                Tag::Label => labels.push(id),
                Tag::ShadowRoot => page.has_shadow_roots = true,
                _ => {}
            }
        }
        for label in labels {
            if let Some(control) = page.labelled_control(label) {
                page.labels.entry(control).or_default().push(label);
            }
        }
        page.derive_state();
        page.mark_typed_values();
        page
    }
}

fn declared_type(page: &Page, input: NodeId) -> InputType {
    page.attr(input, Attr::Type)
        .and_then(|name| InputType::parse(&name.to_ascii_lowercase()))
        .unwrap_or(InputType::Text)
}
