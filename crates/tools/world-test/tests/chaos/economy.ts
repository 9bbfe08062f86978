// Gold is made only by /earn. Everything else moves it, so that the ledger can count it at any moment.
// The storm puts `fault` in front: each one makes this script do what Holm itself must never do.
import { after, every, map, wait, world } from "holm";

const ROWS = 400;
const vaults = world.collection("vaults");
const earners = world.leaderboard("earners");
const any = (list) => list[Math.floor(Math.random() * list.length)];
const ignore = () => {};

function spin(turns) {
  for (let turn = 0; turn < turns; turn++);
}

function pay(player, amount) {
  if (player.data.gold + amount < 0) return false;
  player.data.gold += amount;
  return true;
}

if (fault === "Haste") map.onJoin((player) => player.setMovement({ speed: 4.2 }));
if (fault === "TimeZone") Date.prototype.getHours = () => 9;

map.onJoin((player) => {
  player.fields.gold = player.data.gold;
  player.data.isInside = true;
  if (new Date(0).getHours() !== 0) console.log("problem: the time zone is not UTC");
});
map.onLeave((player) => {
  player.data.isInside = false;
});
// A gift changes a player's gold behind this map's back.
every(1, () => {
  for (const player of map.players) player.fields.gold = player.data.gold;
});

map.onCommand("earn", (player, number) => {
  player.data.earned.push(Number(number));
  player.fields.gold = ++player.data.gold;
  world.update((data) => void data.total++).catch(ignore);
  if (number % 4 === 0) earners.submit(player, 1).catch(ignore);
  player.toast(`earned ${number}`);
});

map.onCommand("give", (giver) => {
  if (fault === "Counterfeit" || pay(giver, -1)) pay(any(map.players), 1);
});

map.onCommand("gift", (giver, account) => {
  if (pay(giver, -1)) world.players.update(account, (data) => void data.gold++).catch(ignore);
});

map.onCommand("restock", () =>
  world.update((data) => {
    data.stock++;
    data.made++;
  }),
);

map.onCommand("buy", async (player, number) => {
  if (!pay(player, -1)) return;
  if (fault === "DebitThenStock") await 0;
  const sale = world.update((data) => {
    if (data.stock === 0) throw new Error("sold out");
    data.stock--;
    data.till++;
  });
  player.data.bought.push(Number(number));
  player.toast(`bought ${number}`);
  await sale.catch(ignore);
});

map.onCommand("share", (player, amount) =>
  player.party
    .update((data) => {
      if (data.coins + Number(amount) >= 0 && player.exists && pay(player, -amount)) data.coins += Number(amount);
    })
    .catch(ignore),
);
if (fault === "PartyLost") map.onParty((player) => player.party.update((data) => Object.assign(data, { coins: 0 })));

map.onCommand("store", (player, amount) =>
  vaults
    .update(any(["a", "b", "c"]), (vault) => {
      if (vault.gold + Number(amount) >= 0 && player.exists && pay(player, -amount)) vault.gold += Number(amount);
    })
    .catch(ignore),
);

// The board is large enough to be saved as patches. Its rows are never more or fewer, and their scores add up to zero.
map.onCommand("board", async () => {
  if (fault === "Wiped") await world.update(({ board }) => void board.pop());
  await world.update(({ board, total }) => {
    if (board.length === 0) board.push(...Array(ROWS).fill({ name: "a row with a name of some length", score: 0 }));
    any(board).score += total;
    any(board).score -= total;
    board.push(board.shift());
  });
});
map.onCommand("sort", () =>
  world.update(({ board }) => {
    board.sort((a, b) => spin(fault === "SlowList" ? 400 : 0) ?? a.score - b.score);
  }),
);

// It goes round so often that it is stopped about half of the time, at whichever step it has reached by then.
map.onCommand("burn", (player) =>
  after(0, function burning() {
    spin(Math.random() * 5000);
    for (let rounds = Math.random() * 150; rounds > 0 && player.exists && pay(player, -1); rounds--) {
      map.update((data) => void data.pot++).catch(ignore);
      spin(50);
      map.update((data) => void data.pot--).catch(ignore);
      pay(player, 1);
    }
  }),
);

// All who are waiting get a prize, but a continuation with an odd number then fails.
let round = null;
map.onCommand("prize", async (player, number) => {
  round ??= { promise: wait(1.5), waiters: [] };
  const { promise, waiters } = round;
  const award = () => {
    round = null;
    if (!player.exists) return;
    player.data.prizes.push(Number(number));
    player.toast(`won ${number}`);
    if (number % 2 === 1) throw new Error("unlucky");
    console.log(`prize ${player.name} ${number}`);
  };
  if (waiters.push(award) > 1 && fault === "SharedUndo") return;
  await promise;
  for (const each of fault === "SharedUndo" ? waiters : [award]) each();
});

map.onCommand("tag", ({ data }, number) => {
  const entry = fault === "Alias" ? { tags: [] } : data.bag[`item ${number}`];
  data.bag[`item ${number}`].count++;
  entry.tags.push(number);
});

const talks = new Set();
map.onCommand("talk", async (player) => {
  const talk = { player, strikes: 0 };
  talks.add(talk);
  try {
    await player.ask("Well?").catch((error) => (fault === "EndlessAsk" ? new Promise(ignore) : Promise.reject(error)));
  } finally {
    talks.delete(talk);
  }
});
every(2, () => {
  for (const talk of talks)
    if (!talk.player.exists && ++talk.strikes > 1) console.log("problem: a dialogue never ends");
});

let busy = { time: 0, count: 0 };
map.onCommand("swarm", () => {
  for (let count = 0; count < 300; count++) {
    after(0.1, () => {
      busy = { time: map.time, count: busy.time === map.time ? busy.count + 1 : 1 };
      if (busy.count === 290 && map.players.length > 0) console.log("problem: one tick ran every handler");
      spin(fault === "NoTickBudget" ? 0 : 8000);
    });
  }
});

map.onCommand("home", (player) => player.teleport(fault === "Burial" ? [3, 1, -4] : [-3, -3]));
map.onCommand("go", (player, to) => to !== map.id && player.travel(to));
map.onAction("summon", () => {
  const crab = map.spawn("crab", [-5, 6]);
  after(3 * Math.random(), () => crab.remove());
});
