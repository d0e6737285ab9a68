//! Each folder of `released/` holds a store and its export, as the release with that format version wrote them.

use std::{fs, path::Path};

use crate::harness::Home;

const VERSION_1: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/daemon/released/1");

/// Every entry is there, byte for byte, and each kind of entry still does its work.
async fn assert_whole(home: &Home) {
    assert_eq!(
        home.run(&["cache", "export"]).await.ok(),
        fs::read_to_string(format!("{VERSION_1}/export.jsonl")).unwrap()
    );
    let page = format!("{VERSION_1}/page.html");
    let resolve = async |description| {
        home.run(&["resolve", &page, description, "--url=https://shop.example/stock", "--json"]).await
    };
    for (description, selector) in
        [("the way out", "#drop"), ("Save button", "#save"), ("Delete button for Plums", "#plums")]
    {
        let response = resolve(description).await.json();
        assert_eq!(response["matches"][0]["selector"], selector);
        assert_eq!(response["source"], "SOURCE_CACHE", "{description}");
    }
    assert_eq!(resolve("Discard").await.code, 1, "its element was banned");
}

#[tokio::test]
async fn a_released_store_opens_whole() {
    let home = Home::new();
    fs::create_dir_all(home.path("data/store")).unwrap();
    for file in fs::read_dir(Path::new(VERSION_1).join("store")).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), home.path("data/store").join(file.file_name())).unwrap();
    }
    assert_whole(&home).await;
}

#[tokio::test]
async fn a_released_export_imports_whole() {
    let home = Home::new();
    home.run(&["cache", "import", &format!("{VERSION_1}/export.jsonl")]).await.ok();
    assert_whole(&home).await;
}
