//! What has been settled about a case, before it is stored or put into a response.

use crate::{
    cache::{Entry, EntryId, Record},
    identity::Fingerprint,
    page::NodeId,
    proto::{Attempt, Heal, Outcome, Source, Usage},
    verify::Verified,
};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Finding {
    /// One, unless all were asked for. Whether they can take the action is not yet known.
    Elements(Verified),
    Twins(Vec<NodeId>),
    /// With the proof.
    Absent(String),
    /// Nothing was found, and nothing proves that it is not there.
    NotFound(String),
    Unsure(String),
}

impl Finding {
    pub fn elements(&self) -> &[NodeId] {
        match self {
            Self::Elements(verified) => verified.ids(),
            Self::Twins(ids) => ids,
            Self::Absent(_) | Self::NotFound(_) | Self::Unsure(_) => &[],
        }
    }

    pub fn outcome(&self) -> Outcome {
        match self {
            Self::Elements(_) => Outcome::Found,
            Self::Twins(_) => Outcome::Ambiguous,
            Self::Absent(_) | Self::NotFound(_) => Outcome::NotFound,
            Self::Unsure(_) => Outcome::Unsure,
        }
    }

    pub fn reason(&self) -> &str {
        match self {
            Self::Absent(reason) | Self::NotFound(reason) | Self::Unsure(reason) => reason,
            Self::Elements(_) | Self::Twins(_) => "",
        }
    }
}

/// A change to the case's own record.
#[derive(Clone)]
#[allow(clippy::large_enum_variant, reason = "a decision holds at most one")]
pub enum Lesson {
    Add(Entry),
    Heal { serial: u32, print: Fingerprint, heal: Heal },
}

#[derive(Clone)]
pub struct Decision {
    pub finding: Finding,
    pub source: Source,
    /// A person chose the element, whatever the description says.
    pub is_pinned: bool,
    /// The pin is another route's, so this route's record does not show when it is corrected.
    pub is_borrowed: bool,
    pub entry: Option<EntryId>,
    /// The model that answered, now or earlier, and the tokens that it took.
    pub model: String,
    pub tokens: u32,
    pub attempts: Vec<Attempt>,
    pub usage: Option<Usage>,
    pub heal: Option<Heal>,
    /// An element that is not the answer, but the first candidate.
    pub offered: Option<NodeId>,
    pub lesson: Option<Lesson>,
    pub warnings: Vec<String>,
}

impl Decision {
    pub fn new(finding: Finding, source: Source) -> Self {
        Self {
            finding,
            source,
            is_pinned: false,
            is_borrowed: false,
            entry: None,
            model: String::new(),
            tokens: 0,
            attempts: Vec::new(),
            usage: None,
            heal: None,
            offered: None,
            lesson: None,
            warnings: Vec::new(),
        }
    }

    /// The finding of an entry that holds on this page.
    pub fn recalled(finding: Finding, record: &Record, entry: &Entry) -> Self {
        Self {
            is_pinned: entry.kind == crate::cache::Kind::Pin,
            // An entry that was never stored has no history, and no id.
            entry: (entry.stats.created > 0).then(|| record.id(entry)),
            model: entry.model.clone(),
            tokens: entry.stats.tokens,
            ..Self::new(finding, Source::Cache)
        }
    }

    pub fn teaching(self, entry: Option<Entry>) -> Self {
        Self { lesson: entry.map(Lesson::Add), ..self }
    }
}
