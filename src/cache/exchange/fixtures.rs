//! An export, read for replay. A line without a namespace serves every namespace, and a loopback port is ignored.

use std::collections::BTreeMap;

use super::import;
use crate::{
    cache::{Record, Topic},
    error::{Error, Result},
};

pub struct Fixtures {
    by_description: BTreeMap<String, Vec<Record>>,
}

impl Fixtures {
    pub fn parse(contents: &str) -> Result<Self> {
        let lines = import::parse(contents).map_err(|error| Error::new(error.kind, format!("fixtures: {error}")))?;
        let mut topics: BTreeMap<Topic, Vec<_>> = BTreeMap::new();
        for (topic, entry) in lines {
            topics.entry(topic.without_loopback_port()).or_default().push(entry);
        }
        let mut by_description: BTreeMap<String, Vec<Record>> = BTreeMap::new();
        for (topic, entries) in topics {
            by_description.entry(topic.description.clone()).or_default().push(Record { topic, entries });
        }
        Ok(Self { by_description })
    }

    pub fn records(&self) -> impl Iterator<Item = &Record> {
        self.by_description.values().flatten()
    }

    /// The topic's own record, and those of the same description on other routes of the site.
    pub fn read(&self, topic: &Topic) -> (Record, Vec<Record>) {
        let (mut own, mut elsewhere) = (Record::empty(topic), Vec::new());
        let topic = topic.clone().without_loopback_port();
        for record in self.by_description.get(&topic.description).into_iter().flatten() {
            let recorded = &record.topic;
            if !recorded.reaches(&topic) || !["", &topic.namespace].contains(&recorded.namespace.as_str()) {
                continue;
            }
            match (&recorded.origin, &recorded.route) == (&topic.origin, &topic.route) {
                true => own.entries.extend_from_slice(&record.entries),
                false => elsewhere.push(record.clone()),
            }
        }
        (own, elsewhere)
    }
}
