use std::path::Path;
use std::process::{Command, Stdio};

use super::*;

fn edit(folder: &str) {
    let script = format!("{SCRIPT}map.onJoin((player) => player.counter('new', 1));");
    std::fs::write(Path::new(folder).join("main.ts"), script).unwrap();
    std::fs::write(Path::new(folder).join("maps/duel.toml"), "terrain = { size = 77 }\nopen = true").unwrap();
}

fn start_node(cluster: &Cluster, folder: TempDir, flags: &[&str]) -> Server {
    let (database, nats) = (cluster.postgres.url(), cluster.nats.url());
    Server::with("serve", folder, &[&["--database", &database, "--nats", &nats], flags].concat())
}

fn edited_files() -> TempDir {
    let folder = files();
    edit(folder.path().to_str().unwrap());
    folder
}

#[test]
fn every_node_takes_an_update_or_none_does() {
    let Some(cluster) = Cluster::new() else { return };
    let mut players = cluster.three_apart();
    let update = || holm(&["update", "--database", &cluster.postgres.url()]);
    let refusal = || String::from_utf8(update().stderr).unwrap();
    edit(cluster.nodes[0].path());
    edit(cluster.nodes[1].path());
    assert!(refusal().contains("The nodes have different files"));
    std::fs::write(Path::new(cluster.nodes[2].path()).join("main.ts"), "let").unwrap();
    assert!(refusal().contains("The node `three` refused"));
    for player in &mut players {
        player.pump();
        assert_eq!(loads(player), 1);
    }

    edit(cluster.nodes[2].path());
    assert!(update().status.success());
    for (node, player) in cluster.nodes.iter().zip(&mut players) {
        player.until(|it| loads(it) == 2);
        node.enter(player);
        player.until(|it| !it.ui_event("counter new").is_null());
    }
    let fourth = start_node(&cluster, edited_files(), &[]);
    until(|| fourth.metric("holm_nodes") == 4.0);
}

#[test]
fn a_node_that_is_given_up_after_an_update_joins_again_with_the_new_version() {
    let Some(cluster) = Cluster::new() else { return };
    for node in &cluster.nodes {
        edit(node.path());
    }
    assert!(holm(&["update", "--database", &cluster.postgres.url()]).status.success());
    cluster.nodes[1].send_signal("STOP");
    until(|| cluster.nodes[0].metric("holm_nodes") == 2.0);
    cluster.nodes[1].send_signal("CONT");
    until(|| cluster.nodes[0].metric("holm_nodes") == 3.0);
    come_back(&cluster.nodes[1], "Ann").until(|ann| !ann.ui_event("counter new").is_null());
}

#[test]
fn nodes_are_replaced_one_at_a_time_by_ones_with_a_new_world() {
    let Some(mut cluster) = Cluster::new() else { return };
    let new = start_node(&cluster, edited_files(), &["--rolling-update"]);
    until(|| cluster.nodes.iter().all(|node| node.metric("holm_nodes") == 4.0));
    // A page that came to an old node gets the files of the new one's map from it.
    let mut dan = new.join_with(Hello { map: Some("duel".into()), ..hello("Dan", "Dan") });
    let level = dan.last_load().level_url.clone();
    assert_eq!(cluster.nodes[0].get(&level, &[]).body(), new.get(&level, &[]).body());
    assert_eq!(cluster.nodes[0].get("world/nothing.level", &[]).status(), 404);
    for node in &mut cluster.nodes {
        assert!(node.signal("TERM").success());
    }
    dan.until(|it| !it.ui_event("counter new").is_null());
    assert!(!dan.is_closed && loads(&dan) == 1);
}

#[test]
fn a_node_with_another_executable_waits_and_takes_over() {
    let Some(mut cluster) = Cluster::new() else { return };
    let (folder, executable) = (files(), env!("CARGO_BIN_EXE_holm"));
    let (rebuilt, log) = (folder.path().join("holm"), folder.path().join("log"));
    let copy = Command::new("sh").args(["-c", r#"cp "$0" "$1" && echo >> "$1""#, executable]).arg(&rebuilt).status();
    assert!(copy.unwrap().success());
    let mut serve = Command::new(rebuilt);
    serve.arg("serve").arg(folder.path()).args(["--listen", "127.0.0.1:0", "--rolling-update"]).stdin(Stdio::null());
    serve.args(["--database", &cluster.postgres.url(), "--nats", &cluster.nats.url()]);
    let new = std::thread::scope(|scope| {
        scope.spawn(|| {
            until(|| std::fs::read_to_string(&log).is_ok_and(|log| log.contains("waiting for a node")));
            for node in &mut cluster.nodes {
                assert!(node.signal("TERM").success());
            }
        });
        Server::run(serve, folder)
    });
    assert_eq!(come_back(&new, "Ann").name(), "Ann");
}
