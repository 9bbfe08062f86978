import type { Cue } from "../../crates/core/script/runtime/cues";

export type { AreaOutline, CameraSetting, Cue, Listed, Point, Role } from "../../crates/core/script/runtime/cues";
export type CueOf<Type extends Cue["type"]> = Extract<Cue, { type: Type }>;
