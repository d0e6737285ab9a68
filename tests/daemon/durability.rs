//! What is acknowledged stays, through kills and a full disk, and damage is never hidden.

use std::{collections::BTreeSet, fs, time::Duration};

use futures_util::future::join_all;
use serde_json::{Value, json};
use tokio::process::Command;

use crate::harness::{Daemon, Home, assert_has, eventually, question, with};

fn pin(name: &str) -> Value {
    with(question(name), json!({"selector": "#help"}))
}

async fn pinned(home: &Home) -> BTreeSet<String> {
    let lines = home.run(&["cache", "list", "--json", "--kind", "pin"]).await.ok();
    let description = |line| serde_json::from_str::<Value>(line).unwrap()["description"].as_str().unwrap().to_owned();
    lines.lines().map(description).collect()
}

#[tokio::test]
async fn acknowledged_pins_survive_kills() {
    let (home, mut acknowledged) = (Home::new(), BTreeSet::new());
    for round in 0..8 {
        let daemon = Daemon::start(&home, &[]).await;
        daemon.post("/v1/pin", &pin(&format!("round {round}"))).await.ok();
        acknowledged.insert(format!("round {round}"));
        let writers = (0..4).map(|writer| {
            let template = daemon.request("/v1/pin");
            tokio::spawn(async move {
                let mut done = Vec::new();
                loop {
                    let name = format!("pin {round} {writer} {}", done.len());
                    match template.try_clone().unwrap().json(&pin(&name)).send().await {
                        Ok(response) => done.push(response.error_for_status().map(|_| name).unwrap()),
                        Err(_) => return done,
                    }
                }
            })
        });
        let writers: Vec<_> = writers.collect();
        tokio::time::sleep(Duration::from_millis(20 + 13 * round)).await;
        daemon.kill().await;
        acknowledged.extend(join_all(writers).await.into_iter().flat_map(Result::unwrap));
    }
    assert_eq!(acknowledged.difference(&pinned(&home).await).next(), None);
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_full_disk_is_an_error_that_loses_nothing_and_passes() {
    let (home, mut acknowledged) = (Home::new(), BTreeSet::new());
    let daemon = Daemon::start_after(&home, "trap '' XFSZ; ulimit -S -f 400").await;
    let refusal = loop {
        let name = format!("pin {} {}", acknowledged.len(), "long ".repeat(200)).trim().to_owned();
        match daemon.post("/v1/pin", &pin(&name)).await {
            reply if reply.status == 200 => acknowledged.insert(name),
            reply => break reply.error("STORE_FAILED"),
        };
    };
    assert_has(&refusal, "free space");
    assert!(!refusal.contains("Os {"), "{refusal}");
    assert_eq!(daemon.resolve(&question("Sign in button")).await["outcome"], "OUTCOME_FOUND");

    let lifted = Command::new("prlimit").args(["--fsize=unlimited", "--pid", &daemon.pid()]).status().await;
    assert!(lifted.unwrap().success());
    eventually("writes work again", async || daemon.post("/v1/pin", &pin("later")).await.status == 200).await;
    daemon.kill().await;
    assert!(!acknowledged.is_empty());
    assert_eq!(acknowledged.difference(&pinned(&home).await).next(), None);
}

#[tokio::test]
async fn a_damaged_store_is_refused_with_the_way_out() {
    let damages: [fn(&mut Vec<u8>); 3] = [Vec::clear, |bytes| bytes.fill(0x5a), |bytes| bytes.truncate(40)];
    for damage in damages {
        let home = Home::new();
        home.run(&["pin", "login.html", "mine", "#help"]).await.ok();
        let mut bytes = fs::read(home.path("data/store/db")).unwrap();
        damage(&mut bytes);
        home.write("data/store/db", bytes);
        for args in [&["cache", "list"][..], &["serve", "--listen", "127.0.0.1:0"]] {
            let message = home.run(args).await.error();
            assert_has(&message, "is damaged");
            assert_has(&message, "move it away");
        }
        fs::rename(home.path("data/store"), home.path("damaged")).unwrap();
        assert_eq!(home.run(&["cache", "list"]).await.ok(), "no entries\n");
    }
}
