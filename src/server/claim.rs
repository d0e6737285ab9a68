//! Gets at a data directory, which one process at a time can hold.

use std::{
    sync::Arc,
    thread::sleep,
    time::{Duration, Instant},
};

use super::address;
use crate::{
    cache::store::{RedisStore, SledStore, Store},
    config::Config,
    error::{Error, Result},
};

/// Another command may hold the directory for as long as its models take, and several may be ahead.
const PATIENCE: Duration = Duration::from_secs(600);
const NOTICE_AFTER: Duration = Duration::from_secs(2);
const PAUSES: (Duration, Duration) = (Duration::from_millis(1), Duration::from_millis(50));

pub enum Claim {
    Store(Arc<dyn Store>),
    /// A daemon holds it, at this address.
    Daemon(String),
}

/// Blocks while another command holds the directory, or a daemon is starting or stopping.
pub fn claim(config: &Config) -> Result<Claim> {
    if let Some(url) = config.redis_url() {
        return Ok(Claim::Store(Arc::new(RedisStore::open(url)?)));
    }
    let (started, mut told) = (Instant::now(), false);
    let directory = config.data_dir.display();
    loop {
        if let Some(address) = address::find(&config.data_dir) {
            return Ok(Claim::Daemon(address));
        }
        if let Some(store) = SledStore::try_open(&config.data_dir)? {
            return Ok(Claim::Store(Arc::new(store)));
        }
        let waited = started.elapsed();
        if waited > PATIENCE {
            return Err(Error::store(format!("another process holds {directory}; stop it, or use another --data-dir")));
        }
        if waited > NOTICE_AFTER && !std::mem::replace(&mut told, true) {
            eprintln!("waiting for another selectord to finish with {directory}");
        }
        sleep((waited / 8).clamp(PAUSES.0, PAUSES.1));
    }
}
