//! The ways in which a page can be given.

use std::sync::Arc;

use prost::Message;
use selectord::{cache::store::MemoryStore, limits::Limits, proto::*, resolver::Settings};

use crate::site::*;

fn given(source: page::Source, description: &str) -> ResolveRequest {
    ResolveRequest { page: Some(Page { source: Some(source) }), ..request("", description) }
}

/// From rows of depth, flags and name.
fn digest(rows: &[(u32, NodeFlag, &str)]) -> DomDigest {
    DomDigest {
        strings: rows.iter().map(|row| row.2).collect::<Vec<_>>().join("\0"),
        depths: rows.iter().map(|row| row.0).collect(),
        flags: rows.iter().map(|row| row.1 as u32).collect(),
        names: (0..rows.len() as u32).collect(),
        attribute_counts: vec![0; rows.len()],
        ..Default::default()
    }
}

fn document(body: &[(u32, NodeFlag, &str)]) -> DomDigest {
    digest(&[&[(0, PLAIN, ""), (1, PLAIN, "html"), (2, PLAIN, "body")], body].concat())
}

const PLAIN: NodeFlag = NodeFlag::Unspecified;

#[tokio::test]
async fn a_digest_id_lasts_in_its_namespace_until_memory_runs_out() {
    let settings = Settings { limits: Limits { page_memory: 200_000, ..Limits::default() }, ..Default::default() };
    let site = Site::with(settings, Arc::new(MemoryStore::default()), None);
    let id = site.find("<button it>Save</button>", "Save button").await.digest_id;
    let again = |namespace: &str| {
        site.resolve(ResolveRequest {
            namespace: namespace.into(),
            ..given(page::Source::DigestId(id.clone()), "button")
        })
    };
    assert_eq!(again("").await.unwrap().outcome(), Outcome::Found);
    assert_eq!(again("other").await.unwrap_err().kind, ErrorKind::DigestExpired);
    for number in 0..20 {
        site.find(&format!("<p>{number}").repeat(100), "#none").await;
    }
    assert_eq!(again("").await.unwrap_err().kind, ErrorKind::DigestExpired);
}

#[tokio::test]
async fn a_digest_that_is_no_document_is_refused() {
    for depths in [[0, 1, 1], [0, 2, 3], [0, 1, 0], [1, 2, 3]] {
        let malformed = digest(&depths.map(|depth| (depth, PLAIN, "html")));
        let error = Site::new().resolve(given(page::Source::Digest(malformed), "html")).await.unwrap_err();
        assert!(error.message.starts_with("the digest is malformed"), "{error}");
    }
}

#[tokio::test]
async fn a_patch_builds_on_an_earlier_one() {
    let site = Site::new();
    let patch = |base_id, offset, removed, inserted| {
        given(
            page::Source::Patch(DigestPatch { base_id, splices: vec![Splice { offset, removed, inserted }] }),
            "button",
        )
    };
    let bytes = document(&[(3, PLAIN, "button"), (4, NodeFlag::Text, "Save")]).encode_to_vec();
    let offset = bytes.windows(4).position(|window| window == b"Save").unwrap() as u32;
    let first = site.resolve(patch(String::new(), 0, 0, bytes)).await.unwrap();
    let second = site.resolve(patch(first.digest_id, offset, 4, b"Send".to_vec())).await.unwrap();
    assert_eq!((&*first.matches[0].name, &*second.matches[0].name), ("Save", "Send"));
}

#[tokio::test]
async fn a_match_in_a_frame_and_a_shadow_root_carries_its_path() {
    let inner = document(&[
        (3, PLAIN, "pay-box"),
        (4, NodeFlag::ShadowRoot, ""),
        (5, PLAIN, "button"),
        (6, NodeFlag::Text, "Pay"),
    ]);
    let outer =
        DomDigest { frames: vec![Frame { owner: 3, digest: Some(inner) }], ..document(&[(3, PLAIN, "iframe")]) };
    let found = Site::new().resolve(given(page::Source::Digest(outer), "Pay button")).await.unwrap().matches.remove(0);
    let path: Vec<_> = found.path.iter().map(|step| (&*step.selector, step.frame, step.row)).collect();
    assert_eq!((&*found.selector, found.row, path), ("button", 5, vec![("iframe", true, 3), ("pay-box", false, 3)]));
}

#[tokio::test]
async fn an_element_of_the_digest_can_be_the_scope() {
    let card = [(3, PLAIN, "div"), (4, PLAIN, "button"), (5, NodeFlag::Text, "Edit")];
    let site = Site::new();
    for row in [3, 6] {
        let whole = given(page::Source::Digest(document(&[card, card].concat())), "Edit button");
        let within_node = Some(NodeAddress { frames: Vec::new(), row });
        assert_eq!(site.resolve(ResolveRequest { within_node, ..whole }).await.unwrap().matches[0].row, row + 1);
    }
}

#[tokio::test]
async fn a_partial_page_gives_no_invented_selector_no_entry_and_no_false_absence() {
    let control = |label: &str, selector: &str| PartialControl {
        tag: "button".into(),
        label: label.into(),
        selector: selector.into(),
        ..Default::default()
    };
    let site = Site::new();
    let ask = async |description, truncated| {
        let controls = vec![control("Search", "#go"), control("Subscribe", "")];
        let read = page::Source::Partial(PartialPage { controls, truncated, ..Default::default() });
        let response = site.resolve(given(read, description)).await.unwrap();
        assert!(response.unverified);
        (response.outcome(), response.matches.first().map(|found| found.selector.clone()))
    };
    assert_eq!(ask("Search button", true).await, (Outcome::Found, Some("#go".into())));
    assert_eq!(ask("Subscribe button", true).await, (Outcome::Found, Some(String::new())));
    assert_eq!(ask("Checkout button", false).await, (Outcome::NotFound, None));
    assert_eq!(ask("Checkout button", true).await, (Outcome::Unsure, None));
    assert_eq!(ask("#other", false).await, (Outcome::Unsure, None));
    assert_eq!(site.entries().await, []);
}

#[tokio::test]
async fn each_limit_is_named() {
    let attributes: String = (0..600).map(|number| format!(" a{number}")).collect();
    for (request, limit) in [
        (request(&"<div>".repeat(50_000), "x"), "limits.depth"),
        (request(&format!("<p{attributes}>"), "x"), "limits.attributes"),
        (request("<p>", &"x".repeat(2_001)), "limits.description"),
        (ResolveRequest { max_candidates: 101, ..request("<p>", "x") }, "max_candidates"),
    ] {
        let error = Site::new().resolve(request).await.unwrap_err();
        assert!(error.kind == ErrorKind::LimitExceeded && error.message.contains(limit), "{error}");
    }
}
