//! The cues that wait for one player's next snapshot.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::DVec3;
use holm_protocol::{Cue, ServerCue, ServerMessage, encode};
use serde::{Deserialize, Serialize};

/// Past this, cues that happen once are dropped. The others replace each other, so they cannot pile up.
const MOST_WAITING_BYTES: usize = 64 << 10;
/// More waits for the next snapshot.
const MOST_BYTES_PER_FRAME: usize = 16 << 10;

/// A cue, encoded once for any number of players.
#[derive(Clone, Serialize, Deserialize)]
pub struct EncodedCue(Arc<(String, Vec<u8>)>);

impl EncodedCue {
    pub fn new(slot: &str, json: String) -> Self {
        Self(Arc::new((slot.into(), encode(&ServerMessage::Cue(Cue { slot: slot.into(), json })))))
    }
}

impl From<ServerCue> for EncodedCue {
    fn from(cue: ServerCue) -> Self {
        let Cue { slot, json } = cue.into();
        Self::new(&slot, json)
    }
}

/// Rounds a place or a velocity to centimetres, which keeps a cue short.
pub fn round_for_cue(vector: DVec3) -> DVec3 {
    (vector * 100.0).round() / 100.0
}

#[derive(Default)]
pub struct CueQueue {
    waiting: VecDeque<EncodedCue>,
    bytes: usize,
}

impl CueQueue {
    pub fn push(&mut self, cue: &EncodedCue) {
        let (slot, bytes) = &*cue.0;
        if slot.is_empty() && self.bytes > MOST_WAITING_BYTES {
            return;
        }
        let outdated = (!slot.is_empty()).then(|| self.waiting.iter_mut().find(|other| other.0.0 == *slot)).flatten();
        self.bytes += bytes.len();
        match outdated {
            Some(outdated) => self.bytes -= std::mem::replace(outdated, cue.clone()).0.1.len(),
            None => self.waiting.push_back(cue.clone()),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    pub fn append(&mut self, other: Self) {
        for cue in &other.waiting {
            self.push(cue);
        }
    }

    #[inline]
    pub fn write(&mut self, out: &mut Vec<u8>) {
        let full = out.len() + MOST_BYTES_PER_FRAME;
        while let Some(cue) = self.waiting.pop_front_if(|_| out.len() < full) {
            out.extend_from_slice(&cue.0.1);
            self.bytes -= cue.0.1.len();
        }
    }
}
