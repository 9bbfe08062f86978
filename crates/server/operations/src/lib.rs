//! What a host does to a running server: looking at it, updating its world, and backing it up.
//!
//! None of it is on the path of a tick. It reaches a cluster's other nodes through [`Peers`], and knows nothing of HTTP.

mod backups;
mod peers;
mod rollout;
mod status;
mod updates;

pub use crate::backups::{BackupCopy, BackupService};
pub use crate::peers::{ClusterCounts, NoPeers, Peers};
pub use crate::rollout::{Rollout, UpdateOptions};
pub use crate::status::{Running, Status};
pub use crate::updates::{UpdateProgress, UpdateSource, UpdateStep, Updates, WorldVersions};
