//! The words that give a description its structure, from `grammar.txt`.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::Want;
use crate::{
    page::Widget,
    text::{
        classes, function_words,
        phrase::Token,
        words::{self, Word},
    },
};

pub static GRAMMAR: LazyLock<Grammar> = LazyLock::new(Grammar::load);

/// The most words in one entry.
const LONGEST: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verb {
    Click,
    Fill,
    Pick,
    Go,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    Inside,
    About,
    With,
    Under,
    Above,
    Beside,
    LeftOf,
    RightOf,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    On,
    Off,
    /// On, said of a tab.
    Current,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Place {
    In(Widget),
    Top,
    Bottom,
    Left,
    Right,
}

/// Everything that one entry can be.
#[derive(Debug, Clone, Copy, Default)]
pub struct Uses {
    pub stop: bool,
    pub or: bool,
    pub filler: bool,
    pub modifier: bool,
    pub classifier: bool,
    pub except: bool,
    pub negation: bool,
    pub every: bool,
    pub verb: Option<Verb>,
    pub want: Option<Want>,
    pub place: Option<Place>,
    pub relation: Option<Relation>,
    pub state: Option<State>,
    /// From 1, or from -1 for the last.
    pub ordinal: Option<i32>,
}

pub struct Grammar {
    entries: FxHashMap<Word, Uses>,
}

impl Grammar {
    fn load() -> Self {
        let mut entries: FxHashMap<Word, Uses> = FxHashMap::default();
        for (class, list) in classes(include_str!("grammar.txt")).chain(classes(function_words::LISTS)) {
            let want = Want::named(class);
            for (index, entry) in list.split(", ").enumerate() {
                let plurals = ["s", "es"].map(|ending| format!("{entry}{ending}"));
                for form in std::iter::once(entry).chain(plurals.iter().map(String::as_str).filter(|_| want.is_some()))
                {
                    entries.entry(words::sequence(form)).or_default().add(class, index, want);
                }
            }
        }
        Self { entries }
    }

    pub fn uses(&self, word: Word) -> Uses {
        self.entries.get(&word).copied().unwrap_or_default()
    }

    /// The longest entry that starts these tokens, and how many it takes.
    pub fn longest(&self, tokens: &[Token]) -> (usize, Uses) {
        let sequences = tokens.iter().take(LONGEST).scan(0, |sequence, token| {
            *sequence = words::extend(*sequence, token.surface);
            Some(*sequence)
        });
        let entries = sequences.enumerate().filter_map(|(at, sequence)| Some((at + 1, *self.entries.get(&sequence)?)));
        entries.last().unwrap_or((1, Uses::default()))
    }
}

impl Uses {
    fn add(&mut self, class: &str, index: usize, want: Option<Want>) {
        match class {
            "stop" => self.stop = true,
            "or" => self.or = true,
            "filler" => self.filler = true,
            "modifier" => (self.filler, self.modifier) = (true, true),
            "classifier" => self.classifier = true,
            "except" => self.except = true,
            "negation" => self.negation = true,
            "every" => self.every = true,
            "state-on" => self.state = Some(State::On),
            "state-off" => self.state = Some(State::Off),
            "state-current" => self.state = Some(State::Current),
            "click" => self.verb = Some(Verb::Click),
            "fill" => self.verb = Some(Verb::Fill),
            "pick" => self.verb = Some(Verb::Pick),
            "go" => self.verb = Some(Verb::Go),
            "in-header" => self.place = Some(Place::In(Widget::HEADER)),
            "in-footer" => self.place = Some(Place::In(Widget::FOOTER)),
            "in-navigation" => self.place = Some(Place::In(Widget::NAVIGATION)),
            "in-sidebar" => self.place = Some(Place::In(Widget::SIDEBAR)),
            "in-breadcrumb" => self.place = Some(Place::In(Widget::BREADCRUMB)),
            "in-pagination" => self.place = Some(Place::In(Widget::PAGINATION)),
            "in-main" => self.place = Some(Place::In(Widget::MAIN)),
            "at-top" => self.place = Some(Place::Top),
            "at-bottom" => self.place = Some(Place::Bottom),
            "at-left" => self.place = Some(Place::Left),
            "at-right" => self.place = Some(Place::Right),
            "inside" => self.relation = Some(Relation::Inside),
            "about" => self.relation = Some(Relation::About),
            "with" => self.relation = Some(Relation::With),
            "under" => self.relation = Some(Relation::Under),
            "above" => self.relation = Some(Relation::Above),
            "beside" => self.relation = Some(Relation::Beside),
            "left-of" => self.relation = Some(Relation::LeftOf),
            "right-of" => self.relation = Some(Relation::RightOf),
            "ordinal" => self.ordinal = Some(index as i32 + 1),
            "last" => self.ordinal = Some(-1),
            "second-last" => self.ordinal = Some(-2),
            _ => self.want = want.or(self.want),
        }
    }
}

/// "first", "second" and so on, for a position from 1.
pub fn ordinal_word(position: usize) -> String {
    let line = include_str!("grammar.txt").lines().find_map(|line| line.strip_prefix("ordinal: "));
    let suffix = match (position % 100 / 10, position % 10) {
        (1, _) | (_, 0 | 4..) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        _ => "rd",
    };
    line.and_then(|line| line.split(", ").nth(position - 1))
        .map_or_else(|| format!("{position}{suffix}"), str::to_owned)
}
