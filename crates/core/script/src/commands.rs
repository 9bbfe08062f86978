//! What a script tells one entity to do. The runtime has checked the types, and the engine checks what could harm it.

use glam::{DVec2, DVec3, Vec3};
use holm_engine::{AiGoal, Flee, Handle, Map, Refusal, Region, Target, Wander};
use holm_protocol::{ClipEnding, Health, Performance, SeatRole, Worn};
use holm_sim::{Angle, Mode, rotation_of};
use serde::{Deserialize, Serialize};

use crate::movement::MovementChanges;
use crate::natives::{Refused, handle};

const MOST_WORN: usize = 16;
const MOST_HIDDEN_NODES: usize = 256;

#[derive(Deserialize, ts_rs::TS)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(crate) enum EntityCommand {
    Put {
        place: Place,
        #[ts(optional = nullable)]
        yaw: Option<f32>,
    },
    Face(f32),
    Home {
        place: Place,
        #[ts(optional = nullable)]
        yaw: Option<f32>,
    },
    Remove,
    Label(Option<String>),
    Prompt(Option<String>),
    Lights(Option<String>),
    Tint(Option<u32>),
    Freeze(bool),
    Spectate(bool),
    /// In degrees.
    Rotation(#[ts(type = "Point")] DVec3),
    Scale(#[ts(type = "Point")] Vec3),
    Visible(bool),
    Solid(bool),
    Node {
        node: u16,
        is_hidden: bool,
    },
    /// `place` is the offset, and the rotation in degrees.
    AttachTo {
        parent: f64,
        #[ts(type = "[Point, Point] | null")]
        place: Option<(Vec3, DVec3)>,
    },
    Release,
    Push {
        #[ts(type = "Point")]
        impulse: Vec3,
        #[ts(type = "Point | null")]
        at: Option<DVec3>,
    },
    Health(Health),
    Damage {
        amount: f32,
        #[ts(optional = nullable)]
        by: Option<f64>,
    },
    Respawn(Option<Place>),
    Knock(#[ts(type = "readonly number[]")] Vec3),
    Movement(MovementChanges),
    Play {
        clip: u16,
        is_upper_body: bool,
        ending: ClipEnding,
        rate: f32,
    },
    StopPlaying,
    Attach(Worn),
    Detach(u16),
    WalkTo {
        #[ts(type = "Point")]
        to: DVec3,
        run: bool,
    },
    Patrol {
        #[ts(type = "Point[]")]
        stops: Vec<DVec3>,
        pause: f32,
        run: bool,
    },
    Follow {
        target: Who,
        within: f32,
        distance: f32,
    },
    Flee {
        from: Who,
        within: f32,
    },
    Wander {
        every: f32,
        rest: f32,
        range: f32,
    },
    Stop,
    Board {
        carrier: f64,
        post: Post,
    },
}

/// What a script calls the places aboard a carrier.
#[derive(Serialize, Deserialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
pub enum Post {
    Deck,
    Helm,
    Guns,
    Seat,
}

#[derive(Deserialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Place {
    Area(usize),
    At(#[ts(type = "readonly number[]")] Vec<f64>),
}

#[derive(Deserialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Who {
    Kind(u16),
    One(f64),
}

impl EntityCommand {
    pub(crate) fn apply(self, map: &mut Map, it: Handle) -> Result<(), Refused> {
        let view = map.entity(it).ok_or(Refusal::Gone)?;
        let (kind, worn, began) = (view.kind, view.appearance.worn.len(), map.tick());
        let (mode, hidden_nodes) = (view.movement.mode, view.appearance.hidden_nodes.len());
        let def = &map.def().kinds[usize::from(kind)];
        let is_thing = def.is_fixture || def.rigid.is_some_and(|rigid| !rigid.is_block);
        self.check_mode(mode)?;
        match self {
            Self::Rotation(degrees) if kind == map.def().player_kind || mode.is_vehicle() => {
                if (degrees.x, degrees.z) != (0.0, 0.0) {
                    return Err(Refused::new("a player or a vehicle cannot be tilted: set its `yaw`"));
                }
                map.entity_mut(it)?.face(Angle::from_radians(degrees.y.to_radians() as f32));
            }
            Self::Rotation(degrees) => map.mover(it)?.set_rotation(degrees)?,
            Self::Scale(scale) => map.entity_mut(it)?.set_scale(scale)?,
            Self::Visible(is_visible) => map.entity_mut(it)?.change_appearance(|look| look.is_hidden = !is_visible),
            Self::Solid(is_solid) => map.entity_mut(it)?.set_solid(is_solid)?,
            Self::Node { is_hidden: true, .. } if hidden_nodes >= MOST_HIDDEN_NODES => {
                return Err(Refused::new(format!("an entity hides {MOST_HIDDEN_NODES} nodes at most")));
            }
            Self::Node { node, is_hidden } => map.entity_mut(it)?.change_appearance(|look| {
                match (look.hidden_nodes.binary_search(&node), is_hidden) {
                    (Err(index), true) => look.hidden_nodes.insert(index, node),
                    (Ok(index), false) => _ = look.hidden_nodes.remove(index),
                    _ => {}
                }
            }),
            Self::AttachTo { parent, place } => {
                map.mover(it)?.attach(handle(parent), place.map(|(offset, degrees)| (offset, rotation_of(degrees))))?;
            }
            Self::Release => map.mover(it)?.release(),
            Self::Push { impulse, at } => map.mover(it)?.push(impulse, at)?,
            Self::Put { place, yaw } => {
                let region = place.region(map, yaw)?;
                map.entity_mut(it)?.put(&region)?;
            }
            Self::Face(yaw) => map.entity_mut(it)?.face(Angle::from_radians(yaw.to_radians())),
            Self::Home { place, yaw } => {
                let region = place.region(map, yaw)?;
                map.entity_mut(it)?.set_home(region)?;
            }
            Self::Remove if kind == map.def().player_kind => return Err(Refusal::BadValue.into()),
            Self::Remove => map.remove(it),
            Self::Label(label) => map.entity_mut(it)?.change_appearance(|look| look.label = label),
            Self::Lights(lights) => map.entity_mut(it)?.change_appearance(|look| look.lights = lights.map(Into::into)),
            Self::Prompt(prompt) => {
                // As in a kind's definition, a ship or a gun that has a prompt is for players, so no AI controls it.
                map.entity_mut(it)?.set_autonomous(prompt.is_none());
                map.entity_mut(it)?.change_appearance(|look| look.prompt = prompt);
            }
            Self::Tint(tint) => {
                let tint = tint.map(|tint| [16, 8, 0].map(|by| (tint >> by) as u8));
                map.entity_mut(it)?.change_appearance(|look| look.tint = tint);
            }
            Self::Freeze(true) if is_thing => {
                return Err(Refused::new(
                    "this has no controls to freeze: `stop` a platform, or hold a body with `attachTo`",
                ));
            }
            Self::Freeze(is_frozen) => map.entity_mut(it)?.set_frozen(is_frozen),
            Self::Spectate(is_spectating) => map.entity_mut(it)?.set_spectating(is_spectating),
            Self::Health(health) => map.entity_mut(it)?.set_health(health)?,
            Self::Damage { amount, by } => map.entity_mut(it)?.damage(amount, by.map(handle))?,
            Self::Respawn(place) => {
                let region = place.map(|place| place.region(map, None)).transpose()?;
                map.entity_mut(it)?.respawn(region)?;
            }
            Self::Knock(_) if map.def().kinds[usize::from(kind)].is_fixture => {
                return Err(Refused::new(
                    "a solid thing stands still: glide it with `moveTo`, or give its kind a `body`",
                ));
            }
            Self::Knock(velocity) => map.entity_mut(it)?.knock(velocity)?,
            Self::Movement(changes) => {
                let movement =
                    changes.apply(map.def().level.kinds[usize::from(kind)].movement, kind == map.def().player_kind)?;
                map.entity_mut(it)?.set_movement(movement);
            }
            Self::Play { clip, is_upper_body, ending, rate } => {
                let performance = Performance { clip, began, rate, is_upper_body, ending };
                map.entity_mut(it)?.change_appearance(|look| look.performance = Some(performance));
            }
            Self::StopPlaying => map.entity_mut(it)?.change_appearance(|look| look.performance = None),
            Self::Attach(_) if worn >= MOST_WORN => {
                return Err(Refused::new(format!("an entity wears {MOST_WORN} items at most")));
            }
            Self::Attach(new) => map.entity_mut(it)?.change_appearance(|look| {
                match look.worn.iter_mut().find(|it| it.item == new.item) {
                    Some(same) => *same = new,
                    None => look.worn.push(new),
                }
            }),
            Self::Detach(item) => map.entity_mut(it)?.change_appearance(|look| look.worn.retain(|it| it.item != item)),
            Self::WalkTo { to, run } => {
                map.queries().check_position(to)?;
                map.entity_mut(it)?.set_goal(Some(AiGoal::WalkTo { to, run }))?;
            }
            Self::Patrol { stops, pause, run } => {
                for stop in &stops {
                    map.queries().check_position(*stop)?;
                }
                map.entity_mut(it)?.set_goal(Some(AiGoal::Patrol { stops: stops.into(), pause, run }))?;
            }
            Self::Follow { target, within, distance } => {
                map.entity_mut(it)?.set_goal(Some(AiGoal::Follow { target: target.into(), within, distance }))?;
            }
            Self::Flee { from, within } => map.entity_mut(it)?.set_flee(Some(Flee { from: from.into(), within }))?,
            Self::Wander { every, rest, range } => {
                let mut entity = map.entity_mut(it)?;
                entity.set_goal(None)?;
                entity.set_wander(Some(Wander { every, rest, range }))?;
            }
            Self::Stop => {
                if !mode.is_vehicle() {
                    map.mover(it)?.halt();
                }
                if is_thing {
                    return Ok(());
                }
                let mut entity = map.entity_mut(it)?;
                entity.set_goal(None)?;
                entity.set_wander(None)?;
                entity.set_flee(None)?;
            }
            Self::Board { carrier, post } => match board(map, it, handle(carrier), post.role()) {
                Err(Refusal::BadValue) => {
                    return Err(Refused::new(
                        "only a kind with a `ship`, `guns`, a `vehicle` or a `seat` can be boarded",
                    ));
                }
                Err(Refusal::Full) => return Err(Refused::new("somebody else is at that gun, or in every seat")),
                result => result?,
            },
        }
        Ok(())
    }

    /// Refuses what an entity that moves in this way would ignore.
    fn check_mode(&self, mode: Mode) -> Result<(), Refused> {
        let is_roaming = matches!(self, Self::Flee { .. } | Self::Wander { .. });
        let is_steering = is_roaming || matches!(self, Self::WalkTo { .. } | Self::Patrol { .. } | Self::Follow { .. });
        match mode {
            Mode::Passive if matches!(self, Self::Movement(_)) => {
                Err(Refused::new("this has no movement to change, since it does not walk, drive or sail"))
            }
            Mode::Passive if is_steering => {
                Err(Refused::new("this cannot walk: glide it with `moveTo`, or give its kind a `movement`"))
            }
            Mode::Wheels(_) if is_roaming => {
                Err(Refused::new("a vehicle neither wanders nor flees: use `patrol` or `walkTo`"))
            }
            _ => Ok(()),
        }
    }
}

fn board(map: &mut Map, rider: Handle, carrier: Handle, role: Option<SeatRole>) -> Result<(), Refusal> {
    if map.entity(rider).is_some_and(|it| it.kind == map.def().player_kind) {
        return map.entity_mut(rider)?.board(carrier, role);
    }
    map.mover(rider)?.sit_in(carrier, role)
}

impl Post {
    pub fn of(role: Option<SeatRole>) -> Self {
        match role {
            None => Self::Deck,
            Some(SeatRole::Driver) => Self::Helm,
            Some(SeatRole::Gunner) => Self::Guns,
            Some(SeatRole::Passenger) => Self::Seat,
        }
    }

    fn role(self) -> Option<SeatRole> {
        match self {
            Self::Deck => None,
            Self::Helm => Some(SeatRole::Driver),
            Self::Guns => Some(SeatRole::Gunner),
            Self::Seat => Some(SeatRole::Passenger),
        }
    }
}

impl Place {
    /// `yaw` is in degrees, and overrules an area's.
    pub(crate) fn region(&self, map: &Map, yaw: Option<f32>) -> Result<Region, Refusal> {
        let at = |x, height, z| Region { centre: DVec2::new(x, z), height, ..Region::default() };
        let region = match self {
            Self::Area(index) => map.def().areas.get(*index).ok_or(Refusal::BadValue)?.region,
            Self::At(numbers) => match numbers[..] {
                [x, y, ..] if map.def().level.space.is_side_view() => at(x, Some(y), 0.0),
                [x, z] => at(x, None, z),
                [x, y, z] => at(x, Some(y), z),
                _ => return Err(Refusal::BadValue),
            },
        };
        Ok(Region { yaw: yaw.map(|yaw| Angle::from_radians(yaw.to_radians())).or(region.yaw), ..region })
    }
}

impl From<Who> for Target {
    fn from(who: Who) -> Self {
        match who {
            Who::Kind(kind) => Self::Kind(kind),
            Who::One(number) => Self::One(handle(number)),
        }
    }
}
