//! One person, who does with a real client what a page does.

use std::collections::BTreeSet;
use std::sync::Arc;

use holm_client::{Client, Event};
use holm_protocol::{DisconnectReason, Hello};
use holm_server::Pipe;
use holm_world::World;
use rand::RngExt;
use rand_pcg::Pcg32;
use serde_json::Value;

use crate::network::{Way, Weather};
use crate::servers::Servers;
use crate::storm::{Fault, TICK, Tally};

pub(crate) struct Actor {
    pub(crate) name: String,
    pub(crate) client: Client,
    pub(crate) weather: Weather,
    pub(crate) clock_rate: f64,
    pub(crate) frozen_until: f64,
    pub(crate) link: Option<Link>,
    pub(crate) map: String,
    pub(crate) party_code: String,
    pub(crate) account: u64,
    /// The numbers that they have asked for, and those that they have been told they got.
    pub(crate) claimed: u64,
    pub(crate) shown: BTreeSet<u64>,
    clock: f64,
    tab: u32,
    connections: u32,
    next_try: f64,
    /// A map, and when it will be loaded.
    loading: Option<(String, f64)>,
    entering: String,
}

pub(crate) struct Link {
    pub(crate) pipe: Pipe,
    pub(crate) up: Way,
    pub(crate) down: Way,
    pub(crate) has_datagrams: bool,
    /// Whether the server has put its player in a map.
    pub(crate) is_placed: bool,
}

impl Actor {
    pub(crate) fn new(name: &str, weather: Weather) -> Self {
        let (client, link, map, party_code, claimed, shown, tab, connections, loading, entering) = Default::default();
        let (name, clock_rate, [frozen_until, clock, next_try]) = (name.into(), 1.0, [0.0; 3]);
        Self {
            name,
            client,
            weather,
            clock_rate,
            frozen_until,
            link,
            map,
            party_code,
            account: 0,
            claimed,
            shown,
            clock,
            tab,
            connections,
            next_try,
            loading,
            entering,
        }
    }

    /// The server is not told.
    pub(crate) fn abandon_link(&mut self, until: f64, tally: &mut Tally) {
        let lost = self.link.take().map_or(0, |link| link.up.lost_datagrams + link.down.lost_datagrams);
        *tally.entry("lost datagrams").or_default() += lost;
        (self.next_try, self.loading) = (until, None);
    }

    pub(crate) fn open_another_tab(&mut self) {
        (self.client, self.tab) = (Client::default(), self.tab + 1);
    }

    pub(crate) fn connect_if_due(
        &mut self,
        now: f64,
        servers: &mut Servers,
        fault: Option<Fault>,
        random: &mut Pcg32,
    ) -> bool {
        if self.link.is_some() || now < self.next_try {
            return false;
        }
        let Some(server) = servers.any(random) else { return false };
        self.connections += 1;
        let token =
            Some(format!("{:>32}{}", self.name, if fault == Some(Fault::NewTokens) { self.connections } else { 0 }));
        let is_resuming = self.client.play().is_some();
        let hello = Hello { name: self.name.clone(), token, tab: self.tab, is_resuming, ..Hello::default() };
        let has_datagrams = random.random();
        let pipe = if has_datagrams { server.connect_with_datagrams() } else { server.connect() };
        if has_datagrams {
            self.client.greet_with_datagrams(hello)
        } else {
            self.client.greet(hello)
        }
        self.link = Some(Link { pipe, up: Way::default(), down: Way::default(), has_datagrams, is_placed: false });
        self.connections > 1
    }

    pub(crate) fn pump(
        &mut self,
        now: f64,
        world: &World,
        fault: Option<Fault>,
        random: &mut Pcg32,
        tally: &mut Tally,
    ) -> Result<(), String> {
        self.clock += TICK * self.clock_rate;
        let Some(link) = &mut self.link else { return Ok(()) };
        let (weather, is_closed) = (self.weather, link.pipe.is_closed());
        while let Some(frame) = link.pipe.receive() {
            let is_dropped = fault == Some(Fault::LostSnapshots)
                && !link.has_datagrams
                && frame[0] == 4
                && random.random_bool(0.005);
            if !is_dropped {
                link.down.send(now, frame, link.has_datagrams, weather, random);
            }
        }
        for it in std::iter::from_fn(|| link.pipe.receive_datagram()) {
            link.down.send_datagram(now, it, weather, random);
        }
        while let Some((bytes, is_datagram)) = link.up.receive(now) {
            if is_datagram { link.pipe.send_datagram(bytes) } else { link.pipe.send(bytes) }
        }
        if now < self.frozen_until {
            return Ok(());
        }

        while let Some((bytes, is_datagram)) = link.down.receive(now) {
            let receive = if is_datagram { Client::receive_datagram } else { Client::receive };
            receive(&mut self.client, self.clock, &bytes).map_err(|error| format!("{} got a {error}", self.name))?;
        }
        let is_lost = is_closed && link.down.is_empty();
        while let Some(event) = self.client.poll_event() {
            self.hear(event, now, random, tally)?;
        }
        if let Some((map, _)) = self.loading.take_if(|(_, loaded)| *loaded <= now) {
            self.client.enter(self.clock, Arc::clone(&world.maps[world.find_map(&map).unwrap()].def.level));
            self.entering = map;
        }
        self.client.update(self.clock);
        if let Some(play) = self.client.play_mut() {
            play.draw(|_, _| {});
        }
        let link = self.link.as_mut().unwrap();
        while let Some(frame) = self.client.poll_frame() {
            link.up.send(now, frame, link.has_datagrams, weather, random);
        }
        if let Some(it) = self.client.poll_datagram(self.clock) {
            link.up.send_datagram(now, it, weather, random);
        }
        if is_lost {
            self.abandon_link(now + random.random_range(0.1..1.0), tally);
        }
        Ok(())
    }

    fn hear(&mut self, event: Event, now: f64, random: &mut Pcg32, tally: &mut Tally) -> Result<(), String> {
        match event {
            Event::Load(load) => self.loading = Some((load.map, now + random.random::<f64>().powi(4))),
            Event::Placed { is_arrival: true, .. } => {
                *tally.entry("arrivals").or_default() += 1;
                self.map.clone_from(&self.entering);
                self.link.as_mut().unwrap().is_placed = true;
            }
            Event::UiEvent(ui_event) => {
                let ui_event: Value = ui_event.json.parse().unwrap();
                if let Some(code) = ui_event["code"].as_str() {
                    self.party_code = code.into();
                }
                self.account = ui_event["you"].as_u64().unwrap_or(self.account);
                if ui_event["type"] == "toast" {
                    self.shown
                        .extend(ui_event["text"].as_str().and_then(|text| text.split_once(' ')?.1.parse::<u64>().ok()));
                }
            }
            Event::Disconnect(DisconnectReason::Replaced) => self.open_another_tab(),
            Event::Disconnect(
                DisconnectReason::Busy
                | DisconnectReason::Crashed
                | DisconnectReason::Full
                | DisconnectReason::Left
                | DisconnectReason::Unavailable,
            )
            | Event::Placed { .. }
            | Event::Voice(_)
            | Event::Chat(_) => {}
            Event::Disconnect(reason) => return Err(format!("{} was told: {reason}", self.name)),
        }
        Ok(())
    }
}
