use std::collections::VecDeque;

use rand::RngExt;
use rand_pcg::Pcg32;

#[derive(Clone, Copy)]
pub(crate) struct Weather {
    pub(crate) delay: f64,
    pub(crate) jitter: f64,
    pub(crate) loss: f64,
}

/// One direction of a link.
#[derive(Default)]
pub(crate) struct Way {
    stream: VecDeque<(f64, Vec<u8>)>,
    datagrams: Vec<(f64, Vec<u8>)>,
    pub(crate) stalled_until: f64,
    pub(crate) lost_datagrams: u64,
}

impl Weather {
    fn arrival(self, now: f64, random: &mut Pcg32) -> f64 {
        now + self.delay + self.jitter * random.random::<f64>().powi(3)
    }
}

impl Way {
    /// A lost segment comes again later, and holds up all behind it. A stream with no frames may be cut anywhere.
    pub(crate) fn send(&mut self, now: f64, mut bytes: Vec<u8>, may_cut: bool, weather: Weather, random: &mut Pcg32) {
        let rest = may_cut.then(|| bytes.split_off(random.random_range(0..=bytes.len())));
        for part in [Some(bytes), rest].into_iter().flatten() {
            let again = if random.random_bool(weather.loss) { 0.2 + 2.0 * weather.delay } else { 0.0 };
            self.stream.push_back((weather.arrival(now, random) + again, part));
        }
    }

    /// It may be lost, overtaken or doubled.
    pub(crate) fn send_datagram(&mut self, now: f64, bytes: Vec<u8>, weather: Weather, random: &mut Pcg32) {
        assert!(bytes.len() <= holm_protocol::MAX_DATAGRAM_BYTES);
        if now < self.stalled_until || random.random_bool(weather.loss) {
            self.lost_datagrams += 1;
            return;
        }
        for _ in 0..1 + u8::from(random.random_bool(weather.loss)) {
            self.datagrams.push((weather.arrival(now, random), bytes.clone()));
        }
    }

    /// With whether it is a datagram.
    pub(crate) fn receive(&mut self, now: f64) -> Option<(Vec<u8>, bool)> {
        match self.datagrams.iter().position(|(due, _)| *due <= now) {
            Some(index) => Some((self.datagrams.remove(index).1, true)),
            None => self.stream.pop_front_if(|(due, _)| due.max(self.stalled_until) <= now).map(|(_, it)| (it, false)),
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.stream.is_empty()
    }
}
