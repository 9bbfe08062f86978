//! Holm's own client, playing on behalf of an older one.

use std::collections::VecDeque;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Instant;

use holm_client::{Client, Event};
use holm_protocol::{Channel, ChatLine, ClientMessage, DisconnectReason, Hello};
use holm_server::{Endpoint, Pipe};

use super::JsonState;
use crate::socket::CloseCause;

const MOST_WAITING_LINES: usize = 64;

pub(super) struct Guest {
    pub(super) client: Client,
    pub(super) address: IpAddr,
    /// The player's name as the server has it, once the server has answered.
    pub(super) name: Option<String>,
    pub(super) wants_to_enter: bool,
    /// The lines that are not for everyone.
    pub(super) heard: VecDeque<ChatLine>,
    pub(super) has_chat: bool,
    /// Chat lines that wait to be sent until the player is in the map.
    unsaid: VecDeque<String>,
    to_enter: Option<String>,
    endpoint: Endpoint,
    pipe: Pipe,
    began: Instant,
}

impl Guest {
    pub(super) fn new(json_state: &JsonState, address: IpAddr, name: String) -> Result<Self, CloseCause> {
        let (mut client, pipe) = (Client::default(), json_state.endpoint.connect(address)?);
        client.greet(Hello {
            name,
            map: Some(json_state.map.clone()),
            is_passing: true,
            stays_in_map: true,
            ..Hello::default()
        });
        let (name, wants_to_enter, heard, has_chat, unsaid, to_enter) = Default::default();
        let (endpoint, began) = (json_state.endpoint.clone(), Instant::now());
        Ok(Self { client, address, name, wants_to_enter, heard, has_chat, unsaid, to_enter, endpoint, pipe, began })
    }

    pub(super) fn say(&mut self, line: String) {
        self.unsaid.extend((self.unsaid.len() < MOST_WAITING_LINES).then_some(line));
    }

    /// Call about once a tick.
    pub(super) fn pump(&mut self) -> Result<(), CloseCause> {
        let (now, is_closed) = (self.began.elapsed().as_secs_f64(), self.pipe.is_closed());
        while let Some(frame) = self.pipe.receive() {
            self.client.receive(now, &frame).map_err(|_| DisconnectReason::Malformed)?;
        }
        while let Some(event) = self.client.poll_event() {
            match event {
                Event::Load(load) => (self.name, self.to_enter) = (Some(load.name), Some(load.map)),
                Event::Disconnect(reason) => return Err(reason.into()),
                Event::Chat(ChatLine::Said { channel: Channel::World | Channel::Announcement, .. }) => {}
                Event::Chat(line) => {
                    self.heard.drain(..self.heard.len().saturating_sub(MOST_WAITING_LINES - 1));
                    self.heard.push_back(line);
                }
                Event::Placed { .. } | Event::UiEvent(_) | Event::Voice(_) => {}
            }
        }
        if let Some(map) = self.to_enter.take_if(|_| self.wants_to_enter) {
            let world = self.endpoint.world();
            let map = &world.maps[world.find_map(&map).ok_or(DisconnectReason::NoSuchMap)?];
            self.client.enter(now, Arc::clone(&map.def.level));
        }
        if self.client.play().is_some() {
            for line in self.unsaid.drain(..) {
                self.client.send(&ClientMessage::Chat(line));
            }
        }
        self.client.update(now);
        for frame in std::iter::from_fn(|| self.client.poll_frame()) {
            self.pipe.send(frame);
        }
        if is_closed { Err(CloseCause::Lost) } else { Ok(()) }
    }
}

impl Drop for Guest {
    fn drop(&mut self) {
        self.pipe.close();
    }
}
