//! What a script may ask of a map.

use std::hash::Hasher;
use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};
use holm_protocol::{Appearance, FieldValue, Range, Tick, append, encode};
use holm_sim::{Body, Controls, Movement};
use rand::RngExt;

use super::Map;
use crate::details::Onlooker;
use crate::trails::MOST_REWIND_SECONDS;
use crate::view::range_at;
use crate::{Aim, Day, Handle, MapDef, PartyId, Refusal};

/// Nothing is looked for further than this from a ray: a large body's radius, and how far it can have come since.
const RAY_MARGIN_METRES: f32 = 32.0;

pub struct Facts<'a> {
    pub kind: u16,
    pub name: &'a str,
    pub body: &'a Body,
    pub controls: &'a Controls,
    pub movement: &'a Movement,
    pub appearance: &'a Appearance,
    pub fields: &'a [FieldValue],
    pub party: Option<PartyId>,
    pub is_frozen: bool,
}

pub struct Shot {
    pub aim: Aim,
    pub reach: f32,
    /// Added to the size of every body.
    pub radius: f32,
    /// It is passed through, and so is whatever it may not see.
    pub shooter: Option<Handle>,
    pub ignored: Option<Handle>,
    pub only_kind: Option<u16>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Impact {
    pub distance: f32,
    pub normal: Vec3,
    pub entity: Option<Handle>,
}

impl Map {
    pub fn def(&self) -> &Arc<MapDef> {
        &self.def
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

    pub fn facts(&self, handle: Handle) -> Option<Facts<'_>> {
        self.entities.get(handle).map(|entity| Facts {
            kind: entity.kind,
            name: &entity.details.name,
            body: &entity.body,
            controls: &entity.controls,
            movement: &entity.movement,
            appearance: &entity.details.appearance,
            fields: &entity.details.values,
            party: entity.details.party,
            is_frozen: entity.details.is_frozen,
        })
    }

    /// Hashes the state of every entity, and of the map's random numbers.
    pub fn digest(&self, hasher: &mut impl Hasher) {
        let mut bytes = encode(&(self.tick, self.ball_count(), self.random.clone().random::<u64>()));
        for (handle, it) in self.handles().filter_map(|handle| Some((handle, self.facts(handle)?))) {
            append(
                &mut bytes,
                &(handle, it.kind, it.name, it.body, it.controls, it.movement, it.appearance, it.fields),
            );
        }
        hasher.write(&bytes);
    }

    /// From 0 to 24.
    pub fn hour(&self) -> f64 {
        let Day { seconds, first_hour } = self.def.day;
        (first_hour + 24.0 * self.def.level.seconds_at(self.tick.0.into()) / seconds) % 24.0
    }

    pub fn player_count(&self) -> usize {
        self.players.all().len()
    }

    pub fn entity_count(&self) -> usize {
        self.entities.len()
    }

    pub fn awake_animals(&self) -> usize {
        self.animals.awake() + self.rubble.awake()
    }

    /// The terrain at a spot. With no terrain, the top of whatever is there, or else height zero.
    /// In a side view, two numbers are X and Y.
    pub fn ground(&mut self, spot: DVec2) -> Result<DVec3, Refusal> {
        const SKY: f32 = 1000.0;
        if self.def.level.space.is_side_view() {
            return self.check_position(spot.extend(0.0)).map(|()| spot.extend(0.0));
        }
        let above = spot.extend(SKY.into()).xzy();
        self.check_position(above)?;
        self.load_now(spot);
        let space = &self.def.level.space;
        let mut on_top =
            || self.entities.stepper.cast_ray(space, above, Vec3::NEG_Y, 2.0 * SKY).map(|hit| SKY - hit.distance);
        let height = space.terrain().map(|terrain| terrain.at(spot).height).or_else(&mut on_top).unwrap_or(0.0);
        Ok(above.with_y(if space.has_sea() { height.max(0.0) } else { height }.into()))
    }

    /// Nearest first.
    pub fn nearby(&self, centre: DVec3, radius: f32, kind: Option<u16>) -> Vec<Handle> {
        let around =
            self.around(centre, radius, kind).map(|(handle, facts)| (facts.body.position.distance(centre), handle));
        let mut found: Vec<_> = around.filter(|(distance, _)| *distance <= radius.into()).collect();
        found.sort_by_key(|(distance, handle)| (distance.to_bits(), handle.id));
        found.into_iter().map(|(_, handle)| handle).collect()
    }

    pub fn in_area(&self, area: usize, kind: Option<u16>) -> Vec<Handle> {
        let Some(area) = self.def.areas.get(area) else { return Vec::new() };
        let around = self.around(area.region.centre.extend(0.0).xzy(), area.region.reach(), kind);
        let inside = around.filter(|(_, facts)| area.contains(facts.body.position, facts.movement.height, 0.0));
        inside.map(|(handle, _)| handle).collect()
    }

    /// The first thing along a ray. Bodies are met where the shooter saw them, and platforms where they are.
    pub fn shoot(&mut self, Shot { aim, reach, radius, shooter, ignored, only_kind }: Shot) -> Option<Impact> {
        let solid = self.entities.stepper.cast_ray(&self.def.level.space, aim.from, aim.direction, reach);
        let mut nearest = solid.map(|hit| Impact { distance: hit.distance, normal: hit.normal, entity: None });
        let reach = nearest.map_or(reach, |impact| impact.distance);
        let onlooker =
            shooter.map(|it| Onlooker { id: it.id, party: self.entities.get(it).and_then(|it| it.details.party) });
        let middle = aim.from + (aim.direction * reach / 2.0).as_dvec3();
        for (handle, facts) in self.around(middle, reach / 2.0 + radius + RAY_MARGIN_METRES, only_kind) {
            let is_target = self.entities.get(handle).is_some_and(|entity| {
                !entity.details.is_dead()
                    && onlooker.is_none_or(|it| it.id != handle.id && entity.details.is_visible_to(it))
            });
            let from = (aim.from - self.seen_position(handle, facts.body.position, &aim)).as_vec3();
            let heights = [-radius, facts.movement.height + radius];
            if let Some((distance, normal)) =
                enter_cylinder(from, aim.direction, facts.movement.radius + radius, heights)
                && is_target
                && ignored != Some(handle)
                && distance < nearest.map_or(reach, |impact| impact.distance)
            {
                nearest = Some(Impact { distance, normal, entity: Some(handle) });
            }
        }
        nearest
    }

    /// The ways that entities near a player are following, each from where it is.
    pub fn ways_near(&self, player: Handle, metres: f64) -> Vec<Vec<DVec3>> {
        let position = |handle| self.entities.get(handle).map(|entity| entity.body.position);
        let way = |mind: &crate::mind::Mind| {
            let from = position(mind.handle)?;
            let is_near = from.distance(position(player)?) < metres && mind.walk.corners().next().is_some();
            is_near.then(|| std::iter::once(from).chain(mind.walk.corners()).collect())
        };
        self.animals.minds().filter_map(way).collect()
    }

    fn seen_position(&self, handle: Handle, present: DVec3, aim: &Aim) -> DVec3 {
        if aim.ticks_ago <= 0.0 {
            return present;
        }
        // Further things are drawn later.
        let range = range_at(present.xz().distance_squared(aim.from.xz()) as f32, Range::Middle);
        let later = range.spacing(self.pace.ticks_per_snapshot) - Range::Near.spacing(self.pace.ticks_per_snapshot);
        let ticks_ago = (aim.ticks_ago + later as f32).min(self.def.level.ticks(MOST_REWIND_SECONDS) as f32);
        self.trails.position(handle.slot, self.tick, ticks_ago).unwrap_or(present)
    }

    fn around(&self, centre: DVec3, radius: f32, kind: Option<u16>) -> impl Iterator<Item = (Handle, Facts<'_>)> {
        let grid = if kind == Some(self.def.player_kind) { &self.entities.players } else { &self.entities.everyone };
        grid.around(centre.xz().as_vec2(), radius).filter_map(move |slot| {
            let entity = self.entities.in_slot(slot).filter(|entity| kind.is_none_or(|kind| kind == entity.kind))?;
            let handle = Handle { slot, id: entity.id };
            Some((handle, self.facts(handle)?))
        })
    }
}

/// Where a ray first is in an upright cylinder about the origin, and the normal there.
pub(super) fn enter_cylinder(from: Vec3, direction: Vec3, radius: f32, [bottom, top]: [f32; 2]) -> Option<(f32, Vec3)> {
    let (speed, closing) = (direction.xz().length_squared().max(1e-12), -from.xz().dot(direction.xz()));
    let miss = (from.xz() + direction.xz() * (closing / speed)).length_squared();
    let half_chord = ((radius * radius - miss) / speed).sqrt();
    let (side_in, side_out) = (closing / speed - half_chord, closing / speed + half_chord);
    let [a, b] = [bottom, top].map(|height| (height - from.y) / direction.y);
    let (entry, exit) = (side_in.max(a.min(b)).max(0.0), side_out.min(a.max(b)));
    let outwards = if entry == side_in { (from + direction * entry).with_y(0.0) } else { Vec3::Y * -direction.y };
    (miss <= radius * radius && entry <= exit).then(|| (entry, outwards.normalize_or(-direction)))
}
