//! A small network that turns a candidate's features into a score, on a scale where "none of them" is 0.
//!
//! `weights.txt` is written by the trainer in `training/`. Each line is a name and [`WIDTH`] numbers.

use std::{fmt, sync::LazyLock};

use super::features::{FEATURES, Features};

/// The first unit is linear, and the others are rectified.
pub const WIDTH: usize = 64;

pub type Units = [f32; WIDTH];

#[derive(Debug, Clone)]
pub struct Scorer {
    /// One row per feature.
    pub inputs: Vec<Units>,
    pub bias: Units,
    pub output: Units,
    /// The least probability at which the best candidate is an answer.
    pub threshold: f32,
    /// Stands for the features of the project's own cases when it was trained, so that stale weights can be told.
    pub stamp: String,
}

/// Keeps `exp` finite.
const LARGEST_SCORE: f32 = 40.0;

impl Scorer {
    pub fn built_in() -> &'static Self {
        static BUILT_IN: LazyLock<Scorer> = LazyLock::new(|| Scorer::parse(include_str!("weights.txt")));
        &BUILT_IN
    }

    /// A row that is not there is all zeros, so that the trainer still builds when a feature is added.
    fn parse(text: &str) -> Self {
        let rows: Vec<(&str, &str)> = text.lines().filter_map(|line| line.split_once(' ')).collect();
        let row = |name: &str| -> Units {
            let numbers = rows.iter().find(|row| row.0 == name).map_or("", |row| row.1);
            let mut numbers = numbers.split(' ').filter_map(|number| number.parse().ok());
            std::array::from_fn(|_| numbers.next().unwrap_or(0.0))
        };
        let stamp = rows.iter().find(|row| row.0 == "stamp").map_or("", |row| row.1).to_owned();
        Self {
            inputs: FEATURES.map(row).to_vec(),
            bias: row("bias"),
            output: row("output"),
            threshold: row("threshold")[0],
            stamp,
        }
    }

    pub fn score(&self, features: &Features) -> f32 {
        let mut units = self.bias;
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
        for (name, row) in
            FEATURES.into_iter().zip(&self.inputs).chain([("bias", &self.bias), ("output", &self.output)])
        {
            out.write_str(name)?;
            row.iter().try_for_each(|weight| write!(out, " {weight:.3}"))?;
            writeln!(out)?;
        }
        Ok(())
    }
}
