/** Saved data by key. An entry is read from the database when it is needed, so there can be any number of them. */
import type * as api from "holm";
import { catalogue, native } from "./native";
import { query } from "./promises";
import { entryKey, listQuery, playerKey } from "./queries";
import type { Shape } from "./shapes";
import { SharedDocument } from "./update";

export class Collection implements api.Collection<object> {
  readonly #name: string;
  readonly #shape: Shape;

  constructor(name: string) {
    this.#name = name;
    this.#shape = catalogue.data.collections[name];
  }

  get(key: string): Promise<object | undefined> {
    return query({ get: { key: entryKey(this.#name, key) } });
  }

  update<Result>(key: string, change: (entry: object) => Result): Promise<Result> {
    return new SharedDocument(entryKey(this.#name, key), this.#shape, this.#name, true).update(change);
  }

  delete(key: string): Promise<void> {
    return this.update(key, () => native.erase(entryKey(this.#name, key)));
  }

  list(given?: api.ListOptions): Promise<{ key: string; data: object }[]> {
    return query(listQuery(this.#name, given));
  }
}

export const accounts: api.Accounts = Object.freeze({
  get: (account: string) => query<object | undefined>({ get: { key: playerKey(account) } }),
  update: <Result>(account: string, change: (data: object) => Result) =>
    new SharedDocument(playerKey(account), catalogue.data.player, "world.players", true).update(change),
});
