//! What tells one instance of a map from the others.

use holm_data::{Key, Shape};
use serde::{Deserialize, Serialize};

use crate::Catalogue;

/// Recordings hold this as JSON, so a field is never renamed.
#[derive(Clone, Default, Serialize, Deserialize, ts_rs::TS)]
#[serde(default, rename_all = "camelCase")]
pub struct InstanceInfo {
    pub id: String,
    pub code: String,
    /// What its data and entities are saved under. It is empty for a map's only instance, and none if nothing can be saved.
    pub key: Option<String>,
    /// This is JSON, or empty for the defaults.
    pub params: String,
    /// How many players were sent to it when it was started.
    pub size: usize,
    pub queue: Option<String>,
    pub mode: String,
}

impl InstanceInfo {
    /// The documents that the instance needs before its script starts.
    pub fn documents(&self, catalogue: &Catalogue) -> Vec<Key> {
        let Some(key) = &self.key else { return Vec::new() };
        let data = (*catalogue.data.instance != Shape::default()).then(|| Key::instance(&catalogue.map, key));
        let entities = catalogue.has_saved_kinds().then(|| Key::entities(&catalogue.map, key));
        data.into_iter().chain(entities).collect()
    }
}
