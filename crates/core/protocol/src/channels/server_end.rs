use std::collections::VecDeque;

use super::loss::LossEstimate;
use super::{
    ClientDatagram, Deframer, MAX_DATAGRAM_BYTES, MOST_SLICES, Report, Slice, StreamMessage, UNNUMBERED, enframe,
};
use crate::wire::take;
use crate::{ClientMessage, MAX_CLIENT_FRAME_BYTES, Malformed, ServerMessage, append, decode, encode};

const SLICE_HEAD_BYTES: usize = 10;
const SLICE_BYTES: usize = MAX_DATAGRAM_BYTES - SLICE_HEAD_BYTES;

/// Converts frames to and from stream bytes and datagrams. It does no I/O: its owner sends and receives those.
#[derive(Default)]
pub struct ServerEnd {
    /// The bytes that the owner has yet to write to the stream.
    pub stream: Vec<u8>,
    pub datagrams: Vec<Vec<u8>>,
    next_number: u32,
    unconfirmed: VecDeque<Sent>,
    loss: LossEstimate,
    inbound: Deframer,
    ticket: Option<u8>,
    last_input: Option<u16>,
    /// What has come by datagram.
    messages: VecDeque<ClientMessage>,
}

struct Sent {
    number: u32,
    encoded: Vec<u8>,
    copies: usize,
}

impl ServerEnd {
    /// The voices at the start of a frame must fit in one datagram.
    pub fn send(&mut self, frame: &[u8]) {
        let mut rest = frame;
        loop {
            let is_first = rest.len() == frame.len();
            match take(&mut rest) {
                Ok(ServerMessage::Voice(_)) if is_first => return self.send_voices(frame),
                Ok(ServerMessage::AvatarReset(place)) if place.is_arrival => {
                    self.unconfirmed.clear();
                    let slice = Slice { number: self.take_number(), is_last: true, bytes: frame };
                    return self.post(&StreamMessage::Arrival(slice));
                }
                Ok(ServerMessage::AvatarReset(_) | ServerMessage::Pace(_)) => {}
                Ok(ServerMessage::Snapshot(_)) => break,
                _ => return self.post(&StreamMessage::Frame(frame)),
            }
        }
        self.scatter(&frame[..frame.len() - rest.len()]);
        if !rest.is_empty() {
            self.post(&StreamMessage::Frame(rest));
        }
    }

    pub fn receive_stream(&mut self, bytes: &[u8]) {
        self.inbound.push(bytes);
    }

    /// Returns whether a new message is waiting to be polled.
    pub fn receive_datagram(&mut self, datagram: &[u8]) -> Result<bool, Malformed> {
        let Report { ticket, wanted, is_stuck, missed, inputs } = match decode(datagram)? {
            ClientDatagram::Report(report) => report,
            ClientDatagram::Voice(frame) => {
                self.messages.push_back(ClientMessage::Voice(frame));
                return Ok(true);
            }
        };
        self.loss.note_report(missed);
        while self.unconfirmed.pop_front_if(|sent| sent.number < wanted).is_some() {}
        if is_stuck {
            self.repair();
        }
        for input in inputs.into_iter().flatten().filter(|_| self.ticket == Some(ticket)) {
            if self.last_input.is_none_or(|last| input.sequence.wrapping_sub(last) as i16 > 0) {
                self.last_input = Some(input.sequence);
                self.messages.push_back(ClientMessage::Input(input));
            }
        }
        Ok(!self.messages.is_empty())
    }

    /// Returns the client's next frame. Poll until there is none before passing in more bytes.
    pub fn poll_frame(&mut self) -> Result<Option<Vec<u8>>, Malformed> {
        if let Some(message) = self.messages.pop_front() {
            return Ok(Some(encode(&message)));
        }
        let frame = self.inbound.next(MAX_CLIENT_FRAME_BYTES)?;
        if let Some(Ok(ClientMessage::Ready(ticket))) = frame.as_deref().map(decode) {
            (self.ticket, self.last_input) = (Some(ticket), None);
        }
        Ok(frame)
    }

    fn send_voices(&mut self, frame: &[u8]) {
        let (mut rest, mut after) = (frame, frame);
        while let Ok(ServerMessage::Voice(_)) = take(&mut after) {
            rest = after;
        }
        let bytes = &frame[..frame.len() - rest.len()];
        self.datagrams.push(encode(&Slice { number: UNNUMBERED, is_last: true, bytes }));
        if !rest.is_empty() {
            self.send(rest);
        }
    }

    fn scatter(&mut self, snapshot: &[u8]) {
        if self.unconfirmed.len() >= MOST_SLICES / 2 {
            self.repair();
        }
        let count = snapshot.len().div_ceil(SLICE_BYTES);
        for (index, bytes) in snapshot.chunks(SLICE_BYTES).enumerate() {
            let (number, mut encoded) = (self.take_number(), Vec::with_capacity(bytes.len() + SLICE_HEAD_BYTES));
            append(&mut encoded, &Slice { number, is_last: index + 1 == count, bytes });
            self.unconfirmed.push_back(Sent { number, encoded, copies: 0 });
            self.loss.count_sent();
        }
        let bytes_with = |copies: usize| -> usize {
            self.unconfirmed.iter().filter(|sent| sent.copies < copies).map(|sent| sent.encoded.len()).sum()
        };
        // Even a clean link gets a second copy if that takes no datagram of its own, so that its first loss goes unseen.
        let copies = self.loss.copies().max(if bytes_with(2) <= MAX_DATAGRAM_BYTES { 2 } else { 1 });
        let mut datagram = Vec::with_capacity(bytes_with(copies).min(MAX_DATAGRAM_BYTES));
        for sent in self.unconfirmed.iter_mut().filter(|sent| sent.copies < copies) {
            if datagram.len() + sent.encoded.len() > MAX_DATAGRAM_BYTES {
                self.datagrams.push(std::mem::take(&mut datagram));
            }
            datagram.extend_from_slice(&sent.encoded);
            sent.copies += 1;
        }
        self.datagrams.push(datagram);
    }

    fn repair(&mut self) {
        for sent in std::mem::take(&mut self.unconfirmed) {
            if let Ok(slice) = decode(&sent.encoded) {
                self.post(&StreamMessage::Repair(slice));
            }
        }
    }

    fn post(&mut self, stream_message: &StreamMessage) {
        enframe(&encode(stream_message), &mut self.stream);
    }

    fn take_number(&mut self) -> u32 {
        self.next_number += 1;
        self.next_number - 1
    }
}
