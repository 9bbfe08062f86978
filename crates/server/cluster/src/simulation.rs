//! Takes the place of a node's sockets and threads in a simulation.
//!
//! The real code for leases, placement, handovers and events runs. A page's link is handed from node to node, where a real
//! cluster would relay it.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::sync::Arc;
use std::time::Instant;

use holm_common::clock;
use holm_instance::Services;
use holm_operations::Updates;
use holm_protocol::{decode, encode};
use holm_store::{NodeId, RENEW_EVERY, Store};
use parking_lot::Mutex;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::sync::oneshot;
use tokio::task::JoinSet;

use crate::broker::{BrokerMessage, StreamPosition};
use crate::calls::Call;
use crate::{Cluster, Job, Member};

/// Carries the calls that nodes make to each other.
#[derive(Default)]
pub struct Network(Mutex<Routes>);

#[derive(Default)]
struct Routes {
    members: BTreeMap<NodeId, Member>,
    /// How many of the next calls are carried out, but not answered.
    answers_to_lose: u32,
}

/// The work that a node has asked to have started.
pub struct Jobs(UnboundedReceiver<Job>);

pub struct SimulatedMember {
    member: Member,
    jobs: Jobs,
    tasks: JoinSet<()>,
    places: HashMap<NodeId, StreamPosition>,
    renewed: Instant,
}

/// A message for the broker, with the node that has sent it.
type Packet = (NodeId, Vec<u8>);

impl Network {
    pub fn join(self: &Arc<Self>, store: &Store) -> Result<(Arc<Cluster>, Jobs), holm_store::Error> {
        let (cluster, jobs) = Cluster::new(store, true, Some(Arc::clone(self)))?;
        Ok((cluster, Jobs(jobs)))
    }

    /// Adds a node to the network, so that the others can call it.
    pub fn add(
        &self,
        services: Arc<Services>,
        updates: Arc<Updates>,
        cluster: Arc<Cluster>,
        jobs: Jobs,
    ) -> SimulatedMember {
        let member = Member { services, updates, cluster };
        self.0.lock().members.insert(member.cluster.id, member.clone());
        SimulatedMember { member, jobs, tasks: JoinSet::new(), places: HashMap::new(), renewed: clock::now() }
    }

    pub fn remove(&self, node: NodeId) {
        self.0.lock().members.remove(&node);
    }

    pub fn lose_next_answer(&self) {
        self.0.lock().answers_to_lose += 1;
    }

    pub(crate) fn find(&self, node: NodeId) -> Option<Member> {
        self.0.lock().members.get(&node).cloned()
    }

    pub(crate) async fn call(&self, node: NodeId, call: &Call) -> Option<Vec<u8>> {
        let (call, (answer, answered)) = (decode(&encode(call)).ok()?, oneshot::channel());
        self.find(node)?.cluster.spawn(async move |member| _ = answer.send(member.reply(call).await));
        let answer = answered.await.ok()?;
        let routes = &mut *self.0.lock();
        let is_lost = routes.answers_to_lose > 0;
        routes.answers_to_lose -= u32::from(is_lost);
        Some(answer).filter(|_| !is_lost)
    }
}

impl SimulatedMember {
    /// Does what a node's other threads would. Returns false if it has been given up.
    /// `broker` has what has arrived and takes what is sent. It is none while the broker is away.
    pub fn turn(&mut self, broker: Option<(&[Packet], &mut Vec<Packet>)>) -> io::Result<bool> {
        let (cluster, now, mut is_member) = (&self.member.cluster, clock::now(), true);
        if now - self.renewed >= RENEW_EVERY {
            self.renewed = now;
            is_member &= self.member.renew().is_ok();
        }
        let mut broker_messages =
            vec![BrokerMessage::EventBatch { from: cluster.id, batch: cluster.event_log.next_batch(), figures: None }];
        if let Some((arrived, sent)) = broker {
            for broker_message in
                arrived.iter().filter(|(from, _)| *from != cluster.id).filter_map(|(_, it)| decode(it).ok())
            {
                match self.member.read(broker_message, &mut self.places) {
                    Ok(answer) => broker_messages.extend(answer),
                    Err(_) => is_member = false,
                }
            }
            sent.extend(broker_messages.iter().map(|broker_message| (cluster.id, encode(broker_message))));
        }
        while let Ok(job) = self.jobs.0.try_recv() {
            self.tasks.spawn(job(self.member.clone()));
        }
        while self.tasks.try_join_next().transpose().map_err(io::Error::other)?.is_some() {}
        Ok(is_member)
    }
}
