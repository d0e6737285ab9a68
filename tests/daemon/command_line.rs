//! The commands, as a person or a script runs them.

use futures_util::future::join_all;
use serde_json::json;

use crate::harness::{Daemon, Home, LOGIN, URL, assert_has};

const FRUIT: &str = "<table><tr><td>Apples<td><button id=apples>Delete</button>\
    <tr><td>Oranges<td><button id=oranges>Delete</button></table>";

/// Runs a scenario on its own, and again where a daemon holds the data directory.
async fn with_and_without_a_daemon(scenario: impl AsyncFn(&Home)) {
    scenario(&Home::new()).await;
    let home = Home::new();
    let _daemon = Daemon::start(&home, &[]).await;
    scenario(&home).await;
}

#[tokio::test]
async fn resolve_prints_the_selector_alone_and_exits_by_outcome() {
    with_and_without_a_daemon(async |home| {
        let found = home.run(&["resolve", "login.html", "Sign in button"]).await;
        assert_eq!((found.code, found.out.as_str(), found.err.as_str()), (0, "#sign-in\n", ""));
        assert_eq!(
            home.run(&["resolve", "login.html", "Sign in button", "--json"]).await.json()["source"],
            "SOURCE_CACHE"
        );

        let refused = home.run(&["resolve", "login.html", "#help", "--action", "fill"]).await;
        assert_eq!((refused.code, refused.out.as_str()), (1, ""));
        assert_has(&refused.err, "not actionable");
        assert_has(&home.run(&["resolve", "missing.html", "Help"]).await.error(), "missing.html");
        home.run(&["resolve", "login.html", "a[", "--syntax", "css"]).await.error();
    })
    .await;
}

#[tokio::test]
async fn twins_are_listed_and_can_be_told_apart() {
    let home = Home::new();
    let resolve = async |args: &[&str]| home.pipe(FRUIT.as_bytes(), &[&["resolve", "-"], args].concat()).await;
    let twins = resolve(&["Delete button"]).await;
    assert_eq!(twins.code, 1);
    ["ambiguous", "1. ", "2. ", "#apples", "#oranges"].iter().for_each(|part| assert_has(&twins.err, part));

    assert_eq!(resolve(&["Delete button", "--all"]).await.ok(), "#apples\n#oranges\n");
    assert_eq!(resolve(&["Delete for %fruit%", "--var", "fruit=Oranges"]).await.ok(), "#oranges\n");
    assert_eq!(resolve(&["Delete", "--within", "tr:first-child"]).await.ok(), "#apples\n");
    assert_eq!(resolve(&["#apples", "//tr[2]//button"]).await.ok(), "#apples\t#apples\n//tr[2]//button\t#oranges\n");
    let explained = resolve(&["Delete for Apples", "--explain"]).await;
    assert_has(&explained.err, "confidence");
    assert_eq!(explained.ok(), "#apples\n");
}

#[tokio::test]
async fn eight_commands_run_at_once() {
    with_and_without_a_daemon(async |home| {
        let pin = async |n| home.run(&["pin", "login.html", &format!("name {n}"), "#help"]).await.ok();
        join_all((0..8).map(pin)).await;
        assert_eq!(home.run(&["cache", "stats", "--json"]).await.json()["pins"], "8");
    })
    .await;
}

#[tokio::test]
async fn a_page_is_read_in_the_encoding_that_it_declares() {
    let page = "<meta charset=windows-1251><button id=enter>Войти</button><button>Отмена</button>";
    let bytes = encoding_rs::WINDOWS_1251.encode(page).0;
    assert_eq!(Home::new().pipe(&bytes, &["resolve", "-", "Войти"]).await.ok(), "#enter\n");
}

#[tokio::test]
async fn page_text_stays_text_in_a_terminal() {
    let home = Home::new();
    let trick = "Pay \u{1b}[2J\u{9b}31m\u{202e}\u{7}";
    home.write(
        "trick.html",
        format!("<title>{trick}</title><p>{trick}<a id='a{trick}' href=/a>{trick}</a><a href=/b>{trick}</a>"),
    );
    home.run(&["pin", "trick.html", trick, "a:first-of-type"]).await.ok();
    for args in [
        &["resolve", "trick.html", "a", "--syntax", "css"][..],
        &["resolve", "trick.html", "a", "--syntax", "css", "--json"],
        &["read", "trick.html"],
        &["cache", "list"],
        &["cache", "export"],
    ] {
        let run = home.run(args).await;
        let shown = run.out + &run.err;
        assert_has(&shown, "Pay");
        assert!(!shown.contains(['\u{1b}', '\u{9b}', '\u{202e}', '\u{7}']), "{args:?}: {shown:?}");
    }
}

#[tokio::test]
async fn the_cache_can_be_corrected_and_cleared() {
    with_and_without_a_daemon(async |home| {
        let resolve =
            async |description| home.run(&["resolve", "login.html", description, "--url", URL, "--json"]).await;
        let cache = async |args: &[&str]| home.run(&[&["cache"], args].concat()).await.ok();
        let id = resolve("Help link").await.json()["entryId"].as_str().unwrap().to_owned();
        assert_has(&cache(&["show", &id]).await, "#help");

        home.run(&["report", &id, "wrong"]).await.ok();
        assert_eq!(resolve("Help link").await.code, 1);
        let ban = home.run(&["cache", "list", "--kind", "ban", "--json"]).await.json();
        cache(&["lift", ban["id"].as_str().unwrap()]).await;
        cache(&["keep", resolve("Help link").await.json()["entryId"].as_str().unwrap()]).await;

        resolve("Sign in button").await.ok();
        assert_eq!(cache(&["prune", "--unused", "1d"]).await, "removed 0 entries\n");
        assert_eq!(cache(&["clear", "--origin", "https://other.example"]).await, "removed 0 entries\n");
        home.run(&["cache", "clear", "--origin", ""]).await.error();
        assert_has(&cache(&["clear", "--dry-run"]).await, "would remove 1 entry; 1 pinned kept");
        assert_has(&cache(&["list"]).await, "Sign in button");
        assert_eq!(cache(&["clear", "--pins"]).await, "removed 2 entries\n");
    })
    .await;
}

/// A home whose `fixtures.jsonl` holds three descriptions of the login page.
async fn recorded() -> Home {
    let home = Home::new();
    home.run(&["resolve", "login.html", "Sign in button", "Help link", "Email field", "--url", URL]).await.ok();
    home.write("fixtures.jsonl", home.run(&["cache", "export"]).await.ok());
    home
}

#[tokio::test]
async fn an_export_imports_and_replays_elsewhere() {
    let fixtures = std::fs::read_to_string(recorded().await.path("fixtures.jsonl")).unwrap();
    let home = Home::new();
    home.write("fixtures.jsonl", &fixtures);
    let replay =
        async |text| home.run(&["resolve", "login.html", text, "--url", URL, "--fixtures", "fixtures.jsonl"]).await;
    assert_eq!(replay("Help link").await.ok(), "#help\n");
    replay("Password field").await.error();
    assert!(!home.path("data").exists());

    assert_has(&home.pipe(format!("{fixtures}nonsense\n").as_bytes(), &["cache", "import", "-"]).await.error(), "line");
    assert_eq!(home.run(&["cache", "list"]).await.ok(), "no entries\n");
    assert_eq!(home.run(&["cache", "import", "fixtures.jsonl"]).await.ok(), "imported 3 entries\n");
    assert_eq!(home.run(&["cache", "export"]).await.ok(), fixtures);
    assert_has(&home.run(&["cache", "export", "--as", "playwright"]).await.ok(), "page.");
}

#[tokio::test]
async fn check_fails_on_a_break_in_every_format() {
    let home = recorded().await;
    assert_has(&home.run(&["check", "fixtures.jsonl", "."]).await.ok(), "3 hold, 0 heal, 0 break");

    home.write("new.html", LOGIN.replace(r#"<a id="help" href="/help">Help</a>"#, ""));
    let page = format!("{URL}?a=b=new.html");
    let check = async |format| {
        let run = home.run(&["check", "fixtures.jsonl", &page, "--format", format]).await;
        assert_eq!(run.code, 1, "{run:?}");
        run.out
    };
    assert_has(&check("table").await, "2 hold, 0 heal, 1 break");
    assert_eq!(serde_json::from_str::<serde_json::Value>(&check("json").await).unwrap()["breaks"], json!(1));
    assert_has(&check("junit").await, r#"tests="3" failures="1""#);
    assert_has(&home.run(&["check", "fixtures.jsonl", "https://other.example/=new.html"]).await.error(), URL);
}

#[tokio::test]
async fn read_and_completions_print() {
    let home = Home::new();
    let view = home.run(&["read", "login.html"]).await.ok();
    ["# Shop", "/help", "#sign-in"].iter().for_each(|part| assert_has(&view, part));
    assert_has(&home.run(&["completions", "bash"]).await.ok(), "--max-candidates");
}
