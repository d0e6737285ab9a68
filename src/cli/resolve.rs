//! `resolve`: selectors on standard output, and everything that explains them on standard error.

use std::fmt::Write;

use super::{
    Exit,
    args::{Resolve, Target},
    backend::{Backend, own_terms, replays_own_fixtures},
    output::{inert, locator, note, print, print_json, word},
    page::html_page,
};
use crate::{
    error::Result,
    proto::{Match, Outcome, Question, ResolveBatchRequest, ResolveRequest, ResolveResponse},
};

const EXPLAINED_CANDIDATES: u32 = 5;

pub async fn run(place: &Target, args: Resolve) -> Result<Exit> {
    let config = place.load(&args.engine, |_| {})?;
    let page = html_page(&args.page.page, &config)?;
    let backend = match replays_own_fixtures(&config) {
        true => Backend::without_store(&config, place).await?,
        false => Backend::open(&config, place).await?,
    };
    let shared = ResolveRequest {
        url: args.page.url,
        page,
        namespace: args.page.namespace,
        action: args.action.unwrap_or_default().into(),
        within: args.scope.within,
        variables: args.scope.variables.into_iter().collect(),
        max_candidates: args.max_candidates.unwrap_or(if args.explain { EXPLAINED_CANDIDATES } else { 0 }),
        syntax: args.syntax.unwrap_or_default().into(),
        all: args.all,
        option: args.option,
        heal: args.heal,
        explain: args.explain,
        ..own_terms(&config, matches!(backend, Backend::Local(_)))?
    };
    let responses = if let [description] = args.descriptions.as_slice() {
        let response = backend.call_once(ResolveRequest { description: description.clone(), ..shared }).await?;
        args.page.json.then(|| print_json(&response)).transpose()?;
        vec![response]
    } else {
        let question = |description: &String| Question { description: description.clone(), ..Default::default() };
        let questions = args.descriptions.iter().map(question).collect();
        let batch = backend.call_once(ResolveBatchRequest { shared: Some(shared), questions }).await?;
        args.page.json.then(|| print_json(&batch)).transpose()?;
        batch.responses
    };
    if !args.page.json {
        for (description, response) in args.descriptions.iter().zip(&responses) {
            show(response, (responses.len() > 1).then_some(description), args.explain)?;
        }
    }
    if let Some(failure) = responses.iter().find_map(|response| response.error.as_ref()) {
        return Err(crate::error::Error::new(failure.kind(), &failure.error));
    }
    Ok(Exit::from(responses.iter().all(|response| response.outcome() == Outcome::Found)))
}

/// `label` is the description, when there are several to tell apart.
fn show(response: &ResolveResponse, label: Option<&String>, explain: bool) -> Result<()> {
    let column = label.map(|label| format!("{}\t", inert(label))).unwrap_or_default();
    let line = |found: &Match| format!("{column}{}\n", inert(&locator(&found.path, &found.selector)));
    print(&response.matches.iter().map(line).collect::<String>())?;

    let remarks = remarks(response, explain);
    if !remarks.is_empty() {
        note(&format!("{}{remarks}", label.map(|label| format!("{label}: ")).unwrap_or_default()));
    }
    Ok(())
}

fn remarks(response: &ResolveResponse, explain: bool) -> String {
    let mut text = String::new();
    let mut say = |line: String| writeln!(text, "{}", inert(&line)).expect("memory takes every write");
    if response.outcome() != Outcome::Found {
        say(format!("{}: {}", word(response.outcome().as_str_name()), response.reason));
    } else if explain {
        let source = word(response.source().as_str_name());
        say(format!("found (source: {source}, confidence: {:.2})", response.confidence));
    }
    for (number, candidate) in (1..).zip(&response.candidates) {
        say(format!("{number:>3}. {}", describe(candidate)));
        if !candidate.suggestion.is_empty() {
            say(format!("     say: {}", candidate.suggestion));
        }
        candidate.reasons.iter().for_each(|reason| say(format!("     {reason}")));
    }
    response.opener.iter().for_each(|opener| say(format!("opened by {}", describe(opener))));
    response.heal.iter().for_each(|heal| say(format!("healed: {} is now {}", heal.before, heal.after)));
    response.unseen.iter().for_each(|part| say(format!("not seen: {part}")));
    if explain {
        for attempt in &response.attempts {
            say(format!("{}: {} ({} ms)", attempt.model, attempt.result, attempt.milliseconds));
        }
        if let Some(usage) = response.usage.filter(|usage| usage.prompt_tokens > 0) {
            say(format!("tokens: {} in, {} out", usage.prompt_tokens, usage.completion_tokens));
        }
        if response.matches.iter().any(|found| found.positional) {
            say("the selector counts siblings, so a reordering can break it".into());
        }
        if !response.entry_id.is_empty() {
            say(format!("entry: {}", response.entry_id));
        }
    }
    response.warnings.iter().for_each(|warning| say(format!("warning: {warning}")));
    text
}

fn describe(element: &Match) -> String {
    let kind = crate::page::role_or_tag(&element.role, &element.tag);
    let context = if element.context.is_empty() { String::new() } else { format!(" ({})", element.context) };
    format!("{kind} \"{}\"{context}  {}", element.name, locator(&element.path, &element.selector))
}
