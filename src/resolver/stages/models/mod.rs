//! The models' turn. Here each of their proposals is taken to the gate, and their answer is weighed against the
//! ranker's: a model that says something which holds has the last word, and otherwise the ranker's answer stands.

mod brief;

use std::sync::OnceLock;

use super::{
    ranker, refusal, selector,
    stored::{self, Traces},
};
use crate::{
    cache::Kind,
    error::Result,
    model::{self, Answer, Brief, Proposal},
    page::{NodeId, Tag, widgets::same_effect},
    proto::{Action, Source},
    resolver::{
        case::{Case, Search, Subject},
        decision::{Decision, Finding},
        learn,
    },
    selector::{Css, LONGEST, Selector},
    text::{opposite::are_opposed, squeeze},
    verify::{Claim, Objection, Verified},
};

/// A pick that is the ranker's best, with at least this probability, needs no second question.
const LIKELY: f32 = 0.6;
/// Judging an element weighs all its rivals again, so a longer list is not taken on a model's word.
const MOST_MATCHES: usize = 500;
/// How many wrappers out a pick may move, to the element that takes the action.
const WRAPPERS: usize = 3;

/// Why a proposal is refused, as the model is told.
type Reason = String;

pub struct Inquiry {
    pub case: Case,
    /// What was found without a model.
    found: Finding,
    traces: Traces,
    brief: OnceLock<Brief>,
    /// The first proposal that was refused only for being hidden. The model has then said which element it means, and
    /// what it proposes next is a second guess, unless it is the same control in another place.
    hidden: OnceLock<NodeId>,
    /// The first proposal that was refused for being of the wrong kind.
    unfit: OnceLock<NodeId>,
}

impl Inquiry {
    pub fn new(case: Case, found: Finding, traces: Traces) -> Self {
        Self { case, found, traces, brief: OnceLock::new(), hidden: OnceLock::new(), unfit: OnceLock::new() }
    }

    pub fn conclude(&self, search: &Search, answer: Result<Answer>) -> Result<Decision> {
        let Answer { finding, model, attempts, usage } = match answer {
            Ok(answer) => answer,
            Err(error) if matches!(self.found, Finding::Elements(_)) => {
                let warnings = vec![format!("the ranker's answer got no second opinion: {error}")];
                return Ok(Decision { warnings, ..ranker::decide(search, self.found.clone(), &self.traces) });
            }
            Err(error) => return Err(error),
        };
        let tokens = usage.prompt_tokens.saturating_add(usage.completion_tokens);
        let asked = |decision| Decision { model: model.clone(), tokens, attempts, usage: Some(usage), ..decision };
        let (finding, source) = self.weigh(search, finding);
        Ok(match (finding, &self.traces.lost) {
            (Finding::Elements(verified), Some(lost)) if matches!(search.subject, Subject::Matches(_)) => {
                asked(stored::healed(search, lost, verified))
            }
            (Finding::Elements(verified), _) if self.is_answer(verified.ids()[0]) => {
                let entry = learn::entry(search, Kind::Model, verified.ids());
                let decision = Decision::new(Finding::Elements(verified), source);
                asked(decision.teaching(entry.map(|entry| entry.answered_by(&model, tokens))))
            }
            (refused, _) => {
                self.traces.explain(search, refusal::remember(search, asked(Decision::new(refused, source))))
            }
        })
    }

    fn weigh(&self, search: &Search, said: model::Finding) -> (Finding, Source) {
        let verified = |ids: &[NodeId]| match self.gate(search, ids) {
            Ok(verified) => Finding::Elements(verified),
            Err(objection) => Finding::Unsure(format!("the model's pick was refused: {objection}")),
        };
        let ranked = self.found.elements();
        let is_ranker_sure = matches!(self.found, Finding::Elements(_));
        let is_ranked = |ids: &[NodeId]| ids.iter().any(|&id| same_effect(search.page(), id, ranked[0]));
        let rankers = (self.found.clone(), Source::Local);
        let finding = match (said, self.hidden.get()) {
            (model::Finding::Elements(ids), _) => verified(&ids),
            _ if matches!(search.subject, Subject::Matches(_)) => Finding::Absent(selector::MATCHES_NOTHING.into()),
            (model::Finding::Twins(ids), _) if ids.is_empty() => match self.found {
                Finding::Twins(_) => self.found.clone(),
                _ => Finding::Unsure("the model found several elements that fit; say which".into()),
            },
            (model::Finding::Twins(ids), _) if !is_ranker_sure || is_ranked(&ids) => Finding::Twins(ids),
            (_, Some(&id)) => verified(&[id]),
            // A model passes over what is hidden or disabled.
            (model::Finding::Nothing, _)
                if is_ranker_sure && search.page().obstacle(ranked[0], search.action, "").is_some() =>
            {
                return rankers;
            }
            (model::Finding::Nothing, _) if is_ranker_sure && !search.page().is_visible(ranked[0]) => return rankers,
            (model::Finding::Nothing, _) if is_ranker_sure => {
                Finding::Unsure("the model found no element that fits, where the ranker found one".into())
            }
            _ if is_ranker_sure => return rankers,
            _ if let Some(&id) = self.unfit.get() => verified(&[id]),
            (model::Finding::Inconclusive(reason), _) if ranked.is_empty() => Finding::Unsure(reason.into()),
            (model::Finding::Inconclusive(_), _) => return rankers,
            _ => refusal::nothing_found(search, "the model found no element that fits"),
        };
        (finding, Source::Model)
    }

    /// To a question about its state, a hidden element is an answer.
    fn is_answer(&self, id: NodeId) -> bool {
        self.case.is_at_hand(id) || self.case.action == Action::Inspect
    }

    /// A pin's description may be any name, so what takes the place of its element is held to what the pin was.
    fn gate(&self, search: &Search, ids: &[NodeId]) -> std::result::Result<Verified, Objection> {
        match (self.traces.lost_pins.first(), ids) {
            (Some(pin), &[id]) => stored::verify(search, pin, Kind::Pin, id),
            _ => search.verify(ids, Claim::Read),
        }
    }

    fn elements(&self, search: &Search, proposal: &Proposal) -> std::result::Result<Vec<NodeId>, Reason> {
        let text = match proposal {
            Proposal::Shown(id) => return Ok(vec![meant_by(search, *id)]),
            Proposal::NameOrSelector(name) if let Some(id) = self.named(name) => return Ok(vec![meant_by(search, id)]),
            _ if search.visit.held.partial.is_some() => return Err("give a number from the outline".into()),
            Proposal::Selector(text) | Proposal::NameOrSelector(text) => text,
        };
        if text.len() > 4 * LONGEST {
            return Err("it is too long".into());
        }
        let selector = Css::parse(text).map(|css| Selector::Css(css.blind_to_secrets()));
        match selector.and_then(|css| css.select(search.page(), search.scope.node)).map_err(|error| error.message)? {
            ids if ids.is_empty() || (ids.len() > 1 && !search.all) => Err(format!("matched {}", ids.len())),
            ids => Ok(ids),
        }
    }

    /// The one numbered control with this very name.
    fn named(&self, name: &str) -> Option<NodeId> {
        let (page, outline) = (self.case.page(), &model::Inquiry::brief(self).outline);
        let numbered = (0..outline.element_count()).filter_map(|index| outline.element(index));
        let is_named =
            |&id: &NodeId| page.is_control(id) && !name.is_empty() && page.excerpt(&page.caption(id), LONGEST) == name;
        let mut named = numbered.filter(is_named);
        named.next().filter(|_| named.next().is_none())
    }

    /// The element's twins, if it is acceptable and has any.
    fn accept(&self, search: &Search, id: NodeId) -> std::result::Result<Option<Vec<NodeId>>, Reason> {
        if search.banned.contains(&id) || self.traces.rules_out(search, id) || self.is_not_the_lost_one(search, id) {
            return Err("it is known not to be the one described".into());
        }
        if self.hidden.get().is_some_and(|&meant| !self.is_counterpart(meant, id)) {
            return Err("it is not the same control as the hidden one that was proposed before it".into());
        }
        let page = search.page();
        match self.gate(search, &[id]) {
            // The objection would quote the value.
            Err(Objection::Lacks(_) | Objection::Elsewhere(_)) if !search.variables.is_empty() => {
                Err("a name or a value of the description is neither in it nor around it".into())
            }
            Err(objection) if !matches!(objection, Objection::Twins(_)) => {
                Err(page.without_secrets(&search.template.values.hide(&objection.to_string())).into())
            }
            _ if !self.is_answer(id) => {
                let is_right_kind = page.wrong_kind(id, search.action).is_none();
                (if is_right_kind { &self.hidden } else { &self.unfit }).get_or_init(|| id);
                Err(page.obstacle(id, search.action, "").map_or_else(String::new, |obstacle| format!("it {obstacle}")))
            }
            Err(Objection::Twins(twins)) => Ok(Some(twins)),
            _ => Ok(None),
        }
    }

    /// A pin and a selector mean one element, which has become neither its opposite, its neighbour nor another row's.
    fn is_not_the_lost_one(&self, search: &Search, id: NodeId) -> bool {
        let lost = self.traces.lost.iter().filter(|entry| matches!(entry.kind, Kind::Pin | Kind::Selector));
        lost.map(|entry| &entry.elements[0]).any(|print| {
            are_opposed(&print.traits.name, &search.page().caption(id))
                || print.had_neighbour(search.scene(), id)
                || print.is_in_other_row(search.scene(), id)
        })
    }

    /// It does the same, or has the same name and is not another row's.
    fn is_counterpart(&self, meant: NodeId, id: NodeId) -> bool {
        let page = self.case.page();
        let name = |id| squeeze(&page.caption(id)).to_lowercase();
        let is_other_row = page.row(meant).zip(page.row(id)).is_some_and(|(one, other)| one.is_beside(other));
        same_effect(page, meant, id) || (!name(meant).is_empty() && name(meant) == name(id) && !is_other_row)
    }
}

/// One number stands for an element and for the wrappers that add nothing to it. Of those, this gives the one that
/// the ranker prefers, or else the one that can take the action.
fn meant_by(search: &Search, shown: NodeId) -> NodeId {
    let page = search.page();
    let is_same_thing = |&other: &NodeId| {
        let is_nested = page.contains(other, shown) || page.contains(shown, other);
        is_nested && same_effect(page, shown, other) && page.words_in(other).eq(page.words_in(shown))
    };
    let best =
        matches!(search.subject, Subject::Prose(_)).then(|| search.ranking().candidates.first().copied()).flatten();
    if let Some(best) = best.filter(|&best| is_same_thing(&best) && search.is_at_hand(best)) {
        return best;
    }
    if page.wrong_kind(shown, search.action).is_none() {
        return shown;
    }
    let label = page.lineage(shown).take(WRAPPERS).find(|&outer| page.tag(outer) == Tag::Label);
    let labelled = label.and_then(|label| page.labelled_control(label)).filter(|&control| search.is_at_hand(control));
    let mut inside = page.descendants(shown).filter(|&inner| page.is_element(inner) && search.is_at_hand(inner));
    labelled.or_else(|| inside.next().filter(|_| inside.next().is_none())).unwrap_or(shown)
}

impl model::Inquiry for Inquiry {
    fn brief(&self) -> &Brief {
        self.brief.get_or_init(|| brief::write(&Search::new(&self.case), &self.found, &self.traces))
    }

    fn verify(&self, proposals: &[Proposal]) -> std::result::Result<model::Finding, Reason> {
        let (search, mut ids) = (Search::new(&self.case), Vec::new());
        for proposal in proposals {
            ids.extend(self.elements(&search, proposal)?);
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
        let label = |id| model::outline::Outline::label(search.page(), id, &search.template.values);
        ids.iter().try_for_each(|&id| {
            self.accept(&search, id).map(drop).map_err(|reason| format!("of {}: {reason}", label(id)))
        })?;
        Ok(model::Finding::Elements(ids))
    }

    fn is_likely(&self, ids: &[NodeId]) -> bool {
        if matches!(self.case.subject, Subject::Matches(_)) || !self.traces.lost_pins.is_empty() {
            return false;
        }
        let search = Search::new(&self.case);
        match search.ranking() {
            ranking if let crate::rank::Verdict::Sure(sure) = &ranking.verdict => self.agree(sure, ids),
            ranking => ranking.confidence >= LIKELY && self.agree(&ranking.candidates[..1], ids),
        }
    }

    fn agree(&self, one: &[NodeId], other: &[NodeId]) -> bool {
        let is_among =
            |ids: &[NodeId], id| ids.contains(&id) || ids.iter().any(|&known| same_effect(self.case.page(), known, id));
        other.iter().all(|&id| is_among(one, id)) && one.iter().all(|&id| is_among(other, id))
    }

    fn line_of(&self, id: NodeId) -> Option<usize> {
        self.brief().outline.line_of(self.case.page(), id)
    }
}
