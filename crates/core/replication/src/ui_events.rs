//! The UI events that wait for one player's next snapshot.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::DVec3;
use holm_protocol::{ServerMessage, ServerUiEvent, UiEvent, encode};
use serde::{Deserialize, Serialize};

/// Past this many queued bytes, one-off UI events are dropped. Those with a slot replace each other, so cannot pile up.
const MOST_WAITING_BYTES: usize = 64 << 10;
/// UI events beyond this many bytes wait for the next snapshot.
const MOST_BYTES_PER_FRAME: usize = 16 << 10;

/// A UI event, encoded once for any number of players.
#[derive(Clone, Serialize, Deserialize)]
pub struct EncodedUiEvent(Arc<(String, Vec<u8>)>);

impl EncodedUiEvent {
    pub fn new(slot: &str, json: String) -> Self {
        Self(Arc::new((slot.into(), encode(&ServerMessage::UiEvent(UiEvent { slot: slot.into(), json })))))
    }
}

impl From<ServerUiEvent> for EncodedUiEvent {
    fn from(ui_event: ServerUiEvent) -> Self {
        let UiEvent { slot, json } = ui_event.into();
        Self::new(&slot, json)
    }
}

/// Rounds a place or a velocity to centimetres, which keeps a UI event short.
pub fn round_for_ui_event(vector: DVec3) -> DVec3 {
    (vector * 100.0).round() / 100.0
}

#[derive(Default)]
pub struct UiEventQueue {
    waiting: VecDeque<EncodedUiEvent>,
    bytes: usize,
}

impl UiEventQueue {
    pub fn push(&mut self, ui_event: &EncodedUiEvent) {
        let (slot, bytes) = &*ui_event.0;
        if slot.is_empty() && self.bytes > MOST_WAITING_BYTES {
            return;
        }
        let outdated = (!slot.is_empty()).then(|| self.waiting.iter_mut().find(|other| other.0.0 == *slot)).flatten();
        self.bytes += bytes.len();
        match outdated {
            Some(outdated) => self.bytes -= std::mem::replace(outdated, ui_event.clone()).0.1.len(),
            None => self.waiting.push_back(ui_event.clone()),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    pub fn append(&mut self, other: Self) {
        for ui_event in &other.waiting {
            self.push(ui_event);
        }
    }

    #[inline]
    pub fn write(&mut self, out: &mut Vec<u8>) {
        let full = out.len() + MOST_BYTES_PER_FRAME;
        while let Some(ui_event) = self.waiting.pop_front_if(|_| out.len() < full) {
            out.extend_from_slice(&ui_event.0.1);
            self.bytes -= ui_event.0.1.len();
        }
    }
}
