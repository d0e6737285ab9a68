//! Turns a labelled case into what the scorer learns from.

use std::collections::{BTreeMap, BTreeSet};

use selectord::internals::{Ask, Features, NodeId, candidates, same_effect, scorer::words_of};

use crate::{
    corpus::{self, Case, Loaded},
    fit::Example,
    generated,
};

/// The first two repeat a few phrasings, and the third has tiny pages. Rendered applications are what scripts drive.
const SUITE_WEIGHTS: [(&str, f32); 9] = [
    ("forms", 0.5),
    ("autofill", 0.5),
    ("near-misses", 0.4),
    ("applications", 1.2),
    ("screens", 1.2),
    ("labels", 1.6),
    ("extra", 1.6),
    ("apps", 1.6),
    (generated::SUITE, 0.2),
];
/// Of a case whose targets are taken away, so that the scorer learns what a runner-up looks like on its own.
const ABSENCE_WEIGHT: f32 = 0.08;

/// A word gets weights of its own if descriptions on this many sites have it, which no name of one site does.
const LEAST_SITES: usize = 8;

/// In order.
pub fn vocabulary(pages: &[Loaded]) -> Vec<String> {
    let mut sites: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
    for loaded in pages {
        for word in loaded.cases.iter().flat_map(|case| words_of(&case.description)) {
            sites.entry(word).or_default().insert(&loaded.site);
        }
    }
    sites.into_iter().filter(|(_, sites)| sites.len() >= LEAST_SITES).map(|(word, _)| word).collect()
}

/// The candidates that the gate lets through, which are the only ones that are ever scored against each other.
pub fn rows(loaded: &Loaded, ask: Ask) -> Vec<(NodeId, Features)> {
    let eligible = candidates(&loaded.matcher(ask), &[]).into_iter().filter(|one| one.is_eligible());
    eligible.map(|one| (one.evidence.id, one.features)).collect()
}

/// From the page's labelled cases and, for an application, from those that its structure gives.
pub fn of_page(loaded: &Loaded, vocabulary: &[String]) -> Vec<Example> {
    let mut examples = Vec::new();
    for case in &loaded.cases {
        let words: Vec<usize> =
            words_of(&case.description).iter().filter_map(|word| vocabulary.binary_search(word).ok()).collect();
        for mut example in of(loaded, case, case.target_nodes(&loaded.page)) {
            example.words.clone_from(&words);
            examples.push(example);
        }
    }
    // Their wording is a template's, so their words teach nothing.
    if loaded.is_application() {
        examples
            .extend(generated::cases(loaded).into_iter().flat_map(|(case, id)| of(loaded, &case, Vec::from_iter(id))));
    }
    examples
}

/// The case as it is, and again without its targets.
fn of(loaded: &Loaded, case: &Case, targets: Vec<NodeId>) -> Vec<Example> {
    let page = &loaded.page;
    if targets.is_empty() && matches!(case.expect.as_str(), "found" | "ambiguous") {
        return Vec::new();
    }
    let weight = SUITE_WEIGHTS.iter().find(|(suite, _)| *suite == case.suite).map_or(1.0, |&(_, weight)| weight);
    let all = rows(loaded, case.ask());
    let is_right = |id| corpus::is_right(page, &targets, id);
    // The scorer is not to learn that nothing fits from a target that it was never shown.
    if !targets.is_empty() && !all.iter().any(|&(id, _)| is_right(id)) && case.suite == generated::SUITE {
        return Vec::new();
    }
    let stands_for_target = |&id: &NodeId| {
        let is_like = |&target: &NodeId| {
            same_effect(page, id, target)
                || page.contains(target, id)
                || page.caption(id) == page.caption(target) && page.row(id).is_none()
        };
        is_right(id) || targets.iter().any(is_like)
    };
    let banned: Vec<NodeId> = all.iter().map(|&(id, _)| id).filter(stands_for_target).collect();
    let example = |rows: Vec<(NodeId, Features)>, weight| {
        Example::new(rows.into_iter().map(|(id, features)| (features, is_right(id))), weight)
    };
    let mut examples = vec![example(all, weight)];
    examples[0].is_split = case.expect == "ambiguous";
    if !banned.is_empty() {
        examples.push(example(rows(loaded, Ask { banned: &banned, ..case.ask() }), weight * ABSENCE_WEIGHT));
    }
    examples
}
