//! Carries a party's voices to its members, in whichever map and on whichever node they are.

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use holm_net::{Link, LinkId, WorkerHandle};
use holm_social::AccountId;
use holm_store::NodeId;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

/// A listener gets this many of their party at once. A speaker keeps their turn until they have paused for [`TURN_PAUSE`].
const MOST_HEARD: usize = 4;
const TURN_PAUSE: Duration = Duration::from_millis(300);

/// Takes voices to other nodes. A single server has none.
pub trait VoiceRelay: Send + Sync {
    /// It must not wait. The frame may be lost.
    fn send_voice(&self, node: NodeId, frame: PartyFrame);
}

#[derive(Serialize, Deserialize)]
pub struct PartyFrame {
    pub(crate) from: AccountId,
    pub(crate) to: Vec<AccountId>,
    /// An encoded `ServerMessage::Voice`.
    pub(crate) message: Vec<u8>,
}

#[derive(Default)]
pub struct PartyVoice {
    listeners: Mutex<HashMap<AccountId, Weak<Listener>>>,
    relay: Option<Arc<dyn VoiceRelay>>,
}

/// A player hears their party for as long as their map keeps this.
pub(crate) struct Listener {
    id: AccountId,
    worker: Arc<WorkerHandle>,
    link: LinkId,
    blocked: Vec<AccountId>,
    /// Those whom they are hearing, and when each last spoke.
    turns: Mutex<Vec<(AccountId, Instant)>>,
    owner: Arc<PartyVoice>,
}

impl PartyVoice {
    pub fn new(relay: Option<Arc<dyn VoiceRelay>>) -> Self {
        Self { listeners: Mutex::default(), relay }
    }

    pub(crate) fn listen(self: &Arc<Self>, id: AccountId, link: &Link, blocked: &[AccountId]) -> Option<Arc<Listener>> {
        let ((worker, link), owner) = (link.route()?, Arc::clone(self));
        let (worker, blocked, turns) = (Arc::clone(worker), blocked.into(), Mutex::default());
        let listener = Arc::new(Listener { id, worker, link, blocked, turns, owner });
        self.listeners.lock().insert(id, Arc::downgrade(&listener));
        Some(listener)
    }

    pub(crate) fn send_to(&self, node: NodeId, frame: PartyFrame) {
        if let Some(relay) = &self.relay {
            relay.send_voice(node, frame);
        }
    }

    /// Gives a frame to those of its listeners who are on this node.
    pub fn deliver(&self, PartyFrame { from, to, message }: &PartyFrame, now: Instant) {
        for id in to {
            let listener = self.listeners.lock().get(id).and_then(Weak::upgrade);
            if let Some(listener) = listener.filter(|it| !it.blocked.contains(from) && it.take_turn(*from, now)) {
                let (link, message) = (listener.link, message.clone());
                listener.worker.submit(move |sockets| sockets.send_voice(link, &message, u8::MAX));
            }
        }
    }
}

impl Listener {
    pub(crate) fn is_for(&self, link: &Link, blocked: &[AccountId]) -> bool {
        link.route().is_some_and(|(worker, id)| id == self.link && Arc::ptr_eq(worker, &self.worker))
            && self.blocked == blocked
    }

    fn take_turn(&self, speaker: AccountId, now: Instant) -> bool {
        let mut turns = self.turns.lock();
        turns.retain(|(other, last)| *other != speaker && now - *last < TURN_PAUSE);
        let has_room = turns.len() < MOST_HEARD;
        if has_room {
            turns.push((speaker, now));
        }
        has_room
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let mut listeners = self.owner.listeners.lock();
        if listeners.get(&self.id).is_some_and(|listener| listener.strong_count() == 0) {
            listeners.remove(&self.id);
        }
    }
}
