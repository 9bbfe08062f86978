//! The way in for clients that run inside this process.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Instant;

use holm_net::{Connection, Permit, Pipe, PipeKind};
use holm_protocol::{ChatLine, DisconnectReason};
use holm_world::World;
use parking_lot::Mutex;

use crate::parts::Parts;

#[derive(Clone)]
pub struct Endpoint(Arc<Mutex<Arc<Parts>>>);

impl Endpoint {
    pub(crate) fn new(parts: &Arc<Parts>) -> Self {
        Self(Arc::new(Arc::clone(parts).into()))
    }

    /// Points the endpoint at the new parts of a node that has rejoined its cluster.
    pub(crate) fn switch_to(&self, parts: &Arc<Parts>) {
        *self.0.lock() = Arc::clone(parts);
    }

    pub fn admit(&self, address: IpAddr) -> Result<Permit, DisconnectReason> {
        self.parts().limiter.admit(address, Instant::now())
    }

    /// `lines` are the values of `X-Forwarded-For`.
    pub fn client_of<'a>(&self, peer: IpAddr, lines: impl DoubleEndedIterator<Item = &'a [u8]>) -> IpAddr {
        self.parts().limiter.client_of(peer, lines)
    }

    pub fn connect(&self, address: IpAddr) -> Result<Pipe, DisconnectReason> {
        let (parts, now) = (self.parts(), Instant::now());
        parts.limiter.allow_join(address, now)?;
        let (pipe, link) = parts.services.workers.open_pipe(PipeKind::Frames);
        parts.services.lobby.accept(Connection::new(link, parts.limiter.key_of(address), now));
        Ok(pipe)
    }

    pub fn world(&self) -> Arc<World> {
        self.parts().services.world.current()
    }

    pub fn needs_invitation(&self) -> bool {
        self.parts().services.accounts.needs_invitation()
    }

    /// Returns the world's chat since the last call with this `place`, which starts as none.
    pub fn read_chat(&self, place: &mut Option<u64>) -> Vec<ChatLine> {
        self.parts().services.social.chat.read(place)
    }

    fn parts(&self) -> Arc<Parts> {
        Arc::clone(&self.0.lock())
    }
}
