//! What a user can set about the chain and its links.

use std::collections::BTreeMap;

use serde::Deserialize;

/// Looks up an environment variable.
pub type Environment<'a> = &'a dyn Fn(&str) -> Option<String>;

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LinkSettings {
    /// `provider:name`, or `name@BASE_URL`.
    pub model: String,
    /// Replaces the provider's address. The provider's usual key is then not sent.
    pub base_url: Option<String>,
    /// The environment variable that holds the key.
    pub api_key_env: Option<String>,
    /// Further tries after a lost connection, a 429 or a 5xx.
    pub retries: u32,
    pub timeout_seconds: f64,
    /// How many tokens the model takes, prompt and reply together. Unset: what its provider is known to allow.
    pub context_tokens: Option<usize>,
    /// Sent with each call.
    pub headers: BTreeMap<String, String>,
    /// Fields for the request body, such as `temperature`. They replace the daemon's own.
    pub parameters: serde_json::Map<String, serde_json::Value>,
}

impl Default for LinkSettings {
    fn default() -> Self {
        Self {
            model: String::new(),
            base_url: None,
            api_key_env: None,
            retries: 1,
            timeout_seconds: 30.0,
            context_tokens: None,
            headers: BTreeMap::new(),
            parameters: serde_json::Map::new(),
        }
    }
}

impl LinkSettings {
    pub fn new(model: impl Into<String>) -> Self {
        Self { model: model.into(), ..Self::default() }
    }
}

/// A model as responses, entries, logs and metrics name it: without the parts of its address that may hold a key.
pub fn public_name(model: &str) -> String {
    let model = &model[..model.find(['?', '#']).unwrap_or(model.len())];
    match model.split_once("://").or_else(|| model.split_once('@').filter(|(_, rest)| rest.contains('@'))) {
        Some((start, address)) => {
            let (authority, path) = address.split_at(address.find('/').unwrap_or(address.len()));
            let joint = &model[start.len()..model.len() - address.len()];
            format!("{start}{joint}{}{path}", authority.rsplit('@').next().unwrap_or_default())
        }
        None => model.into(),
    }
}

/// Bounds on the chain as a whole.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Bounds {
    /// For all the calls of one request.
    pub deadline_seconds: f64,
    /// How often a link hears why its candidates were rejected, and may try again.
    pub corrections: u32,
    /// How long a dead link stays at the back of the chain.
    pub rest_seconds: f64,
    pub concurrent_calls: usize,
    pub calls_per_minute: u32,
    pub calls_per_day: u32,
}

impl Default for Bounds {
    fn default() -> Self {
        Self {
            deadline_seconds: 60.0,
            corrections: 2,
            rest_seconds: 30.0,
            concurrent_calls: 8,
            calls_per_minute: 600,
            calls_per_day: 10_000,
        }
    }
}

impl Bounds {
    pub fn problems(&self) -> Vec<String> {
        let mut problems = Vec::new();
        problems.extend(check_seconds("chain.deadline_seconds", self.deadline_seconds).err());
        problems.extend(check_seconds("chain.rest_seconds", self.rest_seconds).err());
        if !(1..=10_000).contains(&self.concurrent_calls) {
            problems.push("chain.concurrent_calls must be between 1 and 10000".into());
        }
        problems
    }
}

pub fn check_seconds(name: &str, seconds: f64) -> Result<(), String> {
    if seconds > 0.0 && seconds <= 86_400.0 { Ok(()) } else { Err(format!("{name} must be above 0 and at most 86400")) }
}
