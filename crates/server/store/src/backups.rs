//! Daily copies of the saved data, kept in rotation, and putting one back.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use time::OffsetDateTime;

use crate::folder::{self, DATABASE, file_error};
use crate::sqlite::Database;
use crate::{Address, Error, Time, backup, backup_postgres, copy_to_postgres};

const DAILY: &str = "daily-";
const DRAFT: &str = ".draft-";
/// A draft that is older than this was left by a server that was killed.
const DRAFT_SECONDS: u64 = 6 * 3600;

/// Where saved data is.
#[derive(Clone)]
pub enum Source {
    Folder(PathBuf),
    Postgres(Box<Address>),
}

#[derive(Clone)]
pub struct Backups {
    pub source: Source,
    pub folder: PathBuf,
    /// How many daily copies are kept. With 0, none are made.
    pub kept: usize,
}

impl Source {
    /// Returns the size of the copy in bytes.
    pub fn copy_to(&self, file: &Path) -> Result<u64, Error> {
        match self {
            Self::Folder(folder) => backup(folder, file),
            Self::Postgres(address) => backup_postgres(address, file),
        }
    }
}

impl Backups {
    /// Makes today's copy unless there is one. The oldest are removed only once that has worked.
    pub fn make_daily(&self, now: Time) -> Result<(), Error> {
        let file = self.folder.join(format!("{DAILY}{}.db", moment(now).date()));
        if self.kept == 0 || file.exists() {
            return Ok(());
        }
        let draft = self.copy_now()?;
        fs::rename(draft.path().join(DATABASE), &file).map_err(|error| file_error(&file, error))?;
        let others = self.dailies().into_iter().filter(|other| *other != file);
        for oldest in others.skip(self.kept - 1) {
            fs::remove_file(&oldest).map_err(|error| file_error(&oldest, error))?;
        }
        Ok(())
    }

    /// Newest first.
    pub fn dailies(&self) -> Vec<PathBuf> {
        let mut files = self.starting_with(DAILY);
        files.retain(|file| file.extension().is_some_and(|ending| ending == "db"));
        files.sort_by(|a, b| b.cmp(a));
        files
    }

    /// Returns a folder that holds the copy as [`DATABASE`], and is removed when it is dropped.
    pub fn copy_now(&self) -> Result<TempDir, Error> {
        folder::make(&self.folder)?;
        for draft in self.starting_with(DRAFT) {
            let age = draft.metadata().and_then(|it| it.modified()).ok().and_then(|time| time.elapsed().ok());
            if age.is_some_and(|age| age.as_secs() > DRAFT_SECONDS) {
                fs::remove_dir_all(draft).ok();
            }
        }
        let draft = TempDir::with_prefix_in(DRAFT, &self.folder).map_err(|error| file_error(&self.folder, error))?;
        self.source.copy_to(&draft.path().join(DATABASE))?;
        Ok(draft)
    }

    fn starting_with(&self, start: &str) -> Vec<PathBuf> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        entries.filter(|it| it.file_name().to_string_lossy().starts_with(start)).map(|it| it.path()).collect()
    }
}

/// Makes a backup the saved data of a folder that no server is using, or of a database that has no players.
/// Returns the folder in which the data that it replaces is kept, if there was any.
pub fn restore(file: &Path, into: &Source, now: Time) -> Result<Option<PathBuf>, Error> {
    let length = file.metadata().map_err(|error| Error::File(file.into(), error))?.len();
    if length == 0 {
        return Err(Error::Foreign(file.into()));
    }
    folder::check_header(file)?;
    let folder = match into {
        Source::Folder(folder) => folder,
        Source::Postgres(address) => {
            let draft = read_whole(file, &std::env::temp_dir())?;
            return copy_to_postgres(draft.path(), address).map(|_| None);
        }
    };
    let (_lock, unusable) = (folder::take_lock(folder)?, |error| file_error(folder, error));
    let (draft, path) = (read_whole(file, folder)?, folder.join(DATABASE));
    let (date, (hour, minute, second)) = (moment(now).date(), moment(now).to_hms());
    let name = format!("before-restore-{date}-{hour:02}{minute:02}{second:02}");
    let (mut aside, mut number) = (folder.join(&name), 1);
    while aside.exists() {
        number += 1;
        aside = folder.join(format!("{name}-{number}"));
    }
    let has_data = path.exists();
    if has_data {
        fs::create_dir(&aside).map_err(unusable)?;
        // Closing the database folds its write-ahead log into it. Data that is too damaged for that is kept as it is.
        drop(Database::open(&path));
    }
    for name in ["-shm", "-wal", ""].map(|ending| format!("{DATABASE}{ending}")) {
        let old = folder.join(&name);
        if old.exists() {
            if has_data { fs::rename(old, aside.join(name)) } else { fs::remove_file(old) }.map_err(unusable)?;
        }
    }
    fs::rename(draft.path().join(DATABASE), path).map_err(unusable)?;
    Ok(has_data.then_some(aside))
}

/// Copies every row to a new folder within `parent`, which shows that the file is whole.
fn read_whole(file: &Path, parent: &Path) -> Result<TempDir, Error> {
    let draft = TempDir::with_prefix_in(DRAFT, parent).map_err(|error| file_error(parent, error))?;
    let copy = draft.path().join(DATABASE);
    Database::open(file).and_then(|database| database.copy_to(&copy)).map_err(|error| match error {
        Error::Database(cause) => Error::Unrestorable(file.into(), cause),
        other => other,
    })?;
    let synced = File::options().write(true).open(&copy).and_then(|copy| copy.sync_all());
    synced.map_err(|error| file_error(parent, error))?;
    Ok(draft)
}

fn moment(time: Time) -> OffsetDateTime {
    OffsetDateTime::from_unix_timestamp(time).unwrap_or(OffsetDateTime::UNIX_EPOCH)
}
