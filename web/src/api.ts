import {
  AIM_PITCH,
  AIM_YAW,
  CARRIER,
  type FieldState,
  GAIT,
  GAITS,
  ID,
  KIND,
  LOOK,
  PLACE,
  RATE,
  ROW_LENGTH,
  type Stats,
  X,
  Y,
  YAW,
  Z,
} from "./figures";
import type { Game } from "./game";
import type { Post } from "./gunnery";
import type { LoadedMap } from "./maps";
import { hourAt, type KindInfo } from "./scene";

type Position = [number, number, number];
type Fields = Record<string, number | string | boolean>;

interface Entity {
  id: number;
  kind: string;
  name: string;
  avatar: string | undefined;
  position: Position;
  yaw: number;
  head: { yaw: number; pitch: number };
  gait: (typeof GAITS)[number];
  clip: string | undefined;
  clipRate: number;
  fields: Fields;
  health: number | undefined;
  label: string | undefined;
  played: string | undefined;
  items: string[];
  carrier: number | undefined;
}

/** `window.holm`. It is public and kept compatible: see `docs/page.md`. */
export interface HolmApi {
  me(): (Entity & { map: string; post: Post | undefined }) | undefined;
  entities(): Entity[];
  camera(): { position: Position; yaw: number; pitch: number; mode: string } | undefined;
  party(): { members: string[]; link: string } | undefined;
  voice(): { isSending: boolean; hearing: { id: number | undefined; name: string; level: number }[] };
  hour(): number | undefined;
  jobs(): Record<string, number>;
  stats(): Record<string, number>;
}

export function createApi(currentGame: () => Game | undefined): HolmApi {
  /** Reads the rows from `first` to before `last`. Row 0 is the player. */
  function read(first: number, last: number): Entity[] {
    const game = currentGame();
    if (!game?.isPlaying) return [];
    game.refresh();
    const { start, end } = game.figures;
    const count = Math.max(0, Math.min(last, (end - start) / ROW_LENGTH) - first);
    return Array.from({ length: count }, (_, index) => describe(game, start + (first + index) * ROW_LENGTH));
  }

  return Object.freeze({
    me: () =>
      read(0, 1).map((me) => ({ ...me, map: currentGame()?.mapId ?? "", post: currentGame()?.gunnery.post }))[0],
    entities: () => read(1, Number.POSITIVE_INFINITY),
    camera: () => {
      const game = currentGame();
      if (!game?.isPlaying) return undefined;
      game.refresh();
      const { x, y, z, yaw, pitch, setting } = game.camera;
      return { position: [x, y, z] as Position, yaw, pitch, mode: setting.mode };
    },
    party: () => {
      const party = currentGame()?.hud.party;
      return party?.state && { members: party.state.members.map((member) => member.name), link: party.url };
    },
    voice: () => {
      const voice = currentGame()?.hud.voice.value?.voice;
      const hearing = voice?.hearing.value.map(({ id, name, level }) => ({ id, name, level })) ?? [];
      return { isSending: voice?.microphone.isSending.value ?? false, hearing };
    },
    hour: () => {
      const game = currentGame();
      return game?.isPlaying && game.maps.current ? hourAt(game.maps.current.info.sky, game.core.seconds()) : undefined;
    },
    jobs: () => currentGame()?.scheduler.runs ?? {},
    stats: () => {
      const game = currentGame();
      const stats: Partial<Stats> = game ? JSON.parse(game.core.stats()) : {};
      const { roundTripSeconds = 0, snapshots = 0, corrections = 0, delaySeconds = 0 } = stats;
      const [drawn, stage] = [game?.maps.view?.info, game?.maps.current?.stage];
      return {
        roundTripMs: roundTripSeconds * 1000,
        delayMs: delaySeconds * 1000,
        bytesIn: game?.session?.bytesIn ?? 0,
        bytesOut: game?.session?.bytesOut ?? 0,
        datagrams: game?.session?.datagramsIn ?? 0,
        snapshots,
        corrections,
        frames: game?.scheduler.frames ?? 0,
        frameMs: game?.scheduler.frameMs ?? 0,
        scriptMs: game?.scheduler.scriptMs ?? 0,
        drawCalls: drawn?.render.calls ?? 0,
        triangles: drawn?.render.triangles ?? 0,
        characters: stage?.crowd.drawn ?? 0,
        particles: stage?.particles.count ?? 0,
        balls: stage?.shots.count ?? 0,
        locations: game?.maps.current?.locations.count ?? 0,
        loops: game?.ambience.count ?? 0,
        pixelRatio: game?.maps.view?.pixelRatio ?? 0,
        sounds: game?.sounds.played ?? 0,
        geometries: drawn?.memory.geometries ?? 0,
        textures: drawn?.memory.textures ?? 0,
        wasmBytes: game?.memory.buffer.byteLength ?? 0,
      };
    },
  });
}

function describe(game: Game, row: number): Entity {
  game.figures.followMemory();
  const values = game.figures.numbers.slice(row, row + ROW_LENGTH);
  const { kinds, items, avatars } = (game.maps.current as LoadedMap).info;
  const [kind, looks] = [kinds[values[KIND]], game.figures.looksAt(row)];
  const { model } = kinds[values[LOOK]];
  const drawnAlike = avatars.filter((it) => kind.id === "player" && (it.look ?? values[KIND]) === values[LOOK]);
  const avatar =
    drawnAlike.find((it) => it.tint?.reduce((sum, part) => sum * 256 + part) === looks.tint) ?? drawnAlike[0];
  return {
    id: values[ID],
    kind: kind.id,
    name: game.figures.nameAt(row),
    avatar: avatar?.id,
    position: [values[X], values[Y], values[Z]],
    yaw: values[YAW],
    head: { yaw: values[AIM_YAW], pitch: values[AIM_PITCH] },
    gait: GAITS[values[GAIT]],
    clip: model?.clips[model.gaits[values[GAIT]] ?? -1]?.name,
    clipRate: values[RATE],
    fields: kind.fields.length > 0 ? parseFields(kind, game.core.fields_at(values[PLACE])) : {},
    health: looks.health?.left,
    label: looks.label,
    played: kind.model?.clips[looks.performance?.clip ?? -1]?.name,
    items: looks.worn.map(([item]) => items[item].name),
    carrier: values[CARRIER] < 0 ? undefined : values[CARRIER],
  };
}

function parseFields(kind: KindInfo, json: string): Fields {
  const fields: FieldState[] = JSON.parse(json);
  return Object.fromEntries(fields.map(({ index, value }) => [kind.fields[index], value]));
}
