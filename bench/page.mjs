// What the browser benchmarks run inside the page.

/**
 * `stats()` smooths its script time by a tenth each frame, which this undoes.
 * @type {(count: number) => Promise<Record<string, number>[]>}
 */
export async function watchFrames(count) {
  const frames = [];
  for (let last = holm.stats(); frames.length < count; ) {
    await new Promise(requestAnimationFrame);
    const now = holm.stats();
    if (now.frames === last.frames + 1)
      frames.push({ ...now, scriptMs: last.scriptMs + (now.scriptMs - last.scriptMs) * 10 });
    last = now;
  }
  return frames;
}

/** Keeps `textureBytes()` as what the live textures take, at four bytes a texel unless they are floats. */
export function countTextures() {
  const context = WebGL2RenderingContext.prototype;
  const sizes = new Map();
  const note = (gl, format, texels) =>
    sizes.set(gl.getParameter(gl.TEXTURE_BINDING_2D), texels * (format === gl.RGBA32F ? 16 : 4));
  const { texStorage2D, texImage2D, deleteTexture } = context;
  context.texStorage2D = function (target, levels, format, width, height) {
    note(this, format, width * height * (levels > 1 ? 4 / 3 : 1));
    texStorage2D.call(this, target, levels, format, width, height);
  };
  context.texImage2D = function (...given) {
    if (given.length >= 9 && given[0] === this.TEXTURE_2D) note(this, given[2], given[3] * given[4]);
    texImage2D.apply(this, given);
  };
  context.deleteTexture = function (texture) {
    sizes.delete(texture);
    deleteTexture.call(this, texture);
  };
  window.textureBytes = () => [...sizes.values()].reduce((sum, bytes) => sum + bytes, 0);
}

/** Turns the camera as a drag with the right button would, in pixels. */
export function drag([movementX, movementY]) {
  const mouse = (type) => new MouseEvent(type, { button: 2, bubbles: true });
  dispatchEvent(new PointerEvent("pointerdown"));
  document.getElementById("view").dispatchEvent(mouse("mousedown"));
  dispatchEvent(new PointerEvent("pointermove", { buttons: 2, movementX, movementY }));
  dispatchEvent(mouse("mouseup"));
}

/**
 * Without a GPU a frame can take a second, and the script would never warm up. Every WebGL call and upload is still
 * made, but no draw has a vertex.
 */
export function drawNothing() {
  const context = WebGL2RenderingContext.prototype;
  for (const name of ["drawElements", "drawElementsInstanced", "drawArrays", "drawArraysInstanced"]) {
    const [draw, countAt] = [context[name], name.startsWith("drawArrays") ? 2 : 1];
    context[name] = function (...given) {
      given[countAt] = 0;
      draw.apply(this, given);
    };
  }
}

/** Holds the key that walks. A step counts once the avatar has moved. */
export function watchFirstStep() {
  let start;
  const timer = setInterval(() => {
    const position = window.holm?.me()?.position;
    if (!position) return;
    start ??= position;
    dispatchEvent(new KeyboardEvent("keydown", { code: "KeyW" }));
    if (Math.hypot(position[0] - start[0], position[2] - start[2]) < 0.01) return;
    clearInterval(timer);
    const files = [...performance.getEntriesByType("navigation"), ...performance.getEntriesByType("resource")];
    const sum = (list) => list.reduce((bytes, file) => bytes + file.transferSize, 0);
    const codeBytes = sum(files.filter(({ name }) => /\.(js|css|wasm)$/.test(name)));
    window.firstStep = { seconds: performance.now() / 1000, bytes: sum(files) + holm.stats().bytesIn, codeBytes };
  }, 5);
}

/** Walks up and down the street, and turns before the portal at each end. */
export function paceTheStreet() {
  const press = (type, code) => dispatchEvent(new KeyboardEvent(type, { code }));
  press("keydown", "KeyD");
  setInterval(() => {
    const [x] = holm.me().position;
    if (Math.abs(x) < 20) return;
    press("keyup", x > 0 ? "KeyD" : "KeyA");
    press("keydown", x > 0 ? "KeyA" : "KeyD");
  }, 250);
}
