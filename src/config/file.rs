//! Reads the TOML file. serde stops at its first error, so a table that fails is tried key by key.

use std::path::Path;

use toml::{Table, Value};

use super::Config;
use crate::error::{Error, Result};

/// What word processors and web pages put in place of spaces and quotes.
const TYPOGRAPHY: [char; 5] = ['\u{a0}', '“', '”', '‘', '’'];
/// serde's words for what it expected, and a user's.
const TYPES: [(&str, &str); 4] =
    [("f64", "a number"), ("u32", "a whole number"), ("u64", "a whole number"), ("usize", "a whole number")];

/// The settings that could be read, and a line for each one that could not.
pub(super) fn parse(path: &Path, text: &str) -> Result<(Config, Vec<String>)> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    // The parser's own rendering quotes the line, which may hold a token.
    let mut table: Table = text.parse().map_err(|error: toml::de::Error| {
        let start = error.span().map_or(0, |span| span.start);
        let line = text.bytes().take(start).filter(|&byte| byte == b'\n').count() + 1;
        let is_pasted = text.lines().nth(line - 1).is_some_and(|line| line.contains(TYPOGRAPHY));
        let cause = if is_pasted { "it has a no-break space or a curly quote; retype it" } else { error.message() };
        Error::invalid(format!("{} is not TOML at line {line}: {cause}", path.display()))
    })?;
    for model in table.get_mut("models").and_then(Value::as_array_mut).into_iter().flatten() {
        if model.is_str() {
            *model = single("model", model.clone());
        }
    }
    let (mut document, mut problems) = (Value::Table(table), Vec::new());
    drop_faults(&mut document, "", &|value| value, &mut problems);
    let mut config: Config = document.try_into().unwrap_or_default();

    let directory = path.parent().unwrap_or(Path::new(""));
    let files = [&mut config.fixtures, &mut config.tls.certificate, &mut config.tls.key];
    let token_files = config.tokens.iter_mut().map(|token| &mut token.token_file);
    for file in files.into_iter().chain(token_files).flatten().chain([&mut config.data_dir]) {
        *file = match (file.strip_prefix("~"), dirs::home_dir()) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => directory.join(&*file),
        };
    }
    config.path = Some(path.into());
    Ok((config, problems.iter().map(|problem| format!("{}: {problem}", path.display())).collect()))
}

/// Removes the parts of `value` that do not deserialize, and says whether anything of it can stay. `place` builds a
/// document that holds only the given value, where this one is.
fn drop_faults(value: &mut Value, name: &str, place: &dyn Fn(Value) -> Value, problems: &mut Vec<String>) -> bool {
    let fault = |value: Value| place(value).try_into::<Config>().err();
    let Some(error) = fault(value.clone()) else { return true };
    match value {
        Value::Table(table) if fault(Table::new().into()).is_none() => table.retain(|key, value| {
            let name = if name.is_empty() { key.into() } else { format!("{name}.{key}") };
            drop_faults(value, &name, &|value| place(single(key, value)), problems)
        }),
        Value::Array(items) if fault(Value::Array(Vec::new())).is_none() => {
            items.retain_mut(|item| drop_faults(item, name, &|item| place(vec![item].into()), problems));
        }
        _ => {
            let message = error.message().trim();
            let plainly = |(term, words): &(&str, &str)| Some(message.strip_suffix(term)?.to_owned() + words);
            problems.push(format!("{name}: {}", TYPES.iter().find_map(plainly).unwrap_or(message.into())));
            return false;
        }
    }
    true
}

fn single(key: &str, value: Value) -> Value {
    Table::from_iter([(key.to_owned(), value)]).into()
}
