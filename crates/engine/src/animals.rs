//! Entities that steer themselves. They use the same controls and movement as players do.

use glam::{Vec2, Vec3};
use holm_protocol::Tick;
use holm_sim::{Angle, Controls};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::entities::{Entities, Entity, Handle};
use crate::view::MOST_BEYOND_VIEW;
use crate::{Flee, MapDef, Wander};

/// Animals take one step for this many ticks.
const TICKS_PER_STEP: u8 = 3;
/// Every animal looks for players once in this many ticks, to fall asleep or wake.
const WATCH_TICKS: usize = 30;
/// A fleeing animal runs on for this long after the danger is out of sight, or it would dither at the edge.
const FRIGHT_SECONDS: f32 = 0.6;
const TURNS_PER_SECOND: f32 = 1.5;

struct Animal {
    handle: Handle,
    /// Its own, so that what it does is independent of the order in which animals are stepped.
    random: Pcg32,
    heading: Angle,
    seconds_to_choice: f32,
    fright_seconds: f32,
}

/// Animals that no player is near sleep: they cost one look round every half second.
#[derive(Default)]
pub(crate) struct Animals {
    /// One list for each tick of a step, so that the work is even.
    awake: [Vec<Animal>; TICKS_PER_STEP as usize],
    asleep: [Vec<Animal>; WATCH_TICKS],
    /// Counts ticks modulo [`WATCH_TICKS`].
    phase: usize,
}

impl Animals {
    pub(crate) fn add(&mut self, handle: Handle, heading: Angle, seed: u64) {
        let animal = Animal {
            handle,
            random: Pcg32::seed_from_u64(seed),
            heading,
            seconds_to_choice: f32::NAN,
            fright_seconds: 0.0,
        };
        self.asleep[handle.slot as usize % WATCH_TICKS].push(animal);
    }

    pub(crate) fn awake(&self) -> usize {
        self.awake.iter().map(Vec::len).sum()
    }

    /// Adds to `fallen` those that have dropped out of the map.
    pub(crate) fn step(&mut self, def: &MapDef, entities: &mut Entities, tick: Tick, fallen: &mut Vec<Handle>) {
        self.phase = (self.phase + 1) % WATCH_TICKS;
        let phase = self.phase;
        let (awake, asleep) = (&mut self.awake[phase % usize::from(TICKS_PER_STEP)], &mut self.asleep[phase]);
        asleep.retain(|animal| entities.get(animal.handle).is_some());
        awake.extend(asleep.extract_if(.., |animal| animal.is_watched(def, entities)));
        awake.retain(|animal| entities.get(animal.handle).is_some());

        let dozing = awake.extract_if(.., |animal| {
            let slot = animal.handle.slot;
            if slot as usize % WATCH_TICKS == phase && !animal.is_watched(def, entities) {
                if let Some(entity) = entities.get_mut(animal.handle) {
                    entity.body.velocity = Vec3::ZERO;
                }
                entities.halt(slot, tick);
                return true;
            }
            animal.steer(def, entities);
            if entities.step(slot, &def.level, tick, TICKS_PER_STEP) < def.floor {
                fallen.push(animal.handle);
            }
            false
        });
        asleep.extend(dozing);
    }
}

impl Animal {
    fn is_watched(&self, def: &MapDef, entities: &Entities) -> bool {
        let spot = entities.spots[self.handle.slot as usize];
        let sight = entities.get(self.handle).and_then(|entity| def.kinds[usize::from(entity.kind)].flee);
        let reach = (def.view_distance + MOST_BEYOND_VIEW).max(sight.map_or(0.0, |flee| flee.within));
        let mut players = entities.players.around(spot, reach);
        players.any(|player| entities.spots[player as usize].distance_squared(spot) < reach * reach)
    }

    fn steer(&mut self, def: &MapDef, entities: &mut Entities) {
        let Some(entity) = entities.get(self.handle) else { return };
        let kind = &def.kinds[usize::from(entity.kind)];
        let seconds = def.level.tick_seconds() * f32::from(TICKS_PER_STEP);
        let spot = entities.spots[self.handle.slot as usize];

        self.fright_seconds -= seconds;
        if let Some(away) = kind.flee.and_then(|flee| escape(flee, self.handle.slot, def, entities)) {
            self.fright_seconds = FRIGHT_SECONDS;
            // Exactly between two threats, or exactly on one, any way is as good as the way it faces.
            if away != Vec2::ZERO {
                self.heading = Angle::facing(away.x, away.y);
            }
        }
        let run = self.fright_seconds > 0.0;
        let moves = run || kind.wander.is_some_and(|wander| self.wander(wander, entity, spot, seconds));

        let Some(entity) = entities.get_mut(self.handle) else { return };
        let most_turn = (TURNS_PER_SECOND * seconds * 65_536.0).min(32_767.0) as i16;
        let turn = (self.heading.0.wrapping_sub(entity.controls.yaw.0) as i16).clamp(-most_turn, most_turn);
        let yaw = Angle(entity.controls.yaw.0.wrapping_add_signed(turn));
        entity.controls = Controls { forward: if moves { Controls::FULL } else { 0 }, yaw, run, ..entity.controls };
    }

    /// Returns whether it is on the move.
    fn wander(&mut self, wander: Wander, entity: &Entity, spot: Vec2, seconds: f32) -> bool {
        // The first choice comes at a random time, so that a herd does not turn as one.
        if self.seconds_to_choice.is_nan() {
            self.seconds_to_choice = self.random.random::<f32>() * wander.every;
        }
        self.seconds_to_choice -= seconds;
        if self.seconds_to_choice <= 0.0 {
            self.seconds_to_choice = (self.seconds_to_choice + wander.every).max(0.0);
            let to_home = entity.home.centre.as_vec2() - spot;
            let strayed = (to_home.abs() - entity.home.size / 2.0).max(Vec2::ZERO).length() - entity.home.radius;
            let any: i16 = self.random.random();
            let (base, spread) =
                if strayed > wander.range { (Angle::facing(to_home.x, to_home.y), any / 3) } else { (Angle(0), any) };
            self.heading = Angle(base.0.wrapping_add_signed(spread));
        }
        self.seconds_to_choice > wander.every * wander.rest
    }
}

/// If any threat is in sight: the sum of the unit vectors away from each, divided by its distance.
fn escape(flee: Flee, slot: u32, def: &MapDef, entities: &Entities) -> Option<Vec2> {
    let spot = entities.spots[slot as usize];
    let from_players = flee.from == def.player_kind;
    let grid = if from_players { &entities.players } else { &entities.everyone };
    let is_threat =
        |other: u32| from_players || (other != slot && entities.in_slot(other).is_some_and(|it| it.kind == flee.from));
    grid.around(spot, flee.within).fold(None, |sum, other| {
        let away = spot - entities.spots[other as usize];
        let squared = away.length_squared();
        if squared <= flee.within * flee.within && is_threat(other) {
            Some(sum.unwrap_or(Vec2::ZERO) + away / squared.max(1e-6))
        } else {
            sum
        }
    })
}
