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

pub(crate) fn find_nginx() -> Option<PathBuf> {
    let places = ["nginx".into(), "/usr/sbin/nginx".into(), unpacked().join("usr/sbin/nginx")];
    std::env::var_os("HOLM_NGINX")
        .map(PathBuf::from)
        .or(places.into_iter().find_map(|it: PathBuf| which::which(it).ok()))
}
