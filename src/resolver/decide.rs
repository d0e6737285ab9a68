//! Settles a case without a model, if it can be: by a pin, as a selector, from the cache, or by the ranker.

use super::{
    case::{Case, Subject},
    decision::{Decision, Finding},
    parts,
    recall::Traces,
};
use crate::{
    cache::Kind,
    error::{Error, ErrorKind},
    proto::{Action, Source},
    rank::Verdict,
};

#[allow(clippy::large_enum_variant, reason = "one exists at a time, and is taken apart at once")]
pub enum Step {
    Settled(Decision),
    /// Only a model can say.
    Ask(Traces),
    /// The fixtures have no answer that holds; this says what has changed.
    Unrecorded(String),
}

impl Case {
    pub fn decide(&self) -> Step {
        let terms = &self.visit.terms;
        let mut traces = Traces::default();
        if let Some(pinned) = self.recall_pin(&mut traces) {
            return Step::Settled(pinned);
        }
        if let Subject::Matches(ids) = &self.subject {
            return Step::Settled(self.settle_selector(ids, &traces));
        }
        if self.scope.is_sought {
            match parts::named(self.page(), self.scope.node, self.ask().description, true) {
                ids if ids.is_empty() => {}
                ids if ids.len() == 1 => {
                    return Step::Settled(Decision::new(Finding::Elements(ids), Source::Selector));
                }
                ids => return Step::Settled(Decision::new(Finding::Twins(ids), Source::Local)),
            }
        }
        if let Some(recalled) = self.recall(&mut traces) {
            return Step::Settled(recalled);
        }
        if terms.fixtures.is_some() {
            let recorded = traces.out_of_reach.take().or_else(|| self.recall_refusal());
            return recorded.map_or_else(|| Step::Unrecorded(self.change(&traces).into()), Step::Settled);
        }
        let ranked = self.ranked(&traces);
        if let Finding::Elements(ids) = &ranked {
            let entry = self.entry_of(Kind::Local, ids);
            return Step::Settled(Decision::new(ranked, Source::Local).teaching(entry));
        }
        let is_final = matches!(ranked, Finding::Twins(_));
        let refusal = match self.recall_refusal().filter(|_| !is_final) {
            Some(remembered) => remembered,
            None if is_final || terms.models.is_empty() => self.refusal(Decision::new(ranked, Source::Local)),
            None => return Step::Ask(traces),
        };
        Step::Settled(traces.explain(refusal))
    }

    /// What the ranker says, as far as it may answer.
    pub fn ranked(&self, traces: &Traces) -> Finding {
        if !self.visit.terms.ranker && self.visit.terms.fixtures.is_none() {
            return Finding::Unsure(
                "the cache has no answer, the ranker is out of the chain, and no model may be asked".into(),
            );
        }
        let verdict = &self.ranking().verdict;
        let takes_parts = !matches!(self.action, Action::Fill | Action::Select | Action::Check | Action::Upload);
        if takes_parts && matches!(verdict, Verdict::Absent(_) | Verdict::Unsure) {
            let mut ids = parts::named(self.page(), self.scope.node, self.ask().description, false);
            ids.retain(|id| !self.banned.contains(id) && !traces.rules_out(self, *id));
            match ids.len() {
                0 => {}
                2.. if !self.all => return Finding::Twins(ids),
                _ => return Finding::Elements(ids),
            }
        }
        match verdict {
            Verdict::Sure(ids) if ids.iter().any(|&id| traces.rules_out(self, id)) => {
                Finding::Unsure("the best element was there when another one was pinned".into())
            }
            Verdict::Sure(ids) => Finding::Elements(ids.clone()),
            Verdict::Twins(ids) => Finding::Twins(ids.clone()),
            Verdict::Absent(reason) => Finding::Absent(reason.clone()),
            Verdict::Unsure => {
                Finding::Unsure("no element fits well enough; quote its label, pin it, or configure a model".into())
            }
        }
    }

    fn change<'a>(&self, traces: &'a Traces) -> &'a str {
        match traces.change.as_deref() {
            Some(change) => change,
            None if self.record.entries.iter().any(|entry| entry.kind == Kind::Refusal && self.asks_like(entry)) => {
                "it was refused when it was recorded, and the page has changed since"
            }
            None if self.record.entries.is_empty() => "the fixtures hold nothing for it",
            None => "it was recorded only with another action, scope or number of matches",
        }
    }

    pub fn replay_miss(&self, change: &str) -> Error {
        let place = Some(self.topic.url()).filter(|url| !url.is_empty()).unwrap_or("a page without a URL".into());
        let message = format!(
            "cannot replay {:?} on {place}: {change}. To record it again, run the tests in record mode, or \
             resolve it in live mode and save the output of `selectord cache export`",
            self.topic.description
        );
        Error::new(ErrorKind::ReplayMiss, message)
    }
}
