//! What a script may do to an entity. Each change reaches every system that has a part of it.

use std::mem::discriminant;
use std::ops::RangeInclusive;

use glam::{DVec3, Vec3, Vec3Swizzles};
use holm_protocol::{Appearance, FieldValue, Health, SeatRole};
use holm_replication::Correction;
use holm_sim::{Angle, Controller, Course, Movement, Track, degrees_of};

use crate::entity::Entity;
use crate::{AiGoal, Audience, Event, Flee, Handle, Map, PartyId, Refusal, Region, Wander};

/// In metres a second.
const HARDEST_KNOCK: f32 = 200.0;
const SCALES: RangeInclusive<f32> = 0.01..=100.0;
/// However it is scaled, the height and the radius of a body stay within these.
const BODY_METRES: RangeInclusive<f32> = 0.005..=500.0;

/// An entity that exists, for as long as this borrows its map.
pub struct EntityMut<'a> {
    map: &'a mut Map,
    handle: Handle,
}

impl Drop for EntityMut<'_> {
    fn drop(&mut self) {
        self.map.state.update_colliders();
    }
}

impl<'a> EntityMut<'a> {
    pub(crate) fn new(map: &'a mut Map, handle: Handle) -> Result<Self, Refusal> {
        map.state.entities.get(handle).ok_or(Refusal::Gone)?;
        Ok(Self { map, handle })
    }

    pub fn teleport(&mut self, to: DVec3) -> Result<(), Refusal> {
        let (Map { state, streaming, seats, .. }, handle) = (&mut *self.map, self.handle);
        state.check_position(to)?;
        streaming.load_now(state, to.xz());
        seats.detach(state, handle);
        if self.map.is_taken_over(handle) {
            self.map.set_free(handle);
        }
        let entity = self.entity();
        let course = entity.attributes.appearance.course.as_deref().cloned();
        entity.controls.yaw = entity.body.yaw();
        entity.restart_at(to);

        let Map { state, rigid_bodies, history, ai, triggers, courses, attachments, .. } = &mut *self.map;
        if let Some(course) = course {
            courses.set(state, handle, Some(Course { position: Track::at_rest(to), ..course }));
        }
        state.entities.publish_jump(handle);
        rigid_bodies.reset(state, handle);
        attachments.refresh_children(state, courses, handle);
        history.clear(handle);
        ai.forget_path(handle);
        triggers.appear(state, handle);
        self.restart_prediction();
        Ok(())
    }

    /// Teleports it to a free place in a region, facing the region's way if it has one.
    pub fn put(&mut self, region: &Region) -> Result<(), Refusal> {
        self.map.state.check_region(region)?;
        let (kind, filter) = (self.entity().kind, self.entity().filter());
        let position = self.map.find_place(kind, region, filter)?;
        if let Some(yaw) = region.yaw {
            self.face(yaw);
        }
        self.teleport(position)
    }

    pub fn face(&mut self, yaw: Angle) {
        let entity = self.entity();
        if entity.body.controller == Controller::Passive {
            let (handle, tilt) = (entity.handle, degrees_of(entity.body.orientation.to_quat()));
            let degrees = tilt.with_y(f64::from(yaw.0 as i16) * 360.0 / 65_536.0);
            let is_launched =
                entity.is_suspended() && entity.parent.is_none() && entity.attributes.appearance.course.is_none();
            if !is_launched && self.map.mover(handle).and_then(|mut mover| mover.set_rotation(degrees)).is_ok() {
                return;
            }
        }
        let entity = self.entity();
        entity.controls.yaw = yaw.minus(entity.parent_yaw());
        entity.body.face(yaw);
        if let Some(parent) = &mut entity.parent {
            parent.orientation.yaw = entity.controls.yaw;
        }
        // A character's next step publishes the turn. Other entities may never take a step, so they are published now.
        if !entity.movement.mode.is_character() {
            self.map.state.entities.publish_rest(self.handle);
        }
        self.map.ai.face(self.handle, yaw);
        self.restart_prediction();
    }

    /// Sets where it respawns, goes after a fall, and wanders about.
    pub fn set_home(&mut self, home: Region) -> Result<(), Refusal> {
        self.map.state.check_region(&home)?;
        self.entity().attributes.home = home;
        Ok(())
    }

    /// The client that predicts it is sent the new movement, and goes on predicting with that.
    pub fn set_movement(&mut self, movement: Movement) {
        let Movement { height, radius, step, .. } = self.entity().movement;
        self.entity().movement = Movement { height, radius, step, ..movement };
        self.correct(Correction::Movement);
    }

    /// Scales how it is drawn, what it collides with, and its body.
    pub fn set_scale(&mut self, scale: Vec3) -> Result<(), Refusal> {
        let (kind, handle) = (self.entity().kind, self.handle);
        let base = self.map.def().shared_kind(kind).movement;
        if base.mode.is_vehicle() {
            return Err(Refusal::Unfit("a vehicle or a ship cannot be scaled: give its kind another `length`"));
        } else if !scale.to_array().iter().all(|factor| SCALES.contains(factor)) {
            return Err(Refusal::BadValue);
        }
        self.change_appearance(|appearance| appearance.scale = (scale != Vec3::ONE).then_some(scale));
        let fit = |length: f32, factor: f32| (length * factor).clamp(*BODY_METRES.start(), *BODY_METRES.end());
        let movement = &mut self.entity().movement;
        (movement.height, movement.radius) = (fit(base.height, scale.y), fit(base.radius, scale.x.max(scale.z)));
        movement.step = base.step * movement.height / base.height;
        self.correct(Correction::Movement);
        let Map { state, rigid_bodies, seats, players, .. } = &mut *self.map;
        rigid_bodies.reset(state, handle);
        seats.reseat(state, players, handle);
        Ok(())
    }

    pub fn set_solid(&mut self, is_solid: bool) -> Result<(), Refusal> {
        let kind = self.entity().kind;
        if !self.entity().is_solid && self.map.def().shared_kind(kind).light.is_none() && is_solid {
            return Err(Refusal::Unfit("this has no shape to block with: add `solid = true` to its kind"));
        }
        self.change_appearance(|appearance| appearance.is_passable = !is_solid);
        Ok(())
    }

    pub fn knock(&mut self, velocity: Vec3) -> Result<(), Refusal> {
        let velocity = Some(velocity).filter(|it| it.length() <= HARDEST_KNOCK).ok_or(Refusal::BadValue)?;
        if self.map.is_taken_over(self.handle) {
            return Err(Refusal::Unfit(
                "nothing can be knocked while it is attached, gliding or launched: check its `parent`",
            ));
        }
        self.entity().body.knock(velocity);
        self.map.rigid_bodies.strike(&mut self.map.state, self.handle, None, velocity);
        self.correct(Correction::Body);
        Ok(())
    }

    /// A frozen entity ignores its controls, but still falls and can be knocked.
    pub fn set_frozen(&mut self, is_frozen: bool) {
        self.entity().attributes.is_frozen = is_frozen;
        self.update_hold();
    }

    /// Holds a player still while their page loads another map.
    pub fn set_departing(&mut self) {
        self.entity().attributes.is_departing = true;
        self.update_hold();
    }

    /// Nobody sees a player who spectates, and nothing in the map notices them.
    pub fn set_spectating(&mut self, is_spectating: bool) {
        let (Map { state, triggers, seats, .. }, handle) = (&mut *self.map, self.handle);
        let audience = if is_spectating { Audience::Owner } else { Audience::Everyone };
        state.entities.change_visibility(handle, |visibility| visibility.audience = audience);
        state.entities.change_appearance(handle, |look| look.is_passable = is_spectating);
        if is_spectating {
            state.entities.spectators.insert(handle.slot);
            triggers.leave_areas(state, handle);
            seats.detach(state, handle);
        } else {
            state.entities.spectators.remove(&handle.slot);
        }
        self.restart_prediction();
    }

    /// Says whether an AI steers it, if it is a vehicle, and fires any guns that it has.
    pub fn set_autonomous(&mut self, is_autonomous: bool) {
        self.entity().attributes.is_autonomous = is_autonomous;
    }

    pub fn set_wander(&mut self, wander: Option<Wander>) -> Result<(), Refusal> {
        self.map.ai.behaviour_mut(self.handle).ok_or(Refusal::Gone)?.wander = wander;
        Ok(())
    }

    pub fn set_flee(&mut self, flee: Option<Flee>) -> Result<(), Refusal> {
        self.map.ai.behaviour_mut(self.handle).ok_or(Refusal::Gone)?.flee = flee;
        Ok(())
    }

    /// One that is seated or attached gets up for it. It also drops any unread `Stopped` event of an earlier walk, which would be mistaken for the end of the new one.
    pub fn set_goal(&mut self, goal: Option<AiGoal>) -> Result<(), Refusal> {
        if goal.is_some() && self.map.attachments.parent_of(self.handle).is_some() {
            self.map.let_go(self.handle);
        }
        self.map.state.events.retain(|event| !matches!(event, Event::Stopped { entity, .. } if *entity == self.handle));
        self.map.ai.set_goal(self.handle, goal).ok_or(Refusal::Gone)
    }

    pub fn set_field(&mut self, name: &str, value: FieldValue) -> Result<(), Refusal> {
        let (Map { state, save_gate, .. }, handle) = (&mut *self.map, self.handle);
        let entity = state.entities.get(handle).ok_or(Refusal::Gone)?;
        let fields = &state.def.kind(entity.kind).fields;
        let index = fields.iter().position(|field| field.name == name).ok_or(Refusal::BadValue)?;
        let is_finite = !matches!(value, FieldValue::Number(number) if !number.is_finite());
        if !is_finite || discriminant(&value) != discriminant(&fields[index].default) {
            return Err(Refusal::BadValue);
        }
        if entity.attributes.fields[index] != value {
            state.entities.set_field(&state.def, handle, index, value);
            save_gate.note_changed_attributes(handle);
        }
        Ok(())
    }

    pub fn change_appearance(&mut self, change: impl FnOnce(&mut Appearance)) {
        self.map.state.entities.change_appearance(self.handle, change);
        let attributes = &self.entity().attributes;
        if attributes.published_worn.as_ref().is_some_and(|published| *published != attributes.appearance.worn) {
            self.map.save_gate.note_changed_attributes(self.handle);
        }
    }

    pub fn set_party(&mut self, party: Option<PartyId>) {
        let Map { state, seats, players, .. } = &mut *self.map;
        state.entities.change_visibility(self.handle, |visibility| visibility.party = party);
        players.set_party(self.handle, party);
        seats.follow_party(state, players, self.handle);
    }

    /// Says who may see it at all, and which player owns it.
    pub fn set_audience(&mut self, audience: Audience, owner: Option<Handle>) {
        let (entities, owner) = (&mut self.map.state.entities, owner.map(Handle::id));
        entities
            .change_visibility(self.handle, |visibility| (visibility.audience, visibility.owner) = (audience, owner));
    }

    /// Puts a player in a carrier's seat with this role, from wherever they are. If it is taken, or there is none, they stand on
    /// its deck.
    pub fn board(&mut self, carrier: Handle, role: Option<SeatRole>) -> Result<(), Refusal> {
        if self.map.rests_on(carrier, self.handle) {
            return Err(Refusal::Unfit("a player cannot board what they are carrying: `release` it first"));
        }
        let Map { state, seats, players, .. } = &mut *self.map;
        let kind = state.def.shared_kind(state.entities.get(carrier).ok_or(Refusal::Gone)?.kind);
        let station = kind.carrier.as_ref().ok_or(Refusal::BadValue)?.station_for(role);
        seats.board(state, players, self.handle, carrier, station)
    }

    /// Reduces the entity's health. A dead entity takes no damage.
    pub fn damage(&mut self, amount: f32, by: Option<Handle>) -> Result<(), Refusal> {
        let Map { state, deaths, players, .. } = &mut *self.map;
        deaths.damage(state, players, self.handle, amount, by)
    }

    /// The entity dies at zero health. Only [`Self::respawn`] brings it back.
    pub fn set_health(&mut self, health: Health) -> Result<(), Refusal> {
        let Map { state, deaths, players, .. } = &mut *self.map;
        deaths.set_health(state, players, self.handle, health, None)
    }

    /// Puts it in a region, or at its home, with all its health.
    pub fn respawn(&mut self, at: Option<Region>) -> Result<(), Refusal> {
        let region = at.unwrap_or(self.entity().attributes.home);
        self.put(&region)?;
        self.map.deaths.revive(&mut self.map.state, self.handle);
        self.update_hold();
        Ok(())
    }

    /// Takes the entity out of every area, with a `Left` event for each. Call before removing it.
    pub fn leave_areas(&mut self) {
        self.map.triggers.leave_areas(&mut self.map.state, self.handle);
    }

    fn entity(&mut self) -> &mut Entity {
        self.map.state.entities.get_mut(self.handle).expect("nothing can remove it while its map is borrowed")
    }

    fn update_hold(&mut self) {
        self.entity().update_hold();
        self.correct(Correction::Body);
    }

    fn correct(&mut self, correction: Correction) {
        self.map.players.correct(&self.map.state, self.handle, correction);
    }

    /// A vehicle gets only a body correction, so that its driver keeps their view and controls when it is moved.
    fn restart_prediction(&mut self) {
        let correction = if self.entity().is_player { Correction::Teleport } else { Correction::Body };
        self.correct(correction);
    }
}
