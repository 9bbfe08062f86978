use glam::{DVec3, Vec3};
use holm_protocol::Pointer;

use crate::Handle;

/// Something that has happened in a map. By the time it is read, the entities that it names may be gone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    Entered {
        entity: Handle,
        area: usize,
    },
    Left {
        entity: Handle,
        area: usize,
    },
    /// A player has stepped into an area that is a portal.
    Portal {
        player: Handle,
        area: usize,
    },
    Interacted {
        player: Handle,
        with: Handle,
    },
    Touched {
        player: Handle,
        with: Handle,
    },
    Acted {
        player: Handle,
        action: usize,
        aim: Aim,
        pointer: Option<Pointer>,
        /// False when the action's key is let go.
        is_down: bool,
    },
    Hit {
        victim: Handle,
        by: Option<Handle>,
        amount: f32,
    },
    Died {
        victim: Handle,
        by: Option<Handle>,
    },
    Respawned(Handle),
    /// A dead thing that does not respawn has been cleared away.
    Vanished(Handle),
    /// A rigid body or a launched entity has met another entity, or the scenery.
    Collided {
        entity: Handle,
        other: Option<Handle>,
        point: DVec3,
        speed: f32,
    },
    /// A player has got on or into a carrier, or off it. Changing seats is neither.
    Boarded {
        player: Handle,
        carrier: Handle,
    },
    Alighted {
        player: Handle,
        carrier: Handle,
    },
    /// An entity has fallen off the map, and is back at its home.
    Fell(Handle),
    /// A walk to a place has ended, there or as near as it could get.
    Stopped {
        entity: Handle,
        has_arrived: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aim {
    pub from: DVec3,
    pub direction: Vec3,
    /// The player saw near entities as they were this many ticks ago, with a fraction.
    pub ticks_ago: f32,
}
