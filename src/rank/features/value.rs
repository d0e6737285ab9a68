//! Features of a text that is read as a value.

use super::{F, scaled};
use crate::{
    evidence::{Matcher, subject::Subject},
    page::{NodeId, Role, Tag},
    rank::{Candidate, value},
    text::shape::volatile::CURRENCIES,
};

/// Words of a class that mark an amount as not the one to pay.
const FORMER: [&str; 9] = ["old", "was", "strik", "list", "regular", "original", "rrp", "before", "sav"];
/// How many wrappers of a value may say what it is.
const WRAPPERS: usize = 3;

pub fn fill(matcher: &Matcher, candidates: &mut [Candidate]) {
    if !candidates.iter().any(|one| one.evidence.kind.is_read()) {
        return;
    }
    let (page, texts) = (matcher.page, |range| matcher.index.words_in(range));
    let Subject { title, declared } = matcher.catalog.subject(page);
    let is_described = |name| matcher.query.head().any(|(_, term)| term.fit(name).quality > 0.0);
    let (title, declared) = (*title, declared.iter().filter(|(name, _)| is_described(name)));
    let declared: Vec<(&str, String)> = declared.map(|(_, known)| (known.trim(), value::figure(known))).collect();
    let page_title = page.title();
    let caption = |id: NodeId| matcher.profile(id).caption.as_str();
    let rivals: Vec<(NodeId, f32, String)> =
        (candidates.iter().filter(|one| one.evidence.kind.is_read() && one.is_eligible()))
            .map(|one| (one.evidence.id, one.features.get(F::Total), value::figure(caption(one.evidence.id))))
            .collect();
    for Candidate { evidence, features: out, .. } in candidates.iter_mut().filter(|one| one.evidence.kind.is_read()) {
        let (id, text, total) = (evidence.id, caption(evidence.id), out.get(F::Total));
        let figure = value::figure(text);
        let is_like =
            |(_, fit, other): &&(NodeId, f32, String)| other.is_empty() == figure.is_empty() && *fit > total - 0.2;
        if let Some(title) = title {
            out.set(F::IsMainTitle, page.contains(title, id));
            out.set(F::BeforeTitle, id < title);
            out.set(F::NearTitle, 1.0 - scaled(texts(id.min(title)..id.max(title)), 300.0));
            out.set(F::WithTitle, 1.0 - scaled(texts(page.subtree(page.meeting_point(id, title))), 1_000.0));
            let between =
                |(other, _, theirs): &&(NodeId, f32, String)| (title..id).contains(other) && *theirs != figure;
            let earlier = rivals.iter().filter(is_like).filter(between).count();
            out.set(F::FirstAfterTitle, id > title && earlier == 0);
            out.set(F::AfterOthers, scaled(earlier, 8.0));
        }
        let echoes = rivals.iter().filter(|(other, _, theirs)| {
            !figure.is_empty() && *theirs == figure && !page.contains(*other, id) && !page.contains(id, *other)
        });
        out.set(F::Echoes, scaled(echoes.count(), 6.0));
        let is_it = |(known, its_figure): &(&str, String)| {
            known.eq_ignore_ascii_case(text.trim()) || (!figure.is_empty() && *its_figure == figure)
        };
        out.set(F::Declared, declared.iter().any(is_it));
        out.set(F::OtherDeclared, !declared.is_empty() && !declared.iter().any(is_it));
        out.set(F::InTitleOfPage, !figure.is_empty() && page_title.contains(text.trim()));
        let is_teaser = |row: &crate::page::Row| {
            let has = |test: &dyn Fn(NodeId) -> bool| row.nodes(page).take(200).any(test);
            row.count() > 2
                && !title.is_some_and(|title| row.holds(page, title))
                && has(&|node| page.tag(node) == Tag::Img)
                && has(&|node| page.role(node) == Role::Link)
        };
        out.set(F::InTeaser, page.rows_around(id).take(2 * WRAPPERS).any(is_teaser));
        let mut classes = page.lineage(id).take(WRAPPERS).flat_map(|outer| page.classes(outer));
        out.set(F::IsFormer, classes.any(|class| FORMER.iter().any(|word| class.to_ascii_lowercase().contains(word))));
        out.set(F::IsAmount, text.contains(CURRENCIES));
        out.set(F::HasFigure, !figure.is_empty());
        out.set(F::IsZero, text.contains('0') && !text.contains(|c: char| matches!(c, '1'..='9')));
        out.set(F::IsPieced, page.is_pieced_value(id));
    }
}
