//! Recognises values by their shape: a price, a date, a phone number, an address.

use super::{
    index::Index,
    lexicon::{Concept, LEXICON, concept},
    phrase::Phrase,
    words::Style,
};
use crate::page::{NodeId, Page, ROOT, Role, Tag};

/// The text nodes that have the shape of each concept.
pub type Values = Vec<(Concept, NodeId)>;

const STREETS: &str =
    "street st avenue ave road rd drive dr boulevard blvd lane ln way highway hwy parkway pkwy suite plaza floor box";
const CURRENCIES: [&str; 12] = ["$", "€", "£", "¥", "₹", "₽", "USD", "EUR", "GBP", "руб", "円", "zł"];

impl Index {
    pub fn values(&self, page: &Page) -> &Values {
        self.values.get_or_init(|| {
            let telling = |&id: &NodeId| page.raw_text(id).bytes().any(|byte| byte.is_ascii_digit() || byte == b'@');
            let nodes = page.words_in(ROOT).filter(telling);
            nodes
                .flat_map(|id| patterns(page.raw_text(id).trim()).into_iter().map(move |(concept, _)| (concept, id)))
                .collect()
        })
    }
}

/// The concepts that [`patterns`] can find.
pub fn is_shaped(concept: Concept) -> bool {
    [
        concept!("price"),
        concept!("salary"),
        concept!("email"),
        concept!("phone"),
        concept!("date"),
        concept!("time"),
        concept!("hours"),
        concept!("address"),
        concept!("location"),
        concept!("count"),
        concept!("identifier"),
        concept!("rating"),
        concept!("size"),
        concept!("percent"),
    ]
    .contains(&concept)
}

/// What a short text looks like, and how much.
pub fn patterns(text: &str) -> Vec<(Concept, f32)> {
    let mut found = Vec::new();
    let digits = text.bytes().filter(u8::is_ascii_digit).count();
    if text.len() > 200 || (digits == 0 && !text.contains('@')) {
        return found;
    }
    // A value on its own is surer than one in a sentence.
    let sure = if text.len() <= 40 { 0.85 } else { 0.65 };
    let lower = text.to_ascii_lowercase();
    let words = || lower.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let runs = |joiners: &'static str| lower.split(move |c: char| !c.is_ascii_digit() && !joiners.contains(c));
    let groups = |run: &str| {
        run.split(|c: char| !c.is_ascii_digit()).filter(|group| !group.is_empty()).map(str::len).collect::<Vec<_>>()
    };
    let is_price = digits > 0 && CURRENCIES.iter().any(|sign| text.contains(sign));
    let names_month = || {
        words().any(|word| {
            word.len() >= 3
                && "january february march april may june july august september october november december"
                    .split(' ')
                    .any(|month| month.starts_with(word))
        })
    };
    let is_date = runs("/.-").any(|run| matches!(groups(run)[..], [1 | 2, 1 | 2, 2 | 4] | [4, 2, 2]))
        || names_month()
        || words().any(|word| word == "ago");
    let times = runs(":")
        .filter(|run| matches!(groups(run)[..], [1 | 2, 2] | [1 | 2, 2, 2]))
        .count()
        .max(words().filter(|word| matches!(*word, "am" | "pm")).count());
    let is_phone = !is_date
        && !is_price
        && runs("+()-. \u{a0}").any(|run| {
            (7..=15).contains(&groups(run).iter().sum::<usize>()) && groups(run).len() >= 2 && groups(run) != [4, 4]
        });
    let is_address = words().any(|word| STREETS.split(' ').any(|street| street == word)) && words().count() >= 2;
    let letters = words().map(str::len).sum::<usize>();
    let shapes = [
        (is_price, concept!("price"), sure),
        (is_price && digits >= 4, concept!("salary"), 0.55),
        (
            lower
                .split_whitespace()
                .any(|word| word.split_once('@').is_some_and(|(name, host)| !name.is_empty() && host.contains('.'))),
            concept!("email"),
            sure,
        ),
        (is_phone, concept!("phone"), sure),
        (is_date, concept!("date"), sure),
        (times > 0, concept!("time"), sure),
        (times > 1, concept!("hours"), 0.85),
        (is_address, concept!("address"), 0.8),
        (is_address, concept!("location"), 0.5),
        (text.contains('%'), concept!("percent"), sure),
        (words().any(|word| matches!(word, "kb" | "mb" | "gb" | "bytes")), concept!("size"), sure),
        (
            text.len() <= 16
                && runs(".").any(|run| run.len() == 3 && groups(run) == [1, 1] && run < "5.1")
                && !is_price,
            concept!("rating"),
            0.55,
        ),
    ];
    found.extend(shapes.into_iter().filter(|(holds, ..)| *holds).map(|(_, concept, strength)| (concept, strength)));
    if found.is_empty() && text.len() <= 48 {
        found.push((concept!("count"), if letters <= 14 { 0.75 } else { 0.55 }));
        found.extend((digits >= 3).then(|| (concept!("identifier"), 0.6)));
    }
    found
}

/// For an element that is only read.
pub fn implied(page: &Page, index: &Index, id: NodeId, text: &str) -> Vec<(Concept, f32)> {
    let mut implied = patterns(text);
    if let Some(heading) = page.lineage(id).take(3).find(|&node| page.role(node) == Role::Heading) {
        let is_top = page.tag(heading) == Tag::H1
            || (index.headings.first() == Some(&heading) && page.with_tag(Tag::H1).is_empty());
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
            (_, Role::Alert) => Some((concept!("error"), 0.7)),
            (_, Role::Status) => Some((concept!("status"), 0.7)),
            _ => None,
        });
        implied.extend(matches!(page.role(outer), Role::Alert | Role::Status).then(|| (concept!("message"), 0.8)));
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
