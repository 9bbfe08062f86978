//! This server as one node among several.
//!
//! PostgreSQL decides who has what: each player, instance and shared document is leased by one node. NATS only carries
//! events, so nothing that is saved depends on it. A page keeps its connection to the node that it came to, which relays
//! it to the node that runs its map, over the one encrypted link that those two nodes share.
//!
//! The rest of the server sees this crate only through four traits, which a single server has a local form of or does without:
//! `Placement`, `EventBus`, `Peers` and `VoiceRelay`. Leases belong to the store, where every claim of a single server succeeds.

mod assets;
mod broker;
mod calls;
mod events;
mod handover;
mod link;
mod matches;
mod node_list;
mod peers;
mod placement;
mod redirect;
mod relay;
mod relayed;
mod simulation;
mod stream;

use std::collections::HashMap;
use std::io;
use std::net::TcpListener;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};

use holm_common::{Events, Threads, new_runtime};
use holm_instance::{MatchPacer, Sample, Services};
use holm_operations::Updates;
use holm_store::{Address, NodeId, NodeInfo, NodeList, Store};
use parking_lot::Mutex;
use tokio::runtime::Runtime;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::sync::watch;

pub use crate::broker::Broker;
use crate::link::{NodeLinks, NodeTls};
pub use crate::node_list::{describe_world, fingerprint};
pub use crate::simulation::{Network, SimulatedMember};
use crate::stream::EventLog;

/// The links stay this much longer than the maps, to deliver their disconnect messages.
const LAST_FRAMES: Duration = Duration::from_millis(100);

/// All that it takes to join a cluster, and to join it again.
pub struct Membership {
    pub database: Address,
    pub broker: Option<Broker>,
    /// Accepts calls from other nodes.
    pub listener: TcpListener,
    pub applicant: NodeInfo,
}

type Job = Box<dyn FnOnce(Member) -> Pin<Box<dyn Future<Output = ()> + Send>> + Send>;

pub struct Cluster {
    id: NodeId,
    event_log: EventLog,
    counts: Counts,
    secret: String,
    links: NodeLinks,
    node_list: Mutex<NodeList>,
    /// Each node's last figures, and when they came.
    figures: Mutex<HashMap<NodeId, (Sample, Instant)>>,
    /// The URLs at which players have been able to reach any node. Pages that were served from those may still be open.
    urls: Mutex<Vec<String>>,
    /// What the database was last told that this node serves.
    described_world: Mutex<String>,
    is_draining: AtomicBool,
    is_over: watch::Sender<bool>,
    reservations: placement::Reservations,
    expected: handover::Expected,
    /// It paces this node's asking for matches.
    request_pacer: MatchPacer,
    /// It paces this node's forming of matches.
    forming_pacer: MatchPacer,
    jobs: UnboundedSender<Job>,
    /// In a simulation, this takes the place of sockets.
    simulated: Option<Arc<simulation::Network>>,
}

#[derive(Default)]
struct Counts {
    relayed: AtomicU64,
    handovers: AtomicU64,
    failed_handovers: AtomicU64,
}

/// What the threads of a node need.
pub struct NodeThreads {
    pub cluster: Arc<Cluster>,
    runtime: Runtime,
    broker: Option<async_nats::Client>,
    listener: TcpListener,
    jobs: UnboundedReceiver<Job>,
}

/// A server that is known to be a node.
#[derive(Clone)]
struct Member {
    services: Arc<Services>,
    updates: Arc<Updates>,
    cluster: Arc<Cluster>,
}

impl Membership {
    pub fn join(&self) -> Result<(Store, NodeThreads), holm_store::Error> {
        let unable = |error: io::Error| holm_store::Error::Database(error.to_string());
        let (runtime, listener) = (new_runtime().map_err(unable)?, self.listener.try_clone().map_err(unable)?);
        let broker = self.broker.as_ref().map(|it| runtime.block_on(it.connect())).transpose().map_err(unable)?;
        let store = Store::join(&self.database, &self.applicant)?;
        let (cluster, jobs) = Cluster::new(&store, broker.is_some(), None)?;
        Ok((store, NodeThreads { cluster, runtime, broker, listener, jobs }))
    }
}

impl NodeThreads {
    /// Starts the node's threads, which run until [`Cluster::stop`].
    pub fn start(self, services: &Arc<Services>, updates: &Arc<Updates>, threads: Threads<'_, '_>) {
        let Self { cluster, runtime, broker, listener, mut jobs } = self;
        let member = Member { services: Arc::clone(services), updates: Arc::clone(updates), cluster };
        let for_node_list = member.clone();
        threads.spawn("node-list", move || for_node_list.renew_regularly());
        threads.spawn("cluster", move || {
            let start_jobs = async {
                while let Some(job) = jobs.recv().await {
                    tokio::spawn(job(member.clone()));
                }
            };
            let mut is_over = member.cluster.is_over.subscribe();
            runtime.block_on(async {
                tokio::select! {
                    result = member.accept_links(listener) => result,
                    result = member.exchange_events(broker) => result,
                    () = start_jobs => Ok(()),
                    _ = async { is_over.wait_for(|it| *it).await.is_ok() } => {
                        if !member.cluster.links.is_empty() {
                            tokio::time::sleep(LAST_FRAMES).await;
                        }
                        Ok(())
                    }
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
    ) -> Result<(Arc<Self>, UnboundedReceiver<Job>), holm_store::Error> {
        let node_lease = store.node_lease().ok_or(holm_store::Error::Deposed)?;
        let (jobs, tls) = (unbounded_channel(), NodeTls::new(&node_lease.secret, node_lease.node));
        let cluster = Self {
            id: node_lease.node,
            event_log: EventLog::new(has_broker),
            counts: Counts::default(),
            secret: node_lease.secret.clone(),
            links: NodeLinks::new(tls.map_err(|error| holm_store::Error::Database(error.to_string()))?),
            node_list: Mutex::default(),
            figures: Mutex::default(),
            urls: Mutex::default(),
            described_world: Mutex::default(),
            is_draining: false.into(),
            is_over: watch::Sender::new(false),
            reservations: Default::default(),
            expected: Default::default(),
            request_pacer: MatchPacer::default(),
            forming_pacer: MatchPacer::default(),
            jobs: jobs.0,
            simulated,
        };
        cluster.replace_node_list(node_lease.renew(0, false)?);
        Ok((cluster.into(), jobs.1))
    }

    pub fn stop(&self) {
        self.is_over.send_replace(true);
    }

    pub fn events(&self) -> Events {
        Events::new(self.event_log.clone())
    }

    pub(crate) fn node_list(&self) -> NodeList {
        self.node_list.lock().clone()
    }

    fn spawn<Work: Future<Output = ()> + Send + 'static>(&self, job: impl FnOnce(Member) -> Work + Send + 'static) {
        self.jobs.send(Box::new(|member| Box::pin(job(member)))).ok();
    }
}

impl Member {
    /// Runs work that waits for the database. Returns none if the node is stopping.
    async fn run_blocking<T: Send + 'static>(&self, work: impl FnOnce(&Self) -> T + Send + 'static) -> Option<T> {
        if self.cluster.simulated.is_some() {
            return Some(work(self));
        }
        let member = self.clone();
        tokio::task::spawn_blocking(move || work(&member)).await.ok()
    }
}
