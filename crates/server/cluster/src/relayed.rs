//! The players of this node whose pages came to another. Each has a pipe, as if their client were in this process.

use std::sync::Arc;
use std::time::Instant;

use holm_net::{Connection, Pipe, PipeKind, ReadyList};
use holm_protocol::{ClientMessage, encode};
use rustc_hash::FxHashMap;

use crate::Member;
use crate::link::packet::{Channel, Down, Opening, Packet, Up};

pub(crate) struct RelayedPlayers {
    member: Member,
    players: FxHashMap<Channel, RelayedPlayer>,
    ready: Arc<ReadyList>,
    /// This is only a buffer.
    channels: Vec<Channel>,
}

struct RelayedPlayer {
    pipe: Pipe,
    /// While the page is behind, frames stay in the pipe. So its map skips it, as if there were no relay.
    is_backed_up: bool,
}

impl Drop for RelayedPlayer {
    fn drop(&mut self) {
        self.pipe.cut();
    }
}

impl RelayedPlayers {
    pub(crate) fn new(member: Member) -> Self {
        Self { member, players: FxHashMap::default(), ready: Arc::default(), channels: Vec::new() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.players.is_empty()
    }

    /// Waits until [`Self::pass_down`] has something to do.
    pub(crate) async fn news(&self) {
        self.ready.news().await;
    }

    pub(crate) fn pass_down(&mut self, out: &mut Vec<u8>) {
        self.ready.take(&mut self.channels);
        for position in 0..self.channels.len() {
            self.drain(self.channels[position], out);
        }
        self.channels.clear();
    }

    pub(crate) fn receive(&mut self, channel: Channel, up: Up, out: &mut Vec<u8>) {
        match (up, self.players.get_mut(&channel)) {
            (Up::Open(opening), _) => self.open(channel, *opening, out),
            (Up::Message(message), Some(player)) => player.pipe.send(encode(&message)),
            (Up::Congested(is_backed_up), Some(player)) => {
                player.is_backed_up = is_backed_up;
                self.drain(channel, out);
            }
            (Up::Closed(has_left), Some(player)) => {
                if has_left {
                    player.pipe.close();
                }
                self.players.remove(&channel);
            }
            (_, None) => {}
        }
    }

    fn open(&mut self, channel: Channel, opening: Opening, out: &mut Vec<u8>) {
        let (pipe, link) = self.member.services.workers.open_pipe(PipeKind::Relayed);
        pipe.subscribe(Arc::clone(&self.ready), channel);
        match opening {
            Opening::Visitor { address, hello } => {
                let mut connection = Connection::new(link, address, Instant::now());
                connection.is_relayed = true;
                pipe.send(encode(&ClientMessage::Hello(hello)));
                self.member.services.lobby.accept(connection);
            }
            Opening::Arrival { ticket } => self.member.receive(&ticket, link, true),
        }
        Packet::Down(channel, Down::Opened).write(out);
        self.players.insert(channel, RelayedPlayer { pipe, is_backed_up: false });
        self.drain(channel, out);
    }

    fn drain(&mut self, channel: Channel, out: &mut Vec<u8>) {
        let Some(player) = self.players.get(&channel).filter(|player| !player.is_backed_up) else { return };
        if player.pipe.receive_all(|frame| Packet::Down(channel, Down::Frame(frame)).write(out)) {
            Packet::Down(channel, Down::Closed).write(out);
            self.players.remove(&channel);
        }
    }
}
