mod acts;
mod balls;
mod changes;
mod crew;
mod fleet;
mod gunnery;
mod life;
mod mates;
mod queries;
mod spectator;
mod streaming;
mod touch;
mod withheld;

use std::collections::BTreeMap;
use std::hint::black_box;
use std::sync::Arc;

use glam::{DVec3, Vec3Swizzles};
use holm_protocol::{Act, Input, Pace, Tick};
use holm_sim::{Angle, Controls, Movement, Post, Stepper};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use self::balls::Balls;
use self::fleet::Craft;
pub use self::queries::{Facts, Impact, Shot};
use self::spectator::Spectator;
use self::streaming::Site;
use self::withheld::Saving;
pub(crate) use self::withheld::Withheld;
use crate::animals::Animals;
use crate::areas::Areas;
use crate::entities::{Entities, Handle, Newcomer};
use crate::mind::Mind;
use crate::player::Player;
use crate::players::Players;
use crate::rubble::Rubble;
use crate::track::Timing;
use crate::trails::{MOST_REWIND_SECONDS, Trails};
use crate::{Event, MapDef, Region, SpawnDef, view};

/// The most things in a map besides its players.
pub const MAX_SPAWNED: usize = 50_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    Full,
    /// The handle's entity no longer exists.
    Gone,
    /// A place that is not finite, or is beyond the terrain's edge.
    OffMap,
    /// Its kind has no health.
    Immortal,
    /// A number out of range, an unknown field, or a value of the wrong type.
    BadValue,
}

/// One running map.
///
/// Each tick, hand it the inputs that have arrived, call [`Map::step`], take its events, and then call [`Map::write_snapshot`] for
/// each player in [`Map::list_due`] who can be written to.
pub struct Map {
    def: Arc<MapDef>,
    tick: Tick,
    pace: Pace,
    random: Pcg32,
    entities: Entities,
    animals: Animals,
    players: Players,
    spectator: Option<Box<Spectator>>,
    saving: Saving,
    joins: u32,
    areas: Areas,
    trails: Trails,
    /// Ships and turrets, by slot.
    fleet: BTreeMap<u32, Craft>,
    /// The players who are aboard something in this tick.
    aboard: Vec<Handle>,
    /// For captains, who look about while all entities are borrowed.
    lookout: Stepper,
    balls: Balls,
    rubble: Rubble,
    /// One for each location.
    sites: Vec<Site>,
    /// Both wait for their tick.
    acts: Vec<(Handle, Act)>,
    dead: Vec<(Handle, Tick)>,
    events: Vec<Event>,
    moved: Vec<Handle>,
    scratch: view::Scratch,
    records: Vec<u8>,
}

impl Map {
    /// Ticks and entity ids both count from `first`.
    pub fn new(def: Arc<MapDef>, seed: u64, first: Tick) -> Self {
        let (tick_rate, ticks_per_snapshot) = (def.level.tick_rate, def.level.ticks_per_snapshot);
        let mut map = Self {
            def: Arc::clone(&def),
            tick: first,
            pace: Pace { ticks_per_snapshot, time_percent: 100 },
            random: Pcg32::seed_from_u64(seed),
            entities: Entities::new(Timing { tick_rate, ticks_per_snapshot }, first.0),
            animals: Animals::default(),
            players: Players::default(),
            spectator: None,
            saving: Saving::default(),
            joins: 0,
            areas: Areas::new(&def.areas),
            trails: Trails::default(),
            fleet: BTreeMap::new(),
            aboard: Vec::new(),
            lookout: Stepper::default(),
            balls: Balls::default(),
            rubble: Rubble::default(),
            sites: def.locations.iter().map(|_| Site::default()).collect(),
            acts: Vec::new(),
            dead: Vec::new(),
            events: Vec::new(),
            moved: Vec::new(),
            scratch: view::Scratch::default(),
            records: Vec::new(),
        };
        for spawn in &def.spawns {
            // A checked definition leaves room for all of these.
            for _ in 0..spawn.count {
                map.spawn_one_of(spawn);
            }
        }
        map
    }

    /// One tick: players move, animals react to where the players now are, and then come the consequences.
    pub fn step(&mut self) {
        self.tick = self.tick.plus(1);
        self.entities.stepper.set_time(self.def.level.seconds_at(self.tick.0.into()));
        self.stream();
        self.step_players();
        self.step_fleet();
        self.carry_passengers();
        self.animals.step(&self.def, &mut self.entities, self.tick, (&mut self.moved, &mut self.events));
        self.rubble.step(&self.def.level, &mut self.entities, self.tick, &mut self.moved);
        self.follow_moves();
        self.perform_acts();
        self.step_balls();
        self.tell_of_mates();
        self.tend_the_dead();
    }

    pub fn join(&mut self, name: String) -> Result<Handle, Refusal> {
        if self.player_count() >= self.def.max_players {
            return Err(Refusal::Full);
        }
        self.join_at(name, None)
    }

    /// For a player whose seat is kept already. Without a region, or with one that is off the map, at the start.
    pub fn join_at(&mut self, name: String, at: Option<Region>) -> Result<Handle, Refusal> {
        let start = self.def.starts[self.random.random_range(0..self.def.starts.len())];
        let at = at.filter(|at| self.check_region(at).is_ok()).unwrap_or(start);
        let handle = self.add(self.def.player_kind, name, &at)?;
        let avatar = self.entity_mut(handle)?;
        (*avatar.home, avatar.details.told_worn) = (start, Some(avatar.details.appearance.worn.clone()));
        self.players.add(Player::new(handle, self.joins, self.tick));
        self.joins = self.joins.wrapping_add(1);
        Ok(handle)
    }

    /// For a player whose client is gone, or is a new one. The avatar stops, and the next snapshot starts from nothing.
    pub fn reconnect(&mut self, handle: Handle) {
        if let (Some(player), Some(avatar)) = (self.players.get_mut(handle), self.entities.get_mut(handle)) {
            player.start_afresh(self.tick);
            avatar.controls = avatar.controls.released();
        }
    }

    /// A saved place, or one just beside it, if a player can still stand there.
    pub fn fit_for_return(&mut self, at: Region) -> Option<Region> {
        self.check_region(&at).ok()?;
        self.load_now(at.centre);
        let (level, kind) = (&self.def.level, usize::from(self.def.player_kind));
        let feet = at.foothold(&level.space, &level.kinds[kind].movement, &mut self.random)?;
        Some(Region { centre: feet.xz(), height: Some(feet.y), ..at })
    }

    pub fn spawn(&mut self, kind: u16, name: String, region: Region) -> Result<Handle, Refusal> {
        if kind == self.def.player_kind {
            return Err(Refusal::BadValue);
        } else if self.entity_count() - self.player_count() >= MAX_SPAWNED {
            return Err(Refusal::Full);
        }
        let handle = self.add(kind, name, &region)?;
        let (heading, behaviour) =
            (self.entity_mut(handle)?.controls.yaw, &self.def.kinds[usize::from(kind)].behaviour);
        self.animals.add(
            Mind::new(handle, behaviour.clone(), heading, self.random.random()),
            &self.def,
            &self.entities,
        );
        self.commission(handle);
        Ok(handle)
    }

    fn spawn_one_of(&mut self, spawn: &SpawnDef) -> Option<Handle> {
        let handle = self.spawn(spawn.kind, spawn.name.clone(), spawn.region).ok()?;
        if let (Some(errand), Some(mind)) = (&spawn.errand, self.animals.mind(handle)) {
            mind.set_errand(Some(errand.clone()));
        }
        Some(handle)
    }

    /// Removes a player or any other entity, if it is still there.
    pub fn remove(&mut self, handle: Handle) {
        if self.entities.get(handle).is_some() {
            self.decommission(handle);
            self.entities.remove(handle);
            self.players.remove(handle);
            self.animals.remove(handle);
            self.areas.forget(handle);
            self.trails.clear(handle.slot);
        }
    }

    pub fn receive(&mut self, handle: Handle, input: &Input) {
        if let Some(player) = self.players.get_mut(handle) {
            player.receive(input, self.tick.plus(1), &self.def.level);
        }
    }

    /// Lists the players whose turn it is for a snapshot.
    pub fn list_due(&mut self, due: &mut Vec<Handle>) {
        self.release_saved();
        let is_turn = |turn: u32| self.tick.0.wrapping_add(turn).is_multiple_of(self.pace.ticks_per_snapshot.into());
        let players = self.players.all().iter().filter(|player| player.is_unplaced() || is_turn(player.turn));
        due.clear();
        due.extend(players.map(|player| player.handle));
        // As with the terrain: the misses overlap here, where in the snapshots they would come one by one.
        let views = due.iter().filter_map(|handle| self.players.get(*handle)).map(|player| player.viewer.touch());
        black_box(views.fold(self.entities.everyone.touch(due.len()), |sum, touched| sum ^ touched));
    }

    /// Whether the client is too far behind to be sent more. Skipping its snapshots loses nothing.
    pub fn is_lagging(&self, handle: Handle) -> bool {
        self.players.get(handle).is_some_and(Player::is_lagging)
    }

    /// Appends all that the player has not yet been told, within its budget. Returns how many entities it has in view.
    pub fn write_snapshot(&mut self, handle: Handle, out: &mut Vec<u8>) -> usize {
        let (Some(player), Some(avatar)) = (self.players.get_mut(handle), self.entities.get(handle)) else {
            return 0;
        };
        self.records.clear();
        let me = (handle.id, self.entities.spots[handle.index()]);
        player.viewer.write(me, self.tick, &self.def, &self.entities, &mut self.scratch, &mut self.records);
        let helm = avatar.berth().filter(|berth| berth.post == Post::Helm).and(player.carrier);
        player.write(
            (avatar, helm.and_then(|ship| self.entities.get(ship))),
            (self.tick, self.pace),
            &self.def.level,
            &self.records,
            out,
        );
        player.screen.write(out);
        player.viewer.in_view
    }

    pub fn set_pace(&mut self, pace: Pace) {
        self.pace = pace;
        self.entities.timing.ticks_per_snapshot = pace.ticks_per_snapshot;
    }

    /// All that has happened since the last call.
    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    /// Takes an entity out of every area, with events, as is due before it is removed.
    pub fn leave_areas(&mut self, entity: Handle) {
        self.events.extend(self.areas.forget(entity).into_iter().map(|area| Event::Left { entity, area: area.into() }));
    }

    fn step_players(&mut self) {
        let Self { def, entities, tick, .. } = self;
        entities.warm_terrain(&def.level, self.players.all().iter().map(|player| player.handle.slot));
        // With nothing to trigger and nothing to rewind, only a fall needs a second look.
        let is_plain = def.areas.is_empty() && def.actions.is_empty() && entities.touchable_count == 0;
        for player in self.players.all_mut() {
            if let Some(avatar) = entities.get_mut(player.handle) {
                player.steer(&mut avatar.controls, *tick, &def.level);
            }
            if player.carrier.is_some() {
                self.aboard.push(player.handle);
                continue;
            }
            if def.level.players_collide && entities.find_neighbours(player.handle, &def.level, *tick) {
                player.body_changed();
            }
            if entities.step(player.handle.slot, &def.level, *tick, 1) < def.floor || !is_plain {
                self.moved.push(player.handle);
            }
        }
    }

    fn follow_moves(&mut self) {
        let kept_ticks = self.def.level.ticks(MOST_REWIND_SECONDS);
        while let Some(handle) = self.moved.pop() {
            let Some(entity) = self.entities.get(handle) else { continue };
            let position = entity.body.position;
            if position.y < self.def.floor && !self.def.kinds[usize::from(entity.kind)].floats && !entity.is_machine {
                self.put(handle, &Region { yaw: None, ..*entity.home }).ok();
                continue;
            }
            if !self.def.actions.is_empty() {
                self.trails.record(handle.slot, self.tick, position, kept_ticks);
            }
            self.follow_areas(handle, false);
            if self.entities.touchable_count > 0 {
                self.feel(handle);
            }
        }
    }

    fn follow_areas(&mut self, handle: Handle, has_appeared: bool) {
        if let Some(entity) = self.entities.get(handle).filter(|_| !self.def.areas.is_empty()) {
            self.areas.follow(&self.def.areas, (handle, entity), has_appeared, &mut self.events);
        }
    }

    fn add(&mut self, kind: u16, name: String, at: &Region) -> Result<Handle, Refusal> {
        self.check_region(at)?;
        let movement = self.def.level.kinds.get(usize::from(kind)).ok_or(Refusal::BadValue)?.movement;
        let position = self.find_place(kind, &movement, at);
        let controls = Controls { yaw: at.yaw.unwrap_or_else(|| Angle(self.random.random())), ..Controls::default() };
        let (def, is_player) = (&self.def.kinds[usize::from(kind)], kind == self.def.player_kind);
        let is_machine = !is_player && (def.block.is_some() || self.def.level.kinds[usize::from(kind)].is_carrier());
        let newcomer = Newcomer { kind, is_player, is_machine, name, def, movement, home: *at, position, controls };
        let handle = self.entities.add(newcomer, self.tick).ok_or(Refusal::Full)?;
        self.follow_areas(handle, true);
        Ok(handle)
    }

    fn find_place(&mut self, kind: u16, movement: &Movement, region: &Region) -> DVec3 {
        self.load_now(region.centre);
        let (space, def) = (&self.def.level.space, &self.def.kinds[usize::from(kind)]);
        if movement.hull.is_some() {
            return region.any_spot(&mut self.random).extend(0.0).xzy();
        }
        let is_in_mid_air = (def.floats || def.block.is_some()) && region.height.is_some();
        let footing = if is_in_mid_air { None } else { region.find_footing(space, movement, &mut self.random) };
        let afloat = |feet: DVec3| if def.floats && space.has_sea() { feet.with_y(feet.y.max(0.0)) } else { feet };
        footing.map(afloat).unwrap_or_else(|| {
            let spot = region.any_spot(&mut self.random).clamp(-space.half_size(), space.half_size());
            DVec3::new(spot.x, region.height.unwrap_or(0.0), spot.y)
        })
    }
}
