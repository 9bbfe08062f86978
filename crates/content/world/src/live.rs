//! The newest version of a world. A development server gets a new one at each save.

use std::sync::Arc;

use parking_lot::Mutex;

use crate::World;

pub struct LiveWorld(Mutex<Arc<World>>);

impl LiveWorld {
    pub fn new(world: Arc<World>) -> Self {
        Self(world.into())
    }

    pub fn current(&self) -> Arc<World> {
        Arc::clone(&self.0.lock())
    }

    pub fn replace(&self, world: World) {
        *self.0.lock() = world.into();
    }
}
