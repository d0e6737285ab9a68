//! What the ranker answers and refuses. In each page, the element that is meant has the attribute `meant`.

mod answers;
mod refusals;

use selectord::{
    internals::{Ask, Catalog, Matcher, NodeId, Page, ROOT, Verdict, rank, reasons, scorer::Scorer},
    limits::Limits,
    proto::Action,
};

const STOCK: &str = "<h1>Stock</h1><table><tr><th>Item</th><th>Price</th><th>Owner</th><th></th></tr>
    <tr><td>Red apples</td><td>$3</td><td>Ann</td><td><button>Edit</button> <button>Delete</button></td></tr>
    <tr><td>Plums</td><td [price]>$5</td><td>Raj</td><td><button [edit]>Edit</button> <button [delete]>Delete</button></td></tr>
    <tr><td>Green pears</td><td>$4</td><td>Ann</td><td><button [last]>Edit</button> <button>Delete</button></td></tr>
    </table>";

fn stock(meant: &str) -> String {
    let mut html = STOCK.replace(&format!("[{meant}]"), "meant");
    for mark in ["[price]", "[edit]", "[delete]", "[last]"] {
        html = html.replace(mark, "");
    }
    html
}

fn ask(description: &str) -> Ask<'_> {
    Ask { description, action: Action::Unspecified, scope: ROOT, all: false, banned: &[] }
}

fn parse(html: &str) -> (Page, Vec<NodeId>) {
    let page = Page::from_html(&format!("<!doctype html>{html}"), &Limits::default()).unwrap();
    let meant = page.subtree(ROOT).filter(|&id| page.raw_attrs(id).any(|(name, _)| name == "meant")).collect();
    (page, meant)
}

fn ranked(page: &Page, ask: Ask) -> Verdict {
    rank(&Matcher::new(page, &Catalog::new(page), ask), Scorer::built_in()).verdict
}

/// Tries every case, and reports all that fail.
fn check<H: AsRef<str>>(cases: &[(H, &str)], holds: impl Fn(&Verdict, Vec<NodeId>) -> bool) {
    let mut failures = Vec::new();
    for (html, description) in cases {
        let (page, meant) = parse(html.as_ref());
        let catalog = Catalog::new(&page);
        let matcher = Matcher::new(&page, &catalog, ask(description));
        let ranking = rank(&matcher, Scorer::built_in());
        if !holds(&ranking.verdict, meant.clone()) {
            let reasons = reasons(&matcher, Scorer::built_in(), &meant);
            failures.push(format!("{description:?}: {ranking:?}; meant {meant:?} {reasons:?}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn finds<H: AsRef<str>>(cases: &[(H, &str)]) {
    check(cases, |verdict, meant| *verdict == Verdict::Sure(meant));
}

fn cannot_choose<H: AsRef<str>>(cases: &[(H, &str)]) {
    check(cases, |verdict, meant| *verdict == Verdict::Twins(meant));
}

fn refuses<H: AsRef<str>>(cases: &[(H, &str)]) {
    check(cases, |verdict, _| matches!(verdict, Verdict::Absent(_) | Verdict::Unsure));
}
