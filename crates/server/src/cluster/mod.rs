//! This server as one node among several.
//!
//! PostgreSQL decides who has what: each player, instance and shared document is leased by one node. NATS only spreads
//! news, so nothing that is saved depends on it. A page keeps its connection to the node that it came to, which relays
//! it to the node that runs its map.

mod broker;
mod calls;
mod handover;
mod news;
mod node_list;
mod relay;
mod reservations;
mod simulation;
mod stream;

use std::collections::HashMap;
use std::io;
use std::net::TcpListener;
use std::pin::Pin;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Instant;

use holm_store::{Address, NodeId, NodeInfo, NodeList, Store};
use tokio::runtime::Runtime;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::sync::watch;

pub use self::broker::Broker;
pub(crate) use self::handover::SessionState;
pub(crate) use self::news::ClusterEvent;
pub use self::node_list::fingerprint;
pub(crate) use self::reservations::RemoteReservation;
pub use self::simulation::{SimulatedCluster, SimulatedNode};
pub(crate) use self::stream::EventLog;
use crate::http::Sample;
use crate::lock;
use crate::server::{Threads, new_runtime};
use crate::shared::Shared;

/// All that it takes to join a cluster, and to join it again.
pub struct Membership {
    pub database: Address,
    pub broker: Option<Broker>,
    /// For other nodes.
    pub listener: TcpListener,
    pub applicant: NodeInfo,
}

type Job = Box<dyn FnOnce(Member) -> Pin<Box<dyn Future<Output = ()> + Send>> + Send>;

type RelayedClients = mpsc::Receiver<Option<relay::RelayedClient>>;

pub(crate) struct Cluster {
    pub(crate) id: NodeId,
    pub(crate) event_log: EventLog,
    pub(crate) counts: Counts,
    secret: String,
    node_list: Mutex<NodeList>,
    /// Each node's last figures, and when they came.
    figures: Mutex<HashMap<NodeId, (Sample, Instant)>>,
    /// Where players have been able to reach a node. Pages that came from there may still be open.
    urls: Mutex<Vec<String>>,
    is_draining: AtomicBool,
    is_over: watch::Sender<bool>,
    reservations: reservations::Reservations,
    expected: handover::Expected,
    jobs: UnboundedSender<Job>,
    clients: mpsc::Sender<Option<relay::RelayedClient>>,
    /// In a simulation, this takes the place of sockets.
    simulated: Option<Arc<simulation::Network>>,
}

#[derive(Default)]
pub(crate) struct Counts {
    pub(crate) relayed: AtomicU64,
    pub(crate) handovers: AtomicU64,
    pub(crate) failed_handovers: AtomicU64,
}

/// What the threads of a node need.
pub(crate) struct Workers {
    runtime: Runtime,
    broker: Option<async_nats::Client>,
    listener: TcpListener,
    jobs: UnboundedReceiver<Job>,
    clients: RelayedClients,
}

/// A server that is known to be a node.
#[derive(Clone)]
struct Member {
    shared: Arc<Shared>,
    cluster: Arc<Cluster>,
}

impl Membership {
    pub(crate) fn join(&self) -> Result<(Store, Cluster, Workers), holm_store::Error> {
        let unable = |error: io::Error| holm_store::Error::Database(error.to_string());
        let (runtime, listener) = (new_runtime().map_err(unable)?, self.listener.try_clone().map_err(unable)?);
        let broker = self.broker.as_ref().map(|it| runtime.block_on(it.connect())).transpose().map_err(unable)?;
        let store = Store::join(&self.database, &self.applicant)?;
        let (cluster, jobs, clients) = Cluster::new(&store, broker.is_some(), None)?;
        Ok((store, cluster, Workers { runtime, broker, listener, jobs, clients }))
    }
}

impl Workers {
    /// They run until [`Cluster::stop`].
    pub(crate) fn start(self, shared: &Arc<Shared>, cluster: &Arc<Cluster>, threads: Threads<'_, '_>) {
        let Self { runtime, broker, listener, mut jobs, clients } = self;
        let member = Member { shared: Arc::clone(shared), cluster: Arc::clone(cluster) };
        let [for_node_list, for_relay] = [(); 2].map(|()| member.clone());
        threads.spawn("roll", move || for_node_list.renew_regularly());
        threads.spawn("relay", move || for_relay.relay(&clients));
        threads.spawn("cluster", move || {
            let start_jobs = async {
                while let Some(job) = jobs.recv().await {
                    tokio::spawn(job(member.clone()));
                }
            };
            let mut is_over = member.cluster.is_over.subscribe();
            runtime.block_on(async {
                tokio::select! {
                    result = member.answer_calls(listener) => result,
                    result = member.exchange_news(broker) => result,
                    () = start_jobs => Ok(()),
                    _ = is_over.wait_for(|it| *it) => Ok(()),
                }
            })
        });
    }
}

impl Cluster {
    fn new(
        store: &Store,
        has_broker: bool,
        simulated: Option<Arc<simulation::Network>>,
    ) -> Result<(Self, UnboundedReceiver<Job>, RelayedClients), holm_store::Error> {
        let node_lease = store.node_lease().ok_or(holm_store::Error::Deposed)?;
        let (jobs, clients) = (unbounded_channel(), mpsc::channel());
        let cluster = Self {
            id: node_lease.node,
            event_log: EventLog::new(has_broker),
            counts: Counts::default(),
            secret: node_lease.secret.clone(),
            node_list: Mutex::default(),
            figures: Mutex::default(),
            urls: Mutex::default(),
            is_draining: false.into(),
            is_over: watch::Sender::new(false),
            reservations: Default::default(),
            expected: Default::default(),
            jobs: jobs.0,
            clients: clients.0,
            simulated,
        };
        cluster.replace_node_list(node_lease.renew(0, false)?);
        Ok((cluster, jobs.1, clients.1))
    }

    pub(crate) fn stop_relaying(&self) {
        self.clients.send(None).ok();
    }

    pub(crate) fn stop(&self) {
        self.is_over.send_replace(true);
        self.stop_relaying();
    }

    pub(crate) fn is_draining(&self) -> bool {
        self.is_draining.load(Relaxed)
    }

    pub(crate) fn node_list(&self) -> NodeList {
        lock(&self.node_list).clone()
    }

    fn spawn<Work: Future<Output = ()> + Send + 'static>(&self, job: impl FnOnce(Member) -> Work + Send + 'static) {
        self.jobs.send(Box::new(|member| Box::pin(job(member)))).ok();
    }
}

impl Member {
    /// For work that waits for the database. None if the node is stopping.
    async fn run_blocking<T: Send + 'static>(&self, work: impl FnOnce(&Self) -> T + Send + 'static) -> Option<T> {
        if self.cluster.simulated.is_some() {
            return Some(work(self));
        }
        let member = self.clone();
        tokio::task::spawn_blocking(move || work(&member)).await.ok()
    }
}
