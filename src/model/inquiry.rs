//! What the chain needs from the page's side, and what it gives back. The chain never sees the page itself.

use crate::proto::{Action, Attempt, Usage};

/// An element of the page, as the inquiry numbers it.
pub type ElementId = u32;

/// One description that the models are asked about.
pub trait Inquiry: Send + Sync {
    /// With its variables filled in.
    fn description(&self) -> &str;

    fn action(&self) -> Action;

    /// Every matching element is wanted, not just one.
    fn wants_all(&self) -> bool;

    /// Up to `most` elements, best first, each as one short line of untrusted page text without secrets. A line
    /// starts with one word for the element's kind, and its name in quotes.
    fn shortlist(&self, most: usize) -> Vec<(ElementId, String)>;

    /// Judges proposals: a single one, or the whole reply when all matches are wanted.
    /// The error is the reason to tell the model, such as "matched 3". It may block.
    fn verify(&self, proposals: &[Proposal]) -> Result<Finding, String>;
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Proposal {
    /// An element of a shortlist.
    Shown(ElementId),
    /// CSS of the model's own.
    Selector(String),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Finding {
    Elements(Vec<ElementId>),
    /// Nothing in the description tells these apart.
    Twins(Vec<ElementId>),
    /// A model said that nothing fits, after its wider look.
    Nothing,
    /// Models replied, but verification refused all that they proposed.
    OnlyRejected,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Answer {
    pub finding: Finding,
    /// The link that gave the finding.
    pub model: String,
    pub attempts: Vec<Attempt>,
    pub usage: Usage,
}
