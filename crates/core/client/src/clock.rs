//! Two estimates of the server's time: ahead of it for prediction, behind it for drawing others.
//!
//! Both are offsets from a local count of ticks, measured directly, so there is no feedback loop to oscillate.
//! Times here are ticks since the avatar entered the map.

/// Ticks of extra lead: one because an input is sent during its tick, and one to spare.
const LEAD_MARGIN: f64 = 2.0;
/// Added to the lead while there are too few samples to know the jitter.
const EARLY_CAUTION: f64 = 3.0;
/// Jitter beyond this is a stall, which no delay should try to hide.
const MOST_JITTER_SECONDS: f64 = 0.3;
/// An offset that is wrong by more than this jumps instead of drifting.
const JUMP_SECONDS: f64 = 0.5;
const SAMPLES: usize = 32;

pub(crate) struct Clock {
    tick_rate: f64,
    speed: f64,
    now: f64,
    local: f64,
    /// The tick at which an input arrived, less the local time at which it left.
    uplink: Samples,
    /// The local time at which a snapshot arrived, less its tick.
    downlink: Samples,
    /// How far drawing trails the latest snapshots, before jitter.
    buffer: f64,
    lead: Offset,
    lag: Offset,
}

struct Offset {
    value: f64,
    target: f64,
}

impl Clock {
    /// Starts the clock from the times at which `Ready` was sent (`asked`) and the state after tick 0 arrived (`now`).
    pub(crate) fn new(tick_rate: u8, ticks_per_snapshot: u8, asked: f64, now: f64) -> Self {
        let tick_rate = f64::from(tick_rate);
        let round_trip = (now - asked).min(1.0) * tick_rate;
        let offset = || Offset { value: 0.0, target: 0.0 };
        let (uplink, downlink) = (Samples::new(round_trip), Samples::new(0.0));
        let mut clock = Self {
            tick_rate,
            speed: 1.0,
            now,
            local: 0.0,
            uplink,
            downlink,
            buffer: 0.0,
            lead: offset(),
            lag: offset(),
        };
        clock.set_pace(ticks_per_snapshot, 100);
        clock.aim_lead();
        (clock.lead.value, clock.lag.value) = (clock.lead.target, clock.lag.target);
        clock
    }

    pub(crate) fn set_pace(&mut self, ticks_per_snapshot: u8, time_percent: u16) {
        self.speed = f64::from(time_percent) / 100.0;
        // The buffer is two snapshot intervals: one to wait for the next snapshot, and one to blend into its keys.
        self.buffer = 2.0 * f64::from(ticks_per_snapshot);
        self.aim_lag();
    }

    pub(crate) fn advance(&mut self, now: f64) {
        let ticks = (now - self.now).max(0.0) * self.tick_rate * self.speed;
        (self.now, self.local) = (now.max(self.now), self.local + ticks);
        let jump = JUMP_SECONDS * self.tick_rate;
        self.lead.approach(ticks, jump);
        self.lag.approach(ticks, jump);
    }

    pub(crate) fn input_arrived(&mut self, sent_local: f64, tick: f64) {
        self.uplink.push(tick - sent_local);
        self.aim_lead();
    }

    pub(crate) fn snapshot_arrived(&mut self, tick: f64) {
        self.downlink.push(self.local - tick);
        self.aim_lag();
    }

    pub(crate) fn local(&self) -> f64 {
        self.local
    }

    pub(crate) fn predicted(&self) -> f64 {
        self.local + self.lead.value
    }

    pub(crate) fn drawn(&self) -> f64 {
        self.local - self.lag.value
    }

    pub(crate) fn seconds(&self, ticks: f64) -> f64 {
        ticks / (self.tick_rate * self.speed.max(0.01))
    }

    fn aim_lead(&mut self) {
        let caution = if self.uplink.count < SAMPLES / 2 { EARLY_CAUTION } else { 0.0 };
        self.lead.target = self.uplink.slow(MOST_JITTER_SECONDS * self.tick_rate) + LEAD_MARGIN + caution;
    }

    fn aim_lag(&mut self) {
        self.lag.target = self.downlink.slow(MOST_JITTER_SECONDS * self.tick_rate) + self.buffer;
    }
}

impl Offset {
    fn approach(&mut self, ticks: f64, jump: f64) {
        let error = self.target - self.value;
        // The offset grows faster than it shrinks: too little lead or lag is visible, while too much only adds delay.
        let rate = (error * 0.04).clamp(-0.08, 0.2);
        self.value += if error.abs() > jump { error } else { (rate * ticks).clamp(-error.abs(), error.abs()) };
    }
}

struct Samples {
    values: [f64; SAMPLES],
    count: usize,
}

impl Samples {
    fn new(first: f64) -> Self {
        Self { values: [first; SAMPLES], count: 0 }
    }

    fn push(&mut self, value: f64) {
        // The first sample replaces the initial guess, which came from the handshake, when a browser is busy.
        if self.count == 0 {
            self.values.fill(value);
        }
        self.values[self.count % SAMPLES] = value;
        self.count += 1;
    }

    /// Returns the second largest sample, so that one hiccup is ignored, capped at `spread` above the smallest.
    fn slow(&self, spread: f64) -> f64 {
        let (mut smallest, mut second, mut largest) = (f64::MAX, f64::MIN, f64::MIN);
        for value in self.values {
            smallest = if value < smallest { value } else { smallest };
            if value > largest {
                (second, largest) = (largest, value);
            } else if value > second {
                second = value;
            }
        }
        second.min(smallest + spread)
    }
}
