//! Writes entries as native Playwright locators, for a script that is to run without the daemon.

use serde_json::json;

use crate::cache::{Entry, Kind, Topic};

/// A comment that names the description, and a statement. `None` for an entry that names no element.
pub(super) fn line(topic: &Topic, entry: &Entry) -> Option<String> {
    if matches!(entry.kind, Kind::Refusal | Kind::Ban) || entry.elements.is_empty() {
        return None;
    }
    // As JSON, page text cannot end a string or the comment, save by these two.
    let quoted = |text: &str| json!(text).to_string().replace('\u{2028}', "\\u2028").replace('\u{2029}', "\\u2029");
    let mut comment = format!("// {} {}", quoted(&topic.url()), quoted(&topic.description));
    comment.extend(topic.variables.iter().map(|(name, value)| format!(" {}", quoted(&format!("{name}={value}")))));
    if !entry.within.is_empty() {
        comment += &format!(" within {}", quoted(&entry.within));
    }
    let steps = entry.elements[0]
        .path
        .iter()
        .map(|step| format!(".{}({})", if step.is_frame { "frameLocator" } else { "locator" }, quoted(&step.selector)));
    let selectors: Vec<_> = entry.elements.iter().map(|element| element.selector.as_str()).collect();
    Some(format!("{comment}\npage{}.locator({});\n", steps.collect::<String>(), quoted(&selectors.join(", "))))
}
