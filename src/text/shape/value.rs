//! Recognises values by their shape: a price, a date, a phone number, an address.

use crate::text::lexicon::{Concept, concept};

const STREETS: &str =
    "street st avenue ave road rd drive dr boulevard blvd lane ln way highway hwy parkway pkwy suite plaza floor box";
const CURRENCIES: [&str; 12] = ["$", "€", "£", "¥", "₹", "₽", "USD", "EUR", "GBP", "руб", "円", "zł"];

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
