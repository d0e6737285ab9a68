//! What a page is about: its main heading, and the values that it declares for search engines.

use std::cmp::Reverse;

use crate::{
    page::{Attr, NodeId, Page, Tag},
    text::{
        phrase::Phrase,
        words::{self, Style},
    },
};

/// How many headings of a level, and how many declared values, are read.
const MOST_READ: usize = 200;
const LONGEST_TITLE: usize = 200;
const LONGEST_VALUE: usize = 60;

pub struct Subject {
    pub title: Option<NodeId>,
    /// Names, such as `product:price:amount`, with their values.
    pub declared: Vec<(Phrase, String)>,
}

impl Subject {
    pub fn new(page: &Page) -> Self {
        let holders = page.with_tag(Tag::Meta).iter().copied().chain(page.with_attribute(Attr::Itemprop));
        let declared = |id: NodeId| {
            let attribute = |names: &[&str]| Some(page.raw_attrs(id).find(|(name, _)| names.contains(name))?.1);
            let name = Phrase::new(attribute(&["itemprop", "property", "name"])?, Style::Code);
            Some((name, attribute(&["content"]).map_or_else(|| page.text(id, LONGEST_VALUE), str::to_owned)))
        };
        Self { title: main_title(page), declared: holders.take(MOST_READ).filter_map(declared).collect() }
    }
}

/// The first heading that has most of the words of the document's title.
fn main_title(page: &Page) -> Option<NodeId> {
    let title = words::stems(&page.title());
    let worth = |heading: NodeId| {
        let shared =
            words::stems(&page.text(heading, LONGEST_TITLE)).iter().filter(|stem| title.contains(stem)).count();
        2 * shared + usize::from(page.tag(heading) == Tag::H1)
    };
    let headings = [Tag::H1, Tag::H2].into_iter().flat_map(|tag| page.with_tag(tag).iter().take(MOST_READ));
    let rated =
        headings.filter(|&&heading| page.is_visible(heading)).map(|&heading| (worth(heading), Reverse(heading)));
    rated.max().filter(|&(worth, _)| worth > 0).map(|(_, Reverse(heading))| heading)
}
