//! One link's attempts at the descriptions of one page.
//!
//! The link gets a first look, corrections with reasons, and further looks at what was folded. A pick that the ranker
//! finds unlikely must then be made a second time, with every element numbered differently: a model that reads the
//! page picks the same element again, and one that guesses does not.

use std::{
    ops::Range,
    sync::{Arc, atomic::AtomicU64},
};

use futures_util::future::try_join_all;
use tokio::time::Instant;

use super::{
    inquiry::{Finding, Inquiry},
    judgement::{Judgement, judge},
    link::{Budget, Fault, Ledger, Link},
    outline::Focus,
    prompt::{FIRST_TOKENS, Look, Prompt},
    reply::Reply,
};
use crate::{blocking, error::Result, page::NodeId, proto::Action};

pub(super) const NO_CANDIDATES: Fault = Fault::Nonsense("it holds no list of candidates");
const MOST_LOOKS: usize = 5;
/// Where the numbers of a second question start.
const OTHER_FIRST_NUMBER: usize = 18;
const ONLY_REJECTED: Finding = Finding::Inconclusive("every element that a model proposed failed verification");
const UNCONFIRMED: Finding = Finding::Inconclusive("a model did not make the same pick twice");
const TOO_LONG: Finding = Finding::Inconclusive("the page is too long for the model; narrow it with `within`");

/// What every call to one link shares within a request.
#[derive(Clone, Copy)]
pub(super) struct Dialogue<'a> {
    pub link: &'a Link,
    pub budget: &'a Budget,
    pub deadline: Instant,
    pub corrections: u32,
    /// Of the whole request.
    pub calls: &'a AtomicU64,
}

/// One description, with the calls made about it so far.
pub(super) struct Question {
    pub inquiry: Arc<dyn Inquiry>,
    pub ledger: Ledger,
}

/// A prompt, and what was made of the reply to it.
type Opening = (Arc<Prompt>, Judgement);

impl Dialogue<'_> {
    async fn call(&self, prompt: &Prompt, ledger: &mut Ledger) -> Option<String> {
        let before = ledger.attempts.len();
        let text = self.link.call(prompt, self.budget, self.deadline, ledger).await;
        self.calls.fetch_add((ledger.attempts.len() - before) as u64, std::sync::atomic::Ordering::Relaxed);
        text
    }

    /// A finding for each of the questions, which share an outline. `None` means that the link failed.
    pub async fn hold(&self, questions: &mut [&mut Question]) -> Result<Vec<Option<Finding>>> {
        let looks: Vec<Look> = questions.iter().map(|question| self.first_look(&*question.inquiry)).collect();
        let mut openings = vec![None; questions.len()];
        if questions.len() > 1 {
            let Some(replies) = self.ask(questions, merge(&looks)).await? else { return Ok(vec![None; looks.len()]) };
            openings = replies;
        }
        let settling = questions.iter_mut().zip(looks).zip(openings);
        let settling = settling.map(|((question, look), opening)| self.settle(question, look, opening));
        let (mut findings, looks): (Vec<_>, Vec<_>) = try_join_all(settling).await?.into_iter().unzip();
        self.confirm(questions, &mut findings, looks).await?;
        Ok(findings)
    }

    fn first_look(&self, inquiry: &dyn Inquiry) -> Look {
        let brief = inquiry.brief();
        let focus = Focus {
            candidates: brief.candidates.clone(),
            is_for_reading: brief.action == Action::Read,
            ..Focus::default()
        };
        Look { focus, tokens: FIRST_TOKENS.min(self.link.prompt_tokens()), first_number: 1 }
    }

    /// Makes one call. `None` means that the link failed, and `None` for a question that the reply left it out.
    async fn ask(&self, questions: &mut [&mut Question], look: Look) -> Result<Option<Vec<Option<Opening>>>> {
        let prompt = Arc::new(write(questions.iter().map(|question| question.inquiry.clone()).collect(), look).await?);
        let mut shared = Ledger::default();
        let text = self.call(&prompt, &mut shared).await;
        let count = questions.len();
        questions.iter_mut().enumerate().for_each(|(nth, question)| question.ledger.take_share(&shared, nth, count));
        let Some(text) = text else { return Ok(None) };
        let replies = if count == 1 { vec![Reply::parse(&text)] } else { Reply::parse_shared(&text, count) };
        let mut openings = Vec::new();
        for (question, reply) in questions.iter_mut().zip(replies) {
            openings.push(judged(question, reply, &prompt).await?.map(|judgement| (prompt.clone(), judgement)));
        }
        Ok(Some(openings))
    }

    /// Looks until there is a finding, and gives it with the last look.
    async fn settle(
        &self,
        question: &mut Question,
        mut look: Look,
        mut opening: Option<Opening>,
    ) -> Result<(Option<Finding>, Look)> {
        let inquiry = question.inquiry.clone();
        let mut matches: Vec<NodeId> = Vec::new();
        for nth in 0..MOST_LOOKS {
            let Some((prompt, judgement)) = self.converse(question, &look, opening.take()).await? else {
                return Ok((None, look));
            };
            let mut seen = prompt.view.shown.clone();
            seen.iter_mut().zip(&look.focus.seen).for_each(|(now, before)| *now |= before);
            let mut asked_for = match judgement {
                Judgement::Unfold(lines) => lines,
                Judgement::Rejected { .. } => return Ok((Some(ONLY_REJECTED), look)),
                Judgement::Accepted(Finding::Elements(found)) if inquiry.brief().wants_all => {
                    matches.extend(found);
                    Vec::new()
                }
                // A model may not think to ask, so it is shown some of the rest once.
                Judgement::Accepted(Finding::Nothing) if nth == 0 && seen.contains(&false) => vec![Range::default()],
                Judgement::Accepted(Finding::Nothing) if !matches.is_empty() => Vec::new(),
                Judgement::Accepted(finding) => return Ok((Some(finding), look)),
            };
            asked_for.extend(unread_lists(&*inquiry, &matches, &mut seen));
            if asked_for.is_empty() {
                matches.sort_unstable();
                matches.dedup();
                return Ok((Some(Finding::Elements(matches)), look));
            }
            look = Look { focus: Focus { asked_for, seen, ..look.focus }, tokens: self.link.prompt_tokens(), ..look };
        }
        Ok((Some(TOO_LONG), look))
    }

    /// Asks about one look, and corrects the model until its reply holds or the corrections run out.
    async fn converse(
        &self,
        question: &mut Question,
        look: &Look,
        opening: Option<Opening>,
    ) -> Result<Option<Opening>> {
        // A shared prompt has another form, so its rejection counts but cannot be quoted.
        let used = match &opening {
            Some((_, Judgement::Rejected { .. })) => 1,
            Some(_) => return Ok(opening),
            None => 0,
        };
        let mut prompt = Arc::new(write(vec![question.inquiry.clone()], look.clone()).await?);
        let mut rejected = opening;
        for _ in used..=self.corrections {
            let Some(text) = self.call(&prompt, &mut question.ledger).await else { break };
            let Some(judgement) = judged(question, Reply::parse(&text), &prompt).await? else { break };
            let Judgement::Rejected { candidates, reasons } = &judgement else { return Ok(Some((prompt, judgement))) };
            // A model that repeats itself does not hear corrections.
            if prompt.messages.len() > 2 && rejected.as_ref().is_some_and(|(_, last)| *last == judgement) {
                break;
            }
            Arc::make_mut(&mut prompt).correct(candidates, reasons);
            rejected = Some((prompt.clone(), judgement));
        }
        // A spent budget is no verdict on the model.
        Ok(rejected.filter(|_| question.ledger.overload.is_none()))
    }

    /// Puts a second question about each unlikely pick, and takes back those that the model does not repeat.
    async fn confirm(
        &self,
        questions: &mut [&mut Question],
        findings: &mut [Option<Finding>],
        looks: Vec<Look>,
    ) -> Result<()> {
        let (mut doubted, mut picks, mut second_looks) = (Vec::new(), Vec::new(), Vec::new());
        for ((question, finding), mut look) in questions.iter_mut().zip(findings).zip(looks) {
            let Some(Finding::Elements(ids)) = finding.clone() else { continue };
            if !question.inquiry.is_likely(&ids) {
                look.focus.candidates.splice(..0, question.inquiry.line_of(ids[0]));
                look.first_number = OTHER_FIRST_NUMBER;
                second_looks.push(look);
                doubted.push(&mut **question);
                picks.push((ids, finding));
            }
        }
        if doubted.is_empty() {
            return Ok(());
        }
        let mut replies = vec![None; doubted.len()];
        if doubted.len() > 1 {
            replies = self.ask(&mut doubted, merge(&second_looks)).await?.unwrap_or(replies);
        }
        for (((question, (ids, finding)), look), reply) in doubted.into_iter().zip(picks).zip(second_looks).zip(replies)
        {
            let reply = match reply {
                None | Some((_, Judgement::Unfold(_))) => self.ask_alone(question, look).await?,
                reply => reply,
            };
            // Of the matches in a long list, the second question shows only some.
            let is_repeated = |prompt: &Prompt, again: &[NodeId]| {
                let shows = |&id: &NodeId| question.inquiry.line_of(id).is_some_and(|line| prompt.view.shown[line]);
                let shown: Vec<NodeId> = ids.iter().copied().filter(shows).collect();
                question.inquiry.agree(&ids, again) || question.inquiry.agree(&shown, again)
            };
            match reply {
                Some((prompt, Judgement::Accepted(Finding::Elements(again)))) if is_repeated(&prompt, &again) => {
                    question.ledger.conclude("confirmed");
                }
                Some(_) => {
                    question.ledger.conclude("not the same pick");
                    *finding = Some(UNCONFIRMED);
                }
                None => *finding = None,
            }
        }
        Ok(())
    }

    /// Asks a second question with no corrections, and with one further look if the model wants it.
    async fn ask_alone(&self, question: &mut Question, look: Look) -> Result<Option<Opening>> {
        let reply = self.ask(&mut [&mut *question], look.clone()).await?.and_then(|mut replies| replies.pop()?);
        let Some((prompt, Judgement::Unfold(asked_for))) = reply else { return Ok(reply) };
        let focus = Focus { asked_for, seen: prompt.view.shown.clone(), ..look.focus };
        let look = Look { focus, tokens: self.link.prompt_tokens(), ..look };
        Ok(self.ask(&mut [question], look).await?.and_then(|mut replies| replies.pop()?))
    }
}

async fn write(inquiries: Vec<Arc<dyn Inquiry>>, look: Look) -> Result<Prompt> {
    blocking::run(move || Ok(Prompt::new(&Vec::from_iter(inquiries.iter().map(|inquiry| inquiry.brief())), &look)))
        .await
}

/// Verifies a reply, and notes the result against the latest call.
async fn judged(question: &mut Question, reply: Option<Reply>, prompt: &Arc<Prompt>) -> Result<Option<Judgement>> {
    let Some(reply) = reply else {
        question.ledger.fail(NO_CANDIDATES);
        return Ok(None);
    };
    let (inquiry, prompt) = (question.inquiry.clone(), prompt.clone());
    let judgement = blocking::run(move || Ok(judge(&*inquiry, reply, &prompt))).await?;
    question.ledger.conclude(judgement.to_string());
    Ok(Some(judgement))
}

/// One look for several questions: the best candidate of each, then the second best, and so on.
fn merge(looks: &[Look]) -> Look {
    let longest = looks.iter().map(|look| look.focus.candidates.len()).max().unwrap_or(0);
    let at_rank = |rank| looks.iter().filter_map(move |look| look.focus.candidates.get(rank).copied());
    let focus = Focus { candidates: (0..longest).flat_map(at_rank).collect(), ..Focus::default() };
    Look { focus, ..looks[0].clone() }
}

/// The lists that hold these matches and have folded lines, where more of them may be. A match that was itself folded
/// came from a selector, which has searched its list.
fn unread_lists(inquiry: &dyn Inquiry, matches: &[NodeId], seen: &mut [bool]) -> Vec<Range<usize>> {
    let outline = &inquiry.brief().outline;
    let lines: Vec<usize> = matches.iter().filter_map(|&id| inquiry.line_of(id)).collect();
    for &line in &lines {
        if !seen[line] {
            seen[outline.list_around(line)].fill(true);
        }
    }
    let mut lists: Vec<Range<usize>> = lines.into_iter().map(|line| outline.list_around(line)).collect();
    lists.dedup();
    lists.retain(|list| seen[list.clone()].contains(&false));
    lists
}
