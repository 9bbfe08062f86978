// What the benchmarks of a phone's budgets share.

/** A phone's shape, at half its size: compositing in software would take the cores that the page needs. */
export const PHONE = { viewport: { width: 400, height: 180 }, hasTouch: true, isMobile: true };
/** A sixth of a turn, in pixels of a drag. */
export const SIXTH = 299;

/** @type {(what: string, value: number, most: number) => void} */
export function report(what, value, most) {
  console.log(`${value <= most ? "ok  " : "OVER"}  ${what}: ${Number(value.toFixed(2))} of ${most}`);
  if (!(value <= most)) process.exitCode = 1;
}
