//! The systems of one map, their order, and the life of an entity across them.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};
use holm_protocol::{MAX_ENTITIES, Tick};
use holm_sim::{Angle, Controls, Filter, Mode};
use rand::RngExt;

use crate::entities::NewEntity;
use crate::entity::Entity;
use crate::placing::Search;
use crate::state::MapState;
use crate::systems::actions::Actions;
use crate::systems::ai::Ai;
use crate::systems::attachments::Attachments;
use crate::systems::courses::{Courses, resting_course};
use crate::systems::guns::Guns;
use crate::systems::health::Deaths;
use crate::systems::lag_compensation::PositionHistory;
use crate::systems::players::Players;
use crate::systems::projectiles::Projectiles;
use crate::systems::rigid_bodies::{MAX_BODIES, RigidBodies};
use crate::systems::save_gate::SaveGate;
use crate::systems::seats::Seats;
use crate::systems::streaming::{Request, Streaming};
use crate::systems::triggers::Triggers;
use crate::systems::vehicles::Vehicles;
use crate::{
    Clients, EntityMut, EntityView, Event, Flight, Handle, MapDef, Mover, PartDef, Queries, Refusal, Region, SpawnDef,
};

/// The most things in a map besides its players.
pub const MAX_SPAWNED: usize = 50_000;

/// Returns the most things besides its players that a map may hold, which always leaves room for all of those.
pub fn most_spawned(max_players: usize) -> usize {
    MAX_SPAWNED.min(MAX_ENTITIES.saturating_sub(max_players))
}

/// One running map.
///
/// Each tick, hand its [`Clients`] the inputs that have arrived, call [`Map::step`], take its events, and then have [`Clients`]
/// plan the snapshots that are due. A script reads it through [`Queries`], and changes it through [`EntityMut`].
pub struct Map {
    pub(crate) state: MapState,
    pub(crate) streaming: Streaming,
    pub(crate) courses: Courses,
    pub(crate) players: Players,
    pub(crate) ai: Ai,
    pub(crate) vehicles: Vehicles,
    pub(crate) seats: Seats,
    pub(crate) rigid_bodies: RigidBodies,
    pub(crate) attachments: Attachments,
    pub(crate) history: PositionHistory,
    pub(crate) triggers: Triggers,
    pub(crate) actions: Actions,
    pub(crate) guns: Guns,
    pub(crate) projectiles: Projectiles,
    pub(crate) deaths: Deaths,
    pub(crate) save_gate: SaveGate,
    /// What each of the definition's spawns has made.
    pub(crate) spawned: Vec<Vec<Handle>>,
}

impl Map {
    /// Ticks and entity ids both count from `first`.
    pub fn new(def: Arc<MapDef>, seed: u64, first: Tick) -> Self {
        let mut map = Self {
            state: MapState::new(Arc::clone(&def), seed, first),
            streaming: Streaming::new(&def),
            courses: Courses::default(),
            players: Players::default(),
            ai: Ai::default(),
            vehicles: Vehicles::default(),
            seats: Seats::default(),
            rigid_bodies: RigidBodies::default(),
            attachments: Attachments::default(),
            history: PositionHistory::default(),
            triggers: Triggers::new(&def),
            actions: Actions::default(),
            guns: Guns::default(),
            projectiles: Projectiles::default(),
            deaths: Deaths::default(),
            save_gate: SaveGate::default(),
            spawned: Vec::new(),
        };
        for (index, part) in (0..).zip(&def.parts) {
            map.add_part(index, part);
        }
        for spawn in &def.spawns {
            // A checked definition leaves room for all of these.
            let handles = (0..spawn.count).filter_map(|_| map.spawn_one_of(spawn)).collect();
            map.spawned.push(handles);
        }
        map
    }

    /// One tick. First everything moves, and then come the consequences of where it now is.
    pub fn step(&mut self) {
        self.state.begin_tick();
        self.stream_locations();
        self.follow_courses();
        self.spread_changes();

        self.players.step(&mut self.state);
        self.ai.step(&mut self.state, &self.guns);
        self.vehicles.step(&mut self.state, &self.seats, &mut self.players);
        self.seats.step(&mut self.state, &mut self.players);
        self.rigid_bodies.step(&mut self.state, self.players.handles().chain(self.vehicles.handles()));
        self.attachments.step(&mut self.state);
        self.recover_fallen();

        self.history.step(&self.state);
        self.triggers.step(&mut self.state);
        self.actions.step(&mut self.state, &mut self.seats, &mut self.guns, &mut self.players);
        self.guns.step(&mut self.state, &self.seats, &mut self.projectiles, &mut self.players);
        self.projectiles.step(&mut self.state, &mut self.rigid_bodies, &mut self.deaths, &mut self.players);
        self.clear_dead();
        self.clear_landed();
        self.players.show_party_members(&self.state);
    }

    pub fn def(&self) -> &Arc<MapDef> {
        &self.state.def
    }

    pub fn tick(&self) -> Tick {
        self.state.tick
    }

    /// All that has happened since the last call.
    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.state.events)
    }

    pub fn entity(&self, handle: Handle) -> Option<EntityView<'_>> {
        self.state.entities.get(handle).map(EntityView::from)
    }

    pub fn entity_mut(&mut self, handle: Handle) -> Result<EntityMut<'_>, Refusal> {
        EntityMut::new(self, handle)
    }

    /// It is refused for a player or a vehicle.
    pub fn mover(&mut self, handle: Handle) -> Result<Mover<'_>, Refusal> {
        Mover::new(self, handle)
    }

    pub fn queries(&self) -> Queries<'_> {
        Queries(self)
    }

    pub fn clients(&mut self) -> Clients<'_> {
        let Self { state, players, actions, save_gate, .. } = self;
        Clients { state, players, actions, save_gate }
    }

    pub fn join(&mut self, name: String) -> Result<Handle, Refusal> {
        if self.players.len() >= self.def().max_players {
            return Err(Refusal::Full);
        }
        self.join_at(name, None)
    }

    /// Adds a player whose place is already reserved. Without a region, or with one off the map, they arrive at the start.
    pub fn join_at(&mut self, name: String, at: Option<Region>) -> Result<Handle, Refusal> {
        let MapState { def, random, .. } = &mut self.state;
        let (kind, start) = (def.player_kind, def.starts[random.random_range(0..def.starts.len())]);
        let at = at.filter(|at| self.state.check_region(at).is_ok()).unwrap_or(start);
        let handle = self.add(kind, (name, Vec::new()), &at, start)?;
        self.players.add(handle, self.state.tick);
        self.save_gate.add(handle);
        Ok(handle)
    }

    pub fn spawn(&mut self, kind: u16, name: String, region: Region) -> Result<Handle, Refusal> {
        self.spawn_tagged(kind, name, Vec::new(), region)
    }

    pub fn spawn_tagged(
        &mut self,
        kind: u16,
        name: String,
        tags: Vec<String>,
        region: Region,
    ) -> Result<Handle, Refusal> {
        let def = self
            .def()
            .kinds
            .get(usize::from(kind))
            .filter(|_| kind != self.def().player_kind)
            .ok_or(Refusal::BadValue)?;
        if self.state.entities.len() - self.players.len() >= most_spawned(self.def().max_players) {
            return Err(Refusal::Full);
        } else if def.rigid.is_some_and(|rigid| !rigid.is_block) && self.rigid_bodies.len() >= MAX_BODIES {
            return Err(Refusal::Unfit("a map holds at most 10,000 bodies: remove some"));
        }
        let is_fixture = def.is_fixture;
        let handle = self.add(kind, (name, tags), &region, region)?;
        if let Some(body) = self.state.entities.get(handle).map(|entity| entity.body).filter(|_| is_fixture) {
            self.courses.set(&mut self.state, handle, Some(resting_course(&body)));
        }
        self.ai.add(&mut self.state, handle);
        self.vehicles.add(&self.state, handle);
        self.seats.add(&mut self.state, &self.players, handle);
        self.guns.add(&self.state, handle);
        self.rigid_bodies.add(&self.state, handle);
        self.state.update_colliders();
        Ok(handle)
    }

    /// Spawns an entity that flies in an arc, and is removed in the tick after it has met something.
    pub fn launch(&mut self, kind: u16, flight: &Flight) -> Result<Handle, Refusal> {
        if self.def().level.kinds.get(usize::from(kind)).is_some_and(|kind| kind.movement.mode.is_vehicle()) {
            return Err(Refusal::Unfit("a vehicle or a ship cannot be launched: spawn it, and `knock` it"));
        }
        let yaw = Some(Angle::facing(flight.velocity.x, flight.velocity.z));
        let from = Region { centre: flight.from.xz(), height: Some(flight.from.y), yaw, ..Region::default() };
        let handle = self.spawn(kind, String::new(), from)?;
        self.suspend(handle);
        self.courses.set(&mut self.state, handle, None);
        if self.projectiles.launch_entity(&mut self.state, handle, flight).is_none() {
            self.remove(handle);
            return Err(Refusal::Unfit("at most 20,000 projectiles can be in the air"));
        }
        self.state.update_colliders();
        Ok(handle)
    }

    pub fn break_joint(&mut self, joint: u32) {
        self.rigid_bodies.break_joint(&mut self.state, joint);
    }

    /// From now on, each collision of a rigid body of this kind is an event.
    pub fn hear_collisions(&mut self, kind: u16) {
        self.rigid_bodies.hear_collisions(&self.state, kind);
    }

    /// Keeps the middle of an area's floor at an offset from an entity. Without one, the area stays where it is.
    pub fn attach_area(&mut self, area: usize, to: Option<(Handle, Vec3)>) -> Result<(), Refusal> {
        self.def()
            .areas
            .get(area)
            .filter(|area| area.portal.is_none())
            .ok_or(Refusal::Unfit("a portal cannot be moved"))?;
        self.triggers.attach_area(&mut self.state, area, to);
        Ok(())
    }

    /// Removes a player or any other entity, if it is still there.
    pub fn remove(&mut self, handle: Handle) {
        if self.state.entities.get(handle).is_none() {
            return;
        }
        for child in self.attachments.children_of(handle).collect::<Vec<_>>() {
            self.let_go(child);
        }
        self.attachments.detach(&mut self.state, handle);
        self.courses.remove(handle);
        self.projectiles.land(&mut self.state, handle);
        self.seats.remove(&mut self.state, &mut self.players, handle);
        self.players.remove(handle);
        self.ai.remove(handle);
        self.vehicles.remove(handle);
        self.rigid_bodies.remove(&mut self.state, handle);
        self.history.clear(handle);
        self.triggers.remove(handle);
        self.actions.remove(handle);
        self.guns.remove(handle);
        self.save_gate.remove(handle);
        self.state.entities.remove(handle);
        self.state.update_colliders();
    }

    /// Returns a returning player's saved place, or one just beside it, if a player can still stand there.
    pub fn fit_for_return(&mut self, at: Region) -> Option<Region> {
        self.state.check_region(&at).ok()?;
        self.streaming.load_now(&mut self.state, at.centre);
        let (stepper, MapState { def, random, .. }) = (self.state.new_stepper(Filter::default()), &mut self.state);
        let feet = Search { space: &def.level.space, movement: &def.shared_kind(def.player_kind).movement, stepper }
            .foothold(&at, random)?;
        Some(Region { centre: feet.xz(), height: Some(feet.y), ..at })
    }

    /// Returns the point on the terrain at a spot. With no terrain, it is on the floor that is there, or else at height zero.
    /// In a side view, `spot` is taken as X and Y.
    pub fn ground(&mut self, spot: DVec2) -> Result<DVec3, Refusal> {
        if self.def().level.space.is_side_view() {
            return self.state.check_position(spot.extend(0.0)).map(|()| spot.extend(0.0));
        }
        self.state.check_position(spot.extend(0.0).xzy())?;
        self.streaming.load_now(&mut self.state, spot);
        let (def, stepper) = (self.def(), self.state.new_stepper(Filter { is_fixed_only: true, ..Filter::default() }));
        Ok(Search { space: &def.level.space, movement: &def.shared_kind(def.player_kind).movement, stepper }
            .ground(spot))
    }

    /// A free place in a region for an entity of this kind.
    pub(crate) fn find_place(&mut self, kind: u16, region: &Region, filter: Filter) -> Result<DVec3, Refusal> {
        self.streaming.load_now(&mut self.state, region.centre);
        // Blocks are built into walls, so they do not make room for each other.
        let is_fixed_only =
            self.def().kind(kind).is_fixture || self.def().kind(kind).rigid.is_some_and(|rigid| rigid.is_block);
        let (stepper, MapState { def, random, .. }) =
            (self.state.new_stepper(Filter { is_fixed_only, ..filter }), &mut self.state);
        // A fixture is put where a player would stand, whatever its own size.
        let sized_as = if def.kind(kind).is_fixture { def.player_kind } else { kind };
        let mut search = Search { space: &def.level.space, movement: &def.shared_kind(sized_as).movement, stepper };
        if let Mode::Sail(_) = search.movement.mode {
            return search
                .find_water(region, random)
                .ok_or(Refusal::Unfit("a ship needs water: this place is on land, or the map has no `sea`"));
        }
        Ok(search.place_for(region, def.kind(kind), random))
    }

    /// Whether a parent, a flight or a glide has taken an entity from its own way of moving.
    pub(crate) fn is_taken_over(&self, handle: Handle) -> bool {
        let is_gliding =
            |it: &Entity| it.attributes.appearance.course.is_some() && !self.def().kind(it.kind).is_fixture;
        self.attachments.parent_of(handle).is_some()
            || self.projectiles.is_launched(handle)
            || self.state.entities.get(handle).is_some_and(is_gliding)
    }

    fn add(
        &mut self,
        kind: u16,
        (name, tags): (String, Vec<String>),
        at: &Region,
        home: Region,
    ) -> Result<Handle, Refusal> {
        self.state.check_region(at)?;
        let position = self.find_place(kind, at, Filter::default())?;
        let MapState { def, entities, random, .. } = &mut self.state;
        let has_front = def.kind(kind).is_fixture
            || def.kind(kind).rigid.is_some_and(|rigid| !rigid.is_block)
            || matches!(def.shared_kind(kind).movement.mode, Mode::Wheels(_));
        let yaw = at.yaw.unwrap_or_else(|| if has_front { Angle(0) } else { Angle(random.random()) });
        let controls = Controls { yaw, ..Controls::default() };
        let handle =
            entities.add(def, NewEntity { kind, name, tags, home, position, controls }).ok_or(Refusal::Full)?;
        self.triggers.appear(&mut self.state, handle);
        Ok(handle)
    }

    fn add_part(&mut self, index: u32, part: &PartDef) {
        let (MapState { def, entities, .. }, position) = (&mut self.state, part.course.position.at(0.0));
        let home = Region { centre: position.xz(), height: Some(position.y), ..Region::default() };
        let (name, tags, controls) = (part.name.clone(), part.tags.clone(), Controls::default());
        let Some(handle) = entities.add(def, NewEntity { kind: part.kind, name, tags, home, position, controls })
        else {
            return;
        };
        entities.change_appearance(handle, |look| {
            (look.part, look.prompt) = (Some(index), part.prompt.clone());
            (look.is_hidden, look.is_passable) = (part.is_hidden, part.is_passable);
        });
        self.courses.set(&mut self.state, handle, Some(part.course.clone()));
        self.state.update_colliders();
    }

    pub(crate) fn spawn_one_of(&mut self, spawn: &SpawnDef) -> Option<Handle> {
        let handle = self.spawn_tagged(spawn.kind, spawn.name.clone(), spawn.tags.clone(), spawn.region).ok()?;
        if spawn.goal.is_some() {
            self.ai.set_goal(handle, spawn.goal.clone());
        }
        Some(handle)
    }

    /// Moves what has a course. Anything but a fixture goes back to its own way of moving when its glide ends.
    fn follow_courses(&mut self) {
        for handle in self.courses.step(&mut self.state) {
            if self.attachments.parent_of(handle).is_none() && self.is_taken_over(handle) {
                self.set_free(handle);
            }
        }
    }

    /// Brings the colliders up to date, and tells the paths and the physics of the fixed ones that have changed.
    fn spread_changes(&mut self) {
        self.state.update_colliders();
        let changes = std::mem::take(&mut self.state.solids.changes);
        self.ai.note_changes(&changes);
        self.rigid_bodies.note_changes(&changes);
    }

    /// Removes the launched entities that met something in the last tick, of which the script has heard by now.
    fn clear_landed(&mut self) {
        for handle in self.projectiles.spent(self.state.tick) {
            self.vanish(handle);
        }
    }

    pub(crate) fn vanish(&mut self, handle: Handle) {
        self.remove(handle);
        self.state.events.push(Event::Vanished(handle));
    }

    fn stream_locations(&mut self) {
        for request in self.streaming.step(&mut self.state, &self.seats) {
            match request {
                Request::Spawn(resident, spawn) => {
                    // In a full map it is tried again when the location is next loaded.
                    if let Some(handle) = self.spawn_one_of(&spawn) {
                        self.streaming.settle(&mut self.state, resident, handle);
                    }
                }
                Request::Remove(handle) => self.vanish(handle),
            }
        }
    }

    /// Puts whatever has fallen off the map back at their home.
    fn recover_fallen(&mut self) {
        for index in 0..self.state.moved.len() {
            let Some(entity) = self.state.entities.get(self.state.moved[index]) else { continue };
            if entity.body.position.y >= self.def().floor || entity.parent.is_some() {
                continue;
            }
            let (handle, home, rigid) = (entity.handle, entity.attributes.home, self.def().kind(entity.kind).rigid);
            let needs_ground = (entity.movement.mode.needs_ground() || rigid.is_some()) && !self.is_taken_over(handle);
            if rigid.is_some_and(|rigid| rigid.is_block) {
                self.rigid_bodies.remove(&mut self.state, handle);
                self.state.entities.publish_rest(handle);
            } else if needs_ground && self.entity_mut(handle).and_then(|mut entity| entity.put(&home)).is_ok() {
                let fallen = std::iter::once(&handle).chain(self.seats.riders(handle));
                self.state.events.extend(fallen.map(|it| Event::Fell(*it)));
            }
        }
    }

    /// Respawns or removes those who have been dead for long enough.
    fn clear_dead(&mut self) {
        for handle in self.deaths.take_due(self.state.tick) {
            match self.state.entities.get(handle).map(|entity| self.def().kind(entity.kind).respawn) {
                Some(Some(_)) => _ = self.entity_mut(handle).and_then(|mut entity| entity.respawn(None)),
                Some(None) => self.vanish(handle),
                None => {}
            }
        }
    }
}
