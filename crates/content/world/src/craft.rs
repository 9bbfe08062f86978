//! Puts ships, turrets, chairs and vehicles in the engine's terms: a way to move, seats and guns.

use glam::{Vec2, Vec3};
use holm_engine::GunDef;
use holm_format::{self as format, Either};
use holm_protocol::{CarrierData, GunData, MeshData, Mount, Seat, SeatRole, SolidData};
use holm_sim::{DRAUGHT, Deck, Directions, Hull, Layer, Mode, Movement, ballistics};

use crate::media::Media;
use crate::{scene, shapes, solid};

/// How far behind a turret its gunner stands.
const GUNNER_METRES: f32 = 1.8;
/// How far ahead of a ship's helm someone who comes aboard is put.
const ENTRANCE_METRES: f32 = 2.0;
/// Projectiles can hit a ship up to this far above its deck.
const TOPSIDES_METRES: f32 = 3.25;
/// A ship's collider ends this far inside its deck, and its sides go out this much for each metre that they go down.
const DECK_INSET_METRES: f32 = 0.3;
const SIDE_RUN: f32 = 0.65;
/// The height of a seat that does not say.
const SEAT_METRES: f32 = 0.45;
pub(crate) const SINKING_SECONDS: f32 = 5.0;

pub(crate) fn build_ship(ship: &format::Ship, movement: &mut Movement) -> Deck {
    let (length, beam) = (*ship.length, *ship.beam);
    movement.speed = Directions::all(*ship.speed);
    movement.acceleration = Directions::all(*ship.acceleration);
    movement.radius = beam / 2.0;
    movement.mode = Mode::Sail(Hull { length, turn: ship.turn.to_radians() });
    let size = ship.deck.map_or(Vec2::new(beam, length) * 0.7, Vec2::from);
    if beam > length {
        ship.span.report("this ship's `beam` is more than its `length`", "the beam is its width");
    } else if size.cmpgt(Vec2::new(beam, length)).any() {
        ship.span
            .report("this `deck` is larger than the hull", format!("it is [x, z], and at most [{beam}, {length}]"));
    }
    Deck { half_size: size / 2.0, height: *ship.deck_height }
}

/// A ship has a helm at its stern, and any number of players can fire its guns from where they stand. A turret has one seat.
pub(crate) fn build_carrier(deck: Option<Deck>, has_guns: bool) -> Option<CarrierData> {
    let Some(deck) = deck else {
        let place = Vec3::NEG_Z * GUNNER_METRES;
        let seats = vec![Seat::standing(SeatRole::Gunner, Some(place))];
        return has_guns.then_some(CarrierData { deck: None, entrance: place, seats });
    };
    let helm = Vec3::new(0.0, deck.height, -deck.half_size.y);
    let mut seats = vec![Seat::standing(SeatRole::Driver, Some(helm))];
    if has_guns {
        seats.push(Seat::standing(SeatRole::Gunner, None));
    }
    Some(CarrierData { deck: Some(deck), entrance: helm + Vec3::Z * ENTRANCE_METRES, seats })
}

pub(crate) fn ship_hit_box(deck: Deck, movement: &Movement) -> Vec3 {
    Vec3::new(movement.radius, deck.height + TOPSIDES_METRES, movement.half_length())
}

/// `deck` is the deck of the ship that carries the guns, or `None` for a turret.
pub(crate) fn build_guns(
    guns: &format::Guns,
    deck: Option<Deck>,
    radius: f32,
    media: &Media,
) -> (GunData, GunDef, scene::Guns) {
    let data = GunData {
        mount: if deck.is_some() { Mount::Broadside } else { Mount::Turret },
        offset: radius,
        projectiles: guns.balls.unwrap_or(if deck.is_some() { 5 } else { 1 }) as u8,
        speed: *guns.speed,
        reload: *guns.reload,
        arc: guns.arc.unwrap_or(if deck.is_some() { 40.0 } else { 180.0 }).to_radians(),
        elevation: [-0.6, guns.elevation.to_radians()],
        height: guns.height.unwrap_or(deck.map_or(1.5, |deck| deck.height + 0.3)),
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

fn find_moments(moments: &format::Moments, what: &str, names: Vec<&String>) -> scene::Moments {
    let [fire, water, land, body] = [&moments.fire, &moments.water, &moments.land, &moments.body]
        .map(|listed| listed.iter().filter_map(|name| Some(names[name.find_as(what, &names)?].clone())).collect());
    scene::Moments { fire, water, land, body }
}

/// A ship's sides slope in to its deck too steeply to stand on, so that whoever jumps overboard slides into the water.
pub(crate) fn ship_solid(deck: Deck, movement: &Movement, meshes: &mut Vec<MeshData>) -> Option<SolidData> {
    let top = (deck.half_size - DECK_INSET_METRES).max(Vec2::splat(0.1));
    let bottom = (top + (deck.height + DRAUGHT) * SIDE_RUN).min(Vec2::new(movement.radius, movement.half_length()));
    let corners = |(half, y): (Vec2, f32)| {
        [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)].map(|(x, z)| Vec3::new(half.x * x, y, half.y * z))
    };
    // Its ends are pointed, so that a swimmer slides round to its side.
    let ends = [-1.0, 1.0].map(|way| Vec3::new(0.0, -DRAUGHT, bottom.y * way));
    let rims = [(top, deck.height), (bottom.with_y(top.y), -DRAUGHT)];
    let mesh = shapes::hull(rims.into_iter().flat_map(corners).chain(ends).collect())?;
    let mesh = Some(solid::add_mesh(meshes, mesh));
    Some(SolidData {
        mesh,
        size: Vec3::ONE,
        centre: Vec3::ZERO,
        turns_about_centre: false,
        surface: None,
        layer: Layer::Loose,
    })
}

/// The seats of a chair or of a wheeled vehicle. `clips` are the player's.
pub(crate) fn build_seats(kind: &format::Kind, movement: &Movement, clips: &[String]) -> Option<CarrierData> {
    let written = match &*kind.seat {
        Either::First(false) if kind.vehicle.is_none() => return None,
        Either::First(_) => None,
        Either::Second(seat) => Some(seat),
    };
    let usual_pose = || clips.iter().position(|clip| holm_import::stem(clip).starts_with("sit"));
    let pose = written
        .and_then(|seat| seat.pose.as_ref())
        .map_or_else(usual_pose, |name| name.find_as("clip of the player", clips));
    let seat = |role, place| Seat { role, place: Some(place), is_sitting: true, pose: pose.map(|clip| clip as u16) };
    let (role, usual) = match kind.vehicle.as_ref() {
        Some(vehicle) => {
            (SeatRole::Driver, Vec3::new(0.0, (movement.height / 2.0).min(SEAT_METRES), -*vehicle.length / 10.0))
        }
        None => (SeatRole::Passenger, Vec3::Y * movement.height.min(SEAT_METRES)),
    };
    let place = written.and_then(|seat| *seat.at).map_or(usual, Vec3::from);
    let passengers = kind.vehicle.iter().flat_map(|vehicle| vehicle.passengers.iter());
    let seats = [seat(role, place)].into_iter().chain(passengers.map(|at| seat(SeatRole::Passenger, Vec3::from(*at))));
    Some(CarrierData { deck: None, entrance: place, seats: seats.collect() })
}
