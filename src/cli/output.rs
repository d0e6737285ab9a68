//! Printing. Text from pages stays text: nothing in it can move the cursor, recolour the screen or reorder a line.

use std::{
    borrow::Cow,
    io::{self, IsTerminal, Write},
    time::Duration,
};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;
use tabwriter::TabWriter;

use crate::{
    error::{Error, ErrorKind, Result},
    proto::Step,
};

const ENUM_PREFIXES: [&str; 7] =
    ["ACTION_", "ENTRY_KIND_", "EXPORT_FORMAT_", "OUTCOME_", "SOURCE_", "SYNTAX_", "VERDICT_"];

/// A value of one of the protocol's enums in plain words: "not found" for `OUTCOME_NOT_FOUND`.
pub fn word(name: &str) -> String {
    let rest = ENUM_PREFIXES.iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name);
    rest.to_lowercase().replace('_', " ")
}

fn acts_on_terminal(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn escape<'a>(text: &'a str, kept: &str, spell: fn(u32) -> String) -> Cow<'a, str> {
    let is_unsafe = |character| acts_on_terminal(character) && !kept.contains(character);
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if is_unsafe(character) { escaped.push_str(&spell(character.into())) } else { escaped.push(character) }
    }
    escaped.into()
}

/// One harmless line. The escapes are those of CSS, so a selector keeps its meaning.
pub fn inert(text: &str) -> Cow<'_, str> {
    escape(text, "", |code| format!("\\{code:x} "))
}

pub fn inert_lines(text: &str) -> String {
    text.lines().map(|line| inert(line) + "\n").collect()
}

/// A selector after the shadow hosts and frames that lead to it.
pub fn locator(path: &[Step], selector: &str) -> String {
    path.iter().map(|step| step.selector.as_str()).chain([selector]).collect::<Vec<_>>().join(" >> ")
}

/// Prints text that is already harmless. A closed pipe means that the reader has all it wants.
pub fn print(text: &str) -> Result<()> {
    let mut out = io::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(ErrorKind::Internal, format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Prints JSON or JavaScript, where control characters occur only in strings.
pub fn print_code(code: &str) -> Result<()> {
    print(&escape(code, "\n", |code| format!("\\u{code:04x}")))
}

pub fn json_line(value: &impl Serialize) -> Result<String> {
    let json = serde_json::to_string(value);
    json.map(|json| json + "\n").map_err(|error| Error::new(ErrorKind::Internal, format!("cannot write JSON: {error}")))
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    print_code(&json_line(value)?)
}

/// Writes lines for the person, not for the pipe, on standard error.
pub fn note(text: &str) {
    let _ = io::stderr().write_all(inert_lines(text).as_bytes());
}

pub fn table<const COLUMNS: usize>(rows: impl IntoIterator<Item = [String; COLUMNS]>) -> String {
    let lines: String = rows.into_iter().map(|row| row.each_ref().map(|cell| inert(cell)).join("\t") + "\n").collect();
    let mut writer = TabWriter::new(Vec::new());
    writer.write_all(lines.as_bytes()).expect("memory takes every write");
    let aligned = writer.into_inner().expect("memory takes every write");
    String::from_utf8_lossy(&aligned).lines().map(|line| Cow::from(line.trim_end()) + "\n").collect()
}

/// Shows on a terminal that work goes on: a bar if its length is known, and otherwise a spinner.
pub fn progress(doing: &'static str, length: Option<usize>) -> ProgressBar {
    if !io::stderr().is_terminal() {
        return ProgressBar::hidden();
    }
    let template = if length.is_some() { "{msg} {wide_bar} {pos}/{len}" } else { "{spinner} {msg} {elapsed}" };
    let style = ProgressStyle::with_template(template).expect("the template is fixed");
    let bar = ProgressBar::new(length.unwrap_or(0) as u64).with_style(style).with_message(doing);
    bar.enable_steady_tick(Duration::from_millis(120));
    bar.with_finish(ProgressFinish::AndClear)
}
