//! The two older protocols, as their clients speak them.

use std::net::TcpStream;
use std::time::Duration;

use serde_json::{Value, json};
use tungstenite::{Message, WebSocket};

use crate::rig::*;

const STREET: &str = "side = { length = 400 }\nopen = true\nstart = { around = [-10, 0], radius = 0 }
    box = [{ at = [0, -1], size = [400, 1] }]\nportal = [{ to = 'field', around = [-13, 0] }]";

struct Older(WebSocket<TcpStream>);

fn serve() -> Server {
    let flags = ["--relay", "--json-map", "--json-chat"].map(|flag| [flag, "127.0.0.1:0"]).concat();
    Server::with("serve", world("start = 'field'", &[("field", FLAT), ("street", STREET)]), &flags)
}

impl Older {
    fn connect(server: &Server, what: &str, path: &str) -> Self {
        let address = server.banner.split_once(&format!("{what} at ws://")).unwrap().1.split('/').next().unwrap();
        let tcp = TcpStream::connect(address).unwrap();
        tcp.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
        Self(tungstenite::client(format!("ws://{address}/{path}"), tcp).unwrap().0)
    }

    /// With its own record.
    fn enter(server: &Server) -> (Self, Value) {
        let mut map = Self::connect(server, "JSON map", "");
        assert_eq!(map.json(), json!({ "dataType": "CONNECT_SUCCESS", "data": null }));
        map.send(json!({ "dataType": "PLAYER_SERVER_INIT", "data": null }));
        let mut answer = map.json();
        assert_eq!(answer["dataType"], "PLAYER_SERVER_INIT_OVER");
        map.send(json!({ "dataType": "PLAYER_CLIENT_INIT_OVER", "data": null }));
        (map, answer["data"].take())
    }

    fn send(&mut self, text: impl ToString) {
        self.0.send(Message::text(text.to_string())).unwrap();
    }

    /// A reason for closing starts with `!`.
    fn text(&mut self) -> String {
        match self.0.read().unwrap() {
            Message::Text(text) => text.to_string(),
            Message::Close(frame) => format!("!{}", frame.unwrap().reason),
            _ => self.text(),
        }
    }

    fn json(&mut self) -> Value {
        self.text().parse().unwrap()
    }

    /// Until a player's attributes, or null for one who is not listed, are so.
    fn watch(&mut self, name: &Value, mut is_so: impl FnMut(&Value) -> bool) {
        until(|| {
            let frame = self.json();
            assert_eq!((&frame["dataType"], &frame["data"]["npcs"]), (&json!("GAME_PLAYER_DATA"), &json!([])));
            let record = frame["data"]["players"].as_array().unwrap().iter().find(|it| it["playerName"] == *name);
            is_so(record.map_or(&Value::Null, |record| &record["playerAttribute"]))
        });
    }

    /// The next line's channel, sender and text after the time.
    fn line(&mut self) -> (u64, Value, String) {
        let line = self.json();
        let (time, rest) = line["content"].as_str().unwrap().split_at(10);
        assert_eq!(time.replace(char::is_numeric, "0"), "[00:00:00]");
        (line["channel"].as_u64().unwrap(), line["roleInfo"].clone(), rest.into())
    }
}

#[test]
fn the_relay_passes_messages_on_and_hands_the_admins_role_down() {
    let server = serve();
    let mut first = Older::connect(&server, "relay", "PRACTICE/websocket3");
    assert_eq!(first.text(), "@id:0");
    let mut second = Older::connect(&server, "relay", "");
    assert_eq!([second.text(), first.text()], ["@id:1", "[getonl]1"]);
    for text in &["@name:admin", "[admins][1]", "privat:1#a#b", "seven 7"] {
        first.send(text);
    }
    assert_eq!(
        [first.text(), second.text(), second.text(), second.text()],
        ["@name:admin", "[admins][1]", "0@a#b", "0@seven 7"]
    );
    first.0.close(None).unwrap();
    assert_eq!([second.text(), second.text()], ["[getoff]0", "@name:admin"]);

    let mut third = Older::connect(&server, "relay", "");
    third.send("x".repeat(20_000));
    assert_eq!([third.text(), third.text()], ["@id:2", "!That message is too long."]);
    assert_eq!([second.text(), second.text()], ["[getonl]2", "[geterr]2"]);
    (0..100_000).try_for_each(|_| second.0.send(Message::text(""))).ok();
    assert_eq!(second.text(), "!This client sent messages too quickly.");
}

#[test]
fn a_json_player_and_one_of_holms_see_each_other_move_and_leave() {
    let server = serve();
    let ((mut map, own), mut ann) = (Older::enter(&server), server.join("Ann", Some("street")));
    let (position, scale) = (json!({ "x": -500.0, "y": -460.0 }), json!({ "x": 3, "y": 3 }));
    let start = json!({ "logout": false, "currentState": 1, "moveSpeed": 150, "position": position, "scale": scale });
    assert_eq!((&own["playerAttribute"], own["playerId"].as_str().unwrap().len()), (&start, 36));

    // Through the portal and on: it cannot be shown the other map.
    map.send(json!({ "dataType": "PLAYER_OPERATION", "data": { "state": 2 } }));
    map.watch(&own["playerName"], |it| {
        ann.pump();
        it["position"]["x"].as_f64() < Some(-800.0) && it["currentState"] == 2 && it["scale"]["x"] == -3
    });
    map.send(json!({ "dataType": "PLAYER_OPERATION", "data": { "state": 1 } }));
    ann.until(|ann| {
        let mut least = 0.0;
        ann.client.play_mut().unwrap().draw(|_, figure| least = figure.position.x);
        least < -15.0
    });
    assert!(ann.names_in_view().contains(&own["playerName"].as_str().unwrap()));

    (ann.client.controls().forward, ann.client.controls().yaw.0) = (100, 16_384);
    map.watch(&json!("Ann"), |it| {
        ann.pump();
        it["position"]["x"].as_f64() > Some(-400.0) && it["currentState"] == 3
    });
    drop(ann);
    map.watch(&json!("Ann"), |it| it["logout"] == true);
    map.watch(&json!("Ann"), Value::is_null);
    map.send("{");
    until(|| map.text() == "!The server could not read a message from this client.");
    until(|| server.metric("holm_people") == 0.0);
}

#[test]
fn the_json_chat_is_the_worlds_keeps_whispers_private_and_checks_names() {
    let server = serve();
    let ((_map, own), mut ann) = (Older::enter(&server), server.join("Ann", None));
    let [mut chat, mut stranger] = [(); 2].map(|()| Older::connect(&server, "JSON chat", ""));
    let (id, name) = (own["playerId"].clone(), own["playerName"].as_str().unwrap());
    let say = |channel: u8, id: &Value, text: &str| json!({ "channel": channel, "playerName": "Ann", "playerId": id, "content": text });

    chat.send(say(0, &id, "/help 你好"));
    ann.hear(&format!("{name}: /help 你好"));
    assert_eq!([chat.line(), stranger.line()], [(); 2].map(|()| (0, id.clone(), format!("[世界][{name}]:/help 你好"))));
    ann.say(&format!("/w \"{name}\" psst"));
    let (channel, anns_id, line) = chat.line();
    assert_eq!((channel, &*line), (2, "[密聊][Ann]:psst"));
    chat.send(say(2, &id, "Ann back"));
    ann.hear(&format!("private {name}: back"));

    for stolen in [&id, &anns_id] {
        stranger.send(say(0, stolen, "it is me"));
        assert_eq!(stranger.line().2, "[密聊][]:That was not sent: that playerId is not yours.");
    }
    stranger.send(say(0, &json!("my own"), "hello"));
    ann.hear("Ann 2: hello");
    until(|| stranger.line() == (0, json!("my own"), "[世界][Ann 2]:hello".into()));
}
