//! Features of what a description asks for, and of what an element is and where it stands.

use super::{F, Features, scaled};
use crate::{
    evidence::{Evidence, Matcher, kind::Kind, ordinal::Likeness},
    page::{Attr, Flags, Tag, Widget, url, widgets::Layout},
    proto::Action,
    query::{Verb, Want},
};

pub fn fill(matcher: &Matcher, one: &Evidence, out: &mut Features) {
    of_description(matcher, out);
    of_kind(matcher, one, out);
    of_place(matcher, one, out);
    of_position(matcher, one, out);
}

fn of_description(matcher: &Matcher, out: &mut Features) {
    let (query, want) = (&matcher.query, matcher.query.want());
    out.set(F::WantsField, want.is_some_and(Want::is_field) || query.verb == Some(Verb::Fill));
    out.set(F::WantsText, matches!(want, Some(Want::Text | Want::Value | Want::Heading | Want::Label)));
    out.set(F::WantsIcon, matches!(want, Some(Want::Icon | Want::Image)));
    out.set(F::WantsNothing, want.is_none() && matches!(query.verb, None | Some(Verb::Go)));
    out.set(F::WantsButton, want == Some(Want::Button));
    out.set(F::WantsLink, want == Some(Want::Link));
    out.set(F::WantsChoice, matches!(want, Some(Want::Checkbox | Want::Radio | Want::Toggle)));
    out.set(F::WantsDropdown, want == Some(Want::Dropdown));
    out.set(F::WantsOption, matches!(want, Some(Want::Option | Want::Tab | Want::Item)));
    out.set(F::WantsColumn, want == Some(Want::Column));
    out.set(F::WantsPart, want.is_some_and(Want::is_container));
    out.set(F::Clicks, query.verb == Some(Verb::Click));
    out.set(F::Fills, query.verb == Some(Verb::Fill));
    out.set(F::Picks, query.verb == Some(Verb::Pick));
    out.set(F::Reads, matcher.ask.action == Action::Read);
    let first = query.head().next().map(|(_, term)| term);
    out.set(
        F::StartsWithCapital,
        first.is_some_and(|first| {
            first.is_capital || first.is_quoted || (first.start == 0 && query.starts_with_capital)
        }),
    );
    out.set(F::StartsWithConcept, first.is_some_and(|first| first.is_common));
    out.set(F::HasLiteral, query.wanted().any(|(_, term)| term.is_literal));
    let unknown = query.wanted().filter(|(_, term)| term.hits.is_empty()).count();
    out.set(F::UnknownShare, unknown as f32 / query.wanted().count().max(1) as f32);
}

fn of_kind(matcher: &Matcher, one: &Evidence, out: &mut Features) {
    let (page, id, kind, profile) = (matcher.page, one.id, one.kind, matcher.profile(one.id));
    out.set(F::KindFit, one.kind_fit.unwrap_or(0.0));
    out.set(F::KindExact, one.kind_fit == Some(1.0));
    out.set(F::KindMisfit, one.kind_fit.map_or(0.0, |fit| (1.0 - fit).powi(2)));
    let is_typed = matches!(kind, Kind::Field | Kind::TextArea);
    let verb_fit = matcher.query.verb.map(|verb| match verb {
        Verb::Fill => is_typed,
        Verb::Click => kind.is_pressed() || matches!(kind, Kind::Checkbox | Kind::Radio | Kind::Dropdown),
        Verb::Pick => kind.is_pressed() || (kind.is_field() && !is_typed),
        Verb::Go => kind.is_pressed(),
    });
    out.set(F::VerbFit, verb_fit == Some(true));
    out.set(F::VerbMisfit, verb_fit == Some(false));
    out.set(F::IsLink, kind == Kind::Link);
    out.set(F::IsTab, kind == Kind::Tab || (kind.is_pressed() && profile.looks.in_tabs));
    out.set(F::IsOption, kind == Kind::Option);
    out.set(F::IsMark, kind == Kind::Mark);
    out.set(F::IsButton, kind == Kind::Button || (kind.is_pressed() && profile.looks.button));
    out.set(F::IsClickable, kind == Kind::Clickable);
    out.set(F::IsTyped, is_typed);
    out.set(F::IsChoice, matches!(kind, Kind::Checkbox | Kind::Radio));
    out.set(F::IsDropdown, kind == Kind::Dropdown);
    out.set(F::Opens, profile.looks.opens);
    out.set(F::IsText, kind.is_read());
    out.set(F::IsHeading, kind == Kind::Heading || profile.looks.in_heading);
    out.set(F::IsImage, kind == Kind::Image);
    out.set(F::IsContainer, kind == Kind::Container);
    out.set(F::IsValue, profile.is_value);
    out.set(F::IsLabel, profile.is_label || kind == Kind::Label);
    out.set(F::IsIcon, profile.looks.icon && kind.is_pressed());
    out.set(
        F::IsNumber,
        profile.caption.matches(|c: char| c.is_ascii_digit()).count() as f32 / profile.caption.len().max(1) as f32,
    );
    out.set(F::Submits, kind.is_pressed() && matcher.catalog.groups(page).of(id).is_some());
    out.set(F::Leads, page.attr(id, Attr::Href).is_some_and(url::leads_somewhere));
    out.set(F::IsTop, page.lineage(id).take(2).any(|node| page.tag(node) == Tag::H1));
    out.set(F::IsPrimary, page.classes(id).any(|class| class.ends_with("rimary")));
    out.set(F::IsWrapper, page.descendants(id).take(100).any(|inner| page.is_widget(inner) && page.is_visible(inner)));
    out.set(F::IsStruck, page.lineage(id).take(3).any(|node| matches!(page.tag(node), Tag::Del | Tag::S)));
    out.set(
        F::IsChosen,
        page.is_checked(id)
            || page.attr_is(id, Attr::AriaSelected, "true")
            || page.attr_is(id, Attr::AriaExpanded, "true"),
    );
    out.set(F::IsDisabled, page.is_disabled(id));
    out.set(F::Area, page.rect(id).map_or(0.0, |rect| scaled((rect.width * rect.height / 100.0) as u32, 2_000.0)));
}

fn of_place(matcher: &Matcher, one: &Evidence, out: &mut Features) {
    let (page, id) = (matcher.page, one.id);
    let around = page.widgets_around(id);
    out.set(F::Depth, matcher.depth_in_page(id));
    out.set(F::InHeader, around.contains(Widget::HEADER));
    out.set(F::InFooter, around.contains(Widget::FOOTER));
    out.set(F::InNavigation, around.contains(Widget::NAVIGATION));
    out.set(F::InBreadcrumb, around.contains(Widget::BREADCRUMB));
    out.set(F::InSidebar, around.contains(Widget::SIDEBAR));
    out.set(F::InMain, around.contains(Widget::MAIN));
    out.set(F::InDialog, around.contains(Widget::DIALOG));
    out.set(F::InMenu, matcher.profile(id).looks.in_menu);
    out.set(F::InMessage, around.contains(Widget::MESSAGE));
    out.set(F::InColumnHeader, page.header_around(id).is_some());
    out.set(F::InRecord, page.column_header(id).is_some());
    out.set(F::InModal, page.is(id, Flags::IN_MODAL));
    out.set(F::InViewport, page.rect(id).is_some_and(|rect| rect.y < page.viewport().height));
    out.set(F::Covered, page.is(id, Flags::COVERED | Flags::INERT));
    out.set(
        F::Decoy,
        page.is(id, Flags::ARIA_HIDDEN) || (one.kind.is_field() && page.attr_is(id, Attr::Tabindex, "-1")),
    );
    out.set(F::InItem, page.row(id).is_some_and(|row| row.count() > 2));
    out.set(F::InWidget, page.ancestors(id).take(8).any(|outer| page.is_widget(outer)));
    // Counting look-alikes reads every element of a tag, which only a row's control repays.
    if page.is_control(id) && page.row(id).is_some_and(|row| row.count() > 1) && one.wording.recall > 0.0 {
        let alike =
            matcher.counter.with_alike(matcher, id, Likeness::Words, &page.subtree(matcher.ask.scope), <[_]>::len);
        out.set(F::Repeats, scaled(alike.saturating_sub(1), 10.0));
    }
}

fn of_position(matcher: &Matcher, one: &Evidence, out: &mut Features) {
    let (page, count, texts) = (matcher.page, &one.count, |range| matcher.index.words_in(range));
    out.set(F::HasOrdinal, matcher.query.ordinal.is_some());
    out.set(F::NthByWords, count.by_words == Some(true));
    out.set(F::NotNthByWords, count.by_words == Some(false));
    out.set(F::NthByMarkup, count.by_markup == Some(true));
    out.set(F::NotNthByMarkup, count.by_markup == Some(false));
    out.set(F::NthInList, count.in_list == Some(true));
    out.set(F::NotNthInList, count.in_list == Some(false));
    out.set(F::NthInOuter, count.in_other_list);
    if let Some(row) = count.row.and_then(|row| page.as_row(row)) {
        out.set(F::ListLength, scaled(row.count(), 20.0));
        out.set(F::LeadsItem, texts(row.element()..one.id) == 0);
        out.set(F::ItemSize, scaled(texts(page.subtree(row.element())), 60.0));
        out.set(F::InTableRow, row.layout != Layout::Siblings);
    }
}
