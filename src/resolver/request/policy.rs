//! The mode and chain under which a request runs. A request gets what it states, or an error: never more than the
//! daemon allows, and never another caller's chain.

use std::sync::Arc;

use moka::{policy::EvictionPolicy, sync::Cache};

use crate::{
    cache::Fixtures,
    error::{Error, ErrorKind, Result},
    model::public_name,
    proto::{Mode, ResolveRequest},
    resolver::Settings,
};

/// Of the fixtures that requests bring, this many bytes stay parsed.
const FIXTURE_BYTES: u64 = 16 << 20;

/// What the daemon allows.
pub struct Policy {
    pub mode: Mode,
    ranker: bool,
    /// As they were written, since two that differ only in their key are different chains.
    specs: Vec<String>,
    models: Arc<[String]>,
    fixtures: Arc<Fixtures>,
    /// By the hash of their contents, with their size.
    brought: Cache<blake3::Hash, (Arc<Fixtures>, u32)>,
}

/// What one request may use.
#[derive(Clone, Default)]
pub struct Grant {
    /// Set in replay: they take the store's place.
    pub fixtures: Option<Arc<Fixtures>>,
    pub ranker: bool,
    /// Those that may be asked.
    pub models: Arc<[String]>,
    pub heals: bool,
}

impl Policy {
    pub fn new(settings: &Settings, specs: Vec<String>) -> Result<Self> {
        let brought = Cache::builder().eviction_policy(EvictionPolicy::lru()).weigher(|_, &(_, bytes)| bytes);
        Ok(Self {
            mode: if settings.mode == Mode::Unspecified { Mode::Live } else { settings.mode },
            ranker: settings.ranker,
            models: public_names(&specs).into(),
            specs,
            fixtures: Arc::new(Fixtures::parse(settings.fixtures.as_deref().unwrap_or_default())?),
            brought: brought.max_capacity(FIXTURE_BYTES).build(),
        })
    }

    /// It blocks while it parses fixtures that it has not met.
    pub fn grant(&self, request: &ResolveRequest) -> Result<Grant> {
        let mode = if request.mode() == Mode::Unspecified { self.mode } else { request.mode() };
        // The modes are numbered from the loosest to the strictest.
        if mode < self.mode {
            return Err(self.mode_mismatch(&format!("the request asks for {}", word(mode))));
        }
        let asked = request.chain.as_ref().map(|chain| &chain.models[..]);
        if let Some(asked @ [_, ..]) = asked {
            if request.mode() == Mode::Unspecified && mode != Mode::Live {
                return Err(self.mode_mismatch("the request names models"));
            }
            if mode == Mode::Live && *asked != *self.specs {
                let (asked, own) = (public_names(asked).join(", "), self.models.join(", "));
                let hint = if asked == own { " with another query in an address" } else { "" };
                let message = format!(
                    "the request asks for the models [{asked}], and the daemon has [{own}]{hint}; restart it with those \
                     models, or use another data directory"
                );
                return Err(Error::new(ErrorKind::Mismatch, message));
            }
        }
        if mode == Mode::Replay {
            return Ok(Grant { fixtures: Some(self.fixtures(&request.fixtures)?), ..Grant::default() });
        }
        let has_models = mode == Mode::Live && asked.is_none_or(|asked| !asked.is_empty());
        Ok(Grant {
            fixtures: None,
            ranker: request.chain.as_ref().map_or(self.ranker, |chain| !chain.without_ranker),
            models: if has_models { self.models.clone() } else { Arc::default() },
            heals: true,
        })
    }

    pub fn mode_mismatch(&self, wish: &str) -> Error {
        let mode = word(self.mode);
        let message = format!("{wish}, and the daemon runs in {mode} mode; restart it, or use another data directory");
        Error::new(ErrorKind::Mismatch, message)
    }

    fn fixtures(&self, contents: &str) -> Result<Arc<Fixtures>> {
        if contents.is_empty() {
            return Ok(self.fixtures.clone());
        }
        let bytes = u32::try_from(contents.len()).unwrap_or(u32::MAX);
        let parse = || Fixtures::parse(contents).map(|fixtures| (Arc::new(fixtures), bytes));
        Ok(self.brought.try_get_with(blake3::hash(contents.as_bytes()), parse).map_err(Arc::unwrap_or_clone)?.0)
    }
}

fn public_names(specs: &[String]) -> Vec<String> {
    specs.iter().map(|spec| public_name(spec)).collect()
}

fn word(mode: Mode) -> String {
    format!("{mode:?}").to_lowercase()
}
