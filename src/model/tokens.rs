//! Counts tokens without knowing the model, erring upwards: by a small vocabulary, which needs more of them than
//! today's larger ones, and with a token for each digit, as Qwen and Gemma have it.

use tiktoken_rs::p50k_base_singleton;

pub fn count(text: &str) -> usize {
    let pieces = text.split(|c: char| c.is_ascii_digit());
    let of_piece = |piece: &str| match piece.len() {
        short @ 0..=1 => short,
        _ => p50k_base_singleton().encode_ordinary(piece).len(),
    };
    pieces.map(|piece| of_piece(piece) + 1).sum::<usize>() - 1
}

/// The start of a text, cut to at most this many tokens.
pub fn cut(text: &str, most: usize) -> &str {
    let mut text = text;
    while text.len() > most && count(text) > most {
        text = &text[..text.floor_char_boundary(text.len() * 7 / 8)];
    }
    text
}
