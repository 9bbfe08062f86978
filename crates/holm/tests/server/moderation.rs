use holm_protocol::*;
use serde_json::{Value, json};

use crate::club::*;
use crate::rig::*;

const ROUTES: [&str; 6] = [
    "admin",
    "admin/live",
    "admin/records",
    "admin/roster?find=o",
    "admin/closed-reports",
    "admin/ground?map=field&x=0&z=0&size=50",
];
const OWNERS_ROUTES: [&str; 3] = ["admin/export", "admin/delete", "admin/backup"];
const COMMANDS: [&str; 10] = [
    "announce hi",
    "mute Bob",
    "unmute Bob",
    "kick Bob",
    "ban Bob",
    "unban Bob",
    "goto Bob",
    "bring Bob",
    "promote Bob",
    "demote Bob",
];

fn orders(who: &Value) -> [Value; 20] {
    [
        json!({ "action": "free", "who": who, "kind": "mute", "of": 1 }),
        json!({ "action": "narrow", "who": who, "kind": "ban" }),
        json!({ "action": "rename", "who": who, "name": "Rob" }),
        json!({ "action": "recover", "who": who }),
        json!({ "action": "admit", "who": who }),
        json!({ "action": "withdraw", "who": who }),
        json!({ "action": "admitPresent" }),
        json!({ "action": "switch", "to": { "chatMuted": true } }),
        json!({ "action": "announce", "text": "hi" }),
        json!({ "action": "mute", "who": who }),
        json!({ "action": "unmute", "who": who }),
        json!({ "action": "teleport", "who": who, "map": "cell" }),
        json!({ "action": "send", "who": who, "to": who }),
        json!({ "action": "appoint", "who": who, "role": "moderator" }),
        json!({ "action": "kick", "who": who }),
        json!({ "action": "ban", "who": who }),
        json!({ "action": "unban", "who": who }),
        json!({ "action": "invite", "uses": 1, "days": 1 }),
        json!({ "action": "revoke", "invitation": "x" }),
        json!({ "action": "resolve", "report": "x" }),
    ]
}

#[test]
fn the_owners_link_works_once_and_the_command_line_issues_another() {
    let mut club = Club::new();
    assert_eq!(club.server.redeem("mal", club.server.owner_secret.as_ref().unwrap()), 403);
    club.restart();
    assert_eq!(club.server.owner_secret, None);
    let [stale, fresh] = [(); 2].map(|()| String::from_utf8(holm(&["owner", club.server.path()]).stdout).unwrap());
    assert_eq!(
        [stale, fresh]
            .map(|link| club.server.redeem("heir", link.split_once("#owner=").unwrap().1.lines().next().unwrap())),
        [403, 200]
    );
    let role = |key| club.server.account(key, json!({ "action": "describe" })).1["role"].clone();
    assert_eq!(["heir", "mal"].map(role), ["owner", "player"]);
}

#[test]
fn every_staff_route_and_command_refuses_a_guest_a_dismissed_moderator_and_another_origin() {
    let club = Club::new();
    let (server, mut bob) = (&club.server, club.server.join_as("bob", "Bob"));
    let (own_origin, who) = (format!("http://{}", server.address), club.id_of("Bob"));
    let mut max = server.join_as("max", "Max");
    club.appoint("Max", "moderator");
    let describe = json!({ "action": "describe", "isPassing": true, "token": token("max") }).to_string();
    let answer = server.post("account", &[("content-type", "application/json")], describe);
    let maxs_tab = answer.headers()["set-cookie"].to_str().unwrap().split(';').next().unwrap();
    assert_eq!(["admin", "admin/live"].map(|route| server.get(route, &[("cookie", maxs_tab)]).status()), [200, 403]);
    for route in OWNERS_ROUTES {
        assert_eq!(server.post_json(route, &[("authorization", &bearer("max"))], &json!({ "who": who })).0, 403);
    }
    for to in [json!({ "closed": true }), json!({ "privateChatOff": true }), json!({ "words": "a" })] {
        assert_eq!(club.post("max", "act", json!({ "action": "switch", "to": to })).0, 403);
    }
    club.appoint("Max", "player");
    max.until(|max| max.ui_event("role")["role"] == "player");
    let [olgas, bobs, maxs] = ["olga", "bob", "max"].map(bearer);
    let staff = ("authorization", olgas.as_str());
    let strangers: [&[(&str, &str)]; 7] = [
        &[],
        &[("authorization", &bobs), ("origin", &own_origin)],
        &[("authorization", &maxs), ("cookie", maxs_tab)],
        &[staff, ("origin", "http://elsewhere.example")],
        &[staff, ("origin", "http://127.0.0.1:1")],
        &[staff, ("origin", "null")],
        &[staff, ("sec-fetch-site", "same-site")],
    ];
    for headers in strangers {
        for route in ROUTES {
            let answer = server.get(route, headers);
            assert!(
                [401, 403].contains(&answer.status().as_u16())
                    && !String::from_utf8_lossy(answer.body()).contains("Olga"),
                "{route} {headers:?}"
            );
        }
        assert_eq!(server.get("metrics", &[headers, &[("x-forwarded-for", "203.0.113.9")]].concat()).status(), 403);
        for order in orders(&who) {
            assert_eq!(server.post_json("admin/act", headers, &order).0, 403, "{order} {headers:?}");
        }
        for route in OWNERS_ROUTES {
            assert_eq!(server.post_json(route, headers, &json!({ "who": who })).0, 403, "{route} {headers:?}");
        }
    }
    for headers in &strangers[3..] {
        for action in ["signOut", "recall", "remember", "export", "delete", "rename", "tryCode", "recover", "tryParty"]
        {
            let wish = json!({ "token": token("bob"), "action": action, "name": "Rob", "code": "", "tokens": [] });
            assert_eq!(server.post_json("account", headers, &wish).0, 403, "{action}");
        }
        assert_eq!(server.get("play", headers).status(), 403);
    }
    assert_eq!(
        server.post("admin/act", &[staff, ("content-type", "text/plain")], orders(&who)[0].to_string()).status(),
        415
    );
    for (index, command) in COMMANDS.iter().enumerate() {
        let mut guest = server.join_as(&index.to_string(), "Mal");
        guest.say(&format!("/{command}"));
        guest.hear("!Only staff can do that.");
    }
    bob.say("untouched");
    bob.hear("Bob: untouched");
    assert_eq!(club.deeds(), ["Olga claim", "Olga promote Max", "Olga demote Max"]);

    assert!(ROUTES.iter().all(|route| server.get(route, &[staff, ("origin", &own_origin)]).status() == 200));
    assert_eq!(server.get("metrics", &[staff, ("x-forwarded-for", "203.0.113.9")]).status(), 200);
    assert_eq!(club.act(json!({ "action": "appoint", "who": who, "role": "moderator" })), 200);
    assert_eq!(server.get("admin/live", strangers[1]).status(), 200);
}

#[test]
fn a_ban_and_a_mute_outlast_a_restart_and_are_logged() {
    let mut club = Club::new();
    let [mut bob, mut cat] = ["Bob", "Cat"].map(|name| club.server.join_as(name, name));
    club.olga.say("/mute cat 2h shouting");
    club.olga.say("/ban Bob griefing");
    assert_eq!(
        (bob.disconnect(), bob.ui_event("")["text"].as_str()),
        (Some(DisconnectReason::Banned), Some("griefing."))
    );
    cat.hear("!You have been muted. shouting. It ends in 2 hours.");
    assert_eq!(club.act(json!({ "action": "announce", "text": "Back soon" })), 200);
    cat.hear("announcement Olga: Back soon");
    let logged: Vec<Value> = club.server.log().lines().map(|line| line.parse().unwrap()).collect();
    assert!(logged.iter().any(|it| (&it["action"], &it["player"]) == (&json!("ban"), &json!("Bob"))), "{logged:?}");

    club.restart();
    assert_eq!(club.server.greet_with(hello("Bob", "Not Bob")).disconnect(), Some(DisconnectReason::Banned));
    let mut cat = club.server.join_as("Cat", "Not Cat");
    assert_eq!(cat.name(), "Cat");
    for line in &["hello", "/n hello", "/p hello", "/w Olga hello", "/me shouts"] {
        cat.say(line);
    }
    cat.until(|cat| cat.chat().iter().filter(|line| line.contains("you are muted for 2 hours")).count() == 5);
    club.olga.say("/unban Bob");
    club.olga.say("/unmute Cat");
    cat.hear("!You can chat again.");
    told(&mut cat, "sorry", "Cat: sorry");
    club.olga.hear("Cat: sorry");
    assert!(!club.olga.chat().concat().contains("hello"));
    assert_eq!(club.server.join_as("Bob", "").name(), "Bob");
    assert_eq!(
        club.deeds(),
        ["Olga claim", "Olga mute Cat", "Olga ban Bob", "Olga announce", "Olga unban Bob", "Olga unmute Cat"]
    );
}

#[test]
fn a_ban_by_address_keeps_out_new_guests_but_not_staff() {
    let mut club = Club::new();
    let mut bob = club.server.join_as("bob", "Bob");
    let who = club.id_of("Bob");
    assert_eq!(club.act(json!({ "action": "ban", "who": who, "byAddress": true, "reason": "private" })), 200);
    bob.disconnect();
    club.restart();
    let mut again = club.server.greet_with(hello("new", "New"));
    assert_eq!(
        (again.disconnect(), again.ui_event("")["text"].as_str()),
        (Some(DisconnectReason::Banned), Some("The ban is on this network's address."))
    );
    assert_eq!(club.act(json!({ "action": "unban", "who": who })), 200);
    assert_eq!(club.server.join_as("new", "New").name(), "New");
}

#[test]
fn moderators_act_on_players_alone_and_rights_go_only_where_an_owner_puts_them() {
    let mut club = Club::new();
    let [mut max, mut bob] = ["Max", "Bob"].map(|name| club.server.join_as(name, name));
    club.olga.say("/promote Max");
    max.until(|max| max.ui_event("role")["role"] == "moderator");
    for line in &["/kick Olga", "/promote Bob", "/kick Bob calm down"] {
        max.say(line);
    }
    assert_eq!(bob.disconnect(), Some(DisconnectReason::Kicked));
    max.hear("!Olga is on the staff too, and you do not outrank them.");
    max.hear("!Only an owner can appoint and dismiss staff.");
    assert_eq!(club.act(json!({ "action": "appoint", "who": club.id_of("Max"), "role": "owner" })), 403);

    club.olga.say("/demote Max");
    max.until(|max| max.ui_event("role")["role"] == "player");
    assert_eq!(club.server.get("admin/live", &[("authorization", &bearer("Max"))]).status(), 403);
    drop(club.olga);
    max.hear("-Olga");
    max.say("/announce Mine now");
    max.hear("!Only staff can do that.");
}

#[test]
fn staff_teleport_players_within_a_map_and_into_a_closed_one() {
    let mut club = Club::new();
    let mut bob = club.server.join_as("bob", "Bob");
    let to = |map: &str, x: f64| json!({ "action": "teleport", "who": club.id_of("Bob"), "map": map, "at": [x, 0] });
    assert_eq!(
        [to("field", 1e30), to("nowhere", 0.0), to("field", 90.0)].map(|order| club.act(order)),
        [400, 400, 200]
    );
    bob.until(|bob| bob.position()[0] > 89.0);
    assert_eq!(club.act(to("cell", -50.0)), 200);
    club.server.follow(&mut bob, "cell");
    club.olga.say("/goto Bob");
    club.server.follow(&mut club.olga, "cell");
    assert!((club.olga.position()[0] + 50.0).abs() < 2.5 && (bob.position()[0] + 50.0).abs() < 1.0);
}

#[test]
fn a_report_brings_staff_what_the_reporter_could_read_and_no_more() {
    let mut club = Club::new();
    let [mut mal, mut ann, mut bob] = ["Mal", "Ann", "Bob"].map(|name| club.server.join_as(name, name));
    for line in &["in public", "/w Bob for Bob alone", "/w Ann <b>rude</b>"] {
        mal.say(line);
    }
    ann.hear("private Mal: <b>rude</b>");
    bob.hear("private Mal: for Bob alone");
    ann.say("/report Mal was rude");
    club.olga.hear("!Ann has reported Mal. The admin page has more.");
    let report = &club.records()["reports"][0];
    let quoted = |quote: &Value| json!([quote["channel"], quote["text"]]);
    let quotes: Value = report[1]["quotes"].as_array().unwrap().iter().map(quoted).collect();
    assert_eq!(quotes, json!([["world", "in public"], ["private", "<b>rude</b>"]]));
    told(&mut bob, "/report Ann", "It quotes no messages");
    assert_eq!(club.act(json!({ "action": "resolve", "report": report[0] })), 200);
    assert_eq!(club.records()["reports"].as_array().unwrap().len(), 1);
    assert_eq!(club.read("olga", "closed-reports")[0][1]["report"], report[1]);
}

#[test]
fn only_an_owner_closes_a_report_of_a_moderator_who_never_sees_it() {
    let club = Club::new();
    let [_max, _meg, mut ann] = ["Max", "Meg", "Ann"].map(|name| club.server.join_as(name, name));
    for name in ["Max", "Meg"] {
        club.appoint(name, "moderator");
    }
    told(&mut ann, "/report Max bully", "has gone to the staff");
    let resolve = json!({ "action": "resolve", "report": club.read("Meg", "records")["reports"][0][0] });
    assert_eq!(club.read("Max", "records")["reports"], json!([]));
    assert_eq!(["Max", "Meg", "olga"].map(|key| club.post(key, "act", resolve.clone()).0), [400, 403, 200]);
    assert_eq!(club.read("Max", "closed-reports"), json!([]));
    assert!(!club.read("Max", "records").to_string().contains("resolve"));
}

#[test]
fn a_name_that_could_be_two_players_offers_both_and_touches_neither() {
    let Club { server, mut olga } = Club::new();
    let _dans = ["Dan", "Dan 2"].map(|name| server.join_as(name, name));
    told(&mut olga, "/mute Dan 2 hours", r#"/mute "Dan" 2 hours  or  /mute "Dan 2" hours"#);
    told(&mut olga, "/mute Dan 3 hours", r#"/mute "Dan" 3 hours  or  /mute "Dan 2" …"#);
    told(&mut olga, r#"/mute "Dan 2" hours"#, "the length is unclear");
    told(&mut olga, "/mute Dan for 2 hours", "Dan is muted for 2 hours.");
    assert_eq!(Club { server, olga }.deeds(), ["Olga claim", "Olga mute Dan"]);
}

#[test]
fn a_recovery_code_gives_no_more_than_its_maker_could() {
    let club = Club::new();
    let _players = ["Max", "Bob"].map(|name| club.server.join_as(name, name));
    club.appoint("Max", "moderator");
    let make = |by: &str, name: &str| {
        let (_, answer) = club.post(by, "act", json!({ "action": "recover", "who": club.id_of(name) }));
        answer["link"].as_str().map(|link| link.replace("#recover=", ""))
    };
    let ask = |action: &str, code: &str| club.server.account("new", json!({ "action": action, "code": code })).0;
    assert_eq!(make("Max", "Olga"), None);
    let [stale, code] = [(); 2].map(|()| make("Max", "Bob").unwrap());
    assert_eq!([ask("tryCode", &stale), ask("tryCode", &code)], [403, 200]);
    assert_eq!(club.server.redeem("new", &format!("recovery {}", code.replace('-', ""))), 403);
    club.appoint("Bob", "moderator");
    assert_eq!(ask("recover", &code), 403);
    club.appoint("Bob", "player");
    club.appoint("Max", "player");
    assert_eq!(ask("recover", &code), 403);
    assert!((0..40).any(|_| ask("tryCode", "AAAA-AAAA") == 429));
}

#[test]
fn a_start_with_invite_only_closes_the_world_until_an_owner_opens_it() {
    let mut club = Club::new();
    let mut bob = club.server.join_as("bob", "Bob");
    assert_eq!(club.act(json!({ "action": "admitPresent" })), 200);
    club.server.kill();
    let flags = ["--invite-only", "--data", club.server.data().to_str().unwrap()].map(String::from);
    let mut closed = Server::with("serve", world("", &[("field", FLAT)]), &flags.each_ref().map(|it| &**it));
    let open = json!({ "action": "switch", "to": { "closed": false } });
    assert_eq!(closed.post_json("admin/act", &[("authorization", &bearer("olga"))], &open).0, 400);
    until(|| closed.metric("holm_unsaved_rows") == 0.0);
    closed.kill();
    club.restart();
    assert!(club.server.banner.contains("need an invitation"));
    assert_eq!(club.server.greet_with(hello("cat", "Cat")).disconnect(), Some(DisconnectReason::Uninvited));
    bob = club.server.join_as("bob", &bob.name());
    assert_eq!((club.act(open), bob.name()), (200, "Bob".into()));
    assert_eq!(club.server.join_as("cat", "Cat").name(), "Cat");
}
