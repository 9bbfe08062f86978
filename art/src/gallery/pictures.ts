import { execFileSync } from "node:child_process";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Sharp } from "sharp";
import { cyclic, TAU, times } from "../maths.ts";
import { render } from "../output/picture.ts";
import { Random } from "../random.ts";

const FILM = { seconds: 4, rate: 20 } as const;

const rect = (x: number, y: number, width: number, height: number, fill: string, opacity = 1): string =>
  `<rect x="${x}" y="${y}" width="${width}" height="${height}" fill="${fill}" opacity="${opacity}"/>`;
const disc = (x: number, y: number, radius: number, fill: string, opacity = 1): string =>
  `<circle cx="${x}" cy="${y}" r="${radius}" fill="${fill}" opacity="${opacity}"/>`;
const sky = (top: string, bottom: string): string =>
  `<linearGradient id="sky" x2="0" y2="0.7"><stop stop-color="${top}"/><stop offset="1" stop-color="${bottom}"/></linearGradient>${rect(0, 0, 400, 300, "url(#sky)")}`;

/** Fills all that is below a curve. */
function below(height: (x: number) => number, fill: string): string {
  return `<path d="M0 300L${times(101, (step) => `${step * 4} ${height(step * 4)}`).join("L")}L400 300" fill="${fill}"/>`;
}

function canvas(parts: string[], height = 300, scale = 1.6): Sharp {
  return render({ art: parts.join(""), frame: [0, 0, 400, height], scale });
}

function ridges(): Sharp {
  const hills = ["#e79a78", "#c26f6e", "#8c4f6b", "#553a5e", "#2a2644"].map((fill, row) =>
    below((x) => 145 + row * 30 + 20 * Math.sin(x / 52 + row * 2.3) + 7 * Math.sin(x / 19 + row), fill),
  );
  return canvas([sky("#e8785a", "#ffe0a0"), disc(265, 112, 44, "#fff4d6"), ...hills]);
}

function quarters(): Sharp {
  const random = new Random(8);
  const inks = ["#d9482b", "#f0b53a", "#1f4e79", "#f2e8d2", "#22252b"];
  const tiles = times(12, (index) => {
    const [x, y, ink] = [(index % 4) * 100, Math.floor(index / 4) * 100, Math.floor(random.between(0, 5))];
    const turn = `translate(${x} ${y}) rotate(${random.pick([0, 90, 180, 270])} 50 50)`;
    const quarter = `<path d="M0 0H100A100 100 0 0 1 0 100" transform="${turn}" fill="${cyclic(inks, ink + 2)}"/>`;
    return rect(x, y, 100, 100, cyclic(inks, ink)) + quarter;
  });
  return canvas(tiles);
}

function birches(): Sharp {
  const random = new Random(3);
  const autumn = ["#f2b632", "#e08a24", "#f7d560", "#c8601e"];
  const leaves = times(260, () =>
    disc(random.between(0, 400), 290 * random.next() ** 2, random.between(4, 11), random.pick(autumn), 0.85),
  );
  const trunks = times(8, (index) => {
    const [x, width] = [14 + index * 50 + random.spread(12), random.between(8, 17)];
    const scars = times(9, () =>
      rect(x + random.pick([0, width / 2]), random.between(0, 295), width / 2, 3, "#33302e"),
    );
    return rect(x, 0, width, 300, "#f4efe2") + scars.join("");
  });
  return canvas([sky("#1d5560", "#4f9488"), below((x) => 250 + 8 * Math.sin(x / 60), "#a8571f"), ...trunks, ...leaves]);
}

function moonrise(): Sharp {
  const random = new Random(5);
  const stars = times(70, () => disc(random.between(0, 400), random.between(0, 170), random.between(0.5, 1.4), "#fff"));
  const glints = times(22, (row) => {
    const width = random.between(14, 34 + row * 3);
    return rect(140 - width / 2 + random.spread(8), 194 + row * 5, width, 2, "#f6edc8", 0.8);
  });
  const moon = [70, 50, 32].map((radius) => disc(140, 100, radius, "#f6edc8", radius > 32 ? 0.1 : 1));
  const headland = below((x) => 300 - 165 / (1 + Math.exp((320 - x) / 16)), "#0c1430");
  return canvas([sky("#141f52", "#4a70b0"), ...stars, ...moon, rect(0, 190, 400, 110, "#1b3166"), ...glints, headland]);
}

function seedhead(): Sharp {
  const inks = ["#5a2d16", "#b5561c", "#ec9a26", "#ffd75e"];
  const seeds = times(420, (index) => {
    const [angle, reach] = [index * 2.39996, 6.5 * Math.sqrt(index)];
    const ink = cyclic(inks, Math.floor(index / 105));
    return disc(200 + reach * Math.cos(angle), 150 + reach * Math.sin(angle), 3 + reach / 55, ink);
  });
  return canvas([rect(0, 0, 400, 300, "#1e4a44"), ...seeds]);
}

/** `phase` runs from 0 to `TAU`, and everything is back where it began. */
function voyage(phase: number): string[] {
  const swell = (row: number) => (x: number) =>
    140 + row * 22 + (4 + row * 2) * Math.sin(x / (22 + row * 7) + phase * (row % 2 ? 1 : 2) + row * 2);
  const waves = ["#7cc4c4", "#459fb0", "#27759a", "#174c78", "#10335a"].map((fill, row) => below(swell(row), fill));
  const boat = `<g transform="translate(170 ${swell(1)(170) - 3}) rotate(${9 * Math.cos(170 / 29 + phase + 2)})">
    <path d="M-36-12H38L24 8H-26" fill="#8f2f26"/><path d="M2-16V-86L36-16M-3-16V-72L-30-16" fill="#fffaf0"/></g>`;
  return [sky("#f09a78", "#ffecc0"), disc(300, 90, 34, "#fff8e0"), ...waves.toSpliced(1, 0, boat)];
}

function boards(): Sharp {
  const random = new Random(11);
  const woods = ["#a9794c", "#9c6c42", "#b58556", "#a27248"];
  const planks = times(10, (column) => {
    const [x, joint] = [column * 40, ((column * 3) % 10) * 40];
    const grain = times(8, () => rect(x + random.between(2, 38), 0, 1, 400, "#5e3c20", random.between(0.05, 0.18)));
    const seams = rect(x, 0, 1.5, 400, "#4e321c") + rect(x, joint, 40, 1.5, "#4e321c");
    return rect(x, 0, 40, 400, random.pick(woods)) + grain.join("") + seams;
  });
  return canvas(planks, 400, 1.28);
}

/** Nearly white, so that a box's colour paints it. */
function bricks(): Sharp {
  const random = new Random(12);
  const courses = times(10, (row) => {
    const shades = times(4, () => random.pick(["#ffffff", "#f7f7f7", "#f0f0f0"]));
    return times(5, (index) => rect(index * 100 - (row % 2) * 50 + 2, row * 40 + 2, 96, 36, cyclic(shades, index)));
  });
  return canvas([rect(0, 0, 400, 400, "#dadada"), ...courses.flat()], 400, 0.64);
}

export const PAINTINGS = { ridges, quarters, birches, moonrise, seedhead, voyage: () => canvas(voyage(1)) };
export const TEXTURES = { boards, bricks };

/** Needs `ffmpeg`, with libvpx. It writes to a file, because a WebM from a pipe has no duration. */
export async function film(): Promise<Uint8Array> {
  const count = FILM.seconds * FILM.rate;
  const frames = await Promise.all(
    times(count, (at) =>
      canvas(voyage((TAU * at) / count), 225)
        .png()
        .toBuffer(),
    ),
  );
  const folder = await mkdtemp(join(tmpdir(), "holm-art-"));
  try {
    const file = join(folder, "film.webm");
    const input = `-v error -f image2pipe -framerate ${FILM.rate} -i -`;
    const output = "-c:v libvpx-vp9 -pix_fmt yuv420p -crf 42 -b:v 0 -cpu-used 4 -threads 1 -bitexact";
    execFileSync("ffmpeg", [...`${input} ${output}`.split(" "), file], { input: Buffer.concat(frames) });
    return await readFile(file);
  } finally {
    await rm(folder, { recursive: true });
  }
}
