// The numbers to play with. The tests import them too.
import stops from "./stops.json";

export const LAPS = 3;
/** `stragglers` is how long a race goes on after its winner has finished. */
export const SECONDS = { countdown: 3, stragglers: 30, results: 8 };

/** Points along the middle of the road, which a lap must pass in order. The last is on the finishing line. */
export const STOPS: [x: number, z: number][] = stops.map(([x, z]) => [x, z]);

/** One for each kart, from the front of the grid. Each keeps to a lane, in metres left of the middle. A player does 22 m/s. */
export const DRIVERS = [
  { name: "Mo", colour: "#9a80dc", speed: 17, lane: 4 },
  { name: "Pip", colour: "#ff8fb8", speed: 18, lane: -4 },
  { name: "Kit", colour: "#58c470", speed: 19, lane: 2 },
  { name: "Zed", colour: "#ffc83d", speed: 20, lane: -2 },
  { name: "Ace", colour: "#4a86e8", speed: 21, lane: 0 },
  { name: "Dot", colour: "#e2553f", speed: 20, lane: -2 },
];

export const format = (seconds: number): string => `${seconds.toFixed(2)} s`;
