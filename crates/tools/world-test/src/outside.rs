//! What stands in for other services in a test.

use std::sync::Arc;

use holm_server::{Secrets, Simulation, StandIns};
use holm_world::World;
use serde_json::{Value, json};
use tokio::sync::oneshot::{self, error::TryRecvError};

use crate::messages::OutsideRequest;

#[derive(Default)]
pub(crate) struct TestOutside {
    pub(crate) stand_ins: Arc<StandIns>,
    webhook_calls: Vec<oneshot::Receiver<bool>>,
}

impl TestOutside {
    /// Tests never have the real secrets, which a failure would print.
    pub(crate) fn secrets(world: &World) -> Secrets {
        world.catalogue.secrets.iter().map(|name| (name.clone(), format!("test-{name}"))).collect()
    }

    pub(crate) fn answer(&mut self, server: &Simulation, request: OutsideRequest) -> Value {
        match request {
            OutsideRequest::Reply(start, reply) => json!(self.stand_ins.add(start, reply)),
            OutsideRequest::Requests => json!(self.stand_ins.requests()),
            OutsideRequest::Webhook { name, id, body } => {
                self.webhook_calls.push(server.call_webhook(&name, id, body));
                (self.webhook_calls.len() - 1).into()
            }
            OutsideRequest::Delivered(call) => {
                match self.webhook_calls.get_mut(call).map(oneshot::Receiver::try_recv) {
                    Some(Err(TryRecvError::Empty)) => Value::Null,
                    result => (result == Some(Ok(true))).into(),
                }
            }
        }
    }
}
