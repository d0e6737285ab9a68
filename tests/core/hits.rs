//! A hit is a hypothesis. The answers here come from a model, so that the ranker cannot simply give them again.

use selectord::proto::{Source::*, *};

use crate::{
    model::{Model, Turn::*},
    site::*,
};

#[tokio::test]
async fn noise_leaves_a_hit_a_hit() {
    let model = Model::start([Pick("Send")]).await;
    let site = Site::with_model(&model);
    let at = |url: &str, markup: &str| ResolveRequest { url: url.into(), ..request(markup, "the way to finish") };
    let first = site.expect(at("https://a.example/orders/123", "<a it id=:r1: href=/orders/123/send>Send</a>")).await;
    assert_eq!(first.source(), Source::Model);
    for (url, markup) in [
        (
            "https://a.example/orders/123?utm_source=x",
            "<p>12:01</p><a it id=:r7: class=css-1x9k2 href=/orders/123/send>Send</a>",
        ),
        ("https://a.example/orders/456", "<div><a href=/help>Help</a><a it href=/orders/456/send>Send</a></div>"),
    ] {
        assert_eq!(site.expect(at(url, markup)).await.source(), Cache);
    }
    assert_eq!(model.questions(), 1);
}

#[tokio::test]
async fn content_follows_its_row() {
    let model = Model::start([Pick("Oranges"), Say(r#"{"candidates": []}"#.into())]).await;
    let (site, description) = (Site::with_model(&model), "Delete button for Oranges");
    site.find(&table(&["Apples", "Oranges", "Pears"], "Oranges"), description).await;
    assert_eq!(site.source(&table(&["Oranges", "Kiwis", "Pears", "Apples"], "Oranges"), description).await, Cache);
    site.find(&table(&["Apples", "Kiwis", "Pears"], ""), description).await;
    site.find(&table(&["Apples"], ""), description).await;
    assert_eq!(site.source(&table(&["Oranges"], "Oranges"), description).await, Cache);
}

#[tokio::test]
async fn position_follows_its_place() {
    let model = Model::start([Pick("Apples")]).await;
    let site = Site::with_model(&model);
    site.find(&table(&["Apples", "Oranges"], "Apples"), "first Delete button").await;
    assert_eq!(site.source(&table(&["Oranges", "Apples"], "Oranges"), "first Delete button").await, Cache);
    assert_eq!(site.source(&table(&["Kiwis", "Oranges", "Apples"], "Kiwis"), "first Delete button").await, Cache);
}

#[tokio::test]
async fn a_value_follows_its_label() {
    let model = Model::start([Say(r#"{"candidates": ["dd:last-child"]}"#.into())]).await;
    let site = Site::with_model(&model);
    site.find("<dl><dt>Tax<dd>$2<dt>Order total<dd it>$12</dl>", "the order total").await;
    assert_eq!(site.source("<dl><dt>Order total<dd it>$99<dt>Tax<dd>$12</dl>", "the order total").await, Cache);
}

#[tokio::test]
async fn an_opposite_in_the_same_place_is_no_hit() {
    let site = Site::new();
    site.find("<button it id=auth>Sign in</button>", "Sign in button").await;
    site.find("<button id=auth>Sign out</button>", "Sign in button").await;
    assert_eq!(site.source("<p>Hello</p><button it id=auth>Sign in</button>", "Sign in button").await, Cache);
}

#[tokio::test]
async fn a_new_twin_or_a_better_match_is_noticed() {
    let model = Model::start([Pick("Save"), Pick("Save"), Pick("Save draft")]).await;
    let site = Site::with_model(&model);
    site.find("<form action=/a><button it>Save</button></form>", "Save button").await;
    let twins = "<form action=/a><button>Save</button></form><form action=/b><button>Save</button></form>";
    assert_eq!(site.find(twins, "Save button").await.outcome(), Outcome::Ambiguous);

    let model = Model::start([Pick("Save"), Pick("Save draft")]).await;
    let site = Site::with_model(&model);
    site.find("<button it>Save</button>", "Save draft button").await;
    site.find("<button>Save</button><button it>Save draft</button>", "Save draft button").await;
}

#[tokio::test]
async fn a_route_keeps_several_layouts() {
    let model = Model::start([Pick("Proceed"), Pick("Weiter")]).await;
    let site = Site::with_model(&model);
    let layouts =
        ["<main><button it>Proceed</button></main>", "<nav><a href=/x>Hilfe</a><a it href=/2>Weiter</a></nav>"];
    for round in 0..3 {
        for layout in layouts {
            site.find(&format!("<p>{round}</p>{layout}"), "the way on").await;
        }
    }
    assert_eq!(model.questions(), 2);
}

#[tokio::test]
async fn another_route_counts_only_if_the_element_is_unchanged() {
    let model = Model::start([Pick("Publish"), Say(r#"{"candidates": []}"#.into())]).await;
    let site = Site::with_model(&model);
    let at = |url: &str, markup: &str| {
        site.expect(ResolveRequest { url: url.into(), ..request(markup, "the way to finish") })
    };
    at("https://a.example/posts/new", "<h1>Post</h1><button it>Publish</button>").await;
    assert_eq!(at("https://a.example/posts/7/edit", "<h1>Post</h1><button it>Publish</button>").await.source(), Cache);
    at("https://a.example/keys", "<h1>Private key</h1><button>Publish</button>").await;
    at("https://b.example/posts/new", "<h1>Post</h1><button>Publish</button>").await;
}

#[tokio::test]
async fn usability_is_worked_out_on_every_hit() {
    let model = Model::start([Pick("Pay")]).await;
    let site = Site::with_model(&model);
    let click =
        |markup| site.expect(ResolveRequest { action: Action::Click.into(), ..request(markup, "the way to finish") });
    click("<button it>Pay</button>").await;
    assert_eq!(click("<button disabled>Pay</button>").await.outcome(), Outcome::NotActionable);
    assert_eq!(click("<button hidden>Pay</button>").await.outcome(), Outcome::NotActionable);
}

#[tokio::test]
async fn a_hidden_element_is_a_hit_for_a_question_about_its_state() {
    let model = Model::start([Say(r#"{"candidates": ["b"]}"#.into())]).await;
    let site = Site::with_model(&model);
    let inspect = |markup| site.expect(ResolveRequest { action: Action::Inspect.into(), ..request(markup, "widget") });
    inspect("<b it>Loading</b>").await;
    assert_eq!(inspect("<b it hidden>Loading</b><p>Done").await.presence(), Presence::Hidden);
    assert_eq!(model.questions(), 1);
}

#[tokio::test]
async fn an_answer_about_the_whole_page_ends_with_a_price_or_a_state_but_not_with_a_tick() {
    for (before, after, calls) in [
        ("<p>$8</p>", "<p>$80</p>", 2),
        ("<p>3 left</p>", "<p>0 left</p>", 2),
        ("<input type=checkbox>", "<input type=checkbox checked>", 2),
        ("<button aria-pressed=false>Bold</button>", "<button aria-pressed=true>Bold</button>", 2),
        ("<p>12:59:59</p>", "<p>13:00:00</p>", 1),
        ("<p><b>2</b> seconds left</p>", "<p><b>1</b> second left</p>", 1),
        ("<p>Retrying in 10</p><p>Wait</p>", "<p>Retrying in 9</p><p>Wait</p>", 1),
        ("<p class=countdown>10</p>", "<p class=countdown>9</p>", 1),
    ] {
        for (all, reply, mark) in [(false, "[]", ""), (true, r#"["a"]"#, "it")] {
            let model = Model::start([(); 2].map(|()| Say(format!(r#"{{"candidates": {reply}}}"#)))).await;
            let site = Site::with_model(&model);
            for markup in [before, after] {
                let markup = format!("<a {mark} href=/buy>Buy</a>{markup}");
                site.expect(ResolveRequest { all, ..request(&markup, "widget") }).await;
            }
            assert_eq!(model.questions(), calls, "{after}");
        }
    }
}

#[tokio::test]
async fn namespaces_share_nothing() {
    let site = Site::new();
    site.teach("<button it>Go</button>", "widget").await.unwrap();
    site.expect(ResolveRequest { namespace: "other".into(), ..request("<button>Go</button>", "widget") }).await;
}
