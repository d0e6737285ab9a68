//! Tells names that a person wrote from those that a build or a framework generates, which will not survive a
//! redeploy. When in doubt a name counts as generated: that costs a longer selector, never a wrong one.

use crate::text::list;

const GENERATED_PREFIXES: &str = include_str!("../lists/generated-prefixes.txt");
const STATE_WORDS: &str = include_str!("../lists/state-words.txt");

/// Whether an id, a name or a test id reads as if a person wrote it.
pub fn is_written(name: &str) -> bool {
    static PREFIXES: std::sync::LazyLock<Vec<&str>> = std::sync::LazyLock::new(|| list(GENERATED_PREFIXES));
    let is_counter = name.starts_with(|first: char| first.is_ascii_digit() || matches!(first, ':' | '«'));
    let mut parts = name.split(|c: char| !c.is_alphanumeric());
    !name.is_empty()
        && name.len() <= 64
        && !is_counter
        && !name.contains(char::is_control)
        && !PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        && !parts.any(is_random)
}

/// The same for a class, which must not be a passing state or a styling utility either.
pub fn is_lasting_class(class: &str) -> bool {
    static STATES: std::sync::LazyLock<Vec<&str>> = std::sync::LazyLock::new(|| list(STATE_WORDS));
    let is_plain = class.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'-' || byte == b'_');
    is_plain
        && !class.starts_with('_')
        && is_written(class)
        && !class.split(['-', '_']).any(|word| STATES.iter().any(|state| word.eq_ignore_ascii_case(state)))
}

/// Whether a run of letters and digits looks like a hash, a counter or a token rather than words.
pub fn is_random(part: &str) -> bool {
    let bytes = part.as_bytes();
    let digits = bytes.iter().filter(|byte| byte.is_ascii_digit()).count();
    let pairs = || bytes.windows(2);
    let digit_edges = pairs().filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit()).count();
    let humps = pairs().filter(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase()).count();
    let consonant_run =
        bytes.split(|byte| !byte.is_ascii_alphabetic() || b"aeiouyAEIOUY".contains(byte)).map(<[u8]>::len).max();
    let vowels = bytes.iter().filter(|byte| b"aeiouyAEIOUY".contains(byte)).count();
    digits >= 3
        || (digit_edges >= 2 && bytes.len() >= 4 && (bytes.len() <= 10 || digit_edges >= 3))
        || (digits > 0 && bytes[0].is_ascii_digit() && bytes.len() >= 4)
        || (humps >= 2 && bytes.len() <= 3 * humps + 1)
        || (humps >= 1 && (5..=7).contains(&bytes.len()) && vowels <= 1 && consonant_run >= Some(4))
        || (bytes.len() >= 6 && vowels == 0 && part.is_ascii())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_written_names_from_generated_ones() {
        for name in ["login", "sign-in_button", "firstName", "address2", "id_username", "user[email]", "btnSubmit"] {
            assert!(is_written(name), "{name}");
        }
        for name in
            [":r1:", "ember412", "css-1x9k2fq", "mui-7", "a81f3c", "sc-bdVaJa", "Button_root__3xK9p", "row-10234"]
        {
            assert!(!is_written(name), "{name}");
        }
    }

    #[test]
    fn a_state_is_not_a_lasting_class() {
        assert!(is_lasting_class("cart-total"));
        assert!(!is_lasting_class("is-active") && !is_lasting_class("md:w-1/2") && !is_lasting_class("kXbQzT"));
    }
}
