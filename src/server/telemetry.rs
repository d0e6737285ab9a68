//! Logs and metrics. Neither holds a description, an address or anything from a page.

use std::{
    any::Any,
    io::{IsTerminal, stderr},
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::Duration,
};

use http::{HeaderMap, HeaderName, HeaderValue};
use metrics_exporter_prometheus::{PrometheusBuilder, PrometheusHandle};
use tracing::Level;
use tracing_subscriber::{filter::Targets, fmt, prelude::*};

use super::rpc::Rpc;
use crate::{
    config::{Log, LogFormat, LogLevel, Right},
    error::{Error, ErrorKind, Result},
    proto::{ResolveBatchResponse, ResolveResponse},
};

pub const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");
const LONGEST_ID: usize = 64;
const SECONDS_BUCKETS: [f64; 10] = [0.0001, 0.0005, 0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10.0, 60.0];

/// Installs the process's logger and its recorder of metrics.
pub fn install(log: Log) -> Result<PrometheusHandle> {
    let level = match log.level {
        LogLevel::Error => Level::ERROR,
        LogLevel::Warn => Level::WARN,
        LogLevel::Info => Level::INFO,
        LogLevel::Debug => Level::DEBUG,
    };
    let lines = fmt::layer().with_writer(stderr).with_target(false).log_internal_errors(false);
    let lines = match log.format {
        LogFormat::Text => lines.with_ansi(stderr().is_terminal()).boxed(),
        LogFormat::Json => lines.json().flatten_event(true).with_span_list(false).boxed(),
    };
    // Libraries log bodies and page text, so only this crate is heard.
    let own = Targets::new().with_target(env!("CARGO_CRATE_NAME"), level);
    let logger = tracing::subscriber::set_global_default(tracing_subscriber::registry().with(lines).with(own));
    let recorder = PrometheusBuilder::new().set_buckets(&SECONDS_BUCKETS).and_then(PrometheusBuilder::install_recorder);
    logger.ok().and(recorder.ok()).ok_or_else(|| Error::invalid("this process already has a logger or a recorder"))
}

pub struct RequestIds {
    next: AtomicU64,
}

impl RequestIds {
    /// Starts at random, so that the daemons of a fleet differ.
    pub fn new() -> Self {
        Self { next: AtomicU64::new(uuid::Uuid::new_v4().as_u64_pair().0) }
    }

    /// The caller's own id, if it sent a harmless one.
    pub fn of(&self, headers: &HeaderMap) -> HeaderValue {
        let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_.".contains(byte);
        match headers.get(REQUEST_ID) {
            Some(id) if (1..=LONGEST_ID).contains(&id.len()) && id.as_bytes().iter().all(is_plain) => id.clone(),
            _ => format!("{:016x}", self.next.fetch_add(1, Relaxed)).try_into().expect("hex digits suit a header"),
        }
    }
}

pub fn record<R: Rpc>(outcome: &Result<R::Response>, took: Duration) {
    let result = outcome.as_ref().map_or_else(|error| error.kind.as_str_name(), |_| "OK");
    metrics::counter!("selectord_requests_total", "rpc" => R::NAME, "result" => result).increment(1);
    metrics::histogram!("selectord_request_seconds", "rpc" => R::NAME).record(took);
    let micros = took.as_micros() as u64;
    match outcome {
        Ok(response) => {
            for resolution in resolutions(response) {
                let (outcome, source) = (resolution.outcome().as_str_name(), resolution.source().as_str_name());
                metrics::counter!("selectord_resolutions_total", "outcome" => outcome, "source" => source).increment(1);
            }
            match R::RIGHT {
                Right::Client => tracing::debug!(result, micros, "answered"),
                _ => tracing::info!(result, micros, "answered"),
            }
        }
        // Only these messages are sure not to quote the request.
        Err(error) if matches!(error.kind, ErrorKind::StoreFailed | ErrorKind::Internal) => {
            tracing::error!(result, micros, %error, "failed");
        }
        Err(error) if error.kind == ErrorKind::DigestExpired => tracing::debug!(result, micros, "refused"),
        Err(_) => tracing::warn!(result, micros, "refused"),
    }
}

fn resolutions(response: &dyn Any) -> &[ResolveResponse] {
    match response.downcast_ref::<ResolveBatchResponse>() {
        Some(batch) => &batch.responses,
        None => response.downcast_ref().map_or(&[], std::slice::from_ref),
    }
}
