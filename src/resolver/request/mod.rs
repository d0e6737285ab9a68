//! What a request brings before any description is read: its page, its scope, and what it is allowed.

pub mod memo;
pub mod pages;
pub mod policy;
pub mod scope;
pub mod variables;

use std::sync::Arc;

use parking_lot::Mutex;

use self::{pages::Held, policy::Grant};
use crate::{
    cache::{Cache, Epoch},
    error::{Error, Result},
    limits::Limits,
    model::outline::Outline,
    page::{NodeId, url::Address},
    proto::{Action, Question, ResolveRequest},
    text::template::Values,
};

const MOST_CANDIDATES: u32 = 100;
const MOST_VARIABLES: usize = 100;

/// What the descriptions of one request share.
pub struct Visit {
    pub held: Arc<Held>,
    pub address: Address,
    pub grant: Grant,
    /// Without its page.
    pub request: ResolveRequest,
    /// Unset when the store is not used: in replay, for a partial page, and while it is down.
    pub store: Option<(Arc<Cache>, Epoch)>,
    pub warnings: Vec<String>,
    /// Each with its scope and values.
    pub outlines: Mutex<Vec<(NodeId, Values, Arc<Outline>)>>,
}

impl Visit {
    pub fn new(held: Arc<Held>, request: ResolveRequest, grant: Grant, cache: Option<&Arc<Cache>>) -> Result<Self> {
        let mut warnings = Vec::new();
        let store = cache.filter(|_| grant.fixtures.is_none() && held.partial.is_none()).and_then(|cache| {
            let epoch = cache.epoch(&request.namespace).map_err(|error| warnings.push(uncached(&error)));
            Some((cache.clone(), epoch.ok()?))
        });
        Ok(Self {
            address: Address::parse(&request.url)?,
            held,
            grant,
            request,
            store,
            warnings,
            outlines: Mutex::default(),
        })
    }

    /// Descriptions with the same scope and values share one, and so can share a prompt.
    pub fn outline(&self, scope: NodeId, values: &Values) -> Arc<Outline> {
        let mut outlines = self.outlines.lock();
        if let Some((.., outline)) = outlines.iter().find(|known| (known.0, &known.1) == (scope, values)) {
            return outline.clone();
        }
        let outline = Arc::new(Outline::new(&self.held.page, scope, values));
        outlines.push((scope, values.clone(), outline.clone()));
        outline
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
