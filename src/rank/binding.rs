//! Says what a description holds on to in its element, which a stored entry must then follow.

use crate::{
    evidence::{Matcher, profile::Origin},
    page::{NodeId, Tag},
    query::term::quality,
};

/// What a description follows when the page changes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Binding {
    /// The element's own words, and these text nodes around it.
    Content(Vec<NodeId>),
    Position,
    /// Its place and the label beside it, while its own text changes.
    Label(Vec<NodeId>),
}

pub fn binding(matcher: &Matcher, id: NodeId) -> Binding {
    let (page, one) = (matcher.page, matcher.evidence(id));
    let is_outside = |at: usize| one.supports[at].by_origin[Origin::Name as usize] < quality::MISSPELLED;
    let nears =
        matcher.query.wanted().filter(|&(at, _)| is_outside(at)).filter_map(|(at, _)| one.supports[at].bearing());
    let firm = nears.filter(|near| page.tag(near.node) == Tag::Text && near.strength() > quality::NEAR - 0.05);
    let mut named: Vec<NodeId> = firm.map(|near| near.node).collect();
    named.sort_unstable();
    named.dedup();
    // "Total: 12" is still the total when it says 14.
    let is_value = one.kind.is_read()
        && one.wording.leftover > 0
        && one.wording.recall > 0.0
        && !matcher.query.head().any(|(at, term)| term.is_literal && !is_outside(at));
    let is_called_by_label = one.kind.is_read()
        && matcher.query.wanted().all(|(at, _)| is_outside(at))
        && (!named.is_empty() || matcher.profile(id).is_value);
    match matcher.query.ordinal {
        Some(_) => Binding::Position,
        None if is_value || is_called_by_label => Binding::Label(named),
        None => Binding::Content(named),
    }
}
