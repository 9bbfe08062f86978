//! The conversation over a link that has datagrams beside its reliable stream.
//!
//! Snapshots are cut into numbered slices, and each datagram repeats the slices of up to three snapshots before it, as many as
//! the link's loss calls for. So a loss is made good by the next snapshot, not a round trip later. Inputs are repeated
//! likewise. All else takes the stream, as do the slices that a client reports it is still without. Voices go by datagram, once.

mod client_end;
mod loss;
mod server_end;

use serde::{Deserialize, Serialize};

pub use self::client_end::ClientEnd;
pub use self::server_end::ServerEnd;
use crate::{Input, Malformed, VoiceFrame};

/// A datagram of this size fits, with its headers, in the smallest packet that QUIC allows.
pub const MAX_DATAGRAM_BYTES: usize = 1100;
/// Before a client gives up its WebSocket, it sends this byte as the first on the stream, and as a whole datagram. The server
/// echoes both, which proves that the link carries data each way.
pub const PROBE: u8 = 0x48;
/// How many times a change of controls is sent.
const COPIES: usize = 3;
/// The most slices that either end keeps.
const MOST_SLICES: usize = 256;
/// The number of a slice that is a whole frame outside the sequence, and so is never repeated.
const UNNUMBERED: u32 = u32::MAX;

/// Part of a frame. A server's datagram is any number of them.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Slice<'a> {
    number: u32,
    is_last: bool,
    #[serde(serialize_with = "crate::wire::as_bytes")]
    bytes: &'a [u8],
}

/// What a server writes to the stream.
#[derive(Serialize, Deserialize)]
enum StreamMessage<'a> {
    Frame(#[serde(serialize_with = "crate::wire::as_bytes")] &'a [u8]),
    /// The first frame in a map. It voids all earlier slices, and separates the old map's UI events from the new one's.
    Arrival(#[serde(borrow)] Slice<'a>),
    Repair(#[serde(borrow)] Slice<'a>),
}

#[derive(Serialize, Deserialize)]
enum ClientDatagram {
    Report(Report),
    Voice(VoiceFrame),
}

#[derive(Serialize, Deserialize)]
struct Report {
    /// The ticket of the `Ready` that led to the map which the inputs are for.
    ticket: u8,
    /// The number of the first slice that the client lacks.
    wanted: u32,
    is_stuck: bool,
    /// How many slices have not come with their first datagram, modulo 256.
    missed: u8,
    /// Oldest first.
    inputs: [Option<Input>; COPIES],
}

/// Splits a stream into frames, each of which is prefixed with its length.
#[derive(Default)]
struct Deframer {
    bytes: Vec<u8>,
    start: usize,
}

impl Deframer {
    fn push(&mut self, bytes: &[u8]) {
        self.bytes.drain(..std::mem::take(&mut self.start));
        self.bytes.extend_from_slice(bytes);
    }

    fn next(&mut self, most_bytes: usize) -> Result<Option<Vec<u8>>, Malformed> {
        let Some((head, rest)) = self.bytes[self.start..].split_first_chunk() else { return Ok(None) };
        let length = u32::from_le_bytes(*head) as usize;
        if length > most_bytes {
            return Err(Malformed("too long"));
        }
        Ok(rest.get(..length).map(<[u8]>::to_vec).inspect(|_| self.start += head.len() + length))
    }
}

fn enframe(frame: &[u8], stream: &mut Vec<u8>) {
    stream.extend_from_slice(&(frame.len() as u32).to_le_bytes());
    stream.extend_from_slice(frame);
}
