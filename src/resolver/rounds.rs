//! Settles several questions about one page. A round decides what it can without a model, then asks the models about
//! the misses that it leads, and waits for those that others lead; those go into the next round.

use std::{
    sync::{Arc, LazyLock},
    time::Duration,
};

use futures_util::future::{BoxFuture, join_all, try_join_all};

use super::{
    Inner, Resolver,
    case::{Case, Visit},
    decide::Step,
    decision::{Decision, Lesson},
    flights::{FlightKey, Lead, Seat, Word},
    inquiry::Inquiry,
    scope::Scope,
};
use crate::{
    cache::{Counts, Entry, Stamp},
    error::Result,
    model::{self, Answer},
    proto::Question,
};

/// After this many rounds of waiting for others, a miss asks the models itself.
const MOST_ROUNDS: usize = 6;
/// Fewer questions than this are not worth a thread.
const SMALLEST_SHARE: usize = 4;
/// A lease outlasts the chain's deadline by this much, for the write that follows.
const LEASE_MARGIN: Duration = Duration::from_secs(5);

/// Turns a settled case into a result, off the async runtime. It is given the question's number, and the stamp of the
/// record if the decision holds for as long as that stamp does.
pub trait Finish<T>: Fn(&Inner, usize, &Case, Decision, Option<Stamp>) -> T + Send + Sync + 'static {}

impl<T, F: Fn(&Inner, usize, &Case, Decision, Option<Stamp>) -> T + Send + Sync + 'static> Finish<T> for F {}

pub struct Task {
    pub number: usize,
    pub question: Question,
    pub scope: Scope,
}

/// A task, with the entry that its flight's leader could not store.
type Open = (Task, Option<Entry>);

pub struct Round<T> {
    done: Vec<(usize, T)>,
    asks: Vec<(usize, Arc<Inquiry>, Option<Lead>)>,
    waits: Vec<(Task, BoxFuture<'static, Word>)>,
}

impl Resolver {
    /// Gives each task's number with its result, in no order.
    pub(super) async fn settle<T: Send + 'static>(
        &self,
        visit: &Arc<Visit>,
        tasks: Vec<Task>,
        finish: impl Finish<T>,
    ) -> Result<Vec<(usize, T)>> {
        self.go_on(visit, tasks, None, finish).await
    }

    /// The same, where a first round may have been begun already.
    pub(super) async fn go_on<T: Send + 'static>(
        &self,
        visit: &Arc<Visit>,
        tasks: Vec<Task>,
        mut begun: Option<Round<T>>,
        finish: impl Finish<T>,
    ) -> Result<Vec<(usize, T)>> {
        let (finish, mut results) = (Arc::new(finish), Vec::new());
        let mut open: Vec<Open> = tasks.into_iter().map(|task| (task, None)).collect();
        for number in 0.. {
            if open.is_empty() && begun.is_none() {
                break;
            }
            let begin = |share| {
                let (visit, finisher) = (visit.clone(), finish.clone());
                self.off_runtime(move |inner| inner.begin_round(&visit, share, number, &*finisher))
            };
            let (mut asks, mut waits) = (Vec::new(), Vec::new());
            for round in begun.take().map(Ok).into_iter().chain(join_all(shares(open).into_iter().map(begin)).await) {
                let round = round?;
                results.extend(round.done);
                asks.extend(round.asks);
                waits.extend(round.waits);
            }
            // Asking and waiting overlap, so that two batches that each lead what the other follows both end.
            let (tasks, waits): (Vec<_>, Vec<_>) = waits.into_iter().unzip();
            let (answered, words) = tokio::try_join!(self.consult(asks, finish.clone()), try_join_all(waits))?;
            results.extend(answered);
            open = tasks.into_iter().zip(words).collect();
        }
        Ok(results)
    }

    async fn consult<T: Send + 'static>(
        &self,
        asks: Vec<(usize, Arc<Inquiry>, Option<Lead>)>,
        finish: Arc<impl Finish<T>>,
    ) -> Result<Vec<(usize, T)>> {
        if asks.is_empty() {
            return Ok(Vec::new());
        }
        let inquiries: Vec<_> = asks.iter().map(|(_, inquiry, _)| inquiry.clone() as Arc<dyn model::Inquiry>).collect();
        let answers = match self.0.chain.ask(&inquiries).await {
            Ok(answers) => answers,
            Err(error) => {
                asks.into_iter().filter_map(|(_, _, lead)| lead).for_each(|lead| lead.land(Err(error.clone())));
                return Err(error);
            }
        };
        self.off_runtime(move |inner| {
            let first = &asks[0].1.case;
            if let Some((cache, _)) = &first.visit.store {
                cache.count(&first.topic.namespace, Counts { model_calls: calls(&answers), ..Counts::default() }, &[]);
            }
            let conclude = |((number, inquiry, lead), answer): ((usize, Arc<Inquiry>, Option<Lead>), Answer)| {
                let mut decision = inquiry.conclude(answer);
                let (stamp, unwritten) = inquiry.case.learn(&mut decision);
                if let Some(lead) = lead {
                    lead.land(Ok(if let Some(Lesson::Add(entry)) = unwritten { Some(entry) } else { None }));
                }
                (number, finish(inner, number, &inquiry.case, decision, stamp))
            };
            Ok(asks.into_iter().zip(answers).map(conclude).collect())
        })
        .await
    }
}

impl Inner {
    pub(super) fn begin_round<T>(
        &self,
        visit: &Arc<Visit>,
        open: Vec<Open>,
        number: usize,
        finish: &impl Finish<T>,
    ) -> Result<Round<T>> {
        let mut round = Round { done: Vec::new(), asks: Vec::new(), waits: Vec::new() };
        for (task, unwritten) in open {
            let mut case = Case::open(visit, &task.question, task.scope.clone())?;
            case.record.entries.extend(unwritten);
            let traces = match case.decide() {
                Step::Unrecorded(change) => return Err(case.replay_miss(&change)),
                Step::Ask(traces) => traces,
                Step::Settled(mut decision) => {
                    let (stamp, _) = case.learn(&mut decision);
                    round.done.push((task.number, finish(self, task.number, &case, decision, stamp)));
                    continue;
                }
            };
            let is_merged = number < MOST_ROUNDS && visit.held.partial.is_none();
            let lead = match is_merged.then(|| self.flights.join(FlightKey::new(&case, number > 0))) {
                None => None,
                Some(Seat::Follow(follower)) => {
                    round.waits.push((task, Box::pin(follower.wait())));
                    continue;
                }
                Some(Seat::Lead(mut lead)) => {
                    if case.stamp.is_some() && !lead.lease(&self.cache, self.chain.deadline() + LEASE_MARGIN) {
                        round.waits.push((task, Box::pin(lead.outwait(self.cache.clone()))));
                        continue;
                    }
                    // The last leader may have landed between the reading of the record and now.
                    if case.stamp.is_some_and(|read| self.cache.stamp(&case.topic.key()).is_ok_and(|now| now != read)) {
                        round.waits.push((task, Box::pin(std::future::ready(Ok(None)))));
                        continue;
                    }
                    Some(lead)
                }
            };
            round.asks.push((task.number, Arc::new(Inquiry::new(case, traces)), lead));
        }
        Ok(round)
    }
}

/// A batch's questions in order, in one run for each core.
fn shares(mut open: Vec<Open>) -> Vec<Vec<Open>> {
    static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    let size = if open.len() > SMALLEST_SHARE { open.len().div_ceil(*CORES).max(SMALLEST_SHARE) } else { open.len() };
    std::iter::from_fn(|| (!open.is_empty()).then(|| open.drain(..size.min(open.len())).collect())).collect()
}

/// Answers that came from one shared prompt each list that call first.
fn calls(answers: &[Answer]) -> u64 {
    let mut openings: Vec<_> = answers
        .iter()
        .filter_map(|answer| answer.attempts.first())
        .map(|first| (&first.model, first.milliseconds))
        .collect();
    openings.sort_unstable();
    openings.dedup();
    (openings.len() + answers.iter().map(|answer| answer.attempts.len().saturating_sub(1)).sum::<usize>()) as u64
}
