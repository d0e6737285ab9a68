//! A scratch directory to run the binary in, with a data directory and a configuration of its own.

use std::{fs, path::PathBuf, process::Stdio};

use serde_json::Value;
use tempfile::TempDir;
use tokio::{io::AsyncWriteExt, process::Command};

use super::LOGIN;

pub const BINARY: &str = env!("CARGO_BIN_EXE_selectord");

pub struct Home {
    directory: TempDir,
    variables: Vec<(String, String)>,
}

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Home {
    /// It holds `login.html`.
    pub fn new() -> Self {
        Self::configured("")
    }

    pub fn configured(toml: &str) -> Self {
        let home = Self { directory: TempDir::new().unwrap(), variables: Vec::new() };
        home.write("login.html", LOGIN);
        home.write("selectord.toml", toml);
        home
    }

    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.variables.push((name.into(), value.into()));
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    /// A command that sees none of the user's keys, proxies or data.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.directory.path()).env_clear().envs(self.variables.clone()).kill_on_drop(true);
        command.env("SELECTORD_DATA_DIR", self.path("data")).env("SELECTORD_CONFIG", self.path("selectord.toml"));
        command
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.program(BINARY);
        command.args(args);
        command
    }

    pub async fn run(&self, args: &[&str]) -> Run {
        self.pipe(b"", args).await
    }

    pub async fn pipe(&self, input: &[u8], args: &[&str]) -> Run {
        let mut command = self.command(args);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input).await.unwrap();
        let output = child.wait_with_output().await.unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
    }
}

impl Run {
    /// The output of a command that must have succeeded.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, 0, "{self:#?}");
        self.out
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    /// The message of a command that must have ended in an error.
    #[track_caller]
    pub fn error(self) -> String {
        assert_eq!((self.code, self.out.as_str()), (2, ""), "{self:#?}");
        self.err
    }
}
