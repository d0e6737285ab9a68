//! An OpenAI-compatible server on loopback that follows a script and remembers what it was sent.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::SeqCst},
};

use axum::{
    Json, Router,
    response::{IntoResponse, Response},
    routing::post,
};
use http::{HeaderMap, StatusCode};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::{net::TcpListener, sync::watch};
use tokio_util::task::AbortOnDropHandle;

use super::eventually;

#[derive(Debug, Clone)]
pub struct Call {
    pub headers: HeaderMap,
    pub body: Value,
}

#[derive(Debug, Clone)]
pub enum Turn {
    /// Proposes the first shown element whose line holds this text, or nothing.
    Pick(&'static str),
    Say(String),
    Fail(u16),
    /// A status, a header and a body, as they are.
    Raw(u16, (&'static str, String), String),
    Hang,
}

pub struct Model {
    /// For `--model`.
    pub spec: String,
    state: Arc<State>,
    _server: AbortOnDropHandle<()>,
}

struct State {
    calls: Mutex<Vec<Call>>,
    open_calls: AtomicUsize,
    is_held: watch::Sender<bool>,
}

struct OpenCall(Arc<State>);

impl Drop for OpenCall {
    fn drop(&mut self) {
        self.0.open_calls.fetch_sub(1, SeqCst);
    }
}

impl Model {
    /// Takes these turns in order, and then repeats the last.
    pub async fn start<const N: usize>(turns: [Turn; N]) -> Self {
        Self::scripted(move |index, _| turns[index.min(N - 1)].clone()).await
    }

    pub async fn scripted(script: impl Fn(usize, &Call) -> Turn + Send + Sync + 'static) -> Self {
        let state =
            Arc::new(State { calls: Mutex::default(), open_calls: 0.into(), is_held: watch::Sender::new(false) });
        let (shared, script) = (state.clone(), Arc::new(script));
        let answer = move |headers, Json(body)| async move {
            let call = Call { headers, body };
            shared.open_calls.fetch_add(1, SeqCst);
            let _open = OpenCall(shared.clone());
            let turn = {
                let mut calls = shared.calls.lock();
                calls.push(call.clone());
                script(calls.len() - 1, &call)
            };
            drop(shared.is_held.subscribe().wait_for(|is_held| !is_held).await);
            play(turn, &call).await
        };
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let spec = format!("scripted@http://{}/v1", listener.local_addr().unwrap());
        let router = Router::new().route("/v1/chat/completions", post(answer));
        let server = tokio::spawn(async { axum::serve(listener, router).await.unwrap() });
        Self { spec, state, _server: AbortOnDropHandle::new(server) }
    }

    pub fn calls(&self) -> Vec<Call> {
        self.state.calls.lock().clone()
    }

    /// While it is held, calls arrive and wait.
    pub fn hold(&self, is_held: bool) {
        self.state.is_held.send_replace(is_held);
    }

    pub async fn until_open_calls(&self, count: usize) {
        eventually(&format!("the model has {count} open calls"), async || self.state.open_calls.load(SeqCst) == count)
            .await;
    }
}

impl Call {
    /// The text of every message.
    pub fn prompt(&self) -> String {
        let messages = self.body["messages"].as_array().unwrap();
        messages.iter().map(|message| message["content"].as_str().unwrap()).collect::<Vec<_>>().join("\n")
    }

    pub fn elements(&self) -> Vec<(u64, String)> {
        let numbered = |line: &str| line.split_once(". ").and_then(|(n, rest)| Some((n.parse().ok()?, rest.into())));
        self.prompt().lines().filter_map(numbered).collect()
    }

    pub fn number_of(&self, text: &str) -> Option<u64> {
        self.elements().into_iter().find(|(_, line)| line.contains(text)).map(|(number, _)| number)
    }
}

async fn play(turn: Turn, call: &Call) -> Response {
    let status = |code| StatusCode::from_u16(code).unwrap();
    let content = match turn {
        Turn::Pick(text) => json!({"candidates": Vec::from_iter(call.number_of(text))}).to_string(),
        Turn::Say(text) => text,
        Turn::Fail(code) => return (status(code), Json(json!({"error": {"message": "scripted"}}))).into_response(),
        Turn::Raw(code, header, body) => return (status(code), [header], body).into_response(),
        Turn::Hang => std::future::pending().await,
    };
    let usage = json!({"prompt_tokens": 100, "completion_tokens": 7});
    Json(json!({"choices": [{"message": {"content": content}}], "usage": usage})).into_response()
}
