//! Sends this node's stream of events through NATS, and reads those of the others.

use std::collections::HashMap;
use std::io;
use std::str::FromStr;
use std::time::{Duration, Instant};

use async_nats::{Client, ConnectOptions, Event, ServerAddr};
use futures_util::StreamExt;
use holm_common::{clock, secrets};
use holm_instance::Sample;
use holm_protocol::{decode, encode};
use holm_store::NodeId;
use serde::{Deserialize, Serialize};
use tokio::time::timeout;

use crate::Member;
use crate::stream::{EventBatch, Item};

const HEARTBEAT: Duration = Duration::from_millis(500);
/// Events are gathered for this long, so that a busy node sends few messages.
const GATHERING: Duration = Duration::from_millis(5);
const PING_EVERY: Duration = Duration::from_secs(2);
const CONNECT_PATIENCE: Duration = Duration::from_secs(3);

/// The servers of one NATS cluster.
#[derive(Clone)]
pub struct Broker(Vec<ServerAddr>);

#[derive(Serialize, Deserialize)]
pub(crate) enum BrokerMessage {
    EventBatch {
        from: NodeId,
        batch: EventBatch,
        figures: Option<Sample>,
    },
    /// Asks node `to` to send its stream again from `number`. With no number, it sends from a fresh start.
    Resend {
        to: NodeId,
        number: Option<u64>,
    },
    /// Tells a node that the others have given it up, which it cannot learn while it is cut off from the database.
    Deposed(NodeId),
}

pub(crate) struct StreamPosition {
    next: Option<u64>,
    last_asked: Option<Instant>,
}

impl FromStr for Broker {
    type Err = &'static str;

    fn from_str(urls: &str) -> Result<Self, Self::Err> {
        let parse = |url: &str| url.parse().ok().filter(|_| url.starts_with("nats://") || url.starts_with("tls://"));
        let servers: Option<_> = urls.split(',').map(|url| parse(url.trim())).collect();
        servers.map(Self).ok_or("write it like nats://host:4222 or tls://user:password@host:4222")
    }
}

impl Broker {
    pub(crate) async fn connect(&self) -> io::Result<Client> {
        let (first, options) = (&self.0[0], ConnectOptions::new());
        let plain = |text: &str| percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned();
        let options = match (first.username().map(plain), first.password().map(plain)) {
            (Some(user), Some(password)) => options.user_and_password(user, password),
            (Some(token), None) => options.token(token),
            _ => options,
        };
        let options = options.name("holm").no_echo().ping_interval(PING_EVERY).connection_timeout(CONNECT_PATIENCE);
        let options = options.reconnect_delay_callback(|tries| HEARTBEAT * u32::from(tries > 1));
        let options = options.event_callback(async |event| match event {
            Event::Connected => tracing::info!("connected to NATS"),
            Event::Disconnected => tracing::warn!("NATS is away; play goes on, and news for other nodes waits"),
            Event::ServerError(error) => tracing::warn!(%error, "NATS has refused something"),
            _ => {}
        });
        let unreachable = |error| format!("cannot reach NATS at {}:{}: {error}", first.host(), first.port());
        options.connect(&self.0[..]).await.map_err(|error| io::Error::other(unreachable(error)))
    }
}

impl Member {
    pub(crate) async fn exchange_events(&self, broker: Option<Client>) -> io::Result<()> {
        let Some(broker) = broker else { return std::future::pending().await };
        // The subject is derived from the cluster's secret, so that several worlds can share a broker.
        let subject = format!("holm.{}", &secrets::hash(&self.cluster.secret)[..16]);
        let mut broker_messages = broker.subscribe(subject.clone()).await.map_err(io::Error::other)?;
        let publish = async |broker_message| _ = broker.publish(subject.clone(), encode(&broker_message).into()).await;
        let (cluster, mut places) = (&self.cluster, HashMap::new());
        let send = async {
            loop {
                timeout(HEARTBEAT, cluster.event_log.more()).await.ok();
                let (batch, figures) = (cluster.event_log.next_batch(), cluster.figures_of(cluster.id));
                publish(BrokerMessage::EventBatch { from: cluster.id, batch, figures }).await;
                tokio::time::sleep(GATHERING).await;
            }
        };
        let receive = async {
            while let Some(message) = broker_messages.next().await {
                let Ok(broker_message) = decode(&message.payload) else { continue };
                if let Some(answer) = self.read(broker_message, &mut places)? {
                    publish(answer).await;
                }
            }
            Err(io::Error::other("the connection to NATS has closed for good"))
        };
        tokio::select! {
            result = send => result,
            result = receive => result,
        }
    }

    pub(crate) fn read(
        &self,
        broker_message: BrokerMessage,
        places: &mut HashMap<NodeId, StreamPosition>,
    ) -> io::Result<Option<BrokerMessage>> {
        let Self { services, cluster, .. } = self;
        match broker_message {
            BrokerMessage::EventBatch { from, .. } if cluster.node_list.lock().is_gone(from) => {
                return Ok(Some(BrokerMessage::Deposed(from)));
            }
            BrokerMessage::EventBatch { from, batch, figures } => {
                cluster.figures.lock().extend(figures.map(|figures| (from, (figures, clock::now()))));
                if !places.contains_key(&from) {
                    places.retain(|node, _| !cluster.node_list.lock().is_gone(*node));
                }
                // An older node's stream is read from a fresh start, since its events from before this node joined are stale.
                let first = StreamPosition { next: (from > cluster.id).then_some(0), last_asked: None };
                let place = places.entry(from).or_insert(first);
                let has_gap = batch.read(&mut place.next, |item| self.take_item(from, item));
                if has_gap && place.last_asked.is_none_or(|last| clock::now() - last > HEARTBEAT) {
                    place.last_asked = Some(clock::now());
                    return Ok(Some(BrokerMessage::Resend { to: from, number: place.next }));
                }
            }
            BrokerMessage::Resend { to, number } if to == cluster.id => {
                if !number.is_some_and(|number| cluster.event_log.rewind(number)) {
                    services.social.directory.publish_all(|| cluster.event_log.push(Item::FreshStart));
                }
            }
            BrokerMessage::Deposed(node) if node == cluster.id => {
                return Err(io::Error::other(holm_store::Error::Deposed));
            }
            BrokerMessage::Resend { .. } | BrokerMessage::Deposed(_) => {}
        }
        Ok(None)
    }

    fn take_item(&self, from: NodeId, item: Item) {
        match item {
            Item::Event(topic, event) => _ = self.receive_event(from, topic, &event),
            Item::FreshStart => {
                self.services.social.directory.forget_nodes(|node| node == from);
                self.services.documents.invalidate_all();
            }
        }
    }
}
