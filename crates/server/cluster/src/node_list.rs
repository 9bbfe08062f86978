//! Which nodes there are: this one's lease, the loss of others, and leaving in good order.

use std::io;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use holm_common::{clock, secrets};
use holm_documents::has_saved;
use holm_instance::{Placement, Sample, Services};
use holm_social::{PlayerMessage, RULES};
use holm_store::{NodeId, NodeList, RENEW_EVERY};
use holm_world::World;
use sha2::{Digest, Sha256};

use crate::{Cluster, Member};

const DRAIN_PATIENCE: Duration = Duration::from_secs(10);
const DRAIN_ROUND: Duration = Duration::from_millis(100);
/// A node's figures are ignored once they are older than this.
const FRESH_FIGURES: Duration = Duration::from_secs(3);
const MOST_URLS: usize = 256;

/// Returns a hash that is short enough to read out.
pub fn fingerprint(bytes: &[u8]) -> String {
    secrets::hexadecimal(&Sha256::digest(bytes)[..6])
}

/// Returns the `world` of a node's `NodeInfo`.
pub fn describe_world(world: &World, needs_invitation: bool) -> String {
    format!("“{}”{} ({})", world.name, if needs_invitation { " by invitation" } else { "" }, world.version)
}

impl Member {
    /// Fails with [`holm_store::Error::Deposed`] if the others have given this node up.
    pub(crate) fn renew_regularly(&self) -> io::Result<()> {
        while !*self.cluster.is_over.borrow() {
            self.renew()?;
            std::thread::sleep(RENEW_EVERY);
        }
        Ok(())
    }

    pub(crate) fn renew(&self) -> io::Result<()> {
        let Self { services, cluster, .. } = self;
        self.announce_world();
        let load = services.instances.load();
        match services.store.node_lease().map(|node_lease| node_lease.renew(load, cluster.is_draining())) {
            Some(Ok(node_list)) => {
                self.update_nodes(node_list);
                // The rules are read again, in case the event that announced a change was missed.
                if let Ok(Some(rules)) = services.store.get(RULES, 0) {
                    services.social.rules.adopt(rules);
                }
            }
            Some(Err(error @ holm_store::Error::Deposed)) => return Err(io::Error::other(error)),
            Some(Err(error)) => tracing::debug!(%error, "cannot renew the lease"),
            None => {}
        }
        self.forget_strays();
        Ok(())
    }

    /// After an update, nodes that join are compared with the new version.
    fn announce_world(&self) {
        let Services { world, accounts, store, .. } = &*self.services;
        let (world, mut described) =
            (describe_world(&world.current(), accounts.must_stay_closed), self.cluster.described_world.lock());
        if *described != world && store.node_lease().is_some_and(|node_lease| node_lease.set_world(&world).is_ok()) {
            *described = world;
        }
    }

    fn update_nodes(&self, node_list: NodeList) {
        let Self { services, cluster, .. } = self;
        let before = cluster.replace_node_list(node_list.clone());
        for node in node_list.nodes.iter().filter(|node| before.find(node.id).is_none()) {
            tracing::info!(node = node.name, "a node has joined");
        }
        for node in before.nodes.iter().filter(|node| node_list.is_gone(node.id)) {
            tracing::info!(node = node.name, "a node has gone");
            // The node may have saved a change, and died before announcing it.
            services.documents.invalidate_all();
        }
        cluster.figures.lock().retain(|node, _| !node_list.is_gone(*node));
        services.social.directory.forget_nodes(|node| node_list.is_gone(node));
    }

    fn forget_strays(&self) {
        self.cancel_stale_reservations();
        self.drop_late_arrivals();
    }
}

impl Cluster {
    /// Replaces the list of nodes, and returns the previous list.
    pub(crate) fn replace_node_list(&self, node_list: NodeList) -> NodeList {
        let mut urls = self.urls.lock();
        urls.retain(|url| node_list.nodes.iter().all(|node| node.url != *url));
        urls.splice(..0, node_list.nodes.iter().map(|node| node.url.clone()));
        urls.truncate(MOST_URLS);
        std::mem::replace(&mut self.node_list.lock(), node_list)
    }

    pub(crate) fn figures_of(&self, node: NodeId) -> Option<Sample> {
        self.figures
            .lock()
            .get(&node)
            .filter(|(_, came)| clock::now() - *came < FRESH_FIGURES)
            .map(|(it, _)| it.clone())
    }

    /// Returns the least loaded node that is not draining. Its load is counted one higher until its next figure arrives.
    pub(crate) fn least_loaded(&self, own_load: u64) -> Option<NodeId> {
        let mut node_list = self.node_list.lock();
        for own in node_list.nodes.iter_mut().filter(|node| node.id == self.id) {
            (own.load, own.is_draining) = (own_load, self.is_draining());
        }
        let staying = node_list.nodes.iter_mut().filter(|node| !node.is_draining);
        let node = staying.min_by_key(|node| (node.load, node.id != self.id))?;
        node.load += 1;
        Some(node.id)
    }

    /// Moves every player to another node, if there is one.
    pub async fn drain(&self, services: &Services) {
        self.is_draining.store(true, Relaxed);
        // This waits for any launch in progress, whose instance would otherwise keep its lease.
        drop(self.reservations.launching.lock());
        // An instance's lease guards no data, so its successor may start while its players are still leaving.
        services.instances.release_leases();
        let began = clock::now();
        has_saved(&services.store).await;
        while clock::now() - began < DRAIN_PATIENCE && self.least_loaded(0).is_some() {
            let here = services.social.directory.ids_here();
            if here.is_empty() {
                return tracing::info!("drained");
            }
            for person in here {
                services.social.directory.send(person, PlayerMessage::Migrate);
            }
            tokio::time::sleep(DRAIN_ROUND).await;
        }
    }
}
