//! Times a running daemon over gRPC and JSON, for `benches/run`.
//!
//! It reads one case a line from standard input, and answers each with a line of median milliseconds by work.

use std::{collections::BTreeMap, error::Error, fs, hint::black_box, io, path::PathBuf, time::Instant};

use selectord::proto::{
    Outcome, Page, PinRequest, Question, ReadRequest, ResolveBatchRequest, ResolveRequest, ResolveResponse, Source,
    page, selector_service_client::SelectorServiceClient,
};
use serde::Deserialize;
use tonic::transport::Channel;
use tonic_health::pb::{HealthCheckRequest, health_client::HealthClient};

type Timed<T> = Result<T, Box<dyn Error>>;
type Times = BTreeMap<&'static str, Vec<f64>>;

const WARM_UP: usize = 3;
/// Calls that take microseconds are repeated this many times more often.
const QUICK_FACTOR: usize = 20;
const BATCH: usize = 20;
const CONCURRENCY: usize = 32;
const CALLS_IN_A_BURST: usize = 50;

#[derive(Deserialize)]
struct Case {
    address: String,
    rounds: usize,
    file: PathBuf,
    description: String,
    /// The element's selector, and the page with that element changed. Without them, only first resolutions are timed.
    heal: Option<(String, PathBuf)>,
}

struct Bench {
    case: Case,
    html: String,
    channel: Channel,
    times: Times,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Timed<()> {
    for line in io::stdin().lines() {
        let case: Case = serde_json::from_str(&line?)?;
        let channel = Channel::from_shared(format!("http://{}", case.address))?.connect().await?;
        let mut bench = Bench { html: fs::read_to_string(&case.file)?, case, channel, times: Times::new() };
        if let Some((selector, changed)) = bench.case.heal.clone() {
            bench.hits().await?;
            bench.heals(&selector, &fs::read_to_string(changed)?).await?;
        }
        bench.first_resolutions().await?;
        let median = |(work, mut times): (&'static str, Vec<f64>)| {
            times.drain(..WARM_UP);
            times.sort_by(f64::total_cmp);
            (work, times[times.len() / 2])
        };
        println!("{}", serde_json::to_string(&bench.times.into_iter().map(median).collect::<BTreeMap<_, _>>())?);
    }
    Ok(())
}

async fn time<T>(times: &mut Times, work: &'static str, call: impl Future<Output = T>) -> T {
    let start = Instant::now();
    let result = call.await;
    times.entry(work).or_default().push(start.elapsed().as_secs_f64() * 1000.0);
    result
}

/// A site that the cache has never seen.
fn new_url() -> String {
    format!("https://site{}.example/", fastrand::u64(..))
}

/// The page with a notice that the daemon has never seen.
fn with_news(html: &str) -> String {
    let (body, rest) = html.split_at(html.rfind("</body").unwrap_or(html.len()));
    format!("{body}<p>Updated at {}</p>{rest}", fastrand::u64(..))
}

fn markup(html: String) -> Option<Page> {
    Some(Page { source: Some(page::Source::Html(html)) })
}

/// A time counts only if the answer came the way that its row says.
fn expect(source: Source, response: ResolveResponse) -> Timed<ResolveResponse> {
    match (response.outcome(), response.source()) {
        (Outcome::Found, got) if got == source => Ok(response),
        got => Err(format!("expected an answer from {source:?}, got {got:?}: {}", response.reason).into()),
    }
}

impl Bench {
    fn client(&self) -> SelectorServiceClient<Channel> {
        SelectorServiceClient::new(self.channel.clone())
    }

    fn request(&self, url: &str, html: String) -> ResolveRequest {
        let description = self.case.description.clone();
        ResolveRequest { url: url.into(), description, page: markup(html), ..Default::default() }
    }

    async fn resolve(&mut self, work: &'static str, request: ResolveRequest) -> Timed<ResolveResponse> {
        let mut client = self.client();
        Ok(time(&mut self.times, work, client.resolve(request)).await?.into_inner())
    }

    async fn hits(&mut self) -> Timed<()> {
        let (url, rounds) = (new_url(), WARM_UP + self.case.rounds);
        let by_html = self.request(&url, self.html.clone());
        let id = self.client().resolve(by_html.clone()).await?.into_inner().digest_id;
        let by_id = ResolveRequest { page: Some(Page { source: Some(page::Source::DigestId(id)) }), ..by_html.clone() };
        let mut health = HealthClient::new(self.channel.clone());
        for _ in 0..rounds * QUICK_FACTOR {
            time(&mut self.times, "health", health.check(HealthCheckRequest::default())).await?;
            expect(Source::Cache, self.resolve("hit by id", by_id.clone()).await?)?;
        }
        for _ in 0..rounds {
            let client = self.client();
            let check = async || health.clone().check(HealthCheckRequest::default()).await.map(drop);
            time(&mut self.times, "health burst", burst(check)).await?;
            let hit = async || client.clone().resolve(by_id.clone()).await.map(drop);
            time(&mut self.times, "hit burst", burst(hit)).await?;
        }
        for _ in 0..rounds {
            expect(Source::Cache, self.resolve("hit by html", by_html.clone()).await?)?;
        }
        self.over_json([("json hit by id", &by_id), ("json hit by html", &by_html)]).await?;
        for _ in 0..rounds {
            let html = with_news(&self.html);
            time(&mut self.times, "scraper", async { drop(black_box(scraper::Html::parse_document(&html))) }).await;
            expect(Source::Cache, self.resolve("hit on changed html", self.request(&url, html)).await?)?;
        }
        Ok(())
    }

    async fn over_json(&mut self, requests: [(&'static str, &ResolveRequest); 2]) -> Timed<()> {
        let client = reqwest::Client::builder().no_proxy().build()?;
        let url = format!("http://{}/v1/resolve", self.case.address);
        for (work, request) in requests {
            let body = bytes::Bytes::from(serde_json::to_vec(request)?);
            for _ in 0..WARM_UP + self.case.rounds {
                let post = client.post(&url).header("content-type", "application/json").body(body.clone());
                let reply = time(&mut self.times, work, async { post.send().await?.bytes().await }).await?;
                expect(Source::Cache, serde_json::from_slice(&reply)?)?;
            }
        }
        Ok(())
    }

    /// A page on which the daemon refuses to heal has no time.
    async fn heals(&mut self, selector: &str, changed: &str) -> Timed<()> {
        for _ in 0..WARM_UP + self.case.rounds {
            let (url, description) = (new_url(), "the pinned element".to_owned());
            let (page, selector) = (markup(self.html.clone()), selector.into());
            let pin =
                PinRequest { url: url.clone(), description: description.clone(), page, selector, ..Default::default() };
            self.client().pin(pin).await?;
            let request = ResolveRequest { description, ..self.request(&url, with_news(changed)) };
            if expect(Source::Healed, self.resolve("heal", request).await?).is_err() {
                self.times.remove("heal");
                break;
            }
        }
        Ok(())
    }

    async fn first_resolutions(&mut self) -> Timed<()> {
        let read = ReadRequest { page: markup(self.html.clone()), ..Default::default() };
        let read = self.client().read(read).await?.into_inner();
        let links = read.links.iter().map(|link| (&link.text, "link"));
        let labels = links.chain(read.controls.iter().map(|control| (&control.label, control.role.as_str())));
        let mut descriptions: Vec<String> = labels
            .filter(|(label, _)| (4..40).contains(&label.len()))
            .map(|(label, role)| format!("{label} {role}"))
            .collect();
        descriptions.sort();
        descriptions.dedup();
        fastrand::Rng::with_seed(1).shuffle(&mut descriptions);
        let question = |description: &String| Question { description: description.clone(), ..Default::default() };
        let questions: Vec<Question> = descriptions.iter().take(BATCH).map(question).collect();
        for _ in 0..WARM_UP + self.case.rounds {
            expect(Source::Local, self.resolve("first", self.request(&new_url(), with_news(&self.html))).await?)?;
            if questions.len() == BATCH && self.case.heal.is_some() {
                let shared = Some(self.request(&new_url(), with_news(&self.html)));
                let (mut client, batch) = (self.client(), ResolveBatchRequest { shared, questions: questions.clone() });
                time(&mut self.times, "batch", client.resolve_batch(batch)).await?;
            }
        }
        Ok(())
    }
}

async fn burst(call: impl AsyncFn() -> Result<(), tonic::Status>) -> Result<(), tonic::Status> {
    let caller = async || {
        for _ in 0..CALLS_IN_A_BURST {
            call().await?;
        }
        Ok::<(), tonic::Status>(())
    };
    futures_util::future::try_join_all((0..CONCURRENCY).map(|_| caller())).await.map(drop)
}
