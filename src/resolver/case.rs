//! One description on one page, with what the cache holds about it.

use std::{
    cell::OnceCell,
    ops::Deref,
    sync::{Arc, OnceLock},
};

use super::request::{Visit, scope::Scope, uncached, variables};
use crate::{
    cache::{Entry, Kind, Record, Stamp, Template, Topic, normal_form},
    error::Result,
    evidence::{Ask, Matcher},
    identity::{Follows, Scene, Sighting},
    page::{NodeId, Page, ROOT, widgets::same_effect},
    proto::{Action, Question},
    rank::{self, Binding, Ranking, scorer::Scorer},
    selector::{Reading, Variables, matched_in_browser},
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
    /// Those that it uses.
    pub variables: Variables,
    pub template: Template,
    pub action: Action,
    pub all: bool,
    pub scope: Scope,
    /// With the entries that hold for these variables, filled in.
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
        let variables = variables::used(question, &request.variables);
        let template = variables::template(question, &variables, matches!(subject, Subject::Prose(_)));
        let topic = Topic {
            namespace: request.namespace.clone(),
            origin: visit.address.origin.clone(),
            route: template.values.blank(&visit.address.route, ":id").into(),
            description: normal_form(&question.description),
            variables: Variables::new(),
        };
        let mut case = Self {
            visit: visit.clone(),
            record: Record::empty(&topic),
            topic,
            subject,
            variables,
            template,
            action: question.action(),
            all: question.all,
            scope,
            stamp: None,
            banned: Vec::new(),
            warnings: visit.warnings.clone(),
            ranking: OnceLock::new(),
        };
        if let Err(error) = case.read_record() {
            case.warnings.push(uncached(&error));
        }
        case.banned = case.find_banned();
        Ok(case)
    }

    /// Release 0.1.0 kept a record for each set of values. Where one exists, it is still the record for those.
    fn read_record(&mut self) -> Result<()> {
        let Visit { store, grant, held, address, .. } = &*self.visit;
        let by_values =
            || Topic { route: address.route.clone(), variables: self.variables.clone(), ..self.topic.clone() };
        let topics = (!self.variables.is_empty()).then(by_values).into_iter().chain([self.topic.clone()]);
        for topic in topics {
            let is_last = topic.variables.is_empty();
            let found = match (store, &grant.fixtures) {
                (Some((cache, _)), _) => {
                    let (record, stamp) = cache.read(&topic)?;
                    (is_last || stamp.is_some()).then_some((record, Some(stamp)))
                }
                (_, Some(fixtures)) if held.partial.is_none() => {
                    let (record, elsewhere) = fixtures.read(&topic);
                    (is_last || !record.entries.is_empty() || !elsewhere.is_empty()).then_some((record, None))
                }
                _ => None,
            };
            if let Some((mut record, stamp)) = found {
                self.template.open(&mut record, &held.page);
                (self.topic, self.record, self.stamp) = (record.topic.clone(), record, stamp);
                break;
            }
        }
        Ok(())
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
        let mut records = match (&self.visit.store, &self.visit.grant.fixtures) {
            // Without them there is only a miss, and the write that follows reports the fault.
            (Some((cache, _)), _) if self.stamp.is_some() => cache.read_elsewhere(&self.topic).unwrap_or_default(),
            (_, Some(fixtures)) if self.visit.held.partial.is_none() => fixtures.read(&self.topic).1,
            _ => Vec::new(),
        };
        records.iter_mut().for_each(|record| self.template.open(record, self.page()));
        records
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
