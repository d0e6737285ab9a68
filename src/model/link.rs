//! One model of the chain: its request body, timeout and retries, and its rest when it is dead.

use std::{
    sync::{
        OnceLock,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep, timeout};

use super::{
    budget::Budget,
    prompt::Prompt,
    provider::{Endpoint, Provider},
    settings::{Environment, LinkSettings, public_name},
    transport::{Completion, Fault, Transport},
};
use crate::{
    error::{Error, Result},
    proto::{Attempt, Usage},
};

const FIRST_PAUSE: Duration = Duration::from_millis(200);
/// When a server asks for a longer pause than this, the next link is quicker.
const LONGEST_PAUSE: Duration = Duration::from_secs(3);

pub(super) struct Link {
    settings: LinkSettings,
    name: String,
    provider: Provider,
    /// A missing key is an error only once it is needed: an offline run has none.
    endpoint: std::result::Result<Endpoint, String>,
    transport: OnceLock<std::result::Result<Transport, Fault>>,
    /// The server refused a request with the optional fields, and took it without them.
    plain: AtomicBool,
    failed_at: Mutex<Option<Instant>>,
}

/// The calls that were made for one description.
#[derive(Debug, Clone, Default)]
pub(super) struct Ledger {
    pub attempts: Vec<Attempt>,
    pub usage: Usage,
    pub last_fault: Option<Fault>,
}

impl Ledger {
    /// Says what came of the latest call.
    pub fn conclude(&mut self, result: impl Into<String>) {
        if let Some(attempt) = self.attempts.last_mut() {
            attempt.result = result.into();
        }
    }

    pub fn fail(&mut self, fault: Fault) {
        self.conclude(fault.to_string());
        self.last_fault = Some(fault);
    }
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
            failed_at: Mutex::new(None),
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

    /// The text of the reply, or `None` when this link failed, as the ledger then says. An error ends the request.
    pub async fn call(
        &self,
        prompt: &Prompt,
        budget: &Budget,
        deadline: Instant,
        ledger: &mut Ledger,
    ) -> Result<Option<String>> {
        let (mut retries, mut plain) = (0, self.plain.load(Relaxed));
        while Instant::now() < deadline {
            let slot = budget.spend(deadline).await?;
            let started = Instant::now();
            let outcome = self.complete(&self.body(prompt, plain), deadline - started).await;
            drop(slot);
            self.record(&outcome, started.elapsed(), ledger);
            let fault = match outcome {
                Ok(completion) => {
                    self.plain.store(plain, Relaxed);
                    *self.failed_at.lock() = None;
                    return Ok(Some(completion.text));
                }
                Err(fault) => fault,
            };
            let pause = match fault {
                Fault::Status { retry_after: Some(asked), .. } => asked,
                _ => (FIRST_PAUSE * (1 << retries.min(8))).min(LONGEST_PAUSE),
            };
            let has_time = pause <= LONGEST_PAUSE && Instant::now() + pause < deadline;
            if fault.blames_request() {
                if plain {
                    break;
                }
                plain = true;
            } else if fault.is_transient() && retries < self.settings.retries && has_time {
                retries += 1;
                sleep(pause).await;
            } else {
                *self.failed_at.lock() = Some(Instant::now());
                break;
            }
        }
        Ok(None)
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
        if !["max_tokens", "max_completion_tokens"].iter().any(|field| parameters.contains_key(*field)) {
            body[dialect.length_field] = (prompt.reply_tokens + dialect.thinking_tokens).into();
        }
        if dialect.takes_temperature && !plain {
            body["temperature"] = 0.into();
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

    fn record(&self, outcome: &std::result::Result<Completion, Fault>, took: Duration, ledger: &mut Ledger) {
        let model = self.name().to_owned();
        let milliseconds = took.as_millis().try_into().unwrap_or(u32::MAX);
        ledger.attempts.push(Attempt { model: model.clone(), result: String::new(), milliseconds });
        let result = if outcome.is_ok() { "replied" } else { "failed" };
        metrics::counter!("selectord_model_calls_total", "model" => model.clone(), "result" => result).increment(1);
        match outcome {
            Ok(Completion { usage, .. }) => {
                let total = &mut ledger.usage;
                total.prompt_tokens = total.prompt_tokens.saturating_add(usage.prompt_tokens);
                total.completion_tokens = total.completion_tokens.saturating_add(usage.completion_tokens);
                metrics::counter!("selectord_model_tokens_total", "model" => model)
                    .increment(u64::from(usage.prompt_tokens) + u64::from(usage.completion_tokens));
            }
            Err(fault) => {
                // A provider's own words may quote the prompt, so the log has only the status.
                match fault {
                    Fault::Status { status, .. } => tracing::warn!(model, cause = %status, "a model call failed"),
                    _ => tracing::warn!(model, cause = %fault, "a model call failed"),
                }
                ledger.fail(fault.clone());
            }
        }
    }
}
