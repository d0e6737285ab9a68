//! Turns evidence into the numbers that the scorer weighs.

mod element;
mod rivals;
mod terms;
mod value;

use super::{
    Candidate,
    exact::{is_exact, is_verbatim},
};
use crate::{evidence::Matcher, verify::Objection};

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
    OneTerm ManyTerms NoHead HasAnchor HasOrdinal WantsField WantsText WantsIcon WantsNothing WantsButton
    WantsLink WantsChoice WantsDropdown WantsPart WantsOption WantsColumn Clicks Reads Fills Picks StartsWithCapital
    StartsWithConcept HasLiteral HasSpatial UnknownShare
    // The head's terms.
    Own Shown Literal InName InLabel InHint InIcon InChoice InCode InClass InWrapper InLink InOptions Implied Sources LeastOwn LastOwn
    FirstOwn HeadAround HeadBeside HeadInRow HeadInColumn HeadInTitle HeadInWrapper HeadLoose Embedded StandIn FirstShown LastShown Weak Optional KindWord
    // All terms.
    Total Least Missing MissingAny MissingConcept MissingEverywhere MissingLast Foreign Far MissingShownElsewhere MissingModifier AllOwn AllShown
    MissingName Substituted Contradicted Borrowed
    // Its best label.
    Precision Recall Exact Quoted QuotedLong Order Leftover LeftoverConcepts LeftoverNumber Modified Negated
    StartsAlike Unlabelled Length Unrelated LongerLabel ShorterLabel Swapped IsDay WholePiece
    // Anchors.
    AnchorOwn AnchorAround AnchorLeast AnchorMissing AnchorPrecision AnchorExact AnchorIsLabel AnchorScattered AnchorInProse AnchorLeadsRow Adjacent Gap Distance SameLine ByRow ByColumn ByTitle
    ByOpener ByWrapper ByNearness ByPeer ByPage
    ByPurpose OtherPurpose AnchorBefore RightSide WrongSide InPlace OutOfPlace
    // Its kind.
    KindFit KindExact KindMisfit VerbFit VerbMisfit IsLink IsButton IsClickable IsTyped IsChoice IsDropdown IsText
    IsHeading IsImage IsContainer IsValue IsLabel IsIcon Submits Leads IsTop IsTab IsOption IsMark Opens
    IsNumber IsPrimary IsWrapper IsStruck IsChosen IsDisabled Area
    // Where it is, and its state.
    Depth InHeader InFooter InNavigation InMain InModal Covered Decoy InItem InWidget InSidebar InDialog InMenu InMessage InColumnHeader InRecord
    InBreadcrumb InViewport Repeats OutsidePopup
    // The ordinal.
    NthByWords NotNthByWords NthByMarkup NotNthByMarkup NthInList NotNthInList NthInOuter ListLength LeadsItem ItemSize InTableRow
    // What hints against it.
    DoubtLacks DoubtElsewhere DoubtOpposite DoubtPosition DoubtOther VeryLabel Verbatim
    // As a value.
    IsMainTitle BeforeTitle NearTitle WithTitle FirstAfterTitle AfterOthers Echoes Declared OtherDeclared InTitleOfPage InTeaser
    IsFormer IsAmount HasFigure IsZero IsPieced
    // Against the other candidates.
    TotalGap OwnGap ExactRival CloserRival FitterRival Crowd FirstOfCrowd HiddenRival OnlyOfKind SoleExact
    SoleAccount QuotedRival LongerRival UncoveredRival RefusedRival RefusedTwin HiddenExact ValueRival InnerRival OuterRival PlaceGap
    PrecisionGap NthRival VeryLabelRival UndoubtedRival TotalLead Survivors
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

pub fn fill(matcher: &Matcher, candidates: &mut [Candidate]) {
    for Candidate { evidence, features, doubt, .. } in candidates.iter_mut() {
        terms::fill(matcher, evidence, features);
        element::fill(matcher, evidence, features);
        let doubted = doubt.as_ref().map(|doubt| match doubt {
            Objection::Lacks(_) => F::DoubtLacks,
            Objection::Elsewhere(_) => F::DoubtElsewhere,
            Objection::Opposite(_) => F::DoubtOpposite,
            Objection::Position => F::DoubtPosition,
            _ => F::DoubtOther,
        });
        doubted.into_iter().for_each(|feature| features.set(feature, true));
        features.set(F::VeryLabel, doubt.is_none() && is_exact(matcher, evidence));
        features.set(F::Verbatim, is_verbatim(matcher, evidence));
    }
    value::fill(matcher, candidates);
    rivals::fill(matcher, candidates);
}
