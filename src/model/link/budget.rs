//! Caps the calls to models, so that one loop cannot run up a bill.

use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::{Semaphore, SemaphorePermit};

use crate::{
    error::{Error, ErrorKind, Result},
    model::settings::Bounds,
};

pub struct Budget {
    slots: Semaphore,
    windows: Mutex<[Window; 2]>,
}

struct Window {
    name: &'static str,
    length: Duration,
    allowed: u32,
    used: u32,
    began: Instant,
}

impl Budget {
    pub fn new(bounds: &Bounds) -> Self {
        let window = |name, seconds, allowed| Window {
            name,
            length: Duration::from_secs(seconds),
            allowed,
            used: 0,
            began: Instant::now(),
        };
        let windows = [window("minute", 60, bounds.calls_per_minute), window("day", 86_400, bounds.calls_per_day)];
        Self { slots: Semaphore::new(bounds.concurrent_calls), windows: Mutex::new(windows) }
    }

    /// Waits for a free slot, and counts one call.
    pub async fn spend(&self, deadline: tokio::time::Instant) -> Result<SemaphorePermit<'_>> {
        let Ok(Ok(slot)) = tokio::time::timeout_at(deadline, self.slots.acquire()).await else {
            let message = "other model calls took every slot until the deadline; raise chain.concurrent_calls";
            return Err(Error::new(ErrorKind::Overloaded, message));
        };
        let mut windows = self.windows.lock();
        for window in windows.iter_mut() {
            if window.began.elapsed() >= window.length {
                (window.began, window.used) = (Instant::now(), 0);
            }
            if window.used >= window.allowed {
                let Window { allowed, name, .. } = window;
                let message =
                    format!("the budget of {allowed} model calls a {name} is spent; raise chain.calls_per_{name}");
                return Err(Error::new(ErrorKind::Overloaded, message));
            }
        }
        windows.iter_mut().for_each(|window| window.used += 1);
        Ok(slot)
    }
}
