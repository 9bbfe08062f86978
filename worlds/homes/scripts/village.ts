// The world's script, which runs in every map: the menu, and the directory of homes.
import { map, type Part, type Player, world } from "holm";
import { HOMES_PER_PAGE } from "./rules";

const directory = world.collection("directory");

map.onJoin((player) => {
  directory.update(player.account, (home) => {
    home.name = player.name;
  });
});

map.panel("menu", (player) => ({
  place: "left",
  items: [
    { text: `Coins: ${player.data.coins}`, style: "heading" },
    {
      row: [
        map.instance.key !== player.account && { button: "Home", onPress: () => visit(player, player.account) },
        map.id !== "square" && { button: "Square", onPress: () => player.travel("square") },
        { button: "Directory", onPress: () => showDirectory(player) },
      ],
    },
  ],
}));

/** Shows the page of homes that follows the key `after`, or the first. */
export async function showDirectory(player: Player, after?: string): Promise<void> {
  // Asking for one more than fits tells whether there is a next page.
  const found = await directory.list({ after, limit: HOMES_PER_PAGE + 1 });
  if (!player.exists) return;
  const page = found.slice(0, HOMES_PER_PAGE);
  const rows: Part[] = page.map(({ key, data }) => ({
    row: [
      { icon: "house" },
      data.name,
      `♥ ${data.likes}`,
      { button: "Visit", id: key, onPress: () => visit(player, key) },
    ],
  }));
  const first: Part = { button: "First page", onPress: () => showDirectory(player) };
  const next: Part = { button: "Next page", onPress: () => showDirectory(player, page[page.length - 1].key) };
  player.panel("window", {
    title: "Who lives here",
    items: [{ list: rows }, { row: [after !== undefined && first, found.length > page.length && next] }],
  });
}

function visit(player: Player, account: string): void {
  player.panel("window", undefined);
  if (account !== map.instance.key) player.travel("home", { key: account });
}
