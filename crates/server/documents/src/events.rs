//! What nodes tell each other of documents.

use holm_common::{Event, Topic, clock};
use serde::{Deserialize, Serialize};

use crate::Documents;

#[derive(Serialize, Deserialize)]
pub enum DocumentEvent {
    /// The sender has released the lease of the document with this key, so the database may have a new version.
    Released(String),
    /// The sender wants to change the player's document that has this key.
    Wanted(String),
}

impl Event for DocumentEvent {
    const TOPIC: Topic = Topic::Documents;
}

impl DocumentEvent {
    pub fn apply_to(self, documents: &Documents) {
        match self {
            Self::Released(key) => documents.receive_release(&key.as_str().into()),
            Self::Wanted(key) => documents.receive_want(&key.as_str().into(), clock::now()),
        }
    }
}
