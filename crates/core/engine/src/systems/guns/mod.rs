//! Aims, loads and fires the guns that entities have, for their gunners or by themselves.

mod targeting;

use std::collections::BTreeMap;
use std::f32::consts::PI;

use glam::Vec2;
use holm_protocol::{GunData, Mount, ServerUiEvent, Tick};
use holm_replication::round_for_ui_event;
use holm_sim::{Angle, ballistics};
use rand::RngExt;

use super::players::Players;
use super::projectiles::{Launch, Projectiles, Side};
use super::seats::Seats;
use super::vehicles::MOST_HALF_LENGTH;
use crate::state::MapState;
use crate::{GunDef, Handle};

/// Guns that fire by themselves look for a target once in this many ticks.
const TARGETING_TICKS: u32 = 12;
/// How fast a turret turns by itself and in a gunner's hands, in radians a second.
const TRAVERSE_RATES: [f32; 2] = [1.2, 4.8];
/// How near to its aim a turret must be to fire by itself, in radians.
const ON_TARGET: f32 = 0.06;
/// The scatter up and down, as a share of that from side to side.
const VERTICAL_SCATTER: f32 = 0.35;

#[derive(Default)]
pub(crate) struct Guns {
    all: BTreeMap<Handle, Gun>,
    /// The volleys that are to be fired in this tick.
    triggers: Vec<Trigger>,
}

struct Gun {
    data: GunData,
    def: GunDef,
    /// The tick at which each battery finishes reloading.
    loaded: [Tick; 2],
    target: Option<Handle>,
    /// A turret's heading and elevation in radians: the current ones, and then the wanted ones.
    aim: Vec2,
    wanted_aim: Vec2,
}

/// A request to fire, which is ignored if the guns are not loaded.
pub(crate) struct Trigger {
    pub(crate) guns: Handle,
    /// Whoever gets the credit for a hit.
    pub(crate) by: Handle,
    /// The yaw is in the space of the entity that has the guns.
    pub(crate) yaw: Angle,
    pub(crate) elevation: f32,
}

impl Guns {
    /// Call for every newly spawned entity.
    pub(crate) fn add(&mut self, state: &MapState, handle: Handle) {
        let Some(kind) = state.entities.get(handle).map(|entity| entity.kind) else { return };
        if let Some((data, def)) = state.def.shared_kind(kind).guns.zip(state.def.kind(kind).guns) {
            let gun = Gun { data, def, loaded: [state.tick; 2], target: None, aim: Vec2::ZERO, wanted_aim: Vec2::ZERO };
            self.all.insert(handle, gun);
        }
    }

    pub(crate) fn remove(&mut self, handle: Handle) {
        self.all.remove(&handle);
    }

    pub(crate) fn target_of(&self, handle: Handle) -> Option<Handle> {
        self.all.get(&handle)?.target
    }

    pub(crate) fn pull(&mut self, trigger: Trigger) {
        self.triggers.push(trigger);
    }

    pub(crate) fn step(
        &mut self,
        state: &mut MapState,
        seats: &Seats,
        projectiles: &mut Projectiles,
        players: &mut Players,
    ) {
        for (&handle, gun) in &mut self.all {
            if state.is_turn_of(handle, TARGETING_TICKS) {
                self.triggers.extend(gun.aim_by_itself(state, seats, handle));
            }
            if gun.data.mount == Mount::Turret {
                gun.traverse(state, seats, handle);
            }
        }
        for trigger in self.triggers.drain(..) {
            if let Some(gun) = self.all.get_mut(&trigger.guns) {
                gun.fire(state, projectiles, players, &trigger);
            }
        }
    }
}

impl Gun {
    fn is_loaded(&self, yaw: Angle, tick: Tick) -> bool {
        tick.since(self.loaded[self.data.battery(yaw)]) >= 0
    }

    /// Leads the nearest enemy, and asks to fire if the guns point at it, are loaded and have a clear path.
    fn aim_by_itself(&mut self, state: &mut MapState, seats: &Seats, handle: Handle) -> Option<Trigger> {
        let own = state.entities.get(handle).filter(|own| own.attributes.is_autonomous)?;
        let is_active = !own.body.is_held && state.is_watched(handle, MOST_HALF_LENGTH);
        self.target = if is_active { targeting::choose_target(state, seats, own, &self.data, &self.def) } else { None };
        let Some(target) = self.target.and_then(|target| state.entities.get(target)) else {
            self.wanted_aim = Vec2::ZERO;
            return None;
        };
        let solution = targeting::solve(own, target, &self.data, &self.def)?;
        let (yaw, elevation) = self.data.clamp_aim(solution.yaw, solution.elevation);
        self.wanted_aim = Vec2::new(yaw.radians(), elevation);

        let has_turned =
            self.data.mount != Mount::Turret || Angle::from_radians(self.aim.x).minus(yaw).radians().abs() < ON_TARGET;
        let bears = yaw.minus(solution.yaw).radians().abs() < 1e-3 && elevation == solution.elevation;
        let is_ready = has_turned && bears && solution.is_in_range && self.is_loaded(yaw, state.tick);
        (is_ready && solution.is_clear(state)).then_some(Trigger { guns: handle, by: handle, yaw, elevation })
    }

    /// Turns a turret's mount and barrel towards its gunner's aim, or without a gunner towards the AI's.
    fn traverse(&mut self, state: &mut MapState, seats: &Seats, handle: Handle) {
        let gunner = seats.seated(state, handle).map(|gunner| gunner.controls);
        if let Some(controls) = gunner {
            let (yaw, elevation) = self.data.clamp_aim(controls.yaw, Angle::from_coarse(controls.head_pitch).radians());
            self.wanted_aim = Vec2::new(yaw.radians(), elevation);
        }
        let mut turn = self.wanted_aim - self.aim;
        // Only a turret that turns all the way round may pass through the back of its arc.
        if self.data.arc >= PI {
            turn.x = Angle::from_radians(turn.x).radians();
        }
        let most = Vec2::splat(TRAVERSE_RATES[usize::from(gunner.is_some())] * state.def.level.tick_seconds());
        self.aim += turn.clamp(-most, most);
        if let Some(entity) = state.entities.get_mut(handle) {
            entity.aim = self.aim.to_array().map(|angle| Angle::from_radians(angle).coarse());
            let velocity = entity.body.velocity;
            state.entities.publish_move(handle, velocity);
        }
    }

    fn fire(&mut self, state: &mut MapState, projectiles: &mut Projectiles, players: &mut Players, trigger: &Trigger) {
        let (yaw, elevation) = self.data.clamp_aim(trigger.yaw, trigger.elevation);
        let own = state.entities.get(trigger.guns).filter(|own| !own.is_dead() && self.is_loaded(yaw, state.tick));
        let Some(own) = own else { return };
        let battery = self.data.battery(yaw);
        self.loaded[battery] = state.tick.plus(state.def.level.ticks(self.data.reload));

        let (side, kind, mut launched) = (Side::of(own, &state.def), own.kind, Vec::new());
        for index in 0..self.data.projectiles {
            let [aside, above] = [1.0, VERTICAL_SCATTER]
                .map(|share| (state.random.random::<f32>() - state.random.random::<f32>()) * self.def.scatter * share);
            let heading = own.body.yaw().plus(yaw).plus(Angle::from_radians(aside));
            let from = own.body.to_world(self.data.muzzle(yaw, Some(index)));
            let velocity = ballistics::velocity(self.data.speed, heading, elevation + above);
            let launch =
                Launch { from, velocity, damage: self.def.damage, source: own.handle, kind, by: trigger.by, side };
            let Some(id) = projectiles.launch(launch) else { break };
            let (from, velocity) = (round_for_ui_event(from), round_for_ui_event(velocity.as_dvec3()));
            launched.push((id, from.x, from.y, from.z, velocity.x, velocity.y, velocity.z));
        }
        let ui_event = ServerUiEvent::Volley { kind, by: own.handle.id.0, battery, projectiles: launched };
        players.show_near(state, &ui_event.into(), state.entities.spot(own.handle), |party| side.is_visible_to(party));
    }
}
