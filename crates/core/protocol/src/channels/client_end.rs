use std::collections::VecDeque;

use super::{COPIES, ClientDatagram, Deframer, MOST_SLICES, PROBE, Report, Slice, StreamMessage, UNNUMBERED, enframe};
use crate::{ClientMessage, Input, Malformed, decode, decode_each, encode};

const MOST_FRAME_BYTES: usize = 4 << 20;
/// A change of controls is repeated this far apart, so that a loss delays it by about a tick.
const REPEAT_SECONDS: f64 = 0.012;
/// After this long without progress, every copy of the next snapshot should have come, so the client asks for a repair.
const STUCK_SECONDS: f64 = 0.2;
const RESEND_REQUEST_SECONDS: f64 = 0.1;
/// A longer run of losses is an outage, which more copies would not have helped.
const MOST_COUNTED_MISSES: u32 = 4;

/// The other end of a [`super::ServerEnd`]. Times are in seconds.
#[derive(Default)]
pub struct ClientEnd {
    inbound: Deframer,
    wanted: u32,
    /// The slices from `wanted` on, each with whether it ends a frame.
    early: VecDeque<Option<(bool, Vec<u8>)>>,
    /// The number after that of the newest slice which has come, and how many before it did not come in their turn.
    expected: u32,
    missed: u8,
    partial: Vec<u8>,
    frames: VecDeque<Vec<u8>>,
    last_progress: Option<f64>,
    ticket: u8,
    inputs: [Option<Input>; COPIES],
    copies_owed: usize,
    next_copy: f64,
    last_report: f64,
    voices: VecDeque<Vec<u8>>,
}

impl ClientEnd {
    /// Returns the bytes to write to the stream, or `None` for an input or a voice, which go by datagram.
    pub fn send(&mut self, message: &ClientMessage) -> Option<Vec<u8>> {
        match message {
            ClientMessage::Input(input) => {
                let is_same = self.inputs[COPIES - 1].is_some_and(|last| last.controls == input.controls);
                self.inputs.rotate_left(1);
                self.inputs[COPIES - 1] = Some(*input);
                (self.copies_owed, self.next_copy) = (self.copies_owed.max(if is_same { 1 } else { COPIES }), f64::MIN);
                return None;
            }
            ClientMessage::Voice(frame) => {
                self.voices.push_back(encode(&ClientDatagram::Voice(frame.clone())));
                return None;
            }
            ClientMessage::Ready(ticket) => (self.ticket, self.inputs) = (*ticket, Default::default()),
            _ => {}
        }
        let mut bytes = Vec::new();
        enframe(&encode(message), &mut bytes);
        Some(bytes)
    }

    /// Poll until there is none.
    pub fn poll_datagram(&mut self, now: f64) -> Option<Vec<u8>> {
        if let Some(voice) = self.voices.pop_front() {
            return Some(voice);
        }
        let is_stuck = self.last_progress.is_some_and(|last| now - last > STUCK_SECONDS);
        let is_due = (self.copies_owed > 0 && now >= self.next_copy)
            || (is_stuck && now - self.last_report > RESEND_REQUEST_SECONDS);
        is_due.then(|| {
            self.copies_owed = self.copies_owed.saturating_sub(1);
            (self.next_copy, self.last_report) = (now + REPEAT_SECONDS, now);
            encode(&ClientDatagram::Report(Report {
                ticket: self.ticket,
                wanted: self.wanted,
                is_stuck,
                missed: self.missed,
                inputs: self.inputs,
            }))
        })
    }

    /// When [`Self::poll_datagram`] will have a copy of the last report, if one is owed.
    pub fn next_datagram(&self) -> Option<f64> {
        (self.copies_owed > 0).then_some(self.next_copy)
    }

    pub fn receive_stream(&mut self, now: f64, bytes: &[u8]) -> Result<(), Malformed> {
        self.inbound.push(bytes);
        while let Some(stream_message) = self.inbound.next(MOST_FRAME_BYTES)? {
            match decode(&stream_message)? {
                StreamMessage::Frame(frame) => self.frames.push_back(frame.into()),
                StreamMessage::Repair(slice) => self.keep(now, slice)?,
                StreamMessage::Arrival(slice) => {
                    self.early.drain(..self.early.len().min(slice.number.saturating_sub(self.wanted) as usize));
                    (self.wanted, self.partial) = (slice.number, Vec::new());
                    self.expected = self.expected.max(slice.number.saturating_add(1));
                    self.keep(now, slice)?;
                }
            }
        }
        Ok(())
    }

    pub fn receive_datagram(&mut self, now: f64, datagram: &[u8]) -> Result<(), Malformed> {
        // The echo of a probe may come late.
        if datagram == [PROBE] {
            return Ok(());
        }
        let mut newest = 0;
        for slice in decode_each::<Slice>(datagram) {
            let slice = slice?;
            if slice.number == UNNUMBERED {
                self.frames.push_back(slice.bytes.into());
                return Ok(());
            }
            newest = slice.number;
            self.keep(now, slice)?;
        }
        // Only the last slice in a datagram can be there for the first time, so any that it skips were lost.
        if let Some(skipped) = newest.checked_sub(self.expected) {
            self.expected = newest.saturating_add(1);
            self.missed = self.missed.wrapping_add(skipped.min(MOST_COUNTED_MISSES) as u8);
            // A loss that no copy has made good is reported at once, so that the server begins to repeat itself.
            if skipped > 0 && !self.early.is_empty() {
                self.copies_owed = self.copies_owed.max(1);
            }
        }
        Ok(())
    }

    pub fn poll_frame(&mut self) -> Option<Vec<u8>> {
        self.frames.pop_front()
    }

    fn keep(&mut self, now: f64, Slice { number, is_last, bytes }: Slice) -> Result<(), Malformed> {
        // A slice that is too far ahead is dropped. It is asked for again later, and repairs arrive in order.
        let Some(place) = number.checked_sub(self.wanted).map(|it| it as usize).filter(|it| *it < MOST_SLICES) else {
            return Ok(());
        };
        self.early.resize(self.early.len().max(place + 1), None);
        self.early[place] = Some((is_last, bytes.into()));
        while let Some(Some((is_last, bytes))) = self.early.pop_front_if(|slice| slice.is_some()) {
            (self.wanted, self.last_progress) = (self.wanted.saturating_add(1), Some(now));
            self.partial.extend(bytes);
            if self.partial.len() > MOST_FRAME_BYTES {
                return Err(Malformed("too long"));
            }
            self.frames.extend(is_last.then(|| std::mem::take(&mut self.partial)));
        }
        Ok(())
    }
}
