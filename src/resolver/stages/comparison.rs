//! A model may pick an element by comparing it with others: "the newest article", "the cheapest flight". The element
//! is then the answer only while those others say what they said, so its entry holds a hash of them.

use std::{hash::Hasher, sync::LazyLock};

use crate::{
    cache::Entry,
    evidence::{Evidence, context::Tie},
    page::{Attr, NodeId, Page, widgets::Layout},
    query::term::quality,
    resolver::case::{Search, Subject},
    text::{
        hash::{Fnv, fold},
        list,
        words::{self, Style},
    },
};

/// The hash for a model's answer, or nothing if the description singles the element out by itself.
pub fn basis(search: &Search, id: NodeId) -> String {
    let one = search.matcher().evidence(id);
    if compares(search, &one) || is_in_unnamed_row(search, &one) { hash(search, id) } else { String::new() }
}

/// Whether what a model's answer was compared with is as it was.
pub fn holds(search: &Search, entry: &Entry, id: NodeId) -> bool {
    match entry.content.as_str() {
        "" => !compares(search, &search.matcher().evidence(id)),
        stored => stored == hash(search, id),
    }
}

/// The description has a word of comparison that is not the element's own, or a position that counting does not give.
fn compares(search: &Search, one: &Evidence) -> bool {
    static LISTS: LazyLock<[Vec<&str>; 2]> = LazyLock::new(|| {
        [include_str!("../../text/lists/comparing-words.txt"), include_str!("../../text/lists/plain-est-words.txt")]
            .map(list)
    });
    let ([comparing, plain], matcher) = (&*LISTS, search.matcher());
    let Subject::Prose(description) = &search.subject else { return false };
    // An article may be called "Newest phones" without being the newest.
    let is_label = one.wording.leftover == 0 || search.page().row(one.id).is_none_or(|row| row.count() == 1);
    let own = words::stems(if is_label { &matcher.profile(one.id).caption } else { "" });
    let mut is_comparison = comparing.iter().any(|word| !word.is_ascii() && description.contains(word));
    words::split(description, Style::Prose, |word, _| {
        let is_one = comparing.contains(&word) || (word.len() > 4 && word.ends_with("est") && !plain.contains(&word));
        let is_name = || matcher.query.terms.iter().any(|term| term.is_literal && term.text.contains(word));
        is_comparison |= is_one && !own.contains(&words::stem(word)) && !is_name();
    });
    let is_counted = one.count.by_words == Some(true) || one.count.in_list == Some(true);
    is_comparison || (matcher.query.ordinal.is_some() && !is_counted)
}

/// It is in one row of a list of data, and no word of the description says which.
fn is_in_unnamed_row(search: &Search, one: &Evidence) -> bool {
    let (page, query, id) = (search.page(), &search.matcher().query, one.id);
    let is_whole_row = |row: &&crate::page::Row| row.element() == id && page.words_in(id).nth(1).is_some();
    let Some(row) = page.as_row(id).filter(is_whole_row).or(page.row(id)).filter(|row| row.count() > 1) else {
        return false;
    };
    let is_repeated = || {
        let mut counterparts = row.neighbours(page).filter_map(|other| row.counterpart(page, id, other));
        counterparts.any(|other| page.caption(other) == page.caption(id))
    };
    let names_row = |(at, _)| {
        let support: &crate::evidence::Support = &one.supports[at];
        support.bearing().is_some_and(|near| near.tie == Tie::Row)
            || (support.shown() >= quality::NEAR && !is_repeated())
    };
    let is_form = page.is_field(id) && row.layout != Layout::Table && !row.is_declared(page);
    !is_form && query.ordinal.is_none() && !query.wanted().any(names_row)
}

/// Of the words, ticks and ratings in the part of the page that holds the element's list and the lists like it.
fn hash(search: &Search, id: NodeId) -> String {
    let page = search.page();
    let depth = page.row(id).map_or(usize::MAX, |row| page.lineage(id).take_while(|&outer| outer >= row.list).count());
    let nesting = |page: &Page, node| page.lineage(node).take(depth).map(|outer| page.tag(outer)).collect::<Vec<_>>();
    let own = nesting(page, id);
    let mut peers = page.within(search.scope.node, page.namesakes(id)).iter().copied();
    let is_peer = |&other: &NodeId| other != id && page.is_visible(other) && nesting(page, other) == own;
    let ends = [peers.find(is_peer), peers.rfind(is_peer), page.row(id).map(|row| row.list)];
    let holder = ends.into_iter().flatten().map(|node| page.meeting_point(id, node)).min().unwrap_or(search.scope.node);
    let mut hash = Fnv::default();
    for node in page.subtree(holder).filter(|&node| page.is_visible(node)) {
        if page.is_words(node) {
            hash.add(fold(page.raw_text(node).trim()));
        } else if page.is_element(node) {
            let said = [Attr::AriaLabel, Attr::Alt, Attr::Title, Attr::Value, Attr::AriaValuenow];
            said.into_iter().filter_map(|name| page.attr(node, name)).for_each(|text| hash.add(fold(text)));
        }
        if page.is_widget(node) {
            hash.write_u8(u8::from(page.is_checked(node)) + 2 * u8::from(page.is_disabled(node)));
        }
    }
    format!("{:016x}", hash.finish())
}
