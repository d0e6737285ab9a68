//! What the chain needs from the resolver, and what it gives back.

use std::sync::Arc;

use super::outline::Outline;
use crate::{
    page::NodeId,
    proto::{Action, Attempt, Usage},
};

/// One description that the models are asked about. Its methods may block.
pub trait Inquiry: Send + Sync {
    fn brief(&self) -> &Brief;

    /// Judges proposals: a single one, or the whole reply when all matches are wanted.
    /// The error is the reason to tell the model, such as "matched 3".
    fn verify(&self, proposals: &[Proposal]) -> Result<Finding, String>;

    /// Whether the ranker finds these elements likely, so that one reply is enough to take them.
    fn is_likely(&self, ids: &[NodeId]) -> bool;

    /// Whether two picks are the same elements, or do the same.
    fn agree(&self, one: &[NodeId], other: &[NodeId]) -> bool;

    /// The line of the outline that shows an element.
    fn line_of(&self, id: NodeId) -> Option<usize>;
}

/// What a prompt says. None of it holds a secret or a variable's value.
pub struct Brief {
    /// Descriptions with one scope and the same variables share it.
    pub outline: Arc<Outline>,
    pub title: String,
    pub description: String,
    pub action: Action,
    /// Every matching element is wanted, not just one.
    pub wants_all: bool,
    /// The lines of the ranker's candidates, best first.
    pub candidates: Vec<usize>,
    /// Candidates that the outline leaves out, each in a few words.
    pub unlisted: Vec<(NodeId, String)>,
    /// What the element was before the page changed; empty if it has not been seen.
    pub former: String,
    /// The ranker has an answer, which stands if no model can be reached.
    pub is_second_opinion: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Proposal {
    /// An element that the prompt numbers.
    Shown(NodeId),
    /// CSS of the model's own.
    Selector(String),
    /// A reply's only text. Small models give an element's name in place of its number.
    NameOrSelector(String),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Finding {
    Elements(Vec<NodeId>),
    /// Nothing in the description tells these apart. A model may say so without naming them.
    Twins(Vec<NodeId>),
    /// A model said that nothing fits.
    Nothing,
    /// A model replied, but nothing that it said holds; this says why.
    Inconclusive(&'static str),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Answer {
    pub finding: Finding,
    /// The link that gave the finding.
    pub model: String,
    pub attempts: Vec<Attempt>,
    pub usage: Usage,
}
