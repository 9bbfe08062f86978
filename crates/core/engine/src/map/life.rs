//! Health, death and respawning.

use holm_protocol::{ClipEnding, Health, Performance};

use super::{Map, Refusal};
use crate::{Event, Handle, Region};

/// How long something that does not respawn lies dead.
const LYING_SECONDS: f32 = 2.0;
const SINKING_SECONDS: f32 = 5.0;

impl Map {
    /// The dead take no more.
    pub fn damage(&mut self, victim: Handle, amount: f32, by: Option<Handle>) -> Result<(), Refusal> {
        let health = self.health(victim)?;
        if !(0.0..=f32::MAX).contains(&amount) {
            return Err(Refusal::BadValue);
        }
        if health.left > 0.0 {
            self.events.push(Event::Hit { victim, by, amount });
            self.set_health(victim, Health { left: health.left - amount, ..health }, by)?;
        }
        Ok(())
    }

    /// At zero it dies. Only [`Map::respawn`] brings the dead back.
    pub fn set_health(
        &mut self,
        handle: Handle,
        Health { left, most }: Health,
        by: Option<Handle>,
    ) -> Result<(), Refusal> {
        let was_alive = self.health(handle)?.left > 0.0;
        if left.is_nan() || !(f32::MIN_POSITIVE..=f32::MAX).contains(&most) {
            return Err(Refusal::BadValue);
        }
        let left = if was_alive { left.clamp(0.0, most) } else { 0.0 };
        self.change_appearance(handle, |appearance| appearance.health = Some(Health { left, most }))?;
        if was_alive && left == 0.0 { self.die(handle, by) } else { Ok(()) }
    }

    /// Puts an entity in a region, or at home, with all its health.
    pub fn respawn(&mut self, handle: Handle, at: Option<Region>) -> Result<(), Refusal> {
        let region = at.unwrap_or(*self.entity_mut(handle)?.home);
        self.put(handle, &region)?;
        self.dead.retain(|(dead, _)| *dead != handle);
        self.change_appearance(handle, |appearance| {
            appearance.performance = None;
            if let Some(health) = &mut appearance.health {
                health.left = health.most;
            }
        })?;
        self.events.push(Event::Respawned(handle));
        self.update_hold(handle)
    }

    pub(super) fn tend_the_dead(&mut self) {
        let now = self.tick;
        for (handle, _) in self.dead.extract_if(.., |(_, due)| now.since(*due) >= 0).collect::<Vec<_>>() {
            let Some(entity) = self.entities.get(handle) else { continue };
            if self.def.kinds[usize::from(entity.kind)].respawn.is_some() {
                self.respawn(handle, None).ok();
            } else {
                self.remove(handle);
                self.events.push(Event::Vanished(handle));
            }
        }
    }

    fn health(&self, handle: Handle) -> Result<Health, Refusal> {
        self.entities.get(handle).ok_or(Refusal::Gone)?.details.appearance.health.ok_or(Refusal::Immortal)
    }

    fn die(&mut self, victim: Handle, by: Option<Handle>) -> Result<(), Refusal> {
        let entity = self.entities.get(victim).ok_or(Refusal::Gone)?;
        let (kind, began) = (&self.def.kinds[usize::from(entity.kind)], self.tick);
        let wait = kind.respawn.or((!entity.is_player).then_some(if entity.way().is_some() {
            SINKING_SECONDS
        } else {
            LYING_SECONDS
        }));
        self.dead.extend(wait.map(|seconds| (victim, began.plus(self.def.level.ticks(seconds)))));
        let fall = kind.death_clip.map(|clip| Performance {
            clip,
            began,
            rate: 1.0,
            is_upper_body: false,
            ending: ClipEnding::Hold,
        });
        self.change_appearance(victim, |appearance| appearance.performance = fall)?;
        self.events.push(Event::Died { victim, by });
        self.update_hold(victim)
    }
}
