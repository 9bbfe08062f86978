//! What a ship that steers itself wants: to live, then to fight, then to run its errand. And never to run aground.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_6};

use glam::{DVec3, Vec3, Vec3Swizzles};
use holm_sim::{Angle, Controls, DRAUGHT, Stepper, Way};

use crate::entities::{Entities, Entity};
use crate::{Behaviour, Errand, Event, Handle, MapDef};

/// How far ahead it looks for land, in seconds at full speed.
const FORESIGHT_SECONDS: f32 = 4.5;
/// It closes with an enemy to this share of its guns' range, and then circles.
const FIGHTING_RANGE: f32 = 0.55;
const FIGHTING_SAIL: f32 = 0.7;

/// All that a captain may consult.
pub(crate) struct Bridge<'a> {
    pub(crate) def: &'a MapDef,
    pub(crate) entities: &'a Entities,
    pub(crate) handle: Handle,
    pub(crate) ship: &'a Entity,
    pub(crate) enemy: Option<&'a Entity>,
    pub(crate) is_watched: bool,
    pub(crate) seconds: f32,
}

#[derive(Default)]
pub(crate) struct Captain {
    /// None to lie still.
    course: Option<(Angle, f32)>,
    next_stop: usize,
    rest_seconds: f32,
    /// The way that it last went round land, which it keeps to, or it would dither before a wide shore.
    is_going_right: bool,
}

impl Captain {
    pub(crate) fn controls(&self, way: &Way) -> Controls {
        let (heading, sail) = self.course.unwrap_or((way.yaw(), 0.0));
        let error = if self.course.is_some() { heading.minus(way.yaw()).radians() - way.spin * 0.6 } else { 0.0 };
        let trim = if sail == 0.0 && way.sail > 0.0 { -1.0 } else { (sail - way.sail) * 20.0 };
        let [forward, right] =
            [trim, -error * 3.0].map(|axis| (axis.clamp(-1.0, 1.0) * f32::from(Controls::FULL)) as i8);
        Controls { forward, right, ..Controls::default() }
    }

    pub(crate) fn think(&mut self, bridge: &Bridge, behaviour: &mut Behaviour, lookout: &mut Stepper) -> Option<Event> {
        let (mut event, ship) = (None, bridge.ship);
        let wish = if bridge.is_watched || matches!(behaviour.errand, Some(Errand::WalkTo { .. })) {
            flee(bridge, behaviour).or_else(|| fight(bridge)).or_else(|| self.run_errand(bridge, behaviour, &mut event))
        } else {
            None
        };
        self.course = wish.map(|(way, sail)| {
            let heading = self.clear_of_land(bridge, Angle::facing(way.x, way.z), way.length(), lookout);
            // It shortens sail for a sharp turn.
            (heading, if heading.minus(ship.controls.yaw).radians().abs() > 1.0 { sail * 0.4 } else { sail })
        });
        event
    }

    fn run_errand(
        &mut self,
        bridge: &Bridge,
        behaviour: &mut Behaviour,
        event: &mut Option<Event>,
    ) -> Option<(Vec3, f32)> {
        let (ship, near) = (bridge.ship, bridge.ship.movement.hull?.length);
        let (goal, near) = match *behaviour.errand.as_ref()? {
            Errand::WalkTo { to, .. } => (to, near),
            Errand::Patrol { ref stops, .. } => (*stops.get(self.next_stop % stops.len().max(1))?, near),
            Errand::Follow { target, within, distance } => {
                (bridge.entities.nearest(target, bridge.handle, within, bridge.def)?.body.position, distance.max(near))
            }
        };
        self.rest_seconds -= bridge.seconds;
        let way = towards(ship, goal);
        if way.length() > near {
            return Some((way, 1.0)).filter(|_| self.rest_seconds <= 0.0);
        }
        match behaviour.errand {
            Some(Errand::Patrol { pause, .. }) => (self.next_stop, self.rest_seconds) = (self.next_stop + 1, pause),
            Some(Errand::WalkTo { .. }) => {
                (behaviour.errand, *event) = (None, Some(Event::Stopped { entity: bridge.handle, has_arrived: true }))
            }
            _ => {}
        }
        None
    }

    /// The nearest heading to `wanted` that has open water ahead, as far as the goal.
    fn clear_of_land(
        &mut self,
        Bridge { def, ship, .. }: &Bridge,
        wanted: Angle,
        metres: f32,
        lookout: &mut Stepper,
    ) -> Angle {
        let (movement, keel) = (&ship.movement, ship.body.position.with_y(f64::from(-DRAUGHT)));
        let reach = (movement.speed.forward * FORESIGHT_SECONDS).min(metres)
            + movement.hull.map_or(0.0, |hull| hull.length) / 2.0;
        let mut is_clear = |heading: Angle| {
            let (ahead, right) = heading.axes();
            // The outer feelers spread from its sides, for the room that it needs to turn.
            [0.0, -1.0, 1.0].into_iter().all(|side| {
                let (from, direction) = (
                    keel + (right * side * movement.radius * 0.9).as_dvec3(),
                    (ahead + right * side * 0.12).normalize(),
                );
                lookout.cast_ray(&def.level.space, from, direction, reach).is_none()
            })
        };
        if is_clear(wanted) {
            self.is_going_right = ship.controls.yaw.minus(wanted).radians() < 0.0;
            return wanted;
        }
        let first = if self.is_going_right { -FRAC_PI_6 / 1.5 } else { FRAC_PI_6 / 1.5 };
        let turns = (1..=6).map(|step| first * step as f32).chain((1..=11).map(|step| -first * step as f32));
        turns.map(|turn| wanted.plus(Angle::from_radians(turn))).find(|heading| is_clear(*heading)).unwrap_or(wanted)
    }
}

fn towards(ship: &Entity, goal: DVec3) -> Vec3 {
    (goal - ship.body.position).as_vec3().with_y(0.0)
}

fn flee(Bridge { def, entities, handle, ship, enemy, .. }: &Bridge, behaviour: &Behaviour) -> Option<(Vec3, f32)> {
    let feared = behaviour.flee.and_then(|flee| entities.nearest(flee.from, *handle, flee.within, def));
    let limit = def.kinds[usize::from(ship.kind)].guns.map_or(0.0, |guns| guns.flees_below);
    let is_beaten = ship.details.appearance.health.is_some_and(|health| health.left < health.most * limit);
    Some((-towards(ship, feared.or(enemy.filter(|_| is_beaten))?.body.position).normalize_or(Vec3::Z) * 1000.0, 1.0))
}

fn fight(Bridge { def, ship, enemy, .. }: &Bridge) -> Option<(Vec3, f32)> {
    let (way, range) = (towards(ship, (*enemy)?.body.position), def.kinds[usize::from(ship.kind)].guns?.range);
    let excess = way.xz().length() / (range * FIGHTING_RANGE) - 1.0;
    if excess > 0.5 {
        return Some((way, 1.0));
    }
    // It shows whichever side is nearer to bearing, and edges in or out.
    let bearing = Angle::facing(way.x, way.z);
    let turn = (FRAC_PI_2 - excess * 0.8).copysign(ship.controls.yaw.minus(bearing).radians());
    Some((bearing.plus(Angle::from_radians(turn)).axes().0 * 1000.0, FIGHTING_SAIL))
}
