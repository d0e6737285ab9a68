//! The variables that a question uses, and what each is for.

use crate::{
    cache::{Template, normal_form},
    proto::Question,
    query::Query,
    selector::{Variables, fill_prose},
};

/// A word that no description has, to stand for a value while its part in the sentence is read.
const STAND_IN: &str = "qzxv";

/// Those that the description or `within` names.
pub fn used(question: &Question, variables: &Variables) -> Variables {
    let is_used =
        |name: &str| [&question.description, &question.within].iter().any(|text| text.contains(&format!("%{name}%")));
    variables.iter().filter(|(name, _)| is_used(name)).map(|(name, value)| (name.clone(), normal_form(value))).collect()
}

pub fn template(question: &Question, variables: &Variables, is_prose: bool) -> Template {
    let typed: Vec<&String> = variables.keys().filter(|name| is_prose && is_typed(question, variables, name)).collect();
    Template::new(&normal_form(&question.description), variables, &typed, is_prose)
}

/// Whether the variable is only what to type, as in `enter %pw% in the password field`. That depends on the wording
/// alone, so that it is the same for every value and page.
pub fn is_typed(question: &Question, variables: &Variables, name: &str) -> bool {
    let stand_in = |other: &String| (other.clone(), if other == name { STAND_IN } else { "other" }.to_owned());
    let filled = fill_prose(&question.description, &variables.keys().map(stand_in).collect());
    !question.within.contains(&format!("%{name}%")) && filled.is_ok_and(|filled| Query::is_typed(&filled, STAND_IN))
}
