//! The daemon's stats: checks at start, housekeeping, and a shutdown that finishes the requests in progress.

use std::{
    net::{SocketAddr, ToSocketAddrs},
    sync::Arc,
    time::Duration,
};

use hyper_util::server::graceful::GracefulShutdown;
use metrics_exporter_prometheus::PrometheusHandle;
use tokio::{net::TcpSocket, time::sleep};
use tokio_rustls::TlsAcceptor;

use super::{
    access::Access,
    address,
    claim::{Claim, claim},
    exchange::Api,
    listener, routes, telemetry,
};
use crate::{
    blocking,
    cache::store::create_private_dir,
    config::{Config, Mode, environment},
    error::{Error, ErrorKind, Result},
    resolver::Resolver,
};

const HOUSEKEEPING_INTERVAL: Duration = Duration::from_secs(3);
const SHUTDOWN_TIME: Duration = Duration::from_secs(30);
/// For the last replies to leave, after which idle connections are not waited for.
const FAREWELL_TIME: Duration = Duration::from_millis(500);
const BACKLOG: u32 = 1_024;
/// Threads that only wait for Redis.
const NETWORK_WORKERS: usize = 16;

/// The settings that only a daemon needs, checked.
pub struct Frontage {
    address: SocketAddr,
    access: Access,
    tls: Option<TlsAcceptor>,
}

impl Frontage {
    pub fn new(config: &Config) -> Result<Self> {
        let (access, tls) = (Access::new(&config.tokens, &environment), listener::tls_acceptor(&config.tls));
        match (listen_address(config), access, tls) {
            (Ok(address), Ok(access), Ok(tls)) => Ok(Self { address, access, tls }),
            (address, access, tls) => {
                let problems = [address.err(), access.err(), tls.err()].into_iter().flatten();
                Err(Error::invalid(problems.map(|error| error.message).collect::<Vec<_>>().join("\n")))
            }
        }
    }

    /// A risk that is not ground for refusal.
    pub fn caution(&self) -> Option<&'static str> {
        let is_exposed = !self.address.ip().is_loopback() && self.tls.is_none();
        is_exposed.then_some("tokens and pages cross the network in the clear; set [tls], or end TLS at a proxy")
    }
}

fn listen_address(config: &Config) -> Result<SocketAddr> {
    let listen = &config.listen;
    let address = listen.to_socket_addrs().ok().and_then(|addresses| addresses.min_by_key(SocketAddr::is_ipv6));
    let address = address.ok_or_else(|| Error::invalid(format!("cannot listen on {listen}: no such host")))?;
    if !address.ip().is_loopback() && config.tokens.is_empty() {
        return Err(Error::invalid(format!(
            "listening on {listen} would let other machines in without a token; add [[tokens]] to the configuration"
        )));
    }
    Ok(address)
}

/// Runs the daemon until a signal comes, or until it has been idle for long enough.
pub fn serve(config: &Config) -> Result<()> {
    let frontage = Frontage::new(config)?;
    let (settings, chain) = (config.settings()?, config.model_chain()?);
    if config.mode == Mode::Live {
        chain.check_environment()?;
    }
    let metrics = telemetry::install(config.log)?;
    create_private_dir(&config.data_dir)?;
    let store = match claim(config)? {
        Claim::Store(store) => store,
        Claim::Daemon(address) => {
            let directory = config.data_dir.display();
            return Err(Error::store(format!(
                "a daemon at {address} already holds {directory}; stop it, or use another --data-dir"
            )));
        }
    };
    for caution in frontage.caution().into_iter().chain(store.caution()) {
        tracing::warn!("{caution}");
    }

    // Each worker may hold a page that it is parsing, so their number bounds memory.
    let cores = std::thread::available_parallelism().map_or(2, usize::from);
    let workers = config.server.workers.unwrap_or(2 * cores + if store.is_shared() { NETWORK_WORKERS } else { 1 });
    let runtime = tokio::runtime::Builder::new_multi_thread().max_blocking_threads(workers).enable_all().build();
    let runtime = runtime.map_err(|error| Error::new(ErrorKind::Internal, format!("cannot start threads: {error}")))?;
    let resolver = runtime.block_on(async { Resolver::new(settings, store, chain) })?;
    runtime.block_on(run(config, frontage, resolver.clone(), metrics))?;
    runtime.shutdown_timeout(SHUTDOWN_TIME);
    resolver.flush()?;
    tracing::info!("stopped");
    Ok(())
}

async fn run(config: &Config, frontage: Frontage, resolver: Resolver, metrics: PrometheusHandle) -> Result<()> {
    let Frontage { address, access, tls } = frontage;
    let (socket, address) = bind(address).map_err(|error| {
        Error::invalid(format!("cannot listen on {address}: {error}; choose another address with --listen"))
    })?;
    let api = Arc::new(Api::new(config, resolver, access));
    let router = routes::router(api.clone(), metrics.clone()).await;
    let mut signals = Signals::listen();
    let published = address::publish(&config.data_dir, address)?;
    let scheme = if tls.is_some() { "https" } else { "http" };
    tracing::info!(%address, inspector = %format!("{scheme}://{address}/inspector/"), "listening");

    let connections = GracefulShutdown::new();
    tokio::select! {
        () = listener::accept(socket, tls, router, config.server.max_connections, &connections) => {}
        () = keep_house(&api, &metrics) => {}
        () = become_idle(&api, config.server.idle_exit_seconds) => tracing::info!("stopping: idle"),
        () = signals.next() => tracing::info!("stopping: signal"),
    }
    drop(published);
    tokio::select! {
        () = connections.shutdown() => {}
        () = async { api.admission.drain().await; sleep(FAREWELL_TIME).await } => {}
        () = sleep(SHUTDOWN_TIME) => tracing::warn!("requests in progress were dropped"),
        () = signals.next() => {}
    }
    Ok(())
}

fn bind(address: SocketAddr) -> std::io::Result<(tokio::net::TcpListener, SocketAddr)> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    let bound = socket.local_addr()?;
    Ok((socket.listen(BACKLOG)?, bound))
}

async fn keep_house(api: &Api, metrics: &PrometheusHandle) {
    let mut last_error = None;
    loop {
        sleep(HOUSEKEEPING_INTERVAL).await;
        let (resolver, metrics) = (api.resolver.clone(), metrics.clone());
        let error = blocking::run(move || {
            metrics.run_upkeep();
            resolver.maintain()
        });
        let error = error.await.err();
        metrics::gauge!("selectord_store_up").set(u8::from(error.is_none()));
        match &error {
            _ if error == last_error => {}
            Some(error) => tracing::error!(%error, "housekeeping failed"),
            None => tracing::info!("the store works again"),
        }
        last_error = error;
    }
}

async fn become_idle(api: &Api, seconds: Option<f64>) {
    let Some(allowed) = seconds.map(Duration::from_secs_f64) else { return std::future::pending().await };
    while let Some(left) = allowed.checked_sub(api.admission.idle_time()) {
        sleep(left).await;
    }
}

/// Ctrl-C, and SIGTERM where there is one.
struct Signals {
    #[cfg(unix)]
    streams: [tokio::signal::unix::Signal; 2],
}

impl Signals {
    #[cfg(unix)]
    fn listen() -> Self {
        use tokio::signal::unix::{SignalKind, signal};
        let kinds = [SignalKind::interrupt(), SignalKind::terminate()];
        Self { streams: kinds.map(|kind| signal(kind).expect("these signals can always be caught")) }
    }

    #[cfg(unix)]
    async fn next(&mut self) {
        let [interrupt, terminate] = &mut self.streams;
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    }

    #[cfg(not(unix))]
    fn listen() -> Self {
        Self {}
    }

    #[cfg(not(unix))]
    async fn next(&mut self) {
        if tokio::signal::ctrl_c().await.is_err() {
            std::future::pending().await
        }
    }
}
