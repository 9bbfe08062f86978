// Synthesised speech for Chromium's fake microphone, and a way to compare it with what a page plays.
import { join } from "node:path";

const RATE = 48_000;
const STEP_MS = 10;
/** The first three formants of some vowels, in hertz. */
const VOWELS = [
  [730, 1090, 2440],
  [270, 2290, 3010],
  [300, 870, 2240],
  [530, 1840, 2480],
  [570, 840, 2410],
];
const BANDS = [280, 550, 750, 1090, 1840, 2290];

/** Syllables of random vowels, pitches and lengths: a buzz through three resonators. It never falls wholly silent. */
export function synthesise(seconds, seed = 1) {
  let state = seed;
  const random = () => {
    state = (state * 48271) % 0x7fffffff;
    return state / 0x7fffffff;
  };
  const samples = new Float32Array(seconds * RATE);
  for (let start = 0; start < samples.length; ) {
    const [length, pitch] = [Math.floor((0.1 + random() * 0.2) * RATE), 100 + random() * 80];
    let syllable = Array.from({ length }, (_, at) => (((at * pitch) / RATE) % 1) - 0.5);
    for (const hertz of VOWELS[Math.floor(random() * VOWELS.length)]) syllable = resonate(syllable, hertz, 100);
    const gain = (0.25 + random() * 0.3) / Math.max(...syllable.map(Math.abs));
    for (let at = 0; at < length && start < samples.length; at++)
      samples[start++] = syllable[at] * gain * (0.25 + 0.75 * Math.sin((Math.PI * at) / length));
  }
  return samples;
}

function resonate(samples, hertz, width) {
  const radius = Math.exp((-Math.PI * width) / RATE);
  const [a, b] = [2 * radius * Math.cos((2 * Math.PI * hertz) / RATE), -radius * radius];
  let [last, before] = [0, 0];
  return samples.map((sample) => {
    [last, before] = [(1 - a - b) * sample + a * last + b * before, last];
    return last;
  });
}

/** Call before the harness opens a page. */
export function useMicrophone(harness, samples) {
  const [head, data] = [Buffer.alloc(44), Buffer.from(Int16Array.from(samples, (it) => it * 32767).buffer)];
  head.write("RIFF....WAVEfmt ");
  for (const [at, value] of [36 + data.length, 0, 0, 16, 0x10001, RATE, 2 * RATE, 0x100002, 0, data.length].entries())
    if (value) head.writeUInt32LE(value, 4 + 4 * at);
  head.write("data", 36);
  const file = join(harness.world({ "speech.wav": Buffer.concat([head, data]) }), "speech.wav");
  harness.browserFlags = [
    "--use-fake-device-for-media-stream",
    "--use-fake-ui-for-media-stream",
    `--use-file-for-fake-audio-capture=${file}`,
  ];
}

/**
 * Runs in the page, before it loads. It keeps what comes from the microphone, and what the voices' limiter sends to the
 * speakers. Its worklet is a blob, so the page needs `bypassCSP`.
 */
export function tapSound() {
  const source = `registerProcessor("tap", class extends AudioWorkletProcessor {
    blocks = [];
    process([[left = new Float32Array(128), right = left]]) {
      if (this.blocks.push([left.slice(), right.slice()]) === 4) this.port.postMessage([currentTime, this.blocks.splice(0)]);
      return true;
    }
  })`;
  window.taps = {};
  const { connect } = AudioNode.prototype;
  const tap = async (name, node) => {
    const { context } = node;
    await context.audioWorklet.addModule(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
    const [worklet, kept] = [new AudioWorkletNode(context, "tap"), { blocks: [], clock: Infinity, context, node }];
    worklet.port.onmessage = ({ data: [time, blocks] }) => {
      kept.blocks.push(...blocks);
      // The message that came soonest ties the context's clock to the machine's.
      kept.clock = Math.min(kept.clock, performance.timeOrigin + performance.now() - time * 1000);
      kept.endMs = time * 1000;
    };
    connect.call(node, worklet);
    connect.call(worklet, context.destination);
    taps[name] = kept;
  };
  AudioNode.prototype.connect = function (target, ...rest) {
    if (this instanceof MediaStreamAudioSourceNode) tap("mouth", this);
    if (this instanceof DynamicsCompressorNode && this.knee.value === 0) tap("ear", this);
    return connect.call(this, target, ...rest);
  };
  /** Takes all that a tap has kept. `deviceMs` is the delay that the browser reports for the device. */
  window.takeSound = (name) => {
    const { blocks, clock, endMs, context, node } = taps[name];
    const taken = blocks.splice(0);
    const side = (index) =>
      new Uint8Array(
        Int16Array.from(
          taken.flatMap((it) => [...it[index]]),
          (it) => it * 32767,
        ).buffer,
      ).toBase64();
    const device =
      node.mediaStream?.getTracks()[0].getSettings().latency ?? context.baseLatency + context.outputLatency;
    const startMs = clock + endMs - ((taken.length - 1) * 128_000) / context.sampleRate;
    return { sides: [side(0), side(1)], rate: context.sampleRate, startMs, deviceMs: device * 1000 };
  };
}

export async function takeSound(page, name) {
  const { sides, ...rest } = await page.evaluate((name) => takeSound(name), name);
  const [left, right] = sides.map((side) =>
    Float32Array.from(new Int16Array(Uint8Array.from(Buffer.from(side, "base64")).buffer), (it) => it / 32767),
  );
  return { left, right, samples: left.map((sample, at) => (sample + right[at]) / 2), ...rest };
}

export function loudness(samples) {
  return Math.sqrt(samples.reduce((sum, sample) => sum + sample * sample, 0) / samples.length);
}

/** The strength of each of some bands, for each 10 ms. */
export function spectrum({ samples, rate = RATE }) {
  const [step, size] = [(rate * STEP_MS) / 1000, Math.round(rate / 80)];
  const strength = (start, hertz) => {
    let [real, imaginary] = [0, 0];
    for (let at = 0; at < size; at++) {
      const sample = samples[start + at] * Math.sin((Math.PI * at) / size) ** 2;
      real += sample * Math.cos((2 * Math.PI * hertz * at) / rate);
      imaginary += sample * Math.sin((2 * Math.PI * hertz * at) / rate);
    }
    return Math.sqrt(Math.hypot(real, imaginary));
  };
  const length = Math.floor((samples.length - size) / step);
  return Array.from({ length }, (_, index) => BANDS.map((hertz) => strength(index * step, hertz)));
}

/** Finds each second of one spectrum in another. `likeness` is a correlation, and `shiftMs` is how much later it is there. */
export function locateSeconds(heard, spoken) {
  const [steps, found] = [1000 / STEP_MS, []];
  const centred = (part) => {
    const means = BANDS.map((_, band) => part.reduce((sum, row) => sum + row[band], 0) / part.length);
    const values = part.flatMap((row) => row.map((value, band) => value - means[band]));
    const norm = Math.hypot(...values) || 1;
    return values.map((value) => value / norm);
  };
  const places = spoken.slice(steps).map((_, at) => centred(spoken.slice(at, at + steps)));
  for (let start = 0; start + steps <= heard.length; start += steps) {
    const own = centred(heard.slice(start, start + steps));
    const scores = places.map((place) => place.reduce((sum, value, at) => sum + value * own[at], 0));
    const likeness = Math.max(...scores);
    found.push({ likeness, shiftMs: (scores.indexOf(likeness) - start) * STEP_MS });
  }
  return found;
}
