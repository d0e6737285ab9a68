//! What the stages that read entries share: finding an entry's element again, healing it, and what the entries that
//! gave no answer still have to say.

use crate::{
    cache::{Entry, Kind},
    identity::{Fingerprint, Follows, Sighting},
    page::NodeId,
    proto::{Heal, Source},
    resolver::{
        case::{Case, Search, Subject},
        decision::{Decision, Finding, Lesson},
        learn,
    },
    verify::{Claim, Former, Objection, Verified},
};

#[derive(Default)]
pub struct Traces {
    /// The latest first.
    pub lost_pins: Vec<Entry>,
    /// The likeliest entry whose element is gone or has changed, which a model is told of.
    pub lost: Option<Entry>,
    /// Pinned elements that are there, but whose context is no longer what the description named.
    pub refused: Vec<NodeId>,
    /// A stored element that is there, but hidden or of the wrong kind. Another layout may show its counterpart.
    pub out_of_reach: Option<Decision>,
    /// Why the likeliest entry does not hold.
    change: Option<String>,
}

impl Traces {
    /// Whether the element was there when a person pinned another, so that it is not the one described.
    pub fn rules_out(&self, case: &Case, id: NodeId) -> bool {
        let scene = case.scene();
        self.refused.contains(&id)
            || self
                .lost_pins
                .iter()
                .any(|pin| pin.passed_over.contains(&scene.signature(id)) || pin.elements[0].had_neighbour(scene, id))
    }

    /// Improves on a refusal with what is known of the stored element.
    pub fn explain(&self, case: &Case, refusal: Decision) -> Decision {
        if !refusal.finding.elements().is_empty() {
            return refusal;
        }
        if let Some(stored) = &self.out_of_reach {
            return Decision { finding: stored.finding.clone(), entry: stored.entry, ..refusal };
        }
        let Some(pin) = self.lost_pins.first() else { return refusal };
        let reason =
            format!("the pinned {} is not on this page, and {}", pin.elements[0].summary(), refusal.finding.reason());
        // A pin's description may be any name, so the proof is that nothing like its element shows.
        let is_gone = self.lost_pins.iter().all(|pin| pin.elements[0].is_gone(case.scene()));
        let finding = match refusal.finding {
            _ if is_gone => Finding::Absent(reason),
            Finding::Unsure(_) => Finding::Unsure(reason),
            _ => Finding::NotFound(reason),
        };
        Decision { finding, ..refusal }
    }

    pub fn note_lost(&mut self, entry: &Entry) {
        self.note(entry, "is gone or has changed");
        // What stood first, or was the cheapest, says nothing of what is now.
        if entry.follows != Follows::Position && entry.content.is_empty() {
            self.lost.get_or_insert_with(|| entry.clone());
        }
    }

    pub fn note(&mut self, entry: &Entry, what: &str) {
        self.change.get_or_insert_with(|| format!("the recorded {} {what}", entry.elements[0].summary()));
    }

    /// Why the fixtures give no answer.
    pub fn change(&self, case: &Case) -> &str {
        let was_refused = |entry: &Entry| entry.kind == Kind::Refusal && case.asks_like(entry);
        match self.change.as_deref() {
            Some(change) => change,
            None if case.record.entries.iter().any(was_refused) => {
                "it was refused when it was recorded, and the page has changed since"
            }
            None if case.record.entries.is_empty() => "the fixtures hold nothing for it",
            None => "it was recorded only with another action, scope or number of matches",
        }
    }
}

/// An amount is followed by its place and label, unless the description itself gives the amount.
pub fn follows(case: &Case, follows: Follows, print: &Fingerprint) -> Follows {
    let is_spelled = || case.ask().description.contains(print.traits.name.trim_matches(|c: char| !c.is_ascii_digit()));
    let is_value = follows == Follows::Content && print.is_quantity() && matches!(case.subject, Subject::Prose(_));
    if is_value && !is_spelled() { Follows::Label } else { follows }
}

/// Where the entry's element is, as it is stored or as it was before it was healed.
pub fn sight(case: &Case, entry: &Entry) -> Sighting {
    let prints = entry.elements.iter().take(1).chain(entry.former.iter().rev());
    let mut sightings = prints.map(|print| match print.recognise(case.scene(), follows(case, entry.follows, print)) {
        Sighting::One(id) if case.banned.contains(&id) => Sighting::Nothing,
        sighting => sighting,
    });
    sightings.find(|sighting| *sighting != Sighting::Nothing).unwrap_or(Sighting::Nothing)
}

/// Takes an entry's element to the gate, as the claim of an entry of this kind.
pub fn verify(search: &Search, entry: &Entry, kind: Kind, id: NodeId) -> Result<Verified, Objection> {
    let print = entry.former.first().unwrap_or(&entry.elements[0]);
    let is_vouched = print.leads_like(search.scene(), id) || entry.follows == Follows::Position;
    let former =
        Former { label: if is_vouched { String::new() } else { print.traits.name.clone() }, texts: print.texts() };
    let claim = match kind {
        Kind::Pin => Claim::Pinned(&former),
        Kind::Model => Claim::StoredChoice(&former),
        _ => Claim::Stored(&former),
    };
    search.verify(&[id], claim)
}

/// What the entry's element has become, if it has changed itself.
pub fn find_healed(case: &Case, entry: &Entry) -> Option<NodeId> {
    let (scene, original) = (case.scene(), entry.former.first());
    let heal = |print: &Fingerprint| match follows(case, entry.follows, print) {
        _ if !case.visit.grant.heals => None,
        Follows::Content => print.heal(scene),
        Follows::Label => print.heal_value(scene),
        Follows::Position => None,
    };
    let id = heal(&entry.elements[0]).or_else(|| heal(original?))?;
    // Step by step, heals must not arrive at what the element was known not to be.
    let was_other = original.is_some_and(|original| original.had_neighbour(scene, id));
    (!was_other && !case.banned.contains(&id)).then_some(id)
}

pub fn healed(search: &Search, entry: &Entry, verified: Verified) -> Decision {
    let (old, id) = (&entry.elements[0], verified.ids()[0]);
    let named = if matches!(search.subject, Subject::Prose(_)) { search.binding(id).1 } else { Vec::new() };
    let print = Fingerprint {
        grounds: old.grounds.clone(),
        ..learn::fingerprint(search, entry.kind, id, entry.follows, &named)
    };
    let heal = Heal {
        before: old.summary(),
        after: print.summary(),
        selector_before: old.selector.clone(),
        selector_after: print.selector.clone(),
    };
    let is_news = (&old.traits, &old.selector) != (&print.traits, &print.selector);
    Decision {
        source: Source::Healed,
        lesson: is_news.then(|| Lesson::Heal { serial: entry.stats.serial, print, heal: heal.clone() }),
        heal: Some(heal),
        ..Decision::recalled(Finding::Elements(verified), &search.record, entry)
    }
}

/// Each of the entry's elements by its stored selector, if all are there and look as they did.
pub fn locate_all(case: &Case, entry: &Entry) -> Option<Vec<NodeId>> {
    entry.elements.iter().map(|print| print.locate(case.scene()).filter(|id| !case.banned.contains(id))).collect()
}
