//! The way in for an adapter of another protocol. Its players are ordinary clients, inside this process.

use std::net::IpAddr;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use holm_protocol::{ChatLine, Goodbye};
use holm_world::World;

use crate::connection::Connection;
use crate::gate::{Ticket, place_of};
use crate::lock;
use crate::reception::Caller;
use crate::shared::Shared;
use crate::wire::Wire;

#[derive(Clone)]
pub struct Door(pub(crate) Arc<Mutex<Arc<Shared>>>);

impl Door {
    pub fn admit(&self, address: IpAddr) -> Result<Ticket, Goodbye> {
        self.shared().gate.admit(address, Instant::now())
    }

    /// `lines` are the values of `X-Forwarded-For`.
    pub fn client_of<'a>(&self, peer: IpAddr, lines: impl DoubleEndedIterator<Item = &'a [u8]>) -> IpAddr {
        self.shared().gate.client_of(peer, lines)
    }

    /// For a player who can be shown only one map, and so is never sent to another.
    pub fn connect(&self, address: IpAddr) -> Result<Wire, Goodbye> {
        let (wire, now) = (Wire::default(), Instant::now());
        self.shared().gate.allow_join(address, now)?;
        let mut connection = Connection::new(Box::new(wire.link()), place_of(address), now);
        connection.is_confined = true;
        self.shared().call(Caller::New(connection.into()));
        Ok(wire)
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
