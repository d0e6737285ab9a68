//! What the port serves, and whom it turns away.

use selectord::proto::{ErrorKind, Page, ResolveRequest, page::Source, selector_service_client::SelectorServiceClient};
use serde_json::{Value, json};
use tonic::Code;
use tonic_health::pb::{HealthCheckRequest, health_check_response::ServingStatus, health_client::HealthClient};
use tonic_reflection::pb::v1::{
    ServerReflectionRequest, server_reflection_client::ServerReflectionClient,
    server_reflection_request::MessageRequest,
};

use crate::harness::{Daemon, Home, LOGIN, Reply, assert_has, question};

fn request(source: Source) -> ResolveRequest {
    let page = Some(Page { source: Some(source) });
    ResolveRequest { description: "Sign in button".into(), page, ..Default::default() }
}

#[tokio::test]
async fn grpc_resolves_and_types_its_errors() {
    let home = Home::new();
    let daemon = Daemon::start(&home, &[]).await;
    let mut client = SelectorServiceClient::new(daemon.channel());
    let padded = format!("{LOGIN}<!--{}-->", "x".repeat(5 << 20));
    let first = client.resolve(request(Source::Html(padded))).await.unwrap().into_inner();
    let again = client.resolve(request(Source::DigestId(first.digest_id))).await.unwrap().into_inner();
    assert_eq!(again.matches[0].selector, "#sign-in");

    let status = client.resolve(request(Source::DigestId("0".repeat(32)))).await.unwrap_err();
    assert_eq!(status.code(), Code::FailedPrecondition);
    assert_eq!(status.metadata().get("selectord-error").unwrap(), ErrorKind::DigestExpired.as_str_name());
}

#[tokio::test]
async fn health_and_reflection_know_both_services() {
    let home = Home::new();
    let daemon = Daemon::start(&home, &[]).await;
    let list = ServerReflectionRequest {
        message_request: Some(MessageRequest::ListServices(String::new())),
        ..Default::default()
    };
    let mut reflection = ServerReflectionClient::new(daemon.channel());
    let mut replies = reflection.server_reflection_info(futures_util::stream::iter([list])).await.unwrap().into_inner();
    let listed = format!("{:?}", replies.message().await.unwrap());
    for service in ["selectord.v1.SelectorService", "selectord.v1.AdminService"] {
        assert_has(&listed, service);
        let health = HealthClient::new(daemon.channel()).check(HealthCheckRequest { service: service.into() }).await;
        assert_eq!(health.unwrap().into_inner().status(), ServingStatus::Serving);
    }
}

#[tokio::test]
async fn a_web_page_cannot_call_it() {
    let home = Home::configured("server.allowed_hosts = ['selectord.internal']");
    let daemon = Daemon::start(&home, &[]).await;
    let call = |path, name, value: &str| Reply::of(daemon.request(path).header(name, value).json(&json!({})));
    for path in ["/v1/admin/clear", "/inspector/Clear"] {
        for origin in ["https://page.example", "http://localhost:3000", "null"] {
            call(path, "origin", origin).await.error("PERMISSION_DENIED");
        }
        for host in ["page.example:7431", "localhost.page.example", "127.0.0.1.page.example"] {
            call(path, "host", host).await.error("PERMISSION_DENIED");
        }
        for host in ["localhost:7431", "[::1]:7431", "selectord.internal"] {
            call(path, "host", host).await.ok();
        }
        for content_type in ["text/plain", "text/plain; application/json", "application/x-www-form-urlencoded"] {
            call(path, "content-type", content_type).await.error("INVALID_REQUEST");
        }
        Reply::of(daemon.request(path)).await.error("INVALID_REQUEST");
    }
    call("/inspector/Clear", "origin", &format!("http://{}", daemon.address)).await.ok();
}

#[tokio::test]
async fn bad_json_is_explained() {
    let home = Home::new();
    let daemon = Daemon::start(&home, &[]).await;
    assert_has(&daemon.post("/v1/resolve", &json!({"descripton": "x"})).await.error("INVALID_REQUEST"), "descripton");
    let misplaced = daemon.post("/v1/resolve", &json!({"page": "x".repeat(1 << 20)})).await.error("INVALID_REQUEST");
    assert!(misplaced.len() < 1_000);
    assert_eq!(daemon.post("/v1/unknown", &json!({})).await.status, 404);
}

#[tokio::test]
async fn requests_show_in_the_metrics_and_under_their_id_in_the_log() {
    let home = Home::configured("log = { level = 'debug', format = 'json' }");
    let daemon = Daemon::start(&home, &[]).await;
    let traced = daemon.request("/v1/resolve").header("x-request-id", "job-7").json(&question("Help link"));
    assert_eq!(traced.send().await.unwrap().headers()["x-request-id"], "job-7");
    let metrics = daemon.metrics().await;
    assert_has(&metrics, r#"selectord_requests_total{rpc="Resolve",result="OK"} 1"#);
    assert_has(&metrics, r#"selectord_resolutions_total{outcome="OUTCOME_FOUND",source="SOURCE_LOCAL"} 1"#);

    let lines: Vec<Value> = daemon.stop().await.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(lines.iter().any(|line| line["span"]["id"] == "job-7" && line["result"] == "OK"), "{lines:?}");
}
