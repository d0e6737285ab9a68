//! What the ranker's rules say of an element that a model or the cache chose.
//!
//! A model may see a synonym, a translation or a kind that the ranker cannot, so only what needs no such knowledge
//! counts against its pick.

use super::{
    Binding, Judgement,
    effect::same_effect,
    evidence::{Evidence, Support},
    kind::Want,
    lexicon::{LEXICON, concept},
    ordinal::Likeness,
    profile::Origin,
    search::Search,
    term::{Term, quality},
    veto::Veto,
};
use crate::page::{Attr, NodeId, Tag, url};

impl Search<'_> {
    pub fn judge(&self, pick: NodeId) -> Judgement {
        let mut ids = vec![pick];
        self.with_alike(pick, Likeness::Words, &self.page.subtree(self.ask.scope), |alike| {
            ids.extend(alike.iter().filter(|&&id| self.is_allowed(id)).take(20))
        });
        let mut weighed = self.weighed(&ids);
        weighed.retain(|one| one.is_usable || one.id == pick);
        let Some(picked) = weighed.iter().find(|one| one.id == pick) else { return Judgement::Fits };
        if let Some(veto) = picked.veto.filter(|&veto| self.is_firm(veto, picked)) {
            return Judgement::Contradicts(self.objection(veto));
        }
        if let Some(reason) = self.mistake(picked, &weighed) {
            return Judgement::Contradicts(reason);
        }
        let is_better = |other: &&Evidence| {
            other.veto.is_none()
                && self.look_alike(picked, other)
                && self.favours(other, picked)
                && !self.favours(picked, other)
                && !same_effect(self.page, pick, other.id)
        };
        if !self.ask.all && weighed.iter().any(|other| is_better(&other)) {
            return Judgement::Contradicts("an element with the same label fits the description better".into());
        }
        match self.twins(picked, &weighed) {
            twins if twins.len() > 1 && !self.ask.all => Judgement::Twins(twins),
            _ => Judgement::Fits,
        }
    }

    fn is_firm(&self, veto: Veto, picked: &Evidence) -> bool {
        match veto {
            Veto::Unsupported(at) => {
                let term = &self.query.terms[at];
                // A label that has the other words is in the description's language, and lacks this one.
                let is_swapped = picked.wording.leftover > 0 && picked.wording.recall > 0.0 && term.concepts.is_empty();
                term.segment > 0
                    || term.is_means
                    || is_swapped
                    || term.forms[0][0].is_number && picked.wording.leftover_number
            }
            Veto::Position => {
                picked.count.by_words.is_some() || picked.count.in_list.is_some() || picked.wording.is_exact()
            }
            Veto::Kind | Veto::Longer | Veto::Label => false,
            _ => true,
        }
    }

    /// Why an element that has none of the head's words cannot be the one, whatever language it is in.
    fn mistake(&self, picked: &Evidence, others: &[Evidence]) -> Option<String> {
        let head = || self.required().filter(|(_, term)| term.segment == 0);
        let lacked = || head().filter(|(at, _)| picked.supports[*at].own < quality::NEAR / 2.0).map(|(_, term)| term);
        let leads = self.page.attr(picked.id, Attr::Href).is_some_and(url::leads_somewhere);
        // A link to a known site names it in its address, and a password is masked.
        let would_show = |&concept: &_| {
            LEXICON.is_site(concept) && leads
                || concept == concept!("password") && self.query.want().is_some_and(Want::is_field)
        };
        // A label that spells one word of a name as it is described, and goes on otherwise, is another name.
        let goes_on_otherwise = picked.wording.leftover > 0
            && picked.wording.starts_alike
            && head().next().is_some_and(|(at, _)| picked.supports[at].shown() == quality::SAME);
        let is_telling = |term: &&Term| term.concepts.iter().any(would_show) || term.is_capital && goes_on_otherwise;
        if let Some(term) = lacked().find(is_telling) {
            return Some(format!("nothing about it says {:?}", term.text));
        }
        if head().count() > lacked().count() {
            return None;
        }
        let wants_control = !self.may_be_read() && self.query.want().is_some();
        if wants_control && picked.kind_fit == Some(0.0) {
            return Some(self.objection(Veto::Kind));
        }
        let is_named = |other: &&Evidence| {
            other.kind.is_pressed() && other.kind == picked.kind && other.wording.is_exact() && other.wording.is_quoted
        };
        let is_labelled = picked.wording.leftover > 0 && !self.profile(picked.id).looks.icon;
        (is_labelled && others.iter().any(|other| is_named(&other) && !same_effect(self.page, picked.id, other.id)))
            .then(|| "other elements have the very label described, and it has another".into())
    }

    pub fn binding(&self, id: NodeId) -> Binding {
        let one = self.evidence(id);
        let supports = || self.required().map(|(at, _)| &one.supports[at]);
        let is_outside = |support: &&Support| support.by_origin[Origin::Name as usize] < quality::MISSPELLED;
        let nears = supports().filter(is_outside).filter_map(|support| support.near.as_ref());
        let mut named: Vec<NodeId> = nears
            .filter(|near| near.strength() > 0.4 && self.page.tag(near.node) == Tag::Text)
            .map(|near| near.node)
            .collect();
        named.sort_unstable();
        named.dedup();
        // "Total: 12" is still the total when it says 14.
        let is_value =
            one.kind.is_read() && (one.wording.leftover > 0 || supports().all(|support| is_outside(&support)));
        match self.query.ordinal {
            Some(_) => Binding::Position,
            None if is_value
                && self.page.item(id).is_none_or(|_| self.required().all(|(_, term)| term.segment == 0))
                && supports().any(|support| support.own > 0.0) =>
            {
                Binding::Label
            }
            None => Binding::Content(named),
        }
    }
}
