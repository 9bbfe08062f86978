import { locate } from "./nodes";

/** Fetches each file once, and reports the bytes of all of them together. */
export class Downloads {
  private readonly files = new Map<string, Promise<ArrayBuffer>>();
  private received = 0;
  private expected = 0;

  constructor(private readonly onProgress: (received: number, expected: number) => void) {}

  get(url: string): Promise<ArrayBuffer> {
    const file =
      this.files.get(url) ??
      this.download(url).catch((cause: unknown) => {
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
    const response = await fetch(locate(url));
    if (!response.ok || !response.body) throw new Error(`${url} answered ${response.status}`);
    this.expected += Number(response.headers.get("holm-length"));
    const counter = new TransformStream<Uint8Array, Uint8Array>({
      transform: (chunk, out) => {
        this.received += chunk.length;
        this.onProgress(this.received, this.expected);
        out.enqueue(chunk);
      },
    });
    return new Response(response.body.pipeThrough(counter)).arrayBuffer();
  }
}
