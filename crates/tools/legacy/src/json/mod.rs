//! The JSON map and chat protocols, onto the world's side-view map. Each player is a real client, run in this process.

mod chat;
mod guest;
mod map;

use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::rc::{Rc, Weak};

use holm_server::Endpoint;

pub use self::chat::ChatRequest;
pub(crate) use self::chat::chat;
use self::guest::Guest;
pub use self::map::MapRequest;
pub(crate) use self::map::play;
use crate::socket::Limits;

pub(crate) const LIMITS: Limits =
    Limits { message_bytes: holm_protocol::MAX_CLIENT_FRAME_BYTES, messages_per_second: 250.0 };
/// The digits at the end of an id that show it to be one of ours.
const SEAL_DIGITS: usize = 8;

/// What the two ports share.
pub(crate) struct JsonState {
    endpoint: Endpoint,
    map: String,
    salt: RandomState,
    guests: RefCell<Vec<Weak<RefCell<Guest>>>>,
    /// By name, the ids that clients which use only the chat have brought with them.
    own_ids: RefCell<HashMap<String, String>>,
}

pub(crate) fn choose_map(endpoint: &Endpoint) -> Result<String, &'static str> {
    if endpoint.needs_invitation() {
        return Err("the JSON protocols cannot carry an invitation, and this world needs one");
    }
    let world = endpoint.world();
    let map = world.maps.iter().find(|map| map.is_open && map.def.level.space.is_side_view());
    map.map(|map| map.id.clone())
        .ok_or("the JSON protocols need a side-view map with `open = true`, and this world has none")
}

impl JsonState {
    pub(crate) fn new(endpoint: Endpoint, map: String) -> Self {
        Self { endpoint, map, salt: RandomState::new(), guests: RefCell::default(), own_ids: RefCell::default() }
    }

    /// Returns a player's id, which is shaped like a UUID. It is made from the name, which is unique among those online.
    fn id_of(&self, name: &str) -> String {
        let [high, low] = [0, 1].map(|half| self.salt.hash_one((name, half)));
        let (first, second, third) = (high >> 32, high >> 16 & 0xffff, high & 0xfff);
        let body = format!("{first:08x}-{second:04x}-4{third:03x}-8{:03x}-{:04x}", low & 0xfff, low >> 48);
        self.own_ids.borrow().get(name).cloned().unwrap_or_else(|| self.seal(&body))
    }

    fn seal(&self, body: &str) -> String {
        format!("{body}{:08x}", self.salt.hash_one(body) as u32)
    }

    fn has_issued(&self, id: &str) -> bool {
        id.get(..id.len().saturating_sub(SEAL_DIGITS)).is_some_and(|body| self.seal(body) == id)
    }

    fn enrol(&self, guest: Guest) -> Rc<RefCell<Guest>> {
        let (guest, mut guests) = (Rc::new(RefCell::new(guest)), self.guests.borrow_mut());
        guests.retain(|other| other.strong_count() > 0);
        guests.push(Rc::downgrade(&guest));
        guest
    }

    fn find(&self, id: &str) -> Option<Rc<RefCell<Guest>>> {
        let is_it =
            |guest: &Rc<RefCell<Guest>>| guest.borrow().name.as_ref().is_some_and(|name| self.id_of(name) == id);
        self.guests.borrow().iter().filter_map(Weak::upgrade).find(is_it)
    }
}
