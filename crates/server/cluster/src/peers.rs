//! What the routes are told of the other nodes.

use std::sync::atomic::Ordering::Relaxed;

use holm_common::clock;
use holm_instance::{Placement, Sample};
use holm_operations::{ClusterCounts, Peers, Status, UpdateProgress, UpdateStep, WorldVersions};
use holm_store::{Node, NodeId};
use tokio::sync::oneshot;

use crate::calls::Call;
use crate::{Cluster, Counts};

/// A page is told of at most this many other nodes.
const MOST_SIBLINGS: usize = 8;

impl Peers for Cluster {
    fn is_cluster(&self) -> bool {
        true
    }

    fn is_leaving(&self) -> bool {
        self.is_draining()
    }

    fn sibling_urls(&self) -> Vec<String> {
        let node_list = self.node_list.lock();
        let own = node_list.find(self.id).map(|node| &node.url);
        let mut urls: Vec<_> =
            node_list.nodes.iter().map(|node| node.url.clone()).filter(|url| Some(url) != own).collect();
        urls.dedup();
        urls.truncate(MOST_SIBLINGS);
        urls
    }

    fn has_served(&self, origin: &str) -> bool {
        let is_at = |url: &String| url.to_lowercase().strip_prefix(origin).is_some_and(|path| path.starts_with('/'));
        self.urls.lock().iter().any(is_at)
    }

    fn pool(&self, own: Sample) -> Sample {
        self.figures.lock().insert(self.id, (own.clone(), clock::now()));
        let others = self.node_list().nodes.into_iter().filter(|node| node.id != self.id);
        others.filter_map(|node| self.figures_of(node.id)).fold(own, Sample::plus)
    }

    fn statuses(&self, surveyed: Option<u64>) -> oneshot::Receiver<Vec<(NodeId, Status)>> {
        let (answer, answered) = oneshot::channel();
        self.spawn(async move |member| _ = answer.send(member.ask_all(|| Call::Status { surveyed }).await));
        answered
    }

    fn versions(&self) -> oneshot::Receiver<Vec<(NodeId, WorldVersions)>> {
        let (answer, answered) = oneshot::channel();
        self.spawn(async move |member| _ = answer.send(member.ask_all(|| Call::Versions).await));
        answered
    }

    fn update(&self, step: UpdateStep) -> oneshot::Receiver<Vec<(NodeId, UpdateProgress)>> {
        let (answer, answered) = oneshot::channel();
        self.spawn(async move |member| _ = answer.send(member.ask_all(|| Call::Update(step)).await));
        answered
    }

    fn asset(&self, url: String) -> oneshot::Receiver<(String, Vec<u8>)> {
        let (answer, answered) = oneshot::channel();
        self.spawn(async move |member| _ = member.fetch_asset(url).await.map(|asset| answer.send(asset)));
        answered
    }

    fn nodes(&self) -> Vec<(Node, Option<Sample>)> {
        let with_figures = |node: Node| {
            let figures = self.figures_of(node.id);
            (node, figures)
        };
        self.node_list().nodes.into_iter().map(with_figures).collect()
    }

    fn counts(&self) -> Option<ClusterCounts> {
        let Counts { relayed, handovers, failed_handovers } = &self.counts;
        let [relayed, handovers, failed_handovers] = [relayed, handovers, failed_handovers].map(|it| it.load(Relaxed));
        Some(ClusterCounts { relayed, handovers, failed_handovers })
    }
}
