//! What the providers send and advise, against scripted servers.

use serde_json::{Value, json};

use crate::{
    harness::{Call, Daemon, Home, Model, RIDDLE, Turn, assert_has, question},
    models::{SIGN_IN, daemon_with, results},
};

fn replying(body: Value) -> Turn {
    Turn::Raw(200, ("content-type", "application/json".into()), body.to_string())
}

fn ending(finish_reason: &str, message: Value) -> Turn {
    replying(json!({"choices": [{"finish_reason": finish_reason, "message": message}]}))
}

#[tokio::test]
async fn a_reply_that_is_no_answer_says_what_it_was() {
    let good = Model::start([SIGN_IN]).await;
    for (reply, cause) in [
        (replying(json!({"error": {"code": 402, "message": "no credit"}})), "HTTP 402: no credit"),
        (
            replying(json!({"choices": [{"finish_reason": "error", "message": {}, "error": {"message": "down"}}]})),
            "HTTP 502: down",
        ),
        (ending("stop", json!({"content": null, "refusal": "I cannot"})), "refused: I cannot"),
        (ending("content_filter", json!({"content": ""})), "refused"),
        (ending("length", json!({"content": "Perhaps {\"candidates\": [1]}, or"})), "cut off"),
    ] {
        let bad = Model::start([reply]).await;
        let (_home, daemon) = daemon_with(&[&bad.spec, &good.spec], "", "").await;
        let response = daemon.resolve(&question(RIDDLE)).await;
        assert_eq!(response["model"], good.spec);
        assert_has(results(&response)[0], cause);
    }
}

#[tokio::test]
async fn a_reply_that_thinking_used_up_gets_more_room() {
    let thinker = |_, call: &Call| match call.body["max_tokens"].as_u64() > Some(5_000) {
        true => SIGN_IN,
        false => ending("length", json!({"content": "", "reasoning": "Let me think"})),
    };
    let model = Model::scripted(thinker).await;
    let (_home, daemon) = daemon_with(&[&model.spec], "", "").await;
    assert_eq!(results(&daemon.resolve(&question(RIDDLE)).await)[1..], ["accepted", "confirmed"]);
}

#[tokio::test]
async fn retry_after_is_remembered_in_both_forms() {
    for wait in ["120", "Fri, 31 Dec 2100 23:59:59 GMT"] {
        let model = Model::start([Turn::Raw(429, ("retry-after", wait.into()), String::new()), SIGN_IN]).await;
        let (_home, daemon) = daemon_with(&[&model.spec], "", "chain.rest_seconds = 0.001").await;
        assert_has(&daemon.post("/v1/resolve", &question(RIDDLE)).await.error("MODELS_FAILED"), "HTTP 429");
        assert_has(
            &daemon.post("/v1/resolve", &question(RIDDLE)).await.error("MODELS_FAILED"),
            "asked not to be called",
        );
        assert_eq!(model.calls().len(), 1);
    }
}

#[tokio::test]
async fn each_model_is_sent_what_its_makers_advise() {
    for (name, temperature, thinking) in [
        ("ollama:qwen3:8b", json!(0.7), json!("none")),
        ("ollama:llama3", json!(0.0), json!("none")),
        ("gemini:gemini-3-flash", json!(null), json!(null)),
        ("openrouter:google/gemini-3-flash", json!(null), json!(null)),
    ] {
        let model = Model::start([SIGN_IN]).await;
        let spec = model.spec.replace("scripted", name);
        let (_home, daemon) = daemon_with(&[&spec], "headers = { anthropic-workspace-id = 'team-7' }", "").await;
        daemon.resolve(&question(RIDDLE)).await;
        let Call { headers, body } = &model.calls()[0];
        assert_eq!([&body["temperature"], &body["reasoning_effort"]], [&temperature, &thinking], "{name}");
        assert_eq!(headers["anthropic-workspace-id"], "team-7");
    }
}

#[tokio::test]
async fn a_spent_budget_fails_only_the_questions_that_need_a_model() {
    let model = Model::start([SIGN_IN]).await;
    let home = Home::configured("chain.calls_per_day = 0");
    let daemon = Daemon::start(&home, &["--model", &model.spec]).await;
    let questions = ["Sign in button", RIDDLE, "Log in button"].map(|description| json!({"description": description}));
    let batch = daemon.post("/v1/resolve-batch", &json!({"shared": question(""), "questions": questions})).await.ok();
    let [exact, riddle, synonym] = [0, 1, 2].map(|n| &batch["responses"][n]);
    assert_eq!([exact, synonym].map(|one| &one["matches"][0]["selector"]), ["#sign-in"; 2]);
    assert_eq!([&riddle["outcome"], &riddle["error"]["kind"]], ["OUTCOME_UNSURE", "ERROR_KIND_OVERLOADED"]);
    assert_has(synonym["warnings"][0].as_str().unwrap(), "no second opinion");
}
