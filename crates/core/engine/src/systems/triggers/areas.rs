//! Who is in which area.

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};
use rustc_hash::FxHashMap;

use crate::entity::Entity;
use crate::{AreaDef, Event, Handle};

const CELL_METRES: f64 = 16.0;
/// An area over more cells than this is checked for everyone.
const MOST_CELLS: f64 = 256.0;
/// How far out of an area an entity must be to have left it, so that standing on the edge is not a stream of events.
const LEAVING_METRES: f32 = 0.1;
/// A fast entity's way through a tick is tried at this spacing. A longer way than the second length was a jump.
const SWEEP_METRES: f64 = 0.1;
const LONGEST_SWEEP_METRES: f64 = 4.0;

#[derive(Default)]
pub(super) struct Areas {
    cells: FxHashMap<IVec2, Vec<u16>>,
    wide: Vec<u16>,
    /// The areas that each entity is in, indexed by slot.
    inside: Vec<Vec<u16>>,
    /// Where each entity was when it was last followed, indexed by slot.
    places: Vec<DVec3>,
}

impl AreaDef {
    /// Returns whether any part of a body's vertical axis is in the area.
    pub fn contains(&self, feet: DVec3, height: f32, margin: f32) -> bool {
        let [bottom, top] = self.heights;
        feet.y <= top + f64::from(margin)
            && feet.y + f64::from(height + margin) >= bottom
            && self.region.distance(feet.xz()) <= margin
    }
}

impl Areas {
    pub(super) fn new(defs: &[AreaDef]) -> Self {
        let mut areas = Self::default();
        for (index, AreaDef { region, .. }) in (0..).zip(defs) {
            let reach = f64::from(region.reach());
            let (low, high) = (cell(region.centre - reach), cell(region.centre + reach));
            if (high - low + 1).as_dvec2().element_product() > MOST_CELLS {
                areas.wide.push(index);
                continue;
            }
            for (x, z) in (low.x..=high.x).flat_map(|x| (low.y..=high.y).map(move |z| (x, z))) {
                areas.cells.entry(IVec2::new(x, z)).or_default().push(index);
            }
        }
        areas
    }

    /// Call after the areas have been defined anew.
    pub(super) fn index(&mut self, defs: &[AreaDef]) {
        let Self { cells, wide, .. } = Self::new(defs);
        (self.cells, self.wide) = (cells, wide);
    }

    /// Call before an area first leaves the place where it was defined.
    pub(super) fn check_everywhere(&mut self, area: usize) {
        self.wide.push(area as u16);
    }

    /// Call after an entity has moved. A player who `has_appeared` inside a portal must step in anew to travel.
    pub(super) fn follow(&mut self, defs: &[AreaDef], entity: &Entity, has_appeared: bool, events: &mut Vec<Event>) {
        let handle = entity.handle;
        self.inside.resize_with(self.inside.len().max(handle.index() + 1), Vec::new);
        let (inside, feet, height) = (&mut self.inside[handle.index()], entity.body.position, entity.movement.height);
        self.places.resize(self.places.len().max(handle.index() + 1), feet);
        let before = std::mem::replace(&mut self.places[handle.index()], feet);
        let travel =
            Some(before.distance(feet)).filter(|it| !has_appeared && *it < LONGEST_SWEEP_METRES).unwrap_or(0.0);
        let has_crossed = |area: &AreaDef| {
            let mut way = (1..(travel / SWEEP_METRES).ceil() as u8)
                .map(|step| feet.move_towards(before, f64::from(step) * SWEEP_METRES));
            travel > SWEEP_METRES
                && f64::from(area.region.distance(feet.xz())) < travel
                && !area.contains(before, height, 0.0)
                && way.any(|point| area.contains(point, height, 0.0))
        };
        let left = inside.extract_if(.., |area| !defs[usize::from(*area)].contains(feet, height, LEAVING_METRES));
        events.extend(left.map(|area| Event::Left { entity: handle, area: area.into() }));
        for &index in self.cells.get(&cell(feet.xz())).into_iter().flatten().chain(&self.wide) {
            let area = usize::from(index);
            if (defs[area].contains(feet, height, 0.0) || has_crossed(&defs[area])) && !inside.contains(&index) {
                inside.push(index);
                events.push(Event::Entered { entity: handle, area });
                if entity.is_player && !has_appeared && defs[area].portal.is_some() {
                    events.push(Event::Portal { player: handle, area });
                }
            }
        }
    }

    /// Takes an entity out of every area, and says which those were.
    pub(super) fn forget(&mut self, handle: Handle) -> Vec<u16> {
        self.inside.get_mut(handle.index()).map(std::mem::take).unwrap_or_default()
    }
}

fn cell(spot: DVec2) -> IVec2 {
    (spot / CELL_METRES).floor().as_ivec2()
}
