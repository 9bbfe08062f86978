//! Real PostgreSQL and NATS servers on loopback, for tests and benchmarks. Each is new, and goes when it is dropped.
//!
//! Internal to Holm. A test that needs a server which is not installed gets none, and is skipped.

use std::io::{BufRead, BufReader};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use tempfile::TempDir;

/// PostgreSQL will not run as root.
#[cfg(unix)]
const NOBODY: u32 = 65_534;

/// Where `cargo xtask test` unpacks the packages that the system lacks.
pub fn unpacked() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../target/packages")
}

/// Returns the folder of PostgreSQL's programs.
pub fn find_postgres() -> Option<PathBuf> {
    let versions = [PathBuf::from("/"), unpacked()].map(|root| root.join("usr/lib/postgresql").read_dir());
    let debian = versions.into_iter().flatten().flatten().flatten().map(|version| version.path().join("bin/initdb"));
    let found = debian.chain(["initdb".into()]).find_map(|path| which::which(path).ok())?;
    found.canonicalize().ok()?.parent().map(Path::to_owned)
}

pub fn find_nats() -> Option<PathBuf> {
    let places = ["nats-server".into(), "/usr/sbin/nats-server".into(), unpacked().join("usr/sbin/nats-server")];
    places.into_iter().find_map(|path: PathBuf| which::which(path).ok())
}

/// Picks a port below the system's ephemeral range, so that nothing takes it while its server is stopped.
fn free_port() -> u16 {
    static TAKEN: AtomicU32 = AtomicU32::new(0);
    let next = || (20_000 + (std::process::id() % 100 * 100 + TAKEN.fetch_add(1, Ordering::Relaxed)) % 10_000) as u16;
    std::iter::repeat_with(next).find(|port| TcpListener::bind(("127.0.0.1", *port)).is_ok()).unwrap_or_default()
}

pub struct Postgres {
    programs: PathBuf,
    folder: TempDir,
    port: u16,
}

impl Postgres {
    /// Starts a server. Returns `None` if PostgreSQL is not installed.
    pub fn new() -> Option<Self> {
        Self::configured("", &[])
    }

    /// Like `new`, with more lines of settings, and with files, given by name and text, in the data folder.
    pub fn configured(settings: &str, files: &[(&str, &str)]) -> Option<Self> {
        let Some(programs) = find_postgres() else {
            eprintln!("skipped: PostgreSQL is not installed");
            return None;
        };
        let server = Self::without_data(programs);
        assert!(
            server.run("initdb", "--pgdata=data --username=holm --auth=trust --encoding=UTF8 --no-locale --no-sync")
        );
        for (name, text) in files {
            server.write(name, text);
        }
        server.write_settings(settings);
        server.start();
        Some(server)
    }

    /// Starts a hot standby that streams from this server.
    pub fn standby(&self) -> Self {
        let standby = Self::without_data(self.programs.clone());
        let arguments = format!("--pgdata=data --checkpoint=fast --no-sync --dbname={}", self.url());
        assert!(standby.run("pg_basebackup", &arguments));
        standby.follow(self);
        standby
    }

    /// Starts this server, which must be stopped, as a standby of another.
    pub fn follow(&self, primary: &Self) {
        self.write("standby.signal", "");
        // With `fsync` on, the server would sync every copied file before it starts.
        self.write_settings(&format!("fsync = off\nprimary_conninfo = '{}'", primary.url()));
        self.start();
    }

    /// Turns a standby into a primary, and returns once it takes writes.
    pub fn promote(&self) {
        assert!(self.run("pg_ctl", "promote --pgdata=data --wait --timeout=120"));
    }

    fn without_data(programs: PathBuf) -> Self {
        let server = Self { programs, folder: tempfile::tempdir().expect("a folder"), port: free_port() };
        #[cfg(unix)]
        std::os::unix::fs::chown(server.folder.path(), Some(NOBODY), Some(NOBODY)).ok();
        server
    }

    fn write_settings(&self, more: &str) {
        let port = self.port;
        let settings = format!("listen_addresses = '127.0.0.1'\nport = {port}\nunix_socket_directories = ''\n{more}\n");
        self.write("postgresql.auto.conf", &settings);
    }

    /// Writes a file in the data folder that only the server's user can read, since the server refuses a private key otherwise.
    fn write(&self, name: &str, text: &str) {
        let path = self.data_folder().join(name);
        std::fs::write(&path, text).expect("a file in the data folder");
        #[cfg(unix)]
        {
            use std::os::unix::fs::{PermissionsExt, chown};
            std::fs::set_permissions(&path, PermissionsExt::from_mode(0o600)).expect("its permissions");
            chown(&path, Some(NOBODY), Some(NOBODY)).ok();
        }
    }

    /// Relative paths in its settings start here.
    pub fn data_folder(&self) -> PathBuf {
        self.folder.path().join("data")
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    pub fn url(&self) -> String {
        format!("postgres://holm@127.0.0.1:{}/postgres", self.port)
    }

    pub fn start(&self) {
        let log = || std::fs::read_to_string(self.folder.path().join("log")).unwrap_or_default();
        assert!(self.run("pg_ctl", "start --pgdata=data --log=log --wait --timeout=120"), "{}", log());
    }

    /// Stops the server abruptly, as a crash would.
    pub fn stop(&self) {
        self.run("pg_ctl", "stop --pgdata=data --mode=immediate --wait --timeout=120");
    }

    /// Returns whether it succeeded.
    pub fn execute(&self, sql: &str) -> bool {
        self.query(sql).is_some()
    }

    /// Returns a line for each row, with `|` between its columns, or None if it failed.
    pub fn query(&self, sql: &str) -> Option<String> {
        let mut psql = self.command("psql");
        psql.args([&self.url(), "--no-psqlrc", "--tuples-only", "--no-align", "--command", sql]);
        let output = psql.stdout(Stdio::piped()).output().ok().filter(|output| output.status.success())?;
        Some(String::from_utf8_lossy(&output.stdout).trim().into())
    }

    pub fn process_id(&self) -> Option<u32> {
        std::fs::read_to_string(self.folder.path().join("data/postmaster.pid")).ok()?.lines().next()?.parse().ok()
    }

    fn run(&self, program: &str, arguments: &str) -> bool {
        self.command(program).args(arguments.split(' ')).status().is_ok_and(|status| status.success())
    }

    /// The server outlives `pg_ctl`, so it must be given no pipe to hold.
    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(self.programs.join(program));
        command.current_dir(self.folder.path()).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        command.env("LD_LIBRARY_PATH", unpacked().join(format!("usr/lib/{}-linux-gnu", std::env::consts::ARCH)));
        #[cfg(unix)]
        {
            use std::os::unix::{fs::MetadataExt, process::CommandExt};
            if self.folder.path().metadata().is_ok_and(|folder| folder.uid() == NOBODY) {
                command.uid(NOBODY).gid(NOBODY);
            }
        }
        command
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.stop();
    }
}

pub struct Nats {
    program: PathBuf,
    port: u16,
    child: Option<Child>,
}

impl Nats {
    /// Starts a server. Returns `None` if NATS is not installed.
    pub fn new() -> Option<Self> {
        let Some(program) = find_nats() else {
            eprintln!("skipped: NATS is not installed");
            return None;
        };
        let mut server = Self { program, port: free_port(), child: None };
        server.start();
        Some(server)
    }

    pub fn url(&self) -> String {
        format!("nats://holm:p%40ss@127.0.0.1:{}", self.port)
    }

    pub fn start(&mut self) {
        let mut command = Command::new(&self.program);
        command.args(["--addr", "127.0.0.1", "--port", &self.port.to_string(), "--user", "holm", "--pass", "p@ss"]);
        let child =
            self.child.insert(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().expect("NATS starts"));
        let greets = |stream| BufReader::new(stream).lines().next().is_some_and(|line| line.is_ok());
        while !TcpStream::connect(("127.0.0.1", self.port)).is_ok_and(greets) {
            assert!(matches!(child.try_wait(), Ok(None)), "NATS has exited");
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    /// Stops the server abruptly, as a crash would.
    pub fn stop(&mut self) {
        if let Some(mut child) = self.child.take() {
            child.kill().and_then(|()| child.wait()).ok();
        }
    }

    pub fn process_id(&self) -> Option<u32> {
        self.child.as_ref().map(Child::id)
    }
}

impl Drop for Nats {
    fn drop(&mut self) {
        self.stop();
    }
}
