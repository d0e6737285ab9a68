//! Writes entries as sorted, versioned JSON Lines, without counters or times, so that an export diffs well.

use super::playwright;
use crate::{
    cache::{Cache, format, key::DEFAULT_NAMESPACE, range::Range},
    error::Result,
    proto::{ExportFormat, ExportRequest},
};

impl Cache {
    pub fn export(&self, request: ExportRequest) -> Result<String> {
        let wanted = request.format();
        let mut lines = Vec::new();
        Range::new(self, request.filter.unwrap_or_default())?.each(|topic, entry| {
            let mut topic = topic.clone();
            if wanted == ExportFormat::Fixtures {
                topic = topic.without_loopback_port();
            }
            if wanted == ExportFormat::Fixtures || topic.namespace == DEFAULT_NAMESPACE {
                topic.namespace.clear();
            }
            lines.push(match wanted {
                ExportFormat::Playwright => playwright::line(&topic, &entry).unwrap_or_default(),
                _ => format::write_line(topic, entry) + "\n",
            });
        })?;
        lines.sort_unstable();
        lines.dedup();
        Ok(lines.concat())
    }
}
