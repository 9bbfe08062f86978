//! What a script tells one entity to do. The runtime has checked the types, and the engine checks what could harm it.

use std::ops::RangeInclusive;

use glam::{DVec2, DVec3, Vec3};
use holm_engine::{AiGoal, Flee, Handle, Map, Refusal, Region, Target, Wander};
use holm_protocol::{ClipEnding, Health, Performance, SeatRole, Worn};
use holm_sim::{Angle, Dash, Directions, Movement, limits};
use serde::{Deserialize, Serialize};

use crate::natives::{Refused, handle};

const MOST_WORN: usize = 16;

#[derive(Deserialize, ts_rs::TS)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(crate) enum EntityCommand {
    Put {
        place: Place,
        #[ts(optional = nullable)]
        yaw: Option<f32>,
    },
    Face(f32),
    Home(Place),
    Remove,
    Label(Option<String>),
    Prompt(Option<String>),
    Tint(Option<u32>),
    Freeze(bool),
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

#[derive(Deserialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields = nullable)]
pub(crate) struct MovementChanges {
    speed: Option<f32>,
    acceleration: Option<f32>,
    friction: Option<f32>,
    gravity: Option<f32>,
    jump: Option<f32>,
    air_jumps: Option<f32>,
    air_control: Option<f32>,
    run: Option<f32>,
    has_dash: Option<bool>,
    dash: DashChanges,
}

#[derive(Deserialize, ts_rs::TS)]
#[ts(optional_fields = nullable)]
pub(crate) struct DashChanges {
    speed: Option<f32>,
    seconds: Option<f32>,
    cooldown: Option<f32>,
}

impl EntityCommand {
    pub(crate) fn apply(self, map: &mut Map, it: Handle) -> Result<(), Refused> {
        let view = map.entity(it).ok_or(Refusal::Gone)?;
        let (kind, worn, began) = (view.kind, view.appearance.worn.len(), map.tick());
        match self {
            Self::Put { place, yaw } => {
                let region = place.region(map, yaw)?;
                map.entity_mut(it)?.put(&region)?;
            }
            Self::Face(yaw) => map.entity_mut(it)?.face(Angle::from_radians(yaw.to_radians())),
            Self::Home(place) => {
                let region = place.region(map, None)?;
                map.entity_mut(it)?.set_home(region)?;
            }
            Self::Remove if kind == map.def().player_kind => return Err(Refusal::BadValue.into()),
            Self::Remove => map.remove(it),
            Self::Label(label) => map.entity_mut(it)?.change_appearance(|look| look.label = label),
            Self::Prompt(prompt) => {
                // As in a kind's definition, a ship or a gun that has a prompt is for players, so no AI controls it.
                map.entity_mut(it)?.set_autonomous(prompt.is_none());
                map.entity_mut(it)?.change_appearance(|look| look.prompt = prompt);
            }
            Self::Tint(tint) => {
                let tint = tint.map(|tint| [16, 8, 0].map(|by| (tint >> by) as u8));
                map.entity_mut(it)?.change_appearance(|look| look.tint = tint);
            }
            Self::Freeze(is_frozen) => map.entity_mut(it)?.set_frozen(is_frozen),
            Self::Health(health) => map.entity_mut(it)?.set_health(health)?,
            Self::Damage { amount, by } => map.entity_mut(it)?.damage(amount, by.map(handle))?,
            Self::Respawn(place) => {
                let region = place.map(|place| place.region(map, None)).transpose()?;
                map.entity_mut(it)?.respawn(region)?;
            }
            Self::Knock(velocity) => map.entity_mut(it)?.knock(velocity)?,
            Self::Movement(changes) => {
                let movement = changes.apply(map.def().level.kinds[usize::from(kind)].movement)?;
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
                let mut entity = map.entity_mut(it)?;
                entity.set_goal(None)?;
                entity.set_wander(None)?;
                entity.set_flee(None)?;
            }
            Self::Board { carrier, post } => match map.entity_mut(it)?.board(handle(carrier), post.role()) {
                Err(Refusal::BadValue) => {
                    return Err(Refused::new("only a kind with a `ship` or with `guns` can be boarded"));
                }
                Err(Refusal::Full) => return Err(Refused::new("somebody else is at that gun")),
                result => result?,
            },
        }
        Ok(())
    }
}

impl Post {
    pub fn of(role: Option<SeatRole>) -> Self {
        match role {
            None => Self::Deck,
            Some(SeatRole::Driver) => Self::Helm,
            Some(SeatRole::Gunner) => Self::Guns,
        }
    }

    fn role(self) -> Option<SeatRole> {
        match self {
            Self::Deck => None,
            Self::Helm => Some(SeatRole::Driver),
            Self::Guns => Some(SeatRole::Gunner),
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

impl MovementChanges {
    fn apply(self, base: Movement) -> Result<Movement, Refused> {
        let usual = base.dash.unwrap_or(Dash::USUAL);
        let dash = Dash {
            speed: within("dash.speed", self.dash.speed, limits::SPEED, usual.speed)?,
            seconds: within("dash.seconds", self.dash.seconds, limits::DASH_SECONDS, usual.seconds)?,
            cooldown: within("dash.cooldown", self.dash.cooldown, limits::DASH_COOLDOWN, usual.cooldown)?,
        };
        let most_air_jumps = *limits::AIR_JUMPS.end() as f32;
        Ok(Movement {
            speed: in_proportion("speed", self.speed, limits::SPEED, base.speed)?,
            acceleration: in_proportion("acceleration", self.acceleration, limits::ACCELERATION, base.acceleration)?,
            friction: within("friction", self.friction, limits::ACCELERATION, base.friction)?,
            gravity: within("gravity", self.gravity, limits::GRAVITY, base.gravity)?,
            jump: within("jump", self.jump, limits::JUMP, base.jump)?,
            air_jumps: within("airJumps", self.air_jumps, 0.0..=most_air_jumps, base.air_jumps.into())? as u8,
            air_control: within("airControl", self.air_control, 0.0..=1.0, base.air_control)?,
            run: within("run", self.run, limits::RUN, base.run)?,
            dash: self.has_dash.unwrap_or(base.dash.is_some()).then_some(dash),
            ..base
        })
    }
}

fn within(name: &str, given: Option<f32>, range: RangeInclusive<f32>, default: f32) -> Result<f32, Refused> {
    match given {
        Some(value) if !range.contains(&value) => {
            Err(Refused::new(format!("`{name}` must be from {} to {}, not {value}", range.start(), range.end())))
        }
        _ => Ok(given.unwrap_or(default)),
    }
}

fn in_proportion(
    name: &str,
    given: Option<f32>,
    range: RangeInclusive<f32>,
    base: Directions,
) -> Result<Directions, Refused> {
    let forward = within(name, given, range.clone(), base.forward)?;
    let scaled =
        |other: f32| if base.forward > 0.0 { (other / base.forward * forward).min(*range.end()) } else { forward };
    Ok(given.map_or(base, |_| Directions { forward, back: scaled(base.back), side: scaled(base.side) }))
}
