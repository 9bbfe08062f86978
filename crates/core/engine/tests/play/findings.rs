//! What fuzzing has found.

use glam::{DVec3, Quat, Vec3};
use holm_client::Client;
use holm_protocol::*;
use holm_sim::{Body, Controls, Movement, Placement, Route};

use crate::table::meadow;

const OUT_OF_RANGE: Malformed = Malformed("a number out of range");

#[test]
fn a_client_refuses_a_body_that_it_cannot_simulate() {
    let (body, movement) = (Body::at(DVec3::ZERO), Movement::CRISP);
    for (body, movement, result) in [
        (body, movement, Ok(())),
        (body, Movement { radius: f32::NAN, ..movement }, Err(OUT_OF_RANGE)),
        (body, Movement { radius: -1.0, ..movement }, Err(OUT_OF_RANGE)),
        (Body::at(DVec3::INFINITY), movement, Err(OUT_OF_RANGE)),
    ] {
        let (mut client, controls) = (Client::default(), Controls::default());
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
        client.enter(0.0, meadow().level);
        assert_eq!(client.receive(0.0, &encode(&ServerMessage::AvatarReset(place))), result);
    }
}

#[test]
fn a_level_with_a_route_to_nowhere_is_refused_before_it_fills_the_memory() {
    let placement = Placement { position: DVec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::new(2.0, 2.0, 8e9) };
    let route = Route { swing: None, stops: vec![Vec3::ZERO, Vec3::NAN], speed: 1.0, pause: 0.0, spin: 0.0 };
    let platforms = vec![PlatformData { collider: ColliderData { surface: None, mesh: None, placement }, route }];
    let data = LevelData { tick_rate: 60, ticks_per_snapshot: 3, platforms, ..LevelData::default() };
    assert_eq!(Level::new(&data).err(), Some(OUT_OF_RANGE));
}
