//! The committed wasm and the native build must agree to the last bit, or every walker would be corrected.

use std::f32::consts::PI;
use std::fs;
use std::path::Path;
use std::process::Command;

use holm_engine::{Encoder, Map, SharedSurveys, SnapshotPlans};
use holm_protocol::{ClientMessage, Tick, decode};
use holm_wasm::Core;
use holm_world::{Folder, World};
use rand::{RngExt, SeedableRng};

const TICKS: usize = 100_000;

#[test]
fn the_committed_wasm_and_the_native_build_reach_identical_state() {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let world = World::load(&Folder::Disk(here.join("../../../worlds/isles"))).unwrap();
    let (meadow, mut random) = (&world.maps[world.start], rand_pcg::Pcg32::seed_from_u64(1));
    let level = &world.assets[&meadow.level_url].bytes;
    let (mut map, mut core) = (Map::new(meadow.def.clone(), 1, Tick(0)), Core::new());
    let player = map.join("Ann".into()).unwrap();
    core.load(level).unwrap();
    core.enter(0.0);
    let (mut frozen, mut encoder) = (map.clients().freeze(), Encoder::new(SharedSurveys::default()));

    let (mut ticks, mut rows, mut touches) = (Vec::new(), Vec::new(), 0);
    let mut steering = (0.0f32, 0.0f32, false, 0.0f32, 0.0f32, 0.0f32);
    for tick in 0..TICKS {
        let (now, mut frame) = (tick as f64 / 60.0, Vec::new());
        map.step();
        if tick % 3 == 0 {
            let mut plans = SnapshotPlans::default();
            map.clients().plan_snapshot(player, &mut plans);
            map.clients().freeze_into(&mut frozen);
            encoder.encode(&frozen, &plans, |_, bytes| frame.extend_from_slice(bytes));
        }
        let body = *map.entity(player).unwrap().body;
        touches += usize::from(
            body.walk_state().is_some_and(|state| state.wall.is_some()) || body.support == holm_sim::Support::Collider,
        );
        if tick % 40 == 0 {
            // The first half stays among the stairs and walls of the lookout; the second roams the hills.
            let goal = if tick < TICKS / 2 { [-11.0, 8.0] } else { [70.0, -195.0] };
            let bearing = ((goal[0] - body.position.x) as f32).atan2((goal[1] - body.position.z) as f32);
            let yaw = bearing + random.random_range(-PI..PI) * 0.6;
            steering =
                (random.random_range(-0.2..1.0), random.random_range(-1.0..1.0), random.random(), yaw, 0.3, -0.2);
        }
        let jumps = random.random_ratio(1, 90);
        core.receive(now, &frame).unwrap();
        core.steer(steering.0, steering.1, steering.2, steering.3, steering.4, steering.5);
        if jumps {
            core.jump();
        }
        core.update(now);
        while let Some(sent) = core.poll_frame() {
            if let ClientMessage::Input(input) = decode(&sent).unwrap() {
                map.clients().receive(player, &input);
            }
        }
        core.draw();
        rows.extend(core.rows()[..12].iter().flat_map(|number| number.to_le_bytes()));
        ticks.push((now, frame, steering, jumps));
    }
    assert!(touches > 5000, "only {touches} ticks touched a prop");

    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("level"), level).unwrap();
    fs::write(folder.path().join("ticks.json"), serde_json::to_vec(&ticks).unwrap()).unwrap();
    let node = Command::new("node").arg(here.join("tests/replay.mjs")).arg(folder.path()).output().unwrap();
    assert!(node.status.success(), "{}", String::from_utf8_lossy(&node.stderr));
    assert_eq!(String::from_utf8_lossy(&node.stdout).trim(), "0", "the native server corrected the wasm client");
    let replayed = fs::read(folder.path().join("rows")).unwrap();
    let first_difference = rows.chunks(96).zip(replayed.chunks(96)).position(|(native, wasm)| native != wasm);
    assert_eq!((replayed.len(), first_difference), (rows.len(), None));
}
