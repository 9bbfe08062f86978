//! What a test asks of the server and of its players.

use std::collections::HashMap;
use std::sync::Arc;

use holm_client::Event;
use holm_engine::Navigator;
use holm_protocol::{ActKind, Channel, ChatLine, ClientMessage, EntityId, Hello, PartyRequest, Press};
use holm_script::Failure;
use holm_server::{Recorder, Settings, Simulation};
use holm_sim::Controls;
use holm_world::World;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use serde_json::{Value, json};

use crate::TestClient;
use crate::messages::{ClientEvent, ClientRequest, PlayerData, Request};
use crate::outside::TestOutside;

/// Noon on 1 January 2030, UTC.
const FIRST_DATE_MS: f64 = 1_893_499_200_000.0;
const UNSHOWN: [&str; 3] = ["volley", "impact", "partyPositions"];
const MOST_PLAYERS: usize = 1000;
const MOST_LOG_LINES: usize = 1000;

/// A simulated server, and the test's players on it.
pub(crate) struct TestServer {
    pub(crate) server: Simulation,
    pub(crate) log: Vec<String>,
    /// Each player's client, or `None` if they have left.
    test_clients: Vec<Option<TestClient>>,
    hellos: Vec<Hello>,
    settings: Settings,
    /// For how long the servers before this one ran.
    earlier_seconds: f64,
    /// How far the test has moved the date.
    skipped_ms: f64,
    outside: TestOutside,
    failures: Vec<Failure>,
    /// For each expected failure, the text that it must contain, and the failure once it has come.
    expected_failures: Vec<(String, Option<String>)>,
    navigators: HashMap<(String, Option<usize>), Navigator>,
    random: Pcg32,
}

impl TestServer {
    pub(crate) fn new(world: Arc<World>, seed: u64, recorder: Option<Recorder>) -> Result<Self, Failure> {
        let outside = TestOutside::default();
        let (secrets, stand_ins) = (TestOutside::secrets(&world), Some(Arc::clone(&outside.stand_ins)));
        let settings =
            Settings { seed, recorder, secrets, stand_ins, fixed_date_ms: Some(FIRST_DATE_MS), ..Settings::default() };
        Ok(Self {
            server: Simulation::new(world, settings.clone()).map_err(failure)?,
            log: Vec::new(),
            test_clients: Vec::new(),
            hellos: Vec::new(),
            settings,
            earlier_seconds: 0.0,
            skipped_ms: 0.0,
            outside,
            failures: Vec::new(),
            expected_failures: Vec::new(),
            navigators: HashMap::new(),
            random: Pcg32::seed_from_u64(seed),
        })
    }

    pub(crate) fn seconds(&self) -> f64 {
        self.earlier_seconds + self.server.seconds()
    }

    fn date_ms(&self) -> f64 {
        FIRST_DATE_MS + self.skipped_ms + self.seconds() * 1000.0
    }

    pub(crate) fn take_unexpected_failure(&mut self) -> Option<Failure> {
        for failure in self.failures.drain(..) {
            let text = failure.to_string();
            match self.expected_failures.iter_mut().find(|(part, found)| found.is_none() && text.contains(part)) {
                Some((_, found)) => *found = Some(text),
                None => return Some(failure),
            }
        }
        None
    }

    fn collect_reports(&mut self) {
        self.failures.extend(self.server.take_failures());
        for line in self.server.take_log() {
            self.note(line);
        }
    }

    /// Restarts the server. Every player connects again, as their page would.
    fn restart(&mut self, is_crash: bool) -> std::io::Result<()> {
        if !is_crash {
            self.server.stop()?;
        }
        self.collect_reports();
        self.settings.fixed_date_ms = Some(self.date_ms());
        self.earlier_seconds = self.seconds();
        self.settings.seed = self.random.random();
        let store = self.server.store_after_a_crash().map_err(std::io::Error::other)?;
        self.server = Simulation::with_store(self.server.world(), self.settings.clone(), store)?;
        for (test_client, hello) in self.test_clients.iter_mut().zip(&self.hellos) {
            if let Some(test_client) = test_client {
                let hello = Hello { is_resuming: true, map: None, party: None, ..hello.clone() };
                test_client.reconnect(self.server.connect(), hello);
            }
        }
        Ok(())
    }

    /// Returns the JSON that `advance` in `runtime/runner.ts` takes.
    pub(crate) fn tick(&mut self) -> Result<String, Failure> {
        self.server.tick().map_err(failure)?;
        self.collect_reports();
        let (world, now, mut news) = (self.server.world(), self.seconds(), Vec::new());
        for (index, test_client) in
            self.test_clients.iter_mut().enumerate().filter_map(|(index, it)| Some((index, it.as_mut()?)))
        {
            let said = |text: String| ClientEvent::UiEvent {
                slot: String::new(),
                ui_event: json!({ "type": "say", "text": text }),
            };
            let told = test_client.pump(&world, now).map_err(failure)?.into_iter().filter_map(|event| match event {
                Event::Load(_) => Some(ClientEvent::Load),
                Event::Placed { is_arrival, .. } => {
                    Some(ClientEvent::Placed { map: test_client.map.clone(), is_arrival })
                }
                Event::UiEvent(ui_event) => {
                    let value: Value = ui_event.json.parse().ok()?;
                    // These events are dropped, since they would pile up. Tests see what guns do from health instead.
                    (!UNSHOWN.iter().any(|kind| value["type"] == *kind))
                        .then_some(ClientEvent::UiEvent { slot: ui_event.slot, ui_event: value })
                }
                Event::Disconnect(reason) => Some(ClientEvent::Disconnect { reason: reason.to_string() }),
                Event::Chat(ChatLine::Said { channel: Channel::World, name, text, .. }) => {
                    Some(said(format!("{name}: {text}")))
                }
                Event::Chat(ChatLine::Said { channel, name, text, .. }) => {
                    Some(said(format!("({}) {name}: {text}", channel.name())))
                }
                Event::Chat(ChatLine::Notice { text }) => Some(said(text)),
                Event::Chat(_) | Event::Voice(_) => None,
            });
            news.extend(told.map(|told| (index, told)));
        }
        Ok(json!(news).to_string())
    }

    pub(crate) fn answer(&mut self, request: Request) -> Result<Value, String> {
        Ok(match request {
            Request::Catalogue => json!(self.server.world().catalogue),
            Request::Seconds => self.seconds().into(),
            Request::Date => self.date_ms().floor().into(),
            Request::Skip(milliseconds) => {
                self.skipped_ms += milliseconds.round();
                json!(self.server.skip(milliseconds.round() as i64))
            }
            Request::Outside(request) => self.outside.answer(&self.server, request),
            Request::Query(query) => self.server.query(&query).map_err(|error| error.to_string())?,
            Request::ExpectFailure(part) => {
                self.expected_failures.push((part, None));
                (self.expected_failures.len() - 1).into()
            }
            Request::Failure(index) => json!(self.expected_failures.get(index).and_then(|(_, found)| found.as_ref())),
            Request::Restart { is_crash } => json!(self.restart(is_crash).map_err(|error| error.to_string())?),
            Request::Hold(is_held) => {
                for test_client in self.test_clients.iter_mut().flatten() {
                    test_client.is_held = is_held;
                }
                Value::Null
            }
            Request::Random => self.random.random::<f64>().into(),
            Request::Log(line) => {
                self.note(line);
                Value::Null
            }
            Request::SharedData(map) => self.server.shared_data(map.as_deref()).into(),
            Request::PlayerRecord(name) => json!(self.server.player_records(&name).into_iter().next().map(|it| {
                PlayerData { account: it.account, instance: it.instance, data: it.data, party_data: it.party_data }
            })),
            Request::Join { .. } if self.test_clients.len() >= MOST_PLAYERS => {
                return Err("a test can have 1,000 players at most".into());
            }
            Request::Join { name, map, party, latency } => {
                // The token is made from the name, so that someone who has left comes back as the same player.
                let token = Some(format!("{name:>32}"));
                let hello = Hello { name, map, party, token, ..Hello::default() };
                self.hellos.push(hello.clone());
                self.test_clients.push(Some(TestClient::new(self.server.connect(), hello, latency)));
                (self.test_clients.len() - 1).into()
            }
            Request::TestClient(index, ClientRequest::See(_)) if matches!(self.test_clients.get(index), Some(None)) => {
                Value::Null
            }
            Request::TestClient(index, request) => self.answer_for_client(index, request)?,
        })
    }

    fn answer_for_client(&mut self, index: usize, request: ClientRequest) -> Result<Value, String> {
        let test_client = self.test_clients.get_mut(index).and_then(Option::as_mut).ok_or("this player has left")?;
        let world = self.server.world();
        let map = &world.maps[world.find_map(&test_client.map).unwrap_or(world.start)];
        let own = test_client.client.play().map(|play| play.me().position).unwrap_or_default();
        match request {
            ClientRequest::See(Some((visit, _))) if visit != test_client.visits => {}
            ClientRequest::See(other) => return Ok(json!(test_client.sight(other.map(|(_, id)| EntityId(id))))),
            ClientRequest::List(kind) => return Ok(json!(test_client.list(kind))),
            ClientRequest::Area(area) => return Ok(json!(map.area_positions.get(area))),
            ClientRequest::Portal(to) => {
                let areas = map.def.areas.iter().zip(&map.area_positions);
                let portals = areas.filter(|(area, _)| area.portal.as_ref().is_some_and(|portal| portal.map == to));
                let nearest =
                    portals.map(|(_, position)| position).min_by_key(|position| position.distance(own).to_bits());
                return Ok(json!(nearest.ok_or(format!("there is no portal from {} to {to}", map.id))?));
            }
            ClientRequest::Ground(spot) if map.def.level.space.is_side_view() => return Ok(json!(spot.extend(0.0))),
            ClientRequest::Ground(spot) => {
                let terrain = map.def.level.space.terrain();
                return Ok(json!([spot.x, terrain.map_or(own.y, |terrain| terrain.at(spot).height.into()), spot.y]));
            }
            ClientRequest::Stride { goal, run, within } => {
                // Where there are locations or solid entities, each player has different colliders, and so a navigator of their own.
                let key =
                    (map.id.clone(), (!map.def.locations.is_empty() || map.def.level.has_solids).then_some(index));
                let state = test_client.stride(self.navigators.entry(key).or_default(), goal, run, within);
                return Ok(state.map_or("going", |is_there| if is_there { "there" } else { "stuck" }).into());
            }
            ClientRequest::Steer { forward, right, lift, run } => {
                test_client.stop_walking();
                test_client.steer(forward, right, run);
                test_client.client.controls().lift = (lift * f32::from(Controls::FULL)) as i8;
            }
            ClientRequest::Drive(goal) => return Ok(json!(test_client.drive(goal))),
            ClientRequest::LookAt(point) => test_client.look_at(point),
            ClientRequest::AimAt(point, course) => {
                return Ok(test_client.aim_at(point, course).ok_or("this player is at no gun")?.into());
            }
            ClientRequest::Fire => test_client.act(ActKind::Fire),
            ClientRequest::Jump => {
                test_client.client.controls().jumps = test_client.client.controls().jumps.wrapping_add(1)
            }
            ClientRequest::Dash => {
                test_client.client.controls().dashes = test_client.client.controls().dashes.wrapping_add(1)
            }
            ClientRequest::Press(action) => test_client.act(ActKind::Action(action)),
            ClientRequest::Release(action) => test_client.act(ActKind::Release(action)),
            ClientRequest::PointAt(point) => test_client.pointed = point,
            ClientRequest::Reply { key, turn, numbers, text } => {
                test_client.client.send(&ClientMessage::Press(Press { key, turn, numbers, text }))
            }
            ClientRequest::Interact => test_client
                .act(ActKind::Interact(test_client.offered().ok_or("nothing with a prompt is within reach")?)),
            ClientRequest::Answer(dialogue, choice) => {
                test_client.client.send(&ClientMessage::Answer { dialogue, choice })
            }
            ClientRequest::Say(text) => test_client.client.send(&ClientMessage::Chat(text)),
            ClientRequest::Speak(_) if !world.has_voice => return Err("add `voice = true` to world.toml".into()),
            ClientRequest::Speak(is_for_party) => test_client.voice.is_for_party = is_for_party,
            ClientRequest::Hearing => return Ok(json!(test_client.voice.hearing())),
            ClientRequest::Custom(name, json) => test_client.client.send(&ClientMessage::Custom { name, json }),
            ClientRequest::JoinParty(code) => test_client.client.send(&ClientMessage::Party(PartyRequest::Join(code))),
            ClientRequest::LoseConnection => {
                if let Some(test_client) = self.test_clients[index].take() {
                    test_client.pipe.cut();
                }
            }
            ClientRequest::Leave => {
                if let Some(test_client) = self.test_clients[index].take() {
                    test_client.pipe.close();
                }
            }
        }
        Ok(Value::Null)
    }

    fn note(&mut self, line: String) {
        if self.log.len() < MOST_LOG_LINES {
            self.log.push(line);
        }
    }
}

fn failure(error: impl ToString) -> Failure {
    Failure { message: error.to_string(), places: Vec::new(), has_run_away: false }
}
