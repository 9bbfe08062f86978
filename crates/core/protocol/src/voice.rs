//! Speech, as frames of Opus that the server passes on and never decodes.

use serde::{Deserialize, Serialize};

use crate::EntityId;

/// Each frame holds this much sound.
pub const VOICE_FRAME_SECONDS: f64 = 0.02;
/// This allows 64 kbit/s. A longer frame is dropped.
pub const MAX_VOICE_BYTES: usize = 160;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct VoiceFrame {
    /// It rises by one for each frame's time, whether or not a frame is sent.
    pub sequence: u16,
    pub is_for_party: bool,
    pub opus: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ts_rs::TS)]
#[serde(rename_all = "lowercase")]
pub enum VoiceChannel {
    /// It comes from the speaker's place.
    Nearby,
    /// A script has made it carry across the map.
    Map,
    Party,
}

/// A frame on its way to one listener. Each names its speaker, so that none depends on an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HeardVoice<'a> {
    pub account: u64,
    pub name: &'a str,
    /// A party's voices have none, since they may come from other maps.
    pub entity: Option<EntityId>,
    pub channel: VoiceChannel,
    pub sequence: u16,
    #[serde(serialize_with = "crate::wire::as_bytes")]
    pub opus: &'a [u8],
    /// Full volume is 255. It stays last, so that the rest is encoded once for all listeners.
    pub loudness: u8,
}
