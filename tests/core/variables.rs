//! Entries hold a description's template, and never its values.

use selectord::proto::*;

use crate::{
    model::{Model, Turn::*},
    site::*,
};

fn with(value: &str, request: ResolveRequest) -> ResolveRequest {
    ResolveRequest { variables: [("v".into(), value.into())].into(), ..request }
}

/// A page of people, at the address of the one that is asked for.
fn people(names: [&str; 2], first_id: usize, wanted: &str, description: &str) -> ResolveRequest {
    let slug = |name: &str| name.to_lowercase().replace(' ', "-");
    let row = |(name, id): (&str, usize)| {
        let mark = if name == wanted { "it" } else { "" };
        format!("<tr><td>{name}<td><a {mark} id=drop-{id} href=/people/{}/drop?id={id}>Delete</a>", slug(name))
    };
    let markup = format!("<table>{}</table>", names.into_iter().zip(first_id..).map(row).collect::<String>());
    with(wanted, ResolveRequest { url: format!("{URL}/{}", slug(wanted)), ..request(&markup, description) })
}

#[tokio::test]
async fn a_recording_replays_with_fresh_data() {
    let model = Model::start([Pick("%v%")]).await;
    for (site, description) in [(Site::new(), "Delete for %v%"), (Site::with_model(&model), "get rid of %v%")] {
        site.expect(people(["Ann Quill", "Bo Ray"], 1, "Ann Quill", description)).await;
        let fixtures = site.exported(ExportFormat::Fixtures).await;
        let prompts: String = model.calls().iter().map(|call| call.prompt()).collect();
        assert!(!format!("{fixtures}{prompts}").to_lowercase().contains("quill"), "{fixtures}{prompts}");
        let fresh = people(["Cy Moor", "Di Vance"], 7, "Di Vance", description);
        Site::new().expect(ResolveRequest { mode: Mode::Replay.into(), fixtures, ..fresh }).await;
    }
}

#[tokio::test]
async fn a_value_to_type_is_in_no_entry_or_prompt() {
    let markup = "<label>Name <input></label><label>Password <input it id=password type=password></label>";
    let model = Model::start([Pick("Password")]).await;
    for site in [Site::new(), Site::with_model(&model)] {
        for (value, is_hit) in [("password", false), ("tulip horse 9", true)] {
            let response = site.expect(with(value, request(markup, "enter %v% in the password field"))).await;
            assert_eq!(response.source() == Source::Cache, is_hit);
        }
        site.resolve(with("tulip horse 9", request(markup, "the %v% button"))).await.unwrap();
        let prompts: String = model.calls().iter().map(|call| call.prompt()).collect();
        let told = site.exported(ExportFormat::Unspecified).await + &prompts;
        assert!(!told.contains("tulip") && !told.contains("horse"), "{told}");
    }
}

#[tokio::test]
async fn a_pin_and_a_ban_are_about_their_own_values() {
    let (site, buttons) = (Site::new(), "<button id=a>Approve</button><button id=b>Reject</button>");
    for (value, id) in [("yes", "a"), ("no", "b")] {
        let (url, description, variables) = (URL.into(), "verdict %v%".into(), [("v".into(), value.into())].into());
        let selector = format!("#{id}");
        site.pin(PinRequest { url, description, variables, selector, page: html(buttons), ..Default::default() })
            .await
            .unwrap();
    }
    for (value, id) in [("yes", "id=a"), ("no", "id=b"), ("maybe", "id=c")] {
        site.expect(with(value, request(&buttons.replace(id, &format!("it {id}")), "verdict %v%"))).await;
    }

    let delete = |name: &str, marked| with(name, request(&table(&["Ann", "Bob"], marked), "Delete for %v%"));
    site.reject(&site.expect(delete("Ann", "Ann")).await.entry_id).await;
    site.expect(delete("Ann", "")).await;
    site.expect(delete("Bob", "Bob")).await;
}

#[tokio::test]
async fn a_selector_does_not_heal_to_the_element_of_another_value() {
    let (site, markup) =
        (Site::new(), "<ul><li id=row-5>Ann <button it>Delete</button><li id=row-6>Bob <button>Delete</button></ul>");
    site.expect(with("5", request(markup, "#row-%v% button"))).await;
    site.expect(ResolveRequest { heal: true, ..with("9", request(&markup.replace(" it", ""), "#row-%v% button")) })
        .await;
}

#[tokio::test]
async fn a_refusal_is_not_replayed_for_another_value() {
    let site = Site::new();
    let delete = |name: &str| with(name, request(&table(&["Ann", "Bob"], ""), "Delete for %v%"));
    site.expect(delete("Zbigniew")).await;
    let fixtures = site.exported(ExportFormat::Fixtures).await;
    let replay =
        |name| site.resolve(ResolveRequest { mode: Mode::Replay.into(), fixtures: fixtures.clone(), ..delete(name) });
    assert_eq!(replay("Quentin").await.unwrap().outcome(), Outcome::NotFound);
    assert_eq!(replay("Ann").await.unwrap_err().kind, ErrorKind::ReplayMiss);
}

#[tokio::test]
async fn a_released_pin_with_its_value_still_answers() {
    let contents = r##"{"version":1,"origin":"https://shop.example","route":"/app","description":"verdict %v%","variables":{"v":"no"},"kind":"pin","elements":[{"selector":"#b","tag":"button","role":"button","name":"Reject"}]}"##;
    let (site, asked) =
        (Site::new(), with("no", request("<button>Approve</button><button it>Reject</button>", "verdict %v%")));
    site.expect(ResolveRequest { mode: Mode::Replay.into(), fixtures: contents.into(), ..asked.clone() }).await;
    site.import(ImportRequest { contents: contents.into(), ..Default::default() }).await.unwrap();
    site.expect(asked).await;
    assert_eq!(site.exported(ExportFormat::Unspecified).await.trim(), contents);
}

#[tokio::test]
async fn a_check_takes_values_from_the_page() {
    use selectord::internals::{Checker, Status};
    let site = Site::new();
    site.expect(with("Ann", request(&table(&["Ann", "Bob"], "Ann"), "Delete for %v%"))).await;
    let checker = Checker::new(&site.exported(ExportFormat::Fixtures).await, Default::default()).unwrap();
    let status = |markup: &str| checker.check(None, markup).unwrap()[0].status;
    let fresh = table(&["Cy", "Di"], "");
    assert_eq!([status(&fresh), status(&fresh.replace("Delete", "Print"))], [Status::Holds, Status::Breaks]);
}

#[tokio::test]
async fn a_typed_value_never_picks_the_row() {
    for [first, second] in [["1", "2"], ["Quill", "Vance"]] {
        let rows = |mark| {
            format!("<table><tr><td>Line {first}<td><input {mark} id=a><tr><td>Line {second}<td><input></table>")
        };
        let (site, description) = (Site::new(), "enter %v% in my box");
        let (url, variables) = (URL.into(), [("v".into(), first.into())].into());
        let (page, selector) = (html(&rows("")), "#a".into());
        site.pin(PinRequest { url, description: description.into(), variables, selector, page, ..Default::default() })
            .await
            .unwrap();
        site.expect(with(first, request(&rows("it"), description))).await;
        site.expect(with(second, request(&rows(if first == "1" { "it" } else { "" }), description))).await;
    }
}

#[tokio::test]
async fn a_value_to_type_may_come_last() {
    let markup = "<label>Name <input></label><label>Password <input it type=password></label>";
    for description in ["fill the password field with %v%", "fill in Password with %v%", "set Password to %v%"] {
        let site = Site::new();
        site.expect(with("tulip99", request(markup, description))).await;
        assert_eq!(site.expect(with("other 7", request(markup, description))).await.source(), Source::Cache);
    }
}

#[tokio::test]
async fn a_rows_other_texts_do_not_tie_it_to_one_value() {
    let rows = |[ann, bo]: [&str; 2]| {
        format!(
            "<table><tr><td>Ann Lee<td>ann@x.example<td><button {ann}>Delete</button><button>Archive</button>\
             <tr><td>Bob Ray<td>bob@x.example<td><button {bo}>Delete</button><button>Archive</button></table>"
        )
    };
    let site = Site::new();
    site.expect(with("Ann Lee", request(&rows(["it", ""]), "Delete for %v%"))).await;
    let fixtures = site.exported(ExportFormat::Fixtures).await;
    assert!(!fixtures.contains("ann@"), "{fixtures}");
    let other = with("Bob Ray", request(&rows(["", "it"]), "Delete for %v%"));
    Site::new().expect(ResolveRequest { mode: Mode::Replay.into(), fixtures, ..other }).await;

    // The description also fits the button beside the pinned one.
    site.teach(&rows(["", "it"]), "archive Bob Ray").await.unwrap();
    site.find(&rows(["", "it"]), "archive Bob Ray").await;
}
