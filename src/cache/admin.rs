//! Listing, counting, clearing and correcting entries.

use super::{
    Cache, Counts, Entry, EntryId, Kind, Record, key, now,
    range::Range,
    store::{Cell, Durability},
};
use crate::{
    error::{Error, Result},
    proto::{self, *},
};

const PAGE_SIZE: usize = 100;
const LARGEST_PAGE: usize = 1_000;

impl Cache {
    pub fn list(&self, request: ListRequest) -> Result<ListResponse> {
        let size = if request.page_size == 0 { PAGE_SIZE } else { LARGEST_PAGE.min(request.page_size as usize) };
        // A token is the key before the record to go on with, and how many of that record's entries are done.
        let (after, done) = match request.page_token.split_once('.') {
            Some((after, done)) => key::from_hex(after).zip(done.parse::<usize>().ok()),
            None => request.page_token.is_empty().then(Default::default),
        }
        .ok_or_else(|| Error::invalid("page_token is not one that List gave; start again without it"))?;
        let range = Range::new(self, request.filter.unwrap_or_default())?;
        let (mut response, mut previous, mut skipped) = (ListResponse::default(), after.clone(), done);
        range.records(Some(&after), |key, record| {
            for (index, entry) in record.entries.iter().enumerate().skip(std::mem::take(&mut skipped)) {
                if !range.selects(&record.topic, entry) {
                    continue;
                }
                if response.entries.len() == size {
                    response.next_page_token = format!("{}.{index}", key::to_hex(&previous));
                    return false;
                }
                response.entries.push(record.show(entry));
            }
            previous = key.to_vec();
            true
        })?;
        Ok(response)
    }

    pub fn show(&self, namespace: &str, id: &str) -> Result<proto::Entry> {
        let (record, entry) = self.find(namespace, id)?;
        Ok(record.show_with_history(&entry))
    }

    fn find(&self, namespace: &str, id: &str) -> Result<(Record, Entry)> {
        let id = EntryId::parse(namespace, id)?;
        let mut record = Record::decode(&self.store.get(id.key.as_bytes())?.ok_or_else(key::no_such_entry)?)?;
        let entry = record.entry_mut(id.serial).ok_or_else(key::no_such_entry)?.clone();
        Ok((record, entry))
    }

    /// Takes an entry out of its record, for `change` to do what it will with both.
    fn take<T>(&self, namespace: &str, id: &str, change: impl Fn(&mut Record, Entry) -> Result<T>) -> Result<T> {
        let (record, wanted) = self.find(namespace, id)?;
        self.edit_durably(&record.topic, |record| {
            let index = record.entries.iter().position(|entry| entry.stats.serial == wanted.stats.serial);
            let entry = record.entries.remove(index.ok_or_else(key::no_such_entry)?);
            change(record, entry)
        })
    }

    pub fn stats(&self, namespace: String) -> Result<StatsResponse> {
        let mut stats = StatsResponse { namespaces: self.namespaces()?, ..Default::default() };
        let mut sum = Counts::default();
        for counted in stats.namespaces.iter().filter(|name| namespace.is_empty() || **name == namespace) {
            sum += self.counts(counted)?;
        }
        Range::new(self, Filter { namespace, ..Default::default() })?.each(|_, entry| {
            stats.entries += 1;
            stats.pins += u64::from(entry.kind == Kind::Pin);
            stats.bans += u64::from(entry.kind == Kind::Ban);
        })?;
        let Counts { hits, misses, heals, model_calls, model_tokens, model_calls_saved, tokens_saved } = sum;
        let hit_rate = hits as f64 / (hits + misses).max(1) as f64;
        Ok(StatsResponse {
            hits,
            misses,
            hit_rate,
            heals,
            model_calls,
            model_tokens,
            model_calls_saved,
            tokens_saved,
            ..stats
        })
    }

    pub fn clear(&self, ClearRequest { filter, pins, dry_run }: ClearRequest) -> Result<ClearResponse> {
        let filter = filter.unwrap_or_default();
        let (bans, epoch) = (filter.kind() == EntryKind::Ban, key::epoch(&filter.namespace));
        let range = Range::new(self, filter)?;
        if !dry_run {
            let next: Cell = (epoch, Some(uuid::Uuid::new_v4().as_bytes().to_vec()));
            self.store.commit(&[], &[next], Durability::Eventual)?;
        }
        let removed = self.remove(&range, dry_run, |entry| match entry.kind {
            Kind::Pin => pins,
            Kind::Ban => bans,
            _ => true,
        })?;
        let mut pins_kept = 0;
        if !pins {
            range.each(|_, entry| pins_kept += u64::from(entry.kind == Kind::Pin))?;
        }
        Ok(ClearResponse { removed, pins_kept })
    }

    pub fn prune(&self, PruneRequest { filter, unused_seconds, dry_run }: PruneRequest) -> Result<ClearResponse> {
        let since = now().saturating_sub(unused_seconds.saturating_mul(1_000));
        let range = Range::new(self, filter.unwrap_or_default())?;
        let removed = self.remove(&range, dry_run, |entry| !entry.kind.is_permanent() && entry.stats.used <= since)?;
        Ok(ClearResponse { removed, pins_kept: 0 })
    }

    fn remove(&self, range: &Range, dry_run: bool, mut is_removed: impl FnMut(&Entry) -> bool) -> Result<u64> {
        let mut removed = 0;
        if dry_run {
            range.each(|_, entry| removed += u64::from(is_removed(&entry)))?;
        } else {
            removed = range.remove(is_removed)?;
            // Syncing one write syncs all that came before it.
            self.store.commit(&[], &[(key::FORMAT.into(), Some(super::FORMAT.into()))], Durability::Synced)?;
        }
        Ok(removed)
    }

    pub fn lift(&self, namespace: &str, id: &str) -> Result<()> {
        self.take(namespace, id, |record, entry| {
            if entry.kind != Kind::Ban {
                return Err(Error::invalid("this entry is not a ban; see `selectord cache list --kind ban`"));
            }
            // These were decided without the banned element.
            record.entries.retain(|other| other.kind.is_permanent());
            Ok(())
        })
    }

    pub fn keep(&self, namespace: &str, id: &str) -> Result<proto::Entry> {
        self.take(namespace, id, |record, entry| {
            if entry.all || entry.elements.is_empty() || matches!(entry.kind, Kind::Refusal | Kind::Ban) {
                return Err(Error::invalid("only an entry that holds one verified element can become a pin"));
            }
            // It was stored where no pin answered.
            let pins = record.pins(&entry.within).into_iter().filter(|pin| pin.layout != entry.layout);
            let spared = pins.map(|pin| pin.stats.serial).collect();
            record.pin(Entry { follows: entry.follows.for_verdict(), spared, values: values_in(id, &entry), ..entry });
            Ok(record.show_with_history(&record.entries[0]))
        })
    }

    pub fn report(&self, request: &ReportRequest) -> Result<()> {
        self.take(&request.namespace, &request.entry_id, |record, mut entry| {
            match (request.verdict(), entry.kind) {
                (Verdict::Unspecified, _) => {
                    return Err(Error::invalid("verdict is unset; give VERDICT_WORKED or VERDICT_WRONG"));
                }
                (_, Kind::Ban) => return Err(Error::invalid("this entry is a ban; an admin can lift it")),
                (Verdict::Worked, _) => {
                    entry.stats.used = now();
                    entry.note("worked", None);
                    record.entries.insert(0, entry);
                }
                (Verdict::Wrong, kind) if kind == Kind::Refusal || entry.elements.is_empty() => {}
                (Verdict::Wrong, _) => {
                    let (follows, values) = (entry.follows.for_verdict(), values_in(&request.entry_id, &entry));
                    // It still answers for other values.
                    record.entries.extend((values != entry.values).then(|| entry.clone()));
                    let ban =
                        Entry { kind: Kind::Ban, action: Action::Unspecified, follows, generation: 0, values, ..entry };
                    let is_banned = |other: &Entry| other.values == ban.values && other.shares_an_element_with(&ban);
                    record.entries.retain(|other| other.kind.is_permanent() || !is_banned(other));
                    record.add(ban, "banned");
                }
            }
            Ok(())
        })
    }
}

/// The hash of the values that a verdict is about: those of the response that gave the id, or else the entry's.
fn values_in(id: &str, entry: &Entry) -> String {
    Some(EntryId::split(id).1).filter(|values| !values.is_empty()).unwrap_or(&entry.values).into()
}
