//! Finds the browsers that the tests drive, and installs them where that needs no password: as root, on a system with apt.

use std::env;
use std::path::PathBuf;

use holm_testbed::unpacked;

use crate::shell::{command, output, run};

const CHROMIUM: [&str; 6] = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
];
/// What the tests in Firefox and WebKit need: each one's Debian package, its names, and the variable by which they find it.
pub(crate) const OTHERS: [(&str, &[&str], &str); 4] = [
    ("pulseaudio", &["pulseaudio"], "HOLM_PULSEAUDIO"),
    ("xvfb", &["Xvfb"], "HOLM_XVFB"),
    ("firefox-esr", &["firefox-esr", "firefox"], "HOLM_FIREFOX"),
    ("webkit2gtk-driver", &["WebKitWebDriver"], "HOLM_WEBKIT_DRIVER"),
];

pub(crate) fn provide_chromium() -> Option<PathBuf> {
    provide("chromium fonts-dejavu-core openssl", &CHROMIUM, "HOLM_CHROMIUM")
}

pub(crate) fn provide(packages: &str, names: &[&str], variable: &str) -> Option<PathBuf> {
    find(names, variable).or_else(|| {
        output(&mut command("id", "-u")).filter(|user| user == "0")?;
        for arguments in ["update", &format!("install --yes --no-install-recommends {packages}")] {
            run(command("apt-get", arguments).env("DEBIAN_FRONTEND", "noninteractive")).ok()?;
        }
        find(names, variable)
    })
}

/// Debian has no package of Firefox's driver, so it comes from conda-forge.
pub(crate) fn provide_geckodriver() -> Option<PathBuf> {
    let prefix = unpacked().join("geckodriver");
    let own = prefix.join("bin/geckodriver");
    let look = || find(&["geckodriver", own.to_str()?], "HOLM_GECKODRIVER");
    look().or_else(|| {
        run(command("micromamba", "create --yes --quiet --channel conda-forge geckodriver --prefix").arg(&prefix))
            .ok()?;
        look()
    })
}

fn find(names: &[&str], variable: &str) -> Option<PathBuf> {
    env::var_os(variable).map(PathBuf::from).or_else(|| names.iter().find_map(|name| which::which(name).ok()))
}
