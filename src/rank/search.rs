//! One description being matched against one page.

use super::{
    Ask,
    context::Reach,
    evidence::Evidence,
    grammar::{State, Verb},
    index::Index,
    kind::{Kind, Want},
    ordinal::Counter,
    profile::Profile,
    query::Query,
    scorer::Scorer,
    term::Term,
    veto::Veto,
};
use crate::{
    page::{Attr, NodeId, Page},
    proto::Action,
};

pub struct Search<'a> {
    pub page: &'a Page,
    pub index: &'a Index,
    pub ask: Ask<'a>,
    pub query: Query,
    /// For each term, the headings that hold it.
    pub reaches: Vec<Vec<Reach>>,
    pub counter: Counter,
}

impl<'a> Search<'a> {
    pub fn new(page: &'a Page, index: &'a Index, ask: Ask<'a>) -> Self {
        let mut query = Query::read(ask.description, index);
        query.verb = match ask.action {
            Action::Fill => Some(Verb::Fill),
            Action::Select | Action::Check | Action::Upload => Some(Verb::Pick),
            Action::Click => query.verb.or(Some(Verb::Click)),
            _ => query.verb,
        };
        let mut search = Self { page, index, ask, query, reaches: Vec::new(), counter: Counter::default() };
        search.reaches = search.query.terms.iter().map(|term| search.headings_with(term)).collect();
        search
    }

    pub fn profile(&self, id: NodeId) -> &'a Profile {
        self.index.profile(self.page, id)
    }

    /// The terms that an element must account for, with their numbers.
    pub fn required(&self) -> impl Iterator<Item = (usize, &Term)> + Clone {
        let is_wanted = |term: &Term| term.is_required() && !self.query.segments[term.segment].is_excluded;
        self.query.terms.iter().enumerate().filter(move |(_, term)| is_wanted(term))
    }

    pub fn is_allowed(&self, id: NodeId) -> bool {
        self.page.descendants(self.ask.scope).contains(&id)
            && self.page.is_element(id)
            && !self.ask.banned.contains(&id)
            && self.is_in_state(id)
    }

    /// Whether it is checked or selected as the description says, if it says.
    pub fn is_in_state(&self, id: NodeId) -> bool {
        let page = self.page;
        self.query.state.is_none_or(|state| {
            let is_marked = |node| {
                page.attr(node, Attr::AriaCurrent).is_some_and(|current| current != "false")
                    || page.classes(node).any(|class| matches!(class, "active" | "current" | "selected"))
            };
            let is_on = match page.attr(id, Attr::AriaSelected) {
                Some(selected) => selected == "true",
                None if page.is_field(id) => page.is_checked(id),
                None => page.is_checked(id) || page.lineage(id).take(2).any(is_marked),
            };
            page.is_control(id) && is_on == (state != State::Off)
        })
    }

    /// It shows, and is the kind that the action needs. A disabled element is still the one described.
    pub fn is_usable(&self, id: NodeId) -> bool {
        (self.page.is_visible(id) || self.ask.action == Action::Upload)
            && self.page.wrong_kind(id, self.ask.action).is_none()
    }

    /// Whether plain text can be what is meant.
    pub fn may_be_read(&self) -> bool {
        let is_control = |want: Want| want.fit(Kind::Text, Default::default()) < 0.2 && !want.is_container();
        !self.query.want().is_some_and(is_control) && self.query.verb != Some(Verb::Fill)
    }

    /// The candidates and `others`, each with its features.
    pub fn weighed(&self, others: &[NodeId]) -> Vec<Evidence> {
        let mut ids = self.gather();
        ids.extend(others);
        ids.sort_unstable();
        ids.dedup();
        let mut candidates: Vec<Evidence> = ids.into_iter().map(|id| self.evidence(id)).collect();
        self.veto_the_outdone(&mut candidates);
        self.fill_features(&mut candidates);
        candidates
    }

    /// The usable ones first, each part best first.
    pub fn scored(&self, scorer: &Scorer, others: &[NodeId]) -> Vec<Evidence> {
        let mut candidates = self.weighed(others);
        candidates.iter_mut().for_each(|one| one.score = scorer.score(&one.features));
        candidates.sort_by(|one, other| other.is_usable.cmp(&one.is_usable).then(other.score.total_cmp(&one.score)));
        // "None of them" scores 0.
        let is_rival = |one: &&Evidence| {
            one.is_usable && !matches!(one.veto, Some(Veto::Covered | Veto::Longer | Veto::Label | Veto::Outdone))
        };
        let total = 1.0 + candidates.iter().filter(is_rival).map(|one| one.score.exp()).sum::<f32>();
        for one in &mut candidates {
            one.probability = one.score.exp() / if is_rival(&&*one) { total } else { total + one.score.exp() };
        }
        candidates
    }
}
