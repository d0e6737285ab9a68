//! A `redis-server` of the test's own. It is killed when it is dropped.

use std::process::Stdio;

use tempfile::TempDir;
use tokio::process::{Child, Command};

use super::{eventually, free_port};

pub struct Redis {
    pub url: String,
    port: u16,
    settings: &'static str,
    directory: TempDir,
    child: Option<Child>,
}

impl Redis {
    pub async fn start() -> Self {
        Self::with_settings("--appendonly yes --appendfsync always").await
    }

    pub async fn with_settings(settings: &'static str) -> Self {
        let (port, directory) = (free_port(), TempDir::new().unwrap());
        let mut redis = Self { url: format!("redis://127.0.0.1:{port}"), port, settings, directory, child: None };
        redis.revive().await;
        redis
    }

    pub async fn kill(&mut self) {
        self.child.take().unwrap().kill().await.unwrap();
    }

    /// Starts it again, on the same port and files.
    pub async fn revive(&mut self) {
        let mut command = Command::new("redis-server");
        command.args(["--bind", "127.0.0.1", "--port", &self.port.to_string()]).args(self.settings.split_whitespace());
        command.current_dir(self.directory.path()).stdout(Stdio::null()).kill_on_drop(true);
        self.child = Some(command.spawn().expect("these tests need redis-server on the PATH"));
        let client = redis::Client::open(self.url.as_str()).unwrap();
        let ping = || redis::cmd("DBSIZE").exec(&mut client.get_connection()?);
        eventually("Redis answers", async || ping().is_ok()).await;
    }
}
