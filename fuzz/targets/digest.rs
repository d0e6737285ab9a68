//! Digests. Random bytes seldom get past the first check, so the columns are made to agree, and then spliced.

#![no_main]

use arbitrary::Arbitrary;
use prost::Message;
use selectord::{
    internals::{Catalog, Page},
    proto::{Action, DomDigest, Frame, NodeFlag},
};
use selectord_fuzz::describe;

const STRINGS: &str = "\0div\0button\0a\0input\0label\0slot\0iframe\0table\0tr\0td\0select\0option\0dialog\0details\0\
    summary\0form\0svg\0id\0for\0href\0role\0type\0class\0value\0open\0aria-labelledby\0aria-label\0aria-controls\0\
    Save\0Name\0x\0y\0checkbox\0/x?y\0 ";

#[derive(Debug, Arbitrary)]
struct Input {
    rows: Vec<Row>,
    slots: Vec<(u8, u8)>,
    frame: Option<(u8, Vec<Row>)>,
    own_string: String,
    splice: Option<(u8, u8, Vec<u8>)>,
}

#[derive(Debug, Arbitrary)]
struct Row {
    /// How many levels above the previous row's children it is.
    rise: u8,
    name: u8,
    flags: Option<u16>,
    attributes: Vec<(u8, u8)>,
    rectangle: Option<[i16; 4]>,
}

fn digest(rows: &[Row], own_string: &str) -> DomDigest {
    let strings = format!("{STRINGS}\0{own_string}");
    let count = strings.split('\0').count() as u32;
    let string = |index: u8| u32::from(index) % count;
    let [depths, flags, names, attribute_counts] = [(); 4].map(|()| vec![0]);
    let mut digest = DomDigest { strings, depths, flags, names, attribute_counts, ..Default::default() };
    let mut depth = 0u32;
    for row in rows {
        depth = (depth + 1).saturating_sub(u32::from(row.rise % 4)).max(depth.min(1) + 1);
        let has_box = NodeFlag::HasBox as u32;
        digest.depths.push(depth);
        digest.flags.push(u32::from(row.flags.unwrap_or(0)) & !has_box | row.rectangle.map_or(0, |_| has_box));
        digest.names.push(string(row.name));
        digest.attribute_counts.push(row.attributes.len() as u32);
        digest.attributes.extend(row.attributes.iter().flat_map(|&(name, value)| [string(name), string(value)]));
        digest.boxes.extend(row.rectangle.into_iter().flatten().map(i32::from));
    }
    digest
}

libfuzzer_sys::fuzz_target!(|input: Input| {
    let mut page = digest(&input.rows, &input.own_string);
    page.slots = input.slots.iter().flat_map(|&(child, slot)| [child.into(), slot.into()]).collect();
    page.frames.extend(input.frame.map(|(owner, rows)| Frame { owner: owner.into(), digest: Some(digest(&rows, "")) }));
    let mut bytes = page.encode_to_vec();
    if let Some((from_end, removed, inserted)) = input.splice {
        let start = bytes.len().saturating_sub(from_end.into());
        bytes.splice(start..bytes.len().min(start + usize::from(removed % 4)), inserted);
    }
    let Some(page) =
        DomDigest::decode(&*bytes).ok().and_then(|sent| Page::from_digest(&sent, &Default::default()).ok())
    else {
        return;
    };
    let catalog = Catalog::new(&page);
    for description in ["Save button", "last Name field", "* * *", "(//*)[last()]"] {
        describe(&page, &catalog, description, &Default::default(), Action::Click);
    }
});
