//! The flags for a server on the open internet.

use std::net::{IpAddr, SocketAddr, UdpSocket};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use holm_legacy::Listeners;
use holm_server::{ConnectionLimits, IpNet, Settings, SiteSettings, Tls, bind_udp};

use crate::links;
use crate::serve::{listen_as, parse_address};

#[derive(clap::Args)]
#[command(next_help_heading = "On the internet")]
pub(crate) struct Public {
    /// Speak HTTPS, with the certificate chain in this PEM file
    #[arg(long, value_name = "FILE")]
    tls_cert: Option<PathBuf>,
    /// Its private key [default: in the same file]
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// The UDP address for WebTransport [default: that of --listen]
    #[arg(long, value_name = "ADDR", value_parser = parse_address)]
    datagrams: Option<SocketAddr>,
    /// Offer only WebSockets
    #[arg(long, conflicts_with = "datagrams")]
    no_datagrams: bool,
    /// Believe X-Forwarded-For from this address or network, such as 127.0.0.1 or 10.0.0.0/8
    #[arg(long, value_name = "ADDR", value_delimiter = ',', value_parser = parse_network)]
    trusted_proxy: Vec<IpNet>,
    /// Let this site show the game in a frame, such as https://example.org, or * for any
    #[arg(long, value_name = "ORIGIN", value_delimiter = ',', value_parser = parse_origin)]
    embed_in: Vec<String>,
    /// The most open connections
    #[arg(long, value_name = "N", default_value_t = ConnectionLimits::USUAL.most_connections, value_parser = parse_count)]
    max_connections: usize,
    /// The most open connections from one address
    #[arg(long, value_name = "N", default_value_t = ConnectionLimits::USUAL.most_per_address, value_parser = parse_count)]
    max_per_address: usize,
    /// Also run the text relay of an older client here
    #[arg(long, value_name = "ADDR", value_parser = parse_address, help_heading = "Older clients")]
    relay: Option<SocketAddr>,
    /// Also speak the JSON map protocol here, onto the world's side-view map
    #[arg(long, value_name = "ADDR", value_parser = parse_address, help_heading = "Older clients")]
    json_map: Option<SocketAddr>,
    /// Also speak the JSON chat protocol here
    #[arg(long, value_name = "ADDR", value_parser = parse_address, help_heading = "Older clients")]
    json_chat: Option<SocketAddr>,
}

impl Public {
    /// Returns the settings that these flags give, with all others at their defaults.
    pub(crate) fn settings(&self) -> Result<Settings> {
        let tls = self.tls_cert.as_ref().map(|chain| Tls::load(chain, self.tls_key.as_ref().unwrap_or(chain)));
        if self.trusted_proxy.iter().any(|network| network.prefix_len() == 0) {
            tracing::warn!(
                "--trusted-proxy names every address, so anyone who reaches this server can choose their own"
            );
        }
        let admission = ConnectionLimits {
            most_connections: self.max_connections,
            most_per_address: self.max_per_address,
            trusted_proxies: self.trusted_proxy.clone(),
        };
        let tls = tls.transpose().map_err(|cause| anyhow!(cause))?;
        let site = SiteSettings { tls, embedders: self.embed_in.clone(), ..SiteSettings::default() };
        Ok(Settings { site, admission, ..Settings::default() })
    }

    /// Binds the UDP port. Failing is an error only if a flag named the address; otherwise any port, or only WebSockets, will do.
    pub(crate) fn bind_datagrams(&self, listening: SocketAddr) -> Result<Option<UdpSocket>> {
        match self.datagrams {
            _ if self.no_datagrams => Ok(None),
            Some(address) => bind_udp(address).map(Some).with_context(|| format!("cannot have UDP at {address}")),
            None => {
                let socket = bind_udp(listening).or_else(|_| bind_udp((listening.ip(), 0).into()));
                Ok(socket.inspect_err(|error| tracing::warn!(%error, "offering only WebSockets")).ok())
            }
        }
    }

    /// Opens the ports for older clients, and adds a line about each to the banner.
    pub(crate) fn listen_for_older_clients(&self, banner: &mut String) -> Result<Listeners> {
        let mut open = |what: &str, flag: &str, address: Option<SocketAddr>| -> Result<_> {
            let Some(address) = address else { return Ok(None) };
            let listener = listen_as(flag, address).with_context(|| format!("cannot run {what}"))?;
            *banner += &format!("  Older clients find {what} at ws://{}/\n", listener.local_addr()?);
            Ok(Some(listener))
        };
        let relay = open("the relay", "--relay", self.relay)?;
        Ok(Listeners {
            relay,
            json_map: open("the JSON map", "--json-map", self.json_map)?,
            json_chat: open("the JSON chat", "--json-chat", self.json_chat)?,
        })
    }
}

fn parse_network(text: &str) -> Result<IpNet, &'static str> {
    let one = || text.trim().parse::<IpAddr>().map(|address| address.to_canonical().into());
    text.trim().parse().or_else(|_| one()).map_err(|_| "write an address, or a network such as 10.0.0.0/8")
}

/// The origin is checked strictly, because it goes into a header unchanged.
fn parse_origin(text: &str) -> Result<String, &'static str> {
    let text = text.trim().to_lowercase();
    if text == "*" {
        return Ok(text);
    }
    let origin = links::parse_url(&text).unwrap_or_default().split('/').take(3).collect::<Vec<_>>().join("/");
    let is_plain = !origin.is_empty() && origin.bytes().all(|it| it.is_ascii_alphanumeric() || b":/.-*".contains(&it));
    is_plain.then_some(origin).ok_or("write it like https://example.org or https://*.example.org, in ASCII")
}

fn parse_count(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|count| (1..=1_000_000).contains(count)).ok_or("write a number from 1 to 1000000")
}

pub(crate) fn has_loopback(networks: &[IpNet]) -> bool {
    networks.iter().any(|network| network.contains(&IpAddr::from([127, 0, 0, 1])) || network.addr().is_loopback())
}
