//! Finds a server that suits among the hosts of an address, and negotiates TLS with it as libpq does.

use std::cell::Cell;
use std::error::Error as _;
use std::future::poll_fn;
use std::io;
use std::net::IpAddr;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use futures_util::stream::{FuturesUnordered, StreamExt};
use tokio::time::{Instant, timeout, timeout_at};
use tokio_postgres::config::{Host, SslMode, TargetSessionAttrs};
use tokio_postgres::tls::{MakeTlsConnect, TlsConnect};
use tokio_postgres::{Client, Config, NoTls, SimpleQueryMessage, Socket};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::address::Server;
use super::tls::Mode;
use super::{Address, describe, verifier};

/// The longest that a silent server is waited for alone. After that the next one is tried beside it.
const HEAD_START: Duration = Duration::from_secs(1);

pub(super) struct Connection {
    pub(super) client: Client,
    is_read_only: Arc<AtomicBool>,
}

impl Connection {
    /// Whether the server takes no writes. From version 14 it reports a change together with its next answer.
    pub(super) fn is_read_only(&self) -> bool {
        self.is_read_only.load(Ordering::Relaxed)
    }
}

pub(super) fn silence(patience: Duration) -> String {
    format!("no answer in {} s", patience.as_secs())
}

/// Tries the server with the index `first`, then the others, for `patience` in all. Returns the index of the one that
/// is connected, or the cause of each failure. The connection runs as a task of the current runtime.
pub(super) async fn connect(
    address: &Address,
    first: usize,
    patience: Duration,
) -> Result<(usize, Connection), String> {
    let count = address.servers.len();
    let search = &Search { address, patience, deadline: Instant::now() + patience, share: patience / count as u32 };
    let attempts = (first..count).chain(0..first).map(|index| async move {
        let server = &address.servers[index];
        match search.try_server(server).await {
            Ok(connection) => Ok((index, connection)),
            Err(cause) if count > 1 => Err(format!("{server}: {cause}")),
            Err(cause) => Err(cause),
        }
    });
    first_success(attempts, search.share).await
}

/// Starts each attempt when an earlier one fails or has had its head start. A slow one stays in the running.
async fn first_success<T>(
    attempts: impl Iterator<Item = impl Future<Output = Result<T, String>>>,
    share: Duration,
) -> Result<T, String> {
    let (mut running, mut causes) = (FuturesUnordered::new(), Vec::new());
    for attempt in attempts {
        running.push(attempt);
        match timeout(share.min(HEAD_START), running.next()).await {
            Ok(Some(Ok(value))) => return Ok(value),
            Ok(Some(Err(cause))) => causes.push(cause),
            Ok(None) | Err(_) => {}
        }
    }
    while let Some(result) = running.next().await {
        match result {
            Ok(value) => return Ok(value),
            Err(cause) => causes.push(cause),
        }
    }
    causes.dedup();
    Err(causes.join("; "))
}

struct Search<'a> {
    address: &'a Address,
    patience: Duration,
    deadline: Instant,
    /// Each server's part of the patience, so that the last is reached even when all the others hang.
    share: Duration,
}

impl Search<'_> {
    async fn try_server(&self, server: &Server) -> Result<Connection, String> {
        let mut config = self.address.config.clone();
        config.port(server.port);
        let name = match (&server.host, server.ip) {
            (Host::Tcp(name), None) => name.clone(),
            (Host::Tcp(name), Some(_)) if !name.is_empty() => name.clone(),
            (_, Some(ip)) => ip.to_string(),
            #[cfg(unix)]
            (Host::Unix(folder), None) => {
                config.host_path(folder);
                return self.try_socket(config, None).await;
            }
        };
        let tls = match self.address.tls.mode {
            Mode::Disable => None,
            _ => Some(MakeRustlsConnect::new(self.address.tls.load()?)),
        };
        let ips: Vec<IpAddr> = match server.ip {
            Some(ip) => vec![ip],
            None => {
                let found = timeout_at(self.deadline, tokio::net::lookup_host((&*name, server.port))).await;
                let found = found.map_err(|_| format!("looking up its name: {}", silence(self.patience)))?;
                found.map_err(|error| error.to_string())?.map(|socket| socket.ip()).collect()
            }
        };
        let share = self.share.checked_div(ips.len() as u32).ok_or("its name has no address")?;
        let attempts = ips.into_iter().map(|ip| {
            let mut config = config.clone();
            config.host(&name).hostaddr(ip);
            self.try_socket(config, tls.as_ref())
        });
        first_success(attempts, share).await
    }

    async fn try_socket(&self, mut config: Config, tls: Option<&MakeRustlsConnect>) -> Result<Connection, String> {
        let limit = config.get_connect_timeout().map_or(self.patience, |limit| self.patience.min(*limit));
        if self.address.needs_writes {
            // `prepare` makes this check, where it cannot be mistaken for a failure of TLS.
            config.target_session_attrs(TargetSessionAttrs::Any);
        }
        let attempt = async {
            let connection = match tls {
                Some(tls) => negotiate(config, self.address.tls.mode, tls).await?,
                None => open(config.ssl_mode(SslMode::Disable), NoTls).await.map_err(|error| explain(&error))?,
            };
            self.prepare(&connection.client).await.map(|()| connection)
        };
        let deadline = self.deadline.min(Instant::now() + limit);
        timeout_at(deadline, attempt).await.unwrap_or_else(|_| Err(silence(limit)))
    }

    /// Applies Holm's settings, and refuses a server that cannot take the writes that are needed.
    async fn prepare(&self, client: &Client) -> Result<(), String> {
        // The server gives up when we do, and what we are told is saved is on its disk whatever its settings say.
        // Plans are kept, and one that was made for an empty table would scan it when it is full.
        let script = format!(
            "SET statement_timeout = {0}; SET idle_in_transaction_session_timeout = {0};
            SET default_transaction_isolation = 'read committed'; SET enable_seqscan = off; SET jit = off;
            SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off';
            SHOW transaction_read_only",
            self.patience.as_millis()
        );
        let answers = client.simple_query(&script).await.map_err(|error| describe(&error))?;
        let read_only = answers.iter().rev().find_map(|answer| match answer {
            SimpleQueryMessage::Row(row) => row.get(0),
            _ => None,
        });
        if self.address.needs_writes && read_only != Some("off") {
            return Err("the server is read-only, and Holm needs one that takes writes".into());
        }
        Ok(())
    }
}

/// Connects in the way that the mode puts first. `allow` and `prefer` try the other way if that one is turned down.
async fn negotiate(mut config: Config, mode: Mode, tls: &MakeRustlsConnect) -> Result<Connection, String> {
    let began_tls = Cell::new(false);
    let connector = || NotingTls { inner: tls.clone(), began: &began_tls };
    config.ssl_mode(match mode {
        Mode::Disable | Mode::Allow => SslMode::Disable,
        Mode::Prefer => SslMode::Prefer,
        Mode::Require | Mode::VerifyCa | Mode::VerifyFull => SslMode::Require,
    });
    let error = match open(&config, connector()).await {
        Ok(connection) => return Ok(connection),
        Err(error) => error,
    };
    let cause = explain(&error);
    // Class 28 is a refused login, and poolers use class 08. A server that is full or starting is no reason to switch.
    let is_refused = error.code().is_some_and(|code| matches!(code.code().get(..2), Some("28" | "08")));
    let is_broken = error.is_closed() || error.source().is_some_and(|source| source.is::<io::Error>());
    let (other_mode, other_way) = match mode {
        Mode::Allow if is_refused => (SslMode::Require, "with TLS"),
        Mode::Prefer if began_tls.get() && (is_refused || is_broken) => (SslMode::Disable, "without TLS"),
        _ => return Err(cause),
    };
    match open(config.ssl_mode(other_mode), connector()).await.map_err(|error| explain(&error)) {
        Ok(connection) => {
            if mode == Mode::Prefer {
                tracing::warn!(cause, "TLS to PostgreSQL failed, so the connection is not encrypted");
            }
            Ok(connection)
        }
        Err(second) if second == cause => Err(cause),
        Err(second) => Err(format!("{cause}; {other_way}: {second}")),
    }
}

/// Logs in, and starts the task that drives the connection.
async fn open<T>(config: &Config, tls: T) -> Result<Connection, tokio_postgres::Error>
where
    T: MakeTlsConnect<Socket, Stream: Send + 'static>,
{
    let (client, mut driver) = config.connect(tls).await?;
    let is_read_only = Arc::new(AtomicBool::new(false));
    let reported = Arc::clone(&is_read_only);
    tokio::spawn(poll_fn(move |context| {
        let state = Pin::new(&mut driver).poll(context);
        let is_on = |name| driver.parameter(name) == Some("on");
        reported.store(is_on("in_hot_standby") || is_on("default_transaction_read_only"), Ordering::Relaxed);
        state
    }));
    Ok(Connection { client, is_read_only })
}

fn explain(error: &tokio_postgres::Error) -> String {
    let inner = error.source().and_then(|source| source.downcast_ref::<io::Error>()?.get_ref());
    match inner.and_then(|inner| inner.downcast_ref()) {
        Some(rustls::Error::InvalidCertificate(error)) => verifier::explain(error),
        Some(error) => format!("TLS failed: {error}"),
        None => describe(error),
    }
}

/// A TLS connector that notes whether the server agreed to a handshake, which the library's errors do not tell.
struct NotingTls<'a, T> {
    inner: T,
    began: &'a Cell<bool>,
}

impl<'a, T: MakeTlsConnect<Socket>> MakeTlsConnect<Socket> for NotingTls<'a, T> {
    type Stream = T::Stream;
    type TlsConnect = NotingTls<'a, T::TlsConnect>;
    type Error = T::Error;

    fn make_tls_connect(&mut self, host: &str) -> Result<Self::TlsConnect, T::Error> {
        Ok(NotingTls { inner: self.inner.make_tls_connect(host)?, began: self.began })
    }
}

impl<T: TlsConnect<Socket>> TlsConnect<Socket> for NotingTls<'_, T> {
    type Stream = T::Stream;
    type Error = T::Error;
    type Future = T::Future;

    fn connect(self, socket: Socket) -> T::Future {
        self.began.set(true);
        self.inner.connect(socket)
    }
}
