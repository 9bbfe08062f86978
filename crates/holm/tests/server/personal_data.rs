use std::fs;

use holm_protocol::DisconnectReason;
use serde_json::json;

use crate::club::*;
use crate::rig::*;

const WORLD: &str = "script = 'main.ts'\ndata = { player.notes = { list_of = '' }, party.motto = '' }\n\
    collections.homes.sign = ''\nleaderboards.laps = {}";
const SCRIPT: &str = "import { map, world } from 'holm';
    const [laps, homes] = [world.leaderboard('laps'), world.collection('homes')];
    map.onCommand('fill', async (player, word) => {
        player.data.notes = Array(4000).fill(word);
        laps.submit(player, 5);
        for (const key of [player.account, `${player.account}/shed`]) homes.update(key, (it) => { it.sign = word; });
        await player.party.update((it) => { it.motto = word; });
        player.data.notes.push(word);
        player.toast('filled');
    });
    map.onLeave((player) => { player.data.notes.push(player.data.notes[0] ?? ''); });
    map.onCommand('show', async (player) => {
        const [top, all] = await Promise.all([laps.top(10, { period: 'day' }), homes.list()]);
        player.objective(`${top.map((it) => it.name)} ${all.map((it) => it.data.sign)}`);
    });";

fn shown(player: &mut Player) -> String {
    player.events.retain(|event| !matches!(event, holm_client::Event::UiEvent(_)));
    player.say("/show");
    player.until(|it| !it.ui_event("objective").is_null());
    player.ui_event("objective")["text"].as_str().unwrap().into()
}

#[test]
fn a_player_is_renamed_exported_and_deleted_in_every_scope_and_nobody_else_is() {
    let folder = world(WORLD, &[("field", FLAT)]);
    fs::write(folder.path().join("main.ts"), SCRIPT).unwrap();
    let mut club = Club::with(folder);
    let [mut ann, mut bob] = [("Annabel", "xylophone"), ("Bob", "bassoon")].map(|(name, word)| {
        let mut player = club.server.join_as(name, name);
        player.say(&format!("/fill {word}"));
        player.until(|it| it.ui_event("")["text"] == "filled" && !it.ui_event("progress").is_null());
        player
    });
    let who = club.id_of("Annabel");
    told(&mut ann, "xylophone", "Annabel: xylophone");
    told(&mut ann, "/report Bob", "has gone to the staff");
    told(&mut bob, "/report Annabel", "has gone to the staff");
    told(&mut club.olga, "/mute Annabel 1m", "is muted");
    assert_eq!(club.act(json!({ "action": "rename", "who": who, "name": "Quenby" })), 200);
    assert_eq!(ann.disconnect(), Some(DisconnectReason::Renamed));
    assert_eq!(shown(&mut bob), "Quenby,Bob xylophone,xylophone,bassoon,bassoon");
    let mut ann = club.server.join_as("Annabel", "Annabel");

    let (_, export) = club.post("olga", "export", json!({ "who": who }));
    let data = &export["data"];
    assert_eq!((&export["name"], data["player"]["notes"].as_array().unwrap().len()), (&json!("Quenby"), 4002));
    assert_eq!([&data["party"]["motto"], &data["collections"][format!("homes/{who}/shed")]["sign"]], ["xylophone"; 2]);
    assert_eq!(data["scores"]["laps/all"], 5);
    assert!(!export.to_string().contains("bassoon"));

    assert_eq!(club.post("olga", "delete", json!({ "who": club.id_of("Olga") })).0, 403);
    assert_eq!(club.post("olga", "delete", json!({ "who": who })).0, 200);
    assert_eq!((ann.disconnect(), shown(&mut bob)), (Some(DisconnectReason::SignedOut), "Bob bassoon,bassoon".into()));
    assert_eq!(club.server.greet_with(hello("Annabel", "")).disconnect(), Some(DisconnectReason::SignedOut));
    let copy = club.server.data().join("copy.db");
    assert!(holm(&["backup", copy.to_str().unwrap(), club.server.path()]).status.success());
    let saved = String::from_utf8_lossy(&fs::read(copy).unwrap()).to_lowercase();
    assert!(saved.contains("bassoon"));
    for trace in ["xylophone", "annabel", "quenby"] {
        let near =
            saved.find(trace).map(|at| &saved[saved.floor_char_boundary(at - 200)..saved.floor_char_boundary(at + 20)]);
        assert_eq!(near, None);
    }
    assert_eq!(club.server.join_as("another", "Quenby").name(), "Quenby");
}
