// Buying, placing, moving and selling. A piece is always either stored or in the home, so a crash cannot lose it.
import { type Button, type Entity, map, type Panel, type Part, type Player, vec } from "holm";
import { COLOURS, FURNITURE, MAX_PIECES, type Ware } from "./rules";

map.onAction("choose", (player, aim) => {
  if (!isOwner(player)) return;
  const piece = aim.pointed({ reach: 30 })?.entity;
  const ware = FURNITURE.find((it) => it.kind === piece?.kind);
  if (piece && ware) player.panel("piece", () => (piece.exists ? pieceMenu(player, piece, ware) : undefined));
  else player.panel("piece", undefined);
});

export function isOwner(player: Player): boolean {
  return player.account === map.instance.key;
}

export function startFurnishing(player: Player): void {
  player.objective("Buy furniture. Click a piece to move or sell it.");
  player.hotbar(() => {
    const slots: Button[] = [];
    for (const ware of FURNITURE) {
      const count = player.data.stored[ware.kind];
      if (count > 0) slots.push({ button: ware.label, icon: ware.kind, count, onPress: () => place(player, ware) });
    }
    return slots;
  });
}

export function catalogue(player: Player): Panel {
  const grid: Button[] = FURNITURE.map((ware) => ({
    button: ware.label,
    icon: ware.kind,
    detail: `${ware.price} coins`,
    isDisabled: player.data.coins < ware.price,
    onPress: () => buy(player, ware),
  }));
  return { title: "Catalogue", items: [`You have ${player.data.coins} coins.`, { grid }] };
}

function buy(player: Player, ware: Ware): Promise<void> {
  player.data.coins -= ware.price;
  player.data.stored[ware.kind] += 1;
  player.sound("coin");
  player.panel("window", undefined);
  return place(player, ware);
}

/** A piece that the player gives up placing stays stored, on their hotbar. */
async function place(player: Player, ware: Ware, yaw = 0, tint?: string): Promise<void> {
  if (map.entities().filter((it) => it.isSaved).length >= MAX_PIECES) return player.toast("Your home is full.");
  const spot = await player.place(ware.kind, { grid: 0.25, yaw, area: map.area("plot"), reach: 30 });
  if (!spot || player.data.stored[ware.kind] === 0) return;
  player.data.stored[ware.kind] -= 1;
  const piece = map.spawn(ware.kind, spot.position, { yaw: spot.yaw });
  if (tint) piece.tint = tint;
  map.sound("place", { at: piece });
}

function pieceMenu(player: Player, piece: Entity, ware: Ware): Panel {
  const dyes: Part[] = Object.entries(COLOURS).map(([button, colour]) => ({
    button,
    class: button,
    isSelected: piece.tint === colour,
    onPress: () => {
      piece.tint = colour;
    },
  }));
  const moving: Part = { button: "Move", onPress: () => move(player, piece, ware) };
  const selling: Part = { button: `Sell for ${ware.price / 2}`, onPress: () => sell(player, piece, ware) };
  return { title: ware.label, place: "right", items: [ware.canDye && { row: dyes }, { row: [moving, selling] }] };
}

function move(player: Player, piece: Entity, ware: Ware): Promise<void> {
  const { yaw, tint } = piece;
  takeAway(player, piece);
  player.data.stored[ware.kind] += 1;
  return place(player, ware, yaw, tint);
}

function sell(player: Player, piece: Entity, ware: Ware): void {
  map.effect("sparkle", piece.position);
  takeAway(player, piece);
  player.data.coins += ware.price / 2;
  player.sound("coin");
}

/** Whatever stood on the piece would be left in the air, so it is stored. */
function takeAway(player: Player, piece: Entity): void {
  for (const other of map.nearby(piece, 3)) {
    if (!other.exists || !other.isSaved) continue;
    const below = map.ray(vec.add(other.position, [0, 0.02, 0]), [0, -1, 0], { reach: 0.2, ignore: other });
    if (below?.entity !== piece) continue;
    player.data.stored[other.kind] += 1;
    takeAway(player, other);
  }
  piece.remove();
}
