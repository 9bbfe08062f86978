import { element } from "../hud/element";
import type { Sample } from "./api";
import { freshPen, roundUp } from "./canvas";

const SPAN_MS = 300_000;
const MARGIN = { left: 62, top: 8, bottom: 20 };
const COLOURS = ["#c2511f", "#2f7d9b"];

/** The last five minutes of the whole server. */
export class Charts {
  private samples: Sample[] = [];

  get newest(): number {
    return this.samples.at(-1)?.time ?? 0;
  }

  add(fresh: Sample[]): void {
    const last = fresh.at(-1);
    if (!last) return;
    this.samples = [...this.samples, ...fresh].filter((sample) => sample.time > last.time - SPAN_MS);
    element("tick-now").textContent =
      `mean ${last.tickMeanMs.toFixed(2)} ms (red), p99 under ${last.tickP99Ms.toFixed(1)} ms`;
    element("traffic-now").textContent =
      `${(last.sentBytes / 1000).toFixed(1)} kB/s out, ${Math.round(last.inputs)} inputs/s in`;
    element("crowd-now").textContent = String(last.players);
    this.draw("tick", " ms", [(it) => it.tickMeanMs, (it) => it.tickP99Ms]);
    this.draw("traffic", " kB/s", [(it) => it.sentBytes / 1000]);
    this.draw("crowd", "", [(it) => it.players]);
  }

  private draw(id: string, unit: string, lines: ((sample: Sample) => number)[]): void {
    const canvas = element<HTMLCanvasElement>(id);
    const [pen, { left, top, bottom }] = [freshPen(canvas), MARGIN];
    const [width, height] = [canvas.clientWidth - left, canvas.clientHeight - top - bottom];
    const most = roundUp(Math.max(2, ...lines.flatMap((line) => this.samples.map(line))));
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
    lines.forEach((line, index) => {
      pen.beginPath();
      for (const it of this.samples)
        pen.lineTo(left + width * (1 - (this.newest - it.time) / SPAN_MS), top + height * (1 - line(it) / most));
      pen.strokeStyle = COLOURS[index];
      pen.stroke();
    });
  }
}
