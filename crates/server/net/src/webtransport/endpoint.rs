//! One worker's QUIC connections. Packets and timers touch sessions, and each that was touched then sends what it owes.

use std::collections::VecDeque;
use std::io;
use std::net::UdpSocket;
use std::sync::Arc;
use std::time::Instant;

use quinn_proto::{ConnectionEvent, ConnectionHandle, DatagramEvent, Incoming};

use super::session::{News, Session};
use super::udp::{Packet, Udp};
use super::{Listener, routing};
use crate::connection::Connection;
use crate::link::Link;
use crate::worker::{Command, Workers};

/// Past this many at once, a client must first prove its address.
const MOST_UNPROVEN_HANDSHAKES: usize = 64;
/// After this many batches of packets, the worker does its other work before it reads more.
const BATCHES_AT_ONCE: usize = 64;
/// No packet with an input or an action in it is this small.
const SMALL_PACKET_BYTES: usize = 40;

/// Names a session until it has been released.
#[derive(Clone, Copy)]
pub(crate) struct SessionKey(usize);

pub(crate) enum SessionEvent {
    /// The session needs a socket in the worker, and then a call of [`Endpoint::announce`].
    Opened(SessionKey),
    /// The socket with this index has something to read.
    Readable(u32),
}

/// A packet that is too small to hold an input is nearly always an acknowledgement. It is kept back until the next snapshot,
/// which needs the same memory. It has its own time of arrival, so the round trip is still measured truly.
#[derive(Default)]
struct Waiting {
    snapshot_expected_by: Option<Instant>,
    packet: Option<ConnectionEvent>,
}

impl Waiting {
    fn is_snapshot_expected(&self, now: Instant) -> bool {
        self.snapshot_expected_by.is_some_and(|end| now < end)
    }
}

pub(crate) struct Endpoint {
    quic: quinn_proto::Endpoint,
    udp: Udp,
    listener: Arc<Listener>,
    workers: Workers,
    own_index: usize,
    /// These three are indexed by the library's handle. The deadlines are apart, so that they can be scanned in every round.
    sessions: Vec<Option<Box<Session>>>,
    deadlines: Vec<Option<Instant>>,
    waiting: Vec<Waiting>,
    touched: Vec<usize>,
    events: VecDeque<SessionEvent>,
    unproven: usize,
    /// How many more batches may be read for now, and whether the socket may hold more.
    batches_left: usize,
    is_readable: bool,
    /// These two are only buffers.
    packets: Vec<Packet>,
    bytes: Vec<u8>,
}

impl Endpoint {
    pub(super) fn new(
        socket: UdpSocket,
        listener: Arc<Listener>,
        workers: Workers,
        own_index: usize,
    ) -> io::Result<Self> {
        let config = routing::endpoint_config(own_index as u8);
        Ok(Self {
            quic: quinn_proto::Endpoint::new(config.into(), Some(listener.config()), false, None),
            udp: Udp::new(socket)?,
            listener,
            workers,
            own_index,
            sessions: Vec::new(),
            deadlines: Vec::new(),
            waiting: Vec::new(),
            touched: Vec::new(),
            events: VecDeque::new(),
            unproven: 0,
            batches_left: 0,
            is_readable: false,
            packets: Vec::new(),
            bytes: Vec::new(),
        })
    }

    pub(crate) fn socket(&mut self) -> &mut mio::net::UdpSocket {
        &mut self.udp.socket
    }

    /// Whether packets were left unread.
    pub(crate) fn is_readable(&self) -> bool {
        self.is_readable
    }

    pub(crate) fn has_sessions(&self) -> bool {
        self.quic.open_connections() > 0
    }

    /// Returns a session, and has it send what it owes at the next [`Self::transmit`].
    #[inline]
    pub(crate) fn session(&mut self, SessionKey(index): SessionKey) -> &mut Session {
        let session = self.sessions[index].as_mut().expect("a session is kept until it is released and drained");
        if !std::mem::replace(&mut session.is_touched, true) {
            self.touched.push(index);
        }
        session
    }

    /// Hands a session that has opened to the rest of the server.
    pub(crate) fn announce(&mut self, key: SessionKey, socket: u32, link: Link) {
        let session = self.session(key);
        session.socket = Some(socket);
        let address = session.connection.remote_address().ip();
        (self.listener.accept)(Connection::new(link, self.listener.limiter.key_of(address), Instant::now()));
    }

    pub(crate) fn next_event(&mut self) -> Option<SessionEvent> {
        self.events.pop_front()
    }

    /// Starts a series of [`Self::receive_batch`] calls.
    pub(crate) fn begin_receiving(&mut self) {
        (self.batches_left, self.is_readable) = (BATCHES_AT_ONCE, true);
    }

    /// Returns false, and reads nothing, once the socket is drained or has had its share.
    pub(crate) fn receive_batch(&mut self) -> bool {
        if !self.is_readable || self.batches_left == 0 {
            return false;
        }
        let mut packets = std::mem::take(&mut self.packets);
        (self.is_readable, self.batches_left) = (self.udp.receive(&mut packets), self.batches_left - 1);
        let now = Instant::now();
        // A client's first packets must all go to one worker, so the choice is made once for the batch.
        let for_newcomers = self.workers.choose().index();
        for packet in packets.drain(..) {
            let owner = routing::worker_of(&packet.bytes).unwrap_or(for_newcomers);
            match self.workers.handles().get(owner).filter(|_| owner != self.own_index) {
                Some(worker) => worker.push(Command::Packet(packet.into())),
                None => self.handle(packet, now),
            }
        }
        self.packets = packets;
        true
    }

    pub(crate) fn handle(&mut self, Packet { from, to, bytes }: Packet, now: Instant) {
        let is_small = bytes.len() <= SMALL_PACKET_BYTES;
        match self.quic.handle(now, from, to, None, bytes, &mut self.bytes) {
            Some(DatagramEvent::ConnectionEvent(ConnectionHandle(index), event)) => {
                let waiting = &mut self.waiting[index];
                if is_small && waiting.packet.is_none() && waiting.is_snapshot_expected(now) {
                    waiting.packet = Some(event);
                    self.deadlines[index] = self.deadlines[index].into_iter().chain(waiting.snapshot_expected_by).min();
                    return;
                }
                self.session(SessionKey(index));
                self.catch_up(index, now);
                self.session(SessionKey(index)).connection.handle_event(event);
                self.poll(index, now);
            }
            Some(DatagramEvent::NewConnection(incoming)) => self.admit(incoming, now),
            Some(DatagramEvent::Response(transmit)) => self.udp.queue(transmit, &mut self.bytes),
            None => {}
        }
    }

    pub(crate) fn run_timers(&mut self) {
        let now = Instant::now();
        for index in 0..self.deadlines.len() {
            if self.deadlines[index].is_some_and(|deadline| deadline <= now) {
                self.catch_up(index, now);
                self.session(SessionKey(index)).handle_timeout(now);
                self.poll(index, now);
            }
        }
    }

    pub(crate) fn next_deadline(&self) -> Option<Instant> {
        if self.is_readable { Some(Instant::now()) } else { self.deadlines.iter().flatten().min().copied() }
    }

    /// Sends the packets of every session that has been touched. Returns whether that has led to new events.
    pub(crate) fn transmit(&mut self) -> bool {
        let now = Instant::now();
        for position in 0..self.touched.len() {
            let index = self.touched[position];
            self.catch_up(index, now);
            let Some(session) = &mut self.sessions[index] else { continue };
            session.is_touched = false;
            if let Some(end) = session.may_wait_until(now) {
                self.deadlines[index] = self.deadlines[index].into_iter().chain([end]).min();
                continue;
            }
            let had_closed = session.connection.is_closed();
            session.write(now);
            // A drained connection's last event frees its handle, which must not be used again while a socket has it.
            let is_drained = session.connection.is_drained();
            if !is_drained || session.socket.is_none() {
                while let Some(event) = session.connection.poll_endpoint_events() {
                    if let Some(answer) = self.quic.handle_event(ConnectionHandle(index), event) {
                        session.connection.handle_event(answer);
                    }
                }
            }
            while let Some(transmit) = session.connection.poll_transmit(now, 1, &mut self.bytes) {
                self.udp.queue(transmit, &mut self.bytes);
            }
            if session.is_unproven && !session.connection.is_handshaking() {
                (session.is_unproven, self.unproven) = (false, self.unproven - 1);
            }
            self.waiting[index].snapshot_expected_by = session.snapshot_expected_by;
            self.deadlines[index] = session.deadline().filter(|_| !is_drained);
            if is_drained && session.socket.is_none() {
                self.sessions[index] = None;
            } else if !had_closed && session.connection.is_closed() {
                self.poll(index, now);
            }
        }
        self.touched.clear();
        self.udp.send_queued();
        !self.events.is_empty()
    }

    /// Gives a session the packet that has been kept back for it, if there is one.
    fn catch_up(&mut self, index: usize, now: Instant) {
        if let (Some(event), Some(session)) = (self.waiting[index].packet.take(), &mut self.sessions[index]) {
            session.connection.handle_event(event);
            self.poll(index, now);
        }
    }

    fn poll(&mut self, index: usize, now: Instant) {
        let Some(session) = &mut self.sessions[index] else { return };
        match (session.poll(&self.listener, now), session.socket) {
            (News::Opened, _) => self.events.push_back(SessionEvent::Opened(SessionKey(index))),
            (News::Readable, Some(socket)) => self.events.push_back(SessionEvent::Readable(socket)),
            _ => {}
        }
    }

    fn admit(&mut self, incoming: Incoming, now: Instant) {
        let is_unproven = !incoming.remote_address_validated();
        let answer = if is_unproven && self.unproven >= MOST_UNPROVEN_HANDSHAKES {
            self.quic.retry(incoming, &mut self.bytes).map_err(|error| self.quic.ignore(error.into_incoming())).ok()
        } else if let Ok(permit) = self.listener.limiter.admit(incoming.remote_address().ip().to_canonical(), now) {
            match self.quic.accept(incoming, now, &mut self.bytes, Some(self.listener.config())) {
                Ok((ConnectionHandle(index), connection)) => {
                    let length = self.sessions.len().max(index + 1);
                    self.sessions.resize_with(length, || None);
                    self.deadlines.resize(length, None);
                    self.waiting.resize_with(length, Waiting::default);
                    self.sessions[index] = Some(Session::new(connection, permit, is_unproven, now).into());
                    self.unproven += usize::from(is_unproven);
                    self.session(SessionKey(index));
                    self.poll(index, now);
                    None
                }
                Err(error) => error.response,
            }
        } else {
            // A refused page falls back on a WebSocket, over which it is told the reason.
            Some(self.quic.refuse(incoming, &mut self.bytes))
        };
        if let Some(transmit) = answer {
            self.udp.queue(transmit, &mut self.bytes);
        }
    }
}
