import type { UiEvent } from "../../crates/core/script/runtime/ui-events";

export type {
  AreaOutline,
  CameraSetting,
  Listed,
  Point,
  Role,
  UiEvent,
} from "../../crates/core/script/runtime/ui-events";
export type UiEventOf<Type extends UiEvent["type"]> = Extract<UiEvent, { type: Type }>;
