//! Greets each new connection, and looks after it while it loads its first map. Its thread also runs the jobs on accounts.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use holm_accounts::admission::{Admitted, Rejection};
use holm_accounts::{AccountTask, admission};
use holm_net::{CloseReason, Connection, ConnectionSet};
use holm_protocol::{ClientMessage, DisconnectReason, Hello, VERSION};
use holm_social::{AccountId, Location, Social};
use holm_store::NodeId;
use holm_store::{LastPlace, Time};
use holm_world::{World, same_name};

use crate::host::SEEN_SECONDS;
use crate::instance::InstanceMessage;
use crate::placement::{Found, MapChoice, NO_ROOM_WITH_FRIEND, PlacementRequest};
use crate::services::{LobbyMessage, Services};
use crate::session::{Identity, JoinRequest, Session, close};
use crate::transfer::{SpawnPoint, Transfer};

const GREETING_TIMEOUT: Duration = Duration::from_secs(20);
/// The pause between turns is short, since a client counts this wait as part of its first round trip.
const TURN: Duration = Duration::from_millis(3);
const TURNS_PER_CHECK: usize = 256;
/// This wait, and the attempts below, each last a little longer than a dead node's lease, but end before a page gives up.
const SEARCH_PATIENCE: Duration = Duration::from_millis(7500);
const MOST_JOIN_ATTEMPTS: u8 = 36;

enum Visitor {
    Greeting { connection: Connection, since: Instant },
    Searching { session: Session, search: u64, has_friend: bool },
    Loading { session: Session, transfer: Transfer },
}

pub struct Lobby {
    services: Arc<Services>,
    /// Tells whether a page's script, by its name, is that of this build.
    is_own_script: fn(&str) -> bool,
    visitors: ConnectionSet<Visitor>,
    readable: Vec<usize>,
    turns: usize,
    searches: u64,
}

impl Visitor {
    fn identity(&self) -> Option<&Identity> {
        match self {
            Self::Greeting { .. } => None,
            Self::Searching { session, .. } | Self::Loading { session, .. } => Some(&session.identity),
        }
    }

    fn end(self, reason: CloseReason, social: &Social) {
        match self {
            Self::Greeting { connection, .. } => close(connection, "", reason),
            Self::Searching { session, .. } | Self::Loading { session, .. } => session.end(reason, social),
        }
    }
}

impl AsMut<Connection> for Visitor {
    fn as_mut(&mut self) -> &mut Connection {
        match self {
            Self::Greeting { connection, .. } => connection,
            Self::Searching { session, .. } | Self::Loading { session, .. } => &mut session.connection,
        }
    }
}

impl Lobby {
    pub fn new(services: Arc<Services>, is_own_script: fn(&str) -> bool) -> Self {
        let (visitors, readable, turns, searches) = Default::default();
        Self { services, is_own_script, visitors, readable, turns, searches }
    }

    pub fn run(mut self, inbox: &Receiver<LobbyMessage>) {
        loop {
            let awaited = self.visitors.is_empty().then(|| inbox.recv().unwrap_or(LobbyMessage::Stop));
            if self.turn(awaited.into_iter().chain(inbox.try_iter()), Instant::now()).is_break() {
                return;
            }
            std::thread::sleep(TURN);
        }
    }

    pub fn turn(&mut self, messages: impl Iterator<Item = LobbyMessage>, now: Instant) -> ControlFlow<()> {
        for message in messages {
            match message {
                LobbyMessage::New(connection) => {
                    _ = self.add(Visitor::Greeting { connection: *connection, since: now })
                }
                LobbyMessage::Again(join) => self.greet(*join, now),
                LobbyMessage::Job(job) => job(&AccountTask::new(&self.services.accounts, now)),
                LobbyMessage::Placed(index, search, found) => self.end_search(index, search, found),
                LobbyMessage::Stop => {
                    for index in 0..self.visitors.span() {
                        self.end(index, Some(DisconnectReason::Stopping));
                    }
                    return ControlFlow::Break(());
                }
            }
        }
        self.visitors.wake_readable(&mut self.readable);
        for index in std::mem::take(&mut self.readable) {
            if let Err(reason) = self.read(index, now) {
                self.end(index, reason);
            }
        }
        self.turns += 1;
        for index in (self.turns % TURNS_PER_CHECK..self.visitors.span()).step_by(TURNS_PER_CHECK) {
            if let Err(reason) = self.check_timeouts(index, now) {
                self.end(index, reason);
            }
        }
        ControlFlow::Continue(())
    }

    fn add(&mut self, visitor: Visitor) -> Option<usize> {
        self.visitors
            .add(visitor)
            .map_err(|refused| refused.end(Some(DisconnectReason::Full), &self.services.social))
            .ok()
    }

    fn read(&mut self, index: usize, now: Instant) -> Result<(), CloseReason> {
        let Some(message) = self.visitors.listen(index, now)? else { return Ok(()) };
        match (message, self.visitors.remove(index)) {
            (ClientMessage::Hello(hello), Some(Visitor::Greeting { connection, .. })) => {
                self.greet(JoinRequest { connection, hello, attempts: 0 }, now);
            }
            (ClientMessage::Ready(ticket), Some(Visitor::Loading { mut session, transfer })) => {
                if session.finish_load(ticket) {
                    transfer.complete(session, None, &self.services.social.directory);
                } else {
                    let visitor = Visitor::Loading { session, transfer };
                    visitor.end(Some(DisconnectReason::Malformed), &self.services.social);
                }
            }
            (_, Some(visitor)) => visitor.end(Some(DisconnectReason::Malformed), &self.services.social),
            (_, None) => {}
        }
        Ok(())
    }

    /// Someone who is in a map already is handed to that map, so that no identity ever has two avatars.
    fn greet(&mut self, join: JoinRequest, now: Instant) {
        let services = Arc::clone(&self.services);
        let (task, world) = (AccountTask::new(&services.accounts, now), services.world.current());
        let identified = self.check_hello(&join.hello, &world).map_err(Rejection::from);
        let mut visitor =
            match identified.and_then(|()| admission::identify(&task, &join.hello, &join.connection.address)) {
                Ok(visitor) => visitor,
                Err(Rejection(disconnect, words)) => {
                    if let Some(words) = words {
                        join.connection.explain(&words);
                    }
                    return join.refuse(disconnect);
                }
            };
        match services.social.directory.locate(visitor.id()) {
            Some(Location::Instance(number)) => {
                return match services.instances.find(number) {
                    Some(instance) => {
                        instance.send(InstanceMessage::Reconnect(visitor.id(), join.into(), visitor.token()))
                    }
                    None => join.refuse(DisconnectReason::Unavailable),
                };
            }
            Some(Location::Between) => match self.find(visitor.id()) {
                Some((_, tab)) if join.hello.is_resuming && join.hello.tab != tab => {
                    return join.refuse(DisconnectReason::Replaced);
                }
                Some((index, _)) => self.end(index, Some(DisconnectReason::Replaced)),
                None => return self.refer(join, None),
            },
            None => {}
        }
        match admission::claim_player(&task, &mut visitor) {
            _ if services.placement.is_draining() => return join.refuse(DisconnectReason::Stopping),
            Ok(None) => {}
            Ok(node) => return self.refer(join, node),
            Err(_) => return join.refuse(DisconnectReason::Unavailable),
        }
        let Ok(admitted) = admission::admit(&task, &join.hello, visitor) else {
            return join.refuse(DisconnectReason::Unavailable);
        };
        let choices = list_choices(&world, &join.hello, &admitted, services.clock.time(now));
        let has_friend = admitted.friend.is_some();
        self.begin_search(Session::new(join.connection, &join.hello, admitted, now), choices, has_friend, now);
    }

    fn check_hello(&self, hello: &Hello, world: &World) -> Result<(), DisconnectReason> {
        if hello.version != VERSION || !hello.script.as_deref().is_none_or(self.is_own_script) {
            return Err(DisconnectReason::OtherVersion);
        }
        let is_open = |id: &String| world.find_map(id).is_some_and(|index| world.maps[index].is_open);
        if hello.map.as_ref().is_none_or(is_open) { Ok(()) } else { Err(DisconnectReason::NoSuchMap) }
    }

    /// Returns the index and the tab of a player who is waiting here.
    fn find(&self, id: AccountId) -> Option<(usize, u32)> {
        self.visitors.iter().find_map(|(index, it)| Some((index, it.identity().filter(|it| it.id == id)?.tab)))
    }

    fn refer(&self, mut join: JoinRequest, node: Option<NodeId>) {
        join.attempts += 1;
        if join.attempts <= MOST_JOIN_ATTEMPTS {
            self.services.placement.refer(join, node);
        } else {
            join.refuse(DisconnectReason::Unavailable);
        }
    }

    fn begin_search(&mut self, session: Session, choices: Vec<MapChoice>, has_friend: bool, now: Instant) {
        self.searches += 1;
        let (player, search, lobby) = (session.identity.id, self.searches, self.services.lobby.clone());
        let Some(index) = self.add(Visitor::Searching { session, search, has_friend }) else { return };
        let later = Box::new(move |found| lobby.send(LobbyMessage::Placed(index, search, found)));
        let request = PlacementRequest { player, choices, patience: SEARCH_PATIENCE, now };
        if let Some(found) = self.services.find_place(request, later) {
            self.end_search(index, search, found);
        }
    }

    fn end_search(&mut self, index: usize, number: u64, found: Found) {
        if !matches!(self.visitors.get(index), Some(Visitor::Searching { search, .. }) if *search == number) {
            return;
        }
        let Some(Visitor::Searching { mut session, has_friend, .. }) = self.visitors.remove(index) else { return };
        let transfer = match found {
            Ok(transfer) => transfer,
            Err(why) => {
                let reason = why.turn_away(&session.connection);
                return session.end(Some(reason), &self.services.social);
            }
        };
        if has_friend && !matches!(transfer.spawn_point, SpawnPoint::Beside(_)) {
            session.chat.notify(NO_ROOM_WITH_FRIEND);
        }
        session.load(self.services.world.current(), &transfer.map, false);
        self.add(Visitor::Loading { session, transfer });
    }

    fn check_timeouts(&mut self, index: usize, now: Instant) -> Result<(), CloseReason> {
        let session = match self.visitors.get(index) {
            Some(Visitor::Greeting { since, .. }) if now - *since > GREETING_TIMEOUT => {
                return Err(Some(DisconnectReason::Silent));
            }
            None | Some(Visitor::Greeting { .. }) => return Ok(()),
            Some(Visitor::Searching { session, .. }) => session,
            Some(Visitor::Loading { session, transfer }) => transfer.check_timeouts(now).map(|()| session)?,
        };
        for message in self.services.social.directory.take_disconnections(session.identity.id) {
            session.check_message(&message)?;
        }
        Ok(())
    }

    fn end(&mut self, index: usize, reason: CloseReason) {
        if let Some(visitor) = self.visitors.remove(index) {
            visitor.end(reason, &self.services.social);
        }
    }
}

/// Lists where a player may go, best first: to their friend, to where they last were, or to the start of the map they asked for.
fn list_choices(world: &World, hello: &Hello, admitted: &Admitted, now: Time) -> Vec<MapChoice> {
    let first = hello.map.as_ref().map_or(&world.maps[world.start], |id| world.map_or_start(id));
    let back = admitted.last_place.as_ref().filter(|place| hello.map.is_none() || same_name(&first.id, &place.map));
    let back = back.filter(|place| world.find_map(&place.map).is_some());
    // A script let them into another's instance, and may not do so again on a later visit.
    let is_theirs = |place: &&LastPlace| place.instance_key.as_ref().is_none_or(|key| *key == admitted.id.to_string());
    let back = back.filter(|place| is_theirs(place) || now - place.seen < 2 * SEEN_SECONDS).map(MapChoice::back_to);
    [admitted.friend.map(MapChoice::beside), back, Some(MapChoice::map(&first.id, SpawnPoint::Start))]
        .into_iter()
        .flatten()
        .collect()
}
