//! Articles, prepositions, negations and particles: words that name nothing on their own.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{
    classes,
    words::{self, Word},
};

/// The grammar of descriptions builds on the same lists.
pub const LISTS: &str = include_str!("lists/function-words.txt");

#[derive(Debug, Clone, Copy, Default)]
pub struct Function {
    pub is_article: bool,
    /// It carries no meaning of its own in a label.
    pub is_stop: bool,
    pub is_negation: bool,
    /// For a particle such as "in" or "out", a number that differs from its contrary's in the last bit alone.
    pub pole: Option<u8>,
}

impl Function {
    pub fn of(word: Word) -> Self {
        static WORDS: LazyLock<FxHashMap<Word, Function>> = LazyLock::new(|| {
            let mut known: FxHashMap<Word, Function> = FxHashMap::default();
            for (class, entries) in classes(LISTS) {
                for (index, entry) in entries.split(", ").enumerate() {
                    let function = known.entry(words::sequence(entry)).or_default();
                    match class {
                        "negation" => function.is_negation = true,
                        "contrary" => function.pole = Some(index as u8),
                        _ => function.is_stop = true,
                    }
                    function.is_article |= class == "article";
                }
            }
            known
        });
        WORDS.get(&word).copied().unwrap_or_default()
    }
}
