//! A stored element is known by its row, column, dialog or question, and is refused where that is another.

use selectord::proto::*;

use crate::{
    model::{Model, Turn::*},
    site::*,
};

/// Pins the element that is marked in the first page, and resolves on the others in turn.
async fn pinned(pages: &[impl AsRef<str>]) {
    let site = Site::new();
    site.teach(pages[0].as_ref(), "widget").await.unwrap();
    for page in pages {
        site.find(page.as_ref(), "widget").await;
    }
}

/// Cells are parted by a bar, and a star marks the row.
fn records(rows: &[&str]) -> String {
    let row = |row: &&str| {
        let mark = if row.starts_with('*') { " it" } else { "" };
        format!("<tr><td>{}<td><button{mark}>Delete</button>", row.trim_start_matches('*').replace('|', "<td>"))
    };
    format!("<table>{}</table>", rows.iter().map(row).collect::<String>())
}

#[tokio::test]
async fn a_row_is_known_by_what_lasts() {
    for [other, before, changed, replaced] in [
        ["Paid|Order 16|$5", "*Pending|Order 17|$8", "*Paid|Order 17|$9", "Pending|Order 19|$8"],
        ["2026-03-01|INV-0016|$5", "*2026-03-02|INV-0017|$8", "*2026-03-02|INV-0017|$9", "2026-03-02|INV-0019|$8"],
        ["nightly|Passed|9 min ago", "*release|Queued|1 min ago", "*release|Running|1h ago", "hotfix|Queued|1 min ago"],
        ["Gold|Cy|Rome|3", "*Silver|Ann|Paris|2", "*Silver|Ann|Paris|4", "Silver|Bob|Paris|2"],
        ["Order 17|Pears|1", "*Order 17|Apples|2", "*Order 17|Apples|3", "Order 19|Apples|2"],
    ] {
        pinned(&[records(&[other, before]), records(&[changed, other]), records(&[other, replaced])]).await;
    }
}

#[tokio::test]
async fn a_guard_follows_a_flat_row_and_a_column() {
    let terms = |[one, other]: [&str; 2], it| {
        format!(
            "<dl><dt>Phone<dd><button>Forget</button><dt>{one}<dd><button {it}>Forget</button><dt>{other}<dd><button>Forget</button></dl>"
        )
    };
    let columns = |[one, other]: [&str; 2], it| {
        format!(
            "<table><tr><th><th>{one}<th>{other}<tr><td><button>Help</button><td><button {it}>Forget</button><td><button>Forget</button></table>"
        )
    };
    for (page, description) in [
        (&terms as &dyn Fn(_, _) -> String, "Forget button for Tablet"),
        (&terms, "widget"),
        (&columns, "Forget button under Tablet"),
    ] {
        let (site, before) = (Site::new(), page(["Tablet", "Watch"], "it"));
        site.teach(&before, description).await.unwrap();
        let guarded = format!("(//button)[2]/{}", site.find(&before, description).await.matches[0].guard);
        site.find(&before, &guarded).await;
        Site::new().find(&page(["Watch", "Tablet"], ""), &guarded).await;
    }
}

#[tokio::test]
async fn a_guard_checks_what_lasts() {
    let site = Site::new();
    for [other, before, replaced] in [
        ["Paid|Order 16", "*Pending|Order 17", "Pending|Order 19"],
        ["1 March|INV-0016", "*2 March|INV-0017", "2 March|INV-0019"],
    ] {
        site.teach(&records(&[other, before]), "widget").await.unwrap();
        let guard = site.find(&records(&[other, before]), "widget").await.matches.remove(0).guard;
        site.find(&records(&[other, before]), &format!("(//button)[2]/{guard}")).await;
        site.find(&records(&[other, replaced]), &format!("(//button)[2]/{guard}")).await;
    }
}

#[tokio::test]
async fn a_dialog_must_ask_the_same() {
    let page = |asks: &str, mark| {
        format!("{}<div role=dialog>{asks}<button{mark}>OK</button></div>", table(&["Apples", "Oranges"], ""))
    };
    for (before, after, mark) in [
        ("<h2>Delete this draft?</h2>", "<h2>Delete this account?</h2>", ""),
        ("<h2>Delete Draft?</h2>", "<h2>Delete Account?</h2>", ""),
        ("<h2>Delete Apples?</h2>", "<h2>Delete Account?</h2>", ""),
        (
            "<p>Are you sure you want to publish this post?</p>",
            "<p>Are you sure you want to delete your account?</p>",
            "",
        ),
        ("<h2>Confirm</h2><p>This ends your trial.</p>", "<h2>Confirm</h2><p>This erases your files.</p>", ""),
        ("<h2>Delete Apples?</h2>", "<h2>Delete Oranges?</h2>", " it"),
        ("<h2>Delete “Old notes”?</h2>", "<h2>Delete “Plans”?</h2>", " it"),
        ("<h2>Delete this 1 file?</h2>", "<h2>Delete 3 files?</h2>", " it"),
    ] {
        pinned(&[page(before, " it"), page(after, mark)]).await;
    }
}

#[tokio::test]
async fn an_answer_belongs_to_its_question() {
    for answers in [
        "<label><input type=radio name=a>No</label><label><input MARK type=radio name=a>Yes</label>",
        "<button MARK>Yes</button><button>No</button>",
    ] {
        let asking = |thing, mark| format!("<div><p>Do you own a {thing}?</p>{}</div>", answers.replace("MARK", mark));
        let unanswerable = "<div><p>Do you own a car?</p></div>".to_owned() + &asking("boat", "");
        pinned(&[asking("car", "it"), asking("house", ""), asking("house", "") + &asking("car", "it"), unanswerable])
            .await;
    }
}

#[tokio::test]
async fn what_the_description_named_is_needed_again() {
    let model = Model::start([Pick("Stop"), Say(r#"{"candidates": []}"#.into())]).await;
    let (site, description) = (Site::with_model(&model), "Stop button for debian.iso");
    let job = |name, mark| format!("<div class=job><button {mark}>Stop</button><span>{name}</span></div>");
    site.find(&job("debian.iso", "it"), description).await;
    site.find(&job("fedora.iso", ""), description).await;
    assert_eq!(site.source(&(job("fedora.iso", "") + &job("debian.iso", "it")), description).await, Source::Cache);
}

#[tokio::test]
async fn a_pin_follows_its_column() {
    for cell in ["<td><button MARK>Choose</button>", "<td><input MARK type=checkbox title=Allow>"] {
        let plans = |names: &[&str]| {
            let mark = |&name: &&str| cell.replace("MARK", if name == "Team" { "it" } else { "" });
            format!("<table><tr><th>{}<tr>{}</table>", names.join("<th>"), names.iter().map(mark).collect::<String>())
        };
        pinned(&[plans(&["Free", "Team"]), plans(&["Team", "Free"]), plans(&["Free", "Max"])]).await;
    }
}

#[tokio::test]
async fn a_pin_follows_a_row_that_is_a_run_of_siblings() {
    for (outer, row) in [
        ("dl", "<dt>WHO<dd><button MARK>Remove</button>"),
        ("div", "<div>WHO</div><div><button MARK>Remove</button></div>"),
        ("div", "<button MARK>Remove</button><span>WHO</span>"),
        ("div", "<div>WHO</div><div><button MARK>Remove</button></div><div>Member</div>"),
        ("table", "<tr><td>WHO<tr><td>Member<td><button MARK>Remove</button>"),
    ] {
        let list = |names: &[&str]| {
            let row = |&name: &&str| row.replace("WHO", name).replace("MARK", if name == "Ann" { "it" } else { "" });
            format!("<{outer}>{}</{outer}>", names.iter().map(row).collect::<String>())
        };
        let orders: [&[&str]; 5] =
            [&["Bob", "Ann", "Cy"], &["Ann", "Cy", "Bob"], &["Bob", "Dee", "Cy"], &["Cy"], &["Cy", "Bob", "Ann"]];
        pinned(&orders.map(list)).await;
    }
}

#[tokio::test]
async fn a_destination_that_others_had_proves_nothing() {
    let links = |names: &[&str]| -> String {
        let mark = |name| if name == "Ann" { "it" } else { "" };
        names.iter().map(|&name| format!("<a {} href=/posts?token={name}>{name}</a> ", mark(name))).collect()
    };
    pinned(&[links(&["Ann", "Bob", "Cyd"]), links(&["Bob"]), links(&["Dee"]), links(&["Bob", "Ann"])]).await;
}

#[tokio::test]
async fn a_badge_may_count_on() {
    let site = Site::new();
    site.teach("<a it href=/inbox>Inbox <b>3</b></a>", "widget").await.unwrap();
    assert_eq!(site.source("<a it href=/inbox>Inbox <b>128</b></a>", "widget").await, Source::Cache);
}
