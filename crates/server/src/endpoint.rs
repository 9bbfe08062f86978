//! The way in for an adapter of another protocol. Its players are ordinary clients, inside this process.

use std::net::IpAddr;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use holm_protocol::{ChatLine, Goodbye};
use holm_world::World;

use crate::connection::Connection;
use crate::limiter::{Permit, address_key_of};
use crate::lobby::LobbyMessage;
use crate::lock;
use crate::pipe::Pipe;
use crate::shared::Shared;

#[derive(Clone)]
pub struct Endpoint(pub(crate) Arc<Mutex<Arc<Shared>>>);

impl Endpoint {
    pub fn admit(&self, address: IpAddr) -> Result<Permit, Goodbye> {
        self.shared().limiter.admit(address, Instant::now())
    }

    /// `lines` are the values of `X-Forwarded-For`.
    pub fn client_of<'a>(&self, peer: IpAddr, lines: impl DoubleEndedIterator<Item = &'a [u8]>) -> IpAddr {
        self.shared().limiter.client_of(peer, lines)
    }

    /// For a player who can be shown only one map, and so is never sent to another.
    pub fn connect(&self, address: IpAddr) -> Result<Pipe, Goodbye> {
        let (pipe, now) = (Pipe::default(), Instant::now());
        self.shared().limiter.allow_join(address, now)?;
        let mut connection = Connection::new(Box::new(pipe.link()), address_key_of(address), now);
        connection.is_confined = true;
        self.shared().call(LobbyMessage::New(connection.into()));
        Ok(pipe)
    }

    pub fn world(&self) -> Arc<World> {
        Arc::clone(&self.shared().edition().world)
    }

    pub fn needs_invitation(&self) -> bool {
        self.shared().needs_invitation()
    }

    /// The world's chat since the last call with this `place`, which starts as none.
    pub fn read_chat(&self, place: &mut Option<u64>) -> Vec<ChatLine> {
        self.shared().chat.read(place)
    }

    /// It is another each time that a node joins its cluster again.
    fn shared(&self) -> Arc<Shared> {
        Arc::clone(&lock(&self.0))
    }
}
