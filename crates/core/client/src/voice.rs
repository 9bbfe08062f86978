//! A frame of someone else's speech.

use holm_protocol::{EntityId, HeardVoice, VoiceChannel};

/// A [`HeardVoice`] that outlives the frame it came in.
#[derive(Clone, Debug, PartialEq)]
pub struct Voice {
    pub account: u64,
    pub name: String,
    pub entity: Option<EntityId>,
    pub channel: VoiceChannel,
    pub sequence: u16,
    pub opus: Vec<u8>,
    /// From 0 to 1.
    pub loudness: f32,
}

impl From<HeardVoice<'_>> for Voice {
    fn from(HeardVoice { account, name, entity, channel, sequence, opus, loudness }: HeardVoice) -> Self {
        let loudness = f32::from(loudness) / f32::from(u8::MAX);
        Self { account, name: name.into(), entity, channel, sequence, opus: opus.into(), loudness }
    }
}
