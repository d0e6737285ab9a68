//! What the models are told about a case.

use super::super::stored::Traces;
use crate::{
    identity::Fingerprint,
    model::{Brief, outline::Outline},
    page::NodeId,
    resolver::{
        case::{Search, Subject},
        decision::Finding,
    },
    text::clip,
};

/// How many of the ranker's candidates stay in sight when the page is folded.
const CANDIDATES: usize = 20;
/// How many of the places that have a word of the description do, for each word.
const MENTIONS: usize = 3;
/// The best candidate is added to an outline that leaves it out, if it has this probability.
const WORTH_ADDING: f32 = 0.15;
const LONGEST_TITLE: usize = 80;

pub fn write(search: &Search, found: &Finding, traces: &Traces) -> Brief {
    let (page, values) = (search.page(), &search.template.values);
    let outline = search.visit.outline(search.scope.node, values);
    let safe = |text: &str| page.without_secrets(&values.hide(text)).into_owned();
    let lost = traces.lost.as_ref().map(|entry| &entry.elements[0]);
    let resemblers = lost.into_iter().flat_map(|print| print.likeliest(search.scene(), CANDIDATES));
    let (ranked, description) = match search.subject {
        Subject::Prose(_) => (ranked(search), search.topic.description.clone()),
        Subject::Matches(_) => (Vec::new(), "the same element as before".into()),
    };
    let leading =
        found.elements().first().or(ranked.first().filter(|_| search.ranking().confidence >= WORTH_ADDING)).copied();
    let is_unlisted = |&id: &NodeId| {
        let stands_for_it = |node| outline.has(node) && page.words_in(node).eq(page.words_in(id));
        !page.subtree(id).chain(page.ancestors(id).take(2)).any(stands_for_it)
    };
    let mut candidates: Vec<usize> = resemblers.chain(ranked).filter_map(|id| outline.line_of(page, id)).collect();
    candidates.dedup();
    Brief {
        title: format!("{:?}", clip(&safe(&page.title()), LONGEST_TITLE)),
        description: page.without_secrets(&description).into(),
        action: search.action,
        wants_all: search.all,
        candidates,
        unlisted: leading.filter(is_unlisted).map(|id| (id, Outline::label(page, id, values))).into_iter().collect(),
        former: lost.map(|print| safe(&former(print))).unwrap_or_default(),
        is_second_opinion: matches!(found, Finding::Elements(_)),
        outline,
    }
}

/// The ranker's candidates, and then where the description's words are.
fn ranked(search: &Search) -> Vec<NodeId> {
    let page = search.page();
    let mentions = search.matcher().query.wanted().flat_map(|(_, term)| {
        let nodes = term.hits.iter().map(|(hit, _)| hit.node);
        nodes.filter(|&node| page.is_visible(node) && page.contains(search.scope.node, node)).take(MENTIONS)
    });
    search.ranking().candidates.iter().copied().take(CANDIDATES).chain(mentions).collect()
}

/// Such as `link "Reports" to /reports, in the navigation, after "Orders"`.
fn former(print: &Fingerprint) -> String {
    let fact = |fact: &String| match fact.split_once(':')? {
        ("region", region) => Some(format!("in the {region}")),
        (relation @ ("under" | "after" | "before"), text) => Some(format!("{relation} {text:?}")),
        _ => None,
    };
    let icon = Some(&print.traits.icon).filter(|icon| !icon.is_empty()).map(|icon| format!("icon {icon:?}"));
    [print.summary()]
        .into_iter()
        .chain(icon)
        .chain(print.setting.iter().filter_map(fact))
        .collect::<Vec<_>>()
        .join(", ")
}
