use std::process::Command;

use serde_json::json;

use super::*;

#[test]
fn a_player_crosses_three_nodes_on_one_connection_with_all_that_they_have() {
    let Some(cluster) = Cluster::new() else { return };
    let (endpoint, mut hosts) = (&cluster.nodes[0], vec![0]);
    let mut ann = endpoint.join_as("Ann", "Ann");
    ann.say("/pay");
    ann.until(|ann| shown(ann) == 1);
    ann.client.controls().forward = 127;
    for (coins, map) in (2..).zip(["b", "c", "a"]) {
        if map != "b" {
            ann.say(&format!("/go {map}"));
        }
        endpoint.follow(&mut ann, map);
        ann.client.controls().forward = 0;
        ann.say("/pay");
        ann.until(|ann| shown(ann) == coins && shared_data(ann) == format!("{coins} 0"));
        hosts.push(cluster.host_of(map));
        cluster.await_people(1);
        // Each node has then told the others its load.
        let snapshots = ann.snapshots();
        ann.until(|ann| ann.snapshots() > snapshots + 30);
    }
    assert!(hosts[1] != 0 && hosts[2] != hosts[1] && hosts[3] == 0, "{hosts:?}");
    assert_eq!((ann.chat(), endpoint.metric("holm_relayed")), (vec!["+Ann".to_owned()], 0.0));

    // A newer tab takes the same avatar over, by any node.
    let mut newer = cluster.nodes[2].join_as("Ann", "Ann");
    assert_eq!((ann.disconnect(), newer.id()), (Some(DisconnectReason::Replaced), ann.id()));
    newer.say("/pay");
    newer.until(|it| shown(it) == 5);
    drop(newer);
    cluster.await_people(0);
}

#[test]
fn chat_parties_and_moderation_reach_across_nodes() {
    let Some(cluster) = Cluster::new() else { return };
    let [one, two, three] = &cluster.nodes;
    assert_eq!([three, two].map(|node| node.redeem("Ann", one.owner_secret.as_ref().unwrap())), [200, 403]);
    let [mut ann, mut bob, mut cat] = cluster.three_apart();
    ann.say("/w Bob psst");
    bob.hear("private Ann: psst");
    bob.say("hello all");
    cat.hear("Bob: hello all");
    assert!(!cat.chat().concat().contains("psst"));
    assert_eq!(two.greet("ann", None).name(), "ann 2");

    ann.say("/share");
    ann.until(|ann| shared_data(ann) == "0 1");
    bob.client.send(&ClientMessage::Party(PartyRequest::Join(code(&mut ann))));
    two.follow(&mut bob, "a");
    bob.until(|bob| bob.names_in_view() == ["Ann", "Bob"] && shared_data(bob) == "0 1");
    bob.say("/go c");
    two.follow(&mut bob, "c");
    ann.until(|ann| party(ann) == ["Ann in a", "Bob in c"]);
    bob.say("/share");
    bob.say("/p ours");
    ann.until(|ann| shared_data(ann) == "0 2" && ann.chat().contains(&"party Bob: ours".into()));
    let number = bob.ui_event("party")["you"].as_u64().unwrap();
    ann.client.send(&ClientMessage::Party(PartyRequest::Remove(number)));
    ann.until(|ann| party(ann) == ["Ann in a"]);
    bob.until(|bob| party(bob) == ["Bob in c"]);

    let staff = bearer("Ann");
    let live = || serde_json::from_slice::<Value>(two.get("admin/live", &[("authorization", &staff)]).body()).unwrap();
    until(|| {
        let live = live();
        let (nodes, sample) = (live["nodes"].as_array().unwrap(), live["samples"].as_array().unwrap().last());
        nodes.iter().map(|node| &node["name"]).eq(&["one", "two", "three"].map(Value::from))
            && live["instances"][0]["map"] == "c"
            && live["sightings"].as_array().unwrap().len() == 2
            && sample.is_some_and(|sample| sample["players"] == 3)
    });
    let ban = json!({ "action": "ban", "who": number });
    assert_eq!(one.post_json("admin/act", &[("authorization", &staff)], &ban).0, 200);
    assert_eq!(bob.disconnect(), Some(DisconnectReason::Banned));
    assert_eq!(three.greet_with(hello("Bob", "Bob")).disconnect(), Some(DisconnectReason::Banned));
}

#[test]
fn nodes_that_change_one_document_at_once_lose_nothing() {
    let Some(cluster) = Cluster::new() else { return };
    let mut players = cluster.three_apart();
    for player in &mut players {
        player.say("/rain 100");
    }
    until(|| {
        for player in &mut players {
            player.pump();
        }
        players.iter().all(|player| shown(player) == 100 && shared_data(player) == "300 0")
    });
}

#[test]
fn copies_of_a_map_fill_up_and_a_party_has_one_of_its_own() {
    let Some(cluster) = Cluster::new() else { return };
    let enter = |node: usize, name: &str, map: &str, party: Option<String>| {
        cluster.nodes[node].join_with(Hello { map: Some(map.into()), party, ..hello(name, name) })
    };
    let mut duellists = [(0, "A"), (1, "B"), (2, "C")].map(|(node, name)| enter(node, name, "duel", None));
    duellists[0].until(|first| first.names_in_view() == ["A", "B"]);
    assert_eq!(duellists[2].names_in_view(), ["C"]);

    let (mut ann, _stranger) = (enter(0, "Ann", "den", None), enter(1, "Stranger", "den", None));
    cluster.await_people(5);
    let _bob = enter(2, "Bob", "den", Some(code(&mut ann)));
    ann.until(|ann| ann.names_in_view() == ["Ann", "Bob"]);
}

#[test]
fn one_identity_that_knocks_at_every_node_at_once_gets_one_account_and_one_avatar() {
    let Some(cluster) = Cluster::new() else { return };
    for round in 0..5 {
        let mut tabs = cluster.nodes.each_ref().map(Server::connect);
        for tab in &mut tabs {
            tab.client.greet(hello(&round.to_string(), &format!("Twin{round}")));
        }
        until(|| {
            for player in &mut tabs {
                player.pump();
            }
            tabs.iter().filter(|tab| !tab.is_closed).map(loads).eq([1])
        });
        assert_eq!(tabs.iter().find(|tab| !tab.is_closed).unwrap().name(), format!("Twin{round}"));
        cluster.await_people(1);
        drop(tabs);
        cluster.await_people(0);
    }
}

#[test]
fn a_node_with_another_world_or_build_or_no_broker_is_refused() {
    let Some(cluster) = Cluster::new() else { return };
    let (same, edited, executable) = (files(), files(), env!("CARGO_BIN_EXE_holm"));
    std::fs::write(edited.path().join("main.ts"), format!("{SCRIPT}// edited")).unwrap();
    // By another process, since a file that this one had open for writing might be held open by a child.
    let rebuilt = edited.path().join("holm");
    assert!(
        Command::new("sh")
            .args(["-c", r#"cp "$0" "$1" && echo >> "$1""#, executable])
            .arg(&rebuilt)
            .status()
            .unwrap()
            .success()
    );
    let nats = ["--nats".into(), cluster.nats.url()];
    for (program, folder, flags, words) in [
        (executable.as_ref(), &edited, &nats[..], "All nodes must have the same files"),
        (executable.as_ref(), &same, &[&nats[..], &["--invite-only".into()]].concat(), "by invitation"),
        (rebuilt.as_path(), &same, &nats, "All nodes must run the same executable"),
        (executable.as_ref(), &same, &[], "only if each is given --nats"),
    ] {
        let mut serve = Command::new(program);
        serve
            .arg("serve")
            .arg(folder.path())
            .args(["--listen", "0", "--database", &cluster.postgres.url()])
            .args(flags);
        let output = serve.output().unwrap();
        assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains(words), "{output:?}");
    }
    assert_eq!(cluster.nodes[0].metric("holm_nodes"), 3.0);
}

#[test]
fn a_world_moves_from_sqlite_to_postgres_with_its_players_and_its_owner() {
    let Some(postgres) = Postgres::new() else { return };
    let mut before = Server::start(files());
    assert_eq!(before.redeem("Ann", before.owner_secret.as_ref().unwrap()), 200);
    let mut ann = before.join_as("Ann", "Ann");
    ann.say("/rain 7");
    ann.until(|ann| shown(ann) == 7);
    assert!(before.signal("TERM").success());
    assert!(holm(&["copy", before.path(), "--database", &postgres.url()]).status.success());

    let after = Server::with("serve", files(), &["--database", &postgres.url()]);
    come_back(&after, "Ann")
        .until(|ann| shown(ann) == 7 && shared_data(ann) == "7 0" && ann.ui_event("role")["role"] == "owner");
    let link = String::from_utf8(holm(&["invite", "--database", &postgres.url()]).stdout).unwrap();
    assert_eq!(after.redeem("Bob", link.strip_prefix(&format!("http://{}/#invite=", after.address)).unwrap()), 200);
    assert!(after.owner_secret.is_none() && !after.data().join("holm.db").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn two_nodes_share_one_link_for_all_their_players_and_a_stranger_gets_nothing_from_its_port() {
    use std::io::{Read, Write};

    let (Some(postgres), Some(nats)) = (Postgres::new(), Nats::new()) else { return };
    let addresses = [(); 2].map(|()| std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap());
    let nodes = addresses.map(|address| {
        let flags = ["--database", &postgres.url(), "--nats", &nats.url(), "--node-address", &address.to_string()];
        Server::with("serve", files(), &flags)
    });
    until(|| nodes.iter().all(|node| node.metric("holm_nodes") == 2.0));
    let join = |node: usize, name: &str, map: &str| {
        nodes[node].join_with(Hello { map: Some(map.into()), ..hello(name, name) })
    };
    let _hosts = [join(0, "Ann", "a"), join(1, "Bob", "b")];
    let mut relayed: Vec<_> = (0..8).map(|it| join(it % 2, &format!("Guest {it}"), ["b", "a"][it % 2])).collect();
    until(|| nodes.iter().map(|node| node.metric("holm_relayed")).sum::<f64>() >= 8.0);

    let is_link = |line: &&str| {
        let columns: Vec<_> = line.split_whitespace().collect();
        columns[3] == "01" && addresses.iter().any(|it| columns[1] == format!("0100007F:{:04X}", it.port()))
    };
    until(|| std::fs::read_to_string("/proc/net/tcp").unwrap().lines().filter(is_link).count() == 1);

    let (mut stranger, mut answer) = (std::net::TcpStream::connect(addresses[0]).unwrap(), Vec::new());
    stranger.write_all(&[0; 100]).unwrap();
    stranger.read_to_end(&mut answer).ok();
    assert!(answer.is_empty() || answer[0] == 21, "only a TLS alert may come back: {answer:?}");
    relayed[0].say("/pay");
    relayed[0].until(|guest| shown(guest) == 1);
}

#[test]
fn voices_cross_nodes_for_a_party_and_for_a_relayed_neighbour() {
    let Some(cluster) = Cluster::new() else { return };
    let [mut ann, mut bob, _cat] = cluster.three_apart();
    let mut dan = cluster.nodes[2].join_with(Hello { map: Some("a".into()), ..hello("Dan", "Dan") });
    crate::voice::carry(&mut dan, &mut ann, false, 1);
    crate::voice::carry(&mut ann, &mut dan, false, 2);

    bob.client.send(&ClientMessage::Party(PartyRequest::Join(code(&mut ann))));
    cluster.nodes[1].follow(&mut bob, "a");
    let before = loads(&bob);
    bob.say("/go c");
    bob.until(|it| loads(it) > before);
    cluster.nodes[1].enter(&mut bob);
    crate::voice::carry(&mut ann, &mut bob, true, 3);
    crate::voice::carry(&mut bob, &mut ann, true, 4);
}
