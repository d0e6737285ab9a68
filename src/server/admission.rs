//! Bounds the requests in progress and the memory that their bodies take. Past a bound the refusal is immediate.

use std::time::{Duration, Instant};

use axum::body::Body;
use bytes::{Buf, Bytes};
use http_body::Body as _;
use http_body_util::BodyExt;
use parking_lot::Mutex;
use tokio::sync::{Semaphore, SemaphorePermit};

use crate::{
    config::Config,
    error::{Error, ErrorKind, Result},
};

/// A flag for compression, and the length.
const GRPC_PREFIX: usize = 5;
/// Imports and fixtures are not pages, so a low page limit leaves them this much.
const SMALLEST_BODY_LIMIT: usize = 64 << 20;
/// Memory is counted in units of this many bytes.
const UNIT: usize = 1 << 10;

pub struct Admission {
    requests: Semaphore,
    max_requests: u32,
    memory: Semaphore,
    body_limit: usize,
    last_active: Mutex<Instant>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Framing {
    Whole,
    /// One message behind gRPC's prefix.
    Grpc,
}

/// One request's place and memory.
pub struct Ticket<'a> {
    admission: &'a Admission,
    _place: SemaphorePermit<'a>,
    memory: Option<SemaphorePermit<'a>>,
}

impl Admission {
    pub fn new(config: &Config) -> Self {
        // JSON's escapes can double a page.
        let body_limit = config.limits.page_bytes.saturating_mul(2).clamp(SMALLEST_BODY_LIMIT, u32::MAX as usize);
        Self {
            requests: Semaphore::new(config.server.max_requests as usize),
            max_requests: config.server.max_requests,
            memory: Semaphore::new(body_limit.max(config.server.request_memory as usize).div_ceil(UNIT)),
            body_limit,
            last_active: Mutex::new(Instant::now()),
        }
    }

    pub fn enter(&self) -> Result<Ticket<'_>> {
        let place = self.requests.try_acquire().map_err(|_| overloaded("requests", "server.max_requests"))?;
        Ok(Ticket { admission: self, _place: place, memory: None })
    }

    pub fn in_progress(&self) -> usize {
        self.max_requests as usize - self.requests.available_permits()
    }

    pub fn note_activity(&self) {
        *self.last_active.lock() = Instant::now();
    }

    pub fn idle_time(&self) -> Duration {
        if self.in_progress() > 0 { Duration::ZERO } else { self.last_active.lock().elapsed() }
    }

    /// Returns once no request is in progress, and admits none meanwhile.
    pub async fn drain(&self) {
        drop(self.requests.acquire_many(self.max_requests).await);
    }
}

impl Ticket<'_> {
    /// Reads the message. One that declares its length is refused before it is read.
    pub async fn read(&mut self, body: &mut Body, framing: Framing) -> Result<Bytes> {
        let mut declared = body.size_hint().exact().map(|length| length as usize);
        let mut buffer = Vec::new();
        self.reserve(declared.unwrap_or(0))?;
        while let Some(frame) = body.frame().await {
            let frame = frame.map_err(|_| Error::invalid("the request's body was cut off"))?;
            let Ok(chunk) = frame.into_data() else { continue };
            if declared.is_none() && buffer.is_empty() && framing == Framing::Grpc {
                declared = grpc_length(&chunk);
            }
            let expected = declared.unwrap_or(0).max(buffer.len() + chunk.len());
            self.reserve(expected)?;
            buffer.reserve(expected - buffer.len());
            buffer.extend_from_slice(&chunk);
        }
        let mut message = Bytes::from(buffer);
        if framing == Framing::Grpc {
            if grpc_length(&message) != Some(message.len()) || message[0] != 0 {
                return Err(Error::invalid("a call must hold exactly one message, without compression"));
            }
            message.advance(GRPC_PREFIX);
        }
        Ok(message)
    }

    fn reserve(&mut self, bytes: usize) -> Result<()> {
        let most = self.admission.body_limit;
        if bytes > most {
            return Err(Error::limit(format!("request is larger than {most} bytes; raise limits.page_bytes")));
        }
        let held = self.memory.as_ref().map_or(0, SemaphorePermit::num_permits);
        let Some(lacking @ 1..) = (bytes / UNIT).checked_sub(held) else { return Ok(()) };
        let more = self.admission.memory.try_acquire_many(lacking as u32);
        let more = more.map_err(|_| overloaded("bytes of requests", "server.request_memory"))?;
        match &mut self.memory {
            Some(memory) => memory.merge(more),
            None => self.memory = Some(more),
        }
        Ok(())
    }
}

impl Drop for Ticket<'_> {
    fn drop(&mut self) {
        self.admission.note_activity();
    }
}

/// The length of a message with its prefix.
fn grpc_length(start: &[u8]) -> Option<usize> {
    start.get(1..GRPC_PREFIX).map(|mut length| length.get_u32() as usize + GRPC_PREFIX)
}

fn overloaded(what: &str, setting: &str) -> Error {
    Error::new(ErrorKind::Overloaded, format!("too many {what} are in progress; try again, or raise {setting}"))
}
