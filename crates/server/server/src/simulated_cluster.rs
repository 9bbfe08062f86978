//! Several nodes in one thread, with a simulated database, broker and clock.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use holm_cluster::{Network, SimulatedMember};
use holm_common::clock;
use holm_store::{Error, NodeId, SimulatedDatabase};
use holm_world::World;
use tokio::runtime::Runtime;

use crate::settings::Settings;
use crate::simulation::{SimulatedWorkers, Simulation};

pub struct SimulatedCluster {
    /// The nodes come first, since their tasks must end before the runtime does.
    nodes: BTreeMap<NodeId, SimulatedNode>,
    pub database: SimulatedDatabase,
    network: Arc<Network>,
    /// What the broker delivers in the next tick, with who sent it.
    in_flight: Vec<(NodeId, Vec<u8>)>,
    workers: SimulatedWorkers,
    runtime: Runtime,
}

pub struct SimulatedNode {
    pub server: Simulation,
    /// While this is set, the broker carries nothing to it or from it.
    pub is_broker_away: bool,
    /// While this is set it does nothing at all, as if its machine were frozen.
    pub is_paused: bool,
    member: SimulatedMember,
}

impl SimulatedCluster {
    pub fn new() -> io::Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build()?;
        let (database, (nodes, network, in_flight)) =
            (SimulatedDatabase::new().map_err(io::Error::other)?, Default::default());
        Ok(Self { nodes, database, network, in_flight, workers: SimulatedWorkers::new()?, runtime })
    }

    pub fn start_node(&mut self, world: Arc<World>, settings: Settings) -> io::Result<NodeId> {
        let (_inside, store) = (self.runtime.enter(), self.database.join().map_err(io::Error::other)?);
        let (id, (cluster, jobs)) = (store.node(), self.network.join(&store).map_err(io::Error::other)?);
        let server = Simulation::as_node(world, settings, store, Some(Arc::clone(&cluster)), self.workers.clone())?;
        let member =
            self.network.add(Arc::clone(&server.parts.services), Arc::clone(&server.parts.updates), cluster, jobs);
        self.nodes.insert(id, SimulatedNode { server, is_broker_away: false, is_paused: false, member });
        Ok(id)
    }

    /// Stops a node as `kill -9` would. Its leases last until the database gives it up.
    pub fn kill(&mut self, node: NodeId) {
        self.network.remove(node);
        self.nodes.remove(&node);
        let _inside = self.runtime.enter();
        self.workers.turn(clock::now());
    }

    pub fn lose_next_answer(&self) {
        self.network.lose_next_answer();
    }

    pub fn nodes(&mut self) -> impl Iterator<Item = (NodeId, &mut SimulatedNode)> {
        self.nodes.iter_mut().map(|(id, node)| (*id, node))
    }

    /// Runs one tick of every node. A node that learns that it has been given up is killed, since a real one drops all its state.
    pub fn tick(&mut self) -> io::Result<()> {
        let (arrived, mut deposed) = (std::mem::take(&mut self.in_flight), Vec::new());
        let Some(length) = self.nodes.values().next().map(|node| node.server.tick_length()) else { return Ok(()) };
        self.runtime.block_on(async {
            // A paused clock moves on only when no task can run, so every timer fires at its own time.
            tokio::time::sleep(length).await;
            for (id, node) in self.nodes.iter_mut().filter(|(_, node)| !node.is_paused) {
                node.server.tick_at(clock::now());
                let can_save = !matches!(node.server.commit(), Err(Error::Deposed));
                let broker = (!node.is_broker_away).then_some((&arrived[..], &mut self.in_flight));
                if !node.member.turn(broker)? || !can_save {
                    deposed.push(*id);
                }
            }
            io::Result::Ok(())
        })?;
        for node in deposed {
            self.kill(node);
        }
        Ok(())
    }
}

impl Drop for SimulatedCluster {
    /// Breaks a reference cycle: each node holds the network, which holds each node.
    fn drop(&mut self) {
        for node in self.nodes.keys() {
            self.network.remove(*node);
        }
    }
}
