//! The names that a page keeps beside a control that shows only a picture: its tooltip, and its icon's name.

use std::sync::LazyLock;

use super::Widget;
use crate::{
    page::{Attr, Flags, NodeId, Page, Tag, index::telling_part},
    text::{
        clip, list,
        shape::{generated::is_random, secret::is_token},
        words::{self, Style},
    },
};

/// How many of a control's nodes are searched, and how large a wrapper of it alone may be beyond that.
const REACH: usize = 24;
const LONGEST_TOOLTIP: usize = 120;
const MOST_WORDS: usize = 6;

/// Words that mark a class as an icon's, and words that say nothing of which.
static LISTS: LazyLock<[Vec<&str>; 2]> = LazyLock::new(|| {
    [include_str!("../../text/lists/icon-sets.txt"), include_str!("../../text/lists/icon-fillers.txt")].map(list)
});

pub fn tooltip(page: &Page, id: NodeId) -> Option<String> {
    let wraps_it_alone = |&outer: &NodeId| {
        page.subtree(outer).len() <= page.subtree(id).len() + REACH
            && !page
                .subtree(outer)
                .any(|node| page.is_control(node) && !page.contains(node, id) && !page.contains(id, node))
    };
    let wrappers = || page.ancestors(id).take(2).take_while(wraps_it_alone);
    let is_tooltip = |&node: &NodeId| page.widget(node).contains(Widget::TOOLTIP) && !page.contains(node, id);
    let is_wording = |text: &&str| !matches!(*text, "true" | "false" | "tooltip") && text.contains(char::is_alphabetic);
    let mut holders = page.subtree(id).take(REACH).chain(wrappers());
    let attribute = holders.find_map(|node| page.filled_attr(node, Attr::Tooltip).filter(is_wording));
    let element = || {
        let beside = page.descendants(id).take(REACH).chain(wrappers().flat_map(|outer| page.child_elements(outer)));
        let next = page.siblings_after(id).find(|&next| page.is_element(next)).filter(|&next| !page.is_visible(next));
        page.referenced(id, Attr::AriaDescribedby).chain(beside).chain(next).find(is_tooltip)
    };
    let text =
        attribute.map(|text| clip(text, LONGEST_TOOLTIP)).or_else(|| Some(page.text(element()?, LONGEST_TOOLTIP)));
    text.filter(|text| !text.is_empty())
}

pub fn names(page: &Page, id: NodeId) -> String {
    let [sets, fillers] = &*LISTS;
    let mut names: Vec<String> = Vec::new();
    let mut add = |text: &str, must_name_set: bool| {
        let mut found = Vec::new();
        words::split(text, Style::Code, |word, _| found.push(word.to_owned()));
        if !must_name_set || found.iter().any(|word| sets.contains(&word.as_str())) {
            let is_telling = |word: &String| {
                !sets.contains(&word.as_str())
                    && !fillers.contains(&word.as_str())
                    && word.starts_with(char::is_alphabetic)
                    && !is_random(word)
            };
            for word in found.into_iter().filter(is_telling) {
                if !names.contains(&word) {
                    names.push(word);
                }
            }
        }
    };
    for node in page.subtree(id).take(REACH).filter(|&node| !page.is(node, Flags::TYPED | Flags::UNDISPLAYED)) {
        for class in page.classes(node).filter(|class| !class.starts_with("Mui") && !class.contains("css-")) {
            add(class, true);
        }
        // Some sets spell the name in classes of its own: `class="trash icon"`.
        if page.tag(node) == Tag::I && page.classes(node).any(|class| class == "icon") {
            add(page.attr(node, Attr::Class).unwrap_or_default(), false);
        }
        for (name, value) in page.raw_attrs(node) {
            match (name, page.tag(node)) {
                ("data-icon" | "data-lucide" | "data-feather" | "icon", _) | ("data-testid", Tag::Svg) => {
                    add(value, false)
                }
                ("href" | "xlink:href", Tag::Use) => add(value.rsplit('#').next().unwrap_or_default(), false),
                ("src", Tag::Img) => {
                    let file = telling_part(Attr::Src, value).split('.').next().unwrap_or_default();
                    add(if is_token(file) { "" } else { file }, false);
                }
                _ => {}
            }
        }
    }
    names.truncate(MOST_WORDS);
    names.join(" ")
}
