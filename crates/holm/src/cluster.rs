//! The flags that make a server a node of a cluster.

use std::net::SocketAddr;

use anyhow::{Context, Result, anyhow};
use holm_server::{Broker, Membership, describe_world, fingerprint};
use holm_store::{Address, NodeInfo};
use holm_world::World;

use crate::serve::{listen_as, parse_address};

const MOST_NAME_CHARS: usize = 64;

/// Addresses are parsed later, since clap would print a wrong one with its password.
#[derive(clap::Args)]
#[command(next_help_heading = "In a cluster")]
pub(crate) struct Clustering {
    /// Keep saved data in PostgreSQL, not in a folder: postgres://user:password@host/database
    #[arg(long, value_name = "URL")]
    pub(crate) database: Option<String>,
    /// Carry the world together with the other nodes that use that database and this broker: nats://host:4222
    #[arg(long, value_name = "URL", requires = "database", value_delimiter = ',')]
    nats: Vec<String>,
    /// Where other nodes reach this one [default: any port on the way to the database]
    #[arg(long, value_name = "ADDR", requires = "database", value_parser = parse_address)]
    node_address: Option<SocketAddr>,
    /// Its name in the log and on the admin page [default: its address for players]
    #[arg(long, value_name = "NAME", requires = "database", value_parser = parse_name)]
    node_name: Option<String>,
    /// Join nodes that have another version of this world. If they have another executable, wait and take over when they stop
    #[arg(long, requires = "database")]
    rolling_update: bool,
}

/// What a node must have in common with the others.
pub(crate) struct Candidate<'a> {
    flags: &'a Clustering,
    pub(crate) database: Address,
    broker: Option<Broker>,
}

impl Clustering {
    /// Returns `None` if no database is given.
    pub(crate) fn candidate(&self) -> Result<Option<Candidate<'_>>> {
        let Some(database) = self.database.as_deref().map(parse_database).transpose()? else { return Ok(None) };
        let broker = (!self.nats.is_empty()).then(|| self.nats.join(",").parse());
        let broker = broker.transpose().map_err(|why| anyhow!("--nats: {why}"))?;
        Ok(Some(Candidate { flags: self, database, broker }))
    }
}

impl Candidate<'_> {
    /// `own` is the link to this very node, and `url` the one that players use.
    pub(crate) fn apply(self, own: &str, url: String, world: &World, needs_invitation: bool) -> Result<Membership> {
        let Self { flags, database, broker } = self;
        let listener = listen_as("--node-address", flags.node_address.unwrap_or((database.near_end(), 0).into()))?;
        let mut address = listener.local_addr()?;
        if address.ip().is_unspecified() {
            address.set_ip(database.near_end());
        }
        let executable = std::env::current_exe().and_then(std::fs::read).context("cannot read this executable")?;
        let applicant = NodeInfo {
            name: flags.node_name.clone().unwrap_or(own.split('/').nth(2).unwrap_or(own).into()),
            address: address.to_string(),
            url,
            build: format!("{} ({})", env!("CARGO_PKG_VERSION"), fingerprint(&executable)),
            world: describe_world(world, needs_invitation),
            is_rolling: flags.rolling_update,
            has_broker: broker.is_some(),
        };
        Ok(Membership { database, broker, listener, applicant })
    }
}

pub(crate) fn parse_database(url: &str) -> Result<Address> {
    url.parse().map_err(|why| anyhow!("--database: {why}"))
}

fn parse_name(text: &str) -> Result<String, &'static str> {
    let is_fit = (1..=MOST_NAME_CHARS).contains(&text.trim().chars().count()) && !text.contains(char::is_control);
    is_fit.then(|| text.trim().into()).ok_or("write 1 to 64 characters on one line")
}
