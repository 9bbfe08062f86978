//! Every check of the project, in order of how soon it can fail.

use std::env;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::packages::{find_nss_wrapper, find_program, provide};
use crate::shell::{self, command, root, succeeds};
use crate::{browsers, services, trial};

/// What the browser tests run: each one's Debian package, its name, and the variable by which they find it.
const PROGRAMS: [(&str, &str, &str); 4] = [
    ("nginx", "nginx", "HOLM_NGINX"),
    ("pebble", "pebble", "HOLM_PEBBLE"),
    ("openssh-server", "sshd", "HOLM_SSHD"),
    ("openssh-client", "ssh", "HOLM_SSH"),
];

pub(crate) fn run() -> Result<()> {
    let mut skipped = Vec::new();
    for (component, subcommand, arguments) in [
        ("rustfmt", "fmt", "--all --check"),
        ("clippy", "clippy", "--workspace --all-targets --locked -- --deny warnings"),
    ] {
        let is_there = || succeeds(&mut command("cargo", &format!("{subcommand} --version")));
        if is_there() || (succeeds(&mut command("rustup", &format!("component add {component}"))) && is_there()) {
            shell::run(&mut command("cargo", &format!("{subcommand} {arguments}")))?;
        } else {
            skipped.push(format!("{component}: it is not installed, and rustup could not add it"));
        }
    }
    for folder in ["web", "art"] {
        shell::run(command("npm", "ci --include=dev --no-audit --no-fund").current_dir(root().join(folder)))?;
        shell::run(command("npm", "exec --no -- tsc --noEmit").current_dir(root().join(folder)))?;
    }
    shell::run(&mut command("node", "web/node_modules/@biomejs/biome/bin/biome ci --error-on-warnings ."))?;
    let has_services = services::install();
    skipped.extend((!has_services).then(|| "the cluster's tests: put `initdb` and `nats-server` on the PATH".into()));
    shell::run(&mut command("cargo", "test --workspace --locked"))?;

    // `cargo test` has just built `holm`, beside this program.
    let executable = env::current_exe()?.with_file_name(format!("holm{}", env::consts::EXE_SUFFIX));
    let mut programs = Vec::new();
    for (package, name, variable) in PROGRAMS {
        match provide(package, || find_program(name, variable)) {
            Some(path) => programs.push((variable, path)),
            None => skipped.push(format!("the tests with {name}: install it, or set {variable} to its path")),
        }
    }
    match provide("libnss-wrapper", find_nss_wrapper) {
        Some(path) => programs.push(("HOLM_NSS_WRAPPER", path)),
        None => skipped.push("the test with sshd: install nss_wrapper".into()),
    }
    let chromium = browsers::provide_chromium();
    let others = browsers::OTHERS
        .map(|(package, names, variable)| (names[0], variable, browsers::provide(package, names, variable)));
    for (name, variable, path) in
        others.into_iter().chain([("geckodriver", "HOLM_GECKODRIVER", browsers::provide_geckodriver())])
    {
        match path {
            Some(path) => programs.push((variable, path)),
            None => skipped.push(format!("the tests with {name}: install it, or set {variable} to its path")),
        }
    }
    match chromium {
        Some(browser) => shell::run(
            command("npm", "test")
                .current_dir(root().join("web"))
                .env("HOLM_CHROMIUM", browser)
                .envs(programs)
                .env("HOLM_XTASK", if has_services { env::current_exe()? } else { PathBuf::new() })
                .env("HOLM_EXECUTABLE", &executable),
        )?,
        None => skipped.push("the browser tests: install Chromium or Chrome, or set HOLM_CHROMIUM to its path".into()),
    }

    trial::try_alone(&executable)?;

    if env::var_os("HOLM_SAMPLES").is_none() {
        eprintln!("\nSkipped the tests on other people's sample files: HOLM_SAMPLES is not set.");
    }
    for what in &skipped {
        eprintln!("\nSkipped {what}.");
    }
    ensure!(skipped.is_empty() || env::var_os("CI").is_none(), "in CI, a skipped check is a failure");
    Ok(())
}
