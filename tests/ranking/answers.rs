use super::*;

#[test]
fn a_whole_label_is_enough() {
    finds(&[
        ("<label>Login name <input meant readonly></label><label>Motto <input></label>", "Login name field"),
        ("<button meant disabled>Ship it</button><button>Wait</button>", "Ship it button"),
        ("<input placeholder='Repeat email'><input meant placeholder=Email>", "Email field"),
        ("<button>Export as PDF</button><button meant>Export</button><button>Export all</button>", "Export"),
        ("<h1>Alerts</h1><p>All saved.</p><div meant>Done</div>", "Click Done"),
        ("<main inert><button>Save</button></main><div><button meant>Save</button></div>", "Save button"),
        ("<button meant>Submit order</button><button>Back</button>", "big blue Submit order button"),
        (
            "<form><input type=password placeholder='Repeat PIN'><input meant type=password placeholder=PIN></form>",
            "PIN field",
        ),
        ("<button>Delete</button><button meant>No, keep it</button>", "keep it"),
        ("<p meant role=menuitem>Print <kbd>Ctrl+P</kbd><p role=menuitem>Print preview", "Print"),
        (
            "<form><input meant type=password placeholder='Repeat PIN'><input type=password placeholder=PIN></form>",
            "Repeat PIN field",
        ),
        ("<button>Export as</button><button meant>Export</button>", "Export button"),
        ("<p role=option meant><b>Lis</b>bon<p role=option><b>Lis</b>burn", "Lisbon option"),
        ("<table><tr><td>Width<td>Depth<tr><td><input><td><input meant></table>", "Depth field"),
        ("<input name=city style='position:absolute;top:-900px'><input meant aria-label='Your city'>", "city field"),
        ("<button meant>Block</button><button>Mute</button>", "Click Block"),
        ("<a meant href=/en>EN</a> <a href=/de>DE</a>", "EN link"),
        ("<a href=/a>Read the terms of sale</a> <a meant href=/b>Terms of Service</a>", "Terms of Service link"),
        ("<a meant href=/inbox>Inbox (12)</a> <a href=/sent>Sent (3)</a>", "Inbox link"),
        (
            "<label><input meant type=checkbox> Gift wrap</label><label><input type=checkbox> Gift wrap and card</label>",
            "checkbox for Gift wrap",
        ),
        (
            "<div role=tablist><button role=tab>General</button><button meant role=tab>Advanced</button></div>",
            "Advanced tab",
        ),
        ("<label>Size <select meant><option>S</select></label><label>Size notes <input></label>", "Size dropdown"),
    ]);
}

#[test]
fn words_match_across_spelling_and_language() {
    finds(&[
        ("<a meant href=/c>CRÈME&nbsp;BRÛLÉE</a> <a href=/t>Tarte</a>", "creme brulee link"),
        ("<button meant>Subscribe</button><button>Share</button>", "Subscirbe button"),
        ("<button meant>Log out</button><button>Help</button>", "Sign out button"),
        ("<a meant href=/w>Warenkorb</a> <a href=/k>Kontakt</a>", "shopping cart link"),
        ("<button>キャンセル</button><button meant>保存</button>", "Save button"),
        ("<button meant>保存</button><button>删除</button>", "保存"),
    ]);
}

#[test]
fn evidence_need_not_be_a_name() {
    finds(&[
        ("<form><input name=user><input meant type=password><button>Go</button></form>", "password field"),
        ("<form><input meant autocomplete=postal-code><input autocomplete=tel></form>", "ZIP code field"),
        (
            "<button><i class='fa fa-pencil'></i></button><button meant><i class='fa fa-trash'></i></button>",
            "delete button",
        ),
        (
            "<table><tr><td><div>limit</div><div>integer</div><td><input meant><tr><td><div>tag</div><div>text</div><td><input></table>",
            "limit field",
        ),
        ("<table><tr><td>Depot:<td><input><tr><td>Gate:<td><input meant></table>", "Gate field"),
        ("<dl><dt>Weight<dd>3 kg<dt>Order total<dd meant>$40</dl>", "the order total value"),
    ]);
}

#[test]
fn rows_are_told_by_content_and_by_position() {
    finds(&[
        (stock("delete"), "Delete button for Plums"),
        (stock("delete"), "delete plums"),
        (stock("delete"), "Delete in the Plums row"),
        (stock("edit"), "second Edit button"),
        (stock("edit"), "Edit in row 2"),
        (stock("last"), "Edit in the first row from the bottom"),
        (stock("edit"), "edit Raj's order"),
        (stock("delete").replace("button", "a"), "Delete link for Plums"),
        (stock("last"), "last Edit button"),
        (stock("last"), "Edit next to green pears"),
        (stock("last"), "edit green pears"),
        (stock("price"), "the price of Plums"),
    ]);
}

#[test]
fn the_row_with_the_very_name_beats_a_longer_one() {
    let pair = |other: &str, meant: &str| {
        format!(
            "<ul><li><span>{other}</span> <button>Drop</button><li><span>{meant}</span> <button meant>Drop</button></ul>"
        )
    };
    finds(&[
        (pair("db-eu-2", "db-eu"), "Drop button for db-eu"),
        (pair("eve.max@x.example", "max@x.example"), "Drop button for max@x.example"),
        (pair("2030-01-02", "2030-02-01"), "Drop button for 2030-02-01"),
        (pair("Bern to Graz", "Graz to Bern"), "Drop button for Graz to Bern"),
        (pair("Roberts", "Robert"), "Drop button for Robert"),
        (pair("Oak desk lamp", "Oak desk"), "Drop button for Oak desk"),
    ]);
}

#[test]
fn a_row_need_not_be_one_element() {
    let reply =
        |name, meant, inner| format!("<ul><li><b>{name}</b><p>Hi</p><button {meant}>Quote</button>{inner}</ul>");
    finds(&[
        (
            "<dl><dt>Laptop<dd><button>Forget</button><dt>Tablet<dd><button meant>Forget</button><dt>Watch<dd><button>Forget</button></dl>",
            "Forget button for Tablet",
        ),
        (
            "<div><button>Undo</button><p>Alpha</p><button meant>Undo</button><p>Beta</p><button>Undo</button><p>Gamma</p></div>",
            "Undo button for Beta",
        ),
        (&reply("Ulla", "meant", reply("Vic", "", String::new())), "Quote button for Ulla"),
        (&reply("Ulla", "", reply("Vic", "meant", String::new())), "Quote button for Vic"),
        (&stock("last"), "Edit button in the row below Plums"),
        (
            "<table><tr><th>Town<th>Room<th>Price<tr><td rowspan=2>Ghent<td>Single<td>$60<tr><td>Double<td meant>$90</table>",
            "the price of Double",
        ),
    ]);
}

#[test]
fn a_label_may_follow_its_field_or_have_a_note() {
    let note = |label, note, meant| {
        format!("<div><div><p>{label}</p><p>{note}</p></div><button {meant} role=switch></button></div>")
    };
    finds(&[
        (
            "<p><input><span>Genus</span><p><input meant><span>Species</span><p><input><span>Habitat</span>",
            "Species field",
        ),
        (&(note("Backups", "Run before updates", "") + &note("Updates", "Each night", "meant")), "Updates toggle"),
        (
            "<fieldset><legend>Buyer</legend><label>Town <input></label></fieldset>
            <fieldset><legend>Seller</legend><label>Town <input meant></label></fieldset>",
            "Seller town",
        ),
        ("<label>Last name <input></label><label>Last name <input meant></label>", "second Last name field"),
    ]);
}

#[test]
fn a_description_may_give_a_state() {
    finds(&[
        (
            "<label><input type=checkbox checked> A</label><label><input meant type=checkbox> B</label><label><input type=checkbox> C</label>",
            "first unchecked checkbox",
        ),
        (
            "<button role=tab aria-selected=false>Map</button><button meant role=tab aria-selected=true>List</button>",
            "the selected tab",
        ),
    ]);
}

#[test]
fn a_field_in_a_table_is_called_by_its_column() {
    let grid = "<table><tr><th>Area<th>View<th>Change
        <tr><td>Orders<td><input type=checkbox><td><input type=checkbox>
        <tr><td>Refunds<td><input type=checkbox><td><input meant type=checkbox></table>";
    let plain = "<table><tr><td><b>Part</b><td><b>Qty</b><td><b>Note</b>
        <tr><td>Hinge<td><input><td><input><tr><td>Latch<td><input meant><td><input></table>";
    finds(&[(grid, "Change checkbox for Refunds"), (plain, "Qty field for Latch")]);
}

#[test]
fn sections_regions_and_forms_give_scope() {
    let cards = "<ul><li><h3>Blue Mug</h3><button>Add to cart</button><li><h3>Red Mug</h3><button meant>Add to cart</button></ul>";
    let forms = "<form><h2>Sign in</h2><input type=email><input type=password><button>Sign in</button></form>
        <form><h2>Newsletter</h2><input meant type=email><button>Subscribe</button></form>";
    let menus = "<nav><h3>Team</h3><a href=/t>Privacy</a></nav><nav><h3>Account</h3><a meant href=/a>Privacy</a></nav>";
    finds(&[
        (cards, "add the Red Mug to the cart"),
        (cards, "Add to cart for Red Mug"),
        (forms, "email field of the newsletter form"),
        (menus, "Account → Privacy"),
        (
            "<div><div><button aria-expanded=true>Nightly job settings</button></div><div><p>a<p>b<p>c<p>d<p>e<p>f<p>g<p>h<p>i<p>j
            <button meant>Run</button></div></div><div><div><button aria-expanded=false>Weekly job settings</button></div></div>",
            "Run button for Nightly",
        ),
        (menus, "Privacy under Account"),
        ("<header><a href=/h>Help</a></header><p>Hi<footer><a meant href=/f>Help</a></footer>", "Help in the footer"),
        (
            "<header><a href=/h>Help</a></header><p>Hi<footer><a meant href=/f>Help</a></footer>",
            "Help at the bottom of the page",
        ),
        (
            "<button>Open</button><div role=dialog><h2>Rename</h2><button meant aria-label=Close>×</button></div>",
            "close the dialog",
        ),
    ]);
}

#[test]
fn instructions_and_exclusions_are_read() {
    let form = "<form><label>City <input meant></label><label>Country <input></label></form>";
    finds(&[
        (form, "enter \"Paris\" in the City field"),
        (form, "type the city"),
        ("<button>Back</button> <a meant href=/b>Back</a>", "Back link, not the button"),
        (
            "<header><a href=/1>Join</a></header><p>Hi<main><a meant href=/2>Join</a></main>",
            "Join link outside the header",
        ),
        ("<ul><li>A <button>Kick</button><li>B <button meant>Kick</button></ul>", "Kick button, not the first one"),
        ("<a href=/o>Open tasks</a> <a meant href=/c>Closed tasks</a>", "Closed tasks, not Open tasks"),
    ]);
}

#[test]
fn duplicates_that_do_the_same_are_one_answer() {
    let (page, _) = parse("<a href=/plans>Plans</a><p>Or see our <a href=/plans>Plans</a>");
    assert!(matches!(ranked(&page, ask("Plans link")), Verdict::Sure(ids) if ids.len() == 1));
}

#[test]
fn what_is_read_is_the_value_and_not_its_label() {
    for html in [
        "<dl><dt>Exit code<dd meant>3<dt>Host<dd>alpha</dl>",
        "<h5>Exit code</h5><div><pre meant><b>3</b> failed</pre></div>",
    ] {
        let (page, meant) = parse(html);
        assert_eq!(ranked(&page, Ask { action: Action::Read, ..ask("exit code") }), Verdict::Sure(meant));
    }
}

#[test]
fn all_matches_can_be_asked_for() {
    let (page, meant) =
        parse("<ul><li>A <button meant>Undo</button><li>B <button meant>Undo</button></ul><button>Redo</button>");
    assert_eq!(ranked(&page, Ask { all: true, ..ask("Undo buttons") }), Verdict::Sure(meant));
}

#[test]
fn a_hidden_element_is_still_the_one_described() {
    finds(&[
        ("<div hidden><button meant>Save</button></div><button>Save draft</button>", "Save button"),
        ("<button meant hidden>Send</button><button>Send as attachment</button>", "Send button"),
        ("<main inert><button meant>Save</button></main><button>Accept</button>", "Save button"),
        ("<details><summary>More</summary><a meant href=/x>Audit log</a></details>", "Audit log link"),
    ]);
}

#[test]
fn weak_evidence_still_puts_the_element_first_for_a_model() {
    let icon = "<a meant href=https://github.com/x><img src=g.svg></a> <a href=/about>About</a>";
    for (html, description) in [(icon, "GitHub link"), (&stock("edit"), "Edit for the item whose owner is Raj")] {
        let (page, meant) = parse(html);
        let ranking = rank(&Matcher::new(&page, &Catalog::new(&page), ask(description)), Scorer::built_in());
        assert_eq!(ranking.candidates[..1], meant, "{description}");
    }
}

#[test]
fn all_of_a_lists_items_are_not_the_tab_with_their_name() {
    let list = |row: &str, link: &str| {
        let item = |(at, title)| format!("<li {row}><a {link} href=/issues/{at}>{title}</a> <span>by Ann</span>");
        let items: String = [(1, "Crash on start"), (2, "Typo in help"), (3, "Slow export")].map(item).concat();
        format!("<nav><a role=tab href=/code>Code</a><a role=tab href=/issues>Issues</a></nav><ul>{items}</ul>")
    };
    for (html, description) in [
        (list("meant", ""), "All the issue rows"),
        (list("meant", ""), "all the issues"),
        (list("", "meant"), "every issue link"),
        ("<a href=/o>Orders</a><h2>Orders</h2><ul><li meant><a href=/1>Lamp</a> paid<li meant><a href=/2>Desk</a> due</ul>".into(), "order rows"),
    ] {
        let (page, meant) = parse(&html);
        assert_eq!(ranked(&page, Ask { all: true, ..ask(description) }), Verdict::Sure(meant), "{description}");
    }
}

#[test]
fn a_value_is_the_pages_own_and_whole() {
    let teaser = |name: &str, price| {
        format!("<li><a href=/{name}><img src=a.png alt=''>{name}</a> <span class=price>{price}</span>")
    };
    let related =
        [("Stool", "$19.00"), ("Shelf", "$42.00"), ("Rug", "$77.50")].map(|(name, price)| teaser(name, price)).concat();
    let shop = format!(
        "<title>Oak desk</title><main><h1>Oak desk</h1><span meant class=price>$249.00</span><button>Add to cart</button></main>\
         <h2>You may also like</h2><ul>{related}</ul>"
    );
    finds(&[
        (shop.as_str(), "the price"),
        ("<dl><dt>Win rate<dd meant><span>50</span><span>%</span><dt>Deals<dd>7</dl>", "the win rate"),
    ]);
}

#[test]
fn a_kind_word_may_be_part_of_a_label() {
    finds(&[(
        "<section class=card><h2>Everyday</h2><p>Ending 4417</p><button meant>Freeze card</button></section>",
        "Freeze card",
    )]);
}

#[test]
fn a_description_implies_a_kind() {
    finds(&[
        ("<form><input meant name=q aria-label=Search><button>Search</button></form>", "where I type a search query"),
        (
            "<h1>New message</h1><form><label>Subject <input meant></label><label>Body <textarea></textarea></label></form>",
            "title of my message",
        ),
    ]);
}
