//! Choosing a target, laying the guns on it, and firing.

use std::f32::consts::{PI, TAU};

use glam::{DVec3, Vec3};
use holm_protocol::KindData;
use holm_protocol::ServerCue;
use holm_sim::{Angle, ballistics};
use rand::RngExt;

use super::Map;
use super::balls::Side;
use crate::Handle;
use crate::entities::Entity;
use crate::screen::rounded;

/// A ship gives chase from this many times as far as it fires.
const SIGHT: f32 = 1.6;
/// In radians a second, and how near to its aim a turret must be to fire.
const TRAVERSE_RATE: f32 = 1.2;
const ON_TARGET: f32 = 0.06;
/// A shot's path is searched for hills in this many straight stretches.
const STRETCHES: usize = 6;

impl Map {
    /// The nearest enemy in sight, which for a turret must also be within its arc.
    pub(super) fn choose_target(&self, handle: Handle) -> Option<Handle> {
        let (own, spot) = (self.entities.get(handle)?, self.entities.spots[handle.index()]);
        let (kind, side) = (&self.def.level.kinds[usize::from(own.kind)], Side::of(own, &self.def));
        let (guns, range) = (kind.guns?, self.def.kinds[usize::from(own.kind)].guns?.range);
        let sight = if kind.ship.is_some() { range * SIGHT } else { range };
        let distance = |slot: &u32| self.entities.spots[*slot as usize].distance(spot);
        let enemies = self
            .entities
            .everyone
            .around(spot, sight)
            .filter(|slot| distance(slot) <= sight && *slot != handle.slot)
            .filter(|slot| {
                self.entities.in_slot(*slot).is_some_and(|other| {
                    let (def, apart) =
                        (&self.def.kinds[usize::from(other.kind)], (other.body.position - own.body.position).as_vec3());
                    let is_abandoned = || {
                        other.details.appearance.prompt.is_some()
                            && self.fleet.get(slot).is_some_and(|it| it.crew.is_empty())
                    };
                    let bears = || {
                        kind.ship.is_some()
                            || Angle::facing(apart.x, apart.z).minus(own.controls.yaw).radians().abs() <= guns.arc
                    };
                    def.team.is_some()
                        && other.details.appearance.health.is_some()
                        && side.may_hit(other, &self.def)
                        && !is_abandoned()
                        && bears()
                })
            });
        let slot = enemies.min_by_key(|slot| distance(slot).to_bits())?;
        Some(Handle { slot, id: self.entities.in_slot(slot)?.id })
    }

    /// Leads the target, and fires if the guns bear, are loaded and have a clear path.
    pub(super) fn aim_at_target(&mut self, handle: Handle) -> Option<()> {
        let (craft, own) = (self.fleet.get_mut(&handle.slot)?, self.entities.get(handle)?);
        let Some(target) = craft.target.and_then(|target| self.entities.get(target)) else {
            craft.laying[1] = [0.0; 2];
            return None;
        };
        let (kind, range) =
            (&self.def.level.kinds[usize::from(own.kind)], self.def.kinds[usize::from(own.kind)].guns?.range);
        let (guns, apart) = (kind.guns?, (target.body.position - own.body.position).as_vec3());
        let from = muzzle(
            kind,
            own,
            Angle::facing(apart.x, apart.z).minus(own.controls.yaw),
            f32::from(guns.balls - 1) / 2.0,
        )?;
        let middle = target.body.position + DVec3::Y * f64::from(target.movement.height.min(3.0) / 2.0);
        let (heading, elevation, seconds) =
            ballistics::solve(guns.speed, (middle - from).as_vec3(), target.body.velocity.with_y(0.0))?;
        let wanted = heading.minus(own.controls.yaw);
        let (yaw, laid) = kind.lay(&guns, wanted, elevation);
        craft.laying[1] = [yaw.radians(), laid];

        let has_traversed =
            kind.ship.is_some() || Angle::from_radians(craft.laying[0][0]).minus(yaw).radians().abs() < ON_TARGET;
        let bears = yaw.minus(wanted).radians().abs() < 1e-3 && laid == elevation && apart.length() <= range;
        (has_traversed && bears && self.tick.since(craft.loaded[kind.battery(yaw)]) >= 0).then_some(())?;
        // The last tenth may well end in the ground that the target stands on.
        let velocity = ballistics::velocity(guns.speed, heading, elevation);
        let point = |stretch: usize| ballistics::offset(velocity, 0.9 * seconds * stretch as f32 / STRETCHES as f32);
        for stretch in 0..STRETCHES {
            let (direction, length) = (point(stretch + 1) - point(stretch)).normalize_and_length();
            self.lookout
                .cast_ray(&self.def.level.space, from + point(stretch).as_dvec3(), direction, length)
                .is_none()
                .then_some(())?;
        }
        self.fire(handle, yaw, elevation, None)
    }

    /// Turns a turret's mount and barrel, after its gunner's aim or towards its own.
    pub(super) fn traverse(&mut self, handle: Handle) -> Option<()> {
        let (craft, level) = (self.fleet.get_mut(&handle.slot)?, &self.def.level);
        let kind = &level.kinds[usize::from(self.entities.get(handle)?.kind)];
        if let Some(gunner) = craft.helmsman.and_then(|gunner| self.entities.get(gunner)) {
            let (yaw, elevation) =
                kind.lay(&kind.guns?, gunner.controls.yaw, f32::from(gunner.controls.head_pitch) * TAU / 256.0);
            craft.laying[1] = [yaw.radians(), elevation];
        }
        let ([now, wanted], most) = (
            &mut craft.laying,
            TRAVERSE_RATE * level.tick_seconds() * if craft.helmsman.is_some() { 4.0 } else { 1.0 },
        );
        // Only one that turns all the way round may pass through the back of its arc.
        let turn =
            if kind.guns?.arc >= PI { Angle::from_radians(wanted[0] - now[0]).radians() } else { wanted[0] - now[0] };
        *now = [now[0] + turn.clamp(-most, most), now[1] + (wanted[1] - now[1]).clamp(-most, most)];
        let [head_yaw, head_pitch] = now.map(|angle| (Angle::from_radians(angle).0 >> 8) as i8);
        let controls = &mut self.entities.get_mut(handle)?.controls;
        (controls.head_yaw, controls.head_pitch) = (head_yaw, head_pitch);
        self.entities.moved(handle.slot, self.tick, Vec3::ZERO);
        Some(())
    }

    /// `yaw` is in its own space. None if those guns are not loaded.
    pub(super) fn fire(&mut self, handle: Handle, yaw: Angle, elevation: f32, gunner: Option<Handle>) -> Option<()> {
        let (craft, own) =
            (self.fleet.get_mut(&handle.slot)?, self.entities.get(handle).filter(|it| !it.details.is_dead())?);
        let (kind, def) = (&self.def.level.kinds[usize::from(own.kind)], self.def.kinds[usize::from(own.kind)].guns?);
        let guns = kind.guns?;
        let (yaw, elevation) = kind.lay(&guns, yaw, elevation);
        let loaded = Some(&mut craft.loaded[kind.battery(yaw)]).filter(|loaded| self.tick.since(**loaded) >= 0)?;
        *loaded = self.tick.plus(self.def.level.ticks(guns.reload));

        let (side, mut launches) = (Side::of(own, &self.def), Vec::new());
        for ball in 0..guns.balls {
            let [aside, above] = [1.0, 0.35]
                .map(|share| (self.random.random::<f32>() - self.random.random::<f32>()) * def.scatter * share);
            let velocity = ballistics::velocity(
                guns.speed,
                own.controls.yaw.plus(yaw).plus(Angle::from_radians(aside)),
                elevation + above,
            );
            let from = muzzle(kind, own, yaw, ball.into())?;
            let Some(id) = self.balls.launch(from, velocity, (handle, own.kind), gunner.unwrap_or(handle), side) else {
                break;
            };
            let (from, velocity) = (rounded(from), rounded(velocity.as_dvec3()));
            launches.push((id, from.x, from.y, from.z, velocity.x, velocity.y, velocity.z));
        }
        let cue = ServerCue::Volley { kind: own.kind, by: handle.id.0, battery: kind.battery(yaw), balls: launches };
        self.show_side(&cue.into(), own.body.position, side);
        Some(())
    }
}

fn muzzle(kind: &KindData, own: &Entity, yaw: Angle, ball: f32) -> Option<DVec3> {
    Some(own.body.position + own.controls.yaw.turn(kind.muzzle(&kind.guns?, yaw, ball)).as_dvec3())
}
