// The numbers to play with. The tests import them too.
export const GOALS_TO_WIN = 3;
/** Nobody joins a match that has less than `lastEntry` left. */
export const SECONDS = { match: 180, lastEntry: 30, kickOff: 2, celebration: 3, results: 7 };

export interface Team {
  name: "Red" | "Blue";
  colour: string;
  /** The way along X that it attacks. */
  ahead: 1 | -1;
}

export const TEAMS: Team[] = [
  { name: "Red", colour: "#e2553f", ahead: 1 },
  { name: "Blue", colour: "#4a86e8", ahead: -1 },
];

/** How far each goal line is from the middle. */
export const GOAL_LINE = 20;
