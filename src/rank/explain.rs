//! Puts the ranker's findings into words: reasons, refusals, and descriptions that would work.

use super::{
    context::Tie, effect::same_effect, evidence::Evidence, grammar::ordinal_word, kind::Kind, mention::Mention,
    ordinal::Likeness, search::Search, veto::Veto,
};
use crate::page::{NodeId, Region, clip};

/// Longer texts make poor descriptions.
const LONGEST_QUOTE: usize = 60;

impl Search<'_> {
    pub fn objection(&self, veto: Veto) -> String {
        let word = |at: usize| &self.query.terms[at].text;
        match veto {
            Veto::Opposite(at) => format!("it says the opposite of {:?}", word(at)),
            Veto::Negated => "its label negates the description".into(),
            Veto::Excluded => "the description excludes it".into(),
            Veto::Unsupported(at) => format!("{:?} is neither in it nor around it", word(at)),
            Veto::Elsewhere(at) => format!("{:?} belongs to another row, card or section", word(at)),
            Veto::OtherName => "it has those words in another name, order or unit".into(),
            Veto::Outdone => "another element fits the description better".into(),
            Veto::State => "it is not in the state described".into(),
            Veto::Position => "it is not at the position described".into(),
            Veto::Region => "it is in another part of the page".into(),
            Veto::Covered => "an element with the same label is on top of it".into(),
            Veto::Longer => "another element has the very label described, and its own is longer".into(),
            Veto::Label => "it only labels the value".into(),
            Veto::Kind => "it is another kind of element".into(),
        }
    }

    /// Why nothing was found.
    pub fn absence(&self, scored: &[Evidence]) -> String {
        let unknown = self.required().find(|(_, term)| term.is_deciding && term.hits.is_empty());
        let closest = scored
            .iter()
            .filter(|one| one.wording.recall > 0.5 || matches!(one.veto, Some(Veto::Opposite(_))))
            .find_map(|one| Some((one.id, one.veto?)));
        match (unknown, closest) {
            (Some((_, term)), _) => format!("nothing on the page says {:?}", term.text),
            (_, Some((id, veto))) => format!(
                "the closest element is {:?}, but {}",
                clip(&self.profile(id).caption, LONGEST_QUOTE),
                self.objection(veto)
            ),
            _ => "no element fits the description".into(),
        }
    }

    pub fn reasons(&self, one: &Evidence) -> Vec<String> {
        let mut reasons = vec![format!("probability {:.2}", one.probability)];
        reasons.extend(one.veto.map(|veto| format!("refused: {}", self.objection(veto))));
        reasons.extend((!one.is_usable).then(|| "it is hidden, or the wrong kind for the action".to_owned()));
        for (at, term) in self.required() {
            let support = &one.supports[at];
            let place = match support
                .near
                .as_ref()
                .filter(|near| near.strength() > support.own || support.own == 0.0)
                .map(|near| near.tie)
            {
                None if support.own == 0.0 => "is missing".to_owned(),
                None => {
                    support.origin.map_or("fits what it is".into(), |origin| format!("matches {}", origin.describe()))
                }
                Some(Tie::Beside) => "stands near it".into(),
                Some(Tie::Heading) => "is in a heading over it".into(),
                Some(Tie::Wrapper) => "names what holds it".into(),
                Some(Tie::Opener) => "is by the control that opens it".into(),
                Some(Tie::Purpose) => "is what its form is for".into(),
                Some(Tie::Title) => "is only in the page's title".into(),
                Some(Tie::Foreign) => "is in another row, card or section".into(),
            };
            reasons.push(format!("{:?} {place} ({:.2})", term.text, support.total()));
        }
        let wording = &one.wording;
        let remarks = [
            (wording.is_exact(), "its whole label is described"),
            (wording.recall > 0.0 && wording.leftover > 0, "its label says more than the description"),
            (one.mention == Mention::Doubtful, "the name near it may be another's"),
            (one.kind_fit == Some(1.0), "it is the kind described"),
            (one.kind_fit.is_some_and(|fit| fit < 0.6), "it is not quite the kind described"),
            (one.place_fit.is_some_and(|fit| fit > 0.7), "it is in the place described"),
            (one.count.holds() && one.veto != Some(Veto::Position), "it is at the position described"),
        ];
        reasons.extend(remarks.into_iter().filter(|(holds, _)| *holds).map(|(_, remark)| remark.to_owned()));
        reasons
    }

    /// Descriptions that may single an element out, the most lasting first.
    pub fn descriptions_of(&self, id: NodeId) -> Vec<String> {
        let (page, profile) = (self.page, self.profile(id));
        let quote = |text: &str| {
            let text = crate::page::squeeze(&text.replace(['"', '“', '”', '%'], " "));
            (!text.is_empty() && text.chars().count() <= LONGEST_QUOTE).then(|| format!("\"{text}\""))
        };
        let noun = match profile.kind {
            Kind::Link => " link",
            Kind::Button => " button",
            Kind::Tab => " tab",
            Kind::Field | Kind::TextArea => " field",
            Kind::Dropdown => " dropdown",
            Kind::Checkbox => " checkbox",
            Kind::Radio => " radio",
            Kind::Heading => " heading",
            _ => "",
        };
        let name = quote(&profile.caption).map_or_else(|| self.ask.description.to_owned(), |caption| caption + noun);
        let item = page.item(id).into_iter().flat_map(|item| page.item_words(item, id).take(3));
        let in_item = item.filter_map(|words| quote(page.raw_text(words))).map(|words| format!("{name} for {words}"));
        let heading = page.heading(id).and_then(|heading| quote(&page.text(heading, 200)));
        let region = self.index.region(page, id) - Region::MAIN - Region::FORM - Region::TABLE;
        let in_region = region.iter_names().map(|(region, _)| format!("{name} in the {}", region.to_ascii_lowercase()));
        let (position, has_twin) = self.with_alike(id, Likeness::Words, &page.subtree(self.ask.scope), |alike| {
            (alike.binary_search(&id).ok(), alike.iter().any(|&other| !same_effect(page, id, other)))
        });
        let counted = position.map(|index| format!("{} {name}", ordinal_word(index + 1)));
        let under = heading.map(|heading| format!("{name} under {heading}"));
        (!has_twin)
            .then(|| name.clone())
            .into_iter()
            .chain(in_item)
            .chain(under)
            .chain(in_region)
            .chain(counted)
            .collect()
    }
}
