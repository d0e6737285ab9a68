//! Remembers refusals for as long as the page says the same. A model's refusal spares a call for each poll; the
//! ranker's is kept only so that it can be replayed.

use super::{
    ranker,
    stored::{self, Traces},
};
use crate::{
    cache::{Entry, Kind},
    proto::Outcome,
    rank::Verdict,
    resolver::{
        case::{Search, Subject},
        decision::{Decision, Finding},
        learn,
    },
    verify::Claim,
};

/// Of an ambiguity's options, this many are kept.
const MOST_OPTIONS: usize = 20;

pub fn recall(search: &Search) -> Option<Decision> {
    let grant = &search.visit.grant;
    let is_replay = grant.fixtures.is_some();
    // What another model could not find, this chain may.
    let speaks_for_chain = |model| grant.models.is_empty() || grant.models.contains(model);
    let mut refusals =
        refusals(search).filter(|entry| is_replay || (!entry.model.is_empty() && speaks_for_chain(&entry.model)));
    refusals.find_map(|entry| {
        let finding = match entry.outcome {
            // The ranker's refusal does not say for which values it was.
            _ if entry.content != search.content() || (entry.model.is_empty() && !search.variables.is_empty()) => {
                let is_alike = is_replay && entry.model.is_empty() && entry.layout == search.layout();
                is_alike
                    .then(|| ranker::propose(search, &Traces::default()))
                    .filter(|now| now.outcome() == entry.outcome)?
            }
            Outcome::NotFound => nothing_found(search, &entry.reason),
            Outcome::Ambiguous => Finding::Twins(stored::locate_all(search, entry)?),
            Outcome::NotActionable => {
                Finding::Elements(search.verify(&stored::locate_all(search, entry)?, Claim::Read).ok()?)
            }
            _ => Finding::Unsure(entry.reason.clone()),
        };
        Some(Decision::recalled(finding, &search.record, entry))
    })
}

fn refusals<'a>(search: &'a Search) -> impl Iterator<Item = &'a Entry> {
    search.record.entries.iter().filter(|entry| entry.kind == Kind::Refusal && search.asks_like(entry))
}

/// The decision, with the entry that remembers it. Elements stand for one that is out of reach.
pub fn remember(search: &Search, decision: Decision) -> Decision {
    if search.visit.held.partial.is_some() {
        return decision;
    }
    let (finding, content) = (&decision.finding, search.content());
    let outcome = if finding.outcome() == Outcome::Found { Outcome::NotActionable } else { finding.outcome() };
    let is_known =
        |entry: &&Entry| (&entry.content, entry.outcome, &entry.model) == (&content, outcome, &decision.model);
    if let Some(known) = refusals(search).find(is_known).filter(|_| decision.model.is_empty()) {
        return Decision { entry: Some(search.record.id(known)), ..decision };
    }
    let options = &finding.elements()[..finding.elements().len().min(MOST_OPTIONS)];
    let entry = Entry {
        outcome,
        reason: finding.reason().into(),
        elements: learn::sketches(search, options),
        content,
        ..learn::blank_entry(search, Kind::Refusal)
    };
    let entry = entry.answered_by(&decision.model, decision.tokens);
    decision.teaching(Some(entry))
}

/// A model's word that nothing fits is no proof of absence, but the page may hold one.
pub fn nothing_found(search: &Search, reason: &str) -> Finding {
    let is_proven =
        matches!(search.subject, Subject::Matches(_)) || matches!(search.ranking().verdict, Verdict::Absent(_));
    if is_proven { Finding::Absent(reason.into()) } else { Finding::NotFound(reason.into()) }
}
