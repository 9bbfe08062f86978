//! How a part of the server tells its counterparts on other nodes what has happened.

use std::sync::Arc;

use holm_protocol::encode;
use serde::{Deserialize, Serialize};

/// Each topic has one type of event. `Member::receive_event` in the cluster crate gives it to the part that it is for.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Topic {
    Presence,
    Chat,
    Speech,
    Rules,
    Documents,
    Maps,
}

pub trait Event: Serialize {
    const TOPIC: Topic;
}

/// Carries events to every other node, in the order in which they were published. No call waits.
pub trait EventBus: Send + Sync {
    /// Whether any other node may be listening. If not, events are not even encoded.
    fn has_readers(&self) -> bool;

    fn publish(&self, topic: Topic, event: Vec<u8>);
}

/// The bus of a single server.
struct LocalBus;

impl EventBus for LocalBus {
    fn has_readers(&self) -> bool {
        false
    }

    fn publish(&self, _: Topic, _: Vec<u8>) {}
}

/// A handle for publishing events. The default is for a single server, and drops them.
#[derive(Clone)]
pub struct Events(Arc<dyn EventBus>);

impl Default for Events {
    fn default() -> Self {
        Self::new(LocalBus)
    }
}

impl Events {
    pub fn new(bus: impl EventBus + 'static) -> Self {
        Self(Arc::new(bus))
    }

    pub fn publish<E: Event>(&self, event: impl FnOnce() -> E) {
        if self.0.has_readers() {
            self.0.publish(E::TOPIC, encode(&event()));
        }
    }
}
