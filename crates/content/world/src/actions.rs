//! The `[actions.*]` of `world.toml`.

use holm_engine::ActionDef;
use holm_format::{self as format, Named};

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
        let find_map = |map: &format::Name| Some(maps[map.find_in(maps)?].to_owned());
        let look = scene::Action {
            label: action.label.as_deref().unwrap_or(name).into(),
            code: action.key.as_ref().map(|key| key.0.clone()).unwrap_or_default(),
            cooldown: *action.cooldown,
            repeats: *action.repeat,
            points: *action.point,
            maps: action.maps.as_ref().map(|listed| listed.iter().filter_map(find_map).collect()),
        };
        let rivals = actions.iter().filter(|(_, other)| share_a_map(&look, other));
        let users = TAKEN.into_iter().chain(rivals.map(|(def, other)| (other.code.as_str(), def.name.as_str())));
        if let Some((_, user)) = users.into_iter().find(|(code, _)| !code.is_empty() && *code == look.code) {
            action.key.span.report(format!("this key is used for {user}"), "choose another");
        }
        actions.push((ActionDef { name: name.clone(), cooldown: *action.cooldown }, look));
    }
    actions
}

/// An action that lists no maps is in all of them.
fn share_a_map(one: &scene::Action, other: &scene::Action) -> bool {
    match (&one.maps, &other.maps) {
        (Some(ones), Some(others)) => ones.iter().any(|map| others.contains(map)),
        _ => true,
    }
}
