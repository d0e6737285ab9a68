//! Every setting, from a TOML file and the flags over it. All of its problems are reported at once.

mod file;
mod tokens;

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use serde::Deserialize;

pub use self::tokens::{Right, Token};
use crate::{
    error::{Error, Result},
    input,
    limits::Limits,
    model::{Bounds, Chain, LinkSettings, check_seconds},
    proto,
    resolver::Settings,
};

const DAY_SECONDS: u64 = 24 * 60 * 60;

#[derive(Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub data_dir: PathBuf,
    pub listen: String,
    /// `sled`, or the URL of a Redis.
    pub store: String,
    pub mode: Mode,
    pub fixtures: Option<PathBuf>,
    pub ranker: bool,
    pub models: Vec<LinkSettings>,
    pub chain: Bounds,
    pub cache: Cache,
    pub limits: Limits,
    pub server: Server,
    pub tls: Tls,
    pub log: Log,
    pub tokens: Vec<Token>,
    /// The file that this was read from.
    #[serde(skip)]
    pub path: Option<PathBuf>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// The cache, the ranker, then the models
    Live,
    /// No model
    Offline,
    /// Only the fixtures
    Replay,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Cache {
    pub max_entries: u64,
    pub max_age_days: u32,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Server {
    pub max_requests: u32,
    pub max_connections: u32,
    /// Bytes of request bodies that may be held at once.
    pub request_memory: u32,
    /// Threads for parsing, ranking and the store. Unset: by the number of cores.
    pub workers: Option<usize>,
    /// Unset: a minute more than the chain's deadline.
    pub timeout_seconds: Option<f64>,
    pub idle_exit_seconds: Option<f64>,
    /// Names besides loopback's that a daemon without tokens answers to.
    pub allowed_hosts: Vec<String>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tls {
    pub certificate: Option<PathBuf>,
    pub key: Option<PathBuf>,
}

#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Log {
    pub level: LogLevel,
    pub format: LogFormat,
}

#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LogLevel {
    Error,
    Warn,
    #[default]
    Info,
    Debug,
}

#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LogFormat {
    #[default]
    Text,
    Json,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            data_dir: dirs::data_local_dir().map(|dir| dir.join("selectord")).unwrap_or_default(),
            listen: "127.0.0.1:7431".into(),
            store: "sled".into(),
            mode: Mode::Live,
            fixtures: None,
            ranker: true,
            models: Vec::new(),
            chain: Bounds::default(),
            cache: Cache::default(),
            limits: Limits::default(),
            server: Server::default(),
            tls: Tls::default(),
            log: Log::default(),
            tokens: Vec::new(),
            path: None,
        }
    }
}

impl Default for Cache {
    fn default() -> Self {
        let Settings { max_entries, max_age, .. } = Settings::default();
        Self { max_entries, max_age_days: (max_age.as_secs() / DAY_SECONDS) as u32 }
    }
}

impl Default for Server {
    fn default() -> Self {
        Self {
            max_requests: 1_024,
            max_connections: 4_096,
            request_memory: 96 << 20,
            workers: None,
            timeout_seconds: None,
            idle_exit_seconds: None,
            allowed_hosts: Vec::new(),
        }
    }
}

impl From<Mode> for proto::Mode {
    fn from(mode: Mode) -> Self {
        match mode {
            Mode::Live => Self::Live,
            Mode::Offline => Self::Offline,
            Mode::Replay => Self::Replay,
        }
    }
}

/// The process's own environment.
pub fn environment(name: &str) -> Option<String> {
    std::env::var(name).ok()
}

impl Config {
    /// Reads the file, if there is one, lets `apply_flags` change the result, and checks it.
    pub fn load(path: Option<&Path>, apply_flags: impl FnOnce(&mut Self)) -> Result<Self> {
        let (mut config, mut problems) = match path {
            Some(path) => file::parse(path, &input::read_text(path)?)?,
            None => (Self::default(), Vec::new()),
        };
        apply_flags(&mut config);
        problems.extend(config.problems());
        Error::all(problems).map(|()| config)
    }

    /// Replaces the chain. A model that the file also names keeps its settings.
    pub fn choose_models(&mut self, specs: &[String]) {
        let known = std::mem::take(&mut self.models);
        let settings = |spec: &String| known.iter().find(|link| link.model == *spec).cloned();
        self.models = specs.iter().map(|spec| settings(spec).unwrap_or_else(|| LinkSettings::new(spec))).collect();
    }

    pub fn redis_url(&self) -> Option<&str> {
        Some(self.store.as_str()).filter(|store| *store != "sled")
    }

    pub fn fixtures_contents(&self) -> Result<Option<String>> {
        self.fixtures.as_deref().map(input::read_text).transpose()
    }

    pub fn settings(&self) -> Result<Settings> {
        Ok(Settings {
            limits: self.limits,
            mode: self.mode.into(),
            fixtures: self.fixtures_contents()?,
            ranker: self.ranker,
            max_entries: self.cache.max_entries,
            max_age: Duration::from_secs(u64::from(self.cache.max_age_days) * DAY_SECONDS),
        })
    }

    pub fn model_chain(&self) -> Result<Chain> {
        Chain::new(&self.models, self.chain, &environment)
    }

    /// The chain as a request states it, so that a caller never gets another caller's.
    pub fn expected_chain(&self) -> proto::Chain {
        let models = self.models.iter().map(|link| link.model.clone()).collect();
        proto::Chain { models, without_ranker: !self.ranker }
    }

    fn problems(&self) -> Vec<String> {
        let (limits, server) = (&self.limits, &self.server);
        let schemes = ["redis://", "rediss://", "valkey://", "valkeys://"];
        let has_port = self.listen.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok());
        let rules = [
            (self.data_dir.as_os_str().is_empty(), "there is no home directory for the data; give --data-dir"),
            (!has_port, "listen must be HOST:PORT, such as 127.0.0.1:7431"),
            (
                self.redis_url().is_some_and(|url| !schemes.iter().any(|scheme| url.starts_with(scheme))),
                "store must be \"sled\", or a URL such as redis://127.0.0.1:6379",
            ),
            (self.tls.certificate.is_some() != self.tls.key.is_some(), "tls needs both certificate and key"),
        ];
        let counts = [
            ("cache.max_entries", self.cache.max_entries as usize),
            ("cache.max_age_days", self.cache.max_age_days as usize),
            ("limits.page_bytes", limits.page_bytes),
            ("limits.depth", limits.depth),
            ("limits.attributes", limits.attributes),
            ("limits.nodes", limits.nodes),
            ("limits.description", limits.description),
            ("server.max_requests", server.max_requests as usize),
            ("server.max_connections", server.max_connections as usize),
            ("server.workers", server.workers.unwrap_or(1)),
        ];
        let times = [
            ("server.timeout_seconds", server.timeout_seconds),
            ("server.idle_exit_seconds", server.idle_exit_seconds),
        ];

        let mut problems: Vec<String> = rules.iter().filter(|(broken, _)| *broken).map(|rule| rule.1.into()).collect();
        problems
            .extend(counts.iter().filter(|(_, count)| *count == 0).map(|(name, _)| format!("{name} must be above 0")));
        problems.extend(times.into_iter().filter_map(|(name, seconds)| check_seconds(name, seconds?).err()));
        problems.extend(self.models.iter().flat_map(LinkSettings::problems));
        problems.extend(self.chain.problems());
        problems.extend(self.tokens.iter().flat_map(Token::problems));
        problems
    }
}
