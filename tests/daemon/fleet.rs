//! Several daemons on one Redis.

use std::time::Duration;

use futures_util::future::join_all;
use serde_json::json;

use crate::harness::{Daemon, Home, Model, RIDDLE, Redis, Turn, assert_has, question, with};

struct Fleet {
    redis: Redis,
    model: Model,
    daemons: Vec<Daemon>,
    homes: [Home; 3],
}

async fn fleet() -> Fleet {
    let (redis, model) = (Redis::start().await, Model::start([Turn::Pick("Sign in")]).await);
    let homes = [(); 3].map(|()| Home::new());
    let args = ["--store", &redis.url, "--model", &model.spec];
    let daemons = join_all(homes.iter().map(|home| Daemon::start(home, &args))).await;
    Fleet { redis, model, daemons, homes }
}

#[tokio::test]
async fn identical_misses_across_daemons_ask_once() {
    let Fleet { model, daemons, .. } = &fleet().await;
    let request = question(RIDDLE);
    model.hold(true);
    let (responses, ()) = tokio::join!(join_all(daemons.iter().map(|daemon| daemon.resolve(&request))), async {
        join_all(daemons.iter().map(|daemon| daemon.until_in_progress(1))).await;
        tokio::time::sleep(Duration::from_millis(200)).await;
        model.hold(false);
    });
    assert!(responses.iter().all(|response| response["matches"][0]["selector"] == "#sign-in"));
    assert_eq!(model.questions(), 1);
}

#[tokio::test]
async fn a_clear_on_one_daemon_holds_on_all_at_once() {
    let Fleet { redis, daemons, homes, .. } = &fleet().await;
    let request = question("Help link");
    daemons[0].post("/v1/pin", &with(request.clone(), json!({"selector": "#email"}))).await.ok();
    for daemon in daemons.iter().chain(daemons) {
        assert_eq!(daemon.resolve(&request).await["matches"][0]["selector"], "#email");
    }
    homes[0].run(&["cache", "clear", "--pins", "--store", &redis.url]).await.ok();
    for daemon in daemons {
        assert_eq!(daemon.resolve(&request).await["matches"][0]["selector"], "#help");
    }
}

#[tokio::test]
async fn a_clear_on_one_daemon_beats_a_call_in_flight_on_another() {
    let Fleet { model, daemons, .. } = &fleet().await;
    let request = question(RIDDLE);
    model.hold(true);
    tokio::join!(daemons[0].resolve(&request), async {
        model.until_open_calls(1).await;
        daemons[1].post("/v1/admin/clear", &json!({})).await.ok();
        model.hold(false);
    });
    assert_eq!(daemons[2].post("/v1/admin/list", &json!({})).await.ok(), json!({}));
}

#[tokio::test]
async fn without_redis_resolving_goes_on_and_writes_fail_clearly() {
    let Fleet { redis, daemons, .. } = &mut fleet().await;
    let action = json!({"key": "order-1", "action": "click Buy"});
    assert!(daemons[0].post("/v1/begin-action", &action).await.ok()["ticket"].is_string());

    redis.kill().await;
    for (description, selector) in [("Help link", "#help"), (RIDDLE, "#sign-in")] {
        let uncached = daemons[1].resolve(&question(description)).await;
        assert_eq!(uncached["matches"][0]["selector"], selector);
        assert_has(&uncached["warnings"].to_string(), "unreachable");
    }
    daemons[1].post("/v1/pin", &with(question("mine"), json!({"selector": "#help"}))).await.error("STORE_FAILED");
    daemons[1].post("/v1/begin-action", &action).await.error("STORE_FAILED");

    redis.revive().await;
    daemons[0].post("/v1/admin/clear", &json!({"pins": true})).await.ok();
    assert_eq!(daemons[2].post("/v1/begin-action", &action).await.ok()["result"], "ACTION_RESULT_UNCERTAIN");
}
