//! The `[actions.*]` of `world.toml`.

use holm_engine::ActionDef;
use holm_format::{self as format, KeyCode, Named};

use crate::scene;

const TAKEN: [(&str, &str); 6] = [
    ("KeyW", "walking"),
    ("KeyA", "walking"),
    ("KeyS", "walking"),
    ("KeyD", "walking"),
    ("KeyE", "interacting"),
    ("KeyQ", "dashing"),
];

pub(crate) fn build(written: &[Named<format::Action>], maps: &[&str]) -> Vec<(ActionDef, scene::Action)> {
    let mut actions: Vec<(ActionDef, scene::Action)> = Vec::new();
    for Named { name, value, .. } in written {
        let Some(action) = value else { continue };
        if let Some(KeyCode(code)) = action.key.as_ref() {
            let others = actions.iter().map(|(def, look)| (look.code.as_str(), def.name.as_str()));
            if let Some((_, user)) = TAKEN.into_iter().chain(others).find(|(other, _)| other == code) {
                action.key.span.report(format!("this key is used for {user}"), "choose another");
            }
        }
        let find_map = |map: &format::Name| Some(maps[map.find_in(maps)?].to_owned());
        let look = scene::Action {
            label: action.label.as_deref().unwrap_or(name).into(),
            code: action.key.as_ref().map(|key| key.0.clone()).unwrap_or_default(),
            cooldown: *action.cooldown,
            repeats: *action.repeat,
            points: *action.point,
            maps: action.maps.as_ref().map(|listed| listed.iter().filter_map(find_map).collect()),
        };
        actions.push((ActionDef { name: name.clone(), cooldown: *action.cooldown }, look));
    }
    actions
}
