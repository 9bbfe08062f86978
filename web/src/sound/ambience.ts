import type { Camera } from "../camera";
import type { AmbienceInfo } from "../scene";
import { bearingOf } from "./sounds";
import type { Speaker } from "./speaker";
import { Stream } from "./stream";

const FADE_SECONDS = 0.5;

interface Loop {
  gain: GainNode;
  panner: StereoPannerNode;
  source: AudioBufferSourceNode | Stream;
}

/** A map's looping sounds. Each plays only while it can be heard. */
export class Ambience {
  private infos: AmbienceInfo[] = [];
  private readonly loops = new Map<AmbienceInfo, Loop>();

  constructor(
    private readonly speaker: Speaker,
    private readonly camera: Camera,
  ) {}

  get count(): number {
    return this.speaker.isRunning
      ? [...this.loops.values()].filter(({ source }) => (source instanceof Stream ? source.isPlaying : source.buffer))
          .length
      : 0;
  }

  use(infos: AmbienceInfo[]): void {
    for (const info of this.loops.keys()) this.stop(info);
    this.infos = infos;
  }

  follow(hour: number): void {
    const { out, isRunning } = this.speaker;
    if (!out || !isRunning) return;
    const now = hour >= 6 && hour < 18 ? "day" : "night";
    for (const info of this.infos) {
      const { metres, pan } = info.at ? bearingOf(info.at, this.camera) : { metres: 0, pan: 0 };
      const level =
        info.when === "always" || info.when === now ? info.volume * Math.max(1 - metres / info.reach, 0) ** 2 : 0;
      if (level === 0 || this.loops.get(info)?.gain.context !== out.context) this.stop(info);
      if (level === 0) continue;
      const { gain, panner } = this.loops.get(info) ?? this.start(info, out.context, out.ambience);
      gain.gain.setTargetAtTime(level, out.context.currentTime, FADE_SECONDS);
      panner.pan.setTargetAtTime(pan, out.context.currentTime, 0.1);
    }
  }

  private start(info: AmbienceInfo, context: AudioContext, bus: AudioNode): Loop {
    const [gain, panner] = [new GainNode(context, { gain: 0 }), new StereoPannerNode(context)];
    const url = this.speaker.streamed(info.sound);
    const source = url ? new Stream(context, url, { loop: true }) : new AudioBufferSourceNode(context, { loop: true });
    (source instanceof Stream ? source.node : source).connect(gain).connect(panner).connect(bus);
    const loop = { gain, panner, source };
    this.loops.set(info, loop);
    if (source instanceof Stream) return loop;
    void this.speaker.buffer(info.sound)?.then((buffer) => {
      if (!buffer || this.loops.get(info) !== loop) return;
      source.buffer = buffer;
      source.start(0, Math.random() * buffer.duration);
    });
    return loop;
  }

  private stop(info: AmbienceInfo): void {
    const loop = this.loops.get(info);
    if (!loop) return;
    this.loops.delete(info);
    const { currentTime } = loop.gain.context;
    loop.gain.gain.setTargetAtTime(0, currentTime, FADE_SECONDS);
    const { source } = loop;
    if (source instanceof Stream) setTimeout(() => source.stop(), 5000 * FADE_SECONDS);
    else if (source.buffer) source.stop(currentTime + 5 * FADE_SECONDS);
  }
}
