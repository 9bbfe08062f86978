//! Three real nodes, with real PostgreSQL and NATS.

mod accounts;
mod data;
mod failures;
mod together;
mod updating;

use holm_client::Event;
use holm_protocol::*;
use holm_testbed::{Nats, Postgres};
use serde_json::Value;
use tempfile::TempDir;

use crate::rig::*;
use crate::saving::shown;

const SCRIPT: &str = r#"
import { every, map, world } from "holm";
function pay(player) {
  player.counter("coins", ++player.data.coins);
  world.update((data) => { data.paid++; });
}
map.onJoin((player) => player.counter("coins", player.data.coins));
map.onCommand("pay", pay);
map.onCommand("rain", (player, text) => {
  let left = Number(text) || Infinity;
  every(0.01, () => player.exists && left-- > 0 && pay(player));
});
map.onCommand("go", (player, text) => player.travel(text));
map.onCommand("share", (player) => player.party.update((data) => { data.loot++; }));
map.onCommand("shop", async (player) => {
  const { data } = player;
  const stop = every(0.2, () => { data.earned += 7; data.purse += 7; });
  for (let isSoldOut = false; !isSoldOut; ) {
    data.purse -= 5;
    const isFirst = ++data.goods === 1;
    world.leaderboard("buyers").submit(player, 1).catch(() => {});
    const sale = world.update((shop) => { if (!isFirst && shop.stock-- === 0) throw new Error("sold out"); });
    isSoldOut = await sale.then(() => false, (error) => error.message === "sold out");
  }
  stop();
  for (const [name, value] of Object.entries({ earned: data.earned, goods: data.goods, left: data.purse })) player.counter(name, value);
});
map.onCommand("top", async (player) => {
  const top = await world.leaderboard("buyers").top();
  const { rank, of } = await world.leaderboard("buyers").rank(top[0]);
  player.counter("top", `${top.reduce((sum, it) => sum + it.score, 0)} by ${top.length}, ${rank === 1 && "first"} of ${of}`);
});
map.onCommand("gift", (player, account) => world.players.update(account, (data) => { data.coins += 1000; player.data.coins -= 1000; }));
every(0.1, () => map.players.forEach((player) => player.counter("now", player.data.coins)));
every(0.1, () => map.players.forEach((player) => player.objective(`${world.data.paid} ${player.party.data.loot}`)));
"#;

fn files() -> TempDir {
    let top = "script = 'main.ts'\nstart = 'a'\nvoice = true\nkinds.player.fields.coins = 0\n\
        data = { player = { coins = 0, purse = 0, earned = 0, goods = 0 }, world = { paid = 0, stock = 147 }, party.loot = 0 }\n\
        leaderboards.buyers.keep = 'sum'";
    let open = format!("{FLAT}open = true\nstart = {{ around = [0, 0], radius = 0 }}\n");
    let a = format!("{open}portal = [{{ to = 'b', around = [0, 12], radius = 6 }}]");
    let (den, duel) =
        (format!("{open}instances = 'per_party'"), format!("{open}instances = 'when_full'\nmax_players = 2"));
    let folder = world(top, &[("a", &a), ("b", &open), ("c", &open), ("den", &den), ("duel", &duel)]);
    std::fs::write(folder.path().join("main.ts"), SCRIPT).unwrap();
    folder
}

struct Cluster {
    nodes: [Server; 3],
    postgres: Postgres,
    nats: Nats,
}

impl Cluster {
    fn new() -> Option<Self> {
        let (postgres, nats) = (Postgres::new()?, Nats::new()?);
        let flags =
            |name: &str| ["--database", &postgres.url(), "--nats", &nats.url(), "--node-name", name].map(String::from);
        let nodes =
            ["one", "two", "three"].map(|name| Server::with("serve", files(), &flags(name).each_ref().map(|it| &**it)));
        until(|| nodes.iter().all(|node| node.metric("holm_nodes") == 3.0));
        Some(Self { nodes, postgres, nats })
    }

    /// The nodes that have players in a map.
    fn hosts_of(&self, map: &str) -> Vec<usize> {
        (0..3).filter(|it| self.nodes[*it].metric(&format!("holm_players{{map=\"{map}\"}}")) > 0.0).collect()
    }

    fn host_of(&self, map: &str) -> usize {
        until(|| self.hosts_of(map).len() == 1);
        self.hosts_of(map)[0]
    }

    /// Until all have heard of so many players, and each of them is on one node.
    fn await_people(&self, count: usize) {
        until(|| {
            self.nodes.iter().all(|node| node.metric("holm_cluster_people") == count as f64)
                && self.nodes.iter().map(|node| node.metric("holm_people")).sum::<f64>() == count as f64
        });
    }

    /// Each arrives at their own node, which then has the least load, and so runs their map.
    fn three_apart(&self) -> [Player; 3] {
        let players = [(0, "Ann", "a"), (1, "Bob", "b"), (2, "Cat", "c")]
            .map(|(node, name, map)| self.nodes[node].join_with(Hello { map: Some(map.into()), ..hello(name, name) }));
        assert_eq!(["a", "b", "c"].map(|map| self.host_of(map)), [0, 1, 2]);
        self.await_people(3);
        players
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        if std::thread::panicking() {
            for node in &self.nodes {
                eprintln!("--- {}\n{}", node.address, node.log());
            }
        }
    }
}

/// As a page does, it tries until it is let in.
fn come_back(node: &Server, name: &str) -> Player {
    let mut found = None;
    until(|| {
        let mut player = node.connect();
        player.client.greet(Hello { is_resuming: true, ..hello(name, name) });
        player.until(|it| it.is_closed || !it.events.is_empty());
        found = matches!(player.events.first(), Some(Event::Load(_))).then_some(player);
        found.is_some()
    });
    let mut player = found.unwrap();
    node.enter(&mut player);
    player.until(|it| !it.ui_event("counter coins").is_null());
    player
}

/// What the bank has paid, and their party's loot, as their map has them.
fn shared_data(player: &Player) -> String {
    player.ui_event("objective")["text"].as_str().unwrap_or_default().into()
}

fn party(player: &Player) -> Vec<String> {
    let member = |it: &Value| format!("{} in {}", it["name"].as_str().unwrap(), it["map"].as_str().unwrap());
    player.ui_event("party")["members"].as_array().into_iter().flatten().map(member).collect()
}

fn code(player: &mut Player) -> String {
    player.until(|it| !it.ui_event("party").is_null());
    player.ui_event("party")["code"].as_str().unwrap().into()
}

fn loads(player: &Player) -> usize {
    player.events.iter().filter(|event| matches!(event, Event::Load(_))).count()
}
