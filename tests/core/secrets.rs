//! Typed values and secret parameters are hidden, and nothing else is.

use selectord::proto::*;

use crate::{
    model::{Model, Turn},
    models::proposing,
    site::*,
};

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

#[tokio::test]
async fn a_secret_that_the_page_shows_reaches_no_prompt_or_entry() {
    for (shown, secret, other) in [
        ("@", "sk_live_Zk3hT9qLw2VbX8mN", "sk_live_Pq7rW2xYb5NcD4fG"),
        ("Visa @", "5555 5555 5555 4444", "4012 8888 8888 1881"),
        ("postgres://app:@@db.example/shop", "tulip", "tulip"),
        ("<a href=/in/@>https://shop.example/in/@</a>", "Zk3hT9qLw2VbX8mN", "Pq7rW2xYb5NcD4fG"),
        ("<span>Password:</span> <code>@</code>", "tulip-42", "daisy-17"),
    ] {
        let row = |name: &str, value: &str, mark: &str| {
            let cell = shown.replace("@@", "\0").replace('@', value).replace('\0', &format!("{value}@"));
            format!("<tr><td>{cell}<td>{name}<td><button {mark} title='Copy'>Copy</button>")
        };
        let rows = [row("Live", secret, "it"), row("Test", other, "")];
        let model = Model::start([Turn::Pick("Live")]).await;
        let site = Site::with_model(&model);
        site.find(&format!("<table>{}{}</table>", rows[0], rows[1]), "duplicate the Live one").await;
        site.teach(&format!("<table>{}{}</table>", rows[0], rows[1]), "mine").await.unwrap();
        site.find(&format!("<table>{}{}</table>", rows[1], rows[0]), "mine").await;
        let told = site.exported(ExportFormat::Unspecified).await + &model.calls()[0].prompt();
        assert!(!told.contains(secret) && !told.contains(other), "{told}");
    }
}

#[tokio::test]
async fn rows_that_differ_only_in_their_keys_stay_different() {
    let (site, keys) = (Site::new(), ["sk_live_Zk3hT9qLw2VbX8mN", "sk_live_Pq7rW2xYb5NcD4fG"]);
    site.teach(&table(&keys, keys[0]), "mine").await.unwrap();
    site.find(&table(&[keys[1], keys[0]], keys[0]), "mine").await;
    site.find(&table(&[keys[1], "sk_live_Hs6tK9mVc3XzB8wQ"], ""), "mine").await;
}

#[tokio::test]
async fn an_escaped_address_in_the_route_is_not_stored() {
    let site = Site::new();
    let markup = "<a it href=/users/ann%40mail.example/edit>Edit</a> <a href=/>Home</a>";
    site.expect(ResolveRequest { url: format!("{URL}/ann%40mail.example"), ..request(markup, "Edit link") }).await;
    assert!(!site.exported(ExportFormat::Fixtures).await.contains("mail.example"));
}

#[tokio::test]
async fn a_models_selector_cannot_probe_a_secret() {
    let markup =
        "<input value=tulip><input type=hidden value=tulip><textarea>tulip</textarea><a href=/in?token=tulip>In</a>";
    for probe in
        ["input[value^=t]", "input[value=tulip]", "a[href*='=t']", ":has(> [value$=p])", "//textarea[contains(., 't')]"]
    {
        let model = Model::start([proposing(probe)]).await;
        let site = Site::with_model(&model);
        let result = async |markup: &str, description| site.find(markup, description).await.attempts[0].result.clone();
        assert_eq!(result(markup, "alpha").await, result(&markup.replace("tulip", "daisy"), "bravo").await, "{probe}");
    }
}

#[tokio::test]
async fn a_secret_in_pieces_is_masked_whole() {
    let markup = "<p><span>4111</span> <span>1111</span> <span>1111</span> <span>1111</span></p>\
                  <p>sk_live_<span>4eC39HqL</span><span>yjWDarjtT1zdp7dc</span></p>";
    let request = ReadRequest { url: URL.into(), page: html(markup), outline_bytes: 4_000, ..Default::default() };
    let outline = Site::new().read(request).await.unwrap().outline;
    assert!(outline.contains("card ending") && !outline.contains("4111") && !outline.contains("4eC39"), "{outline}");
}
