//! What a script may do to an entity.

use std::mem::discriminant;

use glam::{DVec3, Vec3, Vec3Swizzles};
use holm_protocol::{Appearance, FieldValue};
use holm_sim::{Angle, Mode, Movement, WORLD_LIMIT};

use super::{Map, Refusal};
use crate::details::{Details, Onlooker};
use crate::entities::Entity;
use crate::player::Player;
use crate::{Audience, Errand, Event, Flee, Handle, PartyId, Region, Shown, Wander};

/// In metres a second.
const HARDEST_KNOCK: f32 = 200.0;

impl Map {
    pub fn teleport(&mut self, handle: Handle, to: DVec3) -> Result<(), Refusal> {
        self.entities.get(handle).ok_or(Refusal::Gone)?;
        self.check_position(to)?;
        self.load_now(to.xz());
        self.leave_post(handle);
        self.entities.teleport(handle.slot, to, self.tick);
        self.rubble.put(handle);
        self.retell_crew(handle);
        self.trails.clear(handle.slot);
        if let Some(mind) = self.animals.mind(handle) {
            mind.reorient();
        }
        if let Some(player) = self.players.get_mut(handle) {
            player.teleported();
        }
        self.follow_areas(handle, true);
        Ok(())
    }

    /// Teleports an entity to a free place in a region, facing the region's way if it has one.
    pub fn put(&mut self, handle: Handle, region: &Region) -> Result<(), Refusal> {
        self.check_region(region)?;
        let Entity { kind, movement, .. } = *self.entities.get(handle).ok_or(Refusal::Gone)?;
        let position = self.find_place(kind, &movement, region);
        region.yaw.map_or(Ok(()), |yaw| self.face(handle, yaw))?;
        self.teleport(handle, position)
    }

    pub fn face(&mut self, handle: Handle, yaw: Angle) -> Result<(), Refusal> {
        let own_yaw = yaw.minus(self.carrier_yaw(handle));
        let entity = self.entity_mut(handle)?;
        entity.controls.yaw = own_yaw;
        if let Mode::Sailing(way) = &mut entity.body.mode {
            way.heading = yaw.radians();
        }
        if entity.is_machine {
            self.entities.halt(handle.slot, self.tick);
            self.retell_crew(handle);
        }
        if let Some(mind) = self.animals.mind(handle) {
            mind.face(yaw);
        }
        if let Some(player) = self.players.get_mut(handle) {
            player.teleported();
        }
        Ok(())
    }

    /// Where it respawns, goes after a fall, and wanders about.
    pub fn set_home(&mut self, handle: Handle, home: Region) -> Result<(), Refusal> {
        self.check_region(&home)?;
        *self.entity_mut(handle)?.home = home;
        Ok(())
    }

    /// A player's client is sent the new movement, and goes on predicting with it.
    pub fn set_movement(&mut self, handle: Handle, movement: Movement) -> Result<(), Refusal> {
        self.entity_mut(handle)?.movement = movement;
        self.retell_crew(handle);
        if let Some(player) = self.players.get_mut(handle) {
            player.movement_changed();
        }
        Ok(())
    }

    pub fn knock(&mut self, handle: Handle, velocity: Vec3) -> Result<(), Refusal> {
        let velocity = Some(velocity).filter(|it| it.length() <= HARDEST_KNOCK).ok_or(Refusal::BadValue)?;
        self.entity_mut(handle)?.body.knock(velocity);
        self.rubble.strike(handle, None, velocity);
        if let Some(player) = self.players.get_mut(handle) {
            player.body_changed();
        }
        Ok(())
    }

    /// A frozen entity ignores its controls, but still falls and can be knocked.
    pub fn set_frozen(&mut self, handle: Handle, is_frozen: bool) -> Result<(), Refusal> {
        self.entity_mut(handle)?.details.is_frozen = is_frozen;
        self.update_hold(handle)
    }

    /// Holds a player still while their page loads another map.
    pub fn set_departing(&mut self, handle: Handle) -> Result<(), Refusal> {
        self.entity_mut(handle)?.details.is_departing = true;
        self.update_hold(handle)
    }

    pub fn set_wander(&mut self, handle: Handle, wander: Option<Wander>) -> Result<(), Refusal> {
        self.animals.mind(handle).map(|mind| mind.behaviour.wander = wander).ok_or(Refusal::Gone)
    }

    pub fn set_flee(&mut self, handle: Handle, flee: Option<Flee>) -> Result<(), Refusal> {
        self.animals.mind(handle).map(|mind| mind.behaviour.flee = flee).ok_or(Refusal::Gone)
    }

    /// The end of an earlier walk is never told after this, or it would be taken for the end of this one.
    pub fn set_errand(&mut self, handle: Handle, errand: Option<Errand>) -> Result<(), Refusal> {
        self.events.retain(|event| !matches!(event, Event::Stopped { entity, .. } if *entity == handle));
        self.animals.mind(handle).map(|mind| mind.set_errand(errand)).ok_or(Refusal::Gone)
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
            if entity.kind == self.def.player_kind {
                if let Some(withheld) = self.withhold(handle) {
                    withheld.has_fresh_details = true;
                }
            } else {
                entity.details.encode_fields(fields[index].audience, fields);
                self.entities.touch_details(handle.slot);
            }
        }
        Ok(())
    }

    pub fn change_appearance(&mut self, handle: Handle, change: impl FnOnce(&mut Appearance)) -> Result<(), Refusal> {
        let details = &mut self.entity_mut(handle)?.details;
        let is_news = details.change_appearance(change);
        if details.told_worn.as_ref().is_some_and(|told| *told != details.appearance.worn)
            && let Some(withheld) = self.withhold(handle)
        {
            withheld.has_fresh_details = true;
        }
        if is_news {
            self.entities.touch_details(handle.slot);
        }
        Ok(())
    }

    pub fn set_party(&mut self, handle: Handle, party: Option<PartyId>) -> Result<(), Refusal> {
        self.change_details(handle, |details| details.party = party)?;
        self.tell_crew_number(handle)?;
        let carrier = self.carrier_of(handle).and_then(|carrier| self.entities.get(carrier));
        if carrier.is_some_and(|it| !it.details.is_visible_to(Onlooker { id: handle.id, party })) {
            self.go_ashore(handle);
        }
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

    /// Once the player's data is saved.
    pub fn show(&mut self, player: Handle, cue: &Shown) {
        if let Some(withheld) = self.withhold(player) {
            withheld.fresh.show(cue);
        }
    }

    /// For a cue that cannot tell of saved data. Without a player, to all.
    pub fn show_at_once(&mut self, player: Option<Handle>, cue: &Shown) {
        match player {
            Some(player) => {
                if let Some(player) = self.players.get_mut(player) {
                    player.screen.show(cue);
                }
            }
            None => {
                for player in self.players.all_mut().iter_mut() {
                    player.screen.show(cue);
                }
            }
        }
    }

    /// Returns how many were shown it. With a `centre`, those are the players who could see that far.
    pub fn show_all(&mut self, cue: &Shown, centre: Option<(DVec3, f32)>) -> usize {
        self.show_spectator(cue, centre);
        let Self { players, entities, saving, .. } = self;
        let is_near = |player: &&mut Player| {
            let spot = entities.spots[player.handle.index()].as_dvec2();
            centre.is_none_or(|(centre, reach)| spot.distance([centre.x, centre.z].into()) <= reach.into())
        };
        players
            .all_mut()
            .iter_mut()
            .filter(is_near)
            .map(|player| saving.list(player.handle, &mut player.withheld).fresh.show(cue))
            .count()
    }

    pub(super) fn update_hold(&mut self, handle: Handle) -> Result<(), Refusal> {
        let Entity { body, details, .. } = self.entity_mut(handle)?;
        body.is_held = details.is_frozen || details.is_departing || details.is_dead();
        if let Some(player) = self.players.get_mut(handle) {
            player.body_changed();
        }
        Ok(())
    }

    pub(super) fn entity_mut(&mut self, handle: Handle) -> Result<&mut Entity, Refusal> {
        self.entities.get_mut(handle).ok_or(Refusal::Gone)
    }

    pub fn check_position(&self, position: DVec3) -> Result<(), Refusal> {
        let half_size = self.def.level.space.half_size();
        // A side view ignores Z, since a script's sums leave a trace of it.
        let depth = if self.def.level.space.is_side_view() { WORLD_LIMIT } else { half_size.y };
        let is_on_map = position.abs().cmple(DVec3::new(half_size.x, WORLD_LIMIT, depth)).all();
        if is_on_map { Ok(()) } else { Err(Refusal::OffMap) }
    }

    pub(super) fn check_region(&self, region: &Region) -> Result<(), Refusal> {
        self.check_position(DVec3::new(region.centre.x, region.height.unwrap_or(0.0), region.centre.y))?;
        if region.reach().is_finite() { Ok(()) } else { Err(Refusal::BadValue) }
    }

    fn change_details(&mut self, handle: Handle, change: impl FnOnce(&mut Details)) -> Result<(), Refusal> {
        change(&mut self.entity_mut(handle)?.details);
        self.entities.touch_details(handle.slot);
        Ok(())
    }
}
