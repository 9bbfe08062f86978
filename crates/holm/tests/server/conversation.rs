use std::io::Write;

use holm_protocol::*;
use tungstenite::Message;

use crate::rig::*;

#[test]
fn a_player_enters_only_once_the_map_is_loaded_and_is_announced_both_ways() {
    let server = Server::flat();
    let mut ann = server.join("Ann", None);
    let mut bob = server.greet(" Bob\n", None);
    let before = server.metric("holm_snapshots_total") as u64;
    ann.until(|ann| ann.snapshots() > before + 15);
    assert_eq!((ann.names_in_view(), ann.chat()), (vec!["Ann"], vec!["+Ann".to_owned()]));

    server.enter(&mut bob);
    bob.client.send(&ClientMessage::Chat("<b>hi</b>".into()));
    bob.pump();
    ann.until(|ann| ann.names_in_view() == ["Ann", "Bob"] && ann.chat().len() == 3);
    drop(bob);
    ann.until(|ann| ann.names_in_view() == ["Ann"] && ann.chat().len() == 4);
    assert_eq!(ann.chat(), ["+Ann", "+Bob", "Bob: <b>hi</b>", "-Bob"]);
}

#[test]
fn a_malformed_message_closes_that_connection_only() {
    let server = Server::flat();
    let mut bystander = server.join("Ann", None);
    let hello = ClientMessage::Hello(Hello { version: VERSION, name: "Again".into(), ..Hello::default() });
    let messages =
        [vec![], vec![0xff; 9], vec![2, 0], encode(&ClientMessage::Ready(0)), encode(&hello), vec![3; 100_000]];
    for message in messages.map(Message::binary).into_iter().chain([Message::text("hello")]) {
        let mut player = server.join("Mal", None);
        player.socket.send(message).ok();
        // Closing with data unread resets the connection, which may overtake the reason.
        assert!(matches!(player.disconnect(), Some(DisconnectReason::Malformed) | None));
    }
    let mut player = server.connect();
    player.socket.get_mut().write_all(b"\xff\x00 not a frame").unwrap();
    player.disconnect();
    assert_eq!(server.log().matches("Malformed").count(), 8);

    let snapshots = bystander.snapshots();
    bystander.until(|ann| ann.snapshots() > snapshots + 5 && ann.names_in_view() == ["Ann"]);
}

#[test]
fn a_flood_ends_the_connection() {
    let server = Server::flat();
    let mut player = server.join("Mal", None);
    player.until(|player| {
        for _ in 0..500 {
            player.client.send(&ClientMessage::Chat(String::new()));
        }
        player.is_closed
    });
    assert!(server.log().contains("TooFast"));
}

#[test]
fn a_channel_or_a_name_does_not_count_towards_a_messages_length() {
    let server = Server::flat();
    let (mut ann, mut bob) = (server.join("Ann", None), server.join("Bob", None));
    for start in ["/nearby", "/whisper Bob"] {
        for length in [300, 301] {
            ann.client.send(&ClientMessage::Chat(format!("{start} {}", "я".repeat(length))));
        }
    }
    let count = |lines: Vec<String>, part: &str| lines.iter().filter(|line| line.contains(part)).count();
    ann.until(|ann| count(ann.chat(), "300 characters") == 2);
    bob.until(|bob| count(bob.chat(), &"я".repeat(300)) == 2);
    assert_eq!(count(bob.chat(), &"я".repeat(301)), 0);
}

#[test]
fn chat_is_limited_in_length_and_rate_and_says_so() {
    let server = Server::flat();
    let mut ann = server.join("Ann", None);
    ann.client.send(&ClientMessage::Chat("я".repeat(301)));
    for line in 0..12 {
        ann.client.send(&ClientMessage::Chat(format!("line {line}")));
    }
    ann.until(|ann| ann.chat().len() == 14);
    let count = |part: &str| ann.chat().iter().filter(|line| line.contains(part)).count();
    assert_eq!((count("300 characters"), count("Ann: line") + count("too quickly: line")), (1, 12));
    assert!(count("Ann: line") >= 5 && count("too quickly") > 0);
}

#[test]
fn other_versions_closed_maps_and_full_maps_are_refused_with_a_reason() {
    let server = Server::start(world("start = 'a'", &[("a", &format!("{FLAT}max_players = 1")), ("vault", FLAT)]));
    for (version, script) in [(VERSION + 1, None), (VERSION, Some("index-stale.js".into()))] {
        let mut player = server.connect();
        player
            .socket
            .send(Message::binary(encode(&ClientMessage::Hello(Hello {
                version,
                script,
                name: "A".into(),
                ..Hello::default()
            }))))
            .unwrap();
        assert_eq!(player.disconnect(), Some(DisconnectReason::OtherVersion));
    }
    assert_eq!(server.greet("A", Some("vault")).disconnect(), Some(DisconnectReason::NoSuchMap));
    assert_eq!(server.greet("A", Some("nowhere")).disconnect(), Some(DisconnectReason::NoSuchMap));
    let _first = server.join("A", None);
    assert_eq!(server.greet("B", None).disconnect(), Some(DisconnectReason::Full));
}

#[test]
fn maps_run_apart_and_share_their_chat() {
    let server = Server::start(world("start = 'a'", &[("a", FLAT), ("b", &format!("{FLAT}open = true"))]));
    let (mut ann, mut bob) = (server.join("Ann", None), server.join("Bob", Some("B")));
    bob.client.send(&ClientMessage::Chat("over here".into()));
    bob.until(|bob| bob.snapshots() > 10);
    ann.until(|ann| ann.chat().contains(&"Bob: over here".into()));
    assert_eq!((ann.names_in_view(), bob.names_in_view()), (vec!["Ann"], vec!["Bob"]));
    assert_eq!((server.metric("holm_players{map=\"a\"}"), server.metric("holm_players{map=\"b\"}")), (1.0, 1.0));
}

#[test]
fn one_client_that_stops_reading_among_fifty_is_skipped_and_then_catches_up() {
    let server = Server::flat();
    let mut others: Vec<_> = (0..49).map(|_| server.greet("Other", None)).collect();
    for other in &mut others {
        server.enter(other);
    }
    let mut slow = server.join("Slow", None);
    let read_before = slow.snapshots();
    let others_before: Vec<_> = others.iter_mut().map(|other| (other.pump(), other.snapshots()).1).collect();
    until(|| {
        slow.talk();
        for player in &mut others {
            player.pump();
        }
        others.iter().zip(&others_before).all(|(other, before)| other.snapshots() > before + 120)
    });
    assert!(server.log().contains("not keeping up name=\"Slow\""), "{}", server.log());

    others.truncate(1);
    until(|| server.metric("holm_players") == 2.0);
    slow.pump();
    assert!(slow.snapshots() - read_before <= 50, "snapshots were queued for it");
    slow.until(|slow| slow.names_in_view() == ["Other", "Slow"]);
}

#[cfg(unix)]
#[test]
fn a_server_that_is_stopped_says_goodbye() {
    let mut server = Server::flat();
    let mut ann = server.greet("Ann", None);
    assert!(server.signal("TERM").success());
    assert_eq!(ann.disconnect(), Some(DisconnectReason::Stopping));
}
