//! Text, apart from any page: words and their stems, interface concepts, and the shapes of values and secrets.

pub mod function_words;
pub mod hash;
pub mod lexicon;
pub mod line;
pub mod opposite;
pub mod phrase;
pub mod shape;
pub mod template;
pub mod words;

pub use line::{clip, squeeze};

fn entries(file: &'static str) -> impl Iterator<Item = &'static str> {
    file.lines().filter(|line| !line.starts_with('#'))
}

/// The words of a data file.
pub fn list(file: &'static str) -> Vec<&'static str> {
    entries(file).flat_map(str::split_ascii_whitespace).collect()
}

/// The lines of a data file that has a `class: entries` on each.
pub fn classes(file: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    entries(file).filter_map(|line| line.split_once(": "))
}
