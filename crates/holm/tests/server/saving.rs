use std::time::Duration;

use holm_protocol::*;
use rand::{RngExt, SeedableRng};
use rusqlite::Connection;
use serde_json::json;

use crate::rig::*;

/// Coins move from the bank to the player, with enough else in each save that the store is nearly always in one.
const BANK: &str = r#"
import { every, map, world } from "holm";
function pay(player) {
  player.fields.coins = ++player.data.coins;
  player.data.ballast = Array(20).fill(String(Math.random()).repeat(400));
  world.update((data) => { data.paid++; });
  player.counter("coins", player.data.coins);
}
map.onJoin((player) => player.objective(`${player.data.coins} ${world.data.paid}`));
map.onCommand("pay", pay);
map.onCommand("rain", (player) => every(0.01, () => player.exists && pay(player)));
"#;

fn bank() -> Server {
    let data = "script = 'bank.ts'\nkinds.player.fields.coins = 0\ndata.player = { coins = 0, ballast = [''] }\ndata.world.paid = 0";
    let folder = world(data, &[("field", FLAT)]);
    std::fs::write(folder.path().join("bank.ts"), BANK).unwrap();
    Server::start(folder)
}

/// What they had on arriving, and what the bank had paid by then.
fn arrive(server: &Server) -> (Player, [u64; 2]) {
    let mut ann = server.join_as("ann", "Ann");
    ann.until(|ann| !ann.cue("objective").is_null());
    let had: Vec<u64> =
        ann.cue("objective")["text"].as_str().unwrap().split(' ').map(|it| it.parse().unwrap()).collect();
    (ann, [had[0], had[1]])
}

/// The most that they have been shown, by the counter or by the field.
pub(crate) fn shown(ann: &Player) -> u64 {
    let field =
        ann.client.play().unwrap().own_remote().and_then(|me| me.fields().next().map(|field| field.value.clone()));
    let in_field = if let Some(FieldValue::Number(coins)) = field { coins as u64 } else { 0 };
    ann.cue("counter coins")["value"].as_u64().unwrap_or(0).max(in_field)
}

#[test]
fn what_was_shown_survives_a_hundred_kills_in_mid_save() {
    let (mut server, mut random, mut last_shown) = (bank(), rand_pcg::Pcg32::seed_from_u64(1), 0);
    for kill in 0..=100 {
        let (mut ann, [coins, paid]) = arrive(&server);
        assert!(
            coins >= last_shown && coins == paid,
            "after kill {kill}: shown {last_shown}, has {coins}, paid {paid}"
        );
        ann.say("/rain");
        ann.until(|ann| shown(ann) > coins);
        // This only chooses the moment.
        std::thread::sleep(Duration::from_micros(random.random_range(0..50_000)));
        server.kill();
        ann.goodbye();
        last_shown = shown(&ann);
        server.restart();
    }
    let check: String = Connection::open(server.data().join("holm.db"))
        .unwrap()
        .query_row("PRAGMA integrity_check", [], |row| row.get(0))
        .unwrap();
    assert_eq!(check, "ok");
}

/// Between `spoil` and `mend`, saving fails.
fn play_through_an_outage(mut server: Server, spoil: impl FnOnce(), mend: impl FnOnce()) -> String {
    let (mut ann, _) = arrive(&server);
    spoil();
    ann.say("/pay");
    ann.until(|ann| ann.cue("saving")["isFailing"] == true);
    let mut bob = server.join_as("bob", "Bob");
    bob.say("anyone there?");
    ann.client.controls().forward = 127;
    ann.until(|ann| ann.chat().contains(&"Bob: anyone there?".into()) && ann.position()[2] > 6.0);
    assert_eq!((shown(&ann), server.metric("holm_save_failing")), (0, 1.0));

    mend();
    ann.until(|ann| shown(ann) == 1 && ann.cue("saving")["isFailing"] == false);
    let log = server.log();
    server.kill();
    server.restart();
    assert_eq!((arrive(&server).1, server.join_as("bob", "").name()), ([1, 1], "Bob".into()));
    log
}

#[test]
fn a_locked_database_is_reported_and_retried_while_play_goes_on() {
    let server = bank();
    let other = Connection::open(server.data().join("holm.db")).unwrap();
    let log = play_through_an_outage(
        server,
        || other.execute_batch("BEGIN IMMEDIATE").unwrap(),
        || other.execute_batch("ROLLBACK").unwrap(),
    );
    assert!(log.contains("cause=\"database is locked\"") && log.contains("saving works again"), "{log}");
}

/// A limit on the size of the server's files makes its writes fail as on a full disk.
#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_reported_and_retried_while_play_goes_on() {
    let server = bank();
    let id = server.process_id() as i32;
    let limit =
        |bytes| move || rlimit::prlimit(id, rlimit::Resource::FSIZE, Some((bytes, rlimit::INFINITY)), None).unwrap();
    let log = play_through_an_outage(server, limit(20_000), limit(rlimit::INFINITY));
    assert!(log.contains("cannot save"), "{log}");
}

#[cfg(unix)]
#[test]
fn either_signal_saves_where_everyone_is_and_tells_them() {
    let mut server = Server::flat();
    for signal in ["TERM", "INT"] {
        let mut ann = server.join_as("ann", "Ann");
        let start = ann.position()[2];
        ann.client.controls().forward = 127;
        ann.until(|ann| ann.position()[2] > start + 3.0);
        ann.client.controls().forward = 0;
        ann.until(|ann| ann.client.play().unwrap().body().velocity.length() == 0.0);
        let stopped = ann.snapshots();
        ann.until(|ann| ann.snapshots() > stopped + 15);
        assert!(server.signal(signal).success());
        assert_eq!(ann.goodbye(), Some(Goodbye::Stopping));
        server.restart();
        assert!((server.join_as("ann", "Ann").position()[2] - ann.position()[2]).abs() < 0.01);
    }
}

#[test]
fn a_backup_of_a_live_server_restores_into_a_new_folder() {
    let (server, mut restored) = (bank(), bank());
    let (mut ann, _) = arrive(&server);
    ann.say("/rain");
    ann.until(|ann| shown(ann) > 5);
    restored.kill();
    std::fs::remove_dir_all(restored.data()).and_then(|()| std::fs::create_dir(restored.data())).unwrap();
    let copy = restored.data().join("holm.db");
    let backup = || holm(&["backup", copy.to_str().unwrap(), server.path()]);
    assert!(backup().status.success());
    assert!(String::from_utf8_lossy(&backup().stderr).contains("exists already"));

    restored.restart();
    let (_, [coins, paid]) = arrive(&restored);
    assert!(coins >= shown(&ann) && coins == paid, "{coins} {paid}");
    ann.until(|ann| shown(ann) > coins + 5);
}

#[test]
fn a_second_server_on_the_folder_is_refused_and_the_first_plays_on() {
    let server = Server::flat();
    let output = holm(&["serve", server.path(), "--listen", "0"]);
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("another Holm is using"));
    assert_eq!(server.redeem("ann", server.owner_secret.as_ref().unwrap()), 200);
    assert_eq!(server.account("ann", json!({ "action": "describe" })).1["role"], "owner");
}
