//! The archive of a release, and the checks that it and `cargo install` each give an executable that needs nothing else.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, bail, ensure};

use crate::shell::{command, root, run};

const COMPANIONS: [&str; 3] = ["README.md", "LICENSE-MIT", "LICENSE-APACHE"];

fn name() -> String {
    format!("holm-{}-{OS}-{ARCH}", env!("CARGO_PKG_VERSION"))
}

fn archive() -> PathBuf {
    root().join("target/dist").join(name() + if cfg!(windows) { ".zip" } else { ".tar.gz" })
}

/// Prefers Windows's own `tar`, which can make a zip, since Git's may come before it on the PATH.
fn tar(arguments: &str) -> Command {
    let own =
        std::env::var_os("SystemRoot").filter(|_| cfg!(windows)).map(|it| Path::new(&it).join("System32/tar.exe"));
    command(own.unwrap_or("tar".into()), arguments)
}

pub(crate) fn build() -> Result<()> {
    run(&mut command("cargo", "build --release --locked --target-dir target"))?;
    let (stage, executable) = (tempfile::tempdir()?, format!("holm{EXE_SUFFIX}"));
    let folder = stage.path().join(name());
    fs::create_dir(&folder)?;
    fs::copy(root().join("target/release").join(&executable), folder.join(executable))?;
    COMPANIONS.iter().try_for_each(|file| fs::copy(root().join(file), folder.join(file)).map(drop))?;
    ["docs", "deploy"].iter().try_for_each(|part| copy_folder(&root().join(part), &folder.join(part)))?;
    fs::create_dir_all(root().join("target/dist"))?;
    run(tar("-a -c -f").arg(archive()).arg(name()).current_dir(stage.path()))?;
    println!("Made {}", archive().display());
    Ok(())
}

/// Hidden files are left out, since `deploy/.env` holds a password.
fn copy_folder(from: &Path, to: &Path) -> std::io::Result<()> {
    fs::create_dir(to)?;
    for entry in from.read_dir()?.flatten().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() { copy_folder(&from, &to)? } else { fs::copy(from, to).map(drop)? }
    }
    Ok(())
}

pub(crate) fn check_archive() -> Result<()> {
    ensure!(archive().exists(), "there is no {}: run `cargo xtask dist` first", archive().display());
    let folder = tempfile::tempdir()?;
    run(tar("-x -f").arg(archive()).current_dir(folder.path()))?;
    try_out(&folder.path().join(name()).join(format!("holm{EXE_SUFFIX}")))
}

/// Checks that `cargo install` of the last commit gives a working executable.
pub(crate) fn check_install() -> Result<()> {
    let (folder, path) = (tempfile::tempdir()?, root().to_string_lossy().replace('\\', "/"));
    let url = format!("file:///{}", path.trim_start_matches('/'));
    // The libraries that `dist` has built are used again.
    let mut install = command("cargo", "install --locked holm --git");
    install.arg(url).arg("--root").arg(folder.path()).arg("--target-dir").arg(root().join("target"));
    run(install.current_dir(folder.path()))?;
    try_out(&folder.path().join(format!("bin/holm{EXE_SUFFIX}")))
}

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

/// Runs a copy of the executable alone in an empty folder, with nothing on the PATH.
pub(crate) fn try_out(executable: &Path) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let copy = folder.path().join(format!("holm{EXE_SUFFIX}"));
    fs::copy(executable, &copy)?;
    let holm = |arguments: &str| {
        let mut holm = Command::new(&copy);
        holm.args(arguments.split(' ')).current_dir(folder.path()).env_clear().env("PATH", folder.path());
        // On Windows, sockets do not work without `SystemRoot`.
        holm.envs(std::env::var_os("SystemRoot").map(|value| ("SystemRoot", value)));
        holm
    };
    for arguments in ["--version", "new mine", "check mine", "test mine", "new copy --from isles", "check copy"] {
        run(&mut holm(arguments))?;
    }
    for arguments in ["serve --listen 0", "dev mine --listen 0"] {
        let mut server = Running(holm(arguments).stdout(Stdio::piped()).spawn()?);
        let mut lines =
            BufReader::new(server.0.stdout.as_mut().context("it has no output")?).lines().map_while(Result::ok);
        let address = lines.find_map(|line| Some(line.split_once("http://")?.1.trim_end_matches('/').to_owned()));
        let address = address.with_context(|| format!("`holm {arguments}` printed no link"))?;
        let page = fetch(&address, "")?;
        for start in ["src=\"./", "data-level=\"", "data-scene=\""] {
            let path = page.split_once(start).and_then(|(_, rest)| rest.split('"').next());
            fetch(&address, path.with_context(|| format!("the page has no {start}"))?)?;
        }
        eprintln!("`holm {arguments}` serves its page, its script and its first map");
    }
    Ok(())
}

fn fetch(address: &str, path: &str) -> Result<String> {
    let (mut stream, mut answer) = (TcpStream::connect(address)?, Vec::new());
    write!(stream, "GET /{path} HTTP/1.1\r\nhost: {address}\r\nconnection: close\r\n\r\n")?;
    stream.read_to_end(&mut answer)?;
    match String::from_utf8_lossy(&answer).split_once("\r\n\r\n") {
        Some((head, body)) if head.starts_with("HTTP/1.1 200") && !body.is_empty() => Ok(body.into()),
        _ => bail!("/{path} is not served"),
    }
}
