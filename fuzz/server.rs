//! Any frames and datagrams from three clients, through the whole server. No map may crash.

#![no_main]

mod rig;

use holm_protocol::{ClientEnd, ClientMessage, Hello, VERSION, encode};
use holm_server::{Settings, Simulation};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let settings = Settings { fixed_date_ms: Some(0.0), is_dev: true, ..Settings::default() };
    let mut server = Simulation::new(rig::WORLD.clone(), settings).unwrap();
    let [playing, with_datagrams, new] = [server.connect(), server.connect_with_datagrams(), server.connect()];
    for message in [ClientMessage::Hello(Hello { version: VERSION, ..Hello::default() }), ClientMessage::Ready(0)] {
        playing.send(encode(&message));
        with_datagrams.send(ClientEnd::default().send(&message).unwrap());
    }
    for _ in 0..3 {
        server.tick().unwrap();
    }
    for (what, part) in rig::steps(bytes) {
        match what % 8 {
            0 => new.send(part.into()),
            1 => with_datagrams.send(part.into()),
            2 => with_datagrams.send_datagram(part.into()),
            _ => playing.send(part.into()),
        }
        for _ in 0..what / 32 {
            server.tick().unwrap();
        }
    }
    server.tick().unwrap();
});
