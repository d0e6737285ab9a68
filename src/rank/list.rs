//! Finds the items of a list by what they are: "all the issue rows", "every product link". The items seldom say that
//! word themselves. Their markup and addresses do, or the list's title.

use crate::{
    evidence::Matcher,
    page::{NodeId, Role, Row, Widget, index::Source},
    query::{Place, Term, Want, term::quality},
};

/// Their items are ways to somewhere else, and no things.
const WAYS: Widget = Widget::NAVIGATION.union(Widget::TABS).union(Widget::BREADCRUMB).union(Widget::PAGINATION);

/// `None` unless the description is of plain nouns, and exactly one list is of such things.
pub fn items(matcher: &Matcher) -> Option<Vec<NodeId>> {
    let (page, query) = (matcher.page, &matcher.query);
    let nouns: Vec<&Term> = query.wanted().map(|(_, term)| term).collect();
    let is_plural = nouns.last()?.text.ends_with('s');
    let is_plain = nouns.iter().all(|term| term.segment == 0 && !term.is_literal)
        && query.ordinal.is_none()
        && query.state.is_none()
        && query.places.iter().all(|&place| place == Place::In(Widget::TABLE))
        && query.want().map_or(is_plural, |want| matches!(want, Want::Row | Want::Card | Want::Item | Want::Link));
    let firsts = page.rows().iter().filter(|row| is_plain && row.index == 0 && row.count() > 1);
    let shown =
        firsts.filter(|row| page.is_visible(row.element()) && !page.widgets_around(row.element()).intersects(WAYS));
    let mut lists = shown.filter_map(|first| {
        let rows = page.fellow_rows(first);
        let mut ids =
            if query.want() == Some(Want::Link) { links(matcher, &nouns, rows) } else { whole(matcher, &nouns, rows) }?;
        ids.retain(|&id| matcher.is_allowed(id) && matcher.is_usable(id));
        ids.sort_unstable();
        (!ids.is_empty()).then_some(ids)
    });
    lists.next().filter(|_| lists.next().is_none())
}

/// Whether the term is in the node's text or, with `in_markup`, in its classes and addresses.
fn has(matcher: &Matcher, term: &Term, node: NodeId, in_markup: bool) -> bool {
    let nodes = matcher.page.subtree(node);
    let hits = term.hits[term.hits.partition_point(|(hit, _)| hit.node < nodes.start)..].iter();
    let mut inside = hits.take_while(|(hit, _)| hit.node < nodes.end);
    inside.any(|(hit, fit)| *fit >= quality::SYNONYM && (hit.source >= Source::Code) == in_markup)
}

fn whole(matcher: &Matcher, nouns: &[&Term], rows: &[Row]) -> Option<Vec<NodeId>> {
    let page = matcher.page;
    let title = page.heading(rows[0].element());
    let title = title.filter(|_| rows[0].is_declared(page));
    let is_what_they_are = |term: &&Term| {
        rows.iter().all(|row| has(matcher, term, row.element(), true))
            || title.is_some_and(|title| has(matcher, term, title, false))
    };
    nouns.iter().all(is_what_they_are).then(|| rows.iter().map(Row::element).collect())
}

/// The one link of each row whose own markup has the nouns.
fn links(matcher: &Matcher, nouns: &[&Term], rows: &[Row]) -> Option<Vec<NodeId>> {
    let page = matcher.page;
    let fits = |&id: &NodeId| page.role(id) == Role::Link && nouns.iter().all(|term| has(matcher, term, id, true));
    let only = |row: &Row| {
        let mut links = row.nodes(page).filter(fits);
        links.next().filter(|_| links.next().is_none())
    };
    rows.iter().map(only).collect()
}
