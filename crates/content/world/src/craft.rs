//! What makes a kind a ship, a gun or a tumbling block.

use glam::{Vec2, Vec3};
use holm_engine::GunDef;
use holm_protocol::{GunData, ShipData};
use holm_sim::{Deck, Directions, Hull, Movement, ballistics};

use crate::reader::Table;
use crate::scene;

/// The moments of a ball's flight that have effects and a sound, in the order of `Guns` in `web/src/scene.ts`.
const MOMENTS: [&str; 4] = ["fire", "water", "land", "body"];

pub(crate) fn read_ship(table: &Table, movement: &mut Movement) -> ShipData {
    let (length, beam) =
        (table.number("length", 2.0..=60.0).unwrap_or(14.0), table.number("beam", 1.0..=20.0).unwrap_or(5.0));
    movement.speed = Directions::all(table.number("speed", 0.1..=40.0).unwrap_or(12.0));
    movement.acceleration = Directions::all(table.number("acceleration", 0.01..=100.0).unwrap_or(2.5));
    let turn = table.number("turn", 1.0..=180.0).unwrap_or(32.0).to_radians();
    (movement.radius, movement.hull) = (beam / 2.0, Some(Hull { length, turn }));
    let size = table
        .get("deck")
        .and_then(|it| it.numbers(0.5..=60.0, "[3, 10]"))
        .map_or(Vec2::new(beam, length) * 0.7, Vec2::from);
    if beam > length {
        table.report::<()>("this ship's `beam` is more than its `length`", "the beam is its width");
    } else if size.cmpgt(Vec2::new(beam, length)).any() {
        table.report::<()>(
            "this `deck` is larger than the hull",
            format!("it is [x, z], and at most [{beam}, {length}]"),
        );
    }
    let deck = Deck { half_size: size / 2.0, height: table.number("deck_height", 0.0..=20.0).unwrap_or(1.3) };
    ShipData { deck, helm: -deck.half_size.y }
}

/// `effects` and `sounds` are the names of the world's.
pub(crate) fn read_guns(
    table: &Table,
    ship: Option<&ShipData>,
    [effects, sounds]: [&[&str]; 2],
) -> (GunData, GunDef, scene::Guns) {
    let data = GunData {
        balls: table.whole("balls", 1..=32).unwrap_or(if ship.is_some() { 5 } else { 1 }) as u8,
        speed: table.number("speed", 5.0..=2000.0).unwrap_or(55.0),
        reload: table.number("reload", 0.05..=600.0).unwrap_or(3.0),
        arc: table.number("arc", 0.0..=180.0).unwrap_or(if ship.is_some() { 40.0 } else { 180.0 }).to_radians(),
        elevation: [-0.6, table.number("elevation", 0.0..=85.0).unwrap_or(40.0).to_radians()],
        height: table.number("height", 0.0..=50.0).unwrap_or(ship.map_or(1.5, |ship| ship.deck.height + 0.3)),
        spacing: table.number("spacing", 0.0..=20.0).unwrap_or(1.5),
    };
    let def = GunDef {
        damage: table.number("damage", 0.0..=1e9).unwrap_or(10.0),
        range: table.number("range", 1.0..=1000.0).unwrap_or(120.0),
        scatter: table.number("scatter", 0.0..=45.0).unwrap_or(1.5).to_radians(),
        flees_below: table.number("flee_below", 0.0..=1.0).unwrap_or(0.0),
    };
    let furthest = data.speed.powi(2) / ballistics::GRAVITY;
    if let Some(range) = table.get("range").filter(|_| def.range > furthest) {
        range.warn(format!("at this `speed` a ball flies {furthest:.0} m at most"), "raise `speed`, or lower `range`");
    }
    let named = |key, what, names: &[&str]| {
        let table = table.table(key);
        MOMENTS.map(|moment| {
            let listed = table
                .as_ref()
                .and_then(|it| it.get(moment))
                .map(|it| it.items().unwrap_or(vec![it]))
                .unwrap_or_default();
            listed.iter().filter_map(|value| Some(names[value.choice(what, names)?].to_owned())).collect()
        })
    };
    (
        data,
        def,
        scene::Guns {
            reload: data.reload,
            effects: named("effects", "effect", effects),
            sounds: named("sounds", "sound", sounds),
        },
    )
}

pub(crate) fn read_block(kind: &Table, movement: &mut Movement) -> Option<Vec3> {
    let size = Vec3::from(kind.get("block")?.spread(0.1..=20.0, "[2, 1, 1]")?);
    (movement.height, movement.radius) = (size.y, size.x.max(size.z) / 2.0);
    Some(size)
}
