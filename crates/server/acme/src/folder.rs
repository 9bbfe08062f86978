//! The files that are kept for one authority and one name.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use url::{Host, Url};

pub(crate) struct Folder {
    root: PathBuf,
    pub(crate) account: PathBuf,
    /// The chain, and then the key. They are in one file so that they change together.
    pub(crate) certificate: PathBuf,
    pub(crate) failures: PathBuf,
}

pub(crate) struct Validity {
    pub(crate) start: SystemTime,
    pub(crate) length: Duration,
}

impl Default for Validity {
    fn default() -> Self {
        Self { start: SystemTime::UNIX_EPOCH, length: Duration::ZERO }
    }
}

impl Folder {
    pub(crate) fn open(data: &Path, directory: &str, name: &Host) -> Result<Self> {
        let plain = |text: &str| text.replace(|it: char| !it.is_ascii_alphanumeric() && it != '.' && it != '-', "_");
        let url = Url::parse(directory).context("--acme-directory is not a URL")?;
        let root = data.join("acme").join(plain(&url[url::Position::BeforeHost..]));
        std::fs::create_dir_all(&root).with_context(|| format!("cannot make `{}`", root.display()))?;
        let file = |ending: &str| root.join(plain(&name.to_string()) + ending);
        Ok(Self { account: root.join("account.json"), certificate: file(".pem"), failures: file(".failures"), root })
    }

    /// Replaces a file in one step. On Unix only its owner can read it.
    pub(crate) fn write(&self, path: &Path, text: &str) -> Result<()> {
        let write = || -> std::io::Result<()> {
            let mut file = tempfile::NamedTempFile::new_in(&self.root)?;
            file.write_all(text.as_bytes())?;
            file.as_file().sync_all()?;
            Ok(file.persist(path).map(drop)?)
        };
        write().with_context(|| format!("cannot write `{}`", path.display()))
    }

    /// Returns none if there is no certificate that can be read.
    pub(crate) fn validity(&self) -> Option<Validity> {
        let (_, pem) = x509_parser::pem::parse_x509_pem(&std::fs::read(&self.certificate).ok()?).ok()?;
        let validity = pem.parse_x509().ok()?.validity().clone();
        let [start, end] =
            [validity.not_before, validity.not_after].map(|it| Duration::from_secs(it.timestamp().max(0) as u64));
        Some(Validity { start: SystemTime::UNIX_EPOCH + start, length: end.saturating_sub(start) })
    }
}
