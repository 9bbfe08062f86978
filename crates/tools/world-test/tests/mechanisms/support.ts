/** Evaluates an expression in the map's script, where `player` is the sender and `it` keeps whatever is put on it. */
export async function run(player, code) {
  await player.send("run", { code });
  return JSON.parse(player.screen.messages.at(-1).message.json);
}

export const distance = (a, b) => Math.hypot(...a.map((part, axis) => part - b[axis]));

/** Calls `measure` in each tick for a time, and returns the results. */
export async function sample(world, seconds, measure) {
  const samples = [];
  for (let tick = 0; tick < seconds * 60; tick++) {
    await world.wait(1 / 60);
    samples.push(measure());
  }
  return samples;
}

/** Joins, and waits until the client's clock has settled. */
export async function arrive(world, name, options) {
  const player = await world.join(name, options);
  await world.wait(3);
  return player;
}
