// Draws CPU and bytes against players, as an SVG.

/** @typedef {import("./compare.mjs").Result} Result */

const COLOURS = { Holm: "#2b7a3d", Colyseus: "#c2511f" };
const [WIDTH, HEIGHT, LEFT, TOP] = [330, 220, 50, 40];
const STEPS = 4;
const PANELS = [
  { title: "Server CPU, in cores", value: (/** @type {Result} */ result) => result.cpu, step: 0.3 },
  {
    title: "kB/s to each client",
    value: (/** @type {Result} */ result) => result.bytesPerClientPerSecond / 1000,
    step: 2,
  },
];

/** @type {(results: Result[]) => string} */
export function chart(results) {
  const panels = PANELS.map(
    (panel, index) => `<g transform="translate(${LEFT + index * (WIDTH + 80)} ${TOP})">\n${draw(panel, results)}\n</g>`,
  );
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 830 310" font-family="sans-serif" font-size="12">
<title>CPU and bytes against players</title>
<rect width="830" height="310" fill="#fff"/>
${panels.join("\n")}
</svg>
`;
}

/** @type {(panel: (typeof PANELS)[number], results: Result[]) => string} */
function draw({ title, value, step }, results) {
  const mostPlayers = Math.max(...results.map(({ players }) => players));
  const top = Math.ceil(Math.max(...results.map(value)) / step / STEPS) * step * STEPS;
  const point = (/** @type {Result} */ result) =>
    [(result.players / mostPlayers) * WIDTH, (1 - value(result) / top) * HEIGHT].map(Math.round);
  const axes = Array.from({ length: STEPS + 1 }, (_, index) => index / STEPS).flatMap((share) => [
    `<path d="M0 ${(1 - share) * HEIGHT}h${WIDTH}" stroke="#ddd"/>`,
    `<text x="-8" y="${(1 - share) * HEIGHT + 4}" text-anchor="end">${Number((share * top).toFixed(1))}</text>`,
    `<text x="${share * WIDTH}" y="${HEIGHT + 18}" text-anchor="middle">${Math.round(share * mostPlayers)}</text>`,
  ]);
  const lines = Object.entries(COLOURS).flatMap(([server, colour]) => {
    const points = results.filter((result) => result.server === server).map(point);
    const [x, y] = points.at(-1) ?? [];
    if (points.length === 0) return [];
    return [
      `<polyline points="${points.join(" ")}" fill="none" stroke="${colour}" stroke-width="2"/>`,
      ...points.map(([cx, cy]) => `<circle cx="${cx}" cy="${cy}" r="3" fill="${colour}"/>`),
      `<text x="${x}" y="${y - 10}" fill="${colour}" font-weight="bold" text-anchor="middle">${server}</text>`,
    ];
  });
  const captions = [
    `<text y="-16" font-size="14" font-weight="bold">${title}</text>`,
    `<text x="${WIDTH / 2}" y="${HEIGHT + 38}" text-anchor="middle">players in the crowd</text>`,
  ];
  return [...captions, ...axes, ...lines].join("\n");
}
