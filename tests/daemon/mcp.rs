//! `selectord mcp`, driven by the official client.

use std::process::Stdio;

use rmcp::{ServiceExt, model::CallToolRequestParams};
use serde_json::{Value, json};

use crate::harness::{Daemon, Home, LOGIN, assert_has};

#[tokio::test]
async fn an_agent_reads_resolves_pins_and_reports() {
    let home = Home::new();
    let daemon = Daemon::start(&home, &[]).await;
    let mut command = home.command(&["mcp", "--idle-exit", "2"]);
    let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let client = ().serve((server.stdout.take().unwrap(), server.stdin.take().unwrap())).await.unwrap();
    let tools = client.list_all_tools().await.unwrap();
    assert_eq!(tools.iter().map(|tool| &tool.name).collect::<Vec<_>>(), ["resolve", "read", "pin", "report"]);

    let call = async |tool: &'static str, arguments: Value| {
        let request = CallToolRequestParams::new(tool).with_arguments(arguments.as_object().unwrap().clone());
        let result = client.call_tool(request).await.unwrap();
        result.structured_content.ok_or_else(|| format!("{:?}", result.content))
    };
    let digest = &call("read", json!({"file": "login.html"})).await.unwrap()["digestId"];
    let found =
        call("resolve", json!({"digestId": digest, "description": "Email field", "action": "ACTION_FILL"})).await;
    assert_eq!(found.as_ref().unwrap()["matches"][0]["selector"], "#email");
    call("report", json!({"entryId": found.unwrap()["entryId"], "verdict": "VERDICT_WORKED"})).await.unwrap();
    call("pin", json!({"html": LOGIN, "description": "mine", "selector": "#help"})).await.unwrap();

    let outside = Home::new();
    for file in [home.path("selectord.toml"), outside.path("login.html")] {
        assert_has(&call("read", json!({"file": file})).await.unwrap_err(), "under the working directory");
    }
    assert_has(&call("resolve", json!({"html": LOGIN, "query": "Help"})).await.unwrap_err(), "query");

    daemon.stop().await;
    let pinned = call("resolve", json!({"html": LOGIN, "description": "mine"})).await.unwrap();
    assert_eq!(pinned["matches"][0]["selector"], "#help");
    client.cancel().await.unwrap();
    assert!(server.wait().await.unwrap().success());
}
