//! Tallies rankings against their labels.

use std::{collections::BTreeMap, time::Duration};

use selectord::{
    page::{NodeId, clip},
    rank::{Ranking, Verdict},
};

use crate::corpus::{Case, Loaded, is_right};

const SHORTLIST: usize = 20;
/// The suites that are also added together.
const POOLED: [&str; 5] = ["described", "instructions", "forms", "autofill", "pagination"];

#[derive(Default)]
struct Tally {
    cases: u32,
    answerable: u32,
    answered: u32,
    right: u32,
    first: u32,
    shortlisted: u32,
    /// To index the page and rank it, for each case.
    times: Vec<Duration>,
}

#[derive(Default)]
pub struct Report {
    suites: BTreeMap<String, Tally>,
    /// By tenth of confidence: how many best candidates, and how many of them were right.
    calibration: [(u32, u32); 10],
    pub misses: Vec<String>,
}

impl Report {
    pub fn add(&mut self, loaded: &Loaded, case: &Case, ranking: &Ranking, time: Duration) {
        let (page, is_answerable) = (&loaded.page, case.expect == "found");
        let targets = case.target_nodes(page);
        let mut shortlist = ranking.candidates.clone();
        shortlist.extend(
            loaded.ranker.shortlist(page, case.ask(), SHORTLIST).iter().filter(|id| !ranking.candidates.contains(id)),
        );
        let answer = match &ranking.verdict {
            Verdict::Sure(ids) => ids.first().copied().filter(|&id| page.obstacle(id, case.ask().action, "").is_none()),
            _ => None,
        };
        let hits = |&id: &NodeId| is_answerable && is_right(page, &targets, id);
        let rank = answer.iter().chain(shortlist.iter().take(SHORTLIST)).position(hits);
        let is_right = answer.is_some() && rank == Some(0);
        for suite in [Some(case.suite.as_str()), POOLED.contains(&case.suite.as_str()).then_some("(pooled)")]
            .into_iter()
            .flatten()
        {
            let tally = self.suites.entry(suite.into()).or_default();
            tally.cases += 1;
            tally.times.push(time);
            tally.answerable += u32::from(is_answerable);
            tally.answered += u32::from(answer.is_some());
            tally.right += u32::from(is_right);
            tally.first += u32::from(rank == Some(0));
            tally.shortlisted += u32::from(rank.is_some());
        }
        if !matches!(ranking.verdict, Verdict::Twins(_))
            && (answer.is_some() || !matches!(ranking.verdict, Verdict::Sure(_)))
        {
            let bin = &mut self.calibration[((ranking.confidence * 10.0) as usize).min(9)];
            *bin = (bin.0 + 1, bin.1 + u32::from(rank == Some(0)));
        }
        if !is_right && (is_answerable || answer.is_some()) {
            let show = |id: Option<&NodeId>| {
                id.map_or("nothing".into(), |&id| {
                    let reasons = loaded.ranker.reasons(page, case.ask(), &[id]).concat();
                    format!(
                        "<{}> {:?} {}; {}",
                        page.tag_name(id),
                        clip(&page.caption(id), 50),
                        page.context(id),
                        reasons[1..].join("; ")
                    )
                })
            };
            let verdict = format!("{:?}", ranking.verdict);
            self.misses.push(format!(
                "{} {} {:?} expected {}, {} at {:.2}, rank {rank:?}\n  best: {}\n  target: {}",
                if answer.is_some() { "WRONG" } else { "miss" },
                case.id,
                case.description,
                case.expect,
                verdict.split('(').next().unwrap_or_default(),
                ranking.confidence,
                if rank == Some(0) {
                    "the target".into()
                } else {
                    show(answer.as_ref().or(ranking.candidates.first()))
                },
                show(targets.first()),
            ));
        }
    }

    pub fn print(&mut self) {
        let share = |part: u32, whole: u32| 100.0 * f64::from(part) / f64::from(whole.max(1));
        println!("suite          cases   top1  shortlisted  right  wrong  median ms");
        for (suite, tally) in &mut self.suites {
            let [first, shortlisted, right] =
                [tally.first, tally.shortlisted, tally.right].map(|part| share(part, tally.answerable));
            let wrong = share(tally.answered - tally.right, tally.answered);
            tally.times.sort_unstable();
            let (cases, ms) = (tally.cases, 1000.0 * tally.times[tally.times.len() / 2].as_secs_f64());
            println!("{suite:14}{cases:6}{first:6.1}%{shortlisted:12.1}%{right:6.1}%{wrong:6.1}%{ms:11.2}");
        }
        println!("\nconfidence  cases  best is right");
        for (tenth, &(cases, right)) in self.calibration.iter().enumerate() {
            println!("from 0.{tenth}  {cases:7}{:14.1}%", share(right, cases));
        }
    }
}
