//! Idempotency keys. A key is on disk before its action starts, and only one caller at a time holds its ticket, so an
//! action that may have happened is never handed out again.
//!
//! Keys live apart from the cache: clearing, pruning and eviction never see them, and only `sweep` removes them.

use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use crate::{
    cache::{
        namespace_or_default,
        store::{Durability, Store},
    },
    error::{Error, ErrorKind, Result},
    proto::{ActionResult, BeginActionRequest, BeginActionResponse, FinishActionRequest, FinishActionResponse},
};

/// How long a key is kept after its action last began.
pub const LIFETIME: Duration = Duration::from_secs(30 * 24 * 60 * 60);

const RECORDS: &[u8] = b"ak";
/// Followed by a time and a record's key, so that a sweep reads only what is due.
const EXPIRIES: &[u8] = b"ae";
const KEY_BYTES: usize = 512;
const DETAIL_CHARACTERS: usize = 1_000;
const SWEEP_BATCH: usize = 500;

#[derive(Serialize, Deserialize)]
struct Record {
    action_hash: String,
    ticket: String,
    /// `None` until the ticket's holder says.
    result: Option<ActionResult>,
    detail: String,
    /// Seconds since 1970.
    expires: u64,
}

pub fn begin(store: &dyn Store, request: BeginActionRequest) -> Result<BeginActionResponse> {
    let key = record_key(&request.namespace, &request.key)?;
    if request.action.is_empty() {
        return Err(Error::invalid("action is empty; say what is to be done, such as \"click Buy\""));
    }
    let action_hash = blake3::hash(request.action.as_bytes()).to_string();
    loop {
        let held = store.get(&key)?;
        let mut writes = Vec::new();
        if let Some(record) = held.as_deref().map(decode).transpose()? {
            if record.action_hash != action_hash {
                return Err(conflict("this idempotency key belongs to another action; use a new key"));
            }
            let (result, detail) = match record.result {
                Some(result) => (result, record.detail),
                None => (ActionResult::Uncertain, "the action began, and its end was never recorded".into()),
            };
            if result != ActionResult::Failed {
                return Ok(BeginActionResponse { ticket: String::new(), result: result.into(), detail });
            }
            writes.push((expiry_key(record.expires, &key), None));
        }
        let record = Record {
            action_hash: action_hash.clone(),
            ticket: uuid::Uuid::new_v4().to_string(),
            result: None,
            detail: String::new(),
            expires: seconds(SystemTime::now() + LIFETIME),
        };
        writes.extend([(expiry_key(record.expires, &key), Some(Vec::new())), (key.clone(), Some(encode(&record)))]);
        if store.commit(&[(key.clone(), held)], &writes, Durability::Synced)? {
            return Ok(BeginActionResponse { ticket: record.ticket, ..Default::default() });
        }
    }
}

pub fn finish(store: &dyn Store, request: FinishActionRequest) -> Result<FinishActionResponse> {
    let (key, result) = (record_key(&request.namespace, &request.key)?, request.result());
    if result == ActionResult::Unspecified {
        return Err(Error::invalid("result is unset; give ACTION_RESULT_DONE, _FAILED or _UNCERTAIN"));
    }
    loop {
        let Some(held) = store.get(&key)? else {
            return Err(Error::new(ErrorKind::NoSuchEntry, "no action has this key; call BeginAction first"));
        };
        let mut record = decode(&held)?;
        if record.ticket != request.ticket {
            return Err(conflict("this is not the ticket of the key's latest BeginAction"));
        }
        match (record.result, result) {
            (None, _) | (Some(ActionResult::Uncertain), ActionResult::Done) => {}
            (Some(recorded), _) if recorded == result => return Ok(FinishActionResponse {}),
            (Some(recorded), _) => {
                return Err(conflict(&format!("this action already ended as {}", recorded.as_str_name())));
            }
        }
        record.result = Some(result);
        record.detail = request.detail.chars().take(DETAIL_CHARACTERS).collect();
        if store.commit(&[(key.clone(), Some(held))], &[(key.clone(), Some(encode(&record)))], Durability::Synced)? {
            return Ok(FinishActionResponse {});
        }
    }
}

/// Removes the keys that have outlived `LIFETIME`. With none due, it costs one short scan.
pub fn sweep(store: &dyn Store) -> Result<()> {
    sweep_until(store, SystemTime::now())
}

fn sweep_until(store: &dyn Store, now: SystemTime) -> Result<()> {
    let end = expiry_key(seconds(now), &[]);
    let mut batch = 1;
    loop {
        let due: Vec<_> = store.scan(EXPIRIES, None, batch)?.into_iter().filter(|(key, _)| *key < end).collect();
        if due.is_empty() {
            return Ok(());
        }
        let removals: Vec<_> =
            due.iter().flat_map(|(key, _)| [(key.clone(), None), (key[end.len()..].to_vec(), None)]).collect();
        // An action that begins again meanwhile moves its expiry, which fails this commit.
        let expected: Vec<_> = due.into_iter().map(|(key, value)| (key, Some(value))).collect();
        store.commit(&expected, &removals, Durability::Eventual)?;
        batch = SWEEP_BATCH;
    }
}

fn record_key(namespace: &str, key: &str) -> Result<Vec<u8>> {
    if key.is_empty() || key.len() > KEY_BYTES {
        return Err(Error::invalid(format!("an idempotency key must have 1 to {KEY_BYTES} bytes")));
    }
    let namespace = namespace_or_default(namespace);
    let hash = blake3::keyed_hash(blake3::hash(namespace.as_bytes()).as_bytes(), key.as_bytes());
    Ok([RECORDS, hash.as_bytes()].concat())
}

fn expiry_key(expires: u64, record_key: &[u8]) -> Vec<u8> {
    [EXPIRIES, &expires.to_be_bytes(), record_key].concat()
}

fn seconds(time: SystemTime) -> u64 {
    time.duration_since(SystemTime::UNIX_EPOCH).map_or(0, |since| since.as_secs())
}

fn encode(record: &Record) -> Vec<u8> {
    serde_json::to_vec(record).expect("a record is plain data")
}

fn decode(bytes: &[u8]) -> Result<Record> {
    serde_json::from_slice(bytes)
        .map_err(|_| Error::store("this idempotency key's record is damaged; check whether its action happened"))
}

fn conflict(message: &str) -> Error {
    Error::new(ErrorKind::KeyConflict, message)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cache::store::MemoryStore;

    fn start(store: &dyn Store, action: &str) -> Result<BeginActionResponse> {
        begin(store, BeginActionRequest { key: "order-1".into(), action: action.into(), namespace: String::new() })
    }

    fn end(store: &dyn Store, ticket: &str, result: ActionResult) -> Result<FinishActionResponse> {
        let (key, ticket) = ("order-1".into(), ticket.into());
        finish(store, FinishActionRequest { key, ticket, result: result.into(), ..Default::default() })
    }

    #[test]
    fn only_a_failed_action_is_handed_out_again() {
        let store = &MemoryStore::default();
        let first = start(store, "buy").unwrap().ticket;
        let unfinished = start(store, "buy").unwrap();
        assert_eq!((unfinished.result(), unfinished.ticket.as_str()), (ActionResult::Uncertain, ""));

        end(store, &first, ActionResult::Failed).unwrap();
        let second = start(store, "buy").unwrap().ticket;
        assert_eq!(end(store, &first, ActionResult::Failed).unwrap_err().kind, ErrorKind::KeyConflict);

        end(store, &second, ActionResult::Done).unwrap();
        assert_eq!(end(store, &second, ActionResult::Failed).unwrap_err().kind, ErrorKind::KeyConflict);
        assert_eq!(start(store, "buy").unwrap().result(), ActionResult::Done);
        assert_eq!(start(store, "refund").unwrap_err().kind, ErrorKind::KeyConflict);
    }

    #[test]
    fn one_of_many_racing_callers_gets_the_ticket() {
        let store = &MemoryStore::default();
        let tickets = std::thread::scope(|scope| {
            let callers: Vec<_> = (0..16).map(|_| scope.spawn(|| start(store, "buy").unwrap().ticket)).collect();
            callers.into_iter().map(|caller| caller.join().unwrap()).filter(|ticket| !ticket.is_empty()).count()
        });
        assert_eq!(tickets, 1);
    }

    #[test]
    fn a_sweep_removes_only_what_has_outlived_its_lifetime() {
        let store = &MemoryStore::default();
        start(store, "buy").unwrap();
        let minute = Duration::from_secs(60);
        sweep_until(store, SystemTime::now() + LIFETIME - minute).unwrap();
        assert_eq!(start(store, "buy").unwrap().result(), ActionResult::Uncertain);
        sweep_until(store, SystemTime::now() + LIFETIME + minute).unwrap();
        assert_eq!(store.scan(b"", None, 10).unwrap(), []);
    }
}
