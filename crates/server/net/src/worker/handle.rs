//! How other threads reach the workers.

use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::time::{Duration, Instant};

use mio::Waker;
use parking_lot::{Condvar, Mutex};

use super::{Sockets, Worker};
use crate::inbox::Inbox;
use crate::link::{Link, LinkId};
use crate::pipe::{Pipe, PipeKind, PipeTransport};
use crate::transport::Transport;
use crate::websocket::WebSocketTransport;
use crate::webtransport::Packet;

/// A worker's index must fit in a byte of a QUIC connection's id.
const MOST_WORKERS: usize = 255;
/// A new link goes to the first worker that has fewer than this, or else to the one with the fewest. So a small server wakes
/// one worker, however many cores it has.
const FEW_LINKS: usize = 1024;
/// A packet for a worker that has this many commands waiting is dropped.
const MOST_WAITING_PACKETS: usize = 4096;

pub(crate) enum Command {
    Open(LinkId, Transport, Arc<Inbox>),
    /// A pipe has something to read.
    Read(LinkId),
    Send(LinkId, Vec<u8>),
    Job(Box<dyn FnOnce(&mut Sockets) + Send>),
    End {
        id: LinkId,
        is_orderly: bool,
    },
    /// A packet for one of this worker's QUIC connections has come to another worker.
    Packet(Box<Packet>),
    Stop,
}

/// All the workers of a server.
#[derive(Clone)]
pub struct Workers {
    handles: Arc<[Arc<WorkerHandle>]>,
    few_links: usize,
}

/// A worker carries out commands in the order in which they were given.
pub struct WorkerHandle {
    index: usize,
    queue: Mutex<Queue>,
    waker: Waker,
    end_of_pause: Condvar,
    ids: Mutex<Ids>,
    links: AtomicUsize,
    /// In nanoseconds, in the order of the fields of [`WorkerTimes`].
    times: [AtomicU64; 3],
}

/// How a worker has spent its time so far.
#[derive(Clone, Copy, Default)]
pub struct WorkerTimes {
    /// By the clock, the time in which it was not waiting, and the part of that which went on jobs.
    pub busy: Duration,
    pub jobs: Duration,
    pub cpu: Duration,
}

#[derive(Default)]
struct Queue {
    commands: Vec<Command>,
    /// Whether a command waits that must not wait for the end of a pause.
    is_urgent: bool,
    state: State,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum State {
    #[default]
    Running,
    Polling,
    Pausing,
    Stopped,
}

#[derive(Default)]
struct Ids {
    free: Vec<LinkId>,
    span: u32,
}

impl Workers {
    /// Returns the handles, and the workers themselves, each of which must be run or turned.
    pub fn new(count: usize) -> io::Result<(Self, Vec<Worker>)> {
        let workers = (0..count.clamp(1, MOST_WORKERS)).map(Worker::new).collect::<io::Result<Vec<_>>>()?;
        let handles = workers.iter().map(|worker| Arc::clone(worker.handle())).collect();
        Ok((Self { handles, few_links: FEW_LINKS }, workers))
    }

    /// Shares even a few clients out among all the workers, so that a simulation tries what a large server does.
    pub fn spread_evenly(self) -> Self {
        Self { few_links: 1, ..self }
    }

    pub fn open_websocket(&self, socket: WebSocketTransport) -> Link {
        self.open(|_, _| Transport::WebSocket(socket.into()))
    }

    /// Returns the client's end of a new pipe, and the server's link to it.
    pub fn open_pipe(&self, kind: PipeKind) -> (Pipe, Link) {
        let pipe = Pipe::default();
        let link = self.open(|worker, id| Transport::Pipe(PipeTransport::new(&pipe, kind, worker, id)));
        (pipe, link)
    }

    pub fn handles(&self) -> &[Arc<WorkerHandle>] {
        &self.handles
    }

    /// Has each worker end, once it has written what it has been given.
    pub fn stop(&self) {
        for worker in self.handles() {
            worker.push(Command::Stop);
        }
    }

    /// Returns the worker that should take the next client.
    pub(crate) fn choose(&self) -> &Arc<WorkerHandle> {
        self.handles.iter().min_by_key(|worker| worker.links().max(self.few_links - 1)).unwrap_or(&self.handles[0])
    }

    fn open(&self, transport: impl FnOnce(&Arc<WorkerHandle>, LinkId) -> Transport) -> Link {
        let worker = self.choose();
        let (id, inbox) = (worker.take_id(), Arc::<Inbox>::default());
        worker.push(Command::Open(id, transport(worker, id), Arc::clone(&inbox)));
        Link::new(Arc::clone(worker), id, inbox)
    }
}

impl WorkerHandle {
    pub(super) fn new(index: usize, waker: Waker) -> Self {
        let (queue, end_of_pause, ids, links, times) = Default::default();
        Self { index, queue, waker, end_of_pause, ids, links, times }
    }

    /// Its place among the server's workers.
    #[inline]
    pub fn index(&self) -> usize {
        self.index
    }

    /// Has the worker run a job, which can send to its links. A job must not panic.
    pub fn submit(&self, job: impl FnOnce(&mut Sockets) + Send + 'static) {
        self.push(Command::Job(Box::new(job)));
    }

    pub fn times(&self) -> WorkerTimes {
        let [busy, jobs, cpu] = self.times.each_ref().map(|nanos| Duration::from_nanos(nanos.load(Relaxed)));
        WorkerTimes { busy, jobs, cpu }
    }

    pub(super) fn links(&self) -> usize {
        self.links.load(Relaxed)
    }

    pub(super) fn set_times(&self, WorkerTimes { busy, jobs, cpu }: WorkerTimes) {
        for (nanos, time) in self.times.iter().zip([busy, jobs, cpu]) {
            nanos.store(time.as_nanos() as u64, Relaxed);
        }
    }

    /// A command that is refused is dropped after the lock is released, since it may hold a transport.
    pub(crate) fn push(&self, command: Command) {
        let mut queue = self.queue.lock();
        let is_packet = matches!(command, Command::Packet(_));
        if queue.state == State::Stopped || (is_packet && queue.commands.len() >= MOST_WAITING_PACKETS) {
            return;
        }
        queue.is_urgent |= !is_packet && !matches!(command, Command::Read(_));
        queue.commands.push(command);
        let state = queue.state;
        if state == State::Polling || (state == State::Pausing && queue.is_urgent) {
            queue.state = State::Running;
            drop(queue);
            if state == State::Polling {
                // If this fails, the command waits for the worker's next check of its timeouts.
                self.waker.wake().ok();
            } else {
                self.end_of_pause.notify_one();
            }
        }
    }

    /// Returns whether the worker may wait in its poll, which it may unless it has commands.
    pub(super) fn begin_polling(&self) -> bool {
        let mut queue = self.queue.lock();
        if queue.commands.is_empty() {
            queue.state = State::Polling;
        }
        queue.commands.is_empty()
    }

    /// Waits until `end`, or until there is something to send.
    pub(super) fn pause(&self, end: Instant) {
        let mut queue = self.queue.lock();
        if !queue.is_urgent {
            queue.state = State::Pausing;
            self.end_of_pause.wait_until(&mut queue, end);
            queue.state = State::Running;
        }
    }

    /// `commands` must be empty.
    pub(super) fn take_commands(&self, commands: &mut Vec<Command>) {
        let mut queue = self.queue.lock();
        (queue.state, queue.is_urgent) = (State::Running, false);
        std::mem::swap(&mut queue.commands, commands);
    }

    /// Refuses all later commands, and returns those that were waiting.
    pub(super) fn close(&self) -> Vec<Command> {
        let mut queue = self.queue.lock();
        queue.state = State::Stopped;
        std::mem::take(&mut queue.commands)
    }

    pub(super) fn take_id(&self) -> LinkId {
        self.links.fetch_add(1, Relaxed);
        let mut ids = self.ids.lock();
        ids.free.pop().unwrap_or_else(|| {
            ids.span += 1;
            LinkId { index: ids.span - 1, generation: 0 }
        })
    }

    pub(super) fn free_id(&self, LinkId { index, generation }: LinkId) {
        self.links.fetch_sub(1, Relaxed);
        self.ids.lock().free.push(LinkId { index, generation: generation.wrapping_add(1) });
    }
}
