//! The gate. Whoever proposes an element (a pin, the cache, healing, the ranker or a model), it must pass here, and
//! only here is a [`Verified`] made, which is all that a response can turn into a match.
//!
//! The gate checks facts, and holds no scores. It refuses an element that is out of scope or banned, that lacks a name
//! or a number of the description ([`literal`]), that the description plainly speaks against ([`contrary`]), or that
//! nothing in the description tells from another ([`twins`]). [`absence`] is the same for the claim that there is no
//! such element.

pub mod absence;
mod contrary;
mod literal;
pub mod twins;

use std::fmt;

use crate::{
    evidence::{Evidence, Matcher},
    page::{NodeId, Obstacle, Page},
    proto::Action,
};

/// Judging a match looks at its context, so a longer list is not taken on anybody's word.
const MOST_JUDGED: usize = 2_000;

/// Elements that have passed the gate, in the page's order.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Verified(Vec<NodeId>);

/// A verified element that can take the action.
#[derive(Debug, Clone, Copy)]
pub struct Usable(NodeId);

impl Usable {
    pub fn id(self) -> NodeId {
        self.0
    }
}

impl Verified {
    pub fn ids(&self) -> &[NodeId] {
        &self.0
    }

    /// Those that can take the action; or, if none can, what keeps the first from it. `option` is what a select must offer.
    pub fn usable(&self, page: &Page, action: Action, option: &str) -> Result<Vec<Usable>, Obstacle> {
        let obstacle = |id| page.obstacle(id, action, option);
        let usable: Vec<Usable> = self.0.iter().copied().filter(|&id| obstacle(id).is_none()).map(Usable).collect();
        obstacle(self.0[0]).filter(|_| usable.is_empty()).map_or(Ok(usable), Err)
    }
}

/// Why an element is not the one described.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Objection {
    NotAllowed,
    /// A name, a number or quoted text is neither in it nor in its context.
    Lacks(String),
    /// The same, where another row, card or section has it.
    Elsewhere(String),
    /// It has the words of a name in another identifier, order or amount.
    OtherName,
    Opposite(String),
    /// The description joins two acts, and its label has only one.
    Partial,
    Excluded,
    /// It is a field of another type, such as a text box for a checkbox.
    Kind,
    State,
    Position,
    Region,
    /// A word of the description was its label's when it was stored, and another has taken its place.
    Relabelled(String),
    /// With the element itself, in the page's order.
    Twins(Vec<NodeId>),
}

impl fmt::Display for Objection {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotAllowed => out.write_str("it is out of scope, or known not to be the one described"),
            Self::Lacks(words) => write!(out, "{words:?} is neither in it nor around it"),
            Self::Elsewhere(words) => write!(out, "{words:?} belongs to another row, card or section"),
            Self::OtherName => out.write_str("it has those words in another name, order or amount"),
            Self::Opposite(word) => write!(out, "it says the opposite of {word:?}"),
            Self::Partial => out.write_str("its label does only a part of what is described"),
            Self::Excluded => out.write_str("the description excludes it"),
            Self::Kind => out.write_str("it is another kind of field"),
            Self::State => out.write_str("it is not in the state described"),
            Self::Position => out.write_str("it is not at the position described"),
            Self::Region => out.write_str("it is in another part of the page"),
            Self::Relabelled(word) => write!(out, "its label no longer says {word:?}"),
            Self::Twins(ids) => write!(out, "{} elements fit as well as it does", ids.len()),
        }
    }
}

/// Who proposes an element, as far as that changes what can be asked of it.
#[derive(Clone, Copy)]
pub enum Claim<'a> {
    /// The ranker or a model has read the description.
    Read,
    /// It is a part of the page whose label is the description word for word, and no other part has that label.
    Named,
    /// The ranker read the description on an earlier page, and does not vouch for it on this one, so any doubt counts.
    Stored(&'a Former),
    /// A model did. What held then must hold now, as for a pin.
    StoredChoice(&'a Former),
    /// A person chose it. The description may be any name that they like, so only what held then must hold now.
    Pinned(&'a Former),
}

/// How certain an objection must be to count.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Bar {
    Hint,
    Fact,
}

/// What a stored element had when it was stored.
#[derive(Debug, Default)]
pub struct Former {
    /// Its label, unless its destination vouches for it whatever it is called now.
    pub label: String,
    /// The words of the description that it or its context had.
    pub texts: Vec<String>,
}

/// The gate for a description in prose. The list holds one element, unless all were asked for.
pub fn verify(matcher: &Matcher, ids: &[NodeId], claim: Claim) -> Result<Verified, Objection> {
    let mut ids = ids.to_vec();
    ids.sort_unstable();
    ids.dedup();
    if ids.is_empty() || !ids.iter().all(|&id| matcher.is_allowed(id)) {
        return Err(Objection::NotAllowed);
    }
    for &id in ids.iter().take(MOST_JUDGED) {
        let one = matcher.evidence(id);
        let objection = match claim {
            Claim::Named => {
                literal::objection(matcher, &one, Bar::Hint).filter(|objection| *objection == Objection::OtherName)
            }
            Claim::Read => objection(matcher, &one),
            Claim::Stored(former) => doubt(matcher, &one).or_else(|| contrary::relabelled(matcher, &one, former)),
            Claim::StoredChoice(former) => objection(matcher, &one).or_else(|| change(matcher, &one, former)),
            Claim::Pinned(former) => change(matcher, &one, former),
        };
        if let Some(objection) = objection {
            return Err(objection);
        }
        // What does not show is only ever refused, whichever of its twins it is.
        let is_given = matcher.page.is_visible(id) || matches!(matcher.ask.action, Action::Inspect | Action::Upload);
        let twins = match claim {
            Claim::Named | Claim::Pinned(_) => continue,
            _ if !is_given || matcher.ask.all || twins::may_tell_apart(matcher, &one) => continue,
            Claim::Stored(_) => twins::of(matcher, &one),
            Claim::Read | Claim::StoredChoice(_) => twins::beyond_doubt(matcher, &one),
        };
        if twins.len() > 1 {
            return Err(Objection::Twins(twins));
        }
    }
    Ok(Verified(ids))
}

/// The gate for what a CSS selector or an XPath matches, which has no words to check.
pub fn verify_matches(
    page: &Page,
    ids: &[NodeId],
    scope: NodeId,
    banned: &[NodeId],
    all: bool,
) -> Result<Verified, Objection> {
    let mut ids: Vec<NodeId> =
        ids.iter().copied().filter(|&id| page.contains(scope, id) && banned.binary_search(&id).is_err()).collect();
    ids.sort_unstable();
    match ids.len() {
        0 => Err(Objection::NotAllowed),
        2.. if !all => Err(Objection::Twins(ids)),
        _ => Ok(Verified(ids)),
    }
}

/// The first thing about this element alone that hints against it, be it a fact or not. The ranker weighs it.
pub fn doubt(matcher: &Matcher, one: &Evidence) -> Option<Objection> {
    contrary::objection(matcher, one, Bar::Hint).or_else(|| literal::objection(matcher, one, Bar::Hint))
}

/// The first fact about this element alone that speaks against it.
pub fn objection(matcher: &Matcher, one: &Evidence) -> Option<Objection> {
    contrary::objection(matcher, one, Bar::Fact).or_else(|| literal::objection(matcher, one, Bar::Fact))
}

/// What the description named when the element was stored, and is now gone.
fn change(matcher: &Matcher, one: &Evidence, former: &Former) -> Option<Objection> {
    literal::lost(matcher, one, former).or_else(|| contrary::relabelled(matcher, one, former))
}

/// The words of the description that the element or its context has, for a pin to be held to later.
pub fn grounds(matcher: &Matcher, id: NodeId) -> Vec<String> {
    literal::grounds(matcher, &matcher.evidence(id))
}
