//! Everything that the one port serves.

use std::sync::Arc;

use axum::{
    Router,
    extract::{Request, State},
    middleware::{Next, from_fn_with_state},
    response::{IntoResponse, Response},
    routing::{get, post},
};
use http::HeaderMap;
use metrics_exporter_prometheus::PrometheusHandle;
use tonic_health::ServingStatus;

use super::{
    access::{Grant, credentials},
    admission::Framing,
    exchange::{Api, GRPC},
    guard, inspector,
    rpc::{Rpc, Visitor, visit_all},
    status::refusal,
};
use crate::{
    config::Right,
    error::{Error, ErrorKind, Result},
    proto::{DESCRIPTORS, admin_service_server, selector_service_server},
};

pub type Shared = State<Arc<Api>>;

pub async fn router(api: Arc<Api>, metrics: PrometheusHandle) -> Router {
    let (reporter, health) = tonic_health::server::health_reporter();
    for service in [selector_service_server::SERVICE_NAME, admin_service_server::SERVICE_NAME] {
        reporter.set_service_status(service, ServingStatus::Serving).await;
    }
    let reflection = || {
        tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(DESCRIPTORS)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
    };
    let built = "the build wrote these descriptors";
    let reflection = Router::new()
        .route_service("/grpc.reflection.v1.ServerReflection/{*rpc}", reflection().build_v1().expect(built))
        .route_service("/grpc.reflection.v1alpha.ServerReflection/{*rpc}", reflection().build_v1alpha().expect(built))
        .route_layer(from_fn_with_state(api.clone(), require_token));

    let mut rpcs = RpcRoutes(Router::new());
    visit_all(&mut rpcs);
    rpcs.0
        .merge(reflection)
        .merge(inspector::router())
        .route_service("/grpc.health.v1.Health/{*rpc}", health)
        .route("/healthz", get("ok\n"))
        .route("/metrics", get(move |api: Shared, headers: HeaderMap| render_metrics(api, headers, metrics)))
        .fallback(unknown_route)
        .layer(from_fn_with_state(api.clone(), keep_pages_out))
        .with_state(api)
}

struct RpcRoutes(Router<Arc<Api>>);

impl Visitor for RpcRoutes {
    fn visit<R: Rpc>(&mut self) {
        for (path, framing) in [(R::GRPC_PATH, Framing::Grpc), (R::JSON_PATH, Framing::Whole)] {
            let handler = move |State(api): Shared, request: Request| async move {
                let grant = bearer(&api, request.headers()).and_then(|grant| grant.require(R::RIGHT));
                api.answer::<R>(request, framing, grant).await
            };
            self.0 = std::mem::take(&mut self.0).route(path, post(handler));
        }
    }
}

fn bearer<'a>(api: &'a Api, headers: &HeaderMap) -> Result<&'a Grant> {
    api.access.identify(credentials(headers, "Bearer"))
}

fn framing(headers: &HeaderMap) -> Framing {
    if guard::has_content_type(headers, GRPC) { Framing::Grpc } else { Framing::Whole }
}

async fn keep_pages_out(State(api): Shared, request: Request, next: Next) -> Response {
    match guard::check_source(&request, api.allowed_hosts.as_deref()) {
        Ok(()) => {
            api.admission.note_activity();
            next.run(request).await
        }
        Err(error) => refusal(error, framing(request.headers())),
    }
}

async fn require_token(State(api): Shared, request: Request, next: Next) -> Response {
    match bearer(&api, request.headers()) {
        Ok(_) => next.run(request).await,
        Err(error) => refusal(error, framing(request.headers())),
    }
}

async fn render_metrics(State(api): Shared, headers: HeaderMap, metrics: PrometheusHandle) -> Response {
    if let Err(error) = bearer(&api, &headers).and_then(|grant| grant.require(Right::Metrics)) {
        return refusal(error, Framing::Whole);
    }
    metrics::gauge!("selectord_requests_in_progress").set(api.admission.in_progress() as f64);
    metrics.render().into_response()
}

async fn unknown_route(headers: HeaderMap) -> Response {
    let message = "there is no such route; try POST /v1/resolve, or open /inspector/";
    match framing(&headers) {
        Framing::Grpc => tonic::Status::unimplemented("this daemon has no such RPC").into_http(),
        Framing::Whole => refusal(Error::new(ErrorKind::NoSuchEntry, message), Framing::Whole),
    }
}
