//! Limits and queues: a quick, clear refusal, after which the daemon goes on.

use selectord::{
    internals::sent_error,
    proto::{self, ErrorKind, page::Source, selector_service_client::SelectorServiceClient},
};
use serde_json::json;
use tokio::{io::AsyncWriteExt, net::TcpStream};

use crate::harness::{Daemon, Home, LOGIN, Reply, assert_has, eventually, question, with};

/// Sends the head of a request and withholds its body.
async fn stall(daemon: &Daemon, length: usize) -> TcpStream {
    let mut stream = TcpStream::connect(&daemon.address).await.unwrap();
    let head = "POST /v1/resolve HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/json\r\ncontent-length:";
    stream.write_all(format!("{head} {length}\r\n\r\n").as_bytes()).await.unwrap();
    stream
}

#[tokio::test]
async fn each_limit_is_refused_by_name() {
    let home = Home::new();
    let daemon = Daemon::start(&home, &[]).await;
    let page = |html: String| json!({"page": {"html": html}});
    let attributes: String = (0..100_000).map(|n| format!(" a{n}")).collect();
    for (fields, cause) in [
        (page("x".repeat(33 << 20)), "limits.page_bytes"),
        (page("x".repeat(70 << 20)), "limits.page_bytes"),
        (page("<div>".repeat(100_000)), "limits.depth"),
        (page(format!("<p{attributes}>")), "limits.attributes"),
        (json!({"description": "word ".repeat(10_000)}), "limits.description"),
        (json!({"namespace": "n".repeat(257)}), "namespace is longer"),
        (json!({"page": {"digest": {"frames": vec![json!({}); 300_000]}}}), "strings and messages"),
        (json!({"page": {"digest": {"depths": vec![1; 2_100_000]}}}), "over gRPC"),
    ] {
        let request = daemon.request("/v1/resolve").json(&with(question("Help link"), fields));
        assert_has(&Reply::of(request).await.error("LIMIT_EXCEEDED"), cause);
        assert_eq!(daemon.resolve(&question("Help link")).await["outcome"], "OUTCOME_FOUND");
    }
}

#[tokio::test]
async fn punctuation_inside_a_page_is_not_counted_against_the_request() {
    let home = Home::new();
    let html = format!("{LOGIN}<!--{}-->", r#"\",,,,,,,,{"#.repeat(300_000));
    let request = with(question("Help link"), json!({"page": {"html": html}}));
    assert_eq!(Daemon::start(&home, &[]).await.resolve(&request).await["outcome"], "OUTCOME_FOUND");
}

#[tokio::test]
async fn grpc_messages_are_bounded_before_they_are_decoded() {
    let home = Home::new();
    let daemon = Daemon::start(&home, &[]).await;
    let mut client = SelectorServiceClient::new(daemon.channel());
    let swarm = proto::DomDigest { frames: vec![Default::default(); 300_000], ..Default::default() };
    for (source, cause) in [(Source::Html("x".repeat(70 << 20)), "larger than"), (Source::Digest(swarm), "messages")] {
        let request = proto::ResolveRequest { page: Some(proto::Page { source: Some(source) }), ..Default::default() };
        let error = sent_error(&client.resolve(request).await.unwrap_err()).unwrap();
        assert_eq!(error.kind, ErrorKind::LimitExceeded);
        assert_has(&error.message, cause);
    }
}

#[tokio::test]
async fn a_full_queue_refuses_while_health_answers() {
    let home = Home::configured("server.max_requests = 2");
    let daemon = Daemon::start(&home, &[]).await;
    let stalled = [stall(&daemon, 10).await, stall(&daemon, 10).await];
    daemon.until_in_progress(2).await;
    assert_has(&daemon.post("/v1/resolve", &question("Help link")).await.error("OVERLOADED"), "server.max_requests");
    Reply::of(daemon.get("/healthz")).await.ok();
    drop(stalled);
    daemon.until_in_progress(0).await;
    daemon.resolve(&question("Help link")).await;
}

#[tokio::test]
async fn full_memory_refuses_large_requests_until_a_stalled_one_times_out() {
    let home = Home::configured("server.timeout_seconds = 5");
    let daemon = Daemon::start(&home, &[]).await;
    let large = with(question("Help link"), json!({"page": {"html": " ".repeat(2 << 20)}}));
    let _stalled = [stall(&daemon, 60 << 20).await, stall(&daemon, 35 << 20).await];
    daemon.until_in_progress(2).await;
    assert_has(&daemon.post("/v1/resolve", &large).await.error("OVERLOADED"), "server.request_memory");
    daemon.resolve(&question("Help link")).await;
    eventually("memory is free", async || daemon.post("/v1/resolve", &large).await.status == 200).await;
}
