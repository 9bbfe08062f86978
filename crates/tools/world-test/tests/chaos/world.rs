//! The world that a storm is played in.

use std::collections::BTreeMap;

use glam::DVec2;
use holm_world::{Folder, World};

use crate::storm::Fault;

pub(crate) const TOP_SPEED: f64 = 8.0;
pub(crate) const RADIUS: f64 = 0.3;
pub(crate) const HOME: DVec2 = DVec2::new(-3.0, -3.0);
/// The centre and size of each, in every map.
pub(crate) const WALLS: [(DVec2, DVec2); 3] = [
    (DVec2::new(0.0, 4.0), DVec2::new(8.0, 0.1)),
    (DVec2::new(4.0, 2.0), DVec2::new(0.1, 4.0)),
    (DVec2::new(3.0, -4.0), DVec2::new(2.0, 2.0)),
];
pub(crate) const PORTALS: [DVec2; 2] = [DVec2::new(-7.0, 0.0), DVec2::new(0.0, -8.0)];
pub(crate) const MAPS: [&str; 3] = ["field", "hall", "den"];
const SCRIPT: &str = include_str!("economy.ts");
const WORLD: &str = "
    start = 'field'
    script = 'main.ts'
    party_size = 3
    kinds.player = { fields.gold = 0, movement = { speed = 4, run = 2, radius = 0.3 } }
    kinds.crab = { movement = { speed = 1, run = 1 }, wander = { every = 2 } }
    actions.summon = { key = 'f' }
    data.party.coins = 0
    data.map.pot = 0
    data.world = { total = 0, made = 0, stock = 0, till = 0, board = { list_of = { name = '', score = 0 } } }
    collections.vaults.gold = 0
    leaderboards.earners.keep = 'sum'
    [data.player]
    gold = 0
    isInside = false
    earned = { list_of = 0 }
    bought = { list_of = 0 }
    prizes = { list_of = 0 }
    bag = { table_of = { count = 0, tags = { list_of = '' } } }";

/// The lines of the handler that is meant to be stopped.
pub(crate) fn burning_lines() -> std::ops::Range<u32> {
    let line_of = |text: &str| SCRIPT.lines().position(|line| line.contains(text)).unwrap() as u32 + 1;
    line_of("function burning")..line_of("let round =")
}

pub(crate) fn world(fault: Option<Fault>) -> World {
    let script = format!("const fault = '{}'; {SCRIPT}", fault.map(|fault| format!("{fault:?}")).unwrap_or_default());
    let mut files = BTreeMap::from([("world.toml".to_owned(), WORLD.to_owned()), ("main.ts".into(), script)]);
    for (index, more) in ["", "instances = 'when_full'\nmax_players = 2", "instances = 'per_party'"].iter().enumerate()
    {
        let mut map = format!(
            "{more}\nterrain.size = 24\nstart.radius = 2\nspawn = [{{ kind = 'crab', count = 3, around = [-5, 6], radius = 1 }}]\n"
        );
        for (centre, size) in WALLS {
            let [x, z, width, depth] = [centre.x, centre.y, size.x, size.y];
            map += &format!("[[box]]\nat = [{x}, {z}]\nsize = [{width}, 6, {depth}]\n");
        }
        for (step, place) in PORTALS.iter().enumerate() {
            map += &format!("[[portal]]\nto = '{}'\naround = {place}\n", MAPS[(index + step + 1) % MAPS.len()]);
        }
        files.insert(format!("maps/{}.toml", MAPS[index]), map);
    }
    let folder = Folder::Memory(files.into_iter().map(|(path, text)| (path, text.leak().as_bytes())).collect());
    World::load(&folder).unwrap_or_else(|problems| panic!("{problems}"))
}
