//! A `selectord serve` on a free port. It is killed when it is dropped.

use std::{
    fs,
    process::{ExitStatus, Stdio},
    sync::Arc,
};

use parking_lot::Mutex;
use reqwest::{Client, RequestBuilder};
use selectord::internals::address;
use serde_json::Value;
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::{Child, Command},
    task::JoinHandle,
};
use tonic::transport::Channel;

use super::{Home, eventually, home::BINARY};

const SERVE: [&str; 3] = ["serve", "--listen", "127.0.0.1:0"];

pub struct Daemon {
    pub address: String,
    child: Child,
    log: Arc<Mutex<String>>,
    log_reader: JoinHandle<()>,
    http: Client,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub body: Value,
}

impl Daemon {
    pub async fn start(home: &Home, args: &[&str]) -> Self {
        Self::spawn(home, home.command(&[&SERVE, args].concat())).await
    }

    /// Starts it from a shell that has first run `prelude`, such as a `ulimit`.
    pub async fn start_after(home: &Home, prelude: &str) -> Self {
        let mut shell = home.program("/bin/sh");
        shell.args(["-c", &format!("{prelude}; exec \"$@\""), "sh", BINARY]).args(SERVE);
        Self::spawn(home, shell).await
    }

    async fn spawn(home: &Home, mut command: Command) -> Self {
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let log = Arc::new(Mutex::new(String::new()));
        let (mut lines, written) = (BufReader::new(child.stderr.take().unwrap()).lines(), log.clone());
        let log_reader = tokio::spawn(async move {
            while let Ok(Some(line)) = lines.next_line().await {
                written.lock().push_str(&(line + "\n"));
            }
        });
        eventually("the daemon listens", async || {
            assert!(!log_reader.is_finished(), "the daemon exited: {}", log.lock());
            address::find(&home.path("data")).is_some()
        })
        .await;
        let address = fs::read_to_string(home.path("data/address")).unwrap().trim().to_owned();
        let http = Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
        Self { address, child, log, log_reader, http }
    }

    pub fn pid(&self) -> String {
        self.child.id().unwrap().to_string()
    }

    pub fn get(&self, path: &str) -> RequestBuilder {
        self.http.get(format!("http://{}{path}", self.address))
    }

    pub fn request(&self, path: &str) -> RequestBuilder {
        self.http.post(format!("http://{}{path}", self.address))
    }

    pub async fn post(&self, path: &str, body: &Value) -> Reply {
        Reply::of(self.request(path).json(body)).await
    }

    pub async fn resolve(&self, request: &Value) -> Value {
        self.post("/v1/resolve", request).await.ok()
    }

    pub async fn metrics(&self) -> String {
        self.get("/metrics").send().await.unwrap().text().await.unwrap()
    }

    pub async fn until_in_progress(&self, count: usize) {
        let line = format!("selectord_requests_in_progress {count}\n");
        eventually(&line, async || self.metrics().await.contains(&line)).await;
    }

    pub fn channel(&self) -> Channel {
        Channel::from_shared(format!("http://{}", self.address)).unwrap().connect_lazy()
    }

    pub async fn terminate(&self) {
        let sent = Command::new("/bin/sh").args(["-c", "kill -TERM $0", &self.pid()]).status().await;
        assert!(sent.unwrap().success());
    }

    /// Waits until it exits, and gives its whole log.
    pub async fn finish(mut self) -> (ExitStatus, String) {
        let status = self.child.wait().await.unwrap();
        self.log_reader.await.unwrap();
        (status, self.log.lock().clone())
    }

    /// Shuts it down in good order, and gives its whole log.
    pub async fn stop(self) -> String {
        self.terminate().await;
        let (status, log) = self.finish().await;
        assert!(status.success(), "{status}: {log}");
        log
    }

    pub async fn kill(mut self) {
        self.child.kill().await.unwrap();
    }
}

impl Reply {
    pub async fn of(request: RequestBuilder) -> Self {
        let response = request.send().await.unwrap();
        let (status, text) = (response.status().as_u16(), response.text().await.unwrap());
        Self { status, body: serde_json::from_str(&text).unwrap_or(text.into()) }
    }

    #[track_caller]
    pub fn ok(self) -> Value {
        assert_eq!(self.status, 200, "{}", self.body);
        self.body
    }

    /// The message of an error that must be of this kind, such as `OVERLOADED`.
    #[track_caller]
    pub fn error(self, kind: &str) -> String {
        assert_eq!(self.body["kind"], format!("ERROR_KIND_{kind}"), "{self:?}");
        self.body["error"].as_str().unwrap().into()
    }
}
