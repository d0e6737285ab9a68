//! Resolves in this process, with no daemon and nothing on disk: `cargo run --example embed`.

use std::sync::Arc;

use selectord::{
    cache::store::MemoryStore,
    model::Chain,
    proto::{Page, ResolveRequest, page::Source},
    resolver::{Resolver, Settings},
};

const HTML: &str = r#"<form><input type="email" name="email"> <button id="send">Sign in</button></form>"#;

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let resolver = Resolver::new(Settings::default(), Arc::new(MemoryStore::default()), Chain::default())?;
    let request = ResolveRequest {
        url: "https://shop.example/login".into(),
        description: "Sign in button".into(),
        page: Some(Page { source: Some(Source::Html(HTML.into())) }),
        ..Default::default()
    };
    let response = resolver.resolve(request).await?;
    println!("{}", response.matches.first().ok_or(response.reason.as_str())?.selector);
    Ok(())
}
