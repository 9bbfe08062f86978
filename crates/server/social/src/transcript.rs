//! What each player has lately said, and to whom, so that a report can quote it. It is kept in memory alone, on every node.

use std::collections::{HashMap, VecDeque};

use holm_common::{Event, Events, Topic};
use holm_protocol::Channel;
use holm_store::{Quote, Time};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::player::AccountId;

const KEPT_SECONDS: Time = 2 * 3600;
/// The lines kept for one speaker in one channel, or in private for one hearer, so that talk elsewhere pushes nothing out.
const LINES_PER_AUDIENCE: usize = 100;
const LINES_PER_SPEAKER: usize = 1000;
/// Past this, lines are forgotten sooner.
const MOST_BYTES: usize = 32 << 20;
const TIDY_EVERY_SECONDS: Time = 60;

#[derive(Clone, Serialize, Deserialize)]
pub struct Speech {
    pub from: AccountId,
    pub time_ms: i64,
    pub channel: Channel,
    pub text: String,
    /// None stands for everyone.
    pub hearers: Option<Vec<AccountId>>,
}

#[derive(Default)]
pub struct Transcript {
    lines: Mutex<Lines>,
    events: Events,
}

#[derive(Default)]
struct Lines {
    by_speaker: HashMap<AccountId, VecDeque<Speech>>,
    bytes: usize,
    tidied: Time,
}

impl Transcript {
    pub fn new(events: Events) -> Self {
        Self { lines: Mutex::default(), events }
    }

    /// Notes a line on every node, since whoever reports it may have moved to another node by then.
    pub fn note(&self, speech: Speech) {
        self.events.publish(|| speech.clone());
        self.note_here(speech);
    }

    pub fn note_here(&self, speech: Speech) {
        let (lines, now) = (&mut *self.lines.lock(), speech.time());
        let own = lines.by_speaker.entry(speech.from).or_default();
        let alike: Vec<usize> = (0..own.len()).filter(|index| own[*index].has_audience_of(&speech)).collect();
        if alike.len() >= LINES_PER_AUDIENCE || own.len() >= LINES_PER_SPEAKER {
            let oldest = own.remove(alike.first().copied().unwrap_or(0));
            lines.bytes -= oldest.map_or(0, |it| it.bytes());
        }
        lines.bytes += speech.bytes();
        own.push_back(speech);
        if lines.bytes > MOST_BYTES || now - lines.tidied >= TIDY_EVERY_SECONDS {
            lines.tidy(now);
        }
    }

    /// What `speaker` has said that `reader` could read, oldest first.
    pub fn quote(&self, speaker: AccountId, reader: AccountId, now: Time) -> Vec<Quote> {
        let mut said: Vec<Speech> = self.lines.lock().by_speaker.get(&speaker).cloned().unwrap_or_default().into();
        said.retain(|it| now - it.time() < KEPT_SECONDS && it.hearers.as_ref().is_none_or(|all| all.contains(&reader)));
        said.sort_by_key(|it| it.time_ms);
        said.into_iter().map(|it| Quote { time: it.time(), channel: it.channel.name().into(), text: it.text }).collect()
    }
}

impl Lines {
    fn tidy(&mut self, now: Time) {
        let mut seconds = KEPT_SECONDS;
        self.tidied = now;
        loop {
            self.by_speaker.retain(|_, own| {
                own.retain(|it| now - it.time() < seconds && seconds > 0);
                !own.is_empty()
            });
            self.bytes = self.by_speaker.values().flatten().map(Speech::bytes).sum();
            if self.bytes < MOST_BYTES / 4 * 3 {
                return;
            }
            seconds /= 2;
        }
    }
}

impl Event for Speech {
    const TOPIC: Topic = Topic::Speech;
}

impl Speech {
    fn time(&self) -> Time {
        self.time_ms / 1000
    }

    fn has_audience_of(&self, other: &Self) -> bool {
        self.channel == other.channel && (self.channel != Channel::Private || self.hearers == other.hearers)
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + self.text.len() + self.hearers.as_ref().map_or(0, |all| size_of_val(&all[..]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn say(transcript: &Transcript, from: u64, second: i64, to: Option<u64>, text: &str) {
        let (channel, hearers) = to.map_or((Channel::World, None), |to| (Channel::Private, Some(vec![AccountId(to)])));
        transcript.note(Speech { from: AccountId(from), time_ms: second * 1000, channel, text: text.into(), hearers });
    }

    #[test]
    fn no_other_talk_pushes_out_a_whisper_and_it_is_quoted_only_to_its_hearer() {
        let transcript = Transcript::default();
        say(&transcript, 1, 0, Some(2), "rude");
        for second in 1..3000 {
            say(&transcript, 1, second, Some(3).filter(|_| second % 2 == 0), "filler");
            say(&transcript, 4, second, None, "busy");
        }
        let quotes = transcript.quote(AccountId(1), AccountId(2), 3000);
        assert_eq!((quotes.len(), &*quotes[0].text), (1 + LINES_PER_AUDIENCE, "rude"));
        assert!(quotes.is_sorted_by_key(|it| it.time));
        assert!(transcript.quote(AccountId(1), AccountId(4), 3000).iter().all(|it| it.channel == "world"));
        assert_eq!(transcript.quote(AccountId(1), AccountId(2), 3000 + KEPT_SECONDS), []);
    }

    #[test]
    fn a_flood_stays_within_its_memory_and_keeps_the_newest() {
        let (transcript, text) = (Transcript::default(), "я".repeat(300));
        for number in 0..100_000 {
            say(&transcript, number % 5000, number as i64 / 100, None, &text);
            assert!(transcript.lines.lock().bytes <= MOST_BYTES);
        }
        assert_eq!(transcript.quote(AccountId(4999), AccountId(0), 1000).last().unwrap().time, 999);
    }
}
