//! Cubic, with a floor under its window.
//!
//! A game sends too little to make a window grow, so random loss alone would shrink it to two packets, and snapshots
//! would then wait for acknowledgements. The floor is what a new connection may send anyway, and a client that
//! really cannot keep up is skipped by its map.

use std::any::Any;
use std::sync::Arc;
use std::time::Instant;

use quinn_proto::RttEstimator;
use quinn_proto::congestion::{Controller, ControllerFactory, Cubic, CubicConfig};

#[derive(Default)]
pub(crate) struct FlooredCubic(Arc<CubicConfig>);

#[derive(Clone)]
struct Floored(Cubic);

impl ControllerFactory for FlooredCubic {
    fn build(self: Arc<Self>, now: Instant, mtu: u16) -> Box<dyn Controller> {
        Box::new(Floored(Cubic::new(Arc::clone(&self.0), now, mtu)))
    }
}

impl Controller for Floored {
    fn window(&self) -> u64 {
        self.0.window().max(self.0.initial_window())
    }

    fn initial_window(&self) -> u64 {
        self.0.initial_window()
    }

    fn on_ack(&mut self, now: Instant, sent: Instant, bytes: u64, is_app_limited: bool, rtt: &RttEstimator) {
        self.0.on_ack(now, sent, bytes, is_app_limited, rtt);
    }

    fn on_congestion_event(&mut self, now: Instant, sent: Instant, is_persistent: bool, lost_bytes: u64) {
        self.0.on_congestion_event(now, sent, is_persistent, lost_bytes);
    }

    fn on_mtu_update(&mut self, mtu: u16) {
        self.0.on_mtu_update(mtu);
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(self.clone())
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn steady_loss_shrinks_cubics_window_but_not_this_one() {
        let start = Instant::now();
        let mut both =
            [Arc::new(FlooredCubic::default()).build(start, 1200), Arc::new(CubicConfig::default()).build(start, 1200)];
        for now in (1..20).map(|second| start + Duration::from_secs(second)) {
            for it in &mut both {
                it.on_congestion_event(now, now, false, 100);
            }
        }
        assert_eq!(both.map(|it| it.window()), [12_000, 2400]);
    }
}
