//! What one node asks of another directly, over their link.

use std::time::Duration;

use holm_common::clock;
use holm_instance::{Assignment, PartyFrame, Services, VoiceRelay, WebhookCall};
use holm_operations::{Status, UpdateStep};
use holm_protocol::{decode, encode};
use holm_script::InstanceFilter;
use holm_store::NodeId;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::sync::oneshot;
use tokio::task::JoinSet;
use tokio::time::timeout;

use crate::handover::Handover;
use crate::placement::Request;
use crate::{Cluster, Member, link};

/// How long another node has to answer.
pub(crate) const PATIENCE: Duration = Duration::from_secs(3);
const SURVEY_PATIENCE: Duration = Duration::from_secs(1);

#[derive(Serialize, Deserialize)]
pub(crate) enum Call {
    Reserve(Request),
    Cancel { ticket: String },
    Take(Box<Handover>),
    Status { surveyed: Option<u64> },
    Instances(InstanceFilter),
    FormMatches,
    Queues,
    Assign(Vec<Assignment>),
    Webhook(WebhookCall),
    Voice(PartyFrame),
    Versions,
    Update(UpdateStep),
    Asset { url: String, piece: usize },
}

impl VoiceRelay for Cluster {
    fn send_voice(&self, node: NodeId, frame: PartyFrame) {
        self.spawn(async move |member| _ = member.ask::<()>(node, Call::Voice(frame)).await);
    }
}

impl Member {
    /// None if that node cannot be reached, or does not answer in time.
    pub(crate) async fn ask<Answer: DeserializeOwned>(&self, node: NodeId, call: Call) -> Option<Answer> {
        let exchange = async {
            if let Some(network) = &self.cluster.simulated {
                return network.call(node, &call).await;
            }
            let (caller, answer) = oneshot::channel();
            self.request(node, link::Request::Call(call.into(), caller)).ok()?;
            answer.await.ok()
        };
        decode(&timeout(PATIENCE, exchange).await.ok()??).ok()
    }

    /// Asks every other node at once. Those that do not answer within a second are left out.
    pub(crate) async fn ask_all<Answer: DeserializeOwned + Send + 'static>(
        &self,
        call: impl Fn() -> Call,
    ) -> Vec<(NodeId, Answer)> {
        let mut calls = JoinSet::new();
        for node in self.cluster.node_list().nodes.iter().map(|node| node.id).filter(|node| *node != self.cluster.id) {
            let (member, call) = (self.clone(), call());
            calls.spawn(async move { Some((node, timeout(SURVEY_PATIENCE, member.ask(node, call)).await.ok()??)) });
        }
        calls.join_all().await.into_iter().flatten().collect()
    }

    pub(crate) async fn reply(&self, call: Call) -> Vec<u8> {
        let Services { instances, store, script_log, world, party_voice, .. } = &*self.services;
        match call {
            Call::Reserve(request) => encode(&self.reserve_for_another(request).await),
            Call::Cancel { ticket } => encode(&drop(self.cluster.reservations.redeem(&ticket))),
            Call::Take(handover) => encode(&self.run_blocking(|member| member.take(*handover)).await.flatten()),
            Call::Status { surveyed } => encode(&Status::of(instances, store, script_log, surveyed).await),
            Call::Instances(filter) => encode(&instances.listings(&world.current(), &filter)),
            Call::FormMatches => encode(&self.start_matching()),
            Call::Queues => encode(&instances.queue_state(&world.current(), clock::now())),
            Call::Assign(assignments) => encode(&instances.queues.assign(assignments)),
            Call::Webhook(call) => encode(&self.deliver_here(call, None).await),
            Call::Voice(frame) => encode(&party_voice.deliver(&frame, clock::now())),
            Call::Versions => encode(&self.updates.versions()),
            Call::Update(step) => encode(&self.updates.take(step)),
            Call::Asset { url, piece } => encode(&self.read_piece(&url, piece)),
        }
    }
}
