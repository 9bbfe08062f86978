//! What `/admin` and `/metrics` are told of this node, and of the others.

use std::time::Duration;

use holm_store::{Node, NodeId, Store};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::sync::oneshot;

use crate::instance::{InstanceMessage, PlayerPosition};
use crate::instances::InstanceRegistry;
use crate::metrics::Sample;
use crate::script_log::ScriptLog;
use crate::updates::{UpdateProgress, UpdateStep, WorldVersions};

const SURVEY_PATIENCE: Duration = Duration::from_millis(800);

/// The other nodes, as the routes see them. A single server has [`NoPeers`].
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

#[derive(Serialize, Deserialize)]
pub struct Status {
    pub instances: Vec<Running>,
    pub failures: Vec<Failed>,
    pub trouble: Option<String>,
    pub unsaved_rows: usize,
    /// The players' positions in the surveyed instance. The list is empty unless that instance is on this node.
    pub sightings: Vec<PlayerPosition>,
}

#[derive(Serialize, Deserialize)]
pub struct Running {
    pub number: u64,
    pub map: String,
    pub players: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Failed {
    map: String,
    text: String,
    count: u64,
}

impl Status {
    pub async fn of(
        instances: &InstanceRegistry,
        store: &Store,
        script_log: &Mutex<ScriptLog>,
        surveyed: Option<u64>,
    ) -> Self {
        let (instances, (answer, answered)) = (instances.list(), oneshot::channel());
        match instances.iter().find(|it| Some(it.number) == surveyed) {
            Some(instance) => instance.send(InstanceMessage::ListPositions(answer)),
            None => drop(answer),
        }
        let sightings = tokio::time::timeout(SURVEY_PATIENCE, answered).await.ok().and_then(Result::ok);
        let running = instances.iter().map(|it| Running {
            number: it.number,
            map: it.map.clone(),
            players: it.metrics.lock().players,
        });
        let (health, log) = (store.health(), script_log.lock());
        let failures = log.failures.iter().rev();
        Self {
            instances: running.collect(),
            failures: failures
                .map(|it| Failed { map: it.map.clone(), text: it.failure.to_string(), count: it.count })
                .collect(),
            trouble: health.trouble,
            unsaved_rows: health.unsaved_rows,
            sightings: sightings.unwrap_or_default(),
        }
    }
}
