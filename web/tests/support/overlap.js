/** Runs in the page. Lists each text or control of the HUD that covers another, or is off the screen. */
export function findOverlaps() {
  const boxes = [];
  const add = (element, rects, name) => {
    if (!element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return;
    for (let { left, top, right, bottom } of rects) {
      for (let parent = element; parent.id !== "hud"; parent = parent.parentElement) {
        if (getComputedStyle(parent).overflow === "visible") continue;
        const clip = parent.getBoundingClientRect();
        [left, top] = [Math.max(left, clip.left), Math.max(top, clip.top)];
        [right, bottom] = [Math.min(right, clip.right), Math.min(bottom, clip.bottom)];
      }
      if (right - left > 1 && bottom - top > 1) boxes.push({ element, name, left, top, right, bottom });
    }
  };
  const [hud, range] = [document.getElementById("hud"), new Range()];
  for (const walker = document.createTreeWalker(hud, NodeFilter.SHOW_TEXT); walker.nextNode(); ) {
    range.selectNode(walker.currentNode);
    add(walker.currentNode.parentElement, range.getClientRects(), walker.currentNode.data.slice(0, 30));
  }
  for (const control of hud.querySelectorAll("button, progress, input, .paper"))
    add(control, [control.getBoundingClientRect()], control.id || control.className);

  const faults = boxes
    .filter((it) => it.left < -1 || it.top < -1 || it.right > innerWidth + 1 || it.bottom > innerHeight + 1)
    .map((it) => `${it.name} is off the screen`);
  for (const [index, a] of boxes.entries()) {
    for (const b of boxes.slice(index + 1)) {
      const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
      const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
      const isOnePart =
        a.element.contains(b.element) ||
        b.element.contains(a.element) ||
        a.element.closest("#hotbar > *")?.contains(b.element);
      if (across > 2 && down > 3 && !isOnePart) faults.push(`${a.name} and ${b.name}`);
    }
  }
  return [...new Set(faults)];
}

/** Runs in the page. Lists what is too small for a finger, and the fields on which an iPhone would zoom in. */
export function findSmallTargets() {
  const faults = [];
  for (const control of document.querySelectorAll("button, summary, select, input, a[href]")) {
    if (!control.checkVisibility({ visibilityProperty: true })) continue;
    const isTicked = control.matches("[type=checkbox], [type=radio]");
    const { width, height } = (isTicked ? control.closest("label") : control).getBoundingClientRect();
    const name = control.id || control.name || control.textContent || control.outerHTML;
    if (Math.min(width, height) < 43.9) faults.push(`${name} is ${Math.round(width)} by ${Math.round(height)}`);
    if (control.matches("select, input") && Number.parseFloat(getComputedStyle(control).fontSize) < 16)
      faults.push(`${name} has small text`);
  }
  return faults;
}
