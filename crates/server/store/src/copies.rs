//! Whole copies of saved data, within and between the two kinds of database.

use std::path::Path;

use crate::backend::{Backend, Commit};
use crate::postgres::Postgres;
use crate::sqlite::Database;
use crate::{Address, Error, folder};

/// Writes a whole copy, or nothing. Returns its size in bytes.
pub fn backup(folder: &Path, to: &Path) -> Result<u64, Error> {
    let database = Database::open(&folder::existing(folder)?)?;
    write_whole(to, |draft| database.copy_to(draft))
}

/// Like [`backup`], but from PostgreSQL, where a standby will do. The copy is still a SQLite file.
pub fn backup_postgres(address: &Address, to: &Path) -> Result<u64, Error> {
    let mut source = Postgres::existing(&address.for_reading())?;
    write_whole(to, |draft| {
        let mut copy = Database::open(draft)?;
        // The copy gets the source's schema version, so that a server which opens it makes any upgrade.
        copy.migrate_to(source.version(address)?)?;
        let starts = source.export(|changes| copy.commit(&Commit { changes, released: &[], serial: 0 }))?;
        copy.set_starts(starts)
    })
}

/// Copies a folder that no server is using into a database that has no players. Returns the count of rows.
pub fn copy_to_postgres(folder: &Path, address: &Address) -> Result<usize, Error> {
    folder::existing(folder)?;
    let (path, _folder_lock) = folder::claim(folder)?;
    let (mut source, mut rows) = (Database::open(&path)?, 0);
    source.migrate()?;
    Postgres::migrated(address)?.import(address, |take| {
        source.export(|changes| {
            rows += changes.len();
            take(changes)
        })
    })?;
    Ok(rows)
}

fn write_whole(to: &Path, fill: impl FnOnce(&Path) -> Result<(), Error>) -> Result<u64, Error> {
    let unusable = |error| Error::File(to.into(), error);
    if to.exists() {
        return Err(Error::Exists(to.into()));
    }
    let beside = to.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let draft = tempfile::NamedTempFile::new_in(beside).map_err(|error| unusable(error.kind().into()))?;
    fill(draft.path())?;
    draft.as_file().sync_all().map_err(unusable)?;
    let file = draft.persist_noclobber(to).map_err(|failure| unusable(failure.error))?;
    Ok(file.metadata().map_err(unusable)?.len())
}
