//! One link's attempts at one description: a first look, corrections with reasons, and one wider look.

use std::sync::Arc;

use serde_json::{Value, json};
use tokio::time::Instant;

use super::{
    budget::Budget,
    inquiry::{Finding, Inquiry, Proposal},
    link::{Ledger, Link},
    prompt::{CANDIDATES, FIRST_LOOK, Look, Numbering, Prompt, Shortlist, WIDER_LOOK, plain_line},
    reply::{Candidate, Reply},
    transport::Fault,
};
use crate::{blocking, error::Result};

const REASON_TOKENS: usize = 200;
pub(super) const NO_CANDIDATES: Fault = Fault::Nonsense("it holds no list of candidates");

/// What every call to one link shares within a request.
#[derive(Clone, Copy)]
pub(super) struct Dialogue<'a> {
    pub link: &'a Link,
    pub budget: &'a Budget,
    pub deadline: Instant,
    pub corrections: u32,
}

/// What verification made of a reply.
#[derive(Debug, Clone)]
pub(super) enum Judgement {
    Accepted(Finding),
    /// The candidates as JSON, and the reasons.
    Rejected(String, String),
}

impl Dialogue<'_> {
    pub async fn call(&self, prompt: &Prompt, ledger: &mut Ledger) -> Result<Option<String>> {
        self.link.call(prompt, self.budget, self.deadline, ledger).await
    }

    /// `None` means that the link failed before it proposed anything. `opening` is the judgement of its reply to a
    /// prompt that was shared with other descriptions.
    pub async fn hold(
        &self,
        inquiry: &Arc<dyn Inquiry>,
        first: &Shortlist,
        mut opening: Option<Judgement>,
        ledger: &mut Ledger,
    ) -> Result<Option<Finding>> {
        let (mut prompt, mut numbering) = Prompt::single(inquiry.as_ref(), first, FIRST_LOOK);
        let (mut rejections, mut widened, mut last_rejected) = (0, false, None);
        // The shared prompt numbered the elements differently, so its rejections cannot be quoted.
        if matches!(opening, Some(Judgement::Rejected(..))) {
            (rejections, opening) = (1, None);
        }
        while rejections <= self.corrections {
            let judgement = match opening.take() {
                Some(judgement) => judgement,
                None => {
                    let Some(text) = self.call(&prompt, ledger).await? else { break };
                    let Some(reply) = Reply::parse(&text) else {
                        ledger.fail(NO_CANDIDATES);
                        break;
                    };
                    judge(inquiry, reply, &numbering, ledger).await?
                }
            };
            match judgement {
                // A model that repeats itself does not hear corrections.
                Judgement::Rejected(candidates, _) if last_rejected.as_ref() == Some(&candidates) => break,
                Judgement::Rejected(candidates, reasons) => {
                    (rejections, last_rejected) = (rejections + 1, Some(candidates.clone()));
                    prompt.correct(candidates, &reasons);
                }
                Judgement::Accepted(finding) => {
                    let wider = match !widened && may_miss_some(inquiry.as_ref(), &finding, first) {
                        true => shortlist(inquiry, WIDER_LOOK).await?,
                        false => Shortlist::new(),
                    };
                    if wider.len() <= first.len() {
                        return Ok(Some(finding));
                    }
                    (prompt, numbering) = Prompt::single(inquiry.as_ref(), &wider, WIDER_LOOK);
                    widened = true;
                }
            }
        }
        Ok((rejections > 0).then_some(Finding::OnlyRejected))
    }
}

/// Whether the end of the shortlist may have kept the model from the answer, or from part of it.
fn may_miss_some(inquiry: &dyn Inquiry, finding: &Finding, shown: &Shortlist) -> bool {
    match finding {
        Finding::Elements(found) if inquiry.wants_all() => {
            2 * found.len() >= shown.len() || shown.last().is_some_and(|(last, _)| found.contains(last))
        }
        finding => *finding == Finding::Nothing,
    }
}

pub(super) async fn shortlist(inquiry: &Arc<dyn Inquiry>, look: Look) -> Result<Shortlist> {
    let inquiry = inquiry.clone();
    blocking::run(move || Ok(inquiry.shortlist(look.elements))).await
}

/// Verifies a reply, and notes the result against the latest call.
pub(super) async fn judge(
    inquiry: &Arc<dyn Inquiry>,
    reply: Reply,
    numbering: &Numbering,
    ledger: &mut Ledger,
) -> Result<Judgement> {
    let (inquiry, numbering) = (inquiry.clone(), numbering.clone());
    let judgement = blocking::run(move || Ok(verify(inquiry.as_ref(), reply, &numbering))).await?;
    ledger.conclude(match &judgement {
        Judgement::Accepted(Finding::Twins(_)) => "several fit".into(),
        Judgement::Accepted(Finding::Nothing) => "none fits".into(),
        Judgement::Accepted(_) => "accepted".into(),
        Judgement::Rejected(_, reasons) => format!("rejected: {}", plain_line(reasons, REASON_TOKENS)),
    });
    Ok(judgement)
}

fn verify(inquiry: &dyn Inquiry, reply: Reply, numbering: &Numbering) -> Judgement {
    let Reply { mut candidates, ambiguous } = reply;
    if candidates.is_empty() {
        return Judgement::Accepted(Finding::Nothing);
    }
    let (most, together) = if inquiry.wants_all() { (WIDER_LOOK.elements, usize::MAX) } else { (CANDIDATES, 1) };
    candidates.truncate(most);
    // Small models give an element's name in place of its number. Several names are the list copied out, not a choice.
    if let [Candidate::Selector(name)] = &candidates[..]
        && let [only] = Vec::from_iter(numbering.iter().filter(|shown| shown.is_named(name)))[..]
    {
        candidates = vec![Candidate::Number(only.number)];
    }

    let (mut reasons, mut fitting) = (Vec::new(), Vec::new());
    for group in candidates.chunks(together) {
        let proposals: std::result::Result<Vec<_>, _> = group.iter().map(|one| propose(one, numbering)).collect();
        match proposals.and_then(|proposals| inquiry.verify(&proposals)) {
            Ok(Finding::Elements(elements)) if ambiguous && !inquiry.wants_all() => {
                elements.into_iter().for_each(|id| fitting.extend((!fitting.contains(&id)).then_some(id)));
            }
            Ok(finding) => return Judgement::Accepted(finding),
            Err(reason) if group.len() == candidates.len() => reasons.push(reason),
            Err(reason) => reasons.push(format!("{}: {reason}", group[0].to_json())),
        }
    }
    match fitting.len() {
        0 => {
            let candidates: Vec<Value> = candidates.iter().map(Candidate::to_json).collect();
            Judgement::Rejected(json!({"candidates": candidates}).to_string(), reasons.join("; "))
        }
        1 => Judgement::Accepted(Finding::Elements(fitting)),
        _ => Judgement::Accepted(Finding::Twins(fitting)),
    }
}

fn propose(candidate: &Candidate, numbering: &Numbering) -> std::result::Result<Proposal, String> {
    match candidate {
        Candidate::Selector(selector) => Ok(Proposal::Selector(selector.clone())),
        Candidate::Number(number) => match numbering.iter().find(|shown| shown.number == *number) {
            Some(shown) => Ok(Proposal::Shown(shown.id)),
            None => Err(format!("there is no element {number} in the list")),
        },
    }
}
