//! Takes a player from one node to another. Their lease moves in one statement, so they are never on both.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use holm_data::Key;
use holm_protocol::{Goodbye, Load};
use holm_store::LeaseSet;
use serde::{Deserialize, Serialize};

use super::calls::Call;
use super::relay::Redirect;
use super::{Cluster, Member, RemoteReservation};
use crate::accounts::{Credential, Permissions};
use crate::chat::Stamp;
use crate::connection::Connection;
use crate::directory::Presence;
use crate::link::Link;
use crate::transfer::{SpawnPoint, Transfer};
use crate::{clock, lock};

/// How long a node waits for the link of a player whom it has taken.
const LINK_PATIENCE: Duration = Duration::from_secs(5);
/// How long it is tried to learn whether a handover that got no answer has happened.
const DOUBT_PATIENCE: Duration = Duration::from_secs(20);
const DOUBT_PAUSE: Duration = Duration::from_millis(250);

/// All of a connection that goes with its player.
#[derive(Serialize, Deserialize)]
pub(crate) struct SessionState {
    pub(crate) avatar: Option<String>,
    pub(crate) permissions: Permissions,
    pub(crate) address: String,
    pub(crate) credential: Option<Credential>,
    pub(crate) tab: u32,
    pub(crate) is_confined: bool,
    pub(crate) health: Option<f32>,
    pub(crate) has_progress: bool,
    pub(crate) loaded: Option<Box<Load>>,
    pub(crate) notices: Vec<u8>,
    /// None if they have not yet entered the world.
    pub(crate) chat_had: Option<Vec<Stamp>>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Handover {
    ticket: String,
    /// That of their leases.
    mark: u64,
    presence: Presence,
    state: SessionState,
    spawn_point: SpawnPoint,
}

/// Those who have been taken, and whose link is on its way, by ticket.
#[derive(Default)]
pub(super) struct Expected(Mutex<BTreeMap<String, (Connection, Transfer, Instant)>>);

enum Outcome {
    /// With the turn of their new hold.
    Taken(u64),
    Kept,
    Unknown,
}

impl Cluster {
    /// If it fails they go `back`, and if they have nowhere to go back to, their page starts again.
    pub(crate) fn hand_over(
        &self,
        mut connection: Connection,
        mut seat: RemoteReservation,
        spawn_point: SpawnPoint,
        back: Option<Transfer>,
    ) {
        self.spawn(async move |member| {
            let (Member { shared, cluster }, person) = (&member, connection.person);
            let outcome = member.offer(&mut connection, &seat, spawn_point).await;
            let counts = &cluster.counts;
            if matches!(outcome, Outcome::Taken(_)) { &counts.handovers } else { &counts.failed_handovers }
                .fetch_add(1, Relaxed);
            match (outcome, back) {
                (Outcome::Taken(turn), _) => {
                    connection.pin = None;
                    lock(&shared.directory).mark_moved(person, seat.node, turn);
                    let (node, ticket) = (seat.node, seat.ticket.take().unwrap_or_default());
                    member.send_on(connection, Redirect::Arrive { node, ticket }).await;
                }
                (Outcome::Kept, Some(back)) => {
                    tracing::warn!(name = connection.name, "a handover failed, so the player stays");
                    connection.notify("That map cannot be reached just now, so you are still here.");
                    back.complete(connection, shared);
                }
                _ => connection.end(Some(Goodbye::Unavailable), shared),
            }
        });
    }
}

impl Member {
    async fn offer(&self, connection: &mut Connection, seat: &RemoteReservation, spawn_point: SpawnPoint) -> Outcome {
        let (shared, person) = (&self.shared, connection.person);
        if !shared.has_saved().await {
            return Outcome::Kept;
        }
        let Some(((presence, mark), ticket)) =
            lock(&shared.directory).handover_details(person).zip(seat.ticket.clone())
        else {
            return Outcome::Unknown;
        };
        let handover = Handover { ticket, mark, presence, state: connection.pack(&shared.chat), spawn_point };
        if let Some(Some(turn)) = self.ask(seat.node, &Call::Take(handover.into())).await {
            return Outcome::Taken(turn);
        }
        // Whichever node takes the leases first has the player, so after this a late taker finds nothing.
        let (mut lease_set, began) = (LeaseSet::new(&shared.store), clock::now());
        while clock::now() - began < DOUBT_PATIENCE {
            let Some(tried) = self.run_blocking(move |_| (lease_set.take_over(mark), lease_set)).await else { break };
            match tried {
                (Ok(true), taken) => {
                    lock(&shared.directory).renew_lease_set(person, taken);
                    return Outcome::Kept;
                }
                (Ok(false), _) => break,
                (Err(_), unused) => lease_set = unused,
            }
            tokio::time::sleep(DOUBT_PAUSE).await;
        }
        Outcome::Unknown
    }

    /// Returns the turn of their new hold.
    pub(super) fn take(&self, Handover { ticket, mark, presence, state, spawn_point }: Handover) -> Option<u64> {
        let (Self { shared, cluster }, now) = (self, clock::now());
        let reservation = cluster.reservations.redeem(&ticket).filter(|_| !cluster.is_draining())?;
        let mut lease_set = LeaseSet::new(&shared.store);
        // Their party's data must be as new as they last saw it, even if the broker is away.
        shared.documents.read_now(&Key::party(presence.party.0)).ok()?;
        lease_set.take_over(mark).ok().filter(|is_ours| *is_ours)?;
        let (turn, mut connection) = (lease_set.turn(), Connection::unpack(&presence, state, &shared.chat, now));
        connection.pin = Some(shared.documents.pin(Key::player(presence.id)));
        lock(&shared.directory).adopt(presence, lease_set);
        lock(&cluster.expected.0).insert(ticket, (connection, Transfer::with(reservation, spawn_point, now), now));
        Some(turn)
    }

    pub(super) fn receive(&self, ticket: &str, link: Box<dyn Link>, is_relayed: bool) {
        let expected = lock(&self.cluster.expected.0).remove(ticket);
        if let Some((mut connection, transfer, _)) = expected {
            (connection.link, connection.is_relayed) = (link, is_relayed);
            transfer.complete(connection, &self.shared);
        }
    }

    pub(super) fn drop_late_arrivals(&self) {
        let is_late = |_: &String, (_, _, since): &mut (_, _, Instant)| clock::now() - *since > LINK_PATIENCE;
        let late: Vec<_> = lock(&self.cluster.expected.0).extract_if(.., is_late).collect();
        late.into_iter().for_each(|(_, (connection, ..))| connection.end(None, &self.shared));
    }
}
