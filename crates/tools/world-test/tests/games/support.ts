/** Evaluates an expression in the map's script, where `player` is the sender and `it` keeps whatever is put on it. */
export async function run(player, code) {
  const before = player.screen.messages.length;
  await player.send("run", { code });
  return JSON.parse(player.screen.messages[before]?.message.json ?? '"no answer yet"');
}

export async function joinAll(world, names, options) {
  const players = [];
  for (const name of names.split(" ")) players.push(await world.join(name, options));
  return players;
}

export async function allIn(world, map, players) {
  await world.until(() => players.every((player) => player.map === map));
  await world.wait(0.5);
}
