//! What a text evidently is, by its shape and by the widget that it is in: a price, a title, an error.

use crate::{
    page::{NodeId, Page, Role, Tag, Widget},
    text::{
        lexicon::{Concept, LEXICON, concept},
        phrase::Phrase,
        shape::value::patterns,
        words::Style,
    },
};

/// What people call each kind of widget.
pub fn widget_names() -> [(Widget, Concept); 17] {
    [
        (Widget::MESSAGE, concept!("toast")),
        (Widget::MESSAGE, concept!("message")),
        (Widget::MESSAGE, concept!("notification")),
        (Widget::MESSAGE, concept!("banner")),
        (Widget::ERROR, concept!("error")),
        (Widget::ERROR, concept!("validation")),
        (Widget::SUCCESS, concept!("success")),
        (Widget::WARNING, concept!("warning")),
        (Widget::HINT, concept!("hint")),
        (Widget::TOOLTIP, concept!("tooltip")),
        (Widget::SPINNER, concept!("spinner")),
        (Widget::PROGRESS, concept!("progress")),
        (Widget::BADGE, concept!("badge")),
        (Widget::BADGE, concept!("tag")),
        (Widget::CALENDAR, concept!("calendar")),
        (Widget::DIALOG, concept!("dialog")),
        (Widget::MENU, concept!("menu")),
    ]
}

/// For an element that is only read.
pub fn implied(page: &Page, id: NodeId, text: &str) -> Vec<(Concept, f32)> {
    let mut implied = patterns(text);
    let around = page.widgets_around(id) - Widget::DIALOG - Widget::MENU - Widget::CALENDAR;
    implied.extend(
        widget_names().into_iter().filter(|(widget, _)| around.contains(*widget)).map(|(_, name)| (name, 0.85)),
    );
    implied.extend(around.intersects(Widget::ERROR | Widget::HINT).then(|| (concept!("message"), 0.75)));
    implied.extend(around.contains(Widget::SUCCESS).then(|| (concept!("confirm"), 0.75)));
    implied.extend(page.header_around(id).map(|_| (concept!("sort"), 0.7)));
    if let Some((heading, _)) = page.title_around(id) {
        let is_top = page.tag(heading) == Tag::H1
            || (page.titles().first() == Some(&heading) && page.with_tag(Tag::H1).is_empty());
        implied.push((concept!("title"), if is_top { 0.95 } else { 0.6 }));
        implied.push((concept!("name"), if is_top { 0.7 } else { 0.55 }));
        implied.extend(
            is_top
                .then(|| [(concept!("main"), 0.9), (concept!("page"), 0.9), (concept!("job-title"), 0.6)])
                .into_iter()
                .flatten(),
        );
    }
    for outer in page.lineage(id).take(2) {
        implied.extend(match (page.tag(outer), page.role(outer)) {
            (Tag::Time, _) => Some((concept!("date"), 0.85)),
            (Tag::Address, _) => Some((concept!("address"), 0.85)),
            (Tag::Del | Tag::S, _) => Some((concept!("original-price"), 0.8)),
            (Tag::Ins, _) => Some((concept!("sale-price"), 0.8)),
            (_, Role::Alert) if !around.contains(Widget::SUCCESS) => Some((concept!("error"), 0.7)),
            (_, Role::Status) => Some((concept!("status"), 0.7)),
            _ => None,
        });
    }
    implied.extend((text.len() > 60).then(|| (concept!("description"), 0.45)));
    implied
}

/// What a drop-down chooses, going by its options.
pub fn of_options(page: &Page, select: NodeId) -> Option<Concept> {
    let texts: Vec<String> =
        page.options(select).take(300).map(|option| page.text(option, 30).to_lowercase()).collect();
    let count = |test: &dyn Fn(&str) -> bool| texts.iter().filter(|text| test(text)).count();
    let has = |names: &[&str]| count(&|text| names.iter().any(|name| text.contains(name)));
    let numbers =
        |range: std::ops::RangeInclusive<u32>| count(&|text| text.parse().is_ok_and(|number| range.contains(&number)));
    let is_language = |text: &str| {
        Phrase::new(text, Style::Prose)
            .0
            .iter()
            .any(|token| token.senses.iter().any(|sense| LEXICON.near(sense).contains(&concept!("language"))))
    };
    match texts.len() {
        12 | 13 if numbers(1..=12) == 12 || has(&["jan", "feb", "nov"]) >= 2 => Some(concept!("month")),
        31 | 32 if numbers(1..=31) == 31 => Some(concept!("day")),
        _ if numbers(1900..=2100) >= 3 => Some(concept!("year")),
        _ if has(&["canada", "australia", "france", "albania", "japan"]) >= 2 => Some(concept!("country")),
        _ if has(&["alabama", "texas", "ohio", "ontario", "alberta"]) >= 2 => Some(concept!("state")),
        2..=60 if count(&is_language) * 2 > texts.len() => Some(concept!("language")),
        _ => None,
    }
}
