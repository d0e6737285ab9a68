//! A case as the models see it. They propose; here each proposal must prove unique, usable, in scope, and in keeping
//! with the description.

use std::{fmt::Write, sync::OnceLock};

use super::{refusal, stored::Traces};
use crate::{
    cache::Kind,
    model::{self, Answer, ElementId, Proposal},
    page::{Attr, NodeId, url, widgets::same_effect},
    proto::{Action, Source},
    resolver::{
        case::{Case, Search},
        decision::{Decision, Finding},
        learn,
    },
    selector::Reading,
    text::{clip, shape::generated, squeeze},
    verify::{Claim, Objection},
};

pub struct Inquiry {
    pub case: Case,
    traces: Traces,
    /// The first proposal that was refused only for being hidden. The model has then said which element it means, and
    /// what it proposes next is a second guess, unless it is the same control in another place.
    hidden: OnceLock<NodeId>,
    /// The first proposal that was refused for being of the wrong kind.
    unfit: OnceLock<NodeId>,
}

impl Inquiry {
    pub fn new(case: Case, traces: Traces) -> Self {
        Self { case, traces, hidden: OnceLock::new(), unfit: OnceLock::new() }
    }

    pub fn conclude(&self, search: &Search, Answer { finding, model, attempts, usage }: Answer) -> Decision {
        let tokens = usage.prompt_tokens.saturating_add(usage.completion_tokens);
        let decision = |finding| Decision {
            model: model.clone(),
            tokens,
            attempts,
            usage: Some(usage),
            ..Decision::new(finding, Source::Model)
        };
        let rejected = || Finding::Unsure("every element that a model proposed failed verification".into());
        let verified = |ids: &[NodeId]| search.verify(ids, Claim::Read).map_or_else(|_| rejected(), Finding::Elements);
        let refused = match (finding, self.hidden.get().or(self.unfit.get())) {
            (model::Finding::Elements(ids), _) => {
                let entry = learn::entry(search, Kind::Model, &ids).map(|entry| entry.answered_by(&model, tokens));
                return decision(verified(&ids)).teaching(entry);
            }
            (model::Finding::Twins(ids), _) => Finding::Twins(ids),
            (_, Some(&id)) => verified(&[id]),
            (model::Finding::Nothing, _) => refusal::nothing_found(search, "the model found no element that fits"),
            (model::Finding::OnlyRejected, _) => rejected(),
        };
        self.traces.explain(search, refusal::remember(search, decision(refused)))
    }

    fn elements(&self, proposal: &Proposal) -> Result<Vec<NodeId>, String> {
        let case = &self.case;
        let text = match proposal {
            Proposal::Shown(id) => return Ok(vec![*id]),
            Proposal::Selector(_) if case.visit.held.partial.is_some() => {
                return Err("give a number from the list".into());
            }
            Proposal::Selector(text) if text.len() > crate::selector::LONGEST => return Err("it is too long".into()),
            Proposal::Selector(text) => text,
        };
        let matched = Reading::selector(text).and_then(|selector| selector.select(case.page(), case.scope.node));
        match matched.map_err(|error| error.message)? {
            ids if ids.is_empty() || (ids.len() > 1 && !case.all) => Err(format!("matched {}", ids.len())),
            ids => Ok(ids),
        }
    }

    /// The element's twins, if it is acceptable and has any.
    fn accept(&self, case: &Search, id: NodeId) -> Result<Option<Vec<NodeId>>, String> {
        if case.banned.contains(&id) || self.traces.rules_out(case, id) {
            return Err("it is known not to be the one described".into());
        }
        if self.hidden.get().is_some_and(|&meant| !self.is_counterpart(meant, id)) {
            return Err("it is not the same control as the hidden one that was proposed before it".into());
        }
        match case.verify(&[id], Claim::Read) {
            Err(objection) if !matches!(objection, Objection::Twins(_)) => Err(objection.to_string()),
            _ if !case.is_at_hand(id) && case.action != Action::Inspect => {
                let is_right_kind = case.page().wrong_kind(id, case.action).is_none();
                (if is_right_kind { &self.hidden } else { &self.unfit }).get_or_init(|| id);
                Err(case
                    .page()
                    .obstacle(id, case.action, "")
                    .map_or_else(String::new, |obstacle| format!("it {obstacle}")))
            }
            Err(Objection::Twins(twins)) => Ok(Some(twins)),
            _ => Ok(None),
        }
    }

    /// It does the same, or has the same name and is not another row's.
    fn is_counterpart(&self, meant: NodeId, id: NodeId) -> bool {
        let page = self.case.page();
        let name = |id| squeeze(&page.caption(id)).to_lowercase();
        let is_other_row = page.row(meant).zip(page.row(id)).is_some_and(|(one, other)| one.is_beside(other));
        same_effect(page, meant, id) || (!name(meant).is_empty() && name(meant) == name(id) && !is_other_row)
    }

    /// Attributes are read by their kind, which keeps typed values out.
    fn line(&self, id: NodeId) -> String {
        let page = self.case.page();
        let (role, caption) = (page.role(id).as_str(), clip(&page.caption(id), 80));
        let mut line = format!("{} {caption:?}", crate::page::role_or_tag(role, page.tag_name(id)));
        let mut add = |name: &str, value: &str| {
            if !value.is_empty() && value != role && value != caption {
                let _ = write!(line, " {name}={}", clip(value, 48));
            }
        };
        let written = |kind| page.attr(id, kind).filter(|value| generated::is_written(value)).unwrap_or_default();
        if page.is_field(id) {
            add("type", page.field_type(id));
            add("name", written(Attr::Name));
            add("placeholder", page.attr(id, Attr::Placeholder).unwrap_or_default());
        }
        if caption.is_empty() {
            let classes = page.subtree(id).take(4).flat_map(|node| page.classes(node));
            add("id", written(Attr::Id));
            add(
                "class",
                &classes.filter(|class| generated::is_lasting_class(class)).take(4).collect::<Vec<_>>().join("."),
            );
        }
        let href = page.attr(id, Attr::Href).filter(|href| url::leads_somewhere(href));
        add("href", &href.map(|href| self.case.visit.address.destination(href)).unwrap_or_default());
        let label = page.value_label(id).filter(|_| !page.is_control(id));
        add("label", &label.map(|label| page.text(label, 60)).unwrap_or_default());
        let state = page.is_disabled(id).then(|| "disabled".to_owned());
        let remarks: Vec<String> =
            state.into_iter().chain(Some(page.context(id)).filter(|text| !text.is_empty())).collect();
        if remarks.is_empty() { line } else { format!("{line} ({})", remarks.join(", ")) }
    }
}

impl model::Inquiry for Inquiry {
    fn description(&self) -> &str {
        self.case.ask().description
    }

    fn action(&self) -> Action {
        self.case.action
    }

    fn wants_all(&self) -> bool {
        self.case.all
    }

    fn shortlist(&self, most: usize) -> Vec<(ElementId, String)> {
        Search::new(&self.case).shortlist(most).into_iter().map(|id| (id, self.line(id))).collect()
    }

    fn verify(&self, proposals: &[Proposal]) -> Result<model::Finding, String> {
        /// Judging an element weighs all its rivals again, so a longer list is not taken on a model's word.
        const MOST_MATCHES: usize = 500;
        let (search, mut ids) = (Search::new(&self.case), Vec::new());
        for proposal in proposals {
            ids.extend(self.elements(proposal)?);
        }
        ids.sort_unstable();
        ids.dedup();
        if let [id] = ids[..] {
            return Ok(self.accept(&search, id)?.map_or(model::Finding::Elements(ids), model::Finding::Twins));
        }
        if !ids.iter().any(|&id| self.case.is_at_hand(id)) {
            ids.first().map(|&first| self.accept(&search, first)).transpose()?;
        }
        ids.retain(|&id| self.case.is_at_hand(id));
        if ids.is_empty() || ids.len() > MOST_MATCHES {
            return Err(format!("matched {} usable elements", ids.len()));
        }
        ids.iter().try_for_each(|&id| {
            self.accept(&search, id).map(drop).map_err(|reason| format!("of {}: {reason}", self.line(id)))
        })?;
        Ok(model::Finding::Elements(ids))
    }
}
