//! Checks recorded resolutions against new HTML, before it is deployed. An answer holds if it would replay, heals if
//! only healing finds it, and breaks otherwise.

mod values;

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use crate::{
    cache::{Entry, Fixtures, Kind, Record, Topic, namespace_or_default},
    error::{Error, ErrorKind, Result},
    limits::Limits,
    page::{Attr, Page, Tag, url::Address},
    proto::{Outcome, Question, ResolveRequest, Source},
    resolver::{
        case::{Case, Search},
        decision::Decision,
        pipeline::{self, Step},
        request::{Visit, pages::Held, policy::Grant, scope::Scope},
        response::respond,
        settled,
    },
    selector::Variables,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Holds,
    Heals,
    Breaks,
    /// It is for values of its variables that the page does not show.
    Skipped,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Checked {
    /// The recorded origin and route.
    pub url: String,
    /// With its variables, scope and action.
    pub description: String,
    pub status: Status,
    /// On the new page; empty for a break.
    pub selector: String,
    /// What has changed.
    pub detail: String,
}

pub struct Checker {
    fixtures: Arc<Fixtures>,
    limits: Limits,
}

impl Checker {
    pub fn new(fixtures: &str, limits: Limits) -> Result<Self> {
        Ok(Self { fixtures: Arc::new(Fixtures::parse(fixtures)?), limits })
    }

    /// The routes that have something to check, in order.
    pub fn urls(&self) -> Vec<String> {
        let records = self.fixtures.records().filter(|record| record.entries.iter().any(is_checkable));
        records.map(|record| record.topic.url()).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Checks what is recorded for the route of `url`, or else everything, against one page.
    pub fn check(&self, url: Option<&str>, html: &str) -> Result<Vec<Checked>> {
        let held = Arc::new(Held::new(Page::from_html(html, &self.limits)?));
        let address = url.and_then(|url| Address::parse(url).ok());
        let route = address.as_ref().map(|Address { origin, route, .. }| {
            Topic { origin: origin.clone(), route: route.clone(), ..Topic::default() }.without_loopback_port().url()
        });
        let is_wanted = |Record { topic, .. }: &&Record| {
            let is_for_whole_site =
                address.as_ref().is_some_and(|given| given.origin.ends_with(&format!("://{}", topic.url())));
            url.is_none_or(|url| is_for_whole_site || [Some(url), route.as_deref()].contains(&Some(&topic.url())))
        };
        let mut results = Vec::new();
        for Record { topic, entries } in self.fixtures.records().filter(is_wanted) {
            let mut address = recorded_address(topic, address.as_ref());
            if address.ids.is_empty() {
                address.ids = own_ids(&held.page, &address, entries);
            }
            let entries: Vec<&Entry> = entries.iter().filter(|entry| is_checkable(entry)).collect();
            // A question's layouts are alternatives: one of them is enough.
            let is_alternative = |one: &Entry, other: &Entry| one.asks_like(other) && one.values == other.values;
            let is_first =
                |&(at, entry): &(usize, &&Entry)| !entries[..at].iter().any(|old| is_alternative(old, entry));
            for (_, entry) in entries.iter().enumerate().filter(is_first) {
                let was_blocked =
                    entries.iter().any(|other| other.asks_like(entry) && other.outcome == Outcome::NotActionable);
                let mut best: Option<(Status, String, String)> = None;
                for variables in values::trials(&held.page, topic, entry) {
                    let verdict = match judge(&self.visit(&held, topic, &address, variables), topic, entry, was_blocked)
                    {
                        Err(Error { kind: ErrorKind::ReplayMiss | ErrorKind::InvalidSelector, message }) => {
                            (Status::Breaks, String::new(), message)
                        }
                        verdict => verdict?,
                    };
                    best = best.into_iter().chain([verdict]).min_by_key(|(status, ..)| *status);
                    if matches!(best, Some((Status::Holds, ..))) {
                        break;
                    }
                }
                let untried = if entry.values.is_empty() { Status::Breaks } else { Status::Skipped };
                let (status, selector, detail) =
                    best.unwrap_or((untried, String::new(), "no text of the page fits its variables".into()));
                results.push(Checked { url: topic.url(), description: label(topic, entry), status, selector, detail });
            }
        }
        Ok(results)
    }

    fn visit(&self, held: &Arc<Held>, topic: &Topic, address: &Address, variables: Variables) -> Arc<Visit> {
        let namespace = namespace_or_default(&topic.namespace).into();
        Arc::new(Visit {
            held: held.clone(),
            address: address.clone(),
            grant: Grant { fixtures: Some(self.fixtures.clone()), heals: true, ..Grant::default() },
            request: ResolveRequest { namespace, variables, ..Default::default() },
            store: None,
            warnings: Vec::new(),
            outlines: Default::default(),
        })
    }
}

/// The given address has the ids that links on the page may repeat; the recorded one finds the record.
fn recorded_address(topic: &Topic, given: Option<&Address>) -> Address {
    let mut address = given.cloned().unwrap_or_default();
    if given.is_none() || topic.route.is_empty() {
        (address.origin, address.route) = (topic.origin.clone(), topic.route.clone());
    }
    address
}

/// A file has no URL to say which record it shows. Its links do, where the recorded ones have the route's `:id`.
fn own_ids(page: &Page, address: &Address, entries: &[Entry]) -> Vec<String> {
    let parts = |destination: &str| -> Vec<String> {
        destination.split(' ').next().unwrap_or_default().split(['/', '?', '&', '=', '#']).map(Into::into).collect()
    };
    let looks = entries.iter().flat_map(|entry| &entry.elements).map(|print| &print.traits);
    // For each id, how many links with a recorded name hold it, and how many in all.
    let mut votes: BTreeMap<String, (usize, usize)> = BTreeMap::new();
    for look in looks.filter(|look| look.destination.contains(":id")) {
        let recorded = parts(&look.destination);
        for &link in page.with_tag(Tag::A) {
            let found = parts(&address.destination(page.attr(link, Attr::Href).unwrap_or_default()));
            let pairs = || recorded.iter().zip(&found);
            if found.len() == recorded.len() && pairs().all(|(old, new)| old == new || old == ":id") {
                for (_, id) in pairs().filter(|(old, _)| *old == ":id") {
                    let (named, all) = votes.entry(id.clone()).or_default();
                    *named += usize::from(page.caption(link).trim() == look.name);
                    *all += 1;
                }
            }
        }
    }
    let mut ids: Vec<_> = votes.into_iter().collect();
    ids.sort_by_key(|&(_, votes)| Reverse(votes));
    ids.into_iter().take(address.route.matches(":id").count()).map(|(id, _)| id).collect()
}

fn is_checkable(entry: &Entry) -> bool {
    !matches!(entry.kind, Kind::Refusal | Kind::Ban)
}

fn label(topic: &Topic, entry: &Entry) -> String {
    let mut notes: Vec<String> = topic.variables.iter().map(|(name, value)| format!("{name}={value}")).collect();
    notes.extend((!entry.within.is_empty()).then(|| format!("within {}", entry.within)));
    notes.extend((entry.action != Default::default()).then(|| format!("{:?}", entry.action).to_lowercase()));
    notes.extend(entry.all.then(|| "all".into()));
    if notes.is_empty() { topic.description.clone() } else { format!("{} ({})", topic.description, notes.join(", ")) }
}

fn settle(visit: &Arc<Visit>, question: &Question, scope: Scope) -> Result<(Case, Decision)> {
    let case = Case::open(visit, question, scope)?;
    let step = pipeline::decide(&Search::new(&case));
    match step {
        Step::Unrecorded(change) => Err(Error::new(ErrorKind::ReplayMiss, change)),
        Step::Settled(decision) => Ok((case, decision)),
        Step::Ask(..) => unreachable!("replay asks no model"),
    }
}

/// The status, the selector and the detail.
fn judge(visit: &Arc<Visit>, topic: &Topic, entry: &Entry, was_blocked: bool) -> Result<(Status, String, String)> {
    let (element, within) = Scope::parts(&entry.within);
    let mut scope = Scope::default();
    for (part, name) in [(element, entry.within.lines().next().unwrap_or_default()), (within, &entry.within)] {
        if !part.is_empty() {
            let (case, decision) = settle(
                visit,
                &Question { description: part.into(), ..Default::default() },
                Scope { is_sought: true, ..scope },
            )?;
            match settled::scope(&Search::new(&case), &decision, None) {
                Ok(inner) => scope = Scope { name: name.into(), ..inner },
                Err(refusal) => return Ok((Status::Breaks, String::new(), refusal.reason)),
            }
        }
    }
    let (description, action, all) = (topic.description.clone(), entry.action.into(), entry.all);
    let (case, decision) = settle(visit, &Question { description, action, within: within.into(), all }, scope)?;
    let response = respond(&Search::new(&case), &decision);
    let selector = response.matches.iter().chain(&response.candidates).next().map(|found| found.selector.clone());
    let change = response.heal.as_ref().map(|heal| format!("{} is now {}", heal.before, heal.after));
    let is_there =
        response.outcome() == Outcome::Found || (response.outcome() == Outcome::NotActionable && was_blocked);
    Ok(match change {
        Some(change) if is_there && decision.source == Source::Healed => {
            (Status::Heals, selector.unwrap_or_default(), change)
        }
        _ if is_there => (Status::Holds, selector.unwrap_or_default(), String::new()),
        // A selector is healed only on request, so a script that uses it breaks.
        _ => match response.heal.as_ref().filter(|_| decision.offered.is_some()) {
            Some(heal) => (
                Status::Breaks,
                String::new(),
                format!("the selector matches nothing; its element is now {}", heal.selector_after),
            ),
            None => (Status::Breaks, String::new(), response.reason),
        },
    })
}
