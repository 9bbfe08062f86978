//! How each tunnel program is run, and what its output means.

use std::process::Command;

use anyhow::{Result, anyhow};

const HOW_TO_INSTALL: &str = "--share needs cloudflared, which is not installed. Get it with one of these:
  macOS:    brew install cloudflared
  Windows:  winget install Cloudflare.cloudflared
  Linux:    https://github.com/cloudflare/cloudflared/releases
Or share by ssh, with --share-via USER@HOST";
const SSH_OPTIONS: [&str; 5] = [
    "ExitOnForwardFailure=yes",
    "ServerAliveInterval=15",
    "ServerAliveCountMax=3",
    "ConnectTimeout=20",
    // A connection that is shared with another ssh would keep the tunnel open after this one has ended.
    "ControlPath=none",
];

#[derive(Clone)]
pub(super) enum Program {
    Cloudflared,
    /// Without a `link`, the host is a service that prints one.
    Ssh {
        host: String,
        port: u16,
        link: Option<String>,
    },
}

impl Program {
    /// Who can see the players' traffic.
    pub(super) fn carrier(&self) -> String {
        match self {
            Self::Cloudflared => "Cloudflare".into(),
            Self::Ssh { host, .. } => format!("{host}, by ssh"),
        }
    }

    pub(super) fn command(&self, own_port: u16) -> Result<Command> {
        match self {
            Self::Cloudflared => {
                let mut command = Command::new(which::which("cloudflared").map_err(|_| anyhow!(HOW_TO_INSTALL))?);
                command.args(["tunnel", "--no-autoupdate", "--url", &format!("http://127.0.0.1:{own_port}")]);
                Ok(command)
            }
            Self::Ssh { host, port, link } => {
                let missing =
                    |_| anyhow!("--share-via needs ssh, which is not installed. Install your system's OpenSSH client");
                let mut command = Command::new(which::which("ssh").map_err(missing)?);
                command.args(SSH_OPTIONS.iter().flat_map(|option| ["-o", option]));
                // Only its debugging output says when the port is open.
                command.args(if link.is_some() { &["-N", "-v"][..] } else { &["-T"] });
                command.args(["-R", &format!("{port}:127.0.0.1:{own_port}"), "--", host]);
                Ok(command)
            }
        }
    }

    /// Returns the link, if this line of the program's output says that it is ready.
    pub(super) fn link_in(&self, line: &str) -> Option<String> {
        let mut urls = line.match_indices("https://").map(|(at, scheme)| {
            let rest = &line[at + scheme.len()..];
            rest.split_at(
                rest.find(|it: char| !it.is_ascii_alphanumeric() && !".-:".contains(it)).unwrap_or(rest.len()),
            )
        });
        let (host, _) = match self {
            Self::Ssh { link: Some(link), .. } => return line.contains("remote forward success").then(|| link.clone()),
            // It also prints links to its terms and its docs, and in an error to its API. Those have paths.
            Self::Cloudflared => {
                urls.find(|(host, rest)| host.ends_with(".trycloudflare.com") && !rest.starts_with('/'))?
            }
            Self::Ssh { .. } => {
                // The service's own name may have such a word in it.
                let mut words = line.split_whitespace().filter(|word| !word.contains('.')).map(str::to_lowercase);
                let is_announcement = words.any(|word| word.contains("tunnel") || word.contains("forwarding"));
                urls.find(|(host, rest)| is_announcement && host.contains('.') && !rest.starts_with('/'))?
            }
        };
        Some(format!("https://{}/", host.trim_end_matches('.')))
    }

    pub(super) fn advice(&self) -> &'static str {
        match self {
            Self::Ssh { link: None, .. } => "\nIf that host is a server of your own, add --public-url.",
            _ => "",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_tunnels_own_link_is_taken() {
        let service = Program::Ssh { host: "tunnels.example".into(), port: 80, link: None };
        for (program, line, link) in [
            (
                &Program::Cloudflared,
                "INF |  https://a-b.trycloudflare.com    |",
                Some("https://a-b.trycloudflare.com/"),
            ),
            (&Program::Cloudflared, "failed: Post \"https://api.trycloudflare.com/tunnel\": timeout", None),
            (&Program::Cloudflared, "INF see https://www.cloudflare.com for terms", None),
            (&service, "Read about tunnels at https://tunnels.example/docs", None),
            (&service, "Welcome to https://tunnels.example", None),
            (
                &service,
                "\u{1b}[32mForwarding from https://x1.tunnels.example\u{1b}[0m",
                Some("https://x1.tunnels.example/"),
            ),
        ] {
            assert_eq!(program.link_in(line).as_deref(), link, "{line}");
        }
    }
}
