//! The `[actions.*]` of `world.toml`.

use holm_engine::ActionDef;

use crate::reader::{Table, Value};
use crate::scene;

const MAX_ACTIONS: usize = 32;
const TAKEN: [(&str, &str); 6] = [
    ("KeyW", "walking"),
    ("KeyA", "walking"),
    ("KeyS", "walking"),
    ("KeyD", "walking"),
    ("KeyE", "interacting"),
    ("KeyQ", "dashing"),
];

pub(crate) fn read(world: &Table, maps: &[&str]) -> Vec<(ActionDef, scene::Action)> {
    let mut actions: Vec<(ActionDef, scene::Action)> = Vec::new();
    for value in world.named_in("actions", MAX_ACTIONS) {
        let Some(table) = value.table() else { continue };
        let label = table.text("label").unwrap_or(value.key).to_owned();
        let cooldown = table.number("cooldown", 0.0..=3600.0).unwrap_or(0.2);
        let code = table.require("key", "\"F\"").and_then(|key| {
            let code = code(&key)?;
            let others = actions.iter().map(|(def, look)| (look.code.as_str(), def.name.as_str()));
            if let Some((_, user)) = TAKEN.into_iter().chain(others).find(|(other, _)| *other == code) {
                key.report(format!("this key is used for {user}"), "choose another");
            }
            Some(code)
        });
        let maps = table.get("maps").map(|listed| {
            let listed = listed.items().unwrap_or(vec![listed]);
            listed.iter().filter_map(|map| Some(maps[map.choice("map", maps)?].to_owned())).collect()
        });
        let look = scene::Action { label, code: code.unwrap_or_default(), cooldown, maps };
        actions.push((ActionDef { name: value.key.into(), cooldown }, look));
    }
    actions
}

/// The key as a browser names it, which is by its place on an American keyboard.
fn code(value: &Value) -> Option<String> {
    let written = value.text()?.to_ascii_uppercase().replace([' ', '_', '-'], "");
    match written.trim_start_matches("KEY").trim_start_matches("DIGIT").as_bytes() {
        [letter @ b'A'..=b'Z'] => Some(format!("Key{}", char::from(*letter))),
        [digit @ b'0'..=b'9'] => Some(format!("Digit{}", char::from(*digit))),
        b"CLICK" | b"LEFTCLICK" => Some("Click".into()),
        b"RIGHTCLICK" => Some("RightClick".into()),
        _ => value.expected("a Latin letter, a digit, \"click\" or \"right_click\""),
    }
}
