//! What the tests start and talk to.

mod daemon;
mod home;
mod model;
mod redis;

use std::time::{Duration, Instant};

use serde_json::{Value, json};

pub use self::{
    daemon::{Daemon, Reply},
    home::Home,
    model::{Call, Model, Turn},
    redis::Redis,
};

pub const URL: &str = "https://shop.example/login";
pub const LOGIN: &str = r#"<!doctype html><title>Shop</title>
    <nav><a id="help" href="/help">Help</a></nav>
    <form><label>Email <input id="email" type="email"></label>
    <label>Password <input id="password" type="password"></label>
    <button id="sign-in">Sign in</button></form>"#;
/// Names the sign-in button in words that only a model can follow.
pub const RIDDLE: &str = "the thing that lets me through";

/// The JSON of a request about the login page.
pub fn question(description: &str) -> Value {
    json!({"url": URL, "description": description, "page": {"html": LOGIN}})
}

pub fn with(mut request: Value, fields: Value) -> Value {
    request.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    request
}

/// Waits until `condition` holds.
pub async fn eventually(what: &str, mut condition: impl AsyncFnMut() -> bool) {
    let started = Instant::now();
    while !condition().await {
        assert!(started.elapsed() < Duration::from_secs(30), "gave up waiting until {what}");
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
}

/// A loopback port that nothing listens on.
pub fn free_port() -> u16 {
    std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}
