//! The project's own recordings, replayed and checked on the pages in `cache-fixtures`.

use selectord::{
    internals::{Checker, Status::*},
    proto::*,
};

use crate::site::*;

const RESOLUTIONS: &str = include_str!("../../cache-fixtures/resolutions.jsonl");
const QUESTIONS: &str = include_str!("../../cache-fixtures/questions.tsv");

fn page(name: &str) -> String {
    std::fs::read_to_string(format!("{}/cache-fixtures/{name}.html", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[tokio::test]
async fn every_question_replays_as_it_resolves() {
    for line in QUESTIONS.lines() {
        let [name, description, expected] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let live = ResolveRequest {
            url: format!("https://shop.example/{name}"),
            ..request(&page(&format!("pages/{name}")), description)
        };
        let replay = ResolveRequest { mode: Mode::Replay.into(), fixtures: RESOLUTIONS.into(), ..live.clone() };
        for request in [live, replay] {
            let response = Site::new().resolve(request).await.unwrap();
            let answer = response.matches.first().map_or(response.outcome().as_str_name(), |found| &found.selector);
            assert_eq!(answer, expected, "{line}");
        }
    }
}

#[test]
fn check_tells_what_holds_heals_and_breaks() {
    let checker = Checker::new(RESOLUTIONS, Default::default()).unwrap();
    for url in checker.urls() {
        let results = checker.check(Some(&url), &page(&url.replace("https://shop.example", "pages"))).unwrap();
        assert!(!results.is_empty() && results.iter().all(|result| result.status == Holds), "{results:#?}");
    }
    let results = checker.check(Some("https://shop.example/login?next=/"), &page("redesigned/login")).unwrap();
    let statuses: Vec<_> = results.iter().map(|result| (&*result.description, result.status)).collect();
    let expected = [
        ("Email field", Holds),
        ("Forgot password link", Heals),
        ("Password field", Holds),
        ("Remember me checkbox", Breaks),
        ("Sign in button", Holds),
    ];
    assert_eq!(statuses, expected, "{results:#?}");
}

#[tokio::test]
async fn check_finds_the_routes_id_in_the_page() {
    let (site, markup) = (Site::new(), "<a href=/orders/122/edit>Previous</a><a it href=/orders/123/edit>Edit</a>");
    site.expect(ResolveRequest { url: "https://shop.example/orders/123".into(), ..request(markup, "Edit link") }).await;
    let checker = Checker::new(&site.exported(ExportFormat::Fixtures).await, Default::default()).unwrap();
    for url in [Some("https://shop.example/orders/:id"), None] {
        let results = checker.check(url, markup).unwrap();
        assert_eq!(results[0].status, Holds, "{results:#?}");
    }
}
