//! Bearer tokens as the file states them. Only the daemon looks up their secrets.

use std::path::PathBuf;

use serde::Deserialize;

use crate::{input, model::Environment};

const SHORTEST_SECRET: usize = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Right {
    Client,
    Admin,
    Metrics,
}

#[derive(Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Token {
    /// Stands for the token in logs and errors.
    pub name: String,
    token: Option<String>,
    token_env: Option<String>,
    pub(super) token_file: Option<PathBuf>,
    pub rights: Vec<Right>,
    /// `*` is every namespace. A request that names none gets the first.
    pub namespaces: Vec<String>,
}

impl Default for Token {
    fn default() -> Self {
        Self {
            name: "unnamed".into(),
            token: None,
            token_env: None,
            token_file: None,
            rights: vec![Right::Client],
            namespaces: vec!["default".into()],
        }
    }
}

impl Token {
    pub fn secret(&self, environment: Environment) -> Result<String, String> {
        let secret = match (&self.token_env, &self.token_file) {
            (Some(variable), _) => environment(variable).ok_or_else(|| format!("{variable} is not set")),
            (_, Some(file)) => input::read_text(file).map_err(|error| error.message),
            _ => Ok(self.token.clone().unwrap_or_default()),
        };
        let secret = secret.map_err(|cause| self.problem(&cause))?.trim().to_owned();
        if secret.len() < SHORTEST_SECRET || !secret.bytes().all(|byte| byte.is_ascii_graphic()) {
            let rule = format!("it needs {SHORTEST_SECRET} or more ASCII characters; try `openssl rand -hex 32`");
            return Err(self.problem(&rule));
        }
        Ok(secret)
    }

    pub(super) fn problems(&self) -> Vec<String> {
        let sources = [self.token.is_some(), self.token_env.is_some(), self.token_file.is_some()];
        let rules = [
            (sources.iter().filter(|given| **given).count() != 1, "give one of token, token_env and token_file"),
            (self.rights.is_empty(), "rights is empty"),
            (
                self.namespaces.is_empty() || self.namespaces.iter().any(String::is_empty),
                "namespaces must hold names, or \"*\" for all",
            ),
        ];
        rules.iter().filter(|(broken, _)| *broken).map(|(_, rule)| self.problem(rule)).collect()
    }

    fn problem(&self, cause: &str) -> String {
        format!("token {:?}: {cause}", self.name)
    }
}
