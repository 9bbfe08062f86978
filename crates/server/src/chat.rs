//! The world's chat: one log, encoded once, in which each connection keeps its place.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use holm_protocol::{Channel, ChatLine, ServerMessage, decode, encode};
use serde::{Deserialize, Serialize};

use crate::cluster::{News, Newsroom};
use crate::directory::PersonId;
use crate::lock;
use crate::office::Standing;

/// A client that falls further behind than this misses lines.
const KEPT_LINES: usize = 512;
/// Lines beyond this wait for the next frame.
const MOST_BYTES_PER_FRAME: usize = 1024;

/// How many of someone's lines go with a report.
const QUOTED_LINES: usize = 10;

/// Encoded once for all who get it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Line {
    /// Whoever has blocked them does not get it.
    pub(crate) from: PersonId,
    pub(crate) bytes: Arc<[u8]>,
}

impl Line {
    pub(crate) fn new(from: PersonId, line: ChatLine) -> Self {
        Self { from, bytes: encode(&ServerMessage::Chat(line)).into() }
    }

    pub(crate) fn said(from: PersonId, channel: Channel, (name, is_staff): (&str, bool), text: &str) -> Self {
        Self::new(from, ChatLine::Said { channel, name: name.into(), is_staff, text: text.into() })
    }

    /// None unless it is something that was said.
    pub(crate) fn quote(&self) -> Option<String> {
        let ChatLine::Said { channel, text, .. } = self.read()? else { return None };
        Some(format!("({}) {text}", channel.name()))
    }

    fn read(&self) -> Option<ChatLine> {
        if let Ok(ServerMessage::Chat(line)) = decode(&self.bytes) { Some(line) } else { None }
    }
}

#[derive(Default)]
pub(crate) struct Chat(Mutex<ChatLog>, Newsroom);

#[derive(Default)]
pub(crate) struct ChatLog {
    lines: VecDeque<Line>,
    /// How many lines there have ever been.
    end: u64,
}

impl Chat {
    pub(crate) fn new(newsroom: Newsroom) -> Self {
        Self(Mutex::default(), newsroom)
    }

    /// On every node. Returns the line's place in this one's log.
    pub(crate) fn post(&self, line: Line) -> u64 {
        self.1.tell(|| News::Chat(line.clone()));
        self.post_here(line)
    }

    pub(crate) fn post_here(&self, line: Line) -> u64 {
        let mut log = lock(&self.0);
        log.push(line);
        log.end - 1
    }

    pub(crate) fn read(&self, place: &mut Option<u64>) -> Vec<ChatLine> {
        let log = lock(&self.0);
        log.since(place.replace(log.end).unwrap_or(log.end)).filter_map(Line::read).collect()
    }

    /// Oldest first.
    pub(crate) fn last_from(&self, person: PersonId) -> Vec<Line> {
        let mut lines: Vec<_> = lock(&self.0).lines.iter().filter(|line| line.from == person).cloned().collect();
        lines.split_off(lines.len().saturating_sub(QUOTED_LINES))
    }

    /// How many lines there have ever been.
    pub(crate) fn count(&self) -> u64 {
        lock(&self.0).end
    }

    /// For a reader that is in no map.
    pub(crate) fn write(&self, place: &mut u64, standing: &Standing, frame: &mut Vec<u8>) {
        lock(&self.0).write(place, standing, frame);
    }

    /// Each map reads from a copy, so that it takes the lock once a tick and not once a player.
    pub(crate) fn refresh(&self, copy: &mut ChatLog) {
        let log = lock(&self.0);
        log.since(copy.end).for_each(|line| copy.push(line.clone()));
        copy.end = log.end;
    }
}

impl ChatLog {
    #[inline]
    pub(crate) fn write(&self, place: &mut u64, standing: &Standing, frame: &mut Vec<u8>) {
        let full = frame.len() + MOST_BYTES_PER_FRAME;
        *place = (*place).max(self.end - self.lines.len() as u64);
        for line in self.since(*place) {
            if frame.len() >= full {
                break;
            }
            if !standing.blocked.contains(&line.from) {
                frame.extend_from_slice(&line.bytes);
            }
            *place += 1;
        }
    }

    fn since(&self, place: u64) -> impl Iterator<Item = &Line> {
        self.lines.range(self.lines.len().saturating_sub(self.end.saturating_sub(place) as usize)..)
    }

    fn push(&mut self, line: Line) {
        if self.lines.len() == KEPT_LINES {
            self.lines.pop_front();
        }
        self.lines.push_back(line);
        self.end += 1;
    }
}

#[cfg(test)]
mod tests {
    use holm_protocol::decode_each;

    use super::*;

    #[test]
    fn a_reader_that_fell_behind_gets_the_newest_lines_in_order_and_in_small_frames() {
        let (chat, mut copy, mut place, mut names) = (Chat::default(), ChatLog::default(), 0, Vec::new());
        for number in 0..2000 {
            chat.post(Line::new(PersonId(1), ChatLine::Joined { name: number.to_string() }));
            if number % 700 == 0 || number == 1999 {
                chat.refresh(&mut copy);
            }
        }
        while place < 2000 {
            let mut frame = Vec::new();
            copy.write(&mut place, &Standing::default(), &mut frame);
            assert!(frame.len() < MOST_BYTES_PER_FRAME + 10);
            for message in decode_each(&frame) {
                let Ok(ServerMessage::Chat(ChatLine::Joined { name })) = message else { panic!("{message:?}") };
                names.push(name.parse::<usize>().unwrap());
            }
        }
        assert_eq!(names, (2000 - KEPT_LINES..2000).collect::<Vec<_>>());
    }
}
