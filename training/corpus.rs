//! Reads labelled cases: those of corpus folders, and the ones beside this file. A page is HTML, or a browser's digest.
//!
//! A case here names a corpus page by the start of its hash, and a target by its child positions from the root.

use std::{
    collections::{BTreeMap, HashMap},
    fs,
    path::{Path, PathBuf},
};

use prost::Message;
use selectord::{
    internals::{Ask, Attr, Catalog, Matcher, NodeId, Page, ROOT, Reading, Tag},
    limits::Limits,
    proto::{Action, DomDigest},
};
use serde::{Deserialize, Serialize};

use crate::Outcome;

const OWN_FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/training");

#[derive(Default, Deserialize, Serialize)]
pub struct Case {
    pub id: String,
    #[serde(default)]
    pub kind: String,
    #[serde(default, skip_serializing_if = "is_empty")]
    pub page: PathBuf,
    /// The page itself, in place of a file.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub html: String,
    pub url: String,
    pub description: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<String>,
    pub expect: String,
    #[serde(default)]
    pub targets: Vec<String>,
    #[serde(skip)]
    pub suite: String,
}

fn is_empty(path: &Path) -> bool {
    path.as_os_str().is_empty()
}

pub struct Loaded {
    pub page: Page,
    pub catalog: Catalog,
    pub site: String,
    pub cases: Vec<Case>,
}

impl Loaded {
    pub fn is_application(&self) -> bool {
        self.page.is_live() || self.cases.iter().any(|case| matches!(case.suite.as_str(), "applications" | "screens"))
    }

    pub fn matcher<'a>(&'a self, ask: Ask<'a>) -> Matcher<'a> {
        Matcher::new(&self.page, &self.catalog, ask)
    }
}

impl Case {
    pub fn ask(&self) -> Ask<'_> {
        let action =
            self.action.as_ref().and_then(|name| Action::from_str_name(&format!("ACTION_{}", name.to_uppercase())));
        Ask { description: &self.description, action: action.unwrap_or_default(), scope: ROOT, all: false, banned: &[] }
    }

    pub fn target_nodes(&self, page: &Page) -> Vec<NodeId> {
        let select = |css: &String| Reading::selector(css).and_then(|selector| selector.select(page, ROOT));
        self.targets.iter().flat_map(select).flatten().collect()
    }
}

/// An element is right if it is a target, part of a target that is a control, or the same words in nearly the same box.
pub fn is_right(page: &Page, targets: &[NodeId], id: NodeId) -> bool {
    let control = page.lineage(id).find(|&node| page.is_widget(node) || matches!(page.tag(node), Tag::A | Tag::Label));
    let is_same_thing = |&target: &NodeId| {
        let area = |node| page.rect(node).map(|rect| rect.width * rect.height);
        let is_tight = area(id).zip(area(target)).is_some_and(|(own, whole)| own < 1.5 * whole);
        (page.contains(id, target) || page.contains(target, id))
            && is_tight
            && page.words_in(id).eq(page.words_in(target))
            && (page.contains(id, target)
                || control.is_none_or(|control| page.contains(control, target) || page.words_in(id).next().is_some()))
    };
    targets.contains(&id)
        || targets.iter().any(is_same_thing)
        || control.is_some_and(|control| targets.contains(&control))
}

pub fn read(corpora: &[PathBuf], suites: &[String]) -> Outcome<Vec<Case>> {
    let mut by_hash = HashMap::new();
    for corpus in corpora {
        for entry in fs::read_dir(corpus.join("pages")).map_err(|error| format!("{}: {error}", corpus.display()))? {
            let path = entry?.path().canonicalize()?;
            by_hash.insert(PathBuf::from(format!("blake3:{:.16}", blake3::hash(&fs::read(&path)?).to_hex())), path);
        }
    }
    let mut cases = Vec::new();
    for suite in suites {
        let file = format!("cases/{suite}.jsonl");
        let folder =
            corpora.iter().find(|corpus| corpus.join(&file).exists()).map_or(Path::new(OWN_FOLDER), PathBuf::as_path);
        for line in fs::read_to_string(folder.join(&file)).map_err(|error| format!("{file}: {error}"))?.lines() {
            let mut case = Case { suite: suite.clone(), ..serde_json::from_str(line)? };
            case.page = match by_hash.get(&case.page) {
                Some(path) => path.clone(),
                None if is_empty(&case.page) => PathBuf::new(),
                None => folder
                    .join(&case.page)
                    .canonicalize()
                    .map_err(|_| format!("{}: its page is not in the corpus", case.id))?,
            };
            for target in
                case.targets.iter_mut().filter(|target| target.starts_with(|first: char| first.is_ascii_digit()))
            {
                *target = target.split('.').fold(":root".into(), |css, step| format!("{css} > :nth-child({step})"));
            }
            cases.push(case);
        }
    }
    Ok(cases)
}

pub fn load(cases: Vec<Case>) -> Outcome<Vec<Loaded>> {
    let mut by_page: BTreeMap<(PathBuf, String), Vec<Case>> = BTreeMap::new();
    cases.into_iter().for_each(|case| by_page.entry((case.page.clone(), case.html.clone())).or_default().push(case));
    let load = |((path, html), cases): ((PathBuf, String), Vec<Case>)| {
        if path.extension().is_some_and(|extension| extension == "digest") {
            let page = Page::from_digest(&DomDigest::decode(&fs::read(path)?[..])?, &Limits::default())?;
            let site = url::Url::parse(&cases[0].url)?.host_str().unwrap_or_default().to_owned();
            return Ok(Loaded { catalog: Catalog::new(&page), site, page, cases });
        }
        let html = if is_empty(&path) { html } else { fs::read_to_string(path)? };
        // The labels count children in a tree where a byte order mark is text.
        let page = Page::from_html(&html.replace('\u{feff}', "\u{200b}"), &Limits::default())?;
        Ok(Loaded { catalog: Catalog::new(&page), site: site(&page, &cases), page, cases })
    };
    by_page.into_iter().map(load).collect()
}

/// The domain of a real address among its cases, or else the one that it links to most.
fn site(page: &Page, cases: &[Case]) -> String {
    let domain = |address: &str| Some(psl::domain_str(url::Url::parse(address).ok()?.host_str()?)?.to_owned());
    let real = cases.iter().filter_map(|case| domain(&case.url)).find(|domain| !domain.ends_with(".example"));
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    for linked in page.with_tag(Tag::A).iter().filter_map(|&link| domain(page.attr(link, Attr::Href)?)) {
        *counts.entry(linked).or_default() += 1;
    }
    let linked = counts.into_iter().max_by_key(|(_, count)| *count).map(|(domain, _)| domain);
    real.or(linked).unwrap_or_else(|| cases[0].url.clone())
}
