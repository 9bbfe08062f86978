use holm_protocol::*;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::rig::*;

const ROUTES: [&str; 4] = ["admin", "admin/live", "admin/records", "admin/ground?map=field&x=0&z=0&size=50"];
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

/// A server whose owner, Olga, is in it.
struct Club {
    server: Server,
    olga: Player,
    cookie: String,
}

impl Club {
    fn new() -> Self {
        let server =
            Server::with("serve", world("start = 'field'", &[("field", FLAT), ("cell", FLAT)]), &["--log-json"]);
        assert_eq!(server.redeem("olga", server.owner_secret.as_ref().unwrap()), 200);
        Self { olga: server.join_as("olga", "Olga"), cookie: cookie(&server, "olga").unwrap(), server }
    }

    fn act(&self, order: Value) -> u16 {
        self.server.post_json("admin/act", &[("cookie", &self.cookie)], &order).0
    }

    fn records(&self) -> Value {
        serde_json::from_slice(self.server.get("admin/records", &[("cookie", &self.cookie)]).body()).unwrap()
    }

    fn id_of(&self, name: &str) -> Value {
        self.records()["players"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap()["id"].clone()
    }

    /// Oldest first.
    fn deeds(&self) -> Vec<String> {
        let line = |row: &Value| {
            ["by", "action", "target"].map(|key| row[1][key].as_str().unwrap()).join(" ").trim().to_owned()
        };
        self.records()["deeds"].as_array().unwrap().iter().rev().map(line).collect()
    }

    fn restart(&mut self) {
        self.server.kill();
        self.server.restart();
        self.olga = self.server.join_as("olga", "Olga");
    }
}

fn orders(who: &Value) -> [Value; 12] {
    [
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
        [stale, fresh].map(|link| club.server.redeem("heir", link.split_once("#owner=").unwrap().1)),
        [403, 200]
    );
    assert!(cookie(&club.server, "heir").is_some() && cookie(&club.server, "mal").is_none());
}

#[test]
fn every_staff_route_and_command_refuses_a_guest_and_another_origin() {
    let club = Club::new();
    let (server, mut bob) = (&club.server, club.server.join_as("bob", "Bob"));
    let (own_origin, who) = (format!("http://{}", server.address), club.id_of("Bob"));
    // A guest is given no cookie, but could work out what theirs would be.
    let forged = format!(
        "holm_staff={}",
        Sha256::digest(token("bob")).iter().map(|byte| format!("{byte:02x}")).collect::<String>()
    );
    let staff = ("cookie", club.cookie.as_str());
    let strangers: [&[(&str, &str)]; 6] = [
        &[],
        &[("cookie", &forged), ("origin", &own_origin)],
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
        orders(&who)
            .iter()
            .for_each(|order| assert_eq!(server.post_json("admin/act", headers, order).0, 403, "{order} {headers:?}"));
    }
    for headers in &strangers[2..] {
        assert_eq!(
            server.post_json("account", headers, &json!({ "token": token("olga"), "action": "signOut" })).0,
            403
        );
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
    assert_eq!(club.deeds(), ["claim"]);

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
    assert_eq!((bob.goodbye(), bob.cue("")["text"].as_str()), (Some(Goodbye::Banned), Some("griefing.")));
    cat.hear("!You have been muted. shouting. It ends in 2 hours.");
    assert_eq!(club.act(json!({ "action": "announce", "text": "Back soon" })), 200);
    cat.hear("announcement Olga: Back soon");
    let logged: Vec<Value> = club.server.log().lines().map(|line| line.parse().unwrap()).collect();
    assert!(logged.iter().any(|it| (&it["action"], &it["player"]) == (&json!("ban"), &json!("Bob"))), "{logged:?}");

    club.restart();
    assert_eq!(club.server.greet_with(hello("Bob", "Not Bob")).goodbye(), Some(Goodbye::Banned));
    let mut cat = club.server.join_as("Cat", "Not Cat");
    assert_eq!(cat.name(), "Cat");
    ["hello", "/n hello", "/p hello", "/w Olga hello", "/me shouts"].iter().for_each(|line| cat.say(line));
    cat.until(|cat| cat.chat().iter().filter(|line| line.contains("you are muted for 2 hours")).count() == 5);
    club.olga.say("/unban Bob");
    club.olga.say("/unmute Cat");
    cat.hear("!You can chat again.");
    let mut cat = club.server.join_as("Cat", "Kit");
    cat.say("sorry");
    club.olga.hear("Kit: sorry");
    assert!(!club.olga.chat().concat().contains("hello"));
    assert_eq!(club.server.join_as("Bob", "").name(), "Bob");
    assert_eq!(
        club.deeds(),
        ["claim", "Olga mute Cat", "Olga ban Bob", "Olga announce", "Olga unban Bob", "Olga unmute Cat"]
    );
}

#[test]
fn a_ban_by_address_keeps_out_new_guests_but_not_staff() {
    let mut club = Club::new();
    let mut bob = club.server.join_as("bob", "Bob");
    let who = club.id_of("Bob");
    assert_eq!(club.act(json!({ "action": "ban", "who": who, "byAddress": true, "reason": "private" })), 200);
    bob.goodbye();
    club.restart();
    let mut again = club.server.greet_with(hello("new", "New"));
    assert_eq!(
        (again.goodbye(), again.cue("")["text"].as_str()),
        (Some(Goodbye::Banned), Some("The ban is on this network's address."))
    );
    assert_eq!(club.act(json!({ "action": "unban", "who": who })), 200);
    assert_eq!(club.server.join_as("new", "New").name(), "New");
}

#[test]
fn moderators_act_on_players_alone_and_rights_go_only_where_an_owner_puts_them() {
    let mut club = Club::new();
    let [mut max, mut bob] = ["Max", "Bob"].map(|name| club.server.join_as(name, name));
    club.olga.say("/promote Max");
    max.until(|max| max.cue("standing")["role"] == "moderator");
    let maxs = cookie(&club.server, "Max").unwrap();
    ["/kick Olga", "/promote Bob", "/kick Bob calm down"].iter().for_each(|line| max.say(line));
    assert_eq!(bob.goodbye(), Some(Goodbye::Kicked));
    max.hear("!Olga is on the staff too, and you do not outrank them.");
    max.hear("!Only an owner can appoint and dismiss staff.");
    assert_eq!(club.act(json!({ "action": "appoint", "who": club.id_of("Max"), "role": "owner" })), 403);

    club.olga.say("/demote Max");
    max.until(|max| max.cue("standing")["role"] == "player");
    assert_eq!(club.server.get("admin/live", &[("cookie", &maxs)]).status(), 403);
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
    ["in public", "/w Bob for Bob alone", "/w Ann <b>rude</b>"].iter().for_each(|line| mal.say(line));
    ann.hear("private Mal: <b>rude</b>");
    bob.hear("private Mal: for Bob alone");
    ann.say("/report Mal was rude");
    club.olga.hear("!Ann has reported Mal. The admin page has more.");
    let report = &club.records()["reports"][0];
    assert_eq!(report[1]["lines"], json!(["(world) in public", "(private) <b>rude</b>"]));
    assert_eq!(club.act(json!({ "action": "resolve", "report": report[0] })), 200);
    assert_eq!(club.records()["reports"], json!([]));
}

#[test]
fn neither_a_new_name_nor_a_new_guest_of_the_same_browser_slips_a_sanction() {
    let Club { server, mut olga, .. } = Club::new();
    let told = |player: &mut crate::player::Player, line: &str, answer: &str| {
        player.events.clear();
        player.say(line);
        player.until(|it| it.chat().iter().any(|line| line.contains(answer)));
    };
    let guest =
        |token: &str, name: &str| Hello { token: Some(format!("{token:-<40}")), name: name.into(), ..Hello::default() };
    let enter = |token: &str, name: &str| server.join_with(guest(token, name));
    drop(enter("browser.first", "Bob"));
    olga.until(|it| it.chat().contains(&"-Bob".into()));
    let mut bob = enter("browser.first", "Rob");
    olga.until(|it| it.chat().contains(&"!Bob is now Rob.".into()));
    told(&mut bob, "/block Olga", "cannot be blocked");
    told(&mut olga, "/mute Bob 10x", "Write the length like");
    told(&mut olga, "/mute Bob 2 hours rude", "Rob is muted for 2 hours");
    told(&mut enter("browser.other", "Cat"), "hello", "you are muted");
    told(&mut enter("another.first", "Dev"), "hello", "Dev: hello");
    told(&mut olga, "/ban Rob", "Rob is banned");
    assert_eq!(server.greet_with(guest("browser.third", "Eve")).goodbye(), Some(Goodbye::Banned));
}
