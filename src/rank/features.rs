//! Turns evidence into the numbers that the scorer weighs. None of them is a word, so nothing is memorised.

use super::{
    context::{Near, Tie},
    evidence::{Evidence, Support},
    grammar::{Relation, Verb},
    kind::{Kind, Want},
    mention::Mention,
    profile::Origin,
    purpose,
    search::Search,
    term::{Term, quality},
    veto::Veto,
};
use crate::page::{Attr, Flags, Region, Tag, url};

macro_rules! features {
    ($($name:ident)*) => {
        #[derive(Clone, Copy)]
        enum F { $($name),* }

        /// The names, in order.
        pub const FEATURES: [&str; [$(F::$name),*].len()] = [$(stringify!($name)),*];
    };
}

features! {
    // The description.
    OneTerm ManyTerms NoHead HasAnchor HasOrdinal WantsField WantsText WantsIcon WantsNothing
    // The head's terms.
    Own Shown Literal InName InLabel InCode InClass InWrapper InLink InOptions Implied Sources LeastOwn LastOwn
    FirstOwn HeadAround HeadBeside Weak Optional KindWord
    // All terms.
    Total Least Missing MissingAny MissingConcept MissingEverywhere MissingLast Foreign AllOwn AllShown
    MissingName Substituted Contradicted Borrowed
    // Its best label.
    Precision Recall Exact Quoted QuotedLong Order Leftover LeftoverConcepts LeftoverNumber Modified Negated
    StartsAlike Unlabelled Length Unrelated
    // Anchors.
    AnchorOwn AnchorAround AnchorLeast AnchorMissing AnchorPrecision AnchorExact WholeMention DoubtfulMention Adjacent Gap ByHeading ByWrapper
    ByPurpose OtherPurpose AnchorBefore RightSide WrongSide InPlace OutOfPlace
    // Its kind.
    KindFit KindExact KindMisfit VerbFit VerbMisfit IsLink IsButton IsClickable IsTyped IsChoice IsDropdown IsText
    IsHeading IsImage IsContainer IsValue IsLabel IsIcon Submits Leads IsTop
    // Where it is, and its state.
    Depth InHeader InFooter InNavigation InMain InModal Covered Decoy InItem InWidget
    // The ordinal.
    NthByWords NotNthByWords NthByMarkup NotNthByMarkup NthInList NotNthInList NthInOuter ListLength LeadsItem ItemSize
    // The rules.
    Opposed Unsupported Vetoed
    // Against the other candidates.
    TotalGap OwnGap ExactRival CloserRival FitterRival Crowd FirstOfCrowd HiddenRival OnlyOfKind SoleExact
    SoleAccount
}

#[derive(Debug, Clone)]
pub struct Features(pub [f32; FEATURES.len()]);

impl Default for Features {
    fn default() -> Self {
        Self([0.0; FEATURES.len()])
    }
}

impl Features {
    fn set(&mut self, feature: F, value: impl Into<f32>) {
        self.0[feature as usize] = value.into();
    }

    fn get(&self, feature: F) -> f32 {
        self.0[feature as usize]
    }
}

/// From 0 to 1, reached at `most`.
fn scaled(count: impl TryInto<u16>, most: f32) -> f32 {
    (f32::from(count.try_into().unwrap_or(u16::MAX)).ln_1p() / most.ln_1p()).min(1.0)
}

type Terms<'a> = smallvec::SmallVec<[(&'a Term, &'a Support); 8]>;

fn mean(terms: &Terms, value: impl Fn(&Support) -> f32) -> f32 {
    let weights: f32 = terms.iter().map(|(term, _)| term.weight).sum();
    terms.iter().map(|(term, support)| term.weight * value(support)).sum::<f32>() / weights.max(f32::EPSILON)
}

fn least(terms: &Terms, value: impl Fn(&Support) -> f32) -> f32 {
    terms
        .iter()
        .filter(|(term, _)| term.weight > 0.3)
        .map(|(_, support)| value(support))
        .reduce(f32::min)
        .unwrap_or(0.0)
}

fn is_missing(support: &Support) -> bool {
    support.total() < 0.2
}

impl Search<'_> {
    pub fn fill_features(&self, candidates: &mut [Evidence]) {
        for one in candidates.iter_mut() {
            let mut features = Features::default();
            let all: Terms = self.required().map(|(at, term)| (term, &one.supports[at])).collect();
            let (head, anchors): (Terms, Terms) = all.iter().copied().partition(|(term, _)| term.segment == 0);
            self.of_terms(one, &all, &head, &mut features);
            self.of_wording(one, &mut features);
            self.of_anchors(one, &anchors, &mut features);
            self.of_element(one, &mut features);
            self.of_position(one, &mut features);
            drop((all, head, anchors));
            one.features = features;
        }
        against_rivals(candidates);
    }

    fn of_terms(&self, one: &Evidence, all: &Terms, head: &Terms, out: &mut Features) {
        let from = |origin: Origin| mean(head, |support| support.by_origin[origin as usize]);
        out.set(F::OneTerm, all.len() == 1);
        out.set(F::ManyTerms, scaled(all.len(), 8.0));
        out.set(F::NoHead, head.is_empty());
        out.set(F::Own, mean(head, |support| support.own));
        out.set(F::Shown, mean(head, Support::shown));
        out.set(F::Literal, mean(head, |support| (support.shown() >= quality::INFLECTED).into()));
        out.set(F::InName, from(Origin::Name));
        out.set(F::InLabel, from(Origin::Label));
        out.set(F::InCode, from(Origin::Code));
        out.set(F::InClass, from(Origin::Class));
        out.set(F::InWrapper, from(Origin::Wrapper));
        out.set(F::InLink, from(Origin::Link));
        out.set(F::InOptions, from(Origin::Options));
        out.set(F::Implied, mean(head, |support| support.implied));
        out.set(
            F::Sources,
            mean(head, |support| {
                scaled(support.by_origin.iter().chain([&support.implied]).filter(|&&fit| fit > 0.6).count(), 4.0)
            }),
        );
        out.set(F::LeastOwn, least(head, |support| support.own));
        out.set(F::LastOwn, head.last().map_or(0.0, |(_, support)| support.own));
        out.set(F::FirstOwn, head.first().map_or(0.0, |(_, support)| support.own));
        out.set(F::HeadAround, mean(head, |support| (support.around() - support.own).max(0.0)));
        out.set(
            F::HeadBeside,
            mean(head, |support| {
                support.near.as_ref().filter(|near| near.gap <= 1 && support.own < 0.5).map_or(0.0, Near::strength)
            }),
        );
        out.set(
            F::Weak,
            mean(head, |support| (support.own > 0.0 && support.shown().max(support.own) <= quality::PARTIAL).into()),
        );
        let optional = self
            .query
            .terms
            .iter()
            .zip(&one.supports)
            .filter(|(term, _)| !term.is_required() && !term.is_kind && !term.forms[0][0].is_stop);
        out.set(F::Optional, optional.map(|(_, support)| support.own.max(support.shown())).fold(0.0, f32::max));
        let kinds = self.query.terms.iter().zip(&one.supports).filter(|(term, _)| term.is_kind);
        out.set(F::KindWord, kinds.map(|(_, support)| support.own).fold(0.0, f32::max));

        let missing = || all.iter().filter(|(term, support)| term.weight > 0.3 && is_missing(support));
        out.set(F::Total, mean(all, Support::total));
        out.set(F::Least, least(all, Support::total));
        out.set(F::Missing, mean(all, |support| is_missing(support).into()));
        out.set(F::MissingAny, missing().next().is_some());
        out.set(F::MissingConcept, missing().any(|(term, _)| !term.concepts.is_empty()));
        out.set(F::MissingEverywhere, missing().any(|(term, _)| term.hits.is_empty()));
        out.set(F::MissingLast, head.last().is_some_and(|(_, support)| is_missing(support)));
        out.set(F::Foreign, mean(all, |support| support.is_foreign().into()));
        out.set(F::MissingName, missing().any(|(term, _)| term.concepts.is_empty()));
        let is_outside = |support: &Support| support.own < quality::NEAR;
        let says_more = one.wording.leftover > 0;
        out.set(
            F::Substituted,
            says_more && one.wording.recall > 0.0 && head.iter().any(|(_, support)| is_outside(support)),
        );
        out.set(F::Contradicted, one.wording.recall < quality::NEAR / 2.0 && one.wording.leftover_concepts > 0);
        out.set(F::Borrowed, mean(head, |support| (is_outside(support) && !is_missing(support)).into()));
        out.set(F::AllOwn, mean(all, |support| support.own));
        out.set(F::AllShown, least(all, Support::shown));
    }

    fn of_wording(&self, one: &Evidence, out: &mut Features) {
        let (wording, caption) = (&one.wording, &self.profile(one.id).caption);
        out.set(F::Precision, wording.precision);
        out.set(F::Recall, wording.recall);
        out.set(F::Exact, wording.is_exact());
        out.set(F::Quoted, wording.is_quoted);
        out.set(F::QuotedLong, wording.is_quoted && wording.order > 0.0);
        out.set(F::Order, wording.order);
        out.set(F::Leftover, scaled(wording.leftover, 12.0));
        out.set(F::LeftoverConcepts, scaled(wording.leftover_concepts, 4.0));
        out.set(F::LeftoverNumber, wording.leftover_number);
        out.set(F::Modified, wording.is_modified);
        out.set(F::Negated, wording.is_negated);
        out.set(F::StartsAlike, wording.starts_alike);
        out.set(F::Unlabelled, caption.is_empty());
        out.set(F::Length, scaled(caption.len(), 400.0));
        out.set(F::Unrelated, wording.precision == 0.0 && wording.leftover_concepts > 0);
        out.set(F::Opposed, matches!(one.veto, Some(Veto::Opposite(_))));
        out.set(F::Unsupported, matches!(one.veto, Some(Veto::Unsupported(_) | Veto::Elsewhere(_))));
        out.set(F::Vetoed, one.veto.is_some());
    }

    fn of_anchors(&self, one: &Evidence, anchors: &Terms, out: &mut Features) {
        let near = |value: &dyn Fn(&Near) -> f32| {
            mean(anchors, |support| support.near.as_ref().filter(|near| near.strength() > 0.0).map_or(0.0, value))
        };
        let tied = |ties: &[Tie]| near(&|near| ties.contains(&near.tie).into());
        let is_spatial = |(term, _): &(&Term, &Support)| {
            !matches!(
                self.query.segments[term.segment].relation,
                Some(Relation::Inside | Relation::About | Relation::With)
            )
        };
        out.set(F::HasAnchor, !anchors.is_empty());
        out.set(F::AnchorOwn, mean(anchors, |support| support.own));
        out.set(F::AnchorAround, mean(anchors, Support::around));
        out.set(F::AnchorLeast, least(anchors, Support::total));
        out.set(F::AnchorMissing, mean(anchors, |support| is_missing(support).into()));
        out.set(F::AnchorPrecision, one.anchor_precision);
        out.set(F::WholeMention, one.mention == Mention::Whole);
        out.set(F::DoubtfulMention, one.mention < Mention::Plain);
        out.set(F::AnchorExact, one.anchor_precision == 1.0);
        out.set(
            F::Adjacent,
            f32::from(anchors.iter().any(is_spatial))
                * mean(anchors, |support| support.near.as_ref().is_some_and(|near| near.gap <= 1).into()),
        );
        out.set(F::Gap, near(&|near| 1.0 - scaled(near.gap, 40.0)));
        out.set(F::ByHeading, tied(&[Tie::Heading, Tie::Opener]));
        out.set(F::ByWrapper, tied(&[Tie::Wrapper]));
        out.set(F::ByPurpose, tied(&[Tie::Purpose]));
        out.set(F::AnchorBefore, near(&|near| (near.node < one.id).into()));
        out.set(F::RightSide, one.is_on_side == Some(true));
        out.set(F::WrongSide, one.is_on_side == Some(false));
        out.set(F::InPlace, one.place_fit.unwrap_or(0.0));
        out.set(F::OutOfPlace, one.place_fit.map_or(0.0, |fit| 1.0 - fit));
        let purposes = self.index.group(self.page, one.id).map_or(&[][..], |group| &group.purposes);
        let names_another = |(_, term): (usize, &Term)| {
            term.concepts.iter().any(|&concept| purpose::is_purpose(concept) && !purposes.contains(&concept))
        };
        out.set(F::OtherPurpose, !purposes.is_empty() && self.required().any(names_another));
    }

    fn of_element(&self, one: &Evidence, out: &mut Features) {
        let (page, id, kind, want) = (self.page, one.id, one.kind, self.query.want());
        let (profile, region) = (self.profile(id), self.index.region(page, id));
        out.set(F::WantsField, want.is_some_and(Want::is_field) || self.query.verb == Some(Verb::Fill));
        out.set(F::WantsText, matches!(want, Some(Want::Text | Want::Value | Want::Heading | Want::Label)));
        out.set(F::WantsIcon, matches!(want, Some(Want::Icon | Want::Image)));
        out.set(F::WantsNothing, want.is_none() && matches!(self.query.verb, None | Some(Verb::Go)));
        out.set(F::KindFit, one.kind_fit.unwrap_or(0.0));
        out.set(F::KindExact, one.kind_fit == Some(1.0));
        out.set(F::KindMisfit, one.kind_fit.map_or(0.0, |fit| (1.0 - fit).powi(2)));
        let verb_fit = self.query.verb.map(|verb| match verb {
            Verb::Fill => matches!(kind, Kind::Field | Kind::TextArea),
            Verb::Click => kind.is_pressed() || matches!(kind, Kind::Checkbox | Kind::Radio | Kind::Dropdown),
            Verb::Pick => kind.is_pressed() || (kind.is_field() && !matches!(kind, Kind::Field | Kind::TextArea)),
            Verb::Go => kind.is_pressed(),
        });
        out.set(F::VerbFit, verb_fit == Some(true));
        out.set(F::VerbMisfit, verb_fit == Some(false));
        out.set(F::IsLink, matches!(kind, Kind::Link | Kind::Tab | Kind::Option));
        out.set(F::IsButton, kind == Kind::Button || (kind.is_pressed() && profile.looks.button));
        out.set(F::IsClickable, kind == Kind::Clickable);
        out.set(F::IsTyped, matches!(kind, Kind::Field | Kind::TextArea));
        out.set(F::IsChoice, matches!(kind, Kind::Checkbox | Kind::Radio));
        out.set(F::IsDropdown, kind == Kind::Dropdown);
        out.set(F::IsText, kind.is_read());
        out.set(F::IsHeading, kind == Kind::Heading || profile.looks.in_heading);
        out.set(F::IsImage, kind == Kind::Image);
        out.set(F::IsContainer, kind == Kind::Container);
        out.set(F::IsValue, profile.is_value);
        out.set(F::IsLabel, profile.is_label || kind == Kind::Label);
        out.set(F::IsIcon, profile.looks.icon && kind.is_pressed());
        out.set(F::Submits, kind.is_pressed() && self.index.group(page, id).is_some());
        out.set(F::Leads, page.attr(id, Attr::Href).is_some_and(url::leads_somewhere));
        out.set(F::IsTop, page.lineage(id).take(2).any(|node| page.tag(node) == Tag::H1));
        out.set(F::Depth, self.depth_in_page(id));
        out.set(F::InHeader, region.contains(Region::HEADER));
        out.set(F::InFooter, region.contains(Region::FOOTER));
        out.set(F::InNavigation, region.intersects(Region::NAVIGATION | Region::BREADCRUMB));
        out.set(F::InMain, region.contains(Region::MAIN));
        out.set(F::InModal, page.is(id, Flags::IN_MODAL));
        out.set(F::Covered, page.is(id, Flags::COVERED | Flags::INERT));
        out.set(
            F::Decoy,
            page.is(id, Flags::ARIA_HIDDEN) || (kind.is_field() && page.attr_is(id, Attr::Tabindex, "-1")),
        );
        out.set(
            F::InItem,
            page.ancestors(id).take(5).any(|outer| {
                page.place(outer).is_some_and(|place| place.count > 2) && self.index.words_in(page.subtree(outer)) > 1
            }),
        );
        out.set(F::InWidget, page.ancestors(id).take(8).any(|outer| page.is_widget(outer)));
    }

    fn of_position(&self, one: &Evidence, out: &mut Features) {
        let (page, count) = (self.page, &one.count);
        out.set(F::HasOrdinal, self.query.ordinal.is_some());
        out.set(F::NthByWords, count.by_words == Some(true));
        out.set(F::NotNthByWords, count.by_words == Some(false));
        out.set(F::NthByMarkup, count.by_markup == Some(true));
        out.set(F::NotNthByMarkup, count.by_markup == Some(false));
        out.set(F::NthInList, count.in_list == Some(true));
        out.set(F::NotNthInList, count.in_list == Some(false));
        out.set(F::NthInOuter, count.in_outer_list);
        if let Some((item, length)) = count.item {
            out.set(F::ListLength, scaled(length, 20.0));
            out.set(F::LeadsItem, self.index.words_in(item..one.id) == 0);
            out.set(F::ItemSize, scaled(self.index.words_in(page.subtree(item)), 60.0));
        }
    }
}

fn against_rivals(candidates: &mut [Evidence]) {
    const CLOSE: f32 = 0.08;
    let summary = |one: &Evidence| {
        let get = |feature| one.features.get(feature);
        (
            one.id,
            one.is_usable,
            [
                get(F::Total),
                get(F::Own),
                get(F::Exact),
                get(F::AnchorAround) + get(F::Gap) / 4.0 + get(F::InPlace) / 2.0,
                get(F::KindFit),
            ],
        )
    };
    let plausible = candidates.iter().filter(|one| {
        one.veto.is_none() && one.features.get(F::KindMisfit) < 0.6 && one.features.get(F::VerbMisfit) == 0.0
    });
    let rivals: Vec<_> = plausible.map(summary).collect();
    for one in candidates {
        let (id, is_usable, [total, own, exact, closeness, fit]) = summary(one);
        let others =
            |usable: bool| rivals.iter().filter(move |rival| rival.0 != id && (rival.1 || !is_usable) == usable);
        let lead = |at: usize, value: f32, among: &dyn Fn(&[f32; 5]) -> bool| {
            others(true).filter(|rival| among(&rival.2)).map(|rival| rival.2[at] - value).fold(0.0, f32::max)
        };
        let crowd = || others(true).filter(|rival| (rival.2[0] - total).abs() < CLOSE && rival.2[4] >= fit);
        let out = &mut one.features;
        out.set(F::TotalGap, lead(0, total, &|_| true));
        out.set(F::OwnGap, lead(1, own, &|_| true));
        out.set(F::ExactRival, lead(2, exact, &|rival| rival[0] > total - CLOSE));
        out.set(F::CloserRival, lead(3, closeness, &|rival| rival[1] > own - CLOSE));
        out.set(F::FitterRival, lead(4, fit, &|rival| rival[0] > total - CLOSE));
        out.set(F::Crowd, scaled(crowd().count(), 12.0));
        out.set(F::FirstOfCrowd, crowd().all(|rival| rival.0 > id));
        out.set(
            F::HiddenRival,
            others(false).map(|rival| rival.2[0] + rival.2[2] / 2.0 - total - exact / 2.0).fold(0.0, f32::max),
        );
        out.set(F::SoleExact, exact == 1.0 && others(true).all(|rival| rival.2[2] == 0.0));
        out.set(
            F::SoleAccount,
            total > quality::MISSPELLED && others(true).all(|rival| rival.2[1] < own - CLOSE * 3.0),
        );
        out.set(F::OnlyOfKind, fit == 1.0 && others(true).all(|rival| rival.2[4] < 1.0));
    }
}
