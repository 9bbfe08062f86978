//! One connection, which blocks for a bounded time and comes back by itself. Every statement is safe to repeat.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use tokio::runtime::Runtime;
use tokio::time::timeout;
use tokio_postgres::error::{Severity, SqlState};
use tokio_postgres::types::ToSql;
use tokio_postgres::{Row, Statement};

use super::connect::{Connection, connect, silence};
use super::{Address, describe};
use crate::{Error, lock};

/// After a failure to connect, calls fail at once for this long, so that a queue of them does not each wait.
const REST: Duration = Duration::from_millis(250);
const DEPOSED: &str = "HLM01";

pub(crate) type Parameters<'a> = &'a [&'a (dyn ToSql + Sync)];

pub(crate) struct Session {
    address: Address,
    patience: Duration,
    line: Option<Line>,
    last_failure: Option<(Instant, String)>,
    /// No reconnection is made while this is set, since a new connection would go on outside the transaction.
    is_in_transaction: bool,
}

struct Line {
    connection: Connection,
    /// The generation of the primary that it was made in.
    generation: u64,
    prepared: HashMap<&'static str, Statement>,
    /// The runtime runs only during a call.
    runtime: Option<Runtime>,
}

impl Drop for Line {
    /// Dropping a runtime normally would panic inside another runtime, and wait for any name that is still being looked up.
    fn drop(&mut self) {
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}

impl Session {
    pub(crate) fn new(address: &Address, patience: Duration) -> Self {
        Self { address: address.clone(), patience, line: None, last_failure: None, is_in_transaction: false }
    }

    pub(crate) fn query(&mut self, sql: &'static str, parameters: Parameters) -> Result<Vec<Row>, Error> {
        self.call(async |Line { connection: Connection { client, .. }, prepared, .. }| {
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
        self.call(async |line| line.connection.client.batch_execute(script).await)
    }

    pub(crate) fn in_transaction<T>(
        &mut self,
        begin: &str,
        work: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        // A failure after `BEGIN` leaves the connection in an aborted transaction.
        self.run(begin).inspect_err(|_| self.line = None)?;
        self.is_in_transaction = true;
        let result = work(self).and_then(|result| self.run("COMMIT").map(|()| result));
        self.is_in_transaction = false;
        result.inspect_err(|_| self.line = None)
    }

    fn call<T>(&mut self, work: impl AsyncFn(&mut Line) -> Result<T, tokio_postgres::Error>) -> Result<T, Error> {
        if !self.is_in_transaction {
            let generation = lock(&self.address.primary).generation;
            self.line.take_if(|line| line.generation != generation);
        } else if self.line.is_none() {
            return Err(self.fail("the connection was lost during a transaction".into()));
        }
        loop {
            // An idle connection may have been closed meanwhile, or its server demoted, so it gets a second try.
            let may_retry = self.line.is_some() && !self.is_in_transaction;
            let mut line = self.line.take().map_or_else(|| self.connect(), Ok)?;
            let runtime = line.runtime.take().expect("a line has its runtime between calls");
            let result = runtime.block_on(async { timeout(self.patience, work(&mut line)).await });
            line.runtime = Some(runtime);
            let Ok(result) = result else { return Err(self.fail(silence(self.patience))) };
            if self.is_demoted(&line, result.as_ref().err()) {
                // Even an answer is dropped, since the new primary may have later data.
                lock(&self.address.primary).generation += 1;
                if may_retry {
                    continue;
                }
                return Err(self.fail("the server has become read-only".into()));
            }
            let error = match result {
                Ok(value) => {
                    self.line = Some(line);
                    return Ok(value);
                }
                Err(error) => error,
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

    /// Whether the last call shows that the server no longer takes the writes that are needed. A transaction that
    /// has begun goes on until it is refused, so that a commit that succeeds is never reported as a failure.
    fn is_demoted(&self, line: &Line, error: Option<&tokio_postgres::Error>) -> bool {
        let is_refused = error.is_some_and(|error| error.code() == Some(&SqlState::READ_ONLY_SQL_TRANSACTION));
        self.address.needs_writes && (is_refused || (line.connection.is_read_only() && !self.is_in_transaction))
    }

    fn connect(&mut self) -> Result<Line, Error> {
        if let Some((_, cause)) = self.last_failure.as_ref().filter(|(then, _)| then.elapsed() < REST) {
            return Err(Error::Unreachable(self.address.to_string(), cause.clone()));
        }
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(|error| self.fail(error.to_string()))?;
        let first = lock(&self.address.primary).server;
        let (server, connection) = match runtime.block_on(connect(&self.address, first, self.patience)) {
            Ok(connected) => connected,
            Err(cause) => {
                runtime.shutdown_background();
                return Err(self.fail(cause));
            }
        };
        let mut primary = lock(&self.address.primary);
        if self.address.needs_writes && primary.server != server {
            tracing::info!(server = %self.address.servers[server], "using another of the database's hosts");
            primary.server = server;
            primary.generation += 1;
        }
        Ok(Line { connection, generation: primary.generation, prepared: HashMap::new(), runtime: Some(runtime) })
    }

    fn fail(&mut self, cause: String) -> Error {
        self.last_failure = Some((Instant::now(), cause.clone()));
        Error::Unreachable(self.address.to_string(), cause)
    }
}
