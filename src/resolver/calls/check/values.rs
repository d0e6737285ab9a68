//! Fixtures hold no values of variables, so a check takes them from the page: `Delete for %name%` holds if it does for
//! any name there.

use crate::{
    cache::{Entry, Topic},
    page::{Page, ROOT},
    proto::Question,
    resolver::request::variables,
    selector::{Variables, names_in},
    text::squeeze,
};

const MOST_TRIALS: usize = 2_000;
/// The values of one description's variables stand within this many texts of each other.
const REACH: usize = 4;
/// For a value that is only typed, and so may be anything.
const ANY_VALUE: &str = "any value";

/// The values to try for an entry, in the page's order.
pub fn trials(page: &Page, topic: &Topic, entry: &Entry) -> Vec<Variables> {
    let question =
        Question { description: topic.description.clone(), within: entry.within.clone(), ..Question::default() };
    let names = [names_in(&question.description), names_in(&question.within)].concat();
    if names.iter().all(|name| topic.variables.contains_key(name)) {
        return vec![topic.variables.clone()];
    }
    let any: Variables = names.into_iter().map(|name| (name, ANY_VALUE.into())).collect();
    let sought: Vec<&String> = any.keys().filter(|name| !variables::is_typed(&question, &any, name)).collect();
    let Some((first, others)) = sought.split_first() else { return vec![any] };
    let shown = page.subtree(ROOT).filter(|&id| page.is_visible(id));
    let texts: Vec<String> = shown
        .filter_map(|id| {
            if page.is_widget(id) {
                Some(page.caption(id))
            } else {
                page.is_words(id).then(|| page.raw_text(id).into())
            }
        })
        .map(|text| squeeze(&text))
        .collect();
    let with = |known: &Variables, name: &String, text: &str| {
        let mut variables = known.clone();
        variables.insert(name.clone(), value_in(text, name, entry)?.into());
        Some(variables)
    };
    let mut trials: Vec<Variables> = Vec::new();
    for (at, text) in texts.iter().enumerate() {
        let near = &texts[at.saturating_sub(REACH)..texts.len().min(at + REACH + 1)];
        let mut found: Vec<Variables> = with(&any, first, text).into_iter().collect();
        for name in others {
            let longer = found.iter().flat_map(|known| near.iter().filter_map(|text| with(known, name, text)));
            found = longer.take(MOST_TRIALS).collect();
        }
        let is_its_own = |values: &Variables| {
            entry.values.is_empty() || variables::template(&question, values, true).hash == entry.values
        };
        found.retain(|values| is_its_own(values) && !trials.contains(values));
        trials.extend(found);
        if trials.len() >= MOST_TRIALS {
            break;
        }
    }
    trials
}

/// What stands in a text where the entry has the variable, as "Ann" does in "Delete Ann" for `Delete %name%`.
fn value_in<'a>(text: &'a str, name: &str, entry: &Entry) -> Option<&'a str> {
    let texts = entry.elements.first().map(|print| print.texts()).unwrap_or_default();
    let is_only_mark = |(before, after): &(&str, &str)| !before.contains('%') && !after.contains('%');
    let around = texts.iter().find_map(|template| template.split_once(&format!("%{name}%")).filter(is_only_mark));
    let (before, after) = around.unwrap_or_default();
    text.strip_prefix(before)?.strip_suffix(after).filter(|value| !value.is_empty())
}
