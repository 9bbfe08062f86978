//! Takes a player from one node to another. Their lease moves in one statement, so they are never on both.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use holm_common::clock;
use holm_data::Key;
use holm_documents::has_saved;
use holm_instance::{Handoff, Placement, Session, SessionState, SpawnPoint, Transfer};
use holm_net::Link;
use holm_protocol::DisconnectReason;
use holm_social::Presence;
use holm_store::LeaseSet;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::calls::Call;
use crate::placement::RemoteReservation;
use crate::redirect::Redirect;
use crate::{Counts, Member};

/// How long a node waits for the link of a player whom it has taken.
const LINK_PATIENCE: Duration = Duration::from_secs(5);
/// How long a node keeps trying to learn whether an unanswered handover took place.
const DOUBT_PATIENCE: Duration = Duration::from_secs(20);
const DOUBT_PAUSE: Duration = Duration::from_millis(250);

#[derive(Serialize, Deserialize)]
pub(crate) struct Handover {
    ticket: String,
    /// The mark of the player's lease set, by which the receiving node takes their leases over.
    mark: u64,
    presence: Presence,
    state: SessionState,
    spawn_point: SpawnPoint,
}

/// The players whom this node has taken over, and whose links have yet to arrive, by ticket.
#[derive(Default)]
pub(crate) struct Expected(Mutex<BTreeMap<String, (Session, Transfer, Instant)>>);

enum Outcome {
    /// The other node has taken the player. The number is the turn of their new leases.
    Taken(u64),
    Kept,
    Unknown,
}

impl Handoff for RemoteReservation {
    fn hand_over(self: Box<Self>, mut session: Session, spawn_point: SpawnPoint, back: Option<Transfer>) {
        let mut reservation = *self;
        Arc::clone(&reservation.cluster).spawn(async move |member| {
            let (Member { services, cluster, .. }, node) = (&member, reservation.node);
            let outcome = member.offer(&mut session, &reservation, spawn_point).await;
            let Counts { handovers, failed_handovers, .. } = &cluster.counts;
            let count = if matches!(outcome, Outcome::Taken(_)) { handovers } else { failed_handovers };
            count.fetch_add(1, Relaxed);
            match (outcome, back) {
                (Outcome::Taken(turn), _) => {
                    session.pin = None;
                    services.social.directory.mark_moved(session.identity.id, node, turn);
                    let ticket = reservation.ticket.take().unwrap_or_default();
                    member.send_on(session.connection, 0, Redirect::Arrive { node, ticket }).await;
                }
                (Outcome::Kept, Some(back)) => {
                    tracing::warn!(name = session.identity.name, "a handover failed, so the player stays");
                    session.chat.notify("That map cannot be reached just now, so you are still here.");
                    back.complete(session, None, &services.social.directory);
                }
                _ => session.end(Some(DisconnectReason::Unavailable), &services.social),
            }
        });
    }
}

impl Member {
    async fn offer(&self, session: &mut Session, reservation: &RemoteReservation, spawn_point: SpawnPoint) -> Outcome {
        let (services, person) = (&self.services, session.identity.id);
        if !has_saved(&services.store).await {
            return Outcome::Kept;
        }
        let Some(((presence, mark), ticket)) =
            services.social.directory.handover_details(person).zip(reservation.ticket.clone())
        else {
            return Outcome::Unknown;
        };
        let handover = Handover { ticket, mark, presence, state: session.pack(&services.social.chat), spawn_point };
        if let Some(Some(turn)) = self.ask(reservation.node, Call::Take(handover.into())).await {
            return Outcome::Taken(turn);
        }
        // Whichever node takes the leases first has the player, so after this a late taker finds nothing.
        let (mut lease_set, began) = (LeaseSet::new(&services.store), clock::now());
        while clock::now() - began < DOUBT_PATIENCE {
            let Some(tried) = self.run_blocking(move |_| (lease_set.take_over(mark), lease_set)).await else { break };
            match tried {
                (Ok(true), taken) => {
                    services.social.directory.renew_lease_set(person, taken);
                    return Outcome::Kept;
                }
                (Ok(false), _) => break,
                (Err(_), unused) => lease_set = unused,
            }
            tokio::time::sleep(DOUBT_PAUSE).await;
        }
        Outcome::Unknown
    }

    /// Takes over a player from another node. Returns the turn of their new leases.
    pub(crate) fn take(&self, Handover { ticket, mark, presence, state, spawn_point }: Handover) -> Option<u64> {
        let (Self { services, cluster, .. }, now) = (self, clock::now());
        let reservation = cluster.reservations.redeem(&ticket).filter(|_| !cluster.is_draining())?;
        let mut lease_set = LeaseSet::new(&services.store);
        // Their party's data must be as new as they last saw it, even if the broker is away.
        services.documents.read_now(&Key::party(presence.party.0)).ok()?;
        lease_set.take_over(mark).ok().filter(|is_ours| *is_ours)?;
        let (turn, pin) = (lease_set.turn(), services.documents.pin(Key::player(presence.id)));
        let session = Session::unpack(state, &services.social.chat, pin, now);
        services.social.directory.adopt(presence, lease_set);
        cluster.expected.0.lock().insert(ticket, (session, Transfer::local(reservation, spawn_point, now), now));
        Some(turn)
    }

    pub(crate) fn receive(&self, ticket: &str, link: Link, is_relayed: bool) {
        let expected = self.cluster.expected.0.lock().remove(ticket);
        if let Some((mut session, transfer, _)) = expected {
            (session.connection.link, session.connection.is_relayed) = (link, is_relayed);
            transfer.complete(session, None, &self.services.social.directory);
        }
    }

    pub(crate) fn drop_late_arrivals(&self) {
        let is_late = |_: &String, (_, _, since): &mut (_, _, Instant)| clock::now() - *since > LINK_PATIENCE;
        let late: Vec<_> = self.cluster.expected.0.lock().extract_if(.., is_late).collect();
        for (_, (session, ..)) in late {
            session.end(None, &self.services.social);
        }
    }
}
