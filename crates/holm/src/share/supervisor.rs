//! Keeps a tunnel program running, and ends it with the server.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use holm_server::Tunnel;
use parking_lot::Mutex;

use super::program::Program;
use crate::links;

/// There may be a password to type.
const FIRST_LINK_TIMEOUT: Duration = Duration::from_secs(120);
const FIRST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
const KEPT_LINES: usize = 5;
const MOST_LINE_BYTES: u64 = 4096;

/// The tunnel lasts until this is dropped.
pub(crate) struct Supervisor {
    state: Arc<Mutex<State>>,
    pub(crate) link: String,
    pub(crate) carrier: String,
}

#[derive(Default)]
struct State {
    child: Option<Child>,
    is_stopped: bool,
    last_lines: VecDeque<String>,
}

struct Runner {
    program: Program,
    tunnel: Arc<Tunnel>,
    state: Arc<Mutex<State>>,
    /// It hears of the first link, or why there is none.
    first: Option<mpsc::Sender<Result<String>>>,
}

impl Supervisor {
    pub(super) fn start(program: Program, tunnel: Arc<Tunnel>) -> Result<Self> {
        let (sender, first) = mpsc::channel();
        let mut supervisor = Self { state: Arc::default(), link: String::new(), carrier: program.carrier() };
        let advice = program.advice();
        let runner = Runner { program, tunnel, state: Arc::clone(&supervisor.state), first: Some(sender) };
        std::thread::Builder::new().name("tunnel".into()).spawn(move || runner.keep_running())?;
        let late =
            |_| anyhow!("the tunnel gave no link within two minutes:\n{}{advice}", supervisor.state.lock().output());
        supervisor.link = first.recv_timeout(FIRST_LINK_TIMEOUT).map_err(late)??;
        Ok(supervisor)
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        let state = &mut *self.state.lock();
        state.is_stopped = true;
        state.end_child();
    }
}

impl State {
    fn end_child(&mut self) {
        if let Some(mut child) = self.child.take() {
            child.kill().ok();
            child.wait().ok();
        }
    }

    fn output(&self) -> String {
        Vec::from(self.last_lines.clone()).join("\n")
    }
}

impl Runner {
    fn keep_running(mut self) {
        let mut pause = FIRST_PAUSE;
        loop {
            let began = Instant::now();
            let ended = self.run_once();
            let output = {
                let state = &mut *self.state.lock();
                state.end_child();
                if state.is_stopped {
                    return;
                }
                state.output()
            };
            if let Some(first) = self.first.take() {
                let closed = anyhow!("the tunnel did not open:\n{output}{}", self.program.advice());
                first.send(ended.and(Err(closed))).ok();
                return;
            }
            if began.elapsed() > LONGEST_PAUSE {
                pause = FIRST_PAUSE;
            }
            let cause = ended.map_or_else(|error| error.to_string(), |()| output);
            tracing::warn!(cause, "the tunnel has closed, and will be opened again in {} s", pause.as_secs());
            std::thread::sleep(pause);
            pause = LONGEST_PAUSE.min(2 * pause);
        }
    }

    /// Returns when the program has ended.
    fn run_once(&mut self) -> Result<()> {
        let (reader, writer) = std::io::pipe()?;
        {
            let mut command = self.program.command(self.tunnel.listener.local_addr()?.port())?;
            // Its input stays open, since a service by ssh ends the session when that closes.
            command.stdin(Stdio::piped()).stdout(writer.try_clone()?).stderr(writer);
            end_with_this_thread(&mut command);
            let state = &mut *self.state.lock();
            ensure!(!state.is_stopped, "the server is stopping");
            state.child = Some(command.spawn().context("cannot run the tunnel's program")?);
            state.last_lines.clear();
        }
        let (mut reader, mut bytes) = (BufReader::new(reader), Vec::new());
        while reader.by_ref().take(MOST_LINE_BYTES).read_until(b'\n', &mut bytes)? > 0 {
            self.hear(&String::from_utf8_lossy(&bytes));
            bytes.clear();
        }
        Ok(())
    }

    fn hear(&mut self, line: &str) {
        let Some(link) = self.program.link_in(line) else {
            let lines = &mut self.state.lock().last_lines;
            if !line.starts_with("debug") && !line.trim().is_empty() {
                lines.drain(..lines.len().saturating_sub(KEPT_LINES - 1));
                lines.push_back(line.replace(char::is_control, ""));
            }
            return;
        };
        let before = std::mem::replace(&mut *self.tunnel.link.lock(), link.clone());
        if let Some(first) = self.first.take() {
            first.send(Ok(link)).ok();
        } else if before == link {
            tracing::info!("the tunnel is open again");
        } else {
            writeln!(std::io::stdout(), "\n  The tunnel has a new link: {link}\n{}", links::qr_code(&link)).ok();
        }
    }
}

/// This covers a server that is killed, and so drops nothing.
#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "the standard library has no way to tie a child's life to its parent's")]
fn end_with_this_thread(command: &mut Command) {
    use std::os::unix::process::CommandExt;
    // SAFETY: `prctl` is a plain system call, which neither allocates nor takes a lock.
    unsafe {
        command.pre_exec(|| {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            Ok(())
        });
    }
}

#[cfg(not(target_os = "linux"))]
fn end_with_this_thread(_: &mut Command) {}
