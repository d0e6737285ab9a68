//! Asks the links in order, under one deadline, until each description has a verified finding.

use std::{sync::Arc, time::Duration};

use futures_util::future::try_join_all;
use tokio::time::Instant;

use super::{
    budget::Budget,
    dialogue::{Dialogue, Judgement, NO_CANDIDATES, judge, shortlist},
    inquiry::{Answer, Finding, Inquiry},
    link::{Ledger, Link},
    prompt::{FIRST_LOOK, Prompt, Shortlist},
    reply::Reply,
    settings::{Bounds, Environment, LinkSettings},
};
use crate::error::{Error, ErrorKind, Result};

pub struct Chain {
    links: Vec<Link>,
    bounds: Bounds,
    budget: Budget,
}

/// One inquiry on its way down the chain.
struct Case<'a> {
    inquiry: &'a Arc<dyn Inquiry>,
    shortlist: Shortlist,
    ledger: Ledger,
    /// With the link that gave it.
    finding: Option<(Finding, &'a str)>,
}

impl Default for Chain {
    fn default() -> Self {
        Self::of(Vec::new(), Bounds::default())
    }
}

impl Chain {
    /// Makes no call, and needs no key until it does.
    pub fn new(links: &[LinkSettings], bounds: Bounds, environment: Environment) -> Result<Self> {
        let problems: Vec<_> = links.iter().flat_map(LinkSettings::problems).chain(bounds.problems()).collect();
        Error::all(problems)?;
        Ok(Self::of(links.iter().map(|link| Link::new(link, environment)).collect::<Result<_>>()?, bounds))
    }

    fn of(links: Vec<Link>, bounds: Bounds) -> Self {
        Self { links, budget: Budget::new(&bounds), bounds }
    }

    /// The links as the user wrote them, in order. Show only their [`public_name`](super::public_name).
    pub fn specs(&self) -> Vec<String> {
        self.links.iter().map(|link| link.spec().into()).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.links.is_empty()
    }

    pub fn deadline(&self) -> Duration {
        Duration::from_secs_f64(self.bounds.deadline_seconds)
    }

    /// Fails if a link lacks its key or its address.
    pub fn check_environment(&self) -> Result<()> {
        let missing = |link: &Link| link.missing_setting().map(|cause| format!("model {}: {cause}", link.name()));
        Error::all(self.links.iter().filter_map(missing).collect())
    }

    /// One answer for each inquiry, all of which are about one page. Dropping the future cancels the calls.
    pub async fn ask(&self, inquiries: &[Arc<dyn Inquiry>]) -> Result<Vec<Answer>> {
        let deadline = Instant::now() + self.deadline();
        let mut cases = Vec::new();
        for inquiry in inquiries {
            let shortlist = shortlist(inquiry, FIRST_LOOK).await?;
            cases.push(Case { inquiry, shortlist, ledger: Ledger::default(), finding: None });
        }
        let rest = Duration::from_secs_f64(self.bounds.rest_seconds);
        let (resting, awake): (Vec<_>, Vec<_>) = self.links.iter().partition(|link| link.is_resting(rest));
        for link in awake {
            let unsettled = |case: &&mut Case| matches!(case.finding, None | Some((Finding::OnlyRejected, _)));
            consult(self.dialogue(link, deadline), cases.iter_mut().filter(unsettled).collect()).await?;
        }
        // A resting link is the last resort, where the only alternative is an error.
        for link in resting {
            let unanswered = cases.iter_mut().filter(|case| case.finding.is_none());
            consult(self.dialogue(link, deadline), unanswered.collect()).await?;
        }
        cases.into_iter().map(|case| self.answer(case)).collect()
    }

    /// Asks each link one easy question. Gives how long it took, or the fault and its remedy.
    pub async fn examine(&self) -> Vec<(String, std::result::Result<Duration, String>)> {
        let mut findings = Vec::new();
        let prompt = Prompt::probe();
        for link in &self.links {
            let (started, mut ledger) = (Instant::now(), Ledger::default());
            let finding = match self.dialogue(link, started + self.deadline()).call(&prompt, &mut ledger).await {
                Ok(Some(text)) if Reply::parse(&text).is_some() => Ok(started.elapsed()),
                Ok(text) => {
                    let fault = ledger.last_fault.filter(|_| text.is_none()).unwrap_or(NO_CANDIDATES);
                    Err(format!("{fault}; {}", fault.remedy()))
                }
                Err(error) => Err(error.message),
            };
            findings.push((link.name().into(), finding));
        }
        findings
    }

    fn dialogue<'a>(&'a self, link: &'a Link, deadline: Instant) -> Dialogue<'a> {
        Dialogue { link, budget: &self.budget, deadline, corrections: self.bounds.corrections }
    }

    fn answer(&self, case: Case) -> Result<Answer> {
        let Ledger { attempts, usage, .. } = case.ledger;
        if let Some((finding, model)) = case.finding {
            return Ok(Answer { finding, model: model.into(), attempts, usage });
        }
        let causes = self.links.iter().map(|link| {
            let last = attempts.iter().rfind(|attempt| attempt.model == link.name());
            let cause = last.map_or("not asked before chain.deadline_seconds ran out", |attempt| &attempt.result);
            format!("{} ({cause})", link.name())
        });
        let causes = causes.collect::<Vec<_>>().join("; ");
        Err(Error::new(ErrorKind::ModelsFailed, format!("every model failed: {causes}. Run `selectord doctor`")))
    }
}

/// Puts the cases to one link, in as few prompts as they fit in.
async fn consult<'a>(dialogue: Dialogue<'a>, mut cases: Vec<&mut Case<'a>>) -> Result<()> {
    let mut groups = Vec::new();
    while !cases.is_empty() {
        let questions: Vec<_> = cases.iter().map(|case| (case.inquiry.as_ref(), &case.shortlist)).collect();
        let (prompt, numberings) = Prompt::shared(&questions);
        let mut group: Vec<_> = cases.drain(..numberings.len()).collect();
        groups.push(async move {
            let mut openings = vec![None; group.len()];
            if group.len() > 1 {
                let Some(replies) = ask_together(dialogue, &prompt, &mut group).await? else { return Ok(()) };
                for (((case, reply), numbering), opening) in
                    group.iter_mut().zip(replies).zip(&numberings).zip(&mut openings)
                {
                    match reply {
                        Some(reply) => *opening = Some(judge(case.inquiry, reply, numbering, &mut case.ledger).await?),
                        None => case.ledger.fail(NO_CANDIDATES),
                    }
                }
            }
            let settled = group.into_iter().zip(openings).map(|(case, opening)| settle(dialogue, case, opening));
            try_join_all(settled).await.map(drop)
        });
    }
    try_join_all(groups).await.map(drop)
}

/// Makes one call for a group. Every case lists the attempt, and the tokens are divided among them.
async fn ask_together(
    dialogue: Dialogue<'_>,
    prompt: &Prompt,
    group: &mut [&mut Case<'_>],
) -> Result<Option<Vec<Option<Reply>>>> {
    let mut shared = Ledger::default();
    let text = dialogue.call(prompt, &mut shared).await?;
    let size = group.len();
    for (place, case) in (0..).zip(group) {
        let share = |tokens: u32| tokens / size as u32 + u32::from(place < tokens % size as u32);
        let Ledger { attempts, usage, .. } = &mut case.ledger;
        attempts.extend_from_slice(&shared.attempts);
        usage.prompt_tokens = usage.prompt_tokens.saturating_add(share(shared.usage.prompt_tokens));
        usage.completion_tokens = usage.completion_tokens.saturating_add(share(shared.usage.completion_tokens));
    }
    // A model that cannot keep to the shared form may still manage one question at a time.
    Ok(text.map(|text| Reply::parse_shared(&text, size).unwrap_or_else(|| vec![None; size])))
}

async fn settle<'a>(dialogue: Dialogue<'a>, case: &mut Case<'a>, opening: Option<Judgement>) -> Result<()> {
    if let Some(finding) = dialogue.hold(case.inquiry, &case.shortlist, opening, &mut case.ledger).await? {
        case.finding = Some((finding, dialogue.link.name()));
    }
    Ok(())
}
