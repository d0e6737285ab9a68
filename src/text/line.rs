//! Makes one bounded line of a text.

/// Joins pieces of text with white space collapsed, up to a size.
pub struct Collector {
    text: String,
    most: usize,
    gap: Option<char>,
}

impl Collector {
    pub fn new(most: usize) -> Self {
        Self { text: String::new(), most, gap: None }
    }

    pub fn len(&self) -> usize {
        self.text.len()
    }

    pub fn is_full(&self) -> bool {
        self.text.len() >= self.most
    }

    pub fn space(&mut self) {
        self.gap.get_or_insert(' ');
    }

    /// Parts what comes next from what came before with this character, in place of a space.
    pub fn break_with(&mut self, gap: char) {
        self.gap = Some(gap);
    }

    pub fn space_if(&mut self, wanted: bool) {
        if wanted {
            self.space();
        }
    }

    pub fn push(&mut self, piece: &str) {
        self.space_if(piece.starts_with(|first: char| first.is_ascii_whitespace()));
        for (index, word) in piece.split_ascii_whitespace().enumerate() {
            if self.is_full() {
                return;
            }
            self.space_if(index > 0);
            if let Some(gap) = self.gap.take().filter(|_| !self.text.is_empty()) {
                self.text.push(gap);
            }
            self.text.push_str(&word[..word.ceil_char_boundary(self.most.saturating_sub(self.text.len()))]);
        }
        self.space_if(piece.ends_with(|last: char| last.is_ascii_whitespace()));
    }

    pub fn finish(self) -> String {
        self.text
    }
}

/// One line: white space collapsed and trimmed, and control characters left out.
pub fn squeeze(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for word in text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty()) {
        if !line.is_empty() {
            line.push(' ');
        }
        line.push_str(word);
    }
    line
}

/// One line of at most `most` characters, ending in an ellipsis if it was cut.
pub fn clip(text: &str, most: usize) -> String {
    // Only as much is read as can be kept.
    let is_shown = |&(_, c): &(usize, char)| !c.is_whitespace() && !c.is_control();
    let unneeded = if text.len() > most { text.char_indices().filter(is_shown).nth(most + 1) } else { None };
    let mut line = squeeze(&text[..unneeded.map_or(text.len(), |(at, _)| at)]);
    if line.chars().nth(most).is_some() {
        line = line.chars().take(most - 1).chain(['…']).collect();
    }
    line
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clip_counts_characters_after_squeezing() {
        assert_eq!([clip(" é \n b     ", 3), clip("abcd", 3), clip("a   b c d e f", 4)], ["é b", "ab…", "a b…"]);
    }
}
