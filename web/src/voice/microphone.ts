import { signal } from "@preact/signals";
import { settings } from "../settings";
import { type Captured, FRAME_MS, type Gate } from "./messages";
import workletUrl from "./worklet?worker&url";

const FAILURES: Record<string, string> = {
  NotAllowedError: "The browser has blocked the microphone. Allow it in this site's settings.",
  NotFoundError: "No microphone was found.",
  NotReadableError: "Another program is using the microphone.",
};
const STARTING_MS = 15_000;
const UNPLUGGED = "The microphone has been disconnected.";

/** The player's microphone. The device is open only while it is on. */
export class Microphone {
  readonly isOn = signal(false);
  readonly isSending = signal(false);
  /** From 0 to 1, as a meter shows it. */
  readonly level = signal(0);
  readonly devices = signal<MediaDeviceInfo[]>([]);
  private gate: Gate = "closed";
  private node: AudioWorkletNode | undefined;
  /** Aborting it closes the device, however far opening it has got. */
  private opening: AbortController | undefined;

  constructor(
    private readonly send: (sequence: number, opus: Uint8Array) => boolean,
    private readonly fail: (why: string) => void,
  ) {}

  /** Opens the device that the settings name, in place of any that is open. */
  async turnOn(): Promise<void> {
    this.turnOff();
    this.opening = new AbortController();
    const { signal } = this.opening;
    this.isOn.value = true;
    try {
      await this.open(signal);
    } catch (error) {
      if (signal.aborted) return;
      this.turnOff();
      this.fail(FAILURES[(error as Error).name] ?? "The microphone cannot be started.");
    }
  }

  turnOff(): void {
    this.opening?.abort();
    this.node?.port.close();
    [this.node, this.isOn.value, this.isSending.value, this.level.value] = [undefined, false, false, 0];
  }

  setGate(gate: Gate): void {
    this.gate = gate;
    this.node?.port.postMessage(gate);
  }

  private async open(signal: AbortSignal): Promise<void> {
    // The context is made first, since Safari lets it start only during the press.
    const [context, isProcessed] = [new AudioContext(), settings.cleansVoice];
    signal.addEventListener("abort", () => void context.close());
    const processing = { echoCancellation: isProcessed, noiseSuppression: isProcessed, autoGainControl: isProcessed };
    const stream = await navigator.mediaDevices.getUserMedia({ audio: await this.withDevice(processing) });
    const [track] = stream.getAudioTracks();
    if (signal.aborted) return track.stop();
    signal.addEventListener("abort", () => track.stop());
    track.onended = () => {
      this.turnOff();
      this.fail(UNPLUGGED);
    };
    await context.audioWorklet.addModule(workletUrl);
    signal.throwIfAborted();
    // The sequence goes by the page's clock, so that listeners' buffers carry on when the microphone is next turned on.
    const processorOptions = { firstSequence: Math.round(performance.now() / FRAME_MS) & 0xffff };
    this.node = new AudioWorkletNode(context, "capture", {
      channelCount: 1,
      channelCountMode: "explicit",
      processorOptions,
    });
    this.node.port.onmessage = ({ data }: MessageEvent<Captured>) => signal.aborted || this.take(data);
    this.setGate(this.gate);
    // It makes no sound, but some browsers run only the nodes that lead to the speakers.
    context.createMediaStreamSource(stream).connect(this.node).connect(context.destination);
    await this.listDevices();
    // Without a sound device, Firefox neither starts nor refuses to.
    await Promise.race([context.resume(), new Promise((_, reject) => setTimeout(reject, STARTING_MS, new Error()))]);
  }

  /** A chosen device that has since been unplugged gives way to the usual one. */
  private async withDevice(constraints: MediaTrackConstraints): Promise<MediaTrackConstraints> {
    await this.listDevices();
    const isThere = settings.microphone && this.devices.value.some(({ deviceId }) => deviceId === settings.microphone);
    return { ...constraints, deviceId: isThere ? { exact: settings.microphone } : settings.microphone || undefined };
  }

  async listDevices(): Promise<void> {
    const all = await navigator.mediaDevices.enumerateDevices();
    this.devices.value = all.filter(({ kind, label }) => kind === "audioinput" && label);
  }

  private take({ sequence, level, opus }: Captured): void {
    this.isSending.value = opus !== undefined && this.gate !== "closed" && this.send(sequence, opus);
    if (sequence % 4 === 0) this.level.value = Math.min(Math.sqrt(level) * 2, 1);
  }
}
