//! The `[kinds.*]` of `world.toml`.

use holm_engine::{Audience, FieldDef, Flee, KindDef, Wander};
use holm_protocol::{FieldValue, KindData};
use holm_sim::Movement;

use crate::assets::{Assets, Model};
use crate::clips::{self, GAITS, RUN, WALK};
use crate::folder::same_name;
use crate::problem::closest;
use crate::reader::{Table, Value};
use crate::{movement, scene};

const MAX_KINDS: usize = 1024;
const MAX_FIELDS: usize = 64;
const DEFAULT_HEIGHT: f32 = 1.8;

pub(crate) struct Kinds {
    pub(crate) list: Vec<Kind>,
    pub(crate) player: u16,
}

pub(crate) struct Kind {
    pub(crate) data: KindData,
    pub(crate) def: KindDef,
    pub(crate) look: scene::Kind,
}

impl Kinds {
    pub(crate) fn read(world: &Table, assets: &mut Assets) -> Self {
        let mut values: Vec<Value> = world.table("kinds").map(|kinds| kinds.named().collect()).unwrap_or_default();
        if let Some(extra) = values.get(MAX_KINDS) {
            extra.report(format!("this world has more than {MAX_KINDS} kinds"), "remove some");
            values.truncate(MAX_KINDS);
        }
        let mut ids: Vec<&str> = values.iter().map(|value| value.key).collect();
        let player = ids.iter().position(|id| same_name(id, "player")).unwrap_or(ids.len());
        if player == ids.len() {
            if let Some(slip) = values.iter().find(|value| closest(value.key, ["player"]).is_some()) {
                slip.report(format!("there is a kind `{}`, but no `player`", slip.key), "did you mean `player`?");
            }
            ids.push("player");
        }
        let read = |(index, id): (usize, &&str)| {
            let table = values.get(index).and_then(Value::table);
            table.map_or_else(|| Kind::plain(id), |table| Kind::read(id, index == player, &table, &ids, assets))
        };
        Self { list: ids.iter().enumerate().map(read).collect(), player: player as u16 }
    }

    pub(crate) fn ids(&self) -> Vec<&str> {
        self.list.iter().map(|kind| kind.look.id.as_str()).collect()
    }
}

impl Kind {
    fn plain(id: &str) -> Self {
        Self {
            data: KindData { movement: Movement::CRISP, walk_rate: 1.0, run_rate: 1.0 },
            def: KindDef::default(),
            look: scene::Kind { id: id.into(), height: DEFAULT_HEIGHT, model: None, fields: Vec::new() },
        }
    }

    fn read(id: &str, is_player: bool, table: &Table, ids: &[&str], assets: &mut Assets) -> Self {
        let height = table.number("height", 0.1..=50.0).unwrap_or(DEFAULT_HEIGHT);
        let mut movement =
            movement::read(table.get("movement"), if is_player { Movement::CRISP } else { Movement::ANIMAL }, height);
        let behaviour = |key| match table.get(key)? {
            value if is_player => value.expected("left out: players steer themselves"),
            value => value.table(),
        };
        let wander = behaviour("wander").map(|wander| Wander {
            every: wander.number("every", 0.1..=3600.0).unwrap_or(3.0),
            rest: wander.number("rest", 0.0..=1.0).unwrap_or(0.0),
            range: wander.number("range", 0.0..=100_000.0).unwrap_or(30.0),
        });
        let flee = behaviour("flee").and_then(|flee| {
            movement.run = flee.number("power", 1.0..=10.0).unwrap_or(movement.run);
            let within = flee.number("within", 0.1..=500.0).unwrap_or(50.0);
            Some(Flee { from: flee.require("from", "\"player\"")?.choice("kind", ids)? as u16, within })
        });
        let fields = table.table("fields").map(|fields| read_fields(&fields)).unwrap_or_default();

        let model = table.get("model").and_then(|value| assets.model(&value));
        let animation = table.table("animation");
        let model = read_look(model.as_deref(), table, animation.as_ref());
        let rate = |key| animation.as_ref()?.number(key, 0.01..=20.0);
        let walk_rate = rate("walk_rate").unwrap_or(if flee.is_some() { 0.8 } else { 1.0 });
        let has_own_run = model.as_ref().is_some_and(|model| model.clips[RUN] != model.clips[WALK]);
        let run_rate =
            rate("run_rate").unwrap_or(if has_own_run && flee.is_none() { 1.0 } else { walk_rate * movement.run });

        let look = scene::Kind {
            id: id.into(),
            height,
            model,
            fields: fields.iter().map(|field| field.name.clone()).collect(),
        };
        Self { data: KindData { movement, walk_rate, run_rate }, def: KindDef { wander, flee, fields }, look }
    }
}

fn read_look(model: Option<&Model>, table: &Table, animation: Option<&Table>) -> Option<scene::Character> {
    let facing = table.number("facing", -360.0..=360.0).unwrap_or(0.0).to_radians();
    let (head, tint) = (table.get("head"), table.get("tint"));
    let clips = GAITS.map(|(gait, _)| animation?.get(gait));

    let Model { url, facts } = model?;
    let choose = |value: Value, what, names: &[String]| {
        value.choice(what, &names.iter().map(String::as_str).collect::<Vec<_>>())
    };
    let chosen = clips.map(|clip| choose(clip?, "clip", &facts.clips));
    let named = |index: usize| scene::Clip { index, name: facts.clips[index].clone() };
    Some(scene::Character {
        url: url.clone(),
        hidden_nodes: scene::collider_nodes(facts),
        facing,
        clips: clips::assign(&facts.clips, chosen).map(|index| index.map(named)),
        head_node: head.map_or_else(|| clips::head(&facts.nodes), |head| choose(head, "bone", &facts.nodes)),
        tint_material: tint.and_then(|tint| choose(tint, "material", &facts.materials)),
    })
}

/// Each is a default value, or `{ default, audience }`.
fn read_fields(table: &Table) -> Vec<FieldDef> {
    if table.named().count() > MAX_FIELDS {
        return table.report(format!("a kind has at most {MAX_FIELDS} fields"), "remove some").unwrap_or_default();
    }
    let read = |field: Value| {
        let (default, audience) = match field.raw().is_table().then(|| field.table()).flatten() {
            Some(table) => {
                let audience =
                    table.get("audience").and_then(|name| name.choice("audience", &["everyone", "party", "owner"]));
                (table.require("default", "0")?, audience.unwrap_or(0))
            }
            None => (field, 0),
        };
        let default = match default.raw() {
            raw if raw.is_bool() => FieldValue::Flag(raw.as_bool()?),
            raw if raw.is_str() => FieldValue::Text(default.text()?.into()),
            _ => FieldValue::Number(default.real(-1e15..=1e15)?),
        };
        Some(FieldDef {
            name: field.key.into(),
            default,
            audience: [Audience::Everyone, Audience::Party, Audience::Owner][audience],
        })
    };
    table.named().filter_map(read).collect()
}
