import { ignorePresses } from "../account/form";
import { request, send } from "../account/request";
import { element } from "../hud/element";
import type { Live, Order } from "./api";

/** After an order the page takes no press for this long, since its list has moved under the pointer. */
const SETTLING_MS = 500;

interface Answer {
  answer: string;
  /** The end of a new link. */
  link?: string | null;
  isSaved?: boolean;
}

/** Talks to the routes under `/admin`, as one of the staff. */
export class AdminClient {
  live: Live | undefined;
  /** Called after each order. */
  onChange: () => Promise<unknown> = async () => {};
  private readonly headers: Record<string, string>;
  private busy = 0;

  constructor(token: string) {
    this.headers = { authorization: `Bearer ${token}` };
    ignorePresses(element("board"), () => this.busy > 0);
  }

  get isOwner(): boolean {
    return this.live?.me.role === "owner";
  }

  /** The address by which players come. */
  get playersUrl(): URL {
    return new URL(this.live?.playersUrl ?? "./", location.href);
  }

  ask<Result>(route: string, body?: object): Promise<Result> {
    return request(`admin/${route}`, body, this.headers);
  }

  async download(route: string): Promise<Blob> {
    return (await send(`admin/${route}`, {}, this.headers)).blob();
  }

  act(order: Order): Promise<Answer | undefined> {
    return this.run(() => this.ask("act", order));
  }

  /** Does something, and shows its answer. Resolves to undefined if it was refused. */
  async run(work: () => Promise<Answer>): Promise<Answer | undefined> {
    this.countBusy(1);
    try {
      const result = await work();
      tell(result.answer + (result.isSaved === false ? " It is not saved yet." : ""), false);
      return result;
    } catch (error) {
      tell((error as Error).message, true);
      return undefined;
    } finally {
      await this.onChange().catch(() => {});
      setTimeout(() => this.countBusy(-1), SETTLING_MS);
    }
  }

  private countBusy(change: number): void {
    this.busy += change;
    element("board").ariaDisabled = this.busy > 0 ? "true" : null;
  }
}

function tell(text: string, isWrong: boolean): void {
  const note = Object.assign(element("answer"), { textContent: text, className: isWrong ? "wrong" : "" });
  note.animate({ opacity: [1, 1, 0], offset: [0, 0.9] }, 6000);
}
