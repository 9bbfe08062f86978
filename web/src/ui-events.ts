import type { UiEvent } from "../../crates/core/script/runtime/ui-events";

export type {
  AreaOutline,
  CameraSetting,
  Icon,
  Listed,
  PanelPart,
  Point,
  Role,
  UiEvent,
} from "../../crates/core/script/runtime/ui-events";
export type UiEventOf<Type extends UiEvent["type"]> = Extract<UiEvent, { type: Type }>;
