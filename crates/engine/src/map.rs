use std::hint::black_box;
use std::mem::discriminant;
use std::sync::Arc;

use glam::DVec3;
use holm_protocol::{FieldValue, Input, Pace, Tick};
use holm_sim::{Body, Controls, Movement, WORLD_LIMIT};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::animals::Animals;
use crate::details::Details;
use crate::entities::{Entities, Handle, Newcomer};
use crate::player::Player;
use crate::players::Players;
use crate::track::Timing;
use crate::{Audience, MapDef, PartyId, Region, view};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    Full,
    /// The handle's entity no longer exists.
    Gone,
    /// A number that is not finite or is off the map, an unknown field, or a value of the wrong type.
    BadValue,
}

/// One running map.
///
/// Each tick, hand it the inputs that have arrived, call [`Map::step`], and then call [`Map::write_snapshot`] for
/// each player in [`Map::list_due`] who can be written to.
pub struct Map {
    def: Arc<MapDef>,
    tick: Tick,
    pace: Pace,
    random: Pcg32,
    entities: Entities,
    animals: Animals,
    players: Players,
    joins: u32,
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
            joins: 0,
            scratch: view::Scratch::default(),
            records: Vec::new(),
        };
        for spawn in &def.spawns {
            // A checked definition leaves room for all of these.
            (0..spawn.count).try_for_each(|_| map.spawn(spawn.kind, spawn.name.clone(), spawn.region).map(drop)).ok();
        }
        map
    }

    /// One tick: players move, animals react to where the players now are, and whatever fell off the map goes home.
    pub fn step(&mut self) {
        self.tick = self.tick.plus(1);
        let mut fallen = Vec::new();
        self.entities.warm_terrain(&self.def.level, self.players.all().iter().map(|player| player.handle.slot));
        for player in self.players.all_mut() {
            if let Some(avatar) = self.entities.get_mut(player.handle) {
                player.steer(&mut avatar.controls, self.tick, &self.def.level);
            }
            if self.entities.step(player.handle.slot, &self.def.level, self.tick, 1) < self.def.floor {
                fallen.push(player.handle);
            }
        }
        self.animals.step(&self.def, &mut self.entities, self.tick, &mut fallen);
        fallen.into_iter().for_each(|handle| self.send_home(handle));
    }

    pub fn join(&mut self, name: String) -> Result<Handle, Refusal> {
        if self.player_count() >= self.def.max_players {
            return Err(Refusal::Full);
        }
        let handle = self.add(self.def.player_kind, true, name, self.def.start)?;
        self.players.add(Player::new(handle, self.joins, self.tick));
        self.joins = self.joins.wrapping_add(1);
        Ok(handle)
    }

    pub fn spawn(&mut self, kind: u16, name: String, region: Region) -> Result<Handle, Refusal> {
        let handle = self.add(kind, false, name, region)?;
        let heading = self.entities.get(handle).ok_or(Refusal::Gone)?.controls.yaw;
        self.animals.add(handle, heading, self.random.random());
        Ok(handle)
    }

    /// Removes a player or any other entity, if it is still there.
    pub fn remove(&mut self, handle: Handle) {
        if self.entities.get(handle).is_some() {
            self.entities.remove(handle);
            self.players.remove(handle);
        }
    }

    pub fn receive(&mut self, handle: Handle, input: &Input) {
        if let Some(player) = self.players.get_mut(handle) {
            player.receive(input, self.tick.plus(1), &self.def.level);
        }
    }

    /// Lists the players whose turn it is for a snapshot.
    pub fn list_due(&self, due: &mut Vec<Handle>) {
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
        player.viewer.write(handle, self.tick, &self.def, &self.entities, &mut self.scratch, &mut self.records);
        player.write(avatar, (self.tick, self.pace), &self.def.level, &self.records, out);
        player.viewer.in_view
    }

    pub fn set_pace(&mut self, pace: Pace) {
        self.pace = pace;
        self.entities.timing.ticks_per_snapshot = pace.ticks_per_snapshot;
    }

    pub fn teleport(&mut self, handle: Handle, to: DVec3) -> Result<(), Refusal> {
        self.entities.get(handle).ok_or(Refusal::Gone)?;
        let half_size = self.def.level.space.half_size();
        if !to.abs().cmple(DVec3::new(half_size.x, WORLD_LIMIT, half_size.y)).all() {
            return Err(Refusal::BadValue);
        }
        self.entities.teleport(handle.slot, to, self.tick);
        if let Some(player) = self.players.get_mut(handle) {
            player.teleported();
        }
        Ok(())
    }

    /// A player's client is sent the new movement, and goes on predicting with it.
    pub fn set_movement(&mut self, handle: Handle, movement: Movement) -> Result<(), Refusal> {
        self.entities.get_mut(handle).ok_or(Refusal::Gone)?.movement = movement;
        if let Some(player) = self.players.get_mut(handle) {
            player.movement_changed();
        }
        Ok(())
    }

    pub fn set_field(&mut self, handle: Handle, name: &str, value: FieldValue) -> Result<(), Refusal> {
        let entity = self.entities.get_mut(handle).ok_or(Refusal::Gone)?;
        let fields = &self.def.kinds[usize::from(entity.kind)].fields;
        let index = fields.iter().position(|field| field.name == name).ok_or(Refusal::BadValue)?;
        let is_finite = !matches!(value, FieldValue::Number(number) if !number.is_finite());
        if !is_finite || discriminant(&value) != discriminant(&fields[index].default) {
            return Err(Refusal::BadValue);
        }
        if entity.details.values[index] != value {
            entity.details.values[index] = value;
            entity.details.encode_fields(fields[index].audience, fields);
            self.entities.touch_details(handle.slot);
        }
        Ok(())
    }

    pub fn set_party(&mut self, handle: Handle, party: Option<PartyId>) -> Result<(), Refusal> {
        self.change_details(handle, |details| details.party = party)?;
        if let Some(player) = self.players.get_mut(handle) {
            player.viewer.party = party;
            player.viewer.look_again();
        }
        Ok(())
    }

    /// Says who may see an entity at all, and which player owns it.
    pub fn set_audience(&mut self, handle: Handle, audience: Audience, owner: Option<Handle>) -> Result<(), Refusal> {
        self.change_details(handle, |details| (details.audience, details.owner) = (audience, owner.map(Handle::id)))
    }

    pub fn tick(&self) -> Tick {
        self.tick
    }

    pub fn handles(&self) -> impl Iterator<Item = Handle> {
        self.entities.handles()
    }

    pub fn state(&self, handle: Handle) -> Option<(Body, Controls)> {
        self.entities.get(handle).map(|entity| (entity.body, entity.controls))
    }

    pub fn player_count(&self) -> usize {
        self.players.all().len()
    }

    pub fn entity_count(&self) -> usize {
        self.entities.len()
    }

    pub fn awake_animals(&self) -> usize {
        self.animals.awake()
    }

    fn add(&mut self, kind: u16, is_player: bool, name: String, home: Region) -> Result<Handle, Refusal> {
        let movement = self.def.level.kinds.get(usize::from(kind)).ok_or(Refusal::BadValue)?.movement;
        let (position, yaw) = home.place(&self.def.level.space, &movement, &mut self.random);
        let (fields, controls) = (&self.def.kinds[usize::from(kind)].fields, Controls { yaw, ..Controls::default() });
        let newcomer = Newcomer { kind, is_player, name, fields, movement, home, position, controls };
        self.entities.add(newcomer, self.tick).ok_or(Refusal::Full)
    }

    fn send_home(&mut self, handle: Handle) {
        if let Some(entity) = self.entities.get(handle) {
            let (position, _) = entity.home.place(&self.def.level.space, &entity.movement, &mut self.random);
            self.teleport(handle, position).ok();
        }
    }

    fn change_details(&mut self, handle: Handle, change: impl FnOnce(&mut Details)) -> Result<(), Refusal> {
        change(&mut self.entities.get_mut(handle).ok_or(Refusal::Gone)?.details);
        self.entities.touch_details(handle.slot);
        Ok(())
    }
}
