//! A small network that turns a candidate's features into a score, on a scale where "none of them" is 0.
//!
//! The common words of the description shift its units too, so that the wording can change what a feature is worth.
//!
//! `weights.txt` is written by the trainer in `training/`. Each line is a name and [`WIDTH`] numbers.

use std::{collections::BTreeMap, fmt, sync::LazyLock};

use super::features::{FEATURES, Features};
use crate::text::words::{self, Style};

/// The first unit is linear, and the others are rectified.
pub const WIDTH: usize = 64;

pub type Units = [f32; WIDTH];

#[derive(Debug, Clone)]
pub struct Scorer {
    /// One row per feature.
    pub inputs: Vec<Units>,
    /// One row per word that descriptions on many sites use.
    pub words: BTreeMap<String, Units>,
    pub bias: Units,
    pub output: Units,
    /// The least probability at which the best candidate is an answer.
    pub threshold: f32,
    /// Stands for the features of the project's own cases when it was trained, so that stale weights can be told.
    pub stamp: String,
}

/// Starts the name of a word's row.
const WORD: &str = "word:";
/// Keeps `exp` finite.
const LARGEST_SCORE: f32 = 40.0;

/// A description's words, each once.
pub fn words_of(description: &str) -> Vec<String> {
    let mut found = Vec::new();
    words::split(description, Style::Prose, |word, _| found.push(word.to_owned()));
    found.retain(|word| word.starts_with(|first: char| first.is_ascii_alphabetic()));
    found.sort_unstable();
    found.dedup();
    found
}

impl Scorer {
    pub fn built_in() -> &'static Self {
        static BUILT_IN: LazyLock<Scorer> = LazyLock::new(|| Scorer::parse(include_str!("weights.txt")));
        &BUILT_IN
    }

    /// A row that is not there is all zeros, so that the trainer still builds when a feature is added.
    fn parse(text: &str) -> Self {
        let rows: BTreeMap<&str, &str> = text.lines().filter_map(|line| line.split_once(' ')).collect();
        let row = |name: &str| -> Units {
            let mut numbers = rows.get(name).unwrap_or(&"").split(' ').filter_map(|number| number.parse().ok());
            std::array::from_fn(|_| numbers.next().unwrap_or(0.0))
        };
        let stamp = rows.get("stamp").copied().unwrap_or_default().to_owned();
        Self {
            inputs: FEATURES.map(row).to_vec(),
            words: rows.keys().filter_map(|name| Some((name.strip_prefix(WORD)?.into(), row(name)))).collect(),
            bias: row("bias"),
            output: row("output"),
            threshold: row("threshold")[0],
            stamp,
        }
    }

    /// Where the units start from, for every candidate of this description.
    pub fn read(&self, description: &str) -> Units {
        let mut units = self.bias;
        for weights in words_of(description).iter().filter_map(|word| self.words.get(word)) {
            units.iter_mut().zip(weights).for_each(|(unit, weight)| *unit += weight);
        }
        units
    }

    pub fn score(&self, reading: &Units, features: &Features) -> f32 {
        let mut units = *reading;
        for (weights, &value) in self.inputs.iter().zip(&features.0).filter(|(_, value)| **value != 0.0) {
            units.iter_mut().zip(weights).for_each(|(unit, weight)| *unit += weight * value);
        }
        units[1..].iter_mut().for_each(|unit| *unit = unit.max(0.0));
        units.iter().zip(&self.output).map(|(unit, weight)| unit * weight).sum::<f32>().min(LARGEST_SCORE)
    }
}

impl fmt::Display for Scorer {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "stamp {}\nthreshold {:.3}", self.stamp, self.threshold)?;
        let inputs = FEATURES.into_iter().zip(&self.inputs).chain([("bias", &self.bias), ("output", &self.output)]);
        let words = self.words.iter().map(|(word, row)| (format!("{WORD}{word}"), row));
        for (name, row) in inputs.map(|(name, row)| (name.to_owned(), row)).chain(words) {
            out.write_str(&name)?;
            row.iter().try_for_each(|weight| write!(out, " {weight:.3}"))?;
            writeln!(out)?;
        }
        Ok(())
    }
}
