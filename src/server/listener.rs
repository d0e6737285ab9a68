//! Accepts connections, with or without TLS, and speaks HTTP/1 or HTTP/2 on each.

use std::{path::Path, sync::Arc, time::Duration};

use axum::Router;
use hyper_util::{
    rt::{TokioExecutor, TokioIo, TokioTimer},
    server::{
        conn::auto::Builder,
        graceful::{GracefulShutdown, Watcher},
    },
    service::TowerToHyperService,
};
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::{TcpListener, TcpStream},
    sync::Semaphore,
    time::{sleep, timeout},
};
use tokio_rustls::{
    TlsAcceptor,
    rustls::{
        ServerConfig,
        crypto::aws_lc_rs,
        pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
    },
};

use crate::{
    config::Tls,
    error::{Error, Result},
    input,
};

/// For a new connection's first byte or handshake.
const GREETING_TIME: Duration = Duration::from_secs(30);
/// After this much silence, an HTTP/1 connection is closed and an HTTP/2 one is pinged.
const QUIET_TIME: Duration = Duration::from_secs(300);
/// Large enough that a page arrives without waiting for window updates.
const HTTP2_WINDOW: u32 = 4 << 20;
const HTTP2_FRAME: u32 = 256 << 10;
/// Each HTTP/1 connection keeps its read buffer.
const HTTP1_BUFFER: usize = 128 << 10;

pub fn tls_acceptor(tls: &Tls) -> Result<Option<TlsAcceptor>> {
    let (Some(certificate), Some(key)) = (&tls.certificate, &tls.key) else { return Ok(None) };
    let not_pem = |path: &Path, what| Error::invalid(format!("{} holds no {what} in PEM form", path.display()));
    let chain = CertificateDer::pem_slice_iter(input::read_text(certificate)?.as_bytes()).collect();
    let chain = std::result::Result::ok(chain).filter(|chain: &Vec<_>| !chain.is_empty());
    let chain = chain.ok_or_else(|| not_pem(certificate, "certificate"))?;
    let secret = PrivateKeyDer::from_pem_slice(input::read_text(key)?.as_bytes());
    let secret = secret.map_err(|_| not_pem(key, "unencrypted private key"))?;
    let config = ServerConfig::builder_with_provider(aws_lc_rs::default_provider().into())
        .with_safe_default_protocol_versions()
        .and_then(|builder| builder.with_no_client_auth().with_single_cert(chain, secret));
    let mut config =
        config.map_err(|error| Error::invalid(format!("tls.key does not suit tls.certificate: {error}")))?;
    config.alpn_protocols = vec![b"h2".to_vec(), b"http/1.1".to_vec()];
    Ok(Some(Arc::new(config).into()))
}

/// Serves until it is dropped. The connections then live on until `connections` shuts them down.
pub async fn accept(
    listener: TcpListener,
    tls: Option<TlsAcceptor>,
    router: Router,
    max_connections: u32,
    connections: &GracefulShutdown,
) {
    let places = Arc::new(Semaphore::new(max_connections as usize));
    loop {
        let stream = match listener.accept().await {
            Ok((stream, _)) => stream,
            Err(error) => {
                tracing::warn!(%error, "cannot accept a connection");
                sleep(Duration::from_millis(100)).await;
                continue;
            }
        };
        let Ok(place) = places.clone().try_acquire_owned() else {
            tracing::warn!("a connection was turned away; raise server.max_connections");
            continue;
        };
        let connection = greet(stream, tls.clone(), router.clone(), connections.watcher());
        tokio::spawn(async move {
            connection.await;
            drop(place);
        });
    }
}

async fn greet(stream: TcpStream, tls: Option<TlsAcceptor>, router: Router, watcher: Watcher) {
    let _ = stream.set_nodelay(true);
    if let Some(tls) = tls {
        if let Ok(Ok(stream)) = timeout(GREETING_TIME, tls.accept(stream)).await {
            converse(stream, router, watcher).await;
        }
    } else if timeout(GREETING_TIME, stream.peek(&mut [0])).await.is_ok() {
        converse(stream, router, watcher).await;
    }
}

async fn converse(stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static, router: Router, watcher: Watcher) {
    let mut builder = Builder::new(TokioExecutor::new());
    builder.http1().timer(TokioTimer::new()).header_read_timeout(QUIET_TIME).max_buf_size(HTTP1_BUFFER);
    builder
        .http2()
        .timer(TokioTimer::new())
        .keep_alive_interval(QUIET_TIME)
        .auto_date_header(false)
        .max_concurrent_streams(1_024)
        .initial_stream_window_size(HTTP2_WINDOW)
        .initial_connection_window_size(HTTP2_WINDOW)
        .max_frame_size(HTTP2_FRAME);
    let connection = builder.serve_connection(TokioIo::new(stream), TowerToHyperService::new(router));
    if let Err(error) = watcher.watch(connection).await {
        tracing::debug!(%error, "a connection broke");
    }
}
