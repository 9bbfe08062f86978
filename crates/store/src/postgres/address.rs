//! Where a PostgreSQL database is.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, ToSocketAddrs, UdpSocket};
use std::str::FromStr;

use tokio_postgres::Config;
use tokio_postgres::config::Host;

const USUAL_PORT: u16 = 5432;

/// It is shown without its user and password.
#[derive(Clone)]
pub struct Address(pub(super) Config);

impl FromStr for Address {
    type Err = String;

    fn from_str(url: &str) -> Result<Self, String> {
        const FORM: &str = "write it like postgres://user:password@host:5432/database";
        let url = url.trim();
        if !url.starts_with("postgres://") && !url.starts_with("postgresql://") {
            return Err(FORM.into());
        }
        // The library knows only `require`, with which we verify in full.
        let url = url.replace("sslmode=verify-full", "sslmode=require").replace("sslmode=verify-ca", "sslmode=require");
        let mut config: Config = url.parse().map_err(|error| format!("{}; {FORM}", super::describe(&error)))?;
        config.application_name("holm");
        if config.get_hosts().is_empty() { Err(FORM.into()) } else { Ok(Self(config)) }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let database = self.0.get_dbname().or(self.0.get_user()).unwrap_or_default();
        match &self.0.get_hosts()[0] {
            Host::Tcp(host) => write!(out, "{host}:{}/{database}", self.port()),
            #[cfg(unix)]
            Host::Unix(folder) => write!(out, "{}/{database}", folder.display()),
        }
    }
}

impl Address {
    /// The address of this machine on the network that leads to the database. Nothing is sent to find it.
    pub fn near_end(&self) -> IpAddr {
        let route = |host: &str| {
            let far = (host, self.port()).to_socket_addrs().ok()?.min_by_key(|address| address.is_ipv6())?;
            let any = if far.is_ipv4() { IpAddr::from(Ipv4Addr::UNSPECIFIED) } else { Ipv6Addr::UNSPECIFIED.into() };
            let socket = UdpSocket::bind((any, 0)).ok()?;
            socket.connect(far).and_then(|()| socket.local_addr()).ok().map(|near| near.ip())
        };
        let near = match &self.0.get_hosts()[0] {
            Host::Tcp(host) => route(host),
            #[cfg(unix)]
            Host::Unix(_) => None,
        };
        near.unwrap_or(Ipv4Addr::LOCALHOST.into())
    }

    fn port(&self) -> u16 {
        self.0.get_ports().first().copied().unwrap_or(USUAL_PORT)
    }
}
