//! One `maps/*.toml`.

mod areas;
mod chart;
mod locations;
mod markers;
mod parts;
mod places;
mod platforms;
mod prefabs;
mod props;
mod rooms;
mod scatter;
mod scenery;
mod side;
mod signs;
mod spawns;
mod streamed;
mod template;
mod weight;

use std::sync::Arc;

use glam::Vec3Swizzles;
use holm_engine::{Day, MAX_BODIES, MAX_SPAWNED, MapDef, Region, most_spawned};
use holm_format::{self as format, Either, Span};
use holm_protocol::{Level, LevelData, MAX_ENTITIES, encode};
use holm_sim::Space;
use rand::SeedableRng;
use rand_pcg::Pcg32;

pub(crate) use self::areas::Area;
use self::places::Ground;
pub(crate) use self::prefabs::Prefabs;
use self::props::Props;
use self::spawns::Spawn;
pub(crate) use self::spawns::check_room;
pub use self::weight::MapCost;
use self::weight::Weight;
use crate::assets::{Assets, hash};
use crate::scene::{self, Scene};
use crate::scripts::Scripts;
use crate::{Common, WorldMap, lighten};

const _: () = assert!((format::MAX_PLAYERS as usize) < MAX_ENTITIES);
/// How far below everything solid a fall ends, in metres.
const FALL_METRES: f64 = 60.0;

/// A map, with what is still needed to join it to the others.
pub(crate) struct Draft {
    pub(crate) map: WorldMap,
    pub(crate) areas: Vec<Area>,
    /// The map's collision space, with all its locations loaded.
    pub(crate) whole: Space,
    /// The scripts to run, in order.
    pub(crate) entries: Vec<String>,
    /// As in the script's catalogue.
    pub(crate) part_nodes: Vec<Vec<String>>,
    pub(crate) part_models: Vec<Option<usize>>,
    pub(crate) sign_names: Vec<String>,
}

impl Draft {
    /// The name and the tags of each piece of scenery and each spawn.
    pub(crate) fn labels(&self) -> impl Iterator<Item = (&String, &[String])> {
        let def = &self.map.def;
        let spawns = def.spawns.iter().chain(def.locations.iter().flat_map(|location| &location.spawns));
        def.parts.iter().map(|part| (&part.name, &*part.tags)).chain(spawns.map(|spawn| (&spawn.name, &*spawn.tags)))
    }
}

pub(crate) fn build(
    id: &str,
    map: &format::Map,
    common: &Common,
    assets: &mut Assets,
    scripts: &mut Scripts,
) -> Option<Draft> {
    let mut weight = Weight::default();
    let (terrain, terrain_look) =
        map.terrain.as_ref().and_then(|it| scenery::build_terrain(it, assets, &mut weight)).unzip();
    let is_terrain_whole = map.terrain.is_written() == terrain.is_some();
    let sea = map.sea.as_ref().map(scenery::build_sea);
    let (side, floor) = side::build(map, assets, &mut weight).unzip();
    let (terrain, side_length) = (terrain.or(floor.flatten()), side.as_ref().map(|side| side.length));
    let ground = Ground::new(terrain.as_ref().and_then(|terrain| terrain.terrain().ok()), side_length, sea.is_some());
    let expanded = (!map.prefab.is_empty()).then(|| prefabs::expand(map, &common.prefabs, &ground));
    let contents = expanded.as_ref().unwrap_or(&map.contents);
    let mut props = Props::of_map(map, contents, common.kinds.meshes.clone(), &ground, assets);
    for part in &mut props.parts.defs {
        part.kind = common.kinds.scenery();
    }
    let mut spawns = spawns::build(contents, common, &ground);
    let mut areas = areas::build(contents, &ground, &common.maps);

    let own_script = map.script.as_ref().and_then(|file| scripts.add_named(file));
    let entries: Vec<String> = common.script.iter().cloned().chain(own_script).collect();
    let sounds: Vec<&str> = common.shared_scene.sounds.keys().map(String::as_str).collect();
    let ambience = map.ambience.iter().filter_map(|it| scenery::build_ambience(it, &ground, &sounds)).collect();
    let has_chart = *map.chart && !ground.is_side_view();
    let view_distance = *map.view_distance;
    let sky = scenery::build_sky(&map.sky, ground.is_side_view(), assets);
    let signs = signs::build(&map.sign, &ground, assets);
    let sign_names: Vec<String> = signs.iter().map(|sign| sign.name.clone()).filter(|name| !name.is_empty()).collect();
    let camera = scenery::build_camera(map, &ground);

    let kinds = &common.kinds.list;
    let mut data = LevelData {
        tick_rate: common.tick_rate,
        ticks_per_snapshot: common.ticks_per_snapshot,
        kinds: kinds.iter().map(|kind| kind.data.clone()).collect(),
        terrain,
        side_length,
        has_sea: sea.is_some(),
        ledges: std::mem::take(&mut props.ledges),
        meshes: std::mem::take(&mut props.meshes),
        colliders: std::mem::take(&mut props.colliders),
        platforms: std::mem::take(&mut props.platforms),
        parts: std::mem::take(&mut props.parts.solids),
        players_collide: *map.players_collide,
    };
    if is_terrain_whole && data.terrain.is_none() && !props.has_any_entry && sea.is_none() && !map.location.is_written()
    {
        map.span.report(
            "this map has nothing to stand on",
            "add `terrain = { size = [200, 200] }`, a [[prop]] or a [[box]]",
        );
        return None;
    }
    let streamed_meshes = streamed::cut(&mut data);
    let level = match Level::new(&data) {
        Ok(level) => level,
        Err(error) => {
            map.span.report(error.to_string(), "is a platform's model empty, or a model scaled hugely?");
            return None;
        }
    };
    let mut whole = level.space.clone();
    props.parts.add_to(&mut whole, &level);
    let unstreamed = whole.clone();
    let locations = locations::build(&map.location, (&ground, &mut whole), view_distance, common, assets, &mut areas);
    for it in &props.layouts {
        markers::read(it, &whole, common, &mut spawns, &mut areas);
    }
    areas::check(&map.span, &mut areas);

    let marked = spawns.extract_if(.., |spawn| spawn.def.kind == common.kinds.player).collect();
    let starts = find_starts(map, marked, &areas, &ground);
    let spawned = spawns.iter().fold(props.parts.defs.len(), |sum: usize, spawn| sum.saturating_add(spawn.def.count));
    if spawned > MAX_SPAWNED {
        map.span.report("a map spawns at most 50,000 things", "lower the counts");
        return None;
    } else if spawned > most_spawned(*map.max_players as usize) {
        map.span.report(
            "a map holds at most 65,536 players and spawned things together",
            "lower `max_players` or the counts",
        );
        return None;
    }
    let is_body = |spawn: &&Spawn| kinds[usize::from(spawn.def.kind)].def.rigid.is_some_and(|rigid| !rigid.is_block);
    if spawns.iter().filter(is_body).map(|spawn| spawn.def.count).sum::<usize>() > MAX_BODIES {
        map.span.report("a map holds at most 10,000 bodies", "lower the counts");
    }
    let is_ship = |spawn: &&Spawn| kinds[usize::from(spawn.def.kind)].is_ship();
    for Spawn { span, def } in spawns.iter().chain(locations.iter().flat_map(|it| &it.spawns)).filter(is_ship) {
        if sea.is_none() {
            span.report("this spawns a ship in a map with no sea", "add `sea = {}`");
        } else if !def.region.has_water(
            &whole,
            &level.kinds[usize::from(def.kind)].movement,
            &mut Pcg32::seed_from_u64(0),
        ) {
            span.report("this spawns a ship on dry land", "move it to open water, or widen its `radius`");
        }
    }
    // Spawns are checked only if everything loaded, since missing ground may just be due to an unreadable model or heightmap.
    if props.are_whole && is_terrain_whole {
        let body = |kind: u16| (&whole, &level.kinds[usize::from(kind)].movement);
        let of_players =
            starts.iter().map(|(region, span)| check_room("players start", region, body(common.kinds.player), span));
        let walkers = spawns.iter().chain(locations.iter().flat_map(|it| &it.spawns)).filter(|spawn| {
            let kind = &kinds[usize::from(spawn.def.kind)];
            !kind.def.floats && kind.def.rigid.is_none() && !kind.def.is_fixture && !kind.is_ship()
        });
        let of_others = walkers.map(|Spawn { def, span }| check_room("this spawns", &def.region, body(def.kind), span));
        for problem in of_players.chain(of_others).flatten() {
            map.span.source().add(problem);
        }
    }

    let start = ground.place(starts[0].0.centre, starts[0].0.height);
    if map.fall_height.is_some_and(|height| f64::from(height) >= start.y) {
        map.fall_height.span.report("players start below this, and would fall for ever", "lower it");
    }
    let mut counts = vec![0; kinds.len()];
    for spawn in &spawns {
        counts[usize::from(spawn.def.kind)] += spawn.def.count;
    }
    counts[usize::from(common.kinds.player)] += 1;
    for (drawn, model) in props.drawn.iter().zip(&props.models) {
        weight.add_props(model.as_deref(), drawn, start, sky.fog);
    }
    weight.add_parts(&props.parts.models);
    for spawn in &spawns {
        let share_in_view = (view_distance / spawn.def.region.reach()).powi(2).min(1.0) / 2.0;
        weight.add_copies(
            kinds[usize::from(spawn.def.kind)].model_in(side.is_some()),
            spawn.def.count as f64 * f64::from(share_in_view),
        );
    }
    weight.add_copies(kinds[usize::from(common.kinds.player)].model_in(side.is_some()), 1.0);

    let base_chart = chart::extent(&level.space, &props)
        .filter(|_| has_chart || sea.is_some())
        .map(|(centre, size)| chart::draw(&unstreamed, centre, size, "", assets));
    let (location_defs, (location_looks, charts)): (Vec<_>, (_, Vec<_>)) =
        locations.into_iter().map(|it| (it.def, (it.look, it.chart))).unzip();
    let day = sky.day.map_or(Day::ENDLESS, |[seconds, hour]| Day { seconds: seconds.into(), first_hour: hour.into() });
    let (part_nodes, part_models) = props.parts.nodes();
    let has_rooms = sky.indoors < 1.0 && !ground.is_side_view();
    let mut scene = Scene {
        streamed_meshes: streamed::take_out(&mut data, &streamed_meshes, assets),
        lighter: scene::Lighter::default(),
        rooms: if has_rooms { rooms::find(&props.covers, &unstreamed) } else { Vec::new() },
        lights: props.lights,
        scattered: props.scattered,
        signs,
        sea,
        ambience,
        locations: location_looks,
        charts: base_chart.into_iter().chain(charts).collect(),
        has_chart,
        start: start.to_array(),
        sky,
        camera,
        view_distance,
        side,
        terrain: terrain_look,
        expected: (0..kinds.len())
            .filter(|it| {
                counts[*it] > 0 || (!kinds[*it].info.is_scenery && scripts.mentions(&entries, &kinds[*it].info.id))
            })
            .collect(),
        props: props.drawn,
        platforms: props.drawn_platforms,
        parts: props.parts.drawn,
        portals: areas.iter().filter_map(scene::Portal::of).collect(),
        shared_scene: &common.shared_scene,
    };
    let (lighter, sizes) = lighten::lighten(&scene, assets);
    scene.lighter = lighter;
    let cost = weight.judge(sizes, map.span.source());
    let def = MapDef {
        locations: location_defs.into(),
        day,
        floor: map.fall_height.map_or_else(|| whole.lowest() - FALL_METRES, f64::from),
        parts: props.parts.defs,
        level: Arc::new(level),
        kinds: kinds.iter().map(|kind| kind.def.clone()).collect(),
        player_kind: common.kinds.player,
        starts: starts.into_iter().map(|(region, _)| region).collect(),
        spawns: spawns.into_iter().map(|spawn| spawn.def).collect(),
        areas: areas.iter().map(|area| area.def.clone()).collect(),
        actions: common.actions.clone(),
        view_distance,
        bandwidth: *map.bandwidth,
        max_players: *map.max_players as usize,
    };
    let rules = {
        let labels: Vec<_> = def.parts.iter().map(|it| (&it.name, &it.tags)).collect();
        // A script is told where the areas that it can find are.
        let found = |area: &Area| !entries.is_empty() && (!area.def.name.is_empty() || !area.tags.is_empty());
        let areas: Vec<_> =
            areas.iter().map(|it| (&it.def.name, &it.tags, found(it).then(|| it.position.xz()))).collect();
        let locations: Vec<_> =
            scene.locations.iter().zip(&*def.locations).map(|(it, def)| (&it.url, it.at, &def.spawns)).collect();
        let kinds = (&data.kinds, data.side_length, data.has_sea, def.max_players, *map.instances as u8);
        hash(
            format!(
                "{labels:?} {areas:?} {locations:?} {kinds:?} {entries:?} {sign_names:?} {part_nodes:?} {part_models:?}"
            )
            .as_bytes(),
        )
    };
    let map = WorldMap {
        cost,
        rules,
        id: id.into(),
        is_open: *map.open,
        wait_for_return: map.wait_for_return.map(|seconds| std::time::Duration::from_secs(seconds.into())),
        instances: *map.instances,
        def: Arc::new(def),
        script: None,
        area_positions: areas.iter().map(|area| area.position).collect(),
        level_url: assets.serve("level", "application/octet-stream", encode(&data)),
        scene_url: assets.serve_json(&scene),
    };
    Some(Draft { map, areas, entries, whole, part_nodes, part_models, sign_names })
}

/// Returns where players arrive: at the map's `start`, or else at the spawns of players that its models have `marked`.
fn find_starts(map: &format::Map, marked: Vec<Spawn>, areas: &[Area], ground: &Ground) -> Vec<(Region, Span)> {
    let usual = Region { radius: 2.0, yaw: Some(ground.usual_yaw()), ..Region::default() };
    let written = match map.start.as_ref() {
        Some(Either::First(name)) => {
            let names: Vec<&str> = areas.iter().map(|area| area.def.name.as_str()).collect();
            name.find_in(&names).map(|index| areas[index].def.region)
        }
        Some(Either::Second(region)) => Some(ground.region(region, usual)),
        None => None,
    };
    match written {
        Some(region) => vec![(region, map.start.span.clone())],
        None if marked.is_empty() => vec![(usual, map.span.clone())],
        None => marked.into_iter().map(|spawn| (spawn.def.region, spawn.span)).collect(),
    }
}
