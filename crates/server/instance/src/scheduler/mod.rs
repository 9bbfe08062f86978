//! Runs all of a node's instances on a thread for each core. Whichever is free takes the next turn that is due.

mod queue;

use std::collections::HashMap;
use std::io;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use holm_common::{Alarm, Threads, memory};
use parking_lot::{Condvar, Mutex, MutexGuard};

use self::queue::{Turn, TurnQueue};
use crate::host::Host;
use crate::instance::{Instance, InstanceMessage};
use crate::instances::Launcher;
use crate::services::Services;

/// A map that is further behind than this gives up catching up.
const MOST_LAG: Duration = Duration::from_millis(250);
/// Ticks fall on this many moments of their period, so that a thread wakes once for many instances.
const PHASES: u32 = 8;
/// When no turn has begun for this long though one is due, long scripts have every thread, and a spare one is started.
const STALL: Duration = Duration::from_millis(30);
const MOST_SPARE_THREADS: usize = 64;
/// A spare thread ends when nothing is due, or after this long.
const SPARE_LIFE: Duration = Duration::from_secs(1);
/// Memory is given back to the system this long after an instance has closed, together with that of any others.
const TRIM_DELAY: Duration = Duration::from_secs(2);

pub struct Scheduler {
    state: Mutex<State>,
    /// The threads that run turns wait on the first, and the one that supervises them on the second.
    work: Condvar,
    supervision: Condvar,
    epoch: Instant,
}

#[derive(Default)]
struct State {
    queue: TurnQueue<Task>,
    /// Those that have nothing to do until they get a message.
    asleep: HashMap<u64, Task>,
    running: usize,
    /// The time until which an idle thread is waiting. Any others wait until they are woken.
    watched_until: Option<Instant>,
    turns: u64,
    spare_threads: usize,
    trim_at: Option<Instant>,
    is_stopping: bool,
}

struct Task {
    instance: Arc<Instance>,
    inbox: Receiver<InstanceMessage>,
    /// A message that has been taken from the inbox, to see whether there was any.
    first_message: Option<InstanceMessage>,
    /// It is made in the first turn, since that runs the script's top level.
    host: Option<MovableHost>,
}

struct MovableHost(Box<Host>);

#[expect(unsafe_code, reason = "a script's runtime is built on `Rc`, and must not hold up one thread's other maps")]
// SAFETY: every `Rc` and pointer in a host leads only to other parts of that host, none of which is kept anywhere else or in
// a thread's own storage. A task is with one thread at a time, and changes hands under a lock. QuickJS's one tie to a thread is
// the top of its stack, which `Vm` sets before each call.
unsafe impl Send for MovableHost {}

impl State {
    fn is_done(&self) -> bool {
        self.is_stopping && self.running == 0 && self.queue.len() == 0 && self.asleep.is_empty()
    }
}

impl Scheduler {
    pub fn new() -> Arc<Self> {
        Arc::new(Self {
            state: Mutex::default(),
            work: Condvar::new(),
            supervision: Condvar::new(),
            epoch: Instant::now(),
        })
    }

    pub fn launcher(self: &Arc<Self>) -> Launcher {
        let scheduler = Arc::clone(self);
        Box::new(move |instance, inbox| {
            instance.scheduler.get_or_init(|| Arc::downgrade(&scheduler));
            let task = Task { instance, inbox, first_message: None, host: None };
            scheduler.start(&mut scheduler.state.lock(), task);
        })
    }

    /// Starts the threads. They end after [`Self::stop`], once the last instance has closed.
    pub fn spawn<'scope>(&'scope self, count: usize, services: &'scope Arc<Services>, threads: Threads<'scope, '_>) {
        for number in 0..count {
            threads.spawn(&format!("maps-{number}"), move || self.work(services, threads.alarm, false));
        }
        threads.spawn("scheduler", move || self.supervise(count, services, threads));
    }

    pub fn stop(&self) {
        self.state.lock().is_stopping = true;
        self.wake_everyone();
    }

    /// Gives an instance a turn now, if it is asleep.
    pub(crate) fn wake(&self, number: u64) {
        let mut state = self.state.lock();
        if let Some(task) = state.asleep.remove(&number) {
            self.start(&mut state, task);
        }
    }

    fn start(&self, state: &mut State, task: Task) {
        if task.host.is_none() {
            state.queue.push_new(task, Instant::now());
        } else {
            state.queue.push(task, Instant::now(), Duration::ZERO);
        }
        self.work.notify_one();
        self.supervision.notify_one();
    }

    fn wake_everyone(&self) {
        self.work.notify_all();
        self.supervision.notify_one();
    }

    fn work(&self, services: &Arc<Services>, alarm: &Alarm, is_spare: bool) -> io::Result<()> {
        let (mut state, began) = (self.state.lock(), Instant::now());
        while !state.is_done() && (!is_spare || began.elapsed() < SPARE_LIFE) {
            if let Some(turn) = state.queue.pop(Instant::now()) {
                // The thread goes on after a failure, since the other maps must still save as the server stops.
                if let Err(error) = self.run(&mut state, turn, services) {
                    alarm.send(error).ok();
                }
            } else if is_spare {
                break;
            } else {
                self.wait_for_work(&mut state);
            }
        }
        state.spare_threads -= usize::from(is_spare);
        self.wake_everyone();
        Ok(())
    }

    fn wait_for_work(&self, state: &mut MutexGuard<State>) {
        let Some(due) = state.queue.next_due().filter(|due| state.watched_until.is_none_or(|watched| *due < watched))
        else {
            return self.work.wait(state);
        };
        state.watched_until = Some(due);
        self.work.wait_until(state, due);
        state.watched_until.take_if(|watched| *watched == due);
    }

    /// Runs one turn with the lock released, and puts the task where it belongs next.
    fn run(
        &self,
        state: &mut MutexGuard<State>,
        Turn { mut task, due, usage }: Turn<Task>,
        services: &Arc<Services>,
    ) -> io::Result<()> {
        (state.running, state.turns) = (state.running + 1, state.turns + 1);
        if state.queue.next_due().is_some_and(|next| state.watched_until.is_none_or(|watched| next < watched)) {
            self.work.notify_one();
        }
        let turn = move || {
            let open =
                || MovableHost(Host::new(Arc::clone(services), Arc::clone(&task.instance), Instant::now()).into());
            let MovableHost(host) = task.host.get_or_insert_with(open);
            let period = host.turn_in_real_time(task.first_message.take().into_iter().chain(task.inbox.try_iter()));
            // A task that has closed is dropped here, since that may send messages, which takes the lock.
            period.map_continue(|period| (task, period))
        };
        // Spare threads share the cores, so the clock would overcharge a turn. The thread's own time costs a system call.
        let (began, own_time) = (Instant::now(), (state.spare_threads > 0).then(ThreadTime::now));
        let turned = MutexGuard::unlocked(state, || catch_unwind(AssertUnwindSafe(turn)));
        let took = own_time.map_or_else(|| began.elapsed(), |own| own.elapsed());
        state.running -= 1;
        let used = state.queue.finish(usage, began, took);
        match turned.map_err(|_| io::Error::other("a map has crashed beyond recovery"))? {
            ControlFlow::Continue((task, Some(period))) => {
                state.queue.push(task, self.next_turn(due, period), used);
            }
            ControlFlow::Continue((mut task, None)) => {
                // A sender wakes an instance under this lock, so a message is either found here or finds the task asleep.
                task.first_message = task.inbox.try_recv().ok();
                match task.first_message {
                    Some(_) => self.start(state, task),
                    None => _ = state.asleep.insert(task.instance.number, task),
                }
            }
            ControlFlow::Break(()) => {
                state.trim_at.get_or_insert(Instant::now() + TRIM_DELAY);
                self.supervision.notify_one();
            }
        }
        Ok(())
    }

    /// Returns the moment that is nearest to a period after the last.
    fn next_turn(&self, last: Instant, period: Duration) -> Instant {
        let (now, step) = (Instant::now(), period / PHASES);
        let next = if now - last > MOST_LAG + period { now } else { last + period };
        let steps = (next - self.epoch + step / 2).as_nanos() / step.as_nanos();
        self.epoch + Duration::from_nanos_u128(steps * step.as_nanos())
    }

    /// Starts spare threads, and gives memory back.
    fn supervise<'scope>(
        &'scope self,
        count: usize,
        services: &'scope Arc<Services>,
        threads: Threads<'scope, '_>,
    ) -> io::Result<()> {
        let mut state = self.state.lock();
        while !state.is_done() {
            // With a thread for each instance that is awake, none can be kept waiting.
            if state.queue.len() + state.running <= count && state.trim_at.is_none() {
                self.supervision.wait(&mut state);
                continue;
            }
            let turns = state.turns;
            MutexGuard::unlocked(&mut state, || std::thread::sleep(STALL));
            let now = Instant::now();
            let is_stalled = state.turns == turns && state.queue.next_due().is_some_and(|due| due + STALL / 2 < now);
            if is_stalled && state.spare_threads < MOST_SPARE_THREADS {
                let builder = std::thread::Builder::new().name("maps-spare".into()).stack_size(threads.stack_bytes);
                // Without it, the others only wait longer.
                state.spare_threads += usize::from(
                    builder.spawn_scoped(threads.scope, move || self.work(services, threads.alarm, true)).is_ok(),
                );
            }
            if state.trim_at.take_if(|at| now >= *at).is_some() {
                MutexGuard::unlocked(&mut state, memory::release_free);
            }
        }
        Ok(())
    }
}
