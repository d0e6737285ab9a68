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
    /// Proposes the element of the outline that `number_of` gives, or nothing.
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
    /// Takes these turns in order, and then repeats the last. Asked to confirm a pick, it takes the same turn again.
    pub async fn start<const N: usize>(turns: [Turn; N]) -> Self {
        let taken = AtomicUsize::new(0);
        Self::scripted(move |_, call| {
            let taken = taken.fetch_add(usize::from(!call.is_confirmation()), SeqCst);
            turns[(taken - usize::from(call.is_confirmation())).min(N - 1)].clone()
        })
        .await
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

    /// How many calls were not to confirm a pick.
    pub fn questions(&self) -> usize {
        self.calls().iter().filter(|call| !call.is_confirmation()).count()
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

    /// It is a second question, whose numbers do not start at 1.
    fn is_confirmation(&self) -> bool {
        let first = self.body["messages"][1]["content"].as_str().unwrap().lines().nth(1).unwrap();
        first == "17 page"
    }

    /// The outline's lines, each with its elements' numbers and words.
    fn lines(&self) -> Vec<Vec<(u64, String)>> {
        let page = self.body["messages"][1]["content"].as_str().unwrap();
        let elements = |line: &str| {
            let (mut elements, mut is_quoted): (Vec<(u64, String)>, _) = (Vec::new(), false);
            for word in line.split(' ') {
                match word.trim_start_matches('(').parse().ok().filter(|_| !is_quoted) {
                    Some(number) => elements.push((number, String::new())),
                    None => elements.last_mut().into_iter().for_each(|(_, words)| *words += &format!("{word} ")),
                }
                is_quoted ^= word.matches('"').count() % 2 == 1;
            }
            elements
        };
        let lines = page.lines().skip(1).take_while(|line| !line.is_empty());
        lines.filter(|line| !line.trim_start().starts_with("folded")).map(elements).collect()
    }

    /// The first control with this text, or else the last control in a row that has it, or else the text itself.
    pub fn number_of(&self, text: &str) -> Option<u64> {
        let lines = self.lines();
        let has_text = |(_, words): &&(u64, String)| words.contains(text);
        let is_control = |(_, words): &&(u64, String)| {
            ["button", "link", "text", "input", "editor", "checkbox"].iter().any(|kind| words.starts_with(kind))
        };
        let in_row = || lines.iter().find(|line| line.iter().any(|one| has_text(&one)))?.iter().rfind(is_control);
        let own = lines.iter().flatten().filter(is_control).find(has_text);
        own.or_else(in_row).or_else(|| lines.iter().flatten().find(has_text)).map(|(number, _)| *number)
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
