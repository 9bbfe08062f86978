import { readFileSync } from "node:fs";
import { join } from "node:path";
import { until } from "./harness.js";

/** Runs `holm edit`. Its `link` names loopback itself, since the editor answers no other name. */
export async function startEditor(harness, folder) {
  harness.mayMissOldVersions = true;
  const server = await harness.serve(folder, "edit", "--no-open");
  const read = (file) => readFileSync(join(folder, file), "utf8");
  return {
    ...server,
    folder,
    read,
    link: `http://127.0.0.1:${server.port}/edit`,
    secret: /edit#(\w+)/.exec(server.banner)[1],
  };
}

/** Opens a page of it, and works that with the real mouse, at places in the map. */
export async function openEditor(harness, { link, secret }, quality = "none", viewport = { width: 1200, height: 720 }) {
  const page = await harness.page({ viewport });
  await page.goto(`${link}?quality=${quality}#${secret}`);
  const frame = () =>
    page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
  const settle = async () => {
    await until(page, () => {
      const { connection, project, viewport } = window.holmEditor ?? {};
      return (
        project?.isLoaded.value &&
        connection.unanswered.value === 0 && [...viewport.figures.all] &&
        viewport.figures.looks.loading === 0
      );
    });
    await frame();
  };
  const point = async (place) => {
    const { clientX, clientY } = await page.evaluate((place) => {
      const { viewport } = holmEditor;
      const [x, y, z] = place.length === 2 ? [place[0], viewport.land.heightAt(...place), place[1]] : place;
      return viewport.toScreen(viewport.camera.position.clone().set(x, y, z));
    }, place);
    return [clientX, clientY];
  };
  const click = async (place) => {
    await page.mouse.move(...(await point(place)));
    await settle();
    await page.mouse.down();
    await page.mouse.up();
    await settle();
  };
  /** `whileHeld` runs before the button is let go. */
  const drag = async (places, whileHeld = () => {}) => {
    const [first, ...others] = await Promise.all(places.map(point));
    await page.mouse.move(...first);
    await settle();
    await page.mouse.down();
    for (const spot of others) await page.mouse.move(...spot, { steps: 3 });
    await whileHeld();
    await page.mouse.up();
    await settle();
  };
  const press = async (key) => {
    await page.keyboard.press(key);
    await settle();
  };
  const button = async (name) => {
    await page.getByRole("button", { name, exact: true }).first().click();
    await settle();
  };
  await settle();
  return { page, settle, point, click, drag, press, button };
}
