import { computed, signal } from "@preact/signals";
import { request, send } from "../ui/account/request";
import type { Live, StaffAction } from "./api";
import { showAnswer } from "./feedback";

/** After an order the page ignores presses for this long, since its list may have moved under the pointer. */
const SETTLING_MS = 500;

interface Answer {
  answer: string;
  /** A new link, relative to the address for players. */
  link?: string | null;
  isSaved?: boolean;
}

/** Talks to the routes under `/admin`, as one of the staff. */
export class AdminClient {
  /**
   * The server's state, replaced several times a second. Values that seldom change are computed from it, so that their readers
   * are not rendered again each time.
   */
  readonly live = signal<Live>();
  readonly ownId = computed(() => this.live.value?.me.id);
  readonly isOwner = computed(() => this.live.value?.me.role === "owner");
  /** The address by which players come. */
  readonly playersUrl = computed(() => new URL(this.live.value?.playersUrl ?? "./", location.href).href);
  /** It is called after each order. */
  onChange: () => Promise<unknown> = async () => {};
  private readonly headers: Record<string, string>;
  private readonly pending = signal(0);

  constructor(token: string) {
    this.headers = { authorization: `Bearer ${token}` };
  }

  get isBusy(): boolean {
    return this.pending.value > 0;
  }

  ask<Result>(route: string, body?: object): Promise<Result> {
    return request(`admin/${route}`, body, this.headers);
  }

  async download(route: string): Promise<Blob> {
    return (await send(`admin/${route}`, {}, this.headers)).blob();
  }

  act(action: StaffAction): Promise<Answer | undefined> {
    return this.run(() => this.ask("act", action));
  }

  /** Runs a request, and shows its answer. Resolves to undefined if it was refused. */
  async run(work: () => Promise<Answer>): Promise<Answer | undefined> {
    this.pending.value++;
    try {
      const result = await work();
      showAnswer(result.answer + (result.isSaved === false ? " It is not saved yet." : ""), false);
      return result;
    } catch (error) {
      showAnswer((error as Error).message, true);
      return undefined;
    } finally {
      await this.onChange().catch(() => {});
      setTimeout(() => this.pending.value--, SETTLING_MS);
    }
  }
}
