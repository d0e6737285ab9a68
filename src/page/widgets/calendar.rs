//! Gives each day of a calendar its real date: from its own attributes, or else from the month that heads its grid.

use crate::{
    page::{NodeId, Page, ROOT},
    text::shape::date::{self, Date},
};

/// A month has at least this many days.
const SHORTEST_MONTH: usize = 28;
/// How many levels up from a day's number its attributes are looked for, and how many texts back its month is.
const LEVELS: usize = 3;
const CAPTION_TEXTS: usize = 24;
/// The most texts between one day and the next, such as a week's number or an event.
const WIDEST_GAP: usize = 3;

pub fn days(page: &Page) -> Vec<(NodeId, Date)> {
    let texts: Vec<NodeId> = page.words_in(ROOT).collect();
    let day = |at: usize| page.raw_text(texts[at]).trim().parse::<i8>().ok().filter(|day| (1..=31).contains(day));
    // The text that goes on from a day, in either direction.
    let step = |at: usize, by: isize, fits: &dyn Fn(i8) -> bool| {
        let next = (1..=WIDEST_GAP as isize + 1).filter_map(|steps| at.checked_add_signed(steps * by));
        let is_like = |&next: &usize| {
            page.parent(texts[next]).map(|up| page.tag(up)) == page.parent(texts[at]).map(|up| page.tag(up))
        };
        next.filter(|&next| next < texts.len())
            .find(|next| day(*next).is_some_and(fits) && (next.abs_diff(at) == 1 || is_like(next)))
    };
    let run = |start: usize, by: isize| {
        std::iter::successors(Some(start), move |&at| step(at, by, &|next| Some(next - by as i8) == day(at)))
    };
    let mut days = Vec::new();
    for first in (0..texts.len()).filter(|&at| day(at) == Some(1)) {
        let own: Vec<usize> = run(first, 1).collect();
        if own.len() < SHORTEST_MONTH {
            continue;
        }
        let grid = page.meeting_point(texts[first], texts[own[own.len() - 1]]);
        let spill = |from: usize, by, fits: &dyn Fn(i8) -> bool| {
            let start = step(from, by, fits).filter(|&at| page.contains(grid, texts[at]));
            start.into_iter().flat_map(move |start| run(start, by)).take(14).collect::<Vec<_>>()
        };
        let (before, after) =
            (spill(first, -1, &|day| day >= SHORTEST_MONTH as i8), spill(own[own.len() - 1], 1, &|day| day == 1));
        let caption = month(page, &texts[..before.last().copied().unwrap_or(first)]);
        for (run, shift) in [(before, -1), (own, 0), (after, 1)] {
            for at in run {
                let counted = || Some(shifted(caption?, shift, day(at)?));
                let stated = page.ancestors(texts[at]).take(LEVELS).find_map(|outer| stated(page, outer, day(at)?));
                days.extend(stated.or_else(counted).map(|date| (element(page, texts[at]), date)));
            }
        }
    }
    days.sort_by_key(|&(id, _)| id);
    days.dedup_by_key(|&mut (id, _)| id);
    days
}

/// The nearest month that the texts name. A caption may have its month and its year in two elements.
fn month(page: &Page, before: &[NodeId]) -> Option<(i8, Option<i16>)> {
    let shown = |&at: &usize| {
        let option = page.parent(before[at]).filter(|&up| page.tag(up) == crate::page::Tag::Option);
        option.is_none_or(|option| page.is_checked(option))
    };
    let nearest: Vec<&str> =
        (0..before.len()).rev().filter(shown).take(CAPTION_TEXTS).map(|at| page.raw_text(before[at])).collect();
    // "Mar" is also a Tuesday in some languages, so a month that has a year beside it comes first.
    let around = |at: usize| nearest[at.saturating_sub(1)..nearest.len().min(at + 2)].join(" ");
    let named =
        || (0..nearest.len()).filter_map(|at| Some((date::month_in(nearest[at])?.0, date::month_in(&around(at))?.1)));
    named().find(|(_, year)| year.is_some()).or_else(|| named().next())
}

fn shifted((month, year): (i8, Option<i16>), shift: i8, day: i8) -> Date {
    let from_january = month - 1 + shift;
    Date {
        year: year.map(|year| year + i16::from(from_january.div_euclid(12))),
        month: from_january.rem_euclid(12) + 1,
        day,
    }
}

fn stated(page: &Page, id: NodeId, day: i8) -> Option<Date> {
    page.raw_attrs(id)
        .filter(|(name, _)| *name != "class")
        .filter_map(|(_, value)| Date::in_text(value))
        .find(|date| date.day == day)
}

/// What is clicked for a day: the nearest control around its number, or else the number's own element.
fn element(page: &Page, number: NodeId) -> NodeId {
    let outers =
        || page.ancestors(number).take(LEVELS).take_while(|&outer| page.words_in(outer).nth(WIDEST_GAP).is_none());
    outers()
        .find(|&outer| page.is_widget(outer))
        .or_else(|| outers().find(|&outer| page.is_control(outer)))
        .or(page.parent(number))
        .unwrap_or(number)
}
