//! The way of a request: page, selector or prose, cache, ranker, models, and a verified answer.
//!
//! [`Resolver`] has one method for each RPC, and every front end is a thin adapter over it. Start reading at
//! `pipeline::decide`, which takes a `case` (one description on one page) through the `stages`. It is pure, and runs
//! off the async runtime. `answer` leads up to it, `batch` asks the models about what it leaves open, `learn` writes
//! what was found, and `response` puts it into the protocol's words.

mod answer;
mod batch;
pub(crate) mod calls;
mod case;
mod decision;
mod flights;
mod learn;
mod pipeline;
mod request;
mod response;
mod settled;
mod stages;

use std::{sync::Arc, time::Duration};

use self::{
    calls::{actions, login},
    flights::Flights,
    request::{memo::Memos, pages::Pages, policy::Policy},
};
use crate::{
    blocking,
    cache::{Cache, store::Store},
    error::{Error, ErrorKind, Result},
    limits::Limits,
    model::Chain,
    proto::{
        BeginActionRequest, BeginActionResponse, FinishActionRequest, FinishActionResponse, JudgeLoginRequest,
        JudgeLoginResponse, Mode, Outcome, ResolveRequest,
    },
};

#[derive(Debug, Clone)]
pub struct Settings {
    pub limits: Limits,
    /// A request may ask for a stricter one.
    pub mode: Mode,
    /// The contents of an export, for replay.
    pub fixtures: Option<String>,
    /// Whether the ranker answers. Either way, it picks what a model is shown of a long page.
    pub ranker: bool,
    /// Pins and bans apart.
    pub max_entries: u64,
    /// How long an entry is kept after its last use.
    pub max_age: Duration,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            limits: Limits::default(),
            mode: Mode::Live,
            fixtures: None,
            ranker: true,
            max_entries: 1_000_000,
            max_age: Duration::from_secs(90 * 24 * 60 * 60),
        }
    }
}

/// Cheap to clone. Its async methods need a tokio runtime.
#[derive(Clone)]
pub struct Resolver(Arc<Inner>);

struct Inner {
    limits: Limits,
    policy: Policy,
    cache: Arc<Cache>,
    chain: Chain,
    pages: Pages,
    memos: Memos,
    flights: Flights,
}

impl Resolver {
    pub fn new(settings: Settings, store: Arc<dyn Store>, chain: Chain) -> Result<Self> {
        Ok(Self(Arc::new(Inner {
            limits: settings.limits,
            policy: Policy::new(&settings, chain.specs())?,
            cache: Arc::new(Cache::open(store, settings.max_entries, settings.max_age)?),
            chain,
            pages: Pages::new(settings.limits),
            memos: Memos::new(settings.max_age),
            flights: Flights::default(),
        })))
    }

    /// Writes the counters that hits keep in memory. It blocks.
    pub fn flush(&self) -> Result<()> {
        self.0.cache.flush()
    }

    /// Flushes, evicts, and drops expired idempotency keys. It blocks; call it every few seconds.
    pub fn maintain(&self) -> Result<()> {
        self.flush()?;
        self.0.cache.evict()?;
        actions::sweep(self.0.cache.store())
    }

    pub async fn begin_action(&self, request: BeginActionRequest) -> Result<BeginActionResponse> {
        self.off_runtime(move |inner| actions::begin(inner.cache.store(), request)).await
    }

    pub async fn finish_action(&self, request: FinishActionRequest) -> Result<FinishActionResponse> {
        self.off_runtime(move |inner| actions::finish(inner.cache.store(), request)).await
    }

    pub async fn judge_login(&self, request: JudgeLoginRequest) -> Result<JudgeLoginResponse> {
        let (signed_in, reason) = login::judge_urls(&request)?;
        if !signed_in || request.expected.is_empty() {
            return Ok(JudgeLoginResponse { signed_in, reason, digest_id: String::new() });
        }
        let JudgeLoginRequest {
            landed_url: url, expected: description, page, namespace, mode, fixtures, chain, ..
        } = request;
        let witness = ResolveRequest { url, description, page, namespace, mode, fixtures, chain, ..Default::default() };
        let (missing, digest_id) = match self.resolve(witness).await {
            Ok(response) => ((response.outcome() != Outcome::Found).then_some(response.reason), response.digest_id),
            // A signed-out page is not the one that was recorded.
            Err(Error { kind: ErrorKind::ReplayMiss, message }) => (Some(message), String::new()),
            Err(error) => return Err(error),
        };
        let signed_in = missing.is_none();
        let reason = missing.map_or(reason, |why| format!("the expected element was not found: {why}"));
        Ok(JudgeLoginResponse { signed_in, reason, digest_id })
    }

    async fn off_runtime<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Inner) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let inner = self.0.clone();
        blocking::run(move || work(&inner)).await
    }
}
