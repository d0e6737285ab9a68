//! A model's replies, and the selectors that it writes in them.

#![no_main]

use selectord::{internals::ROOT, internals::Reading, internals::Reply};
use selectord_fuzz::PAGE;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let shared = Reply::parse_shared(text, 3);
    assert_eq!(shared.len(), 3);
    for reply in shared.into_iter().chain([Reply::parse(text)]).flatten() {
        for (place, candidate) in reply.candidates.iter().enumerate() {
            assert!(!reply.candidates[..place].contains(candidate));
            if let Some(Ok(selector)) = candidate.to_json().as_str().map(Reading::selector) {
                assert!(selector.select(&PAGE, ROOT).into_iter().flatten().all(|id| PAGE.is_element(id)));
            }
        }
    }
});
