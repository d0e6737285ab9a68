//! One chat completion, through async-openai. The HTTP service beneath it is this module's own, because the
//! library's retries without bound, reads a body of any size, and loses the status of some errors.

use std::time::Duration;

use async_openai::{Client, error::OpenAIError, middleware::HttpRequestFactory};
use http::{StatusCode, header::RETRY_AFTER};
use serde_json::Value;

use super::provider::Endpoint;
use crate::{model::outline::plain_line, proto::Usage};

const REPLY_BYTES: usize = 1 << 20;
const LONGEST_DETAIL: usize = 200;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

/// Why a call gave no reply.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Fault {
    #[error("{0}")]
    Unconfigured(String),
    #[error("cannot connect: {0}")]
    Connection(String),
    #[error("no reply within {0:.1?}")]
    Timeout(Duration),
    #[error("HTTP {}{detail}", status.as_u16())]
    Status { status: StatusCode, detail: String, retry_after: Option<Duration> },
    #[error("unusable reply: {0}")]
    Nonsense(&'static str),
    #[error("the reply was cut off at its length limit, which thinking may have used up")]
    CutOff,
    #[error("the model refused{0}")]
    Refusal(String),
}

impl Fault {
    /// The same call may well succeed in a moment.
    pub fn is_transient(&self) -> bool {
        match self {
            Self::Connection(_) => true,
            Self::Status { status, .. } => status.is_server_error() || matches!(status.as_u16(), 408 | 429),
            _ => false,
        }
    }

    /// The server objects to this request's body, rather than being out of service.
    pub fn blames_request(&self) -> bool {
        matches!(self, Self::Status { status, .. } if matches!(status.as_u16(), 400 | 413 | 422))
    }

    pub fn remedy(&self) -> &'static str {
        match self {
            Self::Unconfigured(_) => "set the variable where the daemon runs",
            Self::Connection(_) => "start the server, or correct its base URL",
            Self::Timeout(_) => "raise this model's timeout_seconds, or use a faster model",
            Self::Status { status, .. } => match status.as_u16() {
                401 | 403 => "check the key, and that api_key_env names its variable",
                404 => "check the model's name and the base URL, which usually ends in /v1",
                429 => "check the account's quota and rate limit",
                500.. => "the provider is failing; try later, or add another model",
                _ => "check the model's name, base URL and parameters",
            },
            Self::CutOff => "turn its thinking down, or raise its length limit, in this model's parameters",
            Self::Refusal(_) => "add another model to the chain",
            Self::Nonsense(_) => "use an OpenAI-compatible server and a model that follows instructions",
        }
    }
}

pub(super) struct Completion {
    /// A reply that was cut off or refused has no text, and is paid for all the same.
    pub text: Result<String, Fault>,
    pub usage: Usage,
}

pub(super) struct Transport {
    client: Client<Endpoint>,
}

impl Transport {
    pub fn new(endpoint: &Endpoint) -> Result<Self, Fault> {
        // A redirect could carry the key and the page's text to another host.
        let mut builder =
            reqwest::Client::builder().redirect(reqwest::redirect::Policy::none()).connect_timeout(CONNECT_TIMEOUT);
        if endpoint.is_loopback() {
            builder = builder.no_proxy();
        }
        if !endpoint.is_encrypted() {
            // Loading the system's certificates takes longer than the rest of a command.
            builder = builder.tls_certs_only([]);
        }
        let http = builder.build().map_err(connection_fault)?;
        let client = Client::build(http.clone(), endpoint.clone());
        let endpoint = endpoint.clone();
        let service = tower::service_fn(move |factory: HttpRequestFactory| {
            let (http, endpoint) = (http.clone(), endpoint.clone());
            async move {
                let exchanged = exchange(&http, factory.build().await?, &endpoint).await;
                exchanged.map_err(|fault| OpenAIError::Boxed(fault.into()))
            }
        });
        Ok(Self { client: client.with_http_service(service) })
    }

    pub async fn complete(&self, body: &Value) -> Result<Completion, Fault> {
        let reply: Value = self.client.chat().create_byot(body).await.map_err(|error| match error {
            OpenAIError::Boxed(fault) if fault.is::<Fault>() => *fault.downcast().expect("checked by the guard"),
            _ => Fault::Nonsense("it is not a chat completion"),
        })?;
        let choice = &reply["choices"][0];
        let message = choice["message"].as_object().ok_or(Fault::Nonsense("it is not a chat completion"))?;
        let text: String = match message.get("content") {
            Some(Value::Array(parts)) => {
                let spoken = parts.iter().filter(|part| matches!(part["type"].as_str(), None | Some("text")));
                spoken.filter_map(|part| part["text"].as_str()).collect()
            }
            content => content.and_then(Value::as_str).unwrap_or_default().into(),
        };
        let refusal = message.get("refusal").and_then(Value::as_str).filter(|refusal| !refusal.is_empty());
        let text = match (choice["finish_reason"].as_str(), refusal) {
            (_, Some(refusal)) => Err(Fault::Refusal(detail(refusal))),
            (Some("content_filter" | "refusal"), _) => Err(Fault::Refusal(String::new())),
            // What stands in an unfinished reply may be a draft, unless it is all that was said.
            (Some("length"), _) if serde_json::from_str::<Value>(&text).is_err() => Err(Fault::CutOff),
            _ => Ok(text),
        };
        let count = |field: &str| reply["usage"][field].as_u64().and_then(|n| n.try_into().ok()).unwrap_or(0);
        let usage = Usage { prompt_tokens: count("prompt_tokens"), completion_tokens: count("completion_tokens") };
        Ok(Completion { text, usage })
    }
}

/// Hands async-openai only successful, bounded JSON: it logs any body that it cannot parse.
async fn exchange(
    http: &reqwest::Client,
    request: reqwest::Request,
    endpoint: &Endpoint,
) -> Result<reqwest::Response, Fault> {
    let mut response = http.execute(request).await.map_err(connection_fault)?;
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(connection_fault)? {
        if body.len() + chunk.len() > REPLY_BYTES {
            return Err(Fault::Nonsense("it is larger than 1 MiB"));
        }
        body.extend_from_slice(&chunk);
    }
    let json = serde_json::from_slice::<Value>(&body);
    let reply = json.as_ref().unwrap_or(&Value::Null);
    if let Some(status) = failure(response.status(), reply) {
        let errors = [&reply["error"], &reply[0]["error"], &reply["choices"][0]["error"], reply];
        let message = errors.into_iter().find_map(|error| error["message"].as_str().or(error.as_str()));
        return Err(Fault::Status {
            status,
            detail: message.map(|message| detail(&endpoint.without_key(message))).unwrap_or_default(),
            retry_after: response.headers().get(RETRY_AFTER).and_then(|value| retry_after(value.to_str().ok()?)),
        });
    }
    json.map_err(|_| Fault::Nonsense("it is not JSON"))?;
    Ok(http::Response::new(body).into())
}

/// OpenRouter has sent 200 by the time that a model fails, and gives the real status in the body.
fn failure(status: StatusCode, reply: &Value) -> Option<StatusCode> {
    if !status.is_success() {
        return Some(status);
    }
    let choice = &reply["choices"][0];
    let error = [&reply["error"], &choice["error"]].into_iter().find(|error| !error.is_null());
    let code = error.and_then(|error| StatusCode::from_u16(error["code"].as_u64()?.try_into().ok()?).ok());
    (error.is_some() || choice["finish_reason"] == "error").then(|| code.unwrap_or(StatusCode::BAD_GATEWAY))
}

/// The header gives seconds, or a date.
fn retry_after(value: &str) -> Option<Duration> {
    let until_date = || {
        let date = jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(value).ok()?;
        date.duration_since(jiff::Timestamp::now()).try_into().ok()
    };
    value.parse().ok().map(Duration::from_secs).or_else(until_date)
}

fn detail(message: &str) -> String {
    format!(": {}", plain_line(message, LONGEST_DETAIL))
}

fn connection_fault(error: reqwest::Error) -> Fault {
    Fault::Connection(crate::error::root_cause(&error.without_url()))
}
