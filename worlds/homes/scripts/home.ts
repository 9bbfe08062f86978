// The script of each home: greetings, likes and the guest book. The instance's key is its owner's account.
import { map, type Panel, type Part, type Player, world } from "holm";
import { catalogue, isOwner, startFurnishing } from "./furniture";
import { GUEST_BOOK_LINES } from "./rules";

const { instance } = map;
const owner = instance.key ?? "";
const directory = world.collection("directory");

map.onJoin(async (player) => {
  if (isOwner(player)) return startFurnishing(player);
  map.sound("doorbell");
  const home = await directory.get(owner);
  if (player.exists) player.objective(`Welcome to ${home?.name}'s home.`);
});

map.find("mailbox").onInteract((player) => player.panel("window", guestBook));

map.panel("guests", (player) => {
  const { likedBy } = instance.data;
  const isDisabled = isOwner(player) || likedBy.includes(player.account);
  const likes: Part = { button: `♥ ${likedBy.length}`, isDisabled, id: "like", onPress: () => like(player) };
  const book: Part = { button: "Guest book", onPress: () => player.panel("window", guestBook) };
  const shop: Part = { button: "Catalogue", onPress: () => player.panel("window", catalogue) };
  return { place: "left", items: [isOwner(player) && shop, { row: [likes, book] }] };
});

function like(player: Player): void {
  instance.update((data) => data.likedBy.push(player.account));
  directory.update(owner, (home) => home.likes++);
  map.toast(`${player.name} likes this home.`);
  map.effect("petals", player);
}

function guestBook(player: Player): Panel {
  const lines: Part[] = instance.data.guestBook.map(({ account, name, text }) => ({
    row: [`${name}: ${text}`, isOwner(player) && { button: "Erase", onPress: () => erase(account) }],
  }));
  return {
    title: "Guest book",
    items: [
      !isOwner(player) && { field: "Leave a line", maxLength: 120, onSubmit: (text) => sign(player, text.trim()) },
      lines.length > 0 ? { list: lines } : { text: "Nobody has written in it yet.", style: "quiet" },
    ],
  };
}

/** Each guest has one line, so nobody can fill the book alone. */
function sign({ account, name }: Player, text: string): void {
  if (text === "") return;
  instance.update((data) => {
    const others = data.guestBook.filter((line) => line.account !== account);
    data.guestBook = [{ account, name, text }, ...others].slice(0, GUEST_BOOK_LINES);
  });
}

function erase(account: string): void {
  instance.update((data) => {
    data.guestBook = data.guestBook.filter((line) => line.account !== account);
  });
}
