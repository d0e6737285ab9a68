//! Scores healing on pairs of page versions, with the built-in weights and with each site left out of their fitting.
//!
//! Usage: `cargo bench --bench healing -- CORPUS [--misses]`. `CORPUS/cases/healing.jsonl` has one case a line: a `pin`
//! of a description on the old page, or the `targets` that it has on the new one.

use std::{
    collections::{BTreeMap, BTreeSet},
    error::Error,
    fmt, fs,
    path::Path,
    rc::Rc,
};

use selectord::{
    internals::{
        Address, Fingerprint, Follows, Inventory, NodeId, Page, ROOT, Reading, Scene, Sighting,
        heal::{Candidate, Weights},
    },
    limits::Limits,
};
use serde::Deserialize;

/// A wrong element costs as much as this many right ones.
const WRONG_COST: f32 = 3.0;
/// What a weight pays for each unit that it moves from the start, so that it moves only for a reason.
const DRIFT_COST: f32 = 0.5;

#[derive(Deserialize)]
struct Line {
    id: String,
    op: Option<String>,
    page: String,
    url: String,
    description: String,
    #[serde(default)]
    targets: Vec<String>,
}

struct Version(Page, Inventory, Address);

impl Version {
    fn scene(&self) -> Scene<'_> {
        Scene { page: &self.0, inventory: &self.1, address: &self.2, scope: ROOT }
    }
}

struct Trial {
    line: Line,
    version: Rc<Version>,
    print: Fingerprint,
    targets: Vec<NodeId>,
    sighting: Sighting,
    candidates: Vec<Candidate>,
}

impl Trial {
    fn answer(&self, weights: &Weights) -> Option<NodeId> {
        let found = match self.sighting {
            Sighting::One(id) => Some(id),
            Sighting::Several(_) => None,
            Sighting::Nothing => weights.choose(self.version.scene(), &self.candidates),
        };
        found.filter(|&id| self.version.0.is_visible(id))
    }

    /// A target, or a part of one that is a control.
    fn is_right(&self, id: NodeId) -> bool {
        let page = &self.version.0;
        let control = page.lineage(id).find(|&node| page.is_widget(node));
        self.targets.iter().any(|&target| target == id || Some(target) == control)
    }
}

#[derive(Default, Clone, Copy)]
struct Tally {
    survivors: u32,
    right: u32,
    wrong: u32,
}

impl Tally {
    fn with<'a>(mut self, trials: impl Iterator<Item = &'a Trial>, weights: &Weights) -> Self {
        for trial in trials {
            self.survivors += u32::from(!trial.targets.is_empty());
            match trial.answer(weights) {
                Some(id) if trial.is_right(id) => self.right += 1,
                Some(_) => self.wrong += 1,
                None => {}
            }
        }
        self
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { survivors, right, wrong } = *self;
        let percent = |part, whole: u32| 100.0 * f64::from(part) / f64::from(whole.max(1));
        let (found, erred, answers) = (percent(right, survivors), percent(wrong, right + wrong), right + wrong);
        write!(out, "right {right:3}/{survivors:<3} {found:5.1}%  wrong {wrong}/{answers:<3} {erred:4.1}%")
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let corpus = std::env::args()
        .skip(1)
        .find(|argument| !argument.starts_with("--"))
        .ok_or("usage: healing CORPUS [--misses]")?;
    let trials = trials(Path::new(&corpus))?;
    if std::env::args().any(|argument| argument == "--misses") {
        trials.iter().for_each(print_miss);
    }
    println!("{:32}{:48}left out of the fitting", "site", "built-in weights");
    let mut left_out = Tally::default();
    for site in trials.iter().map(|trial| &trial.line.url).collect::<BTreeSet<_>>() {
        let (own, others): (Vec<&Trial>, Vec<&Trial>) = trials.iter().partition(|trial| trial.line.url == *site);
        let fitted = fit(&others, neutral());
        let tally = |weights| Tally::default().with(own.iter().copied(), weights).to_string();
        println!("{site:32}{:48}{}", tally(&Weights::BUILT_IN), tally(&fitted));
        left_out = left_out.with(own.into_iter(), &fitted);
    }
    println!("{:32}{:48}{left_out}", "all", Tally::default().with(trials.iter(), &Weights::BUILT_IN).to_string());
    let fitted = fit(&trials.iter().collect::<Vec<_>>(), Weights::BUILT_IN);
    println!(
        "\nthe built-in weights, refitted on all sites: {}\n{fitted:?}",
        Tally::default().with(trials.iter(), &fitted)
    );
    Ok(())
}

fn trials(corpus: &Path) -> Result<Vec<Trial>, Box<dyn Error>> {
    let (mut versions, mut pins, mut trials) = (BTreeMap::new(), BTreeMap::new(), Vec::new());
    for line in fs::read_to_string(corpus.join("cases/healing.jsonl"))?.lines() {
        let line: Line = serde_json::from_str(line)?;
        if !versions.contains_key(&line.page) {
            let page = Page::from_html(&fs::read_to_string(corpus.join(&line.page))?, &Limits::default())?;
            versions
                .insert(line.page.clone(), Rc::new(Version(page, Inventory::default(), Address::parse(&line.url)?)));
        }
        let version = versions[&line.page].clone();
        let mut targets = Vec::new();
        for target in &line.targets {
            targets.extend(Reading::selector(target)?.select(&version.0, ROOT)?);
        }
        if line.op.is_some() {
            let target = *targets.first().ok_or_else(|| format!("{} pins nothing", line.id))?;
            pins.insert(
                line.description,
                Fingerprint::take(version.scene(), target, Follows::Content, &[])
                    .with_lookalikes(version.scene(), target),
            );
            continue;
        }
        let print = pins.get(&line.description).ok_or_else(|| format!("{} was never pinned", line.id))?.clone();
        let (sighting, candidates) =
            (print.recognise(version.scene(), Follows::Content), print.candidates(version.scene()));
        trials.push(Trial { line, version, print, targets, sighting, candidates });
    }
    Ok(trials)
}

/// Of the built-in weights, these keep only the signs.
fn neutral() -> Weights {
    let clues = Weights::BUILT_IN.clues.map(|(clue, weight)| (clue, if weight > 0.0 { 3.0 } else { -1.0 }));
    Weights { clues, own: 2.0, enough: 4.0, lead: 1.0 }
}

/// Coordinate descent.
fn fit(trials: &[&Trial], mut start: Weights) -> Weights {
    let origin: Vec<f32> = numbers(&mut start).map(|number| *number).collect();
    let merit = |weights: &mut Weights| {
        let Tally { right, wrong, .. } = Tally::default().with(trials.iter().copied(), weights);
        let drift: f32 = numbers(weights).zip(&origin).map(|(now, then)| (*now - then).abs()).sum();
        right as f32 - WRONG_COST * wrong as f32 - DRIFT_COST * drift
    };
    let mut best = (merit(&mut start), start);
    loop {
        let moves = (0..origin.len()).flat_map(|index| [-2.0, -1.0, -0.5, 0.5, 1.0, 2.0].map(|step| (index, step)));
        let tries = moves.map(|(index, step)| {
            let mut moved = best.1.clone();
            numbers(&mut moved).skip(index).take(1).for_each(|number| *number += step);
            (merit(&mut moved), moved)
        });
        match tries.max_by(|one, other| one.0.total_cmp(&other.0)) {
            Some(better) if better.0 > best.0 => best = better,
            _ => return best.1,
        }
    }
}

fn numbers(Weights { clues, own, enough, lead }: &mut Weights) -> impl Iterator<Item = &mut f32> {
    clues.iter_mut().map(|(_, weight)| weight).chain([own, enough, lead])
}

fn print_miss(trial: &Trial) {
    let answer = trial.answer(&Weights::BUILT_IN);
    if answer.map_or(trial.targets.is_empty(), |id| trial.is_right(id)) {
        return;
    }
    let Fingerprint { row, twins, .. } = &trial.print;
    println!("{} {:?}: {}, {row:?}, {twins:?}", trial.line.id, trial.sighting, trial.print.summary());
    for (what, &id) in trial.targets.iter().map(|id| ("wanted", id)).chain(answer.iter().map(|id| ("WRONG", id))) {
        let clues = trial.candidates.iter().find(|candidate| candidate.id == id).map_or(
            "is no candidate".into(),
            |candidate| {
                let strengths = Weights::BUILT_IN.clues.map(|(clue, _)| (clue, candidate.clues[clue as usize]));
                let shown = strengths.iter().filter(|(_, strength)| *strength > 0.0);
                shown.map(|(clue, strength)| format!("{clue:?} {strength:.2}")).collect::<Vec<_>>().join(", ")
            },
        );
        println!("  {what} {}: {clues}", Fingerprint::sketch(trial.version.scene(), id).summary());
    }
}
