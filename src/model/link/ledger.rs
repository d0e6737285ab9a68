//! The calls that were made for one description, as its response lists them, and as the metrics count them.

use std::time::Duration;

use super::transport::{Completion, Fault};
use crate::{
    error::Error,
    proto::{Attempt, Usage},
};

#[derive(Debug, Clone, Default)]
pub struct Ledger {
    pub attempts: Vec<Attempt>,
    pub usage: Usage,
    pub last_fault: Option<Fault>,
    /// Why the budget allowed no further call.
    pub overload: Option<Error>,
}

impl Ledger {
    /// Notes a call, and gives its text or its fault.
    pub(super) fn record(
        &mut self,
        model: &str,
        outcome: Result<Completion, Fault>,
        took: Duration,
    ) -> Result<String, Fault> {
        let milliseconds = took.as_millis().try_into().unwrap_or(u32::MAX);
        self.attempts.push(Attempt { model: model.into(), result: String::new(), milliseconds });
        let text = outcome.and_then(|Completion { text, usage }| {
            self.add(usage.prompt_tokens, usage.completion_tokens);
            metrics::counter!("selectord_model_tokens_total", "model" => model.to_owned())
                .increment(u64::from(usage.prompt_tokens) + u64::from(usage.completion_tokens));
            text
        });
        let result = if text.is_ok() { "replied" } else { "failed" };
        metrics::counter!("selectord_model_calls_total", "model" => model.to_owned(), "result" => result).increment(1);
        text.inspect_err(|fault| {
            // A provider's own words may quote the prompt, so the log has none of them.
            let cause = match fault {
                Fault::Status { status, .. } => status.to_string(),
                Fault::Refusal(_) => Fault::Refusal(String::new()).to_string(),
                _ => fault.to_string(),
            };
            tracing::warn!(model, cause = %cause, "a model call failed");
            self.fail(fault.clone());
        })
    }

    /// Lists the calls that `count` descriptions made together, with the `nth` share of their tokens.
    pub fn take_share(&mut self, shared: &Self, nth: usize, count: usize) {
        let share = |tokens: u32| tokens / count as u32 + u32::from(nth < tokens as usize % count);
        self.attempts.extend_from_slice(&shared.attempts);
        self.add(share(shared.usage.prompt_tokens), share(shared.usage.completion_tokens));
        self.overload = shared.overload.clone().or(self.overload.take());
    }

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

    fn add(&mut self, prompt_tokens: u32, completion_tokens: u32) {
        self.usage.prompt_tokens = self.usage.prompt_tokens.saturating_add(prompt_tokens);
        self.usage.completion_tokens = self.usage.completion_tokens.saturating_add(completion_tokens);
    }
}
