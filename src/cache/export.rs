//! Writes entries as sorted, versioned JSON Lines, without counters or times, so that an export diffs well.

use serde::{Deserialize, Serialize};

use super::{Cache, Entry, Topic, key::DEFAULT_NAMESPACE, playwright, range::Range};
use crate::{
    error::Result,
    proto::{ExportFormat, ExportRequest},
};

pub(super) const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct Line {
    pub version: u64,
    #[serde(flatten)]
    pub topic: Topic,
    #[serde(flatten)]
    pub entry: Entry,
}

impl Cache {
    pub fn export(&self, request: ExportRequest) -> Result<String> {
        let format = request.format();
        let mut lines = Vec::new();
        Range::new(self, request.filter.unwrap_or_default())?.each(|topic, entry| {
            let mut topic = topic.clone();
            if format == ExportFormat::Fixtures {
                topic = topic.without_loopback_port();
            }
            if format == ExportFormat::Fixtures || topic.namespace == DEFAULT_NAMESPACE {
                topic.namespace.clear();
            }
            let line = Line { version: VERSION, topic, entry: Entry { life: Default::default(), ..entry } };
            lines.push(match format {
                ExportFormat::Playwright => playwright::line(&line).unwrap_or_default(),
                _ => serde_json::to_string(&line).expect("an entry is plain data") + "\n",
            });
        })?;
        lines.sort_unstable();
        lines.dedup();
        Ok(lines.concat())
    }
}
