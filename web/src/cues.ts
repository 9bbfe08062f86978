import type { Cue } from "../../crates/script/runtime/cues";

export type { AreaOutline, CameraSetting, Cue, Point } from "../../crates/script/runtime/cues";
export type CueOf<Type extends Cue["type"]> = Extract<Cue, { type: Type }>;
