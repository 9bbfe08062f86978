//! Many bots on one thread.

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use hdrhistogram::Histogram;
use holm_client::{Client, Event, Play};
use holm_protocol::{Hello, Level, LevelData, VoiceFrame, decode};
use mio::{Events, Interest, Poll, Token};

use crate::behaviour::{Behaviour, Profile};
use crate::target::Target;
use crate::transport::{Received, Socket};

/// The swarm looks at its sockets this often and never waits on them. A waiting reader would charge its wake-ups to
/// a server on the same machine, as no real client does.
const ROUND: Duration = Duration::from_millis(3);
/// How many may be joining at once.
const MOST_JOINING: usize = 32;
/// In a light swarm, the bots that are full ones are the first this many, and then one in this many.
pub(crate) const FULL_BOTS: usize = 20;
const FULL_BOT_EVERY: usize = 100;
/// A page gives its connection up after this many seconds of silence, and so does a bot.
const MOST_SILENCE: f64 = 8.0;
const LOST: &str = "The connection was lost.";

pub(crate) struct Bot {
    socket: Socket,
    pub(crate) client: Client,
    pub(crate) behaviour: Behaviour,
    has_entered: bool,
    last_heard: f64,
    level: Option<Arc<(LevelData, Arc<Level>)>>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Totals {
    pub(crate) bytes: u64,
    pub(crate) snapshots: u64,
    pub(crate) corrections: u64,
    pub(crate) voice_frames: u64,
}

pub(crate) struct Swarm {
    target: Target,
    profile: Profile,
    pub(crate) bots: Vec<Option<Bot>>,
    /// When each bot is next due. This is kept apart from the bots, so that a round touches only those that are due.
    due: Vec<f64>,
    /// Likewise, when each bot's socket next has something to send by itself.
    socket_due: Vec<f64>,
    is_light: bool,
    vacant: Vec<usize>,
    joining: usize,
    pub(crate) playing: usize,
    joins: u64,
    /// Each connection is opened by a thread of its own, since that blocks.
    dialled: (Sender<Result<Socket>>, Receiver<Result<Socket>>),
    /// The levels that have been loaded, by URL.
    levels: HashMap<String, Arc<(LevelData, Arc<Level>)>>,
    poll: Poll,
    events: Events,
    buffer: Vec<u8>,
    start: Instant,
    round_began: Instant,
    pub(crate) totals: Totals,
    /// In microseconds.
    pub(crate) round_trips: Histogram<u64>,
    /// How many bots lost their connection, by reason. They do not come back.
    pub(crate) dropped: BTreeMap<String, usize>,
}

impl Swarm {
    pub(crate) fn new(target: Target, profile: Profile, count: usize, is_light: bool) -> Result<Self> {
        Ok(Self {
            target,
            profile,
            bots: (0..count).map(|_| None).collect(),
            due: vec![f64::INFINITY; count],
            socket_due: vec![f64::INFINITY; count],
            is_light,
            vacant: (0..count).rev().collect(),
            joining: 0,
            playing: 0,
            joins: 0,
            dialled: mpsc::channel(),
            levels: HashMap::new(),
            poll: Poll::new()?,
            events: Events::with_capacity(count),
            buffer: vec![0; 1 << 16],
            start: Instant::now(),
            round_began: Instant::now(),
            totals: Totals::default(),
            round_trips: Histogram::new_with_max(600_000_000, 2)?,
            dropped: BTreeMap::new(),
        })
    }

    pub(crate) fn now(&self) -> f64 {
        self.start.elapsed().as_secs_f64()
    }

    /// Whether every bot has either entered the map or been turned away.
    pub(crate) fn has_gathered(&self) -> bool {
        self.playing + self.dropped.values().sum::<usize>() == self.bots.len()
    }

    /// Brings one bot up to this moment, so that it can be drawn.
    pub(crate) fn updated(&mut self, index: usize) -> Option<&mut Play> {
        self.step(index).ok()?;
        self.bots[index].as_mut()?.client.play_mut()
    }

    /// Has a bot send a frame of speech.
    pub(crate) fn speak(&mut self, index: usize, frame: VoiceFrame) {
        if let Some(bot) = &mut self.bots[index] {
            bot.client.speak(frame);
            self.due[index] = 0.0;
        }
    }

    /// One bot leaves, and a new one joins in its place.
    pub(crate) fn replace(&mut self, index: usize) {
        if self.remove(index) {
            self.vacant.push(index);
        }
    }

    /// Reads, steps and writes once. `on_news` sees each bot that has had a snapshot.
    pub(crate) fn round(&mut self, mut on_news: impl FnMut(&Play)) -> Result<()> {
        std::thread::sleep(ROUND.saturating_sub(self.round_began.elapsed()));
        self.round_began = Instant::now();
        self.admit()?;
        let polled = self.now();
        self.poll.poll(&mut self.events, Some(Duration::ZERO)).or_else(|error| match error.kind() {
            std::io::ErrorKind::Interrupted => Ok(()),
            _ => Err(error),
        })?;
        let readable: Vec<usize> = self.events.iter().map(|event| event.token().0).collect();
        for index in readable {
            if let Some(reason) = self.read(index, &mut on_news)? {
                self.lose(index, reason);
            }
        }
        let now = self.now();
        for index in 0..self.bots.len() {
            let is_silent = |bot: &Bot| bot.has_entered && polled - bot.last_heard > MOST_SILENCE;
            if self.due[index] <= now && self.bots[index].as_ref().is_some_and(is_silent) {
                self.lose(index, format!("The server sent nothing for {MOST_SILENCE} s."));
            }
            let result = match (self.due[index] <= now, self.socket_due[index] <= now) {
                (true, _) => self.step(index),
                (false, true) => self.flush(index),
                (false, false) => Ok(()),
            };
            if result.is_err() {
                self.lose(index, LOST.into());
            }
        }
        Ok(())
    }

    fn admit(&mut self) -> Result<()> {
        let dialling = self.joining - self.bots_joining();
        for _ in 0..(self.vacant.len() - dialling).min(MOST_JOINING - self.joining) {
            let (target, dialled) = (self.target.clone(), self.dialled.0.clone());
            std::thread::Builder::new().spawn(move || _ = dialled.send(target.connect()))?;
            self.joining += 1;
        }
        while let Ok(socket) = self.dialled.1.try_recv() {
            let (mut socket, mut client) = (socket?, Client::default());
            let index = self.vacant.pop().ok_or(anyhow!("a connection that nobody asked for"))?;
            self.poll.registry().register(socket.source(), Token(index), Interest::READABLE)?;
            let hello = Hello {
                name: format!("Bot {}", self.joins + 1),
                map: self.target.map.clone(),
                token: Some([0, 1].map(|half| format!("{:016x}", RandomState::new().hash_one(half))).concat()),
                is_passing: true,
                ..Hello::default()
            };
            match socket {
                Socket::WebSocket(_) => client.greet(hello),
                Socket::WebTransport(_) => client.greet_with_datagrams(hello),
            }
            if self.is_light && index >= FULL_BOTS && !index.is_multiple_of(FULL_BOT_EVERY) {
                client.ignore_others();
            }
            self.bots[index] = Some(Bot {
                socket,
                client,
                behaviour: Behaviour::new(self.profile, self.joins, self.now()),
                has_entered: false,
                last_heard: self.now(),
                level: None,
            });
            (self.joins, self.due[index]) = (self.joins + 1, 0.0);
        }
        Ok(())
    }

    /// Counts the bots that are connected, but not yet in the map.
    fn bots_joining(&self) -> usize {
        self.bots.len() - self.vacant.len() - self.playing - self.dropped.values().sum::<usize>()
    }

    /// Returns why the bot's connection ended, if it did.
    fn read(&mut self, index: usize, on_news: &mut impl FnMut(&Play)) -> Result<Option<String>> {
        let now = self.now();
        let Some(bot) = &mut self.bots[index] else { return Ok(None) };
        let before = bot.client.play().map(|play| *play.stats()).unwrap_or_default();
        let mut decoded = Ok(());
        let received = bot.socket.receive(&mut self.buffer, |received| {
            decoded = decoded.and_then(|()| match received {
                Received::Reliable(bytes) => bot.client.receive(now, bytes),
                Received::Datagram(bytes) => bot.client.receive_datagram(now, bytes),
            });
        });
        decoded.map_err(|error| anyhow!("the server sent a {error}"))?;

        while let Some(event) = bot.client.poll_event() {
            match event {
                Event::Disconnect(reason) => return Ok(Some(reason.to_string())),
                Event::Load(load) => {
                    if !self.levels.contains_key(&load.level_url) {
                        let data = decode(&self.target.fetch(&load.level_url)?)?;
                        let level = Arc::new(Level::new(&data)?);
                        self.levels.insert(load.level_url.clone(), (data, level).into());
                    }
                    let loaded = bot.level.insert(Arc::clone(&self.levels[&load.level_url]));
                    bot.client.enter(self.start.elapsed().as_secs_f64(), Arc::clone(&loaded.1));
                    self.due[index] = 0.0;
                }
                Event::Placed { .. } if !bot.has_entered => {
                    (bot.has_entered, self.due[index]) = (true, 0.0);
                    (self.joining, self.playing) = (self.joining - 1, self.playing + 1);
                }
                Event::Voice(_) => self.totals.voice_frames += 1,
                Event::Placed { .. } | Event::Chat(_) | Event::UiEvent(_) => {}
            }
        }
        let Ok(bytes) = received else { return Ok(Some(LOST.into())) };
        (self.totals.bytes, bot.last_heard) = (self.totals.bytes + bytes as u64, now);
        if let Some(play) = bot.client.play() {
            let stats = play.stats();
            self.totals.snapshots += stats.snapshots - before.snapshots;
            self.totals.corrections += stats.corrections - before.corrections;
            if stats.receipts > before.receipts {
                self.round_trips.saturating_record((stats.last_round_trip_seconds * 1e6) as u64);
            }
            on_news(play);
        }
        Ok(self.flush(index).err().map(|_| LOST.into()))
    }

    fn step(&mut self, index: usize) -> Result<()> {
        let now = self.now();
        let Some(bot) = &mut self.bots[index] else { return Ok(()) };
        if let Some((level, _)) = bot.level.as_deref() {
            bot.behaviour.steer(&mut bot.client, level, now);
        }
        bot.client.update(now);
        self.due[index] = bot.client.play().map_or(f64::INFINITY, |play| bot.behaviour.next_due(play, now));
        while let Some(frame) = bot.client.poll_frame() {
            bot.socket.send(frame)?;
        }
        self.flush(index)
    }

    /// Sends the datagrams and acknowledgements that a bot owes.
    fn flush(&mut self, index: usize) -> Result<()> {
        let now = self.now();
        let Some(bot) = &mut self.bots[index] else { return Ok(()) };
        while let Some(datagram) = bot.client.poll_datagram(now) {
            bot.socket.send_datagram(&datagram);
        }
        let timer = bot.socket.flush()?.map_or(f64::INFINITY, |due| (due - self.start).as_secs_f64());
        self.socket_due[index] = timer.min(bot.client.next_datagram().unwrap_or(f64::INFINITY));
        Ok(())
    }

    fn lose(&mut self, index: usize, reason: String) {
        if self.remove(index) {
            *self.dropped.entry(reason).or_default() += 1;
        }
    }

    fn remove(&mut self, index: usize) -> bool {
        let Some(mut bot) = self.bots[index].take() else { return false };
        self.poll.registry().deregister(bot.socket.source()).ok();
        (self.due[index], self.socket_due[index]) = (f64::INFINITY, f64::INFINITY);
        *if bot.has_entered { &mut self.playing } else { &mut self.joining } -= 1;
        true
    }
}
