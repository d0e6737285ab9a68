//! What a record is about, and where it lies in the store.
//!
//! A key is a run of hashes: namespace, host, description, then origin and route. So one namespace, one site and
//! one description are each a range of keys.

use std::fmt;

use unicode_normalization::UnicodeNormalization;

use super::store::Cell;
use crate::{
    error::{Error, ErrorKind, Result},
    selector::Variables,
};

pub(super) const DEFAULT_NAMESPACE: &str = "default";
pub(super) const FORMAT: &[u8] = b"format";
pub(super) const RECORDS: &[u8] = b"r";
pub(super) const NAMESPACES: &[u8] = b"n";

/// Where each part of a key ends.
const NAMESPACE_END: usize = 13;
const HOST_END: usize = 16;
const DESCRIPTION_END: usize = 24;
const END: usize = 28;
const SERIAL_DIGITS: usize = 6;
/// Of the hash of a request's values: enough to tell values apart, and too few to tell what they are.
pub(super) const VALUES_DIGITS: usize = 6;

pub fn namespace_or_default(namespace: &str) -> &str {
    if namespace.is_empty() { DEFAULT_NAMESPACE } else { namespace }
}

/// A description as keys have it. Some keyboards and file systems write an accent apart from its letter.
pub fn normal_form(description: &str) -> String {
    description.trim().nfc().collect()
}

/// One description on one route.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Topic {
    pub namespace: String,
    /// A bare host, from another tool's cache, stands for that host under any scheme.
    pub origin: String,
    pub route: String,
    pub description: String,
    /// Only in what release 0.1.0 stored, which had a record for each set of values.
    pub variables: Variables,
}

impl Topic {
    pub fn key(&self) -> Key {
        let variables = self.variables.iter().flat_map(|(name, value)| [name.as_str(), value]);
        let mut key = [0; END];
        key[..HOST_END].copy_from_slice(&site_prefix(&self.namespace, &self.origin));
        let described = hash([host(&self.origin), &self.description].into_iter().chain(variables));
        key[HOST_END..DESCRIPTION_END].copy_from_slice(&described[..DESCRIPTION_END - HOST_END]);
        // A record for a whole host sorts first, so that a bounded search of other routes meets it.
        if self.origin != host(&self.origin) || !self.route.is_empty() {
            key[DESCRIPTION_END..].copy_from_slice(&hash([&*self.origin, &self.route])[..END - DESCRIPTION_END]);
        }
        Key(key)
    }

    /// Whether it is the same description on the same site, whatever the route.
    pub(super) fn reaches(&self, other: &Self) -> bool {
        (&self.description, &self.variables) == (&other.description, &other.variables)
            && is_on(&other.origin, &self.origin)
    }

    pub fn url(&self) -> String {
        format!("{}{}", self.origin, self.route)
    }

    /// Test servers take a new port in each run.
    pub fn without_loopback_port(mut self) -> Self {
        let name = host(&self.origin);
        if matches!(name, "localhost" | "[::1]") || name.ends_with(".localhost") || name.starts_with("127.") {
            let scheme = self.origin.find("://").map_or(0, |at| at + 3);
            self.origin.truncate(scheme + name.len());
        }
        self
    }
}

/// Whether `site` is this origin, or its host with or without the port.
pub(super) fn is_on(origin: &str, site: &str) -> bool {
    origin == site || authority(origin) == site || host(origin) == site
}

fn authority(origin: &str) -> &str {
    origin.split_once("://").map_or(origin, |(_, rest)| rest)
}

fn host(origin: &str) -> &str {
    let authority = authority(origin);
    match authority.rsplit_once(':') {
        Some((host, port)) if port.parse::<u16>().is_ok() => host,
        _ => authority,
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key([u8; END]);

impl Key {
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    pub(super) fn on_any_route(&self) -> &[u8] {
        &self.0[..DESCRIPTION_END]
    }
}

/// Names an entry within its namespace.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct EntryId {
    pub key: Key,
    pub serial: u32,
}

impl EntryId {
    /// A response's id goes on with the hash of its request's values, so that a report is about those alone.
    pub(super) fn split(text: &str) -> (&str, &str) {
        let parts = text.trim().split_at_checked(2 * (END - NAMESPACE_END) + SERIAL_DIGITS);
        parts
            .filter(|(_, values)| values.len() == VALUES_DIGITS && from_hex(values).is_some())
            .unwrap_or((text.trim(), ""))
    }

    pub(super) fn parse(namespace: &str, text: &str) -> Result<Self> {
        let parsed = Self::split(text).0.split_at_checked(2 * (END - NAMESPACE_END)).and_then(|(key, serial)| {
            let key = [namespace_prefix(namespace_or_default(namespace)), from_hex(key)?].concat();
            let serial = u32::from_str_radix(serial, 16).ok().filter(|_| serial.len() == SERIAL_DIGITS)?;
            Some(Self { key: Key(key.try_into().ok()?), serial })
        });
        parsed.ok_or_else(no_such_entry)
    }
}

impl fmt::Display for EntryId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{:0SERIAL_DIGITS$x}", to_hex(&self.key.0[NAMESPACE_END..]), self.serial)
    }
}

pub(super) fn no_such_entry() -> Error {
    Error::new(ErrorKind::NoSuchEntry, "no entry has this id in this namespace; see `selectord cache list`")
}

/// A number for an entry that fits in its id.
pub(super) fn serial(identity: &str) -> u32 {
    let [a, b, c, ..] = hash([identity]);
    u32::from_be_bytes([0, a, b, c])
}

pub(super) fn namespace_prefix(namespace: &str) -> Vec<u8> {
    [RECORDS, &hash([namespace])[..NAMESPACE_END - RECORDS.len()]].concat()
}

pub(super) fn site_prefix(namespace: &str, origin: &str) -> Vec<u8> {
    [&namespace_prefix(namespace), &hash([host(origin)])[..HOST_END - NAMESPACE_END]].concat()
}

/// The write that makes a namespace known to listings.
pub(super) fn registration(namespace: &str) -> Cell {
    ([NAMESPACES, namespace.as_bytes()].concat(), Some(Vec::new()))
}

/// An empty namespace gives the epoch of all of them.
pub(super) fn epoch(namespace: &str) -> Vec<u8> {
    [b"e", namespace.as_bytes()].concat()
}

pub(super) fn counts(namespace: &str) -> Vec<u8> {
    [b"s", namespace.as_bytes()].concat()
}

fn hash<'a>(parts: impl IntoIterator<Item = &'a str>) -> [u8; 32] {
    let mut hasher = blake3::Hasher::new();
    for part in parts {
        hasher.update(&(part.len() as u64).to_le_bytes()).update(part.as_bytes());
    }
    hasher.finalize().into()
}

pub(super) fn to_hex(bytes: &[u8]) -> String {
    bytes
        .iter()
        .flat_map(|byte| [byte >> 4, byte & 15])
        .filter_map(|digit| char::from_digit(digit.into(), 16))
        .collect()
}

pub(super) fn from_hex(text: &str) -> Option<Vec<u8>> {
    (0..text.len()).step_by(2).map(|at| u8::from_str_radix(text.get(at..at + 2)?, 16).ok()).collect()
}
