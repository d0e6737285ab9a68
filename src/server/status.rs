//! How an error crosses the wire, both ways.

use axum::{
    Json,
    response::{IntoResponse, Response},
};
use http::StatusCode;
use tonic::{Code, Status, metadata::MetadataValue};

use super::admission::Framing;
use crate::{
    error::{Error, ErrorKind},
    proto::ErrorReply,
};

const KIND_TRAILER: &str = "selectord-error";
/// Clients refuse trailers past 8 KiB, and percent-encoding can triple a message.
const MESSAGE_BYTES: usize = 2_400;

fn codes(kind: ErrorKind) -> (Code, StatusCode) {
    use ErrorKind::*;
    match kind {
        InvalidRequest | InvalidSelector => (Code::InvalidArgument, StatusCode::BAD_REQUEST),
        LimitExceeded => (Code::ResourceExhausted, StatusCode::PAYLOAD_TOO_LARGE),
        DigestExpired => (Code::FailedPrecondition, StatusCode::GONE),
        ReplayMiss | Mismatch => (Code::FailedPrecondition, StatusCode::PRECONDITION_FAILED),
        ModelsFailed => (Code::Unavailable, StatusCode::BAD_GATEWAY),
        StoreFailed => (Code::Unavailable, StatusCode::SERVICE_UNAVAILABLE),
        KeyConflict => (Code::AlreadyExists, StatusCode::CONFLICT),
        NoSuchEntry => (Code::NotFound, StatusCode::NOT_FOUND),
        Unauthenticated => (Code::Unauthenticated, StatusCode::UNAUTHORIZED),
        PermissionDenied => (Code::PermissionDenied, StatusCode::FORBIDDEN),
        Overloaded => (Code::ResourceExhausted, StatusCode::TOO_MANY_REQUESTS),
        DeadlineExceeded => (Code::DeadlineExceeded, StatusCode::GATEWAY_TIMEOUT),
        Internal | Unspecified => (Code::Internal, StatusCode::INTERNAL_SERVER_ERROR),
    }
}

pub fn refusal(error: Error, framing: Framing) -> Response {
    let (code, status) = codes(error.kind);
    match framing {
        Framing::Whole => (status, Json(ErrorReply { kind: error.kind.into(), error: error.message })).into_response(),
        Framing::Grpc => {
            let mut status = Status::new(code, &error.message[..error.message.floor_char_boundary(MESSAGE_BYTES)]);
            status.metadata_mut().insert(KIND_TRAILER, MetadataValue::from_static(error.kind.as_str_name()));
            status.into_http()
        }
    }
}

/// The error that a daemon sent. `None` means that the call failed on its way.
pub fn sent_error(status: &Status) -> Option<Error> {
    let kind = ErrorKind::from_str_name(status.metadata().get(KIND_TRAILER)?.to_str().ok()?);
    Some(Error::new(kind.unwrap_or(ErrorKind::Internal), status.message()))
}
