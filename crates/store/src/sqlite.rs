//! All of the SQL.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags, OptionalExtension, TransactionBehavior};
use rusqlite_migration::{M, Migrations};

use crate::queue::Changes;
use crate::{Error, Table, Time};

/// A released migration is never changed.
const MIGRATIONS: &[M] = &[M::up(include_str!("../migrations/1.sql"))];
const APPLICATION_ID: u32 = u32::from_be_bytes(*b"Holm");
/// How long another program may hold the database before that counts as a failure.
const PATIENCE: Duration = Duration::from_secs(2);
/// The log is cut back to this after a burst.
const LOG_BYTES: u32 = 8 << 20;

pub(crate) struct Database(Connection);

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        Self::Database(error.to_string())
    }
}

/// Version 0 is a database that nothing has been put into.
pub(crate) fn check_identity(path: &Path, application: u32, version: u32, has_tables: bool) -> Result<(), Error> {
    match application {
        APPLICATION_ID if version as usize > MIGRATIONS.len() => Err(Error::Newer(path.into())),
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
        self.0.pragma_update(None, "journal_mode", "WAL")?;
        Migrations::from_slice(MIGRATIONS).to_latest(&mut self.0).map_err(|error| Error::Database(error.to_string()))
    }

    pub(crate) fn count_start(&self) -> Result<u64, Error> {
        // Apart, since an update that returns a row would not say if its commit failed.
        let transaction = self.0.unchecked_transaction()?;
        let count: u32 =
            transaction.query_row("UPDATE starts SET count = count + 1 RETURNING count", [], |row| row.get(0))?;
        transaction.commit()?;
        Ok(count.into())
    }

    pub(crate) fn get(&self, Table(table): Table, key: &str) -> Result<Option<String>, Error> {
        let mut query = self.0.prepare_cached(&format!("SELECT value FROM {table} WHERE key = ?"))?;
        Ok(query.query_row([key], |row| row.get(0)).optional()?)
    }

    pub(crate) fn list(&self, Table(table): Table, most: usize, now: Time) -> Result<BTreeMap<String, String>, Error> {
        let sql =
            format!("SELECT key, value FROM {table} WHERE expires IS NULL OR expires > ? ORDER BY key DESC LIMIT ?");
        let mut query = self.0.prepare_cached(&sql)?;
        Ok(query.query_map((now, most as i64), |row| row.try_into())?.collect::<Result<_, _>>()?)
    }

    pub(crate) fn commit(&mut self, changes: &Changes) -> Result<(), Error> {
        let transaction = self.0.transaction_with_behavior(TransactionBehavior::Immediate)?;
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
        Ok(transaction.commit()?)
    }

    pub(crate) fn sweep(&mut self, now: Time) -> Result<(), Error> {
        const GONE: &str = "(SELECT key FROM accounts WHERE expires <= ?1)";
        let transaction = self.0.transaction_with_behavior(TransactionBehavior::Immediate)?;
        for (table, owner) in
            [("places", "key"), ("player_data", "key"), ("tokens", "CAST(value ->> 'account' AS TEXT)")]
        {
            transaction.execute(&format!("DELETE FROM {table} WHERE {owner} IN {GONE}"), [now])?;
        }
        for table in ["accounts", "tokens", "passes", "sanctions", "reports"] {
            transaction.execute(&format!("DELETE FROM {table} WHERE expires <= ?"), [now])?;
        }
        Ok(transaction.commit()?)
    }

    /// One moment's state, whatever a server is writing meanwhile.
    pub(crate) fn copy_to(&self, empty_file: PathBuf) -> Result<(), Error> {
        Ok(self.0.execute("VACUUM INTO ?", [empty_file.to_string_lossy()]).map(drop)?)
    }
}
