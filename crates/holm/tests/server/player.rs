use std::net::{Shutdown, TcpStream};
use std::time::Instant;

use holm_client::{Client, Event};
use holm_protocol::*;
use serde_json::Value;
use tungstenite::protocol::CloseFrame;
use tungstenite::protocol::frame::coding::CloseCode;
use tungstenite::{Message, WebSocket};

use crate::rig::until;

pub(crate) struct Player {
    pub(crate) socket: WebSocket<TcpStream>,
    pub(crate) client: Client,
    pub(crate) events: Vec<Event>,
    pub(crate) is_closed: bool,
    pub(crate) start: Instant,
}

impl Player {
    pub(crate) fn pump(&mut self) {
        while !self.is_closed {
            match self.socket.read() {
                Ok(Message::Binary(frame)) => self.client.receive(self.start.elapsed().as_secs_f64(), &frame).unwrap(),
                Ok(_) => {}
                Err(tungstenite::Error::Io(error)) if error.kind() == std::io::ErrorKind::WouldBlock => break,
                Err(_) => self.is_closed = true,
            }
        }
        self.events.extend(std::iter::from_fn(|| self.client.poll_event()));
        self.talk();
    }

    /// Sends without reading.
    pub(crate) fn talk(&mut self) {
        self.client.update(self.start.elapsed().as_secs_f64());
        while let Some(frame) = self.client.poll_frame() {
            self.socket.send(Message::binary(frame)).ok();
        }
        self.socket.flush().ok();
    }

    #[track_caller]
    pub(crate) fn until(&mut self, mut condition: impl FnMut(&mut Self) -> bool) {
        until(|| {
            self.pump();
            condition(self)
        });
    }

    pub(crate) fn names_in_view(&self) -> Vec<&str> {
        let mut names: Vec<_> =
            self.client.play().unwrap().remotes().map(|remote| remote.identity.name.as_str()).collect();
        names.sort_unstable();
        names
    }

    pub(crate) fn snapshots(&self) -> u64 {
        self.client.play().unwrap().stats().snapshots
    }

    pub(crate) fn chat(&self) -> Vec<String> {
        let shown = |event: &Event| match event {
            Event::Chat(ChatLine::Said { channel: Channel::World, name, text, .. }) => Some(format!("{name}: {text}")),
            Event::Chat(ChatLine::Said { channel, name, text, .. }) => {
                Some(format!("{} {name}: {text}", channel.name()))
            }
            Event::Chat(ChatLine::Joined { name, .. }) => Some(format!("+{name}")),
            Event::Chat(ChatLine::Left { name, .. }) => Some(format!("-{name}")),
            Event::Chat(ChatLine::Notice { text }) => Some(format!("!{text}")),
            _ => None,
        };
        self.events.iter().filter_map(shown).collect()
    }

    pub(crate) fn say(&mut self, line: &str) {
        self.client.send(&ClientMessage::Chat(line.into()));
        self.pump();
    }

    #[track_caller]
    pub(crate) fn hear(&mut self, line: &str) {
        self.until(|player| player.chat().iter().any(|heard| heard == line));
    }

    /// The last in a slot, or null.
    pub(crate) fn ui_event(&self, slot: &str) -> Value {
        let mut ui_events = self
            .events
            .iter()
            .rev()
            .filter_map(|event| if let Event::UiEvent(ui_event) = event { Some(ui_event) } else { None });
        ui_events
            .find(|ui_event| ui_event.slot == slot)
            .map(|ui_event| ui_event.json.parse().unwrap())
            .unwrap_or_default()
    }

    pub(crate) fn last_load(&self) -> &Load {
        let load =
            self.events.iter().rev().find_map(|event| if let Event::Load(load) = event { Some(load) } else { None });
        load.unwrap_or_else(|| panic!("{:?}", self.events))
    }

    pub(crate) fn name(&self) -> String {
        self.last_load().name.clone()
    }

    pub(crate) fn id(&self) -> EntityId {
        self.client.play().unwrap().me().id
    }

    pub(crate) fn position(&self) -> [f64; 3] {
        self.client.play().unwrap().body().position.to_array()
    }

    /// As a failing network would, with no farewell.
    pub(crate) fn cut(&mut self) {
        self.socket.get_ref().shutdown(Shutdown::Both).ok();
    }

    /// Waits to be disconnected, and returns the reason given.
    pub(crate) fn disconnect(&mut self) -> Option<DisconnectReason> {
        self.until(|player| player.is_closed);
        self.events.iter().find_map(|event| if let Event::Disconnect(reason) = event { Some(*reason) } else { None })
    }
}

/// As a tab that is closed does.
impl Drop for Player {
    fn drop(&mut self) {
        self.socket.close(Some(CloseFrame { code: CloseCode::Away, reason: "".into() })).ok();
        self.socket.flush().ok();
    }
}
