//! The command line: a thin adapter over the same calls that the daemon serves.

mod args;
mod backend;
mod cache;
mod check;
mod doctor;
mod launch;
mod mcp;
mod output;
mod page;
mod resolve;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use serde_json::json;

use self::{
    args::{Cli, Command, Daemon, Engine, Target},
    backend::Backend,
    output::{note, print, print_json},
};
use crate::{
    config::Config,
    error::{Error, ErrorKind, Result},
    proto::ReportRequest,
    server,
};

enum Exit {
    Success = 0,
    /// The command worked, and its answer is no.
    Refusal = 1,
    Error = 2,
}

impl From<bool> for Exit {
    fn from(succeeded: bool) -> Self {
        if succeeded { Self::Success } else { Self::Refusal }
    }
}

pub fn main() -> ExitCode {
    let Cli { command, place } = Cli::parse();
    let exit = run(&place, command).unwrap_or_else(|error| {
        note(&format!("error: {error}"));
        Exit::Error
    });
    ExitCode::from(exit as u8)
}

fn run(place: &Target, command: Command) -> Result<Exit> {
    let plain_config = || place.load(&Engine::default(), |_| {});
    let backend = async { Backend::open(&plain_config()?, place).await };
    match command {
        Command::Resolve(args) => {
            // Meanwhile, this thread reads the page and opens the store.
            std::thread::spawn(crate::rank::prepare);
            return block_on(resolve::run(place, args));
        }
        Command::Check(args) => return check::run(&plain_config()?, args),
        Command::Doctor(engine) => return block_on(doctor::run(place, &engine)),
        Command::Pin(args) => block_on(page::pin(place, args)),
        Command::Read(args) => block_on(page::read(place, args)),
        Command::Cache(command) => block_on(cache::run(backend, command)),
        Command::Report { entry, verdict } => block_on(async {
            let request = ReportRequest { entry_id: entry.id, verdict: verdict.into(), namespace: entry.namespace };
            backend.await?.call_once(request).await.map(drop)
        }),
        Command::Serve { .. } | Command::Daemon(_) if place.server.is_some() => {
            Err(Error::invalid("--server names a daemon to call; to choose where one listens, use `serve --listen`"))
        }
        Command::Serve { listen, daemon } => server::serve(&daemon_config(place, daemon, listen)?),
        Command::Mcp(daemon) => block_on(mcp::run(daemon_config(place, daemon, None)?, place)),
        Command::Daemon(daemon) => {
            let config = daemon_config(place, daemon, None)?;
            let address = block_on(async { Ok(launch::ensure_daemon(&config).await?.address().to_owned()) })?;
            let chain = config.expected_chain();
            print_json(&json!({"address": address, "models": chain.models, "withoutRanker": chain.without_ranker}))
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "selectord", &mut script);
            print(&String::from_utf8_lossy(&script))
        }
    }
    .map(|()| Exit::Success)
}

fn daemon_config(place: &Target, daemon: Daemon, listen: Option<String>) -> Result<Config> {
    place.load(&daemon.engine, |config| {
        config.server.idle_exit_seconds = daemon.idle_exit.or(config.server.idle_exit_seconds);
        if let Some(listen) = listen {
            config.listen = listen;
        }
    })
}

fn block_on<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    runtime.map_err(|error| Error::new(ErrorKind::Internal, format!("cannot start: {error}")))?.block_on(work)
}
