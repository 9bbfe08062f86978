//! Limits on connections, proxies, and what browsers are told.

use holm_protocol::DisconnectReason;

use crate::rig::*;

fn serve(flags: &[&str]) -> Server {
    Server::with("serve", world("", &[("field", FLAT)]), flags)
}

fn knock(server: &Server, address: &str, name: &str) -> Player {
    let mut player = server.connect_with(&[("x-forwarded-for", address)]);
    player.client.greet(hello(name, name));
    player.until(|player| !player.events.is_empty());
    player
}

#[test]
fn an_address_behind_a_trusted_proxy_has_its_own_share_of_connections() {
    let server = serve(&["--trusted-proxy", "127.0.0.0/8", "--max-per-address", "2"]);
    let [first, _second] = ["Ann", "Bob"].map(|name| knock(&server, "192.0.2.1", name));
    assert_eq!(knock(&server, "198.51.100.9, 192.0.2.1", "Cat").disconnect(), Some(DisconnectReason::Crowded));
    assert_eq!(knock(&server, "192.0.2.2", "Dev").name(), "Dev");
    assert_eq!(server.metric("holm_refused_connections_total"), 1.0);
    drop(first);
    until(|| matches!(knock(&server, "192.0.2.1", "Cat").events[0], holm_client::Event::Load(_)));
}

#[test]
fn a_ban_by_address_follows_a_trusted_proxy_and_never_falls_on_a_proxy() {
    for (proxy, banned) in [("127.0.0.1", [true, false]), ("10.0.0.0/8", [false, false])] {
        let server = serve(&["--trusted-proxy", proxy]);
        assert_eq!(server.redeem("Olga", server.owner_secret.as_ref().unwrap()), 200);
        let (mut owner, mut ann) = (server.join_as("Olga", "Olga"), knock(&server, "192.0.2.1", "Ann"));
        server.enter(&mut ann);
        owner.say("/ban Ann +address");
        assert_eq!(ann.disconnect(), Some(DisconnectReason::Banned));
        let is_banned = |address| !matches!(knock(&server, address, "Bob").events[0], holm_client::Event::Load(_));
        assert_eq!(["192.0.2.1", "192.0.2.2"].map(is_banned), banned);
    }
}

#[test]
fn loopback_earns_no_trust_where_it_may_be_a_tunnel() {
    let server = serve(&["--public-url", "https://play.example.org/", "--max-per-address", "8"]);
    assert_eq!(server.get("metrics", &[]).status(), 403);
    assert_eq!(serve(&[]).get("metrics", &[("host", "play.example.org")]).status(), 403);
    assert_eq!(server.redeem("Olga", server.owner_secret.as_ref().unwrap()), 200);
    let (mut owner, mut ann) = (server.join_as("Olga", "Olga"), server.join_as("Ann", "Ann"));
    owner.say("/ban Ann +address");
    assert_eq!(ann.disconnect(), Some(DisconnectReason::Banned));
    assert_eq!(server.join_as("Bob", "Bob").name(), "Bob");
    let mut crowd: Vec<_> = (0..8).map(|_| server.greet("Cat", None)).collect();
    assert_eq!(crowd[7].disconnect(), Some(DisconnectReason::Crowded));
}

#[test]
fn a_full_server_says_so_and_has_room_again_later() {
    let server = serve(&["--max-connections", "3"]);
    let players = ["Ann", "Bob", "Cat"].map(|name| server.greet(name, None));
    assert_eq!(server.greet("Dev", None).disconnect(), Some(DisconnectReason::Busy));
    let page = server.get("", &[]);
    assert!(page.status() == 503 && page.body().starts_with(b"The server has all the connections"));
    drop(players);
    until(|| server.get("", &[]).status() == 200);
}

#[test]
fn the_policy_names_only_the_chosen_embedders_and_this_hosts_datagrams() {
    let server = serve(&["--embed-in", "HTTPS://Example.org/games/,https://*.example.net"]);
    let policy = |path, host| {
        server.get(path, &[("host", host)]).headers()["content-security-policy"].to_str().unwrap().to_owned()
    };
    let own = policy("", "localhost");
    assert!(
        own.starts_with("default-src 'none'; script-src 'self' 'wasm-unsafe-eval';") && !own.contains("unsafe-inline")
    );
    assert!(own.ends_with("; frame-ancestors 'self' https://example.org https://*.example.net"), "{own}");
    assert!(own.contains("data: https://127.0.0.1:") && !policy("", "a;script-src *").contains("a;"));
    assert!(policy("admin", "localhost").ends_with("frame-ancestors 'none'"));
    // Whoever comes through a proxy cannot reach a port on loopback.
    assert_eq!(server.get("datagrams", &[("host", "holm.test")]).body(), b"null");
    assert_eq!(serve(&["--no-datagrams"]).text("datagrams"), "null");
}

#[test]
fn a_bad_flag_names_its_cause() {
    let folder = world("", &[("field", FLAT)]);
    let (path, other) = (folder.path().to_str().unwrap(), folder.path().join("world.toml"));
    for (flag, value, cause) in [
        ("--trusted-proxy", "proxy.local", "write an address"),
        ("--embed-in", "https://a;script-src", "write it like"),
        ("--embed-in", "example.org", "write it like"),
        ("--max-per-address", "0", "from 1 to"),
        ("--tls-cert", "absent.pem", "cannot read `absent.pem`"),
        ("--tls-cert", other.to_str().unwrap(), "has no certificate in PEM"),
        ("--json-map", "127.0.0.1:0", "need a side-view map"),
        ("--record", other.to_str().unwrap(), "exists already"),
    ] {
        let output = holm(&["serve", path, "--listen", "127.0.0.1:0", flag, value]);
        let error = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && error.contains(cause), "{error}");
    }
}
