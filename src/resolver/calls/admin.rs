//! The RPCs that look at the cache or correct it.

use crate::resolver::Resolver;
use crate::{cache::Cache, error::Result, proto::*};

impl Resolver {
    pub async fn report(&self, request: ReportRequest) -> Result<ReportResponse> {
        self.with_counters(move |cache| cache.report(&request).map(|()| ReportResponse {})).await
    }

    pub async fn list(&self, request: ListRequest) -> Result<ListResponse> {
        self.with_counters(move |cache| cache.list(request)).await
    }

    pub async fn show(&self, request: ShowRequest) -> Result<Entry> {
        self.with_counters(move |cache| cache.show(&request.namespace, &request.id)).await
    }

    pub async fn stats(&self, request: StatsRequest) -> Result<StatsResponse> {
        self.with_counters(move |cache| cache.stats(request.namespace)).await
    }

    pub async fn clear(&self, request: ClearRequest) -> Result<ClearResponse> {
        self.with_counters(move |cache| cache.clear(request)).await
    }

    pub async fn prune(&self, request: PruneRequest) -> Result<ClearResponse> {
        self.with_counters(move |cache| cache.prune(request)).await
    }

    pub async fn lift(&self, request: LiftRequest) -> Result<LiftResponse> {
        self.with_counters(move |cache| cache.lift(&request.namespace, &request.id).map(|()| LiftResponse {})).await
    }

    pub async fn keep(&self, request: KeepRequest) -> Result<Entry> {
        self.with_counters(move |cache| cache.keep(&request.namespace, &request.id)).await
    }

    pub async fn export(&self, request: ExportRequest) -> Result<ExportResponse> {
        self.off_runtime(move |inner| Ok(ExportResponse { contents: inner.cache.export(request)? })).await
    }

    pub async fn import(&self, ImportRequest { contents, namespace }: ImportRequest) -> Result<ImportResponse> {
        self.off_runtime(move |inner| Ok(ImportResponse { imported: inner.cache.import(&contents, &namespace)? })).await
    }

    /// Runs `work` once the hits so far are in the store.
    async fn with_counters<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Cache) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.off_runtime(move |inner| {
            // A store that takes no writes can still be looked at; the work reports any fault that matters to it.
            let _ = inner.cache.flush();
            work(&inner.cache)
        })
        .await
    }
}
