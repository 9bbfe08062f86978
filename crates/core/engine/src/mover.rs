//! The ways in which a script takes over where an entity is: glides, rotations, attachments and joints.

use glam::{DVec3, Quat, Vec3};
use holm_protocol::SeatRole;
use holm_sim::{Angle, Controller, Course, Mode, Orientation, Support, Track, rotation_of};

use crate::entity::Entity;
use crate::systems::attachments::{Link, MOST_DEPTH, origin_of};
use crate::systems::courses::{delay_for, resting_course};
use crate::{Handle, Joint, Map, Refusal};

const STEERED: Refusal =
    Refusal::Unfit("players and vehicles move by their controls: use `teleport`, `knock` or `board`");
const UPRIGHT: Refusal =
    Refusal::Unfit("a character stays upright: set its `yaw`, or give its kind a `size` to make it a thing");
/// In newton-seconds for each kilogram.
const HARDEST_PUSH: f32 = 200.0;

/// An entity that exists, and is neither a player nor a vehicle.
pub struct Mover<'a> {
    map: &'a mut Map,
    handle: Handle,
}

#[derive(Clone, Copy)]
pub enum GlideTarget {
    Position(DVec3),
    /// In degrees about X, Y and Z.
    Rotation(DVec3),
}

impl Drop for Mover<'_> {
    fn drop(&mut self) {
        self.map.state.update_colliders();
    }
}

impl<'a> Mover<'a> {
    pub(crate) fn new(map: &'a mut Map, handle: Handle) -> Result<Self, Refusal> {
        let entity = map.state.entities.get(handle).ok_or(Refusal::Gone)?;
        if entity.is_player || entity.movement.mode.is_vehicle() {
            return Err(STEERED);
        }
        Ok(Self { map, handle })
    }

    /// Returns the ticks until it arrives. It waits for the pages of the players nearby, and makes up what it can of that time.
    pub fn glide(&mut self, target: GlideTarget, seconds: f32, is_eased: bool) -> Result<u32, Refusal> {
        match target {
            GlideTarget::Position(to) => self.map.state.check_position(to)?,
            GlideTarget::Rotation(to) if self.entity().movement.mode != Mode::Passive && (to.x, to.z) != (0.0, 0.0) => {
                return Err(UPRIGHT);
            }
            GlideTarget::Rotation(_) => {}
        }
        let mut course = self.take_course();
        if course.route.is_some() && matches!(target, GlideTarget::Position(_)) {
            course = resting_course(&self.entity().body);
        }
        let Map { state, players, attachments, .. } = &*self.map;
        let [mut low, mut high] = course.bounds(attachments.reach_of(state, self.handle));
        if let GlideTarget::Position(to) = target {
            let shift = to - self.entity().body.position;
            (low, high) = (low + shift.min(DVec3::ZERO), high + shift.max(DVec3::ZERO));
        }
        let is_met = self.entity().is_solid || attachments.height_of(self.handle) > 0;
        let (delay, ticks) =
            (if is_met { delay_for(state, players, [low, high]) } else { 0 }, state.def.level.ticks(seconds) as u32);
        let (now, ticks) = (state.tick.0, ticks.saturating_sub(delay).max(ticks.div_ceil(2)));
        match target {
            GlideTarget::Position(to) => course.position.glide(now, now.wrapping_add(delay), ticks, to, is_eased),
            GlideTarget::Rotation(to) => course.rotation.glide(now, now.wrapping_add(delay), ticks, to, is_eased),
        }
        self.set_course(course);
        Ok(delay + ticks)
    }

    /// `degrees` are about X, Y and Z.
    pub fn set_rotation(&mut self, degrees: DVec3) -> Result<(), Refusal> {
        let (handle, rotation) = (self.handle, rotation_of(degrees));
        if let Some(link) = self.map.attachments.link_of(handle) {
            let parent = self.map.state.entities.get(link.parent).ok_or(Refusal::Gone)?.body.orientation.to_quat();
            return self.attach(link.parent, Some((link.offset, parent.inverse() * rotation)));
        } else if self.entity().attributes.appearance.course.is_some() {
            let course = Course { rotation: Track::at_rest(degrees), ..self.take_course() };
            self.set_course(course);
        } else if self.entity().movement.mode == Mode::Passive {
            let Map { state, rigid_bodies, .. } = &mut *self.map;
            state.entities.get_mut(handle).ok_or(Refusal::Gone)?.body.orientation = Orientation::from_quat(rotation);
            state.entities.publish_rest(handle);
            rigid_bodies.reset(state, handle);
        } else if (degrees.x, degrees.z) == (0.0, 0.0) {
            self.map.entity_mut(handle)?.face(Angle::from_radians(degrees.y.to_radians() as f32));
        } else {
            return Err(UPRIGHT);
        }
        Ok(())
    }

    /// Without a `place` in the parent's space, it stays where it is.
    pub fn attach(&mut self, parent: Handle, place: Option<(Vec3, Quat)>) -> Result<(), Refusal> {
        let (Map { state, attachments, .. }, handle) = (&*self.map, self.handle);
        let origin = origin_of(&state.def, state.entities.get(parent).ok_or(Refusal::Gone)?);
        if self.map.rests_on(parent, handle) {
            return Err(Refusal::Unfit(
                "an entity cannot be attached to itself, or to something that is attached to it or sits in it",
            ));
        } else if attachments.ancestors(parent).count() + attachments.height_of(handle) > MOST_DEPTH {
            return Err(Refusal::Unfit("things are attached to things at most 4 deep"));
        }
        let (offset, rotation) = place.unwrap_or_else(|| {
            let (body, inverse) = (&self.entity().body, origin.orientation.to_quat().inverse());
            (inverse * (body.position - origin.position).as_vec3(), inverse * body.orientation.to_quat())
        });
        self.map.suspend(handle);
        let Map { state, attachments, courses, .. } = &mut *self.map;
        attachments.attach(state, courses, handle, Link { parent, offset, rotation });
        Ok(())
    }

    /// Attaches a character to a carrier's seat with this role, or to its first. If that is taken, any free seat will do.
    pub fn sit_in(&mut self, carrier: Handle, role: Option<SeatRole>) -> Result<(), Refusal> {
        let (state, seats) = (&self.map.state, &self.map.seats);
        let host = state.entities.get(carrier).ok_or(Refusal::Gone)?;
        let data = state.def.shared_kind(host.kind).carrier.as_ref().ok_or(Refusal::BadValue)?;
        let seat =
            data.seat(seats.free_station(state, self.handle, host, data.station_for(role)).ok_or(Refusal::Full)?);
        let (place, is_seated) = (
            seat.and_then(|it| it.place).unwrap_or(data.entrance) * host.attributes.appearance.scale(),
            seat.is_some_and(|it| it.is_sitting),
        );
        self.attach(carrier, Some((place, Quat::IDENTITY)))?;
        self.map.state.entities.change_appearance(self.handle, |appearance| appearance.is_seated = is_seated);
        Ok(())
    }

    /// Frees it from its parent, if it has one, and leaves it where it is.
    pub fn release(&mut self) {
        if self.map.attachments.parent_of(self.handle).is_some() {
            self.map.let_go(self.handle);
        }
    }

    /// Ends its glides and its route, and leaves it where it is.
    pub fn halt(&mut self) {
        if self.entity().attributes.appearance.course.as_ref().is_some_and(|it| it.offset.is_none() && !it.is_still()) {
            self.set_course(resting_course(&self.entity().body));
        }
    }

    pub fn push(&mut self, impulse: Vec3, at: Option<DVec3>) -> Result<(), Refusal> {
        let rigid = self.map.def().kind(self.entity().kind).rigid;
        let mass = rigid
            .ok_or(Refusal::Unfit(
                "only a kind with a `body` takes a push: `knock` a character, or glide a solid thing with `moveTo`",
            ))?
            .mass;
        let Map { state, rigid_bodies, .. } = &mut *self.map;
        let pushed = rigid_bodies.push(state, self.handle, at, impulse.clamp_length_max(HARDEST_PUSH * mass));
        pushed.ok_or(Refusal::Unfit("a body cannot be pushed while it is attached, gliding or launched"))
    }

    /// Returns the number by which [`Map::break_joint`] knows the joint.
    pub fn join(&mut self, joint: &Joint) -> Result<u32, Refusal> {
        self.map.rigid_bodies.join(&mut self.map.state, self.handle, joint)
    }

    fn entity(&self) -> &Entity {
        self.map.state.entities.get(self.handle).expect("nothing can remove it while its map is borrowed")
    }

    /// Returns its own course, or else takes it from whatever moves it, and returns one that rests where it is.
    fn take_course(&mut self) -> Course {
        if let Some(course) =
            self.entity().attributes.appearance.course.as_deref().filter(|course| course.offset.is_none())
        {
            return course.clone();
        }
        let course = resting_course(&self.entity().body);
        self.map.suspend(self.handle);
        course
    }

    fn set_course(&mut self, course: Course) {
        let Map { state, courses, attachments, .. } = &mut *self.map;
        let is_still = course.is_still();
        courses.set(state, self.handle, Some(course));
        attachments.refresh_children(state, courses, self.handle);
        if is_still && !self.map.def().kind(self.entity().kind).is_fixture {
            self.map.set_free(self.handle);
        }
    }
}

/// An entity is moved by one thing at a time: its own controller or physics, a course, a parent, or a flight.
impl Map {
    /// Takes an entity from whatever moves it. The caller hands it to something else.
    pub(crate) fn suspend(&mut self, handle: Handle) {
        let Self { state, attachments, projectiles, rigid_bodies, ai, .. } = self;
        attachments.detach(state, handle);
        projectiles.land(state, handle);
        if rigid_bodies.contains(handle) {
            rigid_bodies.remove(state, handle);
        }
        ai.forget_path(handle);
        if let Some(Entity { body, .. }) = state.entities.get_mut(handle) {
            (body.velocity, body.support, body.controller) = (Vec3::ZERO, Support::Collider, Controller::Passive);
        }
    }

    /// Whether an entity is `base`, or is attached to it or sits in it, however indirectly.
    pub(crate) fn rests_on(&self, handle: Handle, base: Handle) -> bool {
        let below = |handle: &Handle| {
            let ridden = || Some(self.state.entities.get(*handle)?.parent.as_ref()?.carrier);
            self.attachments.parent_of(*handle).or_else(ridden)
        };
        std::iter::successors(Some(handle), below).any(|other| other == base)
    }

    /// Frees an entity from its parent. What a walker or a vehicle has held through a wall stays on the holder's side.
    pub(crate) fn let_go(&mut self, child: Handle) {
        let state = &mut self.state;
        let holder = self.attachments.parent_of(child).and_then(|parent| state.entities.get(parent));
        if let Some((holder, held)) =
            holder.filter(|it| it.movement.mode != Mode::Passive).zip(state.entities.get(child))
        {
            let middle = |it: &Entity| it.body.position + DVec3::Y * f64::from(it.movement.height / 2.0);
            let (way, length) = (middle(held) - middle(holder)).as_vec3().normalize_and_length();
            let reach = length + held.movement.radius;
            let hit = state.new_stepper(holder.filter()).cast_ray(&state.def.level.space, middle(holder), way, reach);
            if let Some((hit, held)) = hit.zip(state.entities.get_mut(child)) {
                held.body.position -= (way * (reach - hit.distance).min(length)).as_dvec3();
            }
        }
        self.set_free(child);
    }

    /// Gives an entity back to its own way of moving, at rest where it is.
    pub(crate) fn set_free(&mut self, handle: Handle) {
        self.suspend(handle);
        let Self { state, courses, attachments, rigid_bodies, ai, .. } = self;
        let Some(entity) = state.entities.get_mut(handle) else { return };
        let (position, orientation) = (entity.body.position, entity.body.orientation);
        if entity.movement.mode != Mode::Passive {
            entity.controls.yaw = orientation.yaw;
            entity.restart_at(position);
            ai.face(handle, orientation.yaw);
        }
        let course = state.def.kind(entity.kind).is_fixture.then(|| resting_course(&entity.body));
        courses.set(state, handle, course);
        state.entities.publish_jump(handle);
        rigid_bodies.add(state, handle);
        attachments.refresh_children(state, courses, handle);
    }
}
