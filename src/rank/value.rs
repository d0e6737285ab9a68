//! Tells when two texts show the same value, as a page does when it repeats its price.

use crate::{evidence::Matcher, page::NodeId, text::shape::volatile::CURRENCIES};

/// A shorter number is the same as another by chance.
const DISTINCTIVE_DIGITS: usize = 3;
const LONGEST_VALUE: usize = 60;

/// The digits of an amount or a code, without the zeros after its decimal mark; empty for any other text.
pub fn figure(text: &str) -> String {
    let start = text.find(|c: char| c.is_ascii_digit()).filter(|_| text.len() <= LONGEST_VALUE).unwrap_or(text.len());
    let number =
        text[start..].split(|c: char| !c.is_ascii_digit() && !".,- \u{a0}".contains(c)).next().unwrap_or_default();
    let number = number.trim_end_matches(|c: char| !c.is_ascii_digit());
    let whole = [".00", ",00", ".0"].iter().find_map(|zeros| number.strip_suffix(zeros)).unwrap_or(number);
    let digits: String = whole.chars().filter(char::is_ascii_digit).collect();
    if digits.len() >= DISTINCTIVE_DIGITS || text.contains(CURRENCIES) { digits } else { String::new() }
}

/// Whether two texts show one value twice, as a page does beside its title and again by its button. In two rows of a
/// list, they are two values that happen to be equal.
pub fn is_repeated(matcher: &Matcher, one: NodeId, other: NodeId) -> bool {
    let (page, own, theirs) = (matcher.page, matcher.profile(one), matcher.profile(other));
    let is_record = |id| {
        page.row(id).is_some_and(|row| row.is_declared(page) && row.count() > 1) && page.column_header(id).is_some()
    };
    let in_one_list = || {
        page.row(one).zip(page.row(other)).is_some_and(|(own, theirs)| own.is_beside(theirs) && own.is_declared(page))
    };
    let digits = figure(&own.caption);
    own.kind.is_read()
        && theirs.kind.is_read()
        && !digits.is_empty()
        && digits == figure(&theirs.caption)
        && own.caption.contains(CURRENCIES) == theirs.caption.contains(CURRENCIES)
        && !matcher.query.wanted().any(|(_, term)| term.is_literal)
        && !in_one_list()
        && !is_record(one)
        && !is_record(other)
}
