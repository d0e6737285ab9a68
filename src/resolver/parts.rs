//! Finds the part of a page that a description names in so many words: "Billing section", "the row for Oranges", "footer".
//!
//! It takes only a label that the page has word for word, so it is as certain as a selector and needs no entry.
//! Anything looser is for the ranker and the models.

use std::sync::LazyLock;

use crate::{
    page::{Attr, NodeId, Page, ROOT, Region, Role, Tag},
    rank::stems,
};

/// A longer text is no label.
const LONGEST_LABEL: usize = 200;

/// Each word's meaning, and its place on its line.
static WORDS: LazyLock<Vec<(u64, &str, usize)>> = LazyLock::new(|| {
    let lines = include_str!("part-words.txt").lines().filter(|line| !line.starts_with('#'));
    let lines = lines.filter_map(|line| line.split_once(' '));
    lines.flat_map(|(meaning, words)| (0..).zip(stems(words)).map(move |(at, word)| (word, meaning, at))).collect()
});

fn meaning(word: Option<&u64>) -> (&'static str, usize) {
    WORDS.iter().find(|known| Some(&known.0) == word).map_or(("", 0), |&(_, meaning, at)| (meaning, at))
}

fn is_noun(word: Option<&u64>) -> bool {
    !matches!(meaning(word).0, "" | "filler" | "ordinal" | "last")
}

fn without_fillers(text: &str) -> Vec<u64> {
    let words = stems(&text.replace(|c: char| !c.is_alphanumeric(), " "));
    let start = words.iter().position(|word| meaning(Some(word)).0 != "filler");
    words[start.unwrap_or(0)..].to_vec()
}

/// The words with their endings and inner punctuation, by which William is not Williams, nor C# C++.
fn spellings(text: &str) -> Vec<String> {
    let is_outer = |c: char| !c.is_alphanumeric() && !matches!(c, '+' | '#' | '-' | '$' | '€' | '£');
    let chunks = text.split_whitespace().map(|chunk| chunk.trim_matches(is_outer).trim_start_matches('#'));
    let words = chunks.flat_map(|chunk| {
        let is_prose = chunk.chars().all(|c| c.is_alphabetic() || c == '-');
        chunk.split(move |c| is_prose && c == '-')
    });
    words.filter(|word| word.contains(char::is_alphanumeric)).map(str::to_lowercase).collect()
}

/// The parts inside `scope` that fit, in order; none if the description is not of this form.
/// Only where a part is known to be meant, as in a `within`, does any word for its sort do, or none.
pub fn named(page: &Page, scope: NodeId, description: &str, is_part: bool) -> Vec<NodeId> {
    let words = without_fillers(description);
    let is_plain = |word| WORDS.iter().any(|known| Some(&known.0) == word && known.1 == "plain");
    if !is_part && !is_plain(words.first()) && !is_plain(words.last()) {
        return Vec::new();
    }
    // "Gift card" may be a whole label.
    let mut readings = Vec::from_iter(is_part.then_some(("any", &words[..])));
    if let Some((_, label)) = words.split_last().filter(|(last, _)| is_noun(Some(last))) {
        readings.insert(0, (meaning(words.last()).0, label));
    }
    if is_noun(words.first()) {
        let fillers = words[1..].iter().take_while(|word| meaning(Some(word)).0 == "filler").count();
        readings.push((meaning(words.first()).0, &words[1 + fillers..]));
    }
    let found = |&(sort, label): &(&str, &[u64])| {
        let unlabelled = || outermost(page, scope, sort);
        match (label, meaning(label.first())) {
            ([], _) => unlabelled(),
            ([_], ("ordinal", at)) if sort != "any" => unlabelled().into_iter().skip(at).take(1).collect(),
            ([_], ("last", _)) if sort != "any" => unlabelled().pop().into_iter().collect(),
            _ => labelled(page, scope, sort, label, &spellings(description)),
        }
    };
    readings.iter().map(found).find(|parts| !parts.is_empty()).unwrap_or_default()
}

fn is_of_sort(page: &Page, id: NodeId, sort: &str) -> bool {
    match sort {
        "row" => page.role(id) == Role::Row && !page.is_header_row(id),
        "list" => page.role(id) == Role::List,
        _ => Region::from_name(&sort.to_ascii_uppercase()).is_some_and(|region| page.own_region(id).contains(region)),
    }
}

/// Rows may nest, in a table that lays out a page, and then there is no counting them.
fn outermost(page: &Page, scope: NodeId, sort: &str) -> Vec<NodeId> {
    let mut parts: Vec<NodeId> = Vec::new();
    for id in
        page.descendants(scope).filter(|&id| page.is_element(id) && page.is_visible(id) && is_of_sort(page, id, sort))
    {
        match parts.last() {
            Some(&outer) if page.contains(outer, id) && sort == "row" => return Vec::new(),
            Some(&outer) if page.contains(outer, id) => {}
            _ => parts.push(id),
        }
    }
    parts
}

fn labelled(page: &Page, scope: NodeId, sort: &str, label: &[u64], written: &[String]) -> Vec<NodeId> {
    let is_written = |text: &str| {
        spellings(text).iter().all(|word| written.contains(word) || meaning(stems(word).first()).0 == "filler")
    };
    let says = |text: &str| text.len() <= LONGEST_LABEL && without_fillers(text) == label && is_written(text);
    let is_titled = |&id: &NodeId| {
        let is_named = || [Attr::AriaLabel, Attr::AriaLabelledby].into_iter().any(|kind| page.has_attr(id, kind));
        page.is_visible(id)
            && match page.is_heading(id) {
                true => says(&page.text(id, LONGEST_LABEL + 1)),
                false => is_named() && !page.is_control(id) && says(&page.name(id)),
            }
    };
    let part = |id: NodeId| match sort {
        "any" if page.is_element(id) && !page.is_heading(id) => Some(id),
        "any" => Some(container(page, id)).filter(|&part| part != id),
        _ => {
            let around =
                || page.lineage(id).take_while(|&node| node != scope).find(|&node| is_of_sort(page, node, sort));
            // A form's or a table's heading often stands before it, and a row need not be in a table.
            let beside = || match (sort, outermost(page, container(page, id), sort).as_slice()) {
                ("row", _) => page.item(id),
                (_, &[only]) if page.is_heading(id) => Some(only),
                _ => None,
            };
            around().or_else(beside)
        }
    };
    let parts = |anchors: Vec<NodeId>| {
        let mut parts: Vec<NodeId> = anchors.into_iter().filter_map(part).filter(|&part| part > scope).collect();
        parts.sort_unstable();
        parts.dedup();
        parts
    };
    match parts(page.descendants(scope).filter(is_titled).collect()) {
        // Plain text names a row or a card. In a form or a menu it is only one of the things there.
        titled if titled.is_empty() && matches!(sort, "any" | "row") => {
            parts(page.words_in(scope).filter(|&words| says(page.raw_text(words))).collect())
        }
        titled => titled,
    }
}

/// Prose names a section by its heading and a row by its text, and means what they head or stand in.
pub fn container(page: &Page, id: NodeId) -> NodeId {
    if let Some(heading) = page.lineage(id).take(3).find(|&node| page.is_heading(node)) {
        let beside = |outer| page.descendants(outer).filter(move |&node| !page.contains(heading, node));
        let is_its_alone = |&outer: &NodeId| {
            outer != ROOT
                && page.tag(outer) != Tag::Html
                && page.within(outer, page.with_tag(page.tag(heading))).len() <= 1
        };
        let says_more = |&outer: &NodeId| beside(outer).any(|node| page.is_words(node) || page.is_control(node));
        // A heading and its subtitle may share a wrapper; a section of its own never reaches further.
        let is_whole = |&outer: &NodeId| {
            matches!(page.tag(outer), Tag::Section | Tag::Article | Tag::Fieldset | Tag::Li)
                || beside(outer).any(|node| page.is_control(node))
        };
        let sections = || page.ancestors(heading).take_while(is_its_alone).filter(says_more);
        return sections().take(2).find(is_whole).or_else(|| sections().next()).unwrap_or(id);
    }
    let is_text = !page.descendants(id).any(|node| page.is_control(node)) && page.words_in(id).nth(1).is_none();
    let row = || page.ancestors(id).take(4).find(|&node| matches!(page.role(node), Role::Row | Role::Listitem));
    if is_text { page.item(id).or_else(row).unwrap_or(id) } else { id }
}
