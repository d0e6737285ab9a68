//! What the resolver makes of a model's proposals.

use std::sync::Arc;

use selectord::{cache::store::MemoryStore, proto::*, resolver::Settings};

use crate::{
    model::{Model, Turn, Turn::*},
    site::*,
};

pub fn proposing(selector: &str) -> Turn {
    Say(serde_json::json!({"candidates": [selector]}).to_string())
}

#[tokio::test]
async fn a_pick_that_contradicts_the_description_is_refused() {
    for (markup, description) in [
        ("<button id=x>Sign out</button>", "Sign in button"),
        (
            "<table><tr><td>Row 2<td><button>Edit</button><tr><td>Row 12<td><button id=x>Edit</button></table>",
            "Edit button in row 2",
        ),
    ] {
        let model = Model::start([proposing("#x")]).await;
        assert_eq!(Site::with_model(&model).find(markup, description).await.outcome(), Outcome::Unsure);
    }
}

#[tokio::test]
async fn a_pick_between_twins_is_ambiguous_and_remembered() {
    let model = Model::start([Pick("Apples")]).await;
    let (site, markup) = (Site::with_model(&model), table(&["Apples", "Oranges"], ""));
    for source in [Source::Model, Source::Cache] {
        let response = site.find(&markup, "Delete button").await;
        assert_eq!((response.outcome(), response.source(), response.candidates.len()), (Outcome::Ambiguous, source, 2));
    }
}

#[tokio::test]
async fn a_pick_must_be_in_scope_and_usable() {
    let model = Model::start([proposing("#x")]).await;
    let site = Site::with_model(&model);
    let outside = request("<button id=x>Go</button><form><button>Stay</button></form>", "widget");
    assert_eq!(
        site.expect(ResolveRequest { within: "form".into(), ..outside }).await.attempts[0].result,
        "rejected: matched 0"
    );
    for _ in 0..2 {
        assert_eq!(site.find("<button id=x hidden>Go</button>", "widget").await.outcome(), Outcome::NotActionable);
    }
}

#[tokio::test]
async fn only_its_counterpart_replaces_a_first_choice_that_is_out_of_reach() {
    let both = || [(); 2].map(|()| Say(r##"{"candidates": ["#x", "#y"]}"##.into()));
    for (markup, turns) in [
        ("<button id=x hidden>Save draft</button><button id=y>Publish</button>", both()),
        ("<button id=x hidden>Save draft</button><button id=y>Publish</button>", [proposing("#x"), proposing("#y")]),
        ("<button id=x disabled>Save draft</button><button id=y>Publish</button>", both()),
        ("<button id=x>Save draft</button><dialog open aria-modal=true><button id=y>Publish</button></dialog>", both()),
        ("<button id=x hidden>Save draft</button><button id=y it>Save draft</button>", both()),
        ("<a id=x hidden href=/keep>Save draft</a><a id=y it href=/keep>Keep</a>", both()),
    ] {
        let model = Model::start(turns).await;
        let request = ResolveRequest { action: Action::Click.into(), ..request(markup, "widget") };
        let outcome = Site::with_model(&model).expect(request).await.outcome();
        assert!(matches!(outcome, Outcome::Found | Outcome::NotActionable), "{markup}: {outcome:?}");
    }
}

#[tokio::test]
async fn polling_for_an_absent_element_costs_one_call() {
    let model = Model::start([Pick("Download")]).await;
    let site = Site::with_model(&model);
    for second in 0..5 {
        let response = site.find(&format!("<p>Waited {second} s</p><a href=/>Home</a>"), "the file").await;
        assert_eq!(response.outcome(), Outcome::NotFound);
    }
    assert_eq!(model.calls().len(), 1);
    site.find("<a href=/>Home</a><a it href=/file>Download</a>", "the file").await;
}

#[tokio::test]
async fn a_remembered_refusal_ends_when_the_described_number_appears() {
    let model = Model::start([Pick("417")]).await;
    let site = Site::with_model(&model);
    site.find(&table(&["Order 415", "Order 416"], ""), "Delete button for order 417").await;
    site.find(&table(&["Order 416", "Order 417"], "Order 417"), "Delete button for order 417").await;
}

#[tokio::test]
async fn each_request_of_a_merged_miss_verifies_on_its_own_page() {
    let model = Model::start([Pick("Oranges")]).await;
    let site = Site::with_model(&model);
    model.hold(true);
    let orders = [["Apples", "Oranges"], ["Oranges", "Apples"], ["Apples", "Pears"]];
    let mut requests = Vec::new();
    for rows in orders {
        let site = site.clone();
        requests
            .push(tokio::spawn(async move { site.find(&table(&rows, "Oranges"), "Delete button for Oranges").await }));
        model.until_open_calls(1).await;
    }
    model.hold(false);
    let mut sources = Vec::new();
    for request in requests {
        sources.push(request.await.unwrap().source());
    }
    assert_eq!(sources, [Source::Model, Source::Cache, Source::Model]);
}

#[tokio::test]
async fn a_request_may_be_stricter_than_the_daemon_but_not_looser() {
    let model = Model::start([Pick("Go")]).await;
    let site =
        |mode| Site::with(Settings { mode, ..Default::default() }, Arc::new(MemoryStore::default()), Some(&model));
    let asking = |mode: Mode, models: Option<Vec<String>>| {
        let chain = models.map(|models| Chain { models, without_ranker: false });
        ResolveRequest { mode: mode.into(), chain, ..request("<button>Go</button>", "widget") }
    };
    site(Mode::Live).expect(asking(Mode::Offline, None)).await;
    site(Mode::Live).expect(asking(Mode::Live, Some(Vec::new()))).await;
    for (own, request) in [
        (Mode::Offline, asking(Mode::Live, None)),
        (Mode::Replay, asking(Mode::Offline, None)),
        (Mode::Offline, asking(Mode::Unspecified, Some(vec![model.spec.clone()]))),
        (Mode::Live, asking(Mode::Live, Some(vec!["ollama:other".into()]))),
    ] {
        assert_eq!(site(own).resolve(request).await.unwrap_err().kind, ErrorKind::Mismatch);
    }
    assert_eq!(model.calls().len(), 0);
}

#[tokio::test]
async fn typed_values_and_tokens_reach_no_prompt_entry_or_response() {
    let markup = "<form action='/go?token=hunter2'><label>Code <input it value=hunter2 title=hunter2></label>
        <input type=hidden value=hunter2><textarea>hunter2</textarea><div contenteditable><p>hunter2</p></div>
        <a href='/out?session=hunter2'>Leave</a></form>";
    let model = Model::start([Pick("Code")]).await;
    let site = Site::with_model(&model);
    let response = site.expect(ResolveRequest { max_candidates: 20, explain: true, ..request(markup, "widget") }).await;
    let read = site.read(ReadRequest { page: html(markup), ..Default::default() }).await.unwrap();
    let told =
        format!("{response:?}{read:?}{}{}", model.calls()[0].prompt(), site.exported(ExportFormat::Unspecified).await);
    assert!(!told.contains("hunter2"), "{told}");
}
