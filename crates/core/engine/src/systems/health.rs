//! Damage, death, and the wait before the dead respawn or are removed.

use holm_protocol::{ClipEnding, Health, Performance, Tick};
use holm_replication::Correction;

use super::players::Players;
use crate::state::MapState;
use crate::{Event, Handle, Refusal};

/// How long something that does not respawn lies dead, unless its kind says otherwise.
const REMAINS_SECONDS: f32 = 2.0;

#[derive(Default)]
pub(crate) struct Deaths {
    /// Each dead entity, with the tick at which it respawns or is removed.
    waiting: Vec<(Handle, Tick)>,
}

impl Deaths {
    pub(crate) fn damage(
        &mut self,
        state: &mut MapState,
        players: &mut Players,
        victim: Handle,
        amount: f32,
        by: Option<Handle>,
    ) -> Result<(), Refusal> {
        let health = health_of(state, victim)?;
        if !(0.0..=f32::MAX).contains(&amount) {
            return Err(Refusal::BadValue);
        }
        if health.left > 0.0 {
            state.events.push(Event::Hit { victim, by, amount });
            self.set_health(state, players, victim, Health { left: health.left - amount, ..health }, by)?;
        }
        Ok(())
    }

    pub(crate) fn set_health(
        &mut self,
        state: &mut MapState,
        players: &mut Players,
        handle: Handle,
        Health { left, most }: Health,
        by: Option<Handle>,
    ) -> Result<(), Refusal> {
        let was_alive = health_of(state, handle)?.left > 0.0;
        if left.is_nan() || !(f32::MIN_POSITIVE..=f32::MAX).contains(&most) {
            return Err(Refusal::BadValue);
        }
        let left = if was_alive { left.clamp(0.0, most) } else { 0.0 };
        state.entities.change_appearance(handle, |appearance| appearance.health = Some(Health { left, most }));
        if was_alive && left == 0.0 {
            self.kill(state, handle, by);
            players.correct(state, handle, Correction::Body);
        }
        Ok(())
    }

    /// Gives an entity all its health, whether or not it is dead.
    pub(crate) fn revive(&mut self, state: &mut MapState, handle: Handle) {
        self.waiting.retain(|(dead, _)| *dead != handle);
        state.entities.change_appearance(handle, |appearance| {
            appearance.performance = None;
            if let Some(health) = &mut appearance.health {
                health.left = health.most;
            }
        });
        state.events.push(Event::Respawned(handle));
    }

    /// Returns the dead entities whose wait is over. Some may have been removed meanwhile.
    pub(crate) fn take_due(&mut self, now: Tick) -> Vec<Handle> {
        self.waiting.extract_if(.., |(_, due)| now.since(*due) >= 0).map(|(handle, _)| handle).collect()
    }

    fn kill(&mut self, state: &mut MapState, victim: Handle, by: Option<Handle>) {
        let Some(entity) = state.entities.get_mut(victim) else { return };
        entity.update_hold();
        let (kind, began) = (state.def.kind(entity.kind), state.tick);
        let remains = (!entity.is_player).then(|| kind.remains_seconds.unwrap_or(REMAINS_SECONDS));
        if let Some(seconds) = kind.respawn.or(remains) {
            self.waiting.push((victim, began.plus(state.def.level.ticks(seconds))));
        }
        let fall = |clip| Performance { clip, began, rate: 1.0, is_upper_body: false, ending: ClipEnding::Hold };
        state.entities.change_appearance(victim, |appearance| appearance.performance = kind.death_clip.map(fall));
        state.events.push(Event::Died { victim, by });
    }
}

fn health_of(state: &MapState, handle: Handle) -> Result<Health, Refusal> {
    state.entities.get(handle).ok_or(Refusal::Gone)?.attributes.appearance.health.ok_or(Refusal::Immortal)
}
