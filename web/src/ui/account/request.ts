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

/** Sends a request, as a POST if it has a body. A failure throws a `RequestError` whose message is fit for the player. */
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

/** Like `send`, but parses the answer as JSON. */
export async function request<Answer>(path: string, body?: object, headers?: Record<string, string>): Promise<Answer> {
  const response = await send(path, body, headers);
  return response.json().catch(() => Promise.reject(new RequestError(UNREACHABLE, 0)));
}
