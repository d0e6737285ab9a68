//! What the cases beside this file say of the built-in weights, with no corpus at hand.

use crate::{Outcome, corpus, examples};

/// A hash of the features of the project's own applications. It changes whenever a feature's meaning does.
pub fn stamp() -> Outcome<String> {
    let mut hasher = blake3::Hasher::new();
    for loaded in &corpus::load(corpus::read(&[], &["applications".into()])?)? {
        for (_, features) in loaded.cases.iter().flat_map(|case| examples::rows(loaded, case.ask())) {
            // Rounded, since the last bits of a logarithm differ between machines.
            hasher.update(&features.0.map(|value| (value * 7.0).round() as i8 as u8));
        }
    }
    Ok(format!("{:.16}", hasher.finalize().to_hex()))
}

#[cfg(test)]
mod tests {
    use selectord::internals::scorer::Scorer;

    use super::*;
    use crate::report::Report;

    #[test]
    fn the_weights_were_trained_on_todays_features() {
        assert_eq!(
            Scorer::built_in().stamp,
            stamp().unwrap(),
            "the features changed: retrain, as docs/accuracy.md says"
        );
    }

    /// These suites are trained on, so the floors catch a regression, and say nothing of new pages.
    #[test]
    fn right_and_wrong_answers_keep_to_their_floors() {
        for (suite, least_right, most_wrong) in [("applications", 70.0, 1.5), ("near-misses", 85.0, 1.6)] {
            let pages = corpus::load(corpus::read(&[], &[suite.into()]).unwrap()).unwrap();
            let report = Report::of(&pages, |_| Scorer::built_in());
            let tally = &report.suites[suite];
            let (right, wrong) = (tally.right_percent(), tally.wrong_percent());
            assert!(right >= least_right && wrong <= most_wrong, "{suite}: {right:.1}% right, {wrong:.1}% wrong");
        }
    }
}
