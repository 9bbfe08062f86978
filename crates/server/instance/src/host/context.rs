//! The state that every part of a host reads, and that no part replaces.

use std::cell::Cell;
use std::sync::Arc;

use holm_social::Directory;
use holm_world::{World, WorldMap};

use crate::instance::Instance;
use crate::services::Services;

pub(super) struct Context {
    pub(super) services: Arc<Services>,
    pub(super) instance: Arc<Instance>,
    /// The version that the present game was made from.
    pub(super) world: Arc<World>,
    pub(super) script_failures: Cell<u64>,
}

impl Context {
    pub(super) fn new(services: Arc<Services>, instance: Arc<Instance>) -> Self {
        Self { world: services.world.current(), services, instance, script_failures: Cell::new(0) }
    }

    pub(super) fn map(&self) -> &WorldMap {
        self.world.map_or_start(&self.instance.map)
    }

    pub(super) fn directory(&self) -> &Directory {
        &self.services.social.directory
    }
}
