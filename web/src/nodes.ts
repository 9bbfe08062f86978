/** Which node of a cluster the page talks to: the one that served it, until that cannot be reached. */

const urls = [location.href, ...(document.body.dataset.siblings ?? "").split(" ").filter(Boolean)];
let current = 0;

export function isAtHome(): boolean {
  return current === 0;
}

export function locate(path: string): string {
  return new URL(path, urls[current]).href;
}

export function turnToNextNode(): void {
  current = (current + 1) % urls.length;
}
