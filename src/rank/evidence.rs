//! What speaks for and against one element.

use smallvec::SmallVec;

use super::{
    context::{Near, Tie},
    features::Features,
    kind::Kind,
    lexicon::concept,
    mention::Mention,
    ordinal::Count,
    phrase::{Phrase, Token},
    profile::{Origin, Profile},
    search::Search,
    term::{Term, quality},
    veto::Veto,
    words,
};
use crate::page::NodeId;

/// How an element accounts for one term.
#[derive(Debug, Clone, Default)]
pub struct Support {
    /// The best that the element itself has, by quality and trust.
    pub own: f32,
    /// Where that is; `None` if it is implied.
    pub origin: Option<Origin>,
    pub by_origin: [f32; Origin::COUNT],
    pub implied: f32,
    pub near: Option<Near>,
}

impl Support {
    /// The best quality in what people read of it.
    pub fn shown(&self) -> f32 {
        self.by_origin[..=Origin::Hint as usize].iter().copied().fold(0.0, f32::max)
    }

    pub fn around(&self) -> f32 {
        self.near.as_ref().map_or(0.0, Near::strength)
    }

    pub fn total(&self) -> f32 {
        self.own.max(self.around())
    }

    pub fn is_foreign(&self) -> bool {
        self.own < quality::NEAR
            && self.near.as_ref().is_some_and(|near| near.tie == Tie::Foreign && near.quality > quality::EMBEDDED)
    }
}

/// How much of an element's best label the description accounts for.
#[derive(Debug, Clone, Copy, Default)]
pub struct Wording {
    /// The share of its words.
    pub precision: f32,
    /// The share of the head's weight that this one label has.
    pub recall: f32,
    pub leftover: u32,
    pub leftover_concepts: u32,
    pub leftover_number: bool,
    /// A leftover word makes it another thing, as "confirm" does of "password".
    pub is_modified: bool,
    pub is_negated: bool,
    /// Its first word is one of the description's.
    pub starts_alike: bool,
    /// The share of its pairs of words that follow each other in the description too.
    pub order: f32,
    /// The description holds it whole, spelled the same.
    pub is_quoted: bool,
}

impl Wording {
    pub fn is_exact(&self) -> bool {
        self.precision == 1.0 && self.recall > 0.8
    }
}

pub struct Evidence {
    pub id: NodeId,
    pub kind: Kind,
    pub is_usable: bool,
    /// One per term.
    pub supports: SmallVec<[Support; 4]>,
    pub wording: Wording,
    /// How well it is the kind that the description names.
    pub kind_fit: Option<f32>,
    pub place_fit: Option<f32>,
    /// The share of an anchor's text that the description accounts for.
    pub anchor_precision: f32,
    pub mention: Mention,
    pub is_on_side: Option<bool>,
    pub count: Count,
    pub veto: Option<Veto>,
    pub features: Features,
    pub score: f32,
    pub probability: f32,
}

impl Search<'_> {
    pub fn evidence(&self, id: NodeId) -> Evidence {
        let profile = self.profile(id);
        let support = |(at, term): (usize, &Term)| {
            let own = self.own_support(term, profile);
            let needs_more = term.is_required() && (term.segment > 0 || own.own < quality::INFLECTED);
            Support { near: needs_more.then(|| self.near(at, id)).flatten(), ..own }
        };
        let supports: SmallVec<[Support; 4]> = self.query.terms.iter().enumerate().map(support).collect();
        let nears = || {
            self.required()
                .filter(|(at, _)| supports[*at].shown() < quality::SYNONYM)
                .filter_map(|(at, _)| Some((at, supports[at].near.as_ref()?)))
        };
        let bearing = || nears().filter(|(_, near)| near.strength() > 0.0);
        let precision = |(_, near): (usize, &Near)| {
            let words = bearing()
                .filter(|(_, other)| other.node == near.node)
                .map(|(at, _)| self.query.terms[at].forms[0].len());
            (words.sum::<usize>() as f32 / f32::from(near.length.max(1))).min(1.0)
        };
        let side = |(at, near): (usize, &Near)| {
            self.is_on_side(self.query.segments[self.query.terms[at].segment].relation?, id, near)
        };
        let is_container =
            self.query.want().is_some_and(|want| want.is_container() && want.names_container(self.page, id));
        let mut evidence = Evidence {
            id,
            kind: profile.kind,
            is_usable: self.is_usable(id),
            wording: self.wording(profile),
            kind_fit: self.query.want().map(|want| match profile.kind {
                _ if is_container => 1.0,
                Kind::Container => 0.2,
                kind => want.fit(kind, profile.looks),
            }),
            place_fit: self.places_fit(id),
            anchor_precision: bearing().map(precision).fold(0.0, f32::max),
            is_on_side: nears().find_map(side),
            count: self
                .query
                .ordinal
                .map_or_else(Count::default, |ordinal| self.count(id, ordinal, &self.counted_range(id, nears()))),
            supports,
            mention: Mention::default(),
            veto: None,
            features: Features::default(),
            score: 0.0,
            probability: 0.0,
        };
        evidence.mention = self.mention(&evidence);
        evidence.veto = self.veto(&evidence);
        evidence
    }

    pub fn own_support(&self, term: &Term, profile: &Profile) -> Support {
        let mut support = Support::default();
        // The 3 of `col-3` is no number of the element's.
        let is_small_number = term.forms[0][0].is_number && term.text.len() <= 2;
        for (origin, phrase) in &profile.phrases {
            if is_small_number && matches!(origin, Origin::Class | Origin::Wrapper) {
                continue;
            }
            let quality = term.fit(phrase).quality;
            support.by_origin[*origin as usize] = support.by_origin[*origin as usize].max(quality);
            if quality * origin.trust() > support.own {
                (support.own, support.origin) = (quality * origin.trust(), Some(*origin));
            }
        }
        for &(concept, strength) in &profile.implied {
            let quality = if term.concepts.contains(&concept) {
                1.0
            } else {
                quality::NEAR * f32::from(term.near.contains(&concept))
            };
            support.implied = support.implied.max(quality * strength);
        }
        if support.implied > support.own {
            (support.own, support.origin) = (support.implied, None);
        }
        support
    }

    fn wording(&self, profile: &Profile) -> Wording {
        let shown = profile.phrases.iter().filter(|(origin, _)| origin.is_shown());
        let merit = |wording: &Wording| wording.recall * 2.0 + wording.precision + f32::from(wording.is_quoted) * 0.1;
        let best = shown
            .map(|(_, phrase)| self.compare(phrase))
            .reduce(|best, other| if merit(&other) > merit(&best) { other } else { best });
        let mut wording = best.unwrap_or_default();
        let is_asked = |concept| self.query.terms.iter().any(|term| term.concepts.contains(&concept));
        let confirm = concept!("confirm");
        let confirms = profile.implied.iter().any(|&(concept, _)| concept == confirm)
            || (profile.kind.is_field()
                && profile.phrases.iter().any(|(origin, phrase)| *origin == Origin::Code && phrase.has(confirm)));
        wording.is_modified |= confirms && !is_asked(confirm);
        wording
    }

    fn compare(&self, phrase: &Phrase) -> Wording {
        let (mut taken, mut sum, mut weights) = (0u64, 0.0, 0.0);
        for term in self.query.terms.iter().filter(|term| !self.query.segments[term.segment].is_excluded) {
            let fit = term.fit(phrase);
            taken |= fit.tokens;
            if term.segment == 0 {
                sum += term.weight * fit.quality;
                weights += term.weight;
            }
        }
        let tokens = &phrase.0;
        let has_content = phrase.content().next().is_some();
        let is_remark = |token: &Token| {
            tokens.len() > token.span.into() && token.senses.any_of(&[concept!("required"), concept!("optional")])
        };
        // "Save as" is not "Save".
        let dangles = |token: &Token| {
            tokens.last().is_some_and(|last| std::ptr::eq(last, token)) && token.surface == words::hash("as")
        };
        let is_content =
            |token: &Token| (!token.is_stop || token.span > 1 || !has_content || dangles(token)) && !is_remark(token);
        let is_taken = |at: usize| taken >> at & 1 == 1;
        let left = || {
            tokens.iter().enumerate().filter(|&(at, token)| is_content(token) && !is_taken(at)).map(|(_, token)| token)
        };
        let (content, leftover) = (tokens.iter().filter(|token| is_content(token)).count(), left().count());
        let modifiers = [
            concept!("confirm"),
            concept!("forgot"),
            concept!("new"),
            concept!("current"),
            concept!("all"),
            concept!("advanced"),
            concept!("address-2"),
        ];
        let spoken: SmallVec<[&Token; 16]> = tokens.iter().filter(|token| !token.is_symbol).collect();
        let follows = |pair: &&[&Token]| self.query.stems.windows(2).any(|said| said == [pair[0].stem, pair[1].stem]);
        let negates = |(at, token): (usize, &Token)| {
            token.is_negation
                && !is_taken(at)
                && (at + 1..tokens.len().min(at + 4)).any(|next| is_taken(next) && !tokens[next].is_stop)
        };
        Wording {
            precision: (content - leftover) as f32 / content.max(1) as f32,
            recall: if weights > 0.0 { sum / weights } else { 0.0 },
            leftover: leftover as u32,
            leftover_concepts: left().filter(|token| token.offset == 0 && !token.senses.is_empty()).count() as u32,
            leftover_number: left().any(|token| token.is_number),
            is_modified: left().any(|token| token.senses.any_of(&modifiers)),
            is_negated: tokens.iter().enumerate().any(negates)
                || taken != 0 && left().any(|token| token.senses.has(concept!("undone")))
                || phrase.flips(&self.query.stems),
            starts_alike: tokens.iter().position(is_content).is_some_and(is_taken),
            order: spoken.windows(2).filter(follows).count() as f32 / spoken.len().saturating_sub(1).max(1) as f32,
            is_quoted: !spoken.is_empty()
                && self
                    .query
                    .spelling
                    .windows(spoken.len())
                    .any(|run| run.iter().zip(&spoken).all(|(word, token)| *word == token.surface)),
        }
    }
}
