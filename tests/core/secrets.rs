//! Typed values and secret parameters are hidden, and nothing else is.

use selectord::proto::*;

use crate::site::*;

async fn read(markup: &str) -> ReadResponse {
    Site::new().read(ReadRequest { url: URL.into(), page: html(markup), ..Default::default() }).await.unwrap()
}

#[tokio::test]
async fn a_link_does_not_heal_to_one_with_another_parameter() {
    for parameter in ["author", "code"] {
        let link = |name: &str, mark| format!("<li><a {mark} href=/posts?{parameter}={name}>{name}</a>");
        let site = Site::new();
        site.teach(&(link("Ann", "it") + &link("Bob", "")), "mine").await.unwrap();
        site.find(&link("Bob", ""), "mine").await;
    }
}

#[tokio::test]
async fn no_copy_of_a_typed_value_leaves() {
    for template in [
        "<input name=q value=@><a it href='/find?q=@&page=2'>Next</a>",
        "<input name=q value=@><a it href='/in?next=%2Ffind%3Fq%3D@'>Next</a>",
        "<input name=q value='@ & co'><form action='/search/@+%26+co'><button it>Go</button></form><form><button>",
        "<div contenteditable><p>See <a it id=@ title=@ href=https://x.example/@>this</a></p></div>",
        "<div contenteditable><img it src=/@.png></div>",
        "<div it contenteditable aria-label='Note: @'><p>@</p></div>",
        "<div><input value=@><button it aria-label='Clear @'>x</button></div>",
        "<input it value=@ aria-label='Search for @'><span aria-hidden=true>@</span>",
        "<text-field it role=textbox value=@ title=@></text-field>",
        "<div it role=textbox aria-label=Note>@</div>",
        "<input it type=password value=@><p>You wrote @</p>",
    ] {
        for secret in ["hunter2", "zbigniew"] {
            let (site, markup) = (Site::new(), template.replace('@', secret));
            let response = site.find(&markup, "[it]").await;
            let told =
                format!("{response:?}{:?}{}", read(&markup).await, site.exported(ExportFormat::Unspecified).await);
            assert!(!told.contains(secret), "{markup}: {told}");
        }
    }
}

#[tokio::test]
async fn typing_erases_no_label() {
    for (label, value, left) in [
        ("Widget title", "Widget", "Widget title"),
        ("Last name", "name", "Last name"),
        ("Search", "Sea", "Search"),
        ("Email", "Email", "Email"),
        ("Note: milk", "milk", "Note"),
    ] {
        let markup = format!("<input it name=email aria-label='{label}' value={value}><input aria-label='Pet name'>");
        assert_eq!(read(&markup).await.controls.iter().map(|one| &one.label).collect::<Vec<_>>(), [left, "Pet name"]);
        Site::new().find(&markup, left).await;
    }
    Site::new().find("<input value=Save><button it aria-label='Save draft'></button>", "Save draft").await;
    Site::new().find("<div role=searchbox><input it aria-label=City></div>", "City field").await;
}

#[tokio::test]
async fn a_users_own_selector_sees_what_is_hidden() {
    let markup = "<input value=tea><a it href='/s?q=tea'>Next</a><a href=/s>All</a>";
    for selector in ["a[href$=tea]", "//a[@href='/s?q=tea']"] {
        Site::new().find(markup, selector).await;
    }
    Site::new().find("<div contenteditable><h2 it id=plans>Plans</h2></div>", "#plans").await;
}

#[tokio::test]
async fn links_that_differ_in_a_typed_value_stay_different() {
    let markup = "<input value=tea><input value=jam><a href='/s?q=tea'>Look up</a><a href='/s?q=jam'>Look up</a>";
    assert_eq!(Site::new().find(markup, "Look up link").await.outcome(), Outcome::Ambiguous);
}
