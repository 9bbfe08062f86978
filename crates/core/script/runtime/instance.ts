import type * as api from "holm";
import { guardSpelling, number, options, text } from "./checks";
import { catalogue, instanceInfo } from "./native";
import { players } from "./player";
import { tell } from "./promises";
import { wait } from "./timers";
import { parseParams } from "./travel";
import { SharedDocument } from "./update";

const GATHERING_POLL_SECONDS = 0.1;

/** The key of one of this instance's own documents. */
export function ownKey(collection: "instance" | "entities"): string {
  if (instanceInfo.key !== null) return `entry ${collection}:${catalogue.map.toLowerCase()}/${instanceInfo.key}`;
  const what = collection === "instance" ? "data" : "entities";
  throw new Error(`this instance has no key, so it cannot save ${what}: travel to it with a \`key\``);
}

class Instance implements api.Instance {
  readonly id = instanceInfo.id;
  readonly code = instanceInfo.code;
  readonly key = instanceInfo.key || undefined;
  readonly params = parseParams(instanceInfo.params);
  readonly queue = instanceInfo.queue ?? undefined;
  readonly mode = instanceInfo.mode;
  #label = "";
  #document: SharedDocument | undefined;

  get label(): string {
    return this.#label;
  }

  set label(given: string) {
    const label = text(given, "the label", 200);
    tell({ label });
    this.#label = label;
  }

  get data(): object {
    return this.#open().data;
  }

  update<Result>(change: (data: object) => Result): Promise<Result> {
    return this.#open().update(change);
  }

  gathered(given?: { seconds?: number }): Promise<boolean> {
    const poll = (left: number): Promise<boolean> => {
      const areAllHere = [...players].filter((it) => !it.isSpectator).length >= Math.max(instanceInfo.size, 1);
      if (areAllHere || left <= 0) return Promise.resolve(areAllHere);
      return wait(GATHERING_POLL_SECONDS).then(() => poll(left - GATHERING_POLL_SECONDS));
    };
    return poll(number(options(given, "seconds").seconds ?? 30, "`seconds`", 0, 900));
  }

  #open(): SharedDocument {
    const { instance: shape } = catalogue.data;
    if (shape.type === "record" && Object.keys(shape.fields).length === 0)
      throw new Error("an instance has no data yet: declare its fields under [data.instance] in world.toml");
    this.#document ??= new SharedDocument(ownKey("instance"), shape, "map.instance");
    return this.#document;
  }
}

guardSpelling(Instance.prototype);

export const instance: api.Instance = new Instance();
