use super::*;

/// Ann plays on the second node, by way of the first, and has been shown some coins. Bob has come straight to it.
fn earning_on_the_second_node(cluster: &Cluster) -> (Player, Player) {
    let bob = cluster.nodes[1].join_with(Hello { map: Some("b".into()), ..hello("Bob", "Bob") });
    let mut ann = cluster.nodes[0].join_with(Hello { map: Some("b".into()), ..hello("Ann", "Ann") });
    assert_eq!(cluster.host_of("b"), 1);
    ann.say("/rain");
    ann.until(|ann| shown(ann) > 60);
    (ann, bob)
}

/// Returns their coins. The bank must have paid just as many.
fn assert_whole(player: &mut Player, least: u64) -> u64 {
    let coins = shown(player);
    assert!(coins >= least, "was shown {least}, and has {coins}");
    player.until(|it| !shared_data(it).is_empty());
    assert_eq!(shared_data(player), format!("{coins} 0"));
    coins
}

#[test]
fn after_a_kill_the_map_starts_elsewhere_and_nothing_that_was_shown_is_lost() {
    let Some(mut cluster) = Cluster::new() else { return };
    let (mut ann, _bob) = earning_on_the_second_node(&cluster);
    cluster.nodes[1].kill();
    ann.disconnect();
    let (mut again, _bob) = (come_back(&cluster.nodes[0], "Ann"), come_back(&cluster.nodes[2], "Bob"));
    assert_whole(&mut again, shown(&ann));
    again.until(|ann| ann.names_in_view() == ["Ann", "Bob"] && ann.last_load().map == "b");
    cluster.nodes[1].restart();
    cluster.await_people(2);
}

#[test]
fn a_node_that_was_frozen_past_its_lease_overwrites_nothing_and_joins_again() {
    let Some(cluster) = Cluster::new() else { return };
    let (mut ann, mut bob) = earning_on_the_second_node(&cluster);
    cluster.nodes[1].send_signal("STOP");
    assert_eq!(ann.disconnect(), Some(DisconnectReason::Crashed));
    let mut again = come_back(&cluster.nodes[2], "Ann");
    let coins = assert_whole(&mut again, shown(&ann)) + 200;
    again.say("/rain 200");
    again.until(|ann| shown(ann) == coins);

    // It wakes with Ann still in its map, earning.
    cluster.nodes[1].send_signal("CONT");
    assert_eq!(bob.disconnect(), Some(DisconnectReason::Stopping));
    until(|| cluster.nodes[0].metric("holm_nodes") == 3.0);
    assert!(cluster.nodes[1].log().contains("joins again"));
    cluster.await_people(1);
    drop(again);
    cluster.await_people(0);
    assert_eq!(assert_whole(&mut come_back(&cluster.nodes[1], "Ann"), coins), coins);
}

#[test]
fn a_handover_that_fails_leaves_the_player_where_they_were() {
    let Some(cluster) = Cluster::new() else { return };
    let [mut ann, ..] = cluster.three_apart();
    ann.client.controls().forward = 127;
    ann.until(|ann| ann.last_load().map == "b");
    ann.client.controls().forward = 0;
    cluster.nodes[1].send_signal("STOP");
    ann.client.send(&ClientMessage::Ready(ann.last_load().ticket));
    cluster.nodes[0].follow(&mut ann, "a");
    ann.hear("!That map cannot be reached just now, so you are still here.");
    assert!(ann.position()[2] > 5.0, "{:?}", ann.position());

    // The call is still waiting in its socket, and must come to nothing.
    cluster.nodes[1].send_signal("CONT");
    ann.say("/pay");
    ann.until(|ann| shown(ann) == 1);
    until(|| cluster.nodes.iter().map(|node| node.metric("holm_people")).eq([1.0, 0.0, 0.0]));
}

#[test]
fn play_goes_on_while_postgres_restarts_and_nothing_unsaved_is_shown() {
    let Some(cluster) = Cluster::new() else { return };
    let [mut ann, mut bob, mut cat] = cluster.three_apart();
    ann.until(|ann| !ann.ui_event("counter coins").is_null());
    cluster.postgres.stop();
    ann.say("/pay");
    bob.say("/pay");
    bob.client.controls().forward = 127;
    bob.say("anyone there?");
    ann.hear("Bob: anyone there?");
    cat.say("/go den");
    cat.hear("!That map cannot be reached just now.");
    // For longer than a lease, at 20 snapshots a second.
    let snapshots = bob.snapshots();
    until(|| {
        for player in [&mut ann, &mut bob, &mut cat] {
            player.pump();
        }
        bob.snapshots() > snapshots + 140 && bob.position()[2] > 6.0 && bob.ui_event("saving")["isFailing"] == true
    });
    assert_eq!([shown(&ann), shown(&bob)], [0, 0]);

    cluster.postgres.start();
    for player in [&mut ann, &mut bob] {
        player.until(|it| shown(it) == 1 && shared_data(it) == "2 0");
    }
    ann.say("/go b");
    cluster.nodes[0].follow(&mut ann, "b");
    cluster.await_people(3);
    assert!(cluster.nodes.iter().all(|node| !node.log().contains("given up")) && !cat.is_closed);
}

#[test]
fn play_goes_on_while_nats_restarts_and_what_was_said_arrives_once_afterwards() {
    let Some(mut cluster) = Cluster::new() else { return };
    let [mut ann, mut bob, mut cat] = cluster.three_apart();
    cluster.nats.stop();
    ann.say("/w Cat psst");
    ann.say("first");
    ann.say("/pay");
    ann.until(|ann| shown(ann) == 1);
    bob.say("mine");
    bob.hear("Bob: mine");
    bob.say("/go a");
    cluster.nodes[1].follow(&mut bob, "a");
    cat.say("/pay");
    cat.until(|cat| shown(cat) == 1 && shared_data(cat) == "2 0");
    assert!(!cat.chat().concat().contains("psst"));

    cluster.nats.start();
    ann.say("second");
    cat.hear("Ann: second");
    cat.hear("private Ann: psst");
    assert_eq!(
        cat.chat().iter().filter(|line| line.starts_with("Ann:")).collect::<Vec<_>>(),
        ["Ann: first", "Ann: second"]
    );
    ann.until(|ann| shared_data(ann) == "2 0" && ann.chat().contains(&"Bob: mine".into()));
    // It has now reached the node that he went to meanwhile.
    ann.say("third");
    bob.hear("Ann: third");
    assert_eq!(bob.chat().iter().filter(|line| *line == "Bob: mine").count(), 1);
    cluster.await_people(3);
}

#[test]
fn a_node_that_is_asked_to_stop_moves_its_players_first() {
    let Some(mut cluster) = Cluster::new() else { return };
    let (mut ann, mut bob) = earning_on_the_second_node(&cluster);
    ann.client.controls().forward = 127;
    ann.until(|ann| ann.position()[2] > 8.0);
    ann.client.controls().forward = 0;
    let coins = shown(&ann);
    cluster.nodes[1].send_signal("TERM");
    for player in [&mut ann, &mut bob] {
        player.until(|it| loads(it) == 2);
    }
    // It is waiting for their pages.
    assert_eq!(cluster.nodes[1].get("healthz", &[]).status(), 503);
    cluster.nodes[0].enter(&mut ann);
    cluster.nodes[0].load_level(&mut bob);
    bob.disconnect();
    assert!(cluster.nodes[1].exit_status().success());

    let _bob = come_back(&cluster.nodes[2], "Bob");
    ann.until(|ann| {
        ann.names_in_view() == ["Ann", "Bob"] && shown(ann) >= coins && shared_data(ann) == format!("{} 0", shown(ann))
    });
    assert!(ann.position()[2] > 7.0 && !ann.is_closed && !ann.chat().contains(&"-Ann".into()));
    until(|| cluster.nodes[0].metric("holm_nodes") == 2.0);
}

#[test]
fn the_players_of_a_copy_stay_together_when_its_node_stops() {
    let Some(mut cluster) = Cluster::new() else { return };
    // The first and the last node are then as loaded as each other.
    let [_ann, mut first, mut second, _cat] = [(0, "Ann", "a"), (0, "A", "duel"), (0, "B", "duel"), (2, "Cat", "c")]
        .map(|(node, name, map)| cluster.nodes[node].join_with(Hello { map: Some(map.into()), ..hello(name, name) }));
    assert_eq!(cluster.host_of("duel"), 1);
    first.until(|first| first.snapshots() > 30);
    cluster.nodes[1].send_signal("TERM");
    for player in [&mut first, &mut second] {
        player.until(|it| loads(it) == 2);
        cluster.nodes[0].enter(player);
    }
    second.until(|second| second.names_in_view() == ["A", "B"]);
    assert!(cluster.nodes[1].exit_status().success());
}
