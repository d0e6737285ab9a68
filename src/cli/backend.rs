//! Where a command's calls go: to the daemon if there is one, and otherwise to a resolver in this process.

use std::{path::Path, sync::Arc, time::Duration};

use http::uri::PathAndQuery;
use tonic::{
    Request,
    client::Grpc,
    metadata::AsciiMetadataValue,
    transport::{Certificate, Channel, ClientTlsConfig, Endpoint},
};
use tonic_health::pb::{HealthCheckRequest, health_client::HealthClient};
use tonic_prost::ProstCodec;

use super::{args::Target, output::progress};
use crate::{
    cache::store::{MemoryStore, Store},
    config::{Config, Mode, environment},
    error::{Error, ErrorKind, Result, root_cause},
    input,
    proto::{self, ResolveRequest},
    resolver::Resolver,
    server::{Claim, Rpc, address, claim, sent_error},
};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// A call that takes longer than this gets a spinner.
const SPINNER_AFTER: Duration = Duration::from_millis(400);

pub enum Backend {
    Local(Resolver),
    Remote(Remote),
}

#[derive(Clone)]
pub struct Remote {
    address: String,
    channel: Channel,
    authorization: Option<AsciiMetadataValue>,
}

impl Backend {
    /// For work that leaves the data directory alone: reading a page, or replaying given fixtures.
    pub async fn without_store(config: &Config, place: &Target) -> Result<Self> {
        match place.server {
            Some(_) => Self::open(config, place).await,
            None => Self::local(config, Arc::new(MemoryStore::default())),
        }
    }

    pub async fn open(config: &Config, place: &Target) -> Result<Self> {
        if let Some(address) = &place.server {
            return Remote::connect(address, place.ca.as_deref()).await.map(Self::Remote);
        }
        loop {
            match claim(config)? {
                Claim::Store(store) => return Self::local(config, store),
                Claim::Daemon(address) => match Remote::connect(&address, None).await {
                    // It stopped in the meantime.
                    Err(_) if address::find(&config.data_dir).as_ref() != Some(&address) => {}
                    connected => return connected.map(Self::Remote),
                },
            }
        }
    }

    fn local(config: &Config, store: Arc<dyn Store>) -> Result<Self> {
        Resolver::new(config.settings()?, store, config.model_chain()?).map(Self::Local)
    }

    pub async fn call<R: Rpc>(&self, request: R) -> Result<R::Response> {
        match self {
            Self::Local(resolver) => request.run(resolver).await,
            Self::Remote(remote) => remote.call(request).await,
        }
    }

    /// Makes a command's only call, with a spinner if it is slow, and lets go of the data directory.
    pub async fn call_once<R: Rpc>(self, request: R) -> Result<R::Response> {
        let spin = async {
            tokio::time::sleep(SPINNER_AFTER).await;
            let _spinner = progress(R::NAME, None);
            std::future::pending().await
        };
        let response = tokio::select! { response = self.call(request) => response, never = spin => never };
        if let Self::Local(resolver) = self {
            // The answer stands even if its counters cannot be written.
            let _ = resolver.flush();
        }
        response
    }
}

pub fn replays_own_fixtures(config: &Config) -> bool {
    config.mode == Mode::Replay && config.fixtures.is_some()
}

/// A request that states this caller's mode and chain, so that it never gets those of whoever started the daemon.
pub fn own_terms(config: &Config, is_local: bool) -> Result<ResolveRequest> {
    let mut chain = config.expected_chain();
    let mode = match config.mode {
        // Without models the two are the same, and every daemon but a replaying one can be offline.
        Mode::Live if chain.models.is_empty() => Mode::Offline,
        mode => mode,
    };
    if mode != Mode::Live {
        chain.models.clear();
    }
    let fixtures = if mode == Mode::Replay && !is_local { config.fixtures_contents()? } else { None };
    Ok(ResolveRequest {
        mode: proto::Mode::from(mode).into(),
        chain: Some(chain),
        fixtures: fixtures.unwrap_or_default(),
        ..Default::default()
    })
}

impl Remote {
    pub async fn connect(address: &str, authority: Option<&Path>) -> Result<Self> {
        let uri = if address.contains("://") { address.into() } else { format!("http://{address}") };
        let mut endpoint = Endpoint::from_shared(uri)
            .map_err(|_| Error::invalid(format!("{address} is neither HOST:PORT nor https://HOST:PORT")))?;
        if address.starts_with("https://") {
            let tls = match authority {
                Some(path) => ClientTlsConfig::new().ca_certificate(Certificate::from_pem(input::read_text(path)?)),
                None => ClientTlsConfig::new().with_native_roots(),
            };
            endpoint = endpoint.tls_config(tls).map_err(|error| unreachable(address, &root_cause(&error)))?;
        }
        let channel = endpoint.connect_timeout(CONNECT_TIMEOUT).connect().await;
        let token = environment("SELECTORD_TOKEN").filter(|token| !token.trim().is_empty());
        let authorization = token.map(|token| format!("Bearer {}", token.trim()).parse()).transpose();
        Ok(Self {
            address: address.into(),
            channel: channel.map_err(|error| unreachable(address, &root_cause(&error)))?,
            authorization: authorization.map_err(|_| Error::invalid("SELECTORD_TOKEN must be one line of ASCII"))?,
        })
    }

    pub fn address(&self) -> &str {
        &self.address
    }

    pub async fn check_health(&self) -> Result<()> {
        let mut client = HealthClient::new(self.channel.clone());
        match tokio::time::timeout(CONNECT_TIMEOUT, client.check(HealthCheckRequest::default())).await {
            Ok(answer) => answer.map(drop).map_err(|status| self.explain(&status)),
            Err(_) => Err(unreachable(&self.address, "it does not answer")),
        }
    }

    pub async fn call<R: Rpc>(&self, message: R) -> Result<R::Response> {
        let mut request = Request::new(message);
        if let Some(authorization) = &self.authorization {
            request.metadata_mut().insert("authorization", authorization.clone());
        }
        let mut client = Grpc::new(self.channel.clone()).max_decoding_message_size(usize::MAX);
        client.ready().await.map_err(|error| unreachable(&self.address, &root_cause(&error)))?;
        let response = client.unary(request, PathAndQuery::from_static(R::GRPC_PATH), ProstCodec::default()).await;
        response.map(tonic::Response::into_inner).map_err(|status| self.explain(&status))
    }

    fn explain(&self, status: &tonic::Status) -> Error {
        sent_error(status).unwrap_or_else(|| unreachable(&self.address, &root_cause(status)))
    }
}

/// No daemon sends this kind, so it marks a call that got no answer.
pub const UNREACHABLE: ErrorKind = ErrorKind::Unspecified;

fn unreachable(address: &str, cause: &str) -> Error {
    let advice = match address.starts_with("https://") {
        true => "check that it runs, and that --ca names its certificate's issuer",
        false => "check that it runs; if it uses TLS, give --server https://HOST:PORT",
    };
    Error::new(UNREACHABLE, format!("cannot reach the daemon at {address}: {cause}; {advice}"))
}
