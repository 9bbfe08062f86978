//! A light bot on a link within the process, for a benchmark of more players than the machine could give sockets.

use std::sync::Arc;

use anyhow::{Result, bail};
use holm_client::{Client, Event};
use holm_net::Pipe;
use holm_protocol::{Hello, Level, LevelData};

use super::Workload;
use crate::behaviour::Behaviour;

pub struct InMemoryBot {
    pub client: Client,
    pipe: Pipe,
    behaviour: Behaviour,
    due: f64,
}

impl InMemoryBot {
    /// Times are in seconds of the server's simulated clock.
    pub fn new(pipe: Pipe, workload: Workload, number: u64, now: f64) -> Self {
        let mut client = Client::default();
        client.ignore_others();
        client.greet(Hello { name: format!("Bot {number}"), is_passing: true, ..Hello::default() });
        Self { client, pipe, behaviour: Behaviour::new(workload.profile(), number, now), due: now }
    }

    /// Reads, steers and writes. Call it between the server's ticks. Returns the bytes that it has read.
    pub fn step(&mut self, (data, level): &(LevelData, Arc<Level>), now: f64) -> Result<usize> {
        let mut bytes = 0;
        while let Some(frame) = self.pipe.receive() {
            bytes += frame.len();
            self.client.receive(now, &frame)?;
        }
        while let Some(event) = self.client.poll_event() {
            match event {
                Event::Disconnect(reason) => bail!("a bot was dropped: {reason}"),
                Event::Load(_) => self.client.enter(now, Arc::clone(level)),
                Event::Placed { .. } | Event::Chat(_) | Event::UiEvent(_) | Event::Voice(_) => {}
            }
        }
        if now >= self.due {
            self.behaviour.steer(&mut self.client, data, now);
            self.client.update(now);
            self.due = self.client.play().map_or(now, |play| self.behaviour.next_due(play, now));
        }
        while let Some(frame) = self.client.poll_frame() {
            self.pipe.send(frame);
        }
        Ok(bytes)
    }
}
