import type { Catalogue } from "../../../core/script/runtime/native";

const global = globalThis as { holmRequest?: (json: string) => string };
const call = global.holmRequest as (json: string) => string;
delete global.holmRequest;

/** A `Request` of `src/requests.rs`. */
export function request<Answer>(body: object | string): Answer {
  return JSON.parse(call(JSON.stringify(body)));
}

export const catalogue: Catalogue = request("catalogue");
