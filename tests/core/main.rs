//! The library, end to end: a few lines of HTML, a description, and the element that must come back.

mod actions;
mod admin;
mod context;
mod correction;
mod fixtures;
mod healing;
mod hits;
#[allow(dead_code, reason = "the daemon's tests use the rest")]
#[path = "../daemon/harness/model.rs"]
mod model;
mod models;
mod opinions;
mod outline;
mod pages;
mod presence;
mod reading;
mod replay;
mod secrets;
mod selectors;
mod site;
mod variables;
mod widgets;

/// Waits until the condition holds.
async fn eventually(what: &str, holds: impl AsyncFn() -> bool) {
    let wait = async {
        while !holds().await {
            tokio::task::yield_now().await;
        }
    };
    tokio::time::timeout(std::time::Duration::from_secs(30), wait).await.expect(what);
}
