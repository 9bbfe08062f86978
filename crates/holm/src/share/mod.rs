//! `--share`: a public link through a tunnel program that the user has.

mod program;
mod supervisor;

use std::net::Ipv4Addr;
use std::sync::Arc;

use anyhow::{Result, ensure};
use holm_server::{Settings, TUNNEL, Tunnel};

use self::program::Program;
pub(crate) use self::supervisor::Supervisor;
use crate::serve::listen;

#[derive(clap::Args)]
#[command(next_help_heading = "Through a tunnel")]
pub(crate) struct Share {
    /// Print a link that anyone can open, through a tunnel by cloudflared
    #[arg(long)]
    share: bool,
    /// Share by ssh instead, through a tunnel service or, with --public-url, a server of your own
    #[arg(long, value_name = "USER@HOST", value_parser = parse_destination)]
    share_via: Option<String>,
    /// The port to open on that host [default: 80, or with --public-url 7700]
    #[arg(long, value_name = "PORT", requires = "share_via", value_parser = clap::value_parser!(u16).range(1..))]
    share_port: Option<u16>,
}

impl Share {
    /// Opens the tunnel, if one is wanted, and waits for its link.
    pub(crate) fn open(&self, settings: &mut Settings) -> Result<Option<Supervisor>> {
        let link = settings.site.public_url.clone();
        let program = match self.share_via.clone() {
            Some(host) => {
                Program::Ssh { host, port: self.share_port.unwrap_or(if link.is_some() { 7700 } else { 80 }), link }
            }
            None if self.share => {
                ensure!(link.is_none(), "cloudflared chooses the link, so leave out --public-url, or add --share-via");
                Program::Cloudflared
            }
            None => return Ok(None),
        };
        ensure!(
            settings.site.tls.is_none() || settings.site.public_url.is_some(),
            "the tunnel's service speaks HTTPS for you, so leave out --tls-cert"
        );
        // Cloudflare names each client. What is at the far end of ssh is known only to the host.
        let proxies = &mut settings.admission.trusted_proxies;
        if matches!(program, Program::Cloudflared) || crate::public::has_loopback(proxies) {
            proxies.push(TUNNEL.into());
        }
        let tunnel = Arc::new(Tunnel { listener: listen((Ipv4Addr::LOCALHOST, 0).into())?, link: Default::default() });
        (settings.site.tunnel, settings.site.is_behind_tunnel) = (Some(Arc::clone(&tunnel)), false);
        Supervisor::start(program, tunnel).map(Some)
    }
}

fn parse_destination(text: &str) -> Result<String, &'static str> {
    let text = text.trim();
    let is_fit =
        !text.is_empty() && !text.starts_with('-') && !text.contains(|it: char| it.is_whitespace() || it.is_control());
    is_fit.then(|| text.into()).ok_or("write it as for ssh, such as me@example.org or ssh://me@example.org:2222")
}
