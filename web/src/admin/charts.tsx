import type { ReadonlySignal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Sample } from "./api";
import { freshPen, roundUp } from "./canvas";

export const CHART_SPAN_MS = 300_000;
const MARGIN = { left: 62, top: 8, bottom: 20 };
const COLOURS = ["#c2511f", "#2f7d9b"];

interface Chart {
  id: string;
  title: string;
  unit: string;
  lines: ((sample: Sample) => number)[];
  describe: (newest: Sample) => string;
}

const CHARTS: Chart[] = [
  {
    id: "tick",
    title: "Tick time",
    unit: " ms",
    lines: [(it) => it.tickMeanMs, (it) => it.tickP99Ms],
    describe: (it) => `mean ${it.tickMeanMs.toFixed(2)} ms (red), p99 under ${it.tickP99Ms.toFixed(1)} ms`,
  },
  {
    id: "traffic",
    title: "Traffic",
    unit: " kB/s",
    lines: [(it) => it.sentBytes / 1000],
    describe: (it) => `${(it.sentBytes / 1000).toFixed(1)} kB/s out, ${Math.round(it.inputs)} inputs/s in`,
  },
  { id: "crowd", title: "Players", unit: "", lines: [(it) => it.players], describe: (it) => String(it.players) },
];

/** The last five minutes of the whole server. */
export function Charts({ samples }: { samples: ReadonlySignal<Sample[]> }): JSX.Element {
  return (
    <section id="charts">
      {CHARTS.map((chart) => (
        <ChartFigure key={chart.id} chart={chart} samples={samples.value} />
      ))}
    </section>
  );
}

function ChartFigure({ chart, samples }: { chart: Chart; samples: Sample[] }): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  const newest = samples.at(-1);
  useLayoutEffect(() => {
    if (canvas.current && samples.length > 0) draw(canvas.current, chart, samples);
  }, [chart, samples]);
  return (
    <figure>
      <figcaption>
        <h2>{chart.title}</h2>
        <span id={`${chart.id}-now`}>{newest && chart.describe(newest)}</span>
      </figcaption>
      <canvas ref={canvas} id={chart.id} />
    </figure>
  );
}

function draw(canvas: HTMLCanvasElement, { unit, lines }: Chart, samples: Sample[]): void {
  const now = samples[samples.length - 1].time;
  const [pen, { left, top, bottom }] = [freshPen(canvas), MARGIN];
  const [width, height] = [canvas.clientWidth - left, canvas.clientHeight - top - bottom];
  const most = roundUp(Math.max(2, ...lines.flatMap((line) => samples.map(line))));
  Object.assign(pen, { textAlign: "right", textBaseline: "middle", lineWidth: 1.5, lineJoin: "round" });
  for (const share of [0, 1]) {
    pen.fillStyle = "#e6dcc6";
    pen.fillRect(left, top + height * (1 - share), width, 1);
    pen.fillStyle = "#6d6050";
    pen.fillText((most * share).toLocaleString() + unit, left - 5, top + height * (1 - share));
  }
  pen.fillText("now", left + width, top + height + 11);
  pen.textAlign = "left";
  pen.fillText("5 minutes ago", left, top + height + 11);
  for (const [index, line] of lines.entries()) {
    pen.beginPath();
    for (const it of samples)
      pen.lineTo(left + width * (1 - (now - it.time) / CHART_SPAN_MS), top + height * (1 - line(it) / most));
    pen.strokeStyle = COLOURS[index];
    pen.stroke();
  }
}
