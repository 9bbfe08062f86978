//! The systems of one map, their order, and the life of an entity across them.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};
use holm_protocol::{MAX_ENTITIES, Tick};
use holm_sim::{Angle, Controls};
use rand::RngExt;

use crate::entities::NewEntity;
use crate::state::MapState;
use crate::systems::actions::Actions;
use crate::systems::ai::Ai;
use crate::systems::guns::Guns;
use crate::systems::health::Deaths;
use crate::systems::lag_compensation::PositionHistory;
use crate::systems::players::Players;
use crate::systems::projectiles::Projectiles;
use crate::systems::rigid_bodies::RigidBodies;
use crate::systems::save_gate::SaveGate;
use crate::systems::seats::Seats;
use crate::systems::streaming::{Request, Streaming};
use crate::systems::triggers::Triggers;
use crate::systems::vehicles::Vehicles;
use crate::{Clients, EntityMut, EntityView, Event, Handle, MapDef, Queries, Refusal, Region, SpawnDef};

/// The most things in a map besides its players.
pub const MAX_SPAWNED: usize = 50_000;
/// The ground is looked for from this far above height zero, to as far below it.
const SKY_METRES: f32 = 1000.0;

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
    pub(crate) players: Players,
    pub(crate) ai: Ai,
    pub(crate) vehicles: Vehicles,
    pub(crate) seats: Seats,
    pub(crate) rigid_bodies: RigidBodies,
    pub(crate) history: PositionHistory,
    pub(crate) triggers: Triggers,
    pub(crate) actions: Actions,
    pub(crate) guns: Guns,
    pub(crate) projectiles: Projectiles,
    pub(crate) deaths: Deaths,
    pub(crate) save_gate: SaveGate,
}

impl Map {
    /// Ticks and entity ids both count from `first`.
    pub fn new(def: Arc<MapDef>, seed: u64, first: Tick) -> Self {
        let mut map = Self {
            state: MapState::new(Arc::clone(&def), seed, first),
            streaming: Streaming::new(&def),
            players: Players::default(),
            ai: Ai::default(),
            vehicles: Vehicles::default(),
            seats: Seats::default(),
            rigid_bodies: RigidBodies::default(),
            history: PositionHistory::default(),
            triggers: Triggers::new(&def),
            actions: Actions::default(),
            guns: Guns::default(),
            projectiles: Projectiles::default(),
            deaths: Deaths::default(),
            save_gate: SaveGate::default(),
        };
        for spawn in &def.spawns {
            // A checked definition leaves room for all of these.
            for _ in 0..spawn.count {
                map.spawn_one_of(spawn);
            }
        }
        map
    }

    /// One tick. First everything moves, and then come the consequences of where it now is.
    pub fn step(&mut self) {
        self.state.begin_tick();
        self.stream_locations();

        self.players.step(&mut self.state);
        self.ai.step(&mut self.state, &self.guns);
        self.vehicles.step(&mut self.state, &self.seats, &mut self.players);
        self.seats.step(&mut self.state, &mut self.players);
        self.rigid_bodies.step(&mut self.state);
        self.recover_fallen();

        self.history.step(&self.state);
        self.triggers.step(&mut self.state);
        self.actions.step(&mut self.state, &mut self.seats, &mut self.guns, &mut self.players);
        self.guns.step(&mut self.state, &self.seats, &mut self.projectiles, &mut self.players);
        self.projectiles.step(&mut self.state, &mut self.rigid_bodies, &mut self.deaths, &mut self.players);
        self.clear_dead();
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
        let handle = self.add(kind, name, &at, start)?;
        self.players.add(handle, self.state.tick);
        self.save_gate.add(handle);
        Ok(handle)
    }

    pub fn spawn(&mut self, kind: u16, name: String, region: Region) -> Result<Handle, Refusal> {
        if kind == self.def().player_kind {
            return Err(Refusal::BadValue);
        } else if self.state.entities.len() - self.players.len() >= most_spawned(self.def().max_players) {
            return Err(Refusal::Full);
        }
        let handle = self.add(kind, name, &region, region)?;
        self.ai.add(&mut self.state, handle);
        self.vehicles.add(&self.state, handle);
        self.seats.add(&mut self.state, &self.players, handle);
        self.guns.add(&self.state, handle);
        self.rigid_bodies.add(&self.state, handle);
        Ok(handle)
    }

    /// Removes a player or any other entity, if it is still there.
    pub fn remove(&mut self, handle: Handle) {
        if self.state.entities.get(handle).is_none() {
            return;
        }
        self.seats.remove(&mut self.state, &mut self.players, handle);
        self.players.remove(handle);
        self.ai.remove(handle);
        self.vehicles.remove(handle);
        self.rigid_bodies.remove(handle);
        self.history.clear(handle);
        self.triggers.remove(handle);
        self.actions.remove(handle);
        self.guns.remove(handle);
        self.save_gate.remove(handle);
        self.state.entities.remove(handle);
    }

    /// Returns a returning player's saved place, or one just beside it, if a player can still stand there.
    pub fn fit_for_return(&mut self, at: Region) -> Option<Region> {
        self.state.check_region(&at).ok()?;
        self.streaming.load_now(&mut self.state, at.centre);
        let MapState { def, random, .. } = &mut self.state;
        let feet = at.foothold(&def.level.space, &def.shared_kind(def.player_kind).movement, random)?;
        Some(Region { centre: feet.xz(), height: Some(feet.y), ..at })
    }

    /// Returns the point on the terrain at a spot. With no terrain, it is the top of whatever is there, or else height zero.
    /// In a side view, `spot` is taken as X and Y.
    pub fn ground(&mut self, spot: DVec2) -> Result<DVec3, Refusal> {
        if self.def().level.space.is_side_view() {
            return self.state.check_position(spot.extend(0.0)).map(|()| spot.extend(0.0));
        }
        let above = spot.extend(SKY_METRES.into()).xzy();
        self.state.check_position(above)?;
        self.streaming.load_now(&mut self.state, spot);
        let (space, stepper) = (&self.state.def.level.space, &mut self.state.stepper);
        let on_top = || Some(SKY_METRES - stepper.cast_ray(space, above, Vec3::NEG_Y, 2.0 * SKY_METRES)?.distance);
        let height = space.terrain().map(|terrain| terrain.at(spot).height).or_else(on_top).unwrap_or(0.0);
        Ok(above.with_y(if space.has_sea() { height.max(0.0) } else { height }.into()))
    }

    /// A free place in a region for an entity of this kind.
    pub(crate) fn find_place(&mut self, kind: u16, region: &Region) -> DVec3 {
        self.streaming.load_now(&mut self.state, region.centre);
        let MapState { def, random, .. } = &mut self.state;
        region.place_for(&def.level.space, def.kind(kind), &def.shared_kind(kind).movement, random)
    }

    fn add(&mut self, kind: u16, name: String, at: &Region, home: Region) -> Result<Handle, Refusal> {
        self.state.check_region(at)?;
        if usize::from(kind) >= self.def().kinds.len() {
            return Err(Refusal::BadValue);
        }
        let position = self.find_place(kind, at);
        let MapState { def, entities, random, .. } = &mut self.state;
        let controls = Controls { yaw: at.yaw.unwrap_or_else(|| Angle(random.random())), ..Controls::default() };
        let handle = entities.add(def, NewEntity { kind, name, home, position, controls }).ok_or(Refusal::Full)?;
        self.triggers.appear(&mut self.state, handle);
        Ok(handle)
    }

    fn spawn_one_of(&mut self, spawn: &SpawnDef) -> Option<Handle> {
        let handle = self.spawn(spawn.kind, spawn.name.clone(), spawn.region).ok()?;
        if spawn.goal.is_some() {
            self.ai.set_goal(handle, spawn.goal.clone());
        }
        Some(handle)
    }

    fn vanish(&mut self, handle: Handle) {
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
            if entity.body.position.y < self.def().floor && entity.movement.mode.needs_ground() {
                let (handle, home) = (entity.handle, Region { yaw: None, ..entity.attributes.home });
                self.entity_mut(handle).and_then(|mut entity| entity.put(&home)).ok();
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
