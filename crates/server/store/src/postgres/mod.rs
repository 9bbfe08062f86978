//! Saved rows in PostgreSQL.

mod address;
mod connect;
mod registry;
mod session;
mod tls;
mod verifier;

use std::collections::BTreeMap;
use std::error::Error as _;
use std::time::Duration;

pub use self::address::Address;
pub use self::registry::url_of_a_node;
pub(crate) use self::session::Session;
use crate::backend::{Backend, Commit};
use crate::queue::{Change, Changes};
use crate::schema_2::Parties;
use crate::{Error, LastPlace, NodeId, Score, Table, Time};

/// A released migration is never changed. Each sets `version` in `holm.cluster`.
const MIGRATIONS: &[&str] =
    &[include_str!("../../migrations/postgres/1.sql"), include_str!("../../migrations/postgres/2.sql")];
pub(crate) const READ_PATIENCE: Duration = Duration::from_secs(2);
pub(crate) const WRITE_PATIENCE: Duration = Duration::from_secs(10);
const PAGE_ROWS: i64 = 1000;

pub(crate) struct Postgres {
    pub(crate) session: Session,
    /// The node whose lease fences these commits. A command-line tool has none.
    pub(crate) node: Option<NodeId>,
}

/// Finds the cause of an error, since the library's own message is only "db error" or the like.
fn describe(error: &tokio_postgres::Error) -> String {
    let cause = || error.source().map_or_else(|| error.to_string(), ToString::to_string);
    error.as_db_error().map_or_else(cause, |refusal| refusal.message().into())
}

impl Postgres {
    pub(crate) fn new(address: &Address, patience: Duration) -> Self {
        Self { session: Session::new(address, patience), node: None }
    }

    /// Connects for a command-line tool, which must not mistake an empty database for a world's.
    pub(crate) fn existing(address: &Address) -> Result<Self, Error> {
        let mut database = Self::new(address, WRITE_PATIENCE);
        match version(&mut database.session, address)? {
            0 => Err(Error::Database(format!("there is no saved data in `{address}`"))),
            _ => Ok(database),
        }
    }

    pub(crate) fn version(&mut self, address: &Address) -> Result<usize, Error> {
        version(&mut self.session, address)
    }

    /// Makes its tables, or brings them up to this version.
    pub(crate) fn migrated(address: &Address) -> Result<Self, Error> {
        let mut database = Self::new(address, WRITE_PATIENCE);
        // The number is "Holm" in ASCII.
        database.session.in_transaction("BEGIN; SELECT pg_advisory_xact_lock(1215261805)", |session| {
            let encoding: String = session.query_one("SELECT current_setting('server_encoding')", &[])?.get(0);
            if encoding != "UTF8" {
                return Err(Error::Database(format!("`{address}` has the encoding {encoding}, and Holm needs UTF8")));
            }
            let found = version(session, address)?;
            if (1..MIGRATIONS.len()).contains(&found) {
                prepare_upgrade(session, address)?;
            }
            for (index, script) in MIGRATIONS.iter().enumerate().skip(found) {
                session.run(script)?;
                if index == 1 {
                    find_founders(session)?;
                }
            }
            Ok(())
        })?;
        Ok(database)
    }

    /// Exports a consistent snapshot of the rows, whatever is being written meanwhile. Returns the count of starts.
    pub(crate) fn export(&mut self, mut take: impl FnMut(&Changes) -> Result<(), Error>) -> Result<u64, Error> {
        const PAGE: &str =
            "SELECT key, value, expires FROM holm.saved WHERE kind = $1 AND key >= $2 ORDER BY key LIMIT $3";
        self.session.in_transaction("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", |session| {
            for table in Table::ALL {
                let mut from = Vec::new();
                while let rows @ [.., last] = &session.query(PAGE, &[&table.0, &from, &PAGE_ROWS])?[..] {
                    from = [last.get::<_, &[u8]>(0), &[0]].concat();
                    let changes =
                        rows.iter().map(|row| ((table, text(row.get(0))), Change::to(row.get(1), row.get(2))));
                    take(&changes.collect())?;
                }
            }
            Ok(session.query_one("SELECT starts FROM holm.cluster", &[])?.get::<_, i64>(0) as u64)
        })
    }

    /// Imports all the rows or none, and only into a database that has no players. `export` returns the count of starts.
    pub(crate) fn import(
        &mut self,
        address: &Address,
        export: impl FnOnce(&mut dyn FnMut(&Changes) -> Result<(), Error>) -> Result<u64, Error>,
    ) -> Result<(), Error> {
        const STATE: &str = "SELECT EXISTS (SELECT FROM holm.nodes WHERE expires > now()),
            EXISTS (SELECT FROM holm.saved WHERE kind NOT IN ('passes', 'rules', 'tries'))";
        self.session.in_transaction("BEGIN; SELECT FROM holm.cluster FOR UPDATE", |session| {
            let state = session.query_one(STATE, &[])?;
            if state.get(0) || state.get(1) {
                let why =
                    if state.get(0) { "is being served. Stop its nodes" } else { "holds a world. Name a new one" };
                return Err(Error::Database(format!("`{address}` {why}")));
            }
            session.run("DELETE FROM holm.nodes; DELETE FROM holm.saved")?;
            let starts = export(&mut |changes| save(session, None, &Commit { changes, released: &[], serial: 0 }))?;
            session.query("UPDATE holm.cluster SET starts = greatest(starts, $1)", &[&(starts as i64)]).map(drop)
        })
    }
}

fn version(session: &mut Session, address: &Address) -> Result<usize, Error> {
    // This reads the catalogue itself, since its cache may be older than the lock that was just taken.
    const EXISTS: &str = "SELECT FROM pg_tables WHERE schemaname = 'holm' AND tablename = 'cluster'";
    if session.query(EXISTS, &[])?.is_empty() {
        return Ok(0);
    }
    let version = session.query_one("SELECT version FROM holm.cluster", &[])?.get::<_, i32>(0) as usize;
    if version > MIGRATIONS.len() { Err(Error::Newer(address.to_string().into())) } else { Ok(version) }
}

/// A node of the earlier version would go on writing rows by its own rules, so none may be running, or come back.
fn prepare_upgrade(session: &mut Session, address: &Address) -> Result<(), Error> {
    const RUNNING: &str = "SELECT name FROM holm.nodes WHERE expires > now() LIMIT 1";
    if let Some(node) = session.query(RUNNING, &[])?.first() {
        let name: &str = node.get(0);
        let why = format!("the node `{name}` runs an earlier Holm on `{address}`. Stop every node, and then upgrade");
        return Err(Error::Refused(why));
    }
    session.run("DELETE FROM holm.nodes")
}

fn find_founders(session: &mut Session) -> Result<(), Error> {
    let mut parties = Parties { accounts: Default::default(), last: Default::default(), with_data: Default::default() };
    const PAGE: &str = "SELECT key, CASE WHEN kind = 'places' THEN value END FROM holm.saved
        WHERE kind = $1 AND key > $2 ORDER BY key LIMIT $3";
    for kind in ["accounts", "places", "documents"] {
        let mut after: Vec<u8> = Vec::new();
        while let rows @ [.., last] = &session.query(PAGE, &[&kind, &after, &PAGE_ROWS])?[..] {
            after = last.get(0);
            for row in rows {
                let key = text(row.get(0));
                let Ok(number) = key.strip_prefix("party ").unwrap_or(&key).parse() else { continue };
                let place = row.get::<_, Option<&str>>(1).and_then(|json| serde_json::from_str::<LastPlace>(json).ok());
                match kind {
                    "accounts" => _ = parties.accounts.insert(number),
                    "places" => parties.last.extend(place.map(|place| (number, place.party))),
                    _ => _ = parties.with_data.insert(number),
                }
            }
        }
    }
    let mut rows = parties.founders().into_iter().peekable();
    while rows.peek().is_some() {
        let changes = rows.by_ref().take(PAGE_ROWS as usize).collect();
        save(session, None, &Commit { changes: &changes, released: &[], serial: 0 })?;
    }
    Ok(())
}

fn text(key: &[u8]) -> String {
    String::from_utf8_lossy(key).into_owned()
}

fn save(
    session: &mut Session,
    node: Option<NodeId>,
    Commit { changes, released, serial }: &Commit,
) -> Result<(), Error> {
    let (kinds, keys): (Vec<_>, Vec<_>) = changes.keys().map(|(table, key)| (table.0, key.as_bytes())).unzip();
    let (texts, ends): (Vec<_>, Vec<_>) = changes.values().map(|it| (it.json.as_deref(), it.expires)).unzip();
    let released: Vec<_> = released.iter().map(|mark| *mark as i64).collect();
    let (node, serial) = (node.map(|node| node.0 as i64), *serial as i64);
    const SAVE: &str = "SELECT holm.save($1, $2, $3, $4, $5, $6, $7)";
    session.query(SAVE, &[&node, &serial, &kinds, &keys, &texts, &ends, &released]).map(drop)
}

impl Backend for Postgres {
    fn count_start(&mut self) -> Result<u64, Error> {
        const COUNT: &str = "UPDATE holm.cluster SET starts = starts + 1 RETURNING starts";
        Ok(self.session.query_one(COUNT, &[])?.get::<_, i64>(0) as u64)
    }

    fn get(&mut self, Table(table): Table, key: &str) -> Result<Option<String>, Error> {
        const GET: &str = "SELECT value FROM holm.saved WHERE kind = $1 AND key = $2";
        Ok(self.session.query(GET, &[&table, &key.as_bytes()])?.pop().map(|row| row.get(0)))
    }

    fn list(&mut self, Table(table): Table, most: usize, now: Time) -> Result<BTreeMap<String, String>, Error> {
        const LIST: &str = "SELECT key, value FROM holm.saved WHERE kind = $1 AND (expires IS NULL OR expires > $2)
            ORDER BY key DESC LIMIT $3";
        let rows = self.session.query(LIST, &[&table, &now, &(most as i64)])?;
        Ok(rows.iter().map(|row| (text(row.get(0)), row.get(1))).collect())
    }

    fn keys_from(&mut self, Table(table): Table, from: &str, most: usize) -> Result<Vec<String>, Error> {
        const KEYS: &str = "SELECT key FROM holm.saved WHERE kind = $1 AND key >= $2 ORDER BY key LIMIT $3";
        let rows = self.session.query(KEYS, &[&table, &from.as_bytes(), &(most as i64)])?;
        Ok(rows.iter().map(|row| text(row.get(0))).collect())
    }

    fn rows_from(&mut self, Table(table): Table, from: &str, most: usize) -> Result<Vec<(String, String)>, Error> {
        const ROWS: &str = "SELECT key, value FROM holm.saved WHERE kind = $1 AND key >= $2 ORDER BY key LIMIT $3";
        let rows = self.session.query(ROWS, &[&table, &from.as_bytes(), &(most as i64)])?;
        Ok(rows.iter().map(|row| (text(row.get(0)), row.get(1))).collect())
    }

    fn top(&mut self, board: &str, is_lowest_first: bool, most: usize) -> Result<Vec<(String, String)>, Error> {
        macro_rules! top {
            ($order:literal) => {
                concat!(
                    "SELECT key, (SELECT value FROM holm.saved WHERE kind = 'scores' AND key = ranking.key)
                    FROM holm.ranking WHERE board = $1 ORDER BY ",
                    $order,
                    " LIMIT $2"
                )
            };
        }
        let sql = if is_lowest_first {
            top!("bucket, score, tiebreak")
        } else {
            top!("bucket DESC, score DESC, tiebreak DESC")
        };
        let rows = self.session.query(sql, &[&board, &(most as i64)])?;
        Ok(rows.iter().map(|row| (text(row.get(0)), row.get(1))).collect())
    }

    fn count_scores(&mut self, score: &Score, is_lowest_first: bool) -> Result<[u64; 2], Error> {
        macro_rules! count {
            ($better:literal) => {
                concat!(
                    "SELECT coalesce(sum(count) FILTER (WHERE bucket ",
                    $better,
                    " $2), 0)::bigint + (SELECT count(*) FROM holm.ranking WHERE board = $1 AND bucket = $2 AND score ",
                    $better,
                    " $3), coalesce(sum(count), 0)::bigint FROM holm.score_counts WHERE board = $1"
                )
            };
        }
        let sql = if is_lowest_first { count!("<") } else { count!(">") };
        let row = self.session.query_one(sql, &[&score.board, &score.bucket, &score.score])?;
        Ok([0, 1].map(|column| row.get::<_, i64>(column) as u64))
    }

    fn commit(&mut self, commit: &Commit) -> Result<(), Error> {
        save(&mut self.session, self.node, commit)
    }

    fn sweep(&mut self, now: Time) -> Result<(), Error> {
        const SWEEP: &str = "WITH expired AS (DELETE FROM holm.saved WHERE expires <= $1 RETURNING kind, key),
            gone AS (SELECT key FROM expired WHERE kind = 'accounts'),
            own AS (DELETE FROM holm.saved WHERE kind IN ('places', 'player_data', 'own_parties') AND key IN (TABLE gone)),
            patched AS (DELETE FROM holm.saved WHERE kind = 'patches' AND key IN (SELECT 'player '::bytea || key FROM gone))
            DELETE FROM holm.saved WHERE kind = 'tokens' AND (expires IS NULL OR expires > $1)
                AND CASE WHEN kind = 'tokens' THEN convert_to(value::json ->> 'account', 'UTF8') END IN (TABLE gone)";
        self.session.query(SWEEP, &[&now]).map(drop)
    }
}
