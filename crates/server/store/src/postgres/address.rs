//! Where a PostgreSQL database is, read from a URL in libpq's form.

use std::collections::HashMap;
use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};
use std::str::FromStr;
use std::sync::{Arc, Mutex};

use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use tokio_postgres::Config;
use tokio_postgres::config::{Host, LoadBalanceHosts, SslNegotiation};

use super::describe;
use super::tls::{Mode, TlsSettings};

const USUAL_PORT: u16 = 5432;
const FORM: &str = "write it like postgres://user:password@host:5432/database";

/// The parameters that an environment variable supplies when the URL lacks them.
const VARIABLES: [(&str, &str); 8] = [
    ("sslmode", "PGSSLMODE"),
    ("sslrootcert", "PGSSLROOTCERT"),
    ("sslcrl", "PGSSLCRL"),
    ("sslcert", "PGSSLCERT"),
    ("sslkey", "PGSSLKEY"),
    ("ssl_min_protocol_version", "PGSSLMINPROTOCOLVERSION"),
    ("sslnegotiation", "PGSSLNEGOTIATION"),
    ("channel_binding", "PGCHANNELBINDING"),
];

/// A database and the ways to reach it. It is displayed without its user and password.
#[derive(Clone)]
pub struct Address {
    /// The user, the database and the library's options. It names no host, since each is tried by itself.
    pub(super) config: Config,
    /// There is always at least one.
    pub(super) servers: Vec<Server>,
    pub(super) tls: TlsSettings,
    pub(super) needs_writes: bool,
    /// Clones share this, so that all the sessions of a node follow a failover that one of them notices.
    pub(super) primary: Arc<Mutex<Primary>>,
}

/// One host of a URL.
#[derive(Clone)]
pub(super) struct Server {
    pub(super) host: Host,
    /// The `hostaddr` parameter, which takes the place of looking up the host's name.
    pub(super) ip: Option<IpAddr>,
    pub(super) port: u16,
}

/// What is known about the server that takes writes.
pub(super) struct Primary {
    /// The index of the server that is tried first.
    pub(super) server: usize,
    /// This rises with each sign of a failover. A connection from an earlier generation is not used again.
    pub(super) generation: u64,
}

impl FromStr for Address {
    type Err = String;

    fn from_str(url: &str) -> Result<Self, String> {
        let url = url.trim();
        let rest = url.strip_prefix("postgres://").or(url.strip_prefix("postgresql://")).ok_or(FORM)?;
        let (credentials, rest) = split_credentials(rest);
        let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
        let (hosts, database) = rest.split_once('/').unwrap_or((rest, ""));
        // The rest of such a password would be taken for a host or a database, and errors show those.
        if hosts.contains('@') || (database.contains('@') && database.contains('/')) {
            return Err(format!("an @ in a user or a password must be written %40; {FORM}"));
        }

        let mut parameters = parse_query(query)?;
        let servers = take_servers(hosts, &mut parameters)?;
        let tls = TlsSettings::take_from(&mut parameters)?;
        let mut remainder = format!("postgres://{credentials}/{}?", database.replace('@', "%40"));
        for (key, value) in &parameters {
            let [key, value] = [key, value].map(|text| utf8_percent_encode(text, NON_ALPHANUMERIC));
            remainder += &format!("{key}={value}&");
        }
        let mut config = parse_config(&remainder)?;
        config.application_name("holm");
        if config.get_ssl_negotiation() == SslNegotiation::Direct && tls.mode < Mode::Require {
            return Err("sslnegotiation=direct needs sslmode=require, verify-ca or verify-full".into());
        }

        let first = match config.get_load_balance_hosts() {
            LoadBalanceHosts::Random => RandomState::new().hash_one(()) as usize % servers.len(),
            _ => 0,
        };
        let primary = Arc::new(Mutex::new(Primary { server: first, generation: 0 }));
        Ok(Self { config, servers, tls, needs_writes: true, primary })
    }
}

fn parse_config(url: &str) -> Result<Config, String> {
    url.parse().map_err(|error| format!("{}; {FORM}", describe(&error)))
}

/// Splits after the `@` that ends the user and password. A password may hold an unescaped `/` or `?`, so the first `@`
/// ends it, unless what comes before is plainly `host:port/database?key=`.
fn split_credentials(text: &str) -> (&str, &str) {
    let Some(at) = text.find('@') else { return ("", text) };
    if let Some((hosts, rest)) = text[..at].split_once('/')
        && rest.split_once('?').is_some_and(|(_, query)| query.contains('='))
        && parse_config(&format!("postgres://{hosts}")).is_ok()
    {
        return ("", text);
    }
    text.split_at(at + 1)
}

/// Decodes the parameters, and adds those that only the environment gives.
fn parse_query(query: &str) -> Result<HashMap<String, String>, String> {
    let decode = |text| percent_decode_str(text).decode_utf8().map_err(|_| "a parameter is not UTF-8");
    let mut parameters = HashMap::<String, String>::new();
    for pair in query.split('&').filter(|pair| !pair.is_empty()) {
        let (key, value) = pair.split_once('=').ok_or("write parameters like ?name=value&name=value")?;
        let (key, mut value) = (decode(key)?.into_owned(), decode(value)?.into_owned());
        if let ("host" | "hostaddr" | "port", Some(earlier)) = (key.as_str(), parameters.get(&key)) {
            value = format!("{earlier},{value}");
        }
        parameters.insert(key, value);
    }
    for (key, variable) in VARIABLES {
        if let Some(value) = std::env::var_os(variable).filter(|value| !value.is_empty())
            && !parameters.contains_key(key)
        {
            parameters.insert(key.into(), value.into_string().map_err(|_| format!("{variable} is not UTF-8"))?);
        }
    }
    Ok(parameters)
}

/// Pairs each host with its port. The parameters `host` and `port` replace those before the URL's path.
fn take_servers(hosts: &str, parameters: &mut HashMap<String, String>) -> Result<Vec<Server>, String> {
    let before_path = parse_config(&format!("postgres://{hosts}"))?;
    let mut hosts = before_path.get_hosts().to_vec();
    let mut ports = before_path.get_ports().to_vec();
    let mut ips = Vec::<IpAddr>::new();
    if let Some(list) = parameters.remove("host") {
        hosts = list.split(',').map(|host| Config::new().host(host).get_hosts()[0].clone()).collect();
    }
    if let Some(list) = parameters.remove("port") {
        let parse = |port: &str| if port.is_empty() { Ok(USUAL_PORT) } else { port.parse() };
        ports = list.split(',').map(parse).collect::<Result<_, _>>().map_err(|_| "`port` takes numbers")?;
    }
    if let Some(list) = parameters.remove("hostaddr") {
        ips = list.split(',').map(str::parse).collect::<Result<_, _>>().map_err(|_| "`hostaddr` takes IP addresses")?;
    }
    if hosts.is_empty() {
        hosts = ips.iter().map(|ip| Host::Tcp(ip.to_string())).collect();
    }
    if hosts.is_empty() {
        return Err(FORM.into());
    }
    if (ports.len() > 1 && ports.len() != hosts.len()) || (!ips.is_empty() && ips.len() != hosts.len()) {
        return Err("give `port` and `hostaddr` one value for each host".into());
    }
    let port = |index| ports.get(index).or(ports.first()).copied().unwrap_or(USUAL_PORT);
    let server = |(index, host)| Server { host, ip: ips.get(index).copied(), port: port(index) };
    Ok(hosts.into_iter().enumerate().map(server).collect())
}

impl fmt::Display for Server {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.host {
            Host::Tcp(host) if host.contains(':') => write!(out, "[{host}]:{}", self.port),
            Host::Tcp(host) => write!(out, "{host}:{}", self.port),
            #[cfg(unix)]
            Host::Unix(folder) => write!(out, "{}", folder.display()),
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let servers: Vec<_> = self.servers.iter().map(Server::to_string).collect();
        let database = self.config.get_dbname().or(self.config.get_user()).unwrap_or_default();
        write!(out, "{}/{database}", servers.join(","))
    }
}

impl Address {
    /// The address of this machine on the network that leads to the database. Nothing is sent to find it.
    pub fn near_end(&self) -> IpAddr {
        self.servers.iter().find_map(Server::near_end).unwrap_or(Ipv4Addr::LOCALHOST.into())
    }

    /// The same database for work that writes nothing, which a standby can serve too.
    pub(crate) fn for_reading(&self) -> Self {
        Self { needs_writes: false, ..self.clone() }
    }
}

impl Server {
    fn near_end(&self) -> Option<IpAddr> {
        let far = match (&self.host, self.ip) {
            (_, Some(ip)) => SocketAddr::new(ip, self.port),
            (Host::Tcp(host), None) => (&**host, self.port).to_socket_addrs().ok()?.min_by_key(SocketAddr::is_ipv6)?,
            #[cfg(unix)]
            (Host::Unix(_), None) => return None,
        };
        let any = if far.is_ipv4() { IpAddr::from(Ipv4Addr::UNSPECIFIED) } else { Ipv6Addr::UNSPECIFIED.into() };
        let socket = UdpSocket::bind((any, 0)).ok()?;
        socket.connect(far).and_then(|()| socket.local_addr()).ok().map(|near| near.ip())
    }
}
