//! Forms matches for the whole cluster. The oldest node does it, from what the others tell it each time, so it can change at will.

use std::collections::BTreeMap;

use holm_common::clock;
use holm_instance::{Assignment, QueueState, Services, form_matches};
use holm_store::NodeId;

use crate::Member;
use crate::calls::Call;

impl Member {
    pub(crate) async fn ask_for_matches(&self) {
        let nodes = self.cluster.node_list().nodes;
        let oldest = nodes.iter().filter(|node| !node.is_draining).map(|node| node.id).min();
        if let Some(node) = oldest.filter(|node| *node != self.cluster.id)
            && self.ask::<()>(node, Call::FormMatches).await.is_some()
        {
            return;
        }
        // While that node does not answer, this one matches all whom it can reach.
        self.form_matches().await;
    }

    pub(crate) fn start_matching(&self) {
        self.cluster.spawn(async |member| member.form_matches().await);
    }

    async fn form_matches(&self) {
        if !self.cluster.forming_pacer.is_due(clock::now()) {
            return;
        }
        let (Services { instances, store, .. }, world) = (&*self.services, self.services.world.current());
        let others = self.ask_all::<QueueState>(|| Call::Queues).await;
        let mut state = instances.queue_state(&world, clock::now());
        for (_, other) in others {
            state.add(other);
        }
        let mut by_node: BTreeMap<NodeId, Vec<Assignment>> = BTreeMap::new();
        for assignment in form_matches(&world.catalogue.queues, state, || store.new_id()) {
            by_node.entry(NodeId::of(assignment.ticket)).or_default().push(assignment);
        }
        instances.queues.assign(by_node.remove(&self.cluster.id).unwrap_or_default());
        for (node, assignments) in by_node {
            self.cluster.spawn(async move |member| _ = member.ask::<()>(node, Call::Assign(assignments)).await);
        }
    }
}
