//! The servers that tests need. Debian's packages are only unpacked, since installing one would start it.

use std::fs;
use std::path::PathBuf;

use holm_testbed::unpacked;

use crate::shell::{command, output, succeeds};

/// Unpacks a package, with those that it needs and the system lacks, unless `find` finds it already.
pub(crate) fn provide(package: &str, find: impl Fn() -> Option<PathBuf>) -> Option<PathBuf> {
    let refresh = || succeeds(&mut command("apt-get", "update")).then_some(());
    find().or_else(|| unpack(package).or_else(|| refresh().and_then(|()| unpack(package))).and_then(|()| find()))
}

fn unpack(package: &str) -> Option<()> {
    let plan = output(&mut command("apt-get", &format!("install --simulate --no-install-recommends {package}")))?;
    let needed: Vec<_> = plan.lines().filter_map(|line| line.strip_prefix("Inst ")?.split(' ').next()).collect();
    let downloads = tempfile::tempdir().ok().filter(|_| !needed.is_empty())?;
    succeeds(command("apt-get", "download").args(needed).current_dir(downloads.path())).then_some(())?;
    fs::create_dir_all(unpacked()).ok()?;
    let mut files = downloads.path().read_dir().ok()?.flatten();
    files.all(|file| succeeds(command("dpkg-deb", "--extract").arg(file.path()).arg(unpacked()))).then_some(())
}

/// `variable` may name it.
pub(crate) fn find_program(name: &str, variable: &str) -> Option<PathBuf> {
    let folders = [PathBuf::new(), "/usr/sbin".into(), unpacked().join("usr/sbin"), unpacked().join("usr/bin")];
    let places = folders.map(|folder| folder.join(name));
    std::env::var_os(variable).map(PathBuf::from).or(places.into_iter().find_map(|it: PathBuf| which::which(it).ok()))
}

/// It gives the test's `sshd` a list of users of its own.
pub(crate) fn find_nss_wrapper() -> Option<PathBuf> {
    let folders = [PathBuf::from("/"), unpacked()].map(|root| root.join("usr/lib").read_dir());
    folders
        .into_iter()
        .flatten()
        .flatten()
        .flatten()
        .map(|it| it.path().join("libnss_wrapper.so"))
        .find(|it| it.exists())
}
