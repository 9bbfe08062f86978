//! What a script asks of the map, or of the server through it.

use glam::{DVec2, DVec3, Vec3};
use holm_data::Query;
use holm_engine::{Aim, Audience, Handle, Map, Portal, Refusal, Shot};
use holm_protocol::Health;
use holm_sim::{Support, degrees_of};
use serde::{Deserialize, Serialize};

use crate::budget::Budget;
use crate::commands::{Place, Post};
use crate::motion::{Glide, Join, Launch};
use crate::natives::{Refused, RoomState, handle};
use crate::placing::{Fit, outline};
use crate::{Output, ServerRequest};

/// What each request costs, in steps.
const SPAWN_STEPS: u64 = 20;
const RAY_STEPS: u64 = 200;
const QUERY_STEPS: u64 = 200;
const LOG_STEPS: u64 = 1000;

#[derive(Deserialize, ts_rs::TS)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(crate) enum ScriptRequest {
    EntityInfo(f64),
    Hour(()),
    Ground(#[ts(type = "readonly number[]")] DVec2),
    All(Option<u16>),
    Nearby {
        #[ts(type = "Point")]
        at: DVec3,
        metres: f32,
        #[ts(optional = nullable)]
        kind: Option<u16>,
    },
    InArea {
        area: usize,
        #[ts(optional = nullable)]
        kind: Option<u16>,
    },
    Contains {
        area: usize,
        #[ts(type = "Point")]
        at: DVec3,
        #[ts(optional = nullable)]
        entity: Option<f64>,
    },
    Shoot(Ray),
    Spawn(Spawn),
    Launch(Launch),
    Glide(Glide),
    Join(Join),
    BreakJoint(u32),
    HearCollisions(u16),
    Find(String),
    Tagged(String),
    /// The answer is null for an area that is where its map's file has it.
    MovedArea(usize),
    AttachArea {
        area: usize,
        #[ts(type = "[number, Point] | null")]
        to: Option<(f64, Vec3)>,
    },
    /// The answer is `#rrggbb`, or null if the text is no colour.
    Colour(String),
    Travel {
        player: f64,
        map: String,
        #[ts(optional = nullable)]
        arrive: Option<String>,
    },
    Lock(bool),
    Command(String),
    Query {
        promise: u64,
        query: Query,
    },
    /// With a promise, the server's answer settles that.
    Server {
        promise: Option<u64>,
        request: ServerRequest,
    },
    /// The answer is whether a player's screen now shows something with this key in this slot.
    IsShown {
        player: f64,
        slot: String,
        key: u32,
    },
    Fit(Fit),
    Outline(usize),
    Log(String),
}

#[derive(Deserialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields = nullable)]
pub(crate) struct Ray {
    #[ts(type = "Point")]
    from: DVec3,
    #[ts(type = "Point")]
    direction: DVec3,
    ticks_ago: f32,
    reach: f32,
    radius: f32,
    kind: Option<u16>,
    shooter: Option<f64>,
    ignore: Option<f64>,
}

#[derive(Deserialize, ts_rs::TS)]
#[ts(optional_fields = nullable)]
pub(crate) struct Spawn {
    kind: u16,
    place: Place,
    name: String,
    tags: Vec<String>,
    radius: f32,
    yaw: Option<f32>,
    owner: Option<f64>,
    audience: Audience,
}

/// The answer to an `entityInfo` request.
#[derive(Serialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct EntityInfo {
    name: String,
    #[ts(type = "Point")]
    velocity: DVec3,
    /// In degrees.
    yaw: f64,
    #[ts(type = "Point")]
    rotation: DVec3,
    #[ts(type = "Point")]
    scale: Vec3,
    tags: Vec<String>,
    part: Option<u32>,
    parent: Option<u64>,
    is_visible: bool,
    is_solid: bool,
    label: Option<String>,
    prompt: Option<String>,
    tint: Option<String>,
    carrier: Option<u64>,
    post: Option<Post>,
    crew: Vec<u64>,
    is_swimming: bool,
    is_frozen: bool,
    health: Option<Health>,
}

/// The answer to a shot that hits something.
#[derive(Serialize, ts_rs::TS)]
pub(crate) struct RayHit {
    entity: Option<u64>,
    #[ts(type = "Point")]
    point: DVec3,
    #[ts(type = "Point")]
    normal: DVec3,
    distance: f64,
}

impl ScriptRequest {
    /// Returns JSON.
    pub(crate) fn answer(self, room_state: &mut RoomState, budget: &Budget) -> Result<String, Refused> {
        let map = &mut room_state.map;
        let list = |handles: Vec<Handle>| {
            budget.spend(handles.len() as u64);
            reply(handles.into_iter().map(Handle::to_bits).collect::<Vec<_>>())
        };
        let output = match self {
            Self::EntityInfo(entity) => return reply(facts(map, handle(entity))?),
            Self::Hour(()) => return reply(map.queries().hour()),
            Self::Ground(spot) => return reply(map.ground(spot)?),
            Self::All(kind) => {
                budget.spend(map.queries().entity_count() as u64 / 8);
                let wanted = map.queries().entities().filter(|entity| kind.is_none_or(|kind| kind == entity.kind));
                return list(wanted.map(|it| it.handle).filter(|it| !map.queries().is_spectator(*it)).collect());
            }
            Self::Nearby { at, metres, kind } => {
                budget.spend((metres * metres / 4000.0).min(1000.0) as u64);
                return list(map.queries().nearby(near_map(at)?, metres.min(400_000.0), kind));
            }
            Self::InArea { area, kind } => return list(map.queries().in_area(area, kind)),
            Self::Contains { area, at, entity } => {
                let height = entity.and_then(|it| map.entity(handle(it))).map_or(0.0, |facts| facts.movement.height);
                return reply(map.def().areas.get(area).is_some_and(|area| area.contains(at, height, 0.0)));
            }
            Self::Shoot(ray) => {
                budget.spend(RAY_STEPS);
                return reply(ray.shoot(map)?);
            }
            Self::Spawn(spawn) => {
                budget.spend(SPAWN_STEPS);
                return reply(spawn.spawn(map)?.to_bits());
            }
            Self::Launch(launch) => {
                budget.spend(SPAWN_STEPS);
                return reply(launch.start(map)?.to_bits());
            }
            Self::Glide(glide) => {
                budget.spend(SPAWN_STEPS);
                return reply(glide.start(map)?);
            }
            Self::Join(join) => {
                budget.spend(RAY_STEPS);
                return reply(join.make(map)?);
            }
            Self::BreakJoint(joint) => {
                map.break_joint(joint);
                return reply(());
            }
            Self::HearCollisions(kind) => {
                map.hear_collisions(kind);
                return reply(());
            }
            Self::Find(name) => return reply(map.queries().find(&name).map(Handle::to_bits)),
            Self::Tagged(tag) => return list(map.queries().tagged(&tag)),
            Self::MovedArea(area) => return reply(map.queries().moved_area(area)),
            Self::AttachArea { area, to } => {
                map.attach_area(area, to.map(|(entity, offset)| (handle(entity), offset)))?;
                return reply(());
            }
            Self::Colour(text) => return reply(holm_data::parse_colour(&text).map(in_hex)),
            Self::Command(name) => return reply(room_state.commands.insert(name)),
            Self::IsShown { player, slot, key } => {
                return reply(room_state.screens.has_key(handle(player), &slot, key));
            }
            Self::Fit(fit) => {
                budget.spend(RAY_STEPS);
                return reply(fit.try_in(map)?);
            }
            Self::Outline(area) => return reply(outline(map, area)?),
            // These three wait until the handler's changes have been committed.
            Self::Travel { player, map, arrive } => {
                room_state.data.open.effects.outputs.push(Output::Travel(handle(player), Portal { map, arrive }));
                return reply(());
            }
            Self::Query { promise, query } => {
                budget.spend(QUERY_STEPS);
                room_state.data.open.effects.outputs.push(Output::Query(promise, query));
                return reply(());
            }
            Self::Server { promise, request } => {
                budget.spend(QUERY_STEPS);
                room_state.data.open.effects.outputs.push(Output::Request(promise, request.into()));
                return reply(());
            }
            Self::Lock(is_locked) => Output::Lock(is_locked),
            Self::Log(line) => {
                budget.spend(LOG_STEPS);
                Output::Log(line)
            }
        };
        room_state.outputs.push(output);
        reply(())
    }
}

fn reply(answer: impl Serialize) -> Result<String, Refused> {
    Ok(serde_json::to_string(&answer)?)
}

fn in_hex([red, green, blue]: [u8; 3]) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn facts(map: &Map, entity: Handle) -> Result<EntityInfo, Refused> {
    let facts = map.entity(entity).ok_or(Refusal::Gone)?;
    let look = facts.appearance;
    let own_course = look.course.as_deref().filter(|course| course.offset.is_none() && course.route.is_none());
    Ok(EntityInfo {
        name: facts.name.into(),
        velocity: facts.body.velocity.as_dvec3(),
        yaw: f64::from(facts.body.yaw().0 as i16) * 360.0 / 65_536.0,
        label: look.label.clone(),
        prompt: look.prompt.clone(),
        tint: look.tint.map(in_hex),
        rotation: own_course.map_or_else(
            || (degrees_of(facts.body.orientation.to_quat()) * 10.0).round() / 10.0,
            |it| it.rotation.at(map.tick().0.into()),
        ),
        scale: look.scale(),
        tags: facts.tags.to_vec(),
        part: look.part,
        parent: map.queries().parent_of(entity).map(Handle::to_bits),
        is_visible: !look.is_hidden,
        is_solid: map.queries().is_solid(entity),
        carrier: facts.carrier.map(Handle::to_bits),
        post: facts.carrier.map(|_| Post::of(map.queries().seat_role(entity))),
        crew: map.queries().riders(entity).iter().map(|it| it.to_bits()).collect(),
        is_swimming: facts.body.support == Support::Water && !facts.movement.mode.is_vehicle(),
        is_frozen: facts.is_frozen,
        health: look.health,
    })
}

/// A query may start beyond the terrain's edge, but not absurdly far.
fn near_map(point: DVec3) -> Result<DVec3, Refusal> {
    Some(point).filter(|point| point.abs().max_element() <= 1.5 * holm_sim::WORLD_LIMIT).ok_or(Refusal::OffMap)
}

impl Ray {
    fn shoot(self, map: &Map) -> Result<Option<RayHit>, Refused> {
        let direction: Vec3 = self.direction.try_normalize().ok_or(Refused::new("a ray needs a direction"))?.as_vec3();
        let aim = Aim { from: near_map(self.from)?, direction, ticks_ago: self.ticks_ago };
        let [shooter, ignored] = [self.shooter, self.ignore].map(|it| it.map(handle));
        let (reach, radius) = (self.reach.min(1000.0), self.radius.min(20.0));
        Ok(map.queries().shoot(Shot { aim, reach, radius, shooter, ignored, only_kind: self.kind }).map(|impact| {
            RayHit {
                entity: impact.entity.map(Handle::to_bits),
                point: aim.from + (direction * impact.distance).as_dvec3(),
                normal: impact.normal.as_dvec3(),
                distance: impact.distance.into(),
            }
        }))
    }
}

impl Spawn {
    fn spawn(self, map: &mut Map) -> Result<Handle, Refusal> {
        let mut region = self.place.region(map, self.yaw)?;
        region.radius += self.radius;
        let spawned = map.spawn_tagged(self.kind, self.name, self.tags, region)?;
        if let Some(owner) = self.owner.map(handle) {
            let party = map.entity(owner).and_then(|owner| owner.party);
            let mut entity = map.entity_mut(spawned)?;
            entity.set_audience(self.audience, Some(owner));
            entity.set_party(party);
        }
        Ok(spawned)
    }
}
