//! What makes a kind a ship, a gun or a tumbling block.

use glam::{Vec2, Vec3};
use holm_engine::GunDef;
use holm_format as format;
use holm_protocol::{GunData, ShipData};
use holm_sim::{Deck, Directions, Hull, Movement, ballistics};

use crate::media::Media;
use crate::scene;

pub(crate) fn build_ship(ship: &format::Ship, movement: &mut Movement) -> ShipData {
    let (length, beam) = (*ship.length, *ship.beam);
    movement.speed = Directions::all(*ship.speed);
    movement.acceleration = Directions::all(*ship.acceleration);
    movement.radius = beam / 2.0;
    movement.hull = Some(Hull { length, turn: ship.turn.to_radians() });
    let size = ship.deck.map_or(Vec2::new(beam, length) * 0.7, Vec2::from);
    if beam > length {
        ship.span.report("this ship's `beam` is more than its `length`", "the beam is its width");
    } else if size.cmpgt(Vec2::new(beam, length)).any() {
        ship.span
            .report("this `deck` is larger than the hull", format!("it is [x, z], and at most [{beam}, {length}]"));
    }
    let deck = Deck { half_size: size / 2.0, height: *ship.deck_height };
    ShipData { deck, helm: -deck.half_size.y }
}

pub(crate) fn build_guns(
    guns: &format::Guns,
    ship: Option<&ShipData>,
    media: &Media,
) -> (GunData, GunDef, scene::Guns) {
    let data = GunData {
        balls: guns.balls.unwrap_or(if ship.is_some() { 5 } else { 1 }) as u8,
        speed: *guns.speed,
        reload: *guns.reload,
        arc: guns.arc.unwrap_or(if ship.is_some() { 40.0 } else { 180.0 }).to_radians(),
        elevation: [-0.6, guns.elevation.to_radians()],
        height: guns.height.unwrap_or(ship.map_or(1.5, |ship| ship.deck.height + 0.3)),
        spacing: *guns.spacing,
    };
    let def = GunDef {
        damage: *guns.damage,
        range: *guns.range,
        scatter: guns.scatter.to_radians(),
        flees_below: *guns.flee_below,
    };
    let furthest = data.speed.powi(2) / ballistics::GRAVITY;
    if guns.range.is_written() && def.range > furthest {
        let cause = format!("at this `speed` a ball flies {furthest:.0} m at most");
        guns.range.span.warn(cause, "raise `speed`, or lower `range`");
    }
    let look = scene::Guns {
        reload: data.reload,
        effects: find_moments(&guns.effects, "effect", media.effects.keys().collect()),
        sounds: find_moments(&guns.sounds, "sound", media.sounds.keys().collect()),
    };
    (data, def, look)
}

/// The moments are in the order of `Guns` in `web/src/scene.ts`.
fn find_moments(moments: &format::Moments, what: &str, names: Vec<&String>) -> [Vec<String>; 4] {
    [&moments.fire, &moments.water, &moments.land, &moments.body]
        .map(|listed| listed.iter().filter_map(|name| Some(names[name.find_as(what, &names)?].clone())).collect())
}

pub(crate) fn build_block(size: [f32; 3], movement: &mut Movement) -> Vec3 {
    let size = Vec3::from(size);
    (movement.height, movement.radius) = (size.y, size.x.max(size.z) / 2.0);
    size
}
