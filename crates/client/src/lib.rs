//! A client without a screen: clock, prediction and interpolation. Browsers, bots and tests all use it.
//!
//! Internal to Holm. It does no I/O and reads no clock: hand it frames and the time, in seconds that never decrease,
//! then poll it for frames to send and events to show.

mod clock;
mod figure;
mod path;
mod play;
mod prediction;
mod roster;

use std::collections::VecDeque;
use std::sync::Arc;

use holm_protocol::{
    ChatLine, ClientMessage, Goodbye, Hello, Level, Load, Malformed, ServerMessage, VERSION, View, decode_each, encode,
};
use holm_sim::{Angle, Controls};

pub use crate::figure::{Figure, Gait};
pub use crate::play::{Play, Stats};
pub use crate::roster::Remote;

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// Fetch this map, then call [`Client::enter`].
    Load(Load),
    /// The avatar has entered the map or been teleported.
    Placed {
        yaw: Angle,
    },
    Chat(ChatLine),
    Goodbye(Goodbye),
}

#[derive(Default)]
enum Stage {
    #[default]
    Loading,
    Ready {
        level: Arc<Level>,
        since: f64,
    },
    Playing(Box<Play>),
}

#[derive(Default)]
pub struct Client {
    stage: Stage,
    controls: Controls,
    view: View,
    outbox: VecDeque<Vec<u8>>,
    events: VecDeque<Event>,
}

impl Client {
    /// Opens the conversation. `script` is for browsers: see [`Hello`].
    pub fn greet(&mut self, name: String, map: Option<String>, script: Option<String>) {
        self.outbox.push_back(encode(&ClientMessage::Hello(Hello { version: VERSION, script, name, map })));
    }

    /// Asks to be put into the map that [`Event::Load`] named.
    pub fn enter(&mut self, now: f64, level: Arc<Level>) {
        self.stage = Stage::Ready { level, since: now };
        self.outbox.push_back(encode(&ClientMessage::Ready));
    }

    /// After an error the connection must be closed.
    pub fn receive(&mut self, now: f64, frame: &[u8]) -> Result<(), Malformed> {
        for message in decode_each(frame) {
            match (message?, &mut self.stage) {
                (ServerMessage::Goodbye(reason), _) => self.events.push_back(Event::Goodbye(reason)),
                (ServerMessage::Chat(line), _) => self.events.push_back(Event::Chat(line)),
                (ServerMessage::Load(load), stage) => {
                    *stage = Stage::Loading;
                    self.events.push_back(Event::Load(load));
                }
                (_, Stage::Loading) => return Err(Malformed("play before the map was loaded")),
                (ServerMessage::Place(place), stage) => {
                    match stage {
                        Stage::Ready { level, since } => {
                            self.controls.jumps = place.controls.jumps;
                            *stage = Stage::Playing(Box::new(Play::new(Arc::clone(level), *since, now, &place)?));
                        }
                        Stage::Playing(play) => play.teleport(&place),
                        Stage::Loading => {}
                    }
                    self.controls.yaw = place.controls.yaw;
                    self.events.push_back(Event::Placed { yaw: place.controls.yaw });
                }
                (_, Stage::Ready { .. }) => return Err(Malformed("play before the avatar was placed")),
                (ServerMessage::Pace(pace), Stage::Playing(play)) => play.set_pace(now, pace),
                (ServerMessage::Snapshot(snapshot), Stage::Playing(play)) => play.receive(now, &snapshot)?,
            }
        }
        Ok(())
    }

    /// Predicts up to `now` and queues an input if one is due. Call it often, whether or not anything is drawn.
    pub fn update(&mut self, now: f64) {
        if let Stage::Playing(play) = &mut self.stage
            && let Some(input) = play.update(now, self.controls, self.view)
        {
            self.outbox.push_back(encode(&ClientMessage::Input(input)));
        }
    }

    /// Changes take effect at the next tick. To jump, add one to `jumps`.
    pub fn controls(&mut self) -> &mut Controls {
        &mut self.controls
    }

    pub fn set_view(&mut self, view: View) {
        self.view = view;
    }

    pub fn say(&mut self, text: String) {
        self.outbox.push_back(encode(&ClientMessage::Chat(text)));
    }

    pub fn poll_frame(&mut self) -> Option<Vec<u8>> {
        self.outbox.pop_front()
    }

    pub fn poll_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    /// The map as this client knows it, once the player is in it.
    pub fn play(&self) -> Option<&Play> {
        if let Stage::Playing(play) = &self.stage { Some(play) } else { None }
    }

    pub fn play_mut(&mut self) -> Option<&mut Play> {
        if let Stage::Playing(play) = &mut self.stage { Some(play) } else { None }
    }
}
