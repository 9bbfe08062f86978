import { signal } from "@preact/signals";
import { Slot } from "../storage";
import type { Connection } from "./connection";
import type { Thing } from "./project";

const NAME = new Slot("localStorage", "editor name");
const COLOURS = ["#ff7ab6", "#5ee0a0", "#c39bff", "#5cd3ff", "#ffe066", "#ff8f6b"];
const SEND_MS = 60;
/** Others are shown this many of the things that someone has selected or is dragging. */
export const MOST_SHOWN = 150;

export interface Presence {
  name: string;
  file: string;
  /** Its position, and then its yaw and pitch. */
  camera: number[];
  selected: string[];
  dragged: Thing[];
}

export interface Peer extends Presence {
  id: string;
  colour: string;
}

/** The others who are editing, and what they are told of this page. */
export class Peers {
  readonly all = signal<Peer[]>([]);
  readonly name = signal(NAME.get() ?? "Builder");
  private sent = "";

  constructor(connection: Connection, describe: () => Omit<Presence, "name">) {
    connection.listen((message) => {
      if (message.type === "welcome") [this.all.value, this.sent] = [[], ""];
      if (message.type !== "presence" || message.editor === connection.id) return;
      const { editor: id, state } = message;
      const colour = COLOURS[[...id].reduce((sum, letter) => sum + letter.charCodeAt(0), 0) % COLOURS.length];
      const others = this.all.value.filter((peer) => peer.id !== id);
      this.all.value = (state ? [...others, { ...(state as Presence), id, colour }] : others).sort((a, b) =>
        a.id.localeCompare(b.id),
      );
    });
    setInterval(() => {
      const state = { ...describe(), name: this.name.value };
      const text = JSON.stringify(state);
      if (text !== this.sent) connection.send({ type: "presence", state });
      this.sent = text;
    }, SEND_MS);
  }

  rename(name: string): void {
    this.name.value = name.slice(0, 24);
    NAME.set(this.name.value);
  }
}
