//! Resolve and ResolveBatch: from a request to its page, its scopes and its responses.

use std::sync::Arc;

use super::{
    Inner, Resolver,
    case::{Case, Subject, Visit, validate},
    decision::{Decision, Finding},
    learn::counts,
    memo::{Memo, MemoKey},
    pages::{self, Glance},
    parts,
    rounds::{Finish, Task},
    scope::{self, Scope},
};
use crate::{
    cache::{Stamp, namespace_or_default},
    error::{Error, Result},
    proto::{Question, ResolveBatchRequest, ResolveBatchResponse, ResolveRequest, ResolveResponse, Source, page},
};

const MOST_QUESTIONS: usize = 100;
/// Fixtures of more bytes than this are hashed off the async runtime.
const HASHED_IN_PLACE: usize = 256 << 10;

/// A question's scope, or the response that says why it has none.
pub type Scoped = std::result::Result<Scope, Box<ResolveResponse>>;

impl Resolver {
    pub async fn resolve(&self, mut request: ResolveRequest) -> Result<ResolveResponse> {
        let source = take_page(&mut request)?;
        let glance = self.0.pages.glance(&request.namespace, &source)?;
        let is_quick = request.fixtures.len() <= HASHED_IN_PLACE && !self.0.cache.store().is_shared();
        if let Glance::Held(held) = &glance
            && is_quick
            && let Some(response) = self.0.remembered(&MemoKey::new(&held.id, &request), &request.namespace)
        {
            return Ok(response);
        }
        let question = inherit(Question::default(), &request);
        // Boxed, so that a hit does not pay for moving the state of a miss.
        let mut responses = Box::pin(self.answer(request, source, glance, vec![question])).await?;
        Ok(responses.swap_remove(0))
    }

    pub async fn resolve_batch(&self, batch: ResolveBatchRequest) -> Result<ResolveBatchResponse> {
        if batch.questions.len() > MOST_QUESTIONS {
            return Err(Error::limit(format!("a batch has more than {MOST_QUESTIONS} questions; split it")));
        }
        let mut shared = ResolveRequest { description: String::new(), ..batch.shared.unwrap_or_default() };
        let source = take_page(&mut shared)?;
        let glance = self.0.pages.glance(&shared.namespace, &source)?;
        let questions = batch.questions.into_iter().map(|question| inherit(question, &shared)).collect();
        Ok(ResolveBatchResponse { responses: self.answer(shared, source, glance, questions).await? })
    }

    async fn answer(
        &self,
        request: ResolveRequest,
        source: page::Source,
        glance: Glance,
        questions: Vec<Question>,
    ) -> Result<Vec<ResolveResponse>> {
        validate(&request, &questions, &self.0.limits)?;
        let begin = move |inner: &Inner| {
            let terms = inner.policy.terms(&request)?;
            let held = match glance {
                Glance::Held(held) => held,
                Glance::New(id) => inner.pages.load(&request.namespace, source, id)?,
            };
            let keys = memo_keys(&held.id, &request, &questions);
            let responses: Vec<_> = keys.iter().map(|key| inner.remembered(key, &request.namespace)).collect();
            let visit = responses.contains(&None).then(|| Visit::new(held, request, terms, Some(&inner.cache)));
            let visit = visit.transpose()?.map(Arc::new);
            let mut open: Vec<_> =
                questions.into_iter().enumerate().filter(|(at, _)| responses[*at].is_none()).collect();
            // Most requests are one question with no scope, which is not worth another change of threads.
            let is_plain = |visit: &&Arc<Visit>| {
                visit.request.within_node.is_none() && matches!(&open[..], [(_, only)] if only.within.is_empty())
            };
            let begun = visit.as_ref().filter(is_plain).map(|visit| {
                let tasks =
                    open.drain(..).map(|(number, question)| (Task { number, question, scope: Scope::default() }, None));
                inner.begin_round(visit, tasks.collect(), 0, &responder(keys.clone()))
            });
            Ok((visit, open, begun.transpose()?, keys, responses))
        };
        let (visit, open, begun, keys, mut responses) = self.off_runtime(begin).await?;
        if let Some(visit) = visit {
            let scopes = self.scopes(&visit, open.iter().map(|(_, question)| question.within.as_str())).await?;
            let mut tasks = Vec::new();
            for ((number, question), scoped) in open.into_iter().zip(scopes) {
                match scoped {
                    Ok(scope) => tasks.push(Task { number, question, scope }),
                    Err(response) => responses[number] = Some(*response),
                }
            }
            for (number, response) in self.go_on(&visit, tasks, begun, responder(keys)).await? {
                responses[number] = Some(response);
            }
        }
        Ok(responses.into_iter().flatten().collect())
    }

    /// The scope for each `within`, in order.
    pub(super) async fn scopes(&self, visit: &Arc<Visit>, withins: impl Iterator<Item = &str>) -> Result<Vec<Scoped>> {
        let withins: Vec<&str> = withins.map(str::trim).collect();
        let outer = match visit.request.within_node {
            None => Scope::default(),
            Some(_) => {
                let visit = visit.clone();
                self.off_runtime(move |_| Scope::outermost(&visit)).await?
            }
        };
        let first_use = |within: &str| withins.iter().position(|other| *other == within);
        let mut tasks = Vec::new();
        for (number, within) in withins.iter().enumerate() {
            if !within.is_empty() && first_use(within) == Some(number) {
                scope::refuse_on_partial(visit)?;
                let question = Question { description: (*within).into(), ..Question::default() };
                tasks.push(Task { number, question, scope: Scope { is_sought: true, ..outer.clone() } });
            }
        }
        let found = self
            .settle(visit, tasks, |_: &Inner, _, case: &Case, decision, stamp| case.as_scope(decision, stamp))
            .await?;
        let scope_of = |within: &&str| found.iter().find(|(number, _)| Some(*number) == first_use(within));
        Ok(withins
            .iter()
            .map(|within| scope_of(within).map_or_else(|| Ok(outer.clone()), |(_, scoped)| scoped.clone()))
            .collect())
    }
}

impl Inner {
    fn remembered(&self, key: &MemoKey, namespace: &str) -> Option<ResolveResponse> {
        self.memos.get(key)?.reuse(&self.cache, namespace)
    }
}

impl Case {
    /// This case was a `within`.
    pub fn as_scope(&self, decision: Decision, stamp: Option<Stamp>) -> Scoped {
        let Finding::Elements(ids) = &decision.finding else {
            let response = self.respond(&decision);
            let reason = format!("within {:?}: {}", self.topic.description, response.reason);
            return Err(Box::new(ResolveResponse { reason, entry_id: String::new(), ..response }));
        };
        let is_described = decision.source != Source::Selector && !decision.is_pinned;
        Ok(Scope {
            node: if is_described { parts::container(self.page(), ids[0]).max(self.scope.node) } else { ids[0] },
            name: self.scope.name_inside(&self.topic.description),
            is_sought: false,
            ground: stamp.map(|stamp| (self.topic.key(), stamp)),
            entry: decision.entry,
            is_fleeting: !self.is_lasting(&decision, stamp),
        })
    }

    /// Whether the same request on the same page gets the same answer for as long as the record stays as it is.
    fn is_lasting(&self, decision: &Decision, stamp: Option<Stamp>) -> bool {
        let is_own = decision.entry.is_some_and(|entry| entry.key == self.topic.key());
        let rests_on_record =
            decision.source == Source::Selector || (is_own && matches!(decision.finding, Finding::Elements(_)));
        let is_replay = self.visit.terms.fixtures.is_some() && self.visit.held.partial.is_none();
        is_replay || (stamp.is_some() && rests_on_record && !self.scope.is_fleeting)
    }
}

/// Puts each decision into a response, and remembers it under its question's key.
fn responder(keys: Vec<MemoKey>) -> impl Finish<ResolveResponse> {
    move |inner: &Inner, number: usize, case: &Case, decision: Decision, stamp| {
        let response = case.respond(&decision);
        if let Some(memo) = memo(case, decision, stamp, &response) {
            inner.memos.keep(keys[number], memo);
        }
        response
    }
}

/// What the next identical request is to be told.
fn memo(case: &Case, mut decision: Decision, stamp: Option<Stamp>, response: &ResolveResponse) -> Option<Memo> {
    if !case.is_lasting(&decision, stamp) {
        return None;
    }
    let mut response = ResolveResponse { attempts: Vec::new(), usage: None, ..response.clone() };
    // A selector that matches nothing is healed anew each time. Any other answer is now a stored one.
    if matches!(case.subject, Subject::Prose(_)) || decision.is_pinned {
        (response.source, response.heal) = (Source::Cache.into(), None);
    }
    (decision.source, decision.usage) = (response.source(), None);
    Some(Memo {
        response,
        grounds: case.scope.ground.into_iter().chain(stamp.map(|stamp| (case.topic.key(), stamp))).collect(),
        counts: counts(&decision),
        entries: case.scope.entry.into_iter().chain(decision.entry).collect(),
    })
}

/// Each question's key is that of the single request that asks the same.
fn memo_keys(digest_id: &str, shared: &ResolveRequest, questions: &[Question]) -> Vec<MemoKey> {
    let mut request = shared.clone();
    let key = |question: &Question| {
        let Question { description, action, within, all } = question.clone();
        (request.description, request.action, request.within, request.all) = (description, action, within, all);
        MemoKey::new(digest_id, &request)
    };
    questions.iter().map(key).collect()
}

fn inherit(question: Question, shared: &ResolveRequest) -> Question {
    let or = |own: String, shared: &String| if own.is_empty() { shared.clone() } else { own };
    Question {
        description: or(question.description, &shared.description),
        action: if question.action == 0 { shared.action } else { question.action },
        within: or(question.within, &shared.within),
        all: question.all || shared.all,
    }
}

/// Takes the page out of the request, and fills in the defaults that keys depend on.
fn take_page(request: &mut ResolveRequest) -> Result<page::Source> {
    if request.namespace.is_empty() {
        request.namespace = namespace_or_default("").into();
    }
    let source = pages::source(request.page.take())?;
    if let page::Source::Partial(read) = &source
        && request.url.is_empty()
    {
        request.url.clone_from(&read.url);
    }
    Ok(source)
}
