//! A node's membership of a cluster. All its leases last as long as that does, so one renewal keeps them all.

use std::collections::HashMap;
use std::fmt;
use std::sync::Mutex;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Error, Store};

pub const RENEW_EVERY: Duration = Duration::from_millis(500);

/// Numbers one start of a node, so a node that restarts counts as a new node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct NodeId(pub u64);

impl NodeId {
    /// Returns the node that made an id.
    pub fn of(id: u64) -> Self {
        Self(id >> 32)
    }

    pub fn first_id(self) -> u64 {
        self.0 << 32
    }
}

impl fmt::Display for NodeId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}

#[derive(Clone, Default)]
pub struct NodeInfo {
    pub name: String,
    /// Where other nodes reach it.
    pub address: String,
    /// Where players reach it.
    pub url: String,
    /// `build` and `world` must be the same on every node. `world` ends with its version, in brackets.
    pub build: String,
    pub world: String,
    /// Whether it may have another version of the world. With another build, it waits until the others have stopped.
    pub is_rolling: bool,
    /// A node without a broker must be the only node.
    pub has_broker: bool,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub id: NodeId,
    pub name: String,
    pub address: String,
    pub url: String,
    pub load: u64,
    pub is_draining: bool,
}

#[derive(Clone, Default)]
pub struct NodeList {
    pub nodes: Vec<Node>,
    /// The newest id when the list was read. A node with a greater id has joined since.
    pub(crate) newest: NodeId,
}

impl NodeList {
    pub fn find(&self, id: NodeId) -> Option<&Node> {
        self.nodes.iter().find(|node| node.id == id)
    }

    pub fn is_gone(&self, id: NodeId) -> bool {
        id <= self.newest && self.find(id).is_none()
    }
}

/// Where nodes and their leases are kept. Each call is made as one node.
pub(crate) trait Registry: Send + Sync {
    /// Claims all of the keys or none.
    fn claim(&self, mark: u64, keys: &[String]) -> Result<Claim, Error>;

    /// Moves the leases that have `mark` to `own_mark`. Returns their keys, and a turn.
    fn take_over(&self, own_mark: u64, mark: u64) -> Result<(Vec<String>, u64), Error>;

    fn holders(&self, start: &str) -> Result<Vec<(NodeId, String)>, Error>;

    fn renew(&self, load: u64, is_draining: bool) -> Result<NodeList, Error>;

    fn set_world(&self, world: &str) -> Result<(), Error>;

    fn resign(&self) -> Result<(), Error>;
}

pub(crate) enum Claim {
    /// The turn is above that of every earlier claim.
    Granted {
        turn: u64,
    },
    HeldBy(NodeId),
}

pub struct NodeLease {
    pub node: NodeId,
    /// The cluster's secret, which only those who can read the database know.
    pub secret: String,
    /// Whether there were no others when it joined.
    pub is_first: bool,
    pub(crate) registry: Box<dyn Registry>,
    /// Held during a claim, so that two lease sets of this node cannot both get a key.
    pub(crate) claiming: Mutex<()>,
    /// The keys of the lease sets that exist now, with their marks. Any other lease of this node is being released, and
    /// may be claimed again.
    pub(crate) held: Mutex<HashMap<String, u64>>,
}

impl Store {
    /// Returns this node's id. A single server has the default id.
    pub fn node(&self) -> NodeId {
        self.node_lease().map(|node_lease| node_lease.node).unwrap_or_default()
    }

    /// None unless it has joined a cluster.
    pub fn node_lease(&self) -> Option<&NodeLease> {
        self.node_lease.as_ref()
    }
}

impl NodeLease {
    pub(crate) fn new(node: NodeId, secret: String, is_first: bool, registry: Box<dyn Registry>) -> Self {
        Self { node, secret, is_first, registry, claiming: Mutex::default(), held: Mutex::default() }
    }

    /// Call every [`RENEW_EVERY`]. It also ends the membership of any node that has not done so.
    pub fn renew(&self, load: u64, is_draining: bool) -> Result<NodeList, Error> {
        self.registry.renew(load, is_draining)
    }

    /// The holders of the keys that are `start`, or `start` and a number, each with the rest of its key.
    pub fn holders(&self, start: &str) -> Result<Vec<(NodeId, String)>, Error> {
        self.registry.holders(start)
    }

    /// Replaces the `world` that it joined with.
    pub fn set_world(&self, world: &str) -> Result<(), Error> {
        self.registry.set_world(world)
    }

    /// Frees all its leases at once. Nothing more can be saved.
    pub fn resign(&self) -> Result<(), Error> {
        self.registry.resign()
    }
}
