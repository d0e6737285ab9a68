//! Turns a reply into proposals, and takes them to the inquiry's verification.

use std::{fmt, ops::Range};

use serde_json::{Value, json};

use super::{
    inquiry::{Finding, Inquiry, Proposal},
    outline::plain_line,
    prompt::{CANDIDATES, FOLDS, MATCHES, Numbered, Prompt},
    reply::{Candidate, Reply},
};

const LONGEST_REASON: usize = 300;

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Judgement {
    Accepted(Finding),
    /// The model wants to see these lines.
    Unfold(Vec<Range<usize>>),
    /// The candidates are JSON, as the model gave them.
    Rejected {
        candidates: String,
        reasons: String,
    },
}

/// As a response's attempts show it.
impl fmt::Display for Judgement {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Accepted(Finding::Twins(_)) => out.write_str("several fit"),
            Self::Accepted(Finding::Nothing) => out.write_str("none fits"),
            Self::Accepted(_) => out.write_str("accepted"),
            Self::Unfold(_) => out.write_str("asked to see more"),
            Self::Rejected { reasons, .. } => write!(out, "rejected: {}", plain_line(reasons, LONGEST_REASON)),
        }
    }
}

/// It blocks.
pub(super) fn judge(
    inquiry: &dyn Inquiry,
    Reply { mut candidates, ambiguous, unfold }: Reply,
    prompt: &Prompt,
) -> Judgement {
    let brief = inquiry.brief();
    let (most, together) = if brief.wants_all { (MATCHES, usize::MAX) } else { (CANDIDATES, 1) };
    candidates.truncate(most);
    // A model cannot have picked an element that it was not shown, so naming one asks for it.
    let picked =
        candidates.iter().filter_map(|one| if let Candidate::Number(number) = one { Some(*number) } else { None });
    let folded = |number| if let Numbered::Folded(lines) = prompt.numbered(brief, number) { Some(lines) } else { None };
    let mut asked_for: Vec<_> = unfold.into_iter().chain(picked.take(1)).filter_map(folded).take(FOLDS).collect();
    if brief.wants_all && !candidates.is_empty() {
        asked_for.clear();
    }
    if !asked_for.is_empty() {
        return Judgement::Unfold(asked_for);
    }
    if candidates.is_empty() {
        return Judgement::Accepted(if ambiguous { Finding::Twins(Vec::new()) } else { Finding::Nothing });
    }
    let propose = |candidate: &Candidate| match candidate {
        // Several names are the outline copied out, not a choice.
        Candidate::Selector(text) if candidates.len() == 1 => Ok(Proposal::NameOrSelector(text.clone())),
        Candidate::Selector(text) => Ok(Proposal::Selector(text.clone())),
        Candidate::Number(number) => match prompt.numbered(brief, *number) {
            Numbered::Shown(id) => Ok(Proposal::Shown(id)),
            Numbered::Folded(_) | Numbered::Nothing => Err(format!("the outline shows no element {number}")),
        },
    };
    let (mut reasons, mut fitting) = (Vec::new(), Vec::new());
    for group in candidates.chunks(together) {
        let proposals: Result<Vec<_>, _> = group.iter().map(propose).collect();
        match proposals.and_then(|proposals| inquiry.verify(&proposals)) {
            Ok(Finding::Elements(elements)) if ambiguous && !brief.wants_all => {
                let is_new = !fitting.iter().any(|&other| inquiry.agree(&[other], &elements));
                fitting.extend(elements.into_iter().filter(|_| is_new));
            }
            Ok(finding) => return Judgement::Accepted(finding),
            Err(reason) if group.len() == candidates.len() => reasons.push(reason),
            Err(reason) => reasons.push(format!("{}: {reason}", group[0].to_json())),
        }
    }
    match fitting.len() {
        0 => {
            let candidates: Vec<Value> = candidates.iter().map(Candidate::to_json).collect();
            Judgement::Rejected {
                candidates: json!({"candidates": candidates}).to_string(),
                reasons: reasons.join("; "),
            }
        }
        1 => Judgement::Accepted(Finding::Elements(fitting)),
        _ => Judgement::Accepted(Finding::Twins(fitting)),
    }
}
