import type * as api from "holm";
import { flag, number, options, refuse, text } from "./checks";
import type { VoiceRules } from "./generated/calls";

const MOST_ROOM_CHARS = 100;
const MOST_ROOMS_HEARD = 16;
const MOST_RANGE_METRES = 10_000;

export function voiceRules(given: api.VoiceOptions | undefined): VoiceRules {
  const chosen = options(given, "room", "hears", "range", "stage", "muted");
  const { room = "main", hears = [], range = 30, stage = false, muted = false } = chosen;
  if (!Array.isArray(hears) || hears.length > MOST_ROOMS_HEARD)
    refuse("`hears`", `a list of at most ${MOST_ROOMS_HEARD} rooms`, hears);
  return {
    room: text(room, "a room", MOST_ROOM_CHARS),
    hears: hears.map((other) => text(other, "a room", MOST_ROOM_CHARS)),
    range: range === Number.POSITIVE_INFINITY ? null : number(range, "`range`", 1, MOST_RANGE_METRES),
    isOnStage: flag(stage, "`stage`"),
    isMuted: flag(muted, "`muted`"),
  };
}
