use crate::rig::*;

#[test]
fn the_page_is_never_cached_and_shows_the_worlds_name_as_text() {
    let server = Server::start(world("name = '<script>Tom & Jo'", &[("field", FLAT)]));
    assert_eq!(server.get("", &[]).headers()["cache-control"], "no-cache");
    assert!(server.text("?name=Ann").contains("<title>&lt;script&gt;Tom &amp; Jo</title>"));
    assert_eq!(server.text("healthz"), "ok\n");
}

#[test]
fn only_listed_files_are_served() {
    let server = Server::flat();
    for path in ["world.toml", "world/../world.toml", "maps/field.toml", "log", "assets/", "%2e%2e/%2e%2e/etc/passwd"] {
        assert_eq!(server.get(path, &[]).status(), 404, "{path}");
    }
    assert_eq!(server.get("play", &[]).status(), 400);
}

#[test]
fn metrics_are_not_served_through_a_proxy() {
    let server = Server::flat();
    assert!(server.text("metrics").contains("holm_players{map=\"field\"} 0"));
    assert_eq!(server.get("metrics", &[("x-forwarded-for", "203.0.113.9")]).status(), 403);
}
