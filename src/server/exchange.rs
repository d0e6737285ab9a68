//! The way of one call, whether it came as gRPC or as JSON: token, admission, deadline, namespace, resolver, reply.

use std::{
    any::Any,
    time::{Duration, Instant},
};

use axum::{
    Json,
    body::Body,
    extract::Request,
    response::{IntoResponse, Response},
};
use http::{HeaderMap, HeaderValue, header::CONTENT_TYPE};
use http_body_util::BodyExt;
use tonic::codec::{BufferSettings, EncodeBody};
use tonic_prost::ProstEncoder;
use tracing::Instrument;

use super::{
    access::{Access, Grant},
    admission::{Admission, Framing},
    decode::decode,
    guard,
    rpc::Rpc,
    status::refusal,
    telemetry::{self, RequestIds},
};
use crate::{
    config::Config,
    error::{Error, ErrorKind, Result},
    proto::StatsResponse,
    resolver::Resolver,
};

pub const GRPC: &str = "application/grpc";
const JSON: &str = "application/json";
/// Many HTTP/1 clients read no reply until they have written their whole request.
const DISCARD_TIME: Duration = Duration::from_millis(750);
const TIME_BEYOND_MODELS: f64 = 60.0;

/// What all calls share.
pub struct Api {
    pub resolver: Resolver,
    pub access: Access,
    pub admission: Admission,
    pub allowed_hosts: Option<Vec<String>>,
    timeout: Duration,
    request_ids: RequestIds,
}

impl Api {
    pub fn new(config: &Config, resolver: Resolver, access: Access) -> Self {
        let seconds = config.server.timeout_seconds.unwrap_or(config.chain.deadline_seconds + TIME_BEYOND_MODELS);
        Self {
            resolver,
            admission: Admission::new(config),
            allowed_hosts: access.is_open().then(|| config.server.allowed_hosts.clone()),
            access,
            timeout: Duration::from_secs_f64(seconds),
            request_ids: RequestIds::new(),
        }
    }

    /// `grant` is the caller's, already checked for the right that this route needs.
    pub async fn answer<R: Rpc>(&self, request: Request, framing: Framing, grant: Result<&Grant>) -> Response {
        let started = Instant::now();
        let (head, mut body) = request.into_parts();
        let id = self.request_ids.of(&head.headers);
        let token = grant.as_ref().ok().map(|grant| grant.name.as_str()).filter(|name| !name.is_empty());
        let span = tracing::error_span!("request", id = id.to_str().unwrap_or_default(), rpc = R::NAME, token);

        let allowed = grpc_timeout(&head.headers).map_or(self.timeout, |asked| asked.min(self.timeout));
        let work = self.perform::<R>(&head.headers, &mut body, framing, grant).instrument(span.clone());
        let outcome = tokio::time::timeout(allowed, work).await.unwrap_or_else(|_| {
            let message =
                format!("no answer within {allowed:.1?}; raise the call's deadline or server.timeout_seconds");
            Err(Error::new(ErrorKind::DeadlineExceeded, message))
        });
        span.in_scope(|| telemetry::record::<R>(&outcome, started.elapsed()));

        let mut response = match (outcome, framing) {
            (Ok(message), Framing::Grpc) => grpc_reply(message),
            (Ok(message), Framing::Whole) => Json(message).into_response(),
            (Err(error), Framing::Grpc) => refusal(error, framing),
            (Err(error), Framing::Whole) => {
                let discard = async { while let Some(Ok(_)) = body.frame().await {} };
                let _ = tokio::time::timeout(DISCARD_TIME, discard).await;
                refusal(error, framing)
            }
        };
        response.headers_mut().insert(telemetry::REQUEST_ID, id);
        response
    }

    async fn perform<R: Rpc>(
        &self,
        headers: &HeaderMap,
        body: &mut Body,
        framing: Framing,
        grant: Result<&Grant>,
    ) -> Result<R::Response> {
        let grant = grant?;
        guard::check_content_type(headers, if framing == Framing::Grpc { GRPC } else { JSON })?;
        let mut ticket = self.admission.enter()?;
        let mut request: R = decode(ticket.read(body, framing).await?, framing).await?;
        grant.confine(request.namespace())?;
        let mut response = request.run(&self.resolver).await?;
        if let Some(stats) = (&mut response as &mut dyn Any).downcast_mut::<StatsResponse>() {
            stats.namespaces.retain(|namespace| grant.covers(namespace));
        }
        Ok(response)
    }
}

fn grpc_reply(message: impl prost::Message + 'static) -> Response {
    let encoder = ProstEncoder::new(BufferSettings::new(message.encoded_len() + 8, 32 << 10));
    let messages = futures_util::stream::iter([Ok(message)]);
    let body = EncodeBody::new_server(encoder, messages, None, Default::default(), None);
    let mut response = Response::new(Body::new(body));
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(GRPC));
    response
}

fn grpc_timeout(headers: &HeaderMap) -> Option<Duration> {
    let text = headers.get("grpc-timeout")?.to_str().ok()?;
    let (count, unit) = text.split_at_checked(text.len().checked_sub(1)?)?;
    let unit = match unit {
        "H" => Duration::from_secs(3_600),
        "M" => Duration::from_secs(60),
        "S" => Duration::from_secs(1),
        "m" => Duration::from_millis(1),
        "u" => Duration::from_micros(1),
        "n" => Duration::from_nanos(1),
        _ => return None,
    };
    Some(unit * count.parse().ok()?)
}
