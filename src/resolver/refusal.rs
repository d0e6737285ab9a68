//! Remembers refusals for as long as the page says the same. A model's refusal spares a call for each poll; the
//! ranker's is kept only so that it can be replayed.

use super::{
    case::Case,
    decision::{Decision, Finding},
    recall::Traces,
};
use crate::{
    cache::{Entry, Kind},
    proto::Outcome,
};

/// Of an ambiguity's options, this many are kept.
const MOST_OPTIONS: usize = 20;

impl Case {
    pub fn recall_refusal(&self) -> Option<Decision> {
        let terms = &self.visit.terms;
        let is_replay = terms.fixtures.is_some();
        // What another model could not find, this chain may.
        let speaks_for_chain = |model| terms.models.is_empty() || terms.models.contains(model);
        let mut refusals =
            self.refusals().filter(|entry| is_replay || (!entry.model.is_empty() && speaks_for_chain(&entry.model)));
        refusals.find_map(|entry| {
            let finding = match entry.outcome {
                _ if entry.content != self.content() => {
                    let is_alike = is_replay && entry.model.is_empty() && entry.layout == self.layout();
                    is_alike.then(|| self.ranked(&Traces::default())).filter(|now| now.outcome() == entry.outcome)?
                }
                Outcome::NotFound => Finding::Absent(entry.reason.clone()),
                Outcome::Ambiguous => Finding::Twins(self.locate_all(entry)?),
                Outcome::NotActionable => Finding::Elements(self.locate_all(entry)?),
                _ => Finding::Unsure(entry.reason.clone()),
            };
            Some(Decision::recalled(finding, &self.record, entry))
        })
    }

    fn refusals(&self) -> impl Iterator<Item = &Entry> {
        self.record.entries.iter().filter(|entry| entry.kind == Kind::Refusal && self.asks_like(entry))
    }

    /// The decision, with the entry that remembers it. Elements stand for one that is out of reach.
    pub fn refusal(&self, decision: Decision) -> Decision {
        if self.visit.held.partial.is_some() {
            return decision;
        }
        let (finding, content) = (&decision.finding, self.content());
        let outcome = if finding.outcome() == Outcome::Found { Outcome::NotActionable } else { finding.outcome() };
        let is_known =
            |entry: &&Entry| (&entry.content, entry.outcome, &entry.model) == (&content, outcome, &decision.model);
        if let Some(known) = self.refusals().find(is_known).filter(|_| decision.model.is_empty()) {
            return Decision { entry: Some(self.record.id(known)), ..decision };
        }
        let options = &finding.elements()[..finding.elements().len().min(MOST_OPTIONS)];
        let entry = Entry {
            outcome,
            reason: finding.reason().into(),
            elements: self.sketches(options),
            content,
            ..self.blank_entry(Kind::Refusal)
        };
        let entry = entry.answered_by(&decision.model, decision.tokens);
        decision.teaching(Some(entry))
    }
}
