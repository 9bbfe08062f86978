use std::fs;

use glam::{DVec2, Vec2};
use holm_world::{Folder, Problems, World};
use serde_json::{Value, json};

use crate::{folder, scene};

/// A floor, and the given nodes. Mesh 0 is Blender's cube, which reaches 1 each way, and mesh 1 is the same with a material.
fn level(nodes: &[Value], prop: &str) -> Result<World, Problems> {
    let corners = (0..8).flat_map(|corner| [0, 1, 2].map(|axis| (corner >> axis & 1) as f32 * 2.0 - 1.0));
    let faces = [[0u16, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let indices = faces.into_iter().flat_map(|[a, b, c, d]| [a, b, c, a, c, d]).flat_map(u16::to_le_bytes);
    let floor = json!({ "name": "Floor", "mesh": 0, "translation": [0, -1, 0], "scale": [30, 1, 30] });
    let is_child = |index: usize| nodes.iter().any(|node| node["children"][0] == index);
    let document = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": (0..=nodes.len()).filter(|index| !is_child(*index)).collect::<Vec<_>>() }],
        "nodes": ([&[floor], nodes].concat()),
        "meshes": [
            { "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1 }] },
            { "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1, "material": 0 }] },
        ],
        "materials": [{}],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 8, "type": "VEC3" },
            { "bufferView": 0, "byteOffset": 96, "componentType": 5123, "count": 36, "type": "SCALAR" },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 168 }],
        "buffers": [{ "uri": "level.bin", "byteLength": 168 }],
    });
    let folder = folder("kinds.rabbit = {}", format!("[[prop]]\nmodel = 'level.gltf'\n{prop}"));
    fs::write(folder.path().join("level.gltf"), document.to_string()).unwrap();
    fs::write(folder.path().join("level.bin"), corners.flat_map(f32::to_le_bytes).chain(indices).collect::<Vec<_>>())
        .unwrap();
    World::load(&Folder::Disk(folder.path().into()))
}

#[test]
fn names_and_properties_mark_starts_spawns_areas_and_portals_where_the_prop_puts_them() {
    let nodes = [
        json!({ "name": "Spawn_Player", "translation": [1, 0, 0] }),
        json!({ "name": "spawn_player.001", "translation": [2, 0, 0] }),
        json!({ "name": "Empty", "translation": [0, 0, 5], "extras": { "spawn": "rabbit", "count": 3.0, "name": "Bun" } }),
        json!({ "name": "area-Pond.002", "mesh": 0, "translation": [10, 0, 0], "scale": [3, 2, 1] }),
        json!({ "name": "portal_meadow", "translation": [-10, 1, 0], "extras": { "arrive": "pond" } }),
        json!({ "name": "Area.001" }),
    ];
    let world = level(&nodes, "at = [100, 5, 0]\nyaw = 90").unwrap();
    let def = &world.maps[0].def;
    let near = |a: DVec2, x, z| a.distance(DVec2::new(x, z)) < 1e-3;
    assert!(def.starts.len() == 2 && near(def.starts[1].centre, 100.0, -2.0) && def.starts[0].yaw.unwrap().0 == 16_384);
    assert!(near(def.spawns[0].region.centre, 105.0, 0.0) && (def.spawns[0].count, &*def.spawns[0].name) == (3, "Bun"));
    let [pond, portal] = &def.areas[..] else { panic!("{:?}", def.areas) };
    assert!(
        pond.name == "Pond"
            && pond.region.size.distance(Vec2::new(6.0, 2.0)) < 1e-3
            && (pond.region.height.unwrap() - 5.0).abs() < 0.02
    );
    assert_eq!(
        [[100.0, 6.0, -12.9], [101.5, 6.0, -10.0], [100.0, 7.5, -10.0]].map(|at| pond.contains(at.into(), 0.0, 0.0)),
        [true, false, false]
    );
    assert_eq!(portal.portal.as_ref().unwrap().arrive.as_deref(), Some("pond"));
    assert_eq!(scene(&world)["props"][0]["hiddenNodes"], json!([4]), "a marker's mesh is not drawn");
}

#[test]
fn a_marker_that_means_nothing_is_named_and_can_be_switched_off() {
    let frame = [json!({ "name": "Portal_Frame", "mesh": 0, "translation": [9, 1, 9] })];
    let problems = level(&frame, "").err().unwrap().to_string();
    assert!(
        problems.contains("the node `Portal_Frame`: there is no map `Frame`") && problems.contains("markers = false")
    );
    assert_eq!(scene(&level(&frame, "markers = false").unwrap())["props"][0]["hiddenNodes"], json!([]));
}

#[test]
fn a_spawn_inside_a_pillar_is_an_error_and_inside_a_closed_hall_a_warning() {
    let inside = |half: f64| {
        level(
            &[
                json!({ "mesh": 0, "translation": [9, 3, 9], "scale": [-half, 3, half] }),
                json!({ "name": "spawn_rabbit", "translation": [9, 0.1, 9] }),
            ],
            "",
        )
    };
    assert!(inside(1.0).err().unwrap().to_string().contains("the node `spawn_rabbit`: this spawns inside a wall"));
    assert!(inside(5.0).unwrap().warnings.to_string().contains("inside a closed mesh"));
}

fn blocks(world: &World, x: f64) -> bool {
    let feet = glam::DVec3::new(x + 1.0, 0.0, 0.0);
    !holm_sim::Stepper::default().has_room(&world.maps[0].def.level.space, &holm_sim::Movement::CRISP, feet)
}

#[test]
fn godots_hints_make_solid_what_they_do_in_godot() {
    let nodes = [
        json!({ "name": "Wall-col", "mesh": 1, "translation": [5, 1, 0] }),
        json!({ "name": "Rock-convcol.001", "mesh": 1, "translation": [10, 1, 0] }),
        json!({ "name": "Barrier-colonly", "translation": [15, 1, 0] }),
        json!({ "name": "Ground-convcolonly", "mesh": 0, "translation": [0, -1, 0], "scale": [30, 1, 30] }),
        json!({ "name": "Protocol", "mesh": 1, "translation": [20, 1, 0] }),
    ];
    let world = level(&nodes, "").unwrap();
    assert_eq!([5.0, 10.0, 15.0, 20.0].map(|x| blocks(&world, x)), [true, true, true, false]);
    assert_eq!(scene(&world)["props"][0]["hiddenNodes"].as_array().unwrap().len(), 2);
}

#[test]
fn no_mesh_with_an_ordinary_name_vanishes_in_silence() {
    let nodes = [
        json!({ "name": "Area Rug", "mesh": 1, "translation": [5, 1, 0] }),
        json!({ "name": "Area_01", "children": [3] }),
        json!({ "name": "Wardrobe", "mesh": 1, "translation": [10, 1, 0] }),
    ];
    let world = level(&nodes, "").unwrap();
    assert!(blocks(&world, 5.0) && blocks(&world, 10.0) && world.warnings.0.is_empty());
    assert_eq!(scene(&world)["props"][0]["hiddenNodes"], json!([]));

    let world = level(&[json!({ "name": "Area_Rug", "mesh": 1, "translation": [5, 1, 0] })], "").unwrap();
    assert!(world.warnings.to_string().contains("markers = false"));
}
