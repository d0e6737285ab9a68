//! The store of a fleet: Redis or Valkey. One hash holds the values, one sorted set orders their keys, and scripts
//! keep the two in step.

use std::{
    sync::LazyLock,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use r2d2::{ManageConnection, Pool, PooledConnection};
use redis::{Connection, InfoDict, RedisError, RedisResult, Script};

use super::{Bound, Cell, Durability, Store, scan_start};
use crate::error::{Error, Result};

const VALUES: &str = "{selectord}:values";
const ORDER: &str = "{selectord}:order";
const LEASES: &[u8] = b"{selectord}:lease:";

const CONNECT_TIMEOUT: Duration = Duration::from_millis(500);
const READ_TIMEOUT: Duration = Duration::from_secs(2);
/// An import is one commit, however large.
const COMMIT_TIMEOUT: Duration = Duration::from_secs(30);
/// After a timeout, calls fail at once for this long, so that a silent Redis does not slow every request.
const REST: Duration = Duration::from_secs(2);
const MOST_CONNECTIONS: u32 = 64;

/// Arguments: the number of expected cells, then every cell as a key and a value. A value is empty for none, and
/// otherwise starts with one padding byte.
static COMMIT: LazyLock<Script> = LazyLock::new(|| {
    Script::new(
        "local writes = 2 + 2 * ARGV[1]
         for i = 2, writes - 1, 2 do
           local held = redis.call('HGET', KEYS[1], ARGV[i])
           if (held and '=' .. held or '') ~= ARGV[i + 1] then return 0 end
         end
         for i = writes, #ARGV, 2 do
           if ARGV[i + 1] == '' then
             redis.call('HDEL', KEYS[1], ARGV[i])
             redis.call('ZREM', KEYS[2], ARGV[i])
           else
             redis.call('HSET', KEYS[1], ARGV[i], string.sub(ARGV[i + 1], 2))
             redis.call('ZADD', KEYS[2], 0, ARGV[i])
           end
         end
         return 1",
    )
});

static SCAN: LazyLock<Script> = LazyLock::new(|| {
    Script::new(
        "local found = {}
         for _, key in ipairs(redis.call('ZRANGEBYLEX', KEYS[2], ARGV[1], ARGV[2], 'LIMIT', 0, ARGV[3])) do
           found[#found + 1] = {key, redis.call('HGET', KEYS[1], key)}
         end
         return found",
    )
});

static RELEASE: LazyLock<Script> =
    LazyLock::new(|| Script::new("if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('DEL', KEYS[1]) end"));

/// Gives the pool links that connect on their first use. The caller then learns at once why Redis cannot be reached,
/// where the pool itself would retry until its timeout.
struct Connector(redis::Client);

struct Link {
    client: redis::Client,
    /// Unset until it is used, and again after a fault, since a late reply would answer the next command.
    connection: Option<Connection>,
}

impl ManageConnection for Connector {
    type Connection = Link;
    type Error = RedisError;

    fn connect(&self) -> RedisResult<Link> {
        Ok(Link { client: self.0.clone(), connection: None })
    }

    fn is_valid(&self, _: &mut Link) -> RedisResult<()> {
        Ok(())
    }

    fn has_broken(&self, _: &mut Link) -> bool {
        false
    }
}

impl Link {
    fn run<T>(&mut self, command: impl FnOnce(&mut Connection) -> RedisResult<T>) -> RedisResult<T> {
        let mut connection = match self.connection.take() {
            Some(connection) => connection,
            None => {
                let connection = self.client.get_connection_with_timeout(CONNECT_TIMEOUT)?;
                connection.set_read_timeout(Some(READ_TIMEOUT))?;
                connection.set_write_timeout(Some(READ_TIMEOUT))?;
                connection
            }
        };
        let value = command(&mut connection)?;
        self.connection = Some(connection);
        Ok(value)
    }
}

pub struct RedisStore {
    address: String,
    pool: Pool<Connector>,
    timed_out: Mutex<Option<Instant>>,
    /// Marks this daemon's leases.
    holder: String,
}

impl RedisStore {
    /// Connects, and refuses a server that is set to forget what it acknowledges.
    pub fn open(url: &str) -> Result<Self> {
        // The URL may hold a password, so no message repeats it.
        let client = redis::Client::open(url)
            .map_err(|_| Error::invalid("the store's URL is not of the form redis://[:PASSWORD@]HOST[:PORT][/DB]"))?;
        let holder = uuid::Uuid::new_v4().to_string();
        let address = client.get_connection_info().addr().to_string();
        let pool = Pool::builder().max_size(MOST_CONNECTIONS).min_idle(Some(0)).test_on_check_out(false);
        let pool = pool.connection_timeout(READ_TIMEOUT).build_unchecked(Connector(client));
        let store = Self { address, pool, timed_out: Mutex::default(), holder };

        let info: InfoDict = store.repeatable(|connection| redis::cmd("INFO").query(connection))?;
        let required =
            [("aof_enabled", "1", "appendonly yes"), ("maxmemory_policy", "noeviction", "maxmemory-policy noeviction")];
        let unmet = required.iter().filter(|(field, wanted, _)| info.get::<String>(field).as_deref() != Some(wanted));
        let fixes: Vec<_> = unmet.map(|(_, _, setting)| format!("`{setting}`")).collect();
        if !fixes.is_empty() {
            return Err(Error::store(format!(
                "Redis at {} could lose pins and idempotency keys; set {} in its configuration",
                store.address,
                fixes.join(" and ")
            )));
        }
        Ok(store)
    }

    /// Runs a command that may safely be sent twice, as it is when an idle connection turns out to be dead.
    fn repeatable<T>(&self, command: impl Fn(&mut Connection) -> RedisResult<T>) -> Result<T> {
        self.on_live_connection(command).map(|(_, value)| value)
    }

    fn on_live_connection<T>(
        &self,
        command: impl Fn(&mut Connection) -> RedisResult<T>,
    ) -> Result<(PooledConnection<Connector>, T)> {
        if self.timed_out.lock().is_some_and(|at| at.elapsed() < REST) {
            return Err(self.unreachable("it timed out"));
        }
        let mut link = self.pool.get().map_err(|_| self.unreachable("every connection is busy"))?;
        let was_idle = link.connection.is_some();
        let value = match link.run(&command) {
            Err(error) if was_idle && !error.is_timeout() => link.run(&command),
            result => result,
        };
        value.map(|value| (link, value)).map_err(|error| self.explain(&error))
    }

    fn explain(&self, error: &RedisError) -> Error {
        if error.is_timeout() {
            *self.timed_out.lock() = Some(Instant::now());
            self.unreachable("it timed out")
        } else if error.is_io_error() {
            self.unreachable(&error.to_string())
        } else {
            Error::store(format!("Redis at {} refused a command: {error}", self.address))
        }
    }

    fn unreachable(&self, cause: &str) -> Error {
        Error::store(format!("Redis at {} is unreachable: {cause}; check that it is running", self.address))
    }
}

impl Store for RedisStore {
    fn get(&self, key: &[u8]) -> Result<Option<Vec<u8>>> {
        self.repeatable(|connection| redis::cmd("HGET").arg(VALUES).arg(key).query(connection))
    }

    fn scan(&self, prefix: &[u8], after: Option<&[u8]>, limit: usize) -> Result<Vec<(Vec<u8>, Vec<u8>)>> {
        let start = match scan_start(prefix, after) {
            Bound::Excluded(key) => [b"(", key].concat(),
            _ => [b"[", prefix].concat(),
        };
        let end = match prefix.iter().rposition(|&byte| byte < u8::MAX) {
            Some(last) => [b"(", &prefix[..last], &[prefix[last] + 1]].concat(),
            None => b"+".to_vec(),
        };
        let limit = i64::try_from(limit).unwrap_or(-1);
        self.repeatable(|connection| SCAN.key(VALUES).key(ORDER).arg(&start).arg(&end).arg(limit).invoke(connection))
    }

    /// The server's own setting decides when a commit reaches its disk.
    fn commit(&self, expected: &[Cell], writes: &[Cell], _: Durability) -> Result<bool> {
        let mut call = COMMIT.key(VALUES);
        call.key(ORDER).arg(expected.len());
        for (key, value) in expected.iter().chain(writes) {
            call.arg(key).arg(value.as_ref().map_or_else(Vec::new, |value| [b"=", value.as_slice()].concat()));
        }
        // A commit is never sent twice, so its connection is proven first.
        let (mut link, ()) = self.on_live_connection(|connection| redis::cmd("PING").exec(connection))?;
        let send = |connection: &mut Connection| {
            connection.set_read_timeout(Some(COMMIT_TIMEOUT))?;
            let wrote = call.invoke(connection)?;
            connection.set_read_timeout(Some(READ_TIMEOUT))?;
            Ok(wrote)
        };
        link.run(send).map_err(|error| self.explain(&error))
    }

    /// Hosted servers often hide the setting.
    fn caution(&self) -> Option<&'static str> {
        let query = |connection: &mut Connection| redis::cmd("CONFIG").arg("GET").arg("appendfsync").query(connection);
        let (_, policy): (String, String) = self.repeatable(query).ok()?;
        (policy != "always").then_some("a power cut can cost Redis its last writes; set `appendfsync always`")
    }

    fn is_shared(&self) -> bool {
        true
    }

    fn try_lease(&self, key: &[u8], ttl: Duration) -> Result<bool> {
        let mut claim = redis::cmd("SET");
        claim.arg([LEASES, key].concat()).arg(&self.holder).arg("NX").arg("PX").arg(ttl.as_millis().max(1) as u64);
        self.repeatable(|connection| claim.query(connection))
    }

    fn release_lease(&self, key: &[u8]) {
        let mut release = RELEASE.key([LEASES, key].concat());
        release.arg(&self.holder);
        if let Err(error) = self.repeatable(|connection| release.invoke::<()>(connection)) {
            tracing::debug!(%error, "a lease was left to expire");
        }
    }
}
