//! Features that compare a candidate with the others: with those that the gate lets through, those that it refuses,
//! and those that are hidden.

use super::{F, Features, scaled};
use crate::{evidence::Matcher, page::widgets::same_effect, query::term::quality, rank::Candidate};

/// Two values that differ by less than this are level.
const LEVEL: f32 = 0.08;

pub fn fill(matcher: &Matcher, candidates: &mut [Candidate]) {
    let all: Vec<Features> = (0..candidates.len()).map(|at| compare(matcher, &candidates[at], candidates)).collect();
    candidates.iter_mut().zip(all).for_each(|(candidate, features)| candidate.features = features);
}

fn compare(matcher: &Matcher, one: &Candidate, candidates: &[Candidate]) -> Features {
    let mut out = one.features.clone();
    if one.objection.is_some() {
        return out;
    }
    let (page, id) = (matcher.page, one.evidence.id);
    let own = |feature| one.features.get(feature);
    let is_plausible =
        |other: &&Candidate| other.features.get(F::KindMisfit) < 0.6 && other.features.get(F::VerbMisfit) == 0.0;
    let others = || candidates.iter().filter(|other| other.evidence.id != id).filter(is_plausible);
    let is_at_hand =
        |other: &&Candidate| other.objection.is_none() && (other.evidence.is_usable || !one.evidence.is_usable);
    let rivals: Vec<&Candidate> =
        others().filter(is_at_hand).filter(|other| !same_effect(page, id, other.evidence.id)).collect();
    let keeps_up = |other: &Candidate, feature| other.features.get(feature) > own(feature) - LEVEL;
    // How far the best of the rivals that keep up in one feature is ahead in a sum of others.
    let gap = |sum: &[F], level: Option<F>| {
        let among = rivals.iter().filter(|other| level.is_none_or(|level| keeps_up(other, level)));
        among
            .map(|other| sum.iter().map(|&feature| other.features.get(feature) - own(feature)).sum())
            .fold(0.0, f32::max)
    };
    out.set(F::TotalGap, gap(&[F::Total], None));
    out.set(F::OwnGap, gap(&[F::Own], None));
    out.set(F::ExactRival, gap(&[F::Exact], Some(F::Total)));
    out.set(F::QuotedRival, gap(&[F::Quoted, F::Exact], Some(F::Total)) / 2.0);
    out.set(F::CloserRival, gap(&[F::AnchorAround, F::Gap, F::Distance], Some(F::Own)) / 2.0);
    out.set(F::PlaceGap, gap(&[F::InPlace], Some(F::Total)));
    out.set(F::PrecisionGap, gap(&[F::AnchorPrecision], Some(F::Total)));
    out.set(F::FitterRival, gap(&[F::KindFit], Some(F::Total)));
    out.set(F::ValueRival, gap(&[F::IsValue], Some(F::Total)));
    out.set(F::NthRival, gap(&[F::NthByWords, F::NthInList, F::InTableRow], Some(F::Total)) / 2.0);
    out.set(F::OutsidePopup, gap(&[F::InDialog, F::InMenu], Some(F::Total)).min(1.0));
    out.set(F::VeryLabelRival, gap(&[F::VeryLabel], None));
    out.set(
        F::UndoubtedRival,
        one.doubt.is_some() && rivals.iter().any(|other| other.doubt.is_none() && keeps_up(other, F::Own)),
    );
    out.set(F::LongerRival, rivals.iter().any(|other| other.features.get(F::LongerLabel) > 0.0));
    out.set(
        F::UncoveredRival,
        own(F::Covered)
            * f32::from(rivals.iter().any(|other| other.features.get(F::Covered) == 0.0 && keeps_up(other, F::Total))),
    );
    let runner_up = rivals.iter().map(|other| other.features.get(F::Total)).fold(0.0, f32::max);
    out.set(F::TotalLead, (own(F::Total) - runner_up).max(0.0));
    out.set(F::Survivors, scaled(rivals.len(), 32.0));

    let is_level = |other: &&&Candidate| {
        (other.features.get(F::Total) - own(F::Total)).abs() < LEVEL && keeps_up(other, F::KindFit)
    };
    let crowd = || rivals.iter().filter(is_level);
    out.set(F::Crowd, scaled(crowd().count(), 12.0));
    out.set(F::FirstOfCrowd, crowd().all(|other| other.evidence.id > id));
    out.set(F::SoleExact, own(F::Exact) == 1.0 && rivals.iter().all(|other| other.features.get(F::Exact) == 0.0));
    out.set(
        F::SoleAccount,
        own(F::Total) > quality::MISSPELLED
            && rivals.iter().all(|other| other.features.get(F::Own) < own(F::Own) - 3.0 * LEVEL),
    );
    out.set(F::OnlyOfKind, own(F::KindFit) == 1.0 && rivals.iter().all(|other| other.features.get(F::KindFit) < 1.0));
    let nested =
        || others().filter(is_at_hand).filter(|other| keeps_up(other, F::Total)).map(|other| other.evidence.id);
    out.set(F::InnerRival, nested().any(|other| page.contains(id, other)));
    out.set(F::OuterRival, nested().any(|other| page.contains(other, id)));

    let ahead = |other: &Candidate| {
        other.features.get(F::Own) + other.features.get(F::Exact) / 2.0 - own(F::Own) - own(F::Exact) / 2.0
    };
    let refused = || others().filter(|other| other.objection.is_some() && other.evidence.is_usable);
    let hidden = || others().filter(|other| other.objection.is_none()).filter(|other| !is_at_hand(other));
    out.set(F::RefusedRival, refused().map(ahead).fold(0.0, f32::max));
    out.set(
        F::RefusedTwin,
        refused().any(|other| matcher.profile(other.evidence.id).caption == matcher.profile(id).caption),
    );
    out.set(F::HiddenRival, hidden().map(ahead).fold(0.0, f32::max));
    out.set(F::HiddenExact, hidden().any(|other| other.features.get(F::Exact) > own(F::Exact)));
    out
}
