//! `doctor`: tries each part in turn. Every error names its own remedy.

use std::sync::Arc;

use super::{
    Exit,
    args::{Engine, Target},
    backend::{Backend, Remote},
    output::{inert, print, progress},
};
use crate::{
    cache::store::{MemoryStore, Store},
    config::Config,
    error::{ErrorKind, Result},
    proto::StatsRequest,
    resolver::Resolver,
    server::{Claim, Frontage, claim},
};

const SCAN_BATCH: usize = 1_000;

#[derive(Default)]
struct Findings {
    has_failure: bool,
}

impl Findings {
    fn record(&mut self, part: &str, finding: std::result::Result<String, impl ToString>) -> Result<()> {
        self.has_failure |= finding.is_err();
        match finding {
            Ok(state) => say("ok", part, &state),
            Err(error) => error.to_string().lines().try_for_each(|problem| say("FAIL", part, problem)),
        }
    }
}

fn say(verdict: &str, part: &str, text: &str) -> Result<()> {
    print(&format!("{verdict:<4}  {}: {}\n", inert(part), inert(text)))
}

pub async fn run(place: &Target, engine: &Engine) -> Result<Exit> {
    let mut findings = Findings::default();
    let loaded = place.load(engine, |_| {});
    let source = |config: &Config| config.path.as_ref().map_or("defaults".into(), |path| path.display().to_string());
    findings.record("configuration", loaded.as_ref().map(source))?;
    let Ok(config) = loaded else { return Ok(Exit::Refusal) };

    let frontage = Frontage::new(&config);
    findings
        .record("listener", frontage.as_ref().map(|_| format!("{}; tokens: {}", config.listen, config.tokens.len())))?;
    frontage.ok().and_then(|frontage| frontage.caution()).map(|risk| say("warn", "listener", risk)).transpose()?;
    if let Some(path) = &config.fixtures {
        let store = Arc::new(MemoryStore::default());
        let parsed = config.settings().and_then(|settings| Resolver::new(settings, store, Default::default()));
        findings.record("fixtures", parsed.map(|_| path.display().to_string()))?;
    }
    findings.record("store", examine_store(&config, place).await)?;
    warn_of_shared_directory(&config)?;

    let chain = config.model_chain()?;
    if chain.is_empty() {
        say("ok", "models", "none, so no page text leaves this machine")?;
    }
    let spinner = progress("asking each model one question", None);
    let links = chain.examine().await;
    drop(spinner);
    for (name, finding) in links {
        findings.record(&format!("model {name}"), finding.map(|took| format!("replied in {} ms", took.as_millis())))?;
    }
    Ok(Exit::from(!findings.has_failure))
}

async fn examine_store(config: &Config, place: &Target) -> Result<String> {
    let claimed = match &place.server {
        Some(address) => Claim::Daemon(address.clone()),
        None => claim(config)?,
    };
    let (backend, location) = match claimed {
        // Its certificate names a host, and only its port is known here.
        Claim::Daemon(address) if config.tls.certificate.is_some() && place.server.is_none() => {
            return Ok(format!("the daemon at {address} holds it; give --server https://HOST:PORT to call that too"));
        }
        Claim::Daemon(address) => {
            let remote = Remote::connect(&address, place.ca.as_deref()).await?;
            (Backend::Remote(remote), format!("the daemon at {address}"))
        }
        Claim::Store(store) => {
            store.caution().map(|risk| say("warn", "store", risk)).transpose()?;
            read_everything(store.as_ref())?;
            let location = if store.is_shared() { "Redis".into() } else { config.data_dir.display().to_string() };
            (Backend::Local(Resolver::new(Default::default(), store, Default::default())?), location)
        }
    };
    match backend.call(StatsRequest::default()).await {
        Err(error) if error.kind == ErrorKind::PermissionDenied => Ok(format!("{location} knows this token")),
        stats => Ok(format!("{location}; entries: {}", stats?.entries)),
    }
}

/// Damage to an old record shows only when that record is read.
fn read_everything(store: &dyn Store) -> Result<()> {
    let _spinner = progress("reading the store", None);
    let mut after = None;
    while let Some((last, _)) = store.scan(b"", after.as_deref(), SCAN_BATCH)?.pop() {
        after = Some(last);
    }
    Ok(())
}

fn warn_of_shared_directory(config: &Config) -> Result<()> {
    #[cfg(unix)]
    if config.data_dir.metadata().is_ok_and(|about| std::os::unix::fs::MetadataExt::mode(&about) & 0o077 != 0) {
        let advice = format!("other users can enter it; run `chmod 700 {}`", config.data_dir.display());
        return say("warn", "data directory", &advice);
    }
    Ok(())
}
