//! The built-in ranker's turn.

use super::stored::Traces;
use crate::{
    proto::Source,
    rank::{Verdict, parts},
    resolver::{
        case::Search,
        decision::{Decision, Finding},
    },
    verify::{Claim, Objection, twins},
};

/// For a `within` that is a part's very label.
pub fn named_part(search: &Search) -> Option<Decision> {
    let ids = search.scope.is_sought.then(|| parts::named(search.matcher()))?;
    match ids[..] {
        [] => None,
        [_] => Some(Decision::new(Finding::Elements(search.verify(&ids, Claim::Named).ok()?), Source::Selector)),
        _ => Some(Decision::new(Finding::Twins(ids), Source::Local)),
    }
}

/// What the ranker says, as far as it may answer.
pub fn propose(search: &Search, traces: &Traces) -> Finding {
    let grant = &search.visit.grant;
    if !grant.ranker && grant.fixtures.is_none() {
        return Finding::Unsure(
            "the cache has no answer, the ranker is out of the chain, and no model may be asked".into(),
        );
    }
    match &search.ranking().verdict {
        Verdict::Sure(ids) if ids.iter().any(|&id| traces.rules_out(search, id)) => {
            Finding::Unsure("the best element was there when another one was pinned".into())
        }
        Verdict::Sure(ids) => match search.verify(ids, Claim::Read) {
            Ok(verified) => Finding::Elements(verified),
            Err(Objection::Twins(ids)) => Finding::Twins(ids),
            Err(objection) => Finding::Unsure(format!("the best element was refused: {objection}")),
        },
        Verdict::Twins(ids) => Finding::Twins(ids.clone()),
        Verdict::Absent(proof) => Finding::Absent(proof.clone()),
        Verdict::Unsure => {
            Finding::Unsure("no element fits well enough; quote its label, pin it, or configure a model".into())
        }
    }
}

/// Whether a refusal is a fact that no model could change: the description has no word that could tell twins apart.
pub fn is_final(search: &Search, finding: &Finding) -> bool {
    let matcher = || search.matcher();
    matches!(finding, Finding::Twins(ids) if search.ranking().is_exact || !twins::may_tell_apart(matcher(), &matcher().evidence(ids[0])))
}
