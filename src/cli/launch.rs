//! Finds the data directory's daemon, or starts one that outlives this process and exits when it is idle.

use std::{
    fs::{self, File},
    io, path,
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use clap::ValueEnum;

use super::backend::Remote;
use crate::{
    cache::store::create_private_dir,
    config::Config,
    error::{Error, Result},
    server::address,
};

const IDLE_EXIT_SECONDS: f64 = 300.0;
const START_TIME: Duration = Duration::from_secs(120);
const POLL_INTERVAL: Duration = Duration::from_millis(4);
const LOG: &str = "daemon.log";

pub async fn ensure_daemon(config: &Config) -> Result<Remote> {
    if let Ok(Some(remote)) = running(config).await {
        return Ok(remote);
    }
    if config.tls.certificate.is_some() {
        return Err(Error::invalid("a daemon that is started on demand has no TLS; run `selectord serve` instead"));
    }
    create_private_dir(&config.data_dir)?;
    let cannot_start = |error: io::Error| Error::store(format!("cannot start a daemon: {error}"));
    // Callers take turns, so all but the first find the daemon running.
    let turn = File::create(config.data_dir.join("start.lock")).map_err(cannot_start)?;
    turn.lock().map_err(cannot_start)?;
    if let Some(remote) = running(config).await? {
        return Ok(remote);
    }

    let log = config.data_dir.join(LOG);
    let (mut child, started) = (spawn(config).map_err(cannot_start)?, Instant::now());
    loop {
        let has_exited = child.try_wait().map_err(cannot_start)?.is_some();
        if let Some(remote) = running(config).await? {
            // A long-lived caller would otherwise keep a zombie.
            std::thread::spawn(move || child.wait());
            return Ok(remote);
        }
        if has_exited {
            let said = fs::read_to_string(&log).unwrap_or_default().replace("error: ", "");
            return Err(Error::invalid(format!("the daemon did not start: {}", said.trim())));
        }
        if started.elapsed() > START_TIME {
            let _ = child.kill().and_then(|()| child.wait());
            return Err(Error::store(format!("the daemon did not start in time; see {}", log.display())));
        }
        tokio::time::sleep(POLL_INTERVAL).await;
    }
}

/// The health check counts as a request, so the daemon that it finds is not about to exit.
async fn running(config: &Config) -> Result<Option<Remote>> {
    let Some(address) = address::find(&config.data_dir) else { return Ok(None) };
    let checked = async {
        let remote = Remote::connect(&address, None).await?;
        remote.check_health().await.map(|()| remote)
    };
    match checked.await {
        Err(_) if address::find(&config.data_dir).as_ref() != Some(&address) => Ok(None),
        checked => checked.map(Some),
    }
}

fn spawn(config: &Config) -> io::Result<Child> {
    let idle_exit = config.server.idle_exit_seconds.unwrap_or(IDLE_EXIT_SECONDS);
    let mode = config.mode.to_possible_value().expect("no mode is hidden");
    let mut command = Command::new(std::env::current_exe()?);
    command.args([
        "serve",
        "--listen",
        "127.0.0.1:0",
        "--idle-exit",
        &idle_exit.to_string(),
        "--mode",
        mode.get_name(),
    ]);
    for (flag, file) in [("--config", &config.path), ("--fixtures", &config.fixtures)] {
        if let Some(file) = file {
            command.arg(flag).arg(path::absolute(file)?);
        }
    }
    command.arg("--data-dir").arg(path::absolute(&config.data_dir)?);
    // Every user can read a command line, and an address from the file or the environment may hold a key.
    if !Config::load(config.path.as_deref(), |_| {}).is_ok_and(|filed| filed.models == config.models) {
        command.args(config.models.iter().map(|link| format!("--model={}", link.model)));
    }
    command.env("SELECTORD_STORE", &config.store);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(File::create(config.data_dir.join(LOG))?);
    command.current_dir(&config.data_dir);
    // Ctrl-C on the first caller must not stop the daemon that others share.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    #[cfg(windows)]
    {
        const DETACHED_PROCESS: u32 = 0x8;
        std::os::windows::process::CommandExt::creation_flags(&mut command, DETACHED_PROCESS);
    }
    command.spawn()
}
