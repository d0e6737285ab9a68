//! Builds a stand-in page from another tool's bounded read, so that the ranker can choose among its entries.

use crate::page::{Flags, NodeId, Page, Tag, build::builder::Builder};
use crate::{error::Result, limits::Limits, proto::PartialPage};

impl Page {
    /// Also gives each link's and control's element, with the selector that the other tool gave it, if any.
    pub fn from_partial(read: &PartialPage, limits: &Limits) -> Result<(Self, Vec<(NodeId, String)>)> {
        let mut builder = Builder::new(limits, 0);
        let mut selectors = Vec::new();
        builder.open_plain(Tag::Document, "", Flags::empty())?;
        builder.open_plain(Tag::Body, "body", Flags::empty())?;
        for control in &read.controls {
            let tag = Some(control.tag.to_ascii_lowercase()).filter(|tag| !tag.is_empty());
            let attributes = [
                ("aria-label", &control.label),
                ("name", &control.name),
                ("type", &control.r#type),
                ("role", &control.role),
            ];
            let id = add(&mut builder, tag.as_deref().unwrap_or("button"), &attributes)?;
            selectors.push((id, control.selector.clone()));
        }
        for link in &read.links {
            let id = add(&mut builder, "a", &[("aria-label", &link.text), ("href", &link.href)])?;
            selectors.push((id, link.selector.clone()));
        }
        Ok((builder.finish(), selectors))
    }
}

fn add(builder: &mut Builder, tag: &str, attributes: &[(&str, &String)]) -> Result<NodeId> {
    let id = builder.open_plain(Tag::of(tag), tag, Flags::empty())?;
    for (name, value) in attributes.iter().filter(|(_, value)| !value.is_empty()) {
        builder.named_attribute(name, value)?;
    }
    builder.close();
    Ok(id)
}
