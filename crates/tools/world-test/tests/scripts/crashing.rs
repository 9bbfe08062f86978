//! A map that panics.

use holm_client::Event;
use holm_protocol::DisconnectReason;

use crate::rig::*;

const SCRIPT: &str = "let unsaved = 0;
    map.onCommand('earn', (player) => { player.data.gold++; player.teleport([20 + ++unsaved, 5]); });";

fn place(bench: &Bench, player: usize) -> [i32; 3] {
    bench.players[player].0.client.play().unwrap().body().position.to_array().map(|part| part.round() as i32)
}

#[test]
fn it_starts_again_from_its_save_while_another_plays_on() {
    let mut bench = Bench::with_ann(SCRIPT);
    bench.connect("Bob", Some("hall"), 0.05);
    for line in &["/earn", "/earn", "", ""] {
        bench.say(line);
    }
    let bobs_events = bench.players[1].1.len();
    bench.server.plant_panic("field");
    bench.run(1.0);
    assert_eq!((place(&bench, 0), &bench.data("Ann")["gold"]), ([22, 0, 5], &2.into()));
    bench.say("/earn");
    assert_eq!((place(&bench, 0), &bench.data("Ann")["gold"]), ([21, 0, 5], &3.into()));
    assert_eq!(bench.players[1].1.len(), bobs_events);
}

#[test]
fn one_that_keeps_crashing_is_closed_and_opens_afresh_for_the_next_player() {
    let mut bench = Bench::with_ann(SCRIPT);
    for _ in 0..4 {
        bench.server.plant_panic("field");
        bench.run(0.5);
    }
    assert!(bench.players[0].1.contains(&Event::Disconnect(DisconnectReason::Crashed)));
    assert_eq!(bench.server.instances(), 0);
    bench.connect("Bob", None, 0.05);
    bench.run(1.0);
    assert_eq!(bench.server.player_records("Bob").len(), 1);
}
