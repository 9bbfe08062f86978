// A test sends an expression, and gets back its value or its error.
import * as holm from "holm";

const kept = {};
holm.map.onMessage("run", (player, { code }) => {
  let value: unknown;
  try {
    value = new Function(...Object.keys(holm), "player", "it", `return (${code})`)(
      ...Object.values(holm),
      player,
      kept,
    );
  } catch (error) {
    value = (error as Error).message;
  }
  player.send("result", { json: JSON.stringify(value) ?? "null" });
});
