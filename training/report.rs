//! Tallies rankings against their labels.

use std::collections::BTreeMap;

use selectord::internals::{
    Claim, NodeId, Outline, ROOT, Ranking, Values, Verdict, rank, reasons, scorer::Scorer, verify,
};

use crate::corpus::{Case, Loaded, is_right};

#[derive(Default)]
pub struct Tally {
    cases: u32,
    answerable: u32,
    answered: u32,
    right: u32,
    /// The best candidate is right, whether or not it was given.
    first: u32,
    /// It is there, and was called absent.
    denied: u32,
    /// It is there, and no model could give it: the outline has no number for it, or the gate refuses it.
    barred: u32,
    absent: u32,
    proven: u32,
    /// Each answer's confidence, which is 1 for an exact label, and whether it was right.
    pub answers: Vec<(f32, bool)>,
}

fn percent(part: u32, whole: u32) -> f64 {
    100.0 * f64::from(part) / f64::from(whole.max(1))
}

impl Tally {
    pub fn right_percent(&self) -> f64 {
        percent(self.right, self.answerable)
    }

    pub fn wrong_percent(&self) -> f64 {
        percent(self.answered - self.right, self.answered)
    }
}

#[derive(Default)]
pub struct Report {
    pub suites: BTreeMap<String, Tally>,
    /// By suite and kind of description.
    kinds: BTreeMap<String, Tally>,
    pub misses: Vec<String>,
}

impl Report {
    pub fn of<'a>(pages: &[Loaded], scorer_for: impl Fn(&Loaded) -> &'a Scorer) -> Self {
        let mut report = Self::default();
        for loaded in pages {
            let outline = Outline::new(&loaded.page, ROOT, &Values::default());
            loaded.cases.iter().for_each(|case| report.add(loaded, &outline, case, scorer_for(loaded)));
        }
        report
    }

    fn add(&mut self, loaded: &Loaded, outline: &Outline, case: &Case, scorer: &Scorer) {
        let (page, matcher) = (&loaded.page, loaded.matcher(case.ask()));
        let (ranking, targets) = (rank(&matcher, scorer), case.target_nodes(page));
        let (is_answerable, is_absent) = (case.expect == "found", case.expect == "absent");
        let answer = match &ranking.verdict {
            Verdict::Sure(ids) => verify(&matcher, ids, Claim::Read)
                .ok()
                .and_then(|verified| verified.usable(page, case.ask().action, "").ok()),
            _ => None,
        };
        let answer = answer.map(|usable| usable[0].id());
        let hits = |id: NodeId| is_answerable && is_right(page, &targets, id);
        let is_right = answer.is_some_and(hits);
        let is_called_absent = matches!(ranking.verdict, Verdict::Absent(_));
        let numbered = (0..outline.element_count()).filter_map(|index| outline.element(index));
        let mut offered = numbered.chain(ranking.candidates.first().copied()).filter(|&id| hits(id));
        let is_barred = is_answerable && !offered.any(|id| verify(&matcher, &[id], Claim::Read).is_ok());
        self.misses.extend(is_barred.then(|| format!("barred {} {:?}", case.id, case.description)));
        let of_kind = self.kinds.entry(format!("{} {}", case.suite, case.kind)).or_default();
        for tally in [self.suites.entry(case.suite.clone()).or_default(), of_kind] {
            tally.cases += 1;
            tally.answerable += u32::from(is_answerable);
            tally.answered += u32::from(answer.is_some());
            tally.right += u32::from(is_right);
            tally.first += u32::from(is_right || ranking.candidates.first().copied().is_some_and(hits));
            tally.denied += u32::from(is_answerable && is_called_absent);
            tally.barred += u32::from(is_barred);
            tally.absent += u32::from(is_absent);
            tally.proven += u32::from(is_absent && is_called_absent);
            tally.answers.extend(answer.map(|_| (if ranking.is_exact { 1.0 } else { ranking.confidence }, is_right)));
        }
        if !is_right && (is_answerable || answer.is_some() || (is_absent && !is_called_absent)) {
            let show = |id: Option<&NodeId>| {
                id.map_or("nothing".into(), |&id| {
                    format!(
                        "<{}> {:.50}; {}",
                        page.tag_name(id),
                        page.caption(id),
                        reasons(&matcher, scorer, &[id]).concat().join("; ")
                    )
                })
            };
            let (Ranking { verdict, confidence, candidates, .. }, Case { id, description, expect, .. }) =
                (&ranking, case);
            let mark = if answer.is_some() { "WRONG" } else { "miss" };
            let (best, target) = (show(answer.as_ref().or(candidates.first())), show(targets.first()));
            self.misses.push(format!("{mark} {id} {description:?} {expect}: {verdict:?} at {confidence:.2}\n  best: {best}\n  target: {target}"));
        }
    }

    pub fn print(&self, with_misses: bool, by_kind: bool) {
        self.misses.iter().filter(|_| with_misses).for_each(|miss| println!("{miss}"));
        println!("suite                    cases   top1  right  wrong proven denied barred");
        for (suite, tally) in if by_kind { &self.kinds } else { &self.suites } {
            let (first, proven) = (percent(tally.first, tally.answerable), percent(tally.proven, tally.absent));
            let (cases, right, wrong) = (tally.cases, tally.right_percent(), tally.wrong_percent());
            println!(
                "{suite:24}{cases:6}{first:6.1}%{right:6.1}%{wrong:6.1}%{proven:6.1}%{:7}{:7}",
                tally.denied, tally.barred
            );
        }
    }
}
