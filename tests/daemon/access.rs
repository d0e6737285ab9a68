//! Tokens, rights, namespaces and TLS.

use futures_util::{FutureExt, future::LocalBoxFuture};
use http::uri::PathAndQuery;
use prost::Message;
use selectord::{
    internals::{Right, Rpc, Visitor, sent_error, visit_all},
    proto::{DESCRIPTORS, ErrorKind},
};
use serde_json::{Value, json};
use tonic::client::Grpc;
use tonic_prost::ProstCodec;

use crate::harness::{Daemon, Home, Reply, assert_has, question, with};

const CLIENT: &str = "client-of-shop-0123456789";
const ADMIN: &str = "admin-of-shop-0123456789";
const RIVAL: &str = "both-rights-of-bank-0123456789";
const SCRAPER: &str = "metrics-only-0123456789";

fn guarded_home() -> Home {
    let home = Home::configured(&format!(
        r#"tokens = [
            {{ name = "client", token_env = "CLIENT", namespaces = ["shop"] }},
            {{ name = "admin", token_file = "admin.token", rights = ["admin"], namespaces = ["shop"] }},
            {{ name = "rival", token = "{RIVAL}", rights = ["client", "admin"], namespaces = ["bank"] }},
            {{ name = "scraper", token = "{SCRAPER}", rights = ["metrics"] }},
        ]"#
    ));
    home.write("admin.token", format!("{ADMIN}\r\n"));
    home.env("CLIENT", CLIENT)
}

async fn post(daemon: &Daemon, token: &str, path: &str, body: Value) -> Reply {
    Reply::of(daemon.request(path).bearer_auth(token).json(&body)).await
}

/// Collects a call of every RPC in the namespace "shop", as gRPC and as JSON.
#[derive(Default)]
struct Calls(Vec<ShopCall>);

type GrpcCall = dyn Fn(&Daemon, Option<&str>) -> LocalBoxFuture<'static, Option<ErrorKind>>;

struct ShopCall {
    name: &'static str,
    right: Right,
    json: (&'static str, Value),
    grpc: Box<GrpcCall>,
}

impl Visitor for Calls {
    fn visit<R: Rpc>(&mut self) {
        let mut message = R::default();
        *message.namespace() = "shop".into();
        let json = (R::JSON_PATH, serde_json::to_value(&message).unwrap());
        let grpc = Box::new(move |daemon: &Daemon, token: Option<&str>| {
            let mut request = tonic::Request::new(message.clone());
            if let Some(token) = token {
                request.metadata_mut().insert("authorization", format!("Bearer {token}").parse().unwrap());
            }
            let mut client = Grpc::new(daemon.channel());
            FutureExt::boxed_local(async move {
                client.ready().await.unwrap();
                let codec = ProstCodec::<R, R::Response>::default();
                let answer = client.unary(request, PathAndQuery::from_static(R::GRPC_PATH), codec).await;
                answer.err().map(|status| sent_error(&status).unwrap().kind)
            })
        });
        self.0.push(ShopCall { name: R::NAME, right: R::RIGHT, json, grpc });
    }
}

#[tokio::test]
async fn every_rpc_refuses_no_token_the_wrong_rights_and_another_namespace() {
    let home = guarded_home();
    let daemon = Daemon::start(&home, &[]).await;
    let mut calls = Calls::default();
    visit_all(&mut calls);
    let files = prost_types::FileDescriptorSet::decode(DESCRIPTORS).unwrap().file;
    let declared = files.iter().flat_map(|file| &file.service).flat_map(|service| &service.method);
    assert_eq!(calls.0.len(), declared.count());

    for ShopCall { name, right, json: (path, body), grpc } in &calls.0 {
        let (proper, improper) = if *right == Right::Client { (CLIENT, ADMIN) } else { (ADMIN, CLIENT) };
        for (token, kind) in [
            (None, ErrorKind::Unauthenticated),
            (Some("not-a-known-token-0123456789"), ErrorKind::Unauthenticated),
            (Some(improper), ErrorKind::PermissionDenied),
            (Some(SCRAPER), ErrorKind::PermissionDenied),
            (Some(RIVAL), ErrorKind::PermissionDenied),
        ] {
            assert_eq!(grpc(&daemon, token).await, Some(kind), "{name} with {token:?}");
            let by_json = async |path: &str| {
                let request = token.into_iter().fold(daemon.request(path), |request, token| request.bearer_auth(token));
                Reply::of(request.json(body)).await
            };
            assert_eq!(by_json(path).await.body["kind"], kind.as_str_name(), "{path} with {token:?}");
            if token != Some(ADMIN) {
                assert!(matches!(by_json(&format!("/inspector/{name}")).await.status, 401 | 403 | 404), "{name}");
            }
        }
        let refused = [Some(ErrorKind::Unauthenticated), Some(ErrorKind::PermissionDenied)];
        assert!(!refused.contains(&grpc(&daemon, Some(proper)).await), "{name}");
    }
}

#[tokio::test]
async fn only_health_is_open() {
    let home = guarded_home();
    let daemon = Daemon::start(&home, &[]).await;
    assert_eq!(Reply::of(daemon.get("/healthz")).await.status, 200);
    for (path, token) in [("/metrics", SCRAPER), ("/inspector/", ADMIN), ("/inspector/inspector.js", ADMIN)] {
        Reply::of(daemon.get(path)).await.error("UNAUTHENTICATED");
        Reply::of(daemon.get(path).bearer_auth(CLIENT)).await.error("PERMISSION_DENIED");
        Reply::of(daemon.get(path).bearer_auth(token)).await.ok();
    }
    for version in ["v1", "v1alpha"] {
        let path = format!("/grpc.reflection.{version}.ServerReflection/ServerReflectionInfo");
        Reply::of(daemon.request(&path)).await.error("UNAUTHENTICATED");
    }
    let as_password = |path| Reply::of(daemon.request(path).basic_auth("", Some(ADMIN)).json(&json!({})));
    as_password("/inspector/List").await.ok();
    as_password("/v1/admin/list").await.error("UNAUTHENTICATED");
    assert!(!daemon.stop().await.contains("0123456789"));
}

#[tokio::test]
async fn nothing_crosses_a_namespace() {
    let home = guarded_home();
    let daemon = Daemon::start(&home, &[]).await;
    let pin = post(&daemon, CLIENT, "/v1/pin", with(question("mine"), json!({"selector": "#help"}))).await.ok();
    let rival = |path, body| post(&daemon, RIVAL, path, body);

    let by_digest = with(question("Help link"), json!({"page": {"digestId": pin["digestId"]}}));
    rival("/v1/resolve", by_digest.clone()).await.error("DIGEST_EXPIRED");
    for path in ["/v1/admin/show", "/v1/admin/keep", "/v1/admin/lift"] {
        rival(path, json!({"id": pin["entryId"]})).await.error("NO_SUCH_ENTRY");
    }
    rival("/v1/report", json!({"entryId": pin["entryId"], "verdict": "VERDICT_WRONG"})).await.error("NO_SUCH_ENTRY");
    assert_eq!(rival("/v1/admin/list", json!({})).await.ok(), json!({}));
    assert!(!rival("/v1/admin/export", json!({})).await.ok().to_string().contains("mine"));
    assert!(!rival("/v1/admin/stats", json!({})).await.ok().to_string().contains("shop"));
    assert_eq!(rival("/v1/admin/clear", json!({"pins": true})).await.ok(), json!({}));

    let export = post(&daemon, ADMIN, "/v1/admin/export", json!({})).await.ok();
    let forged = export["contents"].as_str().unwrap().replace("mine", "planted");
    assert_eq!(rival("/v1/admin/import", json!({"contents": forged})).await.ok()["imported"], "1");
    assert_eq!(post(&daemon, ADMIN, "/v1/admin/export", json!({})).await.ok(), export);
    post(&daemon, CLIENT, "/v1/resolve", by_digest).await.ok();
}

#[tokio::test]
async fn the_command_line_sends_its_token() {
    let home = guarded_home();
    let _daemon = Daemon::start(&home, &[]).await;
    assert_has(&home.run(&["cache", "list"]).await.error(), "SELECTORD_TOKEN");
    assert_eq!(home.env("SELECTORD_TOKEN", ADMIN).run(&["cache", "list"]).await.ok(), "no entries\n");
}

#[tokio::test]
async fn weak_access_is_refused_at_start() {
    let exposed = Home::new().run(&["serve", "--listen", "0.0.0.0:0"]).await.error();
    assert_has(&exposed, "without a token");
    let home = Home::configured("tokens = [{ token = 'short' }, { name = 'ci', token_env = 'UNSET' }]");
    let message = home.run(&["serve", "--listen", "127.0.0.1:0"]).await.error();
    assert_has(&message, "16 or more");
    assert_has(&message, "UNSET is not set");
}

#[tokio::test]
async fn tls_carries_grpc_and_json() {
    let identity = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    let home = Home::configured("tls = { certificate = 'cert.pem', key = 'key.pem' }");
    home.write("cert.pem", identity.cert.pem());
    home.write("key.pem", identity.signing_key.serialize_pem());
    let daemon = Daemon::start(&home, &[]).await;
    let server = format!("https://{}", daemon.address);

    let trusted = [reqwest::Certificate::from_der(identity.cert.der()).unwrap()];
    let client = reqwest::Client::builder().no_proxy().tls_certs_only(trusted).build().unwrap();
    Reply::of(client.post(format!("{server}/v1/resolve")).json(&question("Help link"))).await.ok();
    let args = ["resolve", "login.html", "Help link", "--server", &server, "--ca", "cert.pem"];
    assert_eq!(home.run(&args).await.ok(), "#help\n");
    assert_has(&home.run(&args[..5]).await.error(), "--ca");
    assert_has(&home.run(&args[..3]).await.error(), "https://");
}
