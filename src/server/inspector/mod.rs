//! The inspector: one page, and the RPCs again under its path, where all of them need the admin right.
//!
//! A browser cannot put a bearer token on a navigation, so here, and only here, the token may also come as the
//! password of HTTP Basic authentication.

use std::sync::Arc;

use axum::{
    Router,
    extract::{Request, State},
    response::{IntoResponse, Redirect, Response},
    routing::{get, post},
};
use base64::prelude::{BASE64_STANDARD, Engine};
use http::{HeaderMap, HeaderValue, StatusCode, header};

use super::{
    access::{Grant, credentials},
    admission::Framing,
    exchange::Api,
    routes::Shared,
    rpc::{Rpc, Visitor, visit_all},
    status::refusal,
};
use crate::{config::Right, error::Result};

pub const PATH: &str = "/inspector/";

/// The frame that shows a pasted page inherits this, so that page loads nothing.
const POLICY: &str = "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'unsafe-inline'; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
const PAGE: &str = concat!(include_str!("index.html"), "<style>\n", include_str!("inspector.css"), "</style>\n");
const SCRIPT: &str = include_str!("inspector.js");
/// The client RPCs that the page needs.
const CLIENT_RPCS: [&str; 3] = ["Resolve", "Pin", "Report"];

pub fn router() -> Router<Arc<Api>> {
    let asset = |content_type, contents| get(move |api, headers| serve_asset(api, headers, content_type, contents));
    let mut routes = Routes(Router::new());
    visit_all(&mut routes);
    routes
        .0
        .route("/inspector", get(Redirect::temporary(PATH)))
        .route(PATH, asset("text/html; charset=utf-8", PAGE))
        .route("/inspector/inspector.js", asset("text/javascript; charset=utf-8", SCRIPT))
}

struct Routes(Router<Arc<Api>>);

impl Visitor for Routes {
    fn visit<R: Rpc>(&mut self) {
        if R::RIGHT == Right::Admin || CLIENT_RPCS.contains(&R::NAME) {
            let handler = |State(api): Shared, request: Request| async move {
                let grant = admin(&api, request.headers());
                api.answer::<R>(request, Framing::Whole, grant).await
            };
            self.0 = std::mem::take(&mut self.0).route(&format!("{PATH}{}", R::NAME), post(handler));
        }
    }
}

fn admin<'a>(api: &'a Api, headers: &HeaderMap) -> Result<&'a Grant> {
    let basic = credentials(headers, "Basic").and_then(|encoded| BASE64_STANDARD.decode(encoded).ok());
    let password = basic.as_ref().and_then(|pair| pair.splitn(2, |&byte| byte == b':').nth(1));
    api.access.identify(password.or(credentials(headers, "Bearer")))?.require(Right::Admin)
}

async fn serve_asset(
    State(api): Shared,
    headers: HeaderMap,
    content_type: &'static str,
    contents: &'static str,
) -> Response {
    if let Err(error) = admin(&api, &headers) {
        // Asking again also after a token with the wrong rights lets the user give another.
        let challenge = [(header::WWW_AUTHENTICATE, HeaderValue::from_static("Basic realm=\"selectord\""))];
        return (StatusCode::UNAUTHORIZED, challenge, refusal(error, Framing::Whole)).into_response();
    }
    let headers = [
        (header::CONTENT_TYPE, content_type),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::X_DNS_PREFETCH_CONTROL, "off"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    (headers, contents).into_response()
}
