//! Players aboard ships, and at guns.

use glam::{DVec3, Vec3};
use holm_protocol::Station;
use holm_sim::{Angle, Berth, Body, Mode, Post, Support};

use super::{Map, Refusal};
use crate::player::Player;
use crate::{Audience, Handle};

/// Someone who is over the side leaves the ship once they have dropped to this height above its deck.
const OVERBOARD_METRES: f32 = 0.3;

impl Map {
    /// Puts a player on a ship or at a turret, from wherever they are. If the helm is taken, they stand on deck.
    pub fn board(&mut self, player: Handle, carrier: Handle, post: Post) -> Result<(), Refusal> {
        let (avatar, craft) = self.entities.get(player).zip(self.entities.get(carrier)).ok_or(Refusal::Gone)?;
        let kind = &self.def.level.kinds[usize::from(craft.kind)];
        let helmsman = self.fleet.get(&carrier.slot).filter(|_| avatar.is_player).ok_or(Refusal::BadValue)?.helmsman;
        let post = match post {
            _ if kind.ship.is_none() && helmsman.is_some_and(|other| other != player) => return Err(Refusal::Full),
            _ if kind.ship.is_none() => Post::Guns,
            Post::Helm if helmsman.is_some_and(|other| other != player) => Post::Deck,
            post => post,
        };
        let is_in_charge = post == Post::Helm || kind.ship.is_none();
        let stays = self.carrier_of(player) == Some(carrier) && !is_in_charge;
        let feet = if stays { avatar.details.berth } else { kind.place_of(post) };
        let berth = Berth { carrier: carrier.id.0, deck: kind.ship.map(|ship| ship.deck).unwrap_or_default(), post };
        let position = craft.body.position + craft.controls.yaw.turn(feet.as_vec3()).as_dvec3();

        self.leave_post(player);
        let avatar = self.entity_mut(player)?;
        avatar.details.berth = if stays { feet.with_y(berth.deck.height.into()) } else { feet };
        avatar.controls = avatar.controls.released();
        avatar.controls.yaw = if stays { avatar.controls.yaw } else { Angle(0) };
        self.change_appearance(player, |look| look.carrier = Some(carrier.id))?;
        self.entities.warp(
            player.slot,
            Body { mode: Mode::Aboard(berth), support: Support::Collider, ..Body::at(position) },
            self.tick,
        );
        self.trails.clear(player.slot);
        if let (Some(own), Some(craft)) = (self.players.get_mut(player), self.fleet.get_mut(&carrier.slot)) {
            own.carrier = Some(carrier);
            own.teleported();
            craft.crew.push(player);
            craft.helmsman = if is_in_charge { Some(player) } else { craft.helmsman };
        }
        Ok(())
    }

    pub fn carrier_of(&self, player: Handle) -> Option<Handle> {
        self.players.get(player)?.carrier
    }

    pub fn crew_of(&self, carrier: Handle) -> &[Handle] {
        self.fleet.get(&carrier.slot).filter(|craft| craft.handle == carrier).map_or(&[], |craft| &craft.crew)
    }

    /// What to add to an entity's own yaw for the way that it faces in the world.
    pub fn carrier_yaw(&self, player: Handle) -> Angle {
        self.carrier_of(player)
            .and_then(|carrier| self.entities.get(carrier))
            .map(|it| it.controls.yaw)
            .unwrap_or_default()
    }

    /// For a player who has interacted with it.
    pub(super) fn use_carrier(&mut self, player: Handle, carrier: Handle) -> Option<()> {
        let (avatar, craft) = self.entities.get(player).zip(self.entities.get(carrier))?;
        let is_theirs = craft.details.party.is_none_or(|party| Some(party) == avatar.details.party);
        let present =
            avatar.berth().filter(|berth| berth.carrier == carrier.id.0).map(|it| (it.post, avatar.details.berth));
        match self.def.level.kinds[usize::from(craft.kind)].next_station(present)? {
            Station::Ashore => self.go_ashore(player),
            Station::At(post) if post == Post::Deck && present.is_some() || is_theirs && !craft.details.is_dead() => {
                self.board(player, carrier, post).ok()
            }
            Station::At(_) => None,
        }
    }

    /// Steps each passenger in its carrier's space, and then puts it where the carrier now is.
    pub(super) fn carry_passengers(&mut self) {
        let (level, mut overboard) = (&self.def.level, Vec::new());
        for player in self.aboard.drain(..) {
            let carrier = self.players.get(player).and_then(|it| self.entities.get(it.carrier?));
            let (Some(carrier), Some(avatar)) = (carrier, self.entities.get(player)) else { continue };
            let (origin, yaw, mut body, movement, controls) =
                (carrier.body.position, carrier.controls.yaw, avatar.own_body(), avatar.movement, avatar.controls);
            self.entities.stepper.step(&level.space, &movement, &controls, level.tick_seconds(), &mut body);
            let Some(avatar) = self.entities.get_mut(player) else { continue };
            avatar.details.berth = body.position;
            avatar.body = Body { position: origin + yaw.turn(body.position.as_vec3()).as_dvec3(), ..body };
            let has_left = |Berth { deck, post, .. }: Berth| {
                post == Post::Deck
                    && !deck.is_over(body.position)
                    && (body.position.y as f32) < deck.height + OVERBOARD_METRES
            };
            overboard.extend(avatar.berth().is_some_and(has_left).then_some(player));
            self.entities.moved(player.slot, self.tick, body.velocity);
            self.moved.push(player);
        }
        for player in overboard {
            _ = self.go_ashore(player);
        }
    }

    /// Leaves them where they are in the world, moving as they were.
    pub(super) fn go_ashore(&mut self, player: Handle) -> Option<()> {
        let (carrier, avatar) = (self.entities.get(self.carrier_of(player)?)?, self.entities.get(player)?);
        let velocity: Vec3 = carrier.body.velocity + carrier.controls.yaw.turn(avatar.body.velocity);
        let position: DVec3 = avatar.body.position;
        self.leave_post(player);
        self.entities.warp(player.slot, Body { velocity, ..Body::at(position) }, self.tick);
        self.players.get_mut(player).map(Player::teleported)
    }

    /// Strikes them off the crew, and gives them their yaw in the world. The caller gives them a body.
    pub(super) fn leave_post(&mut self, player: Handle) {
        let yaw = self.carrier_yaw(player);
        let Some(carrier) = self.players.get_mut(player).and_then(|it| it.carrier.take()) else { return };
        if let Some(it) = self.entities.get_mut(player) {
            it.controls.yaw = it.controls.yaw.plus(yaw);
        }
        if let Some(craft) = self.fleet.get_mut(&carrier.slot) {
            craft.crew.retain(|other| *other != player);
            craft.helmsman.take_if(|helmsman| *helmsman == player);
        }
    }

    /// For when a ship has changed in a way that its helmsman cannot have predicted.
    pub(super) fn retell_crew(&mut self, carrier: Handle) {
        let helmsman = self.fleet.get(&carrier.slot).and_then(|craft| craft.helmsman);
        if let Some(player) = helmsman.and_then(|helmsman| self.players.get_mut(helmsman)) {
            player.movement_changed();
        }
    }

    /// Lets clients know what they may board. A player's own craft go with them from party to party.
    pub(super) fn tell_crew_number(&mut self, handle: Handle) -> Result<(), Refusal> {
        let entity = self.entities.get(handle).ok_or(Refusal::Gone)?;
        let party = entity.details.party;
        if !self.def.level.space.has_sea() || !(entity.is_player || entity.is_machine) {
            return Ok(());
        }
        let is_owned = |it: &Handle| {
            self.entities.get(*it).is_some_and(|it| {
                it.details.owner == Some(handle.id)
                    && it.details.audience == Audience::Everyone
                    && it.details.appearance.prompt.is_some()
            })
        };
        let owned: Vec<Handle> =
            self.fleet.values().map(|craft| craft.handle).filter(|_| entity.is_player).filter(is_owned).collect();
        owned.into_iter().try_for_each(|craft| self.set_party(craft, party))?;
        self.change_appearance(handle, |look| look.crew = party.map(|party| (party.0 ^ party.0 >> 32 << 20) as u32))
    }
}
