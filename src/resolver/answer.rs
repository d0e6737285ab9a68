//! Resolve and ResolveBatch: from a request to its page, its scopes and its responses.

use std::sync::Arc;

use super::{
    Inner, Resolver,
    batch::Task,
    request::{
        Visit,
        memo::MemoKey,
        pages::{self, Peek},
        scope::{self, Scope},
        validate,
    },
};
use crate::{
    cache::namespace_or_default,
    error::{Error, Result},
    proto::{
        ErrorReply, Outcome, Question, ResolveBatchRequest, ResolveBatchResponse, ResolveRequest, ResolveResponse, page,
    },
};

const MOST_QUESTIONS: usize = 100;
/// Fixtures of more bytes than this are hashed off the async runtime.
const HASHED_IN_PLACE: usize = 256 << 10;

/// A question's scope, or the response or the error that says why it has none.
pub type Scoped = std::result::Result<Scope, Box<Result<ResolveResponse>>>;

impl Resolver {
    pub async fn resolve(&self, mut request: ResolveRequest) -> Result<ResolveResponse> {
        let source = take_page(&mut request)?;
        let peek = self.0.pages.peek(&request.namespace, &source)?;
        let is_quick = request.fixtures.len() <= HASHED_IN_PLACE && !self.0.cache.store().is_shared();
        if let Peek::Held(held) = &peek
            && is_quick
            && let Some(response) = self.0.remembered(&MemoKey::new(&held.id, &request), &request.namespace)
        {
            return Ok(response);
        }
        let question = inherit(Question::default(), &request);
        // Boxed, so that a hit does not pay for moving the state of a miss.
        let mut responses = Box::pin(self.answer(request, source, peek, vec![question])).await?;
        responses.swap_remove(0)
    }

    pub async fn resolve_batch(&self, batch: ResolveBatchRequest) -> Result<ResolveBatchResponse> {
        if batch.questions.len() > MOST_QUESTIONS {
            return Err(Error::limit(format!("a batch has more than {MOST_QUESTIONS} questions; split it")));
        }
        let mut shared = ResolveRequest { description: String::new(), ..batch.shared.unwrap_or_default() };
        let source = take_page(&mut shared)?;
        let peek = self.0.pages.peek(&shared.namespace, &source)?;
        let questions = batch.questions.into_iter().map(|question| inherit(question, &shared)).collect();
        let results = self.answer(shared, source, peek, questions).await?;
        if let Some(Err(error)) = results.first().filter(|_| results.iter().all(Result::is_err)) {
            return Err(error.clone());
        }
        Ok(ResolveBatchResponse {
            responses: results.into_iter().map(|result| result.unwrap_or_else(failure)).collect(),
        })
    }

    async fn answer(
        &self,
        request: ResolveRequest,
        source: page::Source,
        peek: Peek,
        questions: Vec<Question>,
    ) -> Result<Vec<Result<ResolveResponse>>> {
        validate(&request, &questions, &self.0.limits)?;
        let asked = questions.clone();
        let (visit, keys, remembered) =
            self.off_runtime(move |inner| inner.open(request, source, peek, &asked)).await?;
        let mut responses: Vec<_> = remembered.into_iter().map(|response| response.map(Ok)).collect();
        let open: Vec<_> = questions.into_iter().enumerate().filter(|(at, _)| responses[*at].is_none()).collect();
        let scopes = self.scopes(&visit, open.iter().map(|(_, question)| question.within.as_str())).await?;
        let mut tasks = Vec::new();
        for ((number, question), scoped) in open.into_iter().zip(scopes) {
            match scoped {
                Ok(scope) => tasks.push(Task { number, question, scope, memo: Some(keys[number]) }),
                Err(response) => responses[number] = Some(*response),
            }
        }
        for settled in self.settle(&visit, tasks).await? {
            responses[settled.number] = Some(settled.response);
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
                tasks.push(Task { number, question, scope: Scope { is_sought: true, ..outer.clone() }, memo: None });
            }
        }
        let found = self.settle(visit, tasks).await?;
        let scope_of = |within: &&str| match found.iter().find(|settled| Some(settled.number) == first_use(within)) {
            Some(settled) => settled.scope.clone().ok_or_else(|| Box::new(settled.response.clone())),
            None => Ok(outer.clone()),
        };
        Ok(withins.iter().map(scope_of).collect())
    }
}

/// A request's visit, each question's key, and the responses that are remembered.
type Opened = (Arc<Visit>, Vec<MemoKey>, Vec<Option<ResolveResponse>>);

impl Inner {
    fn remembered(&self, key: &MemoKey, namespace: &str) -> Option<ResolveResponse> {
        self.memos.get(key)?.reuse(&self.cache, namespace)
    }

    /// It blocks.
    fn open(
        &self,
        request: ResolveRequest,
        source: page::Source,
        peek: Peek,
        questions: &[Question],
    ) -> Result<Opened> {
        let grant = self.policy.grant(&request)?;
        let held = match peek {
            Peek::Held(held) => held,
            Peek::New(id) => self.pages.load(&request.namespace, source, id)?,
        };
        let keys = memo_keys(&held.id, &request, questions);
        let responses: Vec<_> = keys.iter().map(|key| self.remembered(key, &request.namespace)).collect();
        let cache = responses.contains(&None).then_some(&self.cache);
        Ok((Arc::new(Visit::new(held, request, grant, cache)?), keys, responses))
    }
}

/// The response to a question of a batch that failed while others did not.
fn failure(Error { kind, message }: Error) -> ResolveResponse {
    let error = Some(ErrorReply { kind: kind.into(), error: message.clone() });
    ResolveResponse { outcome: Outcome::Unsure.into(), reason: message, error, ..Default::default() }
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
