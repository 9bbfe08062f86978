// A test sends an expression, and gets back its value or its error once it has settled.
import * as holm from "holm";

const kept = { heard: [] };
holm.map.onMessage("run", async (player, { code }) => {
  let value: unknown;
  try {
    const run = new Function(...Object.keys(holm), "player", "it", `return (${code})`);
    value = await run(...Object.values(holm), player, kept);
  } catch (error) {
    value = (error as Error).message;
  }
  if (player.exists) player.send("result", { json: JSON.stringify(value) ?? "null" });
});
holm.world.onMessage("news", ({ text }, from) => kept.heard.push(`${from.map}: ${text}`));
holm.world.onWebhook("shop", (call) => {
  const { amount } = call.json();
  const paying = holm.world.update((data) => {
    data.paid += amount;
  });
  if (amount < 0) throw new Error("a refund");
  return paying;
});
