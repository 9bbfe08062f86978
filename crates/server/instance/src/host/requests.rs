//! Does what a script asks of the server beyond its map, and brings it the answers.

use std::collections::{BTreeMap, VecDeque};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Instant;

use holm_engine::Handle;
use holm_script::{Notice, Room, ServerRequest};
use holm_store::Serial;
use tokio::sync::oneshot;

use super::chat;
use super::context::Context;
use super::players::Players;
use super::trips::Trips;
use crate::instance::{Lineup, MapMessage, WebhookCall};
use crate::reservations::LocalReservation;

/// While saving fails, no more than this many wait for it.
const MOST_HELD: usize = 10_000;

type Answer = (u64, Result<String, String>);

pub(super) struct Requests {
    trips: Trips,
    /// Requests that others could act on, each with the write that must be on the disk first.
    held: VecDeque<(Serial, Option<u64>, ServerRequest)>,
    answers: (Sender<Answer>, Receiver<Answer>),
    unanswered: usize,
    webhooks: BTreeMap<u64, (LocalReservation, oneshot::Sender<bool>)>,
    last_webhook: u64,
}

impl Default for Requests {
    fn default() -> Self {
        let (trips, held, unanswered, webhooks, last_webhook) = Default::default();
        Self { trips, held, answers: mpsc::channel(), unanswered, webhooks, last_webhook }
    }
}

impl Requests {
    /// Whether anything has yet to leave, or to come back.
    pub(super) fn is_busy(&self) -> bool {
        !self.held.is_empty() || self.unanswered > 0 || !self.webhooks.is_empty()
    }

    pub(super) fn take(
        &mut self,
        context: &Context,
        (room, players): (&mut Room, &mut Players),
        promise: Option<u64>,
        request: ServerRequest,
        now: Instant,
    ) {
        let (Context { services, instance, .. }, number) = (context, promise.unwrap_or_default());
        match request {
            ServerRequest::Travel(journey) => self.trips.begin(context, players, number, journey, now),
            ServerRequest::Queue { players: avatars, queue, mode, rating } => {
                self.trips.queue(context, (room, players), number, (avatars, Lineup { queue, mode, rating }), now);
            }
            ServerRequest::LeaveQueue(avatar) => {
                if let Some(player) = players.of_avatar(Handle::from_bits(avatar)) {
                    self.trips.leave_queue(room, player.id());
                }
            }
            ServerRequest::Team { player, team } => {
                if let Some(player) = players.of_avatar(Handle::from_bits(player)) {
                    player.reservation.set_team(team);
                    chat::show_channels(context, room, player);
                }
            }
            ServerRequest::Voice { player, rules } => {
                if let Some(player) = players.of_avatar(Handle::from_bits(player)).filter(|it| it.voice.rules != rules)
                {
                    player.voice.rules = rules;
                    players.voice_news.review_now();
                }
            }
            ServerRequest::Instances(filter) => {
                let report = self.reporter(number);
                services.placement.list(
                    filter,
                    Box::new(move |all| report(serde_json::to_string(&all).map_err(|it| it.to_string()))),
                );
            }
            ServerRequest::Listen(name) => _ = instance.listens.lock().insert(name),
            ServerRequest::Label(label) => *instance.label.lock() = label,
            _ if self.held.len() >= MOST_HELD => match promise {
                Some(promise) => room.answer_query(promise, Err("too many requests are waiting for a save".into())),
                None => tracing::warn!("a message is dropped, since too many are waiting for a save"),
            },
            ServerRequest::Fetch(_) | ServerRequest::Send(_) | ServerRequest::EndWebhook { .. } => {
                let store = &services.store;
                let serial = if store.saved() >= store.issued() { 0 } else { store.flush() };
                self.held.push_back((serial, promise, request));
            }
        }
    }

    pub(super) fn hear_webhook(
        &mut self,
        room: &mut Room,
        (call, reservation, answer): (WebhookCall, LocalReservation, oneshot::Sender<bool>),
    ) {
        let WebhookCall { name, id, body, .. } = call;
        self.last_webhook += 1;
        self.webhooks.insert(self.last_webhook, (reservation, answer));
        room.notify(Notice::Webhook { call: self.last_webhook, name, id, body });
    }

    /// Call in every turn.
    pub(super) fn advance(&mut self, context: &Context, room: &mut Room, players: &mut Players, now: Instant) {
        self.trips.advance(context, room, players, now);
        while let Some((_, promise, request)) =
            self.held.pop_front_if(|(serial, ..)| *serial <= context.services.store.saved())
        {
            self.send(context, promise.unwrap_or_default(), request, now);
        }
        while self.unanswered > 0
            && let Ok((promise, answer)) = self.answers.1.try_recv()
        {
            self.unanswered -= 1;
            room.answer_query(promise, answer);
        }
        self.webhooks.retain(|_, (_, answer)| !answer.is_closed());
    }

    fn send(&mut self, Context { services, world, .. }: &Context, promise: u64, request: ServerRequest, now: Instant) {
        match request {
            ServerRequest::Fetch(fetch) => {
                services.outside.fetch(world.catalogue.hosts.clone(), fetch, now, self.reporter(promise))
            }
            ServerRequest::Send(message) => {
                services.instances.deliver(&message);
                services.events.publish(|| MapMessage(message));
            }
            ServerRequest::EndWebhook { call, has_succeeded } => {
                if let Some((_, answer)) = self.webhooks.remove(&call) {
                    answer.send(has_succeeded).ok();
                }
            }
            _ => {}
        }
    }

    /// Returns a function that any thread can call, once, to answer a promise.
    fn reporter(&mut self, promise: u64) -> impl Fn(Result<String, String>) + Clone + Send + use<> {
        let answers = self.answers.0.clone();
        self.unanswered += 1;
        move |answer| _ = answers.send((promise, answer))
    }
}
