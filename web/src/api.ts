import { GAIT, GAITS, HEAD_PITCH, HEAD_YAW, ID, KIND, RATE, ROW_LENGTH, X, Y, YAW, Z } from "./figures";
import type { Game } from "./game";
import type { KindInfo } from "./scene";

type Position = [number, number, number];
type Fields = Record<string, number | string | boolean>;

interface Entity {
  id: number;
  kind: string;
  name: string;
  position: Position;
  yaw: number;
  head: { yaw: number; pitch: number };
  gait: (typeof GAITS)[number];
  clip: string | undefined;
  clipRate: number;
  fields: Fields;
}

/** `window.holm`. It is public and kept compatible: see `docs/page.md`. */
export interface HolmApi {
  me(): (Entity & { map: string }) | undefined;
  entities(): Entity[];
  camera(): { position: Position; yaw: number; pitch: number } | undefined;
  stats(): Record<string, number>;
}

export function createApi(currentGame: () => Game | undefined): HolmApi {
  /** The rows from `first` to before `last`, of which row 0 is the player. */
  function read(first: number, last: number): Entity[] {
    const game = currentGame();
    if (!game?.isPlaying) return [];
    game.refresh();
    const { start, end } = game.figures;
    const count = Math.max(0, Math.min(last, (end - start) / ROW_LENGTH) - first);
    return Array.from({ length: count }, (_, index) => describe(game, start + (first + index) * ROW_LENGTH));
  }

  return Object.freeze({
    me: () => read(0, 1).map((me) => ({ ...me, map: currentGame()?.mapId ?? "" }))[0],
    entities: () => read(1, Number.POSITIVE_INFINITY),
    camera: () => {
      const game = currentGame();
      if (!game?.isPlaying) return undefined;
      game.refresh();
      const { x, y, z } = game.orbit;
      return { position: [x, y, z] as Position, yaw: game.look.yaw, pitch: game.look.pitch };
    },
    stats: () => {
      const game = currentGame();
      const [roundTrip = 0, snapshots = 0, corrections = 0] = game?.core.stats() ?? [];
      return {
        roundTripMs: roundTrip * 1000,
        bytesIn: game?.session?.bytesIn ?? 0,
        bytesOut: game?.session?.bytesOut ?? 0,
        snapshots,
        corrections,
        frames: game?.frames ?? 0,
        frameMs: game?.frameMs ?? 0,
        scriptMs: game?.scriptMs ?? 0,
        drawCalls: game?.view?.drawCalls ?? 0,
        triangles: game?.view?.triangles ?? 0,
        characters: game?.view?.characters ?? 0,
      };
    },
  });
}

function describe(game: Game, row: number): Entity {
  game.figures.followMemory();
  const values = game.figures.numbers.slice(row, row + ROW_LENGTH);
  const kind = game.kinds[values[KIND]];
  return {
    id: values[ID],
    kind: kind.id,
    name: game.figures.nameAt(row),
    position: [values[X], values[Y], values[Z]],
    yaw: values[YAW],
    head: { yaw: values[HEAD_YAW], pitch: values[HEAD_PITCH] },
    gait: GAITS[values[GAIT]],
    clip: kind.model?.clips[values[GAIT]]?.name,
    clipRate: values[RATE],
    fields: kind.fields.length > 0 ? parseFields(kind, game.core.fields_of(values[ID])) : {},
  };
}

function parseFields(kind: KindInfo, encoded: string[]): Fields {
  return Object.fromEntries(
    encoded.map((field) => {
      const [index, type, ...rest] = field.split(":");
      const text = rest.join(":");
      return [kind.fields[Number(index)], type === "text" ? text : JSON.parse(text)];
    }),
  );
}
