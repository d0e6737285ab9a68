//! Tells duplicates that do the same thing, which are one answer, from twins that only look the same.

use crate::page::{Attr, InputType, NodeId, Page, Tag, url};

pub fn same_effect(page: &Page, one: NodeId, other: NodeId) -> bool {
    let wraps = |outer, inner| {
        page.contains(outer, inner)
            && !(page.is_widget(outer) && page.is_widget(inner) && page.caption(outer) != page.caption(inner))
            && (page.is_control(outer) || page.words_in(outer).all(|words| page.contains(inner, words)))
    };
    let labels = |label, control| page.tag(label) == Tag::Label && page.labelled_control(label) == Some(control);
    if one == other || wraps(one, other) || wraps(other, one) || labels(one, other) || labels(other, one) {
        return true;
    }
    let same = |kind| page.attr(one, kind) == page.attr(other, kind);
    // A script can read its row, so the same markup in two rows is not the same action.
    let in_other_items = || {
        let meeting = page.meeting_point(one, other);
        [one, other].iter().all(|&id| page.row(id).is_some_and(|row| !row.holds(page, meeting)))
    };
    let data = |id| page.raw_attrs(id).filter(|(name, _)| name.starts_with("data-"));
    if page.document(one) != page.document(other) {
        return false;
    }
    match (page.filled_attr(one, Attr::Href), page.filled_attr(other, Attr::Href)) {
        (Some(href), Some(other_href)) if url::leads_somewhere(href) => {
            let is_scripted = || href.starts_with('#') || !same(Attr::Onclick) || !data(one).eq(data(other));
            // Frameworks turn a link into a DELETE or a POST by an attribute.
            let verbs =
                |id| page.raw_attrs(id).filter(|(name, _)| name.ends_with("-method") || name.starts_with("hx-"));
            href.trim_end_matches('/') == other_href.trim_end_matches('/')
                && verbs(one).eq(verbs(other))
                && (same(Attr::Onclick) || page.caption(one) == page.caption(other))
                && !(is_scripted() && in_other_items())
        }
        _ => {
            let form = page.form(one);
            let extras =
                |id| page.raw_attrs(id).filter(|(name, _)| name.starts_with("form") || name.starts_with("data-"));
            form.is_some()
                && form == page.form(other)
                && submits(page, one)
                && submits(page, other)
                && [Attr::Name, Attr::Value, Attr::Onclick].into_iter().all(same)
                && extras(one).eq(extras(other))
                && page.caption(one) == page.caption(other)
                && !in_other_items()
        }
    }
}

pub fn submits(page: &Page, id: NodeId) -> bool {
    matches!(page.input_type(id), InputType::Submit | InputType::Image)
        || (page.tag(id) == Tag::Button
            && page.attr(id, Attr::Type).is_none_or(|kind| kind.eq_ignore_ascii_case("submit")))
}
