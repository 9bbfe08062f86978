//! One connection, which blocks for a bounded time and comes back by itself. Every statement is safe to repeat.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use tokio::runtime::Runtime;
use tokio::time::timeout;
use tokio_postgres::config::SslMode;
use tokio_postgres::error::Severity;
use tokio_postgres::types::ToSql;
use tokio_postgres::{Client, NoTls, Row, Statement};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::{Address, describe};
use crate::Error;

/// After a failure to connect, calls fail at once for this long, so that a queue of them does not each wait.
const REST: Duration = Duration::from_millis(250);
const DEPOSED: &str = "HLM01";

pub(crate) type Parameters<'a> = &'a [&'a (dyn ToSql + Sync)];

pub(crate) struct Session {
    address: Address,
    patience: Duration,
    line: Option<Line>,
    last_failure: Option<(Instant, String)>,
    /// A new connection would go on outside the transaction.
    is_in_transaction: bool,
}

struct Line {
    client: Client,
    prepared: HashMap<&'static str, Statement>,
    /// It runs only during a call.
    runtime: Option<Runtime>,
}

impl Drop for Line {
    /// The usual way would panic inside another runtime, and wait for any name that is still being looked up.
    fn drop(&mut self) {
        self.runtime.take().into_iter().for_each(Runtime::shutdown_background);
    }
}

impl Session {
    pub(crate) fn new(address: &Address, patience: Duration) -> Self {
        Self { address: address.clone(), patience, line: None, last_failure: None, is_in_transaction: false }
    }

    pub(crate) fn query(&mut self, sql: &'static str, parameters: Parameters) -> Result<Vec<Row>, Error> {
        self.call(async |Line { client, prepared, .. }| {
            if !prepared.contains_key(sql) {
                prepared.insert(sql, client.prepare(sql).await?);
            }
            client.query(&prepared[sql], parameters).await
        })
    }

    pub(crate) fn query_one(&mut self, sql: &'static str, parameters: Parameters) -> Result<Row, Error> {
        self.query(sql, parameters)?.pop().ok_or(Error::Database("a row of `holm.cluster` is missing".into()))
    }

    pub(crate) fn run(&mut self, script: &str) -> Result<(), Error> {
        self.call(async |line| line.client.batch_execute(script).await)
    }

    pub(crate) fn in_transaction<T>(
        &mut self,
        begin: &str,
        work: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.run(begin)?;
        self.is_in_transaction = true;
        let result = work(self).and_then(|result| self.run("COMMIT").map(|()| result));
        self.is_in_transaction = false;
        result.inspect_err(|_| self.line = None)
    }

    fn call<T>(&mut self, work: impl AsyncFn(&mut Line) -> Result<T, tokio_postgres::Error>) -> Result<T, Error> {
        loop {
            // One that has lain idle may have been closed meanwhile, and deserves a second try.
            let may_retry = self.line.is_some() && !self.is_in_transaction;
            let mut line = self.line.take().map_or_else(|| self.connect(), Ok)?;
            let runtime = line.runtime.take().expect("a line has its runtime between calls");
            let result = runtime.block_on(async { timeout(self.patience, work(&mut line)).await });
            line.runtime = Some(runtime);
            let error = match result {
                Ok(Ok(value)) => {
                    self.line = Some(line);
                    return Ok(value);
                }
                Ok(Err(error)) => error,
                Err(_) => return Err(self.fail(self.silence())),
            };
            match error.as_db_error().filter(|refusal| refusal.parsed_severity() == Some(Severity::Error)) {
                Some(refusal) => {
                    self.line = Some(line);
                    let is_deposed = refusal.code().code() == DEPOSED;
                    return Err(if is_deposed { Error::Deposed } else { Error::Database(describe(&error)) });
                }
                None if may_retry => {}
                None => return Err(self.fail(describe(&error))),
            }
        }
    }

    fn connect(&mut self) -> Result<Line, Error> {
        if let Some((_, cause)) = self.last_failure.as_ref().filter(|(then, _)| then.elapsed() < REST) {
            return Err(Error::Unreachable(self.address.to_string(), cause.clone()));
        }
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(|error| self.fail(error.to_string()))?;
        match runtime.block_on(async { timeout(self.patience, self.dial()).await }) {
            Ok(Ok(client)) => Ok(Line { client, prepared: HashMap::new(), runtime: Some(runtime) }),
            failed => {
                runtime.shutdown_background();
                Err(self.fail(failed.ok().and_then(Result::err).unwrap_or(self.silence())))
            }
        }
    }

    async fn dial(&self) -> Result<Client, String> {
        let (config, explain) = (&self.address.0, |error| describe(&error));
        let client = if config.get_ssl_mode() == SslMode::Require {
            let (tls, _) = MakeRustlsConnect::with_native_certs().map_err(|_| "this system trusts no certificates")?;
            let (client, connection) = config.connect(tls).await.map_err(explain)?;
            tokio::spawn(connection);
            client
        } else {
            let (client, connection) = config.connect(NoTls).await.map_err(explain)?;
            tokio::spawn(connection);
            client
        };
        // The server gives up when we do, and what we are told is saved is on its disk whatever its settings say.
        // Plans are kept, and one that was made for an empty table would scan it when it is full.
        let settings = format!(
            "SET statement_timeout = {0}; SET idle_in_transaction_session_timeout = {0};
            SET default_transaction_isolation = 'read committed'; SET enable_seqscan = off; SET jit = off;
            SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'",
            self.patience.as_millis()
        );
        client.batch_execute(&settings).await.map(|()| client).map_err(explain)
    }

    fn silence(&self) -> String {
        format!("no answer in {} s", self.patience.as_secs())
    }

    fn fail(&mut self, cause: String) -> Error {
        self.last_failure = Some((Instant::now(), cause.clone()));
        Error::Unreachable(self.address.to_string(), cause)
    }
}
