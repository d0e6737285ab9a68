//! A changed element is found again, or refused. The descriptions are opaque, so that only the pin can answer.

use selectord::proto::*;

use crate::site::*;

async fn after_pinning(before: &str, after: &str) -> ResolveResponse {
    let site = Site::new();
    site.teach(before, "widget").await.unwrap();
    site.find(after, "widget").await
}

#[tokio::test]
async fn a_changed_element_heals() {
    for (before, after) in [
        (
            "<button it id=save>Save</button><button>Cancel</button>",
            "<button>Cancel</button><button it id=save>Save changes</button>",
        ),
        (
            "<nav><a it href=/pricing>Pricing</a><a href=/jobs>Jobs</a></nav>",
            "<nav><a href=/jobs>Jobs</a><a it href=/pricing>Plans</a></nav>",
        ),
        (
            "<nav><a it href=/jobs.php>Careers</a><a href=/>Home</a></nav>",
            "<nav><a it href=/company/work>Careers</a><a href=/>Home</a></nav>",
        ),
        (
            "<form><input it name=mail placeholder=Email><input name=zip></form>",
            "<form><input name=zip><input it name=mail placeholder=Contact></form>",
        ),
        (
            "<a it href=/app>Radio app: songs you did not expect</a>",
            "<a it href=/app>Radio app: keep the good music going</a>",
        ),
        ("<button it id=pay>Pay $8 now</button>", "<button it id=pay>Pay $12.50 now</button>"),
        ("<nav><a it href=/cart>Cart (2)</a></nav>", "<nav><a it href=/cart>Cart (3)</a></nav>"),
        ("<form><input it type=submit value=Search></form>", "<form><button it>Search</button></form>"),
    ] {
        assert_eq!(after_pinning(before, after).await.source(), Source::Healed, "{after}");
    }
}

#[tokio::test]
async fn an_amount_that_changes_is_still_a_hit() {
    let (before, after) = ("<dl><dt>Tax<dd>$2<dt>Total<dd it>$12</dl>", "<dl><dt>Tax<dd>$3<dt>Total<dd it>$14</dl>");
    assert_eq!(after_pinning(before, after).await.source(), Source::Cache);
}

#[tokio::test]
async fn what_does_something_else_is_no_heal() {
    for (before, after) in [
        ("<button it id=main>Save</button>", "<button id=main>Delete</button>"),
        ("<button it id=main>Follow</button>", "<button id=main>Unfollow</button>"),
        ("<button it id=main>Delete</button>", "<button id=main>Delete all</button>"),
        ("<button it id=main>Delete draft</button>", "<button id=main>Delete account</button>"),
        ("<button it>Save</button><button>Save draft</button>", "<button>Save draft</button>"),
        ("<nav><a it href=?p=2>Page 2</a></nav>", "<nav><a href=?p=12>Page 12</a></nav>"),
        (
            "<a it href=/posts/new>Show</a><a href=/posts/new data-method=delete>Destroy</a>",
            "<a href=/posts/new data-method=delete>Destroy</a>",
        ),
        (
            "<ul><li>Oranges <a it href=/remove/517>Remove</a></ul>",
            "<ul><li>Apples <a href=/remove/518>Remove</a></ul>",
        ),
        (
            "<form><label>Amount</label><input it name=sum><select name=unit></select></form>",
            "<form><label>Amount</label><select name=unit></select></form>",
        ),
        ("<form><input it name=user></form>", "<form><input name=user type=password></form>"),
        ("<button it id=main>Send test email</button>", "<button id=main>Send email</button>"),
        ("<button it id=main>Publish</button>", "<button id=main>Publish preview</button>"),
        ("<button it id=main>Close</button>", "<button id=main>Close account</button>"),
        (
            "<nav><a it href=/account/export>Export account</a></nav>",
            "<nav><a href=/account/close>Close account</a></nav>",
        ),
        ("<label><input it type=radio name=pay>Card</label>", "<label><input type=radio name=pay>Cash</label>"),
        (
            "<dialog open><h2>Save changes?</h2><button it>OK</button></dialog>",
            "<dialog open><h2>Discard changes?</h2><button>OK</button></dialog>",
        ),
        ("<li>Ann <b>new</b><input it type=checkbox name=pick>", "<li>Bob <b>new</b><input type=checkbox name=pick>"),
        (&table(&["Apples", "Oranges"], "Oranges"), &table(&["Apples", "Pears"], "")),
        (&table(&["Oranges"], "Oranges"), &table(&["Pears"], "")),
    ] {
        after_pinning(before, after).await;
    }
}

#[tokio::test]
async fn a_pin_follows_its_row_whatever_tells_the_rows_apart() {
    for row in [
        "<li>WHO <a href=/remove MARK>Remove</a>",
        "<li><img alt=WHO><button MARK>Remove</button>",
        "<li><a href=/users/WHO>Profile</a><button MARK>Remove</button>",
        "<div><b>WHO</b><button data-testid=remove MARK><svg></svg></button></div>",
    ] {
        let list = |names: &[&str]| -> String {
            names
                .iter()
                .map(|&name| row.replace("WHO", name).replace("MARK", if name == "Ann" { "it" } else { "" }))
                .collect()
        };
        for after in [&["Bob", "Ann"][..], &["Cy", "Bob"], &["Bob"], &["Ann"]] {
            after_pinning(&list(&["Ann", "Bob"]), &list(after)).await;
        }
    }
}

#[tokio::test]
async fn a_heal_is_recorded_and_the_old_look_still_counts() {
    let (before, after) = ("<a it href=/pricing>Pricing</a>", "<a it href=/pricing>Plans</a>");
    let site = Site::new();
    let id = site.teach(before, "widget").await.unwrap();
    site.find("<p>Loading</p>", "widget").await;
    let heal = site.find(after, "widget").await.heal.unwrap();
    assert_eq!((&*heal.before, &*heal.after), ("link \"Pricing\" to /pricing", "link \"Plans\" to /pricing"));
    assert_eq!([site.source(after, "widget").await, site.source(before, "widget").await], [Source::Cache; 2]);
    let entry = site.show(ShowRequest { id, ..Default::default() }).await.unwrap();
    assert_eq!((entry.heals, entry.history.last().unwrap().heal.as_ref()), (1, Some(&heal)));
}

#[tokio::test]
async fn a_selector_is_healed_only_on_request() {
    let site = Site::new();
    site.find("<button it id=old>Save</button>", "#old").await;
    let offer = site.find("<button id=new>Save</button>", "#old").await;
    assert_eq!((offer.outcome(), &*offer.candidates[0].selector), (Outcome::NotFound, "#new"));
    let healed = site.expect(ResolveRequest { heal: true, ..request("<button it id=new>Save</button>", "#old") }).await;
    assert_eq!(healed.source(), Source::Healed);
    site.expect(ResolveRequest { heal: true, ..request("<button id=new>Delete</button>", "#old") }).await;
}
