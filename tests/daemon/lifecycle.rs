//! Starting, sharing and stopping a daemon.

use std::{collections::HashSet, os::unix::fs::PermissionsExt};

use futures_util::future::join_all;
use selectord::internals::address;
use serde_json::json;

use crate::harness::{Daemon, Home, Model, RIDDLE, Turn, assert_has, eventually, question};

#[tokio::test]
async fn parallel_callers_share_one_daemon_that_exits_when_idle() {
    let home = Home::new();
    let args = ["daemon", "--idle-exit", "3", "--no-ranker", "--model", "ollama:m"];
    let lines: HashSet<_> = join_all((0..8).map(|_| home.run(&args))).await.into_iter().map(|run| run.ok()).collect();
    let address = address::find(&home.path("data")).unwrap();
    let expected = json!({"address": address, "models": ["ollama:m"], "withoutRanker": true});
    assert_eq!(lines, HashSet::from([format!("{expected}\n")]));
    assert_eq!(home.run(&["daemon"]).await.json(), json!({"address": address, "models": [], "withoutRanker": false}));
    assert_eq!(home.path("data").metadata().unwrap().permissions().mode() & 0o777, 0o700);
    eventually("it exits", async || !home.path("data/address").exists()).await;
}

#[tokio::test]
async fn a_daemon_that_cannot_start_says_why() {
    let home = Home::configured("[[models]]\nmodel = 'm@http://127.0.0.1:1/v1'\napi_key_env = 'UNSET_KEY'");
    assert_has(&home.run(&["daemon"]).await.error(), "UNSET_KEY is not set");
}

#[tokio::test]
async fn a_second_daemon_is_told_of_the_first() {
    let home = Home::new();
    let first = Daemon::start(&home, &[]).await;
    assert_has(&home.run(&["serve", "--listen", "127.0.0.1:0"]).await.error(), &first.address);
    assert_has(&Home::new().run(&["serve", "--listen", &first.address]).await.error(), "--listen");
}

#[tokio::test]
async fn a_stale_address_never_leads_to_another_daemon() {
    let (home, other_home) = (Home::new(), Home::new());
    Daemon::start(&home, &[]).await.kill().await;
    let other = Daemon::start(&other_home, &[]).await;
    home.write("data/address", &other.address);
    home.run(&["pin", "login.html", "mine", "#help"]).await.ok();
    assert_eq!(other_home.run(&["cache", "list"]).await.ok(), "no entries\n");
}

#[tokio::test]
async fn a_shutdown_finishes_the_requests_in_progress() {
    let (home, model) = (Home::new(), Model::start([Turn::Pick("Sign in")]).await);
    let daemon = Daemon::start(&home, &["--no-ranker", "--model", &model.spec]).await;
    let request = question(RIDDLE);
    model.hold(true);
    let (response, ()) = tokio::join!(daemon.resolve(&request), async {
        model.until_open_calls(1).await;
        daemon.terminate().await;
        eventually("the address is withdrawn", async || !home.path("data/address").exists()).await;
        model.hold(false);
    });
    assert_eq!(response["source"], "SOURCE_MODEL");
    assert!(daemon.finish().await.0.success());
    assert_eq!(home.run(&["cache", "stats", "--json"]).await.json()["modelCalls"], model.calls().len().to_string());
}

#[tokio::test]
async fn a_command_that_attaches_keeps_its_own_chain_and_mode() {
    let (home, model) = (Home::new(), Model::start([Turn::Pick("Sign in")]).await);
    let daemon = Daemon::start(&home, &["--model", &model.spec]).await;
    let resolve = async |flags: &[&str]| home.run(&[&["resolve", "login.html", RIDDLE], flags].concat()).await;
    assert_eq!(resolve(&[]).await.code, 1);
    assert_eq!(resolve(&["--model", &model.spec, "--mode", "offline"]).await.code, 1);
    assert_has(&resolve(&["--model", "other@http://127.0.0.1:1/v1"]).await.error(), &model.spec);
    assert_eq!(model.calls().len(), 0);
    assert_eq!(resolve(&["--model", &model.spec]).await.ok(), "#sign-in\n");

    daemon.stop().await;
    let _offline = Daemon::start(&home, &["--model", &model.spec, "--mode", "offline"]).await;
    resolve(&["--model", &model.spec]).await.error();
    assert_eq!(home.run(&["resolve", "login.html", "Help link"]).await.ok(), "#help\n");
}
