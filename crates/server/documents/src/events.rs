//! What nodes tell each other of documents.

use holm_common::{Event, Topic, clock};
use serde::{Deserialize, Serialize};

use crate::Documents;

#[derive(Serialize, Deserialize)]
pub enum DocumentEvent {
    /// The key of a document whose lease that node has released. It may have a new version in the database.
    Released(String),
    /// The key of a player's document, which that node would like to change.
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
