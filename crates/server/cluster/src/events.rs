//! Gives each event of another node to the part of this one that it is for.

use holm_common::Topic;
use holm_documents::DocumentEvent;
use holm_instance::{MapMessage, Services};
use holm_protocol::decode;
use holm_social::RulesChanged;
use holm_store::NodeId;

use crate::Member;

impl Member {
    /// An event that cannot be decoded is dropped.
    pub(crate) fn receive_event(&self, from: NodeId, topic: Topic, event: &[u8]) -> Option<()> {
        let Services { social, documents, instances, .. } = &*self.services;
        match topic {
            Topic::Presence => social.directory.receive(from, decode(event).ok()?),
            Topic::Chat => social.chat.post_here(decode(event).ok()?),
            Topic::Speech => social.transcript.note_here(decode(event).ok()?),
            Topic::Rules => social.rules.adopt(decode::<RulesChanged>(event).ok()?.0),
            Topic::Documents => decode::<DocumentEvent>(event).ok()?.apply_to(documents),
            Topic::Maps => instances.deliver(&decode::<MapMessage>(event).ok()?.0),
        }
        Some(())
    }
}
