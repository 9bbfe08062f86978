import type { Catalogue } from "../../../core/script/runtime/generated/calls";
import type { Request } from "./generated/messages";

const global = globalThis as { holmRequest?: (json: string) => string };
const call = global.holmRequest as (json: string) => string;
delete global.holmRequest;

export function request<Answer>(body: Request): Answer {
  return JSON.parse(call(JSON.stringify(body)));
}

export const catalogue: Catalogue = request("catalogue");
