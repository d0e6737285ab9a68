//! Pin: a person says which element a description names.

use std::sync::Arc;

use crate::{
    cache::{Kind, namespace_or_default},
    error::{Error, Result},
    proto::{Mode, PinRequest, PinResponse, Question, ResolveRequest},
    resolver::{
        Resolver,
        case::{Case, Search},
        learn,
        request::{Visit, pages, validate},
        response::element::Presenter,
    },
    selector::{LONGEST, Reading},
};

impl Resolver {
    pub async fn pin(&self, request: PinRequest) -> Result<PinResponse> {
        if self.0.policy.mode == Mode::Replay {
            return Err(self.0.policy.mode_mismatch("a pin is a write"));
        }
        if request.mode() == Mode::Replay {
            return Err(Error::invalid("a pin is a write, and replay mode makes none; use another mode"));
        }
        let PinRequest { url, description, page, selector, within, variables, namespace, mode, chain } = request;
        let namespace = namespace_or_default(&namespace).to_owned();
        let shared = ResolveRequest { url, variables, namespace, mode, chain, ..Default::default() };
        let question = Question { description, within, ..Default::default() };
        validate(&shared, std::slice::from_ref(&question), &self.0.limits)?;
        self.0.limits.check_description("selector", &selector)?;
        let source = pages::whole_source(page)?;
        let visit = self
            .off_runtime(move |inner| {
                let (held, grant) = (inner.pages.load(&shared.namespace, source, None)?, inner.policy.grant(&shared)?);
                Visit::new(held, shared, grant, Some(&inner.cache)).map(Arc::new)
            })
            .await?;
        let scope = self.scopes(&visit, [question.within.as_str()].into_iter()).await?.swap_remove(0);
        let scope = scope.map_err(|refusal| match *refusal {
            Ok(refusal) => Error::invalid(format!("nothing was pinned: {}", refusal.reason)),
            Err(error) => error,
        })?;
        self.off_runtime(move |inner| {
            let case = Case::open(&visit, &question, scope)?;
            let id = match Reading::selector(&selector)?.select(case.page(), case.scope.node)?[..] {
                [id] => id,
                ref ids => {
                    let count = ids.len();
                    return Err(Error::invalid(format!(
                        "the selector matches {count} elements; a pin needs exactly one"
                    )));
                }
            };
            if case.banned.contains(&id) {
                return Err(Error::invalid(
                    "this element was reported wrong for this description; an admin can run `selectord cache lift`",
                ));
            }
            let element = Presenter::new(&visit.held).present_plain(id).ok_or_else(|| {
                Error::limit(format!("no selector of at most {LONGEST} characters matches the element alone"))
            })?;
            let entry =
                learn::entry(&Search::new(&case), Kind::Pin, &[id]).expect("one element of a whole page is kept");
            let entry = case.template.seal(entry);
            let entry_id = inner.cache.edit_durably(&case.topic, |record| Ok(record.pin(entry.clone())))?;
            Ok(PinResponse { entry_id: entry_id.to_string(), element: Some(element), digest_id: visit.held.id.clone() })
        })
        .await
    }
}
