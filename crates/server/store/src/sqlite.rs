//! Saved rows in SQLite.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension, Transaction, TransactionBehavior};
use rusqlite_migration::{HookResult, M, Migrations};

use crate::backend::{Backend, Commit};
use crate::queue::{Change, Changes};
use crate::schema_2::Parties;
use crate::{Error, Score, Table, Time};

/// The count of the migrations.
const VERSION: u32 = 2;
const APPLICATION_ID: u32 = u32::from_be_bytes(*b"Holm");
/// How long another program may hold the database before that counts as a failure.
const PATIENCE: Duration = Duration::from_secs(2);
/// The log is cut back to this after a burst.
const LOG_BYTES: u32 = 8 << 20;
const PAGE_ROWS: usize = 1000;

pub(crate) struct Database(Connection);

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        if error.sqlite_error_code() == Some(ErrorCode::DiskFull) {
            Self::DiskFull
        } else {
            Self::Database(error.to_string())
        }
    }
}

/// Version 0 is a database that nothing has been put into.
pub(crate) fn check_identity(path: &Path, application: u32, version: u32, has_tables: bool) -> Result<(), Error> {
    match application {
        APPLICATION_ID if version > VERSION => Err(Error::Newer(path.into())),
        APPLICATION_ID => Ok(()),
        0 if version == 0 && !has_tables => Ok(()),
        _ => Err(Error::Foreign(path.into())),
    }
}

impl Database {
    pub(crate) fn open(path: &Path) -> Result<Self, Error> {
        let connection = Connection::open_with_flags(path, OpenFlags::default() - OpenFlags::SQLITE_OPEN_URI)?;
        connection.busy_timeout(PATIENCE)?;
        // After a crash the true version is in the log, which closing would otherwise fold into the file.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        let query = "SELECT application_id, user_version, EXISTS (SELECT 1 FROM sqlite_schema)
            FROM pragma_application_id, pragma_user_version";
        let (application, version, has_tables) = connection.query_row(query, [], |row| row.try_into())?;
        check_identity(path, application, version, has_tables)?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
        connection.pragma_update(None, "synchronous", "FULL")?;
        // On macOS a plain fsync leaves the data in the drive's own cache. Other systems ignore these two.
        connection.pragma_update(None, "fullfsync", true)?;
        connection.pragma_update(None, "checkpoint_fullfsync", true)?;
        // A deleted player's rows must not stay behind in free pages.
        connection.pragma_update(None, "secure_delete", true)?;
        connection.pragma_update(None, "journal_size_limit", LOG_BYTES)?;
        connection.set_prepared_statement_cache_capacity(64);
        Ok(Self(connection))
    }

    pub(crate) fn in_memory() -> Result<Self, Error> {
        let mut database = Self(Connection::open_in_memory()?);
        database.migrate()?;
        Ok(database)
    }

    pub(crate) fn migrate(&mut self) -> Result<(), Error> {
        self.migrate_to(VERSION as usize)
    }

    pub(crate) fn migrate_to(&mut self, version: usize) -> Result<(), Error> {
        self.0.pragma_update(None, "journal_mode", "WAL")?;
        // A released migration is never changed.
        let migrations: [M; VERSION as usize] = [
            M::up(include_str!("../migrations/sqlite/1.sql")),
            M::up_with_hook(include_str!("../migrations/sqlite/2.sql"), find_founders),
        ];
        Migrations::from_slice(&migrations).to_version(&mut self.0, version).map_err(|error| match error {
            rusqlite_migration::Error::RusqliteError { err, .. } => err.into(),
            error => Error::Database(error.to_string()),
        })
    }

    /// Copies a consistent snapshot, whatever a server is writing meanwhile.
    pub(crate) fn copy_to(&self, empty_file: &Path) -> Result<(), Error> {
        Ok(self.0.execute("VACUUM INTO ?", [empty_file.to_string_lossy()]).map(drop)?)
    }

    /// Every row, a page at a time. Returns the count of starts.
    pub(crate) fn export(&self, mut take: impl FnMut(&Changes) -> Result<(), Error>) -> Result<u64, Error> {
        let (transaction, mut page) = (self.0.unchecked_transaction()?, Changes::new());
        for table in Table::ALL {
            let mut query = transaction.prepare(&format!("SELECT key, value, expires FROM {}", table.0))?;
            for row in query.query_map([], |row| row.try_into())? {
                let (key, json, expires) = row?;
                page.insert((table, key), Change::to(json, expires));
                if page.len() == PAGE_ROWS {
                    take(&std::mem::take(&mut page))?;
                }
            }
        }
        take(&page)?;
        Ok(transaction.query_row("SELECT count FROM starts", [], |row| row.get::<_, u32>(0))?.into())
    }

    pub(crate) fn set_starts(&self, count: u64) -> Result<(), Error> {
        Ok(self.0.execute("UPDATE starts SET count = ?", [count as i64]).map(drop)?)
    }
}

impl Backend for Database {
    fn count_start(&mut self) -> Result<u64, Error> {
        // The commit is explicit, since an update that returns a row would not say if its commit failed.
        let transaction = self.0.unchecked_transaction()?;
        let count: u32 =
            transaction.query_row("UPDATE starts SET count = count + 1 RETURNING count", [], |row| row.get(0))?;
        transaction.commit()?;
        Ok(count.into())
    }

    fn get(&mut self, Table(table): Table, key: &str) -> Result<Option<String>, Error> {
        let mut query = self.0.prepare_cached(&format!("SELECT value FROM {table} WHERE key = ?"))?;
        Ok(query.query_row([key], |row| row.get(0)).optional()?)
    }

    fn list(&mut self, Table(table): Table, most: usize, now: Time) -> Result<BTreeMap<String, String>, Error> {
        let sql =
            format!("SELECT key, value FROM {table} WHERE expires IS NULL OR expires > ? ORDER BY key DESC LIMIT ?");
        let mut query = self.0.prepare_cached(&sql)?;
        Ok(query.query_map((now, most as i64), |row| row.try_into())?.collect::<Result<_, _>>()?)
    }

    fn keys_from(&mut self, Table(table): Table, from: &str, most: usize) -> Result<Vec<String>, Error> {
        let mut query =
            self.0.prepare_cached(&format!("SELECT key FROM {table} WHERE key >= ? ORDER BY key LIMIT ?"))?;
        Ok(query.query_map((from, most as i64), |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    fn rows_from(&mut self, Table(table): Table, from: &str, most: usize) -> Result<Vec<(String, String)>, Error> {
        let mut query =
            self.0.prepare_cached(&format!("SELECT key, value FROM {table} WHERE key >= ? ORDER BY key LIMIT ?"))?;
        Ok(query.query_map((from, most as i64), |row| row.try_into())?.collect::<Result<_, _>>()?)
    }

    fn top(&mut self, board: &str, is_lowest_first: bool, most: usize) -> Result<Vec<(String, String)>, Error> {
        let way = if is_lowest_first { "ASC" } else { "DESC" };
        let sql = format!(
            "SELECT key, value FROM scores WHERE board = ? ORDER BY bucket {way}, score {way}, tiebreak {way} LIMIT ?"
        );
        let mut query = self.0.prepare_cached(&sql)?;
        Ok(query.query_map((board, most as i64), |row| row.try_into())?.collect::<Result<_, _>>()?)
    }

    fn count_scores(&mut self, score: &Score, is_lowest_first: bool) -> Result<[u64; 2], Error> {
        let better = if is_lowest_first { "<" } else { ">" };
        let sql = format!(
            "SELECT total(count * (bucket {better} ?2))
                + (SELECT count(*) FROM scores WHERE board = ?1 AND bucket = ?2 AND score {better} (
                    SELECT CAST(?3 ->> '$' AS REAL))),
                total(count)
            FROM score_counts WHERE board = ?1"
        );
        // The score is passed as text, so that SQLite rounds it exactly as it has rounded the stored ones.
        let parameters = (&score.board, score.bucket, serde_json::json!(score.score).to_string());
        let counts: (f64, f64) = self.0.prepare_cached(&sql)?.query_row(parameters, |row| row.try_into())?;
        Ok([counts.0 as u64, counts.1 as u64])
    }

    fn commit(&mut self, commit: &Commit) -> Result<(), Error> {
        let transaction = self.0.transaction_with_behavior(TransactionBehavior::Immediate)?;
        write(&transaction, commit.changes)?;
        Ok(transaction.commit()?)
    }

    fn sweep(&mut self, now: Time) -> Result<(), Error> {
        const GONE: &str = "(SELECT key FROM accounts WHERE expires <= ?1)";
        let transaction = self.0.transaction_with_behavior(TransactionBehavior::Immediate)?;
        for (table, owner) in [
            ("places", "key"),
            ("player_data", "key"),
            ("own_parties", "key"),
            ("tokens", "CAST(value ->> 'account' AS TEXT)"),
        ] {
            transaction.execute(&format!("DELETE FROM {table} WHERE {owner} IN {GONE}"), [now])?;
        }
        transaction
            .execute(&format!("DELETE FROM patches WHERE key IN (SELECT 'player ' || key FROM {GONE})"), [now])?;
        for table in ["accounts", "tokens", "passes", "sanctions", "reports", "closed_reports", "tries"] {
            transaction.execute(&format!("DELETE FROM {table} WHERE expires <= ?"), [now])?;
        }
        Ok(transaction.commit()?)
    }
}

fn write(transaction: &Transaction, changes: &Changes) -> rusqlite::Result<()> {
    for ((Table(table), key), change) in changes {
        match &change.json {
            Some(json) => {
                let sql = format!(
                    "INSERT INTO {table} VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET value = ?2, expires = ?3"
                );
                transaction.prepare_cached(&sql)?.execute((key, json, change.expires))?
            }
            None => transaction.prepare_cached(&format!("DELETE FROM {table} WHERE key = ?"))?.execute([key])?,
        };
    }
    Ok(())
}

fn find_founders(transaction: &Transaction) -> HookResult {
    let pairs = |sql: &str| -> rusqlite::Result<Vec<(u64, u64)>> {
        let mut query = transaction.prepare(sql)?;
        query.query_map([], |row| Ok((row.get::<_, i64>(0)? as u64, row.get::<_, i64>(1)? as u64)))?.collect()
    };
    let numbers = |sql: &str| pairs(sql).map(|pairs| pairs.into_iter().map(|(number, _)| number).collect());
    let last = "SELECT CAST(key AS INTEGER), value ->> 'party' FROM places
        WHERE CASE WHEN json_valid(value) THEN json_type(value, '$.party') END = 'integer'";
    let parties = Parties {
        accounts: numbers("SELECT CAST(key AS INTEGER), 0 FROM accounts")?,
        last: pairs(last)?.into_iter().collect(),
        with_data: numbers("SELECT CAST(substr(key, 7) AS INTEGER), 0 FROM documents WHERE key GLOB 'party *'")?,
    };
    Ok(write(transaction, &parties.founders())?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_commit_asks_the_drive_itself_to_save() {
        let folder = tempfile::tempdir().unwrap();
        let database = Database::open(&folder.path().join("a.db")).unwrap();
        let setting = |name| database.0.pragma_query_value(None, name, |row| row.get::<_, u32>(0)).unwrap();
        assert_eq!(["synchronous", "fullfsync", "checkpoint_fullfsync"].map(setting), [2, 1, 1]);
    }
}
