//! Masks the secrets that a page shows as text: keys and tokens, card numbers, the passwords in connection strings,
//! and values that are labelled as secret. Prompts, entries and selectors hold only what has been through here.
//!
//! A mark keeps a few digits of the secret's hash, so that rows which differ only in their keys stay different.

use std::{borrow::Cow, sync::OnceLock};

use crate::{
    page::{NodeId, Page, ROOT, url},
    text::{
        clip,
        shape::{
            card,
            secret::{is_key, is_secret_label},
        },
    },
};

/// In bytes. A shorter word is no secret by its shape, and a value outside these bounds is none by its label.
const SHORTEST: usize = 6;
const LONGEST_LABELLED: usize = 200;
const LONGEST_LABEL: usize = 60;
/// Labelled values past this many are left to their shapes, which bounds the work on each text.
const MOST_LABELLED: usize = 200;
/// A secret shorter than this could be guessed from a long hash, so its mark keeps fewer digits.
const GUESSABLE: usize = 20;
const MARK: &str = "[secret";
const AROUND_WORDS: [char; 16] = ['"', '\'', '“', '”', '‘', '’', '(', ')', '[', ']', '<', '>', ',', '.', '?', '…'];

#[derive(Debug, Default)]
pub(in crate::page) struct Secrets {
    labelled: OnceLock<Vec<String>>,
}

impl Page {
    pub fn without_secrets<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let mut text = Cow::Borrowed(text);
        if text.len() < SHORTEST {
            return text;
        }
        // Only a text that could hold a labelled value pays for finding them.
        if text.split(parts_words).any(|word| may_be_secret(word.trim_matches(AROUND_WORDS))) {
            for secret in self.secrets.labelled.get_or_init(|| self.labelled_secrets()) {
                if text.contains(secret) {
                    text = text.replace(secret, &mark(secret)).into();
                }
            }
        }
        while let Some(found) = card::find(&text) {
            let last_four = &text[found.end - 4..found.end];
            text = format!("{}[card ending {last_four}]{}", &text[..found.start], &text[found.end..]).into();
        }
        mask_words(&text).map_or(text, Cow::Owned)
    }

    /// One line of at most `most` characters, without secrets.
    pub fn excerpt(&self, text: &str, most: usize) -> String {
        clip(&self.without_secrets(&text[..text.floor_char_boundary(8 * most.max(LONGEST_LABEL))]), most)
    }

    fn labelled_secrets(&self) -> Vec<String> {
        let is_labelled = |&words: &NodeId| {
            let by_label = [words].into_iter().chain(self.parent(words)).find_map(|value| self.value_label(value));
            let mut labels = by_label.into_iter().chain(self.column_header(words));
            labels.any(|label| is_secret_label(&self.text(label, LONGEST_LABEL)))
        };
        let values = self.subtree(ROOT).filter(|&id| self.is_words(id) && may_be_secret(self.raw_text(id).trim()));
        values.filter(is_labelled).take(MOST_LABELLED).map(|words| self.raw_text(words).trim().into()).collect()
    }
}

/// One word with a digit or a symbol that no name or sentence has, and no amount or date.
fn may_be_secret(word: &str) -> bool {
    (SHORTEST..=LONGEST_LABELLED).contains(&word.len())
        && word.bytes().any(|byte| byte.is_ascii_digit() || b"!#$%&*+=@^~".contains(&byte))
        && (word.bytes().any(|byte| byte.is_ascii_alphabetic()) || word.bytes().all(|byte| byte.is_ascii_digit()))
        && !word.contains(parts_words)
}

/// A space, a dash, or a character of a script that is written without spaces.
fn parts_words(c: char) -> bool {
    c.is_whitespace() || matches!(c, '–' | '—' | '\u{2e80}'..)
}

fn mark(secret: &str) -> String {
    let digits = if secret.len() < GUESSABLE { 3 } else { 5 };
    format!("{MARK} {}]", &blake3::hash(secret.as_bytes()).to_hex()[..digits])
}

/// `None` if no word is a secret.
fn mask_words(text: &str) -> Option<String> {
    let (mut masked, mut done, mut at, mut previous) = (String::new(), 0, 0, "");
    for spaced in text.split_inclusive(parts_words) {
        let word = spaced.trim_end_matches(parts_words).trim_matches(AROUND_WORDS);
        let start = at + spaced.len() - spaced.trim_start_matches(AROUND_WORDS).len();
        let is_announced = || {
            let label = if previous == "is" { text[..at].trim_end().trim_end_matches("is") } else { &text[..at] };
            (previous == "is" || previous.ends_with([':', '=', '：'])) && is_secret_label(label) && may_be_secret(word)
        };
        let replacement = if is_announced() { Some(mark(word)) } else { mask_word(word) };
        if let Some(replacement) = replacement {
            masked.extend([&text[done..start], &replacement]);
            done = start + word.len();
        }
        (at, previous) = (at + spaced.len(), if word.is_empty() { previous } else { spaced.trim_end() });
    }
    (done > 0).then(|| masked + &text[done..])
}

fn mask_word(word: &str) -> Option<String> {
    if word.len() < SHORTEST || word.contains(MARK) {
        return None;
    }
    let parts = word.split_inclusive(';').map(|part| mask_part(part).unwrap_or(part.into()));
    Some(parts.collect()).filter(|masked: &String| masked != word)
}

/// An address, or settings. A connection string has several of either.
fn mask_part(part: &str) -> Option<String> {
    if !(part.contains('/') && (part.contains("://") || part.contains('?') || part.starts_with('/'))) {
        let settings = part.split_inclusive(['&', ',']).map(|one| mask_setting(one).unwrap_or(one.into()));
        return Some(settings.collect());
    }
    let redacted = url::redact(&without_password(part));
    let has_token = redacted.matches(url::TOKEN).count() > part.matches(url::TOKEN).count();
    let hidden = part.rsplit('@').next().filter(|_| has_token);
    (redacted != part).then(|| redacted + &hidden.map(mark).unwrap_or_default())
}

/// People paste passwords into addresses without escaping their `#` and `/`.
fn without_password(address: &str) -> Cow<'_, str> {
    let parts = address.split_once("://").and_then(|(scheme, rest)| {
        let (credentials, host) = rest.rsplit_once('@')?;
        let (user, password) = credentials.split_once(':')?;
        let is_port = password.split_once('/').is_some_and(|(port, _)| port.parse::<u16>().is_ok());
        (!user.contains(['/', '?', '#']) && !is_port).then(|| format!("{scheme}://{host}"))
    });
    parts.map_or(address.into(), Cow::Owned)
}

/// One `name=value`, one `user:password@host`, or a bare word.
fn mask_setting(setting: &str) -> Option<String> {
    let bare = setting.trim_end_matches([';', '&', ',']);
    let (name, value) = bare.trim_end_matches('=').split_once(['=', ':']).unwrap_or(("", bare));
    let secret = match value.rsplit_once('@') {
        _ if is_secret_label(name) && !value.is_empty() => value,
        Some((password, _)) if bare[name.len()..].starts_with(':') && name != "mailto" => password,
        Some(_) => return None,
        None if is_key(value) => value,
        None => Some(bare).filter(|bare| is_key(bare))?,
    };
    let start = secret.as_ptr() as usize - setting.as_ptr() as usize;
    Some([&setting[..start], &mark(secret), &setting[start + secret.len()..]].concat())
}

#[cfg(test)]
mod tests {
    use crate::{limits::Limits, page::Page};

    #[test]
    fn secrets_go_and_the_rest_stays() {
        let page = Page::from_html("<dl><dt>Temporary password<dd>tulip-42</dl>", &Limits::default()).unwrap();
        for (text, secret) in [
            ("Key: Zk3hT9qLw2VbX8mN.", "Zk3hT9qLw2VbX8mN"),
            ("sk-test-only-an-example-key", "an-example"),
            ("Visa 4111 1111 1111 1111 12/29", "4111"),
            ("378282246310005", "37828"),
            ("postgres://app:tulip@db.example/shop", "tulip"),
            ("app:tulip@tcp(db.example)/shop", "tulip"),
            ("Server=db;User Id=app;Password=tulip;", "tulip"),
            ("https://a.example/invite?token=tulip", "tulip"),
            ("a.example/invite/Zk3hT9qLw2VbX8mN", "Zk3hT9qLw2VbX8mN"),
            ("Your password: tulip99", "tulip99"),
            ("Your password is tulip!!", "tulip"),
            ("Password: tu@lip", "lip"),
            ("API key: 1234567890123456", "123456"),
            ("密钥：Zk3hT9qLw2VbX8mNq4", "Zk3hT9"),
            ("Key—Zk3hT9qLw2VbX8mNq4", "Zk3hT9"),
            ("postgres://app:tu#lip@db.example/shop", "lip"),
            ("postgres://app:tulip/11@db.example/shop", "tulip"),
            ("jdbc:sqlserver://db.example:1433;user=app;password=tulip", "tulip"),
            ("AccountKey=tulip==;BlobEndpoint=https://a.example/", "tulip"),
            ("Copy tulip-42", "tulip-42"),
        ] {
            let masked = page.without_secrets(text);
            assert!(!masked.contains(secret), "{masked}");
            assert_eq!(page.without_secrets(&masked), masked);
        }
        for kept in
            ["2027-01-04T10:00:00Z", "$1,234,567.89", "INV-2026-00417", "ann.lee84@example.com", "Password: required"]
        {
            assert_eq!(page.without_secrets(kept), kept);
        }
    }
}
