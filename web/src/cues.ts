import type { Cue } from "../../crates/script/runtime/cues";

export type { AreaOutline, CameraSetting, Cue, Listed, Point, Role } from "../../crates/script/runtime/cues";
export type CueOf<Type extends Cue["type"]> = Extract<Cue, { type: Type }>;
