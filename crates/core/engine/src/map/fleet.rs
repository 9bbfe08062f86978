//! Ships and turrets: who steers each, and keeping ships apart.

use glam::{Vec2, Vec3, Vec3Swizzles};
use holm_protocol::Tick;
use holm_sim::{Body, Controls, Mode, Support, Way, keel};

use super::Map;
use crate::Handle;
use crate::captain::{Bridge, Captain};
use crate::entities::Entity;

/// Each looks about once in this many ticks.
const THINKING_TICKS: u32 = 12;
/// From a ship's middle to that of the longest that it may touch, besides its own half length.
const MOST_HALF_LENGTH: f32 = 30.0;
/// How fast an overlap of hulls is undone, per second.
const PARTING_RATE: f32 = 3.0;

pub(super) struct Craft {
    pub(super) handle: Handle,
    pub(super) crew: Vec<Handle>,
    /// At the helm, or at a turret.
    pub(super) helmsman: Option<Handle>,
    /// When the guns on the side of -X, and of +X or of a turret, are next loaded.
    pub(super) loaded: [Tick; 2],
    pub(super) target: Option<Handle>,
    /// A turret's heading and elevation, in radians: as they are, and as they should be.
    pub(super) laying: [[f32; 2]; 2],
    captain: Captain,
}

impl Map {
    /// For any entity that has just been spawned.
    pub(super) fn commission(&mut self, handle: Handle) {
        let Some(entity) = self.entities.get_mut(handle).filter(|entity| entity.is_machine) else { return };
        if let Some(size) = self.def.kinds[usize::from(entity.kind)].block {
            return self.rubble.add(handle, size);
        } else if entity.movement.hull.is_some() {
            entity.body.mode =
                Mode::Sailing(Way { ship: handle.id.0, heading: entity.controls.yaw.radians(), ..Way::default() });
        }
        entity.body.support = Support::Collider;
        let (crew, helmsman, target, laying, captain) = Default::default();
        self.fleet
            .insert(handle.slot, Craft { handle, crew, helmsman, loaded: [self.tick; 2], target, laying, captain });
    }

    /// For any entity that is about to be removed.
    pub(super) fn decommission(&mut self, handle: Handle) {
        self.leave_post(handle);
        for player in self.crew_of(handle).to_vec() {
            _ = self.go_ashore(player);
        }
        self.fleet.remove(&handle.slot);
        self.rubble.remove(handle);
    }

    pub(super) fn step_fleet(&mut self) {
        for handle in self.fleet.values().map(|craft| craft.handle).collect::<Vec<_>>() {
            let Some(entity) = self.entities.get(handle) else { continue };
            // What players can board does nothing by itself.
            let (is_ship, is_automatic) = (entity.way().is_some(), entity.details.appearance.prompt.is_none());
            if is_automatic && self.tick.0.wrapping_add(handle.slot).is_multiple_of(THINKING_TICKS) {
                self.think(handle);
            }
            _ = if is_ship { self.sail(handle, is_automatic) } else { self.traverse(handle) };
        }
    }

    fn think(&mut self, handle: Handle) -> Option<()> {
        let (entity, spot) = (self.entities.get(handle)?, self.entities.spots[handle.index()]);
        let sight = self.def.view_distance + MOST_HALF_LENGTH;
        let is_watched =
            self.entities.players.around(spot, sight).any(|it| self.entities.spots[it as usize].distance(spot) < sight);
        let is_active = is_watched && !entity.body.is_held;
        let target = if is_active { self.choose_target(handle) } else { None };
        self.fleet.get_mut(&handle.slot)?.target = target;
        self.aim_at_target(handle);

        let (craft, ship) =
            (self.fleet.get_mut(&handle.slot)?, self.entities.get(handle).filter(|it| it.way().is_some())?);
        let (behaviour, enemy) =
            (&mut self.animals.mind(handle)?.behaviour, target.and_then(|it| self.entities.get(it)));
        let seconds = self.def.level.tick_seconds() * THINKING_TICKS as f32;
        let bridge = Bridge { def: &self.def, entities: &self.entities, handle, ship, enemy, is_watched, seconds };
        self.events.extend(craft.captain.think(&bridge, behaviour, &mut self.lookout));
        Some(())
    }

    fn sail(&mut self, handle: Handle, is_automatic: bool) -> Option<()> {
        let (craft, ship, level) = (self.fleet.get(&handle.slot)?, self.entities.get(handle)?, &self.def.level);
        let (way, movement, mut body) = (ship.way()?, ship.movement, ship.body);
        let controls = match craft.helmsman.and_then(|helmsman| self.entities.get(helmsman)) {
            Some(helmsman) => helmsman.controls,
            None if is_automatic => craft.captain.controls(&way),
            // With nobody aboard it takes in sail, or a swimmer would never catch it.
            None => Controls {
                forward: -Controls::FULL * i8::from(craft.crew.is_empty() && way.sail > 0.02),
                ..Controls::default()
            },
        };
        if let (Mode::Sailing(way), true) = (&mut body.mode, craft.crew.is_empty() && !is_automatic && way.sail <= 0.02)
        {
            way.sail = 0.0;
        }
        let is_jostled = self.fend_off(handle, ship, &mut body);
        if (body.velocity, body.support) == (Vec3::ZERO, Support::Water)
            && (way.sail, way.spin, way.rudder, controls.forward, controls.right) == (0.0, 0.0, 0.0, 0, 0)
        {
            return None;
        }
        let before = body.position;
        self.entities.stepper.step(&level.space, &movement, &controls, level.tick_seconds(), &mut body);
        let ship = self.entities.get_mut(handle)?;
        ship.body = body;
        let way = ship.way()?;
        let [head_pitch, head_yaw] = [way.sail, way.rudder].map(|share| (share * Controls::TRIM) as i8);
        ship.controls = Controls { yaw: way.yaw(), head_pitch, head_yaw, ..Controls::default() };
        self.entities.moved(handle.slot, self.tick, (body.position - before).as_vec3() / level.tick_seconds());
        self.moved.push(handle);
        if let Some(helmsman) = craft.helmsman.filter(|_| is_jostled).and_then(|it| self.players.get_mut(it)) {
            helmsman.body_changed();
        }
        Some(())
    }

    /// It changes only the velocity, so no ship can press another through a rock. Strangers' ships pass through each other.
    fn fend_off(&self, handle: Handle, ship: &Entity, body: &mut Body) -> bool {
        let (Some(hull), Mode::Sailing(way)) = (ship.movement.hull, &mut body.mode) else { return false };
        let (spot, mut is_jostled) = (self.entities.spots[handle.index()], false);
        for slot in self
            .entities
            .everyone
            .around(spot, hull.length / 2.0 + MOST_HALF_LENGTH)
            .filter(|slot| *slot != handle.slot)
        {
            let Some((other, its_way)) = self.entities.in_slot(slot).and_then(|it| Some((it, it.way()?))) else {
                continue;
            };
            let apart = (body.position - other.body.position).xz().as_vec2();
            let are_strangers =
                ship.details.party.zip(other.details.party).is_some_and(|(ours, theirs)| ours != theirs);
            if are_strangers || apart.length() > (hull.length + other.movement.hull.map_or(0.0, |it| it.length)) / 2.0 {
                continue;
            }
            let pairs = keel(&ship.movement, way)
                .flat_map(|ours| keel(&other.movement, &its_way).map(move |theirs| (ours, apart + ours - theirs)));
            let Some((disc, gap)) = pairs.min_by_key(|(_, gap)| gap.length_squared().to_bits()) else { continue };
            let (normal, depth) = (
                gap.normalize_or(if handle.slot < slot { Vec2::X } else { Vec2::NEG_X }),
                ship.movement.radius + other.movement.radius - gap.length(),
            );
            let blow = (depth * PARTING_RATE).min(4.0) - (body.velocity - other.body.velocity).xz().dot(normal);
            if depth > 0.0 && blow > 0.0 {
                body.velocity += Vec3::new(normal.x, 0.0, normal.y) * blow / 2.0;
                way.spin =
                    (way.spin + 2.0 * blow * normal.perp_dot(disc) / (hull.length * hull.length)).clamp(-1.0, 1.0);
                is_jostled = true;
            }
        }
        is_jostled
    }
}
