//! Calls a running daemon over gRPC.
//!
//! ```sh
//! selectord serve &
//! cargo run --example client
//! ```

use selectord::proto::{Page, ResolveRequest, page::Source, selector_service_client::SelectorServiceClient};

const HTML: &str = r#"<form><input type="email" name="email"> <button id="send">Sign in</button></form>"#;

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let address = std::env::args().nth(1).unwrap_or("127.0.0.1:7431".into());
    let mut client = SelectorServiceClient::connect(format!("http://{address}")).await?;
    let request = ResolveRequest {
        url: "https://shop.example/login".into(),
        description: "Sign in button".into(),
        page: Some(Page { source: Some(Source::Html(HTML.into())) }),
        ..Default::default()
    };
    let response = client.resolve(request).await?.into_inner();
    println!("{}", response.matches.first().ok_or(response.reason.as_str())?.selector);
    Ok(())
}
