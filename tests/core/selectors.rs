//! Selectors that are read, and selectors that are written.

use proptest::{prelude::*, test_runner::RngSeed};
use scraper::{Html, Selector};
use selectord::{
    internals::{Attr, Page, ROOT, Writer},
    proto::*,
};

use crate::site::*;

#[tokio::test]
async fn a_selector_means_what_it_matches() {
    let markup = "<a href=/1>One</a><form><input type=checkbox><a it href=/2>Two</a></form>";
    for selector in ["form a", "(//a)[2]", "a:not([href='/1'])", "input:enabled + a", "a:nth-child(1 of form *)"] {
        let markup = if selector.contains(" of ") { "<a>One</a><form><a it>Two</a></form>" } else { markup };
        assert_eq!(Site::new().source(markup, selector).await, Source::Selector, "{selector}");
    }
    assert_eq!(Site::new().find("<b class=x>1</b><b class=x>2</b>", ".x").await.outcome(), Outcome::Ambiguous);
}

#[tokio::test]
async fn a_request_can_say_how_to_read_its_description() {
    let markup = "<search>Find</search><a it href=/s>search</a>";
    let site = Site::new();
    site.expect(ResolveRequest { syntax: Syntax::Prose.into(), ..request(markup, "search") }).await;
    site.expect(ResolveRequest { syntax: Syntax::Css.into(), ..request("<search it>Find</search>", "search") }).await;
}

#[tokio::test]
async fn a_bare_tag_name_is_prose_when_a_control_has_that_name() {
    let rest = "<select></select><details><summary>More</summary></details><footer><small>Ours</small></footer>";
    for name in ["Small", "Summary", "Select", "HTML"] {
        Site::new().find(&format!("<button it>{name}</button>{rest}"), &name.to_lowercase()).await;
    }
    Site::new().find("<button hidden>Small</button><small it>Ours</small>", "small").await;
}

#[test]
fn elements_of_another_tag_are_not_gone_through_for_each_selector() {
    let markup = format!("<p>{}<p>{}", "<x-a class=cell></x-a>".repeat(300), "<x-b class=cell></x-b>".repeat(2));
    let page = Page::from_html(&markup, &Default::default()).unwrap();
    let last = page.subtree(ROOT).end - 1;
    assert_eq!(page.namesakes(last), [last - 1, last]);
    assert_eq!(page.namesakes_with_value(last, Attr::Class, "cell"), [last - 1, last]);
}

#[tokio::test]
async fn a_broken_selector_says_where() {
    let error = Site::new().resolve(request("<p>", "form > button[type=]")).await.unwrap_err();
    assert!(error.kind == ErrorKind::InvalidSelector && error.message.contains("character 14"), "{error}");
}

#[tokio::test]
async fn what_lasts_is_preferred() {
    for (markup, selector) in [
        ("<button it id=go data-testid=save>x</button>", "[data-testid=\"save\"]"),
        ("<button it id=go name=save>x</button>", "#go"),
        ("<button it id=ember412 class=css-1x9k2fq name=save>x</button>", "button[name=\"save\"]"),
        ("<p id=bar><button it>x</button></p><p><button>x</button></p>", "#bar button"),
    ] {
        assert_eq!(Site::new().find(markup, "[it]").await.matches[0].selector, selector);
    }
}

#[tokio::test]
async fn a_selector_that_would_be_too_long_is_refused() {
    let markup = format!("{}<u id=:r1:>x</u>", "<div><u></u></div><div>".repeat(60));
    let response = Site::new().find(&markup, "[id]").await;
    assert!(response.outcome() == Outcome::NotActionable && response.reason.contains("500"), "{response:?}");
}

#[tokio::test]
async fn a_selector_holds_whether_or_not_a_parser_keeps_a_byte_order_mark() {
    let markup = "<!doctype html><title>T</title><meta charset=utf-8><div><b>1</b></div><div><b it>2</b></div>";
    let marked = Site::new().find(&format!("\u{feff}{markup}"), "[it]").await.matches;
    assert_eq!(marked, Site::new().find(markup, "[it]").await.matches);
    // Kept, the mark is text, and the head's contents land in the body.
    Site::new().find(&format!("x{markup}"), &marked[0].selector).await;
}

#[tokio::test]
async fn a_hidden_heading_is_no_context() {
    let markup = "<h2>Fruit</h2><h2 hidden>All done</h2><button it>Add</button>";
    assert_eq!(Site::new().find(markup, "button").await.matches[0].context, "under \"Fruit\"");
}

fn hostile_markup() -> impl Strategy<Value = String> {
    let value = prop_oneof!["[aAb]", "-?[0-9a-c]{0,3}", r#"[a-bA '"\\\[\]#.:>,()*é😀\t\n-]{0,5}"#];
    let name = prop::sample::select(&["id", "class", "name", "data-testid", "aria-label", "href", "type"][..]);
    let attribute = (name, value).prop_map(|(name, value)| format!(" {name}=\"{}\"", value.replace('"', "&quot;")));
    let tag =
        || prop::sample::select(&["div", "p", "a", "button", "input", "svg", "table", "td", "x-y", "o:p", "form"][..]);
    let open =
        (tag(), prop::collection::vec(attribute, 0..3)).prop_map(|(tag, all)| format!("<{tag}{}>", all.concat()));
    let piece = prop_oneof![3 => open, 2 => tag().prop_map(|tag| format!("</{tag}>"))];
    ("(<!doctype html>)?", prop::collection::vec(piece, 0..30)).prop_map(|(doctype, pieces)| doctype + &pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::with_cases(500) })]

    #[test]
    fn every_element_gets_a_selector_that_matches_it_alone(markup in hostile_markup()) {
        let page = Page::from_html(&markup, &Default::default()).unwrap();
        let (document, mut writer) = (Html::parse_document(&markup), Writer::new(&page));
        let ours = page.descendants(ROOT).filter(|&id| page.is_element(id));
        for (id, element) in ours.zip(document.root_element().descendent_elements()) {
            let css = writer.write(id).unwrap();
            let found: Vec<_> = document.select(&Selector::parse(css.as_str()).unwrap()).map(|found| found.id()).collect();
            prop_assert_eq!(found, [element.id()], "{}", css.as_str());
        }
    }
}
