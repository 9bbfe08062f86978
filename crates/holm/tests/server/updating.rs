use std::path::Path;

use holm_client::Event;
use serde_json::json;
use tempfile::TempDir;

use crate::club::Club;
use crate::rig::*;

fn write_version(folder: &str, version: u32) {
    let script = format!(
        "import {{ map }} from 'holm';
        map.onJoin((player) => player.counter('version', {version}));
        map.onCommand('match', (player) => void map.travel([player], 'arena', {{ fresh: true }}));
        map.onCommand('lock', (player, text) => {{ map.isLocked = text === 'on'; player.counter('lock', text); }});
        map.onCommand('home', (player) => player.travel('field'));"
    );
    std::fs::write(Path::new(folder).join("main.ts"), script).unwrap();
    std::fs::write(Path::new(folder).join("maps/arena.toml"), format!("terrain = {{ size = {} }}", 50 + version))
        .unwrap();
}

fn first_version() -> TempDir {
    let folder = world("start = 'field'\nscript = 'main.ts'", &[("field", FLAT)]);
    write_version(folder.path().to_str().unwrap(), 1);
    folder
}

fn update(arguments: &[&str]) -> Result<String, String> {
    let output = holm(&[&["update"], arguments].concat());
    let [out, error] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    if output.status.success() { Ok(out) } else { Err(error) }
}

fn loads(player: &Player) -> usize {
    player.events.iter().filter(|event| matches!(event, Event::Load(_))).count()
}

/// Does something that makes the player load a map, and returns the version that they then find.
fn version_after(server: &Server, player: &mut Player, act: impl FnOnce(&mut Player)) -> String {
    player.pump();
    player.events.retain(|event| !matches!(event, Event::UiEvent(_)));
    let before = loads(player);
    act(player);
    player.until(|it| loads(it) > before);
    server.enter(player);
    player.until(|it| !it.ui_event("counter version").is_null());
    player.ui_event("counter version")["value"].to_string().replace('"', "")
}

#[test]
fn an_update_keeps_places_lets_a_match_finish_and_can_be_taken_back() {
    let club = Club::with(first_version());
    let (server, folder) = (&club.server, club.server.path());
    let [mut ann, mut bob] = ["Ann", "Bob"].map(|name| server.join_as(name, name));
    assert_eq!(version_after(server, &mut bob, |bob| bob.say("/match")), "1");
    let (place, old_level, bobs_loads) = (ann.position(), bob.last_load().level_url.clone(), loads(&bob));
    assert!(update(&[folder]).unwrap().contains("already"));
    assert!(update(&[folder, "--back"]).unwrap_err().contains("no earlier version"));

    for version in [2, 3] {
        write_version(folder, version);
        let found = version_after(server, &mut ann, |_| assert!(update(&[folder]).unwrap().contains("now at version")));
        assert_eq!(found, version.to_string());
    }
    assert!(ann.position().iter().zip(place).all(|(now, before)| (now - before).abs() < 0.01));
    bob.pump();
    assert_eq!((loads(&bob), server.get(&old_level, &[]).status().as_u16()), (bobs_loads, 200));
    assert_eq!(club.records()["versions"]["outdated"], 1);
    assert_eq!(version_after(server, &mut bob, |bob| bob.say("/home")), "3");
    assert_eq!(version_after(server, &mut bob, |bob| bob.say("/match")), "3");

    let go_back = |_: &mut Player| assert_eq!(club.post("olga", "update", json!({ "goesBack": true })).0, 200);
    assert_eq!(version_after(server, &mut ann, go_back), "2");
    assert!(update(&[folder, "--back"]).unwrap_err().contains("no earlier version"));
    write_version(folder, 4);
    assert_eq!(version_after(server, &mut bob, |_| drop(update(&[folder, "--now"]).unwrap())), "4");
    assert!(club.deeds().contains(&"Olga go back".into()));
}

#[test]
fn a_locked_map_waits_until_it_is_unlocked() {
    let server = Server::start(first_version());
    let mut ann = server.join_as("ann", "Ann");
    ann.say("/lock on");
    ann.until(|it| !it.ui_event("counter lock").is_null());
    write_version(server.path(), 2);
    update(&[server.path()]).unwrap();
    let snapshots = ann.snapshots();
    ann.until(|it| it.snapshots() > snapshots + 40);
    assert_eq!(loads(&ann), 1);
    assert_eq!(version_after(&server, &mut ann, |ann| ann.say("/lock off")), "2");
}

#[test]
fn a_version_that_cannot_be_taken_changes_nothing() {
    let mut club = Club::with(first_version());
    let (folder, before) = (club.server.path().to_owned(), club.records()["versions"].clone());
    let head = "start = 'field'\nscript = 'main.ts'\n";
    for (text, words) in [
        ("start = 'feld'".to_owned(), "did you mean `field`"),
        (format!("{head}access = 'invite'"), "changes `access`"),
        (format!("{head}fetch = {{ hosts = ['api.example.org'], secrets = ['KEY'] }}"), "HOLM_SECRET_KEY"),
    ] {
        std::fs::write(Path::new(&folder).join("world.toml"), text).unwrap();
        let (status, answer) = club.post("olga", "update", json!({}));
        assert!(status == 400 && answer.to_string().contains(words), "{answer}");
        assert!(update(&[&folder]).unwrap_err().contains(words));
    }
    std::fs::write(Path::new(&folder).join("world.toml"), head).unwrap();
    let (elsewhere, data) = (first_version(), club.server.data());
    let refusal = update(&[elsewhere.path().to_str().unwrap(), "--data", data.to_str().unwrap()]).unwrap_err();
    assert!(refusal.contains("Copy the new files there"), "{refusal}");
    let _ann = club.server.join_as("ann", "Ann");
    club.appoint("Ann", "moderator");
    assert_eq!((club.post("ann", "update", json!({})).0, club.records()["versions"].clone()), (403, before));

    club.server.kill();
    assert!(update(&[&folder]).unwrap_err().contains("no server is running"));
}

#[test]
fn an_update_silences_an_old_match_when_it_takes_voice_away_and_closes_a_removed_map() {
    let folder = first_version();
    let write = |path: &str, text: &str| std::fs::write(Path::new(path).join("world.toml"), text).unwrap();
    write(folder.path().to_str().unwrap(), "start = 'field'\nscript = 'main.ts'\nvoice = true");
    let mut club = Club::with(folder);
    club.olga.socket.close(None).unwrap();
    let server = &club.server;
    let mut ann = server.join_as("ann", "Ann");
    version_after(server, &mut ann, |ann| ann.say("/match"));
    write(server.path(), "start = 'arena'");
    std::fs::remove_file(Path::new(server.path()).join("maps/field.toml")).unwrap();
    update(&[server.path()]).unwrap();
    ann.until(|it| it.ui_event("voice")["refusal"].is_string());
    until(|| club.read("olga", "live")["instances"].as_array().unwrap().iter().all(|it| it["map"] != "field"));
}
