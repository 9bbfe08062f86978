use std::process::Command;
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
  world.update(({ tills }) => { tills[Math.floor(Math.random() * tills.length)]++; });
  world.leaderboard("rich").submit(player, 1);
  player.counter("coins", player.data.coins);
}
// It is large enough to be saved as patches.
world.update(({ tills }) => { tills.length = 10_000; });
map.onJoin(async (player) => {
  const [paid, ranking] = [world.data.tills.reduce((a, b) => a + b, 0), await world.leaderboard("rich").rank(player)];
  player.objective(`${player.data.coins} ${paid === (ranking?.score ?? 0) ? paid : "torn"}`);
});
map.onCommand("pay", pay);
map.onCommand("rain", (player) => every(0.01, () => player.exists && pay(player)));
"#;

fn bank() -> Server {
    let data = "script = 'bank.ts'\nkinds.player.fields.coins = 0\ndata.player = { coins = 0, ballast = [''] }\n\
        data.world.tills = [0]\nleaderboards.rich.keep = 'sum'";
    let folder = world(data, &[("field", FLAT)]);
    std::fs::write(folder.path().join("bank.ts"), BANK).unwrap();
    Server::start(folder)
}

/// What they had on arriving, and what the bank had paid by then.
fn arrive(server: &Server) -> (Player, [u64; 2]) {
    let mut ann = server.join_as("ann", "Ann");
    ann.until(|ann| !ann.ui_event("objective").is_null());
    let had: Vec<u64> =
        ann.ui_event("objective")["text"].as_str().unwrap().split(' ').map(|it| it.parse().expect(it)).collect();
    (ann, [had[0], had[1]])
}

/// The most that they have been shown, by the counter or by the field.
pub(crate) fn shown(ann: &Player) -> u64 {
    let field =
        ann.client.play().unwrap().own_remote().and_then(|me| me.fields().next().map(|field| field.value.clone()));
    let in_field = if let Some(FieldValue::Number(coins)) = field { coins as u64 } else { 0 };
    ann.ui_event("counter coins")["value"].as_u64().unwrap_or(0).max(in_field)
}

/// `HOLM_KILLS` asks for another number than 100.
#[test]
fn what_was_shown_survives_many_kills_in_mid_save() {
    let kills: u32 = std::env::var("HOLM_KILLS").map_or(100, |count| count.parse().unwrap());
    let (mut server, mut random, mut last_shown) = (bank(), rand_pcg::Pcg32::seed_from_u64(1), 0);
    for kill in 0..=kills {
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
        ann.disconnect();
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
    ann.until(|ann| ann.ui_event("saving")["isFailing"] == true);
    let mut bob = server.join_as("bob", "Bob");
    bob.say("anyone there?");
    ann.client.controls().forward = 127;
    ann.until(|ann| ann.chat().contains(&"Bob: anyone there?".into()) && ann.position()[2] > 6.0);
    assert_eq!((shown(&ann), server.metric("holm_save_failing")), (0, 1.0));

    mend();
    ann.until(|ann| shown(ann) == 1 && ann.ui_event("saving")["isFailing"] == false);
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
fn each_signal_to_stop_saves_where_everyone_is_and_tells_them() {
    let mut server = Server::flat();
    for signal in ["TERM", "INT", "HUP", "QUIT"] {
        let mut ann = server.join_as("ann", "Ann");
        let start = ann.position()[2];
        ann.client.controls().forward = 127;
        ann.until(|ann| ann.position()[2] > start + 3.0);
        ann.client.controls().forward = 0;
        ann.until(|ann| ann.client.play().unwrap().body().velocity.length() == 0.0);
        let stopped = ann.snapshots();
        ann.until(|ann| ann.snapshots() > stopped + 15);
        assert!(server.signal(signal).success());
        assert_eq!(ann.disconnect(), Some(DisconnectReason::Stopping));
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

#[cfg(unix)]
#[test]
fn a_server_under_nohup_outlives_its_terminal() {
    let (folder, mut command) = (world("", &[("field", FLAT)]), Command::new("nohup"));
    command.args([env!("CARGO_BIN_EXE_holm"), "serve"]).arg(folder.path()).args(["--listen", "127.0.0.1:0"]);
    let server = Server::run(command, folder);
    let mut ann = server.join_as("ann", "Ann");
    server.send_signal("HUP");
    let before = ann.snapshots();
    ann.until(|ann| ann.snapshots() > before + 10 || ann.is_closed);
    assert!(!ann.is_closed);
}

#[cfg(unix)]
#[test]
fn a_script_that_is_far_behind_is_logged_and_does_not_hold_up_a_stop() {
    let script = "import { after, map } from 'holm';
        map.onJoin((player) => player.objective(`${player.data.farewells}`));
        map.onLeave((player) => player.data.farewells++);
        map.onCommand('think', () => { for (let n = 0; n < 30_000; n++) after(0, () => { for (let turn = 0; turn < 8e5; turn++); }); });";
    let folder = world("script = 'main.ts'\ndata.player.farewells = 0", &[("field", FLAT)]);
    std::fs::write(folder.path().join("main.ts"), script).unwrap();
    let mut server = Server::start(folder);
    let mut ann = server.join_as("ann", "Ann");
    ann.say("/think");
    ann.until(|_| server.log().contains("used up a tick's budget"));
    server.send_signal("TERM");
    assert_eq!(ann.disconnect(), Some(DisconnectReason::Stopping));
    assert!(server.exit_status().success());
    server.restart();
    server.join_as("ann", "Ann").until(|ann| ann.ui_event("objective")["text"] == "1");
}

#[cfg(target_os = "linux")]
#[test]
fn an_instance_needs_no_file_and_no_thread_of_its_own() {
    let den = format!("{FLAT}open = true\ninstances = 'per_party'");
    let folder = world("start = 'field'\nscript = 'main.ts'", &[("field", FLAT), ("den", &den)]);
    std::fs::write(
        folder.path().join("main.ts"),
        "import { map } from 'holm'; map.onCommand('go', (it) => it.travel('den'));",
    )
    .unwrap();
    let server = Server::start(folder);
    let (mut ann, mut bob) = (server.join_as("ann", "Ann"), server.connect());
    let (id, usual) = (server.process_id() as i32, rlimit::Resource::NOFILE.get().unwrap());
    let limit = |files| rlimit::prlimit(id, rlimit::Resource::NOFILE, Some((files, usual.1)), None).unwrap();
    limit(3);

    let threads = || std::fs::read_dir(format!("/proc/{id}/task")).unwrap().count();
    let before = threads();
    bob.client.greet(Hello { map: Some("den".into()), ..hello("bob", "Bob") });
    bob.until(|bob| !bob.events.is_empty());
    assert_eq!(bob.last_load().map, "den");

    limit(usual.0);
    let in_den = |name: String| server.join_with(Hello { map: Some("den".into()), ..hello(&name, &name) });
    let _others: Vec<_> = (0..12).map(|number| in_den(format!("Guest {number}"))).collect();
    until(|| server.metric("holm_instances{map=\"den\"}") == 13.0 && threads() <= before);
    ann.say("/go");
    server.follow(&mut ann, "den");
}

#[test]
fn a_script_and_its_tests_are_in_utc_whatever_the_hosts_time_zone() {
    let dates = "const moment = new Date(2030, 0, 1, 23, 30); const next = new Date(moment); next.setHours(25);
        export const dates = [moment.toISOString(), moment.getDay(), moment.getTimezoneOffset(), next.toISOString(), `${moment}`,
            moment.toLocaleString(), ...['2030-01-01T23:30', '2030-01-01 23:30:00', 'Jan 1 2030 11:30 PM', '2030/01/01 23:30',
            '2030-01-02T01:30+02:00', 'Tue, 01 Jan 2030 23:30:00 GMT', `${moment}`].map((it) => Date.parse(it) - +new Date(it) + +new Date(it) - +moment),
            new Date('2030-01-02').getDate(), `${new Date('never')}`];";
    let test = "import { test } from 'holm/test'; import { dates } from './dates';
        test('dates', async (world) => { await world.join('Ann'); console.log(dates); throw 0; });";
    let folder = world("script = 'main.ts'", &[("field", FLAT)]);
    for (name, text) in
        [("dates.ts", dates), ("a.test.ts", test), ("main.ts", "import { dates } from './dates'; console.log(dates);")]
    {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let expected = r#"["2030-01-01T23:30:00.000Z",2,0,"2030-01-02T01:30:00.000Z","Tue Jan 01 2030 23:30:00 GMT+0000","1/1/2030, 11:30:00 PM",0,0,0,0,0,0,0,2,"Invalid Date"]"#;
    for zone in ["JST-9", "PST8PDT"] {
        let output =
            Command::new(env!("CARGO_BIN_EXE_holm")).arg("test").arg(folder.path()).env("TZ", zone).output().unwrap();
        let report = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert_eq!(report.matches(expected).count(), 2, "{report}");
    }
}
