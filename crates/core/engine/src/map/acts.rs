//! What players do besides moving: the world's actions, and using what is near.

use glam::{DVec3, Vec3};
use holm_protocol::{Act, Deed, INTERACT_METRES};
use holm_sim::Post;

use super::Map;
use crate::details::Onlooker;
use crate::player::MOST_LEAD_SECONDS;
use crate::trails::MOST_REWIND_SECONDS;
use crate::{Aim, Event, Handle};

/// A player's acts beyond this, while they wait for their tick, are dropped.
const MOST_WAITING_ACTS: u8 = 16;
/// The page judges reach by where things were a moment ago.
const REACH_SLACK_METRES: f32 = 1.5;
/// And its clock is not the server's.
const COOLDOWN_SLACK_SECONDS: f32 = 0.05;
/// As a share of the height. The page's camera looks through the same point.
const EYE_HEIGHT: f32 = 0.85;

impl Map {
    pub fn receive_act(&mut self, handle: Handle, mut act: Act) {
        if let Some(player) = self.players.get_mut(handle).filter(|player| player.waiting_acts < MOST_WAITING_ACTS) {
            let level = &self.def.level;
            let lead =
                act.tick.since(self.tick).clamp(-level.ticks(MOST_REWIND_SECONDS), level.ticks(MOST_LEAD_SECONDS));
            act.tick = self.tick.plus(lead);
            player.waiting_acts += 1;
            self.acts.push((handle, act));
        }
    }

    pub(super) fn perform_acts(&mut self) {
        let now = self.tick;
        for (player, act) in self.acts.extract_if(.., |(_, act)| now.since(act.tick) >= 0).collect::<Vec<_>>() {
            let event = self.judge(player, &act);
            self.events.extend(event);
        }
    }

    fn judge(&mut self, handle: Handle, act: &Act) -> Option<Event> {
        let (player, avatar) = (self.players.get_mut(handle)?, self.entities.get(handle)?);
        player.waiting_acts -= 1;
        if avatar.details.is_dead() || avatar.details.is_departing {
            return None;
        }
        let (carrier, berth) = (player.carrier, avatar.berth());
        let carrier_yaw = carrier.and_then(|it| self.entities.get(it)).map(|it| it.controls.yaw).unwrap_or_default();
        match act.deed {
            Deed::Fire => {
                let carrier = carrier.filter(|_| berth.is_some_and(|berth| berth.post != Post::Deck))?;
                self.fire(carrier, act.yaw, act.pitch.radians(), Some(handle));
                None
            }
            Deed::Action(action) => {
                let (action, level) = (usize::from(action), &self.def.level);
                let cooldown = level.ticks(self.def.actions.get(action)?.cooldown - COOLDOWN_SLACK_SECONDS);
                player.last_acted.resize(self.def.actions.len(), None);
                if player.last_acted[action].is_some_and(|last| (0..cooldown).contains(&self.tick.since(last))) {
                    return None;
                }
                player.last_acted[action] = Some(self.tick);
                let (up, flat) = libm::sincosf(act.pitch.radians());
                let aim = Aim {
                    from: avatar.body.position + DVec3::Y * f64::from(avatar.movement.height * EYE_HEIGHT),
                    direction: act.yaw.plus(carrier_yaw).axes().0 * flat + Vec3::Y * up,
                    ticks_ago: self.tick.since(act.tick) as f32 + f32::from(act.lag) / 16.0,
                };
                Some(Event::Acted { player: handle, action, aim })
            }
            Deed::Interact(id) => {
                let onlooker = Onlooker { id: handle.id, party: player.viewer.party };
                let is_it = |slot: &u32| self.entities.in_slot(*slot).is_some_and(|other| other.id == id);
                let slot = self.entities.everyone.around(self.entities.spots[handle.index()], 64.0).find(is_it)?;
                let other = self.entities.in_slot(slot)?;
                let (kind, with) = (&self.def.level.kinds[usize::from(other.kind)], Handle { slot, id });
                let slack = REACH_SLACK_METRES
                    + other.body.velocity.length() * MOST_REWIND_SECONDS * f32::from(other.is_machine);
                let reach = INTERACT_METRES + slack + avatar.movement.radius + other.movement.radius.max(kind.reach());
                let is_offered = other.details.appearance.prompt.is_some() && other.details.is_visible_to(onlooker);
                if !is_offered || id == handle.id || other.body.position.distance(avatar.body.position) > reach.into() {
                    return None;
                }
                if kind.is_carrier() {
                    self.use_carrier(handle, with);
                }
                Some(Event::Interacted { player: handle, with })
            }
        }
    }
}
