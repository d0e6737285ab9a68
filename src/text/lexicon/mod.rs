//! Interface concepts, with their forms in many languages, their opposites and their stand-ins.
//!
//! Each text file here holds sections. `[name]` starts a concept; `opposite` and `near` name other concepts;
//! `code` lists forms seen only in ids and classes; `icon` lists glyphs; `month` numbers a month;
//! any other key is a language.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{
    function_words::Function,
    phrase::Token,
    words::{self, Style, Word},
};

const SITES: &str = include_str!("sites.txt");
const FILES: [&str; 14] = [
    include_str!("account.txt"),
    include_str!("actions.txt"),
    include_str!("applications.txt"),
    include_str!("calendar.txt"),
    include_str!("commerce.txt"),
    include_str!("content.txt"),
    include_str!("forms.txt"),
    include_str!("languages.txt"),
    include_str!("media.txt"),
    include_str!("navigation.txt"),
    include_str!("services.txt"),
    SITES,
    include_str!("widgets.txt"),
    include_str!("words.txt"),
];

pub static LEXICON: LazyLock<Lexicon> = LazyLock::new(Lexicon::load);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Concept(u16);

impl Concept {
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// The concept with this name. A test checks that every name used in the code exists.
macro_rules! concept {
    ($name:literal) => {{
        static FOUND: std::sync::OnceLock<$crate::text::lexicon::Concept> = std::sync::OnceLock::new();
        *FOUND.get_or_init(|| $crate::text::lexicon::LEXICON.named($name))
    }};
}
pub(crate) use concept;

/// The few concepts that one form can mean.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Senses([Concept; 4]);

impl Senses {
    pub fn iter(self) -> impl Iterator<Item = Concept> {
        self.0.into_iter().take_while(|concept| concept.0 != 0)
    }

    pub fn is_empty(self) -> bool {
        self.0[0].0 == 0
    }

    pub fn has(self, concept: Concept) -> bool {
        concept.0 != 0 && self.0.contains(&concept)
    }

    pub fn any_of(self, concepts: &[Concept]) -> bool {
        self.iter().any(|concept| concepts.contains(&concept))
    }

    pub fn add(&mut self, concept: Concept) {
        if let Some(free) = self.0.iter_mut().find(|slot| slot.0 == 0 || **slot == concept) {
            *free = concept;
        }
    }

    fn with(mut self, more: Self) -> Self {
        more.iter().for_each(|concept| self.add(concept));
        self
    }
}

#[derive(Default)]
struct Form {
    english: Senses,
    foreign: Senses,
    code: Senses,
    /// A longer form starts with it.
    goes_on: bool,
}

#[derive(Default)]
struct Links {
    opposites: Vec<Concept>,
    near: Vec<Concept>,
    /// From 1.
    month: Option<i8>,
    is_site: bool,
}

#[derive(Default)]
pub struct Lexicon {
    names: FxHashMap<&'static str, Concept>,
    links: Vec<Links>,
    forms: FxHashMap<Word, Form>,
}

impl Lexicon {
    fn load() -> Self {
        let mut lexicon = Self { links: vec![Links::default()], ..Self::default() };
        lexicon.forms.reserve(14_000);
        let mut current = Concept::default();
        let lines = FILES.iter().flat_map(|&file| file.lines().zip(std::iter::repeat(file == SITES)));
        for (line, is_site) in lines.filter(|(line, _)| !line.starts_with('#')) {
            if let Some(name) = line.strip_prefix('[') {
                current = lexicon.declare(name.trim_end_matches(']'));
                lexicon.links[current.index()].is_site = is_site;
            }
            let Some((key, values)) = line.split_once(" = ") else { continue };
            for value in values.split(", ") {
                match key {
                    "near" => {
                        let other = lexicon.declare(value);
                        lexicon.links[current.index()].near.push(other);
                    }
                    "month" => lexicon.links[current.index()].month = value.parse().ok(),
                    "opposite" => {
                        let other = lexicon.declare(value);
                        lexicon.links[current.index()].opposites.push(other);
                        lexicon.links[other.index()].opposites.push(current);
                    }
                    _ => lexicon.add_form(current, key, value),
                }
            }
        }
        lexicon
    }

    fn declare(&mut self, name: &'static str) -> Concept {
        *self.names.entry(name).or_insert_with(|| {
            self.links.push(Links::default());
            Concept(self.links.len() as u16 - 1)
        })
    }

    fn add_form(&mut self, concept: Concept, key: &str, text: &str) {
        let (mut sequence, mut glued, mut count) = (0, smallvec::SmallVec::<u8, 48>::new(), 0);
        words::split(text, Style::Prose, |word, _| {
            if count > 0 && Function::of(words::hash(word)).is_article {
                return;
            }
            if count > 0 {
                self.forms.entry(sequence).or_default().goes_on = true;
            }
            sequence = words::extend(sequence, words::stem(word));
            glued.extend(word.as_bytes());
            count += 1;
        });
        // "no." and "#" mean a number only through their punctuation.
        if count == 0 || text.ends_with('.') {
            return;
        }
        let form = self.forms.entry(sequence).or_default();
        match key {
            "en" | "icon" => form.english.add(concept),
            "code" => form.code.add(concept),
            _ => form.foreign.add(concept),
        }
        if let (2..=3, "en" | "code", Ok(glued)) = (count, key, std::str::from_utf8(&glued)) {
            self.forms.entry(words::stem(glued)).or_default().code.add(concept);
        }
    }

    pub fn named(&self, name: &str) -> Concept {
        debug_assert!(self.names.contains_key(name), "the lexicon has no concept {name}");
        self.names.get(name).copied().unwrap_or_default()
    }

    pub fn concept_count(&self) -> usize {
        self.links.len()
    }

    pub fn opposites(&self, concept: Concept) -> &[Concept] {
        &self.links[concept.index()].opposites
    }

    /// Whether a word undoes the one that is left without its prefix, as "disable" does and "discard" does not.
    /// "Un" undoes any word.
    pub fn is_undone(&self, word: Word, rest: Word, has_un: bool) -> bool {
        let senses = |stem| self.forms.get(&stem).map(|form| form.english).unwrap_or_default();
        let opposes = |concept| senses(rest).any_of(self.opposites(concept));
        senses(word).iter().any(opposes) || has_un || senses(word).is_empty()
    }

    /// The number of the month that a folded word names, in any language.
    pub fn month(&self, word: &str) -> Option<i8> {
        let form = self.forms.get(&words::stem(word))?;
        form.english.with(form.foreign).iter().find_map(|concept| self.links[concept.index()].month)
    }

    /// The concepts that can stand in for it.
    /// It is a well-known site or store, which no other stands in for.
    pub fn is_site(&self, concept: Concept) -> bool {
        self.links[concept.index()].is_site
    }

    pub fn near(&self, concept: Concept) -> &[Concept] {
        &self.links[concept.index()].near
    }

    fn senses(form: &Form, style: Style) -> Senses {
        match style {
            Style::Code if form.english.is_empty() && form.code.is_empty() => form.foreign,
            Style::Code => form.english.with(form.code),
            Style::Prose if form.english.is_empty() => form.foreign,
            Style::Prose => form.english,
        }
    }

    /// Gives each token the senses of the longest form that covers it.
    pub fn tag(&self, tokens: &mut [Token], style: Style) {
        let mut start = 0;
        while start < tokens.len() {
            let (mut sequence, mut found) = (0, None);
            for (length, token) in tokens[start..].iter().enumerate() {
                if length > 0 && token.is_article {
                    continue;
                }
                sequence = words::extend(sequence, token.stem);
                let Some(form) = self.forms.get(&sequence) else { break };
                let senses = Self::senses(form, style);
                if !senses.is_empty() && (length > 0 || !token.is_stop) {
                    found = Some((length + 1, senses));
                }
                if !form.goes_on {
                    break;
                }
            }
            let (length, senses) = found.unwrap_or((1, Senses::default()));
            for (offset, token) in tokens[start..start + length].iter_mut().enumerate() {
                (token.senses, token.span, token.offset) = (senses, length as u8, offset as u8);
            }
            start += length;
        }
    }

    /// The concepts at either end of a glued word, such as `txtpassword` or `Passwortwiederholung`.
    pub fn parts(&self, word: &str) -> Senses {
        const SHORTEST: usize = 4;
        let known = |part: &str| {
            let form = self.forms.get(&words::stem(part))?;
            let senses =
                if part.len() > SHORTEST + 1 { Self::senses(form, Style::Code) } else { form.english.with(form.code) };
            (part.len() >= SHORTEST && !senses.is_empty()).then_some(senses)
        };
        let cuts = || (1..word.len()).filter(|&cut| word.is_char_boundary(cut));
        let start = cuts().rev().find_map(|cut| Some((cut, known(&word[..cut])?)));
        let negates = |cut: &usize| matches!(&word[..*cut], "un" | "de" | "dis" | "non");
        let end = cuts()
            .skip(start.map_or(0, |(cut, _)| cut - 1))
            .filter(|cut| !negates(cut))
            .find_map(|cut| known(&word[cut..]));
        start.map(|(_, senses)| senses).unwrap_or_default().with(end.unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_concept_that_is_named_is_defined() {
        let defined = |name: &str| FILES.iter().any(|file| file.contains(&format!("[{name}]\n")));
        let mut folders = vec![std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src")];
        let mut code = String::new();
        while let Some(folder) = folders.pop() {
            for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
                if path.is_dir() { folders.push(path) } else { code += &std::fs::read_to_string(path).unwrap() }
            }
        }
        let in_code = code.split(concat!("concept", "!(\"")).skip(1).filter_map(|rest| rest.split('"').next());
        for name in LEXICON.names.keys().copied().chain(in_code) {
            assert!(defined(name), "{name}");
        }
    }
}
