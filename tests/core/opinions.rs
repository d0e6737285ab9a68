//! When a model is asked, and what its word is worth beside the ranker's.

use selectord::proto::*;
use serde_json::json;

use crate::{
    model::{Call, Model, Turn::*},
    models::proposing,
    site::*,
};

#[tokio::test]
async fn facts_need_no_model() {
    let model = Model::start([Pick("Apples")]).await;
    for (markup, description, outcome) in [
        (table(&["Apples", "Oranges"], "Oranges"), "Delete for Oranges", Outcome::Found),
        (table(&["Apples", "Oranges"], ""), "Delete button", Outcome::Ambiguous),
        (table(&["Apples", "Oranges"], ""), "Delete for Zbigniew", Outcome::NotFound),
        ("<button disabled>Publish</button>".into(), "Publish button", Outcome::NotActionable),
    ] {
        let request = ResolveRequest { action: Action::Click.into(), ..request(&markup, description) };
        assert_eq!(Site::with_chain(&model).expect(request).await.outcome(), outcome, "{description}");
    }
    assert_eq!(model.calls().len(), 0);
}

#[tokio::test]
async fn a_guess_gets_a_second_opinion_once() {
    let markup = "<button id=a>Sign in</button> <button id=b>Staff entrance</button>";
    for (pick, marked, calls) in [("Sign in", "id=a", 1), ("Staff", "id=b", 2)] {
        let model = Model::start([Pick(pick)]).await;
        let (site, markup) = (Site::with_chain(&model), markup.replace(marked, "it"));
        assert_eq!(site.source(&markup, "Log in button").await, Source::Model);
        assert_eq!(site.source(&format!("{markup}<p>News"), "Log in button").await, Source::Cache);
        assert_eq!(model.calls().len(), calls);
    }
}

#[tokio::test]
async fn what_the_ranker_stored_without_a_model_is_still_put_to_one() {
    let model = Model::start([Pick("Sign in")]).await;
    let (site, markup) = (Site::with_chain(&model), "<button it>Sign in</button>");
    site.expect(ResolveRequest { mode: Mode::Offline.into(), ..request(markup, "Log in button") }).await;
    assert_eq!(site.source(markup, "Log in button").await, Source::Model);
}

#[tokio::test]
async fn a_hidden_label_does_not_stop_the_chain() {
    let model = Model::start([proposing("#x")]).await;
    let markup = "<button hidden>Save</button><button id=x it><i class='fa fa-floppy'></i></button>";
    Site::with_chain(&model).find(markup, "Save button").await;
}

#[tokio::test]
async fn only_facts_overrule_a_model() {
    for (markup, description) in [
        ("<label>Seats <input></label><button id=x it>+</button>", "add a seat with the stepper"),
        ("<label>Seats <input></label><button id=x it>+</button>", "plus of the seats Stepper control"),
        ("<button id=x it>Discard</button><button>Keep</button>", "throw the card away"),
        ("<button id=x it>Continue with Apple</button>", "sign up using my Apple ID"),
        ("<button id=x it aria-label='Previous month'></button><h2>May 2027</h2>", "go back to April"),
        (
            "<ul><li>Reed $120 <button>Buy</button><li>Globe $35 <button id=x it>Buy</button></ul>",
            "Buy the lamp under $50",
        ),
    ] {
        let model = Model::start([proposing("#x")]).await;
        Site::with_model(&model).find(markup, description).await;
    }
    for (markup, description) in [
        ("<button id=x>Open Initech</button>", "Open Globex"),
        ("<section><h2>Ann</h2><button id=x>Delete</button></section>", "Delete for Zbigniew"),
        (
            "<table><tr><td>March<td><button id=x>Pay</button><tr><td>April<td><button>Pay</button></table>",
            "Pay for April",
        ),
        ("<button id=x>Unfollow</button>", "Follow"),
        ("<button id=x>Keep</button>", "the \"Save\" button"),
        ("<button id=x>Continue with Apple</button><button>Continue with Google</button>", "Continue"),
    ] {
        let model = Model::start([proposing("#x")]).await;
        Site::with_model(&model).find(markup, description).await;
    }
}

#[tokio::test]
async fn a_model_that_guesses_changes_no_answer() {
    let markup =
        "<a href=/a>Prices</a> <a href=/b>Jobs</a> <button>Sign in</button>".to_owned() + &"<p>Words</p>".repeat(30);
    for number in [1, 2, 19] {
        let model = Model::start([Say(json!({"candidates": [number]}).to_string())]).await;
        let site = Site::with_chain(&model);
        assert_eq!(site.find(&markup, "where complaints go").await.outcome(), Outcome::Unsure);
        assert_eq!(site.source(&markup.replace("<button", "<button it"), "Log in button").await, Source::Local);
    }
}

#[tokio::test]
async fn an_answer_by_comparison_is_asked_again_when_the_others_change() {
    let list = |titles: &[&str], news: &str| {
        let mark = |title| if title == titles[0] { "it" } else { "" };
        let items =
            titles.iter().map(|&title| format!("<li><a {} href=/{title}>{title}</a> <span>by Ann</span>", mark(title)));
        format!("<p>{news}</p><ul>{}</ul>", items.collect::<String>())
    };
    for description in ["the newest article", "what was written just now"] {
        let newest =
            |_, call: &Call| Pick(["Gamma", "Beta"].into_iter().find(|title| call.number_of(title).is_some()).unwrap());
        let model = Model::scripted(newest).await;
        let site = Site::with_chain(&model);
        assert_eq!(site.source(&list(&["Beta", "Alpha"], "Hello"), description).await, Source::Model);
        assert_eq!(site.source(&list(&["Beta", "Alpha"], "Goodbye"), description).await, Source::Cache);
        assert_eq!(site.source(&list(&["Gamma", "Beta", "Alpha"], "Hello"), description).await, Source::Model);
    }
}

#[tokio::test]
async fn when_healing_fails_the_model_is_told_what_the_element_was() {
    let before = "<nav><a it id=old href=/bills>Invoices</a> <a href=/help>Help</a></nav>";
    let after = "<aside><button it>Billing centre</button> <a href=/help>Help</a></aside>";
    let model = Model::start([Pick("Billing")]).await;
    let site = Site::with_chain(&model);
    site.teach(before, "Thing 7").await.unwrap();
    site.find(before, "#old").await;
    assert_eq!(site.source(after, "Thing 7").await, Source::Model);
    assert_eq!(site.source(&format!("{after}<p>News"), "Thing 7").await, Source::Cache);
    assert_eq!(site.expect(ResolveRequest { heal: true, ..request(after, "#old") }).await.source(), Source::Healed);
    assert!(model.calls().iter().all(|call| call.prompt().contains("link \"Invoices\" to /bills")));

    let neighbour = Model::start([Pick("Help")]).await;
    let site = Site::with_chain(&neighbour);
    site.teach(before, "Thing 7").await.unwrap();
    site.find("<nav><a href=/help>Help</a></nav>", "Thing 7").await;
}

#[tokio::test]
async fn a_comparison_is_asked_again_whatever_changes_among_the_rivals() {
    for (description, markup) in [
        (
            "the cheapest flight",
            "<ul><li><a it href=/a>Alpha</a> $5<li><a href=/b>Beta</a> $8</ul><div><ul><li><a href=/c>Gamma</a> $@</ul></div>",
        ),
        (
            "the best rated",
            "<ul><li><a it href=/a>Alpha</a><img alt='5 stars'><li><a href=/b>Beta</a><img alt='@ stars'></ul>",
        ),
        ("the newest article", "<ul><li><a it href=/a>Alpha: newest phones</a> 2025<li><a href=/b>Beta</a> 202@</ul>"),
    ] {
        let model = Model::start([Pick("Alpha")]).await;
        let site = Site::with_chain(&model);
        for (digit, source) in [("3", Source::Model), ("3", Source::Cache), ("7", Source::Model)] {
            assert_eq!(site.source(&markup.replace('@', digit), description).await, source, "{description}");
        }
    }
}
