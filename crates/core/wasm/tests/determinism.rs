//! The committed wasm and the native build must agree to the last bit, or every walker would be corrected.

use std::f32::consts::PI;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use glam::DVec3;
use holm_engine::{Encoder, GlideTarget, Handle, Map, Region, SharedSurveys, SnapshotPlans};
use holm_protocol::{ClientMessage, Tick, decode};
use holm_sim::{Body, Movement, Support};
use holm_wasm::Core;
use holm_world::{Folder, World};
use rand::{RngExt, SeedableRng};

/// Ladders, belts, ice, a trampoline, a pool, a boost, a ramp and things that move, all close to the start.
const YARD: &str = "terrain.size = 40
start = { radius = 0 }
spawn = { kind = 'ramp', around = [-8, -8] }
platform = { at = [8, 0.5, -8], size = [5, 0.3, 5], swing = { length = 3, tilts = true } }
box = [
  { name = 'door', at = [0, 5], size = [5, 0.3, 5] },
  { at = [6, 0], size = [1, 4, 6], surface = 'ladder' },
  { at = [-5, 0], size = [3, 0.1, 9], surface = 'conveyor', yaw = 20 },
  { at = [0, -5], size = [6, 0.1, 4], surface = 'ice' },
  { at = [-7, 8], size = [3, 0.2, 3], surface = 'trampoline' },
  { at = [9, 9], size = [6, 2, 6], surface = 'water' },
  { at = [0, -11], size = [4, 0.05, 2], surface = 'boost' },
]";
const KINDS: &str =
    "kinds = { kart.vehicle = {}, copter.vehicle.flies = true, ramp = { solid = 'wedge', size = [5, 1.5, 5] } }";

#[test]
fn the_committed_wasm_and_the_native_build_reach_identical_state() {
    let world =
        World::load(&Folder::Disk(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../worlds/isles"))).unwrap();
    // The first half stays among the stairs and walls of the lookout; the second roams the hills.
    let goal = |tick| if tick < 50_000 { [-11.0, 8.0] } else { [70.0, -195.0] };
    let bodies = compare(&world, 100_000, goal, |_, _, _| {});
    let is_touching =
        |body: &&Body| body.walk_state().is_some_and(|state| state.wall.is_some()) || body.support == Support::Collider;
    assert!(bodies.iter().filter(is_touching).count() > 5000);
}

#[test]
fn they_agree_on_surfaces_glides_flight_and_vehicles() {
    let files =
        [("world.toml", KINDS), ("maps/yard.toml", YARD)].map(|(path, text)| (path.to_owned(), text.as_bytes()));
    let world = World::load(&Folder::Memory(files.into())).unwrap();
    let goal =
        |tick: usize| [[9.0, 9.0], [6.0, 0.0], [-7.0, 8.0], [-8.0, -8.0], [8.0, -8.0], [0.0, 5.0]][tick / 400 % 6];
    for way in ["walk", "fly", "kart", "copter"] {
        let bodies = compare(&world, 12_000, goal, |map, player, tick| match (tick, way) {
            (0, "walk") => {}
            (0, "fly") => {
                let movement = Movement { flies: true, ..*map.entity(player).unwrap().movement };
                map.entity_mut(player).unwrap().set_movement(movement);
            }
            (0, _) => {
                let vehicle = map.spawn(u16::from(way == "copter"), String::new(), Region::default()).unwrap();
                map.entity_mut(player).unwrap().board(vehicle, None).unwrap();
            }
            (tick, _) if tick % 200 == 199 => {
                let (door, phase) = (map.queries().find("door").unwrap(), tick as f64);
                let mut door = map.mover(door).unwrap();
                door.glide(
                    GlideTarget::Position(DVec3::new(3.0 * phase.sin(), 0.2 + phase.cos().abs(), 5.0)),
                    2.0,
                    true,
                )
                .unwrap();
                door.glide(GlideTarget::Rotation(DVec3::new(0.0, phase % 170.0, 5.0)), 3.0, false).unwrap();
            }
            _ => {}
        });
        let has = |support| bodies.iter().any(|body| body.support == support);
        assert!(
            has(Support::Collider) && has(Support::Aloft) == (way != "kart") && has(Support::Water) == (way == "walk"),
            "{way}"
        );
    }
}

/// Plays with random controls that make for `goal`, and requires both builds to predict every tick alike, and as the server has it.
/// Returns the body that the player moves, after each tick.
fn compare(
    world: &World,
    count: usize,
    goal: impl Fn(usize) -> [f64; 2],
    mut direct: impl FnMut(&mut Map, Handle, usize),
) -> Vec<Body> {
    let (start, mut random) = (&world.maps[world.start], rand_pcg::Pcg32::seed_from_u64(1));
    let level = &world.assets[&start.level_url].bytes;
    let (mut map, mut core) = (Map::new(Arc::clone(&start.def), 1, Tick(0)), Core::new());
    let player = map.join("Ann".into()).unwrap();
    core.load(level).unwrap();
    core.enter(0.0);
    let (mut frozen, mut encoder) = (map.clients().freeze(), Encoder::new(SharedSurveys::default()));

    let (mut ticks, mut rows, mut bodies, mut lift) = (Vec::new(), Vec::new(), Vec::new(), 0.0f32);
    let mut steering = (0.0f32, 0.0f32, false, 0.0f32, 0.0f32, 0.0f32);
    for tick in 0..count {
        let (now, mut frame) = (tick as f64 / 60.0, Vec::new());
        map.step();
        direct(&mut map, player, tick);
        if tick % 3 == 0 {
            let mut plans = SnapshotPlans::default();
            map.clients().plan_snapshot(player, &mut plans);
            map.clients().freeze_into(&mut frozen);
            encoder.encode(&frozen, &plans, |_, bytes| frame.extend_from_slice(bytes));
        }
        let moved = map.entity(player).unwrap().carrier.unwrap_or(player);
        let body = *bodies.push_mut(*map.entity(moved).unwrap().body);
        if tick % 40 == 0 {
            let goal = goal(tick);
            lift = random.random_range(-1.0..0.7);
            let bearing = ((goal[0] - body.position.x) as f32).atan2((goal[1] - body.position.z) as f32);
            let yaw = bearing + random.random_range(-PI..PI) * 0.6;
            steering =
                (random.random_range(-0.2..1.0), random.random_range(-1.0..1.0), random.random(), yaw, 0.3, -0.2);
        }
        let jumps = random.random_ratio(1, 90);
        core.receive(now, &frame).unwrap();
        core.steer(steering.0, steering.1, steering.2, steering.3, steering.4, steering.5);
        core.lift(lift);
        if jumps {
            core.jump();
        }
        core.update(now);
        while let Some(sent) = core.poll_frame() {
            match decode(&sent).unwrap() {
                ClientMessage::Input(input) => map.clients().receive(player, &input),
                ClientMessage::Act(act) => map.clients().receive_act(player, act),
                _ => {}
            }
        }
        core.draw();
        rows.extend(core.rows()[..12].iter().flat_map(|number| number.to_le_bytes()));
        ticks.push((now, frame, steering, lift, jumps));
    }

    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("level"), level).unwrap();
    fs::write(folder.path().join("ticks.json"), serde_json::to_vec(&ticks).unwrap()).unwrap();
    let node = Command::new("node")
        .arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/replay.mjs"))
        .arg(folder.path())
        .output()
        .unwrap();
    assert!(node.status.success(), "{}", String::from_utf8_lossy(&node.stderr));
    assert_eq!(String::from_utf8_lossy(&node.stdout).trim(), "0", "the native server corrected the wasm client");
    let replayed = fs::read(folder.path().join("rows")).unwrap();
    let first_difference = rows.chunks(96).zip(replayed.chunks(96)).position(|(native, wasm)| native != wasm);
    assert_eq!((replayed.len(), first_difference), (rows.len(), None));
    bodies
}
