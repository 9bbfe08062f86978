//! The data folder, and who may use it.

use std::fs::{self, DirBuilder, File, TryLockError};
use std::io::{ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use crate::Error;
use crate::sqlite::check_identity;

pub const DATABASE: &str = "holm.db";
/// The size of a trial write. It is more than SQLite needs for the files that it keeps beside a database.
const TRIAL_BYTES: usize = 64 << 10;
const MAGIC: &[u8] = b"SQLite format 3\0";

/// Returns the database's path, and the folder's lock.
pub(crate) fn claim(folder: &Path) -> Result<(PathBuf, File), Error> {
    let path = folder.join(DATABASE);
    check_header(&path)?;
    Ok((path, take_lock(folder)?))
}

/// The system lets go of the lock however the process ends.
pub(crate) fn take_lock(folder: &Path) -> Result<File, Error> {
    make(folder)?;
    let unusable = |error| file_error(folder, error);
    let lock = File::options().create(true).append(true).open(folder.join("holm.lock")).map_err(unusable)?;
    match lock.try_lock() {
        Ok(()) => Ok(lock),
        Err(TryLockError::WouldBlock) => Err(Error::InUse(folder.into())),
        Err(TryLockError::Error(error)) => Err(unusable(error)),
    }
}

/// Only this user can read a folder that it makes.
pub(crate) fn make(folder: &Path) -> Result<(), Error> {
    if folder.is_dir() {
        return Ok(());
    }
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder).map_err(|error| file_error(folder, error))?;
    // The folder may be inside a world that is kept in git.
    fs::write(folder.join(".gitignore"), "*\n").map_err(|error| file_error(folder, error))
}

/// SQLite reports most failures to write as "disk I/O error", so this tries a write of its own to learn the cause.
pub(crate) fn explain(error: Error, folder: &Path) -> Error {
    let Error::Database(_) = error else { return error };
    let written =
        tempfile::tempfile_in(folder).and_then(|mut file| file.write_all(&[1; TRIAL_BYTES]).and(file.sync_all()));
    written.err().map_or(error, |cause| file_error(folder, cause))
}

pub(crate) fn file_error(folder: &Path, error: std::io::Error) -> Error {
    match error.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => Error::DiskFull,
        _ => Error::File(folder.into(), error),
    }
}

pub(crate) fn existing(folder: &Path) -> Result<PathBuf, Error> {
    let path = Some(folder.join(DATABASE)).filter(|path| path.is_file()).ok_or(Error::Missing(folder.into()))?;
    check_header(&path).map(|()| path)
}

/// Even a read by SQLite makes files beside the database, so what will be refused is first recognised by its bytes.
pub(crate) fn check_header(path: &Path) -> Result<(), Error> {
    let mut header = Vec::new();
    match File::open(path).and_then(|file| file.take(100).read_to_end(&mut header)) {
        Ok(0) => return Ok(()),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Ok(()),
        Err(error) => return Err(Error::File(path.into(), error)),
        Ok(length) if length < 100 || !header.starts_with(MAGIC) => return Err(Error::Foreign(path.into())),
        Ok(_) => {}
    }
    let number = |at: usize| u32::from_be_bytes(std::array::from_fn(|index| header[at + index]));
    let [schema_changes, version, application] = [40, 60, 68].map(number);
    check_identity(path, application, version, schema_changes > 0)
}
