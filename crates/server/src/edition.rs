//! One version of the world. A development server gets a new one at each save.

use std::sync::Arc;

use holm_protocol::Load;
use holm_world::{World, WorldMap};

use crate::files::Files;

pub(crate) struct WorldVersion {
    pub(crate) world: Arc<World>,
    pub(crate) files: Files,
}

impl WorldVersion {
    /// The start map stands in for one that is no longer there.
    pub(crate) fn map(&self, id: &str) -> &WorldMap {
        &self.world.maps[self.world.find_map(id).unwrap_or(self.world.start)]
    }
}

/// Whether a client that was told to load this has what `map` needs.
pub(crate) fn is_loaded(load: &Load, map: &WorldMap) -> bool {
    load.level_url == map.level_url && load.scene_url == map.scene_url
}
