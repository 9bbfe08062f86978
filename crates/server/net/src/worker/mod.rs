//! A worker: a thread that owns some of the clients, and serves them in rounds.

mod handle;
mod socket;
mod sockets;
mod voice_outbox;

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use mio::{Events, Interest, Poll, Token, Waker};

pub(crate) use self::handle::Command;
pub use self::handle::{WorkerHandle, WorkerTimes, Workers};
pub use self::sockets::Sockets;
use crate::transport::Transport;
use crate::webtransport::Endpoint;

/// After a round, the sockets are left for this long for each of them, up to a limit, unless there is something to send or a
/// tick is near. So a busy worker reads many at a time, and is not woken for each packet. One with few clients answers at once.
const PAUSE_PER_LINK: Duration = Duration::from_micros(32);
const LONGEST_PAUSE: Duration = Duration::from_millis(16);
/// The sockets are read this long before a map's tick.
const TICK_LEAD: Duration = Duration::from_millis(1);
/// What cannot be read or written now is tried again after this long.
const RETRY_INTERVAL: Duration = Duration::from_millis(3);
/// Rounds that send begin at least this far apart, which gathers the snapshots of many small maps.
const SEND_INTERVAL: Duration = Duration::from_millis(1);
const CHECK_INTERVAL: Duration = Duration::from_secs(1);
/// QUIC runs in this process, so a worker that is stopping stays this much longer to deliver the disconnect messages.
const LAST_DATAGRAMS: Duration = Duration::from_millis(250);
const EVENTS_PER_ROUND: usize = 4096;
/// Any other token is the index of a socket.
const WAKER: Token = Token(usize::MAX);
const UDP: Token = Token(usize::MAX - 1);

pub struct Worker {
    handle: Arc<WorkerHandle>,
    poll: Poll,
    events: Events,
    commands: Vec<Command>,
    sockets: Sockets,
    next_check: Option<Instant>,
    last_sent: Option<Instant>,
    stop_by: Option<Instant>,
    times: WorkerTimes,
}

impl Worker {
    fn new(index: usize) -> io::Result<Self> {
        let poll = Poll::new()?;
        let handle = Arc::new(WorkerHandle::new(index, Waker::new(poll.registry(), WAKER)?));
        let (sockets, events) = (Sockets::new(Arc::clone(&handle)), Events::with_capacity(EVENTS_PER_ROUND));
        let (commands, next_check, last_sent, stop_by, times) = Default::default();
        Ok(Self { handle, poll, events, commands, sockets, next_check, last_sent, stop_by, times })
    }

    pub(crate) fn handle(&self) -> &Arc<WorkerHandle> {
        &self.handle
    }

    pub(crate) fn add_endpoint(&mut self, mut endpoint: Endpoint) -> io::Result<()> {
        self.poll.registry().register(endpoint.socket(), UDP, Interest::READABLE)?;
        self.sockets.io.quic = Some(endpoint.into());
        Ok(())
    }

    /// Serves until it is told to stop.
    pub fn run(mut self) -> io::Result<()> {
        loop {
            let timeout = if self.handle.begin_polling() { self.timeout() } else { Some(Duration::ZERO) };
            match self.poll.poll(&mut self.events, timeout) {
                Err(error) if error.kind() != io::ErrorKind::Interrupted => return Err(error),
                _ => {}
            }
            let (began, jobs_before) = (Instant::now(), self.times.jobs);
            self.turn(began);
            let has_sessions = self.sockets.io.quic.as_ref().is_some_and(|quic| quic.has_sessions());
            if self.stop_by.is_some_and(|end| !has_sessions || began >= end) {
                return Ok(());
            }
            let busy = began.elapsed();
            (self.times.busy, self.times.cpu) = (self.times.busy + busy, ThreadTime::now().as_duration());
            self.handle.set_times(self.times);
            if self.times.jobs > jobs_before && self.is_rushed(began) {
                std::thread::sleep(SEND_INTERVAL.saturating_sub(busy));
            }
            self.pause(began);
        }
    }

    /// Notes a round that has sent, and returns whether it has come so soon after the last that the next should wait.
    fn is_rushed(&mut self, began: Instant) -> bool {
        self.last_sent.replace(began).is_some_and(|last| began - last < 2 * SEND_INTERVAL)
    }

    fn pause(&mut self, began: Instant) {
        let longest = began + (PAUSE_PER_LINK * self.handle.links() as u32).min(LONGEST_PAUSE);
        let end = self.sockets.next_tick(began + TICK_LEAD).map_or(longest, |tick| longest.min(tick - TICK_LEAD));
        let is_readable = self.sockets.io.quic.as_ref().is_some_and(|quic| quic.is_readable());
        if end > Instant::now() && !is_readable && self.events.iter().count() < EVENTS_PER_ROUND {
            self.handle.pause(end);
        }
    }

    /// Does one round. A simulation, which has only pipes, calls this in place of [`Self::run`].
    pub fn turn(&mut self, now: Instant) {
        self.sockets.now = now;
        self.sockets.next_tick(now);
        self.handle.take_commands(&mut self.commands);
        self.sockets.retry_leftovers();
        let mut has_packets = self.sockets.io.quic.as_ref().is_some_and(|quic| quic.is_readable());
        for event in &self.events {
            match event.token() {
                WAKER => {}
                UDP => has_packets = true,
                Token(index) => self.sockets.read(index as u32, Some(event)),
            }
        }
        if has_packets {
            self.sockets.receive_packets();
        }

        let mut commands = std::mem::take(&mut self.commands);
        for command in commands.drain(..) {
            self.obey(command, now);
        }
        self.commands = commands;
        self.sockets.route_voices();
        self.sockets.send_due_voices();
        self.sockets.finish_writes();

        if self.next_check.is_none_or(|due| now >= due) {
            self.next_check = Some(now + CHECK_INTERVAL);
            self.sockets.check_timeouts();
        }
        if let Some(quic) = &mut self.sockets.io.quic {
            quic.run_timers();
            self.sockets.finish_quic();
        }
        self.sockets.io.wakeups.wake();
    }

    /// Writes are gathered across commands. Only pipes and new sockets are read here, and those have none in the outbox.
    fn obey(&mut self, command: Command, now: Instant) {
        match command {
            Command::Open(id, mut transport, inbox) => {
                if let Transport::WebSocket(socket) = &mut transport
                    && self
                        .poll
                        .registry()
                        .register(socket.tcp(), Token(id.index as usize), Interest::READABLE)
                        .is_err()
                {
                    inbox.set_end(None, &mut self.sockets.io.wakeups);
                }
                self.sockets.insert(id, transport, inbox);
            }
            Command::Read(id) => {
                if self.sockets.find(id).is_some() {
                    self.sockets.read(id.index, None);
                }
            }
            Command::Send(id, frame) => _ = self.sockets.send(id, &frame),
            Command::Job(job) => {
                let began = Instant::now();
                job(&mut self.sockets);
                self.times.jobs += began.elapsed();
            }
            Command::End { id, is_orderly } => {
                self.sockets.finish_writes();
                let Some(mut transport) = self.sockets.remove(id) else { return };
                if let Transport::WebSocket(socket) = &mut transport {
                    self.poll.registry().deregister(socket.tcp()).ok();
                }
                transport.end(is_orderly, &mut self.sockets.io);
            }
            Command::Packet(packet) => {
                if let Some(quic) = &mut self.sockets.io.quic {
                    quic.handle(*packet, Instant::now());
                }
            }
            Command::Stop => self.stop_by = Some(now + LAST_DATAGRAMS),
        }
    }

    /// How long the worker may wait if nothing happens.
    fn timeout(&self) -> Option<Duration> {
        if self.sockets.has_leftovers() {
            return Some(RETRY_INTERVAL);
        }
        let check = self.next_check.filter(|_| !self.sockets.is_empty());
        let quic = self.sockets.io.quic.as_ref().and_then(|quic| quic.next_deadline());
        let next = [check, quic, self.sockets.voices.next_deadline(), self.stop_by].into_iter().flatten().min();
        next.map(|next| next.saturating_duration_since(Instant::now()))
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        drop(self.handle.close());
    }
}
