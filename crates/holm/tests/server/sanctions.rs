//! Whom a ban or a mute covers besides its own player.

use holm_protocol::*;
use serde_json::{Value, json};

use crate::club::*;
use crate::rig::*;

fn ask(server: &Server, token: &str, mut wish: Value) -> u16 {
    wish["token"] = in_browser(token, "").token.into();
    server.post_json("account", &[], &wish).0
}

fn add_password(server: &Server, token: &str) {
    assert_eq!(ask(server, token, json!({ "action": "setPassword", "password": "a long password" })), 200);
}

fn sign_in(server: &Server, token: &str, name: &str) -> Hello {
    assert_eq!(ask(server, token, json!({ "action": "signIn", "name": name, "password": "a long password" })), 200);
    in_browser(token, "")
}

#[test]
fn a_muted_player_has_no_way_out_and_a_classmate_with_a_password_is_untouched() {
    let Club { server, mut olga } = Club::new();
    let enter = |token: &str, name: &str| server.join_with(in_browser(token, name));
    drop(enter("pc.ann", "Ann"));
    add_password(&server, "pc.ann");
    drop(enter("pc.sleeper", "Sleeper"));
    let (mut tab, _bob) = (enter("pc.tab", "Tab"), enter("pc.bob", "Bob"));
    assert_eq!(ask(&server, "pc.bob", json!({ "action": "rename", "name": "Rob" })), 200);
    olga.hear("!Bob is now Rob.");
    olga.hear("-Bob");
    told(&mut olga, "/mute Bob 2 hours rude", "Rob is muted for 2 hours");

    tab.until(|tab| tab.chat().concat().contains("used the same browser"));
    told(&mut tab, "hello", "you are muted");
    assert_eq!(ask(&server, "pc.bob", json!({ "action": "rename", "name": "Free Rob" })), 403);
    add_password(&server, "pc.sleeper");
    told(&mut server.join_with(sign_in(&server, "phone.a", "Sleeper")), "hello", "you are muted");
    add_password(&server, "pc.bob");
    told(&mut server.join_with(sign_in(&server, "laptop.a", "Rob")), "hello", "you are muted");
    told(&mut enter("laptop.b", "Alt"), "hello", "you are muted");

    // A shorter mute at the same computer must not end the longer one's hold on it.
    told(&mut olga, "/mute Ann 1m", "Ann is muted");
    told(&mut olga, "/unmute Ann", "Ann can chat again");
    told(&mut enter("pc.ann", ""), "hello", "Ann: hello");
    assert_eq!(ask(&server, "pc.bob", json!({ "action": "delete", "password": "a long password" })), 200);
    told(&mut enter("pc.new", "New"), "hello", "you are muted");
    told(&mut enter("phone.b", "Dev"), "hello", "Dev: hello");

    let club = Club { server, olga };
    let mute = club.records()["sanctions"][0].clone();
    assert_eq!((&mute["name"], &mute["browsers"]), (&json!("A deleted player"), &json!(2)));
    assert_eq!(club.act(json!({ "action": "unmute", "who": mute["id"] })), 200);
    told(&mut tab, "hello", "Tab: hello");
}

#[test]
fn staff_see_whom_a_ban_keeps_out_and_free_one_or_all() {
    let mut club = Club::new();
    let [mut bob, mut ann] = ["bob", "ann"].map(|name| club.server.join_with(in_browser(&format!("pc.{name}"), name)));
    drop(club.server.join_with(in_browser("phone.cat", "cat")));
    told(&mut club.olga, "/ban bob +address", "bob is banned");
    assert_eq!([bob.disconnect(), ann.disconnect()], [Some(DisconnectReason::Banned); 2]);
    let refused = |club: &Club, token| club.server.greet_with(in_browser(token, "new")).disconnect();
    assert_eq!([refused(&club, "phone.cat"), refused(&club, "pc.new")], [Some(DisconnectReason::Banned); 2]);
    let ban = club.records()["sanctions"][0].clone();
    assert_eq!([&ban["also"][0]["name"], &ban["also"][1]["name"], &ban["address"]], ["ann", "cat", "192.0.2.1"]);

    told(&mut club.olga, "/unban ann", "ann can join again. bob is still banned.");
    assert_eq!(club.server.join_with(in_browser("pc.ann", "")).name(), "ann");
    assert_eq!(refused(&club, "phone.cat"), Some(DisconnectReason::Banned));
    assert_eq!(club.act(json!({ "action": "narrow", "who": ban["id"], "kind": "ban" })), 200);
    assert_eq!(club.server.join_with(in_browser("pc.new", "new")).name(), "new");
    assert_eq!(refused(&club, "pc.bob"), Some(DisconnectReason::Banned));
}

#[test]
fn whoever_takes_the_name_of_a_guest_who_has_left_does_not_answer_for_them() {
    let club = Club::new();
    let passing = |key| club.server.join_with(Hello { is_passing: true, ..hello(key, "Jo") });
    let (mut ivy, mut first) = (club.server.join_as("ivy", "Ivy"), passing("first"));
    let id = club.id_of("Jo");
    first.say("/w Ivy rude");
    ivy.hear("private Jo: rude");
    drop(first);
    ivy.hear("-Jo");
    let mut second = passing("second");
    second.say("hello");
    ivy.hear("Jo: hello");

    ivy.say("/report Jo unkind");
    let choice = format!("/report id:{id} unkind for the one who said “rude”  or  ");
    ivy.until(|ivy| ivy.chat().iter().any(|line| line.contains(&choice) && line.ends_with("said “hello”")));
    ivy.say(&format!("/report id:{id} unkind"));
    ivy.hear("!Your report of Jo has gone to the staff, with their last message.");
    let reports = &club.read("olga", "records")["reports"];
    assert_eq!((reports.as_array().unwrap().len(), &reports[0][1]["quotes"][0]["text"]), (1, &json!("rude")));
}
