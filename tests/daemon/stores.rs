//! One suite, run against every store.

use std::{thread, time::Duration};

use selectord::cache::store::{
    Cell,
    Durability::{Eventual, Synced},
    MemoryStore, RedisStore, SledStore, Store,
};
use tempfile::TempDir;

use crate::harness::{Redis, assert_has};

fn set(key: &[u8], value: &[u8]) -> Cell {
    (key.into(), Some(value.into()))
}

fn absent(key: &[u8]) -> Cell {
    (key.into(), None)
}

fn keeps_any_bytes(store: &dyn Store) {
    let large = vec![0xfe; 3 << 20];
    assert!(store.commit(&[], &[set(b"\0\xff", b"\0=\n"), set(b"empty", b""), set(b"large", &large)], Synced).unwrap());
    assert_eq!(store.get(b"\0\xff").unwrap().unwrap(), b"\0=\n");
    assert_eq!(store.get(b"empty").unwrap().unwrap(), b"");
    assert!(store.get(b"large").unwrap().unwrap() == large);
    assert_eq!(store.get(b"missing").unwrap(), None);
    assert_eq!(store.scan(b"", None, usize::MAX).unwrap().len(), 3);
}

fn scans_a_prefix_in_order(store: &dyn Store) {
    let keys: [&[u8]; 6] = [b"a", b"b\xff", b"b\xff\0", b"b\xff\xff", b"c", b"\xff\xff"];
    store.commit(&[], &keys.map(|key| set(key, key)), Eventual).unwrap();
    let scan = |prefix: &[u8], after: Option<&[u8]>, limit| {
        let pairs = store.scan(prefix, after, limit).unwrap();
        assert!(pairs.iter().all(|(key, value)| key == value));
        pairs.into_iter().map(|(key, _)| key).collect::<Vec<_>>()
    };
    assert_eq!(scan(b"", None, 2), keys[..2]);
    assert_eq!(scan(b"b\xff", None, 9), keys[1..4]);
    assert_eq!(scan(b"b\xff", Some(b"b\xff"), 9), keys[2..4]);
    assert_eq!(scan(b"b", Some(b"a"), 9), keys[1..4]);
    assert_eq!(scan(b"\xff", None, 9), keys[5..]);
    assert_eq!(scan(b"b", Some(b"c"), 9), keys[..0]);
    assert_eq!(scan(b"b", None, 0), keys[..0]);
}

fn commits_all_or_nothing(store: &dyn Store) {
    store.commit(&[], &[set(b"a", b"1"), set(b"empty", b"")], Eventual).unwrap();
    let writes = [absent(b"a"), set(b"b", b"1"), set(b"b", b"2")];
    for unmet in [set(b"a", b"2"), absent(b"a"), absent(b"empty"), set(b"b", b"")] {
        assert!(!store.commit(&[set(b"a", b"1"), unmet], &writes, Synced).unwrap());
    }
    assert_eq!(store.get(b"b").unwrap(), None);
    assert!(store.commit(&[set(b"a", b"1"), absent(b"b"), set(b"empty", b"")], &writes, Synced).unwrap());
    assert!(store.commit(&[], &writes, Eventual).unwrap());
    assert_eq!(store.scan(b"", None, 1).unwrap(), [(b"b".to_vec(), b"2".to_vec())]);
}

fn loses_no_racing_update(store: &dyn Store) {
    let increment = || {
        let held = store.get(b"n").unwrap();
        let next = held.as_ref().map_or(0, |bytes| bytes[0]) + 1;
        store.commit(&[(b"n".into(), held)], &[set(b"n", &[next])], Eventual).unwrap()
    };
    thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| std::iter::repeat_with(increment).filter(|wrote| *wrote).take(25).count());
        }
    });
    assert_eq!(store.get(b"n").unwrap().unwrap(), [200]);
}

macro_rules! against_every_store {
    ($($case:ident),*) => {$(
        mod $case {
            use super::*;

            #[test]
            fn memory() {
                $case(&MemoryStore::default());
            }

            #[test]
            fn sled() {
                let directory = TempDir::new().unwrap();
                $case(&SledStore::open(directory.path()).unwrap());
            }

            #[tokio::test]
            async fn redis() {
                let server = Redis::start().await;
                $case(&RedisStore::open(&server.url).unwrap());
            }
        }
    )*};
}

against_every_store!(keeps_any_bytes, scans_a_prefix_in_order, commits_all_or_nothing, loses_no_racing_update);

/// Rewrites free parts of the log, which is when sled deadlocks if its writes have piled up.
#[test]
fn sled_outlasts_a_burst_of_rewrites() {
    let directory = TempDir::new().unwrap();
    let store = SledStore::open(directory.path()).unwrap();
    for turn in 0..20_000u32 {
        let writes = [set(&(turn % 500).to_be_bytes(), &turn.to_be_bytes().repeat(200)), set(b"same", b"")];
        assert!(store.commit(&[], &writes, Eventual).unwrap());
    }
    assert_eq!(store.get(&499u32.to_be_bytes()).unwrap().unwrap()[..4], 19_999u32.to_be_bytes());
}

#[test]
fn a_held_directory_is_not_a_failure() {
    let directory = TempDir::new().unwrap();
    let _holder = SledStore::open(directory.path()).unwrap();
    assert!(SledStore::try_open(directory.path()).unwrap().is_none());
    assert!(SledStore::try_open(&directory.path().join("lock")).is_err());
}

#[tokio::test]
async fn a_lease_has_one_holder_until_it_ends() {
    let server = Redis::start().await;
    let [first, second] = [(); 2].map(|()| RedisStore::open(&server.url).unwrap());
    let long = Duration::from_secs(60);
    assert!(first.try_lease(b"k", long).unwrap());
    second.release_lease(b"k");
    assert!(!second.try_lease(b"k", long).unwrap());
    first.release_lease(b"k");
    assert!(second.try_lease(b"k", Duration::from_millis(1)).unwrap());
    thread::sleep(Duration::from_millis(20));
    assert!(first.try_lease(b"k", long).unwrap());
}

#[tokio::test]
async fn a_redis_that_forgets_is_refused() {
    let server = Redis::with_settings("--maxmemory-policy allkeys-lru").await;
    let message = RedisStore::open(&server.url).err().unwrap().message;
    assert_has(&message, "`appendonly yes` and `maxmemory-policy noeviction`");
}

#[tokio::test]
async fn the_first_call_after_a_redis_restart_succeeds() {
    let mut server = Redis::start().await;
    let store = RedisStore::open(&server.url).unwrap();
    store.commit(&[], &[set(b"a", b"1")], Synced).unwrap();
    server.kill().await;
    server.revive().await;
    assert!(store.commit(&[set(b"a", b"1")], &[set(b"a", b"2")], Synced).unwrap());
}
