use serde_json::json;

use super::*;
use crate::club::told;

#[test]
fn wrong_passwords_are_counted_across_the_nodes_even_at_once() {
    let Some(cluster) = Cluster::new() else { return };
    drop(cluster.nodes[0].join_as("ann", "Ann"));
    assert_eq!(cluster.nodes[0].account("ann", json!({ "action": "setPassword", "password": "the right one" })).0, 200);
    let guess =
        |node: &Server| node.account("thief", json!({ "action": "signIn", "name": "Ann", "password": "guess" })).0;
    let began = std::time::Instant::now();
    let answers: Vec<u16> = std::thread::scope(|scope| {
        let guessers = cluster.nodes.each_ref().map(|node| scope.spawn(|| [(); 5].map(|()| guess(node))));
        guessers.into_iter().flat_map(|it| it.join().unwrap()).collect()
    });
    let checked = answers.iter().filter(|status| **status == 403).count() as u64;
    assert!((5..=5 + (began.elapsed().as_secs() + 1) / 60).contains(&checked), "{answers:?}");
}

#[test]
fn switches_evidence_sign_outs_and_deletions_reach_every_node() {
    let Some(cluster) = Cluster::new() else { return };
    let [mut ann, mut bob, mut cat] = cluster.three_apart();
    assert_eq!(cluster.nodes[0].redeem("Ann", cluster.nodes[0].owner_secret.as_ref().unwrap()), 200);
    let staff = bearer("Ann");
    let post = |route: &str, body: Value| cluster.nodes[0].post_json(route, &[("authorization", &staff)], &body);
    bob.say("/pay");
    bob.say("/w Cat rude");
    cat.hear("private Bob: rude");
    assert_eq!(post("admin/act", json!({ "action": "switch", "to": { "chatMuted": true } })).0, 200);
    cat.hear("!The staff have muted everyone for now.");
    told(&mut cat, "hello", "the staff have muted everyone");
    cat.say("/go a");
    cluster.nodes[2].follow(&mut cat, "a");
    told(&mut cat, "/report Bob", "with their last message");

    bob.until(|bob| shown(bob) == 1);
    let who = json!({ "who": bob.ui_event("party")["you"] });
    assert_eq!(post("admin/export", who.clone()).1["data"]["player"]["coins"], 1);
    assert_eq!(post("admin/delete", who.clone()).0, 200);
    assert_eq!(bob.disconnect(), Some(DisconnectReason::SignedOut));
    let row =
        format!("SELECT 1 / (1 - count(*)) FROM holm.saved WHERE kind = 'player_data' AND key = '{}'", who["who"]);
    assert!(cluster.postgres.execute(&row));
    assert_eq!(cluster.nodes[1].account("Cat", json!({ "action": "signOut" })).0, 200);
    assert_eq!(cat.disconnect(), Some(DisconnectReason::SignedOut));
    ann.hear("-Cat");
}
