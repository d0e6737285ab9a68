//! The entries that a filter selects, read a batch at a time. A filter that names a site reads only that site.

use super::{Cache, Entry, Record, Topic, key, store::Durability};
use crate::{
    error::{Error, Result},
    page::url::Address,
    proto::{EntryKind, Filter},
};

const BATCH: usize = 500;

pub(super) struct Range<'a> {
    cache: &'a Cache,
    filter: Filter,
    /// In key order.
    prefixes: Vec<Vec<u8>>,
}

type Batch = Vec<(Vec<u8>, Vec<u8>)>;

impl Cache {
    pub(super) fn namespaces(&self) -> Result<Vec<String>> {
        let mut names = Vec::new();
        self.batches(key::NAMESPACES, None, |batch| {
            names.extend(batch.iter().map(|(name, _)| String::from_utf8_lossy(&name[key::NAMESPACES.len()..]).into()));
            Ok(true)
        })?;
        Ok(names)
    }

    /// Goes on for as long as `visit` says so, and returns whether it came to the end.
    fn batches(
        &self,
        prefix: &[u8],
        after: Option<&[u8]>,
        mut visit: impl FnMut(Batch) -> Result<bool>,
    ) -> Result<bool> {
        let mut after = after.map(<[u8]>::to_vec);
        loop {
            let batch = self.store.scan(prefix, after.as_deref(), BATCH)?;
            let is_last = batch.len() < BATCH;
            after = batch.last().map(|(key, _)| key.clone());
            let goes_on = visit(batch)?;
            if is_last || !goes_on {
                return Ok(goes_on);
            }
        }
    }
}

impl<'a> Range<'a> {
    pub fn new(cache: &'a Cache, mut filter: Filter) -> Result<Self> {
        let Filter { namespace, origin, route, description, search, .. } = &filter;
        let parts = [
            ("namespace", namespace),
            ("origin", origin),
            ("route", route),
            ("description", description),
            ("search", search),
        ];
        if let Some((name, _)) = parts.iter().find(|(_, value)| !value.is_empty() && value.trim().is_empty()) {
            return Err(Error::invalid(format!(
                "the filter's {name} is blank; give one, or leave it out to select all"
            )));
        }
        filter.origin = match filter.origin.contains("://") {
            true => Address::parse(&filter.origin)?.origin,
            false => filter.origin.trim().to_lowercase(),
        };
        if filter.route.starts_with('/') {
            filter.route = Address::parse(&format!("http://host{}", filter.route))?.route;
        }
        filter.search = filter.search.to_lowercase();
        let mut prefixes = match (filter.namespace.as_str(), filter.origin.as_str()) {
            ("", "") => vec![key::RECORDS.to_vec()],
            ("", origin) => cache.namespaces()?.iter().map(|namespace| key::site_prefix(namespace, origin)).collect(),
            (namespace, "") => vec![key::namespace_prefix(namespace)],
            (namespace, origin) => vec![key::site_prefix(namespace, origin)],
        };
        prefixes.sort();
        Ok(Self { cache, filter, prefixes })
    }

    pub fn selects(&self, topic: &Topic, entry: &Entry) -> bool {
        let Filter { origin, route, description, search, .. } = &self.filter;
        let mentions = |text: &String| text.to_lowercase().contains(search);
        (origin.is_empty() || key::is_on(&topic.origin, origin) || key::is_on(origin, &topic.origin))
            && (route.is_empty() || topic.route == *route)
            && (description.is_empty() || topic.description == super::normal_form(description))
            && [EntryKind::Unspecified, entry.kind.into()].contains(&self.filter.kind())
            && (search.is_empty()
                || [&topic.description, &topic.url()].into_iter().any(mentions)
                || entry.elements.iter().any(|element| mentions(&element.summary()) || mentions(&element.selector)))
    }

    /// Visits each record whose key sorts after `after`, for as long as `visit` says so.
    pub fn records(&self, after: Option<&[u8]>, mut visit: impl FnMut(&[u8], Record) -> bool) -> Result<()> {
        for prefix in &self.prefixes {
            let visit_batch = |batch: Batch| {
                for (key, bytes) in batch {
                    if !visit(&key, Record::decode(&bytes)?) {
                        return Ok(false);
                    }
                }
                Ok(true)
            };
            if !self.cache.batches(prefix, after, visit_batch)? {
                break;
            }
        }
        Ok(())
    }

    pub fn each(&self, mut visit: impl FnMut(&Topic, Entry)) -> Result<()> {
        self.records(None, |_, Record { topic, entries }| {
            entries.into_iter().filter(|entry| self.selects(&topic, entry)).for_each(|entry| visit(&topic, entry));
            true
        })
    }

    /// Removes the selected entries that `is_removed` agrees to, and gives their number.
    pub fn remove(&self, mut is_removed: impl FnMut(&Entry) -> bool) -> Result<u64> {
        let mut removed = 0;
        for prefix in &self.prefixes {
            self.cache.batches(prefix, None, |batch| {
                removed += self.remove_from(batch, &mut is_removed)?;
                Ok(true)
            })?;
        }
        Ok(removed)
    }

    fn remove_from(&self, batch: Batch, is_removed: &mut impl FnMut(&Entry) -> bool) -> Result<u64> {
        let store = self.cache.store();
        let (mut expected, mut writes, mut removed) = (Vec::new(), Vec::new(), 0);
        for (key, bytes) in batch {
            let Ok(Record { topic, mut entries }) = Record::decode(&bytes) else {
                // A damaged record may have held a pin, so it goes only when all pins do.
                let is_unfiltered =
                    self.filter == Filter { namespace: self.filter.namespace.clone(), ..Filter::default() };
                if is_unfiltered && is_removed(&Entry { kind: super::Kind::Pin, ..Entry::default() }) {
                    writes.push((key, None));
                }
                continue;
            };
            let before = entries.len();
            entries.retain(|entry| !(self.selects(&topic, entry) && is_removed(entry)));
            if entries.len() < before {
                removed += (before - entries.len()) as u64;
                writes.push((key.clone(), Record { topic, entries }.encode(None)));
                expected.push((key, Some(bytes)));
            }
        }
        if writes.is_empty() || store.commit(&expected, &writes, Durability::Eventual)? {
            return Ok(removed);
        }
        // Something in the batch changed meanwhile. Alone, each record's turn is short.
        writes.into_iter().try_fold(0, |removed, (key, _)| {
            let again = store.get(&key)?.map(|bytes| (key, bytes));
            Ok(removed + self.remove_from(again.into_iter().collect(), is_removed)?)
        })
    }
}
