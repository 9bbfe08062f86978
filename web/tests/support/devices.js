import { until } from "./harness.js";

export const PORTRAIT = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

export async function fingers(page) {
  const devtools = await page.context().newCDPSession(page);
  const touch = (type, ...points) =>
    devtools.send("Input.dispatchTouchEvent", { type, touchPoints: points.map(([x, y, id = 0]) => ({ x, y, id })) });
  return { devtools, touch };
}

/** Plugs in a gamepad, and returns what sets its sticks and presses its buttons. */
export async function plugIn(page) {
  await page.evaluate(() => {
    window.pad = { connected: true, mapping: "standard", axes: [0, 0, 0, 0], buttons: [], polls: 0 };
    navigator.getGamepads = () => [null, Object.assign(pad, { polls: pad.polls + 1 })];
    dispatchEvent(new Event("gamepadconnected"));
  });
  const set = async (state) => {
    const polls = await page.evaluate((state) => Object.assign(pad, state).polls, state);
    await until(page, (polls) => pad.polls > polls, polls);
  };
  const press = async (button) => {
    await set({ buttons: Array.from({ length: 16 }, (_, index) => ({ pressed: index === button })) });
    await set({ buttons: [] });
  };
  return { set, press };
}
