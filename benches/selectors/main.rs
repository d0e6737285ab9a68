//! Writes a selector for every element of some pages, and asks Chromium whether each matches that element alone.
//!
//! Usage: `cargo bench --bench selectors -- PAGE…`. The browser only parses the pages: it runs and loads nothing.

use std::{error::Error, fs, path::Path, process::Command};

use selectord::{
    internals::{Page, ROOT, Writer, read_page},
    limits::Limits,
};
use serde_json::{Value, json};

/// An element is given by the positions that lead to it, so that the check does not depend on the selector.
const CHECK: &str = r#"
    const page = new DOMParser().parseFromString(data.html, "text/html");
    const faults = data.elements.filter(([positions, selector]) => {
        const found = page.querySelectorAll(selector);
        return found.length != 1 || found[0] != positions.reduce((node, at) => node?.children[at - 1], page);
    });
    document.documentElement.textContent = encodeURIComponent(JSON.stringify(faults.map((fault) => fault[1])));
"#;

fn main() -> Result<(), Box<dyn Error>> {
    let paths: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    let (mut total, mut too_long, mut positional, mut wrong, mut characters) = (0, 0, 0, 0, 0);
    for path in &paths {
        let html = read_page(Path::new(path), &Limits::default())?;
        let page = Page::from_html(&html, &Limits::default())?;
        let (mut writer, mut elements) = (Writer::new(&page), Vec::new());
        for id in page.descendants(ROOT).filter(|&id| page.is_element(id)) {
            total += 1;
            let Some(selector) = writer.write(id) else {
                too_long += 1;
                continue;
            };
            positional += usize::from(selector.is_positional());
            characters += selector.as_str().chars().count();
            let mut positions: Vec<u32> =
                page.lineage(id).take_while(|&node| node != ROOT).map(|node| page.position(node)).collect();
            positions.reverse();
            elements.push(json!([positions, selector.as_str()]));
        }
        let faults =
            ask_chromium(&json!({"html": html.strip_prefix('\u{feff}').unwrap_or(&html), "elements": elements}))?;
        faults.iter().take(5).for_each(|selector| println!("{path}: {selector}"));
        wrong += faults.len();
    }
    println!("{} pages, {total} elements: {wrong} wrong, {too_long} too long, {positional} positional", paths.len());
    println!("mean length: {} characters", characters / (total - too_long).max(1));
    if wrong > 0 || paths.is_empty() { Err("a selector is wrong, or no page was given".into()) } else { Ok(()) }
}

fn ask_chromium(data: &Value) -> Result<Vec<String>, Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let harness = folder.path().join("check.html");
    let data = data.to_string().replace('<', "\\u003c");
    fs::write(
        &harness,
        format!("<!doctype html><meta charset=utf-8><body><script>const data = {data};{CHECK}</script>"),
    )?;
    let output = Command::new("chromium")
        .args(["--headless", "--no-sandbox", "--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND", "--dump-dom"])
        .arg(format!("--user-data-dir={}", folder.path().join("profile").display()))
        .arg(&harness)
        .output()?;
    let dump = String::from_utf8(output.stdout)?;
    let result =
        dump.split_once("<html>").and_then(|(_, rest)| rest.split('<').next()).ok_or("Chromium gave no page")?;
    Ok(serde_json::from_str(&percent_encoding::percent_decode_str(result).decode_utf8()?)?)
}
