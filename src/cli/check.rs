//! `check`: pairs page files with recorded routes, and reports what holds, heals or breaks.

use std::{
    collections::BTreeSet,
    fs, io,
    path::{Path, PathBuf},
};

use quick_xml::Writer;
use serde_json::json;

use super::{
    Exit,
    args::{Check, ReportFormat},
    output::{inert, note, print, print_json, progress, table},
};
use crate::{
    config::Config,
    error::{Error, Result},
    input,
    resolver::calls::check::{Checked, Checker, Status},
};

pub fn run(config: &Config, args: Check) -> Result<Exit> {
    let checker = Checker::new(&input::read_text(&args.fixtures)?, config.limits)?;
    let recorded = checker.urls();
    let pages = pair(&args.pages, &recorded)?;

    let (bar, mut results) = (progress("checking", Some(pages.len())), Vec::new());
    for (url, path) in bar.wrap_iter(pages.iter()) {
        let checked = checker.check(Some(url), &input::read_page(path, &config.limits)?);
        let checked = checked.map_err(|error| Error::new(error.kind, format!("{}: {error}", path.display())))?;
        if checked.is_empty() {
            return Err(unrecorded(&format!("nothing is recorded for {url}"), &recorded));
        }
        results.extend(checked);
    }
    drop(bar);

    let count = |status| results.iter().filter(|result| result.status == status).count();
    let [holds, heals, breaks] = [Status::Holds, Status::Heals, Status::Breaks].map(count);
    let checked: BTreeSet<_> = results.iter().map(|result| &result.url).collect();
    let unchecked: Vec<_> = recorded.iter().filter(|url| !checked.contains(url)).collect();
    match args.format {
        ReportFormat::Table => print(&format!("{}\n{holds} hold, {heals} heal, {breaks} break\n", rows(&results)))?,
        ReportFormat::Junit => print(&junit(&results, breaks).expect("memory takes every write"))?,
        ReportFormat::Json => {
            let results: Vec<_> = results.iter().map(object).collect();
            print_json(
                &json!({"holds": holds, "heals": heals, "breaks": breaks, "unchecked": unchecked, "results": results}),
            )?;
        }
    }
    unchecked.iter().for_each(|url| note(&format!("not checked, for want of a page: {url}")));
    Ok(Exit::from(breaks == 0))
}

/// Each page with the address to check it as.
fn pair(arguments: &[String], recorded: &[String]) -> Result<Vec<(String, PathBuf)>> {
    let mut pages = Vec::new();
    for argument in arguments {
        let path = Path::new(argument);
        if let Some((url, file)) = argument.rsplit_once('=').filter(|(url, _)| url.contains("://")) {
            pages.push((url.into(), file.into()));
        } else if let Ok(files) = fs::read_dir(path) {
            let mut files: Vec<_> = files.flatten().map(|file| file.path()).filter(|file| is_html(file)).collect();
            files.sort();
            for file in files {
                pages.extend(route_named_like(&file, recorded)?.map(|url| (url, file)));
            }
        } else if let [only] = recorded {
            pages.push((only.clone(), path.into()));
        } else {
            let unknown = || unrecorded(&format!("cannot tell which page {argument} is"), recorded);
            pages.push((route_named_like(path, recorded)?.ok_or_else(unknown)?, path.into()));
        }
    }
    if pages.is_empty() {
        return Err(unrecorded("no file is named like a recorded page", recorded));
    }
    Ok(pages)
}

pub fn is_html(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["html", "htm", "xhtml"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// `login.html` stands for `/login`, `orders.html` for `/orders/:id` too, and `index.html` for `/`.
fn route_named_like(file: &Path, recorded: &[String]) -> Result<Option<String>> {
    let is_named = |url: &&String| {
        let segments = url.split_once("://").map_or("", |(_, rest)| rest).split('/').skip(1);
        let last = segments.filter(|segment| !segment.is_empty() && !segment.starts_with(':')).last();
        Path::new(last.unwrap_or("index")).file_stem() == file.file_stem()
    };
    match recorded.iter().filter(is_named).cloned().collect::<Vec<_>>().as_slice() {
        several @ [_, _, ..] => Err(unrecorded(&format!("{} is named like several pages", file.display()), several)),
        found => Ok(found.first().cloned()),
    }
}

fn unrecorded(problem: &str, recorded: &[String]) -> Error {
    if recorded.is_empty() {
        return Error::invalid("the fixtures hold nothing to check; record some, then run `selectord cache export`");
    }
    Error::invalid(format!("{problem}; give URL=FILE, with one of: {}", recorded.join(", ")))
}

fn verb(status: &Status) -> &'static str {
    match status {
        Status::Holds => "holds",
        Status::Heals => "heals",
        Status::Breaks => "breaks",
        Status::Skipped => "skipped",
    }
}

fn object(Checked { url, description, status, selector, detail }: &Checked) -> serde_json::Value {
    json!({"url": url, "description": description, "status": verb(status), "selector": selector, "detail": detail})
}

fn rows(results: &[Checked]) -> String {
    let row = |result: &Checked| {
        [verb(&result.status), &result.url, &result.description, &result.selector, &result.detail].map(String::from)
    };
    let heading = ["STATUS", "PAGE", "DESCRIPTION", "SELECTOR", "DETAIL"].map(String::from);
    table([heading].into_iter().chain(results.iter().map(row)))
}

fn junit(results: &[Checked], breaks: usize) -> io::Result<String> {
    // XML cannot hold these two at all, nor most of what `inert` escapes.
    let text = |text: &str| inert(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    let mut writer = Writer::new_with_indent(Vec::new(), ' ', 2);
    let (tests, failures) = (results.len().to_string(), breaks.to_string());
    let totals = [("name", "selectord check"), ("tests", &tests), ("failures", &failures), ("errors", "0")];
    writer.create_element("testsuite").with_attributes(totals).write_inner_content(|writer| {
        for result in results {
            let [url, description, detail] =
                [&result.url, &result.description, &result.detail].map(|field| text(field));
            let case =
                writer.create_element("testcase").with_attributes([("classname", &*url), ("name", &description)]);
            match result.status {
                Status::Holds => case.write_empty(),
                Status::Heals => case.write_inner_content(|writer| {
                    let healed = quick_xml::events::BytesText::new(&detail);
                    writer.create_element("system-out").write_text_content(healed).map(drop)
                }),
                Status::Breaks | Status::Skipped => case.write_inner_content(|writer| {
                    let name = if result.status == Status::Breaks { "failure" } else { "skipped" };
                    writer.create_element(name).with_attribute(("message", &*detail)).write_empty().map(drop)
                }),
            }?;
        }
        Ok(())
    })?;
    Ok(format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}\n", String::from_utf8_lossy(&writer.into_inner())))
}
