//! Fills `%name%` in a description. A value stays text: it cannot change what the description or selector means.

use std::{collections::BTreeMap, fmt::Write};

use cssparser::{CssStringWriter, serialize_name};

use super::xpath::literal;
use crate::error::{Error, Result};

pub type Variables = BTreeMap<String, String>;

/// Replaces each `%name%` with what `write` makes of its value, given the text so far.
fn fill(template: &str, variables: &Variables, mut write: impl FnMut(&mut String, &str)) -> Result<String> {
    let (mut filled, mut rest) = (String::new(), template);
    while let Some((before, after)) = rest.split_once('%') {
        filled += before;
        let name = after.split_once('%').map_or("", |(name, _)| name);
        rest = match variables.get(name).filter(|_| !name.is_empty()) {
            Some(value) => {
                write(&mut filled, value);
                &after[name.len() + 1..]
            }
            None if is_name(name) => {
                return Err(Error::invalid(format!("%{name}% has no value; add it to the variables")));
            }
            None => {
                filled.push('%');
                after
            }
        };
    }
    Ok(filled + rest)
}

/// The variables that a description uses.
pub fn names_in(template: &str) -> Vec<String> {
    let mut names: Vec<String> = template.split('%').skip(1).filter(|piece| is_name(piece)).map(Into::into).collect();
    names.retain(|name| template.contains(&format!("%{name}%")));
    names.sort_unstable();
    names.dedup();
    names
}

/// Two hex digits are a URL's escape.
fn is_name(name: &str) -> bool {
    name.starts_with(char::is_alphabetic)
        && name.chars().all(|c| c.is_alphanumeric() || c == '_')
        && !name.get(..2).is_some_and(|start| start.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'A'..=b'F')))
}

/// Each value becomes quoted text.
pub fn fill_prose(template: &str, variables: &Variables) -> Result<String> {
    fill(template, variables, |out, value| {
        let value = value.replace(['"', '“', '”'], " ");
        let is_quoted = out.matches(['"', '“', '”']).count() % 2 == 1;
        *out += &if is_quoted { value } else { format!("“{value}”") };
    })
}

/// With a stand-in for each value, so that values cannot decide whether it is a selector.
pub(super) fn outline(template: &str, variables: &Variables) -> Result<String> {
    fill(template, variables, |out, _| out.push(if out.ends_with(['(', '[']) { '1' } else { 'x' }))
}

pub(super) fn fill_css(template: &str, variables: &Variables) -> Result<String> {
    fill(template, variables, |out, value| {
        let _ = match open_quote(out) {
            Some(_) => {
                let mut escaped = String::new();
                let _ = CssStringWriter::new(&mut escaped).write_str(value);
                out.write_str(&escaped.replace('\'', "\\'"))
            }
            None if out.ends_with(['#', '.', '=']) => cssparser::serialize_identifier(value, out),
            None => serialize_name(value, out),
        };
    })
}

pub(super) fn fill_xpath(template: &str, variables: &Variables) -> Result<String> {
    // Values go in as private marks, so that each string literal can then be rewritten as a whole.
    const MARK: char = '\u{f8ff}';
    let mut values = Vec::new();
    let marked = fill(&template.replace(MARK, ""), variables, |out, value| {
        values.push(value.to_owned());
        out.push(MARK);
    })?;
    let (mut values, mut filled, mut open) = (values.into_iter(), String::new(), None::<(char, String)>);
    for c in marked.chars() {
        let piece = if c == MARK { values.next().unwrap_or_default() } else { c.to_string() };
        match &mut open {
            Some((quote, text)) if c == *quote => {
                filled += &literal(text);
                open = None;
            }
            Some((_, text)) => *text += &piece,
            None if matches!(c, '"' | '\'') => open = Some((c, String::new())),
            None if c == MARK && piece.parse::<u32>().is_err() => filled += &literal(&piece),
            None => filled += &piece,
        }
    }
    Ok(open.map_or(filled.clone(), |(quote, text)| format!("{filled}{quote}{text}")))
}

/// The quote that is still open at the end of the text.
fn open_quote(text: &str) -> Option<char> {
    let (mut open, mut chars) = (None, text.chars());
    while let Some(c) = chars.next() {
        match c {
            '\\' => drop(chars.next()),
            '"' | '\'' if open.is_none() => open = Some(c),
            _ if open == Some(c) => open = None,
            _ => {}
        }
    }
    open
}
