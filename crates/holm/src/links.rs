//! Tells the host which links to open and to share.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use qrcode::QrCode;
use qrcode::render::unicode::Dense1x2;

/// The names of interfaces that lead to containers, virtual machines and VPNs rather than to the local network.
const VIRTUAL_INTERFACES: [&str; 8] = ["docker", "br-", "veth", "virbr", "vmnet", "tun", "utun", "wg"];

/// Parses a URL, and returns it with a slash at its end.
pub(crate) fn parse_url(text: &str) -> Result<String, &'static str> {
    let rest = text.trim().strip_prefix("https://").or(text.trim().strip_prefix("http://"));
    let is_fit = rest.is_some_and(|rest| !rest.is_empty() && !rest.contains(['?', '#', ' ']));
    is_fit.then(|| format!("{}/", text.trim().trim_end_matches('/'))).ok_or("write it like https://example.org/world/")
}

/// The link that works on this machine.
pub(crate) fn own(listening: SocketAddr, scheme: &str) -> String {
    let ip = if listening.ip().is_unspecified() { Ipv4Addr::LOCALHOST.into() } else { listening.ip() };
    format!("{scheme}://{}/", SocketAddr::new(ip, listening.port()))
}

/// The link that is likeliest to work for others.
pub(crate) fn for_players(listening: SocketAddr, scheme: &str, interfaces: Vec<(IpAddr, String)>) -> String {
    let likeliest = reachable(listening, interfaces).first().map(|(ip, _)| SocketAddr::new(*ip, listening.port()));
    own(likeliest.unwrap_or(listening), scheme)
}

/// Returns the addresses at which others may reach the server, the likeliest first.
fn reachable(listening: SocketAddr, mut interfaces: Vec<(IpAddr, String)>) -> Vec<(IpAddr, String)> {
    interfaces.retain(|(ip, _)| {
        *ip == listening.ip() || (listening.ip().is_unspecified() && ip.is_ipv4() && !ip.is_loopback())
    });
    interfaces.sort_by_key(|(ip, name)| {
        let is_virtual = VIRTUAL_INTERFACES.iter().any(|prefix| name.to_lowercase().starts_with(prefix));
        (is_virtual, !matches!(ip, IpAddr::V4(ip) if ip.is_private()))
    });
    interfaces
}

/// Returns the banner for a server that players reach by another address than its own.
pub(crate) fn banner_behind(public_url: &str, world: &str, own: &str) -> String {
    format!("\n  {world} is open at {own}\n\n  Players come by {public_url}\n  Ctrl-C stops it.\n")
}

/// `interfaces` are this machine's addresses, with their interfaces' names.
pub(crate) fn banner(world: &str, listening: SocketAddr, scheme: &str, interfaces: Vec<(IpAddr, String)>) -> String {
    let link = |ip: IpAddr| own(SocketAddr::new(ip, listening.port()), scheme);
    let mut text = format!("\n  {world} is open at {}\n\n", own(listening, scheme));
    if listening.ip().is_loopback() {
        return text + "  Add --lan to let others on your network join, or --share for anyone. Ctrl-C stops it.\n";
    }

    let interfaces = reachable(listening, interfaces);
    let Some((likeliest, _)) = interfaces.first() else {
        return text + "  This machine is on no network, so nobody else can join yet.\n";
    };
    for (ip, name) in &interfaces {
        text += &format!("  On your network: {}  ({name})\n", link(*ip));
    }
    text + &qr_code(&link(*likeliest))
}

/// Returns the banner for a server that has a tunnel.
pub(crate) fn banner_shared(link: &str, carrier: &str, world: &str, own: &str) -> String {
    let code = qr_code(link);
    format!(
        "\n  {world} is open at {own}\n\n  Anyone can come by {link}\n{code}\n  Their traffic goes through {carrier}. Ctrl-C stops it.\n"
    )
}

pub(crate) fn qr_code(link: &str) -> String {
    let Ok(code) = QrCode::new(link) else { return String::new() };
    // Most terminals are dark, so it is printed inverted.
    let picture = code.render().dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build();
    format!("\n  {}\n", picture.replace('\n', "\n  "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_room_comes_before_containers_and_only_a_lan_gets_a_code() {
        let interfaces = [("127.0.0.1", "lo"), ("172.17.0.1", "docker0"), ("192.168.1.20", "wlan0")];
        let shown = |address: &str| {
            banner(
                "Isles",
                address.parse().unwrap(),
                "http",
                interfaces.map(|(ip, name)| (ip.parse().unwrap(), name.into())).into(),
            )
        };
        let lan = shown("0.0.0.0:7700");
        let links: Vec<_> = lan.split_whitespace().filter(|word| word.starts_with("http")).collect();
        assert_eq!(links, ["http://127.0.0.1:7700/", "http://192.168.1.20:7700/", "http://172.17.0.1:7700/"]);
        assert!(lan.contains('█') && !shown("127.0.0.1:7700").contains('█'));
    }
}
