//! Who hears one speaker. The worker that reads a voice sends it on by this list, so speech never waits for a map's tick.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use holm_protocol::{EntityId, HeardVoice, ServerMessage, VoiceChannel, VoiceFrame, encode};

use crate::link::{Link, LinkId};
use crate::worker::{Sockets, WorkerHandle};

/// It is given each encoded [`ServerMessage::Voice`], on the thread of any worker. It must not wait.
pub type Forwarder = Box<dyn Fn(&[u8], Instant) + Send + Sync>;

pub struct Speaker {
    pub account: u64,
    pub name: String,
    pub entity: Option<EntityId>,
    pub channel: VoiceChannel,
}

pub struct Audience {
    speaker: Speaker,
    groups: Vec<Group>,
    forwarder: Option<Forwarder>,
    was_used: AtomicBool,
}

/// The listeners that one worker has, each with the loudness at which they hear.
struct Group {
    worker: Arc<WorkerHandle>,
    listeners: Vec<(LinkId, u8)>,
}

impl Audience {
    pub fn new(speaker: Speaker, forwarder: Option<Forwarder>) -> Self {
        Self { speaker, groups: Vec::new(), forwarder, was_used: false.into() }
    }

    pub fn add(&mut self, link: &Link, loudness: u8) {
        let Some((worker, id)) = link.route() else { return };
        match self.groups.iter_mut().find(|group| Arc::ptr_eq(&group.worker, worker)) {
            Some(group) => group.listeners.push((id, loudness)),
            None => self.groups.push(Group { worker: Arc::clone(worker), listeners: vec![(id, loudness)] }),
        }
    }

    /// Whether a frame has been sent to it.
    pub fn was_used(&self) -> bool {
        self.was_used.load(Relaxed)
    }

    /// Whether the frame is meant for this audience, and not for the speaker's other channel.
    pub fn takes(&self, frame: &VoiceFrame) -> bool {
        frame.is_for_party == (self.speaker.channel == VoiceChannel::Party)
    }

    /// A worker passes its own sockets, and so saves sending itself a job.
    pub fn send(self: &Arc<Self>, frame: &VoiceFrame, mut own: Option<&mut Sockets>, now: Instant) {
        self.was_used.store(true, Relaxed);
        let (&Speaker { account, ref name, entity, channel }, sequence) = (&self.speaker, frame.sequence);
        let heard = HeardVoice { account, name, entity, channel, sequence, opus: &frame.opus, loudness: u8::MAX };
        let message = encode(&ServerMessage::Voice(heard));
        for (index, group) in self.groups.iter().enumerate() {
            match own.as_deref_mut().filter(|sockets| sockets.belong_to(&group.worker)) {
                Some(sockets) => group.send(&message, sockets),
                None => {
                    let (audience, message) = (Arc::clone(self), message.clone());
                    group.worker.submit(move |sockets| audience.groups[index].send(&message, sockets));
                }
            }
        }
        if let Some(forward) = &self.forwarder {
            forward(&message, now);
        }
    }
}

impl Group {
    fn send(&self, message: &[u8], sockets: &mut Sockets) {
        for &(id, loudness) in &self.listeners {
            sockets.send_voice(id, message, loudness);
        }
    }
}
