//! A test player's speech, and whom they hear.

use std::collections::BTreeMap;

use holm_client::{Client, Event};
use holm_protocol::{VOICE_FRAME_SECONDS, VoiceFrame};

/// A speaker counts as heard for this long after their last frame.
const HEARD_SECONDS: f64 = 0.15;

#[derive(Default)]
pub(crate) struct TestVoice {
    /// It is none while the player is silent.
    pub(crate) is_for_party: Option<bool>,
    last_frame: u64,
    /// When each speaker was last heard and how loudly, by name.
    heard: BTreeMap<String, (f64, f32)>,
}

impl TestVoice {
    pub(crate) fn pump(&mut self, client: &mut Client, events: &[Event], now: f64) {
        for event in events {
            if let Event::Voice(voice) = event {
                self.heard.insert(voice.name.clone(), (now, voice.loudness));
            }
        }
        self.heard.retain(|_, (last, _)| now - *last < HEARD_SECONDS);
        let frame = (now / VOICE_FRAME_SECONDS) as u64;
        if std::mem::replace(&mut self.last_frame, frame) != frame
            && let Some(is_for_party) = self.is_for_party
        {
            client.speak(VoiceFrame { sequence: frame as u16, is_for_party, opus: vec![0] });
        }
    }

    pub(crate) fn hearing(&self) -> BTreeMap<&str, f32> {
        self.heard.iter().map(|(name, (_, loudness))| (name.as_str(), *loudness)).collect()
    }
}
