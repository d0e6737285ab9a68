//! Replay answers only from the fixtures, and still verifies.

use selectord::proto::*;

use crate::site::*;

const PAGE: &str = "<a it href=/pricing>Pricing</a><a href=/jobs>Jobs</a>";

async fn recorded(requests: impl IntoIterator<Item = ResolveRequest>) -> String {
    let site = Site::new();
    for request in requests {
        site.expect(request).await;
    }
    site.exported(ExportFormat::Fixtures).await
}

fn replaying(fixtures: &str, request: ResolveRequest) -> ResolveRequest {
    ResolveRequest { mode: Mode::Replay.into(), fixtures: fixtures.into(), ..request }
}

#[tokio::test]
async fn answers_and_refusals_replay_without_a_write() {
    let rows = ["Apples", "Oranges"];
    let requests = [
        request(PAGE, "Pricing link"),
        request("<p>Nothing here</p>", "Checkout button"),
        request(&table(&rows, ""), "Delete button"),
        request("<button hidden>Publish</button>", "Publish button"),
        ResolveRequest { all: true, ..request(&table(&rows, "").replace("<button", "<button it"), "Delete buttons") },
        ResolveRequest {
            within: "Billing section".into(),
            ..request("<section><h2>Billing</h2><button it>Edit</button></section>", "Edit button")
        },
    ];
    let (fixtures, site) = (recorded(requests.clone()).await, Site::new());
    for request in requests {
        let live = Site::new().expect(request.clone()).await;
        let replayed = site.expect(replaying(&fixtures, request)).await;
        assert_eq!((replayed.outcome(), replayed.source()), (live.outcome(), Source::Cache));
    }
    assert_eq!(site.stats(StatsRequest::default()).await.unwrap(), StatsResponse::default());
}

#[tokio::test]
async fn a_miss_says_what_changed_and_neither_ranker_nor_healing_steps_in() {
    let fixtures = recorded([request(PAGE, "Pricing link"), request("<p>Wait</p>", "Done button")]).await;
    for (markup, description, change) in [
        (PAGE, "Jobs link", "the fixtures hold nothing for it"),
        ("<a href=/pricing>Plans</a>", "Pricing link", "link \"Pricing\" to /pricing is gone or has changed"),
        ("<a href=/pricing>Pricing</a><a href=/b2b>Pricing</a>", "Pricing link", "has a new rival"),
        ("<button>Done</button>", "Done button", "the page has changed since"),
    ] {
        let error = Site::new().resolve(replaying(&fixtures, request(markup, description))).await.unwrap_err();
        assert_eq!(error.kind, ErrorKind::ReplayMiss);
        assert!(error.message.contains(change) && error.message.contains("cache export"), "{error}");
    }
}

#[tokio::test]
async fn a_loopback_port_and_the_namespace_do_not_count() {
    let at = |port: u16| {
        let markup = format!("<a it href=http://localhost:{port}/pricing>Pricing</a>");
        ResolveRequest {
            url: format!("http://localhost:{port}/"),
            namespace: port.to_string(),
            ..request(&markup, "Pricing link")
        }
    };
    let (contents, site) = (recorded([at(4001)]).await, Site::new());
    site.expect(replaying(&contents, at(4002))).await;
    // To record again, a client imports the fixtures and runs live.
    site.import(ImportRequest { contents: contents.clone(), namespace: "4002".into() }).await.unwrap();
    assert_eq!(site.expect(at(4002)).await.source(), Source::Cache);
    assert_eq!(site.exported(ExportFormat::Fixtures).await, contents);
}
