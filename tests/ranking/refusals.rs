use selectord::internals::{Claim, Objection, suggestion, verify};

use super::*;

#[test]
fn an_opposite_is_not_a_near_miss() {
    refuses(&[
        ("<button id=auth>Log out</button>", "Log in button"),
        ("<button>Unmute</button>", "Mute button"),
        ("<button>Disable alerts</button>", "Enable alerts button"),
        ("<button>Don't save</button>", "Save button"),
        ("<a href=?p=1>Previous page</a>", "Next page link"),
        ("<div>Cookies <button>Close</button></div>", "Reject cookies button"),
        ("<button>Decrease quantity</button>", "Increase quantity"),
    ]);
}

#[test]
fn one_unsupported_word_outweighs_the_rest() {
    refuses(&[
        (stock(""), "Delete button for Quinces"),
        (stock(""), "delete for quinces"),
        (stock(""), "Delete for red pears"),
        (stock(""), "delete red pears"),
        (stock(""), "fourth Edit button"),
        (stock(""), "Edit in row 12"),
        (stock(""), "the price of Figs"),
    ]);
    refuses(&[
        ("<a href=/1>Step 13</a> <a href=/2>Step 31</a>", "Step 3 link"),
        ("<button>Backup server</button>", "main server button"),
        ("<label>Room code <input></label>", "Door code field"),
        ("<ul><li>notes.txt <a href=/1>Download</a><li>plan.pdf <a href=/2>Download</a></ul>", "Download notes.csv"),
        ("<button>Log in</button> <a href=/play>Get it on Google Play</a>", "Log in with Google"),
        ("<label>Username <input></label><a href=/r>Forgot your password?</a>", "Forgot your username? link"),
        ("<a href=/c>Instant checkout</a>", "Instagram link"),
        ("<a href=/l>Language: English</a>", "switch language to French"),
        (
            "<nav><a href=/a>About</a></nav><p>a<p>b<p>c<footer><a href=/j>Jobs</a></footer>",
            "Jobs in the top navigation",
        ),
    ]);
}

fn list(keys: &[&str]) -> String {
    let rows = keys.iter().map(|key| format!("<li><span>{key}</span> <button>Drop</button>"));
    format!("<ul>{}</ul>", rows.collect::<String>())
}

#[test]
fn the_same_words_may_name_something_else() {
    refuses(&[
        (list(&["db-eu", "log-eu"]), "drop db-us"),
        (list(&["db-eu-2", "db-us"]), "Drop button for db-eu"),
        (list(&["eve.max@x.example", "al@x.example"]), "Drop button for max@x.example"),
        (list(&["a-b@x.example", "c@x.example"]), "Drop button for a.b@x.example"),
        (list(&["2030-01-02", "2030-07-08"]), "Drop button for 2030-02-01"),
        (list(&["Bern to Graz", "Linz to Pisa"]), "Drop button for Graz to Bern"),
        (list(&["Roberts", "Okafor"]), "Drop button for Robert"),
        (list(&["Maria", "Okafor"]), "Drop button for Marie"),
        (list(&["Kim Park", "Ann Lee"]), "Drop button for Kim Do"),
        (list(&["Kim Park", "Ann Lee"]), "Drop button for \"Kim Do\""),
        (list(&["5", "9"]), "Drop button for -5"),
        (list(&["Ito-Berg", "Okafor"]), "Drop button for Ito"),
    ]);
    refuses(&[
        ("<button>£20</button><button>£40</button>", "$20 button"),
        ("<button>2 GB</button><button>4 TB</button>", "2 TB button"),
        ("<button>7:30 AM</button><button>8:00 PM</button>", "7:30 PM"),
        ("<button>Move inbox to archive</button>", "Move archive to inbox"),
        ("<button role=tab>Map</button><button role=tab>List</button>", "the tab after List"),
        ("<button>Record video</button>", "Stop recording video"),
        ("<button>Year</button><button>Next day</button>", "Next year"),
        ("<div class=mb-3><label>Street 1 <input></label></div>", "street 3"),
        ("<ul role=listbox><li role=option>Roy Adams<li role=option>Kim Ito</ul>", "Adam Roy option"),
        ("<label><input type=checkbox> Chambres sans balcon</label>", "Chambres avec balcon"),
        (
            "<ul role=tree><li role=treeitem>docs<ul role=group><li role=treeitem>a.md</ul>
            <li role=treeitem>src<ul role=group><li role=treeitem>lib.rs</ul></ul>",
            "lib.rs in docs",
        ),
        ("<button>Deselect all</button>", "Select all button"),
        ("<button>Cool to -2°C</button>", "Cool to 2°C button"),
        ("<ul role=tree><li role=treeitem>main.cpp<li role=treeitem>util.c</ul>", "main.c"),
        ("<button>Punch out</button>", "Punch in button"),
        ("<button>不删除</button>", "删除"),
        ("<button>保存しない</button>", "保存"),
        ("<ul role=listbox><li role=option>Dominican<li role=option>Peru</ul>", "Dominica option"),
        ("<h3>Home details</h3><label>Phone <input></label>", "work phone field"),
        (
            "<div><p>Can you drive a bus?</p><label><input type=radio> Yes</label></div>",
            "Yes for Can you drive a truck?",
        ),
    ]);
}

#[test]
fn a_row_that_speaks_of_a_name_is_not_that_row() {
    let plans = "<section><h3>Team</h3><p>All that is in Solo, and roles</p><button>Buy</button></section>
        <section><h3>Corp</h3><p>Audits</p><button>Buy</button></section>";
    refuses(&[(plans, "Buy button for Solo"), (&stock(""), "Delete for item Raj")]);
}

#[test]
fn a_name_far_away_says_nothing_of_an_element() {
    let people: String = (0..60).map(|number| format!("<p>Member {number}</p>")).collect();
    refuses(&[(
        format!("<main><p>Ida Brandt</p>{people}</main><footer><a href=https://linkedin.com/us>LinkedIn</a></footer>"),
        "LinkedIn link for Ida Brandt",
    )]);
}

#[test]
fn twins_are_never_guessed_at() {
    let people = "<ul><li><b>Al Roy</b> <a meant href=mailto:roy@x.example>Email</a>
        <li><b>Bo Roy</b> <i>Partner</i> <i>Lyon</i> <a meant href=mailto:bo@x.example>Email</a>
        <li><b>Cy Fox</b> <a href=mailto:cy@x.example>Email</a></ul>";
    let grid = "<table><tr><th>Area<th>View<th>Change<tr><td>Orders<td><input type=checkbox><td><input type=checkbox>
        <tr><td>Refunds<td><input meant type=checkbox><td><input meant type=checkbox></table>";
    cannot_choose(&[
        (
            "<section><h2>Name</h2><button meant>Apply</button></section><section><h2>Theme</h2><button meant>Apply</button></section>",
            "Apply button",
        ),
        ("<button meant>Pay with card</button><button meant>Pay with points</button>", "Pay button"),
        ("<a meant href=/a>Details</a> <a meant href=/b>Details</a>", "Details link"),
        ("<a meant href=/posts/1>Post</a> <a meant href=/posts/1 data-method=delete>Post</a>", "Post link"),
        (people, "Email link for Roy"),
        (grid, "checkbox in the Refunds row"),
        (
            "<table><tr><td rowspan=2>Ghent<td>Single<td><button meant>Book</button><tr><td>Double<td><button meant>Book</button>
            <tr><td>Liège<td>Single<td><button>Book</button></table>",
            "Book button for Ghent",
        ),
    ]);
}

#[test]
fn each_twin_gets_a_description_of_its_own() {
    let (page, _) = parse(&stock(""));
    let Verdict::Twins(twins) = ranked(&page, ask("Delete button")) else { panic!("not twins") };
    assert_eq!(twins.len(), 3);
    for id in twins {
        let suggestion = suggestion(&Matcher::new(&page, &Catalog::new(&page), ask("Delete button")), id).unwrap();
        assert_eq!(ranked(&page, ask(&suggestion)), Verdict::Sure(vec![id]), "{suggestion}");
    }
}

#[test]
fn a_pick_that_contradicts_the_description_is_refused() {
    let judge = |html: &str, description| {
        let (page, meant) = parse(html);
        verify(&Matcher::new(&page, &Catalog::new(&page), ask(description)), &meant, Claim::Read).err()
    };
    assert!(judge("<button meant>Sign out</button>", "Sign in").is_some());
    assert!(judge(&stock("last"), "Edit in row 2").is_some());
    assert!(judge(&stock("last"), "Edit for Plums").is_some());
    for (html, description) in [
        ("<label>Email <input meant></label>", "Remember me checkbox"),
        ("<label>Town <input meant></label>", "password field"),
        ("<button meant>Sign in</button>", "Sign in with Okta"),
        ("<a meant href=https://vimeo.com/us><img src=1.png></a>", "Reddit icon"),
        ("<ul><li>Ann <a href=/1>Book now</a><li>Raj <a meant href=/2>Read bio</a></ul>", "Book now link for Raj"),
    ] {
        assert!(judge(html, description).is_some(), "{description}");
    }
    // A model may know better, so these are left to the scorer.
    refuses(&[
        ("<a href=/1>Nordic Books</a>", "Nordic Video link"),
        ("<a href=/1>Harbour Tower tickets</a>", "buy Harbour Zoo tickets"),
    ]);
    assert!(matches!(judge(&stock("edit"), "Edit"), Some(Objection::Twins(_))));
    assert_eq!(judge("<a meant href=/g>Geigen</a> <a href=/c>Celli</a>", "violins"), None);
}
