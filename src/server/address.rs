//! The daemon's address, in its data directory. A killed daemon leaves the file behind, and its port may since have
//! gone to another, so the address counts only while its daemon holds a lock.

use std::{
    fs::{self, File, TryLockError},
    io,
    net::{Ipv4Addr, Ipv6Addr, SocketAddr},
    path::{Path, PathBuf},
};

use crate::error::{Error, Result};

const ADDRESS: &str = "address";
const LOCK: &str = "address.lock";

/// Withdraws the address when it is dropped.
pub struct Published {
    path: PathBuf,
    _lock: File,
}

/// The address of the daemon that runs on this data directory.
pub fn find(data_dir: &Path) -> Option<String> {
    let is_held = matches!(File::open(data_dir.join(LOCK)).ok()?.try_lock_shared(), Err(TryLockError::WouldBlock));
    is_held.then(|| fs::read_to_string(data_dir.join(ADDRESS)).ok()).flatten().map(|text| text.trim().into())
}

/// `None` means that another daemon was first, as happens when several on one Redis share a data directory.
pub fn publish(data_dir: &Path, mut address: SocketAddr) -> Result<Option<Published>> {
    if address.ip().is_unspecified() {
        address.set_ip(if address.is_ipv4() { Ipv4Addr::LOCALHOST.into() } else { Ipv6Addr::LOCALHOST.into() });
    }
    let write = || -> io::Result<_> {
        let turn = File::create(data_dir.join("publish.lock"))?;
        turn.lock()?;
        let lock = File::create(data_dir.join(LOCK))?;
        if lock.try_lock_shared().is_err() {
            return Ok(None);
        }
        lock.unlock()?;
        let (draft, path) = (data_dir.join("address.new"), data_dir.join(ADDRESS));
        fs::write(&draft, format!("{address}\n"))?;
        // Whoever sees the file may at once ask whether it counts, and a stale one must never count.
        let _ = fs::remove_file(&path);
        lock.lock()?;
        fs::rename(draft, &path)?;
        Ok(Some(Published { path, _lock: lock }))
    };
    write().map_err(|error| Error::store(format!("cannot write the address into {}: {error}", data_dir.display())))
}

impl Drop for Published {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
