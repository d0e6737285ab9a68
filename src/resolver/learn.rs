//! Makes entries of what was found, and writes them.

use super::{
    case::{Case, Search, Subject},
    decision::{Decision, Lesson},
    request::uncached,
    response::element::Presenter,
    stages::{
        cache::{MOST_RIVALS, contenders},
        comparison, pin, stored,
    },
};
use crate::{
    cache::{Counts, Entry, EntryId, Kind, Record, Stamp, store::Durability},
    identity::{Fingerprint, Follows},
    page::{NodeId, widgets::same_effect},
    proto::{Outcome, Source},
    verify,
};

/// An answer with more matches than this is not stored.
const MOST_MATCHES: usize = 1_000;

pub fn blank_entry(case: &Case, kind: Kind) -> Entry {
    let (within, layout) = (case.scope.name.clone(), case.layout());
    Entry { kind, within, action: case.action, all: case.all, layout, ..Entry::default() }
}

/// `None` if the answer is not one to keep.
pub fn entry(case: &Search, kind: Kind, ids: &[NodeId]) -> Option<Entry> {
    if case.visit.held.partial.is_some() || case.visit.grant.fixtures.is_some() || ids.len() > MOST_MATCHES {
        return None;
    }
    let entry = blank_entry(case, kind);
    if case.all {
        return Some(Entry { elements: sketches(case, ids), content: case.content(), ..entry });
    }
    let id = *ids.first()?;
    let (follows, named) = match kind {
        _ if matches!(case.subject, Subject::Matches(_)) => (Follows::Content, Vec::new()),
        Kind::Pin | Kind::Borrowed => {
            (stored::follows(case, Follows::Content, &Fingerprint::sketch(case.scene(), id)), case.binding(id).1)
        }
        _ => case.binding(id),
    };
    let is_prose_pin = kind == Kind::Pin && matches!(case.subject, Subject::Prose(_));
    let grounds = if is_prose_pin || kind == Kind::Model { verify::grounds(case.matcher(), id) } else { Vec::new() };
    let is_blocked = kind != Kind::Pin && case.page().obstacle(id, case.action, "").is_some();
    Some(Entry {
        outcome: if is_blocked { Outcome::NotActionable } else { Outcome::Unspecified },
        follows,
        elements: vec![Fingerprint { grounds, ..fingerprint(case, kind, id, follows, &named) }],
        passed_over: passed_over(case, id),
        content: if kind == Kind::Model { comparison::basis(case, id) } else { String::new() },
        spared: if kind == Kind::Pin { pin::of_other_layouts(case) } else { Vec::new() },
        ..entry
    })
}

/// The elements that the ranker prefers to this one.
fn passed_over(case: &Search, id: NodeId) -> Vec<u32> {
    if matches!(case.subject, Subject::Matches(_)) {
        return Vec::new();
    }
    let is_other = |other: &&NodeId| !same_effect(case.page(), id, **other);
    let preferred = case.ranking().candidates.iter().take_while(is_other).take(MOST_RIVALS);
    let preferred = preferred.filter(|_| contenders(case) != [id]);
    let others = contenders(case).iter().filter(is_other).chain(preferred);
    let mut signatures: Vec<u32> = others.map(|&other| case.scene().signature(other)).collect();
    signatures.sort_unstable();
    signatures.dedup();
    signatures
}

pub fn fingerprint(case: &Case, kind: Kind, id: NodeId, follows: Follows, named: &[NodeId]) -> Fingerprint {
    let print = Fingerprint::take(case.scene(), id, follows, named);
    // The ranker vouches for the heals of its own answers, which are the ones that must be quick to store.
    let print = if kind == Kind::Local { print } else { print.with_lookalikes(case.scene(), id) };
    Presenter::new(&case.visit.held).address(id, print)
}

pub fn sketches(case: &Case, ids: &[NodeId]) -> Vec<Fingerprint> {
    let mut presenter = Presenter::new(&case.visit.held);
    ids.iter().map(|&id| presenter.address(id, Fingerprint::sketch(case.scene(), id))).collect()
}

/// Writes the decision's lesson, and counts it. Gives the record's stamp if nothing else has changed the record
/// since the case was opened and the answer rests on no other, and the lesson if it could not be written.
pub fn write(case: &Case, decision: &mut Decision) -> (Option<Stamp>, Option<Lesson>) {
    let lesson = decision.lesson.take();
    let Some(((cache, epoch), stamp)) = case.visit.store.as_ref().zip(case.stamp) else { return (None, lesson) };
    cache.count(&case.topic.namespace, counts(decision), decision.entry.as_slice());
    let Some(lesson) = lesson else { return ((!decision.is_borrowed).then_some(stamp), None) };
    match cache.edit(&case.topic, epoch, Durability::Eventual, |record| Ok(apply(case, lesson.clone(), record))) {
        Ok(Some((id, [before, after]))) => {
            decision.entry = id;
            return ((before == stamp && !decision.is_borrowed).then_some(after), None);
        }
        // A clear has overtaken the request.
        Ok(None) => decision.entry = None,
        Err(error) => decision.warnings.push(uncached(&error)),
    }
    (None, Some(lesson))
}

fn apply(case: &Case, lesson: Lesson, record: &mut Record) -> Option<EntryId> {
    match lesson {
        Lesson::Heal { serial, mut print, mut heal } => {
            case.template.seal_print(&mut print);
            case.template.seal_heal(&mut heal);
            record.entry_mut(serial)?.heal(print, heal);
            Some(EntryId { key: case.topic.key(), serial })
        }
        Lesson::Add(entry) => {
            let entry = case.template.seal(entry);
            let is_overruled = |old: &Entry| match old.kind {
                Kind::Refusal => {
                    let is_about_this = old.asks_like(&entry) && old.values == case.template.hash;
                    entry.kind != Kind::Refusal && is_about_this && old.content == case.content()
                }
                // A second opinion replaces the ranker's.
                Kind::Local => entry.kind == Kind::Model && old.asks_like(&entry) && old.layout == entry.layout,
                Kind::Imported => entry.kind == Kind::Imported && old.elements.is_empty(),
                _ => false,
            };
            record.entries.retain(|old| !is_overruled(old));
            Some(record.add(entry, "stored"))
        }
    }
}

pub fn counts(decision: &Decision) -> Counts {
    let is_hit = matches!(decision.source, Source::Cache | Source::Healed);
    let saves_call = is_hit && !decision.model.is_empty();
    Counts {
        hits: is_hit.into(),
        misses: matches!(decision.source, Source::Local | Source::Model).into(),
        heals: (decision.source == Source::Healed).into(),
        model_calls: 0,
        model_tokens: decision.usage.map_or(0, |_| decision.tokens.into()),
        model_calls_saved: saves_call.into(),
        tokens_saved: if saves_call { decision.tokens.into() } else { 0 },
    }
}
