//! Puts `%name%` in place of a variable's value, and back. Prompts and entries hold only the template, so that a value
//! neither leaves nor is stored, and an entry holds for fresh data.
//!
//! A page may spell a value in another form, which the mark then names: `%name:slug%` is `ann-lee` for "Ann Lee".

use std::borrow::Cow;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::{squeeze, words};

/// What `encodeURIComponent` escapes.
const COMPONENT: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'!')
    .remove(b'~')
    .remove(b'*')
    .remove(b'\'')
    .remove(b'(')
    .remove(b')');
/// A value of this many bytes is no part of a longer word by chance.
const DISTINCTIVE: usize = 8;
/// A cut text ends in the start of a value if it has this many of its bytes.
const SHORTEST_START: usize = 3;
/// The most bytes between two words of a value that is spelled in some other way.
const LONGEST_JOINT: usize = 4;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Values(Vec<Value>);

#[derive(Debug, Clone, PartialEq)]
struct Value {
    name: String,
    /// Each form's mark and spelling. The first is the value as it was given, and the rest are for addresses.
    forms: Vec<(String, String)>,
    /// The mark and the spelling of each of its words, if it has several.
    words: Vec<(String, String)>,
    /// Its runs of letters and digits, in small letters.
    runs: Vec<String>,
}

impl Values {
    pub fn new<'a>(variables: impl IntoIterator<Item = (&'a String, &'a String)>) -> Self {
        let values = variables.into_iter().filter(|(_, value)| !value.trim().is_empty());
        let mut values: Vec<Value> = values.map(|(name, value)| Value::new(name, &squeeze(value))).collect();
        // One value may be a part of another.
        values.sort_by_key(|value| std::cmp::Reverse(value.forms[0].1.len()));
        Self(values)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn hide<'a>(&self, text: &'a str) -> Cow<'a, str> {
        // A first name and a last name may stand in two cells.
        let mut single_words = self.0.iter().flat_map(|value| &value.words);
        match single_words.find(|(_, word)| word.len() >= SHORTEST_START && is_same_word(word, text)) {
            Some((mark, _)) => mark.clone().into(),
            None => {
                let text = self.replace(text, 0, &|mark| mark);
                self.0.iter().find_map(|value| value.hide_reordered(&text)).map_or(text, Cow::Owned)
            }
        }
    }

    /// The same for an address, where a value of one plain word stands for one that needs escaping.
    pub fn hide_in_address<'a>(&self, address: &'a str) -> Cow<'a, str> {
        self.replace(address, 1, &|mark| mark)
    }

    /// With the same stand-in for every form of every value.
    pub fn blank<'a>(&self, address: &'a str, stand_in: &'static str) -> Cow<'a, str> {
        self.replace(address, 1, &|_| stand_in)
    }

    pub fn fill(&self, template: &str) -> String {
        let marks = || self.0.iter().flat_map(|value| value.forms.iter().chain(&value.words));
        let (mut text, mut rest) = (String::new(), template);
        while let Some(at) = rest.find('%') {
            let found = marks().find(|(mark, _)| rest[at..].starts_with(mark));
            let (length, spelling) = found.map_or((1, "%"), |(mark, spelling)| (mark.len(), spelling));
            text.extend([&rest[..at], spelling]);
            rest = &rest[at + length..];
        }
        text + rest
    }

    /// Whether a template holds this variable, in any form.
    pub fn is_marked(name: &str, template: &str) -> bool {
        ['%', ':'].iter().any(|end| template.contains(&format!("%{name}{end}")))
    }

    /// Of forms that are spelled alike, the one at `preferred` or the next after it wins.
    fn replace<'a, 's>(&'s self, text: &'a str, preferred: usize, write: &dyn Fn(&'s str) -> &'s str) -> Cow<'a, str> {
        let (mut out, mut done) = (String::new(), 0);
        for (at, _) in text.char_indices().filter(|_| !self.is_empty()) {
            let found = self.0.iter().filter(|_| at >= done).find_map(|value| value.found(text, at, preferred));
            if let Some((mark, length)) = found {
                out.extend([&text[done..at], write(mark)]);
                done = at + length;
            }
        }
        if done == 0 { text.into() } else { (out + &text[done..]).into() }
    }
}

fn is_same_word(word: &str, text: &str) -> bool {
    text.len() <= 2 * word.len()
        && words::sequence(word) == words::sequence(text)
        && text.contains(char::is_alphanumeric)
}

impl Value {
    fn new(name: &str, text: &str) -> Self {
        let lower = text.to_lowercase();
        let runs: Vec<String> =
            lower.split(|c: char| !c.is_alphanumeric()).filter(|run| !run.is_empty()).map(Into::into).collect();
        let escaped = |text| utf8_percent_encode(text, COMPONENT).to_string();
        let forms = [
            ("", text.to_owned()),
            (":url", escaped(text)),
            (":query", url::form_urlencoded::byte_serialize(text.as_bytes()).collect()),
            (":slug", runs.join("-")),
            (":snake", runs.join("_")),
            (":lower", lower.clone()),
            (":lower-url", escaped(&lower)),
        ];
        let forms = forms.into_iter().filter(|(_, spelling)| !spelling.is_empty());
        let words = text.split(' ').zip(1..).filter(|_| text.contains(' '));
        Self {
            name: name.into(),
            forms: forms.map(|(form, spelling)| (format!("%{name}{form}%"), spelling)).collect(),
            words: words.map(|(word, nth)| (format!("%{name}:{nth}%"), word.into())).collect(),
            runs,
        }
    }

    /// For a short text that has all of its words in another order, as "Lee, Ann" has.
    fn hide_reordered(&self, text: &str) -> Option<String> {
        let is_joint = |c: char| !c.is_alphanumeric();
        let runs = || text.split(is_joint).filter(|run| !run.is_empty());
        let has = |(_, word): &(String, String)| runs().any(|run| run.eq_ignore_ascii_case(word));
        let hide = |piece: &str| {
            let run = piece.trim_end_matches(is_joint);
            let mark = self.words.iter().find(|(_, word)| run.eq_ignore_ascii_case(word));
            [mark.map_or(run, |(mark, _)| mark), &piece[run.len()..]].concat()
        };
        (!self.words.is_empty() && runs().nth(self.words.len() + 1).is_none() && self.words.iter().all(has))
            .then(|| text.split_inclusive(is_joint).map(hide).collect())
    }

    /// The mark and the length of the value, if it starts at this byte.
    fn found(&self, text: &str, at: usize, preferred: usize) -> Option<(&str, usize)> {
        let ((before, rest), (plain, given)) = (text.split_at(at), &self.forms[0]);
        let is_letter = |c: char| c.is_ascii_alphanumeric();
        let follows_escape = before.len() >= 3 && before.as_bytes()[before.len() - 3] == b'%';
        let is_distinctive = given.len() >= DISTINCTIVE;
        let starts_word = !before.ends_with(is_letter) || !rest.starts_with(is_letter) || follows_escape;
        if !(starts_word || is_distinctive) || (before.ends_with('%') && rest.starts_with(&self.name)) {
            return None;
        }
        let ends_word = |&(_, length): &(&str, usize)| {
            let (own, after) = rest.split_at(length);
            // "User 1" is not the start of "User 12", however long the name.
            let goes_on = |test: fn(char) -> bool| own.ends_with(test) && after.starts_with(test);
            !goes_on(|c| c.is_ascii_digit()) && (is_distinctive || !goes_on(|c| c.is_ascii_alphanumeric()))
        };
        let forms = self.forms.iter().cycle().skip(preferred).take(self.forms.len());
        let spelled =
            forms.filter(|(_, spelling)| rest.starts_with(spelling)).map(|(mark, form)| (&**mark, form.len()));
        let cut = rest[..rest.floor_char_boundary(given.len() + '…'.len_utf8())].split_once('…');
        let cut = cut.map(|(start, _)| start).filter(|start| start.len() >= SHORTEST_START && given.starts_with(start));
        let otherwise = self.loose_length(rest).or(cut.map(str::len)).map(|length| (&**plain, length));
        spelled.chain(otherwise).find(ends_word)
    }

    /// How much of the text's start is the value in any case, with anything short between its words.
    fn loose_length(&self, text: &str) -> Option<usize> {
        let mut rest = text;
        for (nth, run) in self.runs.iter().enumerate() {
            if nth > 0 {
                let after = rest.trim_start_matches(|c: char| !c.is_alphanumeric());
                rest = Some(after).filter(|after| rest.len() - after.len() <= LONGEST_JOINT)?;
            }
            let mut letters = rest.chars();
            run.chars().all(|own| letters.next().is_some_and(|other| other.to_lowercase().eq([own]))).then_some(())?;
            rest = letters.as_str();
        }
        Some(text.len() - rest.len()).filter(|&length| length > 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(value: &str) -> Values {
        Values::new([(&"name".to_owned(), &value.to_owned())])
    }

    #[test]
    fn each_spelling_of_a_value_becomes_that_of_another() {
        for (text, expected) in [
            ("Delete Ann Lee?", "Delete Bo Ray?"),
            ("ANN LEE", "Bo Ray"),
            ("/users/ann-lee/edit?q=Ann+Lee&r=Ann%20Lee", "/users/bo-ray/edit?q=Bo+Ray&r=Bo%20Ray"),
            ("Lee", "Ray"),
            ("Lee, Ann", "Ray, Bo"),
            ("Owner: Ann L…", "Owner: Bo Ray…"),
            ("Ann Leeds and Joann Lee, 100%", "Ann Leeds and Joann Lee, 100%"),
        ] {
            assert_eq!(values("Bo Ray").fill(&values("Ann Lee").hide(text)), expected);
        }
    }

    #[test]
    fn a_number_is_not_the_start_of_a_longer_one() {
        assert_eq!(values("Customer 1").hide("Customer 12, Customer 1"), "Customer 12, %name%");
    }
}
