//! Has some of the bots speak without a pause.

use holm_protocol::{VOICE_FRAME_SECONDS, VoiceFrame};

use crate::swarm::Swarm;

/// This is a frame at a page's 24 kbit/s. The server never decodes one, so its content does not matter.
const FRAME_BYTES: usize = 60;

pub(super) struct Speech {
    /// The number of each speaker's last frame.
    last_frames: Vec<u64>,
}

impl Speech {
    pub(super) fn new(speakers: usize) -> Self {
        Self { last_frames: vec![0; speakers] }
    }

    /// Sends the frames that are due. The speakers are out of step with each other, as people are.
    pub(super) fn send_due(&mut self, swarm: &mut Swarm) {
        let (frames, speakers) = (swarm.now() / VOICE_FRAME_SECONDS, self.last_frames.len() as f64);
        for (index, last) in self.last_frames.iter_mut().enumerate() {
            let due = (frames + index as f64 / speakers) as u64;
            for number in if *last == 0 { due } else { *last + 1 }..=due {
                swarm.speak(
                    index,
                    VoiceFrame { sequence: number as u16, is_for_party: false, opus: vec![0; FRAME_BYTES] },
                );
            }
            *last = due;
        }
    }
}
