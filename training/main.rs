//! Trains the ranker's scorer on labelled cases, or scores the built-in weights on them.

mod corpus;
mod examples;
mod fit;
mod generated;
mod own;
mod report;

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
};

use clap::{Parser, Subcommand};
use selectord::internals::scorer::Scorer;

use self::{
    corpus::{Case, Loaded},
    fit::Example,
    report::Report,
};

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

const WEIGHTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/rank/weights.txt");
const FOLDS: u8 = 5;
/// The threshold is the lowest at which no more than this share of answers is wrong, on applications that were left
/// out of training. Most of their cases were written to be hard, so ordinary descriptions come to about half of it.
const MOST_WRONG: f32 = 0.025;
const CALIBRATED_ON: [&str; 4] = ["labels", "apps", "applications", "screens"];

#[derive(Parser)]
struct Options {
    #[command(subcommand)]
    command: Command,
    /// A folder with `pages/` and `cases/`; may be repeated
    #[arg(long, global = true)]
    corpus: Vec<PathBuf>,
    /// From the first corpus that has them, or else from `training/cases`
    #[arg(
        long,
        global = true,
        value_delimiter = ',',
        default_value = "described,instructions,forms,autofill,pagination,values,free-form,applications,screens,near-misses,labels,extra,apps"
    )]
    suites: Vec<String>,
    /// List the cases that are wrong or unanswered
    #[arg(long, global = true)]
    misses: bool,
    /// Give the figures for each kind of description
    #[arg(long, global = true)]
    kinds: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Validate with whole sites left out, choose the threshold, and write the weights
    Fit,
    /// Score the built-in weights; nothing is written
    Score,
    /// Write the suites to a folder as a corpus, with plain paths and selectors
    Export { folder: PathBuf },
}

fn main() -> Outcome<()> {
    let options = Options::parse();
    let cases = corpus::read(&options.corpus, &options.suites)?;
    let report = match &options.command {
        Command::Export { folder } => return export(&cases, folder),
        Command::Score => Report::of(&corpus::load(cases)?, |_| Scorer::built_in()),
        Command::Fit => train(&corpus::load(cases)?)?,
    };
    report.print(options.misses, false);
    if options.kinds {
        report.print(false, true);
    }
    Ok(())
}

fn export(cases: &[Case], folder: &Path) -> Outcome<()> {
    fs::create_dir_all(folder.join("cases"))?;
    for suite in cases.chunk_by(|one, other| one.suite == other.suite) {
        let mut file = fs::File::create(folder.join(format!("cases/{}.jsonl", suite[0].suite)))?;
        for case in suite {
            writeln!(file, "{}", serde_json::to_string(case)?)?;
        }
    }
    Ok(())
}

/// Writes the weights, and reports on each site as judged by a scorer that never saw it.
fn train(pages: &[Loaded]) -> Outcome<Report> {
    let fold_of = |loaded: &Loaded| blake3::hash(loaded.site.as_bytes()).as_bytes()[0] % FOLDS;
    let vocabulary = examples::vocabulary(pages);
    let of_page = |loaded: &Loaded| (fold_of(loaded), examples::of_page(loaded, &vocabulary));
    let examples: Vec<(u8, Vec<Example>)> = in_parallel(pages, of_page);
    eprintln!("{} examples, {} words", examples.iter().map(|(_, some)| some.len()).sum::<usize>(), vocabulary.len());
    // There is no last fold to leave out, so that scorer learns from every site.
    let without = |&fold: &u8| {
        let kept = examples.iter().filter(|(own, _)| *own != fold).flat_map(|(_, examples)| examples);
        fit::fit(&kept.collect::<Vec<_>>(), &vocabulary)
    };
    let mut scorers = in_parallel(&Vec::from_iter(0..=FOLDS), without);
    let validate = |scorers: &[Scorer]| Report::of(pages, |loaded| &scorers[usize::from(fold_of(loaded))]);
    let first = validate(&scorers);
    let answers = CALIBRATED_ON
        .iter()
        .filter_map(|suite| first.suites.get(*suite))
        .flat_map(|tally| tally.answers.clone())
        .collect();
    let (threshold, stamp) = (threshold(answers), own::stamp()?);
    for scorer in &mut scorers {
        (scorer.threshold, scorer.stamp) = (threshold, stamp.clone());
    }
    fs::write(WEIGHTS, scorers[usize::from(FOLDS)].to_string())?;
    Ok(validate(&scorers))
}

/// In order.
fn in_parallel<T: Sync, U: Send>(items: &[T], work: impl Fn(&T) -> U + Sync) -> Vec<U> {
    let share = items.len().div_ceil(std::thread::available_parallelism().map_or(1, usize::from)).max(1);
    std::thread::scope(|scope| {
        let threads: Vec<_> =
            items.chunks(share).map(|some| scope.spawn(|| some.iter().map(&work).collect::<Vec<_>>())).collect();
        threads.into_iter().flat_map(|thread| thread.join().expect("training panicked")).collect()
    })
}

fn threshold(mut answers: Vec<(f32, bool)>) -> f32 {
    answers.sort_by(|one, other| other.0.total_cmp(&one.0));
    let (mut wrong, mut lowest) = (0.0, 1.0);
    for (at, &(confidence, is_right)) in answers.iter().enumerate() {
        wrong += f32::from(!is_right);
        if wrong <= MOST_WRONG * at as f32 {
            lowest = confidence;
        }
    }
    lowest.max(fit::LOWEST_THRESHOLD)
}
