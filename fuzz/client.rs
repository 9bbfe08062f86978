//! Any frames and datagrams from a server, into a client that is in a map.

#![no_main]

mod rig;

use holm_client::Client;
use holm_protocol::{AvatarReset, ClientEnd, EntityId, ServerMessage, Tick, encode};
use holm_sim::{Body, Controls, Movement};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (mut client, mut channels, mut now) = (Client::default(), ClientEnd::default(), 0.0);
    let (body, controls, movement) = (Body::at(Default::default()), Controls::default(), Movement::CRISP);
    let place = AvatarReset {
        is_arrival: true,
        epoch: 0,
        id: EntityId(0),
        kind: 0,
        tick: Tick(0),
        ride: None,
        body,
        controls,
        movement,
    };
    client.enter(now, rig::WORLD.maps[0].def.level.clone());
    client.receive(now, &encode(&ServerMessage::AvatarReset(place))).unwrap();
    for (what, part) in rig::steps(bytes) {
        now += f64::from(what / 4) / 100.0;
        let result = match what % 4 {
            0 => channels.receive_stream(now, part),
            1 => channels.receive_datagram(now, part),
            _ => client.receive(now, part),
        };
        if result
            .and_then(|()| std::iter::from_fn(|| channels.poll_frame()).try_for_each(|it| client.receive(now, &it)))
            .is_err()
        {
            return;
        }
        client.update(now);
        if let Some(play) = client.play_mut() {
            play.draw(|_, _| {});
        }
    }
});
