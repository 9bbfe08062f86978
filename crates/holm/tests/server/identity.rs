use holm_protocol::*;
use jsonwebtoken::{Algorithm, EncodingKey, Header};
use serde_json::{Value, json};

use crate::rig::*;

fn set_password(server: &Server, key: &str, password: &str, current: &str) -> u16 {
    server.account(key, json!({ "action": "setPassword", "password": password, "current": current })).0
}

fn sign_in(server: &Server, key: &str, name: &str, password: &str) -> u16 {
    server.account(key, json!({ "action": "signIn", "name": name, "password": password })).0
}

#[test]
fn a_guest_keeps_their_name_while_away_and_a_guest_of_one_tab_does_not() {
    let mut server = Server::flat();
    drop((server.join_as("ann", "Ann"), server.join_with(Hello { is_passing: true, ..hello("tab", "Bob") })));
    until(|| server.metric("holm_unsaved_rows") == 0.0);
    server.restart();
    assert_eq!(server.join_as("second", "аNN").name(), "аNN 2");
    assert_eq!(server.join_as("third", "Bob").name(), "Bob");
    assert_eq!(server.join_as("fourth", "[Admin] Cat").name(), "Guest");
    assert_eq!(server.join_as("ann", "").name(), "Ann");
    assert_eq!(server.join_as("ann", "Anna").name(), "Ann");
    assert_eq!(server.account("ann", json!({ "action": "rename", "name": "Anna" })).1["name"], "Anna");
    until(|| server.metric("holm_people") == 0.0);
    assert_eq!(server.join_as("fifth", "Ann").name(), "Ann");
}

#[test]
fn a_password_brings_the_same_player_to_another_device_and_changing_it_signs_the_others_out() {
    let server = Server::with("serve", world("", &[("field", FLAT)]), &["--verbose"]);
    let mut laptop = server.join_as("laptop", "Zoë");
    assert_eq!(set_password(&server, "laptop", "short", ""), 400);
    assert_eq!(set_password(&server, "laptop", "cre\u{300}me brûlée", ""), 200);
    assert_eq!(
        [sign_in(&server, "phone", "Zoë", "wrong password"), sign_in(&server, "phone", "Nobody", "crème brûlée")],
        [403; 2]
    );
    assert_eq!(sign_in(&server, "phone", "zoë", "crème brûlée"), 200);
    assert_eq!(server.account("phone", json!({ "action": "describe" })).1["name"], "Zoë");

    assert_eq!(set_password(&server, "phone", "another password", "a guess at it"), 403);
    assert_eq!(set_password(&server, "phone", "another password", "crème brûlée"), 200);
    assert_eq!(laptop.disconnect(), Some(DisconnectReason::SignedOut));
    assert_eq!(server.greet_with(hello("laptop", "Zoë")).disconnect(), Some(DisconnectReason::SignedOut));
    assert_eq!(server.join_as("phone", "").name(), "Zoë");

    let stored =
        std::fs::read_dir(server.data()).unwrap().flatten().flat_map(|it| std::fs::read(it.path()).unwrap_or_default());
    let everything = String::from_utf8_lossy(&stored.collect::<Vec<_>>()).into_owned() + &server.log();
    assert!(everything.contains("$argon2id$"));
    for secret in [&token("laptop"), &token("phone"), "another password", server.owner_secret.as_ref().unwrap()] {
        assert!(!everything.contains(secret), "{secret}");
    }
}

#[test]
fn guessing_a_password_is_throttled_however_the_name_is_spelt_until_a_recovery() {
    let mut server = Server::flat();
    for name in ["Ann", "Bob"] {
        drop(server.join_as(name, name));
        set_password(&server, name, "the right one", "");
    }
    let answers = ["Ann", "ann", "ANN", "Аnn", "A nn", "Ann", "ann", "ANN"]
        .map(|name| sign_in(&server, "thief", name, "a wrong guess"));
    assert_eq!((&answers[..5], answers[7]), (&[403; 5][..], 429));
    assert_eq!(sign_in(&server, "bob's phone", "Bob", "the right one"), 200);
    server.restart();
    assert!((0..3).any(|_| sign_in(&server, "thief", "Ann", "a wrong guess") == 429));

    let printed = String::from_utf8(holm(&["recover", "ann", server.path()]).stdout).unwrap();
    let code = printed.split_once("#recover=").unwrap().1.lines().next().unwrap();
    assert_eq!(
        server.account("new", json!({ "action": "recover", "code": code, "password": "a new password" })).0,
        200
    );
    assert_eq!(sign_in(&server, "ann's phone", "Ann", "a new password"), 200);
    assert!(
        String::from_utf8(holm(&["recover", "an", server.path()]).stderr).unwrap().contains("Ann, who last joined")
    );
}

#[test]
fn a_world_by_invitation_lets_in_those_with_a_link_for_good() {
    let mut server = Server::start(world("access = 'invite'", &[("field", FLAT)]));
    assert_eq!(server.greet_with(hello("ann", "Ann")).disconnect(), Some(DisconnectReason::Uninvited));
    assert_eq!(server.greet("Bot", None).disconnect(), Some(DisconnectReason::Uninvited));
    let link = String::from_utf8(holm(&["invite", server.path(), "--uses", "2"]).stdout).unwrap();
    let (start, secret) = link.split_once("#invite=").unwrap();
    assert_eq!(start, format!("http://{}/", server.address));
    for key in ["preview", "another", "a third"] {
        assert_eq!(server.account(key, json!({ "action": "tryLink", "secret": secret })).0, 200);
    }
    assert_eq!(["ann", "ann", "bob", "cat"].map(|key| server.redeem(key, secret)), [200, 200, 200, 403]);
    server.restart();
    assert_eq!(server.join_as("ann", "Ann").name(), "Ann");
    assert_eq!(server.greet_with(hello("cat", "Cat")).disconnect(), Some(DisconnectReason::Uninvited));
    assert_eq!(server.account("ann", json!({ "action": "describe" })).1["role"], "player");
}

#[test]
fn the_hosts_own_site_signs_players_in_with_a_jwt() {
    const SECRET: &str = "a secret that the site and Holm share";
    let folder = world("access = 'invite'", &[("field", FLAT)]);
    let key = folder.path().join("key");
    std::fs::write(&key, format!("{SECRET}\r\n")).unwrap();
    let server = Server::with("serve", folder, &["--jwt-key", key.to_str().unwrap()]);
    let sign = |secret: &str, changes: Value| {
        let mut claims = json!({ "sub": "user 7", "name": "Ann", "aud": "holm", "exp": 4_000_000_000u64 });
        for (key, value) in changes.as_object().unwrap() {
            claims[key] = value.clone();
        }
        claims.as_object_mut().unwrap().retain(|_, value| !value.is_null());
        jsonwebtoken::encode(
            &Header::new(Algorithm::HS256),
            &claims,
            &EncodingKey::from_secret(secret.as_bytes()).unwrap(),
        )
        .unwrap()
    };
    let post = |jwt: &str| server.post("", &[("origin", "https://school.example")], format!("jwt={jwt}"));
    let join = |jwt: &str| {
        let token = post(jwt).body().split("data-token=\"").nth(1).unwrap()[..64].to_owned();
        server.join_with(Hello { token: Some(token), ..hello("", "Not my name") })
    };
    let mut first = join(&sign(SECRET, json!({})));
    assert_eq!(first.name(), "Ann");
    assert_eq!(
        (join(&sign(SECRET, json!({}))).name(), first.disconnect()),
        ("Ann".into(), Some(DisconnectReason::Replaced))
    );
    assert_eq!(join(&sign(SECRET, json!({ "sub": "user 8" }))).name(), "Ann 2");

    let unsigned = format!("eyJhbGciOiJub25lIn0.{}.", sign(SECRET, json!({})).split('.').nth(1).unwrap());
    for (jwt, why) in [
        (sign("some other secret that is long enough", json!({})), "not signed with"),
        (sign(SECRET, json!({ "exp": 1000 })), "expired"),
        (sign(SECRET, json!({ "exp": null })), "no `exp`"),
        (sign(SECRET, json!({ "aud": "the shop" })), "`aud` must be"),
        (sign(SECRET, json!({ "sub": "" })), "`sub` must"),
        (unsigned, "refused"),
    ] {
        let answer = post(&jwt);
        assert!(answer.status() == 403 && answer.body().contains(why), "{answer:?}");
    }
}

#[test]
fn a_newer_tab_takes_over_the_avatar_and_the_older_cannot_take_it_back_by_itself() {
    let server = Server::flat();
    let mut bob = server.join("Bob", None);
    let mut older = server.join_with(Hello { tab: 1, ..hello("ann", "Ann") });
    let mut newer = server.join_with(Hello { tab: 2, ..hello("ann", "Ann") });
    assert_eq!((older.disconnect(), older.id()), (Some(DisconnectReason::Replaced), newer.id()));
    assert_eq!(
        server.greet_with(Hello { tab: 1, is_resuming: true, ..hello("ann", "Ann") }).disconnect(),
        Some(DisconnectReason::Replaced)
    );

    // The old socket's close must not end the connection that has just resumed.
    let mut resumed = server.join_with(Hello { tab: 2, is_resuming: true, ..hello("ann", "Ann") });
    newer.cut();
    drop(older);
    resumed.say("still here");
    bob.hear("Ann: still here");
    assert_eq!((bob.chat(), resumed.id()), (["+Bob", "+Ann", "Ann: still here"].map(String::from).into(), newer.id()));
    assert_eq!(server.metric("holm_people"), 2.0);
}

#[test]
fn signing_out_ends_a_connection_that_is_still_loading() {
    let server = Server::flat();
    let mut ann = server.greet_with(hello("ann", "Ann"));
    assert_eq!(server.account("ann", json!({ "action": "signOut" })).1["isSignedOut"], true);
    assert_eq!(ann.disconnect(), Some(DisconnectReason::SignedOut));
}

#[test]
fn a_party_link_outlasts_its_giver_and_a_restart_but_does_not_undo_a_removal() {
    let mut server = Server::flat();
    let party = |player: &mut Player, count: usize| {
        player.until(|it| it.ui_event("party")["members"].as_array().is_some_and(|all| all.len() == count));
        player.ui_event("party")
    };
    let join = |server: &Server, name: &str, party: &Value| {
        server.join_with(Hello { party: party["code"].as_str().map(Into::into), ..hello(name, name) })
    };
    let anns = party(&mut server.join_as("Ann", "Ann"), 1);
    until(|| server.metric("holm_people") == 0.0 && server.metric("holm_unsaved_rows") == 0.0);
    server.restart();
    let [mut bob, mut mal] = ["Bob", "Mal"].map(|name| join(&server, name, &anns));
    let (bobs, mals) = (party(&mut bob, 2), party(&mut mal, 2));
    assert_eq!(bobs["leader"], Value::Null);
    drop(bob);
    party(&mut mal, 1);

    let mut ann = server.join_as("Ann", "");
    let now = party(&mut ann, 2);
    assert_eq!([&now["code"], &now["leader"]], [&anns["code"], &anns["you"]]);
    ann.client.send(&ClientMessage::Party(PartyRequest::Remove(mals["you"].as_u64().unwrap())));
    party(&mut ann, 1);
    for (refusals, link) in [(1, anns), (2, bobs)] {
        mal.client.send(&ClientMessage::Party(PartyRequest::Join(link["code"].as_str().unwrap().into())));
        mal.until(|mal| mal.chat().iter().filter(|line| line.contains("no longer good")).count() == refusals);
    }
}
