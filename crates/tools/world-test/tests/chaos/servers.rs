//! What a storm is played against: one server, or the nodes of a cluster.

use std::collections::BTreeMap;
use std::sync::Arc;

use holm_server::{Settings, SimulatedCluster, Simulation};
use holm_store::{NodeId, Reach, Store};
use holm_world::World;
use rand::RngExt;
use rand_pcg::Pcg32;

use crate::storm::Tally;

/// As long as a real node's lease.
const LEASE_SECONDS: f64 = 6.0;

pub(crate) enum Servers {
    One(Box<Simulation>),
    Cluster(Box<Nodes>),
}

pub(crate) struct Nodes {
    cluster: SimulatedCluster,
    size: usize,
    /// The nodes that are not renewing their leases, each with when that began.
    silent: BTreeMap<NodeId, f64>,
    /// They may run on for a while, but nothing that they do counts.
    given_up: Vec<NodeId>,
    /// When each fault ends.
    faults: Vec<(f64, NodeId)>,
}

impl Servers {
    pub(crate) fn cluster(size: usize) -> Self {
        let (cluster, (silent, given_up, faults)) = (SimulatedCluster::new().unwrap(), Default::default());
        Self::Cluster(Nodes { cluster, size, silent, given_up, faults }.into())
    }

    /// Those whose state counts.
    pub(crate) fn all(&mut self) -> Vec<&mut Simulation> {
        match self {
            Self::One(server) => vec![server],
            Self::Cluster(nodes) => {
                let Nodes { cluster, given_up, .. } = &mut **nodes;
                cluster.nodes().filter(|(id, _)| !given_up.contains(id)).map(|(_, node)| &mut node.server).collect()
            }
        }
    }

    pub(crate) fn any(&mut self, random: &mut Pcg32) -> Option<&mut Simulation> {
        let mut all = self.all();
        (!all.is_empty()).then(|| all.swap_remove(random.random_range(0..all.len())))
    }

    pub(crate) fn committed(&self) -> Store {
        match self {
            Self::One(server) => server.store_after_a_crash().unwrap(),
            Self::Cluster(nodes) => nodes.cluster.database.visit(),
        }
    }
}

impl Nodes {
    /// Any node that is missing is started.
    pub(crate) fn tick(&mut self, now: f64, world: &Arc<World>, mut settings: impl FnMut() -> Settings) {
        for (_, id) in self.faults.extract_if(.., |(end, _)| *end <= now) {
            self.cluster.database.set_reach(id, Reach::Good);
            if let Some((_, node)) = self.cluster.nodes().find(|(other, _)| *other == id) {
                (node.is_broker_away, node.is_paused) = (false, false);
                self.silent.remove(&id);
            }
        }
        for (id, _) in self.silent.extract_if(.., |_, since| now - *since > LEASE_SECONDS) {
            self.cluster.database.give_up(id);
            self.given_up.push(id);
        }
        while self.cluster.nodes().count() < self.size {
            self.cluster.start_node(Arc::clone(world), settings()).unwrap();
        }
        self.cluster.tick().unwrap();
    }

    pub(crate) fn kill_one(&mut self, now: f64, random: &mut Pcg32) {
        if let Some(id) = self.pick(random) {
            self.cluster.kill(id);
            self.silent.entry(id).or_insert(now);
        }
    }

    /// Cuts one node off from something, for up to a little longer than its lease.
    pub(crate) fn disturb(&mut self, now: f64, random: &mut Pcg32, tally: &mut Tally) {
        let Some(id) = self.pick(random) else { return };
        let Some((_, node)) = self.cluster.nodes().find(|(other, _)| *other == id) else { return };
        self.faults.push((now + 8.0 * random.random::<f64>().powi(3), id));
        *tally.entry("cluster faults").or_default() += 1;
        match random.random_range(0..5) {
            0 => node.is_broker_away = true,
            1 => self.cluster.lose_next_answer(),
            2 => self.cluster.database.set_reach(id, Reach::AnswersLost),
            3 => {
                node.is_paused = true;
                self.silent.entry(id).or_insert(now);
            }
            _ => {
                self.cluster.database.set_reach(id, Reach::Unreachable);
                self.silent.entry(id).or_insert(now);
            }
        }
    }

    pub(crate) fn end_faults(&mut self) {
        for (end, _) in &mut self.faults {
            *end = 0.0;
        }
    }

    fn pick(&mut self, random: &mut Pcg32) -> Option<NodeId> {
        self.cluster.nodes().nth(random.random_range(0..self.size)).map(|(id, _)| id)
    }
}
