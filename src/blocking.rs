//! Keeps work that blocks off the async runtime.

use tokio_util::task::AbortOnDropHandle;

use crate::error::{Error, ErrorKind, Result};

/// Runs `work` on the blocking pool. A panic fails that request alone. Work that has not begun when the
/// future is dropped never runs, so abandoned requests leave no queue behind.
pub async fn run<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    let span = tracing::Span::current();
    let finished = AbortOnDropHandle::new(tokio::task::spawn_blocking(move || span.in_scope(work))).await;
    finished.unwrap_or_else(|_| Err(Error::new(ErrorKind::Internal, "a bug stopped this request; please report it")))
}
