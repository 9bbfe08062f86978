//! What `/admin` is told of one node.

use std::time::Duration;

use holm_instance::{InstanceMessage, InstanceRegistry, PlayerPosition, ScriptLog};
use holm_store::Store;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::sync::oneshot;

const SURVEY_PATIENCE: Duration = Duration::from_millis(800);

#[derive(Serialize, Deserialize)]
pub struct Status {
    pub instances: Vec<Running>,
    pub failures: Vec<Failed>,
    pub trouble: Option<String>,
    pub unsaved_rows: usize,
    /// The players' positions in the surveyed instance. The list is empty unless that instance is on this node.
    pub sightings: Vec<PlayerPosition>,
}

#[derive(Serialize, Deserialize)]
pub struct Running {
    pub number: u64,
    pub map: String,
    pub players: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Failed {
    map: String,
    text: String,
    count: u64,
}

impl Status {
    pub async fn of(
        instances: &InstanceRegistry,
        store: &Store,
        script_log: &Mutex<ScriptLog>,
        surveyed: Option<u64>,
    ) -> Self {
        let (instances, (answer, answered)) = (instances.list(), oneshot::channel());
        match instances.iter().find(|it| Some(it.number) == surveyed) {
            Some(instance) => instance.send(InstanceMessage::ListPositions(answer)),
            None => drop(answer),
        }
        let sightings = tokio::time::timeout(SURVEY_PATIENCE, answered).await.ok().and_then(Result::ok);
        let running = instances.iter().map(|it| Running {
            number: it.number,
            map: it.map.clone(),
            players: it.metrics.lock().players,
        });
        let (health, log) = (store.health(), script_log.lock());
        let failures = log.failures.iter().rev();
        Self {
            instances: running.collect(),
            failures: failures
                .map(|it| Failed { map: it.map.clone(), text: it.failure.to_string(), count: it.count })
                .collect(),
            trouble: health.trouble,
            unsaved_rows: health.unsaved_rows,
            sightings: sightings.unwrap_or_default(),
        }
    }
}
