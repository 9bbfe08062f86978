import { locate } from "../nodes";

/** A long sound that plays as it is downloaded. */
export class Stream {
  readonly node: AudioNode;
  private readonly element = new Audio();

  constructor(context: AudioContext, url: string, { loop = false, pitch = 1 }) {
    const { element } = this;
    Object.assign(element, {
      crossOrigin: "anonymous",
      src: locate(url),
      loop,
      playbackRate: pitch,
      preservesPitch: false,
    });
    this.node = context.createMediaElementSource(element);
    const follow = (): void => {
      if (context.state === "running" && element.hasAttribute("src")) element.play().catch(() => {});
      else element.pause();
    };
    for (const type of ["ended", "error", "emptied"])
      element.addEventListener(type, () => context.removeEventListener("statechange", follow));
    element.addEventListener("error", () => console.warn(`The sound ${url} cannot be played.`));
    context.addEventListener("statechange", follow);
    follow();
  }

  get isPlaying(): boolean {
    return this.element.currentTime > 0 && !this.element.paused;
  }

  /** It ends the download too. */
  stop(): void {
    this.node.disconnect();
    this.element.removeAttribute("src");
    this.element.load();
  }
}
