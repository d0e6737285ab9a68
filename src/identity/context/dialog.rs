//! What a dialog asks, which says what its buttons do. "Delete Oranges?" asks what "Delete Apples?" did, if both are
//! in the page's lists; "Delete this account?" does not ask what "Delete this draft?" did.

use std::sync::LazyLock;

use crate::{
    identity::{
        Scene,
        inventory::LONGEST_TEXT,
        similarity::{share, word_list, words},
    },
    page::{NodeId, Page, Role, Widget},
    text::{opposite::are_opposed, shape::volatile::Nature, words::stems},
};

/// The most words of a name in a title.
const NAME_WORDS: usize = 6;
/// How many texts after its title may hold a dialog's question.
const LEADING_TEXTS: usize = 8;
const OPENING_QUOTES: [char; 6] = ['"', '\'', '“', '‘', '«', '„'];
const CLOSING_QUOTES: [char; 6] = ['"', '\'', '”', '’', '»', '“'];
const PUNCTUATION: [char; 5] = ['?', '!', '.', ',', ':'];

static FILLERS: LazyLock<Vec<u64>> = LazyLock::new(|| word_list(include_str!("../../text/lists/filler-words.txt")));

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Dialog {
    pub title: String,
    /// The title without the names and numbers in it, if it has any.
    pub pattern: String,
}

impl Dialog {
    pub(in crate::identity) fn around(scene: Scene, id: NodeId) -> Option<Self> {
        let title = title_around(scene, id)?;
        let pattern = Some(pattern(scene, &title)).filter(|pattern| *pattern != title).unwrap_or_default();
        Some(Self { title, pattern })
    }

    /// False if the element is in a dialog that asks something else.
    pub(in crate::identity) fn admits(&self, scene: Scene, id: NodeId) -> bool {
        let Some(title) = title_around(scene, id).filter(|title| *title != self.title) else { return true };
        let old = if self.pattern.is_empty() { &self.title } else { &self.pattern };
        asks_the_same(old, &pattern(scene, &title))
    }
}

fn asks_the_same(old: &str, new: &str) -> bool {
    let (before, after) = (content(old), content(new));
    let adds = |one: &[u64], other: &[u64]| one.iter().any(|word| !other.contains(word));
    let is_alike = match (adds(&before, &after), adds(&after, &before)) {
        (false, false) => true,
        (true, true) => false,
        // A heading may grow or shrink a little, but a question that does so is another question.
        _ => !old.contains('?') && !new.contains('?') && share(&words(old), &words(new)) >= 0.5,
    };
    is_alike && !are_opposed(old, new)
}

fn content(title: &str) -> Vec<u64> {
    stems(title).into_iter().filter(|word| !FILLERS.contains(word)).collect()
}

/// With `_` for what is quoted, has a number in it, or is the text of one of the page's rows.
fn pattern(scene: Scene, title: &str) -> String {
    let words: Vec<&str> = title.split(' ').collect();
    let (mut kept, mut at) = (Vec::new(), 0);
    while let Some(&word) = words.get(at) {
        let is_name = |&length: &usize| {
            let phrase = words[at..at + length].join(" ");
            let phrase = phrase.trim_end_matches(PUNCTUATION);
            scene.inventory.is_data(scene.page, phrase) && Nature::of(phrase).is_lasting()
        };
        let closes = |word: &&str| word.trim_end_matches(PUNCTUATION).ends_with(CLOSING_QUOTES);
        let quoted = || words[at..].iter().position(closes).filter(|_| word.starts_with(OPENING_QUOTES));
        // The first word is the verb, whatever a row says.
        let named = || (1..=NAME_WORDS.min(words.len() - at)).rev().find(is_name).filter(|_| at > 0);
        let numbered = word.contains(|c: char| c.is_ascii_digit()).then_some(1);
        let length = quoted().map(|last| last + 1).or_else(named).or(numbered);
        at += length.unwrap_or(1);
        kept.push(length.map_or(word, |_| if words[at - 1].ends_with('?') { "_?" } else { "_" }));
    }
    kept.join(" ")
}

fn title_around(scene: Scene, id: NodeId) -> Option<String> {
    let page = scene.page;
    let declared = page.ancestors(id).find(|&outer| matches!(page.role(outer), Role::Dialog | Role::Alertdialog));
    let dialog = declared.or_else(|| page.enclosing(id, Widget::DIALOG))?;
    Some(scene.inventory.title(dialog, || title(page, dialog))).filter(|title| !title.is_empty())
}

/// Its name, heading or first words; and what it goes on to ask, as it does under "Confirm".
fn title(page: &Page, dialog: NodeId) -> String {
    let is_prose = |&words: &NodeId| {
        page.raw_text(words).contains(char::is_alphanumeric)
            && !page.ancestors(words).take_while(|&outer| outer != dialog).any(|outer| page.is_widget(outer))
    };
    let sentence = |words: NodeId| {
        let block = page.ancestors(words).find(|&outer| !page.tag(outer).is_inline());
        let is_plain = |&block: &NodeId| block != dialog && !page.subtree(block).any(|node| page.is_widget(node));
        page.excerpt(&page.text(block.filter(is_plain).unwrap_or(words), LONGEST_TEXT), LONGEST_TEXT)
    };
    let sentences = || page.words_in(dialog).filter(is_prose).map(sentence);
    let heading = || page.descendants(dialog).find(|&node| page.is_heading(node) || page.title_around(node).is_some());
    let title = match page.excerpt(&page.name(dialog), LONGEST_TEXT) {
        name if !name.is_empty() => name,
        _ => heading()
            .map(|heading| page.excerpt(&page.text(heading, LONGEST_TEXT), LONGEST_TEXT))
            .or_else(|| sentences().next())
            .unwrap_or_default(),
    };
    let says_nothing = content(&title).is_empty();
    let mut following = sentences().filter(|text| *text != title).take(LEADING_TEXTS);
    match following.find(|text| says_nothing || text.contains('?')) {
        Some(question) => format!("{title} {question}"),
        None => title,
    }
}
