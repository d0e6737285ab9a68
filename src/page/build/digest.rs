//! Builds a page from a browser's digest. A digest is untrusted: every index is checked before it is used.

use crate::page::{Attr, Flags, NodeId, Page, ROOT, Rect, Span, Tag, build::builder::Builder};
use crate::{
    error::{Error, Result},
    limits::Limits,
    proto::{DomDigest, NodeAddress, NodeFlag, Splice},
};

const FLAGS: [(NodeFlag, Flags); 13] = [
    (NodeFlag::Hidden, Flags::UNRENDERED),
    (NodeFlag::HasBox, Flags::HAS_BOX),
    (NodeFlag::Covered, Flags::COVERED),
    (NodeFlag::Checked, Flags::CHECKED),
    (NodeFlag::Selected, Flags::SELECTED),
    (NodeFlag::Disabled, Flags::DISABLED),
    (NodeFlag::Focused, Flags::FOCUSED),
    (NodeFlag::Pointer, Flags::POINTER),
    (NodeFlag::Modal, Flags::MODAL),
    (NodeFlag::Foreign, Flags::FOREIGN),
    (NodeFlag::Floating, Flags::FLOATING),
    (NodeFlag::OffCanvas, Flags::OFFSCREEN),
    (NodeFlag::Animated, Flags::ANIMATED),
];

fn malformed(what: &str) -> Error {
    Error::invalid(format!("the digest is malformed: {what}"))
}

/// Applies a patch's splices to the bytes of its base.
pub fn patched(base: &[u8], splices: &[Splice]) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(base.len() + splices.iter().map(|splice| splice.inserted.len()).sum::<usize>());
    let mut from = 0;
    let out_of_place = || malformed("a splice is out of order or outside its base");
    for splice in splices {
        bytes.extend_from_slice(base.get(from..splice.offset as usize).ok_or_else(out_of_place)?);
        bytes.extend_from_slice(&splice.inserted);
        from = splice.offset as usize + splice.removed as usize;
    }
    bytes.extend_from_slice(base.get(from..).ok_or_else(out_of_place)?);
    Ok(bytes)
}

impl Page {
    pub fn from_digest(digest: &DomDigest, limits: &Limits) -> Result<Self> {
        limits.check_nodes(digest.depths.len())?;
        let mut builder = Builder::new(limits, digest.depths.len());
        builder.page.live = true;
        if let Some(viewport) = digest.viewport {
            builder.page.viewport =
                Rect { width: viewport.width as f32, height: viewport.height as f32, ..Rect::default() };
        }
        add_document(&mut builder, digest, Rect::default())?;
        // One string may be used by any number of rows, and what is read is what counts.
        let page = &builder.page;
        let spans = page.nodes.iter().map(|node| node.name).chain(page.attributes.iter().map(|pair| pair.value));
        limits.check_page_bytes(spans.map(|span| (span.end - span.start) as usize).sum())?;
        Ok(builder.finish())
    }

    /// The element that a client names by its row.
    pub fn at_address(&self, address: &NodeAddress) -> Result<NodeId> {
        let find = |document: NodeId, row: u32| {
            let mut nodes = self.descendants(document);
            nodes.find(|&id| self.digest_row(id) == row && self.is_element(id) && self.document(id) == document)
        };
        let mut frames = address.frames.iter();
        let document = frames.try_fold(ROOT, |document, &row| self.content_document(find(document, row)?));
        document
            .and_then(|document| find(document, address.row))
            .filter(|_| self.live)
            .ok_or_else(|| Error::invalid("within_node names no element of this digest"))
    }

    /// The document in a frame element, if it was captured.
    pub fn content_document(&self, frame: NodeId) -> Option<NodeId> {
        self.children(frame).find(|&child| self.tag(child) == Tag::Document)
    }
}

/// One digest's rows, with their links worked out.
struct Rows<'a> {
    digest: &'a DomDigest,
    strings: Vec<Span>,
    parents: Vec<u32>,
    /// The first child and the next sibling in the rendering; 0 for none.
    first: Vec<u32>,
    next: Vec<u32>,
    /// Light children that no slot shows, and the fallback content of slots that show something else.
    unslotted: Vec<bool>,
    attribute_starts: Vec<usize>,
    box_starts: Vec<usize>,
}

fn add_document(builder: &mut Builder, digest: &DomDigest, offset: Rect) -> Result<()> {
    let rows = Rows::read(builder, digest)?;
    let mut frames: rustc_hash::FxHashMap<u32, &DomDigest> =
        digest.frames.iter().filter_map(|frame| Some((frame.owner, frame.digest.as_ref()?))).collect();
    let mut ids = vec![None; rows.parents.len()];
    let mut open = Vec::new();
    let mut row = 0;
    'rows: loop {
        let id = rows.open(builder, row, offset)?;
        ids[row as usize] = Some(id);
        if let Some(inner) = frames.remove(&row).filter(|_| builder.page.is_element(id)) {
            add_document(builder, inner, builder.page.rect(id).unwrap_or(offset))?;
        }
        if rows.first[row as usize] != 0 {
            open.push(row);
            row = rows.first[row as usize];
            continue;
        }
        builder.close();
        while rows.next[row as usize] == 0 {
            let Some(parent) = open.pop() else { break 'rows };
            builder.close();
            row = parent;
        }
        row = rows.next[row as usize];
    }
    for (row, &parent) in rows.parents.iter().enumerate().skip(1) {
        let (Some(parent), Some(id)) = (ids[parent as usize], ids[row]) else {
            return Err(malformed("slots form a cycle"));
        };
        if builder.page.tag(id) != Tag::ShadowRoot {
            builder.link(parent, id);
        }
    }
    Ok(())
}

impl<'a> Rows<'a> {
    fn read(builder: &mut Builder, digest: &'a DomDigest) -> Result<Self> {
        let count = digest.depths.len();
        if count == 0
            || [&digest.flags, &digest.names, &digest.attribute_counts].iter().any(|column| column.len() != count)
        {
            return Err(malformed("its columns are empty or differ in length"));
        }
        let table = builder.store(&digest.strings);
        let ends =
            memchr::memchr_iter(0, digest.strings.as_bytes()).map(|at| table.start + at as u32).chain([table.end]);
        let strings: Vec<Span> =
            ends.scan(table.start, |start, end| Some(Span { start: std::mem::replace(start, end + 1), end })).collect();
        if digest.names.iter().chain(&digest.attributes).any(|&index| index as usize >= strings.len()) {
            return Err(malformed("a string index is past the end of the table"));
        }
        let (attribute_starts, attributes) = starts(digest.attribute_counts.iter().map(|&pairs| 2 * pairs as usize));
        let (box_starts, boxes) =
            starts(digest.flags.iter().map(|&flags| 4 * usize::from(has(flags, NodeFlag::HasBox))));
        if attributes != digest.attributes.len() || boxes != digest.boxes.len() {
            return Err(malformed("the attributes or boxes do not fit the rows"));
        }
        let (first, next, unslotted) = (vec![0; count], vec![0; count], vec![false; count]);
        let parents = parents(digest)?;
        let mut rows = Self { digest, strings, parents, first, next, unslotted, attribute_starts, box_starts };
        rows.arrange()?;
        Ok(rows)
    }

    /// Puts each row under its slot if it has one, and otherwise under its parent.
    fn arrange(&mut self) -> Result<()> {
        let is = |row: u32, flag| self.digest.flags.get(row as usize).is_some_and(|&flags| has(flags, flag));
        let mut shown_under = self.parents.clone();
        let mut displaced = vec![false; shown_under.len()];
        for row in (1..shown_under.len()).filter(|&row| is(row as u32, NodeFlag::ShadowRoot)) {
            displaced[self.parents[row] as usize] = true;
        }
        for pair in self.digest.slots.chunks(2) {
            let fits = |row: u32| (1..shown_under.len()).contains(&(row as usize)) && !is(row, NodeFlag::ShadowRoot);
            match *pair {
                [child, slot] if fits(child) && fits(slot) && slot < child && !is(slot, NodeFlag::Text) => {
                    shown_under[child as usize] = slot;
                    displaced[slot as usize] = true;
                }
                _ => return Err(malformed("a slot assignment names no slot before its child")),
            }
        }
        for (row, &parent) in shown_under.iter().enumerate().skip(1).rev() {
            self.next[row] = std::mem::replace(&mut self.first[parent as usize], row as u32);
            self.unslotted[row] =
                displaced[parent as usize] && parent == self.parents[row] && !is(row as u32, NodeFlag::ShadowRoot);
        }
        Ok(())
    }

    fn open(&self, builder: &mut Builder, row: u32, offset: Rect) -> Result<NodeId> {
        let (digest, index) = (self.digest, row as usize);
        let (bits, name) = (digest.flags[index], self.strings[digest.names[index] as usize]);
        let mut flags: Flags = FLAGS.iter().filter(|(flag, _)| has(bits, *flag)).map(|&(_, flags)| flags).collect();
        flags.set(Flags::QUIRKS, row == 0 && digest.quirks);
        flags.set(Flags::UNDISPLAYED, self.unslotted[index]);
        let tag = match row {
            0 => Tag::Document,
            _ if has(bits, NodeFlag::Text) => Tag::Text,
            _ if has(bits, NodeFlag::ShadowRoot) => Tag::ShadowRoot,
            _ if name.start == name.end => return Err(malformed("an element has no name")),
            _ => Tag::of(builder.page.string(name)),
        };
        let id = builder.open(tag, name, flags)?;
        builder.page.nodes[id as usize].row = row;
        let pairs = &digest.attributes[self.attribute_starts[index]..][..2 * digest.attribute_counts[index] as usize];
        for pair in pairs.as_chunks::<2>().0.iter().filter(|_| tag.is_element()) {
            let (name, value) = (self.strings[pair[0] as usize], self.strings[pair[1] as usize]);
            builder.attribute(Attr::of(builder.page.string(name)), name, value)?;
        }
        builder.page.boxes.push(match digest.boxes[self.box_starts[index]..] {
            [x, y, width, height, ..] if flags.contains(Flags::HAS_BOX) => {
                Rect { x: offset.x + x as f32, y: offset.y + y as f32, width: width as f32, height: height as f32 }
            }
            _ => Rect::default(),
        });
        Ok(id)
    }
}

fn has(bits: u32, flag: NodeFlag) -> bool {
    bits & flag as u32 != 0
}

/// Where each run starts, and their total length.
fn starts(lengths: impl Iterator<Item = usize>) -> (Vec<usize>, usize) {
    let mut total = 0;
    let starts = lengths.map(|length| (total, total += length).0).collect();
    (starts, total)
}

fn parents(digest: &DomDigest) -> Result<Vec<u32>> {
    let (mut lineage, mut has_root_element) = (Vec::<u32>::new(), false);
    let mut parents = Vec::with_capacity(digest.depths.len());
    for (row, &depth) in digest.depths.iter().enumerate() {
        if depth as usize > lineage.len() || (depth == 0) != (row == 0) {
            return Err(malformed("its depths do not describe a tree"));
        }
        lineage.truncate(depth as usize);
        let parent = lineage.last().copied().unwrap_or(0);
        let flags = (digest.flags[parent as usize], digest.flags[row]);
        let rootless = has(flags.1, NodeFlag::ShadowRoot) && (parent == 0 || has(flags.0, NodeFlag::ShadowRoot));
        if has(flags.0, NodeFlag::Text) || rootless {
            return Err(malformed("a row's parent cannot hold it"));
        }
        let is_root_element = depth == 1 && !has(flags.1, NodeFlag::Text);
        if is_root_element && std::mem::replace(&mut has_root_element, true) {
            return Err(malformed("a document has more than one root element"));
        }
        parents.push(parent);
        lineage.push(row as u32);
    }
    Ok(parents)
}
