import { fetchFile, withRetries } from "./retry";

/** When no file has made progress for this long, they are started again. One alone may only be queued behind the rest. */
const STALL_MS = 20_000;

/** Fetches each file once, and reports the bytes of all of them together. */
export class Downloads {
  private readonly files = new Map<string, Promise<ArrayBuffer>>();
  private received = 0;
  private expected = 0;

  constructor(private readonly onProgress: (received: number, expected: number) => void) {}

  get(url: string): Promise<ArrayBuffer> {
    const file =
      this.files.get(url) ??
      withRetries(() => this.download(url)).catch((cause: unknown) => {
        throw new Error("Part of the world could not be downloaded. Check your connection.", { cause });
      });
    this.files.set(url, file);
    return file;
  }

  /** Frees the bytes once they have been put to use. */
  clear(): void {
    this.files.clear();
  }

  private async download(url: string): Promise<ArrayBuffer> {
    const attempt = new AbortController();
    let receivedByAll = -1;
    const stall = setInterval(() => {
      if (receivedByAll === this.received) attempt.abort();
      receivedByAll = this.received;
    }, STALL_MS);
    let [received, expected] = [0, 0];
    const counter = new TransformStream<Uint8Array, Uint8Array>({
      transform: (chunk, out) => {
        received += chunk.length;
        this.received += chunk.length;
        this.onProgress(this.received, this.expected);
        out.enqueue(chunk);
      },
    });
    try {
      const response = await fetchFile(url, attempt.signal);
      expected = Number(response.headers.get("holm-length"));
      this.expected += expected;
      return await new Response(response.body?.pipeThrough(counter)).arrayBuffer();
    } catch (error) {
      this.received -= received;
      this.expected -= expected;
      throw error;
    } finally {
      clearInterval(stall);
    }
  }
}
