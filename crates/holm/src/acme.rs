//! `--acme`: the flags, and the question about the authority's terms.

use std::net::{Ipv6Addr, SocketAddr};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use holm_acme::{Host, LETS_ENCRYPT, Request};
use holm_server::{Settings, Tls};

use crate::serve::{listen_as, parse_address};

#[derive(clap::Args)]
#[group(id = "certificate")]
#[command(next_help_heading = "With a certificate")]
pub(crate) struct Acme {
    /// Get and renew a certificate for this domain name or IP address, and listen on ports 443 and 80
    #[arg(long, value_name = "NAME", value_parser = parse_name, conflicts_with_all = ["tls_cert", "share", "share_via"])]
    acme: Option<Host>,
    /// Agree to the authority's terms without being asked
    #[arg(long, requires = "acme")]
    acme_agree: bool,
    /// Where the authority can write to you
    #[arg(long, value_name = "EMAIL", requires = "acme")]
    acme_email: Option<String>,
    /// The authority's ACME directory [default: Let's Encrypt]
    #[arg(long, value_name = "URL", requires = "acme")]
    acme_directory: Option<String>,
    /// The address that others reach as port 80 [default: that port, beside --listen]
    #[arg(long, value_name = "ADDR", requires = "acme", value_parser = parse_address)]
    acme_listen: Option<SocketAddr>,
}

impl Acme {
    /// A certificate for an IPv6 address needs a server that listens on IPv6.
    pub(crate) fn address_for(&self, mut address: SocketAddr) -> SocketAddr {
        if matches!(self.acme, Some(Host::Ipv6(_))) && address.ip().is_unspecified() {
            address.set_ip(Ipv6Addr::UNSPECIFIED.into());
        }
        address
    }

    /// Waits for a certificate, if one is wanted and there is none yet.
    pub(crate) fn start(&self, data: Option<&Path>, listening: SocketAddr, settings: &mut Settings) -> Result<()> {
        let Some(name) = self.acme.clone() else { return Ok(()) };
        ensure!(
            self.acme_directory.is_some() || is_public(&name),
            "{name} cannot be reached from the internet, so it can have no certificate. At home, use --share"
        );
        let port = if listening.port() == 443 { String::new() } else { format!(":{}", listening.port()) };
        let request = Request {
            data: data.context("--acme needs a folder to keep the certificate in: add --data")?,
            public_url: settings.site.public_url.get_or_insert(format!("https://{name}{port}/")).clone(),
            listener: listen_as("--acme-listen", self.acme_listen.unwrap_or((listening.ip(), 80).into()))?,
            directory: self.acme_directory.as_deref().unwrap_or(LETS_ENCRYPT).trim().into(),
            email: self.acme_email.clone(),
            name,
        };
        let file = holm_acme::start(request, |terms| if self.acme_agree { Ok(()) } else { ask_to_agree(terms) })?;
        settings.site.tls = Some(Tls::load(&file, &file).map_err(|cause| anyhow!(cause))?);
        Ok(())
    }
}

fn ask_to_agree(terms: &str) -> Result<()> {
    eprint!("The certificate authority's terms are at {terms}\nDo you agree to them? [y/N] ");
    let mut answer = String::new();
    std::io::stdin().read_line(&mut answer)?;
    ensure!(
        ["y", "yes"].contains(&answer.trim().to_lowercase().as_str()),
        "a certificate needs your agreement to those terms. Where nobody can answer, add --acme-agree"
    );
    Ok(())
}

fn is_public(name: &Host) -> bool {
    match name {
        Host::Domain(name) => {
            name.contains('.') && ![".local", ".localhost", ".lan"].iter().any(|it| name.ends_with(it))
        }
        Host::Ipv4(it) => !(it.is_private() || it.is_loopback() || it.is_link_local() || it.is_unspecified()),
        Host::Ipv6(it) => {
            !(it.is_unique_local() || it.is_loopback() || it.is_unicast_link_local() || it.is_unspecified())
        }
    }
}

fn parse_name(text: &str) -> Result<Host, &'static str> {
    let text = text.trim().trim_start_matches("https://").trim_start_matches("http://").trim_end_matches(['/', '.']);
    let name =
        text.parse().map(Host::Ipv6).ok().or_else(|| Host::parse(text).ok().filter(|_| !text.contains(['*', ','])));
    name.ok_or("write one domain name or IP address, such as play.example.org")
}
