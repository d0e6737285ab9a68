//! Scores accessible names and roles on the web-platform-tests.
//!
//! Usage: `cargo bench --bench conformance -- FILE`. Each line of the file has `html`, and either a `selector` with its
//! `name` or `role`, or elements that carry `data-expectedlabel` or `data-expectedrole`.

use std::{collections::BTreeMap, error::Error, fs};

use selectord::internals::{Attr, Flags, NodeId, Page, ROOT, Reading, Tag};
use serde::Deserialize;

/// The properties of a stylesheet that change a name.
const PROPERTIES: [&str; 4] = ["content", "display", "visibility", "text-transform"];

#[derive(Deserialize)]
struct Line {
    file: String,
    html: String,
    selector: Option<String>,
    name: Option<String>,
    role: Option<String>,
}

fn main() -> Result<(), Box<dyn Error>> {
    let path =
        std::env::args().skip(1).find(|argument| !argument.starts_with("--")).ok_or("usage: conformance FILE")?;
    let mut counts: BTreeMap<&str, (u32, u32)> = BTreeMap::new();
    for line in fs::read_to_string(path)?.lines() {
        let line: Line = serde_json::from_str(line)?;
        let page = Page::from_html(&line.html, &Default::default())?;
        let styled = styled(&page, &line.html);
        for (id, is_name, expected) in expectations(&page, &line) {
            let actual = if is_name { page.name(id) } else { page.role(id).as_str().into() };
            let words = |text: &str| text.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
            let is_same = words(&actual) == words(&expected) || (!is_name && role(&actual) == role(&expected));
            let sources = if is_name { sources(&page, id) } else { Vec::new() };
            let group = match () {
                () if sources.iter().any(|source| styled.contains(source)) => "left out: needs a stylesheet",
                () if sources.iter().any(|&source| source != id && holds_typed_value(&page, source)) => {
                    "left out: needs a typed value"
                }
                () => "counted",
            };
            if !is_same && group == "counted" {
                println!("{}: <{}> gave {actual:?}, not {expected:?}", line.file, page.tag_name(id));
            }
            for group in [group, "all"] {
                let (passed, total) = counts.entry(group).or_default();
                (*passed, *total) = (*passed + u32::from(is_same), *total + 1);
            }
        }
    }
    for (group, (passed, total)) in counts {
        println!("{group:32}{passed:5} of {total:5}  {:.1}%", 100.0 * f64::from(passed) / f64::from(total));
    }
    Ok(())
}

/// Each element under test, whether it is its name that is tested or its role, and the right value.
fn expectations(page: &Page, line: &Line) -> Vec<(NodeId, bool, String)> {
    if let Some(selector) = &line.selector {
        let expected = line.name.clone().or(line.role.clone()).unwrap_or_default();
        return select(page, selector)
            .into_iter()
            .take(1)
            .map(|id| (id, line.name.is_some(), expected.clone()))
            .collect();
    }
    let attributes = page.descendants(ROOT).flat_map(|id| page.raw_attrs(id).map(move |pair| (id, pair)));
    let expected = attributes.filter(|(_, (name, _))| matches!(*name, "data-expectedlabel" | "data-expectedrole"));
    expected.map(|(id, (name, value))| (id, name == "data-expectedlabel", value.into())).collect()
}

fn select(page: &Page, selector: &str) -> Vec<NodeId> {
    Reading::selector(selector).and_then(|selector| selector.select(page, ROOT)).unwrap_or_default()
}

/// ARIA has two names for these.
fn role(name: &str) -> &str {
    match name {
        "img" => "image",
        "presentation" => "none",
        other => other,
    }
}

/// The elements that a rule with one of the `PROPERTIES` applies to.
fn styled(page: &Page, html: &str) -> Vec<NodeId> {
    let sheets = html.split("<style").skip(1).filter_map(|rest| rest.split_once('>')?.1.split("</style").next());
    let sheets: String =
        sheets.flat_map(|sheet| sheet.split("*/")).filter_map(|part| part.split("/*").next()).collect();
    let rules = sheets.split('}').filter_map(|rule| rule.split_once('{'));
    let telling = rules.filter(|(_, body)| PROPERTIES.iter().any(|property| body.contains(property)));
    let selectors = telling.flat_map(|(selectors, _)| selectors.split(','));
    selectors.flat_map(|selector| select(page, selector.split(':').next().unwrap_or_default())).collect()
}

/// The nodes that a name may be drawn from.
fn sources(page: &Page, id: NodeId) -> Vec<NodeId> {
    let (mut sources, mut next) = (vec![id], 0);
    while let Some(&node) = sources.get(next) {
        let referenced =
            [Attr::AriaLabelledby, Attr::AriaOwns].into_iter().flat_map(|kind| page.referenced(node, kind));
        for source in page.children(node).chain(page.labels(node).iter().copied()).chain(referenced) {
            if !sources.contains(&source) {
                sources.push(source);
            }
        }
        next += 1;
    }
    sources
}

fn holds_typed_value(page: &Page, id: NodeId) -> bool {
    page.has_attr(id, Attr::Typed) || (page.tag(id) == Tag::Text && page.is(id, Flags::TYPED))
}
