use holm_protocol::Hello;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::rig::*;

/// A server whose owner, Olga, is in it.
pub(crate) struct Club {
    pub(crate) server: Server,
    pub(crate) olga: Player,
}

impl Club {
    pub(crate) fn new() -> Self {
        Self::with(world("start = 'field'", &[("field", FLAT), ("cell", FLAT)]))
    }

    pub(crate) fn with(folder: TempDir) -> Self {
        let mut server = Server::with("serve", folder, &["--log-json", "--trusted-proxy", "127.0.0.1"]);
        server.forwarded_for = Some("192.0.2.1");
        assert_eq!(server.redeem("olga", server.owner_secret.as_ref().unwrap()), 200);
        Self { olga: server.join_as("olga", "Olga"), server }
    }

    pub(crate) fn act(&self, order: Value) -> u16 {
        self.post("olga", "act", order).0
    }

    pub(crate) fn post(&self, key: &str, route: &str, body: Value) -> (u16, Value) {
        self.server.post_json(&format!("admin/{route}"), &[("authorization", &bearer(key))], &body)
    }

    pub(crate) fn read(&self, key: &str, route: &str) -> Value {
        let answer = self.server.get(&format!("admin/{route}"), &[("authorization", &bearer(key))]);
        serde_json::from_slice(answer.body()).unwrap()
    }

    pub(crate) fn records(&self) -> Value {
        self.read("olga", "records")
    }

    pub(crate) fn id_of(&self, name: &str) -> Value {
        let roster = self.read("olga", "roster");
        roster["players"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap()["id"].clone()
    }

    pub(crate) fn appoint(&self, name: &str, role: &str) {
        assert_eq!(self.act(json!({ "action": "appoint", "who": self.id_of(name), "role": role })), 200);
    }

    /// Oldest first.
    pub(crate) fn deeds(&self) -> Vec<String> {
        let line = |row: &Value| {
            ["by", "action", "target"].map(|key| row[1][key].as_str().unwrap()).join(" ").trim().to_owned()
        };
        self.records()["deeds"].as_array().unwrap().iter().rev().map(line).collect()
    }

    pub(crate) fn restart(&mut self) {
        self.server.kill();
        self.server.restart();
        self.olga = self.server.join_as("olga", "Olga");
    }
}

/// Says a line as soon as the chat's limit allows, and waits for an answer that holds this.
#[track_caller]
pub(crate) fn told(player: &mut Player, line: &str, answer: &str) {
    let mut from = player.chat().len();
    player.say(line);
    player.until(|player| {
        let heard = player.chat().split_off(from);
        if heard.iter().any(|it| it.contains("too quickly")) {
            from += heard.len();
            std::thread::sleep(std::time::Duration::from_millis(200));
            player.say(line);
            return false;
        }
        heard.iter().any(|it| it.contains(answer))
    });
}

/// A page's token starts with its browser's mark and a dot.
pub(crate) fn in_browser(token: &str, name: &str) -> Hello {
    Hello { token: Some(format!("{token:0<40}")), name: name.into(), ..Hello::default() }
}
