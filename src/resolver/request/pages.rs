//! The pages that digest ids stand for. An id is a hash of the namespace and the bytes, so a page that is sent again
//! is not parsed again.

use std::sync::{Arc, OnceLock};

use moka::{policy::EvictionPolicy, sync::Cache};
use prost::Message;
use rustc_hash::FxHashMap;

use crate::{
    error::{Error, ErrorKind, Result},
    evidence::Catalog,
    identity::Inventory,
    limits::Limits,
    page::{NodeId, Page, digest},
    proto::{DigestPatch, DomDigest, page::Source},
};

/// Hashing this much takes less time than handing it to another thread and back.
const HASHED_IN_PLACE: usize = 1 << 20;
/// A page's indexes are built after it is weighed, and take about twice what its tree does.
const INDEX_FACTOR: usize = 3;
const ID_DIGITS: usize = 32;

/// A page, with what has been worked out about it.
pub struct Held {
    pub page: Page,
    pub inventory: Inventory,
    /// Empty for a page that is not kept.
    pub id: String,
    pub partial: Option<Partial>,
    namespace: String,
    /// The encoded digest, if patches may build on it.
    encoding: Option<Vec<u8>>,
    catalog: OnceLock<Catalog>,
}

/// What else another tool's bounded read says.
pub struct Partial {
    pub selectors: FxHashMap<NodeId, String>,
    pub truncated: bool,
}

impl Held {
    pub fn new(page: Page) -> Self {
        let (id, namespace, inventory, catalog) = Default::default();
        Self { page, inventory, id, partial: None, namespace, encoding: None, catalog }
    }

    pub fn catalog(&self) -> &Catalog {
        self.catalog.get_or_init(|| Catalog::new(&self.page))
    }
}

pub struct Pages {
    limits: Limits,
    held: Cache<String, Arc<Held>>,
}

/// What can be said of a page without leaving the async runtime.
pub enum Peek {
    Held(Arc<Held>),
    /// With its id, if that has been worked out.
    New(Option<String>),
}

impl Pages {
    pub fn new(limits: Limits) -> Self {
        let weigh = |_: &String, held: &Arc<Held>| {
            let bytes = INDEX_FACTOR * held.page.weight() + held.encoding.as_ref().map_or(0, Vec::len);
            u32::try_from(bytes + size_of::<Held>()).unwrap_or(u32::MAX)
        };
        // The default policy turns newcomers away, and the newest page is the one that will be asked about.
        let held = Cache::builder().eviction_policy(EvictionPolicy::lru()).weigher(weigh);
        Self { limits, held: held.max_capacity(limits.page_memory as u64).build() }
    }

    pub fn peek(&self, namespace: &str, source: &Source) -> Result<Peek> {
        Ok(match source {
            Source::DigestId(id) => Peek::Held(self.get(namespace, id)?),
            Source::Html(html) if html.len() <= HASHED_IN_PLACE => {
                let id = id_of(namespace, "html", html.as_bytes());
                self.held.get(&id).map_or(Peek::New(Some(id)), Peek::Held)
            }
            _ => Peek::New(None),
        })
    }

    /// `id` is what a peek gave. It blocks.
    pub fn load(&self, namespace: &str, source: Source, id: Option<String>) -> Result<Arc<Held>> {
        let limits = &self.limits;
        match source {
            Source::DigestId(id) => self.get(namespace, &id),
            Source::Html(html) => {
                let id = id.unwrap_or_else(|| id_of(namespace, "html", html.as_bytes()));
                self.keep(namespace, id, || Page::from_html(&html, limits).map(Held::new))
            }
            Source::Digest(digest) => {
                limits.check_page_bytes(digest.encoded_len())?;
                let id = id_of(namespace, "digest", &digest.encode_to_vec());
                self.keep(namespace, id, || Page::from_digest(&digest, limits).map(Held::new))
            }
            Source::Patch(patch) => self.load_patched(namespace, &patch),
            Source::Partial(read) => {
                limits.check_page_bytes(read.encoded_len())?;
                let (page, selectors) = Page::from_partial(&read, limits)?;
                let partial = Partial { selectors: selectors.into_iter().collect(), truncated: read.truncated };
                Ok(Arc::new(Held { partial: Some(partial), ..Held::new(page) }))
            }
        }
    }

    fn load_patched(&self, namespace: &str, DigestPatch { base_id, splices }: &DigestPatch) -> Result<Arc<Held>> {
        let base = (!base_id.is_empty()).then(|| self.get(namespace, base_id)).transpose()?;
        let base = base.as_ref().map_or(Some(&[][..]), |base| base.encoding.as_deref());
        let base = base.ok_or_else(|| Error::invalid("base_id is not the id of a page that was sent as a patch"))?;
        let bytes = digest::patched(base, splices)?;
        self.limits.check_page_bytes(bytes.len())?;
        self.keep(namespace, id_of(namespace, "patch", &bytes), || {
            let digest = DomDigest::decode(&*bytes)
                .map_err(|_| Error::invalid("the patch does not give an encoded digest; send the whole page again"))?;
            Ok(Held { encoding: Some(bytes), ..Held::new(Page::from_digest(&digest, &self.limits)?) })
        })
    }

    fn get(&self, namespace: &str, id: &str) -> Result<Arc<Held>> {
        self.held.get(id).filter(|held| held.namespace == namespace).ok_or_else(|| {
            Error::new(ErrorKind::DigestExpired, "the daemon does not hold the page with this digest id; send it again")
        })
    }

    /// Requests that bring the same page at once build it once.
    fn keep(&self, namespace: &str, id: String, build: impl FnOnce() -> Result<Held>) -> Result<Arc<Held>> {
        let build = || build().map(|held| Arc::new(Held { id: id.clone(), namespace: namespace.into(), ..held }));
        let held = self.held.try_get_with_by_ref(&id, build).map_err(Arc::unwrap_or_clone)?;
        // Eviction is otherwise put off, and a few large pages would overrun the bound meanwhile.
        self.held.run_pending_tasks();
        Ok(held)
    }
}

/// The page that a request brings.
pub fn source(page: Option<crate::proto::Page>) -> Result<Source> {
    page.and_then(|page| page.source)
        .ok_or_else(|| Error::invalid("page is missing; give its html, digest or digest_id"))
}

/// The same, for the calls that need the whole of it.
pub fn whole_source(page: Option<crate::proto::Page>) -> Result<Source> {
    match source(page)? {
        Source::Partial(_) => Err(Error::invalid("only Resolve takes a partial page; send its HTML or its digest")),
        source => Ok(source),
    }
}

fn id_of(namespace: &str, kind: &str, bytes: &[u8]) -> String {
    let key = blake3::Hasher::new().update(kind.as_bytes()).update(&[0]).update(namespace.as_bytes()).finalize();
    blake3::keyed_hash(key.as_bytes(), bytes).to_hex()[..ID_DIGITS].to_owned()
}
