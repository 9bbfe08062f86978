//! What may be asked of a map without changing it.

use std::hash::Hasher;

use glam::{DVec3, Vec3, Vec3Swizzles};
use holm_protocol::{Appearance, FieldValue, SeatRole, append, encode};
use holm_sim::{Angle, Body, Controls, Filter, Movement};
use rand::RngExt;

use crate::entity::Entity;
use crate::geometry::enter_cylinder;
use crate::{Aim, Day, Handle, Map, PartyId, Refusal};

/// Bodies are sought this far from a ray, to allow for a large radius and for movement since the rewound time.
const RAY_MARGIN_METRES: f32 = 32.0;

#[derive(Clone, Copy)]
pub struct Queries<'a>(pub(crate) &'a Map);

pub struct EntityView<'a> {
    pub handle: Handle,
    pub kind: u16,
    pub name: &'a str,
    pub body: &'a Body,
    pub controls: &'a Controls,
    pub movement: &'a Movement,
    pub appearance: &'a Appearance,
    pub fields: &'a [FieldValue],
    pub party: Option<PartyId>,
    pub tags: &'a [String],
    /// The carrier that the entity rides.
    pub carrier: Option<Handle>,
    pub is_frozen: bool,
}

pub struct Shot {
    pub aim: Aim,
    pub reach: f32,
    /// The radius of the shot, which is added to the size of every body.
    pub radius: f32,
    /// The shot passes through the shooter, and through whatever they may not see.
    pub shooter: Option<Handle>,
    pub ignored: Option<Handle>,
    pub only_kind: Option<u16>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShotHit {
    pub distance: f32,
    pub normal: Vec3,
    pub entity: Option<Handle>,
}

impl<'a> From<&'a Entity> for EntityView<'a> {
    fn from(entity: &'a Entity) -> Self {
        let attributes = &entity.attributes;
        Self {
            handle: entity.handle,
            kind: entity.kind,
            name: &attributes.name,
            body: &entity.body,
            controls: &entity.controls,
            movement: &entity.movement,
            appearance: &attributes.appearance,
            fields: &attributes.fields,
            party: attributes.visibility.party,
            tags: &attributes.tags,
            carrier: entity.parent.as_ref().filter(|parent| parent.station.is_some()).map(|parent| parent.carrier),
            is_frozen: attributes.is_frozen,
        }
    }
}

impl<'a> Queries<'a> {
    pub fn entities(self) -> impl Iterator<Item = EntityView<'a>> {
        self.0.state.entities.iter().map(EntityView::from)
    }

    pub fn riders(self, carrier: Handle) -> &'a [Handle] {
        self.0.seats.riders(carrier)
    }

    /// The role of the seat that a rider is in. It is none on a deck.
    pub fn seat_role(self, rider: Handle) -> Option<SeatRole> {
        let parent = self.0.state.entities.get(rider)?.parent.as_ref()?;
        let carrier = self.0.state.entities.get(parent.carrier)?;
        self.0.def().shared_kind(carrier.kind).carrier.as_ref()?.role(parent.station?)
    }

    /// The oldest entity with this name that is not a player.
    pub fn find(self, name: &str) -> Option<Handle> {
        self.0.state.entities.names.find(name).next()
    }

    /// The oldest comes first.
    pub fn tagged(self, tag: &str) -> Vec<Handle> {
        self.0.state.entities.tags.find(tag).collect()
    }

    pub fn parent_of(self, child: Handle) -> Option<Handle> {
        self.0.attachments.parent_of(child)
    }

    /// Whether an entity can block a player, or be kicked by one.
    pub fn is_solid(self, handle: Handle) -> bool {
        self.0.state.entities.get(handle).is_some_and(|it| {
            !it.attributes.appearance.is_passable && (it.is_solid || self.0.def().shared_kind(it.kind).light.is_some())
        })
    }

    /// The middle of the floor of an area that has been moved.
    pub fn moved_area(self, area: usize) -> Option<DVec3> {
        self.0.triggers.moved_area(area)
    }

    pub fn is_spectator(self, handle: Handle) -> bool {
        self.0.state.entities.is_spectator(handle.slot)
    }

    /// Lowers an entity of a kind from a point. Returns where it would rest, and whether it would fit there.
    pub fn place(self, kind: u16, point: DVec3, yaw: Angle, viewer: Option<Handle>) -> (DVec3, bool) {
        let (state, level) = (&self.0.state, &self.0.def().level);
        let filter = viewer.and_then(|it| state.entities.get(it)).map(Entity::filter).unwrap_or_default();
        state.new_stepper(filter).place_box(&level.space, point, level.size_of(kind), yaw)
    }

    pub fn player_count(self) -> usize {
        self.0.players.len()
    }

    pub fn entity_count(self) -> usize {
        self.0.state.entities.len()
    }

    pub fn projectile_count(self) -> usize {
        self.0.projectiles.len()
    }

    /// The count of the characters and rigid bodies that are being stepped.
    pub fn awake_count(self) -> usize {
        self.0.ai.awake() + self.0.rigid_bodies.awake()
    }

    /// The time of day, from 0 to 24.
    pub fn hour(self) -> f64 {
        let Day { seconds, first_hour } = self.0.def().day;
        (first_hour + 24.0 * self.0.def().level.seconds_at(self.0.tick().0.into()) / seconds) % 24.0
    }

    pub fn check_position(self, position: DVec3) -> Result<(), Refusal> {
        self.0.state.check_position(position)
    }

    /// Hashes the state of every entity, and of the map's random numbers.
    pub fn digest(self, hasher: &mut impl Hasher) {
        let mut bytes = encode(&(self.0.tick(), self.projectile_count(), self.0.state.random.clone().random::<u64>()));
        for it in self.entities() {
            append(
                &mut bytes,
                &(it.handle, it.kind, it.name, it.body, it.controls, it.movement, it.appearance, it.fields),
            );
        }
        hasher.write(&bytes);
    }

    /// The nearest comes first.
    pub fn nearby(self, centre: DVec3, radius: f32, kind: Option<u16>) -> Vec<Handle> {
        let around = self.around(centre, radius, kind).map(|it| (it.body.position.distance(centre), it.handle));
        let mut found: Vec<_> = around.filter(|(distance, _)| *distance <= radius.into()).collect();
        found.sort_by_key(|(distance, handle)| (distance.to_bits(), handle.id));
        found.into_iter().map(|(_, handle)| handle).collect()
    }

    pub fn in_area(self, area: usize, kind: Option<u16>) -> Vec<Handle> {
        let Some(area) = self.0.def().areas.get(area) else { return Vec::new() };
        let around = self.around(area.region.centre.extend(0.0).xzy(), area.region.reach(), kind);
        around.filter(|it| area.contains(it.body.position, it.movement.height, 0.0)).map(|it| it.handle).collect()
    }

    /// Returns the first thing along a ray. Bodies are rewound to where the shooter saw them, but platforms are not.
    pub fn shoot(self, Shot { aim, reach, radius, shooter, ignored, only_kind }: Shot) -> Option<ShotHit> {
        let (state, space) = (&self.0.state, &self.0.def().level.space);
        let filter = shooter.and_then(|it| state.entities.get(it)).map(Entity::filter).unwrap_or_default();
        let mut stepper = state.new_stepper(Filter { own: ignored.map(|it| it.id.collider()), ..filter });
        let mut nearest = stepper.cast_ray(space, aim.from, aim.direction, reach).map(|hit| {
            let owner = hit.collider.and_then(|id| state.entities.get(state.solids.owner_of(id)?));
            let entity = owner.filter(|it| only_kind.is_none_or(|kind| kind == it.kind)).map(|it| it.handle);
            ShotHit { distance: hit.distance, normal: hit.normal, entity }
        });
        let reach = nearest.map_or(reach, |hit| hit.distance);
        let observer = shooter.map(|it| holm_replication::Observer {
            id: it.id,
            party: state.entities.get(it).and_then(|it| it.attributes.visibility.party),
        });
        let middle = aim.from + (aim.direction * reach / 2.0).as_dvec3();
        for entity in self.around(middle, reach / 2.0 + radius + RAY_MARGIN_METRES, only_kind) {
            let is_seen = observer.is_none_or(|observer| entity.attributes.visibility.is_visible_to(observer));
            // A fixture has been met by its own shape already, and what a shooter carries is not in their way.
            let is_carried =
                entity.parent.as_ref().is_some_and(|it| it.station.is_none() && Some(it.carrier) == shooter);
            if !is_seen
                || is_carried
                || state.def.kind(entity.kind).is_fixture
                || entity.is_dead()
                || [shooter, ignored].contains(&Some(entity.handle))
            {
                continue;
            }
            let from = (aim.from - self.0.history.seen_position(state, entity, &aim)).as_vec3();
            let heights = [-radius, entity.movement.height + radius];
            if let Some((distance, normal)) =
                enter_cylinder(from, aim.direction, entity.movement.radius + radius, heights)
                && distance < nearest.map_or(reach, |hit| hit.distance)
            {
                nearest = Some(ShotHit { distance, normal, entity: Some(entity.handle) });
            }
        }
        nearest
    }

    /// Returns the paths that characters near a player are following, each starting at the character's position.
    pub fn paths_near(self, player: Handle, metres: f64) -> Vec<Vec<DVec3>> {
        let position = |handle| self.0.state.entities.get(handle).map(|entity| entity.body.position);
        let from_where_it_is = |(handle, corners): (Handle, Vec<DVec3>)| {
            let from = position(handle)?;
            (from.distance(position(player)?) < metres).then(|| std::iter::once(from).chain(corners).collect())
        };
        self.0.ai.paths().filter_map(from_where_it_is).collect()
    }

    /// Returns every entity within `radius` in X and Z, and possibly some beyond it.
    fn around(self, centre: DVec3, radius: f32, kind: Option<u16>) -> impl Iterator<Item = &'a Entity> {
        // Spots are less exact than positions, by up to 2 cm at the edge of the largest map.
        let (entities, radius) = (&self.0.state.entities, radius + 0.1);
        let slots = entities.slots_near(centre.xz().as_vec2(), radius, kind == Some(self.0.def().player_kind));
        slots
            .filter(|slot| !entities.is_spectator(*slot))
            .filter_map(|slot| entities.in_slot(slot))
            .filter(move |entity| kind.is_none_or(|kind| kind == entity.kind))
    }
}
