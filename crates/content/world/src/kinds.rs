//! The `[kinds.*]` of `world.toml`.

use std::rc::Rc;

use holm_engine::{AiGoal, Audience, Behaviour, FieldDef, Flee, KindDef, Target, Wander};
use holm_format::{self as format, Either, Name, Named, Preset, Scalar, Spanned, closest, same_name, suggest};
use holm_protocol::{Appearance, FieldValue, Health, KindData, MeshData, Worn};
use holm_script::KindInfo;
use holm_sim::{Mode, Movement};

use crate::assets::{Assets, Model};
use crate::clips::{self, RUN, WALK};
use crate::looks;
use crate::media::{Item, Media};
use crate::solid::{self, Solid};
use crate::{conflicts, craft, figure, movement, scene};

const PLAYER_RESPAWN_SECONDS: f32 = 3.0;
const MOST_LABEL_CHARS: usize = 100;

pub(crate) struct Kinds {
    /// The last is the kind of named scenery, which no author declares.
    pub(crate) list: Vec<Kind>,
    pub(crate) player: u16,
    /// The meshes that the kinds collide by.
    pub(crate) meshes: Vec<MeshData>,
}

pub(crate) struct Kind {
    pub(crate) data: KindData,
    pub(crate) def: KindDef,
    pub(crate) info: KindInfo,
    pub(crate) look: scene::Kind,
    model: Option<Rc<Model>>,
    side_model: Option<Rc<Model>>,
    /// If its model could not be read, its bones are unknown, and no item is reported for needing one.
    has_broken_model: bool,
}

impl Kinds {
    pub(crate) fn build(world: &format::World, media: &Media, assets: &mut Assets) -> Self {
        let mut ids: Vec<&str> = world.kinds.iter().map(|kind| kind.name.as_str()).collect();
        let player = ids.iter().position(|id| same_name(id, "player")).unwrap_or(ids.len());
        if player == ids.len() {
            if let Some(slip) = world.kinds.iter().find(|kind| closest(&kind.name, ["player"]).is_some()) {
                slip.span.report(format!("there is a kind `{}`, but no `player`", slip.name), "did you mean `player`?");
            }
            ids.push("player");
        }
        ids[player] = "player";

        let plain = format::Kind::with_defaults(&world.span);
        let (mut list, mut teams, mut meshes) = (Vec::new(), Vec::new(), Vec::new());
        for (index, id) in ids.iter().enumerate() {
            let written = world.kinds.get(index).and_then(|kind| kind.value.as_ref()).unwrap_or(&plain);
            let mut kind = Kind::build(id, written, &ids, media, assets, &mut meshes);
            kind.def.team = written.team.as_deref().map(|name| team_index(name, &mut teams));
            list.push(kind);
        }
        let clips = list[player].info.clips.clone();
        for (kind, written) in list.iter_mut().zip(world.kinds.iter()).filter(|(kind, _)| kind.data.carrier.is_none()) {
            kind.add_seats(written.value.as_ref().unwrap_or(&plain), &clips);
        }
        list[player].info.can_tint |= world.avatars.iter().flat_map(|it| &it.value).any(|it| it.figure.tint.is_some());
        // Items' bones are checked only if every kind was read, since a kind that failed may be the one with the bone.
        if !world.kinds.is_refused() && world.kinds.iter().all(|kind| kind.value.is_some()) {
            check_item_bones(&media.items, &list);
        }
        let id = if ids.iter().any(|id| same_name(id, "scenery")) { "named scenery" } else { "scenery" };
        let mut scenery = Kind::build(id, &plain, &ids, media, assets, &mut meshes);
        (scenery.data.movement.mode, scenery.def.is_fixture, scenery.look.is_rigid) = (Mode::Passive, true, true);
        (scenery.info.is_scenery, scenery.info.is_touchable) = (true, true);
        list.push(scenery);
        Self { list, player: player as u16, meshes }
    }

    pub(crate) fn scenery(&self) -> u16 {
        self.list.len() as u16 - 1
    }

    pub(crate) fn ids(&self) -> Vec<&str> {
        self.list.iter().filter(|kind| !kind.info.is_scenery).map(|kind| kind.look.id.as_str()).collect()
    }
}

impl Kind {
    pub(crate) fn is_ship(&self) -> bool {
        matches!(self.data.movement.mode, Mode::Sail(_))
    }

    pub(crate) fn model_in(&self, is_side_view: bool) -> Option<&Model> {
        self.side_model.as_deref().filter(|_| is_side_view).or(self.model.as_deref())
    }

    fn add_seats(&mut self, kind: &format::Kind, clips: &[String]) {
        self.data.carrier = craft::build_seats(kind, &self.data.movement, clips).filter(|_| self.look.solid.is_some());
        let places = self.data.carrier.iter().flat_map(|it| &it.seats).filter_map(|seat| seat.place.map(Into::into));
        let flies = self.data.movement.flies;
        self.look.vehicle = kind.vehicle.is_some().then(|| scene::Vehicle { flies, seats: places.collect() });
    }

    fn build(
        id: &str,
        kind: &format::Kind,
        ids: &[&str],
        media: &Media,
        assets: &mut Assets,
        meshes: &mut Vec<MeshData>,
    ) -> Self {
        let is_player = id == "player";
        let may_have_shape = conflicts::check(kind, is_player);
        let preset = if is_player { Preset::Crisp } else { Preset::Animal };
        let mut movement = movement::build(kind.movement.as_ref(), preset, *kind.height);
        let behaviour = build_behaviour(kind, is_player, ids, &mut movement);
        let ship = unless_player(&kind.ship, is_player).map(|ship| craft::build_ship(&ship, &mut movement));
        let guns =
            unless_player(&kind.guns, is_player).map(|guns| craft::build_guns(&guns, ship, movement.radius, media));
        let figure = figure::build(&kind.figure, &kind.animation.clips, assets);
        let solid = match ship {
            Some(deck) => Solid { data: craft::ship_solid(deck, &movement, meshes), ..Solid::default() },
            None if may_have_shape => solid::Builder::build(kind, figure.as_ref(), &mut movement, meshes),
            None => Solid::default(),
        };
        let floats = unless_player(&kind.floats, is_player);
        if movement.mode == Mode::Walk && guns.is_some() {
            movement.mode = Mode::Passive;
        } else if movement.mode == Mode::Walk && floats {
            movement.mode = Mode::Fly;
        }
        let fields: Vec<FieldDef> = kind.fields.iter().filter_map(build_field).collect();

        let has_broken_model = kind.figure.model.is_written() && figure.is_none();
        let flees = behaviour.flee.is_some();
        let walk_rate = kind.animation.walk_rate.unwrap_or(if flees { 0.8 } else { 1.0 });
        let has_own_run = figure.as_ref().is_some_and(|it| it.look.gaits[RUN] != it.look.gaits[WALK]);
        let run_rate =
            kind.animation.run_rate.unwrap_or(if has_own_run && !flees { 1.0 } else { walk_rate * movement.run });

        let bones = figure.as_ref().map(|it| it.model.facts.nodes.clone()).unwrap_or_default();
        let mount =
            |item: &Item| Some(clips::named_bone(&bones, &item.bone.as_ref()?.text).map_or(-1, |node| node as i32));
        let info = KindInfo {
            id: id.into(),
            fields: fields.iter().map(|field| field.name.clone()).collect(),
            clips: figure.iter().flat_map(|it| &it.look.clips).map(|clip| clip.name.clone()).collect(),
            mounts: media.items.iter().map(mount).collect(),
            bones,
            is_touchable: unless_player(&kind.touch, is_player) || solid.data.is_some(),
            is_scenery: false,
            is_saved: unless_player(&kind.saved, is_player),
            is_fixture: solid.is_fixture,
            can_tint: figure.is_none()
                || kind.figure.tint.is_some()
                || kind.side.as_ref().is_some_and(|it| it.figure.tint.is_some()),
        };
        conflicts::check_tint(kind, info.can_tint);
        let respawn = match *kind.respawn {
            Some(Either::First(seconds)) => Some(seconds),
            Some(Either::Second(respawns)) => respawns.then_some(PLAYER_RESPAWN_SECONDS),
            None => is_player.then_some(PLAYER_RESPAWN_SECONDS),
        };
        let def = KindDef {
            behaviour,
            fields,
            appearance: Appearance {
                is_passable: solid.is_passable,
                ..build_appearance(kind, &media.items, &info, has_broken_model)
            },
            respawn,
            death_clip: figure.as_ref().and_then(|it| it.death_clip),
            floats,
            // Whatever has a collider is touched by that.
            is_touchable: !is_player && ((*kind.touch && !solid.is_fixture) || solid.light.is_some()),
            team: None,
            guns: guns.as_ref().map(|(_, def, _)| *def),
            is_autonomous: kind.prompt.is_none(),
            rigid: solid.rigid,
            is_fixture: solid.is_fixture,
            tags: build_tags(&kind.tags),
            hit_box: ship.map(|deck| craft::ship_hit_box(deck, &movement)),
            remains_seconds: ship.map(|_| craft::SINKING_SECONDS),
        };
        let data = KindData {
            carrier: craft::build_carrier(ship, guns.is_some()),
            guns: guns.as_ref().map(|(data, ..)| *data),
            solid: solid.data,
            light: solid.light,
            rolling_radius: solid.rolling_radius,
            ..KindData::new(movement, walk_rate, run_rate)
        };
        let hull = ship.map(|_| [2.0 * movement.radius, 2.0 * movement.half_length()]);
        let (model, character) = figure.map(|it| (it.model, it.look)).unzip();
        let height = solid.look.as_ref().map_or(*kind.height, |look| look.size[1]);
        if kind.figure.model.is_written() || solid.look.is_none() || kind.vehicle.is_written() {
            looks::forbid_finish(&kind.finish, ", since it is only for a solid shape without a model");
        }
        let facing = character.as_ref().map_or(0.0, |character| character.facing);
        let look = scene::Kind {
            id: id.into(),
            height,
            finish: looks::build_finish(&kind.finish, assets),
            lights: looks::carried_lights(kind.light.as_ref(), model.as_deref(), height, facing),
            spin: kind.spin.to_radians(),
            model: character,
            fields: info.fields.clone(),
            matches: None,
            is_rigid: !movement.mode.is_character(),
            hull,
            guns: guns.map(|(.., look)| look),
            solid: solid.look,
            vehicle: None,
            floats: def.floats,
            side: None,
        };
        let mut built = Self { data, def, info, look, model, side_model: None, has_broken_model };
        if let Some(side) = kind.side.as_ref().and_then(|cutout| figure::build_cutout(cutout, assets)) {
            built.side_model = Some(Rc::clone(&side.model));
            built.look.side = Some(side.standing_in(&built).into());
        }
        built
    }
}

/// Returns the value of a key that the player's kind may not have. On that kind the key is reported, and counts as left out.
fn unless_player<T: Clone + Default>(key: &Spanned<T>, is_player: bool) -> T {
    if is_player {
        key.forbid(": players steer themselves");
        return T::default();
    }
    key.value.clone()
}

/// Teams are numbered in the order in which they are first named.
fn team_index<'a>(name: &'a str, teams: &mut Vec<&'a str>) -> u16 {
    let index = teams.iter().position(|team| same_name(team, name)).unwrap_or(teams.len());
    if index == teams.len() {
        teams.push(name);
    }
    index as u16
}

fn check_item_bones(items: &[Item], kinds: &[Kind]) {
    let bones: Vec<&str> = kinds.iter().flat_map(|kind| &kind.info.bones).map(String::as_str).collect();
    for (index, item) in items.iter().enumerate() {
        if let Some(Name { text, span, .. }) = &item.bone
            && kinds.iter().all(|kind| kind.info.mounts[index] == Some(-1) && !kind.has_broken_model)
        {
            span.report(format!("no kind has a bone `{text}`"), suggest(text, &bones));
        }
    }
}

fn build_behaviour(kind: &format::Kind, is_player: bool, ids: &[&str], movement: &mut Movement) -> Behaviour {
    let target = |name: &Option<Name>| Some(Target::Kind(name.as_ref()?.find_in(ids)? as u16));
    let wander = unless_player(&kind.wander, is_player).map(|wander| Wander {
        every: *wander.every,
        rest: *wander.rest,
        range: *wander.range,
    });
    let flee = unless_player(&kind.flee, is_player);
    if let Some(power) = flee.as_ref().and_then(|flee| *flee.power) {
        movement.run = power;
    }
    let flee = flee.and_then(|flee| Some(Flee { within: *flee.within, from: target(&flee.from)? }));
    let goal = unless_player(&kind.follow, is_player).and_then(|follow| {
        Some(AiGoal::Follow { within: *follow.within, distance: *follow.distance, target: target(&follow.leader)? })
    });
    Behaviour { wander, flee, goal }
}

fn build_appearance(kind: &format::Kind, items: &[Item], info: &KindInfo, has_broken_model: bool) -> Appearance {
    let names: Vec<&str> = items.iter().map(|item| item.look.name.as_str()).collect();
    let mut worn = Vec::new();
    for name in kind.wears.iter() {
        let Some(item) = name.find_in(&names) else { continue };
        if info.mounts[item] == Some(-1) && !has_broken_model {
            name.span.report(format!("a {} has no bone for `{}`", info.id, names[item]), "change the item's `bone`");
        }
        worn.push(Worn { item: item as u16, node: info.mounts[item].and_then(|node| node.try_into().ok()) });
    }
    let named =
        kind.hide.iter().filter(|_| !has_broken_model).filter_map(|name| Some(&info.bones[name.find_in(&info.bones)?]));
    let named: Vec<&String> = named.collect();
    Appearance {
        hidden_nodes: (0..=u16::MAX)
            .zip(&info.bones)
            .filter(|(_, node)| named.contains(node))
            .map(|(index, _)| index)
            .collect(),
        prompt: kind.prompt.as_deref().map(Into::into),
        health: kind.health.map(|most| Health { left: most, most }),
        tint: tint_bytes(&kind.tint),
        worn,
        ..Appearance::default()
    }
}

pub(crate) fn build_tags(tags: &[Name]) -> Vec<String> {
    tags.iter().filter_map(build_label).collect()
}

/// Checks a name or a tag by which scripts are to find something.
pub(crate) fn build_label(Name { text, span, .. }: &Name) -> Option<String> {
    let is_fit = (1..=MOST_LABEL_CHARS).contains(&text.trim().chars().count());
    if is_fit { Some(text.trim().into()) } else { span.expected("from 1 to 100 characters") }
}

pub(crate) fn tint_bytes(tint: &format::Tint) -> Option<[u8; 3]> {
    let colour = tint.colour.as_ref()?;
    Some([1, 3, 5].map(|at| u8::from_str_radix(&colour[at..at + 2], 16).unwrap_or_default()))
}

fn build_field(field: &Named<Either<Scalar, format::Field>>) -> Option<FieldDef> {
    let (default, audience) = match field.value.as_ref()? {
        Either::First(default) => (default, format::Audience::DEFAULT),
        Either::Second(table) => (table.default.as_ref()?, *table.audience),
    };
    Some(FieldDef {
        name: field.name.clone(),
        default: match default {
            Scalar::Number(number) => FieldValue::Number(*number),
            Scalar::Text(text) => FieldValue::Text(text.as_str().into()),
            Scalar::Flag(flag) => FieldValue::Flag(*flag),
        },
        audience: match audience {
            format::Audience::Everyone => Audience::Everyone,
            format::Audience::Party => Audience::Party,
            format::Audience::Owner => Audience::Owner,
        },
    })
}
