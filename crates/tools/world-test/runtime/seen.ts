import type * as api from "holm/test";
import type { Point } from "../../../core/script/runtime/ui-events";
import { catalogue, request } from "./bridge";
import type { Sight } from "./generated/messages";

export class Seen implements api.Seen {
  #last: Sight;

  /** Without a `visit`, it is the player's own avatar in whatever map they are. */
  constructor(
    protected readonly client: number,
    first: Sight,
    private readonly visit?: number,
  ) {
    this.#last = first;
  }

  get id(): number {
    return this.sight().id;
  }

  get kind(): string {
    return catalogue.kinds[this.#last.kind].id;
  }

  get name(): string {
    return this.#last.name;
  }

  get exists(): boolean {
    return this.#look() !== null;
  }

  get position(): Point {
    return this.sight().position;
  }

  get velocity(): Point {
    return this.sight().velocity;
  }

  get yaw(): number {
    return this.sight().yaw;
  }

  get fields(): Record<string, number | string | boolean> {
    const { kind, fields } = this.sight();
    return Object.fromEntries(fields.map(([index, value]) => [catalogue.kinds[kind].fields[index], value]));
  }

  get health(): number | undefined {
    return this.sight().health ?? undefined;
  }

  get label(): string | undefined {
    return this.sight().label ?? undefined;
  }

  get prompt(): string | undefined {
    return this.sight().prompt ?? undefined;
  }

  get clip(): string | undefined {
    const { kind, clip } = this.sight();
    return catalogue.kinds[kind].clips[clip ?? -1];
  }

  get isVisible(): boolean {
    return !this.sight().hidden;
  }

  get tint(): string | undefined {
    const digits = this.sight().tint?.map((byte) => byte.toString(16).padStart(2, "0"));
    return digits && `#${digits.join("")}`;
  }

  get items(): string[] {
    return this.sight().items.map((item) => catalogue.items[item]);
  }

  sight(): Sight {
    this.#last = this.#look() ?? this.#last;
    return this.#last;
  }

  toJSON(): object {
    return { kind: this.kind, name: this.name, position: this.position };
  }

  #look(): Sight | null {
    const which: [number, number] | null = this.visit === undefined ? null : [this.visit, this.#last.id];
    return request({ testClient: [this.client, { see: which }] });
  }
}
