//! One description on one page, with what the cache holds about it.

use std::sync::{Arc, OnceLock};

use super::{pages::Held, scope::Scope, terms::Terms};
use crate::{
    cache::{Cache, Entry, Epoch, Follows, Kind, Record, Scene, Sighting, Stamp, Topic, normal_form},
    error::{Error, Result},
    limits::Limits,
    page::{NodeId, Page, ROOT, url::Address},
    proto::{Action, Question, ResolveRequest},
    rank::{Ask, Binding, Judgement, Ranking, same_effect},
    selector::Reading,
};

const MOST_CANDIDATES: u32 = 100;
const MOST_VARIABLES: usize = 100;
/// With more banned elements than this, the page is not searched for others that do the same.
const MOST_COMPARED: usize = 50;

/// What the descriptions of one request share.
pub struct Visit {
    pub held: Arc<Held>,
    pub address: Address,
    pub terms: Terms,
    /// Without its page.
    pub request: ResolveRequest,
    /// Unset when the store is not used: in replay, for a partial page, and while it is down.
    pub store: Option<(Arc<Cache>, Epoch)>,
    pub warnings: Vec<String>,
}

impl Visit {
    pub fn new(held: Arc<Held>, request: ResolveRequest, terms: Terms, cache: Option<&Arc<Cache>>) -> Result<Self> {
        let mut warnings = Vec::new();
        let store = cache.filter(|_| terms.fixtures.is_none() && held.partial.is_none()).and_then(|cache| {
            let epoch = cache.epoch(&request.namespace).map_err(|error| warnings.push(uncached(&error)));
            Some((cache.clone(), epoch.ok()?))
        });
        Ok(Self { address: Address::parse(&request.url)?, held, terms, request, store, warnings })
    }
}

pub fn uncached(error: &Error) -> String {
    format!("resolved without the cache, its pins or its bans: {error}")
}

/// Refuses a request that is malformed or too large, before any work is done on its page.
pub fn validate(request: &ResolveRequest, questions: &[Question], limits: &Limits) -> Result<()> {
    for Question { description, within, action, .. } in questions {
        if description.trim().is_empty() {
            return Err(Error::invalid("description is empty; say which element, such as \"Sign in button\""));
        }
        limits.check_description("description", description)?;
        limits.check_description("within", within)?;
        Action::try_from(*action).map_err(|_| Error::invalid("action is not one that this daemon knows"))?;
    }
    crate::proto::Mode::try_from(request.mode).map_err(|_| Error::invalid("mode is not one that this daemon knows"))?;
    limits.check_description("option", &request.option)?;
    if request.variables.len() > MOST_VARIABLES {
        return Err(Error::limit(format!("there are more than {MOST_VARIABLES} variables; send those that are used")));
    }
    for (name, value) in &request.variables {
        limits.check_description("a variable's name", name)?;
        limits.check_description("a variable", value)?;
    }
    let mentions = |text: &String| {
        let filled = |(name, value): (&String, &String)| text.matches(&format!("%{name}%")).count() * value.len();
        request.variables.iter().map(filled).sum::<usize>()
    };
    // A short description can repeat a long value.
    if questions.iter().any(|one| mentions(&one.description) + mentions(&one.within) > 8 * limits.description) {
        return Err(Error::limit("the description is too long with its variables filled in; raise limits.description"));
    }
    match request.max_candidates > MOST_CANDIDATES {
        true => Err(Error::limit(format!("max_candidates is above {MOST_CANDIDATES}; ask for fewer"))),
        false => Ok(()),
    }
}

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
            Reading::Selector(selector) => Subject::Matches(selector.select(page, scope.node)?),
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
        match (&visit.store, &visit.terms.fixtures) {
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
            for print in ban.elements.chunk_by(|one, other| one.look == other.look).map(|alike| &alike[0]) {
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
        match (&self.visit.store, &self.visit.terms.fixtures) {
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
        Scene { page: &held.page, survey: &held.survey, address, scope: self.scope.node }
    }

    pub fn ask(&self) -> Ask<'_> {
        let description = match &self.subject {
            Subject::Prose(text) => text,
            Subject::Matches(_) => &self.topic.description,
        };
        Ask { description, action: self.action, scope: self.scope.node, all: self.all, banned: &self.banned }
    }

    pub fn ranking(&self) -> &Ranking {
        self.ranking.get_or_init(|| self.visit.held.ranker().rank(self.page(), self.ask()))
    }

    pub fn shortlist(&self, most: usize) -> Vec<NodeId> {
        match self.ranking().candidates.get(..most) {
            Some(enough) => enough.to_vec(),
            None => self.visit.held.ranker().shortlist(self.page(), self.ask(), most),
        }
    }

    pub fn judge(&self, id: NodeId) -> Judgement {
        self.visit.held.ranker().judge(self.page(), self.ask(), id)
    }

    /// What the description follows, and the text nodes around the element that it names.
    pub fn binding(&self, id: NodeId) -> (Follows, Vec<NodeId>) {
        match self.visit.held.ranker().binding(self.page(), self.ask(), id) {
            Binding::Content(named) => (Follows::Content, named),
            Binding::Position => (Follows::Position, Vec::new()),
            Binding::Label => (Follows::Label, Vec::new()),
        }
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
