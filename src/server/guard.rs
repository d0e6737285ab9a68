//! Keeps web pages out. A page can reach loopback by a form, by `fetch`, or under a name of its own that resolves
//! there. The first cannot send a JSON or gRPC content type, the second sends `Origin`, and the third its `Host`.

use std::net::IpAddr;

use axum::extract::Request;
use http::{
    HeaderMap,
    header::{CONTENT_TYPE, HOST, ORIGIN},
};

use super::inspector;
use crate::error::{Error, ErrorKind, Result};

/// `allowed_hosts` is `None` when tokens make the name irrelevant: no page has one.
pub fn check_source(request: &Request, allowed_hosts: Option<&[String]>) -> Result<()> {
    let header = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or("?"));
    let authority = request.uri().authority().map(|authority| authority.as_str()).or(header(HOST)).unwrap_or_default();
    let host = match authority.strip_prefix('[') {
        Some(rest) => rest.split(']').next(),
        None => authority.split(':').next(),
    };
    let host = host.unwrap_or_default();
    let is_loopback = host.eq_ignore_ascii_case("localhost") || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback());
    if !is_loopback && allowed_hosts.is_some_and(|names| !names.iter().any(|name| name.eq_ignore_ascii_case(host))) {
        let message = "this daemon answers only to loopback names; add the name to server.allowed_hosts";
        return Err(Error::new(ErrorKind::PermissionDenied, message));
    }
    let is_inspector = |origin: &str| {
        request.uri().path().starts_with(inspector::PATH)
            && origin.split_once("://").is_some_and(|(_, own)| own.eq_ignore_ascii_case(authority))
    };
    match header(ORIGIN) {
        Some(origin) if !is_inspector(origin) => {
            Err(Error::new(ErrorKind::PermissionDenied, "web pages may not call this daemon; send no Origin header"))
        }
        _ => Ok(()),
    }
}

/// Whether the content type is `wanted`, with or without a suffix or parameters.
pub fn has_content_type(headers: &HeaderMap, wanted: &str) -> bool {
    let given = headers.get(CONTENT_TYPE).and_then(|value| value.to_str().ok()).unwrap_or_default();
    given.split([';', '+']).next().is_some_and(|essence| essence.trim().eq_ignore_ascii_case(wanted))
}

pub fn check_content_type(headers: &HeaderMap, wanted: &str) -> Result<()> {
    if has_content_type(headers, wanted) {
        return Ok(());
    }
    Err(Error::invalid(format!("send the header `content-type: {wanted}`")))
}
