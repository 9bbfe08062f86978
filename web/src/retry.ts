/** Tries a download again after a failure that may pass. */

import { locate } from "./nodes";

/** The pause before each further attempt. */
const PAUSES_MS = [250, 500, 1000, 2000, 4000];
/** Besides any of 500 or more, these statuses say that the same request may yet succeed. */
const PASSING_STATUSES = [408, 429];

/** A failure that another attempt would not mend. */
export class Refusal extends Error {}

export async function withRetries<T>(attempt: () => Promise<T>): Promise<T> {
  for (const pause of PAUSES_MS) {
    try {
      return await attempt();
    } catch (error) {
      if (error instanceof Refusal) throw error;
      // The pause is partly random, so that a class whose network has blinked does not come back all at once.
      await new Promise((resolve) => setTimeout(resolve, pause * (0.75 + Math.random() / 2)));
    }
  }
  return attempt();
}

/** Makes one attempt to fetch a file of the world, for use within `withRetries`. */
export async function fetchFile(url: string, signal?: AbortSignal): Promise<Response> {
  const response = await fetch(locate(url), { signal });
  if (response.ok) return response;
  const isPassing = response.status >= 500 || PASSING_STATUSES.includes(response.status);
  throw new (isPassing ? Error : Refusal)(`${url} answered ${response.status}`);
}

export function fetchBytes(url: string): Promise<ArrayBuffer> {
  return withRetries(async () => (await fetchFile(url)).arrayBuffer());
}
