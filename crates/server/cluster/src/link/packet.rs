//! What two nodes say to each other. Each packet is a length and a message.

use std::io;

use holm_protocol::{ClientMessage, Hello, append, decode};
use serde::{Deserialize, Serialize};

use crate::calls::Call;

/// This is larger than any handover, and than the positions of all the players in the fullest map.
const MOST_BYTES: usize = 8 << 20;
const HEAD_BYTES: usize = size_of::<u32>();

/// Names a relayed client on one link. The node that has the client's socket chooses it.
pub(crate) type Channel = u32;

#[derive(Serialize, Deserialize)]
pub(crate) enum Packet<'a> {
    /// Shows that the link still works.
    Ping,
    Call(u64, Box<Call>),
    Answer(u64, &'a [u8]),
    /// From the node that has the client's socket.
    Up(Channel, Up),
    /// From the node that has the player.
    Down(Channel, #[serde(borrow)] Down<'a>),
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Up {
    Open(Box<Opening>),
    Message(ClientMessage),
    /// Whether the client is failing to take what it is sent.
    Congested(bool),
    /// The client has gone, and this says whether it has left for good.
    Closed(bool),
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Opening {
    /// A client that has said hello, and whose player the other node has.
    Visitor { address: String, hello: Hello },
    /// The client of a player whom the other node has taken over.
    Arrival { ticket: String },
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Down<'a> {
    Opened,
    Frame(#[serde(serialize_with = "holm_protocol::as_bytes")] &'a [u8]),
    Closed,
}

impl<'a> Packet<'a> {
    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        let start = out.len();
        out.extend_from_slice(&[0; HEAD_BYTES]);
        append(out, self);
        let length = (out.len() - start - HEAD_BYTES) as u32;
        out[start..start + HEAD_BYTES].copy_from_slice(&length.to_be_bytes());
    }

    /// Takes a packet from the front of `bytes`, if a whole one is there.
    pub(super) fn read(bytes: &mut &'a [u8]) -> io::Result<Option<Self>> {
        let Some((head, rest)) = bytes.split_first_chunk() else { return Ok(None) };
        let length = u32::from_be_bytes(*head) as usize;
        if length > MOST_BYTES {
            return Err(io::Error::other("a packet is too long"));
        }
        let Some((body, rest)) = rest.split_at_checked(length) else { return Ok(None) };
        *bytes = rest;
        decode(body).map(Some).map_err(io::Error::other)
    }
}
