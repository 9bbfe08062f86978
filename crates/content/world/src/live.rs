//! The versions of a world that a server has: the one it serves, the one before, and any that a match is still using.

use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use crate::{Asset, World};

pub struct LiveWorld(Mutex<Versions>);

struct Versions {
    current: Arc<World>,
    previous: Option<Arc<World>>,
    earlier: Vec<Weak<World>>,
}

impl LiveWorld {
    pub fn new(current: Arc<World>) -> Self {
        Self(Versions { current, previous: None, earlier: Vec::new() }.into())
    }

    pub fn current(&self) -> Arc<World> {
        Arc::clone(&self.0.lock().current)
    }

    pub fn previous(&self) -> Option<Arc<World>> {
        self.0.lock().previous.clone()
    }

    /// After a step back, there is no previous version.
    pub fn replace(&self, world: Arc<World>) {
        let mut versions = self.0.lock();
        let is_step_back = versions.previous.as_ref().is_some_and(|previous| Arc::ptr_eq(previous, &world));
        let replaced = std::mem::replace(&mut versions.current, world);
        versions.earlier.retain(|world| world.strong_count() > 0 && !world.ptr_eq(&Arc::downgrade(&replaced)));
        versions.earlier.push(Arc::downgrade(&replaced));
        // A world takes a while to free, so that is done after the lock is released.
        let _oldest = std::mem::replace(&mut versions.previous, (!is_step_back).then(|| Arc::clone(&replaced)));
        drop(versions);
    }

    /// Finds a file of any version that is still in use.
    pub fn asset(&self, url: &str) -> Option<Asset> {
        let versions = self.0.lock();
        let worlds: Vec<_> =
            versions.earlier.iter().filter_map(Weak::upgrade).chain([versions.current.clone()]).collect();
        drop(versions);
        worlds.iter().find_map(|world| world.assets.get(url).cloned())
    }
}
