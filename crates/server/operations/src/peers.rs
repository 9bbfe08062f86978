//! The other nodes of a cluster.

use holm_instance::Sample;
use holm_store::{Node, NodeId};
use tokio::sync::oneshot;

use crate::status::Status;
use crate::updates::{UpdateProgress, UpdateStep, WorldVersions};

/// A single server has [`NoPeers`].
pub trait Peers: Send + Sync {
    fn is_cluster(&self) -> bool;

    /// Whether a balancer should send no more players here.
    fn is_leaving(&self) -> bool;

    /// Where a page can turn if this node goes. There are none if all are behind one address.
    fn sibling_urls(&self) -> Vec<String>;

    /// Whether a page from this origin may have come from one of the nodes.
    fn has_served(&self, origin: &str) -> bool;

    /// Takes this node's figures, and returns those of all together.
    fn pool(&self, own: Sample) -> Sample;

    /// Asks every other node. Those that do not answer in time are left out.
    fn statuses(&self, surveyed: Option<u64>) -> oneshot::Receiver<Vec<(NodeId, Status)>>;

    /// Asks every other node which versions of the world it has.
    fn versions(&self) -> oneshot::Receiver<Vec<(NodeId, WorldVersions)>>;

    /// Has every other node take a step of an update. Those that do not answer in time are left out.
    fn update(&self, step: UpdateStep) -> oneshot::Receiver<Vec<(NodeId, UpdateProgress)>>;

    /// Fetches a file, with its media type, from a node that has another version of the world.
    fn asset(&self, url: String) -> oneshot::Receiver<(String, Vec<u8>)>;

    /// Lists every node, including this one, with its latest figures.
    fn nodes(&self) -> Vec<(Node, Option<Sample>)>;

    fn counts(&self) -> Option<ClusterCounts>;
}

pub struct ClusterCounts {
    pub relayed: u64,
    pub handovers: u64,
    pub failed_handovers: u64,
}

pub struct NoPeers;

impl Peers for NoPeers {
    fn is_cluster(&self) -> bool {
        false
    }

    fn is_leaving(&self) -> bool {
        false
    }

    fn sibling_urls(&self) -> Vec<String> {
        Vec::new()
    }

    fn has_served(&self, _: &str) -> bool {
        false
    }

    fn pool(&self, own: Sample) -> Sample {
        own
    }

    fn statuses(&self, _: Option<u64>) -> oneshot::Receiver<Vec<(NodeId, Status)>> {
        oneshot::channel().1
    }

    fn versions(&self) -> oneshot::Receiver<Vec<(NodeId, WorldVersions)>> {
        oneshot::channel().1
    }

    fn update(&self, _: UpdateStep) -> oneshot::Receiver<Vec<(NodeId, UpdateProgress)>> {
        oneshot::channel().1
    }

    fn asset(&self, _: String) -> oneshot::Receiver<(String, Vec<u8>)> {
        oneshot::channel().1
    }

    fn nodes(&self) -> Vec<(Node, Option<Sample>)> {
        Vec::new()
    }

    fn counts(&self) -> Option<ClusterCounts> {
        None
    }
}
