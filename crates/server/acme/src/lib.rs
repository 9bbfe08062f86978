//! Gets a certificate from an ACME authority such as Let's Encrypt, and renews it.
//!
//! It only keeps a PEM file up to date. `holm_net::Tls` takes up each new version of that file.

mod authority;
mod failures;
mod folder;
mod plain_http;

use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use holm_common::new_runtime;
pub use url::Host;

use crate::authority::Authority;
use crate::failures::Failures;
use crate::folder::{Folder, Validity};

pub const LETS_ENCRYPT: &str = "https://acme-v02.api.letsencrypt.org/directory";
/// A sleep does not count the time for which a machine is suspended, so the clock is read this often.
const LONGEST_SLEEP: Duration = Duration::from_secs(60);
const LONGEST_RETRY: Duration = Duration::from_secs(6 * 3600);

pub struct Request<'a> {
    pub name: Host,
    pub directory: String,
    pub email: Option<String>,
    /// The server's data folder.
    pub data: &'a Path,
    /// The listener that the authority reaches as port 80.
    pub listener: TcpListener,
    /// Where that sends everyone else.
    pub public_url: String,
}

struct Keeper {
    authority: Authority,
    folder: Folder,
    runtime: tokio::runtime::Runtime,
}

/// Returns the path of a PEM file with a certificate and its key, which is renewed for as long as the process runs.
/// `agree` is asked once for each authority, with the address of its terms.
pub fn start(request: Request, agree: impl FnOnce(&str) -> Result<()>) -> Result<PathBuf> {
    let Request { name, directory, email, data, listener, public_url } = request;
    let folder = Folder::open(data, &directory, &name)?;
    let authority = Authority::new(directory, name);
    plain_http::start(listener, Arc::clone(&authority.proofs), public_url)?;
    let keeper = Keeper { authority, folder, runtime: new_runtime()? };
    if !keeper.folder.account.exists() {
        agree(&keeper.authority.terms()?)?;
        let account = keeper.runtime.block_on(keeper.authority.register(email.as_deref()))?;
        keeper.folder.write(&keeper.folder.account, &account)?;
    }
    if keeper.folder.validity().is_none() {
        let allowed = Failures::read(&keeper.folder).next_attempt();
        if let Ok(wait) = allowed.duration_since(SystemTime::now()) {
            tracing::warn!("waiting {} minutes, to keep within the authority's limits", wait.as_secs().div_ceil(60));
        }
        sleep_until(allowed);
        keeper.renew().with_context(|| format!("cannot get a certificate for {}", keeper.authority.name))?;
    }
    let path = keeper.folder.certificate.clone();
    std::thread::Builder::new().name("acme".into()).spawn(move || keeper.keep_renewing())?;
    Ok(path)
}

impl Keeper {
    fn renew(&self) -> Result<()> {
        tracing::info!("asking for a certificate for {}", self.authority.name);
        // An attempt counts as failed until it has succeeded, so that a crash cannot hide it.
        let mut failures = Failures::read(&self.folder);
        failures.add(SystemTime::now());
        failures.write(&self.folder)?;
        let account = std::fs::read_to_string(&self.folder.account).context("cannot read the authority's account")?;
        let ordered = self.runtime.block_on(self.authority.order(&account));
        failures.not_before = self.authority.retry_after.lock().take();
        failures.write(&self.folder)?;
        self.folder.write(&self.folder.certificate, &ordered?)?;
        ensure!(self.folder.validity().is_some(), "what the authority sent is not a certificate");
        tracing::info!("a new certificate is in use");
        Failures::default().write(&self.folder)
    }

    fn keep_renewing(&self) {
        let (mut failed, mut earliest) = (0, SystemTime::UNIX_EPOCH);
        loop {
            let Validity { start, length } = self.folder.validity().unwrap_or_default();
            sleep_until(renewal_time(start, length).max(earliest).max(Failures::read(&self.folder).next_attempt()));
            failed = match self.renew() {
                Ok(()) => 0,
                Err(error) => {
                    let until = httpdate::fmt_http_date(start + length);
                    tracing::warn!(
                        cause = format!("{error:#}"),
                        "cannot renew the certificate yet, which lasts until {until}"
                    );
                    failed + 1
                }
            };
            earliest = SystemTime::now() + retry_pause(length, failed);
        }
    }
}

/// Let's Encrypt asks for renewal with a third of the lifetime left, or half of one under ten days.
fn renewal_time(start: SystemTime, length: Duration) -> SystemTime {
    start + if length < Duration::from_secs(10 * 86_400) { length / 2 } else { length * 2 / 3 }
}

fn retry_pause(length: Duration, failed: u32) -> Duration {
    (length / 2000 * (1 << failed.min(10))).clamp(Duration::from_secs(1), LONGEST_RETRY)
}

fn sleep_until(time: SystemTime) {
    while let Ok(left) = time.duration_since(SystemTime::now()) {
        std::thread::sleep(left.min(LONGEST_SLEEP));
    }
}
