//! What an element and its context say of a description. It only observes: the gate draws facts from this evidence,
//! and the ranker weighs it.

pub mod context;
pub mod kind;
pub mod ordinal;
pub mod owners;
mod place;
pub mod profile;
pub mod purpose;
pub mod subject;
pub mod values;
mod wording;

use std::sync::OnceLock;

use context::{Context, Near};
use kind::Kind;
use ordinal::{Count, Counter};
use profile::{Origin, Profile};
use purpose::Groups;
use smallvec::SmallVec;
use wording::Wording;

use crate::{
    page::{Attr, NodeId, Page, index::Index},
    proto::Action,
    query::{Query, State, Term, Verb, term::quality},
};

/// What is worked out once about a page, for every description.
pub struct Catalog {
    pub index: Index,
    profiles: Vec<OnceLock<Box<Profile>>>,
    groups: OnceLock<Groups>,
    subject: OnceLock<subject::Subject>,
}

impl Catalog {
    pub fn new(page: &Page) -> Self {
        let profiles = std::iter::repeat_with(OnceLock::new).take(page.node_count()).collect();
        Self { index: Index::new(page), profiles, groups: OnceLock::new(), subject: OnceLock::new() }
    }

    pub fn subject(&self, page: &Page) -> &subject::Subject {
        self.subject.get_or_init(|| subject::Subject::new(page))
    }

    pub fn groups(&self, page: &Page) -> &Groups {
        self.groups.get_or_init(|| Groups::new(page, &self.index))
    }
}

/// What is asked of a page.
#[derive(Debug, Clone, Copy, Default)]
pub struct Ask<'a> {
    /// Prose, with its variables filled in.
    pub description: &'a str,
    pub action: Action,
    pub scope: NodeId,
    pub all: bool,
    pub banned: &'a [NodeId],
}

/// How an element accounts for one term.
#[derive(Debug, Clone, Default)]
pub struct Support {
    /// The best that the element itself has, by quality and trust.
    pub own: f32,
    /// Where that is; `None` if it is implied.
    pub origin: Option<Origin>,
    pub by_origin: [f32; Origin::COUNT],
    pub implied: f32,
    pub near: Option<Near>,
}

impl Support {
    /// The best quality in what people read of it.
    pub fn shown(&self) -> f32 {
        self.by_origin[..=Origin::Hint as usize].iter().copied().fold(0.0, f32::max)
    }

    pub fn around(&self) -> f32 {
        self.near.as_ref().map_or(0.0, Near::strength)
    }

    pub fn total(&self) -> f32 {
        self.own.max(self.around())
    }

    /// Where its context has the term, if that is close enough to say which element is meant.
    pub fn bearing(&self) -> Option<&Near> {
        self.near.as_ref().filter(|near| near.bears())
    }
}

pub struct Evidence {
    pub id: NodeId,
    pub kind: Kind,
    /// It shows, and is the kind that the action needs. A disabled element is still the one described.
    pub is_usable: bool,
    /// One per term.
    pub supports: SmallVec<Support, 4>,
    pub wording: Wording,
    /// How well it is the kind that the description names.
    pub kind_fit: Option<f32>,
    pub place_fit: Option<f32>,
    /// The share of the texts that it borrows words from that the description accounts for.
    pub anchor_precision: f32,
    pub is_on_side: Option<bool>,
    pub count: Count,
}

/// One description being matched against one page.
pub struct Matcher<'a> {
    pub page: &'a Page,
    pub catalog: &'a Catalog,
    pub index: &'a Index,
    pub ask: Ask<'a>,
    pub query: Query,
    pub counter: Counter,
    context: Context,
}

impl<'a> Matcher<'a> {
    pub fn new(page: &'a Page, catalog: &'a Catalog, ask: Ask<'a>) -> Self {
        let mut query = Query::read(ask.description, page, &catalog.index);
        query.verb = match ask.action {
            Action::Fill => Some(Verb::Fill),
            Action::Select | Action::Check | Action::Upload => Some(Verb::Pick),
            Action::Click => query.verb.or(Some(Verb::Click)),
            _ => query.verb,
        };
        let context = Context::new(page, &query);
        Self { page, catalog, index: &catalog.index, ask, query, counter: Counter::default(), context }
    }

    pub fn profile(&self, id: NodeId) -> &'a Profile {
        self.catalog.profiles[id as usize].get_or_init(|| Box::new(Profile::new(self.page, self.catalog, id)))
    }

    /// It is an element in the scope, and is not banned.
    pub fn is_allowed(&self, id: NodeId) -> bool {
        self.page.descendants(self.ask.scope).contains(&id)
            && self.page.is_element(id)
            && !self.ask.banned.contains(&id)
    }

    pub fn is_usable(&self, id: NodeId) -> bool {
        (self.page.is_visible(id) || self.ask.action == Action::Upload)
            && self.page.wrong_kind(id, self.ask.action).is_none()
    }

    /// Whether it is checked or selected as the description says, if it says.
    pub fn is_in_state(&self, id: NodeId) -> bool {
        let page = self.page;
        self.query.state.is_none_or(|state| {
            let is_on = match page.attr(id, Attr::AriaSelected) {
                Some(selected) => selected == "true",
                None if page.is_field(id) => page.is_checked(id),
                None => page.is_checked(id) || page.lineage(id).take(2).any(|node| page.is_marked_current(node)),
            };
            is_on == (state != State::Off)
        })
    }

    /// Every place outside the element, and near it, that has the term.
    pub fn occurrences(&self, at: usize, id: NodeId) -> SmallVec<Near, 8> {
        self.context.occurrences(self, at, id)
    }

    /// The nearest of them for a first impression, which does not ask whose it is.
    pub fn roughly_near(&self, at: usize, id: NodeId) -> Option<Near> {
        self.context.roughly_near(self, at, id)
    }

    pub fn evidence(&self, id: NodeId) -> Evidence {
        let (query, profile) = (&self.query, self.profile(id));
        let support = |(at, term): (usize, &Term)| {
            let own = own_support(term, profile);
            let needs_more = term.is_required() && (term.segment > 0 || own.own < quality::INFLECTED);
            let near = needs_more.then(|| self.occurrences(at, id).into_iter().max_by(context::by_merit)).flatten();
            Support { near, ..own }
        };
        let supports: SmallVec<Support, 4> = query.terms.iter().enumerate().map(support).collect();
        let borrowed = || {
            let lacked = query.wanted().filter(|(at, _)| supports[*at].shown() < quality::SYNONYM);
            lacked.filter_map(|(at, _)| Some((at, supports[at].near.as_ref().filter(|near| near.strength() > 0.0)?)))
        };
        let precision = |(_, near): (usize, &Near)| {
            // A word counts for a name that has it, even if an address that echoes it stands nearer.
            let is_in_it = |at: usize| {
                let hits = &query.terms[at].hits;
                hits.get(hits.partition_point(|(hit, _)| hit.node < near.node))
                    .is_some_and(|(hit, fit)| hit.node == near.node && *fit == quality::SAME)
            };
            let same = borrowed().filter(|&(at, other)| other.node == near.node || is_in_it(at));
            let words =
                same.map(|(at, _)| query.terms[at].forms[0].iter().filter(|token| !token.is_stop).count().max(1));
            (words.sum::<usize>() as f32 / f32::from(near.length.max(1))).min(1.0)
        };
        let side =
            |(at, near): (usize, &Near)| self.is_on_side(query.segments[query.terms[at].segment].relation?, id, near);
        Evidence {
            id,
            kind: profile.kind,
            is_usable: self.is_usable(id),
            wording: wording::wording(query, profile),
            kind_fit: query.want().map(|want| match profile.kind {
                _ if want.is_container() && kind::is_part(want, self.page, id) => 1.0,
                Kind::Container if !profile.looks.in_header => 0.2,
                own => kind::fit(want, own, profile.looks),
            }),
            place_fit: self.places_fit(id),
            anchor_precision: borrowed().map(precision).fold(0.0, f32::max),
            is_on_side: borrowed().find_map(side),
            count: self.counter.count(self, id, borrowed()),
            supports,
        }
    }
}

/// What the element itself has of a term.
pub fn own_support(term: &Term, profile: &Profile) -> Support {
    let mut support = Support::default();
    if let Some(date) = term.date {
        support.own = if profile.date.is_some_and(|own| own.agrees_with(date)) { quality::SAME } else { 0.0 };
        (support.by_origin[Origin::Name as usize], support.origin) = (support.own, Some(Origin::Name));
        return support;
    }
    // The 3 of `col-3` is no number of the element's.
    let is_small_number = term.forms[0][0].is_number && term.text.len() <= 2;
    for said in profile
        .phrases
        .iter()
        .filter(|said| !(is_small_number && matches!(said.origin, Origin::Class | Origin::Wrapper)))
    {
        let (quality, best) = (term.fit(&said.phrase).quality, &mut support.by_origin[said.origin as usize]);
        *best = best.max(quality);
        if quality * said.origin.trust() > support.own {
            (support.own, support.origin) = (quality * said.origin.trust(), Some(said.origin));
        }
    }
    for &(concept, strength) in &profile.implied {
        let quality = if term.concepts.contains(&concept) {
            1.0
        } else {
            quality::NEAR * f32::from(term.near.contains(&concept))
        };
        support.implied = support.implied.max(quality * strength);
    }
    if support.implied > support.own {
        (support.own, support.origin) = (support.implied, None);
    }
    support
}
