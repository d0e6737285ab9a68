//! Where each word and concept stands in a page. Built once per page; every description starts from it.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Attr, Flags, InputType, NodeId, Page, ROOT, Role, Tag};
use crate::text::{
    lexicon::{Concept, LEXICON},
    phrase::{Phrase, Token},
    words::{self, Style, Word},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    /// A text node.
    Text,
    /// An attribute that is meant for people, such as `aria-label`.
    Said,
    /// An id, a class or a name.
    Code,
    /// A URL.
    Link,
}

#[derive(Debug, Clone, Copy)]
pub struct Hit {
    pub node: NodeId,
    pub source: Source,
    /// How many meaningful words the text has in all.
    pub length: u8,
}

/// Hits are chained backwards from each word's and each concept's latest.
#[derive(Clone, Copy)]
struct Posting {
    hit: Hit,
    previous: u32,
}

/// Runs of this many words, at most, are remembered as whole texts.
pub const LONGEST_WHOLE: usize = 16;

pub struct Index {
    postings: Vec<Posting>,
    /// By stem, an index into `latest`, after the concepts'.
    stems: FxHashMap<Word, u32>,
    latest: Vec<u32>,
    /// One spelling of each stem, each followed by a space.
    pub vocabulary: String,
    wholes: FxHashSet<Word>,
    /// For each node, how many visible text nodes come before it.
    words_before: Vec<u32>,
    pub fields: Vec<NodeId>,
    pub buttons: Vec<NodeId>,
    pub title: Phrase,
}

/// What is remembered while a page is read, since words, classes and labels repeat.
#[derive(Default)]
struct Memory<'a> {
    /// By spelling: its token and its list.
    words: FxHashMap<Word, (Token, u32)>,
    /// By text: its lists in `lists`, and its length.
    texts: FxHashMap<(&'a str, bool), (Range<usize>, u8)>,
    lists: Vec<u32>,
    tokens: Vec<Token>,
}

impl Index {
    pub fn new(page: &Page) -> Self {
        let count = page.node_count();
        let mut index = Self {
            postings: Vec::with_capacity(count * 4),
            stems: FxHashMap::with_capacity_and_hasher(count / 4, Default::default()),
            latest: vec![u32::MAX; LEXICON.concept_count()],
            vocabulary: String::new(),
            wholes: FxHashSet::default(),
            words_before: Vec::with_capacity(count + 1),
            fields: Vec::new(),
            buttons: Vec::new(),
            title: Phrase::new(&page.title(), Style::Prose),
        };
        let (mut memory, mut words, mut skip_until) = (Memory::default(), 0, 0);
        memory.words.reserve(count / 4);
        memory.texts.reserve(count / 3);
        for id in page.subtree(ROOT) {
            index.words_before.push(words);
            if id < skip_until || page.is(id, Flags::TYPED) {
                continue;
            }
            match page.tag(id) {
                Tag::Text if page.is_words(id) => {
                    words += u32::from(
                        !page.is(id, Flags::UNRENDERED)
                            && page.parent(id).is_some_and(|up| page.tag(up) != Tag::Option),
                    );
                    index.add(&mut memory, id, Source::Text, page.raw_text(id).trim_ascii());
                    if let Some(word) = split_word(page, id) {
                        let (lists, length) = index.read(&mut memory, &word, Style::Prose);
                        index.post(&memory.lists[lists], Hit { node: id, source: Source::Text, length });
                    }
                }
                Tag::Text => {}
                Tag::Head | Tag::Script | Tag::Style | Tag::Link | Tag::Meta => skip_until = page.subtree(id).end,
                _ if page.input_type(id) == InputType::Hidden => {}
                _ => index.add_element(&mut memory, page, id),
            }
        }
        index.words_before.push(words);
        index
    }

    fn add_element<'a>(&mut self, memory: &mut Memory<'a>, page: &'a Page, id: NodeId) {
        if page.is_field(id) {
            self.fields.push(id);
        } else if page.role(id) == Role::Button {
            self.buttons.push(id);
        }
        for (kind, value) in page.attrs(id) {
            match source(page, id, kind) {
                Some(Source::Link) => self.add(memory, id, Source::Link, telling_part(kind, value)),
                Some(source) => self.add(memory, id, source, value),
                None => {}
            }
        }
    }

    fn add<'a>(&mut self, memory: &mut Memory<'a>, node: NodeId, source: Source, text: &'a str) {
        let is_code = source >= Source::Code;
        let (lists, length) = match memory.texts.get(&(text, is_code)) {
            Some(known) => known.clone(),
            None => {
                let read = self.read(memory, text, if is_code { Style::Code } else { Style::Prose });
                memory.texts.insert((text, is_code), read.clone());
                read
            }
        };
        self.post(&memory.lists[lists], Hit { node, source, length });
    }

    fn post(&mut self, lists: &[u32], hit: Hit) {
        for &list in lists {
            let previous = std::mem::replace(&mut self.latest[list as usize], self.postings.len() as u32);
            self.postings.push(Posting { hit, previous });
        }
    }

    /// Notes the lists that a text belongs in.
    fn read(&mut self, memory: &mut Memory, text: &str, style: Style) -> (Range<usize>, u8) {
        let start = memory.lists.len();
        memory.tokens.clear();
        words::split(text, style, |word, _| {
            let (token, list) = *memory.words.entry(words::hash(word)).or_insert_with(|| {
                let token = Token::new(word);
                let list = *self.stems.entry(token.stem).or_insert_with(|| {
                    self.vocabulary += word;
                    self.vocabulary.push(' ');
                    self.latest.push(u32::MAX);
                    self.latest.len() as u32 - 1
                });
                (token, list)
            });
            memory.tokens.push(token);
            memory.lists.push(list);
        });
        LEXICON.tag(&mut memory.tokens, style);
        let senses = memory.tokens.iter().filter(|token| token.offset == 0).flat_map(|token| token.senses.iter());
        memory.lists.extend(senses.map(|concept| concept.index() as u32));
        let spoken = || memory.tokens.iter().filter(|token| !token.is_symbol);
        if style == Style::Prose && memory.tokens.len() <= LONGEST_WHOLE {
            self.wholes.insert(spoken().fold(0, |sequence, token| words::extend(sequence, token.surface)));
        }
        (start..memory.lists.len(), spoken().filter(|token| !token.is_stop).count().min(255) as u8)
    }

    /// Latest first.
    fn chain(&self, list: Option<usize>) -> impl Iterator<Item = Hit> {
        let first = list.and_then(|list| self.postings.get(self.latest[list] as usize));
        std::iter::successors(first, |posting| self.postings.get(posting.previous as usize)).map(|posting| posting.hit)
    }

    pub fn word_hits(&self, stem: Word) -> impl Iterator<Item = Hit> {
        self.chain(self.stems.get(&stem).map(|&list| list as usize))
    }

    pub fn concept_hits(&self, concept: Concept) -> impl Iterator<Item = Hit> {
        self.chain(Some(concept.index()))
    }

    pub fn knows(&self, stem: Word) -> bool {
        self.stems.contains_key(&stem)
    }

    /// Whether some text or label consists of exactly this sequence of words.
    pub fn has_whole(&self, sequence: Word) -> bool {
        self.wholes.contains(&sequence)
    }

    /// How many visible text nodes lie in the range.
    pub fn words_in(&self, range: Range<NodeId>) -> u32 {
        self.words_before[range.end as usize].saturating_sub(self.words_before[range.start as usize])
    }
}

/// The whole word that a text ends, if a highlight has split it, as in `<b>Par</b>is`.
fn split_word(page: &Page, id: NodeId) -> Option<String> {
    let text = Some(page.raw_text(id)).filter(|text| text.starts_with(char::is_lowercase))?;
    let mut word = text.split(|c: char| !c.is_alphabetic()).next()?.to_owned();
    let (own, is_highlight) =
        (word.len(), |node| matches!(page.tag_name(node), "b" | "strong" | "em" | "i" | "u" | "mark" | "span"));
    let before = (id.saturating_sub(4)..id).rev().take_while(|&node| page.tag(node) == Tag::Text || is_highlight(node));
    for node in before.filter(|&node| page.is_words(node) || !page.raw_text(node).is_empty()) {
        let (piece, meeting) = (page.raw_text(node), page.meeting_point(node, id));
        if page.is(node, Flags::TYPED) || !page.ancestors(node).take_while(|&outer| outer != meeting).all(is_highlight)
        {
            break;
        }
        let start = piece.trim_end_matches(char::is_alphabetic).len();
        word.insert_str(0, &piece[start..]);
        if start > 0 {
            break;
        }
    }
    (word.len() > own).then_some(word)
}

/// How an attribute's words count, if they do.
pub fn source(page: &Page, id: NodeId, kind: Attr) -> Option<Source> {
    match kind {
        Attr::Class
        | Attr::Id
        | Attr::Name
        | Attr::Rel
        | Attr::Autocomplete
        | Attr::DataIcon
        | Attr::Hreflang
        | Attr::Itemprop => Some(Source::Code),
        Attr::AriaLabel
        | Attr::Alt
        | Attr::Title
        | Attr::Placeholder
        | Attr::AriaPlaceholder
        | Attr::Label
        | Attr::Tooltip
        | Attr::Generated
        | Attr::Echo
        | Attr::Prompt => Some(Source::Said),
        Attr::Value if page.input_type(id).is_button() => Some(Source::Said),
        Attr::Value if page.input_type(id).is_choice() => Some(Source::Code),
        Attr::Href | Attr::Src | Attr::Action => Some(Source::Link),
        _ => Attr::TEST_IDS.contains(&kind).then_some(Source::Code),
    }
}

/// The part of a URL that says what it is: a file's name, or a link's host and path with the start of its query.
pub fn telling_part(kind: Attr, url: &str) -> &str {
    const LONGEST: usize = 120;
    let part = match url.split_once(':') {
        Some(("data" | "javascript" | "blob", _)) => "",
        _ if kind == Attr::Src => url.split('?').next().and_then(|path| path.rsplit('/').next()).unwrap_or_default(),
        Some(("http" | "https", rest)) => rest.trim_start_matches('/').trim_start_matches("www."),
        _ => url,
    };
    let end = part.find('?').map_or(LONGEST, |query| (query + 32).min(LONGEST));
    &part[..part.floor_char_boundary(end)]
}
