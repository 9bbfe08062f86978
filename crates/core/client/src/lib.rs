//! A client without a screen: clock, prediction and interpolation. Browsers, bots and tests all use it.
//!
//! Internal to Holm. It does no I/O and reads no clock: hand it frames and the time, in seconds that never decrease,
//! then poll it for frames to send and events to show.

mod clock;
mod figure;
mod forecast;
mod path;
mod platform_shift;
mod play;
mod prediction;
mod roster;
mod voice;

use std::collections::VecDeque;
use std::sync::Arc;

use holm_protocol::{
    Act, ActKind, AvatarReset, ChatLine, ClientEnd, ClientMessage, DisconnectReason, Hello, Level, Load, Malformed,
    Pointer, ServerMessage, Snapshot, UiEvent, VERSION, Validate, View, VoiceFrame, decode_each, encode,
};
use holm_sim::{Angle, Controls};

pub use crate::figure::{Figure, Gait};
pub use crate::play::{Play, Stats};
pub use crate::roster::Remote;
pub use crate::voice::Voice;

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// Fetch this map, then call [`Client::enter`].
    Load(Load),
    /// The avatar has entered the map or been teleported.
    Placed {
        yaw: Angle,
        is_arrival: bool,
    },
    Chat(ChatLine),
    UiEvent(UiEvent),
    Voice(Voice),
    Disconnect(DisconnectReason),
}

#[derive(Default)]
pub struct Client {
    play: Option<Box<Play>>,
    /// The map that the client has asked to enter, and the time at which it asked.
    entering: Option<(Arc<Level>, f64)>,
    /// True from a lost connection until the next arrival. The last map stands still meanwhile.
    is_rejoining: bool,
    ticket: u8,
    controls: Controls,
    view: View,
    /// This goes with each of the world's actions.
    pub pointer: Option<Pointer>,
    outbox: VecDeque<Vec<u8>>,
    events: VecDeque<Event>,
    /// This is present only on a transport that has datagrams.
    channels: Option<Box<ClientEnd>>,
    ignores_others: bool,
}

impl Client {
    /// Opens the conversation, or a new one after a lost connection. The version is filled in.
    pub fn greet(&mut self, hello: Hello) {
        self.open(hello, None);
    }

    /// Like [`Client::greet`], for a transport with datagrams. Frames, both ways, are then arbitrary chunks of its stream.
    pub fn greet_with_datagrams(&mut self, hello: Hello) {
        self.open(hello, Some(Box::default()));
    }

    fn open(&mut self, hello: Hello, channels: Option<Box<ClientEnd>>) {
        (self.is_rejoining, self.entering, self.channels) = (self.play.is_some(), None, channels);
        self.outbox.clear();
        self.send(&ClientMessage::Hello(Hello { version: VERSION, ..hello }));
    }

    /// Makes the client skip all that it is told of other entities. It still keeps time, predicts and acknowledges, so that
    /// a light bot loads a server as a full one does.
    pub fn ignore_others(&mut self) {
        self.ignores_others = true;
    }

    /// Asks to be put into the map that the last [`Event::Load`] named.
    pub fn enter(&mut self, now: f64, level: Arc<Level>) {
        self.entering = Some((level, now));
        self.send(&ClientMessage::Ready(self.ticket));
    }

    /// After an error the connection must be closed.
    pub fn receive(&mut self, now: f64, frame: &[u8]) -> Result<(), Malformed> {
        let Some(channels) = &mut self.channels else { return self.read(now, frame) };
        channels.receive_stream(now, frame)?;
        self.read_channels(now)
    }

    pub fn receive_datagram(&mut self, now: f64, datagram: &[u8]) -> Result<(), Malformed> {
        self.channels.as_mut().map_or(Ok(()), |channels| channels.receive_datagram(now, datagram))?;
        self.read_channels(now)
    }

    fn read_channels(&mut self, now: f64) -> Result<(), Malformed> {
        while let Some(frame) = self.channels.as_mut().and_then(|channels| channels.poll_frame()) {
            self.read(now, &frame)?;
        }
        Ok(())
    }

    fn read(&mut self, now: f64, frame: &[u8]) -> Result<(), Malformed> {
        for message in decode_each(frame) {
            let message = message?;
            match &message {
                ServerMessage::AvatarReset(place) => place.body.check().and(place.movement.check())?,
                ServerMessage::Snapshot(Snapshot { own: Some(own), .. }) => {
                    own.body.check().and(own.movement.map_or(Ok(()), |movement| movement.check()))?
                }
                _ => {}
            }
            match (message, &mut self.play) {
                (ServerMessage::Disconnect(reason), _) => self.events.push_back(Event::Disconnect(reason)),
                (ServerMessage::Chat(line), _) => self.events.push_back(Event::Chat(line)),
                (ServerMessage::UiEvent(ui_event), _) => self.events.push_back(Event::UiEvent(ui_event)),
                (ServerMessage::Voice(heard), _) => self.events.push_back(Event::Voice(heard.into())),
                (ServerMessage::Load(load), _) => {
                    (self.ticket, self.entering) = (load.ticket, None);
                    self.events.retain(|event| !matches!(event, Event::Load(_)));
                    self.events.push_back(Event::Load(load));
                }
                (ServerMessage::AvatarReset(place), _) if place.is_arrival => {
                    let (level, asked) = self.entering.take().ok_or(Malformed("play before the map was loaded"))?;
                    self.is_rejoining = false;
                    let earlier = self.play.as_ref().map(|play| *play.stats()).unwrap_or_default();
                    self.play = Some(Box::new(Play::new(level, asked, now, &place, earlier)?));
                    (self.controls.jumps, self.controls.dashes) = (place.controls.jumps, place.controls.dashes);
                    self.face(&place);
                }
                (_, None) => return Err(Malformed("play before the avatar was placed")),
                (ServerMessage::AvatarReset(place), Some(play)) => {
                    play.teleport(&place);
                    self.face(&place);
                }
                (ServerMessage::Pace(pace), Some(play)) => play.set_pace(now, pace),
                (ServerMessage::Snapshot(snapshot), Some(play)) => {
                    let records = if self.ignores_others { &[] } else { snapshot.records };
                    play.receive(now, &Snapshot { records, ..snapshot })?;
                }
            }
        }
        Ok(())
    }

    /// Predicts up to `now` and queues an input if one is due. Call it often, whether or not anything is drawn.
    pub fn update(&mut self, now: f64) {
        let input = self
            .play
            .as_mut()
            .filter(|_| !self.is_rejoining)
            .and_then(|play| play.update(now, self.controls, self.view));
        // After `Ready`, the server may already have moved the player to a map where this input would mean nothing.
        if let Some(input) = input.filter(|_| self.entering.is_none()) {
            self.send(&ClientMessage::Input(input));
            if self.play.as_mut().is_some_and(|play| play.should_report_delay()) {
                self.act(ActKind::Delay, Angle(0), Angle(0));
            }
        }
    }

    /// Sends an action, aimed at the world as it is drawn at the last update.
    pub fn act(&mut self, kind: ActKind, yaw: Angle, pitch: Angle) {
        if let Some(play) = self.play.as_ref().filter(|_| self.entering.is_none()) {
            let (tick, lag) = play.moment();
            let pointer = self.pointer.filter(|_| matches!(kind, ActKind::Action(_) | ActKind::Release(_)));
            self.send(&ClientMessage::Act(Act { kind, tick, lag, yaw, pitch, pointer }));
        }
    }

    /// Sends a frame of speech, if the player is in a map.
    pub fn speak(&mut self, frame: VoiceFrame) {
        if self.play.is_some() {
            self.send(&ClientMessage::Voice(frame));
        }
    }

    /// Changes take effect at the next tick. To jump or dash, add one to `jumps` or `dashes`.
    pub fn controls(&mut self) -> &mut Controls {
        &mut self.controls
    }

    pub fn set_view(&mut self, view: View) {
        self.view = view;
    }

    pub fn send(&mut self, message: &ClientMessage) {
        if !self.is_rejoining || matches!(message, ClientMessage::Hello(_) | ClientMessage::Ready(_)) {
            self.outbox.extend(
                self.channels.as_mut().map_or_else(|| Some(encode(message)), |channels| channels.send(message)),
            );
        }
    }

    pub fn poll_frame(&mut self) -> Option<Vec<u8>> {
        self.outbox.pop_front()
    }

    /// Poll until there is none.
    pub fn poll_datagram(&mut self, now: f64) -> Option<Vec<u8>> {
        self.channels.as_mut()?.poll_datagram(now)
    }

    /// When [`Self::poll_datagram`] will have a copy of the last report, if one is owed.
    pub fn next_datagram(&self) -> Option<f64> {
        self.channels.as_ref()?.next_datagram()
    }

    pub fn poll_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    /// The map as this client knows it, once the player is in it.
    pub fn play(&self) -> Option<&Play> {
        self.play.as_deref()
    }

    pub fn play_mut(&mut self) -> Option<&mut Play> {
        self.play.as_deref_mut()
    }

    fn face(&mut self, place: &AvatarReset) {
        self.controls.yaw = place.controls.yaw;
        self.events.push_back(Event::Placed { yaw: place.controls.yaw, is_arrival: place.is_arrival });
    }
}
