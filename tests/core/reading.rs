//! Read gives a bounded view.

use selectord::proto::*;

use crate::site::*;

fn reading(markup: &str, cursor: &str) -> ReadRequest {
    ReadRequest { url: format!("{URL}?token=abc"), page: html(markup), cursor: cursor.into(), ..Default::default() }
}

#[tokio::test]
async fn a_read_holds_what_shows_and_names_what_it_cannot_see() {
    let markup = "<title>Shop</title><h1>Hello</h1><p hidden>Secret</p><a href=/jobs>Jobs</a>
        <label>Email <input name=mail></label><button hidden>Undo</button><canvas></canvas>";
    let read = Site::new().read(reading(markup, "")).await.unwrap();
    assert_eq!((&*read.url, &*read.title, &*read.text), (&*format!("{URL}?token=:token"), "Shop", "Hello\nJobs Email"));
    assert_eq!(read.links.iter().map(|link| &link.href).collect::<Vec<_>>(), ["https://shop.example/jobs"]);
    let controls: Vec<_> = read.controls.iter().map(|one| [&one.role, &one.label, &one.name, &one.selector]).collect();
    assert_eq!(controls, [["textbox", "Email", "mail", "input[name=\"mail\"]"]]);
    assert_eq!((read.unseen, read.truncated), (vec!["a canvas".to_owned()], false));
}

#[tokio::test]
async fn the_cursor_gives_the_rest_of_the_same_page_only() {
    let markup = format!("<p>{}</p>{}", "é".repeat(20_000), "<a href=/x></a><button></button>".repeat(110));
    let site = Site::new();
    let first = site.read(reading(&markup, "")).await.unwrap();
    let rest = site.read(reading(&markup, &first.cursor)).await.unwrap();
    let sizes =
        |read: &ReadResponse| (read.text.chars().count(), read.links.len(), read.controls.len(), read.truncated);
    assert_eq!([sizes(&first), sizes(&rest)], [(16_000, 100, 60, true), (4_000, 10, 50, false)]);
    assert_eq!(site.read(reading("<p>Other", &first.cursor)).await.unwrap_err().kind, ErrorKind::InvalidRequest);
}

#[tokio::test]
async fn links_are_made_absolute_against_the_base() {
    for (base, href) in
        [("https://cdn.example/docs/", "https://cdn.example/docs/a"), ("/v2/", "https://shop.example/v2/a")]
    {
        let markup = format!("<base target=_top><base href={base}><a href=a>A</a>");
        assert_eq!(Site::new().read(reading(&markup, "")).await.unwrap().links[0].href, href);
    }
}

#[tokio::test]
async fn a_declarative_shadow_root_is_named_as_unseen() {
    let markup =
        "<buy-box><template shadowrootmode=open><button>Buy</button></template></buy-box><template></template>";
    assert_eq!(Site::new().read(reading(markup, "")).await.unwrap().unseen, ["a declarative shadow root: <buy-box>"]);
}
