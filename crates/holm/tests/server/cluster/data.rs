use serde_json::json;

use super::*;

#[test]
fn nodes_that_race_for_the_last_goods_take_as_many_payments_as_they_deliver() {
    let Some(cluster) = Cluster::new() else { return };
    let mut players = cluster.three_apart();
    for player in &mut players {
        player.say("/shop");
    }
    until(|| {
        for player in &mut players {
            player.pump();
        }
        players.iter().all(|it| !it.ui_event("counter left").is_null())
    });
    let figure = |player: &Player, name: &str| player.ui_event(&format!("counter {name}"))["value"].as_i64().unwrap();
    for player in &players {
        assert_eq!(figure(player, "left"), figure(player, "earned") - 5 * figure(player, "goods"));
    }
    assert_eq!(players.iter().map(|it| figure(it, "goods")).sum::<i64>(), 150);

    let [ann, ..] = &mut players;
    ann.say("/top");
    ann.until(|ann| !ann.ui_event("counter top").is_null());
    assert_eq!(ann.ui_event("counter top")["value"], "150 by 3, first of 3");
}

#[test]
fn a_gift_reaches_a_player_who_is_earning_on_another_node() {
    let Some(cluster) = Cluster::new() else { return };
    let [mut ann, mut bob, mut cat] = cluster.three_apart();
    let [to_ann, to_bob, to_cat] = [&mut ann, &mut bob, &mut cat].map(|player| {
        code(player);
        format!("/gift {}", player.ui_event("party")["you"])
    });
    bob.say("/rain 200");
    bob.until(|bob| shown(bob) > 30);
    for line in [&to_bob, &to_bob, &to_cat] {
        ann.say(line);
    }
    for line in [&to_ann, &to_bob] {
        cat.say(line);
    }
    until(|| {
        for player in [&mut ann, &mut bob, &mut cat] {
            player.pump();
        }
        [&ann, &bob, &cat].map(|it| it.ui_event("counter now")["value"].clone())
            == [json!(-2000), json!(3200), json!(-1000)]
    });
}

#[test]
fn an_account_is_changed_only_under_its_lease() {
    let Some(cluster) = Cluster::new() else { return };
    let mut ann = cluster.nodes[0].join_as("ann", "Ann");
    code(&mut ann);
    let set_password = json!({ "action": "setPassword", "password": "a long enough one" });
    assert_eq!(cluster.nodes[1].account("ann", set_password).0, 200);

    let lease = format!(
        "INSERT INTO holm.leases SELECT 'account {}', min(id), 1 FROM holm.nodes",
        ann.ui_event("party")["you"]
    );
    until(|| cluster.postgres.execute(&lease));
    let sign_in = json!({ "action": "signIn", "name": "Ann", "password": "a long enough one" });
    let change = json!({ "action": "setPassword", "current": "a long enough one", "password": "another long one" });
    assert_eq!(cluster.nodes[2].account("phone", sign_in.clone()).0, 503);
    assert_eq!(cluster.nodes[2].account("ann", change).0, 503);
    assert!(cluster.postgres.execute("DELETE FROM holm.leases WHERE mark = 1"));
    assert_eq!(cluster.nodes[2].account("phone", sign_in).0, 200);
}
