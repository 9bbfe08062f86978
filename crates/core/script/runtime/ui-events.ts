import type { AreaOutline, Point, ServerUiEvent } from "./generated/ui-events";

export type { AreaOutline, ListedPlayer as Listed, Point, Role } from "./generated/ui-events";

/** What a script or the server tells a page to show or play. The page and the test runner read these same types. */
export type UiEvent =
  | { type: "clear" }
  | { type: "toast"; text: string; seconds: number }
  | { type: "say"; text: string }
  | { type: "objective"; text: string }
  | { type: "counter"; label: string; value: number | string }
  | { type: "bar"; label: string; value: number; max: number; colour?: string }
  | { type: "marker"; label: string; at: Point; entity?: number; colour?: string; pin?: string }
  | { type: "scoreboard"; title: string; rows: (string | number)[][] }
  | { type: "dialogue"; id: number; speaker?: string; text: string; choices: string[] }
  | { type: "sound"; name: string; at?: Point; volume: number; pitch: number }
  | { type: "effect"; name: string; at: Point; to?: Point; colour?: string }
  | { type: "camera"; camera: CameraSetting }
  | { type: "message"; name: string; message: unknown }
  | {
      type: "panel";
      name: string;
      title: string;
      place: "centre" | "left" | "right";
      turn: number;
      close?: Keyed;
      class?: string;
      items: PanelPart[];
    }
  | {
      type: "sign";
      name: string;
      text?: string;
      picture?: string;
      link?: string;
      colour?: string;
      background?: string;
      isPlaying?: boolean;
    }
  | { type: "hotbar"; turn: number; slots: (PanelPart | null)[] }
  | {
      type: "placing";
      key: number;
      kind: number;
      size: Point;
      grid: number;
      turn: number;
      yaw: number;
      reach: number;
      area?: AreaOutline;
    }
  | ServerUiEvent;

/** Something that the player can answer, by sending its key back. */
export interface Keyed {
  key: number;
}

/** An item and a kind are given by their indices. */
export type Icon = { item: number } | { kind: number } | { picture: string } | { text: string };

/** A button that has no key is disabled. */
export type PanelPart = { class?: string } & (
  | { type: "text"; text: string; style?: "heading" | "quiet"; colour?: string }
  | { type: "icon"; icon: Icon; label?: string; count?: number }
  | {
      type: "button";
      key?: number;
      label: string;
      icon?: Icon;
      count?: number;
      detail?: string;
      isSelected?: true;
      repeats?: true;
    }
  | {
      type: "field";
      label: string;
      value: string;
      placeholder: string;
      maxLength: number;
      change?: Keyed;
      submit?: Keyed;
    }
  | { type: "slider"; key: number; label: string; value: number; min: number; max: number; step: number }
  | { type: "bar"; label: string; value: number; max: number; colour?: string }
  | { type: "row" | "list" | "grid"; items: PanelPart[]; columns?: number }
  | { type: "tabs"; tabs: { label: string; items: PanelPart[] }[] }
);

/** Angles are in degrees. */
export interface CameraSetting {
  mode: "third_person" | "first_person" | "top_down" | "fixed" | "side";
  distance?: number;
  pitch?: number;
  yaw?: number;
  at?: Point;
  lookAt?: Point;
  /** The id of an entity. */
  follow?: number;
}
