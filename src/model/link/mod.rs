//! One model of the chain: its request body, timeout and retries, and its rest when it is dead.

mod budget;
mod ledger;
mod provider;
mod transport;

use std::{
    sync::{
        OnceLock,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

pub(super) use budget::Budget;
pub(super) use ledger::Ledger;
use parking_lot::Mutex;
use provider::{Endpoint, Provider};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep, sleep_until, timeout};
pub(super) use transport::Fault;
use transport::{Completion, Transport};

use super::{
    prompt::{Prompt, SPARE_TOKENS},
    settings::{Environment, LinkSettings, public_name},
};
use crate::error::{Error, Result};

const FIRST_PAUSE: Duration = Duration::from_millis(200);
/// When a server asks for a longer pause than this, the next link is quicker.
const LONGEST_PAUSE: Duration = Duration::from_secs(3);
/// A server's wish to be left alone holds for no longer than this.
const LONGEST_WAIT: Duration = Duration::from_secs(24 * 60 * 60);
/// What a reply that was cut off gets for its second try.
const MORE_TOKENS: u32 = 8_192;
/// However large the context, a longer prompt costs more than a further look.
const LONGEST_PROMPT: usize = 24_000;
const LENGTH_FIELDS: [&str; 2] = ["max_tokens", "max_completion_tokens"];

pub(super) struct Link {
    settings: LinkSettings,
    name: String,
    provider: Provider,
    /// A missing key is an error only once it is needed: an offline run has none.
    endpoint: std::result::Result<Endpoint, String>,
    transport: OnceLock<std::result::Result<Transport, Fault>>,
    /// The server refused a request with the optional fields, and took it without them.
    plain: AtomicBool,
    /// Its thinking has outgrown the usual room, so that later calls start with more.
    thinks_long: AtomicBool,
    failed_at: Mutex<Option<Instant>>,
    /// As the server's last `Retry-After` said.
    not_before: Mutex<Option<Instant>>,
}

impl Link {
    pub fn new(settings: &LinkSettings, environment: Environment) -> Result<Self> {
        let provider = Provider::parse(settings).map_err(Error::invalid)?;
        Ok(Self {
            settings: settings.clone(),
            name: public_name(&settings.model),
            endpoint: provider.endpoint(environment),
            provider,
            transport: OnceLock::new(),
            plain: AtomicBool::new(false),
            thinks_long: AtomicBool::new(false),
            failed_at: Mutex::new(None),
            not_before: Mutex::new(None),
        })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// As the user wrote it, which may be with a key.
    pub fn spec(&self) -> &str {
        &self.settings.model
    }

    pub fn missing_setting(&self) -> Option<&String> {
        self.endpoint.as_ref().err()
    }

    pub fn is_resting(&self, rest: Duration) -> bool {
        self.failed_at.lock().is_some_and(|at| at.elapsed() < rest)
    }

    /// The most tokens that a prompt may have.
    pub fn prompt_tokens(&self) -> usize {
        (self.settings.context_tokens.unwrap_or(self.provider.dialect.context) - SPARE_TOKENS).min(LONGEST_PROMPT)
    }

    /// For a request in which it made no call.
    pub fn why_not_asked(&self) -> String {
        match self.wait() {
            Some(until) => {
                format!("it asked not to be called for another {} s", (until - Instant::now()).as_secs() + 1)
            }
            None if self.failed_at.lock().is_some() => "it is resting after a fault".into(),
            None => "not asked before chain.deadline_seconds ran out".into(),
        }
    }

    fn wait(&self) -> Option<Instant> {
        self.not_before.lock().filter(|&until| until > Instant::now())
    }

    /// The text of the reply, or `None` when there is none, as the ledger then says.
    pub async fn call(
        &self,
        prompt: &Prompt,
        budget: &Budget,
        deadline: Instant,
        ledger: &mut Ledger,
    ) -> Option<String> {
        let (mut retries, mut plain) = (0, self.plain.load(Relaxed));
        while Instant::now() < deadline {
            if let Some(until) = self.wait() {
                (until <= Instant::now() + LONGEST_PAUSE && until < deadline).then_some(())?;
                sleep_until(until).await;
            }
            let slot = budget.spend(deadline).await.map_err(|error| ledger.overload = Some(error)).ok()?;
            let (started, body) = (Instant::now(), self.body(prompt, plain));
            let outcome = self.complete(&body, deadline - started).await;
            drop(slot);
            let fault = match ledger.record(self.name(), outcome, started.elapsed()) {
                Ok(text) => {
                    self.plain.store(plain, Relaxed);
                    *self.failed_at.lock() = None;
                    return Some(text);
                }
                Err(fault) => fault,
            };
            let mut pause = (FIRST_PAUSE * (1 << retries.min(8))).min(LONGEST_PAUSE);
            if let Fault::Status { retry_after: Some(asked), .. } = fault {
                *self.not_before.lock() = Some(Instant::now() + asked.min(LONGEST_WAIT));
                pause = Duration::ZERO;
            }
            match fault {
                Fault::CutOff => {
                    self.thinks_long.store(true, Relaxed);
                    (self.body(prompt, plain) != body).then_some(())?;
                }
                Fault::Refusal(_) => break,
                _ if fault.blames_request() && plain => break,
                _ if fault.blames_request() => plain = true,
                _ if fault.is_transient() && retries < self.settings.retries && Instant::now() + pause < deadline => {
                    retries += 1;
                    sleep(pause).await;
                }
                // A server that says when to come back is not dead.
                _ if pause.is_zero() => break,
                _ => {
                    *self.failed_at.lock() = Some(Instant::now());
                    break;
                }
            }
        }
        None
    }

    async fn complete(&self, body: &Value, left: Duration) -> std::result::Result<Completion, Fault> {
        let endpoint = self.endpoint.as_ref().map_err(|cause| Fault::Unconfigured(cause.clone()))?;
        let transport = self.transport.get_or_init(|| Transport::new(endpoint)).as_ref().map_err(Clone::clone)?;
        let allowed = Duration::from_secs_f64(self.settings.timeout_seconds).min(left);
        timeout(allowed, transport.complete(body)).await.unwrap_or(Err(Fault::Timeout(allowed)))
    }

    fn body(&self, prompt: &Prompt, plain: bool) -> Value {
        let dialect = self.provider.dialect;
        let mut body = json!({"model": self.provider.model, "messages": prompt.messages});
        let parameters = &self.settings.parameters;
        if !LENGTH_FIELDS.iter().any(|field| parameters.contains_key(*field)) {
            let thinking = if self.thinks_long.load(Relaxed) { MORE_TOKENS } else { dialect.thinking_tokens };
            let room = self.settings.context_tokens.map_or(usize::MAX, |context| context.saturating_sub(prompt.tokens));
            body[dialect.length_field] = room.min((prompt.reply_tokens + thinking) as usize).into();
        }
        for &(field, value) in self.provider.sampling().iter().filter(|_| !plain) {
            body[field] = value.into();
        }
        if dialect.needs_thinking_off && !plain {
            body["reasoning_effort"] = "none".into();
        }
        if dialect.takes_schema && !plain {
            body["response_format"] =
                json!({"type": "json_schema", "json_schema": {"name": "reply", "schema": prompt.schema}});
        }
        for (field, value) in parameters {
            body[field] = value.clone();
        }
        body
    }
}
