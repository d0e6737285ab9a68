//! The chain, against scripted models.

use std::time::Duration;

use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::harness::{Call, Daemon, Home, Model, RIDDLE, Reply, Turn, URL, assert_has, free_port, question, with};

pub const SIGN_IN: Turn = Turn::Pick("Sign in");

/// A daemon where only the models answer. `link` is added to each one's settings, and `rest` to the file.
pub async fn daemon_with(models: &[&str], link: &str, rest: &str) -> (Home, Daemon) {
    let links: String = models.iter().map(|spec| format!("[[models]]\nmodel = {spec:?}\n{link}\n")).collect();
    let home = Home::configured(&format!("ranker = false\n{rest}\n{links}")).env("OPENAI_API_KEY", "sk-for-openai");
    let daemon = Daemon::start(&home, &[]).await;
    (home, daemon)
}

pub fn results(response: &Value) -> Vec<&str> {
    response["attempts"].as_array().unwrap().iter().map(|attempt| attempt["result"].as_str().unwrap()).collect()
}

fn say(candidates: Value) -> Turn {
    Turn::Say(json!({"candidates": candidates}).to_string())
}

#[tokio::test]
async fn an_answer_outlives_the_model_and_the_daemon() {
    let model = Model::start([SIGN_IN]).await;
    let (home, daemon) = daemon_with(&[&model.spec], "", "").await;
    let first = daemon.resolve(&question(RIDDLE)).await;
    assert_eq!((&first["source"], &first["model"]), (&json!("SOURCE_MODEL"), &json!(model.spec)));
    assert_eq!((results(&first), &first["usage"]["promptTokens"]), (vec!["accepted", "confirmed"], &json!(200)));
    assert_eq!(model.calls()[0].headers.get("authorization"), None);

    daemon.stop().await;
    drop(model);
    let again = Daemon::start(&home, &[]).await.resolve(&question(RIDDLE)).await;
    assert_eq!((&again["source"], &again["matches"][0]["selector"]), (&json!("SOURCE_CACHE"), &json!("#sign-in")));
}

#[tokio::test]
async fn a_rejected_candidate_goes_back_with_the_reason() {
    let model = Model::start([say(json!(["input"])), say(json!([99])), SIGN_IN]).await;
    let (_home, daemon) = daemon_with(&[&model.spec], "", "").await;
    assert_eq!(daemon.resolve(&question(RIDDLE)).await["matches"][0]["selector"], "#sign-in");
    assert_has(&model.calls()[1].prompt(), "matched 2");
    assert_has(&model.calls()[2].prompt(), "no element 99");
}

#[tokio::test]
async fn corrections_are_bounded_and_end_in_a_refusal() {
    let (varying, stubborn) = (|turn, _: &Call| say(json!([90 + turn])), [say(json!(["input"]))]);
    for (model, calls) in [(Model::scripted(varying).await, 4), (Model::start(stubborn).await, 2)] {
        let (_home, daemon) = daemon_with(&[&model.spec], "", "chain.corrections = 3").await;
        assert_eq!(daemon.resolve(&question(RIDDLE)).await["outcome"], "OUTCOME_UNSURE");
        assert_eq!(model.calls().len(), calls);
    }
}

#[tokio::test]
async fn a_lone_name_stands_for_the_one_shown_element_that_has_it() {
    let model = Model::start([say(json!(["More"])), say(json!(["Sign in", "More"])), say(json!(["Sign in"]))]).await;
    let (_home, daemon) = daemon_with(&[&model.spec], "", "").await;
    let html = "<h1>Sign in here</h1><a href=/a>More</a> <a href=/b>More</a> <button id=go>Sign in</button>";
    let response = daemon.resolve(&with(question(RIDDLE), json!({"page": {"html": html}}))).await;
    assert_eq!(results(&response).iter().position(|result| *result == "accepted"), Some(2));
    assert_eq!(response["matches"][0]["selector"], "#go");
}

#[tokio::test]
async fn every_fault_falls_through_to_the_next_link() {
    let good = Model::start([SIGN_IN]).await;
    let elsewhere = good.spec.split_once('@').unwrap().1.to_owned() + "/chat/completions";
    let plain = || ("content-type", "text/html".to_owned());
    for (fault, cause) in [
        (Turn::Fail(500), "HTTP 500"),
        (Turn::Fail(401), "HTTP 401"),
        (Turn::Raw(429, ("retry-after", "3600".into()), String::new()), "HTTP 429"),
        (Turn::Raw(307, ("location", elsewhere), String::new()), "HTTP 307"),
        (Turn::Raw(200, plain(), "<h1>Welcome</h1>".into()), "not JSON"),
        (Turn::Raw(200, plain(), " ".repeat(2 << 20)), "larger than"),
        (Turn::Say("I would click it.".into()), "no list of candidates"),
        (Turn::Hang, "no reply within"),
    ] {
        let bad = Model::start([fault]).await;
        let (_home, daemon) = daemon_with(&[&bad.spec, &good.spec], "timeout_seconds = 2", "").await;
        let response = daemon.resolve(&question(RIDDLE)).await;
        assert_eq!(response["model"], good.spec);
        assert_has(results(&response)[0], cause);
    }
}

#[tokio::test]
async fn a_link_retries_as_often_as_it_is_set_to_and_then_rests() {
    let (dead, good) = (Model::start([Turn::Fail(503)]).await, Model::start([SIGN_IN]).await);
    let (_home, daemon) = daemon_with(&[&dead.spec, &good.spec], "retries = 2", "").await;
    daemon.resolve(&question(RIDDLE)).await;
    assert_eq!(results(&daemon.resolve(&question("the way forward")).await), ["accepted", "confirmed"]);
    assert_eq!(dead.calls().len(), 3);
}

#[tokio::test]
async fn when_every_link_fails_the_error_names_each_cause() {
    let recovering = Model::start([Turn::Fail(401), SIGN_IN]).await;
    let absent = format!("absent@http://127.0.0.1:{}/v1", free_port());
    let (_home, daemon) = daemon_with(&[&recovering.spec, &absent], "retries = 0", "").await;
    let message = daemon.post("/v1/resolve", &question(RIDDLE)).await.error("MODELS_FAILED");
    assert_has(&message, &format!("{} (HTTP 401", recovering.spec));
    assert_has(&message, &format!("{absent} (cannot connect"));
    assert_eq!(daemon.resolve(&question(RIDDLE)).await["outcome"], "OUTCOME_FOUND");
}

#[tokio::test]
async fn one_deadline_covers_the_chain() {
    let (first, second) = (Model::start([Turn::Hang]).await, Model::start([Turn::Hang]).await);
    let (_home, daemon) = daemon_with(&[&first.spec, &second.spec], "", "chain.deadline_seconds = 0.5").await;
    assert_has(&daemon.post("/v1/resolve", &question(RIDDLE)).await.error("MODELS_FAILED"), "deadline_seconds");
    assert_eq!(second.calls().len(), 0);
}

#[tokio::test]
async fn a_caller_that_leaves_or_runs_out_of_time_cancels_the_call() {
    let model = Model::start([Turn::Hang]).await;
    let (_home, daemon) = daemon_with(&[&model.spec], "timeout_seconds = 600", "chain.deadline_seconds = 600").await;
    let request = question(RIDDLE);
    tokio::select! {
        reply = daemon.post("/v1/resolve", &request) => panic!("{reply:?}"),
        () = model.until_open_calls(1) => {}
    }
    model.until_open_calls(0).await;

    let hurried = daemon.request("/v1/resolve").header("grpc-timeout", "1S").json(&request);
    Reply::of(hurried).await.error("DEADLINE_EXCEEDED");
    model.until_open_calls(0).await;
}

#[tokio::test]
async fn a_link_sends_its_own_key_and_parameters() {
    let echo = Turn::Raw(401, ("content-type", "application/json".into()), r#"{"error": "bad key sk-own"}"#.into());
    let model = Model::start([echo]).await;
    let link = "api_key_env = 'OWN_KEY'\nparameters = { temperature = 0.5, seed = 7 }";
    let home = Home::configured(&format!("[[models]]\nmodel = {:?}\n{link}", model.spec)).env("OWN_KEY", "sk-own\n");
    let message = home.run(&["resolve", "login.html", RIDDLE, "--no-ranker"]).await.error();
    assert_has(&message, "bad key [key]");
    let Call { headers, body } = &model.calls()[0];
    assert_eq!(headers["authorization"], "Bearer sk-own");
    assert_eq!((&body["temperature"], &body["seed"]), (&json!(0.5), &json!(7)));
}

#[tokio::test]
async fn a_server_that_refuses_the_schema_is_asked_without_it() {
    let picky = |_, call: &Call| if call.body["response_format"].is_null() { SIGN_IN } else { Turn::Fail(400) };
    let model = Model::scripted(picky).await;
    let (_home, daemon) = daemon_with(&[&model.spec], "", "").await;
    assert_eq!(daemon.resolve(&question(RIDDLE)).await["outcome"], "OUTCOME_FOUND");
    assert_eq!(results(&daemon.resolve(&question("the way forward")).await), ["accepted", "confirmed"]);
}

#[tokio::test]
async fn a_batch_shares_its_calls() {
    let model = Model::scripted(|_, call| {
        let answer = |question, text| json!({"question": question, "candidates": [call.number_of(text)]});
        Turn::Say(json!({"answers": [answer(2, "Help"), answer(1, "Sign in")]}).to_string())
    });
    let model = model.await;
    let (_home, daemon) = daemon_with(&[&model.spec], "", "").await;
    let batch = json!({"shared": question(""), "questions": [{"description": RIDDLE}, {"description": "I am lost"}]});
    let responses = &daemon.post("/v1/resolve-batch", &batch).await.ok()["responses"];
    assert_eq!([0, 1].map(|n| &responses[n]["matches"][0]["selector"]), ["#sign-in", "#help"]);
    assert_eq!(model.calls().len(), 2, "one to ask, and one to confirm");
    assert_eq!(daemon.post("/v1/admin/stats", &json!({})).await.ok()["modelCalls"], "2");
}

#[tokio::test]
async fn a_hundred_identical_misses_ask_once() {
    let model = Model::start([SIGN_IN]).await;
    let (_home, daemon) = daemon_with(&[&model.spec], "", "").await;
    let request = question(RIDDLE);
    model.hold(true);
    let release = async {
        daemon.until_in_progress(100).await;
        model.hold(false);
    };
    let (responses, ()) = tokio::join!(join_all((0..100).map(|_| daemon.resolve(&request))), release);
    assert!(responses.iter().all(|response| response["matches"][0]["selector"] == "#sign-in"));
    assert_eq!(model.questions(), 1);
}

#[tokio::test]
async fn a_clear_beats_a_call_in_flight() {
    let model = Model::start([SIGN_IN]).await;
    let (_home, daemon) = daemon_with(&[&model.spec], "", "").await;
    let request = question(RIDDLE);
    model.hold(true);
    tokio::join!(daemon.resolve(&request), async {
        model.until_open_calls(1).await;
        daemon.post("/v1/admin/clear", &json!({})).await.ok();
        model.hold(false);
    });
    assert_eq!(daemon.post("/v1/admin/list", &json!({})).await.ok(), json!({}));
}

#[tokio::test]
async fn the_budget_caps_calls_and_their_concurrency() {
    let model = Model::start([say(json!([]))]).await;
    let (_home, daemon) = daemon_with(&[&model.spec], "", "chain = { calls_per_day = 3, concurrent_calls = 2 }").await;
    let requests = ["the way in", "the way forward", "the way onward", "the way ahead"].map(question);
    model.hold(true);
    let (replies, ()) =
        tokio::join!(join_all(requests.iter().map(|request| daemon.post("/v1/resolve", request))), async {
            daemon.until_in_progress(4).await;
            model.until_open_calls(2).await;
            tokio::time::sleep(Duration::from_millis(200)).await;
            assert_eq!(model.calls().len(), 2);
            model.hold(false);
        });
    assert_eq!(model.calls().len(), 3);
    assert_has(&replies.into_iter().find(|reply| reply.status != 200).unwrap().error("OVERLOADED"), "calls_per_day");
}

#[tokio::test]
async fn no_secret_reaches_a_prompt_an_entry_a_reply_or_the_log() {
    let html = r#"<form action="/session?token=SECRET0a1b2c3d4e5f6a7b8c9d">
        <input type="hidden" name="csrf" value="SECRET-hidden">
        <label>Email <input name="email" value="SECRET-typed"></label>
        <label>Password <input name="password" type="password" value="SECRET-password"></label>
        <label>Note <textarea name="note">SECRET-note</textarea></label>
        <div contenteditable aria-label="Story"><p>SECRET-story</p></div>
        <a href="/reset?token=SECRET1a2b3c4d5e6f7a8b9c0d">Reset</a> <button>Sign in</button></form>"#;
    let picks = ["Email", "Password", "Note", "Story", "Reset", "Sign in"];
    let model = Model::scripted(move |index, _| Turn::Pick(picks[index / 2 % picks.len()])).await;
    let (home, daemon) = daemon_with(&[&model.spec], "", "log.level = 'debug'").await;

    let url = URL.replace("://", "://user:SECRET-url@") + "?session=SECRET-query";
    let page = json!({"url": url, "page": {"html": html}});
    let mut seen = daemon.post("/v1/read", &page).await.ok().to_string();
    for riddle in ["alpha", "bravo", "charlie", "delta", "echo", "foxtrot"] {
        let request = with(page.clone(), json!({"description": riddle, "explain": true, "maxCandidates": 20}));
        seen += &daemon.resolve(&request).await.to_string();
    }
    daemon.post("/v1/resolve", &json!({"page": "SECRET-misplaced"})).await.error("INVALID_REQUEST");
    let export = daemon.post("/v1/admin/export", &json!({})).await.ok().to_string();
    assert_has(&export, "bravo");
    seen.extend([export, daemon.stop().await]);
    seen.extend(model.calls().iter().map(|call| call.body.to_string()));
    seen += &String::from_utf8_lossy(&std::fs::read(home.path("data/store/db")).unwrap());
    let leak = seen.to_lowercase().find("secret");
    assert_eq!(leak.map(|at| seen.chars().skip(at.saturating_sub(80)).take(160).collect::<String>()), None);
}

#[tokio::test]
async fn a_key_in_a_models_address_is_shown_nowhere() {
    let model = Model::start([SIGN_IN]).await;
    let (home, daemon) = daemon_with(&[&format!("{}?key=hunter2", model.spec)], "", "").await;
    let response = daemon.resolve(&question(RIDDLE)).await;
    assert_eq!(response["model"], model.spec);
    let mismatch = home.run(&["resolve", "login.html", RIDDLE, "--model", &model.spec]).await.error();
    let shown = format!("{response}{mismatch}{}{}", daemon.metrics().await, home.run(&["cache", "export"]).await.ok());
    assert!(!shown.contains("hunter2"), "{shown}");
}

#[tokio::test]
async fn a_pin_asks_only_the_models_that_its_caller_names() {
    let (model, home) = (Model::start([SIGN_IN]).await, Home::new());
    let _daemon = Daemon::start(&home, &["--model", &model.spec]).await;
    let pin = ["pin", "login.html", "the way in", "#sign-in", "--within", RIDDLE];
    assert_has(&home.run(&pin).await.error(), "nothing was pinned");
    assert_eq!(model.calls().len(), 0);
    home.run(&[&pin[..], &["--model", &model.spec]].concat()).await;
    assert!(!model.calls().is_empty());
}
