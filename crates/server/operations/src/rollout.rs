//! Leads an update of the world on every node, for the admin page or for `holm update`.

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use holm_common::clock::Clock;
use holm_store::{LeaseSet, NodeId, Store, UpdateRequest};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::task::spawn_blocking;
use tokio::time::sleep;

use crate::peers::Peers;
use crate::updates::{UpdateProgress, UpdateStep, Updates};

const LOOK_FOR_REQUESTS_EVERY: Duration = Duration::from_secs(1);
const ASK_NODES_EVERY: Duration = Duration::from_millis(100);
const LOADING_PATIENCE: Duration = Duration::from_secs(600);
/// A node that has not answered for this long fails the update.
const SILENCE_PATIENCE: Duration = Duration::from_secs(10);
/// The command has this long to read its answer.
const ANSWER_SECONDS: i64 = 60;
const UNCHANGED: &str = "Nothing has been changed.";

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct UpdateOptions {
    goes_back: bool,
    restarts_matches: bool,
    /// The version that the server's folder must have.
    version: Option<String>,
}

impl UpdateOptions {
    /// What the moderation log calls it.
    pub fn action_name(&self) -> &'static str {
        if self.goes_back { "go back" } else { "update" }
    }
}

pub struct Rollout {
    updates: Arc<Updates>,
    peers: Arc<dyn Peers>,
    store: Arc<Store>,
    clock: Clock,
    /// It is held by the update that this node is leading.
    leading: tokio::sync::Mutex<()>,
}

impl Rollout {
    pub fn new(updates: Arc<Updates>, peers: Arc<dyn Peers>, store: Arc<Store>, clock: Clock) -> Self {
        Self { updates, peers, store, clock, leading: Default::default() }
    }

    /// Returns what was done, or why nothing was.
    pub async fn run(&self, options: UpdateOptions) -> Result<String, String> {
        let busy = || format!("Another update is in progress. {UNCHANGED}");
        let _alone = self.leading.try_lock().map_err(|_| busy())?;
        let (store, mut lease_set) = (&self.store, LeaseSet::new(&self.store));
        let claimed =
            spawn_blocking(move || lease_set.claim(["update".into()]).map(|holder| (holder, lease_set))).await;
        let (holder, _lease) =
            claimed.map_err(|error| error.to_string())?.map_err(|error| format!("{UNCHANGED} {error}."))?;
        if holder.is_some() {
            return Err(busy());
        }
        let id = store.new_id();
        let (version, is_new) = match self.prepare(id, &options).await {
            Ok(prepared) => prepared,
            Err(why) => {
                self.ask_all(UpdateStep::Cancel { id }).await;
                return Err(format!("{UNCHANGED} {why}"));
            }
        };
        let switched = self.ask_all(UpdateStep::Switch { id, restarts_matches: options.restarts_matches }).await;
        if let Some((node, _)) = switched.iter().find(|(_, it)| !matches!(it, Some(UpdateProgress::Done))) {
            return Err(format!("{} may not have switched to version {version}. Update again.", self.name_of(*node)));
        }
        let matches = match (options.restarts_matches, is_new) {
            (true, _) => " Any matches on an earlier version have been restarted.",
            (false, true) => " Matches in progress finish on theirs.",
            (false, false) => "",
        };
        let done = match (is_new, options.goes_back) {
            (false, _) => format!("The world is at version {version} already."),
            (true, false) => format!("The world is now at version {version}."),
            (true, true) => {
                format!(
                    "The world is back at version {version}. Put its files back too, since a restart reads the folder."
                )
            }
        };
        Ok(done + matches)
    }

    /// Returns the version that every node is ready to switch to, and whether it is new to any.
    async fn prepare(&self, id: u64, options: &UpdateOptions) -> Result<(String, bool), String> {
        let (began, mut last_complete) = (Instant::now(), Instant::now());
        loop {
            let answers = self.ask_all(UpdateStep::Prepare { id, goes_back: options.goes_back }).await;
            if answers.iter().all(|(_, progress)| progress.is_some()) {
                last_complete = Instant::now();
            }
            let mut ready = Vec::new();
            for (node, progress) in &answers {
                let name = self.name_of(*node);
                match progress {
                    Some(UpdateProgress::Ready { version, is_new }) => ready.push((name, version, *is_new)),
                    Some(UpdateProgress::Failed(why)) if answers.len() == 1 => return Err(why.clone()),
                    Some(UpdateProgress::Failed(why)) => return Err(format!("{name} refused. {why}")),
                    None if last_complete.elapsed() > SILENCE_PATIENCE => {
                        return Err(format!("{name} does not answer."));
                    }
                    _ if began.elapsed() > LOADING_PATIENCE => return Err(format!("{name} took too long to load it.")),
                    _ => {}
                }
            }
            if let Some((first, version, _)) = ready.first().filter(|_| ready.len() == answers.len()) {
                if let Some((other, theirs, _)) = ready.iter().find(|(_, other, _)| other != version) {
                    return Err(format!(
                        "The nodes have different files. {first} has version {version}. {other} has {theirs}."
                    ));
                } else if let Some(wanted) = options.version.as_ref().filter(|wanted| wanted != version) {
                    return Err(format!(
                        "The folder that the server was started with has version {version}, not {wanted}. Copy the new files there."
                    ));
                }
                return Ok(((*version).clone(), ready.iter().any(|(.., is_new)| *is_new)));
            }
            sleep(ASK_NODES_EVERY).await;
        }
    }

    /// Has every node that is not stopping take a step. A node that does not answer has no progress.
    async fn ask_all(&self, step: UpdateStep) -> Vec<(NodeId, Option<UpdateProgress>)> {
        let (here, answers) = (self.store.node(), self.peers.update(step).await.unwrap_or_default());
        let others = self.peers.nodes().into_iter().filter(|(node, _)| node.id != here && !node.is_draining);
        let answer_of = |node| (node, answers.iter().find(|(id, _)| *id == node).map(|(_, progress)| progress.clone()));
        [(here, Some(self.updates.take(step)))].into_iter().chain(others.map(|(node, _)| answer_of(node.id))).collect()
    }

    fn name_of(&self, id: NodeId) -> String {
        let node = self.peers.nodes().into_iter().find(|(node, _)| node.id == id);
        node.map_or("The server".into(), |(node, _)| format!("The node `{}`", node.name))
    }

    /// Describes the versions, in the shape of `Versions` in `web/src/admin/api.ts`.
    pub async fn describe(&self) -> Value {
        if !self.updates.has_folder() {
            return Value::Null;
        }
        let (own, others) = (self.updates.versions(), self.peers.versions().await.unwrap_or_default());
        json!({
            "current": own.current,
            "previous": own.previous,
            "outdated": own.outdated + others.iter().map(|(_, versions)| versions.outdated).sum::<usize>(),
            "differingNodes": others.iter().filter(|(_, versions)| versions.current != own.current).count(),
        })
    }

    /// Carries out the requests that `holm update` leaves in the saved data. In a cluster, the oldest node does so.
    pub async fn answer_commands(&self) -> io::Result<()> {
        let (store, now) = (&self.store, || self.clock.time(Instant::now()));
        loop {
            sleep(LOOK_FOR_REQUESTS_EVERY).await;
            let oldest = self.peers.nodes().into_iter().find(|(node, _)| !node.is_draining);
            if oldest.is_some_and(|(node, _)| node.id != store.node()) {
                continue;
            }
            let (reader, time) = (Arc::clone(store), now());
            let read = spawn_blocking(move || reader.get::<UpdateRequest>(UpdateRequest::KEY, time)).await;
            let Ok(Ok(Some(mut request @ UpdateRequest { is_taken: false, .. }))) = read else { continue };
            (request.is_taken, request.expires) = (true, now() + LOADING_PATIENCE.as_secs() as i64 + ANSWER_SECONDS);
            store.put(UpdateRequest::KEY, &request);
            let UpdateRequest { goes_back, restarts_matches, ref version, .. } = request;
            let options = UpdateOptions { goes_back, restarts_matches, version: version.clone() };
            let (action, answer) = (options.action_name(), self.run(options).await);
            if answer.is_ok() {
                holm_accounts::audit::log_command(store, action, None, now());
            }
            store.put(
                UpdateRequest::KEY,
                &UpdateRequest { answer: Some(answer), expires: now() + ANSWER_SECONDS, ..request },
            );
        }
    }
}
