//! Turns a decision into a response. Whether the element can take the action is worked out here, on every request.

pub mod element;

use self::element::Presenter;
use super::{
    case::{Search, Subject},
    decision::{Decision, Finding},
    stages::{cache::contenders, selector},
};
use crate::{
    identity::{Fingerprint, Follows},
    page::{NodeId, Obstacle, widgets::same_effect},
    proto::{Match, Outcome, Presence, ResolveResponse, Source},
    rank::{self, scorer::Scorer},
    selector::LONGEST,
    verify::Verified,
};

/// How many options an ambiguity lists when the request asks for no number of candidates.
const OPTIONS: usize = 20;
/// Checking a suggestion ranks the page several times over.
const SUGGESTIONS: usize = 10;
/// How many best guesses a refusal lists, when the request asks for no number.
const GUESSES: usize = 3;

pub fn respond(search: &Search, decision: &Decision) -> ResolveResponse {
    let held = &search.visit.held;
    let mut response = ResolveResponse {
        outcome: decision.finding.outcome().into(),
        source: decision.source.into(),
        digest_id: held.id.clone(),
        reason: decision.finding.reason().into(),
        confidence: confidence(search, decision),
        model: decision.model.clone(),
        attempts: decision.attempts.clone(),
        usage: decision.usage,
        heal: decision.heal.clone(),
        entry_id: decision.entry.map(|id| format!("{id}{}", search.template.hash)).unwrap_or_default(),
        unverified: held.partial.is_some(),
        warnings: [&search.warnings[..], &decision.warnings].concat(),
        ..Default::default()
    };
    let mut presenter = Presenter::new(held);
    let leading = match &decision.finding {
        Finding::Elements(verified) => fill_in(search, verified, decision, &mut presenter, &mut response),
        Finding::Twins(ids) => {
            response.reason = match decision.source {
                Source::Selector => {
                    format!("the selector matches {} elements; narrow it, or ask for all", ids.len())
                }
                _ => format!("{} elements fit, and they do different things; say which", ids.len()),
            };
            in_rank_order(search, ids, decision)
        }
        Finding::Absent(_) | Finding::NotFound(_) | Finding::Unsure(_) => {
            qualify_absence(search, decision, &mut response);
            let ranked = is_described(search, decision).then(|| &search.ranking().candidates).into_iter().flatten();
            let others = ranked.copied().filter(|&id| Some(id) != decision.offered);
            decision.offered.into_iter().chain(others.take(GUESSES)).collect()
        }
    };
    response.candidates = candidates(search, leading, response.outcome(), decision, &mut presenter);
    response
}

fn is_described(search: &Search, decision: &Decision) -> bool {
    matches!(search.subject, Subject::Prose(_)) && !decision.is_pinned
}

/// 0 where nothing has estimated it: for a heal, and for a model's pick that the ranker does not share.
fn confidence(search: &Search, decision: &Decision) -> f32 {
    let first = decision.finding.elements().first();
    if !is_described(search, decision) {
        let is_certain = matches!(decision.finding, Finding::Elements(_)) && decision.source != Source::Healed;
        return if is_certain { 1.0 } else { 0.0 };
    }
    let ranking = search.ranking();
    let is_shared = |&id: &NodeId| {
        let mut best = contenders(search).iter().chain(ranking.candidates.first());
        best.any(|&best| same_effect(search.page(), best, id))
    };
    if first.is_none_or(is_shared) { ranking.confidence } else { 0.0 }
}

/// Fills in the matches, or why there are none. Gives the elements that lead the candidates.
fn fill_in(
    search: &Search,
    verified: &Verified,
    decision: &Decision,
    presenter: &mut Presenter,
    response: &mut ResolveResponse,
) -> Vec<NodeId> {
    let (page, request) = (search.page(), &search.visit.request);
    let ids = verified.ids();
    // A partial page does not list a select's options.
    let usable = verified.usable(page, search.action, if response.unverified { "" } else { &request.option });
    if !response.unverified {
        let shows = ids.iter().any(|&id| page.is_visible(id));
        response.set_presence(if shows { Presence::Visible } else { Presence::Hidden });
    }
    let summary = |id| Fingerprint::sketch(search.scene(), id).summary();
    let usable: Vec<NodeId> = match usable {
        Ok(usable) => usable.into_iter().map(|one| one.id()).collect(),
        Err(obstacle) => {
            let opener = page.revealer(ids[0]).filter(|_| obstacle == Obstacle::Hidden);
            let advice = opener.map(|opener| format!("; {} opens it", summary(opener))).unwrap_or_default();
            response.set_outcome(Outcome::NotActionable);
            response.reason = format!("{} {obstacle}{advice}", summary(ids[0]));
            response.opener = opener.and_then(|opener| presenter.present_plain(opener));
            return vec![ids[0]];
        }
    };
    let matched = |&id: &NodeId| {
        let found = present(search, id, decision, presenter)?;
        Some(Match { choices: if request.with_choices { presenter.choices(id) } else { Vec::new() }, ..found })
    };
    match usable.iter().map(matched).collect::<Option<Vec<Match>>>() {
        Some(matches) => response.matches = matches,
        None => {
            response.set_outcome(Outcome::NotActionable);
            response.reason = format!(
                "the element is there, but no selector of at most {LONGEST} characters matches it alone; give it \
                 an id or a test id"
            );
        }
    }
    if request.explain && !search.all {
        response
            .matches
            .iter_mut()
            .zip(reasons(search, &usable, decision))
            .for_each(|(one, reasons)| one.reasons = reasons);
    }
    usable
}

fn present(search: &Search, id: NodeId, decision: &Decision, presenter: &mut Presenter) -> Option<Match> {
    let is_answer = !search.all && decision.finding.elements().contains(&id);
    presenter.present(id, &|| match &search.subject {
        _ if !is_answer || decision.is_pinned => Some(Vec::new()),
        Subject::Matches(_) => (!selector::counts(&search.topic.description)).then(Vec::new),
        Subject::Prose(_) => match search.binding(id) {
            (Follows::Position, _) => None,
            (_, named) => Some(named),
        },
    })
}

/// Says what could not be seen, since the element may be there.
fn qualify_absence(search: &Search, decision: &Decision, response: &mut ResolveResponse) {
    match &search.visit.held.partial {
        Some(partial) if partial.truncated => {
            response.set_outcome(Outcome::Unsure);
            response.reason += "; the page was cut, so it may be in the rest";
            response.unseen = vec!["the part of the page that was cut".into()];
        }
        Some(_) => {}
        None => {
            response.unseen = search.page().unseen(search.scope.node);
            let saw_all = response.unseen.is_empty() || decision.source == Source::Selector;
            if matches!(decision.finding, Finding::Absent(_)) && saw_all {
                response.set_presence(Presence::Hidden);
            }
        }
    }
}

fn in_rank_order(search: &Search, ids: &[NodeId], decision: &Decision) -> Vec<NodeId> {
    let mut ids = ids.to_vec();
    // Twins rank all but alike, and a person counts them down the page.
    if is_described(search, decision) && search.visit.request.max_candidates > 0 {
        let ranked = &search.ranking().candidates;
        ids.sort_by_cached_key(|id| ranked.iter().position(|other| other == id).unwrap_or(usize::MAX));
    }
    ids
}

fn candidates(
    search: &Search,
    mut ids: Vec<NodeId>,
    outcome: Outcome,
    decision: &Decision,
    presenter: &mut Presenter,
) -> Vec<Match> {
    let request = &search.visit.request;
    let wanted = request.max_candidates as usize;
    ids.truncate(match outcome {
        _ if wanted > 0 => wanted,
        Outcome::Ambiguous => OPTIONS,
        Outcome::Found => 0,
        _ => GUESSES,
    });
    let options =
        if matches!(outcome, Outcome::Found | Outcome::NotActionable) { 0 } else { ids.len().min(SUGGESTIONS) };
    if ids.len() < wanted {
        let others: Vec<NodeId> = search.shortlist(wanted).into_iter().filter(|id| !ids.contains(id)).collect();
        ids.extend(others);
        ids.truncate(wanted);
    }
    let mut all_reasons = if request.explain { reasons(search, &ids, decision) } else { Vec::new() }.into_iter();
    let candidate = |(place, &id): (usize, &NodeId)| {
        let reasons = all_reasons.next().unwrap_or_default();
        let suggestion = (place < options).then(|| rank::suggestion(search.matcher(), id));
        let suggestion = suggestion.flatten().unwrap_or_default();
        Some(Match { suggestion, reasons, ..present(search, id, decision, presenter)? })
    };
    ids.iter().enumerate().filter_map(candidate).collect()
}

/// For each element, what spoke for and against it.
fn reasons(search: &Search, ids: &[NodeId], decision: &Decision) -> Vec<Vec<String>> {
    let mut reasons = match search.subject {
        Subject::Prose(_) => rank::reasons(search.matcher(), Scorer::built_in(), ids),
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
