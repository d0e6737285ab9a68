//! Trains the ranker's scorer on labelled cases, and validates it with whole sites left out.

mod corpus;
mod fit;
mod report;

use std::{fs, io::Write, path::PathBuf, time::Instant};

use clap::Parser;
use selectord::{
    page::NodeId,
    rank::{Ask, Ranker, same_effect, scorer::Scorer},
};

use self::{
    corpus::{Case, Loaded},
    fit::Example,
    report::Report,
};

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

const WEIGHTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/rank/weights.txt");
const FOLDS: u8 = 5;
/// The first two repeat a few phrasings, and the third has tiny pages. Applications are what most scripts drive.
const SUITE_WEIGHTS: [(&str, f32); 4] =
    [("forms", 0.6), ("autofill", 0.6), ("near-misses", 0.4), ("applications", 1.6)];
/// Of a case whose targets are taken away, so that the scorer learns what a runner-up looks like on its own.
const ABSENCE_WEIGHT: f32 = 0.12;

#[derive(Parser)]
struct Options {
    /// A folder with `pages/` and `cases/`
    corpus: PathBuf,
    /// From the corpus, or else from `training/cases`
    #[arg(
        long,
        value_delimiter = ',',
        default_value = "described,instructions,forms,autofill,pagination,free-form,applications,near-misses"
    )]
    suites: Vec<String>,
    /// List the cases that validation gets wrong or leaves unanswered
    #[arg(long)]
    misses: bool,
    /// Do not train: write the suites to this folder as a corpus, with plain paths and selectors
    #[arg(long)]
    export: Option<PathBuf>,
}

fn main() -> Outcome<()> {
    let options = Options::parse();
    let cases = corpus::read(&options.corpus, &options.suites)?;
    if let Some(folder) = &options.export {
        fs::create_dir_all(folder.join("cases"))?;
        for suite in cases.chunk_by(|one, other| one.suite == other.suite) {
            let mut file = fs::File::create(folder.join(format!("cases/{}.jsonl", suite[0].suite)))?;
            for case in suite {
                writeln!(file, "{}", serde_json::to_string(case)?)?;
            }
        }
        return Ok(());
    }
    let pages = corpus::load(cases)?;
    let fold_of = |loaded: &Loaded| blake3::hash(loaded.site.as_bytes()).as_bytes()[0] % FOLDS;
    let examples: Vec<(u8, Example)> = pages
        .iter()
        .flat_map(|loaded| {
            loaded
                .cases
                .iter()
                .flat_map(move |case| examples(loaded, case))
                .map(move |example| (fold_of(loaded), example))
        })
        .collect();
    // There is no last fold to leave out, so that scorer learns from every site.
    let without = |fold: u8| {
        fit::fit(&examples.iter().filter(|(own, _)| *own != fold).map(|(_, example)| example).collect::<Vec<_>>())
    };
    let scorers: Vec<Scorer> = std::thread::scope(|scope| {
        let threads: Vec<_> = (0..=FOLDS).map(|fold| scope.spawn(move || without(fold))).collect();
        threads.into_iter().map(|thread| thread.join().expect("training panicked")).collect()
    });
    let mut report = Report::default();
    for loaded in &pages {
        for case in &loaded.cases {
            let (scorer, start) = (&scorers[usize::from(fold_of(loaded))], Instant::now());
            let ranking = Ranker::new(&loaded.page).rank_with(&loaded.page, case.ask(), scorer);
            report.add(loaded, case, &ranking, start.elapsed());
        }
    }
    report.misses.iter().filter(|_| options.misses).for_each(|miss| println!("{miss}"));
    report.print();
    Ok(fs::write(WEIGHTS, scorers[usize::from(FOLDS)].to_string())?)
}

/// The case as it is, and again without its targets.
fn examples(loaded: &Loaded, case: &Case) -> Vec<Example> {
    let (page, targets) = (&loaded.page, case.target_nodes(&loaded.page));
    if targets.is_empty() && matches!(case.expect.as_str(), "found" | "ambiguous") {
        return Vec::new();
    }
    let weight = SUITE_WEIGHTS.iter().find(|(suite, _)| *suite == case.suite).map_or(1.0, |&(_, weight)| weight);
    let rows = loaded.ranker.features(page, case.ask());
    let is_right = |id| corpus::is_right(page, &targets, id);
    let stands_for_target = |&id: &NodeId| {
        let is_like = |&target: &NodeId| {
            same_effect(page, id, target)
                || page.contains(target, id)
                || page.caption(id) == page.caption(target) && page.item(id).is_none()
        };
        is_right(id) || targets.iter().any(is_like)
    };
    let banned: Vec<NodeId> = rows.iter().map(|&(id, _)| id).filter(stands_for_target).collect();
    let mut examples = vec![Example::new(rows.into_iter().map(|(id, features)| (features, is_right(id))), weight)];
    if !banned.is_empty() {
        let rest = loaded.ranker.features(page, Ask { banned: &banned, ..case.ask() }).into_iter();
        examples.push(Example::new(rest.map(|(id, features)| (features, is_right(id))), weight * ABSENCE_WEIGHT));
    }
    examples
}
