//! The configuration file, and `doctor`.

use crate::harness::{Home, Model, RIDDLE, Turn, assert_has, free_port};

#[tokio::test]
async fn every_problem_is_reported_at_once() {
    let home = Home::configured(
        "mode = 'fast'\nlisten = 'nowhere'\nmodles = []\nlimits = { depth = -1, nodes = 0 }\n\
         [[models]]\nmodel = 'gpt'\nretries = 'twice'\n[[tokens]]\nname = 'ci'\nrights = ['root', 'admin']",
    );
    let message = home.run(&["cache", "stats"]).await.error();
    let causes = [
        "`fast`",
        "listen must",
        "`modles`",
        "limits.depth",
        "limits.nodes",
        "\"gpt\"",
        "models.retries: invalid type: string \"twice\", expected a whole number",
        "`root`",
        "token_env",
    ];
    causes.iter().for_each(|cause| assert_has(&message, cause));
    assert_eq!(message.lines().count(), causes.len(), "{message}");
}

#[tokio::test]
async fn broken_syntax_names_the_line_without_quoting_it() {
    let message = Home::configured("[[tokens]]\ntoken = \"hunter2-hunter2-hunter2").run(&["serve"]).await.error();
    assert_has(&message, "line 2");
    assert!(!message.contains("hunter2"), "{message}");
    assert_has(&Home::configured("mode\u{a0}= 'live'").run(&["cache", "list"]).await.error(), "no-break space");
}

#[tokio::test]
async fn a_file_is_read_as_windows_saves_it() {
    let (home, text) = (Home::new(), "\u{feff}# Größe\r\n[limits]\r\ndescription = 3\r\n");
    for bytes in [text.as_bytes().to_vec(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        home.write("selectord.toml", bytes);
        assert_has(&home.run(&["resolve", "login.html", "Help link"]).await.error(), "longer than 3");
    }
}

#[tokio::test]
async fn a_model_flag_replaces_the_chain_and_keeps_that_models_settings() {
    let (unused, chosen) = (Model::start([Turn::Hang]).await, Model::start([Turn::Pick("Sign in")]).await);
    let models = format!("models = [{:?}, {{ model = {:?}, parameters.seed = 7 }}]", unused.spec, chosen.spec);
    Home::configured(&models).run(&["resolve", "login.html", RIDDLE, "--model", &chosen.spec]).await.ok();
    assert_eq!((unused.calls().len(), chosen.calls()[0].body["seed"].as_u64()), (0, Some(7)));
}

#[tokio::test]
async fn doctor_gives_the_fix_for_each_failure() {
    let (good, locked) = (Model::start([Turn::Pick("Sign in")]).await, Model::start([Turn::Fail(401)]).await);
    let home = Home::new();
    assert!(!home.run(&["doctor", "--model", &good.spec]).await.ok().contains("FAIL"));

    let nobody = format!("127.0.0.1:{}", free_port());
    let (absent, store) = (format!("m@http://{nobody}/v1"), format!("redis://:hunter2@{nobody}"));
    let run = home.run(&["doctor", "--model", &locked.spec, "--model", &absent, "--store", &store]).await;
    assert_eq!(run.code, 1);
    ["check the key", "start the server", "check that it is running"].iter().for_each(|fix| assert_has(&run.out, fix));
    assert!(!run.out.contains("hunter2"));
}
