//! Settles several questions about one page. A round decides what it can without a model, then asks the models about
//! the misses that it leads, and waits for those that others lead; those go into the next round.

use std::{
    sync::{Arc, LazyLock},
    time::Duration,
};

use futures_util::future::{BoxFuture, join_all};

use super::{
    Inner, Resolver,
    case::{Case, Search},
    decision::{Decision, Lesson},
    flights::{FlightKey, Landing, Lead, Seat},
    learn,
    pipeline::{self, Step},
    request::{Visit, memo::MemoKey, scope::Scope},
    response::respond,
    settled,
    stages::models::Inquiry,
};
use crate::{
    cache::{Counts, Entry, Stamp},
    error::{Error, ErrorKind, Result},
    model::{self, Answer},
    proto::{Question, ResolveResponse},
};

/// After this many rounds of waiting for others, a miss asks the models itself.
const MOST_ROUNDS: usize = 6;
/// Fewer questions than this are not worth a thread.
const SMALLEST_SHARE: usize = 4;
/// A lease outlasts the chain's deadline by this much, for the write that follows.
const LEASE_MARGIN: Duration = Duration::from_secs(5);

pub struct Task {
    pub number: usize,
    pub question: Question,
    pub scope: Scope,
    /// The key under which its response is remembered.
    pub memo: Option<MemoKey>,
}

pub struct Settled {
    pub number: usize,
    /// The error is this question's alone: the models failed it, or their budget is spent.
    pub response: Result<ResolveResponse>,
    /// Set in place of a response, for a `within` that was found.
    pub scope: Option<Scope>,
}

impl Settled {
    fn failed(task: &Task, error: Error) -> Self {
        Self { number: task.number, response: Err(error), scope: None }
    }
}

/// A task, with the entry that its flight's leader could not store.
type Open = (Task, Option<Entry>);
type Asked = (Task, Arc<Inquiry>, Option<Lead>);

#[derive(Default)]
struct Round {
    done: Vec<Settled>,
    asks: Vec<Asked>,
    waits: Vec<(Task, BoxFuture<'static, Landing>)>,
}

impl Resolver {
    /// The results are in no order.
    pub(super) async fn settle(&self, visit: &Arc<Visit>, tasks: Vec<Task>) -> Result<Vec<Settled>> {
        let mut results = Vec::new();
        let mut open: Vec<Open> = tasks.into_iter().map(|task| (task, None)).collect();
        for number in 0.. {
            if open.is_empty() {
                break;
            }
            let decide = |share| {
                let visit = visit.clone();
                self.off_runtime(move |inner| inner.decide_all(&visit, share, number))
            };
            let (mut asks, mut waits) = (Vec::new(), Vec::new());
            for round in join_all(shares(open).into_iter().map(decide)).await {
                let round = round?;
                results.extend(round.done);
                asks.extend(round.asks);
                waits.extend(round.waits);
            }
            // Asking and waiting overlap, so that two batches that each lead what the other follows both end.
            let (tasks, waits): (Vec<_>, Vec<_>) = waits.into_iter().unzip();
            let (answered, landings) = tokio::join!(self.consult(asks), join_all(waits));
            results.extend(answered?);
            open = Vec::new();
            for (task, landing) in tasks.into_iter().zip(landings) {
                match landing {
                    Ok(unwritten) => open.push((task, unwritten)),
                    Err(error) => results.push(Settled::failed(&task, error)),
                }
            }
        }
        Ok(results)
    }

    async fn consult(&self, asks: Vec<Asked>) -> Result<Vec<Settled>> {
        if asks.is_empty() {
            return Ok(Vec::new());
        }
        let inquiries: Vec<_> = asks.iter().map(|(_, inquiry, _)| inquiry.clone() as Arc<dyn model::Inquiry>).collect();
        let (answers, calls) = self.0.chain.ask(inquiries).await?;
        self.off_runtime(move |inner| {
            let first = &asks[0].1.case;
            if let Some((cache, _)) = &first.visit.store {
                cache.count(&first.topic.namespace, Counts { model_calls: calls, ..Counts::default() }, &[]);
            }
            let conclude = |((task, inquiry, lead), answer): (Asked, Result<Answer>)| {
                let search = Search::new(&inquiry.case);
                let mut decision = match inquiry.conclude(&search, answer) {
                    Ok(decision) => decision,
                    Err(error) => {
                        lead.into_iter().for_each(|lead| lead.land(Err(error.clone())));
                        return Settled::failed(&task, error);
                    }
                };
                let (stamp, unwritten) = learn::write(&search, &mut decision);
                if let Some(lead) = lead {
                    lead.land(Ok(if let Some(Lesson::Add(entry)) = unwritten { Some(entry) } else { None }));
                }
                inner.finish(&task, &search, decision, stamp)
            };
            Ok(asks.into_iter().zip(answers).map(conclude).collect())
        })
        .await
    }
}

impl Inner {
    /// Runs the pipeline for each task. It blocks.
    fn decide_all(&self, visit: &Arc<Visit>, open: Vec<Open>, round_number: usize) -> Result<Round> {
        let mut round = Round::default();
        for (task, unwritten) in open {
            let mut case = Case::open(visit, &task.question, task.scope.clone())?;
            case.record.entries.extend(unwritten);
            let search = Search::new(&case);
            match pipeline::decide(&search) {
                Step::Unrecorded(change) => return Err(replay_miss(&case, &change)),
                Step::Settled(mut decision) => {
                    let (stamp, _) = learn::write(&case, &mut decision);
                    round.done.push(self.finish(&task, &search, decision, stamp));
                }
                Step::Ask(found, traces) => {
                    drop(search);
                    match self.take_turn(&case, round_number) {
                        Ok(lead) => round.asks.push((task, Arc::new(Inquiry::new(case, found, traces)), lead)),
                        Err(wait) => round.waits.push((task, wait)),
                    }
                }
            }
        }
        Ok(round)
    }

    /// The right to ask the models about a miss, or else the wait for whoever is asking about it now.
    fn take_turn(&self, case: &Case, round: usize) -> std::result::Result<Option<Lead>, BoxFuture<'static, Landing>> {
        if round >= MOST_ROUNDS || case.visit.held.partial.is_some() {
            return Ok(None);
        }
        let mut lead = match self.flights.join(FlightKey::new(case, round > 0)) {
            Seat::Follow(follower) => return Err(Box::pin(follower.wait())),
            Seat::Lead(lead) => lead,
        };
        if case.stamp.is_some() && !lead.lease(&self.cache, self.chain.deadline() + LEASE_MARGIN) {
            return Err(Box::pin(lead.outwait(self.cache.clone())));
        }
        // The last leader may have landed between the reading of the record and now.
        if case.stamp.is_some_and(|read| self.cache.stamp(&case.topic.key()).is_ok_and(|now| now != read)) {
            return Err(Box::pin(std::future::ready(Ok(None))));
        }
        Ok(Some(lead))
    }

    fn finish(&self, task: &Task, search: &Search, decision: Decision, stamp: Option<Stamp>) -> Settled {
        let number = task.number;
        if search.scope.is_sought {
            return match settled::scope(search, &decision, stamp) {
                Ok(scope) => Settled { number, response: Ok(ResolveResponse::default()), scope: Some(scope) },
                Err(refusal) => Settled { number, response: Ok(*refusal), scope: None },
            };
        }
        let response = respond(search, &decision);
        if let Some((key, memo)) = task.memo.zip(settled::memo(search, decision, stamp, &response)) {
            self.memos.keep(key, memo);
        }
        Settled { number, response: Ok(response), scope: None }
    }
}

fn replay_miss(case: &Case, change: &str) -> Error {
    let place = Some(case.topic.url()).filter(|url| !url.is_empty()).unwrap_or("a page without a URL".into());
    let message = format!(
        "cannot replay {:?} on {place}: {change}. To record it again, run the tests in record mode, or \
         resolve it in live mode and save the output of `selectord cache export`",
        case.topic.description
    );
    Error::new(ErrorKind::ReplayMiss, message)
}

/// A batch's questions in order, in one run for each core.
fn shares(mut open: Vec<Open>) -> Vec<Vec<Open>> {
    static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    let size = if open.len() > SMALLEST_SHARE { open.len().div_ceil(*CORES).max(SMALLEST_SHARE) } else { open.len() };
    std::iter::from_fn(|| (!open.is_empty()).then(|| open.drain(..size.min(open.len())).collect())).collect()
}
