//! Orders of events that only one seed in a thousand comes upon.

use std::sync::Arc;

use holm_client::Client;
use holm_protocol::Hello;
use holm_server::{Settings, SimulatedCluster};
use holm_store::NodeId;

use crate::world::world;

/// Returns the name that the node gives them.
fn join(cluster: &mut SimulatedCluster, node: NodeId, token: &str) -> String {
    let pipe = cluster.nodes().find(|(id, _)| *id == node).unwrap().1.server.connect();
    let mut client = Client::default();
    client.greet(Hello { name: "Ann".into(), token: Some(token.repeat(32)), ..Hello::default() });
    pipe.send(client.poll_frame().unwrap());
    for _ in 0..600 {
        cluster.tick().unwrap();
        while let Some(frame) = pipe.receive() {
            client.receive(0.0, &frame).unwrap();
        }
        if let Some(holm_client::Event::Load(load)) = client.poll_event() {
            // Its link stays open, and the other node hears of them.
            std::mem::forget(pipe);
            for _ in 0..5 {
                cluster.tick().unwrap();
            }
            return load.name;
        }
    }
    panic!("nobody was let in");
}

#[test]
fn a_name_is_held_across_nodes_but_not_by_an_account_that_died_unsaved() {
    let (mut cluster, world) = (SimulatedCluster::new().unwrap(), Arc::new(world(None)));
    let settings = || Settings { fixed_date_ms: Some(0.0), ..Settings::default() };
    let [first, second] = [(); 2].map(|()| cluster.start_node(Arc::clone(&world), settings()).unwrap());
    for _ in 0..130 {
        cluster.tick().unwrap();
    }
    cluster.nodes().next().unwrap().1.server.is_store_stalled = true;
    assert_eq!(join(&mut cluster, first, "a"), "Ann");
    assert_eq!(join(&mut cluster, second, "b"), "Ann 2");

    cluster.kill(first);
    cluster.database.give_up(first);
    assert_eq!(join(&mut cluster, second, "a"), "Ann");
}
