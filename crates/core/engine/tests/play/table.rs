use std::collections::VecDeque;
use std::sync::Arc;

use glam::{DVec2, DVec3, Quat, Vec2, Vec3};
use holm_client::{Client, Figure, Play};
use holm_engine::*;
use holm_protocol::*;
use holm_sim::{Angle, Controls, Movement, Placement};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

pub(crate) const PLAYER: u16 = 0;
pub(crate) const RABBIT: u16 = 1;
pub(crate) const STATUE: u16 = 2;
pub(crate) const TICK: f64 = 1.0 / 60.0;
/// Clients are updated this many times a tick, as their frames fall anywhere within one.
const SLICES: usize = 3;

/// Rolling ground of 1000 × 1000 m, with a wall across Z = 30 from X = -10 to 10.
pub(crate) fn meadow() -> MapDef {
    meadow_with(|_| {})
}

pub(crate) fn meadow_with(change: impl FnOnce(&mut LevelData)) -> MapDef {
    let level = |index: usize| {
        (32_768.0 + 8000.0 * ((index % 201) as f32 * 0.3).sin() * ((index / 201) as f32 * 0.3).cos()) as u16
    };
    let levels: Vec<u16> = (0..201 * 201).map(level).collect();
    let kind = |movement| KindData::new(movement, 0.8, 2.4);
    let wall = Placement { position: DVec3::Z * 30.0, rotation: Quat::IDENTITY, scale: Vec3::new(20.0, 60.0, 0.05) };
    let mut data = LevelData {
        tick_rate: 60,
        ticks_per_snapshot: 3,
        kinds: vec![kind(Movement::CRISP), kind(Movement::ANIMAL.with_height(0.6)), kind(Movement::ANIMAL)],
        terrain: Some(TerrainData::new(201, Vec2::splat(1000.0), [-10.0, 10.0], &levels)),
        meshes: vec![],
        colliders: vec![ColliderData { surface: None, mesh: None, placement: wall }],
        ..LevelData::default()
    };
    change(&mut data);
    let field = |name: &str, audience| FieldDef { name: name.into(), default: FieldValue::Number(0.0), audience };
    let fields =
        vec![field("score", Audience::Everyone), field("plan", Audience::Party), field("gold", Audience::Owner)];
    let wander = Some(Wander { every: 3.0, rest: 0.0, range: 20.0 });
    let rabbit = KindDef {
        behaviour: Behaviour { wander, flee: Some(Flee { from: Target::Kind(PLAYER), within: 50.0 }), goal: None },
        ..KindDef::default()
    };
    MapDef {
        parts: vec![],
        locations: Default::default(),
        day: Day::ENDLESS,
        level: Arc::new(Level::new(&data).unwrap()),
        kinds: vec![KindDef { fields, ..KindDef::default() }, rabbit, KindDef::default()],
        player_kind: PLAYER,
        starts: vec![Region { yaw: Some(Angle(0)), ..Region::default() }],
        areas: vec![],
        actions: vec![],
        spawns: vec![],
        floor: -50.0,
        view_distance: 100.0,
        bandwidth: 30_000,
        max_players: 1000,
    }
}

pub(crate) fn spot(x: f64, z: f64) -> Region {
    Region { centre: DVec2::new(x, z), ..Region::default() }
}

/// One direction of an ordered stream.
#[derive(Default)]
pub(crate) struct Pipe {
    frames: VecDeque<(f64, Vec<u8>)>,
    pub(crate) is_stalled: bool,
    pub(crate) sent_frames: usize,
    pub(crate) sent_bytes: usize,
    pub(crate) largest_frame: usize,
}

impl Pipe {
    pub(crate) fn send(&mut self, arrives: f64, frame: Vec<u8>) {
        (self.sent_frames, self.sent_bytes) = (self.sent_frames + 1, self.sent_bytes + frame.len());
        self.largest_frame = self.largest_frame.max(frame.len());
        self.frames.push_back((arrives, frame));
    }

    fn receive(&mut self, now: f64) -> Option<Vec<u8>> {
        self.frames.pop_front_if(|(arrives, _)| *arrives <= now && !self.is_stalled).map(|(_, frame)| frame)
    }
}

pub(crate) struct Seat {
    pub(crate) client: Client,
    pub(crate) handle: Option<Handle>,
    pub(crate) up: Pipe,
    pub(crate) down: Pipe,
    pub(crate) one_way: f64,
    pub(crate) jitter: f64,
    /// How fast the client's clock runs.
    pub(crate) clock_rate: f64,
    /// A frozen client runs no code at all.
    pub(crate) is_frozen: bool,
}

pub(crate) struct Table {
    pub(crate) map: Map,
    pub(crate) def: Arc<MapDef>,
    pub(crate) seats: Vec<Seat>,
    pub(crate) now: f64,
    pub(crate) random: Pcg32,
    /// Real seconds in a tick.
    pub(crate) period: f64,
    frozen: [Frame; 2],
    encoder: Encoder,
}

impl Table {
    /// Every counter starts just below its limit, so that each test plays through the wrap.
    pub(crate) fn new(def: MapDef, seed: u64) -> Self {
        let def = Arc::new(def);
        let mut map = Map::new(Arc::clone(&def), seed, Tick(u32::MAX - 40));
        let (frozen, encoder) = ([(); 2].map(|()| map.clients().freeze()), Encoder::new(SharedSurveys::default()));
        Self { map, def, seats: vec![], now: 1000.0, random: Pcg32::seed_from_u64(seed), period: TICK, frozen, encoder }
    }

    /// Connects a client and waits until it is in the map. Each way takes up to `jitter` longer.
    pub(crate) fn join(&mut self, round_trip: f64, jitter: f64) -> usize {
        let seat = self.connect(round_trip, jitter);
        while self.seats[seat].client.play().is_none() {
            self.tick();
        }
        // As a page does on arrival. A client keeps paths only once it has drawn.
        self.drawn(seat);
        seat
    }

    pub(crate) fn connect(&mut self, round_trip: f64, jitter: f64) -> usize {
        let mut client = Client::default();
        client.enter(self.now, Arc::clone(&self.def.level));
        let (up, down, one_way) = (Pipe::default(), Pipe::default(), round_trip / 2.0);
        self.seats.push(Seat { client, handle: None, up, down, one_way, jitter, clock_rate: 1.0, is_frozen: false });
        self.seats.len() - 1
    }

    pub(crate) fn run(&mut self, seconds: f64) {
        for _ in 0..(seconds / TICK).round() as usize {
            self.tick();
        }
    }

    /// Lets the time of one tick pass for the clients alone.
    pub(crate) fn run_clients(&mut self) {
        for _ in 0..SLICES {
            self.now += self.period / SLICES as f64;
            for seat in self.seats.iter_mut().filter(|seat| !seat.is_frozen) {
                let local = 1000.0 + (self.now - 1000.0) * seat.clock_rate;
                while let Some(frame) = seat.down.receive(self.now) {
                    seat.client.receive(local, &frame).unwrap();
                }
                seat.client.update(local);
                while let Some(frame) = seat.client.poll_frame() {
                    seat.up.send(self.now + seat.one_way + seat.jitter * self.random.random::<f64>(), frame);
                }
            }
        }
    }

    pub(crate) fn tick(&mut self) {
        self.tick_without_snapshots();
        self.send_snapshots();
    }

    /// Ticks as a server does while its workers are behind.
    pub(crate) fn tick_without_snapshots(&mut self) {
        self.run_clients();
        for (index, seat) in self.seats.iter_mut().enumerate() {
            while let Some(frame) = seat.up.receive(self.now) {
                match (decode(&frame).unwrap(), seat.handle) {
                    (ClientMessage::Ready(_), None) => {
                        seat.handle = Some(self.map.join(format!("Player {index}")).unwrap())
                    }
                    (ClientMessage::Input(input), Some(handle)) => self.map.clients().receive(handle, &input),
                    (ClientMessage::Act(act), Some(handle)) => self.map.clients().receive_act(handle, act),
                    _ => {}
                }
            }
        }
        self.map.step();
    }

    fn send_snapshots(&mut self) {
        let (mut due, mut plans, mut served) = (Vec::new(), SnapshotPlans::default(), Vec::new());
        self.map.clients().list_due(&mut due);
        for seat in &mut self.seats {
            if let Some(handle) =
                seat.handle.filter(|handle| due.contains(handle) && !self.map.clients().is_lagging(*handle))
            {
                self.map.clients().plan_snapshot(handle, &mut plans);
                served.push(seat);
            }
        }
        // Two copies take turns, as they do while workers are still reading the last.
        self.frozen.swap(0, 1);
        self.map.clients().freeze_into(&mut self.frozen[0]);
        self.encoder.encode(&self.frozen[0], &plans, |index, frame| {
            let seat = &mut served[index];
            seat.down.send(self.now + seat.one_way + seat.jitter * self.random.random::<f64>(), frame.to_vec());
        });
    }

    pub(crate) fn handle(&self, seat: usize) -> Handle {
        self.seats[seat].handle.unwrap()
    }

    pub(crate) fn controls(&mut self, seat: usize) -> &mut Controls {
        self.seats[seat].client.controls()
    }

    pub(crate) fn play(&self, seat: usize) -> &Play {
        self.seats[seat].client.play().unwrap()
    }

    pub(crate) fn position(&self, handle: Handle) -> DVec3 {
        self.map.entity(handle).unwrap().body.position
    }

    pub(crate) fn truth(&self, seat: usize) -> DVec3 {
        self.position(self.handle(seat))
    }

    pub(crate) fn put(&mut self, handle: Handle, x: f64, z: f64) {
        let ground = self.def.level.space.terrain().unwrap().at(DVec2::new(x, z)).height;
        self.map.entity_mut(handle).unwrap().teleport(DVec3::new(x, ground.into(), z)).unwrap();
    }

    pub(crate) fn drawn(&mut self, seat: usize) -> Vec<Figure> {
        let mut figures = Vec::new();
        self.seats[seat].client.play_mut().unwrap().draw(|_, figure| figures.push(figure));
        figures
    }

    pub(crate) fn sees(&self, seat: usize, handle: Handle) -> bool {
        self.play(seat).remotes().any(|remote| remote.identity.id == handle.id())
    }

    /// Random keys and mouse, as a restless player would give.
    pub(crate) fn fidget(&mut self, seat: usize) {
        let mut keys = || self.random.random_range(-1..=1) * Controls::FULL;
        let (forward, right) = (keys(), keys());
        let (yaw, run, jumps) =
            (Angle(self.random.random()), self.random.random(), u8::from(self.random.random_ratio(1, 4)));
        let controls = self.controls(seat);
        *controls = Controls { forward, right, yaw, run, jumps: controls.jumps.wrapping_add(jumps), ..*controls };
    }
}
