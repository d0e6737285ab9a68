//! Tests stored answers against the page at hand. A hit is a hypothesis: besides passing the gate, its element must
//! have no rival that was not there to be passed over when it was stored.

use super::{
    comparison,
    pin::pins_in,
    ranker,
    stored::{self, Traces},
};
use crate::{
    cache::{Entry, Kind, Record},
    identity::{Fingerprint, Follows, Sighting},
    page::{NodeId, widgets::same_effect},
    proto::{Action, Source},
    rank::Verdict,
    resolver::{
        case::{Case, Search},
        decision::{Decision, Finding},
        learn,
    },
    selector::Reading,
    verify::{Claim, Objection, Verified},
};

/// A guess of the ranker's counts as a rival from this probability on.
const RIVAL: f32 = 0.3;
/// How many of the elements that the ranker preferred are looked at.
pub const MOST_RIVALS: usize = 8;
/// How many of a question's entries healing is tried for.
const MOST_HEALS: usize = 3;

/// From the entries of this route, then from those of others, then by healing.
pub fn recall(search: &Search, traces: &mut Traces) -> Option<Decision> {
    let mut own: Vec<&Entry> = search.record.entries.iter().filter(|entry| is_answer_for(search, entry)).collect();
    if own.len() > 1 {
        let layout = search.layout();
        own.sort_by_key(|entry| entry.layout != layout);
    }
    let hit = |verified: Verified, entry| {
        let moved_on = moved_on(search, entry, verified.ids()[0]);
        Decision::recalled(Finding::Elements(verified), &search.record, entry).teaching(moved_on)
    };
    let confirmed = own.iter().find_map(|entry| Some((confirmed_by_ranker(search, entry)?, entry)));
    if let Some((verified, entry)) = confirmed.filter(|(verified, _)| !traces.rules_out(search, verified.ids()[0])) {
        return Some(hit(verified, entry));
    }
    let mut lost = Vec::new();
    for entry in own {
        if search.all {
            // Nothing but an unchanged page shows that no further match has appeared.
            let ids = stored::locate_all(search, entry).filter(|_| entry.content == search.content());
            match ids.and_then(|ids| search.verify(&ids, Claim::Read).ok()) {
                Some(verified) => return Some(hit(verified, entry)),
                None => traces.note(entry, "and its fellow matches are not as they were"),
            }
            continue;
        }
        match stored::sight(search, entry) {
            Sighting::One(id) => match check(search, entry, id, traces) {
                Err(objection) => traces.note(entry, &objection),
                Ok(verified) if search.is_at_hand(id) => return Some(hit(verified, entry)),
                Ok(verified) => drop(traces.out_of_reach.get_or_insert_with(|| hit(verified, entry))),
            },
            Sighting::Several(_) => traces.note(entry, "can no longer be told from others like it"),
            Sighting::Nothing => {
                traces.note_lost(entry);
                lost.push(entry);
            }
        }
    }
    if search.all {
        return None;
    }
    // To a question about its state, a hidden element is an answer.
    if search.action == Action::Inspect && traces.out_of_reach.is_some() {
        return traces.out_of_reach.take();
    }
    let elsewhere = search.elsewhere();
    (elsewhere.iter().find_map(|record| recall_from_route(search, record, traces)))
        .or_else(|| lost.iter().take(MOST_HEALS).find_map(|entry| heal(search, entry, traces)))
        .or_else(|| try_imported(search, &elsewhere, traces))
}

/// What the ranker stored while there were no models still gets its second opinion.
fn is_answer_for(search: &Search, entry: &Entry) -> bool {
    matches!(entry.kind, Kind::Local | Kind::Model | Kind::Imported)
        && !entry.elements.is_empty()
        && search.asks_like(entry)
        && !(entry.kind == Kind::Local && ranker::wants_second_opinion(search))
}

/// The ranker vouches for the heals of its own answers.
fn heal(search: &Search, entry: &Entry, traces: &Traces) -> Option<Decision> {
    let id = stored::find_healed(search, entry).filter(|&id| search.is_at_hand(id))?;
    let is_ranked = || contenders(search).first().is_some_and(|&best| same_effect(search.page(), best, id));
    let is_vouched = entry.kind != Kind::Local || entry.elements[0].leads_like(search.scene(), id) || is_ranked();
    let verified = is_vouched.then(|| check(search, entry, id, traces))?.ok()?;
    Some(stored::healed(search, entry, verified))
}

/// An entry that follows a position, with the element that stands there now, so that a report is on that one.
fn moved_on(case: &Case, entry: &Entry, id: NodeId) -> Option<Entry> {
    let is_stored = case.stamp.is_some() && entry.follows == Follows::Position;
    let old = entry.elements.first().filter(|old| is_stored && !old.fits(case.scene(), id, Follows::Content))?;
    let print = learn::fingerprint(case, Kind::Local, id, entry.follows, &[]);
    Some(Entry { elements: vec![Fingerprint { position: old.position, ..print }], ..entry.clone() })
}

/// The ranker's answer, if it is the stored one. That is how most hits are found.
fn confirmed_by_ranker(search: &Search, entry: &Entry) -> Option<Verified> {
    let Verdict::Sure(ids) = &search.ranking().verdict else { return None };
    let fits = |(print, &id): (&Fingerprint, &NodeId)| print.fits(search.scene(), id, entry.follows);
    let is_compared = entry.kind == Kind::Model && !search.all && !comparison::holds(search, entry, ids[0]);
    let agrees = !is_compared && entry.passed_over.is_empty() && ids.len() == entry.elements.len();
    (agrees && entry.elements.iter().zip(ids).all(fits)).then(|| search.verify(ids, Claim::Read))?.ok()
}

/// The elements that the ranker would take, or cannot choose between.
pub fn contenders<'a>(search: &'a Search) -> &'a [NodeId] {
    let ranking = search.ranking();
    let ids = match &ranking.verdict {
        Verdict::Sure(ids) | Verdict::Twins(ids) => &ids[..],
        Verdict::Unsure if ranking.confidence >= RIVAL && search.matcher().query.wanted().next().is_some() => {
            ranking.candidates.get(..1).unwrap_or_default()
        }
        _ => &[],
    };
    &ids[..ids.len().min(MOST_RIVALS)]
}

/// The error is why the element cannot be taken for the entry's answer, as the rest of a sentence about it.
fn check(search: &Search, entry: &Entry, id: NodeId, traces: &Traces) -> Result<Verified, String> {
    let scene = search.scene();
    let is_new_rival = |&&other: &&NodeId| {
        !same_effect(search.page(), id, other) && !entry.passed_over.contains(&scene.signature(other))
    };
    if traces.rules_out(search, id) {
        return Err("was passed over for a pin".into());
    }
    if let Some(&rival) = contenders(search).iter().find(is_new_rival) {
        return Err(format!("has a new rival, {}", Fingerprint::sketch(scene, rival).summary()));
    }
    if entry.kind == Kind::Model && !comparison::holds(search, entry, id) {
        return Err("was compared with elements that have changed".into());
    }
    // A model's answer in place of a lost pin is held to what the pin was.
    let kind = if entry.kind == Kind::Model && !traces.lost_pins.is_empty() { Kind::Pin } else { entry.kind };
    stored::verify(search, entry, kind, id).map_err(|objection| match objection {
        Objection::Twins(_) => "has a twin".into(),
        objection => format!("no longer fits: {objection}"),
    })
}

/// An application may change its URL in the middle of a form. Such an entry counts only if nothing about its element
/// has changed.
fn recall_from_route(search: &Search, record: &Record, traces: &Traces) -> Option<Decision> {
    let pins = pins_in(search, record).into_iter().filter(|_| traces.lost_pins.is_empty() && traces.refused.is_empty());
    pins.chain(record.entries.iter().filter(|entry| is_answer_for(search, entry))).find_map(|entry| {
        // The ranker's own answers are cheaper to give again than to check.
        let is_own = entry.kind == Kind::Local && search.visit.grant.ranker && !contenders(search).is_empty();
        let print = entry.elements.first().filter(|_| !is_own)?;
        let Sighting::One(id) = print.recognise(search.scene(), entry.follows) else { return None };
        (print.is_unchanged(search.scene(), id) && search.is_at_hand(id)).then_some(())?;
        let recalled = |verified| Decision::recalled(Finding::Elements(verified), record, entry);
        if entry.kind == Kind::Pin {
            return Some(borrow(search, recalled(stored::verify(search, entry, entry.kind, id).ok()?), id));
        }
        let verified = check(search, entry, id, traces).ok()?;
        let copy =
            learn::entry(search, entry.kind, &[id]).map(|copy| copy.answered_by(&entry.model, entry.stats.tokens));
        Some(recalled(verified).teaching(copy))
    })
}

/// Gives another route's pin an entry on this one, so that a report bans the element here and leaves the pin be.
/// A copy that answered would outlive the pin's correction.
fn borrow(search: &Search, pinned: Decision, id: NodeId) -> Decision {
    let is_known = |entry: &&Entry| {
        entry.kind == Kind::Borrowed && search.asks_like(entry) && stored::sight(search, entry) == Sighting::One(id)
    };
    let known = search.record.entries.iter().find(is_known).filter(|_| search.stamp.is_some());
    let decision = Decision { is_borrowed: true, entry: known.map(|entry| search.record.id(entry)), ..pinned };
    decision.teaching(known.is_none().then(|| learn::entry(search, Kind::Borrowed, &[id])).flatten())
}

/// Checks another tool's selector on its first use. From then on, the element's fingerprint counts instead.
fn try_imported(search: &Search, elsewhere: &[Record], traces: &Traces) -> Option<Decision> {
    let imported = |entry: &&Entry| entry.kind == Kind::Imported;
    let checked: Vec<&Entry> =
        search.record.entries.iter().filter(imported).filter(|entry| !entry.elements.is_empty()).collect();
    let records =
        std::iter::once(&search.record).chain(elsewhere.iter().filter(|record| record.topic.route.is_empty()));
    records.flat_map(|record| &record.entries).filter(imported).find_map(|entry| {
        let selector = Reading::selector(&entry.selector).ok().filter(|_| entry.elements.is_empty())?;
        let [id] = selector.select(search.page(), search.scope.node).ok()?[..] else { return None };
        let is_same = |known: &&Entry| stored::sight(search, known) == Sighting::One(id);
        let is_outranked =
            matches!(&search.ranking().verdict, Verdict::Sure(ids) if !same_effect(search.page(), id, ids[0]));
        let holds = (checked.is_empty() || checked.iter().any(is_same))
            && search.is_at_hand(id)
            && !traces.rules_out(search, id)
            && !is_outranked;
        let verified = holds.then(|| search.verify(&[id], Claim::Read))?.ok()?;
        Some(Decision::new(Finding::Elements(verified), Source::Cache).teaching(learn::entry(
            search,
            Kind::Imported,
            &[id],
        )))
    })
}
