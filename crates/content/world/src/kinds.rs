//! The `[kinds.*]` of `world.toml`.

use std::rc::Rc;

use holm_engine::{Audience, Behaviour, Errand, FieldDef, Flee, KindDef, Target, Wander};
use holm_protocol::{Appearance, FieldValue, Health, KindData, Worn};
use holm_script::KindInfo;
use holm_sim::{Movement, limits};

use crate::assets::{Assets, Model};
use crate::clips::{self, RUN, WALK};
use crate::folder::same_name;
use crate::media::Item;
use crate::problem::{closest, suggest};
use crate::reader::{Table, Value};
use crate::{craft, figure, movement, scene};

const MAX_KINDS: usize = 1024;
const MAX_FIELDS: usize = 64;
const MAX_WORN: usize = 16;
const DEFAULT_HEIGHT: f32 = 1.8;
const PLAYER_RESPAWN_SECONDS: f32 = 3.0;

pub(crate) struct Kinds {
    pub(crate) list: Vec<Kind>,
    pub(crate) player: u16,
}

pub(crate) struct Kind {
    pub(crate) data: KindData,
    pub(crate) def: KindDef,
    pub(crate) info: KindInfo,
    pub(crate) look: scene::Kind,
    model: Option<Rc<Model>>,
    side_model: Option<Rc<Model>>,
}

impl Kinds {
    pub(crate) fn read(world: &Table, items: &[Item], media: [&[&str]; 2], assets: &mut Assets) -> Self {
        let values = world.named_in("kinds", MAX_KINDS);
        let mut ids: Vec<&str> = values.iter().map(|value| value.key).collect();
        let player = ids.iter().position(|id| same_name(id, "player")).unwrap_or(ids.len());
        if player == ids.len() {
            if let Some(slip) = values.iter().find(|value| closest(value.key, ["player"]).is_some()) {
                slip.report(format!("there is a kind `{}`, but no `player`", slip.key), "did you mean `player`?");
            }
            ids.push("player");
        }
        ids[player] = "player";
        let mut teams: Vec<&str> = Vec::new();
        let read = |(index, id): (usize, &&str)| {
            let table = values.get(index).and_then(Value::table).unwrap_or_else(|| world.empty());
            let mut kind = Kind::read(id, &table, &ids, (items, media), assets);
            kind.def.team = table.text("team").map(|name| {
                teams.iter().position(|team| same_name(team, name)).unwrap_or_else(|| (teams.len(), teams.push(name)).0)
                    as u16
            });
            kind
        };
        let list: Vec<Kind> = ids.iter().enumerate().map(read).collect();

        let bones: Vec<&str> = list.iter().flat_map(|kind| &kind.info.bones).map(String::as_str).collect();
        for (index, (bone, pin)) in
            items.iter().enumerate().filter_map(|(index, item)| Some((index, item.bone.as_ref()?)))
        {
            if world.is_sound() && list.iter().all(|kind| kind.info.mounts[index] == Some(-1)) {
                world.add(pin.problem(format!("no kind has a bone `{bone}`"), suggest(bone, &bones)));
            }
        }
        Self { list, player: player as u16 }
    }

    pub(crate) fn ids(&self) -> Vec<&str> {
        self.list.iter().map(|kind| kind.look.id.as_str()).collect()
    }
}

impl Kind {
    pub(crate) fn model_in(&self, is_side_view: bool) -> Option<&Model> {
        self.side_model.as_deref().filter(|_| is_side_view).or(self.model.as_deref())
    }

    fn read(
        id: &str,
        table: &Table,
        ids: &[&str],
        (items, media): (&[Item], [&[&str]; 2]),
        assets: &mut Assets,
    ) -> Self {
        let is_player = id == "player";
        let height = table.number("height", 0.1..=50.0).unwrap_or(DEFAULT_HEIGHT);
        let mut movement =
            movement::read(table.get("movement"), if is_player { Movement::CRISP } else { Movement::ANIMAL }, height);
        let not_for_players = |key| match table.get(key)? {
            value if is_player => value.expected("left out: players steer themselves"),
            value => Some(value),
        };
        let behaviour = read_behaviour(|key| not_for_players(key)?.table(), ids, &mut movement);
        let ship = not_for_players("ship").and_then(|it| it.table()).map(|ship| craft::read_ship(&ship, &mut movement));
        let guns =
            not_for_players("guns").and_then(|it| it.table()).map(|guns| craft::read_guns(&guns, ship.as_ref(), media));
        let block = not_for_players("block").and_then(|value| match ship.is_some() || guns.is_some() {
            true => value.expected("left out of a kind with a `ship` or `guns`"),
            false => craft::read_block(table, &mut movement),
        });
        let fields = table.table("fields").map(|fields| read_fields(&fields)).unwrap_or_default();

        let animation = table.table("animation");
        let figure = figure::read(table, animation.as_ref(), assets);
        let rate = |key| animation.as_ref()?.number(key, 0.01..=20.0);
        let flees = behaviour.flee.is_some();
        let walk_rate = rate("walk_rate").unwrap_or(if flees { 0.8 } else { 1.0 });
        let has_own_run = figure.as_ref().is_some_and(|it| it.look.gaits[RUN] != it.look.gaits[WALK]);
        let run_rate = rate("run_rate").unwrap_or(if has_own_run && !flees { 1.0 } else { walk_rate * movement.run });

        let bones = figure.as_ref().map(|it| it.model.facts.nodes.clone()).unwrap_or_default();
        let mount =
            |item: &Item| Some(clips::named_bone(&bones, &item.bone.as_ref()?.0).map_or(-1, |node| node as i32));
        let info = KindInfo {
            id: id.into(),
            fields: fields.iter().map(|field| field.name.clone()).collect(),
            clips: figure.iter().flat_map(|it| &it.look.clips).map(|clip| clip.name.clone()).collect(),
            mounts: items.iter().map(mount).collect(),
            bones,
            is_touchable: false,
        };
        let respawn = match table.get("respawn") {
            Some(value) if value.raw().as_bool() == Some(false) => None,
            Some(value) if value.raw().is_bool() => Some(PLAYER_RESPAWN_SECONDS),
            Some(value) => value.number(0.0..=86_400.0),
            None => is_player.then_some(PLAYER_RESPAWN_SECONDS),
        };
        let def = KindDef {
            behaviour,
            fields,
            appearance: read_appearance(table, items, &info),
            respawn,
            death_clip: figure.as_ref().and_then(|it| it.death_clip),
            floats: not_for_players("floats").and_then(|value| value.flag()).unwrap_or(false),
            is_touchable: not_for_players("touch").and_then(|value| value.flag()).unwrap_or(false),
            team: None,
            guns: guns.as_ref().map(|(_, def, _)| *def),
            block,
        };
        let info = KindInfo { is_touchable: def.is_touchable, ..info };
        let data = KindData {
            ship,
            guns: guns.as_ref().map(|(data, ..)| *data),
            ..KindData::new(movement, walk_rate, run_rate)
        };
        let hull = movement.hull.map(|hull| [2.0 * movement.radius, hull.length]);
        let (model, character) = figure.map(|it| (it.model, it.look)).unzip();
        let spin = table.number("spin", -3600.0..=3600.0).unwrap_or(0.0).to_radians();
        let look = scene::Kind {
            id: id.into(),
            height,
            spin,
            model: character,
            fields: info.fields.clone(),
            matches: None,
            hull,
            guns: guns.map(|(.., look)| look),
            block: block.map(Into::into),
            floats: def.floats,
            side: None,
        };
        let mut kind = Self { data, def, info, look, model, side_model: None };
        if let Some(side) = figure::read_side(table, assets) {
            kind.side_model = Some(Rc::clone(&side.model));
            kind.look.side = Some(side.standing_in(&kind).into());
        }
        kind
    }
}

fn read_behaviour<'a>(
    table: impl Fn(&'static str) -> Option<Table<'a>>,
    ids: &[&str],
    movement: &mut Movement,
) -> Behaviour {
    let kind = |table: &Table, key| Some(Target::Kind(table.require(key, "\"player\"")?.choice("kind", ids)? as u16));
    let sight = |table: &Table| table.number("within", 0.1..=500.0).unwrap_or(50.0);
    let wander = table("wander").map(|wander| Wander {
        every: wander.number("every", 0.1..=3600.0).unwrap_or(3.0),
        rest: wander.number("rest", 0.0..=1.0).unwrap_or(0.0),
        range: wander.number("range", 0.0..=100_000.0).unwrap_or(30.0),
    });
    let flee = table("flee").and_then(|flee| {
        movement.run = flee.number("power", limits::RUN).unwrap_or(movement.run);
        Some(Flee { within: sight(&flee), from: kind(&flee, "from")? })
    });
    let errand = table("follow").and_then(|follow| {
        let distance = follow.number("distance", 0.0..=500.0).unwrap_or(2.0);
        Some(Errand::Follow { within: sight(&follow), distance, target: kind(&follow, "leader")? })
    });
    Behaviour { wander, flee, errand }
}

fn read_appearance(table: &Table, items: &[Item], info: &KindInfo) -> Appearance {
    let names: Vec<&str> = items.iter().map(|item| item.look.name.as_str()).collect();
    let wear = |value: &Value| {
        let item = value.choice("item", &names)?;
        if info.mounts[item] == Some(-1) && table.is_sound() {
            value.report(format!("a {} has no bone for `{}`", info.id, names[item]), "change the item's `bone`");
        }
        Some(Worn { item: item as u16, node: info.mounts[item].and_then(|node| node.try_into().ok()) })
    };
    let worn = table.get("wears").map(|value| value.items().unwrap_or_else(|| vec![value])).unwrap_or_default();
    if let Some(extra) = worn.get(MAX_WORN) {
        extra.report("a kind wears at most 16 items", "remove some");
    }
    Appearance {
        prompt: table.text("prompt").map(Into::into),
        health: table.number("health", 0.001..=1e9).map(|most| Health { left: most, most }),
        tint: read_tint(table),
        worn: worn.iter().filter_map(wear).collect(),
        ..Appearance::default()
    }
}

pub(crate) fn read_tint(table: &Table) -> Option<[u8; 3]> {
    table
        .colour("colour")
        .map(|colour| [1, 3, 5].map(|at| u8::from_str_radix(&colour[at..at + 2], 16).unwrap_or_default()))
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
