//! Finds the part of a page that a `within` names: "Billing section", "the row for Oranges", "footer".

use crate::{
    evidence::{Matcher, kind, ordinal},
    page::{NodeId, Page, Role, Row, Tag, Widget, index::Source, widgets::Layout},
    query::{Place, Term, Want},
    text::{phrase::Phrase, words::Style},
};

/// A longer text is no label.
const LONGEST_LABEL: usize = 200;

/// The parts whose label is the description word for word, in order. That is as certain as a selector, so it needs
/// no ranking and no entry.
pub fn named(matcher: &Matcher) -> Vec<NodeId> {
    let (page, query, scope) = (matcher.page, &matcher.query, matcher.ask.scope);
    // In "the list in the sidebar", the sidebar only says where it is.
    let last = query.terms.last().filter(|term| term.segment == 0 || query.want().is_none());
    let region = last.and_then(Term::region).or(query.want().and_then(Want::region));
    let region = region.or(match query.places[..] {
        [Place::In(region)] if query.wanted().next().is_none() && query.want().is_none() => Some(region),
        _ => None,
    });
    let is_sort = |id: NodeId| match (region, query.want()) {
        (Some(region), _) => page.widget(id).contains(region),
        (_, Some(Want::Row)) => page.as_row(id).is_some_and(|row| row.layout == Layout::Table && row.element() == id),
        (_, Some(Want::List)) => kind::is_part(Want::List, page, id),
        _ => false,
    };
    let of_sort = |outer: NodeId| {
        let mut parts: Vec<NodeId> = page.descendants(outer).filter(|&id| page.is_visible(id) && is_sort(id)).collect();
        parts.dedup_by(|inner, outer| page.contains(*outer, *inner));
        parts
    };
    let is_sort_word = |term: &Term| {
        term.is_kind
            || term.forms[0][0].is_article && term.text.len() > 1
            || (term.region().is_some() && term.region() == region)
    };
    let label: Vec<&Term> = query.wanted().map(|(_, term)| term).filter(|term| !is_sort_word(term)).collect();
    let Some(first) = label.first() else {
        let parts = of_sort(scope);
        let place = |id: NodeId, at| {
            page.as_row(id).filter(|row| row.count() as usize == parts.len()).map_or(at, |row| row.index as usize)
        };
        let is_counted = |&(at, &id): &(usize, &NodeId)| {
            query.ordinal.is_none_or(|nth| ordinal::is_at(nth.position, place(id, at), parts.len()))
        };
        return parts.iter().enumerate().filter(is_counted).map(|(_, &id)| id).collect();
    };
    if query.ordinal.is_some() || query.places.iter().any(|place| !matches!(place, Place::In(_))) {
        return Vec::new();
    }
    let says = |text: &str| {
        let phrase = Phrase::new(text, Style::Prose);
        let has = |surface| phrase.0.iter().any(|token| token.surface == surface);
        let wanted = || label.iter().flat_map(|term| &term.forms[0]).filter(|token| !token.is_symbol);
        text.len() <= LONGEST_LABEL
            && wanted().all(|token| has(token.surface))
            && phrase.content().all(|token| query.spelling.contains(&token.surface))
            && query.identifiers.iter().all(|identifier| identifier.is_in(text))
    };
    let hits = || {
        first
            .hits
            .iter()
            .filter(|(hit, _)| hit.source <= Source::Said && page.is_visible(hit.node))
            .map(|(hit, _)| hit.node)
    };
    let titled = |node: NodeId| match page.title_around(node) {
        Some((title, _)) => says(&page.text(title, LONGEST_LABEL + 1)).then_some(title),
        None => (page.is_element(node) && !page.is_control(node) && says(&page.name(node))).then_some(node),
    };
    let has_sort = region.is_some() || matches!(query.want(), Some(Want::Row | Want::List));
    let part = |id: NodeId| match has_sort {
        false if page.is_element(id) && page.title_around(id).is_none() => Some(id),
        false => Some(container(page, id)).filter(|&part| part != id),
        // A form's or a table's heading often stands before it, and a row need not be in a table.
        true => page
            .lineage(id)
            .map(|outer| page.as_row(outer).map_or(outer, Row::element))
            .find(|&outer| outer > scope && is_sort(outer))
            .or_else(|| match (query.want(), &of_sort(container(page, id))[..]) {
                (Some(Want::Row), _) => page.row(id).filter(|row| row.layout != Layout::Flat).map(Row::element),
                (_, &[only]) if page.title_around(id).is_some() => Some(only),
                _ => None,
            }),
    };
    let parts = |anchors: &mut dyn Iterator<Item = NodeId>| {
        let mut parts: Vec<NodeId> =
            anchors.filter_map(part).filter(|&part| page.descendants(scope).contains(&part)).collect();
        parts.sort_unstable();
        parts.dedup();
        parts
    };
    match parts(&mut hits().filter_map(titled)) {
        // Plain text names a row or a card. In a form or a menu it is only one of the things there.
        found if found.is_empty() && region.is_none() => parts(&mut hits().filter(|&node| says(page.raw_text(node)))),
        found => found,
    }
}

/// Prose names a section by its title and a row by its text, and means what they head or stand in.
pub fn container(page: &Page, id: NodeId) -> NodeId {
    if let Some((title, _)) = page.title_around(id) {
        return page.section(title).unwrap_or(id);
    }
    let is_text = !page.descendants(id).any(|node| page.is_control(node)) && page.words_in(id).nth(1).is_none();
    let is_whole = page.widget(id).intersects(Widget::REGIONS) || page.role(id) == Role::Row || page.tag(id) == Tag::Li;
    let row = page.row(id).or_else(|| page.rows_around(id).find(|row| row.is_declared(page)));
    row.filter(|row| is_text && !is_whole && row.layout != Layout::Flat).map_or(id, Row::element)
}
