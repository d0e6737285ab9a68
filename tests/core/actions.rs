//! Outcomes, actions, scopes and what a match says of itself.

use selectord::proto::*;

use crate::site::*;

fn acting(action: Action, markup: &str, description: &str) -> ResolveRequest {
    ResolveRequest { action: action.into(), ..request(markup, description) }
}

#[tokio::test]
async fn an_element_that_cannot_take_the_action_is_named_with_the_reason() {
    for (action, markup, reason) in [
        (Action::Click, "<button id=x disabled>Pay</button>", "is disabled"),
        (Action::Click, "<fieldset disabled><button id=x>Pay</button></fieldset>", "is disabled"),
        (Action::Click, "<div inert><button id=x>Pay</button></div>", "is inert"),
        (Action::Click, "<button id=x>Pay</button><dialog open aria-modal=true>Wait</dialog>", "is covered"),
        (Action::Unspecified, "<button id=x style='display:none'>Pay</button>", "is hidden"),
        (Action::Fill, "<input id=x readonly>", "is read-only"),
        (Action::Fill, "<input id=x type=file>", "is not a text input"),
        (Action::Select, "<div id=x role=combobox>Country</div>", "is not a real select"),
        (Action::Check, "<button id=x>Agree</button>", "is not a checkbox"),
        (Action::Upload, "<input id=x>", "is not a file input"),
    ] {
        let response = Site::new().expect(acting(action, markup, "#x")).await;
        assert_eq!((response.outcome(), &*response.candidates[0].selector), (Outcome::NotActionable, "#x"));
        assert!(response.reason.contains(reason), "{markup}: {}", response.reason);
    }
}

#[tokio::test]
async fn some_actions_need_less() {
    let site = Site::new();
    site.expect(acting(Action::Upload, "<input it id=x type=file hidden>", "#x")).await;
    site.expect(acting(Action::Hover, "<button it id=x disabled>Pay</button>", "#x")).await;
    site.expect(acting(Action::Fill, "<div it id=x contenteditable></div>", "#x")).await;
    let hidden = site.expect(acting(Action::Inspect, "<p it id=x hidden>Saved</p>", "#x")).await;
    assert_eq!(hidden.presence(), Presence::Hidden);
}

#[tokio::test]
async fn a_select_must_offer_the_option() {
    let choose = |mark: &str, option: &str| {
        let markup = format!("<label>Size <select {mark}><option value=s>Small<option disabled>Large</select></label>");
        ResolveRequest { option: option.into(), with_choices: true, ..acting(Action::Select, &markup, "Size dropdown") }
    };
    let site = Site::new();
    let choices = site.expect(choose("it", "Small")).await.matches.remove(0).choices;
    let choices: Vec<_> = choices.iter().map(|choice| (&*choice.name, choice.checked, choice.disabled)).collect();
    assert_eq!(choices, [("Small", true, false), ("Large", false, true)]);
    assert_eq!(site.expect(choose("", "Large")).await.outcome(), Outcome::NotActionable);
}

#[tokio::test]
async fn a_radios_choices_are_its_group() {
    let markup = "<label><input it id=x type=radio name=pay>Card</label><label><input type=radio name=pay>Cash</label>
        <label><input type=radio name=ship>Post</label>";
    let response = Site::new().expect(ResolveRequest { with_choices: true, ..request(markup, "#x") }).await;
    assert_eq!(response.matches[0].choices.iter().map(|choice| &choice.name).collect::<Vec<_>>(), ["Card", "Cash"]);
}

#[tokio::test]
async fn a_hidden_element_comes_with_its_opener() {
    for markup in [
        "<details><summary id=more>More</summary><button>Purge cache</button></details>",
        "<button id=more aria-controls=m>More</button><div id=m hidden><button>Purge cache</button></div>",
    ] {
        let response = Site::new().find(markup, "Purge cache button").await;
        assert_eq!((response.outcome(), response.presence()), (Outcome::NotActionable, Presence::Hidden));
        assert_eq!(response.opener.unwrap().selector, "#more");
    }
}

#[tokio::test]
async fn an_ambiguity_lists_options_whose_suggestions_work() {
    let (site, rows) = (Site::new(), ["Apples", "Oranges"]);
    let response = site.find(&table(&rows, ""), "Delete button").await;
    assert_eq!((response.outcome(), response.candidates.len()), (Outcome::Ambiguous, 2));
    for option in response.candidates {
        let row = rows.iter().find(|row| option.context.contains(*row)).unwrap();
        site.find(&table(&rows, row), &option.suggestion).await;
    }
}

#[tokio::test]
async fn absence_is_proof_only_if_the_whole_page_was_seen() {
    let site = Site::new();
    let seen = site.find("<a href=/help>Help</a>", "Checkout button").await;
    assert_eq!((seen.outcome(), seen.presence()), (Outcome::NotFound, Presence::Hidden));
    let unseen = site.find("<a href=/help>Help</a><iframe title=Payment></iframe>", "Checkout button").await;
    assert_eq!(unseen.presence(), Presence::Unspecified);
    assert_eq!(unseen.unseen, ["a frame that was not captured: \"Payment\""]);
}

#[tokio::test]
async fn within_is_a_selector_or_a_description() {
    let markup = "<section><h2>Shipping</h2><button>Edit</button></section>
        <section id=bill><h2>Billing</h2><button it>Edit</button></section>";
    let within =
        |markup: &str, within: &str| ResolveRequest { within: within.into(), ..request(markup, "Edit button") };
    let site = Site::new();
    for scope in ["#bill", "//section[2]", "Billing section", "Billing heading"] {
        site.expect(within(markup, scope)).await;
    }
    let lost = site.expect(within("<button>Edit</button>", "#bill")).await;
    assert_eq!((lost.outcome(), &*lost.reason), (Outcome::NotFound, "within \"#bill\": the selector matches nothing"));
}

#[tokio::test]
async fn a_description_can_name_a_part() {
    let site = Site::new();
    site.find("<table><tr><td>Apples<td>3<tr it><td>Oranges<td>5</table>", "Oranges row").await;
    site.find(
        "<section><h2>Plan</h2><p>Free</section><section it><h2>Billing</h2><p>None</section>",
        "Billing section",
    )
    .await;
    site.find("<main><p>Hello</main><footer it><p>Since 1990</footer>", "the footer").await;
}

#[tokio::test]
async fn within_names_a_part_by_its_label_its_kind_or_its_place() {
    let page = "<nav><button 0>Edit</button></nav>
        <section><h2>Shipping</h2><button>Edit</button></section><section><h2>Billing</h2><button 1>Edit</button></section>
        <table><tr><th>Fruit<tr><td>Apples<td><button>Edit</button><tr><td>Oranges<td><button 2>Edit</button></table>
        <div><h3>Gift card</h3><button 3>Edit</button></div><div><h3>Free plan</h3><button 4>Edit</button></div>
        <form aria-label=Newsletter><button 5>Edit</button></form>
        <fieldset><legend>Payment</legend><button 6>Edit</button></fieldset><footer><button 7>Edit</button></footer>";
    let parts: [&[&str]; 8] = [
        &["navigation"],
        &["Billing", "the billing section"],
        &["Oranges", "Oranges row", "the row for \"Oranges\"", "second row", "last row"],
        &["Gift card"],
        &["Free plan card"],
        &["Newsletter form", "the form"],
        &["Payment section"],
        &["the footer"],
    ];
    for (number, scopes) in parts.into_iter().enumerate() {
        let markup = page.replace(&format!(" {number}>"), " it>");
        for &within in scopes {
            Site::new().expect(ResolveRequest { within: within.into(), ..request(&markup, "button") }).await;
        }
    }
    for within in ["row", "Pears row", "Edit form"] {
        Site::new().expect(ResolveRequest { within: within.into(), ..request(page, "button") }).await;
    }
}

#[tokio::test]
async fn variables_stay_text_and_only_those_in_use_are_kept() {
    let site = Site::new();
    for (row, description) in [("Oranges", "Delete button for %item%"), ("O'Neil", "//tr[td='%item%']//button")] {
        let variables = [("item".into(), row.into()), ("password".into(), "hunter2".into())].into();
        let markup = table(&["Apples", "Oranges", "O'Neil"], row);
        site.expect(ResolveRequest { variables, ..request(&markup, description) }).await;
    }
    assert!(!site.exported(ExportFormat::Unspecified).await.contains("hunter2"));
}

#[tokio::test]
async fn all_gives_every_usable_match_and_notices_a_new_one() {
    let site = Site::new();
    let all = |rows: &[&str], description| {
        let markup = table(rows, "").replace("<button", "<button it") + "<button hidden>Delete</button>";
        site.expect(ResolveRequest { all: true, ..request(&markup, description) })
    };
    for description in ["Delete buttons", "button"] {
        all(&["Apples", "Oranges"], description).await;
        all(&["Apples", "Oranges", "Pears"], description).await;
    }
}

#[tokio::test]
async fn candidates_are_as_many_as_asked_and_can_be_explained() {
    let markup = "<a href=/a>Offers</a><a href=/b>Jobs</a><a href=/c>Press</a><button it>Sign in</button>";
    let asking = ResolveRequest { max_candidates: 3, explain: true, ..request(markup, "Sign in button") };
    let response = Site::new().expect(asking).await;
    assert_eq!((response.candidates.len(), &response.candidates[0].selector), (3, &response.matches[0].selector));
    assert!(response.candidates.iter().all(|candidate| !candidate.reasons.is_empty()));
}

#[tokio::test]
async fn a_guard_holds_only_while_the_row_does() {
    let (site, rows) = (Site::new(), ["Apples", "Oranges"]);
    let found = site.find(&table(&rows, "Oranges"), "Delete button for Oranges").await.matches.remove(0);
    assert!(found.positional);
    let guarded = format!("(//button)[2]/{}", found.guard);
    site.find(&table(&rows, "Oranges"), &guarded).await;
    site.find(&table(&["Oranges", "Apples"], ""), &guarded).await;
    assert_eq!(site.find(&table(&rows, "Oranges"), "second Delete button").await.matches[0].guard, "");
}

#[tokio::test]
async fn a_batch_answers_in_order_and_inherits_the_shared_settings() {
    let markup = "<form id=f><input id=mail aria-label=Email><button id=go>Send</button></form><a href=/>Home</a>";
    let question = |description: &str, action: Action| Question {
        description: description.into(),
        action: action.into(),
        ..Default::default()
    };
    let batch = ResolveBatchRequest {
        shared: Some(ResolveRequest { within: "#f".into(), ..request(markup, "") }),
        questions: vec![
            question("Send button", Action::Click),
            question("a", Action::Click),
            question("Email", Action::Fill),
        ],
    };
    let responses = Site::new().resolve_batch(batch).await.unwrap().responses;
    let selectors: Vec<_> = responses.iter().map(|one| one.matches.first().map(|found| &*found.selector)).collect();
    assert_eq!(selectors, [Some("#go"), None, Some("#mail")]);
}

#[tokio::test]
async fn a_saved_login_works_only_if_the_expected_element_is_there() {
    for (markup, signed_in) in [("<a href=/out>Sign out</a>", true), ("<a href=/in>Sign in</a>", false)] {
        let (target_url, landed_url, expected) = (URL.into(), URL.into(), "Sign out link".into());
        let seen = JudgeLoginRequest { target_url, landed_url, expected, page: html(markup), ..Default::default() };
        assert_eq!(Site::new().judge_login(seen).await.unwrap().signed_in, signed_in);
    }
}
