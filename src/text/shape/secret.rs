//! Tells what is secret: parameters and values by their names, and tokens by how little they read as words.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::generated::is_random;
use crate::text::list;

/// No token is shorter.
const SHORTEST: usize = 12;
/// A stretch of this many letters and digits is a token, whatever surrounds it, once it is this odd.
const STRETCH: (usize, i32) = (14, 24);
/// The same for a whole text of this many bytes.
const WHOLE: (usize, i32) = (16, 6);

/// How much likelier a step from one character to the next is in a token than in words, roughly in bits.
mod oddness {
    pub const COMMON_PAIR: i8 = -2;
    pub const OCCASIONAL_PAIR: i8 = 1;
    pub const RARE_PAIR: i8 = 4;
    pub const SEPARATOR: i8 = -2;
    pub const DIGIT_EDGE: i8 = 3;
    /// A capital after two small letters, as in CamelCase.
    pub const HUMP: i8 = 1;
    pub const EARLY_HUMP: i8 = 4;
    /// Added for a small letter after two capitals.
    pub const AFTER_CAPITALS: i8 = 3;
}

static PAIRS: LazyLock<[[i8; 26]; 26]> = LazyLock::new(|| {
    let mut pairs = [[oddness::RARE_PAIR; 26]; 26];
    for (row, line) in pairs.iter_mut().zip(list(include_str!("../lists/letter-pairs.txt")).chunks(3)) {
        for (letters, oddness) in [(line[1], oddness::COMMON_PAIR), (line[2], oddness::OCCASIONAL_PAIR)] {
            letters.bytes().for_each(|letter| row[usize::from(letter - b'a')] = oddness);
        }
    }
    pairs
});

pub fn is_secret_parameter(name: &str) -> bool {
    static NAMES: LazyLock<Names> = LazyLock::new(|| Names::parse(include_str!("../lists/secret-parameters.txt")));
    NAMES.hold(name)
}

/// Whether a text ends in a label such as "Password:" or "API key".
pub fn is_secret_label(text: &str) -> bool {
    static ENDINGS: LazyLock<Vec<&str>> = LazyLock::new(|| list(include_str!("../lists/secret-labels.txt")));
    let backwards = || text.bytes().rev().filter(u8::is_ascii_alphabetic).map(|letter| letter.to_ascii_lowercase());
    ENDINGS.iter().any(|ending| backwards().take(ending.len()).eq(ending.bytes().rev()))
}

/// A token, or a word that starts as a well-known service's keys do.
pub fn is_key(word: &str) -> bool {
    static PREFIXES: LazyLock<Vec<&str>> = LazyLock::new(|| list(include_str!("../lists/key-prefixes.txt")));
    word.is_ascii()
        && (is_token(word) || (word.len() >= WHOLE.0 && PREFIXES.iter().any(|start| word.starts_with(start))))
}

pub fn is_incidental_parameter(name: &str) -> bool {
    static NAMES: LazyLock<Names> = LazyLock::new(|| Names::parse(include_str!("../lists/incidental-parameters.txt")));
    NAMES.hold(name)
}

/// A list of parameter names, by how each entry matches.
#[derive(Default)]
struct Names {
    wholes: FxHashSet<&'static str>,
    words: FxHashSet<&'static str>,
    starts: Vec<&'static str>,
    ends: Vec<&'static str>,
}

impl Names {
    fn parse(file: &'static str) -> Self {
        let mut names = Self::default();
        for entry in list(file) {
            match (entry.strip_prefix('='), entry.strip_prefix('*'), entry.strip_suffix('*')) {
                (Some(whole), ..) => names.wholes.extend([whole]),
                (_, Some(end), _) => names.ends.push(end),
                (.., Some(start)) => names.starts.push(start),
                _ => names.words.extend([entry]),
            }
        }
        names
    }

    fn hold(&self, name: &str) -> bool {
        let (mut spaced, mut previous) = (String::with_capacity(name.len() + 4), 0u8);
        for byte in percent_encoding::percent_decode_str(name) {
            if previous.is_ascii_lowercase() && byte.is_ascii_uppercase() {
                spaced.push(' ');
            }
            spaced.push(if byte.is_ascii_alphabetic() { byte.to_ascii_lowercase().into() } else { ' ' });
            previous = byte;
        }
        self.wholes.contains(spaced.trim_ascii())
            || spaced.split_ascii_whitespace().any(|word| {
                self.words.contains(word)
                    || self.starts.iter().any(|start| word.starts_with(start))
                    || self.ends.iter().any(|end| word.ends_with(end))
            })
    }
}

/// Long and random enough to be a secret. A slug of words with a number in it is not.
pub fn is_token(text: &str) -> bool {
    if text.len() < SHORTEST {
        return false;
    }
    // An escape parts words, and its own digits say nothing.
    let mut pieces = text.split('%');
    let first = pieces.next().into_iter();
    let pieces = first.chain(pieces.map(|piece| piece.get(2..).unwrap_or_default()));
    let parts = pieces.flat_map(|piece| piece.split(|c: char| !c.is_ascii_alphanumeric()));
    reads_oddly(parts.clone(), text.len()) || is_mostly_hashes(parts, text.len())
}

/// Hexadecimal and decimal tokens have too few letters to read oddly.
fn is_mostly_hashes<'a>(parts: impl Iterator<Item = &'a str>, length: usize) -> bool {
    let (mut random, mut longest, mut has_letters) = (0, 0, false);
    for part in parts.filter(|part| is_random(part)) {
        (random, longest) = (random + part.len(), longest.max(part.len()));
        has_letters |= part.bytes().any(|byte| !byte.is_ascii_digit());
    }
    random >= SHORTEST && (has_letters || random >= 20) && (2 * random >= length || longest >= SHORTEST)
}

fn reads_oddly<'a>(parts: impl Iterator<Item = &'a str>, length: usize) -> bool {
    let pairs = &*PAIRS;
    let (mut whole, mut stretch, mut stretch_length) = (-i32::from(oddness::SEPARATOR), 0, 0);
    for part in parts.map(str::as_bytes) {
        whole += i32::from(oddness::SEPARATOR);
        for at in 0..part.len() {
            let step = i32::from(if at == 0 { oddness::SEPARATOR } else { step(pairs, &part[..=at]) });
            whole += if at == 0 { 0 } else { step };
            (stretch, stretch_length) = if stretch + step < 0 { (0, 1) } else { (stretch + step, stretch_length + 1) };
            if stretch_length >= STRETCH.0 && stretch >= STRETCH.1 {
                return true;
            }
        }
    }
    length >= WHOLE.0 && whole >= WHOLE.1
}

/// The oddness of the last of some letters and digits.
fn step(pairs: &[[i8; 26]; 26], run: &[u8]) -> i8 {
    let [earlier @ .., from, to] = run else { return 0 };
    let place = |letter: &u8| usize::from(letter.to_ascii_lowercase() - b'a');
    match (from, to) {
        (b'0'..=b'9', b'0'..=b'9') => 0,
        (b'0'..=b'9', _) | (_, b'0'..=b'9') => oddness::DIGIT_EDGE,
        (b'a'..=b'z', b'A'..=b'Z') if earlier.last().is_some_and(u8::is_ascii_lowercase) => oddness::HUMP,
        (b'a'..=b'z', b'A'..=b'Z') => oddness::EARLY_HUMP,
        (b'A'..=b'Z', b'a'..=b'z') if earlier.last().is_some_and(u8::is_ascii_uppercase) => {
            pairs[place(from)][place(to)] + oddness::AFTER_CAPITALS
        }
        _ => pairs[place(from)][place(to)],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parameter_is_secret_by_whole_words() {
        for name in ["pwd", "api_key", "apiKey", "APIKEY", "user%5Bpassword%5D", "csrfmiddlewaretoken", "X-Sig", "sid"]
        {
            assert!(is_secret_parameter(name), "{name}");
        }
        for name in ["author", "keyword", "zipcode", "design", "passenger", "secretary", "annonce", "ticket_type"] {
            assert!(!is_secret_parameter(name), "{name}");
        }
    }

    #[test]
    fn hardly_any_random_token_passes() {
        const URL_SAFE: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_";
        let mut random = fastrand::Rng::with_seed(1);
        for (alphabet, length) in [
            (URL_SAFE, 22),
            (URL_SAFE, 43),
            (&URL_SAFE[..62], 20),
            (&URL_SAFE[..62], 32),
            (&URL_SAFE[..52], 32),
            (&URL_SAFE[26..62], 24),
            ("0123456789abcdef", 16),
        ] {
            let mut token = || (0..length).map(|_| char::from(*random.choice(alphabet.as_bytes()).unwrap())).collect();
            let passed: Vec<String> = (0..2000).map(|_| token()).filter(|token: &String| !is_token(token)).collect();
            assert!(passed.len() <= 4, "{passed:?}");
        }
        assert!(is_token("confirm-your-new-address-Zk3hT9qLw2VbX8mN.html"));
    }

    #[test]
    fn readable_names_are_no_tokens() {
        for name in [
            "AbstractSingletonProxyFactoryBean",
            "XMLHttpRequestUpload",
            "List_of_HTTP_status_codes",
            "Donaudampfschifffahrtsgesellschaft",
            "wireless-mouse-m705-black-2-pack",
            "43206-how-to-mend-a-leaking-tap-post287586.html",
            "Annual%20Report%202024%20Final.pdf",
            "%E6%9D%B1%E4%BA%AC%E9%83%BD",
        ] {
            assert!(!is_token(name), "{name}");
        }
    }
}
