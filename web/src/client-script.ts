import type { Page } from "holm/client";
import type { Figures } from "./figures";
import type { LoadedMap } from "./maps";
import { locate } from "./nodes";
import { fetchBytes, withRetries } from "./retry";
import type { View } from "./view/view";

/** The limit on a script's message: what a client's frame may hold, less the message's other parts. */
const MOST_MESSAGE_BYTES = 4000;
/** Up to this many messages wait while the script is still loading. */
const MOST_WAITING = 256;

type Handlers<Value> = Set<(value: Value) => unknown>;

export interface Surroundings extends Pick<Page, "map" | "me" | "entities"> {
  view: View | undefined;
  figures: Figures;
  send(name: string, json: string): void;
  fail(error: unknown): void;
}

/** The world's own code and style, for one stay in one map. */
export class ClientScript {
  private readonly hud = document.createElement("div");
  private readonly link: HTMLElement | undefined;
  private readonly frames: Handlers<number> = new Set();
  private readonly leaves: Handlers<undefined> = new Set();
  private readonly messages = new Map<string, Handlers<unknown>>();
  private waiting: [string, unknown][] | undefined = [];
  private hasEnded = false;

  constructor(
    private readonly loaded: LoadedMap,
    private readonly around: Surroundings,
  ) {
    const { style } = loaded.info.client;
    if (style) {
      this.link = Object.assign(document.createElement("link"), { rel: "stylesheet", href: style });
      document.head.append(this.link);
    }
    document.getElementById("own")?.append(this.hud);
    this.start().catch(around.fail);
  }

  receive(name: string, message: unknown): void {
    if (!this.waiting) this.call(this.messages.get(name), message);
    else if (this.waiting.length < MOST_WAITING) this.waiting.push([name, message]);
  }

  get wantsFrames(): boolean {
    return this.frames.size > 0;
  }

  frame(seconds: number): void {
    this.call(this.frames, seconds);
  }

  end(): void {
    this.hasEnded = true;
    this.call(this.leaves, undefined);
    this.hud.remove();
    this.link?.remove();
  }

  private async start(): Promise<void> {
    const { script } = this.loaded.info.client;
    if (!script) return;
    // A browser may remember an import that has failed, so the file is first brought into its cache.
    await fetchBytes(script);
    const [own, three] = await Promise.all([
      import(/* @vite-ignore */ locate(script)),
      this.loaded.stage && withRetries(() => import("./view/three")),
    ]);
    if (this.hasEnded) return;
    if (typeof own.default !== "function") throw new Error("it needs `export default function (page: Page) { … }`");
    const started = own.default(this.page(three));
    const { waiting } = this;
    this.waiting = undefined;
    for (const [name, message] of waiting ?? []) this.receive(name, message);
    await started;
  }

  private page(THREE: unknown): Page {
    const { around, loaded, hud } = this;
    const { map, me, entities } = around;
    const addressOf = (table: "pictures" | "files", name: string): string => {
      const url = loaded.info.client[table][name];
      if (typeof url !== "string") throw new Error(`there is no \`${name}\` in [client.${table}]`);
      return url;
    };
    return {
      ...{ map, me, entities, hud, THREE, scene: loaded.stage?.scene, camera: around.view?.camera },
      picture: (name) => addressOf("pictures", name),
      file: (name) => addressOf("files", name),
      object: (id, options) => loaded.stage?.objects.get(id, options?.replace, around.figures),
      model: async (name) =>
        loaded.stage && (await withRetries(() => import("./view/own-models"))).loadOwnModel(name, loaded.stage),
      send: (name, message) => {
        const json = JSON.stringify(message) ?? "null";
        const bytes = new TextEncoder().encode(name + json).length;
        if (bytes > MOST_MESSAGE_BYTES) throw new RangeError(`a message can have ${MOST_MESSAGE_BYTES} bytes at most`);
        if (!this.hasEnded) around.send(name, json);
      },
      onMessage: (name, handler) => {
        if (!this.messages.has(name)) this.messages.set(name, new Set());
        return listen(this.messages.get(name) as Handlers<unknown>, handler);
      },
      onFrame: (handler) => listen(this.frames, handler),
      onLeave: (handler) => listen(this.leaves, handler),
    };
  }

  private call<Value>(handlers: Handlers<Value> | undefined, value: Value): void {
    for (const handler of handlers ?? []) {
      try {
        handler(value);
      } catch (error) {
        // A frame handler that throws is removed, since it would only fail again in every frame.
        if (handlers === this.frames) handlers?.delete(handler);
        this.around.fail(error);
      }
    }
  }
}

function listen<Value>(handlers: Handlers<Value>, handler: (value: Value) => unknown): () => void {
  handlers.add(handler);
  return () => handlers.delete(handler);
}
