//! One description on one page, with what the cache holds about it.

use std::{
    cell::OnceCell,
    ops::Deref,
    sync::{Arc, OnceLock},
};

use super::request::{Visit, scope::Scope, uncached};
use crate::{
    cache::{Entry, Kind, Record, Stamp, Topic, normal_form},
    error::Result,
    evidence::{Ask, Matcher},
    identity::{Follows, Scene, Sighting},
    page::{NodeId, Page, ROOT, widgets::same_effect},
    proto::{Action, Question},
    rank::{self, Binding, Ranking, scorer::Scorer},
    selector::{Reading, matched_in_browser},
    verify::{self, Claim, Objection, Verified},
};

/// With more banned elements than this, the page is not searched for others that do the same.
const MOST_COMPARED: usize = 50;

pub enum Subject {
    /// With its variables filled in.
    Prose(String),
    /// What a selector matches.
    Matches(Vec<NodeId>),
}

pub struct Case {
    pub visit: Arc<Visit>,
    pub topic: Topic,
    pub subject: Subject,
    pub action: Action,
    pub all: bool,
    pub scope: Scope,
    pub record: Record,
    /// Unset unless the record came from the store.
    pub stamp: Option<Stamp>,
    pub banned: Vec<NodeId>,
    pub warnings: Vec<String>,
    ranking: OnceLock<Ranking>,
}

impl Case {
    pub fn open(visit: &Arc<Visit>, question: &Question, scope: Scope) -> Result<Self> {
        let (page, request) = (&visit.held.page, &visit.request);
        let syntax = if scope.is_sought { Default::default() } else { request.syntax() };
        let subject = match Reading::of(&question.description, syntax, &request.variables, page)? {
            Reading::Prose(text) => Subject::Prose(text),
            Reading::Selector(selector) => {
                let mut ids = selector.select(page, scope.node)?;
                match matched_in_browser(page, &question.description, scope.node) {
                    Some(live) if !live.is_empty() => ids = live,
                    Some(_) => ids.retain(|&id| page.root(id) != ROOT),
                    None => {}
                }
                Subject::Matches(ids)
            }
        };
        let is_used = |name: &String| {
            [&question.description, &question.within].iter().any(|text| text.contains(&format!("%{name}%")))
        };
        let mut variables = request.variables.clone();
        variables.retain(|name, _| is_used(name));
        variables.values_mut().filter(|value| !value.is_ascii()).for_each(|value| *value = normal_form(value));
        let topic = Topic {
            namespace: request.namespace.clone(),
            origin: visit.address.origin.clone(),
            route: visit.address.route.clone(),
            description: normal_form(&question.description),
            variables,
        };
        let mut case = Self {
            visit: visit.clone(),
            record: Record::empty(&topic),
            topic,
            subject,
            action: question.action(),
            all: question.all,
            scope,
            stamp: None,
            banned: Vec::new(),
            warnings: visit.warnings.clone(),
            ranking: OnceLock::new(),
        };
        match (&visit.store, &visit.grant.fixtures) {
            (Some((cache, _)), _) => match cache.read(&case.topic) {
                Ok((record, stamp)) => {
                    (case.topic, case.record, case.stamp) = (record.topic.clone(), record, Some(stamp))
                }
                Err(error) => case.warnings.push(uncached(&error)),
            },
            (_, Some(fixtures)) if visit.held.partial.is_none() => case.record = fixtures.read(&case.topic).0,
            _ => {}
        }
        case.banned = case.find_banned();
        Ok(case)
    }

    /// The elements that were reported wrong, and whatever does the same.
    fn find_banned(&self) -> Vec<NodeId> {
        let (page, scene) = (self.page(), Scene { scope: ROOT, ..self.scene() });
        let mut banned = Vec::new();
        for ban in self.record.entries.iter().filter(|entry| entry.kind == Kind::Ban) {
            let follows = if ban.follows == Follows::Position { Follows::Content } else { ban.follows };
            for print in ban.elements.chunk_by(|one, other| one.traits == other.traits).map(|alike| &alike[0]) {
                match print.recognise(scene, follows) {
                    Sighting::One(id) => banned.push(id),
                    Sighting::Several(ids) => banned.extend(ids),
                    Sighting::Nothing => banned.extend((!ban.all).then(|| print.heal(scene)).flatten()),
                }
            }
        }
        banned.sort_unstable();
        banned.dedup();
        if banned.is_empty() || banned.len() > MOST_COMPARED {
            return banned;
        }
        let elements = page.descendants(self.scope.node).filter(|&id| page.is_element(id));
        elements.filter(|&id| banned.iter().any(|&wrong| same_effect(page, wrong, id))).collect()
    }

    /// Records of the same description on the site's other routes.
    pub fn elsewhere(&self) -> Vec<Record> {
        match (&self.visit.store, &self.visit.grant.fixtures) {
            // Without them there is only a miss, and the write that follows reports the fault.
            (Some((cache, _)), _) if self.stamp.is_some() => cache.read_elsewhere(&self.topic).unwrap_or_default(),
            (_, Some(fixtures)) if self.visit.held.partial.is_none() => fixtures.read(&self.topic).1,
            _ => Vec::new(),
        }
    }

    pub fn page(&self) -> &Page {
        &self.visit.held.page
    }

    pub fn scene(&self) -> Scene<'_> {
        let Visit { held, address, .. } = &*self.visit;
        Scene { page: &held.page, inventory: &held.inventory, address, scope: self.scope.node }
    }

    pub fn ask(&self) -> Ask<'_> {
        let description = match &self.subject {
            Subject::Prose(text) => text,
            Subject::Matches(_) => &self.topic.description,
        };
        Ask { description, action: self.action, scope: self.scope.node, all: self.all, banned: &self.banned }
    }

    /// It shows, and is the kind that the action needs. A disabled element is still the one described.
    pub fn is_at_hand(&self, id: NodeId) -> bool {
        let page = self.page();
        (page.is_visible(id) || self.action == Action::Upload) && page.wrong_kind(id, self.action).is_none()
    }

    pub fn asks_like(&self, entry: &Entry) -> bool {
        (&entry.within, entry.action, entry.all) == (&self.scope.name, self.action, self.all)
    }

    pub fn layout(&self) -> String {
        format!("{:016x}", self.page().structure_hash())
    }

    /// Stands for what the page says. The page's own hash passes over the digits of clocks, so those that the
    /// description holds are counted here.
    pub fn content(&self) -> String {
        let page = self.page();
        let numbers = self.ask().description.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty());
        let mentions = |number: &str| {
            let holds =
                |&words: &NodeId| page.raw_text(words).split(|c: char| !c.is_ascii_digit()).any(|run| run == number);
            page.words_in(self.scope.node).filter(holds).count() as u64
        };
        let hash = numbers.take(8).fold(page.content_hash(), |hash, number| hash.rotate_left(8) ^ mentions(number));
        format!("{hash:016x}")
    }
}

/// A case while it is being worked on. The description is read once, and only if a stage needs it.
pub struct Search<'a> {
    case: &'a Case,
    matcher: OnceCell<Matcher<'a>>,
}

impl Deref for Search<'_> {
    type Target = Case;

    fn deref(&self) -> &Case {
        self.case
    }
}

impl<'a> Search<'a> {
    pub fn new(case: &'a Case) -> Self {
        Self { case, matcher: OnceCell::new() }
    }

    pub fn matcher(&self) -> &Matcher<'a> {
        self.matcher.get_or_init(|| Matcher::new(self.case.page(), self.case.visit.held.catalog(), self.case.ask()))
    }

    pub fn ranking(&self) -> &Ranking {
        self.ranking.get_or_init(|| rank::rank(self.matcher(), Scorer::built_in()))
    }

    pub fn shortlist(&self, most: usize) -> Vec<NodeId> {
        rank::shortlist(self.matcher(), self.ranking(), most)
    }

    /// The way to the gate, for every stage.
    pub fn verify(&self, ids: &[NodeId], claim: Claim) -> std::result::Result<Verified, Objection> {
        match self.subject {
            Subject::Prose(_) => verify::verify(self.matcher(), ids, claim),
            Subject::Matches(_) => verify::verify_matches(self.page(), ids, self.scope.node, &self.banned, self.all),
        }
    }

    /// What the description follows, and the text nodes around the element that it names.
    pub fn binding(&self, id: NodeId) -> (Follows, Vec<NodeId>) {
        match rank::binding(self.matcher(), id) {
            Binding::Content(named) => (Follows::Content, named),
            Binding::Position => (Follows::Position, Vec::new()),
            Binding::Label(named) => (Follows::Label, named),
        }
    }
}
