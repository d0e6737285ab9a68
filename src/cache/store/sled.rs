//! The default store: sled, in the data directory.
//!
//! It makes up for four habits of sled. `flush` does not reach the disk on Linux, so a synced commit calls fsync
//! itself. Recovery drops a corrupt log without a word, so synced commits are counted both in the database and in a
//! file beside it, and a database that is behind its file is refused. One failed write fails every later call, so
//! the database is reopened after a failure. And it can deadlock once seven writes of its log are pending, because they
//! take all its I/O threads and wait for a lock whose holder waits for one of those; so writers never get far ahead.

use std::{
    collections::BTreeMap,
    fs::{self, File, OpenOptions, TryLockError},
    io::{self, Seek, Write},
    ops::Bound,
    panic,
    path::{Path, PathBuf},
    time::{Duration, Instant, SystemTime},
};

use parking_lot::{Mutex, RwLock};

use super::{Cell, Durability, Store, scan_start};
use crate::error::{Error, Result};

const PAGE_CACHE_BYTES: u64 = 16 << 20;
const REOPEN_INTERVAL: Duration = Duration::from_millis(250);
/// File times are coarser than the clock.
const FILE_TIME_SLACK: Duration = Duration::from_secs(2);
/// Lone writes share a buffer of the log, and this many of them fill one or two.
const WRITES_PER_FLUSH: u32 = 256;
const SYNC_COUNT: &str = "synced-commits";

pub struct SledStore {
    path: PathBuf,
    state: RwLock<State>,
    /// Declared last, so that it is released after the database has closed.
    _lock: File,
}

enum State {
    Open(Database),
    Failed { error: Error, at: Instant },
}

struct Database {
    cells: sled::Db,
    own: sled::Tree,
    /// Its lock makes a commit's comparison and writes one step.
    writer: Mutex<Writer>,
    disk: Mutex<Disk>,
}

struct Writer {
    synced_commits: u64,
    unflushed_writes: u32,
}

/// What is known to be on disk.
struct Disk {
    log: File,
    count_file: File,
    count: u64,
    blobs_synced: SystemTime,
}

/// Creates a directory that only the owner can enter. One that exists is made so only if it is empty, since it may
/// have other uses.
pub fn create_private_dir(path: &Path) -> Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    {
        use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
        builder.mode(0o700);
        if fs::read_dir(path).is_ok_and(|mut files| files.next().is_none()) {
            // A mounted volume may belong to another user. The store inside it is private all the same.
            let _ = fs::set_permissions(path, fs::Permissions::from_mode(0o700));
        }
    }
    let created = builder.recursive(true).create(path);
    created.map_err(|error| Error::store(format!("cannot create the directory {}: {error}", path.display())))
}

impl SledStore {
    /// Fails if another process holds the data directory.
    pub fn open(data_dir: &Path) -> Result<Self> {
        Self::try_open(data_dir)?.ok_or_else(|| {
            Error::store(format!("another process holds {}; stop it, or use another --data-dir", data_dir.display()))
        })
    }

    /// `None` means that another process holds the data directory.
    pub fn try_open(data_dir: &Path) -> Result<Option<Self>> {
        let path = data_dir.join("store");
        create_private_dir(data_dir)?;
        create_private_dir(&path)?;
        let lock = open_file(&data_dir.join("lock")).map_err(|error| explain(&path, error.into()))?;
        match lock.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Ok(None),
            Err(TryLockError::Error(error)) => return Err(explain(&path, error.into())),
        }
        let state = RwLock::new(State::Open(Database::open(&path)?));
        Ok(Some(Self { path, state, _lock: lock }))
    }

    fn with<T>(&self, work: impl FnOnce(&Database) -> sled::Result<T>) -> Result<T> {
        if matches!(&*self.state.read(), State::Failed { at, .. } if at.elapsed() >= REOPEN_INTERVAL) {
            self.reopen();
        }
        let error = match &*self.state.read() {
            State::Failed { error, .. } => return Err(error.clone()),
            State::Open(database) => match work(database) {
                Ok(value) => return Ok(value),
                Err(error) => explain(&self.path, error),
            },
        };
        tracing::error!(%error, "the store failed");
        *self.state.write() = State::Failed { error: error.clone(), at: Instant::now() };
        Err(error)
    }

    fn reopen(&self) {
        let mut state = self.state.write();
        if matches!(&*state, State::Failed { at, .. } if at.elapsed() >= REOPEN_INTERVAL) {
            *state = match Database::open(&self.path) {
                Ok(database) => State::Open(database),
                Err(error) => State::Failed { error, at: Instant::now() },
            };
        }
    }
}

impl Store for SledStore {
    fn get(&self, key: &[u8]) -> Result<Option<Vec<u8>>> {
        self.with(|database| Ok(database.cells.get(key)?.map(|value| value.to_vec())))
    }

    fn scan(&self, prefix: &[u8], after: Option<&[u8]>, limit: usize) -> Result<Vec<(Vec<u8>, Vec<u8>)>> {
        self.with(|database| {
            let range = database.cells.range::<&[u8], _>((scan_start(prefix, after), Bound::Unbounded));
            range
                .take_while(|pair| pair.as_ref().map_or(true, |(key, _)| key.starts_with(prefix)))
                .take(limit)
                .map(|pair| pair.map(|(key, value)| (key.to_vec(), value.to_vec())))
                .collect()
        })
    }

    fn commit(&self, expected: &[Cell], writes: &[Cell], durability: Durability) -> Result<bool> {
        self.with(|database| {
            let mut writer = database.writer.lock();
            for (key, value) in expected {
                if database.cells.get(key)?.as_deref() != value.as_deref() {
                    return Ok(false);
                }
            }
            database.write(&mut writer, writes)?;
            if durability == Durability::Synced {
                writer.synced_commits += 1;
                let reached = writer.synced_commits;
                database.own.insert(SYNC_COUNT, &reached.to_be_bytes())?;
                drop(writer);
                database.sync(&self.path, reached)?;
            }
            Ok(true)
        })
    }
}

impl Database {
    fn open(path: &Path) -> Result<Self> {
        let acknowledged = fs::read(path.join(SYNC_COUNT)).map_or(0, |bytes| decode_count(&bytes));
        // sled asserts what it expects of its files.
        let opened = panic::catch_unwind(|| Self::recover(path)).map_err(|_| damaged(path, "it cannot be read"))?;
        let database = opened.map_err(|error| explain(path, error))?;
        let present = database.writer.lock().synced_commits;
        if present < acknowledged {
            let lost = format!(
                "{} of its {acknowledged} acknowledged writes are missing (to go on without them, delete {})",
                acknowledged - present,
                path.join(SYNC_COUNT).display()
            );
            return Err(damaged(path, &lost));
        }
        Ok(database)
    }

    fn recover(path: &Path) -> sled::Result<Self> {
        let opened = SystemTime::now();
        let cells = sled::Config::new().path(path).cache_capacity(PAGE_CACHE_BYTES).open()?;
        let own = cells.open_tree("store")?;
        let count = own.get(SYNC_COUNT)?.map_or(0, |bytes| decode_count(&bytes));
        let (log, count_file) = (open_file(&path.join("db"))?, open_file(&path.join(SYNC_COUNT))?);
        let disk = Mutex::new(Disk { log, count_file, count, blobs_synced: opened });
        Ok(Self { cells, own, writer: Mutex::new(Writer { synced_commits: count, unflushed_writes: 0 }), disk })
    }

    /// A batch, however small, costs several writes of the log and stops all readers. Most commits change one cell.
    fn write(&self, writer: &mut Writer, writes: &[Cell]) -> sled::Result<()> {
        let mut changes = Vec::new();
        for (key, value) in writes.iter().map(|(key, value)| (key, value.as_deref())).collect::<BTreeMap<_, _>>() {
            if writes.len() == 1 || self.cells.get(key)?.as_deref() != value {
                changes.push((key.as_slice(), value));
            }
        }
        match changes[..] {
            [] => return Ok(()),
            [(key, Some(value))] => drop(self.cells.insert(key, value)?),
            [(key, None)] => drop(self.cells.remove(key)?),
            _ => {
                let mut batch = sled::Batch::default();
                for &(key, value) in &changes {
                    match value {
                        Some(value) => batch.insert(key, value),
                        None => batch.remove(key),
                    }
                }
                self.cells.apply_batch(batch)?;
            }
        }
        writer.unflushed_writes += 1;
        if changes.len() > 1 || writer.unflushed_writes == WRITES_PER_FLUSH {
            writer.unflushed_writes = 0;
            self.cells.flush()?;
        }
        Ok(())
    }

    /// Returns once synced commit number `wanted` is on disk. Commits that wait together share one fsync.
    fn sync(&self, path: &Path, wanted: u64) -> sled::Result<()> {
        let mut disk = self.disk.lock();
        if disk.count >= wanted {
            return Ok(());
        }
        let (count, started) = (self.writer.lock().synced_commits, SystemTime::now());
        self.cells.flush()?;
        sync_blobs(&path.join("blobs"), disk.blobs_synced - FILE_TIME_SLACK)?;
        disk.log.sync_data()?;
        if disk.count == 0 {
            path.ancestors().take(2).try_for_each(sync_directory)?;
        }
        disk.count_file.rewind()?;
        disk.count_file.write_all(&count.to_be_bytes())?;
        (disk.count, disk.blobs_synced) = (count, started);
        Ok(())
    }
}

/// sled keeps large pages in files of their own, which it never syncs.
fn sync_blobs(directory: &Path, since: SystemTime) -> io::Result<()> {
    if fs::metadata(directory)?.modified()? < since {
        return Ok(());
    }
    for blob in fs::read_dir(directory)? {
        let synced = OpenOptions::new()
            .write(true)
            .open(blob?.path())
            .and_then(|file| if file.metadata()?.modified()? >= since { file.sync_data() } else { Ok(()) });
        match synced {
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            _ => {}
        }
    }
    sync_directory(directory)
}

fn sync_directory(path: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(path)?.sync_all() } else { Ok(()) }
}

fn open_file(path: &Path) -> io::Result<File> {
    OpenOptions::new().write(true).create(true).truncate(false).open(path)
}

fn decode_count(bytes: &[u8]) -> u64 {
    bytes.try_into().map_or(0, u64::from_be_bytes)
}

fn explain(path: &Path, error: sled::Error) -> Error {
    match error {
        sled::Error::Io(error)
            if !matches!(error.kind(), io::ErrorKind::UnexpectedEof | io::ErrorKind::InvalidData) =>
        {
            // sled copies an error by putting its debug form in a new one.
            let cause = if error.get_ref().is_some() { error.kind().to_string() } else { error.to_string() };
            Error::store(format!(
                "cannot use the store in {}: {cause}; check the disk's free space and permissions",
                path.display()
            ))
        }
        _ => damaged(path, "it cannot be read"),
    }
}

fn damaged(path: &Path, symptom: &str) -> Error {
    Error::store(format!(
        "the store in {} is damaged: {symptom}. Restore that directory from a backup, or move it away to start \
         empty and `selectord cache import` your last export",
        path.display()
    ))
}
