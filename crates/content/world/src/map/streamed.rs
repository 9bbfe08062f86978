//! Keeps heavy collision meshes out of the level that a page waits for. The page fetches those that are near its player.

use std::collections::{BTreeMap, HashMap, HashSet};

use glam::{DVec3, Vec3};
use holm_import::split_by_place;
use holm_protocol::{ColliderData, LevelData, MeshData, encode};

use crate::assets::Assets;
use crate::scene::StreamedMesh;

/// A level brings at most this many triangles of scenery that stands still.
const MOST_AT_ONCE: usize = 60_000;
/// A page prepares a mesh of this many triangles well within a frame.
const MOST_IN_A_PIECE: usize = 4096;
/// A mesh stays whole if its copies would come to more colliders than this.
const MOST_COLLIDERS: usize = 16_384;
/// The copies of a mesh that has more than this many share one box.
const MOST_BOXES: usize = 16;

/// Cuts the heaviest meshes into pieces, for the server and the page alike. Returns the meshes to be streamed.
pub(super) fn cut(data: &mut LevelData) -> Vec<u32> {
    let of_entities = data.kinds.iter().filter_map(|kind| kind.solid.as_ref()).chain(&data.parts).map(|it| it.mesh);
    let moving: HashSet<_> = of_entities.chain(data.platforms.iter().map(|it| it.collider.mesh)).flatten().collect();
    let mut copies: BTreeMap<u32, usize> = BTreeMap::new();
    for mesh in data.colliders.iter().filter_map(|collider| collider.mesh).filter(|mesh| !moving.contains(mesh)) {
        *copies.entry(mesh).or_default() += 1;
    }
    let mut by_size: Vec<(usize, u32)> =
        copies.keys().map(|mesh| (data.meshes[*mesh as usize].triangles.len(), *mesh)).collect();
    by_size.sort_unstable();
    let (mut total, mut pieces_of) = (0, BTreeMap::new());
    for (size, mesh) in by_size {
        total += size;
        if total <= MOST_AT_ONCE {
            continue;
        }
        let whole = std::mem::take(&mut data.meshes[mesh as usize]);
        let most = MOST_IN_A_PIECE.max(size * copies[&mesh] / MOST_COLLIDERS * 2);
        let groups = split_by_place(&whole.triangles, |vertex| whole.vertices[vertex as usize], most);
        let first = data.meshes.len() as u32;
        data.meshes.extend(groups.iter().map(|triangles| piece_of(&whole, triangles)));
        pieces_of.insert(mesh, first..data.meshes.len() as u32);
    }
    let spell_out = |collider: &ColliderData| match collider.mesh.and_then(|mesh| pieces_of.get(&mesh)) {
        Some(pieces) => pieces.clone().map(|mesh| ColliderData { mesh: Some(mesh), ..*collider }).collect(),
        None => vec![*collider],
    };
    data.colliders = data.colliders.iter().flat_map(spell_out).collect();
    pieces_of.into_values().flatten().collect()
}

/// Takes these meshes out of a level, and serves each as a file.
pub(super) fn take_out(data: &mut LevelData, meshes: &[u32], assets: &mut Assets) -> Vec<StreamedMesh> {
    let mut users: HashMap<Option<u32>, Vec<&ColliderData>> = HashMap::new();
    for collider in data.colliders.iter().filter(|_| !meshes.is_empty()) {
        users.entry(collider.mesh).or_default().push(collider);
    }
    let mut streamed = Vec::new();
    for &index in meshes {
        let mesh = std::mem::take(&mut data.meshes[index as usize]);
        let [low, high] =
            mesh.vertices.iter().fold([Vec3::MAX, Vec3::MIN], |[low, high], it| [low.min(*it), high.max(*it)]);
        let corners =
            [0, 1, 2, 3, 4, 5, 6, 7].map(|bits| Vec3::select([1, 2, 4].map(|bit| bits & bit > 0).into(), high, low));
        let bound = |copies: &[&ColliderData]| {
            let points = || copies.iter().flat_map(|it| corners.map(|corner| it.placement.to_world(corner)));
            [
                points().fold(DVec3::MAX, DVec3::min).floor().to_array(),
                points().fold(DVec3::MIN, DVec3::max).ceil().to_array(),
            ]
        };
        let copies = &users[&Some(index)];
        streamed.push(StreamedMesh {
            index,
            triangles: mesh.triangles.len(),
            boxes: copies.chunks(if copies.len() > MOST_BOXES { copies.len() } else { 1 }).map(bound).collect(),
            url: assets.serve("mesh", "application/octet-stream", encode(&mesh)),
        });
    }
    streamed
}

fn piece_of(whole: &MeshData, triangles: &[[u32; 3]]) -> MeshData {
    let (mut vertices, mut places) = (Vec::new(), HashMap::new());
    let mut place_of = |vertex: u32| {
        let position = whole.vertices[vertex as usize];
        *places.entry(position.to_array().map(f32::to_bits)).or_insert_with(|| {
            vertices.push(position);
            vertices.len() as u32 - 1
        })
    };
    let triangles = triangles.iter().map(|corners| corners.map(&mut place_of)).collect();
    MeshData { vertices, triangles, is_convex: false }
}
