//! What the first release stored opens, whole. `fixtures/release-1/README.md` tells its story.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use holm_client::Event;
use holm_protocol::*;
use holm_testbed::Postgres;
use serde_json::{Value, json};

use crate::rig::*;

fn fixture(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/release-1").join(path)
}

fn expected(part: &str) -> Value {
    fs::read_to_string(fixture("expected.json")).unwrap().parse::<Value>().unwrap()[part].take()
}

fn serve(file: Option<&Path>, flags: &[&str]) -> Server {
    let (folder, mut command) = (tempfile::tempdir().unwrap(), Command::new(env!("CARGO_BIN_EXE_holm")));
    command.arg("serve").arg(fixture("world")).args(["--listen", "127.0.0.1:0"]).args(flags);
    if let Some(file) = file {
        fs::copy(file, folder.path().join("holm.db")).unwrap();
        command.arg("--data").arg(folder.path());
    }
    Server::run(command, folder)
}

/// The toast that answers a command.
fn ask(player: &mut Player, command: &str) -> Value {
    let toasts = |player: &Player| -> Vec<Value> {
        let ui_events = player
            .events
            .iter()
            .filter_map(|event| if let Event::UiEvent(ui_event) = event { Some(ui_event) } else { None });
        ui_events.filter_map(|ui_event| ui_event.json.parse::<Value>().ok()?["text"].as_str()?.parse().ok()).collect()
    };
    let before = toasts(player).len();
    player.say(command);
    player.until(|player| toasts(player).len() > before);
    toasts(player).remove(before)
}

fn assert_whole(server: &Server, expected: &Value) {
    let players = expected["players"].as_array().unwrap();
    let hello = |player: &Value| Hello { token: player["token"].as_str().map(Into::into), ..Hello::default() };
    for player in players {
        let describe = json!({ "action": "describe", "token": player["token"] });
        let me = server.post_json("account", &[], &describe).1;
        assert_eq!((&me["name"], &me["role"]), (&player["name"], &player["role"]));
        if player["banned"] == true {
            assert_eq!(server.greet_with(hello(player)).disconnect(), Some(DisconnectReason::Banned));
            continue;
        }
        let mut own = server.join_with(hello(player));
        let map = player["map"].as_str().unwrap();
        let data = json!([player["data"], player["foundedParty"]["data"], expected["maps"][map], expected["world"]]);
        assert_eq!((own.last_load().map.as_str(), &player["name"]), (map, &json!(own.name())));
        assert_eq!(ask(&mut own, "/show"), data, "{}", player["name"]);
        let ids = ask(&mut own, "/ids");
        assert_eq!(ids["account"], player["account"]);
        if player["muted"] == true {
            own.say("hello");
            own.hear("!That was not sent: you are muted.");
        }
        if let Some(password) = player["password"].as_str() {
            let sign_in = json!({ "action": "signIn", "name": player["name"], "password": password });
            assert_eq!(server.account("another device", sign_in).1["name"], player["name"]);
        }
        drop(own);
        until(|| server.metric("holm_people") == 0.0);
    }
    assert_eq!(players.len(), 8);
}

#[test]
fn its_data_folder_and_its_backup_open() {
    for file in ["data/holm.db", "backup.db"] {
        let mut server = serve(Some(&fixture(file)), &[]);
        assert_whole(&server, &expected("sqlite"));
        server.restart();
        assert_whole(&server, &expected("sqlite"));
    }
}

#[test]
fn its_postgres_database_opens_and_so_does_a_backup_that_is_made_before_the_upgrade() {
    let Some(postgres) = Postgres::new() else { return };
    assert!(postgres.execute(&fs::read_to_string(fixture("postgres.sql")).unwrap()));
    let folder = tempfile::tempdir().unwrap();
    let backup = folder.path().join("backup.db");
    assert!(holm(&["backup", backup.to_str().unwrap(), "--database", &postgres.url()]).status.success());
    assert_whole(&serve(Some(&backup), &[]), &expected("postgres"));
    assert_whole(&serve(None, &["--database", &postgres.url()]), &expected("postgres"));
}

#[test]
fn its_recording_plays_and_says_that_it_may_differ() {
    let output = holm(&["replay", fixture("recording.holm").to_str().unwrap(), "--verify"]);
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && report.contains("recorded by Holm 0.1.0"), "{output:?}");
    for line in
        expected("recording")["report"].as_array().unwrap().iter().filter_map(|it| it.as_str()?.split_once(": "))
    {
        assert!(report.contains(&format!("{}: plays to its end, but may differ", line.0)), "{report}");
    }
}

#[test]
fn its_example_worlds_pass_their_own_tests() {
    for (world, tests) in [("herding", 5), ("isles", 13), ("snowball", 6), ("starter", 3)] {
        let output = holm(&["test", fixture("worlds").join(world).to_str().unwrap()]);
        let report = String::from_utf8_lossy(&output.stdout);
        assert!(output.status.success() && report.contains(&format!("{tests} passed, 0 failed")), "{report}");
    }
}
