const UNREACHABLE = "The server cannot be reached.";

export class RequestError extends Error {
  constructor(
    message: string,
    /** 0 if the server was not reached. */
    readonly status: number,
  ) {
    super(message);
  }
}

/** With a body it posts. It throws a `RequestError` in words for the player. */
export async function send(path: string, body?: object, headers: Record<string, string> = {}): Promise<Response> {
  const posting = body && {
    method: "POST",
    headers: { ...headers, "content-type": "application/json" },
    body: JSON.stringify(body),
  };
  const response = await fetch(path, posting ?? { headers }).catch(() => undefined);
  if (response?.ok) return response;
  const answer = await response?.json().catch(() => undefined);
  throw new RequestError(answer?.error ?? UNREACHABLE, response?.status ?? 0);
}

/** The same for an answer in JSON. */
export async function request<Answer>(path: string, body?: object, headers?: Record<string, string>): Promise<Answer> {
  const response = await send(path, body, headers);
  return response.json().catch(() => Promise.reject(new RequestError(UNREACHABLE, 0)));
}
