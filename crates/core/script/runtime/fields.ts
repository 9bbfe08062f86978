import { flag, number, text, unknown } from "./checks";
import type { Entity } from "./entity";
import { assertUnrestrained } from "./jobs";
import { catalogue, native } from "./native";

const MOST_FIELD_CHARS = 1000;

export type Value = number | string | boolean;

/** Makes the object through which a script reads and sets an entity's fields. */
export function fieldsOf(entity: Entity, onChange: () => void): Record<string, Value> {
  const names = catalogue.kinds[entity.kindIndex].fields;
  const get = (_: object, key: string): Value | undefined =>
    names.includes(key) ? native.field(entity.live(), names.indexOf(key)) : undefined;
  const set = (tree: object, key: string, value: unknown): boolean => {
    const [type, what] = [typeof get(tree, key), `fields.${key}`];
    if (type === "undefined") throw unknown(`field of ${entity.kind}`, key, names);
    assertUnrestrained();
    const checked =
      type === "string" ? text(value, what, MOST_FIELD_CHARS) : (type === "number" ? number : flag)(value, what);
    native.setField(entity.handle, names.indexOf(key), checked);
    onChange();
    return true;
  };
  return new Proxy<Record<string, Value>>(Object.fromEntries(names.map((name) => [name, 0])), { get, set });
}
