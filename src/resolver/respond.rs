//! Turns a decision into a response. Whether the element can take the action is worked out here, on every request.

use super::{
    case::{Case, Subject},
    decision::{Decision, Finding},
    portray::Portrayer,
};
use crate::{
    cache::{Fingerprint, Follows},
    page::{NodeId, Obstacle},
    proto::{Match, Outcome, Presence, ResolveResponse, Source},
    rank::same_effect,
    selector::LONGEST,
};

/// How many options an ambiguity lists when the request asks for no number of candidates.
const OPTIONS: usize = 20;
/// Checking a suggestion ranks the page several times over.
const SUGGESTIONS: usize = 10;

impl Case {
    pub fn respond(&self, decision: &Decision) -> ResolveResponse {
        let held = &self.visit.held;
        let mut response = ResolveResponse {
            outcome: decision.finding.outcome().into(),
            source: decision.source.into(),
            digest_id: held.id.clone(),
            reason: decision.finding.reason().into(),
            confidence: self.confidence(decision),
            model: decision.model.clone(),
            attempts: decision.attempts.clone(),
            usage: decision.usage,
            heal: decision.heal.clone(),
            entry_id: decision.entry.map(|id| id.to_string()).unwrap_or_default(),
            unverified: held.partial.is_some(),
            warnings: [&self.warnings[..], &decision.warnings].concat(),
            ..Default::default()
        };
        let mut portrayer = Portrayer::new(held);
        let leading = match &decision.finding {
            Finding::Elements(ids) => self.present(ids, decision, &mut portrayer, &mut response),
            Finding::Twins(ids) => {
                response.reason = match decision.source {
                    Source::Selector => {
                        format!("the selector matches {} elements; narrow it, or ask for all", ids.len())
                    }
                    _ => format!("{} elements fit, and they do different things; say which", ids.len()),
                };
                self.in_rank_order(ids, decision)
            }
            Finding::Absent(_) | Finding::Unsure(_) => {
                self.qualify_absence(decision, &mut response);
                decision.offered.into_iter().collect()
            }
        };
        response.candidates = self.candidates(leading, response.outcome(), decision, &mut portrayer);
        response
    }

    fn is_described(&self, decision: &Decision) -> bool {
        matches!(self.subject, Subject::Prose(_)) && !decision.is_pinned
    }

    /// 0 where nothing has estimated it: for a heal, and for a model's pick that the ranker does not share.
    fn confidence(&self, decision: &Decision) -> f32 {
        let first = decision.finding.elements().first();
        if !self.is_described(decision) {
            let is_certain = matches!(decision.finding, Finding::Elements(_)) && decision.source != Source::Healed;
            return if is_certain { 1.0 } else { 0.0 };
        }
        let ranking = self.ranking();
        let is_shared = |&id: &NodeId| {
            let mut best = self.contenders().iter().chain(ranking.candidates.first());
            best.any(|&best| same_effect(self.page(), best, id))
        };
        if first.is_none_or(is_shared) { ranking.confidence } else { 0.0 }
    }

    /// Fills in the matches, or why there are none. Gives the elements that lead the candidates.
    fn present(
        &self,
        ids: &[NodeId],
        decision: &Decision,
        portrayer: &mut Portrayer,
        response: &mut ResolveResponse,
    ) -> Vec<NodeId> {
        let (page, request) = (self.page(), &self.visit.request);
        let obstacle = |id| match page.obstacle(id, self.action, &request.option) {
            // A partial page does not list a select's options.
            Some(Obstacle::NoSuchOption) if response.unverified => None,
            obstacle => obstacle,
        };
        let usable: Vec<NodeId> = ids.iter().copied().filter(|&id| obstacle(id).is_none()).collect();
        let blocked = obstacle(ids[0]).filter(|_| usable.is_empty());
        if !response.unverified {
            let shows = ids.iter().any(|&id| page.is_visible(id));
            response.set_presence(if shows { Presence::Visible } else { Presence::Hidden });
        }
        let summary = |id| Fingerprint::sketch(self.scene(), id).summary();
        if let Some(obstacle) = blocked {
            let opener = page.opener(ids[0]).filter(|_| obstacle == Obstacle::Hidden);
            let advice = opener.map(|opener| format!("; {} opens it", summary(opener))).unwrap_or_default();
            response.set_outcome(Outcome::NotActionable);
            response.reason = format!("{} {obstacle}{advice}", summary(ids[0]));
            response.opener = opener.and_then(|opener| portrayer.portray_plain(opener));
            return vec![ids[0]];
        }
        let portray = |&id: &NodeId| {
            let found = self.portray(id, decision, portrayer)?;
            Some(Match { choices: if request.with_choices { portrayer.choices(id) } else { Vec::new() }, ..found })
        };
        match usable.iter().map(portray).collect::<Option<Vec<Match>>>() {
            Some(matches) => response.matches = matches,
            None => {
                response.set_outcome(Outcome::NotActionable);
                response.reason = format!(
                    "the element is there, but no selector of at most {LONGEST} characters matches it alone; give it \
                     an id or a test id"
                );
            }
        }
        if request.explain && !self.all {
            response
                .matches
                .iter_mut()
                .zip(self.reasons(&usable, decision))
                .for_each(|(one, reasons)| one.reasons = reasons);
        }
        usable
    }

    fn portray(&self, id: NodeId, decision: &Decision, portrayer: &mut Portrayer) -> Option<Match> {
        let is_answer = !self.all && decision.finding.elements().contains(&id);
        portrayer.portray(id, &|| match &self.subject {
            _ if !is_answer || decision.is_pinned => Some(Vec::new()),
            Subject::Matches(_) => (!self.selector_counts()).then(Vec::new),
            Subject::Prose(_) => match self.binding(id) {
                (Follows::Position, _) => None,
                (_, named) => Some(named),
            },
        })
    }

    /// Says what could not be seen, since the element may be there.
    fn qualify_absence(&self, decision: &Decision, response: &mut ResolveResponse) {
        match &self.visit.held.partial {
            Some(partial) if partial.truncated => {
                response.set_outcome(Outcome::Unsure);
                response.reason += "; the page was cut, so it may be in the rest";
                response.unseen = vec!["the part of the page that was cut".into()];
            }
            Some(_) => {}
            None => {
                response.unseen = self.page().unseen(self.scope.node);
                let saw_all = response.unseen.is_empty() || decision.source == Source::Selector;
                if response.outcome() == Outcome::NotFound && saw_all {
                    response.set_presence(Presence::Hidden);
                }
            }
        }
    }

    fn in_rank_order(&self, ids: &[NodeId], decision: &Decision) -> Vec<NodeId> {
        let mut ids = ids.to_vec();
        // Twins rank all but alike, and a person counts them down the page.
        if self.is_described(decision) && self.visit.request.max_candidates > 0 {
            let ranked = &self.ranking().candidates;
            ids.sort_by_cached_key(|id| ranked.iter().position(|other| other == id).unwrap_or(usize::MAX));
        }
        ids
    }

    fn candidates(
        &self,
        mut ids: Vec<NodeId>,
        outcome: Outcome,
        decision: &Decision,
        portrayer: &mut Portrayer,
    ) -> Vec<Match> {
        let (page, request) = (self.page(), &self.visit.request);
        let wanted = request.max_candidates as usize;
        ids.truncate(match outcome {
            _ if wanted > 0 => wanted,
            Outcome::Ambiguous => OPTIONS,
            Outcome::Found => 0,
            _ => 1,
        });
        let options = if outcome == Outcome::Ambiguous { ids.len().min(SUGGESTIONS) } else { 0 };
        if ids.len() < wanted {
            let others: Vec<NodeId> = self.shortlist(wanted).into_iter().filter(|id| !ids.contains(id)).collect();
            ids.extend(others);
            ids.truncate(wanted);
        }
        let mut reasons = if request.explain { self.reasons(&ids, decision) } else { Vec::new() }.into_iter();
        let candidate = |(place, &id): (usize, &NodeId)| {
            let reasons = reasons.next().unwrap_or_default();
            let suggestion = (place < options).then(|| self.visit.held.ranker().suggestion(page, self.ask(), id));
            let suggestion = suggestion.flatten().unwrap_or_default();
            Some(Match { suggestion, reasons, ..self.portray(id, decision, portrayer)? })
        };
        ids.iter().enumerate().filter_map(candidate).collect()
    }

    /// For each element, what spoke for and against it.
    fn reasons(&self, ids: &[NodeId], decision: &Decision) -> Vec<Vec<String>> {
        let mut reasons = match self.subject {
            Subject::Prose(_) => self.visit.held.ranker().reasons(self.page(), self.ask(), ids),
            Subject::Matches(_) => Vec::new(),
        };
        reasons.resize(ids.len(), Vec::new());
        let ground = match decision.source {
            Source::Selector => "the selector matches it",
            Source::Healed => "it is the stored element, changed",
            _ if decision.is_pinned => "it is the pinned element",
            Source::Cache => "it is the stored element",
            Source::Model => "a model chose it",
            _ => return reasons,
        };
        let found = ids.iter().zip(&mut reasons).filter(|(id, _)| decision.finding.elements().contains(id));
        found.for_each(|(_, reasons)| reasons.insert(0, ground.into()));
        reasons
    }
}
