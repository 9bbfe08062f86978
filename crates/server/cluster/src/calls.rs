//! What one node asks of another directly, over their link.

use std::time::Duration;

use holm_instance::{Services, Status};
use holm_protocol::{decode, encode};
use holm_store::NodeId;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::sync::oneshot;
use tokio::time::timeout;

use crate::handover::Handover;
use crate::placement::Request;
use crate::{Member, link};

/// How long another node has to answer.
pub(crate) const PATIENCE: Duration = Duration::from_secs(3);

#[derive(Serialize, Deserialize)]
pub(crate) enum Call {
    Reserve(Request),
    Cancel { ticket: String },
    Take(Box<Handover>),
    Status { surveyed: Option<u64> },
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

    pub(crate) async fn reply(&self, call: Call) -> Vec<u8> {
        match call {
            Call::Reserve(request) => encode(&self.reserve_for_another(request).await),
            Call::Cancel { ticket } => encode(&drop(self.cluster.reservations.redeem(&ticket))),
            Call::Take(handover) => encode(&self.run_blocking(|member| member.take(*handover)).await.flatten()),
            Call::Status { surveyed } => {
                let Services { instances, store, script_log, .. } = &*self.services;
                encode(&Status::of(instances, store, script_log, surveyed).await)
            }
        }
    }
}
