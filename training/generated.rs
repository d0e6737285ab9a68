//! Makes cases from a page's own structure: its labels, rows, columns and headings say what each element is called.

use std::collections::BTreeSet;

use selectord::internals::{NodeId, Page, ROOT, Role, Row, Widget, ordinal_word};

use crate::corpus::{Case, Loaded};

pub const SUITE: &str = "generated";
const MOST_PER_PAGE: usize = 100;
const MOST_NEAR_MISSES: usize = 25;
const LONGEST_NAME: usize = 32;
const REGIONS: [(Widget, &str); 7] = [
    (Widget::DIALOG, "in the dialog"),
    (Widget::SIDEBAR, "in the sidebar"),
    (Widget::HEADER, "in the header"),
    (Widget::FOOTER, "in the footer"),
    (Widget::TOOLBAR, "in the toolbar"),
    (Widget::TABLE, "in the table"),
    (Widget::FORM, "in the form"),
];

/// Descriptions that fit one element alone, each with that element, and near misses that fit none.
pub fn cases(loaded: &Loaded) -> Vec<(Case, Option<NodeId>)> {
    let page = &loaded.page;
    let mut random = fastrand::Rng::with_seed(page.node_count() as u64);
    let shown = || page.descendants(ROOT).filter(|&id| page.is_element(id) && page.is_visible(id));
    let mut all: Vec<(String, NodeId)> =
        shown().flat_map(|id| descriptions(page, id).into_iter().map(move |text| (text, id))).collect();
    all.sort_by_key(|(description, _)| description.to_lowercase());
    let unique = all.chunk_by(|one, other| one.0.eq_ignore_ascii_case(&other.0)).filter(|same| same.len() == 1);
    let mut found: Vec<_> = unique.flatten().map(|(description, id)| (description.clone(), Some(*id))).collect();
    random.shuffle(&mut found);
    found.truncate(MOST_PER_PAGE);
    let labels: BTreeSet<_> =
        shown().filter_map(|id| Some((name(&page.caption(id))?, *nouns(page.role(id)).first()?))).collect();
    found.extend(
        near_misses(page, &Vec::from_iter(labels), &mut random).into_iter().map(|description| (description, None)),
    );
    let case = |description| Case { description, suite: SUITE.into(), ..Case::default() };
    found.into_iter().map(|(description, id)| (case(description), id)).collect()
}

/// Labels with their last word taken from another label, where the page has that pair of words nowhere.
fn near_misses(page: &Page, labels: &[(String, &str)], random: &mut fastrand::Rng) -> Vec<String> {
    let said = page
        .descendants(ROOT)
        .filter(|&id| page.is_control(id))
        .map(|id| page.caption(id).to_lowercase())
        .collect::<Vec<_>>();
    let changed = |(label, kind): &(String, &str)| {
        let (start, _) = label.rsplit_once(' ').filter(|(start, _)| start.len() > 2)?;
        let word = random.choice(labels)?.0.rsplit_once(' ')?.1.to_lowercase();
        let is_there = said.iter().any(|text| text.contains(&word) && text.contains(&start.to_lowercase()));
        (word.len() > 3 && word.chars().all(char::is_alphabetic) && !is_there).then(|| format!("{start} {word} {kind}"))
    };
    labels.iter().filter_map(changed).take(MOST_NEAR_MISSES).collect()
}

fn name(text: &str) -> Option<String> {
    let text = text.trim_matches([' ', ':', '*']);
    (text.len() <= LONGEST_NAME && text.starts_with(char::is_alphabetic)).then(|| text.into())
}

fn descriptions(page: &Page, id: NodeId) -> Vec<String> {
    let text = |node: NodeId| name(&page.text(node, LONGEST_NAME + 4));
    let row = page.row(id).filter(|row| row.count() > 1 && row.is_declared(page));
    let owner = row.and_then(|row| row.words(page, id).find_map(|words| name(page.raw_text(words))));
    let column = page.column_header(id).and_then(text);
    let mut found = Vec::new();
    for label in labels(page, id) {
        found.extend([format!("the {}", label.to_lowercase())]);
        match (&owner, row) {
            (Some(owner), Some(row)) => {
                found.extend([
                    format!("{label} for {owner}"),
                    format!("{label} in the {owner} row"),
                    format!("{owner}'s {label}"),
                ]);
                found.extend(position(row).filter(|_| column.is_some()).map(|nth| format!("{label} in the {nth} row")));
            }
            _ => {
                let title = page.heading(id).and_then(text);
                found.extend(
                    title.iter().flat_map(|title| {
                        [format!("{label} under {title}"), format!("{label} in the {title} section")]
                    }),
                );
                let region = REGIONS.iter().find(|(region, _)| page.widgets_around(id).contains(*region));
                found.extend(region.map(|(_, place)| format!("{label} {place}")));
            }
        }
    }
    if page.is_widget(id) && page.words_in(id).nth(1).is_some() {
        found
            .extend(page.words_in(id).filter_map(|words| name(page.raw_text(words))).filter(|text| text.contains(' ')));
    }
    // Under "Columns", a control called Title is the "Title column".
    let sort = page
        .heading(id)
        .and_then(text)
        .and_then(|title| Some(title.rsplit(' ').next()?.strip_suffix('s')?.to_lowercase()));
    let label = name(&page.caption(id)).filter(|_| page.is_field(id));
    found.extend(label.zip(sort).map(|(label, sort)| format!("{label} {sort}")));
    if page.header_around(id) == Some(id) {
        found.extend(text(id).map(|column| format!("{column} column header")));
    } else if !page.is_control(id) && page.words_in(id).count() == 1 && page.child_elements(id).next().is_none() {
        if let Some((column, row)) = column.as_ref().zip(row).filter(|_| page.is_cell(id)) {
            found.extend(owner.iter().flat_map(|owner| {
                [format!("{} of {owner}", column.to_lowercase()), format!("{column} cell for {owner}")]
            }));
            found.extend(position(row).map(|nth| format!("{column} in the {nth} row")));
        }
        let is_figure = page.text(id, LONGEST_NAME).contains(|letter: char| letter.is_ascii_digit());
        let label = page.value_label(id).filter(|_| column.is_none() && is_figure).and_then(text);
        found.extend(label.map(|label| format!("{label} value")));
    }
    found
}

/// What a control is called, with its kind: by its label, its icon, or in a row by its kind alone.
fn labels(page: &Page, id: NodeId) -> Vec<String> {
    let kinds = nouns(page.role(id));
    let Some(kind) = kinds.get(id as usize % kinds.len().max(1)) else { return Vec::new() };
    let icon = page.icon_names(id);
    let by_icon =
        (page.words_in(id).next().is_none() && !icon.contains(' ')).then(|| Some(format!("{} icon", name(&icon)?)));
    let bare = (page.role(id) == Role::Checkbox && page.column_header(id).is_some()).then(|| "checkbox".to_owned());
    name(&page.caption(id))
        .map(|label| format!("{label} {kind}"))
        .into_iter()
        .chain(by_icon.flatten())
        .chain(bare)
        .collect()
}

/// People count only the first few rows, and the last.
fn position(row: &Row) -> Option<String> {
    match row.index as usize + 1 {
        nth if nth == row.count() as usize => Some("last".into()),
        nth => (nth <= 4).then(|| ordinal_word(nth)),
    }
}

fn nouns(role: Role) -> &'static [&'static str] {
    match role {
        Role::Button => &["button"],
        Role::Link => &["link"],
        Role::Checkbox => &["checkbox"],
        Role::Radio => &["radio button", "option"],
        Role::Switch => &["switch", "toggle"],
        Role::Combobox => &["dropdown"],
        Role::Tab => &["tab"],
        Role::Textbox | Role::Searchbox | Role::Spinbutton => &["field", "input", "box"],
        Role::Menuitem => &["menu item"],
        Role::Option => &["option"],
        _ => &[],
    }
}
