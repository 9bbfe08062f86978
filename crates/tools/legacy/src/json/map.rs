//! The map's port. A client sends which of three states its player is in, and is sent everyone's place.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::convert::Infallible;
use std::rc::Rc;
use std::time::{Duration, Instant};

use holm_client::Figure;
use holm_protocol::DisconnectReason;
use holm_sim::{Angle, Controls};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::MissedTickBehavior;

use super::{Guest, JsonState};
use crate::socket::{CloseCause, Socket};

const FRAME: Duration = Duration::from_micros(16_667);
const LOGOUT_TIME: Duration = Duration::from_secs(1);
const GREETING_TIMEOUT: Duration = Duration::from_secs(15 * 60);
/// Only this many of the nearest players are listed, since every frame repeats the whole list.
const MOST_LISTED: usize = 64;
/// The map's start is drawn at this pixel, and its walking speed is `MOVE_SPEED` pixels a second.
const START: [f64; 2] = [-500.0, -460.0];
const MOVE_SPEED: u8 = 150;
const SCALE: i8 = 3;
const STAND: u8 = 1;
const LEFT: u8 = 2;
const RIGHT: u8 = 3;
/// In metres a second.
const STANDING_SPEED: f32 = 0.2;

#[derive(Deserialize)]
#[serde(tag = "dataType", rename_all = "SCREAMING_SNAKE_CASE")]
pub enum MapRequest {
    PlayerServerInit,
    PlayerClientInitOver,
    PlayerOperation {
        data: Operation,
    },
    #[serde(other)]
    Unknown,
}

#[derive(Deserialize)]
pub struct Operation {
    state: u8,
}

/// A player's pose, in the protocol's terms.
#[derive(Clone, Copy)]
struct Pose {
    state: u8,
    position: [f64; 2],
    facing: i8,
}

struct Visit {
    json_state: Rc<JsonState>,
    guest: Option<Rc<RefCell<Guest>>>,
    is_introduced: bool,
    state: u8,
    /// The listed players by name, with when each was last in view.
    listed: BTreeMap<String, (Pose, Instant)>,
}

pub(crate) async fn play(mut socket: Socket, json_state: Rc<JsonState>) {
    let visit = Visit { json_state, guest: None, is_introduced: false, state: STAND, listed: BTreeMap::new() };
    let Err(cause) = visit.converse(&mut socket).await;
    socket.close(cause).await;
}

impl Visit {
    async fn converse(mut self, socket: &mut Socket) -> Result<Infallible, CloseCause> {
        socket.send([message("CONNECT_SUCCESS", Value::Null)]).await?;
        let (mut frames, began) = (tokio::time::interval(FRAME), Instant::now());
        frames.set_missed_tick_behavior(MissedTickBehavior::Skip);
        loop {
            tokio::select! {
                text = socket.receive() => self.obey(serde_json::from_str(&text?).map_err(|_| DisconnectReason::Malformed)?, socket)?,
                _ = frames.tick() => {
                    if self.guest.is_none() && began.elapsed() > GREETING_TIMEOUT {
                        return Err(DisconnectReason::Silent.into());
                    }
                    socket.send(self.frame()?).await?;
                }
            }
        }
    }

    fn obey(&mut self, request: MapRequest, socket: &Socket) -> Result<(), CloseCause> {
        match (request, &self.guest) {
            (MapRequest::PlayerServerInit, None) => {
                self.guest = Some(self.json_state.enrol(Guest::new(&self.json_state, socket.address, String::new())?))
            }
            (MapRequest::PlayerClientInitOver, Some(guest)) => guest.borrow_mut().wants_to_enter = true,
            (MapRequest::PlayerOperation { data: Operation { state: state @ STAND..=RIGHT } }, _) => self.state = state,
            _ => {}
        }
        Ok(())
    }

    fn frame(&mut self) -> Result<Option<String>, CloseCause> {
        let Some(guest) = self.guest.clone() else { return Ok(None) };
        let guest = &mut *guest.borrow_mut();
        let controls = guest.client.controls();
        controls.forward = if self.state == STAND { 0 } else { Controls::FULL };
        if self.state != STAND {
            controls.yaw = Angle::facing(if self.state == LEFT { -1.0 } else { 1.0 }, 0.0);
        }
        guest.pump()?;
        let Some(name) = guest.name.clone() else { return Ok(None) };
        if !std::mem::replace(&mut self.is_introduced, true) {
            let pose = Pose { state: STAND, position: START, facing: 1 };
            return Ok(Some(message("PLAYER_SERVER_INIT_OVER", self.record(&name, pose, false))));
        }
        let Some(play) = guest.client.play_mut() else { return Ok(None) };

        let (me, mut others, now) = (play.me(), Vec::new(), Instant::now());
        play.draw(|place, figure| others.extend((figure.kind == me.kind).then_some((place, figure))));
        others.sort_by_key(|(_, figure)| figure.position.distance(me.position).to_bits());
        let world = self.json_state.endpoint.world();
        let start = world.maps[world.find_map(&self.json_state.map).ok_or(DisconnectReason::NoSuchMap)?].def.starts[0];
        let pixels =
            f64::from(MOVE_SPEED) / f64::from(play.level().kinds[usize::from(me.kind)].movement.speed.forward.max(0.1));
        let pose = |Figure { position, velocity, yaw, .. }: Figure| Pose {
            state: if velocity.x.abs() < STANDING_SPEED {
                STAND
            } else if velocity.x < 0.0 {
                LEFT
            } else {
                RIGHT
            },
            position: [
                START[0] + (position.x - start.centre.x) * pixels,
                START[1] + (position.y - start.height.unwrap_or(0.0)) * pixels,
            ],
            facing: if yaw.sin() < -0.1 { -1 } else { 1 },
        };
        self.listed.insert(name, (Pose { state: self.state, ..pose(me) }, now));
        for (place, figure) in others.into_iter().take(MOST_LISTED - 1) {
            self.listed.extend(play.remote(place).map(|remote| (remote.identity.name.clone(), (pose(figure), now))));
        }
        self.listed.retain(|_, (_, seen)| now - *seen < LOGOUT_TIME);
        let players: Vec<_> =
            self.listed.iter().map(|(name, (pose, seen))| self.record(name, *pose, *seen != now)).collect();
        Ok(Some(message("GAME_PLAYER_DATA", json!({ "npcs": [], "players": players }))))
    }

    fn record(&self, name: &str, Pose { state, position, facing }: Pose, has_left: bool) -> Value {
        let [x, y] = position.map(|pixels| (pixels * 10.0).round() / 10.0);
        json!({
            "playerId": self.json_state.id_of(name),
            "playerName": name,
            "playerAttribute": {
                "logout": has_left,
                "currentState": state,
                "moveSpeed": MOVE_SPEED,
                "position": { "x": x, "y": y },
                "scale": { "x": SCALE * facing, "y": SCALE },
            },
        })
    }
}

fn message(kind: &str, data: Value) -> String {
    json!({ "dataType": kind, "data": data }).to_string()
}
