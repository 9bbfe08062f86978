//! Tries an executable as a new user would: in an empty folder, with nothing else installed.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, bail};

use crate::shell::run;

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        // A launcher can pass this signal on, and a kill it cannot.
        let has_asked = cfg!(unix) && Command::new("kill").arg(self.0.id().to_string()).status().is_ok();
        if has_asked || self.0.kill().is_ok() {
            self.0.wait().ok();
        }
    }
}

/// Runs a copy of the executable alone in an empty folder, with nothing on the PATH.
pub(crate) fn try_alone(executable: &Path) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let copy = folder.path().join(format!("holm{EXE_SUFFIX}"));
    fs::copy(executable, &copy)?;
    try_commands(folder.path(), || {
        let mut holm = Command::new(&copy);
        // On Windows, sockets do not work without `SystemRoot`.
        let system = std::env::var_os("SystemRoot").map(|value| ("SystemRoot", value));
        holm.env_clear().env("PATH", folder.path()).envs(system);
        holm
    })
}

/// `launch` makes a command that runs Holm.
pub(crate) fn try_commands(folder: &Path, launch: impl Fn() -> Command) -> Result<()> {
    let holm = |arguments: &str| {
        let mut holm = launch();
        holm.args(arguments.split(' ')).current_dir(folder).stdin(Stdio::null());
        holm
    };
    for arguments in ["--version", "new mine", "check mine", "test mine", "new copy --from isles", "check copy"] {
        run(&mut holm(arguments))?;
    }
    for arguments in ["serve --listen 0", "dev mine --listen 0", "edit mine --listen 0 --no-open"] {
        let mut server = Running(holm(arguments).stdout(Stdio::piped()).spawn()?);
        let output = BufReader::new(server.0.stdout.as_mut().context("it has no output")?);
        let address_in = |line: String| Some(line.split_once("http://")?.1.split('/').next()?.to_owned());
        let address = output.lines().map_while(Result::ok).find_map(address_in);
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
