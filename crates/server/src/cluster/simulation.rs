//! Several nodes in one thread, with a simulated database, broker and clock.
//!
//! They run the real code for leases, placement, handovers and news. A page's link is handed from node to node, where a
//! real cluster would relay it.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use holm_protocol::{decode, encode};
use holm_store::{Error, NodeId, RENEW_EVERY, SimulatedDatabase};
use holm_world::World;
use tokio::runtime::Runtime;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::sync::oneshot;
use tokio::task::JoinSet;

use super::broker::{BrokerMessage, Place};
use super::calls::Call;
use super::{Cluster, Job, Member};
use crate::{Settings, Simulation, clock, lock};

pub struct SimulatedCluster {
    /// The nodes come first, since their tasks must end before the runtime does.
    nodes: BTreeMap<NodeId, SimulatedNode>,
    pub database: SimulatedDatabase,
    network: Arc<Network>,
    /// What the broker delivers in the next tick, with who sent it.
    broker_messages: Vec<(NodeId, Vec<u8>)>,
    runtime: Runtime,
}

pub struct SimulatedNode {
    pub server: Simulation,
    /// While this is set, the broker carries nothing to it or from it.
    pub is_broker_away: bool,
    /// While this is set it does nothing at all, as if its machine were frozen.
    pub is_paused: bool,
    member: Member,
    jobs: UnboundedReceiver<Job>,
    tasks: JoinSet<()>,
    places: HashMap<NodeId, Place>,
    renewed: Instant,
}

/// Carries the calls that nodes make to each other.
#[derive(Default)]
pub(super) struct Network(Mutex<Routes>);

#[derive(Default)]
struct Routes {
    members: BTreeMap<NodeId, Member>,
    /// How many of the next calls are carried out, but not answered.
    answers_to_lose: u32,
}

impl Network {
    pub(super) fn find(&self, node: NodeId) -> Option<Member> {
        lock(&self.0).members.get(&node).cloned()
    }

    pub(super) async fn call(&self, node: NodeId, call: &Call) -> Option<Vec<u8>> {
        let (call, (answer, answered)) = (decode(&encode(call)).ok()?, oneshot::channel());
        self.find(node)?.cluster.spawn(async move |member| _ = answer.send(member.reply(call).await));
        let answer = answered.await.ok()?;
        let routes = &mut *lock(&self.0);
        let is_lost = routes.answers_to_lose > 0;
        routes.answers_to_lose -= u32::from(is_lost);
        Some(answer).filter(|_| !is_lost)
    }
}

impl SimulatedCluster {
    pub fn new() -> io::Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build()?;
        let (database, (nodes, network, broker_messages)) =
            (SimulatedDatabase::new().map_err(io::Error::other)?, Default::default());
        Ok(Self { nodes, database, network, broker_messages, runtime })
    }

    pub fn start_node(&mut self, world: Arc<World>, settings: Settings) -> io::Result<NodeId> {
        let (_inside, store) = (self.runtime.enter(), self.database.join().map_err(io::Error::other)?);
        let (cluster, jobs, _) =
            Cluster::new(&store, true, Some(Arc::clone(&self.network))).map_err(io::Error::other)?;
        let server = Simulation::as_node(world, settings, store, Some(cluster))?;
        let cluster = server.shared.cluster.clone().ok_or(io::ErrorKind::NotFound)?;
        let (id, member) = (cluster.id, Member { shared: Arc::clone(&server.shared), cluster });
        lock(&self.network.0).members.insert(id, member.clone());
        let (tasks, places, renewed) = (JoinSet::new(), HashMap::new(), clock::now());
        let node =
            SimulatedNode { server, is_broker_away: false, is_paused: false, member, jobs, tasks, places, renewed };
        self.nodes.insert(id, node);
        Ok(id)
    }

    /// As `kill -9` would. Its leases last until the database gives it up.
    pub fn kill(&mut self, node: NodeId) {
        lock(&self.network.0).members.remove(&node);
        self.nodes.remove(&node);
    }

    pub fn lose_next_answer(&self) {
        lock(&self.network.0).answers_to_lose += 1;
    }

    pub fn nodes(&mut self) -> impl Iterator<Item = (NodeId, &mut SimulatedNode)> {
        self.nodes.iter_mut().map(|(id, node)| (*id, node))
    }

    /// One tick of every node. One that learns that the others have given it up stops, as a real one drops all that it has.
    pub fn tick(&mut self) -> io::Result<()> {
        let (arrived, mut deposed) = (std::mem::take(&mut self.broker_messages), Vec::new());
        let Some(length) = self.nodes.values().next().map(|node| node.server.tick_length()) else { return Ok(()) };
        self.runtime.block_on(async {
            // A paused clock moves on only when no task can run, so every timer fires at its own time.
            tokio::time::sleep(length).await;
            for (id, node) in self.nodes.iter_mut().filter(|(_, node)| !node.is_paused) {
                node.server.tick_at(clock::now())?;
                if !node.keep_up(&arrived, &mut self.broker_messages) {
                    deposed.push(*id);
                }
                while let Ok(job) = node.jobs.try_recv() {
                    node.tasks.spawn(job(node.member.clone()));
                }
                while node.tasks.try_join_next().transpose().map_err(io::Error::other)?.is_some() {}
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
    /// Each node holds the network, which holds each node.
    fn drop(&mut self) {
        lock(&self.network.0).members.clear();
    }
}

impl SimulatedNode {
    /// Does what a node's other threads would. Returns false if it has been given up.
    fn keep_up(&mut self, arrived: &[(NodeId, Vec<u8>)], sent: &mut Vec<(NodeId, Vec<u8>)>) -> bool {
        let (cluster, now) = (&self.member.cluster, clock::now());
        let mut is_member = !matches!(self.server.commit(), Err(Error::Deposed));
        if now - self.renewed >= RENEW_EVERY {
            self.renewed = now;
            is_member &= self.member.renew().is_ok();
        }
        let mut broker_messages =
            vec![BrokerMessage::EventBatch { from: cluster.id, batch: cluster.event_log.next_batch(), figures: None }];
        if self.is_broker_away {
            return is_member;
        }
        for broker_message in
            arrived.iter().filter(|(from, _)| *from != cluster.id).filter_map(|(_, it)| decode(it).ok())
        {
            match self.member.read(broker_message, &mut self.places) {
                Ok(answer) => broker_messages.extend(answer),
                Err(_) => is_member = false,
            }
        }
        sent.extend(broker_messages.iter().map(|broker_message| (cluster.id, encode(broker_message))));
        is_member
    }
}
