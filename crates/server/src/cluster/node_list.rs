//! Which nodes there are: this one's lease, the loss of others, and leaving in good order.

use std::collections::BTreeMap;
use std::io;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use holm_store::{NodeId, NodeList, RENEW_EVERY};
use sha2::{Digest, Sha256};

use super::{Cluster, Member};
use crate::host::PlayerMessage;
use crate::http::Sample;
use crate::rules::RULES;
use crate::shared::Shared;
use crate::{clock, lock, text};

const DRAIN_PATIENCE: Duration = Duration::from_secs(10);
const DRAIN_ROUND: Duration = Duration::from_millis(100);
/// A node whose last figures are older than this is not being heard.
const FRESH_FIGURES: Duration = Duration::from_secs(3);
const MOST_URLS: usize = 256;
/// So many are named to a page.
const MOST_SIBLINGS: usize = 8;

/// Short enough to read out, and differs if any name or byte does.
pub fn fingerprint(files: &BTreeMap<String, Vec<u8>>) -> String {
    let mut hash = Sha256::new();
    for part in files.iter().flat_map(|(name, bytes)| [name.as_bytes(), bytes]) {
        hash.update((part.len() as u64).to_le_bytes());
        hash.update(part);
    }
    text::hexadecimal(&hash.finalize()[..6])
}

impl Member {
    /// Fails with [`holm_store::Error::Deposed`] if the others have given this node up.
    pub(super) fn renew_regularly(&self) -> io::Result<()> {
        while !*self.cluster.is_over.borrow() {
            self.renew()?;
            std::thread::sleep(RENEW_EVERY);
        }
        Ok(())
    }

    pub(super) fn renew(&self) -> io::Result<()> {
        let Self { shared, cluster } = self;
        let load = lock(&shared.directory).load();
        match shared.store.node_lease().map(|node_lease| node_lease.renew(load, cluster.is_draining())) {
            Some(Ok(node_list)) => {
                self.update_nodes(node_list);
                // The news of a change may have been missed.
                if let Ok(Some(rules)) = shared.store.get(RULES, 0) {
                    shared.rules.adopt(rules);
                }
            }
            Some(Err(error @ holm_store::Error::Deposed)) => return Err(io::Error::other(error)),
            Some(Err(error)) => tracing::debug!(%error, "cannot renew the lease"),
            None => {}
        }
        self.forget_strays();
        Ok(())
    }

    fn update_nodes(&self, node_list: NodeList) {
        let Self { shared, cluster } = self;
        let before = cluster.replace_node_list(node_list.clone());
        for node in node_list.nodes.iter().filter(|node| before.find(node.id).is_none()) {
            tracing::info!(node = node.name, "a node has joined");
        }
        for node in before.nodes.iter().filter(|node| node_list.is_gone(node.id)) {
            tracing::info!(node = node.name, "a node has gone");
            // It may have saved a change, and not lived to tell of it.
            shared.documents.invalidate_all();
        }
        lock(&cluster.figures).retain(|node, _| !node_list.is_gone(*node));
        lock(&shared.directory).forget_nodes(|node| node_list.is_gone(node));
    }

    fn forget_strays(&self) {
        self.cancel_stale_reservations();
        self.drop_late_arrivals();
    }
}

impl Cluster {
    /// Returns the one before.
    pub(super) fn replace_node_list(&self, node_list: NodeList) -> NodeList {
        let mut urls = lock(&self.urls);
        urls.retain(|url| node_list.nodes.iter().all(|node| node.url != *url));
        urls.splice(..0, node_list.nodes.iter().map(|node| node.url.clone()));
        urls.truncate(MOST_URLS);
        std::mem::replace(&mut lock(&self.node_list), node_list)
    }

    /// Where a page can turn if this node goes. There are none if all are behind one address.
    pub(crate) fn siblings(&self) -> Vec<String> {
        let node_list = lock(&self.node_list);
        let own = node_list.find(self.id).map(|node| &node.url);
        let mut urls: Vec<_> =
            node_list.nodes.iter().map(|node| node.url.clone()).filter(|url| Some(url) != own).collect();
        urls.dedup();
        urls.truncate(MOST_SIBLINGS);
        urls
    }

    pub(crate) fn has_served(&self, origin: &str) -> bool {
        let is_at = |url: &String| url.to_lowercase().strip_prefix(origin).is_some_and(|path| path.starts_with('/'));
        lock(&self.urls).iter().any(is_at)
    }

    pub(crate) fn figures_of(&self, node: NodeId) -> Option<Sample> {
        lock(&self.figures)
            .get(&node)
            .filter(|(_, came)| clock::now() - *came < FRESH_FIGURES)
            .map(|(it, _)| it.clone())
    }

    /// Takes this node's figures, and returns those of all together.
    pub(crate) fn pool(&self, own: Sample) -> Sample {
        lock(&self.figures).insert(self.id, (own.clone(), clock::now()));
        let others = self.node_list().nodes.into_iter().filter(|node| node.id != self.id);
        others.filter_map(|node| self.figures_of(node.id)).fold(own, Sample::plus)
    }

    /// The one with the least load among those that are staying. It is taken to gain some, until its next figure comes.
    pub(super) fn least_loaded(&self, own_load: u64) -> Option<NodeId> {
        let mut node_list = lock(&self.node_list);
        for own in node_list.nodes.iter_mut().filter(|node| node.id == self.id) {
            (own.load, own.is_draining) = (own_load, self.is_draining());
        }
        let staying = node_list.nodes.iter_mut().filter(|node| !node.is_draining);
        let node = staying.min_by_key(|node| (node.load, node.id != self.id))?;
        node.load += 1;
        Some(node.id)
    }

    /// Moves every player to another node, if there is one.
    pub(crate) async fn drain(&self, shared: &Shared) {
        self.is_draining.store(true, Relaxed);
        // An instance's lease guards no data, so its successor may start while its players are still leaving.
        lock(&shared.directory).release_leases();
        let began = clock::now();
        shared.has_saved().await;
        while clock::now() - began < DRAIN_PATIENCE && self.least_loaded(0).is_some() {
            let here = lock(&shared.directory).ids_here();
            if here.is_empty() {
                return tracing::info!("drained");
            }
            here.into_iter().for_each(|person| shared.send(person, PlayerMessage::Migrate));
            tokio::time::sleep(DRAIN_ROUND).await;
        }
    }
}
