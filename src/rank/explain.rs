//! Puts the ranker's findings into words: reasons, and descriptions that would work.

use super::CLEAR_FIT;
use super::Candidate;
use crate::{
    evidence::{Matcher, context::Tie, kind::Kind, ordinal::Likeness},
    page::{NodeId, Widget, widgets::same_effect},
    query::ordinal_word,
    text::squeeze,
};

/// Longer texts make poor descriptions.
const LONGEST_QUOTE: usize = 60;

/// What spoke for and against a candidate.
pub fn reasons(matcher: &Matcher, candidate: &Candidate) -> Vec<String> {
    let one = &candidate.evidence;
    let mut reasons = vec![format!("probability {:.2}", candidate.probability)];
    reasons.extend(candidate.objection.as_ref().map(|objection| format!("refused: {objection}")));
    reasons.extend(candidate.doubt.as_ref().map(|doubt| format!("doubted: {doubt}")));
    reasons.extend((!one.is_usable).then(|| "it is hidden, or the wrong kind for the action".to_owned()));
    for (at, term) in matcher.query.wanted() {
        let support = &one.supports[at];
        let near = support.near.as_ref().filter(|near| near.strength() > support.own || support.own == 0.0);
        let place = match near.map(|near| near.tie) {
            None if support.own == 0.0 => "is missing".to_owned(),
            None => support.origin.map_or("fits what it is".into(), |origin| format!("matches {}", origin.describe())),
            Some(Tie::Row) => "is in its row".into(),
            Some(Tie::Column) => "heads its column".into(),
            Some(Tie::Title) => "is in a heading over it".into(),
            Some(Tie::Wrapper) => "names what holds it".into(),
            Some(Tie::Opener) => "is by the control that opens it".into(),
            Some(Tie::Purpose) => "is what its form is for".into(),
            Some(Tie::Beside | Tie::Peer) => "stands near it".into(),
            Some(Tie::Page) => "is only in the page's title".into(),
            Some(Tie::Far) => "is elsewhere on the page".into(),
            Some(Tie::Foreign) => "is in another row, card or section".into(),
        };
        reasons.push(format!("{:?} {place} ({:.2})", term.text, support.total()));
    }
    let wording = &one.wording;
    let remarks = [
        (wording.is_exact(), "its whole label is described"),
        (wording.recall > 0.0 && wording.leftover > 0, "its label says more than the description"),
        (one.kind_fit == Some(1.0), "it is the kind described"),
        (one.kind_fit.is_some_and(|fit| fit < CLEAR_FIT), "it is not quite the kind described"),
        (one.place_fit.is_some_and(|fit| fit > CLEAR_FIT), "it is in the place described"),
        (one.count.holds(), "it is at the position described"),
    ];
    reasons.extend(remarks.into_iter().filter(|(holds, _)| *holds).map(|(_, remark)| remark.to_owned()));
    reasons
}

/// Descriptions that may single an element out, the most lasting first.
pub fn descriptions_of(matcher: &Matcher, id: NodeId) -> Vec<String> {
    let (page, profile) = (matcher.page, matcher.profile(id));
    let quote = |text: &str| {
        let text = squeeze(&text.replace(['"', '“', '”', '%'], " "));
        (!text.is_empty() && text.chars().count() <= LONGEST_QUOTE).then(|| format!("\"{text}\""))
    };
    let noun = match profile.kind {
        Kind::Link => " link",
        Kind::Button => " button",
        Kind::Tab => " tab",
        Kind::Field | Kind::TextArea => " field",
        Kind::Dropdown => " dropdown",
        Kind::Checkbox => " checkbox",
        Kind::Radio => " radio",
        Kind::Heading => " heading",
        _ => "",
    };
    let name = quote(&profile.caption).map_or_else(|| matcher.ask.description.to_owned(), |caption| caption + noun);
    let item = page.row(id).into_iter().flat_map(|row| row.words(page, id).take(3));
    let in_item = item.filter_map(|words| quote(page.raw_text(words))).map(|words| format!("{name} for {words}"));
    let heading = page.heading(id).and_then(|heading| quote(&page.text(heading, 200)));
    let region = page.widgets_around(id) & (Widget::REGIONS - Widget::MAIN - Widget::FORM - Widget::TABLE);
    let in_region = region.names().map(|region| format!("{name} in the {region}"));
    let (position, has_twin) =
        matcher.counter.with_alike(matcher, id, Likeness::Words, &page.subtree(matcher.ask.scope), |alike| {
            (alike.binary_search(&id).ok(), alike.iter().any(|&other| !same_effect(page, id, other)))
        });
    let counted = position.map(|index| format!("{} {name}", ordinal_word(index + 1)));
    let under = heading.map(|heading| format!("{name} under {heading}"));
    (!has_twin).then(|| name.clone()).into_iter().chain(in_item).chain(under).chain(in_region).chain(counted).collect()
}
