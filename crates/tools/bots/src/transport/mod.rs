//! A bot's way to the server. Thousands share one core, so none is ever waited on, and each costs few system calls.

mod tls;
mod websocket;
mod webtransport;

use std::str::FromStr;
use std::time::Instant;

use anyhow::Result;
use mio::event::Source;
use serde::Serialize;

pub(crate) use self::tls::Trust;
pub(crate) use self::websocket::WebSocket;
pub(crate) use self::webtransport::{Offer, WebTransport};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Transport {
    Ws,
    Wss,
    WebTransport,
}

impl FromStr for Transport {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name.to_lowercase().as_str() {
            "ws" => Ok(Self::Ws),
            "wss" => Ok(Self::Wss),
            "webtransport" => Ok(Self::WebTransport),
            _ => Err("choose ws, wss or webtransport"),
        }
    }
}

pub(crate) enum Socket {
    WebSocket(Box<WebSocket>),
    WebTransport(Box<WebTransport>),
}

/// What has come from the server.
pub(crate) enum Received<'a> {
    /// A WebSocket's frame, or a piece of WebTransport's stream.
    Reliable(&'a [u8]),
    Datagram(&'a [u8]),
}

impl Socket {
    pub(crate) fn source(&mut self) -> &mut dyn Source {
        match self {
            Self::WebSocket(socket) => &mut socket.tcp,
            Self::WebTransport(session) => &mut session.udp,
        }
    }

    /// Hands over all that has arrived. Returns the bytes read, with every header but those of TCP or UDP and IP.
    pub(crate) fn receive(&mut self, buffer: &mut [u8], take: impl FnMut(Received)) -> Result<usize> {
        match self {
            Self::WebSocket(socket) => socket.receive(buffer, take),
            Self::WebTransport(session) => session.receive(buffer, take),
        }
    }

    pub(crate) fn send(&mut self, frame: Vec<u8>) -> Result<()> {
        match self {
            Self::WebSocket(socket) => socket.send(frame),
            Self::WebTransport(session) => session.send(&frame),
        }
    }

    pub(crate) fn send_datagram(&mut self, datagram: &[u8]) {
        if let Self::WebTransport(session) = self {
            session.send_datagram(datagram);
        }
    }

    /// Sends what is owed, such as acknowledgements. Returns when it must next be called.
    pub(crate) fn flush(&mut self) -> Result<Option<Instant>> {
        match self {
            Self::WebSocket(_) => Ok(None),
            Self::WebTransport(session) => session.flush(),
        }
    }
}
