//! What `/admin` shows of one node.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::host::{InstanceMessage, PlayerPosition};
use crate::lock;
use crate::shared::Shared;

const SURVEY_PATIENCE: Duration = Duration::from_millis(800);

#[derive(Serialize, Deserialize)]
pub(crate) struct Status {
    pub(crate) instances: Vec<Running>,
    pub(crate) failures: Vec<Failed>,
    pub(crate) trouble: Option<String>,
    pub(crate) unsaved_rows: usize,
    /// Empty unless the surveyed instance is this node's.
    pub(crate) sightings: Vec<PlayerPosition>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Running {
    pub(crate) number: u64,
    pub(crate) map: String,
    pub(crate) players: usize,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Failed {
    map: String,
    text: String,
    count: u64,
}

impl Status {
    pub(crate) async fn of(shared: &Shared, surveyed: Option<u64>) -> Self {
        let instances: Vec<_> = lock(&shared.directory).instances().cloned().collect();
        let (answer, answered) = tokio::sync::oneshot::channel();
        match instances.iter().find(|it| Some(it.number) == surveyed) {
            Some(instance) => instance.mail(InstanceMessage::ListPositions(answer)),
            None => drop(answer),
        }
        let sightings = tokio::time::timeout(SURVEY_PATIENCE, answered).await.ok().and_then(Result::ok);
        let running = instances.iter().map(|it| Running {
            number: it.number,
            map: it.map.clone(),
            players: lock(&it.metrics).players,
        });
        let (health, reports) = (shared.store.health(), lock(&shared.reports));
        let failures = reports.failures.iter().rev();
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
