//! Steps the entities that steer themselves. They use the same controls and movement as players do.

use glam::Vec3;
use holm_protocol::Tick;

use crate::entities::{Entities, Handle};
use crate::mind::{Mind, Senses};
use crate::navigation::Navigator;
use crate::view::MOST_BEYOND_VIEW;
use crate::{Errand, Event, MapDef};

/// Animals take one step for this many ticks.
const TICKS_PER_STEP: u8 = 3;
/// Every animal looks for players once in this many ticks, to fall asleep or wake.
const WATCH_TICKS: usize = 30;

/// Animals that no player is near sleep: they cost one look round every half second.
#[derive(Default)]
pub(crate) struct Animals {
    /// By slot.
    minds: Vec<Option<Mind>>,
    /// One list for each tick of a step, so that the work is even.
    awake: [Vec<Handle>; TICKS_PER_STEP as usize],
    asleep: [Vec<Handle>; WATCH_TICKS],
    /// Counts ticks modulo [`WATCH_TICKS`].
    phase: usize,
    navigator: Navigator,
}

impl Animals {
    pub(crate) fn add(&mut self, mind: Mind, def: &MapDef, entities: &Entities) {
        let (handle, is_awake) = (mind.handle, is_needed(&mind, def, entities));
        self.minds.resize_with(self.minds.len().max(handle.index() + 1), || None);
        self.minds[handle.index()] = Some(mind);
        // A machine's mind only keeps its orders.
        if entities.get(handle).is_some_and(|entity| entity.is_machine) {
            return;
        }
        let lists: &mut [Vec<Handle>] = if is_awake { &mut self.awake } else { &mut self.asleep };
        lists[handle.index() % lists.len()].push(handle);
    }

    pub(crate) fn remove(&mut self, handle: Handle) {
        if let Some(mind) = self.minds.get_mut(handle.index()) {
            *mind = None;
        }
    }

    pub(crate) fn mind(&mut self, handle: Handle) -> Option<&mut Mind> {
        mind_of(&mut self.minds, handle)
    }

    pub(crate) fn minds(&self) -> impl Iterator<Item = &Mind> {
        self.minds.iter().flatten()
    }

    pub(crate) fn forget_ways(&mut self) {
        self.navigator.forget();
    }

    pub(crate) fn awake(&self) -> usize {
        self.awake.iter().map(Vec::len).sum()
    }

    /// Adds to `moved` those that it steps.
    pub(crate) fn step(
        &mut self,
        def: &MapDef,
        entities: &mut Entities,
        tick: Tick,
        (moved, events): (&mut Vec<Handle>, &mut Vec<Event>),
    ) {
        self.navigator.begin_tick();
        self.phase = (self.phase + 1) % WATCH_TICKS;
        let Self { minds, navigator, phase, .. } = self;
        let (awake, asleep) = (&mut self.awake[*phase % usize::from(TICKS_PER_STEP)], &mut self.asleep[*phase]);
        asleep.retain(|handle| mind_of(minds, *handle).is_some());
        awake.extend(asleep.extract_if(.., |it| mind_of(minds, *it).is_some_and(|it| is_needed(it, def, entities))));

        let seconds = def.level.tick_seconds() * f32::from(TICKS_PER_STEP);
        awake.retain(|&handle| {
            let (Some(mind), Some(entity)) = (mind_of(minds, handle), entities.get(handle)) else { return false };
            if handle.index() % WATCH_TICKS == *phase && !is_needed(mind, def, entities) {
                if let Some(entity) = entities.get_mut(handle) {
                    entity.body.velocity = Vec3::ZERO;
                }
                entities.halt(handle.slot, tick);
                asleep.push(handle);
                return false;
            }
            let floats = def.kinds[usize::from(entity.kind)].floats;
            let (controls, corner) = mind.steer(entity, &mut Senses { def, entities, navigator, events, seconds });
            if let Some(entity) = entities.get_mut(handle) {
                entity.controls = controls;
            }
            if floats {
                entities.glide(handle.slot, &def.level, tick, seconds, corner);
            } else {
                entities.step(handle.slot, &def.level, tick, TICKS_PER_STEP);
            }
            moved.push(handle);
            true
        });
    }
}

fn mind_of(minds: &mut [Option<Mind>], handle: Handle) -> Option<&mut Mind> {
    minds.get_mut(handle.index())?.as_mut().filter(|mind| mind.handle == handle)
}

/// Whether a player could see it, or a script may be waiting for it.
fn is_needed(mind: &Mind, def: &MapDef, entities: &Entities) -> bool {
    let spot = entities.spots[mind.handle.index()];
    let reach = (def.view_distance + MOST_BEYOND_VIEW).max(mind.behaviour.flee.map_or(0.0, |flee| flee.within));
    let mut players = entities.players.around(spot, reach);
    matches!(mind.behaviour.errand, Some(Errand::WalkTo { .. }))
        || players.any(|player| entities.spots[player as usize].distance_squared(spot) < reach * reach)
}
