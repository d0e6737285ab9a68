//! Makes cases from a page's own structure: its labels, rows, columns and headings say what each element is called.

use selectord::internals::{NodeId, Page, ROOT, Role, ordinal_word};

use crate::corpus::{Case, Loaded};

pub const SUITE: &str = "generated";
const MOST_PER_PAGE: usize = 24;
const LONGEST_NAME: usize = 32;

/// Descriptions that fit one element alone, each with that element.
pub fn cases(loaded: &Loaded) -> Vec<(Case, NodeId)> {
    let page = &loaded.page;
    let mut all: Vec<(String, NodeId)> = Vec::new();
    for id in page.descendants(ROOT).filter(|&id| page.is_element(id) && page.is_visible(id)) {
        all.extend(descriptions(page, id).into_iter().map(|description| (description, id)));
    }
    all.sort_by_key(|(description, _)| description.to_lowercase());
    let unique = all.chunk_by(|one, other| one.0.eq_ignore_ascii_case(&other.0)).filter(|same| same.len() == 1);
    let mut unique: Vec<&(String, NodeId)> = unique.flatten().collect();
    fastrand::Rng::with_seed(page.node_count() as u64).shuffle(&mut unique);
    let case = |description: &String| Case { description: description.clone(), suite: SUITE.into(), ..Case::default() };
    unique.into_iter().take(MOST_PER_PAGE).map(|(description, id)| (case(description), *id)).collect()
}

fn descriptions(page: &Page, id: NodeId) -> Vec<String> {
    let name = |text: String| {
        Some(text.trim().to_owned()).filter(|text| text.len() <= LONGEST_NAME && text.starts_with(char::is_alphabetic))
    };
    let text = |node: NodeId| name(page.text(node, LONGEST_NAME + 4));
    let row = page.row(id).filter(|row| row.count() > 1 && row.is_declared(page));
    let row_name = row.and_then(|row| row.words(page, id).find_map(|words| name(page.raw_text(words).into())));
    let nth = row.map(|row| ordinal_word(row.index as usize + 1));
    let mut found = Vec::new();
    if let Some((label, kind)) = noun(page.role(id)).and_then(|kind| Some((name(page.caption(id))?, kind))) {
        if let Some(row) = &row_name {
            found.extend([format!("{label} {kind} for {row}"), format!("{label} in the {row} row")]);
        } else if let Some(title) = page.heading(id).and_then(text) {
            found.extend([format!("{label} {kind} under {title}"), format!("{title} {} {kind}", label.to_lowercase())]);
        }
        found.push(format!("the {} {kind}", label.to_lowercase()));
    } else if page.words_in(id).count() == 1 && page.child_elements(id).next().is_none() {
        let column = page.column_header(id).filter(|_| page.is_cell(id)).and_then(text);
        found.extend(column.as_ref().zip(row_name).map(|(column, row)| format!("{column} of {row}")));
        found.extend(column.as_ref().zip(nth).map(|(column, nth)| format!("{column} in the {nth} row")));
        let label = page.value_label(id).filter(|_| column.is_none() && id.is_multiple_of(2)).and_then(text);
        let is_figure = page.text(id, LONGEST_NAME).contains(|letter: char| letter.is_ascii_digit());
        found.extend(label.filter(|_| is_figure).map(|label| format!("{} value", label.trim_end_matches(':'))));
    }
    found
}

fn noun(role: Role) -> Option<&'static str> {
    Some(match role {
        Role::Button => "button",
        Role::Link => "link",
        Role::Checkbox => "checkbox",
        Role::Combobox => "dropdown",
        Role::Tab => "tab",
        Role::Textbox => "field",
        Role::Menuitem => "menu item",
        _ => return None,
    })
}
