use selectord::rank::Judgement;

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
    ]);
}

#[test]
fn each_twin_gets_a_description_of_its_own() {
    let (page, ranker, _) = parse(&stock(""));
    let Verdict::Twins(twins) = ranker.rank(&page, ask("Delete button")).verdict else { panic!("not twins") };
    assert_eq!(twins.len(), 3);
    for id in twins {
        let suggestion = ranker.suggestion(&page, ask("Delete button"), id).unwrap();
        assert_eq!(ranker.rank(&page, ask(&suggestion)).verdict, Verdict::Sure(vec![id]), "{suggestion}");
    }
}

#[test]
fn a_pick_that_contradicts_the_description_is_refused() {
    let judge = |html: &str, description| {
        let (page, ranker, meant) = parse(html);
        ranker.judge(&page, ask(description), meant[0])
    };
    assert!(matches!(judge("<button meant>Sign out</button>", "Sign in"), Judgement::Contradicts(_)));
    assert!(matches!(judge(&stock("last"), "Edit in row 2"), Judgement::Contradicts(_)));
    assert!(matches!(judge(&stock("last"), "Edit for Plums"), Judgement::Contradicts(_)));
    for (html, description) in [
        ("<label>Email <input meant></label>", "Remember me checkbox"),
        ("<label>Town <input meant></label>", "password field"),
        ("<button meant>Sign in</button>", "Sign in with Okta"),
        ("<a meant href=https://vimeo.com/us><img src=1.png></a>", "Reddit icon"),
        ("<a meant href=/1>Harbour Tower tickets</a>", "buy Harbour Zoo tickets"),
        ("<ul><li>Ann <a href=/1>Book now</a><li>Raj <a meant href=/2>Read bio</a></ul>", "Book now link for Raj"),
    ] {
        assert!(matches!(judge(html, description), Judgement::Contradicts(_)), "{description}");
    }
    assert!(matches!(judge(&stock("edit"), "Edit"), Judgement::Twins(_)));
    assert_eq!(judge("<a meant href=/g>Geigen</a> <a href=/c>Celli</a>", "violins"), Judgement::Fits);
}
