export class Refusal extends Error {
  constructor(
    message: string,
    /** 0 if the server was not reached. */
    readonly status: number,
  ) {
    super(message);
  }
}

/** With a body it posts. It throws a `Refusal` in words for the player. */
export async function request<Answer>(path: string, body?: object): Promise<Answer> {
  const posting = body && {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
  };
  const response = await fetch(path, posting).catch(() => undefined);
  const answer = await response?.json().catch(() => undefined);
  if (response?.ok && answer) return answer;
  throw new Refusal(answer?.error ?? "The server cannot be reached.", response?.status ?? 0);
}
