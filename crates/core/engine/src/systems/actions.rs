//! What players do besides moving: the world's actions, using what is near, and firing.

use glam::{DVec3, Vec3};
use holm_protocol::{Act, ActKind, EntityId, INTERACT_METRES, Pointer, Prompted, Station, Tick};
use rustc_hash::FxHashMap;

use super::guns::{Guns, Trigger};
use super::lag_compensation::MOST_REWIND_SECONDS;
use super::players::{MOST_LEAD_SECONDS, Players};
use super::seats::Seats;
use crate::entity::Entity;
use crate::state::MapState;
use crate::{Aim, Event, Handle};

/// A player may have this many acts waiting for their tick. Further acts are dropped.
const MOST_WAITING_ACTS: u8 = 16;
/// This many more places are kept for letting go of keys, so that a burst of acts cannot leave one held.
const SPARE_FOR_RELEASES: u8 = 32;
/// No camera is further than this from its player.
const FURTHEST_CAMERA_METRES: f64 = 2000.0;
/// The page judges reach by where things were a moment ago, so it is allowed this much more.
const REACH_SLACK_METRES: f32 = 1.5;
/// Nothing whose middle is further than this can be within reach.
const SEARCH_METRES: f32 = 96.0;
/// The page's clock is not the server's, so a cooldown may end this much early.
const COOLDOWN_SLACK_SECONDS: f32 = 0.05;
/// The height of the eyes, as a share of the body's height. The page's camera looks through the same point.
const EYE_HEIGHT: f32 = 0.85;

#[derive(Default)]
pub(crate) struct Actions {
    waiting: Vec<(Handle, Act)>,
    actors: FxHashMap<Handle, Actor>,
}

#[derive(Default)]
struct Actor {
    waiting_count: u8,
    /// The tick of the newest act that is waiting.
    newest_tick: Tick,
    /// The tick at which each action was last used.
    last_acted: Vec<Option<Tick>>,
}

impl Actions {
    pub(crate) fn receive(&mut self, state: &MapState, player: Handle, mut act: Act) {
        let (actor, level) = (self.actors.entry(player).or_default(), &state.def.level);
        let spare = if matches!(act.kind, ActKind::Release(_)) { SPARE_FOR_RELEASES } else { 0 };
        if actor.waiting_count < MOST_WAITING_ACTS + spare {
            let lead = act.tick.since(state.tick);
            act.tick = state.tick.plus(lead.clamp(-level.ticks(MOST_REWIND_SECONDS), level.ticks(MOST_LEAD_SECONDS)));
            // A page's clock can be set back, and a key must still be let go after it is pressed.
            if actor.waiting_count > 0 && act.tick.since(actor.newest_tick) < 0 {
                act.tick = actor.newest_tick;
            }
            actor.newest_tick = act.tick;
            actor.waiting_count += 1;
            self.waiting.push((player, act));
        }
    }

    pub(crate) fn remove(&mut self, handle: Handle) {
        self.actors.remove(&handle);
    }

    /// Carries out the acts whose tick has come.
    pub(crate) fn step(&mut self, state: &mut MapState, seats: &mut Seats, guns: &mut Guns, players: &mut Players) {
        let now = state.tick;
        for (player, act) in self.waiting.extract_if(.., |(_, act)| now.since(act.tick) >= 0) {
            let (Some(actor), Some(avatar)) = (self.actors.get_mut(&player), state.entities.get(player)) else {
                continue;
            };
            actor.waiting_count -= 1;
            let is_able =
                !avatar.is_dead() && !avatar.attributes.is_departing && !state.entities.is_spectator(player.slot);
            if !is_able && !matches!(act.kind, ActKind::Release(_)) {
                continue;
            }
            match act.kind {
                ActKind::Fire => {
                    if let Some(parent) = avatar.parent.as_ref().filter(|parent| parent.station != Some(Station::Deck))
                    {
                        guns.pull(Trigger {
                            guns: parent.carrier,
                            by: player,
                            yaw: act.yaw,
                            elevation: act.pitch.radians(),
                        });
                    }
                }
                ActKind::Delay => {}
                ActKind::Action(action) | ActKind::Release(action) => {
                    let (action, is_down) = (usize::from(action), act.kind == ActKind::Action(action));
                    if action < state.def.actions.len() && (!is_down || actor.start_cooldown(state, action)) {
                        let (aim, pointer) = (aim(avatar, &act, now), checked_pointer(avatar, &act));
                        state.events.push(Event::Acted { player, action, aim, pointer, is_down });
                    }
                }
                ActKind::Interact(id) => {
                    if let Some(with) = find_within_reach(state, avatar, id) {
                        seats.interact(state, players, player, with);
                        state.events.push(Event::Interacted { player, with });
                    }
                }
            }
        }
    }
}

impl Actor {
    /// Returns false if the action's last cooldown is not over.
    fn start_cooldown(&mut self, MapState { def, tick, .. }: &MapState, action: usize) -> bool {
        let seconds = def.actions[action].cooldown;
        // With no cooldown, two presses that fall in one tick both count.
        let cooldown = if seconds > 0.0 { def.level.ticks(seconds - COOLDOWN_SLACK_SECONDS) } else { 0 };
        self.last_acted.resize(def.actions.len(), None);
        if self.last_acted[action].is_some_and(|last| (0..cooldown).contains(&tick.since(last))) {
            return false;
        }
        self.last_acted[action] = Some(*tick);
        true
    }
}

fn aim(avatar: &Entity, act: &Act, now: Tick) -> Aim {
    let (up, flat) = libm::sincosf(act.pitch.radians());
    Aim {
        from: avatar.body.position + DVec3::Y * f64::from(avatar.movement.height * EYE_HEIGHT),
        direction: act.yaw.plus(avatar.parent_yaw()).axes().0 * flat + Vec3::Y * up,
        ticks_ago: now.since(act.tick) as f32 + f32::from(act.lag) / 16.0,
    }
}

fn checked_pointer(avatar: &Entity, act: &Act) -> Option<Pointer> {
    let pointer = act.pointer.filter(|it| it.from.distance(avatar.body.position) <= FURTHEST_CAMERA_METRES)?;
    Some(Pointer { direction: pointer.direction.try_normalize()?, ..pointer })
}

/// Returns the entity with this id, if it has a prompt, is visible to the player and is within their reach.
fn find_within_reach(state: &MapState, avatar: &Entity, id: EntityId) -> Option<Handle> {
    let solid = state.solids.owner_of(id.collider()).and_then(|owner| state.entities.get(owner));
    let near =
        || state.entities.near(state.entities.spot(avatar.handle), SEARCH_METRES).find(|other| other.handle.id == id);
    let other = solid.or_else(near).filter(|other| other.handle != avatar.handle)?;
    let travel =
        if other.movement.mode.is_character() { 0.0 } else { other.body.velocity.length() * MOST_REWIND_SECONDS };
    let (level, player) = (&state.def.level, (avatar.body.position, &avatar.movement));
    let has_course = other.attributes.appearance.course.is_some();
    let thing = Prompted { id, kind: other.kind, position: other.body.position, has_course };
    // The page sees a moving thing elsewhere, so only the page judges whether that is hidden.
    let is_within_reach = level.gap_to(&thing, player, state.seconds())
        <= INTERACT_METRES + REACH_SLACK_METRES + travel
        && !(other.body.velocity == Vec3::ZERO
            && other.parent.is_none()
            && level.hides(&thing, player, state.seconds(), avatar.filter()));
    let is_aboard = avatar.parent.as_ref().is_some_and(|parent| parent.carrier == other.handle);
    let is_offered = other.attributes.appearance.prompt.is_some() && other.is_visible_to(avatar);
    (is_offered && (is_aboard || is_within_reach)).then_some(other.handle)
}
