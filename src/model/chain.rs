//! Asks the links in order, under one deadline, until each description has a verified finding.

use std::{
    sync::{Arc, atomic::AtomicU64},
    time::Duration,
};

use futures_util::future::try_join_all;
use tokio::time::Instant;

use super::{
    dialogue::{Dialogue, NO_CANDIDATES, Question},
    inquiry::{Answer, Finding, Inquiry},
    link::{Budget, Ledger, Link},
    prompt::Prompt,
    reply::Reply,
    settings::{Bounds, Environment, LinkSettings},
};
use crate::{
    blocking,
    error::{Error, ErrorKind, Result},
};

/// Questions share a prompt for as long as they take no more of it than this, so that the page keeps its room.
const SHARED_TOKENS: usize = 600;

pub struct Chain {
    links: Vec<Link>,
    bounds: Bounds,
    budget: Budget,
}

/// One inquiry on its way down the chain.
struct Case<'a> {
    question: Question,
    /// Cases with the same number share a prompt.
    group: usize,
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

    /// An answer or an error for each inquiry, all of which are about one page, and how many calls that took. Dropping
    /// the future cancels the calls.
    pub(crate) async fn ask(&self, inquiries: Vec<Arc<dyn Inquiry>>) -> Result<(Vec<Result<Answer>>, u64)> {
        let (deadline, calls) = (Instant::now() + self.deadline(), AtomicU64::new(0));
        let mut cases = blocking::run(move || Ok(grouped(inquiries))).await?;
        let rest = Duration::from_secs_f64(self.bounds.rest_seconds);
        let (resting, awake): (Vec<_>, Vec<_>) = self.links.iter().partition(|link| link.is_resting(rest));
        for link in awake {
            let unsettled = |case: &&mut Case| matches!(case.finding, None | Some((Finding::Inconclusive(_), _)));
            consult(self.dialogue(link, deadline, &calls), cases.iter_mut().filter(unsettled).collect()).await?;
        }
        // A resting link is the last resort, where the only alternative is an error.
        for link in resting {
            let is_needed =
                |case: &&mut Case| case.finding.is_none() && !case.question.inquiry.brief().is_second_opinion;
            consult(self.dialogue(link, deadline, &calls), cases.iter_mut().filter(is_needed).collect()).await?;
        }
        Ok((cases.into_iter().map(|case| self.answer(case)).collect(), calls.into_inner()))
    }

    /// Asks each link one easy question. Gives how long it took, or the fault and its remedy.
    pub async fn examine(&self) -> Vec<(String, std::result::Result<Duration, String>)> {
        let mut findings = Vec::new();
        let prompt = Prompt::probe();
        for link in &self.links {
            let (started, mut ledger) = (Instant::now(), Ledger::default());
            let text = link.call(&prompt, &self.budget, started + self.deadline(), &mut ledger).await;
            let finding = match (text, ledger.overload) {
                (Some(text), _) if Reply::parse(&text).is_some() => Ok(started.elapsed()),
                (_, Some(error)) => Err(error.message),
                (text, None) => {
                    let fault = ledger.last_fault.filter(|_| text.is_none()).unwrap_or(NO_CANDIDATES);
                    Err(format!("{fault}; {}", fault.remedy()))
                }
            };
            findings.push((link.name().into(), finding));
        }
        findings
    }

    fn dialogue<'a>(&'a self, link: &'a Link, deadline: Instant, calls: &'a AtomicU64) -> Dialogue<'a> {
        Dialogue { link, budget: &self.budget, deadline, corrections: self.bounds.corrections, calls }
    }

    fn answer(&self, case: Case) -> Result<Answer> {
        let Ledger { attempts, usage, overload, .. } = case.question.ledger;
        match (case.finding, overload) {
            (None | Some((Finding::Inconclusive(_), _)), Some(error)) => return Err(error),
            (Some((finding, model)), _) => return Ok(Answer { finding, model: model.into(), attempts, usage }),
            (None, None) => {}
        }
        let causes = self.links.iter().map(|link| {
            let last = attempts.iter().rfind(|attempt| attempt.model == link.name());
            let cause = last.map_or_else(|| link.why_not_asked(), |attempt| attempt.result.clone());
            format!("{} ({cause})", link.name())
        });
        let causes = causes.collect::<Vec<_>>().join("; ");
        Err(Error::new(ErrorKind::ModelsFailed, format!("every model failed: {causes}. Run `selectord doctor`")))
    }
}

/// Gives the inquiries that have one outline the same group, as far as a prompt has room for them. It blocks.
fn grouped<'a>(inquiries: Vec<Arc<dyn Inquiry>>) -> Vec<Case<'a>> {
    // Each group's first inquiry, and the tokens of its questions.
    let mut groups: Vec<(Arc<dyn Inquiry>, usize)> = Vec::new();
    let case = |inquiry: Arc<dyn Inquiry>| {
        let (brief, tokens) = (inquiry.brief(), Prompt::tokens_for(inquiry.brief()));
        let has_room = |(first, used): &(Arc<dyn Inquiry>, usize)| {
            Arc::ptr_eq(&first.brief().outline, &brief.outline) && used + tokens <= SHARED_TOKENS
        };
        let group = groups.iter().position(has_room).unwrap_or_else(|| {
            groups.push((inquiry.clone(), 0));
            groups.len() - 1
        });
        groups[group].1 += tokens;
        Case { question: Question { inquiry, ledger: Ledger::default() }, group, finding: None }
    };
    inquiries.into_iter().map(case).collect()
}

/// Puts the cases to one link, group by group at once.
async fn consult<'a>(dialogue: Dialogue<'a>, mut cases: Vec<&mut Case<'a>>) -> Result<()> {
    cases.sort_by_key(|case| case.group);
    let mut groups = Vec::new();
    for group in cases.chunk_by_mut(|one, other| one.group == other.group) {
        groups.push(async move {
            let findings = dialogue.hold(&mut Vec::from_iter(group.iter_mut().map(|case| &mut case.question))).await?;
            for (case, finding) in group.iter_mut().zip(findings) {
                case.finding = finding.map(|finding| (finding, dialogue.link.name())).or(case.finding.take());
            }
            Ok::<(), Error>(())
        });
    }
    try_join_all(groups).await.map(drop)
}
