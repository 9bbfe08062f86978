// The numbers to play with. The tests import them too.
export const SECONDS = { warmUp: 10, round: 90, results: 6 };
export const POINTS = { player: 3, snowman: 1 };
export const MAX_AMMO = 6;
export const SNOWBALL_SPEED = 35;
